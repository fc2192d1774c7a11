"""The numbers that `mlp` draws beyond the block's own."""

import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import plain, rich
from attnviz.tables.block import BlockTables
from attnviz.tables.clue_square import (
    chances_after_attention,
    corners_of,
    lags_alone,
    learnt_square,
    made_up_square,
)
from attnviz.tables.clues import clues_of
from attnviz.tables.mlp import MlpTables


@pytest.fixture(scope="module")
def block():
    return sections()["block"].trace(load_lesson("transformer").sections["block"])


def test_the_neuron_in_round_numbers_is_silent_unless_it_has_both_clues(block):
    square = made_up_square(block, None, ["neither", "either", "both"])
    assert square.totals.values[:, 0].tolist() == [-1.5, -0.5, -0.5, 0.5]
    assert square.passed("relu").values[:, 0].tolist() == [0, 0, 0, 0.5]


def test_the_neuron_in_round_numbers_counts_the_clues_of_each_training_sentence(block):
    counts = made_up_square(block, clues_of(block), []).biased(0).totals
    assert dict(zip(map(plain, counts.rows.labels), counts.values[:, 0], strict=True)) == {
        "dog sat in": 0,
        "dog sat on": 1,
        "cat sat in": 1,
        "cat sat on": 2,
    }


def test_only_the_sentence_with_both_clues_takes_the_trained_neuron_above_zero(block):
    mlp = MlpTables(block, BlockTables(rich, block))
    totals = mlp.totals_in_trials.values[:, 0]
    assert (totals > 0).tolist() == [False, False, False, True]
    assert totals[-1] == pytest.approx(block.preactivation[-1, mlp.unit])


def test_the_learnt_square_has_the_neurons_totals_and_only_the_last_is_above_zero(block):
    clues, unit = clues_of(block), MlpTables(block, BlockTables(rich, block)).unit
    runs = [block.but(tokens=it, entries=it) for it in corners_of(block, clues)]
    points = learnt_square(block, clues, unit).points.values
    mlp = block.weights.mlp
    totals = [run.mlp_input[-1] @ mlp.w_up[:, unit] + mlp.b_up[unit] for run in runs]
    assert points[:, 0] == pytest.approx(totals)
    assert (points[:, 0] > 0).tolist() == [False, False, False, True]
    assert points[:, 1].tolist() == [("cat" in it.tokens) - ("on" in it.tokens) for it in runs]


@pytest.mark.parametrize("words", ["the dog sat on the", "the dog sat in the"])
def test_four_points_that_make_no_square_are_not_called_one(block, words):
    other = block.but(tokens=words.split(), entries=words.split())
    unit = MlpTables(other, BlockTables(rich, other)).unit
    assert learnt_square(other, clues_of(other), unit) is None


def test_attention_leaves_only_our_sentence_in_doubt(block):
    chances = chances_after_attention(block).values[:, 0]
    assert chances.round(2).tolist() == [0.56, 0.85, 0.89, 0.87]
    assert lags_alone(block, clues_of(block))
