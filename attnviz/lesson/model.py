"""A resolved lesson: nothing is missing, every table is filled, and all of it is plain data."""

from dataclasses import dataclass

from attnviz.builtin import Chapter
from attnviz.lesson.capture import Capture
from attnviz.lesson.theme import Theme
from attnviz.script.entries import Script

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
    theme: Theme
    voice: str  # a Piper voice's name, or the path of its .onnx file
    pace: float
    chapters: list[Chapter]
    walkthrough: Passage
    example: Example
    contexts: list[Passage]
    pronoun: Pronoun
    script: Script  # the lecturer's changes to the built-in wording

    @property
    def scenes(self) -> list[str]:
        return [chapter.name for chapter in self.chapters]
