"""Rows of bars, and the one bar of length 1 that weights join into."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.lesson.theme import ink_on
from attnviz.notation.figures import Figure, Notation
from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Axis, shown
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.palette import colour, heat, tint
from attnviz.stage.shapes import Layer, Shape, line, rounded_points, tile
from attnviz.stage.step import Step
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import ellipsis

HEADING = 68 * PX
ROW_HEIGHTS = (38 * PX, 200 * PX)  # the least and the most


class Chart:
    """Labelled rows, across which one or more panels of bars stand side by side."""

    def __init__(self, box: Box, axis: Axis, panels: int = 1) -> None:
        self.slots = axis.slots(int((box.height - HEADING) / ROW_HEIGHTS[0]))
        self.rows = shown(self.slots)
        self.pitch = min(ROW_HEIGHTS[1], (box.height - HEADING) / len(self.slots))
        self.box = box = box.shrunk_to(height=HEADING + self.pitch * len(self.slots))
        self.size = float(np.clip(self.pitch / PX * 0.46, SMALLEST + 1, 46))
        widest = max(ems(axis.label(i), bold=True) for i in self.rows) * self.size * PX
        label_width = min(widest + PX, box.width * 0.24)
        self.labels = {
            i: Text(
                axis.label(i),
                size=self.size,
                role="focus" if i == axis.followed else "muted",
                bold=i == axis.followed,
                width=label_width,
            ).put(box.left + label_width, self.y(i), "right")
            for i in self.rows
        }
        self._ellipses = [
            ellipsis(
                Box.at(box.left + label_width - 0.2, self._slot_y(n), 0, 0), self.size, down=True
            )
            for n, index in enumerate(self.slots)
            if index is None
        ]
        self.panels = box._replace(left=box.left + label_width + 0.3).columns(*[1] * panels)

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.parts.values())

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
        values: Array,
        heading: Rich,
        notation: Notation,
        *,
        weights: bool = False,
        reach: Sequence[float] | Array = (),
    ) -> None:
        box = chart.panels[panel]
        self.figures: list[Figure] = [notation(value) for value in values]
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
        self.bars: dict[int, Shape] = {}
        self.numbers: dict[int, Text] = {}
        for i in chart.rows:
            tip = self.zero + (values[i] * scale if np.isfinite(values[i]) else 0)
            left, right = sorted((self.zero, tip))
            half = chart.pitch * 0.33
            bar = Box(left, chart.y(i) - half, right, chart.y(i) + half)
            self.bars[i] = tile(bar, "weight" if weights else "faint", radius=5)
            self.numbers[i] = Text(self.figures[i], size=size).put(right + 14 * PX, bar.y, "left")
        top = box.top - HEADING
        self.axis = line((self.zero, top), (self.zero, box.bottom), "faint")
        self.heading = write(
            box._replace(bottom=top + 8 * PX),
            heading,
            size=min(40, chart.size + 4),
            bold=True,
            align="left",
        )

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

    def grow(self, step: Step) -> None:
        step.show(self.axis, self.heading)
        for i, bar in self.bars.items():
            step.grow(bar, np.array([self.zero, 0, 0]), axes=(1, 0))
            step.show(self.numbers[i])
            step.then()

    def come_from(self, step: Step, source: "Bars") -> None:
        """Each bar is made out of a copy of the bar before it."""
        step.show(self.axis, self.heading)
        for i, bar in self.bars.items():
            step.fly(source.bars[i], bar)
            step.fly(source.numbers[i], self.numbers[i])
            step.then()


class Share:
    """Weights laid end to end. A piece shows its name and number where they fit.

    With `amounts`, it is the plain bar of the numbers that the weights are shares of.
    """

    def __init__(
        self,
        box: Box,
        weights: Array,
        names: Sequence[Rich],
        notation: Notation,
        amounts: Array | None = None,
    ) -> None:
        edges = box.left + np.concatenate([[0], np.cumsum(weights)]) * box.width
        self.pieces: dict[int, Shape] = {}
        self.texts: dict[int, Text] = {}
        for i, weight in enumerate(weights):
            piece = box._replace(left=edges[i], right=edges[i + 1])
            piece = piece.inset(min(3 * PX, piece.width / 4), 0)
            fill = heat(weight) if amounts is None else colour("rule")
            edge = tint("weight", 0.55) if amounts is None else colour("faint")
            if piece.width < 4 * PX:  # an edge would make it look larger than it is
                edge = fill
            self.pieces[i] = Shape(
                rounded_points(piece, 7 * PX), fill=fill, stroke=edge, width=1.5, layer=Layer.CELL
            )
            figure = notation(weight if amounts is None else amounts[i])
            if text := _fitting(piece, [replace(span, role=None) for span in names[i]], figure):
                text.paint(ink_on(fill))
                self.texts[i] = text

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.parts.values())

    @property
    def parts(self) -> dict[Hashable, Drawable]:
        parts: dict[Hashable, Drawable] = {("piece", i): each for i, each in self.pieces.items()}
        return parts | {("text", i): text for i, text in self.texts.items()}


def _fitting(box: Box, name: Content, figure: Figure) -> Text | None:
    largest = min(40, box.height / PX * 0.46)
    for content, scale in ((rich(name, "  ", figure), 1), (rich(figure), 1), (rich(figure), 0.7)):
        size = max(SMALLEST, largest * scale)
        if (ems(content, bold=True) + 0.5) * size * PX < box.width:
            return Text(content, size=size, bold=True).put_in(box)
    return None
