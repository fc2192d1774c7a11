"""One vector as upright bars, each over its number."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from attnviz.film.marks import TRACE, Entrance
from attnviz.notation.axes import shown
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Place, Rises, Stands, claim, core_value
from attnviz.stage.marks import tag
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.shapes import Layer, Shape, line, rounded_points, segments, tile
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import ellipsis, tag_entry

HEADING, FOOT, PADDING = 84 * PX, 84 * PX, 18 * PX
WIDEST_BAR = 130 * PX
MOST_BARS = 8


class Columns:
    """A table of one column as upright bars, on a scale that also has room for `reach`.

    With `squares`, each bar is as wide as it is tall, so that its area is its number's square. A
    table without digits has no numbers under its bars, and so has room for every one of them.
    """

    def __init__(
        self, box: Box, table: Table, reach: ArrayLike = (), *, squares: bool = False
    ) -> None:
        drawn = table.take(shown(table.rows.slots(MOST_BARS))) if squares else table
        extent = np.concatenate([[0], drawn.values[:, 0], np.ravel(reach)])
        low, high, inner = extent.min(), extent.max(), box.inset(PADDING, 0)
        self.plot = plot = inner._replace(top=box.top - HEADING, bottom=box.bottom + FOOT)
        widest = max(ems(table.notation(value)) for value in (-high, low, *table.values[:, 0]))
        room = int(inner.width / ((widest + 0.5) * SMALLEST * PX))
        slots = table.rows.slots(min(room, MOST_BARS) if table.digits else table.rows.length)
        cells = dict(enumerate(inner.columns(*[1] * len(slots), gap=0)))
        pitch = inner.width / len(slots)
        size = max(SMALLEST, min(Size.LARGE, pitch / (widest + 0.5) / PX))
        self._scale = plot.height / ((high - low) or 1)
        if squares:
            self._scale = min(self._scale, 0.96 * pitch / (np.abs(extent).max() or 1))
        self._zero = plot.y - (low + high) / 2 * self._scale
        self.axis = line((plot.left, self._zero), (plot.right, self._zero), "muted")
        self.axis.z_index = Layer.MARK
        top = inner._replace(bottom=plot.top + PADDING / 2)
        self.frame: list[Drawable] = [
            self.axis,
            write(top, table.name, size=40, role=table.role, bold=True),
        ]
        self.bars: dict[int, Shape] = {}
        self.numbers: dict[int, Text] = {}
        foot = box.bottom + FOOT * 0.48
        for i in shown(slots):
            x, height = cells[slots.index(i)].x, table.values[i, 0] * self._scale
            half = (abs(height) if squares else min(0.66 * pitch, WIDEST_BAR)) / 2
            bottom, tip = sorted((self._zero, self._zero + height))
            role = "muted" if table.role == "ink" else table.role
            self.bars[i] = bar = tile(Box(x - half, bottom, x + half, tip), role, Layer.LINE, 5)
            number = Text(table.figure(i), size=size).put(x, foot) if table.digits else None
            tag_entry(table, (i, 0), bar, number)
            tag(bar, entrance=Entrance("grow", (0.0, float(self._zero)), (0, 1)))
            claim(bar, Place(self, column=i), Rises(table, i, self.axis, self._scale))
            if number is not None:
                self.numbers[i] = claim(number, Place(self, column=i), Holds(table, i, 0))
        gaps = (cells[n] for n, i in enumerate(slots) if i is None)
        self.frame += [ellipsis(Box.at(gap.x, foot, 0, 0), size) for gap in gaps]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame, self.bars.values(), self.numbers.values()])

    def y(self, value: float) -> float:
        return float(self._zero + value * self._scale)

    def outlines(self, table: Table) -> list[Shape]:
        """Where the bars would reach with these numbers, behind them."""
        ends = {i: sorted((self.y(0), self.y(core_value(table, i)))) for i in self.bars}
        boxes = [Box.around(self.bars[i])._replace(bottom=a, top=b) for i, (a, b) in ends.items()]
        return [
            Shape(rounded_points(box, 5 * PX), stroke="muted", layer=Layer.CELL) for box in boxes
        ]

    def level(self, table: Table, role: str = "ink") -> Shape:
        """A table of one number, as a line across the bars."""
        y = self.y(core_value(table, 0))
        ends = [(self.plot.left, y)], [(self.plot.right, y)]
        level = tag(segments(*ends, role, Stroke.NORMAL, Layer.MARK), entrance=TRACE)
        return claim(level, Stands(table, 0, self.axis, self._scale))

    def band(self, table: Table) -> Shape:
        """A table of one number, as a band that reaches so far on each side of zero."""
        bottom, top = (self.y(way * core_value(table, 0)) for way in (-1, 1))
        points = rounded_points(self.plot._replace(bottom=bottom, top=top), 0)
        band = Shape(points, fill="ink", opacity=0.1, stroke="muted", layer=Layer.CELL)
        return tag(band, entrance=Entrance("grow", (0.0, float(self._zero)), (0, 1)))
