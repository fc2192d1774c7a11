"""A real model's text as a row of chips, one for each token, which wraps onto further lines."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np

from attnviz.core import Array
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.token_text import readable
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    Rich,
    keyed,
    rich,
    shapes,
    token,
    write,
)
from attnviz.stage.figures import Extent, Figure, Part
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST, ems
from attnviz.tables.prompt import COPIED, LAST

__all__ = ["COPIED", "LAST", "Chips", "TokenChips"]

HEIGHT, PADDING, GAP, LEADING = 1.55, 0.22, 0.16, 0.4  # of a chip, in ems
PLAIN = "weight"  # the colour that tints a chip which has none of its own
LEFT_OUT = ""  # stands for tokens that are not shown. No real token is empty
WIDEST = 12  # ems, beyond which a token is cut short


@dataclass(frozen=True)
class Chips:
    """The drawing of `TokenChips`. Each list has an entry for each token."""

    chips: list[Drawable]
    boxes: list[Box]
    above: list[Box]  # the room that is kept over each chip
    below: list[Box]  # and under it
    size: float  # of the text, in pixels

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.chips)

    def top(self, place: int) -> Array:
        """The point just over a chip at which an arc or an arrow may end."""
        return np.array([self.boxes[place].x, self.boxes[place].top + 8 * PX, 0])

    def bottom(self, place: int) -> Array:
        return np.array([self.boxes[place].x, self.boxes[place].bottom - 8 * PX, 0])


@dataclass(frozen=True, eq=False)
class TokenChips(Figure[Chips]):
    """A chip for each token, as large as will fit up to `size`.

    `roles` gives some places a colour. If `lit` names some places, the others are dimmed. Up to
    `above` and `below` pixels are kept free over and under each line, for arcs and bars. A chip
    travels to wherever the same token is next shown at the same place, in a row of the same `name`.
    """

    tokens: Sequence[str]
    roles: Mapping[int, str] = field(default_factory=dict)
    _: KW_ONLY
    lit: Collection[int] | None = None
    size: float = 60
    above: float = 0
    below: float = 0
    narrowest: float = 1.0  # the least width of a chip, in ems
    name: Hashable = "prompt"
    least_on_one_line = 2 / 3  # the text shrinks to this share of its size before it wraps

    @classmethod
    def of(cls, inspection: Inspection, *more: str, **options: Any) -> Self:
        """The prompt, with its copied and last tokens in their colours, and then `more` tokens."""
        roles = {len(inspection.tokens) - 1: LAST}
        if inspection.copied is not None:
            roles[inspection.copied] = COPIED
        return cls([*inspection.tokens, *more], roles, **options)

    def chip(self, *places: int) -> Part:
        return self.part(lambda drawn: InTurn(drawn.chips[i] for i in places))

    def guessed(self, name: Content) -> Part:
        """A dashed line under the last chip, over a name which says that it is a guess."""
        role = self.roles.get(len(self.tokens) - 1, "ink")

        def draw(drawn: Chips) -> Drawable:
            chip = drawn.boxes[-1]
            ends = [np.array([x, chip.bottom - 0.12, 0]) for x in (chip.left, chip.right)]
            x = np.clip(chip.x, STAGE.left + 1.1, STAGE.right - 1.1)
            place = Box.at(x, chip.bottom - 0.42, 2.2, 0.46)
            return [shapes.dashed(ends, role), write(place, name, size=48, role=role)]

        return self.part(draw)

    def label(self, place: int) -> Rich:
        """What is written on a chip."""
        return rich(token(readable(self.tokens[place])))

    def extent(self, room: Box) -> Extent:
        size, lines = self._fitted(room)
        return Extent(height=_height(size, len(lines)) + self._free_height(len(lines)))

    def draw(self, box: Box) -> Chips:
        size, lines = self._fitted(box)
        em, bare, wanted = size * PX, _height(size, len(lines)), self._free_height(len(lines))
        granted = float(np.clip((box.height - bare) / wanted, 0, 1)) if wanted else 0
        above, below = self.above * PX * granted, self.below * PX * granted
        left = box.x - max(map(_length, lines)) * em / 2
        top, boxes = box.y + (bare + wanted * granted) / 2 - above, []
        for widths in lines:
            x = left
            for width in widths:
                boxes.append(Box(x, top - HEIGHT * em, x + width * em, top))
                x += (width + GAP) * em
            top -= (HEIGHT + LEADING) * em + below + above
        return Chips(
            [self.draw_chip(place, it, size) for place, it in enumerate(boxes)],
            boxes,
            [Box(it.left, it.top, it.right, it.top + above) for it in boxes],
            [Box(it.left, it.bottom - below, it.right, it.bottom) for it in boxes],
            size,
        )

    def draw_chip(self, place: int, box: Box, size: float) -> Drawable:
        if self.tokens[place] == LEFT_OUT:
            return self._keyed(place, None, write(box, "…", size=size, role="muted"))
        role = self.roles.get(place)
        fill, edge = chip_colours(role)
        corners = shapes.rounded_points(box, 0.2 * size * PX)
        tile = shapes.Shape(corners, fill=fill, stroke=edge, layer=shapes.Layer.CELL)
        text = write(
            box.inset(0.8 * PADDING * size * PX, 0),
            self.label(place),
            size=size,
            role=role or "ink",
        )
        chip = self._keyed(place, tile, text)
        return chip if self.lit is None or place in self.lit else shapes.dim(chip)

    def _keyed(self, place: int, tile: Drawable, text: Drawable) -> Drawable:
        return keyed([tile, text], self.name, place, self.tokens[place])

    def key_of_word(self, place: int) -> Hashable:
        """The key of the text on a chip, which comes after that of its tile."""
        return self.name, place, self.tokens[place], 1

    def _free_height(self, lines: int) -> float:
        return lines * (self.above + self.below) * PX

    def _fitted(self, room: Box) -> tuple[float, list[list[float]]]:
        """The size of the text, and the chips' widths in ems, line by line."""
        natural = (ems(self.label(place)) + 2 * PADDING for place in range(len(self.tokens)))
        widths = [min(max(width, self.narrowest), WIDEST) for width in natural]
        largest = min(self.size, room.height / PX / HEIGHT)
        on_one_line = room.width / PX / _length(widths)
        if on_one_line >= max(SMALLEST, self.least_on_one_line * largest):
            return max(SMALLEST, int(min(largest, on_one_line))), [widths]
        for size in [*range(int(largest), SMALLEST, -2), SMALLEST]:
            lines = _wrapped(self.tokens, widths, room.width / PX / size)
            if _height(size, len(lines)) + self._free_height(len(lines)) <= room.height + PX:
                break
        return size, lines


def chip_colours(role: str | None = None) -> tuple[shapes.Paint, shapes.Paint]:
    """The colours of a chip's inside and of its edge."""
    return (tint(role, 0.12), role) if role else (tint(PLAIN, 0.11), tint(PLAIN, 0.24))


def _length(widths: Sequence[float]) -> float:
    return sum(widths) + GAP * (len(widths) - 1)


def _height(size: float, lines: int) -> float:
    return (lines * HEIGHT + (lines - 1) * LEADING) * size * PX


def _wrapped(tokens: Sequence[str], widths: Sequence[float], room: float) -> list[list[float]]:
    """Break the chips into lines between words, or inside a word that is longer than a line."""
    starts = [place for place, it in enumerate(tokens) if not place or it.startswith(" ")]
    lines: list[list[float]] = [[]]
    for start, stop in pairwise([*starts, len(tokens)]):
        word = list(widths[start:stop])
        for run in [word] if _length(word) <= room else [[min(it, room)] for it in word]:
            if lines[-1] and _length([*lines[-1], *run]) > room:
                lines.append([])
            lines[-1] += run
    return lines
