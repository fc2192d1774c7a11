"""A spoken sentence, and when each of its written words is reached."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np

from attnviz.core import Array

LOUDNESS = 0.085  # the root mean square of each sentence: −21 dB of full scale
HIGHEST_PEAK = 0.85  # leaves room for the overshoot of AAC
SILENCE = 0.01  # of the sentence's peak

Mark = tuple[int, float]  # an offset into the written sentence, and seconds into its sound


class Sound(NamedTuple):
    file: Path
    seconds: float
    marks: Sequence[Mark]  # the start of each word, and then the end of the sentence

    def time_at(self, offset: int) -> float:
        """When the voice reaches this character. Within a word, by proportion."""
        offsets, times = zip(*self.marks, strict=True)
        return float(np.interp(offset, offsets, times))


def word_marks(
    text: str, pronounce: Callable[[str], list[str]], phonemes: list[str], times: Array
) -> list[Mark]:
    """`times` holds the start of each of the sentence's phonemes, and the end of the last.

    Spaces cannot be counted: “−0.68” is said as five words, and “in the” as one. So each word is
    pronounced alone, and that is lined up with how the whole was pronounced.
    """
    alone: list[str] = []
    starts = {}
    for word in re.finditer(r"\S+", text):
        starts[word.start()] = len(alone)
        alone += [*pronounce(word[0]), " "]
    blocks = SequenceMatcher(None, alone, phonemes, autojunk=False).get_matching_blocks()
    same = {a + step: b + step for a, b, size in blocks for step in range(size)}
    same |= {0: 0, len(alone): len(phonemes)}
    in_alone, in_whole = zip(*sorted(same.items()), strict=True)
    places = np.interp([*starts.values(), len(alone)], in_alone, in_whole)
    seconds = np.interp(places, np.arange(len(times)), times)
    return list(zip([*starts, len(text)], seconds.tolist(), strict=True))


def audible(samples: Array) -> slice:
    """All but the silence at either end."""
    heard = np.flatnonzero(np.abs(samples) > SILENCE * np.abs(samples).max(initial=0))
    return slice(heard[0], heard[-1] + 1) if len(heard) else slice(0, 0)


def levelled(samples: Array) -> Array:
    """Without the silence at either end, at the one loudness, and never clipping."""
    speech = samples[audible(samples)]
    if not len(speech):
        return speech
    gain = min(LOUDNESS / np.sqrt(np.mean(speech**2)), HIGHEST_PEAK / np.abs(speech).max())
    return np.asarray(speech * gain)
