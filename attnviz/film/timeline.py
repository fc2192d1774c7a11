"""Works out when everything in the video happens.

A scene records only its motion and its cues. Here the narration is given times, by the voice or by
reading speed, and the picture and the words are each made to wait for the other.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import regex

from attnviz.film.beat import Area, Beat, Line
from attnviz.film.reading_time import reading_seconds
from attnviz.film.running_text import running_lines
from attnviz.notation.rich import plain

# All are in seconds, at a pace of 1.
JOIN = 1.2  # from one chapter's last picture to the next one's first
SHORTEST_BEAT = 5.0
SHORTEST_HOLD = 1.5
PAUSE_AFTER_WORDS = 0.7  # after the last word of a beat has been read
TIME_TO_LOOK = 0.3  # a line stays this much longer than the motion that it started
LONGEST_PAUSE = 3.0  # the next line waits no longer than this for that motion to end
TIME_TO_THINK = 4.0
BETWEEN_KEYFRAMES = 10  # at any pace. A player that seeks has to decode from the keyframe before
PAUSE_AFTER_CHAPTER = 0.8


class FrameRun(NamedTuple):
    """A run of frames."""

    frames: int
    segment: str | None = None  # the key of what they show. With none, the frame before is held


class Cue(NamedTuple):
    phrase: str  # what follows waits until the narration reaches this
    keyframe: str | None = None  # the key of the picture that is shown meanwhile
    name: str = ""  # by which the script gives its phrase


class TimedSound(NamedTuple):
    file: Path
    start: float
    gain: float = 0.0  # decibels


class RecordedBeat(NamedTuple):
    """A beat as its scene played it. A sound or a subtitle is timed from its place in `events`."""

    beat: Beat
    events: list[FrameRun | Cue | TimedSound | Line]
    last_picture: str | None  # the key of the segment that shows it settled
    line_keys: tuple[str, ...] = ()  # the key of each of the beat's `lines`, once they are drawn
    area: Area | None = None  # around all that its figure ever covers. Only a deck needs this
    moves: bool = False  # and this: whether its figure ever changes

    @property
    def frame_runs(self) -> list[FrameRun]:
        return [event for event in self.events if isinstance(event, FrameRun)]


class Narration(NamedTuple):
    """A beat's words in time, from its start."""

    reaches: Callable[[int], float]  # when it gets to each character, spaces being single
    seconds: float  # how long it needs
    shortest_hold: float
    lines: Sequence[Line] = ()  # for the subtitles. It can pause only at the start of one
    timed_sounds: Sequence[TimedSound] = ()


Narrator: TypeAlias = Callable[[Beat, float], Narration]  # at a pace


class TimedBeat(NamedTuple):
    """A beat at its place in the video."""

    beat: Beat
    frame_runs: list[FrameRun]  # the picture, for every one of its frames
    subtitles: list[Line]
    timed_sounds: list[TimedSound]
    text_runs: list[FrameRun]  # the line of text, for every frame. No key means no text
    lateness: dict[str, float]  # for each cue that is said, how long after its word it is followed


def silent_narration(beat: Beat, pace: float) -> Narration:
    """The narration as a viewer reads it, for a video with no voice."""
    longer = max(map(reading_seconds, (beat.caption, beat.narration, beat.alt)))
    text = " ".join(beat.narration.split())

    def reaches(place: int) -> float:
        return reading_seconds(text[:place]) / pace

    seconds, places = (
        max(longer + PAUSE_AFTER_WORDS, SHORTEST_BEAT) / pace,
        _places_of_lines(beat),
    )
    spans = pairwise([*map(reaches, places.keys()), seconds])
    return Narration(
        reaches=reaches,
        seconds=seconds,
        shortest_hold=SHORTEST_HOLD / pace,
        lines=[Line(line, *span) for line, span in zip(places.values(), spans, strict=True)],
    )


def frames_in(seconds: float, fps: int) -> int:
    return max(1, round(seconds * fps))


def hold(beat: Beat, narration: Narration, played: float, pace: float) -> float:
    """What is left of the time that the beat's words need, after its motion."""
    thinking = bool(beat.choices) * TIME_TO_THINK / pace
    return max(narration.shortest_hold, narration.seconds - played) + thinking


def still(keyframe: str | None, frames: int, fps: int) -> list[FrameRun]:
    """One picture for so many frames, with a keyframe at its start and every few seconds."""
    step = BETWEEN_KEYFRAMES * fps
    lengths = (min(step, frames - start) for start in range(0, frames, step))
    return [
        frame_run
        for length in lengths
        for frame_run in (FrameRun(1, keyframe), FrameRun(length - 1))
    ]


def timeline(
    recorded_beats: Iterable[RecordedBeat], narrate: Narrator, pace: float, fps: int
) -> list[TimedBeat]:
    """The beats one after another, from 0."""
    timed, frame = [], 0
    for recorded in recorded_beats:
        timed.append(_timed(recorded, narrate(recorded.beat, pace), frame, pace, fps))
        frame += sum(frame_run.frames for frame_run in timed[-1].frame_runs)
    return timed


