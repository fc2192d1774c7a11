"""How the size of the streams changes the model's guess, and the steps of one layer norm."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.core.transformer import run, run_block
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis, shown
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import rich, token
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables, NormTables, readable
from attnviz.tables.head import Names

MOST_WORDS = 7
LEAST, MOST = 0.4, 2.0  # by which what attention reads is multiplied
DRIFT = 0.7  # spreads, by which the numbers are supposed to drift
TRIES = 400  # planes
CLEARLY_LARGER = 1.5  # times as long
LONGEST_ANGLE = 3.3  # radians, at which the longest arrow lies, since the stage is wide
NEARLY_ONE = 0.95  # an arrow of this length still seems to reach the unit circle
LEAST_GAP = 1e-3  # a smaller difference is ignored


class SizedReading(NamedTuple):
    """What attention would read, times a `factor` (`raw`), and what it is `given` of that.

    `weights` is the mean of the heads' weights. `guess` holds the chances of the model's usual
    guess and, if another word now leads, of that word.
    """

    factor: Number
    raw: Table
    given: Table
    weights: Table
    guess: Table

    @property
    def top(self) -> Number:
        return self.weights.figure(int(self.weights.values.argmax()))

    @property
    def leader(self) -> int:
        """The row of the `guess` that leads."""
        return self.guess.rows.length - 1


class Numbers(NamedTuple):
    """One vector as a `column`, with the `mean` and the `spread` of its numbers."""

    column: Table
    mean: Table
    spread: Table


class SizeTables:
    """The streams that the chapter normalises, and the model's guess if their size were changed.

    The norm is shown on the streams that enter the block, swollen unless the model is imported.
    `mean` and `spread` are the followed word's.
    """

    def __init__(self, names: Names, block: Block, tables: BlockTables) -> None:
        self._block, self._tables, self._norm = block, tables, block.weights.attention_norm
        streams = tables.x if block.file else tables.x * MOST
        steps = NormTables(names, streams.take(block.follow).but(role="focus"))
        self._every = NormTables(names, streams)
        self.mean, self.spread = steps.mean, steps.spread
        self.new_spread = Table.of([steps.normed.values.std()])
        self.is_flat = bool(steps.rows.values.min() == steps.rows.values.max())
        self._names = readable(Axis.of_words(block.tokens, block.follow, numbered=False), block)
        # What attention usually reads, before any gain and bias.
        self._read = self._norm.steps(block.x).normed if block.model.norm == "pre" else block.x
        self.has_bias = bool(np.any(self._norm.bias))

    @cached_property
    def _plane(self) -> Array:
        """Two directions to project onto: of many tries, those that keep the words most apart."""
        rows = self._every.centred.values[shown(self._names.slots(MOST_WORDS))]
        tries = np.random.RandomState(0).standard_normal((TRIES, rows.shape[-1], 2))
        planes = np.linalg.qr(tries).Q if rows.shape[-1] > 1 else tries
        angles = np.sort(np.angle(rows @ planes @ [1, 1j]))
        gaps = np.diff(angles, append=angles[:, :1] + 2 * np.pi).min(axis=1)
        return np.asarray(planes[gaps.argmax()])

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

    def growth(self, count: int) -> Table:
        """Each stream's size at the start, and after each of so many additions like attention's."""
        grown = self._block.x + np.arange(count + 1)[:, None, None] * self._block.attended
        return Table.of(np.sqrt(np.mean(grown**2, axis=2)).T, self._names)

    def grows(self, count: int) -> bool:
        """Whether the largest stream is clearly larger after `count` additions than after one."""
        sizes = self.growth(count).values.max(axis=0)
        return bool(sizes[-1] > CLEARLY_LARGER * sizes[1])

    def longest_read(self, factor: float) -> float:
        """The longest arrow that a `reading` has, up to this factor."""
        return max(1.0, factor * float(np.sqrt(np.mean(self._read**2, axis=1)).max()))

    def reading(self, factor: float, normed: float = 0) -> SizedReading:
        """Run the model with what attention reads times a `factor`.

        `normed` brings the norm in, from 0 to 1. Any gain and bias come afterwards.
        The streams themselves keep their size.
        """
        block, norm, is_pre = self._block, self._norm, self._block.model.norm == "pre"
        raw = factor * self._read
        given = raw + normed * (norm.steps(raw).normed - raw)
        # Under "post", a block's attention reads just what it is handed.
        read = given * norm.gain + norm.bias if is_pre else given
        steps = run_block(replace(block.model, norm="post"), block.weights, read)
        weights = np.mean([head.weights[block.follow] for head in steps.heads], axis=0)
        return SizedReading(
            Notation()(round(factor, 2)),
            Table.of(raw),
            Table.of(given),
            Table.of(weights, self._names, role="weight"),
            self._guess_after(steps.attended),
        )

    def _guess_after(self, edit: Array) -> Table:
        """The chances of the usual guess and of any new leader, if attention made this edit."""
        block = self._block
        edited = replace(block.weights, w_o=0 * block.weights.w_o, b_o=edit)
        blocks = [edited, *block.model.blocks[block.passage.layer + 1 :]]
        output = run(replace(block.model, blocks=blocks), block.x)[-1].output
        chances, usual = block.guess(output[[block.follow]])[0], block.logits[block.follow].argmax()
        words = [usual, chances.argmax()][: 2 if chances.max() > chances[usual] + LEAST_GAP else 1]
        labels = [rich(token(block.vocabulary[it])) for it in words]
        return Table.of(chances[words], Axis(len(words), labels), role="weight")

    def differ_once_normed(self, *factors: float) -> bool:
        """Whether streams of these sizes still differ clearly after the norm, due to epsilon."""
        readings = [self._norm.steps(factor * self._block.x).normed for factor in factors]
        return bool(np.ptp(readings, axis=0).max() > LEAST_GAP)
