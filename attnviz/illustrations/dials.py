"""The positional encoding as dials, whose hands each give a sine and a cosine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array, wave_slowness
from attnviz.stage import Box, Drawable, Gap, Rich, Size, Stroke, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Names, claim

ROLES = ("position", "across")  # of a sine, and of a cosine
WIDEST_WORD = 1.0
SHARES = (4, 3)  # of the width: the fast dial needs more, for the words round it


@dataclass(frozen=True, eq=False)
class Dials(fig.Figure["DrawnDials"]):
    """A dial for each pair of columns in `names`, with its hand turned to the position `at`.

    `stamps` is the table of encodings. The words at `places` are written round the fastest dial,
    each where the hand points at that word's position.
    """

    stamps: Table
    names: Mapping[int, Rich]
    titles: Mapping[int, Rich]  # of each dial, by its sine's column
    places: range
    at: int

    def draw(self, box: Box) -> "DrawnDials":
        return DrawnDials(self, box)

    def legs(self, *, cosine: bool) -> fig.Part:
        """A named line on each dial for the hand's height (sine) or its width (`cosine`)."""
        return self.part(lambda it: [it.leg(j) for j in self.names if j % 2 == cosine])

    @property
    def readings(self) -> fig.Part:
        """The value of each sine and cosine, under its dial."""
        return self.part(lambda it: [it.reading(j) for j in self.names])


class DrawnDials:
    def __init__(self, dials: Dials, box: Box) -> None:
        self._dials, sines = dials, [j for j in dials.names if j % 2 == 0]
        self._pivots: dict[int, Array] = {}
        self._notes: dict[int, Box] = {}
        self._titles: list[Drawable] = []
        rooms = box.columns(*SHARES[: len(sines)], gap=0)
        self._radius = min(0.375 * box.height - 0.6, rooms[0].width / 2 - WIDEST_WORD - 0.1)
        for j, room in zip(sines, rooms, strict=True):
            title, face, *notes = room.rows(1, 9, 1, 1, gap=0)
            self._titles.append(write(title, dials.titles[j], size=Size.LARGE))
            self._pivots[j] = np.array([face.x, face.y, 0])
            self._notes |= dict(enumerate(notes, j))

    def __iter__(self) -> Iterator[Drawable]:
        for j, pivot in self._pivots.items():
            across, up = np.eye(3)[:2] * self._radius
            starts, ends = [pivot - across, pivot - up], [pivot + across, pivot + up]
            axes = shapes.segments(starts, ends, "rule", layer=shapes.Layer.PANEL)
            yield keyed([axes, shapes.orbit(pivot, pivot + across)], "clock", j)
            yield keyed(shapes.arrow(pivot, self._tip(j), "ink", Stroke.NORMAL), "hand", j)
        yield self._titles
        yield [self._word(i) for i in self._dials.places]

    def leg(self, j: int) -> Drawable:
        pivot, tip, role = self._pivots[j - j % 2], self._tip(j - j % 2), ROLES[j % 2]
        foot = np.array([tip[0], pivot[1], 0])
        leg = shapes.curve([pivot, foot] if j % 2 else [foot, tip], role, Stroke.HEAVY)
        leg.z_index = shapes.Layer.CELL if j % 2 else shapes.Layer.MARK
        left, _ = self._notes[j].columns(3, 2, gap=Gap.NORMAL)
        name = write(left, self._dials.names[j], size=52, role=role, align="right")
        return keyed([leg, name], "leg", j)

    def reading(self, j: int) -> Drawable:
        stamps, at = self._dials.stamps, self._dials.at
        _, right = self._notes[j].columns(3, 2, gap=Gap.NORMAL)
        number = write(right, stamps.figure(at, j), size=52, role=ROLES[j % 2], align="left")
        return claim(number, Holds(stamps, at, j))

    def _direction(self, j: int, position: int) -> Array:
        angle = position / wave_slowness(self._dials.stamps.columns.length)[j]
        return np.array([np.cos(angle), np.sin(angle), 0])

    def _tip(self, j: int) -> Array:
        return np.asarray(self._pivots[j] + self._radius * self._direction(j, self._dials.at))

    def _word(self, i: int) -> Drawable:
        words, way = self._dials.stamps.rows, self._direction(0, i)
        role = "focus" if i == self._dials.at else "ink"
        word = Text(words.name(i), size=Size.LARGE, role=role, width=WIDEST_WORD)
        spot = self._pivots[0] + self._radius * way
        x, y, _ = spot + way * (word.advance / 2 + 0.25, 0.4, 0)
        name = claim(word.put(x, y), Names(words, i))
        return keyed([shapes.disc(spot, role, 8), name], "dial word", i)
