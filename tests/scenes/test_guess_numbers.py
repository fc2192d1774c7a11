"""The numbers that `block`, `predict` and `residual` draw beyond the block's own."""

import numpy as np
import pytest

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import rich
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import clues_of, rival_of, with_other_clue
from attnviz.tables.guess_view import GuessView, feet_of
from attnviz.tables.predict import PredictTables, Shortlist, recorded_chances
from attnviz.tables.projection import HeadPushes
from attnviz.tables.residual import EditedWord, ResidualTables


def block_with(*settings):
    lesson = load_lesson("transformer", Overrides(settings=settings))
    return sections()["block"].trace(lesson.sections["block"])


@pytest.fixture(scope="module")
def block():
    return block_with()


def test_two_words_are_clues_only_where_both_are_needed(block):
    clues = clues_of(block)
    assert (clues.words, clues.answer) == (["cat", "on"], "mat")
    assert clues_of(block_with("block.follow=on")) is None  # "the" comes next in every sentence
    assert clues_of(block_with("block.activation=relu")) is None  # it was not trained like this


def test_the_rival_sentence_ends_on_the_same_vector(block):
    place, rival = rival_of(block)
    assert rival.tokens[place] == "dog"
    assert np.array_equal(rival.x[-1], block.x[-1])


def test_a_temperature_divides_the_logits(block):
    numbers = PredictTables(block, BlockTables(rich, block)).choice
    logits = np.sort(block.logits[-1])[::-1]
    expected = np.exp(logits / 4) / np.exp(logits / 4).sum()
    assert np.allclose(numbers.chances(4).values[:, 0], expected[:6])
    assert numbers.darts(4, 10_000).wins / 10_000 == pytest.approx(expected[0], abs=0.015)
    assert numbers.darts(4, 100, aimed=True).wins == 100


def test_a_real_models_chances_are_squared_at_half_the_temperature(block):
    capture = block.passage.capture
    squares = np.array([it.probability for it in capture.next[:6]]) ** 2
    assert np.allclose(
        Shortlist.recorded(capture).chances(0.5).values[:, 0], squares / squares.sum()
    )


def test_the_flat_view_keeps_the_gaps_between_its_words_logits(block):
    tables = BlockTables(rich, block)
    view = GuessView(block, tables)
    assert [block.vocabulary[it] for it in view.places] == ["mat", "box", "the"]
    for stream in (tables.x, tables.middle, tables.output):
        seen = np.diff(view.words.values @ view.flat(stream.across(block.follow)).values[0])
        gaps = np.diff(np.log(block.guess(stream.values)[-1, view.places]))
        assert np.allclose(seen / np.linalg.norm(seen), gaps / np.linalg.norm(gaps))
        assert view.is_between(stream.across(block.follow)) == (stream is tables.middle)
    assert view.pushes_from_rival(tables.added.across(block.follow))
    assert not view.pushes_from_rival(tables.attended.across(block.follow))


def test_a_real_models_other_words_make_up_the_whole(block):
    chances = recorded_chances(block.passage.capture, "others").values[:, 0]
    assert chances[0] == block.passage.capture.next[0].probability
    assert chances.sum() == pytest.approx(1)


def test_half_of_attentions_edit_is_half_of_its_message(block):
    stream = ResidualTables(block, BlockTables(rich, block)).stream(0.5)
    assert np.allclose(stream.values, block.x + block.attended / 2)


def test_an_arrow_in_a_words_region_gives_that_word_the_highest_logit_of_those_drawn(block):
    view = GuessView(block, BlockTables(rich, block))
    regions = view.regions()
    assert sum(stop - start for start, stop in regions.values()) == pytest.approx(2 * np.pi)
    for row, (start, stop) in regions.items():
        angles = np.linspace(start, stop, 9)[1:-1]
        logits = view.words.values @ [np.cos(angles), np.sin(angles)]
        assert logits.argmax(axis=0).tolist() == [row] * 7


def test_the_second_head_leans_towards_box_and_only_with_in_does_it_get_there(block):
    run, tables = with_other_clue(block, clues_of(block), 1), BlockTables(rich, block)
    assert run.tokens == ["the", "cat", "sat", "in", "the"]
    start = block.x + block.piece(0)
    guesses = [block.guess(start + it)[-1] for it in (0, block.piece(1), run.piece(1))]
    assert [block.vocabulary[it.argmax()] for it in guesses] == ["mat", "mat", "box"]
    assert guesses[2].max() > 0.85
    start, ours, theirs = (
        it.across(block.follow)
        for it in (tables.x + tables.piece(0), tables.piece(1), BlockTables(rich, run).piece(1))
    )
    view = GuessView(block, tables)
    assert view.stops_short(start, ours, theirs)
    assert not view.stops_short(start, theirs, ours)


def test_a_course_runs_through_the_blocks_own_streams(block):
    edited, mat = EditedWord(block, BlockTables(rich, block)), block.vocabulary.index("mat")
    for edits, stream in enumerate((block.x, block.middle, block.output)):
        assert np.allclose(edited.vector(edits).values[:, 0], stream[-1])
        assert edited.chance(edits).values[0, 0] == pytest.approx(block.guess(stream)[-1, mat])


def test_the_chances_at_a_tip_are_those_of_the_whole_vector_among_all_words(block):
    tables = BlockTables(rich, block)
    pushes, view = HeadPushes(rich, block, tables), GuessView(block, tables)
    assert pushes.read == ["cat", "on", "in"]
    vector = block.x[-1] + block.joined[-1, :2] @ block.weights.w_o[:2]
    raised = np.exp(block.model.embeddings @ (vector - vector.mean()) / vector.std())
    seen = view.guess(pushes.start + pushes.first).values[:, 0]
    assert np.allclose(seen, (raised / raised.sum())[view.places], atol=1e-4)


def test_the_story_of_the_two_heads_is_not_told_of_heads_that_read_every_word_alike():
    block = block_with("block.sharpness=0")
    assert HeadPushes(rich, block, BlockTables(rich, block)).read == []


def test_words_that_are_dropped_onto_the_final_vector_land_in_proportion_to_their_logits(block):
    tables = BlockTables(rich, block)
    view, final = GuessView(block, tables), PredictTables(block, tables).final
    feet = feet_of(view.words_against(final), view.final(final)).values
    reaches, logits = np.linalg.norm(feet, axis=1), block.logits[-1, view.places]
    assert reaches / reaches[0] == pytest.approx(logits / logits[0])
