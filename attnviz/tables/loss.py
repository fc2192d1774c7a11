"""The chance that a real model gave to each token of a text, and its surprise there."""

import math

import numpy as np

from attnviz.core import Array
from attnviz.core.next_token import surprise
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.small_model import SmallModel, Snapshot
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table

MOST_ZEROS = 32


class LossTables:
    """The model's surprise at each token of the prompt, and the chance that it gave to each.

    Row i is for token i, and the last row is for the answer. Row 0 is only a filler, since nothing
    predicts the first token.
    """

    def __init__(self, inspection: Inspection) -> None:
        self._losses = inspection.losses
        self.surprises = Table.of([0, *inspection.losses_with_answer])
        self.chances = Table.of(np.exp(-self.surprises.values))

    def cost(self, place: int) -> Number:
        """The surprise at one token, as it is printed."""
        return printed_cost(self.surprises.values[place, 0])

    @property
    def zeros(self) -> int:
        """How many zeros follow the decimal point in the chance of the whole prompt."""
        return int(sum(self._losses) / math.log(10))

    @property
    def product(self) -> Number | None:
        """That chance, with all of its zeros, unless it has too many to write out."""
        if self.zeros > MOST_ZEROS:
            return None
        return Notation(max(5, self.zeros + 1))(math.exp(-sum(self._losses)))

    @property
    def loss(self) -> Number:
        """The mean surprise over the prompt, which must have two tokens or more."""
        return printed_cost(float(np.mean(self._losses)))


class SnapshotTables:
    """The small model at one step of its training.

    `first` has the first head's weights for each letter of the example. `second` has the second
    head's, but only for the letters of the repeated name, since the others have nothing to copy.
    """

    def __init__(self, model: SmallModel, snapshot: Snapshot) -> None:
        length = len(model.example)
        self.step, self.cost = snapshot.step, Notation(1)(snapshot.surprise)
        self.first, self.second = (
            {i: Table.of(snapshot.pattern(block)[i]) for i in range(start, length)}
            for block, start in enumerate((1, length - len(model.name)))
        )
        self.point = np.array([snapshot.step, snapshot.surprise])
        earlier = [it for it in model.snapshots if it.step <= snapshot.step]
        self.progress = np.array([(it.step, it.surprise) for it in earlier])


def printed_cost(cost: float) -> Number:
    return Notation(2 if 0 < cost < 0.95 else 1)(cost)


def cost_of(chance: float) -> Number:
    """The surprise at a token that was given this chance, as it is printed."""
    return printed_cost(float(surprise(chance)))


def cost_curve(dearest: float) -> Array:
    """Points of chance and surprise, from a surprise of 0 up to `dearest`."""
    chances = np.geomspace(1, math.exp(-dearest), 80)
    return np.column_stack([chances, surprise(chances)])
