"""As much of a prompt as fits on one line of chips, with arcs and notes between its tokens."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import COPIED, GAP, LAST, LEFT_OUT, PADDING, Chips, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.token_text import readable
from attnviz.notation.axes import Axis
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    Stroke,
    Table,
    Text,
    shapes,
    token,
)
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Part
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST, ems

NARROWEST = 2.6  # ems, so that a note or a number fits under any chip
ROOM = 47  # the longest line, in ems, whose text is still easy to read
CLOSE_UP = 8  # the most chips in a close-up
THINNEST, FULL = 1.5, 9  # pixels: an arc for a weight of 0, and how much thicker it is for 1
WIDE = 36  # the same, for arcs that share one weight between many


class Excerpt:
    """A text as one line of at `most` so many chips, with an ellipsis for what does not fit.

    The tokens in `roles` and `keep` are always shown. The methods take places in the whole text,
    and `slots` maps those to chips. `above` and `below` are the pixels kept free over and under the
    line.
    """

    def __init__(
        self,
        tokens: Sequence[str],
        roles: Mapping[int, str],
        keep: Collection[int] = (),
        *,
        above: float = 0,
        below: float = 0,
        size: float = 60,
        name: str = "prompt",
        most: int = ROOM,
    ) -> None:
        near = [i + step for i in (*roles, *keep) for step in (-1, 1)]
        axis = Axis(
            len(tokens), keep=[*roles, *keep], prefer=[i for i in near if 0 <= i < len(tokens)]
        )
        for room in range(min(most, len(tokens)), 0, -1):
            slots = axis.slots(room)
            texts = [LEFT_OUT if i is None else tokens[i] for i in slots]
            length = sum(max(NARROWEST, ems(readable(it)) + 2 * PADDING) + GAP for it in texts)
            if length <= ROOM:
                break
        self.tokens = tokens
        self.slots = {i: slot for slot, i in enumerate(slots) if i is not None}
        self.row = TokenChips(
            texts,
            {self.slots[i]: role for i, role in roles.items()},
            size=max(SMALLEST, min(size, int(STAGE.width / PX / length))),
            above=above,
            below=below,
            narrowest=NARROWEST,
            name=name,
        )

    @classmethod
    def with_answer(cls, inspection: Inspection) -> "Excerpt":
        """The prompt and then the model's answer, which has the colour of any earlier copy."""
        last, copied = len(inspection.tokens) - 1, inspection.copied
        roles = {last: LAST, last + 1: COPIED} | ({copied: COPIED} if copied else {})
        keep = [0, min(1, last), *([copied - 1] if copied else [])]
        keep += [inspection.head.to] if inspection.head else []
        tokens = [*inspection.tokens, inspection.answer.token]
        return cls(tokens, roles, keep)

    @classmethod
    def close_up(
        cls, tokens: Sequence[str], sought: int, name: str, *, raised: bool = False
    ) -> "Excerpt":
        """A few large chips: the token at `sought`, and the text's last token with its answer.

        They stand low, under tall arcs, unless they are `raised` to make room for notes.
        """
        last, (above, below) = len(tokens) - 2, (290, 340) if raised else (380, 260)
        roles, keep = {sought: COPIED, last: LAST, last + 1: COPIED}, [max(0, sought - 1)]
        return cls(tokens, roles, keep, above=above, below=below, size=84, name=name, most=CLOSE_UP)

    def colour(self, place: int, role: str) -> None:
        self.row = replace(self.row, roles={**self.row.roles, self.slots[place]: role})

    def with_tokens(self, changes: Mapping[int, str]) -> "Excerpt":
        """The same line, with other tokens at some of the places that it shows."""
        changed, chips = copy(self), {self.slots[place]: it for place, it in changes.items()}
        changed.tokens = [changes.get(place, it) for place, it in enumerate(self.tokens)]
        texts = [chips.get(slot, it) for slot, it in enumerate(self.row.tokens)]
        changed.row = replace(self.row, tokens=texts)
        return changed

    def role(self, place: int) -> str | None:
        return self.row.roles.get(self.slots[place])

    def name(self, place: int) -> Content:
        return token(readable(self.tokens[place]))

    def chip(self, *places: int) -> Part:
        return self.row.chip(*(self.slots[i] for i in places))

    def from_chip(self, thing: Drawable, place: int) -> Drawable:
        """Have a drawing enter as a copy of the word on a chip, if that chip is shown."""
        if place not in self.slots:
            return thing
        return tag(thing, sources=((self.row.key_of_word(self.slots[place]),),))

    def ring(self, place: int, role: str = "ink") -> Part:
        slot = self.slots[place]
        return self.row.part(lambda it: shapes.outline(it.boxes[slot], role, Stroke.NORMAL))

    def _way(self, chips: Chips, start: int, end: int, *, under: bool = False) -> Array:
        """Points along an arch from one chip to another, over the line or `under` it."""
        edge, room = (chips.bottom, chips.below) if under else (chips.top, chips.above)
        one, other = edge(self.slots[start]), edge(self.slots[end])
        lean = 0.14 * np.sign(other[0] - one[0])
        one, other = one + (lean, 0, 0), other - (lean, 0, 0)
        height = max(0.2, min(room[0].height - 0.9, 0.35 + 0.3 * abs(other[0] - one[0])))
        along, rise = np.linspace(0, 1, 80)[:, None], (0, 4 * height * (-1 if under else 1), 0)
        return np.asarray(one + along * (other - one) + along * (1 - along) * rise)

    def arc(
        self, start: int, end: int, role: str, note: Content = "", *, weights: Table | None = None
    ) -> Part:
        """A curved arrow from one chip to another.

        With `weights`, its thickness shows the weight of the token at `end`.
        """

        def draw(chips: Chips) -> Drawable:
            weight = weights.values[end, 0] if weights else 0.6
            way = self._way(chips, start, end)
            line, head = shapes.curved_arrow(way, role, THINNEST + FULL * weight)
            if weights:
                claim(line, Weighs(weights, end, THINNEST, FULL))
            apex = Box.around(line)
            return InTurn(
                [[glowing(line, weight), head], _note(apex.x, apex.top + 0.42, note, role)]
            )

        return self.row.part(draw)

    def arcs(self, start: int, weights: Table, role: str) -> Part:
        """A line from one chip to each earlier one, as thick and as bright as its weight."""

        def draw(chips: Chips) -> Drawable:
            lines = InTurn()
            for end in reversed([it for it in self.slots if it < start]):
                weight = weights.values[end, 0]
                paint = tint(role, min(1, 0.25 + 3 * weight))
                line = shapes.curve(self._way(chips, start, end), paint, THINNEST + WIDE * weight)
                lines.append(glowing(claim(line, Weighs(weights, end, THINNEST, WIDE)), 3 * weight))
            return lines

        return self.row.part(draw)

    def link(self, start: int, end: int, role: str, note: Content) -> Part:
        """A curved arrow that hangs under the line, with a note beneath it."""

        def draw(chips: Chips) -> Drawable:
            line, head = shapes.curved_arrow(self._way(chips, start, end, under=True), role, 7)
            dip = Box.around(line)
            return InTurn([[glowing(line), head], _note(dip.x, dip.bottom - 0.42, note, role)])

        return self.row.part(draw)


def _note(x: float, y: float, words: Content, role: str) -> Drawable:
    """Words that are centred on a point, or as near to it as the stage allows."""
    text = Text(words, size=56, role=role, width=5)
    half = text.advance / 2
    return text.put(float(np.clip(x, STAGE.left + half, STAGE.right - half)), y)
