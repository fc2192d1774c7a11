import pytest

from tests.playing import played
from tests.scenes.test_statements import BUILT_IN, CAUSAL, OTHER_WINS, pair


@pytest.mark.parametrize(
    ("settings", "phrase", "line"),
    [
        (BUILT_IN, "less than nothing", "0.65 ÷ (−3.08)  =  −0.21"),
        (OTHER_WINS, "would give a negative share", "1.00 ÷ 3.00  =  0.33"),
        (pair(1, -1), "the total is 0", "total  =  1.00 + (−1.00)  =  0.00"),
    ],
)
def test_what_dividing_by_the_total_does(settings, phrase, line):
    beat = played("softmax", *settings)["naive"]
    assert phrase in beat.caption
    assert line in beat.texts
    assert beat.faults == []


def test_references_follow_the_lesson():
    usual, turned = (
        played("softmax", *CAUSAL),
        played("softmax", *CAUSAL, 'scenes=["mask", "softmax"]'),
    )
    assert "Why we scaled" in usual["saturation"].caption
    assert "we scaled" not in turned["saturation"].caption + turned["saturation"].narration
    assert [text for text in usual["formula"].texts if text.endswith("+ mask)")]
    assert [text for text in turned["formula"].texts if text.endswith("+ M)")]


def test_the_point_ends_on_the_flat_part():
    beats = played("softmax")
    assert {"k_4 leads by 0.6", "0.398"} <= set(beats["nudge"].texts)
    assert "from 0.398 to 0.643" in " ".join(beats["nudge"].texts)
    assert {"k_4 leads by 12.7", "slope of the curve  =  0.000"} <= set(beats["saturation"].texts)
    assert "from 1.000 to 1.000" in " ".join(beats["saturation"].texts)
