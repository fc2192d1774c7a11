"""The built-in lesson against every reference figure, to the decimals that it is given in."""

import math

import pytest
from numpy.testing import assert_allclose

from attnviz import attention
from attnviz.core import sample_spread, softmax_steps
from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage


def assert_prints_as(values, expected, decimals):
    assert_allclose(values, expected, rtol=0, atol=0.5 * 10**-decimals)


def test_the_built_in_lesson_holds_the_given_tables(figures):
    lesson = load_lesson()
    given = figures["walkthrough"]["given"]
    assert lesson.walkthrough.embeddings == given["embeddings"]
    assert lesson.walkthrough.heads[0]["w_q"] == given["w_q"]
    assert vars(lesson.example).items() >= (figures["example"]["given"] | {"scale": True}).items()
    given = figures["contexts"]["given"]
    for passage, sentence in zip(lesson.contexts, given["sentences"], strict=True):
        assert passage.tokens == sentence.split()
        assert passage.ids == [given["ids"][word] for word in passage.tokens]
        assert passage.heads[0] == {name: given[name] for name in ("w_q", "w_k", "w_v")}


def test_walkthrough_input(figures):
    x = trace_passage(load_lesson().walkthrough).x
    assert_prints_as(x, figures["walkthrough"]["expected"]["x"], 2)


def test_example(figures):
    expected = figures["example"]["expected"]
    head = attention(*figures["example"]["given"].values())
    steps = softmax_steps(head.scaled[0])
    assert head.scores[0].tolist() == expected["scores"]
    assert_prints_as(math.sqrt(head.d_k), expected["sqrt_d_k"], 4)
    assert_prints_as(head.scaled[0], expected["scaled"], 4)
    assert_prints_as(steps.exponentials, expected["exponentials"], 4)
    assert_prints_as(steps.total, expected["total"], 4)
    assert_prints_as(head.weights[0], expected["weights"], 4)
    assert_prints_as(head.output[0], expected["output"], 3)


@pytest.mark.parametrize("side", [0, 1])
def test_contexts(figures, side):
    expected = figures["contexts"]["expected"][side]
    run = trace_passage(load_lesson().contexts[side])
    for name in "qkv":
        assert_prints_as(getattr(run.head, name), expected[name], 2)
    assert_prints_as(run.head.scaled[run.follow], expected["followed_scaled"], 3)
    assert_prints_as(run.head.weights, expected["weights"], 3)
    assert_prints_as(run.head.output[run.follow], expected["followed_output"], 2)


def test_sharpness(figures):
    run = trace_passage(load_lesson().contexts[0]).but(sharpness=2)
    expected = figures["contexts"]["expected"][0]["own_weight_at_sharpness_2"]
    assert_prints_as(run.head.weights[run.follow, run.follow], expected, 2)


def test_spread(figures):
    expected = figures["spread"]["expected"]
    for d_k, sampled in zip(expected["d_k"], expected["unscaled"], strict=True):
        products, scaled = sample_spread(load_lesson().seed, d_k)
        assert products.std() == pytest.approx(math.sqrt(d_k), rel=0.03)
        assert products.std() == pytest.approx(sampled, rel=0.03)
        assert scaled.std() == pytest.approx(1, rel=0.03)
