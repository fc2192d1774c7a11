"""Sentences to sound files, through Piper. Each is synthesised once, and kept in the cache."""

import re
import wave
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from attnviz.core import Array
from attnviz.errors import InputError, needs_extra
from attnviz.film.beat import Beat, sentences
from attnviz.lesson.model import Lesson
from attnviz.script.entries import section_script
from attnviz.script.wording import Wording
from attnviz.store import cache
from attnviz.store.stamps import stamps
from attnviz.voice.spoken import spoken

HUB_REPOSITORY = "rhasspy/piper-voices"
LOUDNESS = 0.085  # the root mean square of each sentence: −21 dB of full scale
HIGHEST_PEAK = 0.85  # leaves room for the overshoot of AAC
SILENCE = 0.01  # of the sentence's peak


class Sound(NamedTuple):
    file: Path
    seconds: float


class Speaker:
    """Making one finds and loads the voice, so that a missing one is known before any work."""

    def __init__(self, lesson: Lesson) -> None:
        try:
            import piper
        except ImportError as error:
            raise needs_extra("--voice", "voice") from error
        model = _find_voice(lesson.voice)
        try:
            self._voice = piper.PiperVoice.load(model)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(f"voice: {model} is not a usable Piper voice ({error}).") from error
        try:
            self._voice.phonemize("a")
        except ImportError as error:
            raise InputError(
                f"voice: {model} reads {self._voice.config.phoneme_type.value} phonemes, for which "
                f"Piper needs the package “{error.name}”. Install Piper's extra for that language, "
                "such as piper-tts[zh], or choose another voice."
            ) from error
        # With no noise, a sentence sounds the same every time.
        self._settings = piper.SynthesisConfig(
            length_scale=self._voice.config.length_scale / lesson.pace,
            noise_scale=0,
            noise_w_scale=0,
        )
        self._words = Wording(section_script("speech", lesson.script), {}).text
        sources = stamps([model, f"{model}.json"])
        self._key = [sources, lesson.pace, version("piper-tts"), Path(__file__).read_text("utf-8")]

    def say(
        self, beats: Iterable[Beat], folder: Path, notify: Callable[[str], None]
    ) -> dict[str, Sound]:
        """The sound of each sentence that has one, by its text."""
        texts = dict.fromkeys(text for beat in beats for text in sentences(beat.narration))
        sounds, made = {}, 0
        for number, text in enumerate(tqdm(texts, unit="sentence", leave=False, disable=None)):
            words, file = spoken(text, self._words), folder / str(number) / "sentence.wav"
            if not cache.fetch([self._key, words], file.parent):
                self._synthesise(words, file)
                cache.store([self._key, words], file.parent)
                made += 1
            with wave.open(str(file)) as sound:
                if frames := sound.getnframes():
                    sounds[text] = Sound(file, frames / sound.getframerate())
        notify(f"Synthesised {made} of {len(texts)} sentences.")
        return sounds

    def _synthesise(self, words: str, file: Path) -> None:
        chunks: Iterable[Any] = self._voice.synthesize(words, self._settings)
        samples = np.concatenate([np.zeros(0), *(chunk.audio_float_array for chunk in chunks)])
        with wave.open(str(file), "wb") as sound:
            sound.setparams((1, 2, self._voice.config.sample_rate, 0, "NONE", ""))
            sound.writeframes((levelled(samples) * 32767).astype("<i2").tobytes())


def levelled(samples: Array) -> Array:
    """Without the silence at either end, at the one loudness, and never clipping."""
    peak = np.abs(samples).max(initial=0)
    heard = np.flatnonzero(np.abs(samples) > SILENCE * peak)
    if not len(heard):
        return samples[:0]
    speech = samples[heard[0] : heard[-1] + 1]
    return np.asarray(speech * min(LOUDNESS / np.sqrt(np.mean(speech**2)), HIGHEST_PEAK / peak))


def _find_voice(voice: str) -> Path:
    if voice.endswith(".onnx"):
        for file in (voice, f"{voice}.json"):
            if not Path(file).is_file():
                raise InputError(f"voice: there is no file {file}. A Piper voice needs both.")
        return Path(voice)
    name = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)
    if not name:
        raise InputError(
            f"voice: “{voice}” is neither a Piper name, such as en_GB-cori-high, nor an .onnx file."
        )
    locale, language, speaker, quality = name.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return _on_disk(model) or _download(model, voice)


def _on_disk(model: str) -> Path | None:
    """From any revision that has both files, so that the network is not asked again."""
    from huggingface_hub.constants import HF_HUB_CACHE
    from huggingface_hub.file_download import repo_folder_name

    repository = Path(HF_HUB_CACHE, repo_folder_name(repo_id=HUB_REPOSITORY, repo_type="model"))
    copies = sorted(repository.glob(f"snapshots/*/{model}"))
    return next(
        (copy for copy in copies if copy.is_file() and Path(f"{copy}.json").is_file()), None
    )


def _download(model: str, voice: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(HUB_REPOSITORY, f"{model}.json")
        return Path(hf_hub_download(HUB_REPOSITORY, model))
    except Exception as error:  # the hub's client passes on its HTTP library's errors too
        raise InputError(
            f"voice: “{voice}” could not be downloaded from {HUB_REPOSITORY} on the Hugging Face "
            "hub. Check its name and connect to the network once, or set `voice` to the path of "
            f"an .onnx file.\n({str(error).partition(chr(10))[0]})"
        ) from error
