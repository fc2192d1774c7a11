"""Each outcome of each statement that depends on the numbers."""

import json

import pytest

from attnviz.builtin import CONFIG
from attnviz.lesson import load_lesson
from tests.lessons import ROOT
from tests.playing import beats_of, played


def pair(one, other, more=""):
    """The sentence "a b", following a. Each word's query, key and value are its one number."""
    return (
        'walkthrough={sentence="a b", follow="a", positions="none", '
        f"embeddings={{a=[{one}], b=[{other}]}}, "
        f"heads=[{{w_q=[[1]], w_k=[[1]], w_v=[[1]]}}]{more}}}",
    )


BUILT_IN = ()
OTHER_WINS, ITSELF, TIE = pair(1, 2), pair(2, 1), pair(1, 1)
SINGLE = ('walkthrough={sentence="hi"}',)
CAUSAL = pair(1, 2, ", causal=true")
SHARPENED, FLATTENED = pair(1, 2, ", sharpness=3"), pair(1, 2, ", sharpness=0")
MOVED = ('contexts.sentences=["an orange", "paint it orange"]', "contexts.positions=sinusoidal")
FIRST = ('contexts.sentences=["orange eat", "orange paint"]',)
ONE_COORDINATE = ("contexts.heads.1.w_v=[[1, 0], [0.5, 0]]",)
HIDDEN = ('contexts.sentences=["an orange fell", "an orange rolled"]',)
REORDERED = ('contexts.sentences=["eat orange it", "it orange eat"]', "contexts.causal=false")
UNEVEN = (*TIE, "example={query=[4], keys=[[3], [3], [-3]], values=[[1], [2], [3]]}")
TWINS = ('contexts.sentences=["an orange", "an orange"]',)
TWIN_HEADS = ("contexts.heads=[" + "{w_q=[[1],[0]], w_k=[[1],[0]], w_v=[[1],[0]]}," * 2 + "]",)
NEAR_TIE = pair(1, 1.0000002)
FLAT = ('contexts={sentences=["the river bank", "a big money bank"], sharpness=0}',)
GO = ('contexts={sentences=["go go go", "go go"], causal=false}',)
LONGER = ('contexts={sentences=["an orange", "an orange orange"], causal=false}',)
MORE_COPIES = ('contexts={sentences=["an orange", "orange an an"], causal=false}',)

