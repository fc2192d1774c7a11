"""A shade shows a number's sign and size, on a scale that scaling does not change."""

import numpy as np
import pytest

from attnviz.builtin import themes
from attnviz.core import attention
from attnviz.lesson.look.theme import Theme
from attnviz.notation.axes import Axis
from attnviz.notation.rich import rich
from attnviz.stage.box import Box
from attnviz.stage.palette import THEME, colour
from attnviz.stage.widgets.grid import shade, shade_of, signed_tile
from attnviz.tables.head import HeadTables


@pytest.fixture(autouse=True, params=["dark", "light"])
def theme(request):
    token = THEME.set(Theme(themes()[request.param]))
    yield
    THEME.reset(token)


def strength(fill):
    return np.linalg.norm(fill - colour("background"))


def test_a_large_negative_number_is_not_taken_for_a_small_one():
    assert strength(shade_of(-2, "key", 2)) > 4 * strength(shade_of(0, "key", 2))
    assert not np.allclose(shade_of(-2, "ink", 2), shade_of(2, "ink", 2), atol=0.2)
    plus, minus = (signed_tile(Box(0, 0, 1, 1), "key", it) for it in (False, True))
    assert len(minus.points) > len(plus.points)


def test_scaling_fades_the_scores():
    rows = np.array([[1.0, 2.0], [-2.0, 0.5]])
    t = HeadTables(rich, attention(rows, rows, rows), Axis(2), Axis(2))
    for place in np.ndindex(2, 2):
        assert strength(shade(t.scaled, *place)) < 0.95 * strength(shade(t.scores, *place))
