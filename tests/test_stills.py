"""The tool that finds dips and hard cuts."""

import numpy as np
import pytest

from attnviz.film.changes import between
from attnviz.film.drawings import Move
from tests.film.test_motion import mark
from tools.stills import jolts

BLACK = (0.0, 0.0, 0.0)
OLD, NEW = ([mark(x, y) for x in np.arange(-5, 6)] for y in (0, 1))


def move(before, after):
    return [*Move(None, between(before, after), 18).pictures()]


@pytest.mark.parametrize(
    ("frames", "found"),
    [
        (move(OLD, NEW), []),
        ([NEW] * 18, ["cuts"]),
        (move(OLD, []) + move([], NEW), ["dips"]),
    ],
    ids=["a wipe", "a hard cut", "out and then in"],
)
def test_only_a_jolt_is_reported(frames, found):
    assert [each.split()[0] for each in jolts([OLD, *frames], BLACK)] == found
