"""As much of a prompt as fits on one line of chips, with arcs and notes between its tokens."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.token_row import COPIED, GAP, LAST, PADDING, Chips, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.token_text import readable, spelt_out
from attnviz.notation.axes import Axis
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    Size,
    Stroke,
    Table,
    shapes,
    token,
    write,
)
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Part
from attnviz.stage.marks import tag
from attnviz.stage.text.text import SMALLEST, ems

NARROWEST = 2.6  # ems, so that a note or a number fits under any chip
ROOM = 47  # the longest line, in ems, whose text is still easy to read
CLOSE_UP = 8  # the most chips in a close-up
BUBBLE_DROP = 1.55  # from the foot of the chips to the middle of a speech bubble
THINNEST, FULL = 1.5, 13  # pixels: an arc for a weight of 0, and how much thicker it is for 1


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
            texts = ["…" if i is None else tokens[i] for i in slots]
            length = sum(max(NARROWEST, ems(spelt_out(it)) + 2 * PADDING) + GAP for it in texts)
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
    def with_answer(cls, inspection: Inspection, *, above: float, below: float = 0) -> "Excerpt":
        """The prompt and then the model's answer, which has the colour of any earlier copy."""
        last, copied = len(inspection.tokens) - 1, inspection.copied
        roles = {last: LAST, last + 1: COPIED} | ({copied: COPIED} if copied else {})
        keep = [0, min(1, last), *([copied - 1] if copied else [])]
        keep += [inspection.head.to] if inspection.head else []
        tokens = [*inspection.tokens, inspection.answer.token]
        return cls(tokens, roles, keep, above=above, below=below)

    @classmethod
    def close_up(
        cls, tokens: Sequence[str], sought: int, name: str, *, raised: bool = False
    ) -> "Excerpt":
        """A few large chips: the token at `sought`, and the text's last token with its answer.

        They stand low, under tall arcs, unless they are `raised` to make room for notes.
        """
        last, (above, below) = len(tokens) - 2, (270, 360) if raised else (470, 150)
        roles, keep = {sought: COPIED, last: LAST, last + 1: COPIED}, [max(0, sought - 1)]
        return cls(tokens, roles, keep, above=above, below=below, size=84, name=name, most=CLOSE_UP)

    def colour(self, place: int, role: str) -> None:
        self.row = replace(self.row, roles={**self.row.roles, self.slots[place]: role})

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

    def _way(self, chips: Chips, start: int, end: int) -> Array:
        """Points along an arch from one chip to another."""
        one, other = chips.top(self.slots[start]), chips.top(self.slots[end])
        lean = 0.14 * np.sign(other[0] - one[0])
        one, other = one + (lean, 0, 0), other - (lean, 0, 0)
        height = max(0.2, min(chips.above[0].height - 0.9, 0.3 + 0.3 * abs(other[0] - one[0])))
        along = np.linspace(0, 1, 80)[:, None]
        return np.asarray(one + along * (other - one) + along * (1 - along) * (0, 4 * height, 0))

    def arc(
        self, start: int, end: int, role: str, note: Content = "", *, weights: Table | None = None
    ) -> Part:
        """A curved arrow from one chip to another.

        With `weights`, its thickness shows the weight of the token at `end`.
        """

        def draw(chips: Chips) -> Drawable:
            points = self._way(chips, start, end)
            width = THINNEST + FULL * weights.values[end, 0] if weights else Stroke.NORMAL
            line, head = shapes.curved_arrow(points, role, width)
            apex = Box.around(line)
            place = Box.at(
                np.clip(apex.x, STAGE.left + 3, STAGE.right - 3), apex.top + 0.4, 6, 0.65
            )
            if weights:
                claim(line, Weighs(weights, end, THINNEST, FULL))
            return InTurn([[line, head], write(place, note, size=Size.HUGE, role=role)])

        return self.row.part(draw)

    def notes(self, notes: Mapping[int, Sequence[Content]], role: str) -> Part:
        """A few short lines under some of the chips."""

        def note(chips: Chips, place: int) -> Drawable:
            box = chips.boxes[self.slots[place]]
            width = max(box.width, *(ems(it) * SMALLEST * PX for it in notes[place]))
            x = box.left + width / 2  # a note that is wider than its chip sticks out to the right
            return [
                write(Box.at(x, box.bottom - n * 0.46, width, 0.44), it, size=44, role=role)
                for n, it in enumerate(notes[place], 1)
            ]

        return self.row.part(lambda chips: InTurn(note(chips, i) for i in notes if i in self.slots))

    def bubble(self, place: int, side: int, heading: Content, words: Content, role: str) -> Part:
        """A speech bubble under a token: on the left for a `side` of −1, on the right for 1."""

        def draw(chips: Chips) -> Drawable:
            foot = chips.bottom(self.slots[place])
            box = Box.at(side * 3.55, foot[1] - BUBBLE_DROP, 5.5, 1.5)
            top, bottom = box.inset(0.15).rows(1, 1.4, gap=0)
            x = np.clip(foot[0], box.left + 0.3, box.right - 0.3)
            return [
                shapes.line(foot, (x, box.top, 0), role, Stroke.THIN),
                shapes.outline(box, role, Stroke.THIN),
                write(top, heading, size=38, role=role, bold=True),
                write(bottom, words, size=50),
            ]

        return self.row.part(draw)

    def between_bubbles(self, sign: str) -> Part:
        def draw(chips: Chips) -> Drawable:
            return write(
                Box.at(0, chips.bottom(0)[1] - BUBBLE_DROP, 1.2, 1.2), sign, size=96, bold=True
            )

        return self.row.part(draw)
