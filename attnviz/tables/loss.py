"""The chance that a real model gave to each token of a text, and its surprise there."""

import math

import numpy as np

from attnviz.core import Array
from attnviz.core.next_token import surprise
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.small_model import SmallModel, Snapshot
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table

TENFOLD = math.log(10)  # the surprise that is added when a chance is divided by ten
MOST_RUNGS, NAMED_RUNGS = 40, 6


class LossTables:
    """The model's surprise at each token of the prompt, and the chance that it gave to each.

    Row i is for token i, and the last row is for the answer. Row 0 is only a filler, since nothing
    predicts the first token. A scale that holds them all runs down to the surprise `deepest`.
    """

    def __init__(self, inspection: Inspection) -> None:
        self._losses = inspection.losses
        self.surprises = Table.of([0, *inspection.losses_with_answer])
        self.chances = Table.of(np.exp(-self.surprises.values))
        self._tenfolds = max(3, math.ceil(self.surprises.values.max() / TENFOLD))
        self.deepest = self._tenfolds * TENFOLD

    def cost(self, place: int) -> Number:
        """The surprise at one token, as it is printed."""
        return printed_cost(self.surprises.values[place, 0])

    @property
    def loss(self) -> Number:
        """The mean surprise over the prompt, which must have two tokens or more."""
        return printed_cost(float(np.mean(self._losses)))

    def are_mostly_tiny(self, places: list[int]) -> bool:
        """Whether several of these tokens, and most of them, had a chance of under 1%."""
        return int((self.chances.values[places] < 0.01).sum()) > max(1, len(places) / 2)

    def depth(self, cost: float, stretch: float) -> float:
        """How far down a scale the chance with this surprise lies, from 0 to 1.

        The scale is even in chance at a `stretch` of 0, and even in surprise at 1. In between, it
        is even in a power of the chance.
        """
        power = (1 - stretch) ** 2
        if power == 0:
            return cost / self.deepest
        return math.expm1(-power * cost) / math.expm1(-power * self.deepest)

    def rungs(self, stretch: float) -> list[tuple[float, Content]]:
        """The surprise and the name of each round chance that such a scale marks, from the top."""
        if not stretch:
            named = {0: 100, math.log(2): 50, TENFOLD: 10, self.deepest: 0}
            return [(cost, rich(Notation(0)(it), "%")) for cost, it in named.items()]
        names = [rich(Notation(max(0, n - 2))(100 / 10**n), "%") for n in range(NAMED_RUNGS)]
        steps = range(min(self._tenfolds, MOST_RUNGS) + 1)
        return [(n * TENFOLD, names[n] if n < NAMED_RUNGS else "") for n in steps]


class SnapshotTables:
    """The small model at one step of its training.

    `first` has the first head's weights for each letter that it reads, which is all but the last.
    `second` has the second head's for the last that it reads, and `guess` is its favourite for the
    letter after that.
    """

    def __init__(self, model: SmallModel, cost: float, patterns: Array, guesses: str) -> None:
        asking = len(model.example) - 2
        self.cost, self.surprise = Notation(1)(cost), Table.of([cost])
        self.first = {i: Table.of(patterns[0, i]) for i in range(1, asking + 1)}
        self.second = {asking: Table.of(patterns[1, asking])}
        self.guess = guesses[asking]

    @classmethod
    def of(cls, model: SmallModel, snapshot: Snapshot) -> "SnapshotTables":
        return cls(model, snapshot.surprise, _patterns(snapshot), snapshot.guesses)

    @classmethod
    def at(cls, model: SmallModel, step: float) -> "SnapshotTables":
        """The model at any step, which is a blend of the snapshots on either side."""
        steps = [it.step for it in model.snapshots]
        index, share = divmod(float(np.interp(step, steps, range(len(steps)))), 1)
        pair = model.snapshots[int(index) :][:2]
        shares = [1 - share, share][: len(pair)]
        cost = float(np.average([it.surprise for it in pair], weights=shares))
        patterns = np.average([*map(_patterns, pair)], 0, shares)
        return cls(model, cost, patterns, pair[round(share)].guesses)


def _patterns(snapshot: Snapshot) -> Array:
    return np.array([snapshot.pattern(0), snapshot.pattern(1)])


def printed_cost(cost: float) -> Number:
    return Notation(2 if 0 < cost < 0.95 else 1)(cost)


def cost_of(chance: float) -> Number:
    """The surprise at a token that was given this chance, as it is printed."""
    return printed_cost(float(surprise(chance)))
