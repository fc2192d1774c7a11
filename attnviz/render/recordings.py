"""A lecturer's own recordings: how long each is, how loud, and when its words are reached."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from attnviz.errors import InputError
from attnviz.export.video.soundtrack import RATE, samples_of
from attnviz.film.beat import Beat, Line
from attnviz.film.reading_time import reading_seconds
from attnviz.film.timeline import Narration, Narrator, TimedSound, silent_narration
from attnviz.lesson.model import Lesson
from attnviz.store import cache
from attnviz.store.files import checksum
from attnviz.voice.sound import LOUDNESS

LONGEST = 600  # seconds
TAIL = 0.4  # seconds from the end of a recording to the end of its beat
BLOCK = RATE // 10
PAUSE = 0.01  # a block with less of the loud blocks' power than this is not speech
QUIETEST = 1e-4  # a root mean square, below which there is only hiss to amplify


class Recording(NamedTuple):
    file: Path
    seconds: float
    first: float  # when its speech starts
    last: float
    gain: float  # the decibels that bring it to the loudness of the voice


Recordings = Mapping[tuple[int, str], Recording]  # by a beat's `place` and `name`


def read_recordings(lesson: Lesson, places: Iterable[int]) -> Recordings:
    """The recordings of the chapters at these places in the running order, counted from 1."""
    found, order = {}, lesson.order
    for place in places:
        it = order[place - 1]
        scene = it.chapter.name
        files = {} if it.is_card else (it.source or lesson).recordings.get(scene, {})
        for beat in filter(files.__contains__, it.beats):
            try:
                found[place, beat] = _recording(Path(files[beat]))
            except InputError as error:
                raise InputError(f"script.{scene}.{beat}.audio: {error}") from error
    return found


def _recording(file: Path) -> Recording:
    """Its measurements are cached by what the file holds, so a new take is never missed."""
    try:
        key = cache.key_of("recording", checksum(file), checksum(Path(__file__)))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    if (data := cache.get(key)) is None:
        cache.put(key, data := json.dumps(_measured(file)).encode())
    return Recording(file, *json.loads(data))


def _measured(file: Path) -> tuple[float, float, float, float]:
    """A recording's length, first and last speech, and gain. Pauses and clicks do not count."""
    samples = samples_of(file, LONGEST)
    blocks = np.pad(samples, (0, BLOCK - len(samples) % BLOCK)).reshape(-1, BLOCK)
    power = np.median(np.square(blocks, dtype=float).reshape(len(blocks), 5, -1).mean(2), axis=1)
    heard = power[power > QUIETEST**2]
    if not len(heard):
        raise InputError(f"{file} is silent. Was the microphone on?")
    speech = np.flatnonzero(power > PAUSE * np.average(heard, weights=np.sqrt(heard)))
    loudness = np.sqrt(np.mean(np.square(blocks[speech], dtype=float)))
    seconds, first, last = np.array([len(samples), speech[0] * BLOCK, (speech[-1] + 1) * BLOCK])
    gain = 20 * np.log10(LOUDNESS / loudness)
    return seconds / RATE, first / RATE, min(last, seconds) / RATE, float(gain)


def narrator(recordings: Recordings, otherwise: Narrator = silent_narration) -> Narrator:
    """A narrator that uses a beat's recording if it has one, and `otherwise` if not."""

    def narrate(beat: Beat, pace: float) -> Narration:
        recording = recordings.get((beat.place, beat.name))
        return _played(recording, beat) if recording else otherwise(beat, pace)

    return narrate


def _played(recording: Recording, beat: Beat) -> Narration:
    """A recording as a narration, taken to be said at an even rate. No pace changes it."""
    file, seconds, first, last, gain = recording
    text = " ".join(beat.narration.split())
    rate = (last - first) / (reading_seconds(text) or 1)
    return Narration(
        reaches=lambda place: first + reading_seconds(text[:place]) * rate,
        seconds=seconds + TAIL,
        shortest_hold=TAIL,
        lines=[Line(beat.narration, first, last)],
        timed_sounds=[TimedSound(file, 0.0, gain)],
    )
