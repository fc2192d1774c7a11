"""What a scene hands back. Every output is derived from beats."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from attnviz.notation.rich import Rich


class Area(NamedTuple):
    """In pixels from the top left of a 1920 × 1080 frame."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Writing:
    text: str
    area: Area
    size: float


@dataclass(frozen=True)
class Choice:
    text: str
    area: Area
    right: bool


@dataclass(frozen=True)
class Line:
    """A stretch of narration, and when it is given."""

    text: str
    start: float
    end: float


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.?!]) |(?<=[。？！])", " ".join(text.split())) if part]


@dataclass(frozen=True)
class Beat:
    """One step of a scene, as it was played."""

    scene: str
    name: str
    caption: str
    narration: str
    start: float  # seconds
    settled: float  # when its motion ends and its hold begins
    end: float
    skip: bool  # it has no slide
    writing: list[Writing]  # on its settled frame
    choices: list[Choice]  # if it asks a question
    faults: list[str]  # what the audit found
    question: str = ""  # to which `choices` are the answers
    styled_caption: Rich = ()  # with its colours and subscripts
    alt: str = ""  # what a slide shows, for someone who cannot see it

    @property
    def texts(self) -> list[str]:
        return [writing.text for writing in self.writing]
