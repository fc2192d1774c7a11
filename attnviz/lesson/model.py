"""A resolved lesson: nothing is missing, every table is filled, and all of it is plain data."""

from dataclasses import asdict, dataclass, field
from typing import Any, cast

from attnviz.builtin import Chapter
from attnviz.lesson.capture import Capture
from attnviz.lesson.theme import Theme
from attnviz.lesson.words import matches
from attnviz.notation.conventions import Conventions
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
    features: list[str] = field(default_factory=list)  # the embeddings' columns, if they have names
    axes: list[str] = field(default_factory=list)  # likewise those of q and k
    scale: bool = True  # whether the scores are divided by √d_k
    notable: list[str] = field(default_factory=list)  # tokens that a large table elides last


@dataclass(frozen=True)
class Example:
    query: list[float]
    keys: Rows
    values: Rows
    scale: bool = True
    asker: str = ""  # the word whose query it is, if the example is named
    words: list[str] = field(default_factory=list)  # then the word of each key and value
    axes: list[str] = field(default_factory=list)  # the columns, if they have names


@dataclass(frozen=True)
class Pronoun:
    captures: list[Capture]
    candidates: list[int]  # indexes into the first capture's tokens

    def candidates_in(self, capture: Capture) -> list[int]:
        """Where the candidates are among this capture's tokens, if its sentence has them."""
        first, words = self.captures[0], capture.words
        if capture.tokens == first.tokens:
            return self.candidates
        starts = words.starts()
        spellings = [words.spelling(start) for start in starts]
        found = (matches(first.words.spelling(index), spellings) for index in self.candidates)
        return [words.pieces(starts[places[0]])[-1] for places in found if places]


@dataclass(frozen=True)
class Picture:
    path: str
    digest: str  # of what the file holds


@dataclass(frozen=True)
class Lesson:
    title: str
    author: str
    course: str
    seed: int
    theme: Theme
    voice: str  # a Piper voice's name, or the path of its .onnx file
    pace: float
    chapters: list[Chapter]
    beats: dict[str, list[str]]  # for each of these chapters, those that it keeps
    dropped: dict[str, list[str]]  # and any that it loses
    absent: list[str]  # the chapters and beats that are not played, as references name them
    pictures: dict[str, Picture]  # by the slide that shows each
    recordings: dict[str, dict[str, str]]  # files, by chapter and beat
    sections: dict[str, Any]  # each as its module in `sections` resolves it
    script: Script  # the lecturer's changes to the default wording
    colours: dict[str, dict[str, str]]  # for a chapter with roles of its own, their codes
    settings: dict[str, dict[str, Any]]  # for an own scene, its table, to validate when played
    conventions: Conventions = field(default_factory=Conventions)
    in_english: list[str] = field(default_factory=list)  # keys, if its language is another
    captions: str = "spoken"  # the video's line of text: "spoken", "summary" or "none"
    # By chapter, the beats whose caption is reworded and whose narration is not.
    recaptioned: dict[str, list[str]] = field(default_factory=dict)

    @property
    def scenes(self) -> list[str]:
        return [chapter.name for chapter in self.chapters]

    @property
    def walkthrough(self) -> Passage:
        return cast(Passage, self.sections["walkthrough"])

    @property
    def example(self) -> Example:
        return cast(Example, self.sections["example"])

    @property
    def contexts(self) -> list[Passage]:
        return cast(list[Passage], self.sections["contexts"])

    @property
    def pronoun(self) -> Pronoun:
        return cast(Pronoun, self.sections["pronoun"])

    def _repr_html_(self) -> str:
        from attnviz.lesson.outline import outline  # which imports this module

        return outline(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython saves this beside the outline, and would otherwise print every table."""
        printer.text(f"<Lesson {self.title!r}: {', '.join(self.scenes)}>")

    def as_table(self) -> dict[str, Any]:
        """The lesson as the manifests hold it, with each section under its own name."""
        table: dict[str, Any] = {"scenes": self.scenes} | asdict(self)
        del table["chapters"], table["beats"], table["absent"], table["in_english"]
        del table["recaptioned"]
        parts: dict[str, Any] = table.pop("sections")
        return table | parts
