"""One flat view of the stream among the words that compete for the guess."""

import numpy as np

from attnviz.core import Array
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.rich import rich
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables

REACH = 0.52  # of the stream's longest arrow, beside the distance of the farthest word


class GuessView:
    """The plane through three words, which are the rows of `words`.

    They are the final favourite, its rival after attention, and the favourite before attention.
    The plane holds the differences between the three, so an arrow on it ranks them as the
    whole vector does. All arrows are stretched alike, since the guess goes by their direction.
    Without `with_mlp` the stretch suits attention alone, whose edit the MLP's may dwarf.
    A plane that is tilted to hold a final vector, `facing`, shows its logits in true proportion.
    """

    def __init__(
        self,
        block: Block,
        tables: BlockTables,
        *,
        with_mlp: bool = True,
        facing: Table | None = None,
    ) -> None:
        self._block, follow = block, block.follow
        self.places = [int(block.logits[follow].argmax())]
        for stream in (block.middle, block.x):
            ranking = np.argsort(-block.guess(stream)[follow], kind="stable").tolist()
            self.places += [it for it in ranking if it not in self.places][:1]
        words = block.model.output_vectors[self.places]
        if block.model.norm == "pre" and not block.file:  # a plain norm cannot see their means
            words = words - words.mean(axis=1, keepdims=True)
        self._axes = _axes_through(words)
        if facing:
            self._axes = _tilted(self._axes, facing.values[:, 0])
        labels = [tables.vocabulary.labels[it] for it in self.places]
        labels = [rich(it, key=("viewed", i)) for i, it in enumerate(labels)]
        names = Axis(len(labels), labels)
        self.words = Table.of(words @ self._axes, names)
        self._radius = REACH * (_longest(self.words.values) or 1)
        streams = [block.x, block.x + block.piece(0), tables.first_sum.values, block.middle]
        streams += [tables.second_sum.values, block.output] * with_mlp
        stops = [it[follow] for it in streams]
        seen = self._seen(np.array(stops))
        self._stretch = self._radius / (_longest(seen) or 1)
        self.stops = Table.of(seen * self._stretch)
        # The stops without the second, which has only one head's edit and so is partway there.
        self.rests = np.delete(self.stops.values, 1, axis=0)

    def _seen(self, rows: Array) -> Array:
        """The part of the last norm that keeps sums as sums, and then the shadow."""
        model = self._block.model
        if model.norm == "pre":
            rows = model.last_norm.steps(rows).centred * model.last_norm.gain
        return rows @ self._axes

    def flat(self, column: Table) -> Table:
        """A vector of the stream, or an edit to it, as a table of one row of two numbers."""
        return Table.of(self._seen(column.values.T) * self._stretch, role=column.role)

    def final(self, column: Table) -> Table:
        """The same for a vector that has been through the last norm."""
        seen = column.values.T @ self._axes
        return Table.of(seen * self._radius / (_longest(seen) or 1), role=column.role)

    def feet(self, arrow: Table) -> Table:
        """Where each of the `words` falls on the line of an arrow."""
        along = arrow.values[0] / (_longest(arrow.values) or 1)
        return Table.of(np.outer(self.words.values @ along, along))

    def is_between(self, column: Table) -> bool:
        """Whether a vector points into the angle between the favourite and its rival."""
        pair = self.words.values[:2]
        if len(pair) < 2 or np.isclose(np.linalg.det(pair), 0):
            return False
        shares = np.linalg.solve(pair.T, self.flat(column).values[0])
        return bool(shares.min() > shares.max() / 3 > 0)

    def pushes_from_rival(self, edit: Table) -> bool:
        """Whether an edit points away from the rival, and more so than from the favourite."""
        reach = self.words.values @ self.flat(edit).values[0]
        return len(reach) > 1 and bool(reach[1] < min(0, reach[0]))


def _longest(rows: Array) -> float:
    return float(np.linalg.norm(rows, axis=1).max())


def _axes_through(words: Array) -> Array:
    """Two columns at right angles: from the last word to the first, and away from the second."""
    width = words.shape[1]
    if width == 1:
        return np.array([[1.0, 0.0]])
    second = words[0] - words[1] if len(words) > 2 else words[0]
    axes, lengths = np.linalg.qr(np.column_stack([words[0] - words[-1], second]))
    return np.asarray(axes * np.where(lengths.diagonal() < 0, -1, 1))


def _tilted(axes: Array, vector: Array) -> Array:
    """Axes turned as little as they can be, so that a vector lies in their plane."""
    shadow = vector @ axes
    if not shadow.any():
        return axes
    along = shadow / np.linalg.norm(shadow)
    return np.asarray(axes + np.outer(vector / np.linalg.norm(vector) - axes @ along, along))
