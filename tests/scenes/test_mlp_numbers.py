"""The numbers that `mlp` draws beyond the block's own."""

import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import plain, rich
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import clues_of
from attnviz.tables.mlp import CountingNeuron, MlpTables


@pytest.fixture(scope="module")
def block():
    return sections()["block"].trace(load_lesson("transformer").sections["block"])


def test_the_neuron_in_round_numbers_is_silent_unless_it_has_both_clues(block):
    neuron = CountingNeuron(block, None, ["neither", "either", "both"])
    assert neuron.totals.values[:, 0].tolist() == [-1.5, -0.5, 0.5]
    assert neuron.passed.values[:, 0].tolist() == [0, 0, 0.5]


def test_the_neuron_in_round_numbers_counts_the_clues_of_each_training_sentence(block):
    counts = CountingNeuron(block, clues_of(block), []).counts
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
