"""The chances of every token in a vocabulary, laid end to end with the likeliest on the left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Table, Text, keyed, shapes, write
from attnviz.stage.claims import Takes, claim
from attnviz.stage.palette import tint

TAIL = "tail"  # the colour of the tokens that a cut leaves out
MIDDLE = STAGE._replace(bottom=-0.8, top=0.55)  # under two lines of text and the dart
THINNEST = 3 * PX  # a narrower slice merges with its neighbours
GAP = 5 * PX  # between two slices
WIDE = 0.25  # a slice with this share of the strip has its name inside it
LISTED, STEP = 4, 0.48  # how many names may hang under the strip, and how far apart
SHADED = 7  # the slice at which their colour has changed from one role to the next
NAMES_END = 0.62  # the share of the strip's length that they may take
# The right half of a dart's outline, from its tip.
DART = (0, 0), (0.02, 0.3), (0.06, 0.38), (0.06, 0.6), (0.03, 0.68), (0.16, 0.86), (0.16, 1.04)


@dataclass(frozen=True)
class ChanceStrip:
    """A strip in a `box`, whose whole length is a chance of 1. Its methods draw its parts.

    A part travels to wherever it is next drawn on a strip of the same `name`.
    """

    box: Box = MIDDLE
    name: str = "strip"

    def _x(self, share: float) -> float:
        return self.box.left + self.box.width * share

    def _between(self, start: float, stop: float) -> Box:
        return self.box._replace(left=self._x(start), right=self._x(stop))

    def _slices(self, chances: Table, count: int | None, zoom: float) -> Iterator[Box]:
        edges = accumulate(zoom * chances.values[:count, 0], initial=0.0)
        boxes = (self._between(*pair) for pair in pairwise(edges))
        return (box for box in boxes if box.width > THINNEST)

    def over(self, share: float) -> Array:
        """The point just over the strip, at which a token that is picked there appears."""
        return np.array([self._x(share), self.box.top + 0.45, 0])

    def ground(self, stop: float = 1) -> Drawable:
        """The strip itself, up to a share of its length."""
        tile = shapes.tile(self._between(0, stop), tint("query", 0.17), shapes.Layer.PANEL, 4)
        return keyed(tile, self.name, "ground")

    def slices(self, chances: Table, count: int | None = None, zoom: float = 1) -> Drawable:
        """The first `count` tokens as slices, with their widths times `zoom`."""
        drawn: list[Drawable] = []
        for i, box in enumerate(self._slices(chances, count, zoom)):
            gap = min(GAP, 0.4 * box.width)
            tile = shapes.tile(box._replace(right=box.right - gap), _paint(i), radius=4)
            claim(tile, Takes(chances, i, zoom * self.box.width, gap))
            drawn.append(keyed(tile, self.name, "slice", i))
            if chances.values[i, 0] >= WIDE:
                name, room = chances.rows.labels[i], box.inset(0.2, 0.1)
                drawn.append(write(room, name, size=72, role="background"))
        return drawn

    def names(self, chances: Table, count: int | None = None, zoom: float = 1) -> Drawable:
        """The names of the first narrow slices, which hang under them like a flight of stairs."""
        drawn: list[Drawable] = []
        for i, box in zip(range(LISTED), self._slices(chances, count, zoom), strict=False):
            y = box.bottom - STEP * (LISTED - i) + 0.14
            text = Text(chances.rows.labels[i], size=48, role=_paint(i), width=3)
            text.put(box.x + 0.1, y, "left")
            if chances.values[i, 0] < WIDE and Box.around(text).right < self._x(NAMES_END):
                leader = shapes.line((box.x, box.bottom), (box.x, y - 0.12), _paint(i), 3)
                drawn.append(keyed([leader, text], self.name, "name", i))
        return drawn

    def examples(self, tokens: Sequence[tuple[float, Content]]) -> Drawable:
        """As many of some tokens of the tail as fit, each under its place on the strip."""
        drawn: list[Drawable] = []
        free, y = self._x(NAMES_END), self.box.bottom
        for share, name in tokens:
            x = self._x(share)
            text = Text(name, size=44, role=TAIL).put(x, y - 0.55)
            if free < Box.around(text).left and Box.around(text).right < self.box.right:
                drawn.append([shapes.line((x, y), (x, y - 0.28), TAIL, 3), text])
                free = Box.around(text).right + 0.2
        return drawn

    def rest(self, chances: Table, words: Content) -> Drawable:
        """Words on the part of the strip in which the slices are too thin to see."""
        left = max((it.right for it in self._slices(chances, None, 1)), default=self.box.left)
        return _note(self.box._replace(left=left), words)

    def tail(self, shares: Table, words: Content = "", fallen: float = 0) -> Drawable:
        """The second of two `shares` of the strip. It drops and fades as `fallen` runs to 1."""
        if shares.values[0, 0] >= 1 or fallen >= 1:
            return None
        box, strength = self._between(shares.values[0, 0], 1), 1 - fallen
        box = Box.at(box.x, box.y - 1.2 * fallen**2, box.width, box.height)
        fill, edge = tint(TAIL, 0.1 * strength), tint(TAIL, strength)
        corners = shapes.rounded_points(box, 4 * PX)
        tile = shapes.Shape(corners, fill=fill, stroke=edge, width=3, layer=shapes.Layer.CELL)
        claim(tile, Takes(shares, 1, self.box.width, 0))
        return [keyed(tile, self.name, "tail"), _note(box, words, tint("ink", strength))]

    def lit(self, stop: float, chance: float, role: str) -> Drawable:
        """The slice of one token, which ends at `stop`. It is never too thin to see."""
        box = self._between(stop - chance, stop)
        corners = shapes.rounded_points(Box.at(box.x, box.y, max(PX, box.width), box.height), 0)
        return glowing(shapes.Shape(corners, stroke=role, width=5, layer=shapes.Layer.MARK))

    def dart(self, share: float) -> Drawable:
        outline = np.array([*DART, (0, 0.93), *((-x, y) for x, y in DART[:0:-1])])
        corners = shapes.polygon_points(outline + (self._x(share), self.box.top - 0.2))
        return keyed(shapes.Shape(corners, fill="ink", layer=shapes.Layer.MARK), self.name, "dart")

    def beside_dart(self, share: float, name: Content, role: str) -> Drawable:
        x, y, _ = self.over(share)
        text = Text(name, size=56, role=role, width=5)
        return text.put(x - 0.3, y, "right") if share > 0.5 else text.put(x + 0.3, y, "left")

    def cut(self, share: float) -> Drawable:
        x = self._x(share)
        line = shapes.segments([(x, self.box.bottom)], [(x, self.box.top)], "ink", 6)
        return keyed(line, self.name, "cut")

    def heading(self, words: Content, stop: float = 1) -> Drawable:
        """Words over the left end of the strip, if they have room before a share of its length."""
        room = self._between(0, stop)._replace(bottom=self.box.top + 0.1, top=self.box.top + 0.65)
        if room.width < 4:
            return None
        return write(room._replace(right=room.right - 0.3), words, size=50, align="left")

    def foot(self, words: Content) -> Drawable:
        """Words in the corner of the stage that the names leave free."""
        room = Box(self._x(NAMES_END) + 0.1, STAGE.bottom, STAGE.right, STAGE.bottom + 0.8)
        return write(room, words, size=60, align="right")


def _paint(rank: int) -> Array:
    """The colour of a slice. It changes gradually, from the likeliest token to the less likely."""
    if rank < SHADED:
        return tint("weight", rank / SHADED, base="attended")
    return tint("query", min(1, (rank - SHADED) / (3 * SHADED)), base="weight")


def _note(box: Box, words: Content, role: shapes.Paint = "ink") -> Drawable:
    """Words inside a part of the strip, if it is wide enough for them."""
    return write(box.inset(0.4, 0.25), words, size=48, role=role) if box.width > 5.5 else None
