"""A resolved lesson: nothing is missing, every table is filled, and all of it is plain data."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

from attnviz.builtin import Chapter
from attnviz.lesson.look.theme import Theme
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.notebook_html import chapter_html, outline_html, part_html, sentence_html
from attnviz.lesson.words import matches
from attnviz.notation.conventions import Conventions
from attnviz.notation.rich import plain
from attnviz.script.entries import Script, chapter_script
from attnviz.script.outcomes import OTHERWISE
from attnviz.script.wording import Wording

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
    projections: bool = True  # without them there is one head, and its q, k and v are x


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
    candidates: list[int]  # indexes into the first capture's tokens, or else into the passage's
    # With no captures, the question is asked of this, and the first candidate is the right one.
    passage: Passage | None = None

    @property
    def candidate_words(self) -> list[str]:
        if self.passage:
            return [self.passage.tokens[index] for index in self.candidates]
        return [self.captures[0].words.spelling(index) for index in self.candidates]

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
class Appearance:
    """One stretch of the running order: a chapter or some of its beats, or the card of a part."""

    chapter: Chapter
    beats: tuple[str, ...]  # those that it shows
    part: str = ""  # the name of the part that it is in, if any
    entries: tuple[str, ...] = ()  # of `scenes`, that ask for it
    dropped: tuple[str, ...] = ()  # the beats that those ask for, and that `drop` names one by one
    is_dropped: bool = False  # nothing is left of it
    is_card: bool = False
    needless: tuple[str, ...] = ()  # the beats that it leaves out for want of projections
    key: str = ""  # tells it from the lesson's other appearances: "softmax", "softmax#2"
    source: "Lesson | None" = None  # has its numbers and wording, if they are not the lesson's


@dataclass(frozen=True)
class Part:
    title: str
    source: "Lesson | None"  # has its numbers and wording, if they are not the lesson's


@dataclass(frozen=True)
class Lesson:
    title: str
    author: str
    course: str
    seed: int
    theme: Theme
    voice: str  # a Kokoro or Piper voice's name, or the path of a Piper .onnx file
    pace: float
    listed: list[Appearance]  # all that `scenes` asks for, in order, including what is dropped
    chapters: list[Chapter]  # those that are played, each once, in order of first appearance
    beats: dict[str, list[str]]  # for each of these chapters, the beats that are played somewhere
    dropped: dict[str, list[str]]  # and any that are played nowhere
    absent: list[str]  # the chapters and beats that are not played, as references name them
    pictures: dict[str, Picture]  # by the slide that shows each
    recordings: dict[str, dict[str, str]]  # files, by chapter and beat
    sections: dict[str, Any]  # each as its module in `sections` resolves it
    script: Script  # the lecturer's changes to the default wording
    colours: dict[str, dict[str, str]]  # for a chapter with roles of its own, their codes
    settings: dict[str, dict[str, Any]]  # for an own scene, its table, to validate when played
    conventions: Conventions = field(default_factory=Conventions)
    in_english: list[str] = field(default_factory=list)  # keys, if its language is another
    pronunciation: dict[str, str] = field(default_factory=dict)  # what the voice says for a word
    captions: str = "spoken"  # the video's line of text: "spoken", "summary" or "none"
    # By chapter, the beats whose caption is reworded and whose narration is not.
    recaptioned: dict[str, list[str]] = field(default_factory=dict)
    says_captions: dict[str, list[str]] = field(default_factory=dict)  # beats, by chapter
    # By chapter, the beats to which the lecturer has given no caption, narration or recording.
    unreworded: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, Part] = field(default_factory=dict)  # those that are played, in order
    # For each chapter that only a part with a `base` plays, the lesson that it comes from.
    borrowed: dict[str, "Lesson"] = field(default_factory=dict)

    @property
    def order(self) -> list[Appearance]:
        """What is played, from first to last."""
        return [it for it in self.listed if not it.is_dropped]

    def source_of(self, name: str) -> "Lesson":
        """The lesson whose numbers are on show when a chapter or a section first appears."""
        for it in self.order:
            if not it.is_card and name in (it.chapter.name, *it.chapter.reads):
                return it.source or self
        return self

    def stem_of(self, part: str) -> str:
        """How the names of a part's files begin, as in "2-plain"."""
        return f"{list(self.parts).index(part) + 1}-{part}"

    def changed_sections(self, part: str) -> dict[str, Any]:
        """The sections that a part has and that differ from this lesson's."""
        theirs = (self.parts[part].source or self).sections
        return {name: it for name, it in theirs.items() if it != self.sections[name]}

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
        read = dict.fromkeys(name for chapter in self.chapters for name in chapter.reads)
        sections = {name: self.source_of(name).sections.get(name) for name in read}
        sentences = [
            sentence_html(
                name, it.tokens, it.follow, ["causal"] * it.causal + ["unscaled"] * (not it.scale)
            )
            for name, section in sections.items()
            for it in (section if isinstance(section, list) else [section])
            if isinstance(it, Passage)
        ]
        items = map(self._item_html, self.order)
        return outline_html(self.title, (self.author, self.course), items, sentences)

    def _item_html(self, it: Appearance) -> str:
        if it.is_card:
            return part_html(self.parts[it.part].title, it.part)
        entry = chapter_script(it.chapter, (it.source or self).script)["title"]
        title = Wording({}, {}).filled(entry if isinstance(entry, str) else entry[OTHERWISE])
        return chapter_html(plain(title), it.chapter.name, it.beats, it.dropped)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Print one line. IPython saves this with the outline, and would otherwise print it all."""
        printer.text(f"<Lesson {self.title!r}: {', '.join(self.scenes)}>")

    def as_table(self) -> dict[str, Any]:
        """The lesson as video.json and slides.json hold it, with each section under its name."""
        alone = replace(self, listed=[], parts={}, borrowed={})
        table = asdict(alone)
        for key in ("listed", "chapters", "beats", "absent", "in_english", "borrowed"):
            del table[key]
        del table["recaptioned"], table["says_captions"], table["unreworded"]
        for name, part in self.parts.items():
            changed = asdict(_Sections(self.changed_sections(name)))["sections"]
            table["parts"][name] = {"title": part.title} | changed
        sections: dict[str, Any] = table.pop("sections")
        return {"scenes": self.scenes} | table | sections


@dataclass(frozen=True)
class _Sections:
    """Lets `asdict` turn some sections into tables, without copying the rest of the lesson."""

    sections: dict[str, Any]
