"""Figures have no box: the stage lays them out, and fits planes and graphs to their parts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.stage import STAGE, Axis, Box, Table
from attnviz.stage import figures as fig
from attnviz.stage.arrangement import Arrangement
from attnviz.stage.audit import audit
from attnviz.stage.box import leaves

POINTS = Table.of([[1, 0], [-30, 12], [0.5, 0.5]])
SPACES = st.builds(
    fig.Space,
    share=st.floats(0.5, 3),
    width=st.floats(0.5, 30),
    height=st.floats(0.5, 30),
)
LAYOUTS = st.recursive(
    SPACES,
    lambda inner: st.builds(
        lambda kind, members: kind(*members, gap=0.01),
        st.sampled_from([fig.Row, fig.Column]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=6,
)


@given(LAYOUTS)
def test_nested_figures_stay_on_the_stage_and_off_each_other(layout):
    placed = Arrangement(layout, STAGE).boxes
    boxes = [box.inset(1e-9) for figure, box in placed.items() if isinstance(figure, fig.Space)]
    assert all(STAGE.holds(box) for box in boxes)
    assert not any(one.overlaps(other) for i, one in enumerate(boxes) for other in boxes[:i])


def test_what_one_figure_cannot_use_goes_to_the_others_by_their_shares():
    small, one, three = fig.Space(width=1), fig.Space(), fig.Space(share=3)
    boxes = Arrangement(fig.Row(small, one, three, gap=0), Box(0, 0, 9, 1)).boxes
    assert [boxes[it].width for it in (small, one, three)] == pytest.approx([1, 2, 6])


def test_what_comes_later_has_its_room_and_is_not_seen():
    now, later = fig.Text("now"), fig.Text("later")
    row = fig.Row(now, later)
    waiting = Arrangement(things := [row, fig.Later(later)], STAGE)
    assert waiting.boxes[now] == Arrangement(row, STAGE).boxes[now]
    assert [leaf.text for leaf in leaves(waiting.seen(things))] == ["now"]
    assert [leaf.text for leaf in leaves(waiting.seen(later))] == ["later"]


def test_a_plane_makes_room_for_a_part_that_comes_later():
    plane = fig.Plane()
    near, far = plane.vector(POINTS, 0), plane.vector(POINTS, 1)
    alone, both = (Arrangement([plane, near, it], STAGE) for it in (None, fig.Later(far)))
    assert Box.around(alone.drawing_of(near)).width > STAGE.width / 2
    assert STAGE.holds(Box.around(both.drawing_of(far)))
    assert audit(leaves(both.seen([plane, near, far]))) == []


def test_a_label_keeps_off_an_arrow_that_is_given_after_it():
    plane = fig.Plane()
    name, arrow = plane.name(POINTS, 2, "here"), plane.vector(POINTS * 3, 2)
    drawn = Arrangement([plane, name, arrow], STAGE)
    label, along = Box.around(drawn.drawing_of(name)), drawn.drawing_of(plane).at
    spots = (along((step, step)) for step in np.linspace(0, 1.5, 200))
    assert not any(label.overlaps(Box.at(x, y, 0, 0)) for x, y, _ in spots)


def test_a_dimmed_figure_comes_back_when_it_is_shown_plainly():
    drawn = Arrangement(text := fig.Text("word"), STAGE)
    states = [[it.dimmed for it in leaves(drawn.seen(it))] for it in (fig.Dimmed(text), text)]
    assert states == [[True], [False]]


def test_a_figure_with_no_place_is_named():
    with pytest.raises(LookupError, match=r"A Text has no place on the stage.*Later"):
        Arrangement(None, STAGE).drawing_of(fig.Text("lost"))


def test_the_audit_redoes_the_arithmetic_of_a_drawn_table():
    one, other = Table.of([1.5, 2]), Table.of([3, 4.25])
    flipped = Table.of([-1.5, -2.25]).sum_of(one, other)
    right, wrong = (audit(leaves(Arrangement(it, STAGE).seen(it))) for it in (one + other, flipped))
    assert right == []
    assert "“−1.50”, in row 1, column 1, is not what the numbers that it is made from give" in wrong


@pytest.mark.parametrize(
    ("weights", "printed"),
    [
        ([0.731, 0.269], ["73", "27"]),
        ([0.406, 0.297, 0.297], ["40.6", "29.7", "29.7"]),  # and not 41, 30 and 30
        ([1 / 3] * 3, ["33.3"] * 3),
    ],
)
def test_whole_per_cents_are_printed_only_where_they_add_up_to_100(weights, printed):
    words = Axis.of_words(["a", "b", "c"][: len(weights)], followed=0)
    bar = fig.Share(Table.of(weights, words), percent=True)
    drawn = Arrangement(bar, STAGE)
    assert [text.numbers[-1].text for text in drawn.drawing_of(bar).texts.values()] == printed
    assert audit(leaves(drawn.seen(bar))) == []
