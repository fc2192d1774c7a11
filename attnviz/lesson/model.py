"""A resolved lesson: nothing is missing, every table is filled, and all of it is plain data."""

from dataclasses import dataclass
from pathlib import Path

from attnviz.lesson.capture import Capture
from attnviz.lesson.script import Script

Rows = list[list[float]]


@dataclass(frozen=True)
class Passage:
    """One sentence, with all that is needed to run attention on it."""

    tokens: list[str]  # as typed
    follow: int
    entries: list[str]  # the row of `embeddings` that each token uses
    embeddings: dict[str, list[float]]
    ids: list[int | None]
    heads: list[dict[str, Rows]]  # w_q, w_k and w_v
    positions: str
    causal: bool
    sharpness: float
    drawn_words: list[str]  # entries that came from the seed
    drawn_matrices: list[list[str]]  # for each head, the matrices that did


@dataclass(frozen=True)
class Example:
    query: list[float]
    keys: Rows
    values: Rows


@dataclass(frozen=True)
class Pronoun:
    captures: list[Capture]
    candidates: list[int]  # indexes into the first capture's tokens


@dataclass(frozen=True)
class Lesson:
    title: str
    seed: int
    theme: str
    pace: float
    scenes: list[str]
    walkthrough: Passage
    example: Example
    contexts: list[Passage]
    pronoun: Pronoun
    script: Script  # the lecturer's changes to the built-in wording


@dataclass(frozen=True)
class Loaded:
    """A lesson, where it came from, and what its lecturer should know about it."""

    lesson: Lesson
    name: str
    files: list[Path]  # the lesson file, then those it names
    notices: list[str]