class _Pauses:
    """The pauses that a narration makes, so that its words do not run ahead of the picture."""

    def __init__(self, narration: Narration, pace: float) -> None:
        self._chances = [line.start for line in narration.lines]
        self._pace = pace
        self._pauses: list[tuple[float, float]] = []  # where each is made, and its length
        self._last_cue = -1.0

    def after(self, moment: float) -> float:
        """When a moment of the narration comes, once the pauses before it are counted."""
        return moment + sum(length for place, length in self._pauses if place <= moment + 1e-6)

    def let_motion_end(self, now: float, next_cue: float) -> None:
        """Some motion ends `now`. If a line was due to start just before, make it wait until then.

        So the viewer sees the result of a sentence while that sentence is still on the screen.
        """
        for place in self._chances[1:]:
            early = now + TIME_TO_LOOK / self._pace - self.after(place)
            if self._last_cue < place <= next_cue + 1e-6 and 0 < early * self._pace < LONGEST_PAUSE:
                self._pauses.append((place, early))
                return

    def meet(self, cue: float, now: float) -> None:
        """Have the word of a cue wait until now, if the picture is late for it.

        The pause comes before the cue's own line if it can, and otherwise after that line.
        """
        before = [place for place in self._chances if self._last_cue < place <= cue + 1e-6]
        places = before[-1:] or [place for place in self._chances if place > cue][:1]
        if places and cue >= self._last_cue and now > self.after(cue):
            self._pauses.append((places[0], now - self.after(cue)))
        self._last_cue = max(cue + 1e-6, self._last_cue)

    @property
    def seconds(self) -> float:
        return sum(length for _, length in self._pauses)


def _timed(
    recorded: RecordedBeat, narration: Narration, first: int, pace: float, fps: int
) -> TimedBeat:
    start, frames, last_keyframe = first / fps, 0, 0
    due = _cue_times(recorded, narration)
    pauses, reached = _Pauses(narration, pace), dict[str, tuple[float, float]]()
    frame_runs, timed_sounds, subcaptions = list[FrameRun](), [], []
    for event in recorded.events:
        now = start + frames / fps
        if isinstance(event, TimedSound):
            timed_sounds.append(event._replace(start=now + event.start))
        elif isinstance(event, Line):
            subcaptions.append(Line(event.text, now + event.start, now + event.end))
        elif isinstance(event, FrameRun):
            frame_runs.append(event)
        else:
            cue, is_said = next(due)
            if is_said:
                pauses.let_motion_end(frames / fps, cue)
                pauses.meet(cue, frames / fps)
                reached[event.phrase] = cue, frames / fps
            wait = max(0, round(pauses.after(cue) * fps) - frames)
            if wait and (not frames or frames + wait - last_keyframe > BETWEEN_KEYFRAMES * fps):
                frame_runs += still(event.keyframe, wait, fps)
                last_keyframe = frames + wait - 1 - frame_runs[-1].frames
            else:
                frame_runs.append(FrameRun(wait))
        frames = sum(frame_run.frames for frame_run in frame_runs)
    pauses.let_motion_end(frames / fps, math.inf)
    needed = hold(recorded.beat, narration, frames / fps - pauses.seconds, pace)
    held = frames_in(needed + recorded.beat.ends_chapter * PAUSE_AFTER_CHAPTER / pace, fps)
    settled, end = (first + frames) / fps, (first + frames + held) / fps
    beat = replace(recorded.beat, start=start, settled=settled, end=end)
    timed_sounds += [
        it._replace(start=start + pauses.after(it.start)) for it in narration.timed_sounds
    ]
    said = [
        Line(line.text, begins := start + pauses.after(line.start), begins + line.end - line.start)
        for line in narration.lines
    ]
    subtitles = _in_turn(subcaptions, beat) or _in_turn(said, beat)
    frame_runs = [
        frame_run
        for frame_run in (*frame_runs, *still(recorded.last_picture, held, fps))
        if frame_run.frames
    ]
    later = [*_places_of_lines(beat)][1 : len(recorded.line_keys)]
    changes = [round(pauses.after(narration.reaches(place)) * fps) for place in later]
    edges = [0, *(min(frame, frames + held) for frame in changes), frames + held]
    lines = [
        FrameRun(stop - begin, key)
        for (begin, stop), key in zip(pairwise(edges), recorded.line_keys or [None], strict=True)
    ]
    lateness = {words: max(0, now - pauses.after(cue)) for words, (cue, now) in reached.items()}
    return TimedBeat(beat, frame_runs, subtitles, timed_sounds, lines, lateness)


def _places_of_lines(beat: Beat) -> dict[int, str]:
    """Each line of the narration, by the character at which it starts."""
    text, places, end = " ".join(beat.narration.split()), {}, 0
    is_cut_already = len(beat.lines) > 1  # a caption is always a single line
    for line in map(plain, beat.lines if is_cut_already else running_lines(beat.rich_narration)):
        words = " ".join(line.split())
        place = max(end, text.find(words, end))
        places[place], end = line, place + max(1, len(words))
    return places


def _cue_times(recorded: RecordedBeat, narration: Narration) -> Iterator[tuple[float, bool]]:
    """When each cue's phrase is reached, and whether the narration has that phrase at all.

    Cues that it does not have are spread evenly between their neighbours.
    """
    phrases = [event.phrase for event in recorded.events if isinstance(event, Cue)]
    text, place, said = " ".join(recorded.beat.narration.split()), -1, dict[int, float]()
    for number, phrase in enumerate(phrases):
        words = regex.escape(" ".join(phrase.split()))
        pattern = regex.compile(rf"\b{words}\b", regex.IGNORECASE | regex.WORD)
        if words and (found := pattern.search(text, place + 1) or pattern.search(text)):
            place = found.start()
            said[number] = narration.reaches(place)
    known = {-1: 0.0} | said | {len(phrases): narration.reaches(len(text))}
    for number in range(len(phrases)):
        yield float(np.interp(number, [*known], [*known.values()])), number in said


def _in_turn(lines: list[Line], beat: Beat) -> list[Line]:
    """The lines within the beat and one at a time, as a subtitle track needs them."""
    lines = sorted(lines, key=lambda line: line.start)
    edges = [*(min(max(line.start, beat.start), beat.end) for line in lines), beat.end]
    kept = (Line(it.text, edges[n], min(it.end, edges[n + 1])) for n, it in enumerate(lines))
    return [line for line in kept if line.start < line.end]
