"""Labelled rows, with a bar or a dot in each."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Entrance
from attnviz.notation.axes import Axis, shown
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, Holds, Names, Place, Spans, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.shapes import Layer, Shape, dim, disc, line, tile
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import ellipsis, tag_entry

HEADING = 68 * PX
ROW_HEIGHTS = (38 * PX, 200 * PX)  # the least and the most


class Chart:
    """Labelled rows, across which one or more panels of bars stand side by side.

    With a `size`, labels are that large if the rows allow, and may take more of the width.
    """

    def __init__(self, box: Box, axis: Axis, panels: int = 1, *, size: float = 0) -> None:
        if not axis.labels:
            axis = replace(axis, labels=[axis.position(i) for i in range(axis.length)])
        self.slots = axis.slots(int((box.height - HEADING) / ROW_HEIGHTS[0]))
        self.rows = shown(self.slots)
        self.pitch = min(ROW_HEIGHTS[1], (box.height - HEADING) / len(self.slots))
        self.box = box = box.shrunk_to(height=HEADING + self.pitch * len(self.slots))
        self.size = float(
            np.clip(self.pitch / PX * (0.6 if size else 0.46), SMALLEST + 1, size or 46)
        )
        widest = max(ems(axis.label(i), bold=True) for i in self.rows) * self.size * PX
        label_width = min(widest + PX, box.width * (0.4 if size else 0.24))
        self.labels = {
            i: Text(
                axis.label(i),
                size=self.size,
                role="focus" if i == axis.followed else "ink",
                bold=i == axis.followed,
                width=label_width,
            ).put(box.left + label_width, self.y(i), "right")
            for i in self.rows
        }
        for i, label in self.labels.items():
            claim(label, Place(self, row=i), Names(axis, i))
        self.bars: list[Bars] = []  # those that `of` drew
        self._ellipses = [
            ellipsis(
                Box.at(box.left + label_width - 0.2, self._slot_y(n), 0, 0), self.size, down=True
            )
            for n, index in enumerate(self.slots)
            if index is None
        ]
        self.panels = box._replace(left=box.left + label_width + 0.3).columns(*[1] * panels)

    @classmethod
    def of(cls, box: Box, *columns: Table | None, reach: Sequence[float] | Array = ()) -> "Chart":
        """A panel for each table of one column, under its name. None keeps a panel free."""
        tables = {panel: table for panel, table in enumerate(columns) if table}
        chart = cls(box, next(iter(tables.values())).rows, len(columns))
        chart.bars = [Bars.of(chart, panel, table, reach) for panel, table in tables.items()]
        return chart

    def __iter__(self) -> Iterator[Drawable]:
        return iter([*self.parts.values(), *self.bars])

    @property
    def parts(self) -> dict[Hashable, Drawable]:
        parts: dict[Hashable, Drawable] = {("label", i): each for i, each in self.labels.items()}
        return parts | {("ellipses", id(self)): self._ellipses}

    def y(self, index: int) -> float:
        return self._slot_y(self.slots.index(index))

    def _slot_y(self, slot: int) -> float:
        return self.box.top - HEADING - (slot + 0.5) * self.pitch


class Bars:
    """One panel of a chart. `reach` holds other values that its scale must have room for."""

    def __init__(
        self,
        chart: Chart,
        panel: int,
        values: Array | Table,
        heading: Rich,
        notation: Notation,
        *,
        weights: bool = False,
        reach: Sequence[float] | Array = (),
    ) -> None:
        box = chart.panels[panel]
        table = values if isinstance(values, Table) else Table.of(values)
        values = table.values[:, 0]
        self.figures = [notation(value, table.address(i, 0)) for i, value in enumerate(values)]
        extent = np.array([0.0, *([1.0] if weights else values), *reach])
        extent = extent[np.isfinite(extent)]
        low, high = extent.min(), extent.max()
        widest = max(ems(notation(value)) for value in (low, high, *values))
        # Weights keep their room as they change, so that their scale stands still in a sweep.
        widest = max(widest, ems(Notation(notation.decimals)(0))) * chart.size * PX
        size = max(SMALLEST, chart.size * min(1.0, box.width * 0.55 / widest))
        room = box.width - widest * size / chart.size - 16 * PX
        scale = room / ((high - low) or 1)
        self.zero = box.left - low * scale
        top = box.top - HEADING
        self.axis = line((self.zero, top), (self.zero, box.bottom), "faint")
        role = "weight" if weights else "muted" if table.role == "ink" else table.role
        self.bars: dict[int, Shape] = {}
        self.numbers: dict[int, Text] = {}
        for i in chart.rows:
            tip = self.zero + (values[i] * scale if np.isfinite(values[i]) else 0)
            left, right = sorted((self.zero, tip))
            half = chart.pitch * 0.33
            bar = Box(left, chart.y(i) - half, right, chart.y(i) + half)
            self.bars[i] = tile(bar, role, Layer.LINE, radius=5)
            if table.digits:
                number = Text(self.figures[i], size=size)
                self.numbers[i] = number.put(right + 14 * PX, bar.y, "left")
            tag(self.bars[i], entrance=Entrance("grow", (float(self.zero), 0.0), (1, 0)))
            claim(self.bars[i], Place(chart, row=i), Spans(table, i, self.axis, scale))
            _enter_row(chart, table, i, self.bars[i], self.numbers.get(i))
        self.heading = write(
            box._replace(bottom=top + 8 * PX),
            heading,
            size=min(40, chart.size + 4),
            bold=True,
            align="left",
        )

    @classmethod
    def of(
        cls, chart: Chart, panel: int, table: Table, reach: Sequence[float] | Array = ()
    ) -> "Bars":
        """Draw a column of a table in one panel. Weights always have the scale from 0 to 1."""
        weights = table.role == "weight"
        room = () if weights else reach
        return cls(chart, panel, table, table.name, table.notation, weights=weights, reach=room)

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.parts.values())

    @property
    def parts(self) -> dict[Hashable, Drawable]:
        parts: dict[Hashable, Drawable] = {
            "axis": self.axis,
            self.heading.source.string: self.heading,
        }
        parts |= {("bar", i): bar for i, bar in self.bars.items()}
        return parts | {("number", i): number for i, number in self.numbers.items()}


class Dots:
    """One panel of a chart, for a column of weights: a dot's area is its weight."""

    def __init__(self, chart: Chart, panel: int, table: Table) -> None:
        box = chart.panels[panel]
        full = min(0.7 * chart.pitch, box.width / 4)  # weights add up to 1, so no two dots touch
        full = min(full, chart.pitch / 2 + 16 * PX)  # nor does the first reach the heading
        x = box.left + full
        self.dots: dict[int, Shape] = {}
        self.numbers: dict[int, Text] = {}
        for i in chart.rows:
            middle = np.array([x, chart.y(i), 0])
            self.dots[i] = disc(middle, "weight", full * np.sqrt(table.values[i, 0]) / PX)
            room = box.right - (x + full + 14 * PX)
            number = Text(table.figure(i), size=chart.size, role="weight", width=room)
            self.numbers[i] = number.put(x + full + 14 * PX, chart.y(i), "left")
            tag(self.dots[i], entrance=growing(middle))
            claim(self.dots[i], Place(chart, row=i), Covers(table, i, full))
            _enter_row(chart, table, i, self.dots[i], number)
        top = box._replace(bottom=box.top - HEADING + 8 * PX)
        self.heading = write(top, table.name, size=min(40, chart.size + 4), bold=True, align="left")

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.heading, self.dots.values(), self.numbers.values()])


def _enter_row(chart: Chart, table: Table, i: int, shape: Shape, number: Text | None) -> None:
    tag_entry(table, (i, 0), shape, number)
    claim(number, Place(chart, row=i), Holds(table, i, 0))
    dim(shape, number, dimmed=table.lit_cells is not None and not table.lit_cells[i, 0])
