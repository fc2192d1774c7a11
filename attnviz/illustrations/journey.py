"""A word's point crossing a plane, with its name beside it and one bold arrow behind it."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Plane, Table, Text, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Glyphs

TRAVELLER, GHOST, ARROW = 28, 17, 17  # pixels: the radii of the two points, and the arrow's width
HALO, HALO_STEPS = 1.9, 16  # how many of a point's radii its glow reaches, and in what steps
SIDES = np.radians([90, 0, 180, -90, 45, 135, -45, -135])  # of a point for its name, the best first


class Journey:
    """A word goes straight from the first row of `route` to the last, whatever lies between.

    Its `name` starts clear of that route, and stays clear of the points of the `others`.
    """

    def __init__(
        self, plane: fig.Plane, route: Table, name: Content, others: Iterable[Array] = ()
    ) -> None:
        self._plane, self._route, self._name, self._others = plane, route.flat, name, list(others)
        self._start, self._end = (self._route.take(i) for i in (0, route.rows.length - 1))

    def at(self, way: float) -> fig.Shown:
        """The word `way` along, from 0 to 1, with a ring where it began and an arrow from it.

        Labels keep out of the path that its name has still to take.
        """
        place, start = self._start.towards(self._end, way), self._start.values[0]

        def behind(plane: Plane) -> Drawable:
            ring = plane.dot(start, "background", GHOST)
            ghost = shapes.Shape(
                ring.points,
                fill=tint("focus", 0.2),
                stroke=tint("focus", 0.8),
                width=4,
            ).set_z_index(shapes.Layer.MARK - 0.25)  # over the arrow, and under the point
            gone = np.linalg.norm(plane.at(place.values[0]) - plane.at(start))
            if gone < 70 * PX:
                return keyed(ghost, "ghost")
            shaft = plane.arrow(place.values[0], "value", ARROW, start, short_by=TRAVELLER + 6)
            return [
                keyed(ghost, "ghost"),
                keyed(shaft.set_z_index(shapes.Layer.LINE + 0.5), "move"),
            ]

        return [
            fig.Part(behind, self._plane, reach=[start, self._end.values[0]]),
            glowing_point(self._plane, place, "focus", TRAVELLER),
            self._plane.part(lambda plane: self._named(plane, way)),
        ]

    def _named(self, plane: Plane, way: float) -> Drawable:
        """The name swings from a free side of the start to one of the end, or is left out."""
        text = Text(self._name, size=96, role="focus", bold=True, width=0.25 * plane.box.width)
        if not text.pieces:
            return None
        ink, room = Box.around(text), shapes.BRIGHT_GLOW * TRAVELLER * PX
        taken = [Box.around(it).inset(-8 * PX) for it in leaves(plane) if isinstance(it, Glyphs)]
        taken += [Box.at(x, y, 2 * room, 2 * room) for x, y, _ in map(plane.at, self._others)]
        start, end = (plane.at(it.values[0]) for it in (self._start, self._end))

        corners = [plane.at(it) for it in self._route.values]
        ahead = np.vstack([np.linspace(*two, 60) for two in pairwise([*corners, start])])

        def place(angle: float, way: float) -> Box:
            side = np.array([np.cos(angle), np.sin(angle)])
            offset = side * room + side / np.abs(side).max() * (ink.width / 2, ink.height / 2)
            x, y = (start + way * (end - start))[:2] + offset
            return Box.at(x, y, ink.width, ink.height)

        def is_free(box: Box) -> bool:
            return plane.box.holds(box) and not any(map(box.overlaps, taken))

        def is_on_route(box: Box) -> bool:
            reach = np.array([box.width, box.height]) / 2 + ARROW * PX / 2
            return bool((np.abs(ahead - box.centre)[:, :2] < reach).all(axis=1).any())

        def drawbacks(way: float, angle: float) -> tuple[bool, bool, bool]:
            box, (x, y, _) = place(angle, way), plane.origin
            on_axis = box.left < x < box.right or box.bottom < y < box.top
            return not is_free(box), is_on_route(box), on_axis

        first, last = (min(SIDES, key=partial(drawbacks, it)) for it in (0, 1))
        turn = (last - first + np.pi) % (2 * np.pi) - np.pi
        spot = place(first + turn * way**2, way)
        if not is_free(spot) or (way == 1 and is_on_route(spot)):
            return None
        for it in np.linspace(way, 1, 12):  # later labels keep out of the rest of its path
            plane.keep_clear(place(first + turn * it**2, it).inset(-8 * PX))
        return keyed(text.put(spot.x - ink.x, spot.y - ink.y), "traveller")


def glowing_point(plane: fig.Plane, row: Table, role: str, radius: float) -> fig.Part:
    """A table of one row as a point in a close glow, which labels keep out of.

    The glow's discs are opaque and lie under the grid. Faint ones would add up to a muddy colour.
    """
    point = plane.point(row, 0, radius, role=role)

    def draw(drawn: Plane) -> Drawable:
        dot, halo = point.draw(drawn), []
        centre = Box.around(dot).centre
        for inwards in np.arange(HALO_STEPS) / HALO_STEPS:
            paint = tint(role, 0.01 + 0.5 * inwards**2.5)
            disc = shapes.disc(centre, paint, radius * (HALO + inwards * (1 - HALO)))
            halo.append(tag(disc.set_z_index(shapes.Layer.PANEL), entrance=growing(centre)))
        drawn.keep_clear(Box.around(dot).inset((1 - shapes.BRIGHT_GLOW) * radius * PX))
        return keyed([halo, dot], "glowing", role)

    return fig.Part(draw, plane, reach=point.reach)
