"""Lessons on which a careless wording would be false or senseless, judged by what the beats say."""

import json
import re

import pytest

from attnviz.builtin import CONFIG, chapters
from attnviz.lesson import load_lesson
from attnviz.lesson.advice.proofreading import texts_in
from attnviz.notation.arithmetic import noiseless_sum
from attnviz.script.entries import builtin_script
from tests.playing import beats_of, played

TROPHY = "The trophy didn't fit in the suitcase because it was too"
TWO_WORDS = 'sentence="a b", follow="a", positions="none"'
ONE_WIDE = ('walkthrough={sentence="hi", d_k=1, d_model=1, causal=true}',)
FIRST_WORD = ('contexts={sentences=["bank of rivers", "bank of money"], follow="bank"}',)
UNMASKED = ('block.sentence="bed box rug"', "block.follow=bed", "block.causal=false")


def said(beat):
    return f"{beat.caption} {beat.narration}"


def capture(ending, expect, picks, **changes):
    """An authored head, whose query matches only the key of the word that it `picks`."""
    tokens = [*TROPHY.split(), ending]
    return {
        "format": 1,
        "model": "authored/tiny",
        "revision": None,
        "sentence": " ".join(tokens),
        "layer": 0,
        "head": 0,
        "layers": 1,
        "heads": 2,
        "causal": False,
        "tokens": tokens,
        "follow": tokens.index("it"),
        "expect": tokens.index(expect),
        "q": [[1]] * len(tokens),
        "k": [[4 * (token == picks)] for token in tokens],
        "v": [[1]] * len(tokens),
    } | changes


@pytest.fixture
def play(write):
    """Play a chapter of a lesson that has these captures, and any more text."""

    def play(chapter, *captures, more=""):
        names = [write(json.dumps(it), f"{n}.json").name for n, it in enumerate(captures)]
        text = f'[pronoun]\ncaptures = {names}\ncandidates = ["trophy", "suitcase"]\n{more}'
        beats = beats_of(load_lesson(write(text)), chapter, motion=False)
        assert [fault for beat in beats.values() for fault in beat.faults] == []
        return beats

    return play


BIG = capture("big", "trophy", picks="trophy")
SMALL = capture("small", "suitcase", picks="suitcase")
STUCK = capture("small", "suitcase", picks="trophy")


@pytest.mark.parametrize(
    ("captures", "conclusion"),
    [
        ([BIG, SMALL], "“trophy” wins the largest share"),
        ([BIG, STUCK], "has not found the answer"),
        ([BIG, STUCK | {"head": 1}], "“trophy” wins the largest share"),
        ([BIG, capture("small", "suitcase", picks="fit")], "misses in our other example"),
        ([capture("big", "trophy", picks="fit")], "does not pick the word that a reader would"),
        ([BIG | {"causal": True}, SMALL | {"head": 1}], "never reads the ending"),
    ],
)
def test_the_lecture_closes_on_what_its_heads_did(play, captures, conclusion):
    assert conclusion in play("recap", *captures)["opening"].caption


def test_a_lecturers_closing_words_are_still_used(play):
    wording = '[script.recap]\nopening.reply.found = "Mine."'
    assert play("recap", BIG, STUCK, more=wording)["opening"].caption.endswith("Mine.")


def test_a_head_that_picks_one_word_in_both_sentences_is_said_to(play):
    beat = play("pronoun", BIG, STUCK)["second"]
    assert "same word in both sentences" in beat.caption
    assert "same word in both sentences" in beat.narration


def test_an_answer_that_was_wrong_does_not_become_wrong(play):
    beat = play("pronoun", capture("big", "trophy", picks="fit", causal=True), SMALL)["blind"]
    assert "misses in both sentences" in beat.narration
    assert "same wrong answer for “small”" in beat.caption


