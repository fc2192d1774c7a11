"""A curve that grows as something is counted, such as the steps of training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import Box, Content, Drawable, Size, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure, Part

HEADROOM = 1.1  # the upright axis is this many times as tall as the largest height


@dataclass(frozen=True)
class DrawnAxes:
    plot: Box
    largest: Array  # the point at the plot's top right corner
    frame: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame])

    def at(self, point: Sequence[float] | Array) -> Array:
        x, y = np.divide(point, self.largest) * (self.plot.width, self.plot.height)
        return np.array([self.plot.left + x, self.plot.bottom + y, 0])


@dataclass(frozen=True, eq=False)
class RunningCurve(Figure[DrawnAxes]):
    """Axes that run from zero to the point `largest`.

    The level one is called `across`. `top` is written beside the largest height.
    """

    largest: tuple[int, float]
    across: Content
    top: Content = ""
    share = 2.1

    def draw(self, box: Box) -> DrawnAxes:
        left = box.left + (1.0 if self.top else 0.3)
        plot = Box(left, box.bottom + 0.55, box.right - 0.3, box.top - 0.1)
        corners = [(plot.left, plot.top), plot[:2], (plot.right, plot.bottom)]
        y, height = box.bottom + 0.2, plot.bottom + plot.height / HEADROOM
        words = [
            write(Box.at(plot.x, y, plot.width - 0.8, 0.4), self.across, size=Size.BODY),
            write(Box.at(plot.left, y, 0.6, 0.4), 0, size=Size.BODY, role="muted"),
            write(Box.at(plot.right, y, 0.6, 0.4), self.largest[0], size=Size.BODY, role="muted"),
            write(Box.at(left - 0.58, height, 0.84, 0.4), self.top, size=Size.BODY, role="muted"),
        ]
        axes = shapes.curve(corners, "muted", Stroke.THIN)
        return DrawnAxes(plot, np.multiply(self.largest, (1, HEADROOM)), [axes, words])

    def trace(self, points: Array, role: str) -> Part:
        """The curve through these points, with a ball at the last."""

        def draw(it: DrawnAxes) -> Drawable:
            spots = [it.at(point) for point in (points[0], *points)]
            ball = keyed(shapes.disc(spots[-1], role, 17), "ball")
            return [keyed(shapes.curve(spots, role, 7), "trace"), ball]

        return self.part(draw)

    def ball(self, point: Array, name: Content = "") -> Part:
        """One other measurement to compare with the curve, under its name."""

        def draw(it: DrawnAxes) -> Drawable:
            x, y, _ = spot = it.at(point)
            over = Box(it.plot.left, y + 0.16, x + 0.3, y + 0.56)
            return [shapes.disc(spot, "ink", 17), write(over, name, size=Size.BODY, align="right")]

        return self.part(draw)
