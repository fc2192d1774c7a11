"""The sentence as the model extends it, and what that costs with a cache and without."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from attnviz.core import Array, ModelSizes
from attnviz.lesson.computed.block import WRITTEN, Block
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import rich
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.block import BlockTables, readable
from attnviz.tables.head import Names

ROUNDS = WRITTEN
ARROW = 0.85  # of the way to the word that it points at
STIFFNESS = 0.05  # keeps the words near the origin when all the arrows are parallel
BYTES = 2  # for a number, at half precision
LLAMA_2 = ModelSizes(32000, 4096, 32, 128, 128, 11008, blocks=32, places=4096)  # the 7B model


class Bearings(NamedTuple):
    """Some `words` as points, and the row of each one that is `written`.

    `angles` has a row for each round: the direction of its last word's stream before the block, and
    after it.
    """

    words: Table
    written: list[int]
    angles: Array

    def arrow(self, round_: int, way: float = 1) -> Table:
        """One round's stream, some `way` through the block. Its length is only for the picture."""
        distances = np.linalg.norm(self.words.values, axis=1)
        length = ARROW * max(distances[self.written[round_]], distances.max() / 2)
        tip = length * np.exp(1j * np.interp(way, (0, 1), self.angles[round_]))
        return Table.of([[tip.real, tip.imag]], role="focus")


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

    @cached_property
    def bearings(self) -> Bearings:
        """The written words on one plane, and where each round's stream points on it.

        The plane holds the words' differences, so a vector ranks them there as it really does.
        """
        first, rounds = self.rounds[0], self.rounds[:ROUNDS]
        ranking = np.argsort(-first.logits[-1], kind="stable").tolist()
        places = list(dict.fromkeys([*(it.next_word for it in rounds), *ranking]))[:ROUNDS]
        vectors = first.model.output_vectors[places]
        starts = np.array([it.layers[0].x[-1] for it in rounds])
        starts = first.model.last_norm(starts) if first.model.norm == "pre" else starts
        streams = np.array([*starts, *(it.final.values[-1] for it in self._tables[:ROUNDS])])
        vectors = vectors - vectors.mean(axis=0) * (len(places) > 1)
        vectors, streams = (np.pad(it, [(0, 0), (0, 1)]) for it in (vectors, streams))
        axes = np.linalg.svd(np.pad(vectors, [(0, 1), (0, 0)]), full_matrices=False).Vh[:2].T
        points, angles = vectors @ axes, np.angle(streams @ axes @ [1, 1j])
        angles = np.unwrap(angles.reshape(2, ROUNDS).T)
        written = [places.index(it.next_word) for it in rounds]
        # Moving every word alike changes no ranking, so they are moved in line with the arrows.
        across = np.column_stack([-np.sin(angles[:, 1]), np.cos(angles[:, 1])])
        misses = (across * points[written]).sum(axis=1)
        shift = np.linalg.solve(across.T @ across + STIFFNESS * np.eye(2), across.T @ misses)
        names = Axis(len(places), [rich(first.vocabulary[it]) for it in places])
        return Bearings(Table.of(points - shift, names), written, angles)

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
