import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.heads import HeadsTables, OneHeadUpdate
from tests.playing import played


def test_the_word_moves_by_each_message_times_its_rows_of_w_o():
    w_o = np.arange(8.0).reshape(4, 2)
    lesson = load_lesson("attention", Overrides(settings=[f"heads.w_o={w_o.tolist()}"]))
    run, t = trace_passage(lesson.contexts[0]), HeadsTables(rich, lesson.sections["heads"])
    first, second = (head.weights[2] @ head.v for head in run.heads)
    assert [it.values[0] for it in t.messages] == [pytest.approx(first), pytest.approx(second)]
    assert t.update.moved.values[0] == pytest.approx(run.x[2] + first @ w_o[:2] + second @ w_o[2:])
    assert t.update.pushes.values == pytest.approx(np.array([first @ w_o[:2], second @ w_o[2:]]))
    assert t.update.starts.values[1] == pytest.approx(run.x[2] + first @ w_o[:2])
    assert [it.values.tolist() for it in t.update.blocks] == [w_o[:2].tolist(), w_o[2:].tolist()]
    assert t.update.at(0.75).values[0] == pytest.approx(
        run.x[2] + first @ w_o[:2] + second @ w_o[2:] / 2
    )


def test_aiming_changes_only_the_second_heads_rows_and_nears_the_word_it_favours():
    given = load_lesson("attention").sections["heads"]
    t, drawn, eat = HeadsTables(rich, given), np.array(given.w_o), np.array([1, 0])
    before, after = t.own.values[0] + t.joined.values[0] @ drawn, t.update
    assert after.blocks[0].values == pytest.approx(drawn[:2])
    assert after.pushes.values[1] == pytest.approx(t.messages[1].values[0] @ after.blocks[1].values)
    assert after.moved.values[0] - eat == pytest.approx(0.15 * (before - eat))


def test_retuning_one_head_loses_its_first_answer():
    assert {"What am I?", "orange: 6%", "eat: 68%"} <= {*played("heads")["why"].texts}


@pytest.mark.parametrize(("chapter", "beat"), [("heads", "pushes"), ("contexts", "outputs")])
def test_the_axes_are_named_only_while_eat_lies_along_one(chapter, beat):
    assert "things you eat" in played(chapter)[beat].texts
    moved = played(chapter, "contexts.embeddings.eat=[1, 1]")[beat]
    assert "things you" not in moved.narration + str(moved.texts)


@pytest.mark.parametrize(
    ("settings", "count"), [((), "four"), (("heads.output_matrix=false",), "three")]
)
def test_a_head_has_as_many_matrices_as_are_drawn(settings, count):
    beat = played("heads", *settings)["second"]
    assert f"{count} matrices" in beat.narration
    assert ("output" in beat.texts) == (count == "four")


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


def test_it_can_read_the_walkthrough_and_draws_a_second_head_for_it():
    beats = played("heads", "heads.reads=walkthrough")
    assert (
        "“the cat sat on the mat”, this is how one head shares them out for “cat”"
        in beats["why"].narration
    )
    assert [
        name for name, beat in beats.items() if "orange" in str(beat.texts) or beat.faults
    ] == []
    asked_for = load_lesson("attention", Overrides(settings=["walkthrough.heads=[{}, {}]"]))
    drawn = load_lesson("attention", Overrides(settings=["heads.reads=walkthrough"]))
    assert drawn.sections["heads"].passage.heads[1] == asked_for.walkthrough.heads[1]


def test_only_a_drawn_w_o_is_called_random():
    assert "random" in played("heads")["mix"].caption
    assert "random" not in played("heads", f"heads.w_o={[[1, 0]] * 4}")["mix"].caption


def test_one_heads_message_is_wired_into_the_whole_word():
    run = trace_passage(load_lesson("attention").sections["walkthrough"])
    t = OneHeadUpdate(rich, run, seed=1)
    assert t.w_o.values.shape == (2, 4)
    assert t.moved.values[0] == pytest.approx(run.x[1] + run.head.output[1] @ t.w_o.values)


@pytest.mark.parametrize(
    ("scenes", "recalls"),
    [('["update.widen", "heads"]', True), ('["heads", "update.widen"]', False)],
)
def test_one_heads_output_matrix_is_built_on_only_once_it_has_been_met(scenes, recalls):
    assert ("a complete head" in played("heads", f"scenes={scenes}")["why"].narration) == recalls
    assert ("just met" in played("update", f"scenes={scenes}")["widen"].narration) != recalls


def test_without_an_output_matrix_the_joined_messages_are_the_output():
    beat = played("heads", "heads.output_matrix=false")["mix"]
    assert "the joined messages are our output" in beat.narration
    assert "change" not in beat.texts
    assert beat.faults == []


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("w_o = [[1, 0], [0, 1]]", r"heads.w_o: is 2 × 2, and needs 4 × 2 .*2 heads"),
        ("w_o = [[1]]\noutput_matrix = false", "both w_o and output_matrix"),
        ('reads = "purpose"', "contexts, walkthrough"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(write, table, cause):
    with pytest.raises(InputError, match=cause):
        load_lesson(write(f"[heads]\n{table}"))
