"""What `predict`, `generate`, `rope` and `cross` say, for each way that the numbers can fall."""

from functools import cache

import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.block import trace_block
from attnviz.notation.rich import rich
from attnviz.render.run import faults_of
from attnviz.tables.generate import WritingTables
from attnviz.tables.rope import Places, hands
from tests.playing import beats_of, played

ONE_WORD = '[block]\nsentence = "echo"\nd_model = 2\nd_k = 1\nnorm = "post"\npositions = "rope"'
TWINS = '[block]\nsentence = "a b"\nembeddings = { a = [1, 0, 2], b = [1, 0, 2] }'
UNMASKED = '[block]\nsentence = "we all write"\ncausal = false\nd_k = 4'


@cache
def built_in(scene):
    return beats_of(load_lesson("transformer"), scene, motion=False)


@pytest.fixture
def own(write):
    def play(scene, tables):
        lesson = load_lesson(write(f'scenes = ["{scene}"]\n{tables}'))
        beats = beats_of(lesson, scene, motion=False)
        assert faults_of(beats.values()) == []
        return beats

    return play


def test_the_trained_model_says_mat_and_heat_spreads_its_picks():
    beats = built_in("predict")
    assert "“mat” leads, with 93 per cent. That's the model's answer." in beats["softmax"].caption
    shares = {"cold": "55%", "pick": "34%", "hot": "20%"}
    assert all(share in beats[beat].texts for beat, share in shares.items())
    for beat, wins in {"cold": 11, "pick": 7, "hot": 4}.items():
        assert f"20 random darts: “scared” gets {wins}" in beats[beat].texts
    assert "words alike, and the guess becomes “the”" in beats["apart"].caption
    assert "Its favourite, “scared”, gets only 15 per cent" in beats["real"].caption


def test_a_prediction_from_drawn_numbers_is_said_to_mean_nothing(own):
    assert "this prediction means nothing" in own("predict", UNMASKED)["softmax"].caption
    assert "the words mean nothing" in own("generate", ONE_WORD)["again"].caption


def test_words_with_one_embedding_tie_at_any_temperature(own):
    beats = own("predict", TWINS)
    assert "ties for first place, with 50 per cent" in beats["softmax"].caption
    assert "there are none" in beats["cold"].caption
    assert "becomes" not in beats["apart"].caption


def test_a_model_of_one_word_with_its_norm_after(own):
    beats = own("predict", ONE_WORD)
    assert beats["last"].caption.endswith("last word's vector. We'll call it h.")
    assert "the only word that the model knows" in beats["softmax"].caption


def test_the_sentence_is_finished_and_its_cost_counted():
    beats = built_in("generate")
    assert {"mat", "and", "slept"} <= set(beats["again"].texts)
    assert "unmasked" not in beats
    assert {f"{sum(range(1, 9))} scores", "8 scores"} <= set(beats["cost"].texts)
    assert {"500,500 scores", "1,000 scores"} <= set(beats["long"].texts)
    assert "GPT-2, 1,024 tokens:  38 MB" in beats["size"].texts
    assert "at 2 bytes a number" in beats["size"].caption


def test_each_new_word_shares_out_all_its_attention():
    writing = WritingTables(rich, trace_block(load_lesson("transformer").sections["block"]))
    assert [writing.reading(n).values.sum() for n in range(3)] == pytest.approx([1, 1, 1])


def test_without_a_mask_the_old_rows_change_until_one_is_put_on(own):
    beats = own("generate", UNMASKED)
    assert "their rows change" in beats["unmasked"].caption
    assert "a model that writes has a mask" in beats["same"].caption


def test_a_score_drifts_with_waves_and_holds_with_turns():
    beats = built_in("rope")
    texts = list(beats["slide"].texts)
    starts = (texts.index(f"score, with {it}") for it in ("stamps", "turns"))
    waves, turns = ((texts[i + 2].removeprefix("it began at "), texts[i + 1]) for i in starts)
    assert (waves[0] == waves[1], turns[0] == turns[1]) == (False, True)
    assert turns[0] == waves[0]
    assert "it wanders" in beats["waves"].narration
    assert "our model does not" in beats["rule"].caption


def test_each_pair_of_a_long_query_turns_at_its_own_speed():
    match = hands(Places(9, 2), 64)
    scores = [match.pair(n).score.values.item() for n in range(32)]
    assert scores == pytest.approx([0.8 * np.cos(7 / 10000 ** (n / 32)) for n in range(32)])
    assert "a made-up query and key, with 64 numbers each" in built_in("rope")["pairs"].texts


def test_a_query_of_zero_neither_drifts_nor_shows_the_gap(own):
    beats = own("rope", f"{ONE_WORD}\nheads = [{{ w_q = [[0], [0]] }}]")
    assert "happens to hold" in beats["waves"].narration
    assert "does not show it" in beats["widen"].caption
    assert "Our model uses it" in beats["rule"].caption


def test_the_last_word_reads_what_is_to_be_translated_next():
    beats = built_in("cross")
    assert "“noir”, the model gives 90% of its attention to “sleeps”" in beats["read"].caption
    assert "it looks at “cat”, and writes “chat”" in beats["read"].narration
    assert {"le", "chat", "noir", "dort", "84%", "88%", "90%"} <= set(beats["rectangle"].texts)
    assert "3 by 4" in beats["rectangle"].caption
    assert "French says “cat black”" in beats["unmasked"].caption


@pytest.mark.parametrize("change", ["cross.follow=chat", "cross.sharpness=0.1"])
def test_the_french_story_is_told_only_where_the_weights_bear_it_out(change):
    beats = played("cross", change, lesson="transformer")
    assert not [it for it in beats.values() if "French" in it.narration or "noun" in it.narration]


def test_sentences_of_one_word_each_make_no_rectangle(own):
    beats = own("cross", '[cross]\nsentence = "oui"\nsource = "yes"')
    assert "gets it all" in beats["read"].caption
    assert "equally long here" in beats["rectangle"].caption
    assert "Any word may read any" in beats["unmasked"].caption
