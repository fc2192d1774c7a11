import numpy as np
import pytest

from attnviz.core import sinusoidal_positions
from attnviz.stage import MAIN, Axis, Table, Waves
from attnviz.stage.box import Box, leaves
from tests.playing import played

GIVEN = ('walkthrough={sentence="a b", heads=[{w_q=[[1]], w_k=[[1]], w_v=[[1]]}]}',)


def test_only_a_drawn_head_is_said_to_mean_nothing():
    assert "will mean nothing yet" in played("vectors")["route"].caption
    assert "were given" in played("vectors", *GIVEN)["route"].caption


def test_slow_waves_are_named_only_where_there_are_some():
    beat, narrow = played("vectors")["waves"], played("vectors", *GIVEN)["waves"]
    assert "slow ones" in beat.caption
    assert {"sin t", "cos t", "sin(t / 100)", "cos(t / 100)"} <= set(beat.texts)
    assert "slow" not in narrow.caption
    assert "cos t" not in narrow.texts


def test_the_waves_are_read_off_for_the_followed_word():
    for beat, counts in (("read", [1, 1, 0]), ("positions", [1, 1, 1])):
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
