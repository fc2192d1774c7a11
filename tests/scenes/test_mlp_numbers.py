"""The numbers that `mlp` draws beyond the block's own."""

import numpy as np

from attnviz.lesson import load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import rich
from attnviz.tables.block import BlockTables
from attnviz.tables.mlp import MlpTables, two_clues


def test_without_its_bend_the_mlp_is_one_matrix_and_one_bias():
    block = sections()["block"].trace(load_lesson("transformer").sections["block"])
    block_mlp = block.weights.mlp
    _, added = MlpTables(block, BlockTables(rich, block)).unbent
    matrix = block_mlp.w_up @ block_mlp.w_down
    bias = block_mlp.b_up @ block_mlp.w_down + block_mlp.b_down
    assert np.allclose(added.values[:, 0], block.mlp_input[block.follow] @ matrix + bias)


def test_the_neuron_in_round_numbers_says_and():
    points, scores, bent = two_clues()
    assert scores.values[:, 0].tolist() == [-1, 0, 0, 1]
    assert bent.values[:, 0].tolist() == [one and other for one, other in points.values.tolist()]
