"""A curve that grows as something is counted, such as the steps of training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import Box, Content, Drawable, Size, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure, Part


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
    """Axes that run from zero to the point `largest`. The level one is called `across`."""

    largest: tuple[float, float]
    across: Content
    share = 2.1

    def draw(self, box: Box) -> DrawnAxes:
        plot = Box(box.left + 0.3, box.bottom + 0.55, box.right - 0.3, box.top - 0.1)
        corners = [(plot.left, plot.top), plot[:2], (plot.right, plot.bottom)]
        name = write(Box.at(plot.x, box.bottom + 0.2, plot.width, 0.4), self.across, size=Size.BODY)
        axes = shapes.curve(corners, "muted", Stroke.THIN)
        return DrawnAxes(plot, np.multiply(self.largest, (1, 1.1)), [axes, name])

    def trace(self, points: Array, role: str) -> Part:
        """The curve through these points, with a ball at the last."""

        def draw(it: DrawnAxes) -> Drawable:
            spots = [it.at(point) for point in (points[0], *points)]
            ball = keyed(shapes.disc(spots[-1], role, 17), "ball")
            return [keyed(shapes.curve(spots, role, 7), "trace"), ball]

        return self.part(draw)

    def ball(self, point: Array, role: str) -> Part:
        """One other measurement, to compare with the curve."""
        return self.part(lambda it: shapes.disc(it.at(point), role, 17))

    def corner(self, words: Content, role: str) -> Part:
        """Words in the top right corner, which a falling curve leaves empty."""

        def draw(it: DrawnAxes) -> Drawable:
            place = Box.at(it.plot.right - 1.9, it.plot.top - 0.4, 3.8, 0.7)
            return write(place, words, size=56, role=role, align="right")

        return self.part(draw)
