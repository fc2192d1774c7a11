import json

import pytest

from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.playing import beats_of, played


def texts(beat):
    return [each.text for each in beat.writing]


def test_one_start_and_two_ends():
    beats = played("senses")
    assert "the very same vector" in beats["start"].caption
    assert {"eat an orange   −0.23", "paint it orange   −0.23"} <= {*texts(beats["start"])}
    assert {"eat an orange   0.21", "paint it orange   −0.91"} <= {*texts(beats["drift"])}
    assert "One ends on the “fruit” side" in beats["drift"].caption
    assert faults_of(beats.values()) == []


@pytest.mark.parametrize(
    ("ends", "agreement", "said"),
    [
        ((0.5, -0.5), 0.5, "these paths say little"),
        ((0.001, 0.002), 1, "stay together"),
        ((-0.5, 0.5), 1, "meant for the other"),
        ((0.9, 0.2), 1, "nearer its own meaning"),
        ((0.2, 0.9), 1, "further from its own meaning"),
        ((0.02, -0.02), 1, "end close together"),
    ],
)
def test_the_drift_is_told_as_it_is(ends, agreement, said, write):
    authored = {
        "format": 1,
        "model": "authored",
        "revision": None,
        "sentences": ["the river bank.", "Bank the cash"],
        "follow": "bank",
        "senses": {"land": ["shore"], "money": ["save"]},
        "neighbours": {},
        "positions": [[0, end] for end in ends],
        "agreement": agreement,
    }
    write(json.dumps(authored), "bank.json")
    beats = beats_of(load_lesson(write('scenes = ["senses"]\nsenses.file = "bank.json"')), "senses")
    assert said in beats["drift"].caption
    assert "same place on the ruler" in beats["start"].caption
    assert {"the river bank   0.00", "Bank the cash   0.00"} <= {*texts(beats["start"])}
