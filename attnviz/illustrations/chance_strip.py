"""The chances of every token in a vocabulary, laid end to end with the likeliest on the left."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Table, Text, keyed, shapes, write
from attnviz.stage.claims import Takes, claim
from attnviz.stage.palette import tint
from attnviz.stage.text.text import ems

TAIL = "tail"  # the colour of the tokens that a cut leaves out
BANDS, SHADES = 56, (0.55, 0.2)  # the strip fades between these strengths, in so many steps
LARGEST, SMALLEST = 84, 24  # of a token's name, in pixels
MIDDLE = STAGE._replace(bottom=-1.3, top=0.6)  # under two lines of text, and over one
THINNEST = 4 * PX  # a narrower slice merges with its neighbours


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

    def over(self, share: float) -> Array:
        """The point just over the strip, at which a token that is picked there appears."""
        return np.array([self._x(share), self.box.top + 0.38, 0])

    def ground(self, stop: float = 1) -> Drawable:
        """The strip itself, up to a share of its length."""
        starts = np.arange(0, stop, 1 / BANDS).tolist()
        bands = [self._between(start, min(stop, start + 1.2 / BANDS)) for start in starts]
        return keyed([self._shaded(it, shapes.Layer.PANEL) for it in bands], self.name, "ground")

    def _shaded(self, box: Box, layer: shapes.Layer) -> shapes.Shape:
        strength = float(np.interp(box.left, (self.box.left, self.box.right), SHADES))
        return shapes.tile(box, tint("weight", strength), layer, radius=0)

    def tail(self, start: float, words: Content = "", fallen: float = 0) -> Drawable:
        """The strip from a share of its length on. It drops and fades as `fallen` runs to 1."""
        if start >= 1 or fallen >= 1:
            return None
        box, strength = self._between(start, 1), 1 - fallen
        box = Box.at(box.x, box.y - 1.2 * fallen**2, box.width, box.height)
        fill, edge = tint(TAIL, 0.13 * strength), tint(TAIL, strength)
        corners = shapes.rounded_points(box.inset(min(box.width / 2, PX), PX), 0)
        tile = shapes.Shape(corners, fill=fill, stroke=edge, width=3, layer=shapes.Layer.CELL)
        return [keyed(tile, self.name, "tail"), _note(box, words, edge)]

    def slices(self, chances: Table, *, count: int | None = None, zoom: float = 1) -> Drawable:
        """The edges and names of the first `count` tokens, with their widths times `zoom`."""
        drawn: list[Drawable] = []
        for i, box in enumerate(self._slices(chances, count, zoom)):
            ends = (box.right, box.bottom), (box.right, box.top)
            edge = shapes.line(*ends, "background", min(4, 0.2 * (box.width - THINNEST) / PX))
            tile = self._shaded(box, shapes.Layer.CELL)
            claim(tile, Takes(chances, i, zoom * self.box.width, 0))
            drawn.append(keyed([tile, edge], self.name, "slice", i))
            drawn.append(_name(box, chances.rows.labels[i]))
        return drawn

    def _slices(self, chances: Table, count: int | None, zoom: float) -> Iterator[Box]:
        edges = accumulate(zoom * chances.values[:count, 0], initial=0.0)
        boxes = (self._between(*pair) for pair in pairwise(edges))
        return (box for box in boxes if box.width > THINNEST)

    def rest(self, chances: Table, words: Content) -> Drawable:
        """Words on the part of the strip in which the slices are too thin to see."""
        left = max((it.right for it in self._slices(chances, None, 1)), default=self.box.left)
        return _note(self.box._replace(left=left, right=min(self.box.right, left + 4.8)), words)

    def ends(self, left: Content, right: Content) -> Drawable:
        """Words at the two ends of a strip that has no slices."""
        room = self.box.inset(0.3, 0.15)
        one, other = room._replace(top=room.bottom + 0.5).columns(1, 1)
        return [
            write(one, left, size=44, align="left"),
            write(other, right, size=44, align="right"),
        ]

    def lit(self, stop: float, chance: float) -> Drawable:
        """The slice of one token, which ends at `stop`. It is never too thin to see."""
        box = self._between(stop - chance, stop)
        box = Box.at(box.x, box.y, max(3 * PX, box.width), box.height)
        corners = shapes.rounded_points(box, 0)
        return shapes.Shape(corners, stroke="ink", width=4, layer=shapes.Layer.MARK)

    def favourite(self, chance: float, name: Content) -> Drawable:
        """The first slice alone, lit and named."""
        box = self._between(0, chance)
        return [self._shaded(box, shapes.Layer.CELL), self.lit(chance, chance), _name(box, name)]

    def pointer(self, share: float) -> Drawable:
        x, y = self._x(share), self.box.bottom - 0.1
        corners = shapes.polygon_points([(x, y), (x - 0.17, y - 0.4), (x + 0.17, y - 0.4)])
        return keyed(shapes.Shape(corners, fill="ink"), self.name, "pointer")

    def hit(self, share: float, role: str | None) -> Drawable:
        """A mark where the pointer has stopped, which is larger if it has a colour of its own."""
        x, y = self._x(share), self.box.top - (0.8 if role else 0.5)
        return [
            shapes.line((x, y), (x, self.box.top), role or "ink", 5 if role else 3),
            shapes.disc(np.array([x, y]), role or "ink", 20 if role else 10),
        ]

    def cut(self, share: float) -> Drawable:
        x = self._x(share)
        line = shapes.line((x, self.box.bottom - 0.2), (x, self.box.top + 0.2), "ink", 5)
        return keyed(line, self.name, "cut")

    def tick(self, share: float, name: Content) -> Drawable:
        """A mark under the strip. It is named if that keeps clear of the words of the left span."""
        x, y = self._x(share), self.box.bottom
        room = Box.at(min(x, self.box.right - 0.6), y - 0.62, 1.2, 0.5)
        label = write(room, name, size=52, bold=True) if room.left > self.box.x else None
        return [
            shapes.segments([(x, y - 0.02)], [(x, y - 0.3)], "ink", 6, shapes.Layer.MARK),
            label,
        ]

    def span(self, shares: Table, side: int, words: Content, role: str) -> Drawable:
        """A bar under the strip's left part (`side` 0) or its right, with words at that end."""
        edge = shares.values[0, 0]
        box = self._between(*((edge, 1) if side else (0, edge)))
        box = box._replace(top=box.bottom - 0.1, bottom=box.bottom - 0.18)
        bar = claim(shapes.tile(box, role, radius=0), Takes(shares, side, self.box.width, 0))
        room = self.box._replace(top=box.bottom - 0.15, bottom=box.bottom - 0.7)
        room = room.columns(1, 1)[side]
        label = write(room, words, size=52, role=role, align="right" if side else "left")
        return [keyed(bar, self.name, "span", side), label]

    def foot(self, words: Content) -> Drawable:
        """A line of text under the strip and its pointer."""
        return write(STAGE._replace(top=STAGE.bottom + 0.7), words, size=56)


def _note(box: Box, words: Content, role: shapes.Paint = "ink") -> Drawable:
    """Words inside a part of the strip, if it is wide enough for them."""
    if box.width < 3.2:
        return None
    return write(box.inset(0.3, 0.1), words, size=50, role=role, lines=2)


def _name(box: Box, name: Content) -> Drawable:
    """A token's name on its slice. Where that lets it be larger, it is turned to read upwards."""
    length, width, height = max(0.6, ems(name)), box.width / PX, box.height / PX
    level = min(LARGEST, 0.8 * width / length, 0.5 * height)
    turned = min(56, 0.8 * width, 0.86 * height / length) if length > 1.5 else 0
    if max(level, turned) < SMALLEST:
        return None
    text = Text(name, size=max(level, turned)).put(box.x, box.y)
    if turned > level:
        text.put(box.x, box.bottom + 0.07 * box.height, "left")
        text.rotate(np.pi / 2, about_point=np.array([box.x, box.bottom + 0.07 * box.height, 0]))
    return text
