"""What the tests of both kinds of voice give to a voice, and measure in its sound."""

import wave

import numpy as np

from attnviz.film.beat import Beat

LOPSIDED = "It is −0.6875, so the cat sat in the box; then it slept."


def beat_saying(narration):
    return Beat("scene", "beat", "", narration, 0, 0, 0, False, [], [], [])


def ends_of_pauses(sound, shortest):
    """The times at which the sound resumes, after a silence of more than `shortest` seconds."""
    with wave.open(str(sound.file)) as file:
        samples = np.frombuffer(file.readframes(-1), "<i2") / 32767
        heard = np.flatnonzero(np.abs(samples) > 0.01) / file.getframerate()
    return heard[1:][np.diff(heard) > shortest]
