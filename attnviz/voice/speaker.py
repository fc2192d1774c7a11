"""Sentences to sound files. Each is synthesised once, and kept in the cache."""

import json
import wave
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from attnviz.film.beat import Beat, sentences
from attnviz.lesson.model import Lesson
from attnviz.script.entries import section_script
from attnviz.script.wording import Wording
from attnviz.store import cache
from attnviz.store.stamps import stamps
from attnviz.voice.finding import find_voice
from attnviz.voice.sound import Sound, audible, levelled, word_marks
from attnviz.voice.spoken import spoken

SAMPLES, MARKS = "sentence.wav", "marks.json"
SOURCES = [Path(__file__).with_stem(name) for name in ("speaker", "sound", "synthesis")]


class Speaker:
    """Making one finds the voice, so that a missing one is known before any work."""

    def __init__(self, lesson: Lesson) -> None:
        from attnviz.voice.synthesis import Synthesiser

        model = find_voice(lesson.voice)
        self._voice = Synthesiser(model, lesson.pace)
        words = Wording(section_script("speech", lesson.script), {}).text
        self._spoken = partial(spoken, say=words, mark=lesson.conventions.decimal_mark)
        code = [file.read_text("utf-8") for file in SOURCES]
        self._setup = [stamps([model, f"{model}.json"]), lesson.pace, version("piper-tts"), code]

    def say(
        self, beats: Iterable[Beat], folder: Path, notify: Callable[[str], None]
    ) -> dict[str, Sound]:
        """The sound of each sentence that has one, by its text."""
        texts = dict.fromkeys(text for beat in beats for text in sentences(beat.narration))
        homes = {text: folder / str(number) for number, text in enumerate(texts)}
        new = {text: home for text, home in homes.items() if not cache.fetch(self._key(text), home)}
        if new:
            self._make_all(new)
        notify(f"Synthesised {len(new)} of {len(texts)} sentences.")
        return {text: sound for text, home in homes.items() if (sound := _read(home)).seconds}

    def _key(self, text: str) -> object:
        return [self._setup, text, self._spoken(text)]

    def _make_all(self, homes: Mapping[str, Path]) -> None:
        with self._voice.loaded(), ThreadPoolExecutor(self._voice.at_once) as pool:
            made = pool.map(self._make, homes, homes.values())
            try:
                for text in tqdm(
                    made, total=len(homes), unit="sentence", leave=False, disable=None
                ):
                    cache.store(self._key(text), homes[text])
            finally:
                pool.shutdown(cancel_futures=True)

    def _make(self, text: str, home: Path) -> str:
        voice = self._voice
        samples, phonemes, starts = voice.utter(self._spoken(text))
        speech = levelled(samples)
        with wave.open(str(home / SAMPLES), "wb") as sound:
            sound.setparams((1, 2, voice.rate, 0, "NONE", ""))
            sound.writeframes((speech * 32767).astype("<i2").tobytes())
        times = (starts - audible(samples).start).clip(0, len(speech)) / voice.rate
        marks = word_marks(
            text, lambda word: voice.pronounce(self._spoken(f" {word} ")), phonemes, times
        )
        (home / MARKS).write_text(json.dumps(marks), "utf-8")
        return text


def _read(home: Path) -> Sound:
    with wave.open(str(home / SAMPLES)) as sound:
        seconds = sound.getnframes() / sound.getframerate()
    marks = json.loads((home / MARKS).read_bytes())
    return Sound(home / SAMPLES, seconds, [(offset, time) for offset, time in marks])