STATEMENTS = [
    ("vectors.tokens", SINGLE, "just one"),
    ("vectors.repeats", BUILT_IN, "Every “the” gets the same row"),
    ("vectors.repeats", TIE, "“a” would get this same row"),
    ("vectors.positions", BUILT_IN, "as wide as an embedding, here 4"),
    ("vectors.positions", TIE, "adds no positional encoding"),
    ("vectors.add", BUILT_IN, "copies of “the” differ"),
    ("vectors.add", SINGLE, "which word it is, and where"),
    ("vectors.input", BUILT_IN, "made up"),
    ("vectors.input", SINGLE, "drawn at random"),
    ("vectors.input", ("walkthrough.sentence=my cat",), "partly given"),
    ("qkv.roles", BUILT_IN, "partly made up"),
    ("qkv.roles", TIE, "were given"),
    ("qkv.roles", SINGLE, "drawn at random"),
    ("qkv.separate", BUILT_IN, "W_Q and W_K differ"),
    ("qkv.separate", TIE, "W_Q and W_K are equal"),
    ("scores.row", OTHER_WINS, "key of “b” scores highest, with 2.00"),
    ("scores.row", ITSELF, "own key scores highest, with 4.00"),
    ("scores.row", TIE, "a tie for the top score, 1.00"),
    ("scores.row", NEAR_TIE, "a tie for the top score, 1.00"),
    ("scores.row", SINGLE, "only its own key"),
    ("scaling.matrix", BUILT_IN, "divide every score by √2"),
    ("scaling.matrix", TIE, "stay as they are"),
    ("scaling.matrix", SHARPENED, "2.00 × 3 ÷ 1  =  6.00"),
    ("scaling.ranking", BUILT_IN, "No row's ranking changes"),
    ("scaling.ranking", FLATTENED, "all keys now tie"),
    ("softmax.row", BUILT_IN, "gives its largest weight to “on”: 0.40"),
    ("softmax.row", OTHER_WINS, "attends mostly to “b”: 0.73"),
    ("softmax.row", ITSELF, "attends mostly to itself: 0.88"),
    ("softmax.row", TIE, "0.50, is a tie"),
    ("softmax.row", NEAR_TIE, "0.50, is a tie"),
    ("softmax.row", pair(1, 1.012), "0.50, is a tie"),
    ("softmax.row", pair(100, 100.0004), "attends mostly to “b”: 0.51"),
    ("softmax.row", CAUSAL, "sees only itself"),
    ("softmax.formula", CAUSAL, "√d_k + mask)"),
    ("softmax.matrix", BUILT_IN, "A bigger dot means more"),
    ("softmax.exponentiate", (*TIE, "example.query=[5000, 0]"), "less the largest"),
    ("softmax.saturation", BUILT_IN, "takes nearly all"),
    ("mixing.between", BUILT_IN, "lies between them"),
    ("mixing.between", (*TIE, "example.query=[5000, 0]"), "all but the whole say"),
    ("mixing.between", UNEVEN, "not every one has a say"),
    ("mask.row", BUILT_IN, "grows to sum to 1"),
    ("mask.row", ("walkthrough.sharpness=100", "walkthrough.follow=5"), "almost none to lose"),
    ("mask.row", CAUSAL, "“b” has no later word"),
    ("mixing.hull", CAUSAL, "message to a  =  [1.00]"),
    ("mask.add", CAUSAL, "above the diagonal become −∞"),
    ("mask.add", SINGLE, "changes nothing"),
    ("mask.lift", CAUSAL, "for reading, as in BERT"),
    ("contexts.token", BUILT_IN, "starts from the same vector"),
    ("contexts.token", MOVED, "different places, so its starts differ"),
    ("contexts.answer", BUILT_IN, "differ, because each is blended"),
    ("contexts.answer", ONE_COORDINATE, "differ in 1 of 2 coordinates"),
    ("contexts.answer", FIRST, "a first word sees only itself"),
    ("contexts.answer", ("contexts.heads.1.w_v=[[0, 0], [0, 0]]",), "The messages are the same."),
    ("contexts.answer", HIDDEN, "sees the same vectors in both"),
    ("contexts.answer", REORDERED, "sees the same vectors in both"),
    ("contexts.scores", BUILT_IN, "meets different keys"),
    ("contexts.scores", TWINS, "gets the same scaled scores"),
    ("contexts.scores", HIDDEN, "gets the same scaled scores"),
    ("contexts.scores", REORDERED, "can see are the same in both"),
    ("contexts.scores", FLAT, "gets the same scaled scores"),
    ("contexts.scores", GO, "gets the same scaled scores"),
    ("contexts.scores", LONGER, "agree, as far as the shorter sentence goes"),
    ("contexts.scores", MORE_COPIES, "Place by place"),
    ("contexts.scores", MOVED, "Place by place"),
    ("contexts.scores", ("contexts.sharpness=3",), "sharpness, × 3"),
    ("sharpness.dial", ("contexts.sharpness=3",), "had it at 3"),
    ("contexts.outputs", TWINS, "end at the same point"),
    ("contexts.caution", BUILT_IN, "was authored"),
    ("contexts.caution", ("contexts={}",), "drawn at random"),
    ("sharpness.sharper", BUILT_IN, "rises from 0.54 to 0.72"),
    ("sharpness.sharper", ("contexts.heads.1.w_q=[[-1, -0.5], [0.5, -1]]",), "falls from 0.17"),
    ("sharpness.sharper", FIRST, "nothing moves"),
    ("heads.weights", BUILT_IN, "head 1 favours “orange” and head 2 favours “eat”"),
    ("heads.weights", TWIN_HEADS, "the same weights"),
    ("heads.outputs", TWIN_HEADS, "come out alike"),
    ("order.shuffle", SINGLE, "nothing to shuffle"),
    ("order.positions", BUILT_IN, "shuffle changes the message"),
    ("order.positions", SINGLE, "still prints the same"),
    ("pronoun.weights", BUILT_IN, "“it” finds “animal”"),
    ("pronoun.blind", BUILT_IN, "the same for “wide”, and be wrong"),
    ("pronoun.markers", BUILT_IN, "markers such as “[SEP]”"),
    ("pronoun.third", BUILT_IN, "Change “tired” to “wide”: “it” finds “street”"),
    ("pronoun.carried", BUILT_IN, "had already mixed “wide” into them"),
    ("pronoun.causes", BUILT_IN, "Either change alone would put “street” ahead"),
    ("contexts.meanings", BUILT_IN, "means “fruit” in one sentence and “colour”"),
    ("contexts.meanings", TWINS, "stands in two sentences"),
    ("pronoun.caution", BUILT_IN, "layer 7, head 11: one of 144"),
]


