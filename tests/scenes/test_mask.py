import pytest

from tests.playing import played
from tests.scenes.test_statements import BUILT_IN, CAUSAL

SHARP = ("walkthrough.sharpness=100", "walkthrough.follow=5")


@pytest.mark.parametrize(
    ("settings", "cheat", "zero"),
    [
        (BUILT_IN, "it gives about 0.68", "still get about 0.72"),
        (SHARP, "on later words rounds to 0.00", "even if here it rounds to 0.00"),
        (CAUSAL, "“b” has no later word", "would still earn weight"),
    ],
)
def test_what_later_words_get_with_no_mask_and_with_a_score_of_0(settings, cheat, zero):
    beats = played("mask", *settings)
    assert cheat in beats["cheat"].caption
    assert zero in beats["zero"].caption
    assert ("still to be predicted" in beats["cheat"].texts) == (settings != CAUSAL)


def test_a_score_of_0_earns_weight_and_minus_infinity_none():
    beats = played("mask")
    assert beats["zero"].texts.count("0.18") == 4 + 1  # the later words' weights, and cat's score
    assert beats["row"].texts.count("−∞") == beats["row"].texts.count("0") == 4
