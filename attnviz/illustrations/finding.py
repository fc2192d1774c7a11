"""The last picture: the stream's arrow swings round to each word that the model writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Axis, Box, Drawable, Stroke, TokenRow, keyed
from attnviz.stage import figures as fig
from attnviz.tables.generate import ROUNDS, WritingTables


@dataclass(frozen=True, eq=False)
class Written(fig.Figure[Drawable]):
    """A sentence with room for all its `words`, of which the `unwritten` are left out."""

    words: Axis
    new: Sequence[int]  # the words that the model writes
    unwritten: Sequence[int]

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=130 * PX)

    def draw(self, box: Box) -> Drawable:
        row = TokenRow(box, self.words, largest=84, spaced=False)
        for i in set(self.new) & set(row.shown):
            row.words[i].paint("weight")
        return [row.marks, [row.words[i] for i in row.shown if i not in self.unwritten]]


class Finding:
    """The growing sentence, over a plane that has the written words and the stream's arrow."""

    def __init__(self, writing: WritingTables) -> None:
        self._sentence, self._bearings = writing.words(ROUNDS), writing.bearings
        sweep = [self._bearings.arrow(it) for it in np.linspace(0, ROUNDS, 37).tolist()]
        self._plane = fig.Plane(reach=[self._bearings.words, *sweep])

    def arrow(self, count: float) -> fig.Part:
        arrow = self._plane.vector(self._bearings.arrow(count), 0, Stroke.HEAVY)
        return arrow.then(lambda drawn: keyed(drawn, "the stream"))

    def picture(self, written: int) -> fig.Shown:
        """The picture once so many words are `written`."""
        words, found = self._bearings.words, self._bearings.written[:written][-1:]
        new = range(self._sentence.length - ROUNDS, self._sentence.length)
        points = [
            self._plane.word(words, i, role="weight" if i in found else "ink")
            for i in range(words.rows.length)
        ]
        sentence = Written(self._sentence, new, new[written:])
        return fig.Column(sentence, self._plane, gap=0), self.arrow(written), points
