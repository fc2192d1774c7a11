"""The chance that a real model gave to each token of a text, and its surprise there."""

import math

import numpy as np

from attnviz.core import Array
from attnviz.core.next_token import surprise
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.tables import Table


class LossTables:
    """Row i is for token i, and the last row is for the answer. Nothing guesses the first token."""

    def __init__(self, inspection: Inspection) -> None:
        self._losses = inspection.losses
        self.surprises = Table.of([0, *inspection.losses_with_answer])
        self.chances = Table.of(np.exp(-self.surprises.values))

    def cost(self, place: int) -> Number:
        return printed_cost(self.surprises.values[place, 0])

    @property
    def loss(self) -> Number:
        """The mean over the prompt, which needs two tokens or more."""
        return printed_cost(float(np.mean(self._losses)))


def printed_cost(cost: float) -> Number:
    return Notation(2 if 0 < cost < 0.95 else 1)(cost)


def cost_of(chance: float) -> Number:
    return printed_cost(float(surprise(chance)))


def cost_curve(dearest: float) -> Array:
    """Points of chance and cost, from a cost of 0 to the dearest."""
    chances = np.geomspace(1, math.exp(-dearest), 80)
    return np.column_stack([chances, surprise(chances)])
