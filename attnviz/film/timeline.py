"""When things happen. A scene only records what it does; waits and holds are worked out here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

import regex

from attnviz.film.beat import Beat, Line
from attnviz.film.reading import reading_seconds

# All are in seconds, at a pace of 1.
JOIN = 1.2  # from one chapter's last picture to the next one's first
SHORTEST_BEAT = 5.0
SHORTEST_HOLD = 1.5
TIME_TO_THINK = 4.0


class Shot(NamedTuple):
    frames: int
    segment: str | None = None  # its key. With none, the frame before is held


class Cue(NamedTuple):
    phrase: str  # what follows waits until the narration reaches this


class Noise(NamedTuple):
    file: Path
    start: float
    gain: float = 0.0  # decibels


class Take(NamedTuple):
    """A beat as its scene played it. A noise or a line is timed from its place among the events."""

    beat: Beat
    events: list[Shot | Cue | Noise | Line]
    rest: str | None  # the segment of its settled picture

    @property
    def shots(self) -> list[Shot]:
        return [event for event in self.events if isinstance(event, Shot)]


class Narration(NamedTuple):
    """A beat's words in time, from its start."""

    reaches: Callable[[int], float]  # when it gets to each character, spaces being single
    seconds: float  # how long it needs
    shortest_hold: float
    lines: Sequence[Line] = ()  # if it is heard
    noises: Sequence[Noise] = ()


Narrator: TypeAlias = Callable[[Beat, float], Narration]  # at a pace


class Timed(NamedTuple):
    beat: Beat
    shots: list[Shot]  # for every one of its frames
    subtitles: list[Line]
    noises: list[Noise]


def reading(beat: Beat, pace: float) -> Narration:
    longer = max(map(reading_seconds, (beat.caption, beat.narration, beat.alt)))
    text = " ".join(beat.narration.split())
    return Narration(
        reaches=lambda place: reading_seconds(text[:place]) / pace,
        seconds=max(longer + 0.5, SHORTEST_BEAT) / pace,
        shortest_hold=SHORTEST_HOLD / pace,
    )


def frames_in(seconds: float, fps: int) -> int:
    return max(1, round(seconds * fps))


def hold(beat: Beat, narration: Narration, played: float, pace: float) -> float:
    """What is left of the time that the beat's words need, after its motion."""
    thinking = bool(beat.choices) * TIME_TO_THINK / pace
    return max(narration.shortest_hold, narration.seconds - played) + thinking


def timeline(takes: Iterable[Take], narrate: Narrator, pace: float, fps: int) -> list[Timed]:
    """The beats one after another, from 0."""
    timed, frame = [], 0
    for take in takes:
        timed.append(_timed(take, narrate(take.beat, pace), frame, pace, fps))
        frame += sum(shot.frames for shot in timed[-1].shots)
    return timed


def _timed(take: Take, narration: Narration, first: int, pace: float, fps: int) -> Timed:
    start, frame = first / fps, first
    due = _cue_times(take, narration)
    shots, noises, subcaptions = [], [], []
    for event in take.events:
        now = frame / fps
        if isinstance(event, Cue):
            event = Shot(max(0, first + round(next(due) * fps) - frame))
        if isinstance(event, Noise):
            noises.append(event._replace(start=now + event.start))
        elif isinstance(event, Line):
            subcaptions.append(Line(event.text, now + event.start, now + event.end))
        elif event.frames:
            shots.append(event)
            frame += event.frames
    held = frames_in(hold(take.beat, narration, (frame - first) / fps, pace), fps)
    beat = replace(take.beat, start=start, settled=frame / fps, end=(frame + held) / fps)
    said = [Line(it.text, start + it.start, start + it.end) for it in narration.lines]
    noises += [noise._replace(start=start + noise.start) for noise in narration.noises]
    lines = _in_turn(subcaptions, beat) or said or [Line(beat.narration, beat.start, beat.end)]
    return Timed(beat, [*shots, Shot(1, take.rest), Shot(held - 1)], lines, noises)


def _cue_times(take: Take, narration: Narration) -> Iterator[float]:
    """When each cue's phrase is reached. If any of them is not said, they are spread evenly."""
    phrases = [event.phrase for event in take.events if isinstance(event, Cue)]
    text, places = " ".join(take.beat.narration.split()), list[int]()
    for phrase in phrases:
        words = regex.escape(" ".join(phrase.split()))
        pattern = regex.compile(rf"\b{words}\b", regex.IGNORECASE | regex.WORD)
        found = pattern.search(text, places[-1] + 1 if places else 0) or pattern.search(text)
        if not (words and found):
            share = narration.reaches(len(text)) / (len(phrases) + 1)
            return (share * number for number in range(1, len(phrases) + 1))
        places.append(found.start())
    return map(narration.reaches, places)


def _in_turn(lines: list[Line], beat: Beat) -> list[Line]:
    """Within the beat and one at a time, as a subtitle track needs them."""
    lines = sorted(lines, key=lambda line: line.start)
    edges = [*(min(max(line.start, beat.start), beat.end) for line in lines), beat.end]
    kept = (Line(it.text, edges[n], min(it.end, edges[n + 1])) for n, it in enumerate(lines))
    return [line for line in kept if line.start < line.end]
