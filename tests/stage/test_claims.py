"""A wrong number cannot be drawn: each fault is planted, and the audit or the line refuses it."""

from dataclasses import replace

import numpy as np
import pytest

from attnviz.core import sinusoidal_positions
from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.arithmetic import WrongResult
from attnviz.notation.rich import plain
from attnviz.stage import (
    MAIN,
    Areas,
    Chart,
    Columns,
    Dots,
    Gaze,
    Graph,
    Grid,
    Network,
    Notation,
    Plane,
    RunTables,
    Share,
    Table,
    Text,
    Waves,
    arithmetic,
    rich,
    solo,
)
from attnviz.stage.audit import audit
from attnviz.stage.box import leaves
from attnviz.stage.widgets.plane import MARGIN
from attnviz.stage.working import conclusion_of

t = RunTables(rich, trace_passage(load_lesson().walkthrough))
n = Notation()


def faults(*things):
    return " ".join(audit(leaves(*things)))


def swap(one, other):
    way = other.get_center() - one.get_center()
    one.shift(way), other.shift(-way)


@pytest.mark.parametrize(
    "table", [t.weights, t.k.transposed, t.weights.across(1), t.x.take([3, 1, 2], [2, 0])]
)
def test_a_sound_table_has_no_fault(table):
    assert faults(solo(MAIN, table)) == ""


def test_rows_drawn_backwards(monkeypatch):
    box = Grid._slot_box
    monkeypatch.setattr(
        Grid, "_slot_box", lambda grid, i, j: box(grid, i, len(grid.columns) - 1 - j)
    )
    assert "belongs in column 1 is drawn in or past column 2" in faults(solo(MAIN, t.x))


def test_a_row_filled_backwards(monkeypatch):
    figure = Table.figure
    monkeypatch.setattr(Table, "figure", lambda table, i, j: figure(table, i, -1 - j if i else j))
    assert "“1.73” is drawn in row 2, column 1, which holds 1.13" in faults(solo(MAIN, t.x))


def test_a_transposed_grid():
    assert "which holds" in faults(solo(MAIN, replace(t.weights, values=t.weights.values.T)))


def test_two_numbers_in_each_others_cells():
    grid = solo(MAIN, t.weights)
    swap(grid.numbers[0, 1], grid.numbers[1, 0])
    assert "belongs in row 1" in faults(grid)


def test_labels_in_each_others_places():
    grid = solo(MAIN, t.x)
    swap(grid.row_labels[1], grid.row_labels[2])
    assert "belongs in row 2" in faults(grid)


def test_labels_with_each_others_words(monkeypatch):
    label = Grid._row_label
    monkeypatch.setattr(Grid, "_row_label", lambda grid, i: label(grid, {1: 2, 2: 1}.get(i, i)))
    assert "“3 sat” labels the place of “2 cat”" in faults(solo(MAIN, t.x))


@pytest.mark.parametrize("column", [t.weights.across(1), t.scores.across(1)])
def test_a_bar_of_the_wrong_length(column):
    chart = Chart.of(MAIN, column)
    assert faults(chart) == ""
    chart.bars[0].bars[3].stretch(0.9, 0)
    assert "has the wrong length" in faults(chart)


def test_an_upright_bar_or_a_level_of_the_wrong_height():
    columns = Columns(MAIN, t.x.across(1))
    level = columns.level(Table.of([0.5]))
    assert faults(columns, level) == ""
    assert "is at the wrong height" in faults(columns, level.shift((0, 0.1, 0)))
    columns.bars[0].stretch(0.9, 1)
    assert "the bar of 1.13147 has the wrong height" in faults(columns)


def test_a_network_with_a_wrong_unit_or_a_wrong_weight():
    def drawn(q, w_q):
        net = Network(MAIN, [t.x.across(1), q], [w_q])
        return faults(net, net.weights(0, end=1))

    q = t.q.across(1)
    assert drawn(q, t.w_q) == ""
    assert "which holds" in drawn(replace(q, values=q.values[::-1]), t.w_q)
    assert "which holds" in drawn(q, replace(t.w_q, values=t.w_q.values[::-1]))


def test_a_count_of_the_wrong_area():
    areas = Areas(MAIN, Table.of([124_439_808, 1536]), ["key", "value"], 768)
    assert faults(areas) == ""
    areas.tiles[1].stretch(0.9, 1)
    assert "the rectangle of 1536 has the wrong area" in faults(areas)


def test_a_wave_read_off_at_the_wrong_height():
    signal = t.x.but(values=sinusoidal_positions(6, 4))
    reading = list(leaves(Waves(MAIN, signal, {0: (), 3: ()}, (), range(6)).reading(2)))
    assert faults(reading) == ""
    reading[-1].shift((0, -0.1, 0))
    assert "is at the wrong height" in faults(reading)


