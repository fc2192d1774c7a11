"""How scores grow with the dimension: long vectors, and the running totals of their products."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import plain, rich
from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Size,
    Stroke,
    Table,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import brackets
from attnviz.tables.scaling import TYPICAL, WIDEST, row_leaders

ROLES = {TYPICAL: "wide", WIDEST: "widest"}
CELL = 1.1  # the height of a vector's entries, and their greatest width
LEGEND = 4.1  # the width of the words over a measured spread
MARGIN = 3.9  # the width of the names and scores where the walks end


@dataclass(frozen=True, eq=False)
class BarVector(fig.Figure[Drawable]):
    """One row as bars between brackets, negative ones hanging down. Every entry is drawn."""

    row: Table
    name: Content

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=2.5 * CELL)

    def draw(self, box: Box) -> Drawable:
        length, role = self.row.columns.length, self.row.role
        heading, line = box.inset(Gap.NORMAL, 0).rows(3, 7, gap=Gap.TIGHT)
        line = line.shrunk_to(length * CELL)
        cells = line.columns(*[1] * length, gap=min(0.03, line.width / length / 6))
        entries = self.row.values[0]
        heights = entries / (np.abs(entries).max() or 1) * line.height / 2
        bars = [
            shapes.tile(Box.at(it.x, it.y + height / 2, it.width, abs(height)), role, radius=3)
            for it, height in zip(cells, heights, strict=True)
        ]
        zero = shapes.line((line.left, line.y), (line.right, line.y), role)
        name = write(heading, self.name, size=52, role=role)
        frame = keyed([brackets(line, self.row, CELL / 2), zero], "strip", role)
        return [name, frame, keyed(bars, "entries", role)]


@dataclass(frozen=True, eq=False)
class Walks(fig.Figure["DrawnWalks"]):
    """A graph of dot products' running totals, each of which is a random walk.

    `totals` has a row for each dot product, and a column for each number of terms from 0 upwards.
    The scale has room for the totals in `reach`. With `named`, a margin is kept on the right for
    `race`. Otherwise room is kept above for `measure`.
    """

    totals: Array
    reach: Array
    axis: Content
    _: KW_ONLY
    named: bool = False
    share = 4.0

    def draw(self, box: Box) -> "DrawnWalks":
        return DrawnWalks(self, box)

    @property
    def first_walk(self) -> fig.Part:
        """The first walk's first terms as bars, each starting where the last one ended."""
        return self.part(lambda it: it.first_walk())

    @property
    def first_line(self) -> fig.Part:
        """The first walk as a bright line, which stands out from the crowd."""
        return self.part(lambda it: it.walk(0, stands_out=True))

    @property
    def crowd(self) -> fig.Part:
        """Every walk, as a faint line."""
        rows = range(len(self.totals))
        return self.part(lambda it: [it.walk(i) for i in rows])

    def band(self, spreads: Array) -> fig.Part:
        """A shaded band round 0, whose half-width after each number of terms is in `spreads`."""
        return self.part(lambda it: it.band(spreads))

    def measure(self, d_k: int, spread: float, heading: Content, note: Content) -> fig.Part:
        """A line up from 0 to the `spread` after so many terms, under two lines of text."""
        return self.part(lambda it: it.measure(d_k, spread, heading, note))

    def race(self, scores: Table) -> fig.Part:
        """Each walk, leading to its key's name and its score. The leader stands out."""
        return self.part(lambda it: it.race(scores))

    def faint_walks(self, totals: Array, role: str) -> fig.Part:
        """Very faint lines for other `totals`, to show where the walks went before scaling."""
        return self.part(lambda it: [it.trail(row, role) for row in totals])


