"""Two clues make four sentences. Here they are points in a plane that a neuron cuts in two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from attnviz.core import ACTIVATIONS
from attnviz.lesson.computed.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Rich, joined, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.clues import Clues

BIAS = -1.5  # of the made-up neuron, which scores a point for each clue
SURE = 0.8  # a word's chance
CLEAR = 0.1  # a step, as a share of the totals' range
HAS = np.array([*product((0, 1), repeat=2)])  # whether each corner has the first and second clue


@dataclass(frozen=True, eq=False)
class Square:
    """The sentences with neither clue, only the second, only the first, and both, in that order.

    Each row of `points` holds a neuron's total, and then the first clue's count less the second's.
    `shift` is added to every total, while a bias is brought in.
    """

    points: Table
    shift: float = 0
    is_made_up: bool = False

    @property
    def totals(self) -> Table:
        totals = self.points.values[:, 0] + self.shift
        if self.is_made_up:
            return Table.of(totals.round(1), self.points.rows, short=True)
        return Table.of(totals, self.points.rows)

    def passed(self, activation: str) -> Table:
        """What the neuron passes on for each sentence."""
        return self.totals.but(values=ACTIVATIONS[activation](self.totals.values))

    def towards(self, other: "Square", share: float) -> "Square":
        """A square whose corners have gone a share of the way to another's."""
        return Square(self.points.towards(other.points, share))

    def biased(self, share: float) -> "Square":
        """The made-up square, with only a share of its bias."""
        return replace(self, shift=(share - 1) * BIAS)


def bias(share: float = 1) -> Number:
    """A share of the made-up neuron's bias."""
    return Notation(1)(round(share * BIAS, 1))


def corners_of(block: Block, clues: Clues) -> list[list[str]]:
    """The training sentence at each corner, up to the followed word, if all four exist."""
    found = {
        tuple(words[i] == clues.sentence[i] for i in clues.places): words[: block.follow + 1]
        for words in block.passage.corpus
    }
    return [found[it] for it in sorted(found)] if len(found) == len(HAS) else []


def lit(words: Sequence[str], clues: Sequence[str]) -> Rich:
    """Some words, with the clues among them in colour."""
    return joined(" ", (token(it, "attended" if it in clues else "ink") for it in words))


def _names(block: Block, clues: Clues) -> list[Rich]:
    first, last = clues.places
    return [lit(it[first : last + 1], clues.words) for it in corners_of(block, clues)]


def made_up_square(block: Block, clues: Clues | None, names: Sequence[Content]) -> Square:
    """The unit square. Without `clues`, the three `names` stand for no clue, one and both."""
    labels = (clues and _names(block, clues)) or [rich(names[n]) for n in HAS.sum(axis=1)]
    points = np.column_stack([HAS.sum(axis=1) + BIAS, HAS @ (1, -1)])
    return Square(Table.of(points, Axis(len(HAS), labels)), is_made_up=True)


def learnt_square(block: Block, clues: Clues, unit: int) -> Square | None:
    """The square with a unit's totals for the four sentences, if each clue clearly raises them."""
    if not (corners := corners_of(block, clues)):
        return None
    totals = np.array([block.but(tokens=it, entries=it).preactivation[-1, unit] for it in corners])
    if min(np.diff(totals.reshape(2, 2), axis=it).min() for it in (0, 1)) < CLEAR * np.ptp(totals):
        return None
    points = np.column_stack([totals, HAS @ (1, -1)])
    return Square(Table.of(points, Axis(len(HAS), _names(block, clues))))


def bystander(block: Block, clues: Clues, rival: str) -> Content:
    """The sentence with neither clue, unless it really does go on with the `rival`."""
    corners = corners_of(block, clues)
    if not corners or any(
        it[: block.follow + 2] == [*corners[0], rival] for it in block.passage.corpus
    ):
        return ""
    return _names(block, clues)[0]


def chances_after_attention(block: Block) -> Table:
    """For each training sentence, the chance that its next word has before the MLP's edit."""
    end, chances = block.follow + 1, []
    for words in block.passage.corpus:
        run = block.but(tokens=words[:end], entries=words[:end])
        chances.append(run.guess(run.middle)[-1, block.vocabulary.index(words[end])])
    return Table.of(chances, role="weight")


def lags_alone(block: Block, clues: Clues) -> bool:
    """Whether attention leaves the answer in doubt for our sentence, and for no other."""
    in_doubt = np.flatnonzero(chances_after_attention(block).values[:, 0] < SURE)
    return [block.passage.corpus[it] for it in in_doubt] == [clues.sentence]
