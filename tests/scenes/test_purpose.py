"""What `purpose` and `update` say of a head, for each way that it can come out."""

import numpy as np
import pytest

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import briefs_for
from attnviz.lesson.computed.attention import trace_passage
from attnviz.render.run import faults_of
from attnviz.tables.purpose import MoveTables, PurposeTables
from tests.playing import beats_of, played

# "it" is [0, 1], so its query is the second row of W_Q. Each key is the word's own vector.
SMALL = """
scenes = ["purpose", "update"]
[purpose]
sentence = "dog it"
positions = "none"
embeddings = {{ dog = [2, 0], it = [0, 1] }}
heads = [{{ w_q = [[0, 0], {query}], w_k = [[1, 0], [0, 1]], w_v = {w_v} }}]
{more}
"""
UNSCALED = "purpose.scale=false"  # as in the part of the lecture that plays these chapters
NAMED = 'features = ["furry", "vague"]\naxes = ["furry", "vague"]'


def small(write, scene, query="[3, 0]", w_v="[[1, 0], [0, 0]]", more=NAMED):
    beats = beats_of(load_lesson(write(SMALL.format(query=query, w_v=w_v, more=more))), scene)
    assert faults_of(beats.values()) == []
    return beats


def test_it_finds_the_animal_and_the_swung_query_finds_the_street():
    beats = played("purpose")
    assert "“Who here is alive?”" in beats["query"].texts
    assert "“street” still gets a little with no shadow" in beats["match"].narration
    assert "“animal” takes most of it" in beats["match"].narration
    assert "the attention pours over to “street”" in beats["swing"].narration
    assert "we end with “wide”" in beats["swing"].narration
    assert "wide" in beats["swing"].texts
    assert "tired" not in beats["swing"].texts
    assert "“it” now reads as “alive”" in played("update")["move"].caption


def story():
    part = load_lesson("attention").parts["one_word"].source
    return PurposeTables(lambda _: (), trace_passage(part.sections["purpose"]))


def test_the_built_in_sentence_has_the_numbers_that_are_worked_by_hand():
    t, on_animal = story(), np.e / (np.e + 1)
    assert [t.run.tokens[i] for i in t.heard] == ["animal", "street"]
    assert t.q.values[t.follow] == pytest.approx([1, 0])
    assert t.k.values[t.rivals] == pytest.approx(np.eye(2))
    assert t.v.flat.values[t.rivals] == pytest.approx(np.diag([10, 6]))
    for turn, weight in enumerate([on_animal, 1 - on_animal]):
        by_hand = [10 * weight, 6 * (1 - weight)]
        assert MoveTables(t).route(turn).values[-1] == pytest.approx(by_hand, abs=0.01)
    assert {"73%", "27%"} <= set(played("update", UNSCALED)["move"].texts)
    assert "7.31 alive,  1.61 a place" in played("update", UNSCALED)["where"].texts


def test_every_key_is_still_there_once_the_query_has_swung():
    names = {"the key of “animal”", "the key of “street”", "the other keys"}
    assert names <= set(played("purpose")["swing"].texts)


def test_the_other_words_are_said_to_get_nothing_only_if_they_do():
    assert "next to nothing" in played("purpose")["match"].narration
    heard = "purpose.embeddings.tired=[1, 0, 0, 0]"
    assert "the others share the rest" in played("purpose", heard, UNSCALED)["match"].narration
    assert "every word sends" in played("update", heard)["where"].narration


def test_a_question_that_points_away_from_an_axis_does_not_take_its_name(write):
    beats = small(write, "purpose", query="[-3, 1]")
    assert "furry" not in beats["query"].caption
    assert "“it” takes most" in beats["match"].narration
    assert "“it” still gets the most" in beats["swing"].narration
    assert "wide" not in beats["swing"].narration


def test_a_query_of_zero_has_no_winner_and_is_not_swung(write):
    beats = small(write, "purpose", query="[0, 0]", more="")
    assert "favours no word" in beats["match"].narration
    assert "a blend" in beats["values"].caption
    assert "swing" not in beats


def test_a_plane_says_when_it_shows_only_part_of_a_vector(write):
    lesson = load_lesson(write('scenes = ["purpose"]\n[purpose]\nsentence = "a cat"\nd_k = 3'))
    beats = beats_of(lesson, "purpose")
    assert "the first 2 of 3 numbers" in beats["match"].texts
    assert "all drawn at random" in beats["words"].caption