def test_a_share_of_the_wrong_length():
    share = Share.of(MAIN.shrunk_to(height=1), t.weights.across(1))
    assert faults(share) == ""
    share.pieces[3].stretch(0.9, 0)
    assert "the share of 0.398" in faults(share)


def test_a_dot_of_the_wrong_area():
    dots = Dots(Chart(MAIN, t.words), 0, t.weights.across(1))
    assert faults(dots) == ""
    dots.dots[3].scale(0.9)
    assert "has the wrong area" in faults(dots)


@pytest.mark.parametrize("draw", [Plane.vector, Plane.point])
def test_an_arrow_or_a_dot_at_the_wrong_point(draw, monkeypatch):
    plane = Plane(MAIN, t.k.values)
    assert faults(plane, draw(plane, t.k, 1)) == ""
    at = Plane.at
    monkeypatch.setattr(Plane, "at", lambda plane, point: at(plane, np.asarray(point)[::-1] / 2))
    assert "is at the wrong point" in faults(plane, draw(plane, t.k, 1))


def test_a_point_off_its_place_on_a_graph():
    scores, weights = t.scaled.across(1), t.weights.across(1)
    graph = Graph(MAIN, scores.values, weights.values, ["score", "weight"])
    point = graph.point(scores, weights, 3, "ink")
    assert faults(graph, point) == ""
    assert "is at the wrong point" in faults(graph, point.shift((0, 0.1, 0)))


def test_a_wrong_number_under_a_word():
    weights = t.weights.across(1)
    assert faults(Gaze(MAIN, 1, weights)) == ""
    assert "which holds" in faults(Gaze(MAIN, 1, replace(weights, values=weights.values[::-1])))


def test_an_arc_of_the_wrong_width():
    gaze = Gaze(MAIN, 1, t.weights.across(1))
    gaze.arcs[3].stroke_width = gaze.arcs[1].stroke_width
    assert faults(gaze).startswith("the arc of 0.398")


WRONG = {
    "a sum": lambda: arithmetic.sum_of([n(1), n(2)], n(99)),
    "another word's key": lambda: arithmetic.dot_product(
        t.q.row(1), t.k.row(2), ("query", "key"), t.scores.figure(1, 3)
    ),
    "a table of other numbers": lambda: t.scores.product_of(t.k, t.q.transposed).worked(1, 3),
    "by less than is printed": lambda: arithmetic.sum_of(
        Table.of([1, 2]).column(), Table.of([3.001]).figure(0)
    ),
    "a quotient": lambda: arithmetic.quotient(n(1), n(2), n(2)),
    "a power": lambda: arithmetic.exponential(n(1), n(2.8)),
    "a root": lambda: arithmetic.square_root(2, n(1.43)),
    "a scaled vector": lambda: arithmetic.scaled_vector(n(0.5), [n(2), n(4)], [n(1), n(4)]),
    "a sum of vectors": lambda: arithmetic.vector_sum([[n(1)], [n(2)]], [n(4)]),
}


@pytest.mark.parametrize("line", WRONG.values(), ids=WRONG)
def test_a_wrong_operand_or_result(line):
    with pytest.raises(WrongResult):
        line()


def test_a_line_computes_its_result_and_allows_for_rounding():
    assert plain(arithmetic.sum_of([n(1), n(2.5)])) == "1.00 + 2.50  =  3.50"
    assert plain(arithmetic.sum_of([n(0.33)] * 3, n(1))) == "0.33 + 0.33 + 0.33  ≈  1.00"
    assert plain((t.x + t.x).worked(1, 0)) == "1.13 + 1.13  =  2.26"


def test_an_arrow_that_stops_short_by_more_than_it_says():
    plane = Plane(MAIN, t.k.values)
    arrow = plane.vector(t.k, 1, short_by=20)
    assert faults(plane, arrow) == ""
    arrow.points = plane.vector(t.k, 1, short_by=40).points
    assert "is at the wrong point" in faults(plane, arrow)


@pytest.mark.parametrize(("flattest", "squeeze"), [(1, 1), (0.8, 0.8), (0.01, None)])
def test_a_flattened_plane_squeezes_no_more_than_it_may_or_needs_to(flattest, squeeze):
    plane = Plane(MAIN, [[1, 1]], flattest=flattest)
    across, up, _ = plane.at([1, 1]) - plane.origin
    room = MAIN.inset(*MARGIN)
    assert up / across == pytest.approx(squeeze or room.height / room.width)
    assert faults(plane, plane.arrow([1, 1], "key"), plane.dot([0.5, 1], "key")) == ""


def test_a_line_that_is_being_written_has_no_equals_sign_until_its_result():
    line = Text("score", "  =  ", t.scores.worked(1, 3))
    last = conclusion_of(line.pieces)
    assert "=" not in "".join(it.text for it in line.pieces if it not in last)
    assert "".join(it.text for it in last).split() == ["=", "=", "0.92"]
