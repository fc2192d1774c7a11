"""The beat, which is what a scene hands back and what every output is made from."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from attnviz.notation.rich import Rich, rich


class Area(NamedTuple):
    """A rectangle, in pixels from the top left of a 1920 × 1080 frame."""

    left: float
    top: float
    width: float
    height: float


FRAME = Area(0, 0, 1920, 1080)
CARD = "card"  # the one beat of the title card that opens a part
RULE_COLOURS = ("query", "key", "value", "weight")  # under the title of a cover or a divider


class Paragraphs(NamedTuple):
    """Paragraphs, and the size at which they fit their room."""

    paragraphs: tuple[Rich, ...] = ()
    size: float = 0.0
    room: Area = FRAME


class Prose(NamedTuple):
    """The words around a figure. A bare picture leaves them out, and a deck sets them as text."""

    kind: Literal["figure", "bullets", "divider", "cover"] = "figure"
    title: Paragraphs = Paragraphs()
    body: Paragraphs = Paragraphs()  # the bullets, or a cover's credits
    caption: Paragraphs = Paragraphs()


@dataclass(frozen=True)
class Writing:
    """One text on the stage, with its place and its size."""

    text: str
    area: Area
    size: float


@dataclass(frozen=True)
class Choice:
    """One of the answers that a quiz offers, with the place of its tile."""

    text: str
    area: Area
    right: bool


@dataclass(frozen=True)
class Line:
    """Some words with their start and end in seconds: a subtitle, or a chapter's title."""

    text: str
    start: float
    end: float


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
    prose: Prose = field(default_factory=Prose)
    area: Area | None = FRAME  # what its stills show of the frame. If bare, it may be nothing
    styled_narration: Rich = ()  # with its formulas, which the voice reads from their trees
    lines: tuple[Rich, ...] = ()  # what the video shows under the stage, one after another

    @property
    def rich_narration(self) -> Rich:
        """The narration with its styling, or as plain text if the beat was made without that."""
        return self.styled_narration or rich(self.narration)

    part: str = ""  # the name of the part that it is played in, if any
    place: int = 0  # of its chapter in the running order, from 1. A chapter may have several
    ends_chapter: bool = False  # so it is followed by a short pause

    @property
    def is_card(self) -> bool:
        """Whether it is the title card that opens its part."""
        return (self.scene, self.name, self.prose.kind) == (self.part, CARD, "divider")

    @property
    def texts(self) -> list[str]:
        return [writing.text for writing in self.writing]
