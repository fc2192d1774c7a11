"""Which number of a result to ask for, and how near to it an answer must be."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal
from itertools import product
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.export.exercises.rounding import HALF_UNIT, Worked

MOST_ADDED = 4  # decimals. A lesson with fewer is asked for up to so many, where that marks better
WIDEST = 0.025  # tolerance, of an answer up to 1 in size, so that a guess is unlikely to pass
APART = 3  # tolerances, since a mistaken answer is rounded too


class Key(NamedTuple):
    place: int  # in the result
    decimals: int  # that the student is to keep
    answer: Decimal
    tolerance: Decimal
    refused: dict[str, Decimal]  # what each mistake gives, if that is clearly another number

    @property
    def is_tight(self) -> bool:
        return float(self.tolerance) <= WIDEST * max(1, abs(float(self.answer)))


def best_key(result: Worked, mistakes: Mapping[str, Array], fewest: int) -> Key:
    """That which shows up the most mistakes, with the fewest decimals, and is hardest to guess."""
    choices = product(range(fewest, max(fewest, MOST_ADDED) + 1), range(len(result)))
    keys = (_key(result, mistakes, place, decimals) for decimals, place in choices)
    return max(keys, key=_merit)


def _merit(key: Key) -> tuple[bool, int, int, Decimal]:
    return key.is_tight, len(key.refused), -key.decimals, abs(key.answer) / key.tolerance


def _key(result: Worked, mistakes: Mapping[str, Array], place: int, decimals: int) -> Key:
    exact, unit = float(result.value[place]), Decimal(1).scaleb(-decimals)

    def rounded(value: float) -> Decimal:
        return Decimal(repr(float(value))).quantize(unit, ROUND_HALF_UP) + 0  # so never −0

    answer = rounded(exact)
    reach = result.error[place, decimals - 1] + HALF_UNIT[decimals - 1] + abs(exact - float(answer))
    tolerance = Decimal(reach + 1e-12).quantize(unit / 10, ROUND_CEILING)
    refused = {
        name: rounded(wrong[place])
        for name, wrong in mistakes.items()
        if APART * float(tolerance) < np.abs(wrong[place] - exact) < 1e12
    }
    return Key(place, decimals, answer, tolerance, refused)
