"""Gradient descent on one number: a dial, the curve of surprise against it, and many such dials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.surprise import COST
from attnviz.stage import Box, Content, Drawable, Size, Stroke, keyed, shapes, write
from attnviz.stage.figures import Extent, Figure, Part
from attnviz.stage.palette import tint

DIAL = "query"  # the colour of a dial
LOWEST, SWEEP = 1.25 * np.pi, -1.5 * np.pi  # where a needle starts, and how far it can turn
TANGENT = 0.9  # half the length of the line that shows the slope
FIELD = 27, 11  # dials across and down


def _pointing(turned: Array | float) -> Array:
    """The direction of a needle that has gone this share of its way round."""
    angle = LOWEST + SWEEP * np.asarray(turned)
    return np.stack([np.cos(angle), np.sin(angle), np.zeros_like(angle)], axis=-1)


def _circle(centre: Array, radius: float) -> Array:
    return shapes.rounded_points(Box.at(centre[0], centre[1], 2 * radius, 2 * radius), radius)


@dataclass(frozen=True, eq=False)
class Knob(Figure[Drawable]):
    """A round dial over its `name`. `turned` runs from 0 to 1."""

    name: Content
    turned: float

    def extent(self, room: Box) -> Extent:
        return Extent(width=3.9)

    def draw(self, box: Box) -> Drawable:
        face, foot = box.rows(2.3, 1, gap=0.05)
        centre, radius = face.centre, 0.39 * min(face.width, face.height)
        ticks = _pointing(np.linspace(0, 1, 11)) * radius
        needle = centre + 0.85 * radius * _pointing(self.turned)
        body = shapes.Shape(_circle(centre, radius), fill=tint(DIAL, 0.15), stroke=DIAL, width=5)
        return [
            shapes.segments(list(centre + 1.14 * ticks), list(centre + 1.27 * ticks), "muted", 3),
            body,
            keyed(
                shapes.segments([centre], [needle], "ink", Stroke.BOLD, shapes.Layer.MARK), "needle"
            ),
            write(foot, self.name, size=Size.BODY, lines=2),
        ]


@dataclass(frozen=True, eq=False)
class KnobField(Figure[Drawable]):
    """Rows of small dials, each turning from one made-up setting to another as `way` goes to 1."""

    way: float

    def draw(self, box: Box) -> Drawable:
        pitch = min(box.width / FIELD[0], box.height / FIELD[1])
        places = np.array([(x, y, 0) for x, y in np.ndindex(FIELD)], dtype=float)
        centres = box.centre + pitch * (places - places.mean(axis=0))
        start, stop = np.random.RandomState(0).random((2, len(centres)))
        tips = centres + 0.36 * pitch * _pointing(start + self.way * (stop - start))
        faces = np.vstack([_circle(it, 0.4 * pitch) for it in centres])
        return [
            shapes.Shape(faces, fill=tint(DIAL, 0.12), stroke=tint(DIAL, 0.7), width=2),
            shapes.segments(list(centres), list(tips), "ink", 3.5, shapes.Layer.MARK),
        ]


@dataclass(frozen=True)
class DrawnDescent:
    plot: Box
    largest: Array  # the setting and the surprise at the plot's top right corner
    frame: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame])

    def at(self, point: Sequence[float] | Array) -> Array:
        x, y = np.divide(point, self.largest) * (self.plot.width, self.plot.height)
        return np.array([self.plot.left + x, self.plot.bottom + y, 0])


@dataclass(frozen=True, eq=False)
class Descent(Figure[DrawnDescent]):
    """Axes for a `curve` of surprise against a dial's setting. `names` are for those two."""

    curve: Array
    names: tuple[Content, Content]
    share = 2.0

    def draw(self, box: Box) -> DrawnDescent:
        plot = Box(box.left + 1.7, box.bottom + 0.5, box.right - 0.3, box.top - 0.1)
        corners = [(plot.left, plot.top), plot[:2], (plot.right, plot.bottom)]
        frame: list[Drawable] = [
            shapes.curve(corners, "muted", Stroke.THIN),
            write(Box.at(plot.x, box.bottom + 0.2, 6, 0.4), self.names[0], size=Size.BODY),
            write(Box.at(box.left + 0.6, plot.y, 1.6, 0.6), self.names[1], size=Size.LARGE),
        ]
        return DrawnDescent(plot, self.curve.max(axis=0) * (1, 1.15), frame)

    def trace(self, until: Sequence[float]) -> Part:
        """The curve, as far as one of its points."""
        points = [point if point[0] < until[0] else until for point in self.curve]
        return self.part(lambda it: keyed(shapes.curve([*map(it.at, points)], COST, 7), "trace"))

    def ball(self, point: Sequence[float], words: Content) -> Part:
        """A ball on the curve, with `words` in the empty corner."""

        def draw(it: DrawnDescent) -> Drawable:
            corner = Box.at(it.plot.right - 2.4, it.plot.top - 0.4, 4.8, 0.7)
            ball = shapes.disc(it.at(point), COST, 17)
            return [keyed(ball, "ball"), write(corner, words, size=52, align="right")]

        return self.part(draw)

    def tangent(self, point: Sequence[float], slope: float) -> Part:
        """An arrow that touches the curve at a point, and points downhill."""

        def draw(it: DrawnDescent) -> Drawable:
            spot = it.at(point)
            way = it.at(np.add(point, (1, slope))) - spot
            way *= TANGENT / np.linalg.norm(way)
            arrow = shapes.arrow(spot - 0.25 * way, spot + 1.5 * way, "ink", Stroke.NORMAL)
            return keyed(arrow.set_z_index(shapes.Layer.LINE + 0.5), "tangent")

        return self.part(draw)

    def steps(self, points: Sequence[Sequence[float]]) -> Part:
        """A small dot wherever the ball has been."""
        return self.part(lambda it: [shapes.disc(it.at(each), "ink", 8) for each in points])
