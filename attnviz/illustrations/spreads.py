"""How scores grow with the dimension: long vectors, running totals, histograms and gaps."""

import math
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Gap,
    Histogram,
    InTurn,
    NumberLine,
    Rich,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import brackets, tag_entry
from attnviz.tables.scaling import (
    NARROWEST,
    TYPICAL,
    WIDEST,
    WIDTHS,
    RandomScores,
    root_of,
    row_leaders,
)

ROLES = {NARROWEST: "ink", TYPICAL: "wide", WIDEST: "widest"}
REACH = 3.6  # how many standard deviations a histogram covers on either side of 0
CELL = 1.1  # the height of a vector's entries, and their greatest width
LEGEND = 4.1  # the width of the words beside a histogram


@dataclass(frozen=True, eq=False)
class Strip(fig.Figure[Drawable]):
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
        return [name, keyed([brackets(line, self.row, CELL / 2), zero, bars], "strip", role)]


@dataclass(frozen=True, eq=False)
class Walks(fig.Figure["DrawnWalks"]):
    """Running totals of dot products, term by term. `label` is the scene's."""

    random: RandomScores
    label: Callable[..., Rich]

    def draw(self, box: Box) -> "DrawnWalks":
        return DrawnWalks(self, box)

    @property
    def first(self) -> fig.Part:
        return self.part(lambda it: it.walk(0, "ink", Stroke.THIN))

    @property
    def others(self) -> fig.Part:
        rest = range(1, len(self.random.running_totals))
        return self.part(lambda it: [it.walk(i, tint("muted", 0.5), 2) for i in rest])

    @property
    def root(self) -> fig.Part:
        """The band that reaches the square root of the number of terms on either side of 0."""
        return self.part(lambda it: InTurn([it.band(), it.measure(TYPICAL), it.measure(WIDEST)]))


class DrawnWalks:
    def __init__(self, walks: Walks, box: Box) -> None:
        self._random, self._label = walks.random, walks.label
        self._notes, plot, foot = box.inset(Gap.NORMAL, 0).rows(2, 9, 1, gap=Gap.TIGHT)
        self._plot, self._reach = plot, np.abs(walks.random.running_totals).max()
        starts = [(plot.left, plot.y), (plot.left, plot.bottom)]
        ends = [(plot.right, plot.y), (plot.left, plot.top)]
        self._frame = [
            shapes.segments(starts, ends, "faint", Stroke.THIN, shapes.Layer.CELL),
            write(foot, walks.label("walks"), size=40),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._frame)

    def walk(self, row: int, paint: shapes.Paint, width: float) -> Drawable:
        totals = self._random.running_totals[row]
        curve = shapes.curve(self._at(np.arange(len(totals)), totals), paint, width)
        curve.z_index = shapes.Layer.CELL if row else shapes.Layer.LINE
        return curve

    def band(self) -> Drawable:
        roots = np.linspace(-1, 1, 81) * math.sqrt(WIDEST)
        edge = self._at(roots**2, roots)
        inside = shapes.Shape(shapes.polygon_points(edge), fill="weight", opacity=0.18)
        return [inside, shapes.curve(edge, "weight", Stroke.NORMAL)]

    def measure(self, d_k: int) -> Drawable:
        """The standard deviation of the samples as a line up from 0, under its root."""
        spread, role = self._random.spread(d_k), ROLES[d_k]
        low, high = self._at(np.full(2, d_k), np.array([0, spread.value]))
        place = Box.at(high[0], self._notes.y, LEGEND, self._notes.height)
        if is_last := d_k == WIDEST:
            place = place._replace(left=high[0] - LEGEND, right=high[0] + Gap.TIGHT)
        root, measured = place.rows(5, 4, gap=0)
        return [
            shapes.segments([low], [high], role, Stroke.BOLD, shapes.Layer.MARK),
            shapes.dashed([high, np.array([high[0], place.bottom])], role),
            [
                write(box, words, size=size, role=role, align="right" if is_last else "center")
                for box, words, size in (
                    (root, root_of(d_k), 52),
                    (measured, self._label("measured", spread=spread), 38),
                )
            ],
        ]

    def _at(self, terms: np.ndarray, totals: np.ndarray) -> np.ndarray:
        plot = self._plot
        xs = plot.left + terms / WIDEST * plot.width
        return np.column_stack([xs, plot.y + totals / self._reach * plot.height / 2])


