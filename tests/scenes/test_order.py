from tests.playing import played

PLAIN = ["0.13", "0.22", "0.11", "0.25", "0.13", "0.16"]


def weights_on(beat):
    return [text for text in played("order")[beat].texts if text.startswith("0.")]


def test_a_shuffle_only_moves_the_weights():
    assert weights_on("plain") == PLAIN
    assert sorted(weights_on("shuffle")) == sorted(PLAIN * 2)
    assert weights_on("shuffle") != PLAIN * 2


def test_with_no_plane_to_draw_on_the_sentences_stay():
    same = played("order", 'walkthrough={sentence="a b c", d_v=3}')["same"]
    assert "same total" in same.narration
    assert same.texts.count("b") == 2


def test_only_positions_part_the_two_outputs():
    beats = played("order")
    assert "message to cat:   [−0.42, 0.39]   =   [−0.42, 0.39]" in beats["same"].texts
    assert "message to cat:   [0.03, 1.10]   ≠   [−0.62, 1.15]" in beats["positions"].texts
