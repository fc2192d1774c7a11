"""A sentence on the stage: as running words, as tokens in chips, or as a row to draw arcs over."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from attnviz.core import Array
from attnviz.notation.axes import Axis, shown
from attnviz.notation.direction import is_right_to_left
from attnviz.notation.rich import plain, rich, token, words
from attnviz.stage.box import PX, SAFE, Box, Drawable
from attnviz.stage.marks import tag
from attnviz.stage.shapes import Paint, Shape, arc, dim, loop, outline, tile
from attnviz.stage.text.text import SMALLEST, Text, ems
from attnviz.stage.widgets.grid import ellipsis

LOOP_HEIGHT = 110 * PX
ROOM_FOR_LOOP = 48 * PX  # arcs leave a word this far to either side of its middle
CHIP_PADDING, CHIP_HEIGHT, CHIP_GAP = 0.7, 1.8, 0.22  # ems


class Words:
    """Tokens that wrap onto as many lines as they need: in chips with positions, or as prose."""

    def __init__(
        self, box: Box, tokens: Sequence[str], *, chips: bool, largest: float = 72
    ) -> None:
        padding, gap, pitch = (CHIP_PADDING + 0.3, 0.35, 2.9) if chips else (0.0, 0.28, 1.4)
        natural = [ems(token(word)) + padding for word in tokens]
        widest = max(natural)
        while True:  # shrink, and at the smallest size cut the longest words short
            widths = [min(width, widest, box.width / (largest * PX)) for width in natural]
            lines = _wrap(widths, gap, box.width / (largest * PX))
            if len(lines) * pitch * largest * PX <= box.height:
                break
            if largest > SMALLEST + 2:
                largest -= 2
            elif widest > 3:
                widest *= 0.8
            else:
                break  # the audit will report it
        em = largest * PX
        way, spans = _way(tokens), words(tokens)
        self.words: list[Text] = []
        self.chips: list[Shape] = []
        self.positions: list[Text] = []
        for number, members in enumerate(lines):
            y = box.y + ((len(lines) - 1) / 2 - number) * pitch * em + 0.4 * em * chips
            start = -(sum(widths[i] + gap for i in members) - gap) / 2
            for i in members:
                x = box.x + way * (start + widths[i] / 2) * em
                place = Box.at(x, y, widths[i] * em, CHIP_HEIGHT * em)
                word = Text(spans[i], size=largest, width=place.width - padding * em + PX)
                self.words.append(word.put(place.x, y))
                if chips:
                    self.chips.append(
                        tag(tile(place, "rule", radius=12), key=("chip", spans[i].key))
                    )
                    position = Text(
                        rich(i + 1, key=("position", i)),
                        size=max(SMALLEST, largest * 0.5),
                        role="muted",
                    )
                    self.positions.append(position.put(place.x, place.bottom - 0.55 * em))
                start += widths[i] + gap

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.chips, self.words, self.positions])


def _way(words: Iterable[str]) -> int:
    """The sign of the step from each word to the next."""
    return -1 if is_right_to_left(" ".join(words)) else 1


def _wrap(widths: list[float], gap: float, room: float) -> list[list[int]]:
    lines: list[list[int]] = [[]]
    for index, width in enumerate(widths):
        if lines[-1] and sum(widths[i] + gap for i in lines[-1]) + width > room:
            lines.append([])
        lines[-1].append(index)
    return lines


class TokenRow:
    """Words on one line, each in a place at least `narrowest` pixels wide.

    `special` tokens are dimmed. Without `spaced`, the words run on as they do in prose.
    """

    WIDEST = 7.0  # ems

    def __init__(
        self,
        box: Box,
        axis: Axis,
        *,
        special: Collection[int] = (),
        narrowest: float = 0,
        largest: float = 48,
        spaced: bool = True,
    ) -> None:
        padding, gap = (CHIP_PADDING, CHIP_GAP) if spaced else (0.3, 0.0)
        natural = [min(ems(label) + padding, self.WIDEST) for label in axis.labels]

        def widths(size: float) -> list[float]:
            return [
                size * PX if i is None else max(natural[i] * size, narrowest) * PX for i in slots
            ]

        def length(size: float) -> float:
            return sum(widths(size)) + gap * size * PX * (len(slots) - 1)

        for room in range(axis.length, 0, -1):
            slots = axis.slots(room)
            if length(SMALLEST + 2) <= box.width:
                break
        size = next(
            (s for s in range(int(largest), SMALLEST + 2, -1) if length(s) <= box.width),
            SMALLEST + 2,
        )
        self.shown = shown(slots)
        self.boxes: dict[int, Box] = {}
        self.chips: dict[int, Shape] = {}
        self.words: dict[int, Text] = {}
        self.marks: list[Drawable] = []
        way = _way(plain(label) for i, label in enumerate(axis.labels) if i not in special)
        start = -length(size) / 2
        for i, width in zip(slots, widths(size), strict=True):
            place = Box.at(box.x + way * (start + width / 2), box.y, width, CHIP_HEIGHT * size * PX)
            start += width + gap * size * PX
            if i is None:
                self.marks.append(ellipsis(place, size))
                continue
            role = "focus" if i == axis.followed else "ink"
            word = Text(axis.name(i), size=size, role=role, width=width - 0.29 * size * PX)
            self.boxes[i], self.chips[i], self.words[i] = (
                place,
                tag(tile(place, "panel"), key=("chip", axis.name(i)[0].key)),
                word.put(place.x, place.y),
            )
            dim(word, dimmed=i in special and i != axis.followed)
        self.ring = (
            None if axis.followed is None else tag(outline(self.boxes[axis.followed]), key="ring")
        )

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.words.values(), self.marks])

    def top(self, index: int) -> Array:
        return np.array([self.boxes[index].x, self.boxes[index].top + 10 * PX, 0])

    def arc(
        self, start: int, end: int, ceiling: float, role: Paint, width: float, looped: bool = False
    ) -> Shape:
        """An arch that is higher the further it goes, and stays under the ceiling.

        From a word to itself, it is a loop. If the word is `looped`, the others start beside that.
        """
        one, other = self.top(start), self.top(end)
        furthest = max(abs(box.x - one[0]) for box in self.boxes.values()) or 1
        height = (ceiling - one[1]) * (0.16 + 0.84 * abs(other[0] - one[0]) / furthest)
        ends = (self.words[i].pieces[:1] for i in (start, end))
        key = ("arc", *(piece.key for pieces in ends for piece in pieces))
        if start == end:
            height = min(ceiling - one[1], LOOP_HEIGHT, SAFE.right - abs(one[0]))
            return tag(loop(one, height, role, width), key=key)
        if looped:
            one[0] += np.sign(other[0] - one[0]) * min(ROOM_FOR_LOOP, self.boxes[start].width / 2)
        return tag(arc(one, other, height, role, width), key=key)
