from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest

from attnviz import core
from attnviz.core.transformer import generate, inputs, logits, run
from tests.random_models import random_model

KINDS = list(product(["pre", "post"], ["sinusoidal", "rope", "none"]))
PROMPT = [3, 1, 4, 1, 5]


@pytest.mark.parametrize(("norm", "positions"), KINDS)
def test_the_cache_changes_no_number(norm, positions):
    model = random_model(norm=norm, positions=positions, sharpness=0.7, depth=2)
    slow, quick = (islice(generate(model, PROMPT, cache=it), 6) for it in (False, True))
    for step, (whole, cached) in enumerate(zip(slow, quick, strict=True)):
        assert cached.word == whole.word
        assert cached.logits == pytest.approx(whole.logits, abs=1e-12)
        assert len(whole.steps.x) == len(PROMPT) + step
        assert len(cached.steps.x) == (1 if step else len(PROMPT))
        for one, other in zip(cached.steps.heads, whole.steps.heads, strict=True):
            assert one.k == pytest.approx(other.k, abs=1e-12)
            assert one.v == pytest.approx(other.v, abs=1e-12)


@pytest.mark.parametrize(("norm", "positions"), KINDS)
@pytest.mark.parametrize("causal", [True, False])
def test_a_later_word_changes_an_earlier_row_only_without_the_mask(norm, positions, causal):
    model = random_model(norm=norm, positions=positions, causal=causal)
    short, long = (
        logits(model, run(model, inputs(model, words))[-1].output) for words in (PROMPT[:3], PROMPT)
    )
    assert np.allclose(short, long[:3], rtol=0, atol=1e-12) == causal


@pytest.mark.parametrize("width", [2, 3, 8])
def test_a_rotary_score_depends_on_distance_alone(width):
    q, k = np.random.RandomState(width).standard_normal((2, width))

    def score(asking, answering):
        return (core.rotate(q, asking) @ core.rotate(k, answering).T).item()

    assert [score(3 + slide, slide) for slide in (1, 2.5, 40)] == pytest.approx([score(3, 0)] * 3)
    assert score(3, 0) != pytest.approx(score(2, 0))
    assert score(7, 7) == pytest.approx(q @ k)


def test_rotary_pairs_are_neighbours_and_turn_anticlockwise():
    expected = [np.cos(2), np.sin(2), -np.sin(0.02), np.cos(0.02)]
    assert core.rotate([1, 0, 0, 1], 2)[0] == pytest.approx(expected)


def test_rotary_positions_leave_x_and_the_values_alone():
    model = random_model(positions="rope")
    turned, plain = (
        run(it, inputs(it, PROMPT))[0] for it in (model, replace(model, positions="none"))
    )
    assert np.array_equal(turned.x, model.embeddings[PROMPT])
    assert np.array_equal(turned.heads[0].v, plain.heads[0].v)
    assert turned.heads[0].k == pytest.approx(core.rotate(plain.heads[0].k, range(5)))


def test_a_layer_norm_forgets_size_and_shift_and_leaves_a_level_row_at_0():
    assert core.layer_norm([[1, 3], [700, 900]]) == pytest.approx(np.tile([-1, 1], (2, 1)), 1e-4)
    assert core.layer_norm([[5, 5, 5]]).tolist() == [[0, 0, 0]]


def test_the_bends():
    assert core.ACTIVATIONS["relu"]([-2, 0, 3]).tolist() == [0, 0, 3]
    assert core.ACTIVATIONS["gelu"]([-1, 1]) == pytest.approx([-0.158655254, 0.841344746])


def test_temperature():
    assert core.tempered(np.log([1, 9]), 2) == pytest.approx([0.25, 0.75])
    assert core.tempered([2, 1, 2], 0).tolist() == [0.5, 0, 0.5]
    assert core.tempered([1e6, -1e6], 1e-6).tolist() == [1, 0]


def test_gpt2s_sizes_give_its_count():
    assert core.GPT2.parameters.total == 124_439_808
    assert core.GPT2.cached(1024) == 18_874_368
