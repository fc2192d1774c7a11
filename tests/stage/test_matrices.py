"""How a matrix and its symbol look."""

import pytest

from attnviz.script.wording import Wording
from attnviz.stage import STAGE, Box, Formula, Table, Text, solo
from attnviz.stage.audit import audit
from attnviz.stage.box import leaves

MATRIX = Table.of([[-2, 0.5], [3, 1]], role="key")


@pytest.mark.parametrize("table", [MATRIX, MATRIX.as_dots, Table.of([[0.2, 0.8]], role="weight")])
def test_every_matrix_stands_between_brackets(table):
    grid = solo(STAGE, table)
    assert Box.around(grid.brackets).holds(Box.around(grid.cells.values()))
    assert audit(leaves(grid)) == []


@pytest.mark.parametrize(
    ("entry", "is_alike"), [("{math:Q}", True), ("{query:Q}", True), ("Q", False)]
)
def test_a_symbol_has_the_shape_that_it_has_in_a_formula(entry, is_alike):
    symbol = Wording({}, {}).filled(entry)
    one, other = (it.pieces[0].outline for it in (Text(symbol), Formula(STAGE, symbol)))
    assert (one.shape == other.shape) == is_alike
