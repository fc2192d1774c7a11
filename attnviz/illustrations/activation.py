"""Neurons' scores on an axis, and the curve that an activation function makes of them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Table,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Reaches, claim, core_value
from attnviz.stage.marks import growing, tag
from attnviz.stage.widgets.gauges import ticks_between

TICKS, NOTE = 76 * PX, 64 * PX  # the heights of the numbers under the axis, and of a line of notes
CLEARANCE = 40 * PX  # from the middle of a dot to the middle of a number under it
CROWD = 32  # more dots than this are drawn small, or they would run together


@dataclass(frozen=True, eq=False)
class ScoreAxis(fig.Figure["Axes"]):
    """Axes for a neuron's score, from −reach to reach, and the activation that it gives.

    A `signed` figure has as much room below zero as above, and no numbers along its axis.
    """

    reach: float
    name: Content
    _: KW_ONLY
    signed: bool = False
    upright: Content = ""  # the name of the vertical axis
    dip: float = 0  # how far below zero its dots go, which its numbers must stay clear of

    def draw(self, box: Box) -> "Axes":
        return Axes(box, self)

    def curve(self, xs: Table, ys: Table) -> fig.Part:
        """The curve through these points. It bends into the next curve that is shown."""
        points = np.hstack([xs.values, ys.values])
        return self.part(
            lambda axes: keyed(shapes.curve([axes.at(*it) for it in points], "mlp", 9), "bend")
        )

    def dot(self, xs: Table, ys: Table | None, row: int, *, fires: bool = False) -> fig.Part:
        """A dot at one row of `xs` and `ys`. Without `ys`, the dot lies on the horizontal axis."""
        point = np.array([core_value(xs, row), core_value(ys, row) if ys else 0])
        is_crowded = xs.rows.length > CROWD

        def draw(axes: Axes) -> Drawable:
            role, spot = "mlp" if fires else "ink", axes.at(*point)
            dot = shapes.disc(spot, role, 9 if is_crowded else 22 if fires else 16)
            tag(dot, key=("score", xs.address(row, 0)), entrance=growing(spot))
            claim(dot, Reaches(axes.lines, axes.scale, point, None))
            return [shapes.glow(dot, role) if fires and not is_crowded else None, dot]

        return self.part(draw)

    def case(self, xs: Table, ys: Table, row: int, name: Content) -> fig.Part:
        """A dashed line from the axis to a row's dot, with its name and score on the other side."""

        def draw(axes: Axes) -> Drawable:
            score = xs.values[row, 0]
            foot, side = axes.at(score, 0), 1 if score < 0 else -1
            middle = foot[1] + side * 100 * PX
            words = Text(name, size=52, role="attended", width=0.24 * axes.box.width)
            return [
                shapes.dashed([foot, axes.at(score, ys.values[row, 0])], "ink"),
                words.put(foot[0], middle + NOTE / 2),
                Text(xs.figure(row), size=52).put(foot[0], middle - NOTE / 2),
            ]

        return self.part(draw)

    def remark(self, words: Content) -> fig.Part:
        """Words at the foot of a `signed` axis, just left of the middle."""

        def draw(axes: Axes) -> Drawable:
            text = Text(words, size=52, role="mlp", width=0.28 * axes.box.width)
            return text.put(axes.box.x - 30 * PX, axes.box.bottom + 60 * PX, "right")

        return self.part(draw)

    def under(self, x: float, line: int, words: Content, role: str = "ink") -> fig.Part:
        """Words on one of the lines of notes, below a score."""

        def draw(axes: Axes) -> Drawable:
            across, up, _ = axes.at(x, 0)
            place = Box.at(
                across, up - axes.drop - TICKS - (line + 0.8) * NOTE, 0.3 * axes.box.width, NOTE
            )
            return write(place, words, size=44, role=role)

        return self.part(draw)

    def heading(self, words: Content) -> fig.Part:
        """Words in the upper left corner, which the curve never reaches."""

        def draw(axes: Axes) -> Drawable:
            corner = Box(axes.box.left, axes.box.top - 150 * PX, axes.box.x, axes.box.top)
            return write(corner.inset(30 * PX, 0), words, size=56, lines=2)

        return self.part(draw)


class Axes:
    """The drawing of a `ScoreAxis`. `lines` holds the vertical axis and the horizontal one."""

    def __init__(self, box: Box, axis: ScoreAxis) -> None:
        reach, name = axis.reach, axis.name
        self.box, y = box, box.y if axis.signed else box.bottom + TICKS + 1.3 * NOTE
        self.drop = max(0, axis.dip / reach * (box.top - y - 30 * PX) + CLEARANCE - 0.85 * TICKS)
        y += self.drop
        left, right = box.left + 40 * PX, box.right - 40 * PX
        self._origin = np.array([box.x, y])
        self.scale = np.array([right - box.x, box.top - y - 30 * PX]) / reach
        foot = box.bottom if axis.signed else y - 14 * PX
        starts, ends = [(box.x, foot), (left, y)], [(box.x, box.top), (right, y)]
        self.lines = keyed(shapes.segments(starts, ends, "muted", 4, shapes.Layer.CELL), "scores")
        self._words: Drawable = [
            [
                Text(tick, size=44).put(self.at(tick.value, 0)[0], y - self.drop - 0.85 * TICKS)
                for tick in ticks_between(-0.9 * reach, 0.9 * reach, 0.36 * reach)
                if not axis.signed
            ],
            Text(axis.upright, size=40, width=0.3 * box.width).put(
                box.x + 20 * PX, box.top - 30 * PX, "left"
            ),
            Text(name, size=40, width=0.2 * box.width).put(right, y + 40 * PX, "right"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.lines, self._words])

    def at(self, x: float, y: float) -> Array:
        return np.array([*(self._origin + self.scale * (x, y)), 0.0])
