"""A sketch of an induction head in arrows. Each token's note is a copy of the arrow before it."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np

from attnviz.core import Array, softmax
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_notes import NOTE
from attnviz.illustrations.token_row import COPIED
from attnviz.stage import PX, STAGE, Box, Content, Drawable, InTurn, keyed, shapes, write
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

NAMES, COLUMNS = STAGE.columns(1.75, 11.2, gap=0.1)
OWN, CHIPS, NOTES = 2.5, 1.2, -0.1  # the heights of the three rows
BARS = STAGE.bottom + 0.05, -1.15  # where a bar of attention starts, and where a full one ends
RADIUS = 0.76
NOTE_LENGTH = 0.72  # beside a query's, so that both heads are seen where the two line up
ASKED, OTHER_NAME = 58, -12  # in degrees: the last token's arrow, before and after the name changes
OTHERS = 200, 275, 120, 160, 240, 180, 140  # the other tokens' arrows, in the order shown
SHARPNESS = 7  # a key's score is this times the cosine of its angle with the query


@dataclass(frozen=True)
class ArrowNotes:
    """The tokens of a `text`, up to the `last`, each with its own arrow above and its note below.

    The last token and its earlier copies have an arrow at the `angle`. The notes and the query are
    all `turned` by so many degrees more. `names` gives the labels.
    """

    text: Excerpt
    last: int
    names: Callable[[str], Content]
    _: KW_ONLY
    angle: float = ASKED
    turned: float = 0

    @property
    def places(self) -> list[int]:
        return [place for place in self.text.slots if place <= self.last]

    @property
    def noted(self) -> list[int]:
        """The places that have a note, which the first token of a text lacks."""
        return [place for place in self.places if place]

    def direction(self, place: int) -> complex:
        """The arrow of the token at a place, with a length of 1."""
        words = [it.strip() for it in self.text.tokens]
        drawn = [*self.places, *(it - 1 for it in self.noted)]
        others = [*dict.fromkeys(words[it] for it in drawn if words[it] != words[self.last])]
        if words[place] == words[self.last]:
            return cmath.rect(1, math.radians(self.angle))
        degrees: float = OTHERS[others.index(words[place]) % len(OTHERS)]
        if words[place] == words[self.last + 1]:  # the rest of the name changes with its start
            degrees += (self.angle - ASKED) / 2
        return cmath.rect(1, math.radians(degrees))

    def _turned(self, place: int) -> complex:
        return self.direction(place) * cmath.rect(1, math.radians(self.turned))

    def attention(self) -> Array:
        """The weight that the last token gives to each of the `noted` places."""
        query = self._turned(self.last)
        return softmax([SHARPNESS * (self._turned(it - 1) / query).real for it in self.noted])

    @cached_property
    def _columns(self) -> Sequence[Box]:
        """A box for each chip of the text, from the first token that is shown to the last."""
        count = self.text.slots[self.last] - self.text.slots[self.places[0]] + 1
        return COLUMNS.columns(*[1] * count, gap=0.24)

    def _spot(self, place: int, y: float) -> Array:
        column = self._columns[self.text.slots[place] - self.text.slots[self.places[0]]]
        return np.array([column.x, y, 0])

    def _radius(self) -> float:
        return min(RADIUS, self._columns[0].width / 2)

    def _rim(self, centre: Array) -> Array:
        return shapes.circle_points(centre, self._radius())

    def _circle(self, centre: Array, role: str) -> Drawable:
        fill, edge = tint(role, 0.05), tint(role, 0.3)
        return shapes.Shape(self._rim(centre), fill=fill, stroke=edge, layer=shapes.Layer.CELL)

    def _arrow(self, centre: Array, direction: complex, role: str, width: float = 9) -> Drawable:
        reach = 0.94 * self._radius() * direction
        return shapes.arrow(centre, centre + (reach.real, reach.imag, 0), role, width)

    def _name(self, name: str, y: float, role: str) -> Drawable:
        room = Box.at(NAMES.x, y, NAMES.width, 1)
        return write(room, self.names(name), size=44, role=role, lines=2, align="left")

    def chips(self) -> Drawable:
        first = self.text.slots[self.places[0]]
        return [
            self.text.row.draw_chip(slot, Box.at(it.x, CHIPS, it.width, 88 * PX), 52)
            for slot, it in enumerate(self._columns, first)
        ]

    def own_arrows(self) -> Drawable:
        arrows = InTurn([self._name("own", OWN, "ink")])
        for place in self.places:
            centre, role = self._spot(place, OWN), self.text.role(place) or "ink"
            arrow = self._arrow(centre, self.direction(place), role)
            arrows.append([self._circle(centre, "weight"), keyed(arrow, "own arrow", place)])
        return arrows

    def blank_notes(self) -> Drawable:
        circles = [self._circle(self._spot(place, NOTES), NOTE) for place in self.noted]
        return [self._name("noted", NOTES + 0.3, NOTE), circles]

    def notes(self, places: Sequence[int]) -> Drawable:
        """The arrows on some of the notes. Each arrives as a copy of the one that it comes from."""
        return InTurn(
            keyed(
                self._arrow(
                    self._spot(place, NOTES), NOTE_LENGTH * self._turned(place - 1), NOTE, 15
                ),
                *("noted arrow", place),
                made_from=("own arrow", place - 1),
            )
            for place in places
        )

    def copying(self, place: int) -> Drawable:
        """A curved arrow to the note at a place, from the arrow of which it is a copy."""
        reach = np.array([self._radius() + 0.05, 0, 0])
        start, end = self._spot(place - 1, OWN) + reach, self._spot(place, NOTES) - reach
        way = np.linspace(0, 1, 60)
        across = 0.5 + 4 * (way - 0.5) ** 3  # it keeps to the gap between the two chips
        points = start + np.column_stack([across, way, way]) * (end - start)
        line, head = shapes.curved_arrow(points, NOTE, 4)
        return [glowing(line), head]

    def queries(self) -> Drawable:
        """A copy of the last token's arrow, laid over every note."""
        arrows = (
            keyed(
                self._arrow(self._spot(place, NOTES), self._turned(self.last), "query", 7),
                *("query", place),
                made_from=("own arrow", self.last),
            )
            for place in self.noted[::-1]
        )
        return InTurn([self._name("asked", NOTES - 0.3, "query"), *arrows])

    def bars(self) -> Drawable:
        bottom, top = BARS
        drawn = [self._name("attention", (bottom + top) / 2 - 0.2, COPIED)]
        for place, weight in zip(self.noted, self.attention(), strict=True):
            foot = self._spot(place, bottom)
            box = Box(foot[0] - 0.4, bottom, foot[0] + 0.4, bottom + (top - bottom) * weight)
            bar = shapes.tile(box, COPIED, shapes.Layer.MARK, radius=5)
            floor = shapes.line(box[:2], (box.right, bottom), tint(COPIED, 0.5), 3)
            rim = self._rim(self._spot(place, NOTES))
            ring = shapes.Shape(rim, stroke=COPIED, width=5, line_opacity=weight)
            drawn.append([floor, tag(bar, entrance=growing(foot)), glowing(ring, weight)])
        return drawn

    def everything(self) -> Drawable:
        notes = self.blank_notes(), self.notes(self.noted), self.queries()
        return [self.chips(), self.own_arrows(), notes, self.bars()]
