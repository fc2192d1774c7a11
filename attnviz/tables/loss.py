"""The chance that a real model gave to each token of a text, and its surprise there."""

import math

import numpy as np

from attnviz.core import Array, softmax
from attnviz.core.next_token import surprise
from attnviz.lesson.measured.inspection import Inspection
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


class ToyHead:
    """A head with one number to learn: its `strength`, which is the score of the token at `sought`.

    The other tokens score 0. The head predicts the token that it looks at, so its `weights` are
    also its chances. `point` holds its strength and its surprise, and `slope` is the gradient.
    """

    def __init__(self, length: int, sought: int, strength: float = 0) -> None:
        self._length, self._sought, self.strength = length, sought, strength
        self.weights = Table.of(softmax(strength * np.eye(length)[sought]))
        chance = float(self.weights.values[sought, 0])
        self.cost, self.point = cost_of(chance), (strength, float(surprise(chance)))
        self.slope = chance - 1

    def after(self, steps: int) -> "ToyHead":
        """The same head after so many steps of gradient descent."""
        head = self
        for _ in range(steps):
            head = ToyHead(self._length, self._sought, head.strength - head.slope)
        return head


def toy_curve(length: int, strongest: float) -> Array:
    """Points of a toy head's strength and its surprise, from a strength of 0 to the strongest."""
    strengths = np.linspace(0, strongest, 60)
    return np.column_stack([strengths, np.log1p((length - 1) * np.exp(-strengths))])


def printed_cost(cost: float) -> Number:
    return Notation(2 if 0 < cost < 0.95 else 1)(cost)


def cost_of(chance: float) -> Number:
    """The surprise at a token that was given this chance, as it is printed."""
    return printed_cost(float(surprise(chance)))


def cost_curve(dearest: float) -> Array:
    """Points of chance and surprise, from a surprise of 0 up to `dearest`."""
    chances = np.geomspace(1, math.exp(-dearest), 80)
    return np.column_stack([chances, surprise(chances)])
