"""Files that a release accepted open, whole, in every later one."""

import json
import tomllib

import numpy as np
import pytest

from attnviz.export.reports.trace_json import trace_json
from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.lessons import ROOT, code_blocks
from tests.playing import beats_of

FIRST = ROOT / "tests/formats/1"


def test_a_format_1_lesson_gives_the_same_numbers():
    lesson = load_lesson(FIRST / "lesson.toml")
    trace = trace_json(lesson)
    outputs = [run["heads"][-1]["output"] for run in (trace["walkthrough"], *trace["contexts"])]
    for output, expected in zip(
        outputs, json.loads((FIRST / "outputs.json").read_bytes()), strict=True
    ):
        assert np.array(output) == pytest.approx(np.array(expected))
    assert lesson.pronoun.captures[0].words.spelling(lesson.pronoun.candidates[1]) == "barks"


def test_a_format_1_script_keeps_every_name():
    written = tomllib.loads((FIRST / "script.toml").read_text("utf-8"))
    assert load_lesson(FIRST / "script.toml").script == written["script"]


@pytest.mark.parametrize("example", code_blocks("docs/lesson-file.md", "toml"))
def test_an_example_in_the_manual(write, example):
    assert load_lesson(write(example)) != load_lesson()


@pytest.mark.stress
def test_a_format_1_script_still_plays():
    lesson = load_lesson(FIRST / "script.toml")
    for scene in lesson.scenes:
        assert faults_of(beats_of(lesson, scene, motion=False).values()) == []
