import pytest

from tests.playing import played
from tests.scenes.test_statements import CAUSAL

UNSCALED = "example.scale=false"


def scoring(*scores):
    """An example with these scores, and no names."""
    rows = [[score] for score in scores]
    return f"example={{query=[1], keys={rows}, values={rows}, scale=false}}"


@pytest.mark.parametrize(
    ("setting", "phrase", "drawn"),
    [
        (UNSCALED, "if “street” had scored −0.5, it would get minus a hundred", {"−1", "0", "?"}),
        (scoring(3, -1), "one word would get less than none", {"150%", "−50%"}),
        (scoring(1, -1), "their total is zero", {"0", "?"}),
        (scoring(-1, -3), "With some of each", {"25%", "75%"}),
    ],
)
def test_what_dividing_by_the_total_does(setting, phrase, drawn):
    beat = played("softmax", setting)["naive"]
    assert phrase in beat.narration
    assert drawn <= set(beat.texts)
    assert beat.faults == []


def test_the_example_is_worked_under_its_sentence():
    beats = played("softmax", UNSCALED)
    assert {"tired", "2.72", "3.72", "animal  73%", "27%"} <= set(beats["divide"].texts)
    assert "73 per cent to “animal”, and 27 per cent to “street”" in beats["divide"].narration
    assert "3.72" not in " ".join(beats["exponentiate"].texts)


def test_an_example_without_names_has_no_sentence():
    beat = played("softmax", scoring(3, -1))["divide"]
    assert "98 per cent to key 1, and 2 per cent to key 2" in beat.narration
    assert not {"tired", "animal"} & set(beat.texts)


def test_references_follow_the_lesson():
    usual, turned = (
        played("softmax", *CAUSAL, f'scenes=["{first}", "softmax"]')
        for first in ("scaling", "mask")
    )
    assert "Why we scaled" in usual["saturation"].caption
    assert "we scaled" not in turned["saturation"].caption + turned["saturation"].narration
    assert [text for text in usual["formula"].texts if text.endswith("+ mask)")]
    assert [text for text in turned["formula"].texts if text.endswith("+ M)")]


def test_the_point_ends_on_the_flat_part():
    beats = played("softmax", UNSCALED)
    assert {"37%", "a nudge took it down from 61%"} <= set(beats["nudge"].texts)
    assert "a nudge changes almost nothing" in beats["saturation"].texts
    assert beats["saturation"].texts.count("100%") == 2  # the reading, and the top of the axis


def test_a_weight_too_small_for_the_bar_is_printed_in_the_calculation():
    assert {"0.98", "0.02"} <= set(played("softmax", scoring(3, -1))["divide"].texts)