@pytest.mark.parametrize(
    ("later", "opening"),
    [
        ([BIG | {"follow": 11}], "The same head, but now following “big”"),
        ([BIG], "The same head once more"),
        ([BIG | {"head": 1}], "Another head"),
        ([BIG | {"head": 1}, SMALL], "Back to the first head"),
    ],
)
def test_only_another_head_is_called_one(play, later, opening):
    beat = play("pronoun", BIG, *later)[("second", "third")[len(later) - 1]]
    assert beat.caption.startswith(opening)


def test_a_large_table_keeps_the_words_that_the_lecture_asks_about(play):
    more = f'[walkthrough]\nsentence = "{TROPHY} big for anyone at all to lift"\nfollow = "it"'
    beat = play("mask", BIG, more=more)["mask"]
    assert "all" not in beat.texts, "something has to be elided, for this to test anything"
    assert {"trophy", "suitcase", "it"} <= {*beat.texts}


def test_both_heads_keep_the_words_that_the_lecture_asks_about(play):
    more = f'[contexts]\nsentences = ["{TROPHY} big", "{TROPHY} small"]\nfollow = "it"'
    beats = play("heads", BIG, more=more)
    for name in ("weights", "outputs"):
        assert [beats[name].texts.count(word) for word in ("trophy", "suitcase")] == [1, 1], name


def test_two_long_sentences_show_where_they_differ_and_no_made_up_id():
    beats = played(
        "contexts",
        f'contexts.sentences=["{TROPHY} big", "{TROPHY} small"]',
        "contexts.follow=it",
        "contexts.causal=false",
    )
    for name in ("scores", "weights", "outputs"):
        words = {text.split()[-1] for text in beats[name].texts if len(text.split()) < 3}
        assert {"big", "small", "trophy", "suitcase"} <= words
    assert not [text for text in beats["token"].texts if "#" in text]


def test_a_token_id_is_shown_with_the_sentences_that_it_was_given_for():
    assert "token 901" in played("contexts")["token"].texts
    own = ('contexts.sentences=["an orange", "my orange"]', "contexts.ids.orange=7")
    assert "token 7" in played("contexts", *own)["token"].texts


def test_the_mask_heads_its_scaled_scores_as_such():
    assert "scaled score" in played("mask")["zero"].texts
    for name in ("zero", "row"):
        assert "score" not in played("mask")[name].texts


def test_a_small_share_among_equals_is_not_put_down_to_a_higher_score():
    sentence = " ".join("abcdefghijklmnopqrstuvwx")
    level = f'walkthrough={{sentence="{sentence}", follow="w", sharpness=0.3}}'
    beats = played("mask", level, "decimals=1")
    assert "higher" not in beats["zero"].caption
    assert "rounds to 0.0" in beats["zero"].caption
    assert "rounds to 0.0" in beats["cheat"].caption


def test_huge_scores_that_cancel_leave_their_true_total():
    huge = "example={query=[1e6], keys=[[1e6], [1e-9], [-1e6]], values=[[1], [2], [3]]}"
    assert "100%" in played("softmax", huge)["naive"].texts  # the small score is the whole total


@pytest.mark.parametrize(
    ("values", "total"),
    [
        ([1e24, 7, -1e24], 7),
        ([0.1e-6, 0.2e-6, -0.3e-6], 0),
        ([0.1 * 1e24, 0.2 * 1e24, -0.3 * 1e24, 5], 5),
        ([1e6, 1e-3, -999_999], 1.001),
        ([float("-inf"), 1], float("-inf")),
    ],
)
def test_a_sum_has_no_floating_point_noise(values, total):
    assert noiseless_sum(values) == pytest.approx(total, rel=1e-12, abs=0)


@pytest.mark.parametrize(("chapter", "name"), [("block", "vectors"), ("review", "opening")])
def test_without_the_mask_the_whole_sentence_is_shown(chapter, name):
    assert {"bed", "box", "rug"} <= {*played(chapter, *UNMASKED, lesson="transformer")[name].texts}


def test_without_the_mask_the_review_repeats_the_prediction():
    predicted = played("predict", *UNMASKED, lesson="transformer")["softmax"].caption
    word, chance = re.search(r"(“\w+”) leads, with (\d+) per cent", predicted).groups()
    reviewed = played("review", *UNMASKED, lesson="transformer")["opening"].caption
    assert "the vector of “rug”" in reviewed
    assert f"{word}, with {chance}%" in reviewed


