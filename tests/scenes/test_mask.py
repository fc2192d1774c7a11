import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.notation.rich import rich
from attnviz.tables.mask import MaskTables
from tests.playing import played
from tests.scenes.test_statements import BUILT_IN, CAUSAL

SHARP = ("walkthrough.sharpness=100", "walkthrough.follow=5")


@pytest.mark.parametrize(
    ("settings", "cheat", "zero"),
    [
        (BUILT_IN, "it gives about 0.68", "leave the later words about 0.72"),
        (SHARP, "on later words rounds to 0.00", "even if here it rounds to 0.00"),
        (CAUSAL, "“b” has no later word", "would not hide a word"),
    ],
)
def test_what_later_words_get_with_no_mask_and_with_a_score_of_0(settings, cheat, zero):
    beats = played("mask", *settings)
    assert cheat in beats["cheat"].caption
    assert zero in beats["zero"].caption
    assert ("still to be predicted" in beats["cheat"].texts) == (settings != CAUSAL)


def test_a_score_of_0_earns_weight_and_minus_infinity_none():
    run = trace_passage(load_lesson("attention").sections["walkthrough"])
    raised = np.append(np.exp(run.head.scaled[1, :2]), np.ones(4))
    weights = MaskTables(rich, run).with_later(0)
    assert weights.values[1] == pytest.approx(raised / raised.sum())
    beats = played("mask")
    assert beats["add"].texts.count("−∞") == 15
    assert {"cat  0.25", "cat  0.78"} <= set(beats["row"].texts)


@pytest.mark.parametrize(
    ("settings", "recalls"),
    [
        (BUILT_IN, True),
        (('drop=["softmax.divide"]',), False),
        (("example.query=[1, 1]", 'example.asker="it"', 'example.words=["cat", "street"]'), False),
    ],
)
def test_only_a_word_that_was_seen_to_score_zero_is_recalled(settings, recalls):
    assert ("Remember “street”" in played("mask", *settings)["zero"].narration) == recalls
