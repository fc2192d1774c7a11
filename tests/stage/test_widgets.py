import numpy as np
import pytest

from attnviz.stage import MAIN, PX, Axis, Box, Plane, Table, Text, Words, rich, solo, token, write
from attnviz.stage.audit import audit
from attnviz.stage.box import leaves
from attnviz.stage.text.text import ems


@pytest.mark.parametrize("word", ["#901", "$x$", "<pad>", "a//b", "->", '"\\', "office", "*a*"])
def test_every_character_of_a_token_is_drawn_as_it_is_alone(word):
    def curves(text):
        return len(Text(token(text)).pieces[0].points)

    assert curves(word) == sum(map(curves, word))
    assert ems(token(word)) == pytest.approx(sum(map(ems, word)), rel=0.15)


def test_a_token_that_cannot_fit_is_cut_and_never_made_tiny():
    text = write(Box.at(0, 0, 2, 1), token("x" * 200), size=40)
    assert text.source.string.endswith("x…")
    assert audit([text]) == []


def test_a_huge_table_keeps_the_followed_row():
    words = Axis.of_words([f"w{n}" for n in range(24)], followed=13)
    grid = solo(MAIN, Table(np.full((24, 64), -1e6), words, Axis(64), rich("X")))
    assert 13 in grid.rows
    assert len(grid.rows) < 24
    assert MAIN.holds(Box.around(grid))
    assert audit(leaves(grid)) == []


@pytest.mark.parametrize("scale", [0, 1e-6, 1, 1e6])
def test_a_plane_fits_its_points_and_keeps_labels_apart(scale):
    points = np.array([[1, 2], [1, 2], [1, 2], [0, 0], [-3, 0.5]]) * scale
    plane = Plane(MAIN, points)
    arrows = [plane.arrow(point, "key") for point in points]
    labels = [plane.label(point, f"word {n}") for n, point in enumerate(points)]
    assert all(labels)
    assert MAIN.inset(-PX).holds(Box.around(arrows, labels))
    assert audit(leaves(plane, arrows, labels)) == []


@pytest.mark.parametrize("title", ["", "a heading"])
@pytest.mark.parametrize("rise", [-1, 1])
def test_no_axis_name_lies_on_the_level_axis(title, rise):
    plane = Plane(MAIN, [[0.1, rise]], rich(title), axes=["across", "up"])
    names = [it for it in plane if isinstance(it, Text) and it.source.string in ("across", "up")]
    boxes = [Box.around(name) for name in names]
    assert [box.bottom < plane.origin[1] < box.top for box in boxes] == [False, False]


@pytest.mark.parametrize("word", ["a", "W" * 40])
def test_the_most_tokens_fit_a_low_box(word):
    box = MAIN.shrunk_to(height=2)
    assert box.holds(Box.around(Words(box, [word] * 24, chips=True)))