@pytest.mark.parametrize(
    ("w_v", "phrase"),
    [
        ("[[1, 0], [0, 0]]", "now reads as “furry”"),
        ("[[0.1, 0], [0, 0]]", "depends on the sentence"),
        ("[[0.001, 0], [0, 0]]", "stays put"),
    ],
)
def test_the_word_reads_as_a_feature_only_if_that_becomes_its_largest(write, w_v, phrase):
    assert phrase in small(write, "update", w_v=w_v)["move"].caption


def test_the_turned_query_and_the_moved_word_agree_with_a_calculation_by_hand(write):
    text = SMALL.format(query="[3, 0]", w_v="[[1, 0], [0, 0]]", more="scale = false")
    t = PurposeTables(lambda _: (), trace_passage(load_lesson(write(text)).sections["purpose"]))
    on_dog = np.exp(6) / (np.exp(6) + 1)
    assert t.shares().values[:, 0] == pytest.approx([on_dog, 1 - on_dog])
    assert t.shares(strength=0).values[:, 0] == pytest.approx([0.5, 0.5])
    assert t.queries(1).values[1] == pytest.approx([0, 3])
    assert t.shares(1).values[0, 0] == pytest.approx(1 / (1 + np.exp(3)))
    assert t.reaches(0.5).values == pytest.approx(np.array([[1, 1], [0.5, 0.5]]))
    assert t.moved.values[1] == pytest.approx([2 * on_dog, 1])


def test_the_shrunken_values_run_tip_to_tail_from_the_word_to_where_it_moves():
    t = story()
    move = MoveTables(t)
    corners = move.route().values
    assert corners[0] == pytest.approx(t.x.values[t.follow, :2])
    assert np.diff(corners, axis=0) == pytest.approx(t.pieces(t.follow).flat.values[move.senders])
    assert corners[-1] == pytest.approx(t.moved.values[t.follow, :2])


def test_a_move_that_the_plane_cannot_show_is_said_to_be_out_of_it():
    only_legs = "purpose.heads.1.w_v=[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]"
    assert "this plane doesn't show" in played("update", only_legs)["move"].narration
    assert "the point moves. " in played("update")["move"].narration


def test_a_value_is_said_to_stress_a_feature_only_if_it_has_more_of_it_than_the_word():
    assert "can stress" in played("purpose")["values"].narration
    as_it_is = "purpose.heads.1.w_v=[[1, 0, 0, 0], [0, 1.2, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]"
    assert "also hands over “has legs”" in played("purpose", as_it_is)["values"].narration


def test_the_move_does_not_refer_to_a_sum_that_was_dropped():
    beat = played("update", 'drop=["update.add"]')["move"]
    assert beat.narration.startswith("Now watch what the message does")


def test_the_word_glides_to_the_rival_only_if_the_turned_query_takes_it_there():
    assert "glides over towards “street”" in played("update")["move"].narration
    no_place = "purpose.heads.1.w_v=[[0.1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]"
    assert "glides" not in played("update", no_place)["move"].narration


def test_the_sketch_of_layers_picks_up_a_word_that_the_mask_allows():
    assert {"+ tired", "+ animal"} <= set(played("update")["layers"].texts)
    assert "pick up “because”" in played("update", "purpose.causal=true")["layers"].narration


def test_the_move_ends_with_each_word_named_once_on_the_plane_and_a_formula_only_if_worded():
    texts = played("update", UNSCALED)["move"].texts
    assert [text for text in texts if text.startswith("still a pronoun")]
    assert texts.count("it") == 2  # in the sentence, and at its point
    assert not [text for text in texts if text.startswith(("from", "value of"))]
    assert "moved" in played("update", "script.update.move.formula=moved")["move"].texts


def test_a_key_is_said_to_be_shrunk_only_if_it_is(write):
    assert "that sliver, shrunk" in played("purpose")["keys"].narration
    assert "shrunk" not in small(write, "purpose")["keys"].narration


def test_the_last_two_beats_have_their_own_titles_only_when_played_apart():
    def titles(*settings):
        lesson = load_lesson("attention", Overrides(settings=settings))
        return [it.title for it in briefs_for(lesson) if it.chapter.name == "update"]

    assert titles() == ["The word moves", "The output matrix", "Layer upon layer"]
    assert titles('scenes=["update"]') == ["The word moves"]
    assert set(titles("script.update.title=Ours")) == {"Ours"}
