"""The numbers that `mlp` draws beyond the block's own."""

from attnviz.tables.mlp import two_clues


def test_the_neuron_in_round_numbers_is_silent_unless_it_has_both_clues():
    scores, bent = two_clues()
    assert scores.values[:, 0].tolist() == [-1.5, -0.5, 0.5]
    assert bent.values[:, 0].tolist() == [0, 0, 0.5]
