"""The ten-minute cut, as the manual's recipe builds on it."""

import re

import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.brief import briefs_for
from attnviz.render import check_lesson
from tests.lessons import code_blocks

# What only the beats and chapters that it leaves out explain.
UNEXPLAINED = r"\b(waves?|masks?|masked|nudg\w+|sharpness|two questions|spread of|ids)\b"


@pytest.mark.slow
def test_the_ten_minute_cut_with_a_title_slide_and_the_courses_notation(write, no_workers):
    recipe = next(it for it in code_blocks("docs/recipes.md", "toml") if '"short"' in it)
    assert len(recipe.splitlines()) < 40
    lesson = load_lesson(write(recipe))
    assert lesson.scenes == ["title", "today", *load_lesson("short").scenes]
    beats = check_lesson(lesson).beats
    assert [fault for beat in beats for fault in beat.faults] == []
    assert "Your Name" in beats[0].texts
    assert 9 * 60 <= beats[-1].end - beats[2].start <= 10.5 * 60
    words = "\n".join(text for beat in beats for text in (beat.narration, *beat.texts))
    assert re.findall(UNEXPLAINED, words, re.IGNORECASE) == []
    assert "P marks each word's position." in words
    assert ("weights α" in words, "d_k" in words, "W_Q" in words) == (True, False, False)


def test_it_says_its_captions_unless_a_file_gives_a_narration(attnviz, write):
    def said(text):
        lesson = load_lesson(write(f'base = "short"\n{text}'))
        rows = (it.wording["row"] for it in briefs_for(lesson) if it.chapter.name == "softmax")
        return next(rows)

    usual = said("")
    assert (usual["narration"], "cues" in usual) == (usual["caption"], False)
    assert said('script.softmax.row.caption = "Short."')["narration"] == "Short."
    assert said('script.softmax.row.narration = "Mine."')["narration"] == "Mine."
    assert said('say = "narration"')["narration"] != usual["caption"]
    assert said(attnviz("script", "short").stdout) == usual


def test_the_examples_of_slides_cuts_and_recordings_load(write, tmp_path):
    (tmp_path / "takes").mkdir()
    write("", "takes/add.m4a")
    blocks = code_blocks("docs/your-lecture.md", "toml")
    title, slides, cuts, _, voiced, respelt, recorded = (load_lesson(write(it)) for it in blocks)
    assert (voiced.voice, list(respelt.pronunciation)) == ("af_heart", ["Vaswani"])
    assert (title.scenes[0], slides.scenes[0]) == ("title", "welcome")
    assert (cuts.dropped["softmax"], list(recorded.recordings)) == (["shift"], ["softmax"])
