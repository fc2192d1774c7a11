"""A seed must give the same numbers in every release, so these figures may never change."""

import numpy as np

from attnviz.core import draw_embedding, draw_matrix, draw_shuffle


def test_a_seed_gives_these_numbers():
    assert draw_embedding(0, "walkthrough", "cat", 4).tolist() == [-0.4, 0.61, -0.52, 0.94]
    assert draw_matrix(0, "contexts", "1.w_q", (2, 2)).tolist() == [[0.34, -0.25], [0.64, 0.47]]


def test_matrices_have_a_variance_of_one_over_d_model_and_two_decimals():
    matrix = draw_matrix(1, "walkthrough", "1.w_k", (64, 64))
    assert 0.9 < matrix.var() * 64 < 1.1
    assert np.array_equal(matrix, matrix.round(2))


def test_a_shuffle_moves_every_word():
    for n in range(2, 25):
        order = draw_shuffle(n, n)
        assert sorted(order) == list(range(n))
        assert all(place != word for place, word in enumerate(order))
