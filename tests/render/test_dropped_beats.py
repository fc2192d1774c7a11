"""`drop`: what leaves, how the stage gets past it, and what the wording may still refer to."""

import json
from itertools import pairwise

import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from tests.lessons import beats_in, frames_of
from tests.playing import played

# A square that steps to the right, a beat at a time. In `two` it is joined by a red one.
SCENE = """
from manim import Square, RIGHT
from attnviz.stage import *

def square(x):
    return keyed(shapes.tile(Box.at(x, 0, 1, 1), "key"), "square")

class Steps(LessonScene):
    def construct(self):
        self.beat("one").show(square(-4))
        self.beat("two").show(square(-2))
        red = Square(1, color="#ff0000", fill_opacity=1).shift([0, 2, 0])
        self.play(red.animate.shift(RIGHT))
        self.add_subcaption("Unseen", 1)
        self.beat("three").cue("go").show(square(4))
        self.beat("ask").quiz(MAIN.columns(1, 1)[0], ["yes", "no"], "yes")
        self.beat("answer").reveal()
"""
LESSON = """
scenes = ["steps.py:Steps"]
pace = 2
[script.steps]
one.caption.before_steps_two = "Two is to come."
one.caption.otherwise = "One."
two.caption = "Two."
three.caption.after_steps_two = "That was two."
three.caption.without_steps_two = "There was no two."
three.caption.otherwise = "Never said."
ask = { caption = "Ask.", question = "Well?", yes = "Yes", no = "No" }
answer.caption = "Answer."
"""


@pytest.fixture
def cut(write):
    write(SCENE, "steps.py")
    return lambda *beats: write(f"drop = {json.dumps([f'steps.{it}' for it in beats])}{LESSON}")


def columns_of(frame, colour):
    pixels = frame.to_ndarray(format="rgb24")[80:400].astype(int)
    return (abs(pixels - colour).max(axis=2) < 25).any(axis=0).nonzero()[0]


def test_the_stage_moves_straight_past_a_dropped_beat(attnviz, cut, tmp_path):
    attnviz("render", cut("two", "ask", "answer"), "-q", "low", "-o", "out")
    beats = beats_in(tmp_path / "out/video.json")
    assert [beat["caption"] for beat in beats] == ["One.", "There was no two."]
    assert "Unseen" not in (tmp_path / "out/lesson.srt").read_text("utf-8")
    frames = list(frames_of(tmp_path / "out/lesson.mp4"))
    assert not any(len(columns_of(frame, (255, 0, 0))) for frame in frames)
    moving = frames[round(beats[1]["start"] * 15) - 1 :]
    places = [(columns_of(frame, (0x45, 0xD9, 0xAE)).mean() - 427) / 60 for frame in moving]
    assert (places[0], places[-1]) == pytest.approx((-4, 4), abs=0.1)
    steps = [after - before for before, after in pairwise(places)]
    assert -0.05 < min(steps) <= max(steps) < 2
    planned = json.loads(attnviz("plan", "lesson.toml", "--json").stdout)["beats"]
    assert planned[-1]["end"] == pytest.approx(len(frames) / 15, abs=0.2)


def test_without_its_first_beats_a_chapter_opens_on_the_next(attnviz, cut, tmp_path):
    attnviz("render", cut("one", "two", "ask", "answer"), "-q", "low", "-o", "out")
    seen = [columns_of(it, (0x45, 0xD9, 0xAE)) for it in frames_of(tmp_path / "out/lesson.mp4")]
    assert min(columns.min() for columns in seen if len(columns)) > 427 + 3 * 60


def test_slides_and_the_audit_follow(attnviz, cut, tmp_path):
    attnviz("slides", cut("ask", "answer"), "-q", "low", "-o", "out")
    captions = [beat["caption"] for beat in beats_in(tmp_path / "out/slides.json")]
    assert captions == ["Two is to come.", "Two.", "That was two."]
    assert "in 3 beats" in attnviz("check", "lesson.toml").stdout


@pytest.mark.parametrize("half", ["ask", "answer"])
def test_half_a_quiz_is_refused(attnviz, cut, tmp_path, half):
    said = attnviz("slides", cut(half), "-o", "out", status=2).stderr
    assert '"steps.ask" asks a question and "steps.answer" answers it' in said
    assert not list(tmp_path.glob("out/**/*.png"))


def test_a_chapter_leaves_by_name_or_with_its_last_beat(write):
    beats = load_lesson("seeded").beats["order"]
    drop = json.dumps(["mask", *(f"order.{beat}" for beat in beats), "softmax.shift"])
    lesson = load_lesson(write(f"drop = {drop}"))
    assert set(load_lesson("seeded").scenes) - set(lesson.scenes) == {"mask", "order"}
    assert {"mask", "mask_add", "order", "softmax_shift"} <= set(lesson.absent)
    assert load_lesson(write('base = "lesson.toml"\nscenes = ["qkv"]', "b.toml")).dropped == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('drop = ["softmax.shfit"]', "Did you mean “shift”"),
        ('drop = ["sofmax.shift"]', "Did you mean “softmax”"),
        ('drop = ["exponentiate"]', 'as in "softmax.exponentiate"'),
        ('drop = "mask"', "needs a list"),
        ('scenes = ["mask"]\ndrop = ["mask"]', "leaves nothing"),
        ('script.mask.add.caption.after_softmax_shfit = "x"', "“after_softmax_shift”"),
    ],
)
def test_mistakes(write, text, message):
    with pytest.raises(InputError, match=message):
        load_lesson(write(text))


def test_a_dropped_beat_needs_no_translation(write):
    left = load_lesson(write('language = "de"\ndrop = ["softmax.shift"]')).in_english
    assert {key.split(".")[2] for key in left if "softmax." in key} & {"shift", "add"} == {"add"}


def test_built_in_wording_goes_back_only_from_an_example_that_was_played():
    for dropped, start in (("", "Back in the"), (', "scores.example"', "In the")):
        beat = played("scores", 'scenes=["scores"]', f'drop=["scores.question"{dropped}]')
        assert beat["transpose"].caption.startswith(start)
