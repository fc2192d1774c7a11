"""Numbers as bars and dots. Each of these takes tables of one column, such as `table.across(i)`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import numpy as np

from attnviz.core import Array
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.step import InTurn
from attnviz.stage.widgets import bars, columns, graph, share
from attnviz.stage.widgets.bars import Bars as DrawnBars
from attnviz.stage.widgets.bars import Chart as DrawnChart

WIDEST_PANEL = 8.0
SHARE_HEIGHT = 104 * PX


class Chart(Figure[bars.Chart]):
    """Labelled rows, with a panel of bars for each table. None keeps a panel free for a part.

    The rows are those of the first table, or `rows`. Each panel has a scale of its own, with room
    for the tables in `reach`. With `one_scale` they share one, so that their bars compare.
    `room_for` leaves room for that many rows, so that they line up with a longer chart's beside it.
    """

    def __init__(
        self,
        *tables: Table | None,
        rows: Axis | None = None,
        reach: Sequence[Table] = (),
        one_scale: bool = False,
        size: float = Size.LARGE,
        room_for: int = 0,
    ) -> None:
        given = [table for table in tables if table]
        self._tables, self._size, self._rows = tables, size, rows or given[0].rows
        self._reach = _values([*reach, *given] if one_scale else reach)
        self._room_for = max(room_for, self._rows.length)
        self.share = 0.4 + 0.6 * len(tables)

    def extent(self, room: Box) -> Extent:
        height = bars.HEADING + self._room_for * bars.ROW_HEIGHTS[1]
        return Extent(WIDEST_PANEL * (len(self._tables) + 0.4), height)

    def draw(self, box: Box) -> bars.Chart:
        unused = (box.height - bars.HEADING) * (1 - self._rows.length / self._room_for)
        box = box._replace(bottom=box.bottom + unused)
        chart = bars.Chart(box, self._rows, len(self._tables), size=self._size)
        tables = enumerate(self._tables)
        chart.bars = [bars.Bars.of(chart, at, table, self._reach) for at, table in tables if table]
        return chart

    def panel(self, table: Table) -> Part:
        """The panel of one of its tables, with its heading and its axis."""
        return self.part(lambda chart: self._bars_of(chart, table))

    def entries(self, table: Table, *rows: int) -> Part:
        """The bars and numbers in some rows of that panel, or in all. They arrive in turn."""

        def pick(chart: bars.Chart) -> Drawable:
            panel = self._bars_of(chart, table)
            shown = [i for i in rows or chart.rows if i in chart.rows]
            return InTurn([panel.bars[i], panel.numbers.get(i)] for i in shown)

        return self.part(pick)

    def labels(self, *rows: int) -> Part:
        """The labels of some rows, or of all, with the dots that stand for elided ones."""
        return self.part(lambda it: [it.labels.get(i) for i in rows] or list(it.parts.values()))

    def bars(self, panel: int, table: Table, reach: Sequence[Table] = ()) -> Part:
        """Bars in a panel that was kept free. This is how a sweep changes them."""
        room = np.concatenate([self._reach, _values(reach)])
        return self.part(lambda chart: bars.Bars.of(chart, panel, table, room))

    def dots(self, panel: int, weights: Table) -> Part:
        """Dots in a panel that was kept free. A dot's area is its weight."""
        return self.part(lambda chart: bars.Dots(chart, panel, weights))

    def _bars_of(self, chart: DrawnChart, table: Table) -> DrawnBars:
        return chart.bars[[it for it in self._tables if it].index(table)]


@dataclass(frozen=True, eq=False)
class UprightBars(Figure[columns.Columns]):
    """One vector as upright bars, each over its number. The scale has room for `reach` too.

    With `squares`, each bar is as wide as it is tall, so that its area is its number's square.
    """

    table: Table
    _: KW_ONLY
    reach: Sequence[Table] = ()
    squares: bool = False

    def draw(self, box: Box) -> columns.Columns:
        return columns.Columns(box, self.table, _values(self.reach), squares=self.squares)

    def level(self, number: Table, role: str = "ink") -> Part:
        """A table of one number, as a line across the bars."""
        return self.part(lambda drawn: drawn.level(number, role))

    def band(self, number: Table) -> Part:
        """A table of one number, as a band that reaches so far on each side of zero."""
        return self.part(lambda drawn: drawn.band(number))


@dataclass(frozen=True, eq=False)
class Share(Figure[share.Share]):
    """Weights laid end to end in one bar. With `amounts`, it prints what they are shares of."""

    weights: Table
    amounts: Table | None = None
    _: KW_ONLY
    percent: bool = False  # print the weights in per cent

    def extent(self, room: Box) -> Extent:
        return Extent(height=SHARE_HEIGHT)

    def draw(self, box: Box) -> share.Share:
        bar = box.shrunk_to(height=SHARE_HEIGHT)
        return share.Share.of(bar, self.weights, self.amounts, percent=self.percent)


@dataclass(frozen=True, eq=False)
class Graph(Figure[graph.Graph]):
    """One quantity against another. Its axes are scaled to hold the parts that it is shown with."""

    across: Content
    up: Content
    _points: Sequence[Array] = ()
    share = 1.6

    def fitted_to(self, parts: Sequence[Part]) -> Self:
        return replace(self, _points=[np.reshape(part.reach, (-1, 2)) for part in parts])

    def draw(self, box: Box) -> graph.Graph:
        xs, ys = np.vstack([(0, 0), *self._points]).T
        return graph.Graph(box, xs, ys, [self.across, self.up])

    def curve(self, xs: Table, ys: Table, role: str = "ink", width: float = Stroke.NORMAL) -> Part:
        """A line through the points that two columns give."""
        points = np.hstack([xs.values, ys.values])
        return Part(lambda drawn: drawn.curve(*points.T, role, width), self, reach=points)

    def point(self, xs: Table, ys: Table | None, row: int = 0, role: str = "ink") -> Part:
        """One row of two columns as a dot. With no `ys`, it waits on the level axis."""
        point = [xs.values[row, 0], ys.values[row, 0] if ys else 0]
        return Part(lambda drawn: drawn.point(xs, ys, row, role), self, reach=point)


def _values(tables: Sequence[Table]) -> Array:
    return np.concatenate([np.zeros(0), *(table.values.ravel() for table in tables)])
