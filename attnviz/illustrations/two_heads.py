"""A model of two blocks with one head each: three rows of letters, and each head's links."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.surprise import COST
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, InTurn, Table, keyed, shapes, write
from attnviz.stage.claims import Rises, Weighs, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

NOTE = "note"  # the colour of the first head, and of what it writes
ROLES = NOTE, COPIED  # of the two heads
NAMES, LETTERS, GAUGE = STAGE.columns(1.3, 9.9, 1.55, gap=0.2)
# The heights of the letters before, between and after the blocks, and of the guesses.
ROWS = 2.94, 1.2, -1.42, -2.41
CHIP, NOTE_HEIGHT, MARGIN = 0.62, 0.72, 0.06
THINNEST, FULL = 1.2, 8  # pixels: a link for a weight of 0, and how much thicker it is for 1
FAINT = 0.02  # a smaller weight gets no link
LEGIBLE = 0.2, 0.35  # a note fades in as its weight gets this much larger than an even share


@dataclass(frozen=True)
class TwoHeads:
    """The letters of a `text`, at fixed places on the stage. `roles` colours some of them.

    The head of block 0 links row 1 to row 0, and that of block 1 links row 2 to row 1.
    """

    text: str
    roles: Mapping[int, str]

    def _chip(self, row: int, place: int) -> Box:
        x = LETTERS.left + (place + 0.5) * LETTERS.width / len(self.text)
        return Box.at(x, ROWS[row], CHIP, CHIP)

    def _note(self, place: int) -> Box:
        chip = self._chip(1, place)
        return chip._replace(top=chip.bottom - MARGIN, bottom=chip.bottom - MARGIN - NOTE_HEIGHT)

    def _ends(self, block: int, start: int, end: int) -> tuple[Array, Array]:
        """Where a link leaves the letter that looks, and where it meets the one that is seen."""
        lower = self._chip(block + 1, start)
        upper = self._note(end) if block else self._chip(0, end)
        foot = np.array([lower.x, lower.top + MARGIN, 0])
        return foot, np.array([upper.x, upper.bottom - MARGIN, 0])

    def letters(self, row: int, lit: Collection[int] | None = None) -> Drawable:
        """A row of letters, which comes out of the middle one. Any not `lit` are dimmed."""
        chips = TokenChips(self.text, self.roles, lit=lit)
        return [
            keyed(
                chips.draw_chip(i, self._chip(row, i), 54),
                *("letter", row, i),
                made_from=("letter", 1, i),
            )
            for i in range(len(self.text))
        ]

    def guesses(self, letters: Mapping[int, str], words: Content) -> Drawable:
        """The letters that are guessed to follow some places. The right ones are in colour."""
        first = self._chip(3, min(letters))
        room = first._replace(left=LETTERS.left, right=first.left - 0.25)
        drawn: list[Drawable] = [write(room, words, size=46, align="right")]
        for place, letter in letters.items():
            box, is_right = self._chip(3, place), letter == self.text[place + 1]
            chip = TokenChips(letter, {0: COPIED if is_right else "muted"}).draw_chip(0, box, 54)
            tail, tip = np.array([(box.x, self._chip(2, place).bottom, 0), (box.x, box.top, 0)])
            drawn += [shapes.arrow(tail, tip, "muted"), keyed(chip, "guess", place)]
        return drawn

    def name(self, block: int, title: Content, words: Content, role: str) -> Drawable:
        """A block's title and its head's name, beside its links."""
        y = float(np.mean(self._ends(block, 0, 0), axis=0)[1])
        upper, lower = Box.at(NAMES.x, y + 0.1, NAMES.width, 1.35).rows(1, 2.3, gap=0)
        return [
            write(upper, title, size=38, align="left"),
            write(lower, words, size=46, role=role, bold=True, lines=2, align="left"),
        ]

    def links(self, block: int, weights: Mapping[int, Table], strength: float = 1) -> Drawable:
        """A link from each of some letters to all that it looks at, as strong as its weight."""

        def drawn() -> Iterator[tuple[float, Drawable]]:
            for start, row in weights.items():
                for end in np.flatnonzero(row.values[:, 0] >= FAINT).tolist():
                    weight = row.values[end, 0]
                    paint = tint(ROLES[block], strength * min(1, 0.06 + 1.1 * weight**0.58))
                    points = _handles(*self._ends(block, start, end))
                    link = shapes.Shape(points, stroke=paint, width=THINNEST + FULL * weight)
                    tag(keyed(link, "link", block, start, end), entrance=growing(points[0]))
                    yield weight, claim(link, Weighs(row, end, THINNEST, FULL))

        # The heaviest links come last, so that they lie on top.
        return [link for _, link in sorted(drawn(), key=lambda pair: pair[0])]

    def arrow(self, block: int, start: int, end: int) -> Drawable:
        """One link, picked out as an arrow."""
        t = np.linspace(0, 1, 120)[:, None]
        blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        points = blend @ _handles(*self._ends(block, start, end))
        return shapes.curved_arrow(points, ROLES[block], 10)

    def notes(
        self, after: Content, weights: Mapping[int, Table], lit: Collection[int] | None = None
    ) -> Drawable:
        """A card under each letter of the middle row, which is blank without its `weights`.

        It names the letter before, once the first head looks at that one more than an even spread
        of its attention would.
        """
        drawn: list[Drawable] = []
        for place in range(len(self.text)):
            weight = weights[place].values[place - 1, 0] if place in weights else 0
            box = self._note(place)
            ink = float(np.interp(weight - 1 / (place + 1), LEGIBLE, (0, 1)))
            card = shapes.Shape(
                shapes.rounded_points(box, 10 * PX),
                fill=tint(NOTE, 0.03 + 0.09 * ink),
                stroke=tint(NOTE, 0.25 + 0.75 * ink),
                layer=shapes.Layer.CELL,
            )
            upper, lower = box.inset(3 * PX, 6 * PX).rows(1, 1.5, gap=0)
            words = [
                write(upper, after, size=30, role=tint(NOTE, ink)),
                write(lower, self.text[place - 1], size=46, role=tint(NOTE, ink), bold=True),
            ]
            note = keyed([card, words if ink else None], "note", place)
            drawn.append(note if lit is None or place in lit else shapes.dim(note))
        return InTurn(drawn)


def _handles(start: Array, end: Array) -> Array:
    """The four Bézier points of a link, which leaves and arrives upright."""
    rise = np.array([0, 0.55 * (end[1] - start[1]), 0])
    return np.array([start, start + rise, end - rise, end])


def gauge(cost: Table, most: float, number: Content, name: Content, step: Content) -> Drawable:
    """A tall bar for the model's surprise, which is full at `most`, over its step of training."""
    track = Box(GAUGE.x - 0.22, STAGE.bottom + 0.65, GAUGE.x + 0.22, STAGE.top - 2.6)
    scale, axis = track.height / most, shapes.line(track[:2], (track.right, track.bottom), COST)
    bar = shapes.tile(track._replace(top=track.bottom + scale * cost.values[0, 0]), COST, radius=4)
    return [
        write(GAUGE._replace(bottom=STAGE.top - 1.65), name, size=38, role=COST, lines=4),
        write(Box.at(GAUGE.x, track.top + 0.5, GAUGE.width, 0.8), number, size=80, role=COST),
        shapes.tile(track, tint(COST, 0.12), shapes.Layer.PANEL, radius=4),
        axis,
        claim(keyed(bar, "gauge"), Rises(cost, 0, axis, scale)),
        write(Box.at(GAUGE.x, STAGE.bottom + 0.3, GAUGE.width, 0.5), step, size=38),
    ]


def training_text(row: int, text: str, name: str, key: str) -> Drawable:
    """One of four lines of letters. Any `name` is in colour, and `key` lets the letters travel."""
    chips = TokenChips(text, {i: LAST for i, letter in enumerate(text) if letter in name})
    boxes = STAGE.rows(1, 1, 1, 1)[row].columns(*[1] * len(text), gap=0.08)
    return [
        keyed(chips.draw_chip(i, box.shrunk_to(height=box.width), 72), key, 1, i)
        for i, box in enumerate(boxes)
    ]
