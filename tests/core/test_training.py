from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.core import Projections, self_attention, softmax
from attnviz.core.training import Question, batch_of, loss_and_gradients, random_start, train

N = 5
WORD = st.integers(0, N - 1)
QUESTION = st.lists(WORD, min_size=2, max_size=6).map(lambda words: Question(words, *words[:2]))
QUESTIONS = st.lists(QUESTION, min_size=1, max_size=4)


def large_start(seed):
    return Projections(*(10 * matrix for matrix in random_start(seed, N)))


def loss_by_the_lecture(projections, questions):
    """Sentence by sentence, through the attention that the rest of the lecture shows."""
    chances = []
    for words, asker, answer in questions:
        head = self_attention(np.eye(N)[words], projections)
        chances.append(softmax(head.output[words.index(asker)])[answer])
    return -np.log(chances).mean()


@given(QUESTIONS, st.integers(0, 99))
def test_the_loss_is_that_of_ordinary_attention(questions, seed):
    loss, _ = loss_and_gradients(large_start(seed), batch_of(questions, N))
    assert loss == pytest.approx(loss_by_the_lecture(large_start(seed), questions))


@pytest.mark.parametrize("seed", range(3))
def test_gradients_equal_finite_differences(seed):
    questions = [Question([0, 1, 1, 2], 0, 2), Question([3, 0, 4], 0, 4), Question([4, 3, 2], 3, 2)]
    projections, nudge = large_start(seed), 1e-6
    _, gradients = loss_and_gradients(projections, batch_of(questions, N))
    for matrix, gradient in zip(projections, gradients, strict=True):
        assert np.abs(gradient).max() > 1e-3
        for place in np.ndindex(matrix.shape):
            matrix[place] += nudge
            above = loss_by_the_lecture(projections, questions)
            matrix[place] -= 2 * nudge
            below = loss_by_the_lecture(projections, questions)
            matrix[place] += nudge
            assert gradient[place] == pytest.approx((above - below) / (2 * nudge), abs=1e-8)


@given(QUESTIONS, st.integers(0, 99))
def test_the_loss_never_rises(questions, seed):
    path = train(large_start(seed), batch_of(questions, N), 20)
    assert len(path) == 21
    assert all(after.loss <= before.loss for before, after in pairwise(path))
    assert path[-1].loss < path[0].loss
