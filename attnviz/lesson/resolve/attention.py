"""The keys of any section that runs attention on a sentence."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from attnviz.lesson.file.fields import (
    MAX_ENTRY,
    MAX_HEADS,
    MAX_WIDTH,
    Matrix,
    Section,
    Token,
    Width,
    WordOrPosition,
    between,
    number,
    one_of,
    whole,
)
from attnviz.lesson.resolve.embeddings import Embeddings
from attnviz.lesson.resolve.section import LessonSection

Claims = list[tuple[str, int]]  # the sizes that a value says there are, by name
Positions = Annotated[str, one_of("kind of positions", ("sinusoidal", "none"))]
Names = Annotated[list[Token], BeforeValidator(between(0, MAX_WIDTH, "names"))]


class HeadSection(Section):
    w_q: Matrix | None = None
    w_k: Matrix | None = None
    w_v: Matrix | None = None


class AttentionSection(LessonSection):
    default_d_model: ClassVar[int] = 4
    fewest_heads: ClassVar[int] = 1
    value_width: ClassVar[str] = "d_v"  # the size that W_V's width is
    has_vocabulary: ClassVar[bool] = False  # so words outside the sentence are of use

    follow: WordOrPosition | None = None
    positions: Positions = "sinusoidal"
    causal: bool = False
    scale: bool | None = None
    sharpness: Annotated[float, number(0, MAX_ENTRY)] = 1.0
    d_model: Width | None = None
    d_k: Width | None = None
    d_v: Width | None = None
    features: Names = Field(default_factory=list)
    axes: Names = Field(default_factory=list)
    embeddings: Embeddings = Field(default_factory=dict)
    ids: dict[str, Annotated[int, whole(0, 10**9)]] = Field(default_factory=dict)
    heads: Annotated[list[HeadSection], BeforeValidator(between(0, MAX_HEADS, "heads"))] = Field(
        default_factory=list
    )

    def other_sizes(self) -> Iterable[tuple[str, Claims]]:
        """Any further keys that are given, with the sizes that they imply."""
        return ()
