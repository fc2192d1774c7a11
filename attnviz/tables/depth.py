"""The logit lens: the chance of a real model's answer after each of its blocks."""

import numpy as np

from attnviz.core import Array
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.tables.head import Names
from attnviz.tables.prompt import NEGLIGIBLE, guesses_table, said_in_per_cent

LEAP = 0.4  # the least rise in one block that is called a leap
LOW = 0.1  # the chance must stay under this until then, and never fall back under it
FAR_DOWN = 100  # a rank beyond this is far from the top


def strongest_looks(inspection: Inspection) -> Array:
    """For each block, the most weight that any of its heads gives to each pair: [blocks, n, n].

    Weight on the first token is left out, because heads rest there when they have nothing to find.
    """
    looks: Array = inspection.all_patterns().max(axis=1)
    return looks * (np.arange(len(inspection.tokens)) > 0)


class DepthTables:
    """The answer's chance and rank after each block of a real model.

    Row n of `chances` and of `favourites` is read after n blocks. `jump` is the block, counted from
    1, in which the answer's chance rises most. `stops` are the depths shown on the way to it.
    """

    def __init__(self, names: Names, inspection: Inspection) -> None:
        self._names = names
        self._it, lens, blocks = inspection, inspection.lens, inspection.sizes.blocks
        self.chances = Table.of(lens, role="weight")
        self.ranks = inspection.lens_ranks
        # Each rank as a height from 0 to 1, on a logarithmic scale with the favourite at the top.
        self.standings = Table.of(1 - np.log(self.ranks) / np.log(max(2, *self.ranks)))
        self.favourites = guesses_table(inspection.lens_favourites, inspection.prompt)
        self.jump = int(np.diff(lens).argmax()) + 1
        self._rise = lens[self.jump] - lens[self.jump - 1]
        self.leaps = self._rise >= LEAP and max(lens[: self.jump]) < LOW <= min(lens[self.jump :])
        self.rises = self._rise >= 0.01
        self.early = sorted({blocks // 3, 2 * blocks // 3})  # where the lens is first tried
        on_the_way = {blocks // 4, blocks // 2}
        self.stops = [*sorted(it for it in on_the_way if 0 < it < self.jump - 1), self.jump - 1]

    def is_negligible(self, blocks: int) -> bool:
        return self._it.lens[blocks] < NEGLIGIBLE

    def per_cent(self, blocks: int) -> Content:
        """The answer's chance after so many blocks, worded for a sentence."""
        return said_in_per_cent(self._names, self._it.lens[blocks])

    def run_up(self) -> range:
        """The consecutive blocks that end at the jump and each at least halve the answer's rank."""
        first = self.jump + 1
        while first > 1 and 2 * self.ranks[first - 1] <= self.ranks[first - 2]:
            first -= 1
        return range(first, self.jump + 1)

    def rank_marks(self) -> list[tuple[float, int]]:
        """A height and a rank for each tick on the axis of `standings`: 1, 10, 100 and so on."""
        lowest = max(2, *self.ranks)
        marks = [10**power for power in range(len(str(lowest)))]
        return [(float(1 - np.log(it) / np.log(lowest)), it) for it in marks]

    def stalls_until(self, blocks: int) -> bool:
        """Whether the answer's rank is poor after each of these blocks, and they are several."""
        return blocks > 2 and min(self.ranks[: blocks + 1]) > FAR_DOWN

    def jump_facts(self) -> dict[str, Content]:
        lens = self._it.lens
        return {
            "block": self.jump,
            "old_chance": self.per_cent(self.jump - 1),
            "new_chance": self.per_cent(self.jump),
            "final": self.per_cent(-1),
            "leaps": self.leaps,
            "relapses": min(lens[self.jump :]) < LOW and self._rise >= LEAP,
            "level": not self.rises,
            "sinks": lens[-1] < 0.8 * lens[self.jump] and lens[self.jump] - lens[-1] > 0.02,
        }
