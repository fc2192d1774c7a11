"""What is drawn on the built-in lesson's slides."""

import re

import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.render.run import faults_of
from tests.playing import played

AWKWARD = ["#901", "$x$", "<pad>", "a//b", "->", "{x}", '"', "\\", "office", "café", "Привет"]


def numbers_on(scene, beat, *settings):
    text = " ".join(played(scene, *settings)[beat].texts).replace("−", "-")
    return {float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)}


def flat(*tables):
    return {float(entry) for table in tables for entry in np.ravel(table)}


def test_the_walkthroughs_figures(figures):
    given, expected = figures["walkthrough"].values()
    unstamped = numbers_on("vectors", "input", "walkthrough.positions=none")
    assert flat(*given["embeddings"].values()) <= unstamped
    assert flat(expected["x"]) <= numbers_on("vectors", "input")
    assert flat(given["w_q"]) <= numbers_on("qkv", "query")


@pytest.mark.parametrize(
    ("scene", "beat", "names"),
    [
        ("scores", "example", ["scores"]),
        ("scaling", "example", ["sqrt_d_k", "scaled"]),
        ("softmax", "add", ["exponentials", "total"]),
        ("softmax", "divide", ["weights"]),
        ("mixing", "add", ["weights", "output"]),
    ],
)
def test_the_examples_figures(figures, scene, beat, names):
    expected = figures["example"]["expected"]
    assert flat(*(expected[name] for name in names)) <= numbers_on(scene, beat)


def test_the_contexts_figures(figures):
    assert {"token 901", "[−0.68, 0.44]"} <= set(played("contexts")["token"].texts)
    for side in figures["contexts"]["expected"]:
        assert flat(side["q"]) <= numbers_on("contexts", "tables")
        assert flat(side["k"], side["v"]) <= numbers_on("contexts", "alone")
        assert flat(side["followed_scaled"]) <= numbers_on("contexts", "scores")
        assert flat(side["weights"]) <= numbers_on("contexts", "weights")
        assert flat(side["followed_output"]) <= numbers_on("contexts", "outputs")
    assert "from 0.54 to 0.72" in played("sharpness")["sharper"].caption


@pytest.mark.parametrize(
    ("beat", "weights"),
    [("weights", {0.846, 0.004}), ("second", {0.284, 0.067, 0.261}), ("third", {0.012, 0.590})],
)
def test_the_trained_heads_figures(beat, weights):
    assert weights <= numbers_on("pronoun", beat)


def test_another_seed_draws_its_own_keys():
    run = trace_passage(load_lesson().walkthrough)
    key = flat(run.head.k[run.head.scores[run.follow].argmax()].round(2))
    assert key <= numbers_on("scores", "cell")
    assert not key <= numbers_on("scores", "cell", "seed=3")


def test_another_table_gives_its_own_output():
    numbers = numbers_on("mixing", "add", "example.values=[[20, 0], [0, 3]]")
    assert {13.395, 0.991} <= numbers
    assert 6.698 not in numbers


def test_tokens_appear_as_typed():
    beats = played(
        "vectors", f"walkthrough.sentence=' {' '.join(AWKWARD)}'", "walkthrough.follow=2"
    )
    assert set(AWKWARD) <= set(beats["tokens"].texts)
    assert set(AWKWARD) <= set(beats["lookup"].texts)
    assert "the row for “$x$”," in beats["input"].narration
    assert faults_of(beats.values()) == []


def test_a_long_sentence_is_elided_around_the_followed_word():
    sentence = " ".join(f"w{n}" for n in range(1, 25))
    beat = played("vectors", f"walkthrough.sentence={sentence}", "walkthrough.follow=17")["input"]
    assert {"17 w17", "1 w1", "24 w24", "⋮", "X  24 by 4"} <= set(beat.texts)
