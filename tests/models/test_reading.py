"""What needs no model: the built-in captures, and spelling a model's tokens."""

import json

import numpy as np
import pytest

from attnviz.core import attention
from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.models.reading import Layer, Reading, readable_words
from tests.lessons import ROOT


def test_the_built_in_gpt2_capture_gives_the_reference_weights():
    case = json.loads((ROOT / "tests/reference/models.json").read_bytes())["cases"][0]
    capture = load_lesson().pronoun.captures[0]
    assert (capture.model, capture.sentence) == (case["model"], case["sentence"])
    assert capture.attend().weights == pytest.approx(
        np.array(case["heads"][0]["weights"]), abs=1e-4
    )


def test_a_word_in_pieces_is_shown_as_pieces_and_found_by_name():
    words = readable_words(
        "a café didn't", ["[CLS]", (0, 1), (1, 5), (5, 6), (5, 6), (6, 11), (11, 13)]
    )
    assert words.tokens == ["[CLS]", "a", "caf", "é", "…", "didn", "'t"]
    assert (words.locate("Café", ""), words.locate("didn't", "")) == (4, 6)


def test_weights_that_are_not_our_own_are_refused():
    rows = np.eye(2)[None]
    biased = attention(rows[0], rows[0], rows[0], sharpness=1.01).weights[None]
    words = readable_words("a b", [(0, 1), (2, 3)])
    reading = Reading("authored", None, "a b", words, (), [Layer(rows, rows, rows, biased)])
    with pytest.raises(InputError, match="not plain scaled dot-product"):
        reading.capture(0, 0, "a")
