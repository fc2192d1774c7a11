"""Each numeric question is answered from its text alone, and marked as its file says."""

import random
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
from lxml import etree

from attnviz.builtin import Chapter
from attnviz.export.exercises.course import course_of
from attnviz.export.worksheets.moodle import write_moodle
from attnviz.export.worksheets.question_bank import Bank, pools_of
from attnviz.lesson import Overrides, load_lesson
from attnviz.script.entries import builtin_script
from tests.export.student import Student
from tests.random_lessons import write_random_lesson

WORDING = builtin_script("worksheet")
SLIPS = [name.removeprefix("slip_") for name in WORDING if name.startswith("slip_")]
TOPICS = [name.removesuffix("_task") for name in WORDING if name.endswith("_task")]
AS_TYPED, IN_CANVAS = 12, 4  # the decimals to which a platform rounds an answer before marking it
LESSONS = {
    "usual": [],
    "coarse": ["decimals=1", "walkthrough.causal=true", "block.norm='post'", "language='de'"],
    "other": ["decimals=2", "walkthrough.scale=false", "block.activation='relu'"],
    "five": ["decimals=5"],
    "fine": ["decimals=6", "walkthrough.sharpness=12.5", "walkthrough.follow=4"],
}


def pools_for(lesson, variants, topics=TOPICS):
    """The questions that the lesson would get if it had these chapters."""
    lesson = replace(lesson, chapters=[Chapter(name, "", ["walkthrough"]) for name in topics])
    with lesson.conventions.in_force():
        return pools_of(course_of(lesson, variants, lambda notice: None))


def questions_of(lesson, variants, folder, topics=TOPICS):
    write_moodle(Bank("", pools_for(lesson, variants, topics), [], ""), folder / "bank.xml")
    return etree.parse(folder / "bank.xml").findall("question[@type='numerical']")


def attempt(question, typed=AS_TYPED, **manner):
    """The student, and the first answer of the question that matches theirs."""
    student = Student(question.findtext("questiontext/text"), **manner)
    given = round(student.answer(question.findtext("name/text")), typed)
    for answer in question.iter("answer"):
        if abs(given - float(answer.findtext("text"))) <= float(answer.findtext("tolerance")):
            return student, answer
    return student, None


def is_right(question, **manner):
    _, answer = attempt(question, **manner)
    return answer is not None and answer.get("fraction") == "100"


def hold_to_honest_rounding(question, tries):
    name, chance = question.findtext("name/text"), random.Random(0)
    exact = Student(question.findtext("questiontext/text"))
    key = float(question.findtext("answer/text"))
    assert abs(exact.answer(name) - key) <= 0.5 * 10**-exact.decimals + 1e-9, name
    assert float(question.findtext("answer/tolerance")) <= 0.025 * max(1, abs(key)), name
    for rounds in (lambda: True, *[lambda: chance.random() < 0.7] * tries):
        for shifts in (False, True):
            for typed in (AS_TYPED, IN_CANVAS):
                assert is_right(question, rounds=rounds, shifts=shifts, typed=typed), name


def hold_to_mistakes(question, made):
    """A mistake may go unseen only in numbers that were not chosen to show it."""
    name = question.findtext("name/text")
    is_chosen = not name.startswith("The lecture's")
    for slip in SLIPS:
        student, answer = attempt(question, slip=slip, rounds=lambda: True)
        if student.slipped:
            passes = answer is not None and answer.get("fraction") == "100"
            made[slip, passes] += 1
            assert not (passes and is_chosen), (name, slip)
            if is_chosen:
                assert attempt(question, slip=slip)[1].findtext("feedback/text"), (name, slip)


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize(
    ("seed", "variants"), [(1, 2), pytest.param(2, 25, marks=pytest.mark.slow)]
)
def test_honest_rounding_passes_and_the_usual_mistakes_fail(name, seed, variants, tmp_path):
    lesson = load_lesson("attention", Overrides(seed=seed, settings=LESSONS[name]))
    made = Counter()
    for question in questions_of(lesson, variants, tmp_path):
        hold_to_honest_rounding(question, tries=2)
        hold_to_mistakes(question, made)
    inapplicable = {"bypassed" if name == "coarse" else "unnormed"}
    inapplicable |= {"unscaled", "no_root"} if name == "other" else set()
    assert {slip for slip in SLIPS if not made[slip, False]} <= inapplicable


@pytest.mark.slow
def test_the_questions_of_random_lessons(tmp_path):
    own = 0
    for seed in range(25):
        for question in questions_of(load_lesson(write_random_lesson(seed, tmp_path)), 1, tmp_path):
            if question.findtext("name/text").startswith("The lecture's"):
                hold_to_honest_rounding(question, tries=2)
                own += 1
    assert own > 50


@pytest.mark.slow
def test_no_first_page_of_a_class_lets_a_mistake_pass(tmp_path):
    made = Counter()
    for question in questions_of(load_lesson("attention"), 30, tmp_path, ["qkv"]):
        if question.findtext("name/text").startswith("One head"):
            hold_to_mistakes(question, made)
    assert (made["swapped", False], made["swapped", True]) == (60, 0)


@pytest.mark.parametrize("settings", [[], ["decimals=1", "walkthrough.sentence='alone'"]])
@pytest.mark.slow
def test_no_students_answer_passes_for_another_in_the_class(settings):
    lesson = load_lesson("seeded", Overrides(settings=[*settings, "walkthrough.follow=1"]))
    pools = [pool for pool in pools_for(lesson, 30, ["residual"]) if pool.points]
    assert [len(pool.questions) for pool in pools] == [30] * 3
    for pool in pools:
        for mine, other in permutations(pool.questions, 2):
            assert abs(mine.answer - other.answer) > mine.tolerance, (mine.name, other.name)


@pytest.mark.slow
def test_no_answer_on_tokens_loss_or_sampling_passes_for_another_in_the_class():
    pools = pools_for(load_lesson("seeded"), 30, ["tokens", "loss", "sampling"])[2:5]
    assert [pool.name for pool in pools] == [
        "Byte-pair encoding",
        "Cross-entropy",
        "Top-p sampling",
    ]
    for pool in pools:
        for mine, other in permutations(pool.questions, 2):
            assert abs(mine.answer - other.answer) > mine.tolerance, (mine.name, other.name)


def test_a_variant_keeps_its_numbers(tmp_path):
    """However many variants follow it, and however many decimals the lesson has."""

    def first(variants, *settings):
        lesson = load_lesson("attention", Overrides(settings=settings))
        return {
            name: Student(question.findtext("questiontext/text")).tables
            for question in questions_of(lesson, variants, tmp_path)
            if (name := question.findtext("name/text")).endswith("Sheet 1")
        }

    assert first(1) == first(2, "decimals=1") != first(1, "seed=5")
