"""`attnviz init --sentence` writes a lesson whose whole lecture is about that sentence."""

import re
import shlex

import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.load import load
from attnviz.lesson.order.subjects import subjects_of
from attnviz.render.run import check_lesson, faults_of
from attnviz.tables.head import RunTables
from tests.lessons import code_blocks
from tests.playing import beats_of

RECIPE = next(it for it in code_blocks("docs/tutorial.md", "sh") if "--means" in it)
COMMAND = shlex.split(RECIPE)[1:]
SENTENCE = COMMAND[COMMAND.index("--sentence") + 1]
LONG = (
    'Late on that cold "night" the old $5 lamp by the door, near a tall clock, '
    "went out because it had run dry."
)


def example(sentence, follow, meant, rival, *more):
    options = ["--sentence", sentence, "--follow", follow, "--means", meant, "--not", rival]
    return ["init", "mine.toml", *options, *more]


def test_the_recipe_writes_a_short_lesson_on_one_sentence(attnviz, tmp_path):
    attnviz(*COMMAND)
    text = (tmp_path / "trophy.toml").read_text("utf-8")
    assert len(text.splitlines()) < 60
    assert text.count(SENTENCE) == 1
    lesson, notices = load("trophy.toml", Overrides())
    assert not [it for it in notices if "warning" in it]
    subjects = {each for it in lesson.order for each in subjects_of(it, lesson)}
    assert subjects == {f"“{SENTENCE}”", "“it” with “trophy” and “suitcase”"}
    for section in ("purpose", "walkthrough"):
        run = trace_passage(lesson.sections[section])
        assert run.head.weights[run.follow, run.tokens.index("trophy")] > 0.75


@pytest.mark.slow
def test_the_recipes_lecture(attnviz):
    attnviz(*COMMAND)
    beats = check_lesson(load_lesson("trophy.toml")).beats
    assert faults_of(beats) == []
    said = {f"{it.scene}.{it.name}": it.narration for it in beats}
    assert "What was too big? The trophy, of course." in said["hook.sentence"]
    assert "something that is bulky" in said["purpose.query"]
    rows = (it.caption for it in beats if (it.scene, it.name) == ("scores", "row"))
    assert "the key of “trophy” scores highest" in next(rows)
    assert "the point moves" in said["recap.opening"]
    strangers = re.compile(r"animal|street|\bcat\b|orange|new sentence|open up a real|at the end")
    texts = (text for it in beats for text in (it.caption, it.narration, *it.texts))
    assert [text for text in texts if strangers.search(text)] == []


def test_the_recipes_walkthrough_is_scaled_although_its_second_part_is_not(attnviz):
    attnviz(*COMMAND)
    lesson = load_lesson("trophy.toml")
    assert lesson.sections["walkthrough"].scale
    assert not lesson.parts["one_word"].source.sections["purpose"].scale


def test_an_ending_with_no_model_names_none(attnviz):
    attnviz(*COMMAND)
    lesson = load_lesson("trophy.toml", Overrides(settings=['scenes=["recap.opening"]']))
    ending = beats_of(lesson, "recap", motion=False)["opening"]
    assert "“trophy” wins the largest share" in ending.narration
    assert "the weights of our made-up head" in ending.texts


def test_a_long_sentence_keeps_the_words_that_matter(attnviz):
    attnviz(*example(LONG, "it", "lamp", "clock"))
    lesson = load_lesson("mine.toml")
    assert "door, near a tall clock , went" in " ".join(lesson.walkthrough.tokens)
    for section in ("purpose", "walkthrough"):
        run = trace_passage(lesson.sections[section])
        slots = RunTables(lambda name: (), run).words.slots(7)
        assert {"it", "lamp", "clock"} <= {run.tokens[i] for i in slots if i is not None}


def test_the_walkthrough_follows_an_edit_of_the_purpose(attnviz):
    attnviz(*COMMAND)
    settings = ["purpose.embeddings.trophy=[3, 0, 0]", "walkthrough.causal=true"]
    lesson = load_lesson("trophy.toml", Overrides(settings=settings))
    assert lesson.walkthrough.embeddings["trophy"] == [3, 0, 0]
    assert (lesson.walkthrough.causal, lesson.sections["purpose"].causal) == (True, False)


def test_the_chapter_on_a_real_head_needs_a_capture(attnviz):
    attnviz(*COMMAND)
    with pytest.raises(InputError, match="no real head to show"):
        load_lesson("trophy.toml", Overrides(settings=["drop=[]"]))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["init", "mine.toml", "--sentence", "a b c"], "Add --follow, --means, --not"),
        (["init", "mine.toml", "--model", "gpt2"], "Add --sentence"),
        (example("a b c", "a", "b", "d"), "--not: “d” is not in the sentence"),
        (example("a b c", "a", "b", "B"), "three different words"),
        (example("a b c a", "a", "b", "c"), "Give its position instead: 1 or 4"),
        (example("a b c", "a", "b", "c", "--axes", "one"), "--axes: needs two different names"),
        (example("a b " + "c " * 23, "1", "2", "3"), "has 25 tokens"),
    ],
)
def test_a_faulty_example_writes_nothing(attnviz, tmp_path, command, message):
    assert message in attnviz(*command, status=2).stderr
    assert not (tmp_path / "mine.toml").exists()


def test_plan_and_scenes_say_what_a_chapter_is_about(attnviz):
    plan = attnviz("plan", "--set", 'scenes=["mixing.question", "order.plain"]').stdout
    assert "mixing  on “it” with “animal” and “street”\n" in plan
    assert "order  on “the cat sat on the mat”\n" in plan
    assert re.search(
        r"^update .* \[purpose\] \[walkthrough\] \[pronoun\]$",
        attnviz("scenes").stdout,
        re.MULTILINE,
    )


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ('vectors = "columns"', "Vectors are always rows"),
        ('[notation]\nvectors = "columns"', "Vectors are always rows"),
        ('[walkthrough]\nvectors = "columns"', "Vectors are always rows"),
        ("[[walkthrough.heads]]\ndropout = 0.1", "There is no dropout"),
        ("[walkthrough]\nnum_heads = 2", "as many heads as you list"),
    ],
)
def test_a_key_that_cannot_be_had_is_answered_with_the_limit(write, text, limit):
    with pytest.raises(InputError, match=limit) as refusal:
        load_lesson(write(text))
    assert "Did you mean" not in str(refusal.value)
