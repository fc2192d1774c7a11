"""The built-in lectures play their beats in the order in which their story is told."""

import tomllib
from itertools import groupby

import pytest

from attnviz.lesson import load_lesson
from attnviz.render import Options
from attnviz.render.run import plan_lesson
from tests.lessons import ROOT

STORY = tomllib.loads((ROOT / "tests/reference/running-order.toml").read_text("utf-8"))


def line(chapter, beats):
    return f"{chapter}: {' '.join(beats)}"


@pytest.mark.parametrize("name", STORY)
def test_the_lesson_lists_the_story_and_leaves_out_no_beat(name):
    """A chapter may also have beats that only other numbers call for, which the story lacks."""
    lesson, runs = load_lesson(name), [it for part in STORY[name].values() for it in part]
    told = {(run.partition(":")[0], beat) for run in runs for beat in run.split()[1:]}
    listed = {part.title: [] for part in lesson.parts.values()}
    for it in lesson.order:
        if not it.is_card:
            beats = [beat for beat in it.beats if (it.chapter.name, beat) in told]
            listed[lesson.parts[it.part].title].append(line(it.chapter.name, beats))
    assert list(listed.items()) == list(STORY[name].items())
    assert lesson.dropped == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", STORY)
def test_the_chapters_play_exactly_the_story(name, no_workers):
    lesson = load_lesson(name)
    beats = [beat for beat in plan_lesson(lesson, Options()).beats if not beat.is_card]
    played = {part.title: [] for part in lesson.parts.values()}
    for (part, scene, _), run in groupby(beats, lambda it: (it.part, it.scene, it.place)):
        played[lesson.parts[part].title].append(line(scene, [beat.name for beat in run]))
    assert list(played.items()) == list(STORY[name].items())
