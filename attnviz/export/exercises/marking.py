"""Chooses which number of a result a question asks for, and how close an answer must be."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal
from itertools import product
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.export.exercises.rounding import HALF_UNIT, Worked

# A question may ask for more decimals than the lesson prints, up to this many, to mark better.
MOST_DECIMALS_ADDED = 4
# Canvas rounds what a student types to four decimals before it marks it.
CANVAS_UNIT = Decimal("0.0001")
# The widest tolerance for an answer of up to 1, so that a guess is unlikely to pass.
WIDEST_TOLERANCE = 0.025
# A mistaken answer is rounded too, so it must be this many tolerances away to be sure to fail.
MISTAKE_DISTANCE = 3


class Key(NamedTuple):
    """How one numeric question is marked."""

    place: int  # which entry of the result is asked for
    decimals: int  # how many the student is told to keep
    answer: Decimal
    tolerance: Decimal
    refused: dict[str, Decimal]  # what each mistake gives, if that is clearly another number

    @property
    def is_tight(self) -> bool:
        """Whether the tolerance is narrow enough that a guess is unlikely to pass."""
        return float(self.tolerance) <= WIDEST_TOLERANCE * max(1, abs(float(self.answer)))


def best_key(result: Worked, mistakes: Mapping[str, Array], fewest_decimals: int) -> Key:
    """Choose the entry and the number of decimals that mark this result best."""
    decimals = range(fewest_decimals, max(fewest_decimals, MOST_DECIMALS_ADDED) + 1)
    choices = product(decimals, range(len(result)))
    return max((key_for(result, mistakes, place, kept) for kept, place in choices), key=merit)


def merit(key: Key) -> tuple[bool, int, int, Decimal]:
    """Rank a key: it should be tight, refuse most mistakes, be short, and be hard to guess."""
    return key.is_tight, len(key.refused), -key.decimals, abs(key.answer) / key.tolerance


def key_for(result: Worked, mistakes: Mapping[str, Array], place: int, decimals: int) -> Key:
    """Make the key for one entry, with a tolerance that lets all honest rounding pass."""
    exact, unit = float(result.value[place]), Decimal(1).scaleb(-decimals)

    def rounded(value: float) -> Decimal:
        return Decimal(repr(float(value))).quantize(unit, ROUND_HALF_UP) + 0  # so never −0

    answer = rounded(exact)
    reach = result.error[place, decimals - 1] + HALF_UNIT[decimals - 1] + abs(exact - float(answer))
    if unit < CANVAS_UNIT:
        reach += float(CANVAS_UNIT)  # half for rounding the student's answer, and half for ours
    tolerance = Decimal(reach + 1e-12).quantize(max(unit / 10, CANVAS_UNIT), ROUND_CEILING)
    refused = {
        name: rounded(wrong[place])
        for name, wrong in mistakes.items()
        if MISTAKE_DISTANCE * float(tolerance) < np.abs(wrong[place] - exact) < 1e12
    }
    return Key(place, decimals, answer, tolerance, refused)
