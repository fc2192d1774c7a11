"""A dot shows a number's sign and size, on the scale of its whole matrix."""

import numpy as np
import pytest

from attnviz.core import attention
from attnviz.notation.axes import Axis
from attnviz.notation.rich import rich
from attnviz.stage import STAGE, Table
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.box import PX, Box, leaves
from attnviz.stage.layout import solo
from attnviz.stage.shapes import STROKE_PER_PX
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.tables.head import HeadTables

MATRIX = Table.of([[-2, 0.5], [4, 1]], role="key")
CELL = Box(0, 0, 1, 1)


def width(dot):
    return np.ptp(dot.points[:, 0]) + dot.stroke_width / STROKE_PER_PX * PX


def test_areas_follow_the_entries_and_only_a_negative_one_is_hollow():
    grid = solo(STAGE, MATRIX.as_dots)
    assert writing_on(leaves(grid)) == []
    areas = np.array([width(dot) ** 2 for dot in grid.dots.values()])
    assert areas / areas.max() == pytest.approx([0.5, 0.125, 1, 0.25])
    assert [dot.stroke_width > 0 for dot in grid.dots.values()] == [True, False, False, False]


def test_a_row_keeps_the_dots_that_it_has_in_its_matrix():
    assert width(entry_dot(CELL, MATRIX.take(0), 0, 1)) == width(entry_dot(CELL, MATRIX, 0, 1))


def test_scaling_shrinks_the_scores():
    rows = np.array([[1.0, 2.0], [-2.0, 0.5]])
    t = HeadTables(rich, attention(rows, rows, rows), Axis(2), Axis(2))
    for place in np.ndindex(2, 2):
        before, after = (width(entry_dot(CELL, it, *place)) for it in (t.scores, t.scaled))
        assert (after / before) ** 2 == pytest.approx(1 / np.sqrt(2))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda dot: dot.scale(0.8), "the dot of -2 has the wrong area"),
        (lambda dot: dot.set_stroke(width=0), "the dot of -2 shows the wrong sign"),
    ],
)
def test_the_audit_finds_a_dot_that_is_not_its_entry(spoil, fault):
    dot = entry_dot(CELL, MATRIX, 0, 0)
    assert audit([dot]) == []
    spoil(dot)
    assert audit([dot]) == [fault]
