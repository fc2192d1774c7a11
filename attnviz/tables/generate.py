"""The sentence as the model extends it, and what that costs with a cache and without."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from attnviz.core import ModelSizes
from attnviz.lesson.computed.block import WRITTEN, Block
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.block import BlockTables, readable
from attnviz.tables.head import Names

ROUNDS = WRITTEN
BYTES = 2  # for a number, at half precision
LLAMA_2 = ModelSizes(32000, 4096, 32, 128, 128, 11008, blocks=32, places=4096)  # the 7B model


class WritingTables:
    """The model writing a few more words, one at a time.

    `rounds` holds the block for the given sentence, and then after each new word. All rounds use
    the causal mask. In a model of one block, the mask does not change which words are written.
    """

    def __init__(self, names: Names, block: Block) -> None:
        first = block.but(causal=True, follow=len(block.tokens) - 1)
        self.rounds = [*accumulate(range(ROUNDS), lambda last, _: last.extended(), initial=first)]
        self._tables = [BlockTables(names, it) for it in self.rounds]
        self.head = self._tables[-1].heads[0]

    def words(self, round_: int) -> Axis:
        """The sentence in one round. The words that the model wrote are never elided."""
        tokens = self.rounds[round_].tokens
        words = Axis.of_words(tokens, None, range(self.rounds[0].follow, len(tokens)), False)
        return readable(words, self.rounds[round_])

    def choice(self, round_: int) -> Table:
        """The chance of the word that is written next, as a table of one number."""
        block = self.rounds[round_]
        return self._tables[round_].probabilities.across(block.follow).take(block.next_word)

    def reading(self, round_: int) -> Table:
        """How the newest word weighs the words in the last block, averaged over its heads."""
        weights = np.mean([it.weights[-1] for it in self.rounds[round_].layers[-1].heads], axis=0)
        return Table.of(weights, self.words(round_), role="weight")

    def grids(self, *, causal: bool) -> tuple[Table, Table]:
        """The first head's weights before a word is written, with room for it, and afterwards."""
        newest = self.rounds[1].follow
        words = replace(self.words(1), followed=newest)
        old, new = (it.but(causal=causal).head for it in self.rounds[:2])
        before = Table(np.pad(old.weights, (0, 1)), words, words, role="weight")
        after = Table(new.weights, words, words, role="weight")
        return (
            before.filled(lambda i, j: max(i, j) < newest and (j <= i or not causal)),
            after.filled(lambda i, j: j <= i or not causal),
        )

    @property
    def old_rows_change(self) -> bool:
        """Whether, with no mask, a new word changes the earlier rows as they are printed."""
        (before, after), count = self.grids(causal=False), self.rounds[1].follow
        pairs = ((before.row(i)[:count], after.row(i)[:count]) for i in range(count))
        return not all(facts.agreement(*pair)["agree"] for pair in pairs)


def scores(words: int, cached: bool) -> int:
    """Count the scores that one masked head computes to add a word and make a text this long."""
    return words if cached else words * (words + 1) // 2


def megabytes(sizes: ModelSizes, tokens: int) -> int:
    """The size of a model's KV cache for so many tokens."""
    return round(sizes.cached(tokens) * BYTES / 1e6)


def gigabytes(sizes: ModelSizes, tokens: int) -> Number:
    return Notation(1)(sizes.cached(tokens) * BYTES / 1e9)
