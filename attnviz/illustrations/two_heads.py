"""A model of two blocks with one head each, reading a row of letters and guessing the last."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_notes import NOTE, blank_note
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Table, keyed, shapes, write
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

ROLES = NOTE, COPIED  # of the two heads
LETTERS = STAGE._replace(bottom=0.72, top=1.5)
NOTES = STAGE._replace(bottom=-0.2, top=0.64)
FOOT = STAGE._replace(top=STAGE.bottom + 0.6)  # for the model's surprise
REACH = 1.62, 1.55  # the height of the first head's longest arc, and the depth of the second's
THINNEST, FULL = 1.2, 8  # pixels: an arc for a weight of 0, and how much thicker it is for 1
FAINT, BRIGHT = 0.02, 0.4  # a smaller weight gets no arc, and a larger one glows
LEGIBLE = 0.2, 0.35  # a note fades in as its weight gets this much larger than an even share


@dataclass(frozen=True)
class TwoHeads:
    """The letters of a `text`, of which the last is to be guessed. `roles` colours some of them.

    The first head's arcs are over the letters, and the second head's hang under their notes.
    """

    text: str
    roles: Mapping[int, str]

    def _column(self, row: Box, place: int) -> Box:
        return row.columns(*[1] * len(self.text), gap=0.09)[place]

    def letters(self) -> Drawable:
        chips = TokenChips(self.text, self.roles)
        return [
            keyed(chips.draw_chip(i, self._column(LETTERS, i), 68), "letter", i)
            for i in range(len(self.text) - 1)
        ]

    def guess(self, letter: str, name: Content) -> Drawable:
        """The model's guess, in the place of the last letter. It is in colour if it is right."""
        box, role = self._column(LETTERS, -1), COPIED if letter == self.text[-1] else "muted"
        chip = TokenChips(letter, {0: role}).draw_chip(0, box, 68)
        under = self._column(NOTES, -1).inset(-0.04, 0)
        return [keyed(chip, "guess"), write(under, name, size=38, role=role, lines=2)]

    def name(self, block: int, words: Content, role: str = "") -> Drawable:
        """A head's name, in the corner that its arcs leave free."""
        room = Box.at(STAGE.left + 1.2, (STAGE.top - 0.25, FOOT.top + 0.45)[block], 2.4, 0.5)
        return write(room, words, size=48, role=role or ROLES[block], align="left")

    def _handles(self, block: int, start: int, end: int) -> Array:
        """The Bézier points of an arc from the letter that looks to the one that it sees."""
        y, way = (LETTERS.top + 0.06, 1) if block == 0 else (NOTES.bottom - 0.06, -1)
        one, other = self._column(LETTERS, start).x - 0.12, self._column(LETTERS, end).x + 0.12
        top = (
            y + way * 4 / 3 * REACH[block] * (max(0.3, start - end) / (len(self.text) - 2)) ** 0.45
        )
        lean = 0.12 * (other - one)
        return np.array([(one, y, 0), (one + lean, top, 0), (other - lean, top, 0), (other, y, 0)])

    def arcs(self, block: int, weights: Mapping[int, Table], strength: float = 1) -> Drawable:
        """An arc from each of some letters to all that it looks at, as strong as its weight."""

        def drawn() -> Iterator[Drawable]:
            for start, row in weights.items():
                for end in np.flatnonzero(row.values[:, 0] >= FAINT).tolist():
                    weight, points = row.values[end, 0], self._handles(block, start, end)
                    arc = shapes.Shape(
                        points,
                        stroke=ROLES[block],
                        width=THINNEST + FULL * weight,
                        line_opacity=strength * min(1, 0.1 + 1.5 * weight),
                    )
                    tag(keyed(arc, "look", block, start, end), entrance=growing(points[0]))
                    claim(arc, Weighs(row, end, THINNEST, FULL))
                    yield glowing(arc, strength * (weight - BRIGHT) * 2) if weight > BRIGHT else arc

        return [*drawn()]

    def notes(
        self, after: Content, weights: Mapping[int, Table], lit: Collection[int] | None = None
    ) -> Drawable:
        """A note under each letter that names the one before it.

        It is blank until the first head looks at that letter more than an even spread of its
        attention would.
        """
        drawn: list[Drawable] = []
        for place in range(len(self.text) - 1):
            weight = weights[place].values[place - 1, 0] if place in weights else 0
            ink = float(np.interp(weight - 1 / (place + 1), LEGIBLE, (0, 1)))
            box = self._column(NOTES, place)
            note: list[Drawable] = [blank_note(box, tint(NOTE, 0.16 + 0.84 * ink))]
            if ink:
                upper, lower = box.inset(3 * PX, 6 * PX).rows(1, 1.5, gap=0)
                note += [
                    write(upper, after, size=32, role=tint(NOTE, ink)),
                    write(lower, self.text[place - 1], size=52, role=tint("ink", ink)),
                ]
            keyed(note, "note", place)
            drawn.append(note if lit is None or place in lit else shapes.dim(note))
        return drawn


def training_text(row: int, text: str, name: str, key: str) -> Drawable:
    """One of four lines of letters. Any `name` is in colour, and `key` lets the letters travel."""
    chips = TokenChips(text, {i: LAST for i, letter in enumerate(text) if letter in name})
    boxes = STAGE.rows(1, 1, 1, 1)[row].columns(*[1] * len(text), gap=0.09)
    return [
        keyed(chips.draw_chip(i, box.shrunk_to(height=LETTERS.height), 68), key, i)
        for i, box in enumerate(boxes)
    ]
