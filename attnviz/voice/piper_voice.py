"""A Piper voice: small and quick, and there are some for most languages."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import piper
from platformdirs import user_cache_path

from attnviz.errors import InputError
from attnviz.voice.interface import Utterance
from attnviz.voice.network import load_network


class PiperVoice:
    """A `Voice` made from an .onnx file, and the .onnx.json file of settings beside it."""

    def __init__(self, model: Path, pace: float) -> None:
        self._model, settings = model, Path(f"{model}.json")
        self.files: Sequence[Path] = [model, settings]
        with self._explaining_errors():
            config = piper.PiperConfig.from_dict(json.loads(settings.read_bytes()))
            # A Chinese voice downloads a dictionary, by default into the current folder.
            downloads = user_cache_path("attnviz-voices")
            self._voice = piper.PiperVoice(session=None, config=config, download_dir=downloads)
            self.pronounce("a")  # so that a missing package is reported before any drawing
        self.rate: int = config.sample_rate
        # With no noise, a sentence sounds the same every time.
        self._settings = piper.SynthesisConfig(
            length_scale=config.length_scale / pace, noise_scale=0, noise_w_scale=0
        )

    @contextmanager
    def loaded(self) -> Iterator[None]:
        with self._explaining_errors():
            self._voice.session = load_network(self._model)
        try:
            yield
        finally:
            self._voice.session = None

    def pronounce(self, words: str) -> list[str]:
        return [phoneme for sentence in self._voice.phonemize(words) for phoneme in sentence]

    def utter(self, words: str) -> Utterance:
        chunks = list(self._voice.synthesize(words, self._settings, include_alignments=True))
        timed = [pair for chunk in chunks for pair in _lengths(chunk)]
        return Utterance(
            np.concatenate([np.zeros(0), *(chunk.audio_float_array for chunk in chunks)]),
            [phoneme for phoneme, _ in timed],
            np.cumsum([0.0, *(length for _, length in timed)]),
        )

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            raise InputError(
                f"voice: {self._model} reads {self._voice.config.phoneme_type.value} phonemes, for "
                f"which Piper needs the package “{error.name}”. Install Piper's extra for that "
                "language, such as piper-tts[zh], or choose another voice."
            ) from error
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(
                f"voice: {self._model} is not a usable Piper voice ({error})."
            ) from error


def _lengths(chunk: Any) -> list[tuple[str, float]]:
    """Each phoneme with its number of samples. If the voice does not say, they share equally."""
    total = len(chunk.audio_float_array)
    if not (aligned := chunk.phoneme_alignments):
        return [(phoneme, total / len(chunk.phonemes)) for phoneme in chunk.phonemes]
    # Piper counts the padding between two phonemes with the first, but it sounds as the second.
    paddings = np.cumsum([len(each.phoneme_ids) for each in aligned[:-1]]) - 1
    starts = np.cumsum([0, *chunk.phoneme_id_samples])[paddings]
    return list(zip((each.phoneme for each in aligned), np.diff([0, *starts, total]), strict=True))
