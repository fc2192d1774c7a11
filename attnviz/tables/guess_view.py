"""Draws the stream and the words that compete for the guess on one plane."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from attnviz.core import Array
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.rich import rich
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables

REACH = 0.72  # the length of the stream's longest arrow, as a share of the farthest word's
WORD_REACH = 0.6  # how much of the way to each word the map has room for
DWARFS = 1.5  # an arrow that is so many times as long as another dwarfs it
NEAR = np.radians(15)  # an arrow this close to a border is near it


class GuessView:
    """Projects the stream onto a plane chosen from the output vectors of up to three `words`.

    The words are the final favourite, the best other word after attention, and the best remaining
    word before attention. The plane contains their differences, so a projected vector ranks the
    three as the whole vector does, apart from any bias in the last norm.

    Arrows are not to scale with the words: all are stretched by one factor to fit the picture. With
    `with_mlp` false that factor ignores the MLP's edit, if it would dwarf attention's.
    """

    def __init__(self, block: Block, tables: BlockTables, *, with_mlp: bool = True) -> None:
        self._block, self._tables, follow = block, tables, block.follow
        self.places = [int(block.logits[follow].argmax())]
        for stream in (block.middle, block.x):
            ranking = np.argsort(-block.guess(stream)[follow], kind="stable").tolist()
            self.places += [it for it in ranking if it not in self.places][:1]
        words = block.model.output_vectors[self.places]
        if block.model.norm == "pre" and not block.file:  # their means add nothing to a logit
            words = words - words.mean(axis=1, keepdims=True)
        self._axes, self._first_word = _axes_through(words), words[0]
        labels = [tables.vocabulary.labels[it] for it in self.places]
        labels = [rich(it, key=("viewed", i)) for i, it in enumerate(labels)]
        names = Axis(len(labels), labels)
        self.words = Table.of(words @ self._axes, names)
        self._radius = REACH * (_longest(self.words.values) or 1)
        streams = [block.x, tables.first_sum.values, block.middle]
        later = [tables.second_sum.values, block.output]
        projected = self._projected(np.array([it[follow] for it in streams + later]))
        if not with_mlp and _longest(projected) > DWARFS * _longest(projected[: len(streams)]):
            projected = projected[: len(streams)]
        self._stretch = self._radius / (_longest(projected) or 1)
        self.rests = Table.of(projected * self._stretch)

    def _projected(self, rows: Array) -> Array:
        """Centre the rows and apply the gain as the last norm would, and project them.

        The norm's division and bias are left out, so that arrows still add up tip to tail.
        """
        model = self._block.model
        if model.norm == "pre":
            rows = model.last_norm.steps(rows).centred * model.last_norm.gain
        return rows @ self._axes

    def flat(self, column: Table) -> Table:
        """Project a vector of the stream, or an edit to it, to one row of two numbers."""
        return Table.of(self._projected(column.values.T) * self._stretch, role=column.role)

    def route(self, columns: Sequence[Table]) -> Table:
        """Project several vectors, to a row each."""
        return Table.of(np.vstack([self.flat(it).values for it in columns]))

    def circling(self, turns: float) -> Table:
        """The stream's last point, carried round an oval that keeps within reach of the `rests`."""
        end = complex(*self.rests.values[-1])
        turned = end * np.exp(2j * np.pi * turns)
        point = np.array([turned.real, turned.imag])
        known = np.vstack([self.rests.values, WORD_REACH * self.words.values, (0, 0)])
        reach = np.where(point < 0, -known.min(axis=0), known.max(axis=0))
        inside = point / (abs(end) or 1) * reach
        return Table.of([point + (inside - point) * min(1, 2 * abs(np.sin(np.pi * turns)))])

    def final(self, column: Table) -> Table:
        """Project a vector that has been through the last norm, and give it a fixed length."""
        projected = column.values.T @ self._axes
        return Table.of(projected * self._radius / (_longest(projected) or 1), role=column.role)

    def words_against(self, final: Table) -> Table:
        """The `words`, slid along a final vector so that they reach as far along it as they score.

        The plane leaves out a part of each dot product, which is the same for all the words.
        """
        whole = final.values[:, 0]
        flat = whole @ self._axes
        left_out = self._first_word @ whole - self.words.values[0] @ flat
        return self.words.but(values=self.words.values + left_out * flat / (flat @ flat or 1))

    def guess(self, column: Table) -> Table:
        """The chances of the `words`, among all that the model knows, if a vector were read out."""
        t, follow = self._tables, self._block.follow
        rows = t.x.values.copy()
        rows[follow] = column.values[:, 0]
        return t.guess(t.x.but(values=rows)).across(follow).take(self.places)

    def regions(self) -> dict[int, tuple[float, float]]:
        return regions_of(self.words.values)

    def winner(self, column: Table) -> int:
        """The row of the word in whose region a vector lies."""
        return int((self.words.values @ self.flat(column).values[0]).argmax())

    def lead(self, column: Table) -> float:
        """The angle by which a vector is on the favourite's side of its border with the rival."""
        gap, arrow = self.words.values[0] - self.words.values[:2][-1], self.flat(column).values[0]
        lengths = float(np.linalg.norm(gap) * np.linalg.norm(arrow))
        return float(np.arcsin(np.clip(gap @ arrow / (lengths or 1), -1, 1)))

    def is_between(self, column: Table) -> bool:
        """Whether a vector lies in the favourite's region, but near that of the rival."""
        return self.winner(column) == 0 and 1 in self.regions() and 0 < self.lead(column) < NEAR

    def stops_short(self, start: Table, push: Table, other: Table) -> bool:
        """Whether two pushes from the favourite's region both lean towards the rival, and only the
        `other` goes far enough to reach it.
        """
        leans = (self.words.values @ self.flat(it).values[0] for it in (push, other))
        ends = [self.winner(it) for it in (start, start + push, start + other)]
        return ends == [0, 0, 1] and all(it.argmax() == 1 for it in leans)

    def pushes_from_rival(self, edit: Table) -> bool:
        """Whether an edit, as drawn, points away from the rival, more than from the favourite."""
        reach = self.words.values @ self.flat(edit).values[0]
        return len(reach) > 1 and bool(reach[1] < min(0, reach[0]))


