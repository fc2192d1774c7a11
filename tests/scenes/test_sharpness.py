import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.sharpness import SharpnessTables
from tests.playing import played


def test_the_weights_follow_the_length_of_the_query():
    beats = played("sharpness")
    assert {"× 2", "0.09", "0.18", "0.72"} <= {*beats["sharper"].texts}
    assert beats["flatter"].texts.count("0.33") == 3


def test_a_query_twice_as_long_gives_the_weights_of_the_dial_at_2():
    run = trace_passage(load_lesson("attention").sections["contexts"][0])
    t = SharpnessTables(rich, run, 2.0)
    raised = np.exp(t.keys.values @ t.query.values[0] / np.sqrt(2))
    assert t.query.values[0] == pytest.approx([-1.8, 0.2])
    assert t.weights.values[:, 0] == pytest.approx(raised / raised.sum())
    assert t.message.values[0] == pytest.approx(raised @ run.head.v / raised.sum())


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ((), "“orange” takes nearly all"),
        (("contexts.heads.1.w_q=[[0.1, 0], [0, 0.1]]",), "the more of the weight"),
        (("contexts.heads.1.w_q=[[0, 0], [0, 0]]",), "equal scores get equal weights"),
    ],
)
def test_the_winner_takes_all_only_where_it_does(settings, phrase):
    assert phrase in played("sharpness", *settings)["sharpest"].caption
