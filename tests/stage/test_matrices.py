"""How a matrix and its symbol look."""

import numpy as np
import pytest

from attnviz.script.wording import Wording
from attnviz.stage import STAGE, Box, Formula, Table, Text, solo
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.box import leaves

MATRIX = Table.of([[-2, 0.5], [3, 1]], role="key")


@pytest.mark.parametrize("table", [MATRIX, MATRIX.shaded, Table.of([[0.2, 0.8]], role="weight")])
def test_every_matrix_stands_between_brackets(table):
    grid = solo(STAGE, table)
    assert Box.around(grid.brackets).holds(Box.around(grid.cells.values()))
    assert audit(leaves(grid)) == []


def test_shades_have_no_digits_and_follow_the_size_of_the_entries():
    grid = solo(STAGE, MATRIX.shaded)
    assert writing_on(leaves(grid)) == []
    brightest_last = sorted(grid.cells, key=lambda at: grid.cells[at].own_fill[0, :3].sum())
    assert [MATRIX.values[at] for at in brightest_last] == [0.5, 1, -2, 3]


def test_a_row_keeps_the_shades_that_it_has_in_its_matrix():
    whole, row = solo(STAGE, MATRIX.shaded), solo(STAGE, MATRIX.shaded.take(1))
    assert np.array_equal(row.cells[0, 1].own_fill, whole.cells[1, 1].own_fill)


@pytest.mark.parametrize(
    ("entry", "is_alike"), [("{math:Q}", True), ("{query:Q}", True), ("Q", False)]
)
def test_a_symbol_has_the_shape_that_it_has_in_a_formula(entry, is_alike):
    symbol = Wording({}, {}).filled(entry)
    one, other = (it.pieces[0].outline for it in (Text(symbol), Formula(STAGE, symbol)))
    assert (one.shape == other.shape) == is_alike