@pytest.mark.parametrize(
    ("where", "settings", "phrase"), STATEMENTS, ids=[f"{s[0]}: {s[2]}" for s in STATEMENTS]
)
def test_a_statement(where, settings, phrase):
    scene, name = where.split(".")
    beat = played(scene, *settings)[name]
    assert [text for text in beat.texts if phrase in text], beat.texts
    assert beat.faults == []


@pytest.mark.parametrize(
    ("settings", "right"),
    [(BUILT_IN, "yes"), (ONE_COORDINATE, "yes, in one number"), (FIRST, "no")],
)
def test_the_quizs_answer(settings, right):
    choices = played("contexts", *settings)["quiz"].choices
    assert [choice.text for choice in choices if choice.right] == [right]


@pytest.mark.parametrize(
    ("expect", "phrase"),
    [
        (6, "does not find “street”, which gets 0.004"),
        (None, "weighs most is “animal”, with 0.846"),
    ],
)
def test_a_lecturers_own_capture(write, expect, phrase):
    capture = json.loads((CONFIG / "captures/gpt2-tired.json").read_bytes())
    write(json.dumps(capture | {"expect": expect}), "mine.json")
    lesson = load_lesson(write('[pronoun]\ncaptures = ["mine.json"]'))
    beats = beats_of(lesson, "pronoun")
    assert phrase in beats["weights"].caption
    assert "any ending" in beats["blind"].caption
    assert "second" not in beats
    assert (
        "Does “it” point to “animal” or to “street”?"
        in beats_of(lesson, "hook")["question"].caption
    )


def test_a_marker_that_outweighs_every_word_is_named(write):
    capture = json.loads((ROOT / "tests/formats/1/capture.json").read_bytes())
    write(json.dumps(capture | {"expect": None, "k": [[5], [2], [0], [0], [0]]}), "mine.json")
    beat = beats_of(load_lesson(write('[pronoun]\ncaptures = ["mine.json"]')), "pronoun")["weights"]
    assert (
        "word that “it” weighs most is “dog”, with 0.047. The marker “[CLS]” takes 0.935"
        in beat.caption
    )


@pytest.mark.parametrize(
    ("where", "settings", "phrase"),
    [
        ("scores.transpose", ('drop=["scores.question"]',), "To score every query against"),
        ("contexts.quiz", BUILT_IN, "messages still differ?"),
        ("contexts.quiz", MOVED, "messages differ?"),
    ],
)
def test_a_narration_that_builds_on_an_earlier_beat(where, settings, phrase):
    scene, name = where.split(".")
    assert phrase in played(scene, *settings)[name].narration