def feet_of(points: Table, arrow: Table) -> Table:
    """The place on an arrow's line that is nearest to each of some points."""
    along = arrow.values[0] / (_longest(arrow.values) or 1)
    return Table.of(np.outer(points.values @ along, along))


def regions_of(words: Array) -> dict[int, tuple[float, float]]:
    """For each of the `words` that wins anywhere, the angles between which it does.

    Two words tie along the line through the origin that is square to their difference.
    """
    apart = [one - other for one, other in permutations(words, 2) if (one != other).any()]
    ties = np.unique([np.arctan2(x, -y) for x, y in apart] or [0.0])
    ends = np.append(ties, ties[0] + 2 * np.pi)
    middles = (ends[:-1] + ends[1:]) / 2
    winners = (words @ [np.cos(middles), np.sin(middles)]).argmax(axis=0)
    borders = np.flatnonzero(winners != np.roll(winners, 1)).tolist() or [0]
    starts = [*ties[borders], ties[borders[0]] + 2 * np.pi]
    return {int(winners[it]): (starts[n], starts[n + 1]) for n, it in enumerate(borders)}


def _longest(rows: Array) -> float:
    return float(np.linalg.norm(rows, axis=1).max())


def _axes_through(words: Array) -> Array:
    """Two perpendicular unit columns that span the differences between the words.

    The first points away from the second word, and the other from the last word to the first word.
    """
    width = words.shape[1]
    if width == 1:
        return np.array([[1.0, 0.0]])
    second = words[0] - words[1] if len(words) > 2 else words[0]
    axes, lengths = np.linalg.qr(np.column_stack([words[0] - words[-1], second]))
    return np.asarray(axes * np.where(lengths.diagonal() < 0, -1, 1))[:, ::-1]
