"""The numbers of `vectors`: the embeddings of one sentence, and their positions."""

from dataclasses import replace

import numpy as np

from attnviz.core import wave_slowness
from attnviz.lesson.computed.attention import Run
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables, is_long

MOST_PLACES = 6  # this many places fit in one period of the fastest wave


class VectorTables(RunTables):
    """The sentence's embeddings, and their position vectors.

    `copies` are the places of a repeated word, or else just the place of the followed word.
    """

    def __init__(self, names: Names, run: Run) -> None:
        self._run = run
        self.copies = facts.repeated(run.passage.entries, prefer=run.follow) or [run.follow]
        super().__init__(names, run, keep=self.copies[:2], numbered=is_long(run))
        self.embedded = self.x.but(values=run.embedded).named(names("name_embedded"))
        if run.positions is not None:
            self.heights = self.x.but(values=run.positions, role="position")
            self.positions = self.heights.named(names("name_positions"))
            self.x = self.x.sum_of(self.embedded, self.positions)

    def counted(self, position: float) -> Table:
        """The followed word's embedding as a column, with its position added to every entry."""
        row = self.embedded.across(self._run.follow).but(rows=Axis(self.d_model.length))
        return replace(row.but(values=row.values + position), role="focus", name=())

    @property
    def places(self) -> range:
        """The positions around the followed word that are marked on the fastest dial."""
        count = min(MOST_PLACES, self.words.length)
        first = int(np.clip(self._run.follow - count // 2, 0, self.words.length - count))
        return range(first, first + count)

    @property
    def slowness(self) -> dict[int, Number]:
        """The places that a wave takes to turn one radian, by column, for two pairs of columns.

        They are the fastest pair, and a pair half way to the slowest.
        """
        every = wave_slowness(self.d_model.length)
        slow = 2 * max(1, len(every) // 4)
        return {j: Notation(0)(every[j]) for j in (0, 1, slow, slow + 1) if j < len(every)}
