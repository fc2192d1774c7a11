import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.tables.order import routes
from tests.playing import played

PLAIN = ["0.13", "0.22", "0.11", "0.25", "0.13", "0.16"]


def weights_on(beat):
    return [text for text in played("order")[beat].texts if text.startswith("0.")]


def test_a_shuffle_only_moves_the_weights():
    assert weights_on("plain") == PLAIN
    assert sorted(weights_on("shuffle")) == sorted(PLAIN * 2)
    assert weights_on("shuffle") != PLAIN * 2


@pytest.mark.parametrize(
    ("sentence", "orders", "drawing"),
    [
        ("a b a", "in 3 orders", "every possible"),
        ("a b c d e f g", "in 5040 orders", "as many"),
        ("a b c d e f g h i j", "over a million orders", "as many"),
    ],
)
def test_the_orders_are_counted(sentence, orders, drawing):
    beats = played("order", f'walkthrough={{sentence="{sentence}", d_v=3}}')
    assert orders in beats["plain"].narration
    assert drawing in beats["same"].narration
    assert "without positions (the first two numbers)" in beats["same"].texts


def test_only_positions_part_the_ends_of_the_routes():
    run = trace_passage(load_lesson("attention").walkthrough)
    plain, stamped = (routes(run.but(positions=it))[:, -1] for it in ("none", "sinusoidal"))
    assert plain == pytest.approx(np.tile([-0.42, 0.39], (360, 1)), abs=5e-3)
    assert stamped[0] == pytest.approx([0.03, 1.10], abs=5e-3)
    assert np.abs(stamped - [-0.62, 1.15]).max(axis=1).min() < 5e-3
