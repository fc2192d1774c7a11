"""Fitting a beat's motion and its speech to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from attnviz.film.beat import Beat, Line, sentences
from attnviz.lesson.brief import Timing
from attnviz.voice.speaker import Sound

LEAD, GAP, TAIL = 0.35, 0.35, 0.65  # seconds before, between and after the sentences
MOVING_SHARE = 0.85  # of the speech, during which something should be moving
STRETCHES = (0.75, 1.6)  # beyond these, motion looks hurried or sluggish


@dataclass(frozen=True)
class Speech:
    timing: Timing
    lines: list[tuple[Line, Path]]  # timed from the start of the beat


def fit_speech(beat: Beat, sounds: Mapping[str, Sound], pace: float) -> Speech:
    """Motion stretches to span the speech. If it is still the longer, the pauses grow."""
    said = [(text, sounds[text]) for text in sentences(beat.narration) if text in sounds]
    talk = sum(sound.seconds + GAP / pace for _, sound in said)
    motion = beat.settled - beat.start
    stretch = min(max(MOVING_SHARE * talk / motion, STRETCHES[0]), STRETCHES[1]) if said else 1.0
    spare = max(0.0, motion * stretch - talk) / (len(said) + 1)
    lines, start, end = [], LEAD / pace + spare / 2, 0.0
    for text, sound in said:
        end = start + sound.seconds
        lines.append((Line(text, start, end), sound.file))
        start = end + GAP / pace + spare
    return Speech(Timing(stretch, end + TAIL / pace), lines)
