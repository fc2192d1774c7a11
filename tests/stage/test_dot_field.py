"""The dots that stand for a matrix's parameters."""

import pytest

from attnviz.illustrations.dot_field import dot_field, parameters_across
from attnviz.stage import PX, Box
from attnviz.stage.box import leaves


@pytest.mark.parametrize(("side", "pixels"), [(4, 30), (64, 2), (768, 0.26)])
def test_the_dots_stand_for_all_the_parameters(side, pixels):
    cell = pixels * PX
    matrix = Box(0, 0, side * cell, side * cell)
    field = dot_field(matrix, matrix, cell, "mlp", moving=False)
    dots = sum(len(it.points) // 4 for it in leaves(field))
    assert dots * parameters_across(cell) ** 2 == side**2
