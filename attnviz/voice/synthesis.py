"""Running a Piper voice. The only module that imports Piper."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.errors import InputError, needs_extra

try:
    import onnx
    import onnxruntime
    import piper
    from piper.patch_voice_with_alignment import add_alignment_output
except ImportError as error:
    raise needs_extra("--voice", "voice") from error

CORES = os.cpu_count() or 1


class Utterance(NamedTuple):
    samples: Array
    phonemes: list[str]
    starts: Array  # the sample at which each phoneme starts, and then the end


class Synthesiser:
    """Making one checks the voice's settings. Its network is slow to load, and so waits."""

    # A thread for each sentence wastes less than many threads on one, but takes its own memory.
    at_once = min(CORES, 2)

    def __init__(self, model: Path, pace: float) -> None:
        self._model = model
        with self._usable():
            config = piper.PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._voice = piper.PiperVoice(session=None, config=config)
            self.pronounce("a")
        self.rate: int = config.sample_rate
        # With no noise, a sentence sounds the same every time.
        self._settings = piper.SynthesisConfig(
            length_scale=config.length_scale / pace, noise_scale=0, noise_w_scale=0
        )

    @contextmanager
    def loaded(self) -> Iterator[None]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES - self.at_once + 1  # it counts one calling thread
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # no two sentences have one shape
        # Optimising the graph takes longer than loading it, and makes it no quicker.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Through a file: given bytes, onnxruntime holds further copies of the network.
        with TemporaryDirectory() as folder, self._usable():
            _add_alignments(self._model, patched := Path(folder, "voice.onnx"))
            self._voice.session = onnxruntime.InferenceSession(
                patched, options, providers=["CPUExecutionProvider"]
            )
        try:
            yield
        finally:
            self._voice.session = None

    def pronounce(self, words: str) -> list[str]:
        return [phoneme for sentence in self._voice.phonemize(words) for phoneme in sentence]

    def utter(self, words: str) -> Utterance:
        """Needs `loaded`. Several threads may call it at once."""
        chunks = list(self._voice.synthesize(words, self._settings, include_alignments=True))
        timed = [pair for chunk in chunks for pair in _lengths(chunk)]
        return Utterance(
            np.concatenate([np.zeros(0), *(chunk.audio_float_array for chunk in chunks)]),
            [phoneme for phoneme, _ in timed],
            np.cumsum([0.0, *(length for _, length in timed)]),
        )

    @contextmanager
    def _usable(self) -> Iterator[None]:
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


def _add_alignments(model: Path, patched: Path) -> None:
    network = onnx.load(model)
    with suppress(ValueError):  # it gives them already, or cannot
        add_alignment_output(network)
    onnx.save(network, patched)


def _lengths(chunk: Any) -> list[tuple[str, float]]:
    """Each phoneme with its samples: equal shares, if the voice does not say."""
    total = len(chunk.audio_float_array)
    if not (aligned := chunk.phoneme_alignments):
        return [(phoneme, total / len(chunk.phonemes)) for phoneme in chunk.phonemes]
    # Piper counts the padding between two phonemes with the first, but it sounds as the second.
    paddings = np.cumsum([len(each.phoneme_ids) for each in aligned[:-1]]) - 1
    starts = np.cumsum([0, *chunk.phoneme_id_samples])[paddings]
    return list(zip((each.phoneme for each in aligned), np.diff([0, *starts, total]), strict=True))
