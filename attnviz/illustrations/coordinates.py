"""A sketch of an embedding: a list of numbers, whose first three lead to a point in space."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Content, Drawable, Text, keyed, rich, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint

CORNERS = np.array([[0, 0, 0], [0.75, 0, 0], [0.75, 0.75, 0], [0.75, 0.75, 0.72]])  # to the point
NAME_SHIFTS = np.array([[0, -48], [-58, 34], [58, 0]]) * PX  # from the middle of each step
FLOOR = np.linspace(-1, 1, 9)
ANGLES, SLANT = np.radians([-5, -28]), 0.3  # of the view as it turns, and the floor's shortening


def entries(length: int | None) -> Content:
    """A list in symbols, which ends in an ellipsis if its length is not known."""
    first = [[_entry(index), ",  "] for index in range(1, 5)]
    return ["[ ", first, "…", [",  ", _entry(length)] if length else [], " ]"]


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Three axes over a floor, in a `space`. The point travels on to `word` on a map."""

    space: fig.Space
    word: str
    role: str
    name: Content

    def seen(self, turn: float) -> fig.Part:
        """The view turns as `turn` goes from 0 to 1."""
        angle = ANGLES[0] + turn * (ANGLES[1] - ANGLES[0])
        cos, sin = np.cos(angle), np.sin(angle)
        view = np.array([[1.35 * cos, SLANT * sin, 0], [-1.35 * sin, SLANT * cos, 0], [0, 0.95, 0]])

        def draw(room: fig.Room) -> Drawable:
            box = room.box

            def at(points: Array) -> list[Array]:
                return list(box.centre + (points @ view - (0, 0.26, 0)) * 0.68 * box.height)

            starts, ends = (
                at(np.array([it for n in FLOOR for it in ((n, end, 0), (end, n, 0))]))
                for end in (-1, 1)
            )
            corners = at(CORNERS)
            dot, (x, y, _) = shapes.disc(corners[-1], self.role, 24), corners[-1]
            names = [
                Text(_entry(n + 1), size=64, role=self.role).put(*((a + b)[:2] / 2 + shift))
                for n, ((a, b), shift) in enumerate(
                    zip(pairwise(corners), NAME_SHIFTS, strict=True)
                )
            ]
            return [
                shapes.segments(starts, ends, tint("faint", 0.45), 2, shapes.Layer.CELL),
                [shapes.arrow(corners[0], tip, "muted", 4) for tip in at(np.eye(3))],
                shapes.curve(corners, self.role, 8),
                [names, shapes.glow(dot, self.role), keyed(dot, "point of", self.word)],
                Text(self.name, size=44, width=380 * PX).put(x - 70 * PX, y, "right"),
            ]

        return self.space.part(draw)


def _entry(index: int) -> Content:
    return rich(rich("x", math=True), rich(str(index), level="sub", math=True))
