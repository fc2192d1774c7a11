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
    assert {"tired", "2.72", "3.72", "0.73", "animal  73%"} <= set(beats["divide"].texts)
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
    assert "from 0.611 to 0.810" in " ".join(beats["nudge"].texts)
    assert "slope of the curve  =  0.000" in beats["saturation"].texts
    assert "from 1.000 to 1.000" in " ".join(beats["saturation"].texts)
