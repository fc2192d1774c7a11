from tests.playing import played

PLAIN = ["0.13", "0.22", "0.11", "0.25", "0.13", "0.16"]


def weights_on(beat):
    return [text for text in played("order")[beat].texts if text.startswith("0.")]


def test_the_weights_are_those_without_positions_until_they_are_added():
    assert weights_on("plain") == PLAIN
    assert sorted(weights_on("shuffle")) == sorted(weights_on("same")) == sorted(PLAIN * 2)
    assert "0.40" in weights_on("positions")


def test_only_positions_part_the_two_outputs():
    beats = played("order")
    assert "output of cat:   [−0.42, 0.39]   =   [−0.42, 0.39]" in beats["same"].texts
    assert "output of cat:   [0.03, 1.10]   ≠   [−0.62, 1.15]" in beats["positions"].texts
