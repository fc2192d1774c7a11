"""The numbers of `order`: one word's attention in a sentence, and in the same words shuffled."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from math import factorial, prod

import numpy as np

from attnviz.core import Array, draw_shuffle
from attnviz.lesson.computed.attention import Run
from attnviz.notation.rich import Content
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables

SHUFFLES = 8  # are tried, since one may only swap two copies of a word
MOST_ROUTES = 720  # orders that are drawn: all those of six words, or a sample for more
MILLION = 10**6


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
        self.outputs_differ = bool(facts.compare(*(it.values[0] for it in self.outputs)).differing)


def counted(run: Run) -> dict[str, Content]:
    """How many different sentences the words make, and whether `routes` has `all` of them."""
    length = len(run.tokens)
    orders = factorial(length) // prod(map(factorial, Counter(run.passage.entries).values()))
    return {
        "orders": min(orders, MILLION),
        "countless": orders > MILLION,
        "one_order": orders == 1,
        "all": factorial(length) <= MOST_ROUTES,
    }


def routes(run: Run) -> Array:
    """For many orders, the corners of the followed word's weighted values, laid tip to tail.

    The result is indexed by order and corner, and has the first two numbers of each.
    """
    length, entries = len(run.tokens), run.passage.entries
    orders = (
        map(list, permutations(range(length)))
        if factorial(length) <= MOST_ROUTES
        else (draw_shuffle(seed, length) for seed in range(MOST_ROUTES // length))
    )
    distinct = {(it.index(run.follow), *(entries[i] for i in it)): it for it in orders}
    runs = map(run.reordered, distinct.values())
    steps = np.array([it.head.pieces(it.follow) for it in runs])
    return np.asarray(np.pad(steps, ((0, 0), (1, 0), (0, 1)))[..., :2].cumsum(axis=1))
