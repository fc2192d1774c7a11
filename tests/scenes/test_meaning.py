"""What `meaning` says of a senses file."""

import json

import pytest

from attnviz.builtin import CONFIG
from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.playing import beats_of, played

ORANGE = json.loads((CONFIG / "captures/orange.json").read_bytes())
COLOURS = {word: ORANGE["points"][word] for word in ("orange", "yellow", "pink", "apple")}


def meaning(write, senses):
    write(json.dumps(senses), "mine.json")
    lesson = load_lesson(write('scenes = ["meaning"]\nsenses.file = "mine.json"'))
    beats = beats_of(lesson, "meaning")
    assert faults_of(beats.values()) == []
    return beats


def test_the_neighbours_of_orange_are_mostly_colours():
    beats = played("meaning")
    assert "mostly lean to colour, but “citrus” and “lemon” lean" in beats["neighbours"].caption
    assert {*ORANGE["points"]} <= {*beats["points"].texts, *beats["neighbours"].texts}
    drawn = {*ORANGE["points"]} & {*beats["neighbours"].texts}
    assert drawn == {"orange", *load_lesson("attention").sections["senses"].neighbours}
    assert "the same point" in beats["fixed"].caption


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"agreement": 0.5}, "most like its own"),
        (
            {
                "senses": {"fruit": ["apple"], "colour": ["yellow"]},
                "neighbours": {"pink": 0.4},
                "points": COLOURS,
            },
            "none clearly to fruit",
        ),
    ],
)
def test_the_neighbours_lean_only_as_the_file_says(write, changes, phrase):
    assert phrase in meaning(write, ORANGE | changes)["neighbours"].caption


def test_a_file_with_only_the_keys_that_it_needs(write):
    needed = ("format", "model", "revision", "sentences", "follow", "senses", "positions")
    beats = meaning(write, {key: ORANGE[key] for key in needed} | {"neighbours": {}})
    assert list(beats) == ["points", "fixed", "job"]
    assert "the same point" not in beats["fixed"].caption