class DrawnWalks:
    def __init__(self, walks: Walks, box: Box) -> None:
        self._totals, self._terms = walks.totals, walks.totals.shape[1] - 1
        self._box = box = box.inset(Gap.NORMAL, 0)
        if walks.named:
            name, plot = box.rows(1, 7, gap=Gap.TIGHT)
            plot = plot._replace(right=plot.right - MARGIN)
        else:
            self._notes, plot, name = box.rows(2, 9, 1, gap=Gap.TIGHT)
        self._plot, self._span = plot, (walks.reach.min(), walks.reach.max())
        left, right = self._at(np.array([0, self._terms]), np.zeros(2))
        zero = shapes.line(left, right, "muted", Stroke.THIN)
        self._frame = [keyed(zero, "zero"), write(name, walks.axis, size=Size.LARGE)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._frame)

    def first_walk(self) -> Drawable:
        corners = self._path(self._totals[0, : TYPICAL + 1])
        (lefts, rights), ends = (corners[:-1, 0], corners[1:, 0]), corners[:, 1]
        bottoms, tops = np.minimum(ends[:-1], ends[1:]), np.maximum(ends[:-1], ends[1:])
        boxes = map(Box, lefts, bottoms, rights, tops)
        bars = [shapes.tile(it, "wide", shapes.Layer.MARK, radius=3) for it in boxes]
        return keyed(bars, "entries", "wide")

    def walk(self, row: int, *, stands_out: bool = False) -> Drawable:
        """Draw a walk as two curves, so that the first is kept when more terms come into view."""
        points = self._path(self._totals[row])
        stretches = [it for it in (points[: TYPICAL + 1], points[TYPICAL:]) if len(it) > 1]
        paint, width = (tint("wide", 1), 5) if stands_out else (tint("muted", 0.5), 2)
        curves = [shapes.curve(it, paint, width) for it in stretches]
        for curve in curves:
            curve.z_index = shapes.Layer.MARK if stands_out else shapes.Layer.LINE
        return keyed(curves, "walk", row, stands_out)

    def trail(self, totals: Array, role: str) -> Drawable:
        curve = shapes.curve(self._path(totals), tint(role, 0.25), 2)
        curve.z_index = shapes.Layer.CELL
        return curve

    def band(self, spreads: Array) -> Drawable:
        terms = np.linspace(-1, 1, 81)
        along = terms**2 * self._terms
        edge = self._at(along, np.sign(terms) * np.interp(along, range(len(spreads)), spreads))
        inside = shapes.Shape(shapes.polygon_points(edge), fill="weight", opacity=0.18)
        return keyed([inside, shapes.curve(edge, "weight", Stroke.NORMAL)], "band")

    def measure(self, d_k: int, spread: float, heading: Content, note: Content) -> Drawable:
        role, is_last = ROLES[d_k], d_k == self._terms
        low, high = self._at(np.full(2, d_k), np.array([0, spread]))
        place = Box.at(high[0], self._notes.y, LEGEND, self._notes.height)
        if is_last:
            place = place._replace(left=high[0] - LEGEND, right=high[0] + Gap.TIGHT)
        lines = zip(place.rows(5, 4, gap=0), (heading, note), (52, 38), strict=True)
        bar = shapes.segments([low], [high], role, Stroke.BOLD, shapes.Layer.MARK)
        return [
            keyed(bar, "spread", d_k),
            keyed(shapes.dashed([high, np.array([high[0], place.bottom])], role), "pointer", d_k),
            [
                keyed(
                    write(box, words, size=size, role=role, align="right" if is_last else "center"),
                    "measured",
                    plain(rich(words)),
                )
                for box, words, size in lines
            ],
        ]

    def race(self, scores: Table) -> Drawable:
        margin = self._plot._replace(left=self._plot.right + Gap.WIDE, right=self._box.right)
        ranked = np.argsort(-scores.values[:, 0]).tolist()
        entries = []
        for i, lane in zip(ranked, margin.rows(*[1] * len(ranked), gap=0), strict=True):
            leads = i in row_leaders(scores)
            role = scores.rows.name(i)[0].role or ("ink" if leads else "muted")
            end = self._at(np.array([self._terms]), scores.values[i])[0]
            left, right = lane.columns(1, 1, gap=Gap.TIGHT)
            number = write(right, scores.figure(i), size=Size.LARGE, role=role, align="right")
            finish = [
                keyed(shapes.disc(np.append(end, 0), role, 11), "score", i),
                shapes.dashed([end, np.array([lane.left - Gap.TIGHT, lane.y])]),
                write(left, scores.rows.name(i), size=52, role=role, align="left"),
                claim(number, Holds(scores, i, 0)),
            ]
            walk = shapes.curve(self._path(self._totals[i]), role, 4 if leads else 2.5)
            entries.append((keyed(walk, "runner", i), finish))
        return InTurn(zip(*entries, strict=True))

    def _path(self, totals: Array) -> Array:
        return self._at(np.arange(len(totals)), totals)

    def _at(self, terms: np.ndarray, totals: Array) -> Array:
        plot, (low, high) = self._plot, self._span
        xs = plot.left + terms / self._terms * plot.width
        return np.column_stack([xs, plot.bottom + (totals - low) / (high - low) * plot.height])
