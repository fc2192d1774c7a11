"""How the size of the streams changes a head's weights, and the steps of one layer norm."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from attnviz.core import Array, attention
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables, NormTables, readable
from attnviz.tables.head import Names

CLEARLY_LARGER = 1.5  # times the largest number
FOLLOWED_ANGLE = 0.5  # radians, at which the followed word's arrow is drawn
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


class SizeTables:
    """The streams that the chapter resizes and normalises, and a head that reads them.

    They are the streams after attention has added to them, since a norm reads those under both
    "pre" and "post". An imported model uses the streams that enter the block instead, because its
    learnt norm suits only those. Its head reads them normalised, at about the size that it expects.

    `stream`, `centred` and `normed` are the followed word's, each as one column. `head` is the head
    whose top weight is smallest, so that a change of size shows most.
    """

    def __init__(self, names: Names, block: Block, tables: BlockTables) -> None:
        self._block, self._tables, self._norm = block, tables, block.weights.attention_norm
        self._streams = tables.x if block.file else tables.first_sum
        steps = NormTables(names, self._streams.take(block.follow).but(role="focus"))
        self._every = NormTables(names, self._streams)
        if block.file:
            self._streams = tables.norms[0].normed
        self.mean, self.spread = steps.mean, steps.spread
        self.stream, self.centred, self.normed = (
            it.across(0) for it in (steps.rows, steps.centred, steps.normed)
        )
        self.new_spread = Table.of([self.normed.values.std()])
        self.is_flat = bool(self.stream.values.min() == self.stream.values.max())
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
    def spokes(self) -> tuple[Table, Table]:
        """Each word's centred vector as a flat arrow, before it is divided by its spread and after.

        An arrow's length is the standard deviation of the whole vector. Its direction comes from
        projecting the vector onto the plane that best fits all the normalised vectors.
        """
        steps = self._every
        wide = np.pad(steps.normed.values, [(0, 1), (0, 1)])  # there may be one word, or one number
        projected = wide[:-1] @ np.linalg.svd(wide, full_matrices=False).Vh[:2].T
        angles = np.arctan2(projected[:, 1], projected[:, 0])
        angles += FOLLOWED_ANGLE - angles[self._block.follow]
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        words = Axis.of_words(self._block.tokens, self._block.follow, numbered=False)
        before, after = (
            Table.of(
                directions * it.values.std(axis=1, keepdims=True), readable(words, self._block)
            )
            for it in (steps.centred, steps.normed)
        )
        return before, after

    @property
    def falls_short(self) -> bool:
        """Whether some word's numbers are so close that the norm leaves their spread below 1."""
        return bool(np.linalg.norm(self.spokes[1].values, axis=1).min() < NEARLY_ONE)

    def growing(self, count: int) -> list[Table]:
        """The followed word's vector, and then after each of so many additions like attention's."""
        start, change = (
            it.across(self._block.follow) for it in (self._tables.x, self._tables.attended)
        )
        return [start + change * times for times in range(count + 1)]

    def grows(self, count: int) -> bool:
        """Whether the largest entry is clearly larger after `count` additions than after one."""
        _, once, *_, last = (abs(it.values).max() for it in self.growing(count))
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
