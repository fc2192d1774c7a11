"""How the size of the streams changes a head's weights, and the steps of one layer norm."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from attnviz.core import Array, attention
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis, shown
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables, NormTables, readable
from attnviz.tables.head import Names

MOST_WORDS = 7
DRIFT = 0.7  # spreads, by which the numbers are supposed to drift
TRIES = 400  # planes
CLEARLY_LARGER = 1.5  # times as long
LONGEST_ANGLE = 3.3  # radians, at which the longest arrow lies, since the stage is wide
NEARLY_ONE = 0.95  # an arrow of this length still seems to reach the unit circle
LEAST_GAP = 1e-3  # a smaller difference is ignored, even if it changes how a number rounds


class SizedReading(NamedTuple):
    """The streams times a `factor` (`raw`), the head's input (`given`), and its `weights`."""

    factor: Number
    raw: Table
    given: Table
    weights: Table

    @property
    def top(self) -> Number:
        return self.weights.figure(int(self.weights.values.argmax()))


class Numbers(NamedTuple):
    """One vector as a `column`, with the `mean` and the `spread` of its numbers."""

    column: Table
    mean: Table
    spread: Table


class SizeTables:
    """The streams that the chapter resizes and normalises, and a head that reads them.

    They are the streams after attention has added to them, since a norm reads those under both
    "pre" and "post". An imported model uses the streams that enter the block instead, because its
    learnt norm suits only those. Its head reads them normalised, at about the size that it expects.

    `mean` and `spread` are the followed word's. `head` is the head whose top weight is smallest, so
    that a change of size shows most.
    """

    def __init__(self, names: Names, block: Block, tables: BlockTables) -> None:
        self._block, self._tables, self._norm = block, tables, block.weights.attention_norm
        self._streams = tables.x if block.file else tables.first_sum
        steps = NormTables(names, self._streams.take(block.follow).but(role="focus"))
        self._every = NormTables(names, self._streams)
        if block.file:
            self._streams = tables.norms[0].normed
        self.mean, self.spread = steps.mean, steps.spread
        self.new_spread = Table.of([steps.normed.values.std()])
        self.is_flat = bool(steps.rows.values.min() == steps.rows.values.max())
        self._names = readable(Axis.of_words(block.tokens, block.follow, numbered=False), block)
        self.has_bias = bool(np.any(self._norm.bias))
        normed = self._norm(self._streams.values)
        self.head = min(range(len(block.heads)), key=lambda it: self._weights(normed, it).max())
        self._words = self._streams.rows
        if block.file:  # its text is long, and the word that takes the weight has to be seen
            tops = (
                int(self._weights(it, self.head).argmax())
                for it in (self._streams.values * 2, normed)
            )
            self._words = replace(self._words, prefer=[*tops, *self._words.prefer])

    @cached_property
    def _plane(self) -> Array:
        """Two directions to project onto: of many tries, those that keep the words most apart.

        That counts both as they are, and as attention's edits would leave them.
        """
        words = shown(self._names.slots(MOST_WORDS))
        rows = np.array([it.values[words] for it in (self._every.rows, self._tables.attended)])
        rows = rows - rows.mean(axis=-1, keepdims=True)
        tries = np.random.RandomState(0).standard_normal((TRIES, rows.shape[-1], 2))
        planes = np.linalg.qr(tries).Q if rows.shape[-1] > 1 else tries
        angles = np.sort(np.angle(rows @ planes[:, None] @ [1, 1j]))
        now, later = np.diff(angles, append=angles[..., :1] + 2 * np.pi).min(axis=-1).T
        return np.asarray(planes[(now**2 * later).argmax()])

    def arrows(self, streams: Table) -> Table:
        """Each word's vector as a flat arrow, as long as the root mean square of its numbers.

        Its direction is that of its shadow on one plane, which is the same for any `streams`.
        """
        longest = int(self._every.rows.values.std(axis=1).argmax())
        rows = np.vstack([streams.values, self._every.normed.values[longest]])
        angles = np.angle((rows - rows.mean(axis=1, keepdims=True)) @ self._plane @ [1, 1j])
        angles = angles[:-1] - angles[-1] + LONGEST_ANGLE
        lengths = np.sqrt(np.mean(streams.values**2, axis=1, keepdims=True))
        return Table.of(lengths * np.column_stack([np.cos(angles), np.sin(angles)]), self._names)

    def partway(self, way: float) -> Table:
        """Every stream: as it is at -1, drifted upwards at 0, centred at 1, and divided at 2."""
        rows, drift = self._every.rows, DRIFT * self.spread.values[0, 0]
        steps = rows, rows.but(values=rows.values + drift), self._every.centred, self._every.normed
        done = min(int(way + 1), 2)
        return steps[done].towards(steps[done + 1], way + 1 - done)

    def numbers(self, way: float) -> Numbers:
        """The followed word's numbers, `partway` through the norm."""
        column = self.partway(way).across(self._block.follow)
        # They are parts of one table, so that a mean near zero is printed as the spread is.
        both = Table.of([column.values.mean() if way < 1 else 0, column.values.std()])
        return Numbers(column, both.take(0), both.take(1))

    @property
    def falls_short(self) -> bool:
        """Whether some word's numbers are so close that the norm leaves their spread below 1."""
        return bool(self._every.normed.values.std(axis=1).min() < NEARLY_ONE)

    def grown(self, count: float) -> Table:
        """Every stream, after so many additions like attention's."""
        return self._tables.x + self._tables.attended * count

    def grows(self, count: int) -> bool:
        """Whether the longest arrow is clearly longer after `count` additions than after one."""
        once, last = (np.linalg.norm(self.grown(it).values, axis=1).max() for it in (1, count))
        return bool(last > CLEARLY_LARGER * once)

    def reading(self, factor: float, normed: float = 0) -> SizedReading:
        """The head's weights for the streams times `factor`. `normed` fades the norm in, 0 to 1."""
        raw = self._streams * factor
        given = raw.towards(raw.but(values=self._norm(raw.values)), normed)
        weights = Table.of(self._weights(given.values, self.head), self._words, role="weight")
        return SizedReading(Notation()(round(factor, 2)), raw, given, weights)

    def differ_once_normed(self, *factors: float) -> bool:
        """Whether streams of these sizes still print differently after the norm, due to epsilon."""
        readings = [self.reading(factor, 1) for factor in factors]
        rows = [it.given.row(self._block.follow) for it in readings]
        printed = [[*row, *it.weights.column()] for row, it in zip(rows, readings, strict=True)]
        gap = np.ptp([it.given.values for it in readings], axis=0).max()
        is_seen = len({tuple(figure.text for figure in each) for each in printed}) > 1
        return is_seen and bool(gap > LEAST_GAP)

    def _weights(self, streams: Array, head: int) -> Array:
        it, (q, k, v) = self._block.passage, self._block.weights.project(streams, head)
        read = attention(q, k, v, causal=it.causal, sharpness=it.sharpness, scale=it.scale)
        weights: Array = read.weights[self._block.follow]
        return weights
