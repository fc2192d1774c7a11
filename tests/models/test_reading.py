"""What needs no model: the built-in captures, and spelling a model's tokens."""

import json

import numpy as np
import pytest

from attnviz.core import attention
from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.models.reading import Layer, Reading
from attnviz.models.tokens import Tokenised, readable_words
from tests.lessons import ROOT


def tokenised(sentence, *pieces):
    spans, done = [], 0
    for piece in pieces:
        start = sentence.index(piece, done)
        spans.append((start, done := start + len(piece)))
    return Tokenised(sentence, [0] * len(spans), spans, readable_words(sentence, spans))


def spelt(words):
    return [words.spelling(start) for start in words.starts()]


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


@pytest.mark.parametrize(
    ("sentence", "pieces", "words"),
    [
        ("小猫追球", "小 猫 追 球", "小 猫 追 球"),
        ("बिल्ली सो थकी", "ब िल ्ली स ो थ की", "बिल्ली सो थकी"),
        ("बिल्ली सो", "बि ल ली स", "बिल्ली सो"),  # the tokenizer drops signs
        ("猫はテレビを見る", "猫 は テレ ビ を 見る", "猫 は テレビ を 見る"),
        ("แมวนอน", "แมว นอน", "แมว นอน"),
        ("用GPT读", "用 G PT 读", "用 GPT 读"),
        ("می\u200cروم", "می \u200c روم", "میروم"),
        ("it's 3.5, 'so'", "it ' s 3 . 5 , ' so '", "it's 3.5 , ' so '"),
        ("dog's owner isn’t", "dog 's owner isn ’ t", "dog's owner isn’t"),
    ],
)
def test_words_in_any_script(sentence, pieces, words):
    assert spelt(tokenised(sentence, *pieces.split()).words) == words.split()


def test_a_name_joins_the_characters_of_an_unspaced_word():
    text = tokenised("小猫追它 a b", *"小猫追它ab")
    assert spelt(text.naming("它", "小猫", "ab", None).words) == ["小猫", "追", "它", "a", "b"]
    assert spelt(tokenised("it, so", "it", ",", "so").naming("it,").words) == ["it", ",", "so"]


def test_weights_that_are_not_our_own_are_refused():
    rows = np.eye(2)[None]
    biased = attention(rows[0], rows[0], rows[0], sharpness=1.01).weights[None]
    reading = Reading(
        "authored", None, tokenised("a b", "a", "b"), [Layer(rows, rows, rows, biased)]
    )
    with pytest.raises(InputError, match="not plain scaled dot-product"):
        reading.capture(0, 0, "a")