def test_a_gain_with_no_unit_firing_is_explained():
    beats = played("mlp", "block.follow=cat", lesson="transformer")
    assert "nothing fires" in beats["up"].narration
    assert "No neuron fires, but GELU" in beats["gain"].caption
    assert "No neuron fires" not in played("mlp", lesson="transformer")["gain"].caption


def test_a_zero_query_has_no_direction():
    beat = played("purpose", "purpose.follow=street")["query"]
    assert "has no direction" in beat.caption
    assert not re.search("points my way|Its direction", " ".join([said(beat), *beat.texts]))


@pytest.mark.parametrize(
    ("where", "settings", "senseless"),
    [
        ("contexts.weights", FIRST_WORD, "goes to its neighbours"),
        ("sharpness.dial", FIRST_WORD, "blend all|blend them all"),
        ("sharpness.flatter", FIRST_WORD, "average"),
        ("heads.weights", FIRST_WORD, "agree\\.|the same weights"),
        ("mixing.word", ONE_WIDE, "from the sentence"),
        ("mixing.hull", ONE_WIDE, "Other weights"),
        ("mask.quiz", ONE_WIDE, "other rows"),
    ],
)
def test_a_word_that_sees_only_itself_has_no_neighbours(where, settings, senseless):
    chapter, name = where.split(".")
    beat = played(chapter, *settings)[name]
    assert not re.search(senseless, said(beat))
    assert beat.faults == []


def test_one_column_is_not_a_pair_and_one_number_is_not_a_sum():
    assert "pair" not in played("vectors", *ONE_WIDE)["positions"].caption
    for chapter, name in (("mixing", "word"), ("softmax", "row")):
        texts = played(chapter, *ONE_WIDE)[name].texts
        assert not [text for text in texts if re.search(r"(\S+\d)  =  \1$", text)]


def test_a_message_is_never_said_to_be_made_of_keys():
    unnamed = "example={query=[1, 0], keys=[[1, 0], [0, 1]], values=[[4, 0], [0, 2]]}"
    assert "mostly the value of key 1" in played("mixing", unnamed)["between"].narration


def test_keys_that_tie_have_no_leader():
    tied = f"walkthrough={{{TWO_WORDS}, embeddings={{a=[0, 0], b=[1, 2]}}}}"
    assert "still tie" in played("scaling", tied)["ranking"].caption


WORDS = "word|row|followed|expected|target|marker|ending|alternative|was|now|meant|guessed|winner"
# In these chapters, those names stand for a number, a feature or a clause of the script's own.
NOT_WORDS = {"update": "was", "prompt": "was|now|ending", "depth": "was|now|ending"}


@pytest.mark.parametrize("chapter", chapters())
def test_a_word_of_the_lesson_is_quoted_in_prose(chapter):
    """A transcript has no colours, so a bare “it” would read as part of the sentence around it."""
    words = "|".join({*WORDS.split("|")} - {*NOT_WORDS.get(chapter, "").split("|")})
    bare = [
        key
        for key, text in texts_in(builtin_script(chapter), chapter)
        if re.search(r"\.(caption|narration|question|verdict|spoken|result)\b", key)
        and re.search(rf"(?<!“)\$({words})\b", text)
    ]
    assert bare == []


def test_the_keys_move_first_when_the_query_has_no_turn_to_show(write):
    old, new = (
        json.loads((CONFIG / f"captures/bert-{it}.json").read_bytes()) for it in ("tired", "wide")
    )
    write(json.dumps(old), "old.json")
    write(json.dumps(new | {"q": [[2 * x for x in row] for row in old["q"]]}), "new.json")
    lesson = load_lesson(write('[pronoun]\ncaptures = ["old.json", "new.json"]'))
    beat = beats_of(lesson, "pronoun")["causes"]
    assert "First the keys shift" in beat.narration
    assert "swings" not in beat.narration
    assert beat.faults == []