@dataclass(frozen=True, eq=False)
class Histograms(fig.Figure["DrawnHistograms"]):
    """The samples of each dimension, one above another or `together`. `label` is the scene's.

    The number line has room for the undivided scores, unless it is `zoomed` in on the divided ones.
    """

    random: RandomScores
    label: Callable[..., Rich]
    axis: Content
    _: KW_ONLY
    zoomed: bool = False
    together: bool = False

    def draw(self, box: Box) -> "DrawnHistograms":
        return DrawnHistograms(self, box)

    def of(self, *widths: int, divided: bool = False) -> fig.Part:
        return self.part(lambda it: [it.histogram(d_k, divided) for d_k in widths or WIDTHS])

    @property
    def outlines(self) -> fig.Part:
        """Where the undivided scores were."""
        return self.part(lambda it: [it.outline(d_k) for d_k in WIDTHS])


class DrawnHistograms:
    def __init__(self, figure: Histograms, box: Box) -> None:
        self._figure = figure
        *lanes, ticks, name = box.rows(4, 4, 4, 1, 1.1, gap=Gap.TIGHT)
        self._lanes = dict(zip(WIDTHS, lanes, strict=True))
        self._all = box._replace(bottom=lanes[-1].bottom)
        reach = REACH * (1.35 if figure.zoomed else math.sqrt(WIDEST))
        self._ruler = NumberLine(ticks._replace(top=self._all.bottom), reach, ())
        self._name = write(name, figure.axis, size=38)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._ruler, self._name])

    def outline(self, d_k: int) -> Drawable:
        samples, role = self._figure.random.samples(d_k), ROLES[d_k]
        shape = Histogram(self._lanes[d_k], self._ruler, samples, REACH * math.sqrt(d_k), role)
        paint = tint(role, 0.55)
        return shapes.Shape(shape.points, stroke=paint, width=Stroke.THIN, layer=shapes.Layer.CELL)

    def histogram(self, d_k: int, divided: bool) -> Drawable:
        """With its name on the left, and its standard deviation on the right."""
        figure, ruler, lane, role = self._figure, self._ruler, self._lanes[d_k], ROLES[d_k]
        samples = figure.random.samples(d_k, divided=divided)
        spread = figure.random.spread(d_k, divided=divided)
        extent = REACH * (1 if divided else math.sqrt(d_k))
        shape = Histogram(self._all if figure.together else lane, ruler, samples, extent, role)
        y = lane.bottom + Gap.NORMAL
        bar = shapes.line((ruler.x(0), y), (ruler.x(spread.value), y), role, Stroke.BOLD)
        line = lane._replace(bottom=lane.y)
        left, right = (
            line._replace(right=line.left + LEGEND),
            line._replace(left=line.right - LEGEND),
        )
        name = figure.label("shrunk" if divided else "wide", d_k=d_k)
        measured = figure.label("measured", spread=spread)
        return [
            keyed(shape, "samples", d_k),
            None if figure.together else keyed(bar, "spread", d_k),
            write(left, name, size=Size.LARGE, role=role, align="left"),
            write(right, measured, size=40, role=role, align="right"),
        ]


@dataclass(frozen=True, eq=False)
class ScoreLine(fig.Figure["DrawnScoreLine"]):
    """A column of scores as dots over a number line, so that the gaps between them can be seen.

    The line has room for the scores in `reach`, which keeps one scale from picture to picture.
    """

    scores: Table
    reach: Table
    axis: Content
    share = 3.0

    def draw(self, box: Box) -> "DrawnScoreLine":
        return DrawnScoreLine(self, box)

    @property
    def leader(self) -> fig.Part:
        return self.part(lambda it: it.keys[row_leaders(self.scores)[0]])


class DrawnScoreLine:
    def __init__(self, figure: ScoreLine, box: Box) -> None:
        scores = figure.scores
        name, *lanes, ticks = box.rows(1.2, *[1] * scores.rows.length, 0.7, gap=0)
        ruler = NumberLine(ticks.inset(0.2, 0), 1.35 * np.abs(figure.reach.values).max(), ())
        self._frame: list[Drawable] = [ruler, write(name, figure.axis, size=52)]
        self.keys: list[Drawable] = []
        for i, lane in enumerate(lanes):
            spot = np.array([ruler.x(scores.values[i, 0]), lane.y, 0])
            label = Text(scores.rows.name(i), size=52).put(spot[0] - Gap.NORMAL, lane.y, "right")
            number = Text(scores.figure(i), size=Size.LARGE).put(
                spot[0] + Gap.NORMAL, lane.y, "left"
            )
            tag_entry(scores, (i, 0), None, claim(number, Holds(scores, i, 0)))
            dot = keyed(shapes.disc(spot, scores.role, 16), "score", i)
            self.keys.append([dot, label, number])

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._frame, self.keys])
