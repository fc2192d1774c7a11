import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.contexts import TwoContexts
from tests.playing import played


def test_the_span_holds_the_widest_spread_of_one_words_key_and_value():
    runs = [trace_passage(it) for it in load_lesson("attention").contexts]
    assert TwoContexts(rich, runs).span == pytest.approx(1)  # “eat” has [1, −0.5] and [1, 0.5]


def test_the_answer_gives_its_reason_and_leaves_the_messages_for_later():
    answer = played("contexts")["answer"]
    assert "because a message is blended" in answer.narration
    assert not [text for text in answer.texts if text.startswith("[")]
