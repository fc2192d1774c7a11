"""The built-in lectures play their beats in the order in which their story is told."""

import tomllib
from itertools import groupby

import pytest

from attnviz.film.timeline import Cue
from attnviz.lesson import load_lesson
from attnviz.render import Options, check_lesson
from attnviz.render.run import chosen, faults_of, produce
from attnviz.script.entries import builtin_script, is_beat
from tests.lessons import ROOT

STORY = tomllib.loads((ROOT / "tests/reference/running-order.toml").read_text("utf-8"))
MINUTES = {"attention": (26, 32), "transformer": (17, 21), "gpt": (11, 15)}
ONLY_ON_OTHER_NUMBERS = {"generate.unmasked"}  # tests/scenes/test_next_word.py plays it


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
@pytest.mark.parametrize("name", MINUTES)
def test_a_lecture_plays_its_whole_script_in_order_and_in_time_with_no_fault(name, no_workers):
    """tests/scenes/test_conventions.py plays it all in the light theme."""
    lesson = load_lesson(name)
    everything = check_lesson(lesson).beats
    beats = [beat for beat in everything if not beat.is_card]
    assert faults_of(everything) == []
    if name in STORY:
        assert story_of(lesson, beats) == list(STORY[name].items())
    scripts = {scene: builtin_script(scene) for scene in lesson.scenes}
    scripted = {f"{scene}.{key}" for scene, it in scripts.items() for key in it if is_beat(it[key])}
    assert {f"{it.scene}.{it.name}" for it in beats} == scripted - ONLY_ON_OTHER_NUMBERS
    for beat in beats:
        assert beat.caption in beat.texts
        assert max(5, len(beat.narration) / 16) - 0.1 <= beat.end - beat.start
    least, most = MINUTES[name]
    assert least <= everything[-1].end / 60 <= most


def story_of(lesson, beats):
    played = {part.title: [] for part in lesson.parts.values()}
    for (part, scene, _), run in groupby(beats, lambda it: (it.part, it.scene, it.place)):
        played[lesson.parts[part].title].append(line(scene, [beat.name for beat in run]))
    return list(played.items())


@pytest.mark.slow
@pytest.mark.parametrize("name", MINUTES)
def test_every_cue_of_a_lecture_waits_for_words_that_are_said(name, no_workers, tmp_path):
    lesson = load_lesson(name)
    played, _ = produce(lesson, chosen(lesson, Options()), (), tmp_path, Options())
    unsaid = [
        f"{it.beat.scene}.{it.beat.name}: {event.phrase}"
        for chapter in played
        for it in chapter.recorded_beats
        for event in it.events
        if isinstance(event, Cue) and event.phrase.lower() not in it.beat.narration.lower()
    ]
    assert unsaid == []
