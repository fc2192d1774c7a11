"""A Kokoro voice: larger and slower than Piper's, and more natural.

All of Kokoro's voices share one network. A voice is a table of styles, with one style for each
length of text, and the network is given the style along with the phonemes.
"""

import json
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from piper.phonemize_espeak import EspeakPhonemizer

from attnviz.voice.interface import Utterance
from attnviz.voice.kokoro_alphabet import kokoro_letters
from attnviz.voice.network import load_network

LENGTHS = "/encoder/Clip_output_0"  # the tensor that holds each phoneme's length, in frames
SAMPLES_IN_A_FRAME = 600
FRAMES_EARLY = 2  # a phoneme is heard about this much sooner than the lengths add up to
NUMBERS_IN_A_STYLE = 256
MOST_PHONEMES = 400  # in one run of the network, which hurries as it nears its limit of 510
EDGE = 0  # the token at the start and the end of every run

_ESPEAK_LOCK = Lock()  # eSpeak can work on only one text at a time


class KokoroVoice:
    """A `Voice` made from the three files of Kokoro's repository."""

    rate = 24_000

    def __init__(
        self, styles: Path, tokenizer: Path, model: Path, language: str, pace: float
    ) -> None:
        self.files: Sequence[Path] = [styles, tokenizer, model]
        self._model, self._language, self._pace = model, language, pace
        self._styles = np.fromfile(styles, "<f4").reshape(-1, 1, NUMBERS_IN_A_STYLE)
        self._tokens: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        self._espeak = EspeakPhonemizer()
        self._network: Any = None

    @contextmanager
    def loaded(self) -> Iterator[None]:
        self._network = load_network(self._model, LENGTHS)
        try:
            yield
        finally:
            self._network = None

    def pronounce(self, words: str) -> list[str]:
        with _ESPEAK_LOCK:
            sentences = self._espeak.phonemize(self._language, words)
        letters = kokoro_letters(" ".join(map("".join, sentences)), self._language)
        return [letter for letter in letters if letter in self._tokens]

    def utter(self, words: str) -> Utterance:
        samples, phonemes, lengths = [np.zeros(0)], [], [0.0]
        for piece in textwrap.wrap("".join(self.pronounce(words)), MOST_PHONEMES):
            sound, frames = self._run(piece)
            samples.append(sound)
            phonemes += ["^", *piece, " "]
            lengths += list(frames * SAMPLES_IN_A_FRAME)
        starts = np.cumsum(lengths)
        starts[1:-1] -= FRAMES_EARLY * SAMPLES_IN_A_FRAME
        return Utterance(np.concatenate(samples), phonemes, starts)

    def _run(self, phonemes: str) -> tuple[Any, Any]:
        """The sound, and the number of frames of each phoneme and of the two edges."""
        sound, frames = self._network.run(
            None,
            {
                "input_ids": np.array([[EDGE, *map(self._tokens.get, phonemes), EDGE]], np.int64),
                "style": self._styles[len(phonemes) - 1],
                "speed": np.array([self._pace], np.float32),
            },
        )
        return sound.ravel(), frames.ravel()
