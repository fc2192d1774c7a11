"""A clock under each word of a sentence, stopped at that word's position."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array, wave_slowness
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Table, rich, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Names, claim
from attnviz.stage.palette import tint

LATER = 220  # after so many places, the fastest hand has made almost exactly 35 turns
HANDS = ((0.92, 6), (0.55, 15))  # of each hand: its length in radii, and its width in pixels
LARGEST, TEXT = 125 * PX, 90 * PX  # the radius of a clock, and the height of a line of text


@dataclass(frozen=True, eq=False)
class WordClocks(fig.Figure["DrawnWordClocks"]):
    """The words at `places`, and on their right room for a word that comes much later.

    `stamps` is the table of encodings, and each of its `sines` is the column of one hand.
    """

    stamps: Table
    places: range
    sines: Sequence[int]

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=2 * LARGEST + 2 * TEXT)

    def draw(self, box: Box) -> "DrawnWordClocks":
        return DrawnWordClocks(self, box)

    @property
    def far(self) -> int:
        """A position at which the fast hand points as it does for the followed word."""
        return (self.stamps.rows.followed or 0) + LATER

    def hands(self, hand: int) -> fig.Part:
        """The fast hand (0) or the slow one (1) of each word's clock. They arrive in turn."""
        return self.part(lambda it: InTurn(it.hand(hand, place) for place in self.places))

    def far_clock(self, name: Content) -> fig.Part:
        return self.part(lambda it: it.far_clock(name))

    def far_hand(self, hand: int) -> fig.Part:
        return self.part(lambda it: it.hand(hand, self.far))


class DrawnWordClocks:
    def __init__(self, clocks: WordClocks, box: Box) -> None:
        self._clocks = clocks
        *near, self._gap, far = box.columns(*[1] * len(clocks.places), 0.3, 1, gap=0.1)
        self._rooms = dict(zip([*clocks.places, clocks.far], [*near, far], strict=True))
        self._radius = min(LARGEST, far.width / 2 - 4 * PX)

    def __iter__(self) -> Iterator[Drawable]:
        words = self._clocks.stamps.rows
        for place in self._clocks.places:
            role = "focus" if place == words.followed else "ink"
            word = write(self._line(place, 1), words.name(place), size=64, role=role)
            yield [claim(word, Names(words, place)), self._face(place)]

    def far_clock(self, name: Content) -> Drawable:
        far = self._clocks.far
        word = write(self._line(far, 1), name, size=52)
        return [write(self._gap, "⋯", size=52, role="muted"), word, self._face(far)]

    def hand(self, hand: int, place: int) -> Drawable:
        (length, width), centre = HANDS[hand], self._rooms[place].centre
        slowness = wave_slowness(self._clocks.stamps.columns.length)[self._clocks.sines[hand]]
        tip = centre + length * self._radius * _pointing(place / slowness)
        return shapes.arrow(centre, tip, "position", width, shapes.Layer.MARK)

    def _line(self, place: int, side: int) -> Box:
        """The room for text over a clock, for a `side` of 1, or under it for −1."""
        room = self._rooms[place]
        return Box.at(room.x, room.y + side * (self._radius + 0.6 * TEXT), room.width, TEXT)

    def _face(self, place: int) -> Drawable:
        rim = shapes.circle_points(self._rooms[place].centre, self._radius)
        face = shapes.Shape(rim, fill=tint("ink", 0.06), stroke=tint("ink", 0.45), width=3)
        return [face, write(self._line(place, -1), rich(place), size=52, role="position")]


def _pointing(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle), 0])
