"""The score of two words at any places, with positions added as waves or applied as rotations."""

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
GOLDEN_ANGLE = 2.4  # radians, which scatters directions evenly
STEPS = 40  # along a line of scores


class Places(NamedTuple):
    """Where the query's word and the key's word stand. They count from 0, and need not be whole."""

    query: float
    key: float

    def moved(self, both: float, query: float = 0) -> "Places":
        """Move both words along by `both`, and the query's word by `query` more."""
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

    def pair(self, n: int) -> "Match":
        """Just one pair of the query's numbers and of the key's."""
        both = np.vstack([self.q.values, self.k.values])
        return _match(self.places, both[:, 2 * n : 2 * n + 2])


class RopeTables:
    """The last word's query and an earlier word's key, in the head that weighs that pair most.

    The head is in the first block, where a query and a key depend only on a word and its place.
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
        """The query and the key, with learnt position vectors or waves added to their words."""
        if (learnt := self._block.model.places) is None:
            positions = position_waves(places, self._block.x.shape[1])
        else:  # between two places, a word has a blend of their vectors
            known = np.arange(len(learnt))
            positions = np.column_stack([np.interp(places, known, column) for column in learnt.T])
        return _match(places, self._vectors(positions))

    def turned(self, places: Places) -> Match:
        """The query and the key, each rotated according to its place."""
        return _match(places, rotate(self._unturned, places))

    def _vectors(self, waves: Array | float = 0) -> Array:
        block = self._block
        x = block.embedded[self._rows] + waves
        read = block.weights.attention_norm(x) if block.model.norm == "pre" else x
        q, k, _ = block.weights.project(read, self.head)
        both = np.array([q[0], k[1]])
        return np.pad(both, [(0, 0), (0, int(block.head.d_k == 1))])  # a rotation needs two numbers

    @cached_property
    def _unturned(self) -> Array:
        """The query and the key before rotation.

        For a model without RoPE they are made up, so that `turned` starts at the same score as
        `waved`.
        """
        if self.is_rotary:
            return self._vectors()
        _, q, k = self.waved(self.places)
        return rotate(np.vstack([q.values, k.values]), -np.array(self.places))


def journey(match: Callable[[Places], Match], start: Places, stop: Places) -> list[Match]:
    """The matches at evenly spaced places from `start` to `stop`."""
    return [match(Places(*places)) for places in np.linspace(start, stop, STEPS + 1).tolist()]


def changes(matches: list[Match]) -> bool:
    """Whether the scores of the matches differ, as they are printed."""
    return len({match.score.figure(0).printed for match in matches}) > 1


def longest(matches: list[Match]) -> float:
    """The length of the longest query or key, counting only the two numbers that are drawn."""
    return max(float(np.hypot(*it.values[0, :2])) for _, q, k in matches for it in (q, k))


def degrees(width: int) -> Table:
    """How far each pair of a query's numbers turns for one place."""
    return Table.of(np.degrees(rotary_angles(1, width)[0]), decimals=0)


def hands(places: Places, width: int) -> Match:
    """A made-up query and key of this width, turned for their places as a real head's are.

    Unturned, each pair of the key points the same way as that of the query, so the angle between
    them shows only the turn. Their lengths, 1 and 0.8, are only for the picture.
    """
    angles = GOLDEN_ANGLE * np.arange(width // 2)
    numbers = np.column_stack([np.cos(angles), np.sin(angles)]).ravel()
    return _match(places, rotate(numbers * np.array([[1], [0.8]]), places))


def _match(places: Places, vectors: Array) -> Match:
    return Match(places, Table.of(vectors[:1], role="query"), Table.of(vectors[1:], role="key"))
