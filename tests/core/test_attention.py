import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from attnviz import attention
from attnviz.core import (
    Projections,
    concatenate,
    self_attention,
    sinusoidal_positions,
    slope,
    softmax,
    softmax_steps,
)

sizes = st.integers(1, 6)


def matrices(*shape, largest=4):
    return arrays(float, shape, elements=st.floats(-largest, largest), fill=st.nothing())


@st.composite
def inputs(draw):
    n, d_model, d_k, d_v = (draw(sizes) for _ in range(4))
    projections = Projections(*(draw(matrices(d_model, d, largest=1)) for d in (d_k, d_k, d_v)))
    return draw(matrices(n, d_model)), projections


def by_plain_loops(x, projections, causal, sharpness):
    def dot(a, b):
        return sum(one * other for one, other in zip(a, b, strict=True))

    q, k, v = ([[dot(row, column) for column in w.T] for row in x] for w in projections)
    outputs = []
    for i, query in enumerate(q):
        seen = range(i + 1 if causal else len(k))
        powers = [math.exp(dot(query, k[j]) * sharpness / len(query) ** 0.5) for j in seen]
        columns = zip(*(v[j] for j in seen), strict=True)
        outputs.append([dot(powers, column) / sum(powers) for column in columns])
    return outputs


@given(inputs(), st.booleans(), st.floats(0, 0.4))
def test_agrees_with_plain_loops(given, causal, sharpness):
    head = self_attention(*given, causal=causal, sharpness=sharpness)
    assert_allclose(head.output, by_plain_loops(*given, causal, sharpness), atol=1e-9)


@given(inputs(), st.booleans())
def test_rows_sum_to_one_and_outputs_stay_among_the_values(given, causal):
    head = self_attention(*given, causal=causal)
    assert_allclose(head.weights.sum(axis=1), 1)
    assert (head.weights >= 0).all()
    assert (head.output >= head.v.min(axis=0) - 1e-9).all()
    assert (head.output <= head.v.max(axis=0) + 1e-9).all()
    assert_allclose(head.pieces(0).sum(axis=0), head.output[0], atol=1e-9)


@given(matrices(5), st.floats(-100, 100))
def test_a_shift_changes_no_weight(row, shift):
    steps = softmax_steps(row, shift)
    assert_allclose(softmax(row + shift), softmax(row), atol=1e-12)
    assert_allclose(steps.exponentials / steps.total, steps.weights, atol=1e-12)


@given(inputs(), st.floats(-100, 100))
def test_the_future_has_no_influence_under_the_mask(given, change):
    x, projections = given
    altered = np.vstack([x[:-1], x[-1] + change])
    one, other = (self_attention(rows, projections, causal=True) for rows in (x, altered))
    assert_array_equal(one.output[:-1], other.output[:-1])
    assert np.isneginf(one.masked[np.triu_indices(len(x), 1)]).all()
    assert not np.triu(one.weights, 1).any()


@given(inputs(), st.data())
def test_shuffling_the_rows_shuffles_the_outputs(given, data):
    x, projections = given
    order = data.draw(st.permutations(range(len(x))))
    shuffled = self_attention(x[order], projections).output
    assert_allclose(shuffled, self_attention(x, projections).output[order], atol=1e-9)


@given(matrices(4, 3, largest=1e6), matrices(4, 3, largest=1e6), st.booleans())
def test_huge_scores_stay_finite(q, k, causal):
    head = attention(q, k, k, causal=causal)
    assert np.isfinite(head.output).all()
    assert_allclose(head.weights.sum(axis=1), 1)


def test_positions_follow_the_formula_at_an_odd_width():
    waves = (math.sin(2), math.cos(2), math.sin(2 / 10000 ** (2 / 3)))
    assert_allclose(sinusoidal_positions(3, 3)[[0, 2]], [(0, 1, 0), waves])


def test_slope_is_the_derivative_of_a_weight_by_its_own_score():
    row, nudges = np.array([0.3, -1, 2]), np.eye(3) * 1e-6
    measured = np.diag(softmax(row + nudges) - softmax(row - nudges)) / 2e-6
    assert_allclose(slope(softmax(row)), measured, atol=1e-8)


def test_heads_join_side_by_side():
    heads = [attention([[1]], [[1]], [values]) for values in ([1, 2], [3, 4])]
    assert concatenate(heads).tolist() == [[1, 2, 3, 4]]


def test_results_are_read_only_and_inputs_are_left_alone():
    q = np.eye(2)
    with pytest.raises(ValueError, match="read-only"):
        attention(q, q, q).weights[0, 0] = 5
    assert q.flags.writeable


def test_shapes_that_do_not_fit_are_named():
    with pytest.raises(ValueError, match=r"not \[1, 2\], \[1, 3\] and \[1, 1\]"):
        attention([1, 2], [[1, 2, 3]], [[1]])
