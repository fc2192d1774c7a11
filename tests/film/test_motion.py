"""What becomes of things between two pictures, and how they get there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.film import motion
from attnviz.film.changes import between, digest
from attnviz.film.marks import TRACE, Entrance, Mark
from attnviz.film.motion import crossings, tracks
from attnviz.film.right_of_way import LEGIBLE
from attnviz.stage import Box, shapes
from attnviz.stage.marks import mark_of

WHITE, NONE = np.ones((1, 4)), np.zeros((1, 4))


def mark(x, y=0, text="", **staging):
    points = shapes.rounded_points(Box.at(x, y, 0.6, 0.3), 0)
    return Mark(points, WHITE, NONE, 0, text=text, **staging)


def frame(before, after, moment):
    marks = (track.at(moment) for track in tracks(between(before, after)))
    return [each for each in marks if each and each.fill[0, 3] > 0]


def xs(marks):
    return sorted(round(each.box[::2].mean(), 6) for each in marks)


def test_what_has_the_same_key_travels():
    assert xs(frame([mark(0, key="a")], [mark(4, key="a")], 0.5)) == [2]


def test_what_has_another_key_fades_in_its_place():
    seen = {
        x for t in np.linspace(0, 1, 9) for x in xs(frame([mark(0, key=1)], [mark(4, key=2)], t))
    }
    assert seen == {0, 4}


def test_of_several_with_one_key_the_nearest_pair_up():
    before, after = ([mark(x, key="a") for x in pair] for pair in ((-5, 5), (4, -4)))
    assert xs(frame(before, after, 0.5)) == [-4.5, 4.5]


@pytest.mark.parametrize(("stays", "half_way"), [(True, [0, 2]), (False, [2])])
def test_a_thing_comes_from_its_source_or_from_a_copy_of_it(stays, half_way):
    source = mark(0, text="7", key="a")
    made = mark(4, text="7", sources=(("absent",), ("a",)))
    assert xs(frame([source], [source] * stays + [made], 0.5)) == half_way


def test_what_is_drawn_again_in_the_same_place_never_fades():
    before, after = [mark(0, key="old")], [mark(0, key="new")]
    for moment in np.linspace(0, 1, 9):
        assert [each.fill[0, 3] for each in frame(before, after, moment)] == [1]


@pytest.mark.parametrize("places", [(-6, 2), (2, -6)])
def test_a_copy_is_taken_from_the_nearest_source(places):
    sources = [mark(x, text="7", key="a") for x in places]
    made = mark(4, text="7", sources=(("a",),))
    assert xs(frame(sources, [*sources, made], 0.5)) == [-6, 2, 3]


@pytest.mark.parametrize("staging", [{"entrance": Entrance("grow")}, {"turn": 1}])
def test_moves_that_differ_only_in_how_a_mark_enters_are_cached_apart(staging):
    plain, staged = ([mark(-3), mark(3, **it)] for it in ({}, staging))
    seen = ([each.look for each in frame([], it, 0.5)] for it in (plain, staged))
    assert next(seen) != next(seen)
    assert digest(between([], plain)) != digest(between([], staged))


def test_a_bar_grows_from_its_axis_and_a_curve_is_traced():
    (bar,) = frame([], [mark(0.3, entrance=Entrance("grow", (0, 0), (1, 0)))], 0.5)
    assert bar.box == pytest.approx([0, -0.15, 0.3, 0.15])
    line = Mark(np.linspace((0, 0, 0), (3, 0, 0), 4), WHITE, WHITE, 1, entrance=TRACE)
    assert frame([], [line], 0.5)[0].box[2] == pytest.approx(1.5)


@pytest.mark.parametrize("before", [[], [mark(-5, y) for y in (-3, 3)]])
@pytest.mark.parametrize("moment", [0.55, 0.7, 0.85])
def test_an_arrowhead_stays_on_the_end_of_its_curve_as_that_is_drawn(before, moment):
    angles = np.linspace(0, np.pi, 80)
    half_circle = 2 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    arrow = [mark_of(it) for it in shapes.curved_arrow(half_circle, np.ones(3))]
    line, head = (it.at(moment) for it in tracks(between(before, arrow)) if it.enters)
    tip, one_barb, other_barb = head.points[::4]
    neck = (one_barb + other_barb) / 2
    assert neck == pytest.approx(line.points[-1])
    heading = np.cross(neck, tip - neck)[2] / np.linalg.norm(neck) / np.linalg.norm(tip - neck)
    assert heading > 0.99  # it points along the circle


def test_a_later_turn_sets_off_later():
    assert xs(frame([], [mark(0), mark(2, turn=1)], 0.3)) == [0]


def test_a_picture_that_changes_wholly_is_never_empty():
    before, after = ([mark(x, y / 2) for y in range(-5, 6)] for x in (0, 1))
    for moment in np.linspace(0, 1, 21):
        assert max(each.fill[0, 3] for each in frame(before, after, moment)) > 0.9
        assert sum(each.fill[0, 3] for each in frame(before, after, moment)) > 0.6 * len(before)


def legible(before, after, moment):
    return {it.text for it in frame(before, after, moment) if it.fill[0, 3] > LEGIBLE} - {""}


def test_what_is_leaving_has_gone_before_anything_crosses_its_place():
    before = [mark(-4, -3, key="travels"), mark(0.2, -3), mark(5, -3)]
    after = [mark(4, -3, key="travels"), mark(6, 3)]
    seen = xs(frame(before, after, 0.4))
    assert 0.2 not in seen
    assert 5 in seen  # this one is in nothing's way, so it waits for the wave


def test_an_equation_leaves_whole_and_the_next_one_comes_whole():
    old, new = ("1", "+", "2", "=", "3"), ("4", "×", "5", "≈", "20")
    before, after = (
        [mark(3 * x + shift - 6, -2, text) for x, text in enumerate(line)] + [mark(shift, 3)]
        for shift, line in enumerate((old, new))
    )
    for moment in np.linspace(0, 1, 101):
        assert legible(before, after, moment) in ({*old}, set(), {*new})


@pytest.mark.parametrize("height", [-3, 3])
def test_a_number_that_changes_is_never_read_with_the_wrong_label(height):
    before = [mark(0, 0, "1%", key="chance"), mark(0, height, "off"), mark(4, 3), mark(4, -3)]
    after = [mark(0, 0, "84%", key="chance"), mark(1, height, "on")]
    for moment in np.linspace(0, 1, 101):
        seen = legible(before, after, moment)
        assert not (seen >= {"1%", "on"} or seen >= {"84%", "off"})


def test_the_rest_of_a_line_waits_for_a_number_that_travels_to_it():
    before = [mark(0, 3, "7", key="n"), mark(-3, 3)]
    after = [mark(0, -2, "7", key="n"), mark(-2, -2, "=")]
    first = next(it for it in np.linspace(0, 1, 101) if "=" in legible(before, after, it))
    (number,) = (it for it in frame(before, after, first) if it.text == "7")
    assert number.box == pytest.approx(after[0].box, abs=0.4)


def test_a_move_is_known_by_its_frames_and_not_by_its_keys():
    def move(key, x):
        return digest(between([mark(0, key=key)], [mark(x, key=key)]))

    assert move("a", 1) == move("b", 1) != move("a", 2)


def test_the_audit_sees_a_crossing_that_is_not_given_way_to(monkeypatch):
    still = mark(0, text="still")
    changes = between([mark(-2, text="go", key=1), still], [mark(2, text="go", key=1), still])
    assert crossings(tracks(changes)) == []
    monkeypatch.setattr(motion, "give_way", lambda tracks: None)
    assert crossings(tracks(changes)) == ["“still” crosses “go” on its way"]


SPOTS = st.tuples(st.integers(-3, 3), st.integers(-2, 2))
ABOUT = st.tuples(st.sampled_from("ab"), st.integers(0, 6), st.integers(0, 6), st.integers(0, 2))
PICTURES = st.dictionaries(SPOTS, ABOUT, max_size=14).map(
    lambda things: [
        mark(x * 0.7, y * 0.4, text, key=key, sources=((source,),), turn=turn)
        for (x, y), (text, key, source, turn) in things.items()
    ]
)


@given(PICTURES, PICTURES)
def test_any_move_joins_its_two_pictures_and_crosses_no_text(before, after):
    assert crossings(tracks(between(before, after))) == []
    for moment, picture in ((0, before), (1, after)):
        assert {it.look for it in frame(before, after, moment)} == {it.look for it in picture}


def test_a_tall_thing_waits_for_what_lies_at_its_foot():
    before = [mark(0, y) for y in (-3, 3)]
    tall = Mark(shapes.rounded_points(Box.at(0, 0, 0.1, 6), 0), WHITE, NONE, 0)
    for moment in np.linspace(0, 1, 41):
        seen = frame(before, [tall], moment)
        has_entered = any(it.box[3] - it.box[1] > 5 for it in seen)
        assert not (has_entered and any(it.box[3] < 0 and it.fill[0, 3] > 0.51 for it in seen))


@pytest.mark.parametrize("key", [None, "label"])
def test_a_new_label_is_not_read_until_its_shapes_have_nearly_arrived(key):
    before = [mark(0, key="bar"), mark(0, 3, "7%", key=key)]
    after = [mark(4, key="bar"), mark(0, 3, "56%", key=key)]
    for moment in np.linspace(0, 1, 41):
        seen = frame(before, after, moment)
        (x,) = xs(it for it in seen if not it.text)
        read = {it.text for it in seen if it.fill[0, 3] > LEGIBLE}
        assert "56%" not in read or x > 3.4
        assert "7%" not in read or x < 0.6


def test_a_number_is_not_read_until_its_bar_has_nearly_grown():
    bar = mark(1, entrance=Entrance("grow", (0.7, 0), (1, 0)))
    for moment in np.linspace(0, 1, 41):
        seen = frame([], [bar, mark(3, text="10")], moment)
        if any(it.text and it.fill[0, 3] > LEGIBLE for it in seen):
            assert next(np.ptp(it.box[::2]) for it in seen if not it.text) > 0.54


def test_the_pieces_of_a_phrase_enter_together_though_only_one_has_to_wait():
    before = [mark(0, key="bar"), mark(5.1, 2, "old")]
    phrase = [mark(3.6, 2, "the"), mark(4.3, 2, "new"), mark(5, 2, "label")]
    apart = mark(-5, 2, "elsewhere")
    found = tracks(between(before, [mark(1, key="bar"), *phrase, apart]))
    windows = {track.end.text: track.window for track in found if track.enters}
    assert windows["the"] == windows["new"] == windows["label"]
    assert windows["elsewhere"][0] < windows["label"][0]
