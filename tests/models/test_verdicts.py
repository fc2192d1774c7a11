"""What is said of a capture, on authored weights."""

import json
import math
import tracemalloc

import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.lesson.measured.candidates import guess_candidates
from attnviz.lesson.measured.capture import Capture, read_capture
from attnviz.lesson.measured.verdicts import verdict
from tests.playing import beats_of

LESSON = '[pronoun]\ncaptures = ["mine.json"]\n'


def authored(sentence, follow, weights=(), expect=None, **more):
    """The weights that are given come first, and the other words share what is left."""
    tokens = sentence.split()
    rest = len(tokens) - len(weights)
    weights = [*weights, *[(1 - sum(weights)) / max(rest, 1)] * rest]
    return Capture(
        **{"format": 1, "model": "authored", "revision": None, "sentence": sentence},
        **{"layer": 0, "head": 0, "layers": 1, "heads": 1, "causal": False, "tokens": tokens},
        follow=tokens.index(follow),
        expect=expect and tokens.index(expect),
        q=[[1]] * len(tokens),
        k=[[math.log(weight)] for weight in weights],
        v=[[1]] * len(tokens),
        **more,
    )


def test_verdicts_follow_the_weights_as_printed():
    assert verdict(authored("a b c it", "it", [0.1, 0.4001, 0.3999], "b")).tie
    assert verdict(authored("a b c it", "it", [0.1, 0.4006, 0.4004], "b")).found
    assert not verdict(authored("a b it", "it", [0.1, 0.5004])).mostly
    assert verdict(authored("a b it", "it", [0.1, 0.5006])).mostly
    assert verdict(authored("[CLS] b it", "it", [0.0996], special=(0,))).marker == 0


def test_an_expected_marker_can_be_found():
    assert verdict(authored("[MASK] b it", "it", [0.8], "[MASK]", special=(0,))).found


@pytest.mark.parametrize(("weights", "parked"), [([0.938], True), ([0.2, 0.6], False)])
def test_weight_on_the_first_token_is_explained(write, weights, parked):
    write(authored("The dog saw it", "it", weights, "dog").to_json(), "mine.json")
    beat = beats_of(load_lesson(write(LESSON)), "pronoun")["weights"]
    assert ("park" in beat.caption, "park" in beat.narration) == (parked, parked)


@pytest.mark.parametrize(
    ("sentence", "follow", "expect", "offered"),
    [
        (
            "The teachers praised the students because they worked",
            "they",
            None,
            "teachers students",
        ),
        ("Teachers praised students because they worked", "they", None, "Teachers students"),
        ("The big dog chases a ball until it pops", "it", None, "dog ball"),
        ("The trophy doesn't fit in the case , it is big", "it", None, "trophy case"),
        ("The dog and the cat saw a bird as it sang", "it", "bird", "dog bird"),
        ("The dog saw the dog and it", "it", None, "dog"),
        ("so it is", "it", None, ""),
        ("猫 球 。 它", "它", "它", "猫 球"),
    ],
)
def test_the_default_candidates(sentence, follow, expect, offered):
    capture = authored(sentence, follow, [0.3, 0.3], expect)
    assert [capture.tokens[word] for word in guess_candidates(capture)] == offered.split()


def test_a_guess_and_a_choice_without_the_expected_word_get_notices(attnviz, write):
    write(authored("A dog saw a cat as it ran", "it", expect="cat").to_json(), "mine.json")
    said = attnviz("trace", write(LESSON)).stderr
    assert "offers “dog” and “cat” for “it”" in said
    assert "candidates = [" in said
    assert "leaves out “cat”" in attnviz("trace", write(LESSON + "candidates = [1, 2]")).stderr
    assert "candidates" not in attnviz("trace", write(LESSON + "candidates = [2, 5]")).stderr


@pytest.mark.parametrize("key", ["q", "special", "tokens"])
@pytest.mark.parametrize("nested", [False, True])
def test_only_the_first_of_many_faults_costs_anything(write, key, nested):
    table, strings = json.loads(authored("a it", "it").to_json()), [""] * 50_000
    file = write(json.dumps(table | {key: [strings] if nested else strings}), "mine.json")
    tracemalloc.start()
    with pytest.raises(InputError, match=f"damaged \\({key}"):
        read_capture(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
