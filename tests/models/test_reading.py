"""What needs no model: the built-in captures, and spelling a model's tokens."""

import json

import numpy as np
import pytest

from attnviz.core import attention
from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.models.reading import LayerReading, Reading
from attnviz.models.tokens import Tokenised, readable_words
from attnviz.models.versus import compare_heads
from tests.lessons import ROOT


def tokenised(sentence, *pieces):
    spans, done = [], 0
    for piece in pieces:
        start = sentence.index(piece, done)
        spans.append((start, done := start + len(piece)))
    return Tokenised(
        sentence, [sum(piece.encode()) for piece in pieces], spans, readable_words(sentence, spans)
    )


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
        "authored", None, tokenised("a b", "a", "b"), [LayerReading(rows, rows, rows, biased)]
    )
    with pytest.raises(InputError, match="not plain scaled dot-product"):
        reading.capture(0, 0, "a")


def authored(sentence, *heads, causal=False, skipped=()):
    """A model of one attention layer, in which each head gives these words these scores."""
    words = sentence.split()
    k = np.array([[[head.get(word, 0.0)] for word in words] for head in heads])
    q = np.ones_like(k)
    weights = np.array(
        [attention(*rows, causal=causal).weights for rows in zip(q, k, k, strict=True)]
    )
    return Reading(
        "authored", None, tokenised(sentence, *words), [LayerReading(q, k, k, weights)], skipped
    )


def test_the_rounding_of_float32_is_no_reason_to_refuse_large_scores():
    draw = np.random.RandomState(0).standard_normal
    q, k = ((150 + draw((6, 64)) / 150).astype("float32") for _ in range(2))
    scores = q @ k.T / np.float32(8)
    own = np.exp(scores - scores.max(axis=1, keepdims=True))
    own /= own.sum(axis=1, keepdims=True)

    def capture(weights):
        layer = LayerReading(*(rows[None].astype(float) for rows in (q, k, k, weights)))
        return Reading("authored", None, tokenised("abcdef", *"abcdef"), [layer]).capture(0, 0, "1")

    assert 1e-3 < np.abs(capture(own).attend().weights - own).max() < 0.02
    with pytest.raises(InputError, match="not plain"):
        capture(own[:, ::-1])


def test_a_hybrid_models_layers_keep_their_numbers():
    reading = authored("a b", {"a": 1}, skipped=(0, 1, 3))
    capture = reading.capture(2, 0, "b")
    assert (capture.layer, capture.layers, reading.ranking("b", "a")[0][0]) == (2, 4, 2)
    with pytest.raises(InputError, match=r"no attention heads\. Choose from: 2"):
        reading.capture(0, 0, "b")


@pytest.mark.parametrize(("causal", "position"), [(False, 1), (True, 4)])
def test_of_a_repeated_word_the_first_that_sees_the_target_is_followed(causal, position):
    reading = authored("it saw Rex it ran it", {"Rex": 2}, causal=causal)
    (notice,) = reading.choose("it", "Rex", "--to").notices
    assert f"positions 1, 4 and 6. Position {position} is used" in notice
    assert reading.capture(0, 0, "it", "Rex").follow == position - 1
    assert reading.ranking("it", "Rex")[0][2] > 0.5
    chosen = reading.choose("6", "Rex", "--to")
    assert (chosen.follow, chosen.notices) == (5, [])


def test_heads_are_not_ranked_for_a_target_that_is_masked():
    with pytest.raises(InputError, match=r"“Rex” comes after “it”.*only backwards"):
        authored("it saw Rex", {}, causal=True).ranking("it", "Rex")


def compared(first, second, **options):
    one = authored("cup box it big", *first, **options)
    return compare_heads(one, authored("cup box it small", *second, **options), "it", "cup", "box")


def test_a_head_that_turns_beats_one_that_always_picks_the_first_word():
    found = compared([{"cup": 9}, {"cup": 1}], [{"cup": 9}, {"box": 2, "small": 3}])
    assert [it.head for it in found.heads] == [1, 0]
    assert found.heads[0].lead == pytest.approx((np.e**2 - 1) / (2 + np.e**2 + np.e**3))
    assert found.conclusion().startswith("1 of the 2 heads tells the two sentences apart.")
    assert found.conclusion().endswith("second sentence, it gives “small” still more weight.")


@pytest.mark.parametrize(
    ("second", "causal", "reason"),
    [
        ({"cup": 2}, False, "None of the 1 prefers “cup” in the first and “box” in the second"),
        ({"box": 0.04}, False, "by only 0.010"),
        ({"cup": 2}, True, "reads only backwards"),
    ],
)
def test_it_is_said_plainly_when_no_head_tells_two_sentences_apart(second, causal, reason):
    conclusion = compared([{"cup": 2}], [second], causal=causal).conclusion()
    assert conclusion.startswith("No head tells the two sentences apart.")
    assert reason in conclusion


@pytest.mark.parametrize(
    ("second", "versus_to", "cause"),
    [
        ("cup box it big", "box", "reads the two sentences alike"),
        ("cup box it small", "Cup", "another word than --to"),
        ("cup bag it small", "bag", "--versus-to: “bag” is not in the sentence “cup box it big”"),
    ],
)
def test_two_sentences_that_cannot_be_compared(second, versus_to, cause):
    with pytest.raises(InputError, match=cause):
        compare_heads(authored("cup box it big", {}), authored(second, {}), "it", "cup", versus_to)
