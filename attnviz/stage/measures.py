"""The few tempos, sizes, gaps and strokes that chapters are written in."""

from enum import Enum


class Tempo(float, Enum):
    """Seconds."""

    QUICK = 0.6  # a change of emphasis, or one more of a kind
    STEADY = 1.2  # something that the student has seen before arrives or moves
    SLOW = 2.2  # something is seen for the first time, which is what the verbs assume
    LONG = 4.0  # a value is swept


class Size(float, Enum):
    """Of text, in pixels at 1080p."""

    NOTE = 28
    BODY = 34
    LARGE = 44
    HUGE = 64
    TITLE = 104


class Gap(float, Enum):
    TIGHT = 0.12
    NORMAL = 0.35
    WIDE = 0.7


class Stroke(float, Enum):
    """Of lines and arrows, in pixels at 1080p."""

    THIN = 3
    NORMAL = 6
    BOLD = 9
    HEAVY = 14
