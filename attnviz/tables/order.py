"""The numbers of `order`: one word's attention in a sentence, and in the same words shuffled."""

from collections.abc import Sequence

from attnviz.core import draw_shuffle
from attnviz.lesson.computed.attention import Run
from attnviz.notation import arithmetic
from attnviz.notation.rich import Rich, rich
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables

SHUFFLES = 8  # are tried, since one may only swap two copies of a word


def shuffle_of(words: Sequence[str]) -> list[int]:
    """Choose, from a few seeded shuffles, the one that changes the word in the most places."""
    return max(
        (draw_shuffle(seed, len(words)) for seed in range(SHUFFLES)),
        key=lambda order: sum(words[i] != word for i, word in zip(order, words, strict=True)),
    )


class TwoOrders:
    """The followed word's attention in the sentence and in a shuffle of it.

    Each list has two entries: the first for the sentence as written, and the second for the
    shuffle.
    """

    def __init__(self, names: Names, run: Run) -> None:
        order = shuffle_of(run.passage.entries)
        runs = [run, run.reordered(order)]
        self.follows = [it.follow for it in runs]
        tables = [(RunTables(names, it, keep=[it.follow]), it.follow) for it in runs]
        self.weights = [t.weights.across(follow) for t, follow in tables]
        self.weights[1] = self.weights[1].made_from(self.weights[0].take(order))
        self.favourites = [tables[0][0].favourite, order.index(tables[0][0].favourite)]
        self.pieces = [t.pieces(follow) for t, follow in tables]
        self.outputs = [t.output.take(follow) for t, follow in tables]
        self._comparison = facts.compare(*(it.values[0] for it in self.outputs))
        self.outputs_differ = bool(self._comparison.differing)

    def verdict(self, roles: Sequence[str]) -> Rich:
        """The two outputs as text, with =, ≈ or ≠ between them."""
        found = self._comparison
        one, other = (
            arithmetic.vector([*map(found.notation, it.values[0])], role, room=3)
            for it, role in zip(self.outputs, roles, strict=True)
        )
        return rich(one, f"   {'≠' if found.differing else '=' if found.exact else '≈'}   ", other)
