"""A phrase with arcs of attention over its words, and a line of text or numbers under them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    TokenRow,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Weighs, claim
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST, ems

WORDS, LINE, SKY = 96 * PX, 64 * PX, 200 * PX  # the heights of the words, the line and the arcs
THINNEST, FULL = 2, 18  # pixels: an arc with no weight, and what all of it adds
WORD_ROOM = 130 * PX  # the least for a word, so that a number fits under it
PROSE, PROSE_WIDTH = 80, 660 * PX  # of a phrase that is only its words: its size, and a short one's
MOST_WORDS = 4  # in a phrase that stands beside a plane


@dataclass(frozen=True, eq=False)
class Phrase(fig.Figure["DrawnPhrase"]):
    """The words in their `role`, with room for arcs over them and for a line under them.

    A `prose` phrase is only its words, and they are larger.
    """

    words: Axis
    role: str
    prose: bool = False

    def extent(self, room: Box) -> fig.Extent:
        if self.prose and self.words.length <= MOST_WORDS:
            return fig.Extent(min(room.width, PROSE_WIDTH), SKY)
        return fig.Extent(height=SKY if self.prose else SKY + WORDS + LINE)

    def draw(self, box: Box) -> "DrawnPhrase":
        return DrawnPhrase(self, box)

    def arcs(self, weights: Table) -> fig.Part:
        """An arc from the followed word to each word, as thick as its weight."""

        def arc(it: DrawnPhrase, word: int) -> Drawable:
            weight = weights.values[word, 0]
            paint, width = tint("weight", min(1, 0.45 + 1.5 * weight)), THINNEST + FULL * weight
            shape = it.row.arc(
                self.words.followed or 0, word, it.ceiling, paint, width, looped=True
            )
            return claim(shape, Weighs(weights, word, THINNEST, FULL))

        return self.part(lambda it: [arc(it, j) for j in it.row.shown if weights.figure(j).printed])

    def notes(self, notes: Sequence[Content]) -> fig.Part:
        """A few words under each word, where they fit."""

        def note(word: int, cell: Box) -> Drawable:
            role = "focus" if word == self.words.followed else "muted"
            fits = ems(notes[word]) * SMALLEST * PX < cell.width
            return write(cell, notes[word], size=34, role=role) if fits else None

        return self.part(lambda it: [note(*each) for each in it.cells.items()])

    def numbers(self, table: Table) -> fig.Part:
        """Under each word, its entry in a table of one column."""

        def number(word: int, cell: Box) -> Drawable:
            text = write(cell, table.figure(word), size=42, role=table.role)
            return keyed(claim(text, Holds(table, word, 0)), "entry", self.role, table.role, word)

        return self.part(lambda it: [number(*each) for each in it.cells.items()])

    def arrow_to(self, target: fig.Text) -> fig.Part:
        """An arrow from the edge of the phrase's room to something on its right."""

        def draw(phrase: DrawnPhrase, drawing: Drawable) -> Drawable:
            tip = np.array([Box.around(drawing).left - 0.4, phrase.box.y, 0])
            tail = np.array([phrase.box.right + 0.1, phrase.box.y, 0])
            return shapes.arrow(tail, tip, self.role, Stroke.NORMAL)

        return fig.Part(draw, self, target)


class DrawnPhrase:
    def __init__(self, phrase: Phrase, box: Box) -> None:
        self.box, role, own = box, phrase.role, phrase.words.followed
        labels = [
            rich(label, role="focus" if j == own else role, key=("word", role, j))
            for j, label in enumerate(phrase.words.labels)
        ]
        words, self.ceiling = replace(phrase.words, labels=labels), box.top - 12 * PX
        _, heading, line = box.rows(box.height - WORDS - LINE, WORDS, LINE, gap=0)
        if phrase.prose:
            size = min(PROSE, 0.7 * box.height / PX)
            self.row = TokenRow(box, words, largest=size, spaced=False)
        else:
            even = box.width / min(words.length, box.width // WORD_ROOM) / PX - 16
            self.row = TokenRow(heading, words, narrowest=even, largest=Size.HUGE)
        self.cells = {
            j: line._replace(left=it.left, right=it.right) for j, it in self.row.boxes.items()
        }

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.row)
