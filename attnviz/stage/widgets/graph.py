"""One quantity against another, on axes that each have a scale of their own."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Reaches, claim, core_value
from attnviz.stage.marks import growing, tag
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Shape, curve, disc, segments
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.gauges import round_step

NAME = 64 * PX  # the height of an axis's name
TICKS = 44 * PX  # and of the numbers along the foot
MARGIN = 96 * PX


class Graph:
    """Two axes with room for these values and the origin. `names` label x, and then y."""

    def __init__(self, box: Box, xs: ArrayLike, ys: ArrayLike, names: Sequence[Content]) -> None:
        self.area = area = Box(
            box.left + MARGIN,
            box.bottom + NAME + TICKS,
            box.right - MARGIN / 2,
            box.top - NAME * 1.5,
        )
        low, high = (
            np.array([pick(it, initial=0) for it in (xs, ys)]) for pick in (np.min, np.max)
        )
        spans = np.where(high > low, high - low, 1)
        self._scale = (area.width, area.height) / spans
        self._origin = (area.left, area.bottom) - low * self._scale
        x, y = self._origin
        ends = [(x, area.bottom), (area.left, y)], [(x, area.top), (area.right, y)]
        self._axes = segments(*ends, tint("faint", 0.8), 3, Layer.CELL)
        foot = area._replace(bottom=box.bottom + NAME / 6, top=box.bottom + NAME)
        head = box.inset(MARGIN / 4, 0)._replace(bottom=box.top - NAME, top=box.top - NAME / 6)
        levels = [(self.at(0, it)[1], tick) for it, tick in ticks(low[1], high[1], spans[1] / 4)]
        self._parts: list[Drawable] = [
            [
                segments([(area.left, y)], [(area.right, y)], "rule", 1.5, Layer.PANEL)
                for y, _ in levels
            ],
            self._axes,
            write(foot, names[0], size=Size.BODY, role="muted"),
            write(head, names[1], size=Size.BODY, bold=True, align="left"),
            [
                tick.put(self.at(value, 0)[0], area.bottom - TICKS * 0.7)
                for value, tick in ticks(low[0], high[0], spans[0] / 4)
            ],
            [tick.put(area.left - 20 * PX, y, "right") for y, tick in levels],
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)

    def at(self, x: float, y: float) -> Array:
        return np.array([*(self._origin + self._scale * (x, y)), 0.0])

    def curve(self, xs: Array, ys: Array, role: str, width: float = Stroke.NORMAL) -> Shape:
        return curve([*map(self.at, xs, ys)], role, width)

    def dot(self, x: float, y: float, role: str, radius: float = 12) -> Shape:
        shape = tag(disc(self.at(x, y), role, radius), entrance=growing(self.at(x, y)))
        return claim(shape, Reaches(self._axes, self._scale, np.array([x, y]), None))

    def point(self, xs: Table, ys: Table | None, row: int, role: str) -> Shape:
        """A row of two columns as a dot. With no `ys` it waits on the level axis."""
        dot = self.dot(core_value(xs, row), core_value(ys, row) if ys else 0.0, role)
        address = xs.address(row, 0)
        return tag(dot, key=("point", address), sources=((("shape", address),),))


def ticks(
    low: float, high: float, at_least: float, size: float = 26
) -> Iterator[tuple[float, Text]]:
    """Round numbers that are at least so far apart, each with its text."""
    step = round_step(at_least)
    for value in np.arange(np.ceil(low / step), high // step + 1) * step:
        yield value, Text(Notation(short=True)(round(value, 12)), size=size, role="muted")
