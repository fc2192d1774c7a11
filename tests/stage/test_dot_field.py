"""The dots that stand for a matrix's parameters."""

import pytest

from attnviz.illustrations.dot_field import dot_field, parameters_across, ruling
from attnviz.stage import PX, Box
from attnviz.stage.box import leaves


@pytest.mark.parametrize(("side", "pixels"), [(4, 30), (64, 2), (768, 0.26)])
def test_the_dots_stand_for_all_the_parameters(side, pixels):
    cell = pixels * PX
    matrix = Box(0, 0, side * cell, side * cell)
    field = dot_field(matrix, matrix, cell, "mlp")
    dots = sum(len(it.points) // 4 for it in leaves(field))
    assert dots * parameters_across(cell) ** 2 == side**2


def test_a_moving_view_is_ruled_between_its_parameters_even_if_it_is_cut_off():
    cell = 50 * PX
    whole, seen = Box(0, 0, 3 * cell, 3 * cell), Box(cell / 2, 0, 2.5 * cell, cell / 2)
    (lines,) = leaves(ruling(whole, seen, cell, "mlp"))
    upright = [it[0, 0] for it in lines.points.reshape(-1, 4, 3) if it[0, 0] == it[3, 0]]
    assert upright == pytest.approx([cell, 2 * cell])
