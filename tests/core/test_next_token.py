import math
from collections import Counter

import numpy as np
import pytest

from attnviz.core.next_token import cross_entropy, pick_token, surprise, top_k, top_p

CHANCES = [0.1, 0.6, 0.0, 0.3]


def test_the_loss_is_the_mean_surprise_at_what_really_came():
    assert surprise([1, 1 / math.e, 0]).tolist() == [0, 1, math.inf]
    assert cross_entropy([CHANCES, CHANCES], [0, 3]) == pytest.approx(-math.log(0.03) / 2)


@pytest.mark.parametrize(("p", "k"), [(0.01, 1), (0.6, 1), (0.61, 2), (0.9, 2), (0.91, 3), (1, 3)])
def test_top_p_keeps_the_token_that_reaches_p_and_no_more(p, k):
    assert np.count_nonzero(top_p(CHANCES, p)) == k


def test_what_is_kept_is_scaled_up():
    assert top_k(CHANCES, 2) == pytest.approx([0, 2 / 3, 0, 1 / 3])
    assert top_k(CHANCES, 40) == pytest.approx(CHANCES)


def test_even_rolls_pick_each_token_as_often_as_its_chance():
    rolls = (np.arange(100) + 0.5) / 100
    assert Counter(pick_token(CHANCES, roll) for roll in rolls) == {0: 10, 1: 60, 3: 30}
