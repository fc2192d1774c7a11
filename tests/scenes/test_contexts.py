import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.contexts import TwoContexts
from tests.playing import played


@pytest.fixture
def eaten():
    runs = [trace_passage(it) for it in load_lesson("attention").contexts]
    return TwoContexts(rich, runs).sides[0]


def test_the_chain_starts_with_the_words_own_value_and_ends_at_its_message(eaten):
    assert eaten.chain(0)[0].values == pytest.approx(
        np.array([[-0.46, 0.1], [1, 0.5], [0.5, 0.25]])
    )
    assert eaten.along_chain(1 / 3).values[0] == pytest.approx([-0.247, 0.054], abs=1e-3)
    assert eaten.along_chain(1).values[0] == pytest.approx([0.08, 0.22], abs=5e-3)


def test_a_keys_shadow_lies_on_the_line_of_the_query(eaten):
    assert eaten.shadow(0) == pytest.approx(np.array([-0.9, 0.1]) * -0.95 / 0.82)


def test_the_answer_gives_its_reason_and_leaves_the_messages_for_later():
    beats = played("contexts")
    assert "because a message is blended" in beats["answer"].narration
    messages = {"[0.08, 0.22]", "[−0.01, 0.44]"}
    assert messages.isdisjoint(beats["answer"].texts)
    assert messages <= {*beats["outputs"].texts}


def test_a_score_is_worked_out_with_its_division():
    assert any("−0.95 ÷ 1.4142" in it for it in played("contexts")["scores"].texts)
