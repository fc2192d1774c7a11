from dataclasses import replace

import numpy as np
import pytest

from attnviz.core import sinusoidal_positions
from attnviz.illustrations.word_clocks import WordClocks
from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.stage import MAIN, Axis, Table, Waves
from attnviz.stage.box import Box, leaves
from attnviz.stage.palette import THEME
from attnviz.tables.vectors import VectorTables
from tests.playing import played

GIVEN = ('walkthrough={sentence="a b", heads=[{w_q=[[1]], w_k=[[1]], w_v=[[1]]}]}',)


@pytest.fixture(autouse=True)
def dark_theme():
    THEME.set(load_lesson().theme)


def test_only_a_drawn_head_is_said_to_be_random():
    assert "partly random" in played("vectors")["route"].narration
    assert "were given" in played("vectors", *GIVEN)["route"].narration


def test_a_slow_hand_is_named_only_where_there_is_one():
    beats, narrow = played("vectors"), played("vectors", *GIVEN)
    assert "slow hand" in beats["waves"].caption
    assert {"sin t", "cos t", "sin(t/100)", "cos(t/100)"} <= set(beats["read"].texts)
    assert "slow" not in narrow["waves"].caption + narrow["waves"].narration
    assert "cos t" not in narrow["read"].texts


def test_counting_adds_the_position_to_every_entry():
    run = trace_passage(load_lesson().walkthrough)
    counted = VectorTables(rich, run).counted(100)
    assert counted.values[:, 0] == pytest.approx([100.29, 99.66, 100.18, 100.73])


@pytest.mark.parametrize("column", [0, 1, 4, 5])
def test_a_hand_points_as_high_as_its_wave(column):
    signal = Table.of(sinusoidal_positions(24, 8)).but(rows=Axis.of_words("w" * 24, None))
    waves = Waves(MAIN, signal, {column: ()}, (), range(11, 18))
    (hand,), dot = leaves(waves.hands(14)), Box.around(list(leaves(waves.reading(14)))[-1])
    tip = hand.points[::4][3]  # the middle one of an arrow's seven corners
    assert tip[1] == pytest.approx(dot.y)


def test_the_waves_are_read_off_for_the_followed_word():
    for beat, counts in (("read", [1, 1, 0]), ("positions", [1, 1, 0])):
        texts = played("vectors")[beat].texts
        assert [texts.count(number) for number in ("0.84", "0.54", "0.91")] == counts


@pytest.mark.parametrize("places", [range(6), range(11, 18)])
def test_each_dot_lies_on_its_wave(places):
    signal = Table.of(sinusoidal_positions(24, 8))
    signal = signal.but(rows=Axis.of_words("w" * 24, None))
    waves = Waves(MAIN, signal, {1: ()}, (), places)
    _, curve = waves.curves()
    for place in places:
        dot = Box.around(list(leaves(waves.reading(place)))[-1])
        assert np.interp(dot.x, *curve.points.T[:2]) == pytest.approx(dot.y, abs=0.005)


@pytest.mark.parametrize(
    ("width", "reading", "stamp"),
    [
        (1, "read off the sine", "That number is its stamp"),
        (4, "read those off", "Those 4 numbers make up its stamp"),
        (6, "read those off", "With the readings of the other hands"),
    ],
)
def test_the_readings_are_the_whole_stamp_only_if_every_hand_is_drawn(width, reading, stamp):
    beats = played("vectors", f'walkthrough={{sentence="a b", d_model={width}}}')
    assert reading in beats["read"].narration
    assert beats["positions"].narration.startswith(stamp)


def test_readings_that_were_dropped_are_not_spoken_of():
    beat = played("vectors", 'drop=["vectors.read"]')["positions"]
    assert beat.narration.startswith("This row is the stamp for “cat”")


def test_the_far_clock_has_the_followed_words_fast_hand_and_another_slow_one():
    t = VectorTables(rich, trace_passage(load_lesson().walkthrough))
    theme = THEME.get()
    THEME.set(replace(theme, colours=theme.colours | {"position": theme.colours["ink"]}))
    clocks = WordClocks(t.heights, t.places, [0, 2])
    drawn, stamps = clocks.draw(MAIN), sinusoidal_positions(clocks.far + 1, 4)

    def pointing(hand, place):
        corners = drawn.hand(hand, place).points[::4, :2]
        run = corners[3] - (corners[0] + corners[-1]) / 2
        return run[::-1] / np.linalg.norm(run)  # its sine, and then its cosine

    for hand, place in [(0, 1), (1, 1), (0, clocks.far), (1, clocks.far)]:
        assert pointing(hand, place) == pytest.approx(stamps[place, 2 * hand : 2 * hand + 2])
    assert pointing(0, 1) @ pointing(0, clocks.far) > 0.99
    assert pointing(1, 1) @ pointing(1, clocks.far) < 0
