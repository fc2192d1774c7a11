"""The chance that a real model gave to each token of a text, and its surprise there."""

import math

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array, softmax
from attnviz.core.next_token import surprise
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table

MOST_ZEROS = 32
UNTRAINED = (2, 2, 0)  # a toy head starts with two useless habits, and without the useful one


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
    """A head with three numbers to learn: the `strengths` of its three habits.

    They are the scores of the first token, of the last token and of the token at `sought`, and the
    other tokens score 0. The head predicts the token that it looks at, so its `weights` are also
    its chances. `slopes` is the gradient of its `surprise` at the sought token.
    """

    def __init__(self, length: int, sought: int, strengths: ArrayLike = UNTRAINED) -> None:
        self._length, self._sought, self.strengths = length, sought, np.array(strengths, float)
        habits = np.eye(length)[[0, -1, sought]]
        chances = softmax(self.strengths @ habits)
        self.weights, self.surprise = Table.of(chances), float(surprise(chances[sought]))
        self.cost, self.slopes = printed_cost(self.surprise), habits @ (chances - habits[-1])

    def turned(self, habit: int, by: float) -> "ToyHead":
        """The same head with one strength raised by hand."""
        return ToyHead(self._length, self._sought, self.strengths + by * np.eye(3)[habit])

    def after(self, steps: float) -> "ToyHead":
        """The same head after so many steps of gradient descent. The last may be part of one."""
        head = self
        for size in np.clip(steps - np.arange(math.ceil(steps)), 0, 1):
            head = ToyHead(self._length, self._sought, head.strengths - size * head.slopes)
        return head

    def progress(self, steps: float) -> Array:
        """A point for each step of gradient descent so far: its number, and the surprise then."""
        return np.array([(n, self.after(n).surprise) for n in (*range(math.ceil(steps)), steps)])


def printed_cost(cost: float) -> Number:
    return Notation(2 if 0 < cost < 0.95 else 1)(cost)


def cost_of(chance: float) -> Number:
    """The surprise at a token that was given this chance, as it is printed."""
    return printed_cost(float(surprise(chance)))


def cost_curve(dearest: float) -> Array:
    """Points of chance and surprise, from a surprise of 0 up to `dearest`."""
    chances = np.geomspace(1, math.exp(-dearest), 80)
    return np.column_stack([chances, surprise(chances)])
