import numpy as np
import pytest

from attnviz.script.entries import builtin_script
from attnviz.voice.sound import HIGHEST_PEAK, LOUDNESS, levelled
from attnviz.voice.spoken import spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[−0.68, 0.44]", "minus 0 point 6 8, 0 point 4 4"),
        ("at [-0.68]", "at minus 0 point 6 8"),
        ("self-attention in GPT-2", "self-attention in GPT-2"),
        ("q · k", "q dot k"),
        ("QKᵀ / √d_k", "Q K transposed divided by the square root of d k"),
        ("1.0e−6", "1 point 0 times ten to the power minus 6"),
        ("token #901 gets −∞.", "token number 901 gets minus infinity."),
        (
            "A word. The weights, A, sum. A is square.",
            "A word. The weights, eigh, sum. eigh is square.",
        ),
        ("ReLU's curve, RoPE and numpy", "relloo's curve, rope and numpie"),
        ("W_up, W^O, W^1 and the KV cache", "W up, W O, W 1 and the K V cache"),
        ("1\xa0024\xa0000, or 1,024", "1024000, or 1,024"),
        ("[[phonemes]]", "phonemes"),
    ],
)
def test_what_is_said(written, said):
    assert spoken(written, builtin_script("speech").__getitem__) == said


@pytest.mark.parametrize("volume", [0.01, 1])
def test_every_sentence_is_as_loud_and_has_no_silent_ends(volume):
    speech = levelled(np.pad(volume * np.cos(np.arange(1000)), 300))
    assert len(speech) == 1000
    assert np.sqrt(np.mean(speech**2)) == pytest.approx(LOUDNESS)


def test_a_spike_does_not_clip():
    assert levelled(np.array([*[0.02] * 999, 1])).max() == pytest.approx(HIGHEST_PEAK)
