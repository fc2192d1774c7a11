"""Makes a sound file for each sentence. Each is synthesised once, and kept in the cache."""

import json
import wave
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from attnviz.film.beat import Beat
from attnviz.lesson.model import Lesson
from attnviz.notation.rich import Rich, plain, rich
from attnviz.notation.sentences import sentences
from attnviz.store import cache
from attnviz.store.file_states import file_states
from attnviz.voice.interface import SENTENCES_AT_ONCE
from attnviz.voice.signs import sign_wording
from attnviz.voice.sound import Sound, audible, levelled, word_marks
from attnviz.voice.spoken import spoken

SAMPLES, MARKS = "sentence.wav", "marks.json"
MODULES_THAT_MAKE_SOUND = (
    "speaker",
    "sound",
    "network",
    "piper_voice",
    "kokoro_voice",
    "kokoro_alphabet",
)


class Speaker:
    """Speaks narration in the lesson's voice. A missing or unfit voice is reported at once."""

    def __init__(self, lesson: Lesson) -> None:
        from attnviz.voice.finding import open_voice  # it needs the optional extra

        self._voice = open_voice(lesson.voice, lesson.conventions.language, lesson.pace)
        self._spoken = partial(
            spoken,
            say=sign_wording(lesson),
            mark=lesson.conventions.decimal_mark,
            respelt=lesson.pronunciation,
        )
        # Besides its words, these decide how a sentence sounds.
        code = [Path(__file__).with_stem(it).read_text("utf-8") for it in MODULES_THAT_MAKE_SOUND]
        self._setup = [file_states(self._voice.files), lesson.pace, version("piper-tts"), code]

    def say(
        self, beats: Iterable[Beat], folder: Path, notify: Callable[[str], None]
    ) -> dict[str, Sound]:
        """The sound of each sentence that has one, by its text."""
        written = {plain(it): it for beat in beats for it in sentences(beat.rich_narration)}
        homes = {each: folder / str(number) for number, each in enumerate(written.values())}
        new = {each: home for each, home in homes.items() if not cache.fetch(self._key(each), home)}
        if new:
            self._make_all(new)
        notify(f"Synthesised {len(new)} of {len(homes)} sentences.")
        return {plain(it): sound for it, home in homes.items() if (sound := _read(home)).seconds}

    def _key(self, sentence: Rich) -> object:
        return [self._setup, plain(sentence), self._spoken(sentence)]

    def _make_all(self, homes: Mapping[Rich, Path]) -> None:
        # With no smoothing, the time left comes from the average of all the sentences so far.
        progress = partial(
            tqdm, desc="Speaking", unit="sentence", smoothing=0, leave=False, disable=None
        )
        with self._voice.loaded(), ThreadPoolExecutor(SENTENCES_AT_ONCE) as pool:
            made = pool.map(self._make, homes, homes.values())
            try:
                for sentence in progress(made, total=len(homes)):
                    cache.store(self._key(sentence), homes[sentence])
            finally:
                pool.shutdown(cancel_futures=True)

    def _make(self, sentence: Rich, home: Path) -> Rich:
        voice = self._voice
        samples, phonemes, starts = voice.utter(self._spoken(sentence))
        speech = levelled(samples)
        with wave.open(str(home / SAMPLES), "wb") as sound:
            sound.setparams((1, 2, voice.rate, 0, "NONE", ""))
            sound.writeframes((speech * 32767).astype("<i2").tobytes())
        times = (starts - audible(samples).start).clip(0, len(speech)) / voice.rate
        marks = word_marks(
            plain(sentence), lambda word: voice.pronounce(self._spoken(rich(word))), phonemes, times
        )
        (home / MARKS).write_text(json.dumps(marks), "utf-8")
        return sentence


def _read(home: Path) -> Sound:
    with wave.open(str(home / SAMPLES)) as sound:
        seconds = sound.getnframes() / sound.getframerate()
    marks = json.loads((home / MARKS).read_bytes())
    return Sound(home / SAMPLES, seconds, [(offset, time) for offset, time in marks])
