"""The senses file, and its measure on authored vectors. No model is needed."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from attnviz.builtin import CONFIG
from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.load import named_files
from attnviz.lesson.measured.senses import read_senses
from attnviz.models.axis import agreement, along, plane
from tests.lessons import ROOT

FILE = CONFIG / "captures/orange.json"
ORANGE = read_senses(FILE)
REFERENCE = json.loads((ROOT / "tests/reference/senses.json").read_bytes())


def holding(senses):
    return {fact for fact, holds in senses.facts().items() if holds}


def test_the_built_in_file_gives_the_reference_figures():
    assert np.array(ORANGE.positions) == pytest.approx(np.array(REFERENCE["positions"]), abs=0.002)
    assert ORANGE.neighbours == pytest.approx(REFERENCE["neighbours"], abs=0.002)
    assert (ORANGE.sentences, ORANGE.senses) == (REFERENCE["sentences"], REFERENCE["senses"])
    assert {"same_vector", "own_sides", "both_senses"} <= holding(ORANGE)
    assert ORANGE.favoured == "colour"
    assert ORANGE.leaning("fruit") == ["citrus", "lemon"]
    assert ORANGE.points["orange"][0] == pytest.approx(ORANGE.positions[0][0])


@pytest.mark.parametrize(
    ("one", "other", "facts"),
    [
        ([0, 0.2, 0.5], [0, 0, -0.5], "one_start apart drifted steadily in_order own_sides"),
        ([0, -0.9, -0.5], [0, 0.9, 0.5], "one_start apart drifted swapped"),
        ([0.9, 0.9], [0.3, 0.3], "apart steadily in_order same_side"),
        ([0.101, 0.304], [0.099, 0.296], "one_start never_part same_side"),
        ([0, 0.004], [0, -0.5], "one_start apart drifted steadily in_order"),
        ([0, 0.02], [0, -0.02], "one_start"),
    ],
)
def test_facts_follow_the_positions_as_printed(one, other, facts):
    senses = replace(ORANGE, positions=[one, other], points={}, same_vector=False)
    assert holding(senses) == set(facts.split())


@pytest.mark.parametrize("text", ["seed = 1", "[senses]", 'base = "seeded"'])
def test_a_lesson_has_the_built_in_file_by_default(write, text):
    assert load_lesson(write(text)).sections["senses"] == ORANGE


def test_a_lessons_own_file_is_watched_and_read(write, tmp_path):
    lesson = write('[senses]\nfile = "mine.json"')
    assert tmp_path / "mine.json" in named_files(lesson, Overrides())
    with pytest.raises(InputError, match=r"senses\.file: .*mine\.json"):
        load_lesson(lesson)
    write(replace(ORANGE, model="authored").to_json(), "mine.json")
    assert load_lesson(lesson).sections["senses"].model == "authored"


def test_a_file_with_only_the_required_keys_opens(write):
    senses = read_senses(write(json.dumps(REFERENCE | {"format": 1, "revision": None})))
    assert (senses.layers, senses.favoured, senses.end_sides) == (12, None, ["fruit", "colour"])


@pytest.mark.parametrize(
    ("damage", "phrase"),
    [
        ({"format": 2}, "Upgrade"),
        ({"positions": [[0, 1], [0, 1, 2]]}, "a position for each layer"),
        ({"positions": [[0, float("nan")], [0, 1]]}, "finite"),
        ({"positions": [[""] * 10_000] * 2}, "10000 layers"),
        ({"senses": {"fruit": ["apple"]}}, "two senses"),
        ({"points": {"orange": [0, 0]}}, "a point for"),
        ({"places": [[0, 99], [0, 1]]}, "outside its sentence"),
        ({"model": "x" * 1_000_000}, "limit of 1 MB"),
    ],
)
def test_a_damaged_file(write, damage, phrase):
    with pytest.raises(InputError, match=phrase):
        read_senses(write(json.dumps(json.loads(FILE.read_bytes()) | damage)))


def test_the_plane_is_a_projection_with_the_senses_at_its_ends():
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(9, 2)) @ rng.normal(size=(2, 20)) + 5
    first, second = flat[:3], flat[3:6]
    points, kept = plane(flat, first, second)
    assert (points[:3, 0].mean(), points[3:6, 0].mean(), kept) == pytest.approx((1, -1, 1))
    assert np.ptp(pdist(points) / pdist(flat)) == pytest.approx(0)
    full = rng.normal(size=(9, 20))
    assert 0 < plane(full, full[:3], full[3:6])[1] < 0.6


def test_senses_of_unrelated_words_seem_apart_only_until_a_word_is_left_out():
    first, second = np.random.default_rng(0).normal(size=(2, 8, 200))
    assert (along(first, first, second) > 0).all()
    assert agreement(first, second) < 0.75
    assert agreement(first + 1, second) == 1


@pytest.mark.parametrize(
    ("senses", "phrase"),
    [
        (["a=x,y"], "give two senses"),
        (["a=x", "a=y"], "different names"),
        (["a=x", "red,blue"], "needs a name and"),
        (["a=x,y", "b=z, y"], "“y” is in both"),
        (["a=x", "b=it"], "“it” is what is measured"),
    ],
)
def test_senses_that_are_mistyped(attnviz, senses, phrase):
    options = [f"--sense={sense}" for sense in senses]
    command = ["senses", "./none", "a it", "b it", "--follow", "it", *options, "-o", "x.json"]
    assert phrase in attnviz(*command, status=2).stderr
