"""A sketch of two words with three arrows each, as the first word looks at the second."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Stroke, shapes, write
from attnviz.stage import figures as fig

LENGTH, POINT = 380 * PX, 22  # of an arrow, and a word's radius in pixels
# Which way each arrow points, in degrees. The looker's query nearly agrees with the other's key.
LOOKER = {"query": 46, "key": 105, "value": 152}
OTHER = {"query": 115, "key": 60, "value": 5}
USED = {"looker": ["query"], "other": ["key", "value"]}


@dataclass(frozen=True, eq=False)
class Looking(fig.Figure["DrawnLooking"]):
    """The looker stands on the left, and the other word on the right. Their arrows are parts."""

    label: Callable[..., Content]

    def draw(self, box: Box) -> "DrawnLooking":
        return DrawnLooking(box, self.label)

    def choice(self, role: str) -> fig.Part:
        """The name of one of the other word's arrows."""
        words = self.label(role)
        return self.part(lambda it: _name(it.other, OTHER[role], words, 56))

    @property
    def unused(self) -> fig.Part:
        """The three arrows that this look does not need."""

        def draw(it: DrawnLooking) -> Drawable:
            own = [_arrow(it.looker, LOOKER[role], role) for role in ("key", "value")]
            return [own, _arrow(it.other, OTHER["query"], "query")]

        return self.part(draw)

    def borrowed(self, role: str, words: Content) -> fig.Part:
        """The name of the "query" or the "value", once it has crossed to the other word."""

        def draw(it: DrawnLooking) -> Drawable:
            if role == "query":
                x, y, _ = it.other + LENGTH * _heading(LOOKER[role])
                return write(Box.at(x + 130 * PX, y - 30 * PX, 240 * PX, 60 * PX), words, size=46)
            x, y, _ = it.looker
            return write(Box.at(x + 320 * PX, y + 85 * PX, 360 * PX, 60 * PX), words, size=46)

        return self.part(draw)

    def arrows(self, way: float) -> fig.Part:
        """By a `way` of 1 the query has gone over to the key, and by 2 the value has come back."""

        def draw(it: DrawnLooking) -> Drawable:
            across = it.other - it.looker
            there, back = min(way, 1) * across, max(way - 1, 0) * across
            return [
                _arrow(it.looker + there, LOOKER["query"], "query") if way else None,
                _arrow(it.other - back, OTHER["value"], "value") if way > 1 else None,
            ]

        return self.part(draw)

    def idle(self, words: Content) -> fig.Part:
        """A note over the name of the other word's query."""
        return self.part(lambda it: _name(it.other + (0, 70 * PX, 0), OTHER["query"], words, 44))


class DrawnLooking(list[Drawable]):
    def __init__(self, box: Box, label: Callable[..., Content]) -> None:
        y = box.y - 0.4 * LENGTH
        self.looker, self.other = (np.array([box.x + x * PX, y, 0]) for x in (-400, 350))
        for spot, name, angles in ((self.looker, "looker", LOOKER), (self.other, "other", OTHER)):
            dot = shapes.disc(spot, "focus" if name == "looker" else "ink", POINT)
            place = Box.at(spot[0], y - 100 * PX, 600 * PX, 110 * PX)
            self += [dot, write(place, label(name), size=80, bold=True)]
            self += [_arrow(spot, angles[role], role) for role in USED[name]]
        self += [_name(self.looker, it, label(f"name_{role}"), 48) for role, it in LOOKER.items()]


def _heading(degrees: float) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])


def _arrow(tail: Array, degrees: float, role: str) -> shapes.Shape:
    return shapes.arrow(tail, tail + LENGTH * _heading(degrees), role, Stroke.HEAVY)


def _name(tail: Array, degrees: float, words: Content, size: float) -> Drawable:
    """Words over the tip of an arrow."""
    x, y, _ = tail + LENGTH * _heading(degrees)
    return write(Box.at(x, y + 56 * PX, 270 * PX, 70 * PX), words, size=size)
