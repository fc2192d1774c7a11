"""Attention with no projections, and the parts that build on it."""

import re

import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.export.reports.trace_json import trace_json
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.advice.proofreading import texts_in
from attnviz.lesson.brief import briefs_for
from attnviz.lesson.load import load
from attnviz.render.run import check_lesson, faults_of
from attnviz.script.entries import is_beat
from tests.lessons import code_blocks

RECIPE = next(it for it in code_blocks("docs/recipes.md", "toml") if "journey" in it)
PROJECTED = re.compile(r"\b(?i:quer(y|ies)|keys?|values?|matri(x|ces)|heads?)\b|\b[QKV]\b|W_")
PLAIN = 'base = "attention"\n[walkthrough]\nprojections = false\n'


def spoken(lesson, chapter, beat):
    """The beat's narration, each time that it plays."""
    briefs = (it for it in briefs_for(lesson) if it.chapter.name == chapter)
    return [it.wording[beat]["narration"] for it in briefs if beat in it.running.beats]


def test_the_recipe_has_the_books_numbers(write):
    assert len(RECIPE.splitlines()) < 40
    trace = trace_json(load_lesson(write(RECIPE)))
    plain = trace["parts"]["plain"]["walkthrough"]
    assert np.round(plain["heads"][0]["output"][1], 4).tolist() == [0.4419, 0.6515, 0.5683]
    assert [plain["heads"][0][name] for name in "qkv"] == [plain["x"]] * 3
    assert trace["walkthrough"]["heads"][0]["q"] != plain["x"]


@pytest.mark.slow
def test_the_recipes_lecture(write, no_workers):
    beats = check_lesson(load_lesson(write(RECIPE))).beats
    assert faults_of(beats) == []
    plain = [it for it in beats if it.part == "plain" and not it.is_card]
    texts = [text for it in plain for text in (it.caption, it.narration, *it.texts)]
    assert [text for text in texts if PROJECTED.search(text)] == []
    assert {"0.4419", "0.6515", "0.5683"} <= {*texts}
    assert not any("street" in it.narration for it in beats)
    for explanation in ("called transposing", "the “self” in", "pick a word on the left"):
        assert sum(explanation in it.narration for it in beats) == 1
    assert next(it for it in beats if it.name == "roles").narration.startswith("So far")


def test_no_outcome_of_any_beat_speaks_of_projections(write):
    lesson, notices = load(write(PLAIN), Overrides())
    assert {"scores", "scaling", "mask", "order"} <= {*lesson.scenes}
    assert any("left out: purpose, update, qkv, recap.path" in it for it in notices)
    texts = [
        (key, re.sub(r"\$\{?\w+|\{\w+:", "", text))
        for brief in briefs_for(lesson)
        for name, entry in brief.wording.items()
        if name == "title" or (is_beat(entry) and name in brief.running.beats)
        if "walkthrough" in brief.chapter.reads
        for key, text in texts_in(entry, f"{brief.chapter.name}.{name}")
    ]
    assert [it for it in texts if PROJECTED.search(it[1])] == []


def test_a_lecturers_words_and_symbols_hold_in_every_part(write):
    own = '[notation]\nx = "H"\n[script.scores.cell]\nnarration = "One key at a time."\n'
    lesson = load_lesson(write(RECIPE + own))
    assert spoken(lesson, "scores", "cell") == ["One key at a time."] * 2
    plain, learnt = (it for it in briefs_for(lesson) if "cell" in it.running.beats)
    assert (plain.wording["name_q"], learnt.wording["name_q"]) == ("{math:H}", "{math:Q}")


def test_a_part_may_bring_the_projections_back(write):
    part = '[parts.with]\nscenes = ["qkv"]\nwalkthrough.projections = true\n'
    assert "qkv" in load_lesson(write(f'scenes = ["scores", "with"]\n{PLAIN}{part}')).scenes
    with pytest.raises(InputError, match="every chapter of this lesson is about queries"):
        load_lesson(write(f'scenes = ["qkv"]\n{PLAIN}'))
