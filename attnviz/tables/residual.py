"""The followed word's stream and guess, before and after attention adds to it."""

from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.block import BlockTables

BIG_STEP, EVENS = 0.25, (0.5, 0.6)  # in a word's chance


def is_step_to_evens(old: Table, new: Table) -> bool:
    """Whether the first word of a guess gains a great deal, yet ends only just above a half."""
    before, after = old.values[0, 0], new.values[0, 0]
    return bool(after - before > BIG_STEP and EVENS[0] < after < EVENS[1])


class EditedWord:
    """The followed word's vector in one sentence, and its final favourite's chance, edit by edit.

    `weights` is a column of how much the heads read each of the `words`, on average.
    """

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._tables, self._follow = tables, block.follow
        self._best = int(block.logits[block.follow].argmax())
        self.words = Axis.of_words(block.tokens[: block.follow + 1], block.follow, numbered=False)
        self.weights = tables.mean_weights.across(block.follow)

    def _stream(self, edits: float) -> Table:
        t = self._tables
        return t.x.towards(t.middle, edits) if edits <= 1 else t.middle.towards(t.output, edits - 1)

    def vector(self, edits: float) -> Table:
        """The vector as a column, after any number of `edits` from 0 to 2."""
        return self._stream(edits).across(self._follow)

    def chance(self, edits: float) -> Table:
        return self._tables.guess(self._stream(edits)).across(self._follow).take([self._best])


class ResidualTables:
    """The followed word's `own` vector, attention's `message` and their `total`, as columns."""

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._block, self._tables = block, tables
        self.own = tables.x.across(block.follow).but(role="focus")
        self.message = tables.attended.across(block.follow)
        self.total = tables.first_sum.across(block.follow).but(role="focus")

    @property
    def guesses_itself(self) -> bool:
        """Whether the word's own vector, before any edit, is read as that very word."""
        block = self._block
        best, *ties = facts.leaders(block.guess(block.x)[block.follow])
        return not ties and block.vocabulary[best] == block.passage.entries[block.follow]

    def stream(self, share: float) -> Table:
        """Every word's vector, a share of the way from before attention to after it."""
        return self._tables.x.towards(self._tables.middle, share)
