import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.trace import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.heads import HeadsTables
from tests.playing import played


def test_the_word_moves_by_each_message_times_its_rows_of_w_o():
    run = trace_passage(load_lesson("attention").sections["contexts"][0])
    w_o = np.arange(8.0).reshape(4, 2)
    t = HeadsTables(rich, run, w_o)
    first, second = (head.weights[2] @ head.v for head in run.heads)
    assert [it.values[0] for it in t.messages] == [pytest.approx(first), pytest.approx(second)]
    assert t.moved.values[0] == pytest.approx([-0.68, 0.44] + first @ w_o[:2] + second @ w_o[2:])


@pytest.mark.parametrize(
    ("settings", "has_verb"),
    [
        ((), True),
        (
            ("contexts.heads.2.w_q=[[1, 0.5], [-0.5, 1]]", "contexts.heads.2.w_k=[[1, 0], [0, 1]]"),
            False,
        ),
        (('contexts.sentences=["paint it orange", "eat an orange"]',), False),
    ],
)
def test_the_second_head_looks_at_the_verb_only_where_it_does(settings, has_verb):
    assert ("the verb" in played("heads", *settings)["weights"].narration) == has_verb


def test_the_chapter_introduces_its_own_phrase():
    assert "“eat an orange”" in played("heads")["why"].narration
