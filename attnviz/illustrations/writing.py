"""One head's triangle of weights as a model writes, under the keys and values that it keeps."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.illustrations.vectors import largest, small_bars
from attnviz.notation.axes import shown
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    HeadTables,
    InTurn,
    Size,
    Staircase,
    Table,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, claim
from attnviz.stage.figures import Figure
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

MOST_WORDS = 8
STRIP = 0.62  # the tint of keys and values that are too many to be drawn one by one


class _Layout:
    """The places of the words, the keys, the values and the grid, and of their names."""

    def __init__(self, box: Box, *, has_strips: bool = True) -> None:
        self.margin, self.body = box.columns(1, 4.4, gap=Gap.TIGHT)
        bands = self.body.rows(0.75, has_strips, has_strips, 0.05, 7.6, gap=6 * PX)
        self.words, self.keys, self.values, _, self.grid = bands

    def beside(self, band: Box) -> Box:
        return band._replace(left=self.margin.left, right=self.margin.right - Gap.TIGHT)

    def strip_names(self, names: Sequence[Content]) -> Drawable:
        return [
            keyed(write(self.beside(band), name, size=Size.LARGE, align="right"), "strip's name", n)
            for n, (band, name) in enumerate(zip((self.keys, self.values), names, strict=True))
        ]


@dataclass(frozen=True, eq=False)
class Triangle(Figure[Drawable]):
    """A row of `weights` for each word up to the `newest`, with room for all the `words`.

    The first `worked` rows have their dots, and rings show the `earlier` weights. The first
    `stored` words have their keys and values drawn, and the first `kept` of those are framed as the
    cache. `names` are for the query, the keys and the values.
    """

    head: HeadTables
    words: Axis
    names: Sequence[Content]
    weights: Table
    newest: int
    _: KW_ONLY
    worked: int | None = None
    earlier: Table | None = None
    masked: bool = True
    lit: str = ""  # "all" the cells, or the "last" row, are picked out
    asks: bool = False  # the newest word's query is drawn
    stored: int = 0
    kept: int = 0

    def draw(self, box: Box) -> Drawable:
        layout, slots = _Layout(box, has_strips=self.stored > 0), self.words.slots(MOST_WORDS)
        even = [1] * len(slots)
        columns, rows = layout.grid.columns(*even, gap=0), layout.grid.rows(*even, gap=0)
        said = [i for i in shown(slots) if i <= self.newest]
        across, down = ({i: it[slots.index(i)] for i in said} for it in (columns, rows))
        drawn: list[Drawable] = [
            [
                ellipsis(_crossing(column, layout.words), Size.BODY),
                ellipsis(layout.beside(row), Size.BODY, down=True),
            ]
            for column, row, i in zip(columns, rows, slots, strict=True)
            if i is None
        ]
        for i in said:
            name, role = self.words.name(i), "focus" if i == self.newest else "ink"
            top, side = _crossing(across[i], layout.words).inset(4 * PX, 0), layout.beside(down[i])
            side = side._replace(left=side.left + 0.6)
            drawn += [
                keyed(write(top, name, size=Size.LARGE, role=role), "column", i),
                keyed(write(side, name, size=Size.LARGE, role=role, align="right"), "row", i),
            ]
        cells = {
            i: {j: _crossing(across[j], down[i]) for j in said if j <= i or not self.masked}
            for i in said
        }
        drawn += [InTurn(self._row(i, row) for i, row in cells.items())]
        if self.lit == "last":
            row = down[self.newest]._replace(right=across[self.newest].right)
            drawn += [keyed(shapes.outline(row, "focus"), "last row")]
        return [drawn, self._vectors(layout, across, down[self.newest])]

    def _row(self, i: int, cells: dict[int, Box]) -> Drawable:
        is_new, is_worked = i == self.newest, self.worked is None or i < self.worked
        paint = tint("weight", 0.45 if self.lit == "all" else 0.12)
        if self.lit == "last":
            paint = tint("weight", 0.24 if is_new else 0.07)
        drawn: list[Drawable] = []
        for j, cell in cells.items():
            full = 0.4 * min(cell.width, cell.height)
            drawn += [keyed(shapes.tile(cell.inset(3 * PX), paint), "cell", i, j)]
            if is_worked:
                row = self.weights.across(i)
                dot = shapes.disc(cell.centre, "weight", full * np.sqrt(row.values[j, 0]) / PX)
                claim(
                    tag(dot, key=("weight", i, j), entrance=growing(cell.centre)),
                    Covers(row, j, full),
                )
                drawn += [shapes.dim(dot, dimmed=self.lit == "last" and not is_new)]
            if self.earlier is not None and self.newest not in (i, j):
                rim = cell.centre + np.array([full * np.sqrt(self.earlier.values[i, j]), 0, 0])
                points = shapes.orbit(cell.centre, rim).points
                ring = shapes.Shape(points, stroke="ink", width=3, layer=shapes.Layer.MARK)
                drawn += [keyed(ring, "earlier", i, j)]
        return drawn

    def _vectors(self, layout: _Layout, across: dict[int, Box], last: Box) -> Drawable:
        """The newest word's query, the keys and the values, and the frame round the cache."""
        head, stored = self.head, [i for i in across if i < self.stored]
        reach = largest(head.q, head.k, head.v)

        def bars(table: Table, i: int, place: Box) -> Drawable:
            return small_bars(place.shrunk_to(0.5, 0.46), table.across(i), reach, table.role)

        drawn: list[Drawable] = [
            layout.strip_names(self.names[1:]) if stored else None,
            InTurn(
                [
                    keyed(bars(table, i, _crossing(across[i], band)), "stored", table.role, i)
                    for table, band in ((head.k, layout.keys), (head.v, layout.values))
                ]
                for i in stored
            ),
        ]
        if self.asks:
            place = last._replace(
                left=across[self.newest].right, right=across[self.newest].right + 0.8
            )
            name = place._replace(left=place.right, right=place.right + 1.1)
            query = bars(head.q, self.newest, place), write(name, self.names[0], size=Size.LARGE)
            drawn += [keyed(query, "query")]
        if kept := [across[i] for i in stored if i < self.kept]:
            for band, role in ((layout.keys, "key"), (layout.values, "value")):
                points = shapes.rounded_points(band._replace(right=kept[-1].right), 10 * PX)
                strip = shapes.Shape(
                    points, fill=tint(role, 0.16), stroke=role, layer=shapes.Layer.CELL
                )
                drawn += [keyed(strip, "kept", role)]
        return drawn


@dataclass(frozen=True, eq=False)
class LongTriangle(Figure[Drawable]):
    """The same picture for a text of so many `words`. `names` are for the keys and the values."""

    words: int
    names: Sequence[Content]

    def draw(self, box: Box) -> Drawable:
        layout = _Layout(box)
        strips = [
            keyed(shapes.tile(band, tint(role, STRIP)), "kept", role)
            for band, role in ((layout.keys, "key"), (layout.values, "value"))
        ]
        stairs = Staircase(layout.grid, self.words, "weight")
        return [layout.strip_names(self.names), strips, keyed(stairs, "stairs")]


def _crossing(column: Box, row: Box) -> Box:
    return row._replace(left=column.left, right=column.right)
