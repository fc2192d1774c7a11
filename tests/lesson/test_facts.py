"""A statement is decided from the numbers as they are printed."""

import numpy as np
import pytest

from attnviz.notation.numbers import Notation
from attnviz.script import facts


@pytest.mark.parametrize(
    ("weight", "said"), [(0.5, False), (0.50000004, False), (0.504, False), (0.505, True)]
)
def test_mostly(weight, said):
    assert facts.mostly(weight) is said


def test_more_digits_can_settle_it():
    row = np.array([0.496, 0.504])
    assert facts.mostly(row[1], Notation(3))
    assert facts.contest(row, 1)["tie"]
    assert facts.contest(row, 1, Notation(3))["itself"]


@pytest.mark.parametrize(
    ("row", "leaders"),
    [
        ([1.001, 1.004, 0.9], [1, 0]),
        ([1.004, 1.006], [1]),
        ([0.001, 0.002], [1]),
        ([-np.inf, 0.3, 0.1 + 0.2], [1, 2]),
    ],
)
def test_leaders_print_alike_and_the_largest_is_first(row, leaders):
    assert facts.leaders(np.array(row)) == leaders


def test_a_row_is_level_only_if_no_sharpness_could_part_it():
    assert facts.is_level(np.array([2, 2, -np.inf]))
    assert not facts.is_level(np.array([2, 2.001]))
