"""The last picture: each word's arrow swings round to the word that the model writes next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from attnviz.illustrations.guess_plane import shaded_regions, word_point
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
        for i in {*self.new} & {*row.shown} - {self.words.followed}:
            row.words[i].paint("weight")
        return [row.marks, [row.words[i] for i in row.shown if i not in self.unwritten]]


class Finding:
    """The growing sentence, over a map of the written words with an arrow for each round."""

    def __init__(self, writing: WritingTables) -> None:
        self._sentence, self._bearings = writing.words(ROUNDS), writing.bearings
        ways, words = np.linspace(0, 1, 13).tolist(), self._bearings.words
        sweep = [self._bearings.arrow(n, way) for n in range(ROUNDS) for way in ways]
        self._plane = plane = fig.Plane(reach=[words, *sweep])
        points = [word_point(plane, words, row, "ink") for row in range(words.rows.length)]
        self._map = shaded_regions(plane, words), points

    def arrow(self, round_: int, way: float, width: float = Stroke.HEAVY) -> fig.Part:
        arrow = self._plane.vector(self._bearings.arrow(round_, way), 0, width)
        return arrow.then(lambda drawn: keyed(drawn, "stream of round", round_))

    def sentence(self, round_: int, way: int) -> Written:
        """One round's words: at its start for a `way` of 0, and with its word written for 1."""
        new = range(self._sentence.length - ROUNDS, self._sentence.length)
        words = replace(self._sentence, followed=new[round_] - 1)
        return Written(words, new, new[round_ + way :])

    def picture(self, round_: int, way: int) -> fig.Shown:
        earlier = [self.arrow(n, 1, Stroke.THIN) for n in range(round_)]
        arrows = earlier, self.arrow(round_, way)
        return fig.Column(self.sentence(round_, way), self._plane, gap=0), self._map, arrows
