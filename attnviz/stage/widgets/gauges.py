"""Figures along one scale: a number line, histograms over it, and a slider."""

import math
from collections.abc import Iterator

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Entrance
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Rich
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.marks import tag
from attnviz.stage.shapes import Shape, disc, line, polygon_points, segments
from attnviz.stage.text.text import Text, write

BINS = 37
TALLEST_SHARE = 0.14  # of the samples in one bin; the same for all, so that heights compare


def round_step(at_least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 … (or their tenths) that is at least this."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= at_least)


def ticks_between(low: float, high: float, at_least: float) -> list[Number]:
    """The round numbers from low to high, at least so far apart."""
    step = round_step(at_least)
    values = np.arange(np.ceil(low / step), high // step + 1) * step
    return [Notation(short=True)(round(value, 12)) for value in values]


class NumberLine:
    """From −reach to reach along the top of a box, with its name underneath."""

    def __init__(self, box: Box, reach: float, name: Rich) -> None:
        self.box, self.reach = box, reach
        step = round_step(reach / 4.5)
        ticks = np.arange(-(reach // step), reach // step + 1) * step
        self._parts: list[Drawable] = [
            line((box.left, box.top), (box.right, box.top), "faint"),
            segments(
                [(self.x(t), box.top) for t in ticks],
                [(self.x(t), box.top - 8 * PX) for t in ticks],
                "faint",
            ),
            [
                Text(Notation(0)(t), size=32, role="muted").put(self.x(t), box.top - 32 * PX)
                for t in ticks
            ],
            Text(name, size=28, role="muted", width=box.width).put(box.x, box.top - 74 * PX),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)

    def x(self, value: float) -> float:
        return self.box.x + value / self.reach * self.box.width / 2


class Histogram(Shape):
    """The share of the samples in each of some equal bins from −reach to reach."""

    def __init__(
        self, box: Box, ruler: NumberLine, samples: Array, reach: float, role: str
    ) -> None:
        counts, edges = np.histogram(samples, BINS, (-reach, reach))
        heights = box.bottom + counts / len(samples) / TALLEST_SHARE * box.height
        xs = np.repeat([ruler.x(edge) for edge in edges], 2)
        ys = [box.bottom, *np.repeat(heights, 2), box.bottom]
        corners = polygon_points(np.column_stack([xs, ys]))
        super().__init__(corners, fill=role, opacity=0.2, stroke=role, width=3.5)
        tag(self, entrance=Entrance("grow", (ruler.x(0), 0.0), (1, 0)))


class Slider:
    """A name, a reading and a track, in one line. In a narrow box the track goes underneath."""

    NARROW = 640 * PX

    def __init__(self, box: Box, name: Rich, span: tuple[float, float]) -> None:
        if box.width < self.NARROW:
            top, track = box.rows(1, 1.8, gap=0)
            words, self._reading = top.columns(2.6, 1, gap=0.1)
        else:
            words, self._reading, track = box.columns(1.9, 0.8, 4, gap=0.2)
        self._track, self._span = track.inset(0.2, 0), span
        ticks = np.linspace(*span, 3)
        self._parts: list[Drawable] = [
            write(words, name, size=44, bold=True, align="left"),
            line(self._at(span[0]), self._at(span[1]), "rule", 10),
            [
                Text(Notation(short=True)(t), size=26, role="muted").put(
                    self._at(t)[0], track.y - 44 * PX
                )
                for t in ticks
            ],
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)

    def knob(self, value: float) -> Drawable:
        return [
            line(self._at(self._span[0]), self._at(value), "muted", 10),
            disc(self._at(value), "ink", 17),
            write(self._reading, Notation()(value), size=44, bold=True, align="left"),
        ]

    def _at(self, value: float) -> Array:
        x = np.interp(value, self._span, (self._track.left, self._track.right))
        return np.array([x, self._track.y, 0])
