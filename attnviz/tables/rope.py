"""The score of two words wherever they stand: with positions added as waves, or made as turns."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from attnviz.core import Array, position_waves, rotary_angles, rotate
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table

MOST_WORDS = 5  # of the sentence's end that are shown
GAPS = (3, 2, 4, 1)  # places between the two words: the first of these that makes them differ
STEPS = 40  # along a line of scores


class Places(NamedTuple):
    """Where the query's word and the key's word stand. They count from 0, and need not be whole."""

    query: float
    key: float

    def moved(self, both: float, query: float = 0) -> "Places":
        return Places(self.query + both + query, self.key + both)

    @property
    def middle(self) -> float:
        return (self.query + self.key) / 2

    @property
    def is_gap_whole(self) -> bool:
        return float(round(self.query - self.key, 2)).is_integer()

    @property
    def gap(self) -> Number:
        return Notation(1, short=True)(round(self.query - self.key, 1))


class Match(NamedTuple):
    """A query and a key, as one row each, and their dot product."""

    places: Places
    q: Table
    k: Table

    @property
    def score(self) -> Table:
        return self.q @ self.k.transposed


class RopeTables:
    """The last word's query and an earlier word's key, in the head that weighs that pair most.

    It is a head of the first block, where a query and a key depend only on a word and its place.
    """

    def __init__(self, block: Block) -> None:
        block = block.but(layer=0)
        self._block, last = block, len(block.tokens) - 1
        gaps = [min(it, last) for it in GAPS]
        gap = next((it for it in gaps if block.tokens[last - it] != block.tokens[last]), gaps[0])
        self._rows = [last, last - gap]
        self.head = int(np.argmax([head.weights[*self._rows] for head in block.heads]))
        self.words = Axis.of_words(block.tokens[-MOST_WORDS:], None, numbered=False)
        self.places = Places(self.words.length - 1, self.words.length - 1 - gap)
        self.is_rotary = block.model.positions == "rope"

    def waved(self, places: Places) -> Match:
        """With each place's waves added to its word, or else the stamp that the model learnt."""
        if (learnt := self._block.model.places) is None:
            stamps = position_waves(places, self._block.x.shape[1])
        else:  # between two places, a word has a blend of their stamps
            known = np.arange(len(learnt))
            stamps = np.column_stack([np.interp(places, known, column) for column in learnt.T])
        return _match(places, self._vectors(stamps))

    def turned(self, places: Places) -> Match:
        """With the query and the key each turned by its place."""
        return _match(places, rotate(self._unturned, places))

    def _vectors(self, waves: Array | float = 0) -> Array:
        block = self._block
        x = block.embedded[self._rows] + waves
        read = block.weights.attention_norm(x) if block.model.norm == "pre" else x
        q, k, _ = block.weights.project(read, self.head)
        both = np.array([q[0], k[1]])
        return np.pad(both, [(0, 0), (0, int(block.head.d_k == 1))])  # it takes two numbers to turn

    @cached_property
    def _unturned(self) -> Array:
        """For a model without turns, these are chosen so that both ways start at the same score."""
        if self.is_rotary:
            return self._vectors()
        _, q, k = self.waved(self.places)
        return rotate(np.vstack([q.values, k.values]), -np.array(self.places))


def journey(match: Callable[[Places], Match], start: Places, stop: Places) -> list[Match]:
    """The matches all along the way from some places to others."""
    return [match(Places(*places)) for places in np.linspace(start, stop, STEPS + 1).tolist()]


def changes(matches: list[Match]) -> bool:
    """Whether their scores differ, as they are printed."""
    return len({match.score.figure(0).printed for match in matches}) > 1


def longest(matches: list[Match]) -> float:
    """The length of the longest of their arrows, which show two numbers each."""
    return max(float(np.hypot(*it.values[0, :2])) for _, q, k in matches for it in (q, k))


def degrees(width: int) -> Table:
    """How far each pair of a query's numbers turns for one place."""
    return Table.of(np.degrees(rotary_angles(1, width)[0]), decimals=0)


def hands(places: Places, width: int, pair: int) -> Match:
    """How one pair of a query and of a key are turned, if both start along the first axis."""
    angles = rotary_angles(places, width)[:, pair]
    return _match(places, np.column_stack([np.cos(angles), np.sin(angles)]) * [[1], [0.8]])


def _match(places: Places, vectors: Array) -> Match:
    return Match(places, Table.of(vectors[:1], role="query"), Table.of(vectors[1:], role="key"))
