"""Places the spoken sentences of a beat in time, with pauses between them."""

from collections.abc import Mapping

import numpy as np

from attnviz.film.beat import Beat, Line
from attnviz.film.timeline import Narration, TimedSound
from attnviz.notation.rich import plain
from attnviz.notation.sentences import sentences
from attnviz.voice.sound import Sound

LEAD, GAP, TAIL = 0.35, 0.35, 0.65  # seconds before, between and after the sentences
SHORTEST_HOLD = 1.0


def speaking(sounds: Mapping[str, Sound], beat: Beat, pace: float) -> Narration:
    lines, moments = [], [(0, 0.0)]
    start, end = LEAD / pace, 0.0
    for text in filter(sounds.__contains__, map(plain, sentences(beat.rich_narration))):
        place, end = _place_of(text, beat.narration, moments[-1][0]), start + sounds[text].seconds
        lines.append(Line(text, start, end))
        moments += [(place + offset, start + time) for offset, time in sounds[text].marks]
        start = end + GAP / pace
    places, times = zip(*moments, strict=True)
    return Narration(
        reaches=lambda place: float(np.interp(place, places, times)),
        seconds=end + TAIL / pace,
        shortest_hold=SHORTEST_HOLD / pace,
        lines=lines,
        timed_sounds=[TimedSound(sounds[line.text].file, line.start) for line in lines],
    )


def _place_of(sentence: str, narration: str, after: int) -> int:
    return " ".join(narration.split()).index(" ".join(sentence.split()), after)
