"""A capture file: one trained head's queries, keys and values for one sentence."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, FailFast, TypeAdapter

from attnviz.core import Head, attention
from attnviz.lesson.file.fields import (
    MAX_ENTRY,
    MAX_TOKENS,
    Flag,
    Text,
    Token,
    between,
    number,
    whole,
)
from attnviz.lesson.file.records import read_record, record_json
from attnviz.lesson.words import locate, matches

MAX_CAPTURE_BYTES = 5_000_000
NEXT_WORDS = 10
CONTINUED = "…"  # a token that holds only further bytes of the character before it

Index = Annotated[int, whole(0)]
Count = Annotated[int, whole(1, 256)]
Indexes = Annotated[
    tuple[Index, ...], FailFast(), AfterValidator(lambda all_: tuple(sorted({*all_})))
]
Row = Annotated[list[Annotated[float, number(-MAX_ENTRY, MAX_ENTRY)]], FailFast()]
Rows = Annotated[list[Row], FailFast(), BeforeValidator(between(1, MAX_TOKENS, "rows"))]


@dataclass(frozen=True)
class NextWord:
    token: Token
    probability: Annotated[float, number(0, 1)]


@dataclass(frozen=True, kw_only=True)
class Capture:
    format: Annotated[int, whole(1)]
    model: Text
    revision: Text | None
    sentence: Text
    layer: Index
    head: Index
    layers: Count
    heads: Count
    causal: Flag
    tokens: Annotated[list[Token], BeforeValidator(between(1, MAX_TOKENS, "tokens"))]
    special: Indexes = ()  # markers, such as [CLS]
    continues: Indexes = ()  # tokens that are later pieces of a word
    follow: Index
    expect: Index | None = None
    next: Annotated[list[NextWord], BeforeValidator(between(0, NEXT_WORDS, "words"))] = field(
        default_factory=list
    )  # a causal model's likeliest words after the last token, likeliest first
    q: Rows
    k: Rows
    v: Rows

    def attend(self) -> Head:
        return attention(self.q, self.k, self.v, causal=self.causal).labelled(self.tokens)

    @property
    def words(self) -> "Words":
        return Words(self.tokens, self.continues)

    def to_json(self) -> str:
        return record_json(self)


@dataclass(frozen=True)
class Words:
    """A model's tokens, seen as the words that they are pieces of."""

    tokens: list[str]
    continues: tuple[int, ...]

    def pieces(self, index: int) -> range:
        """All the tokens of the word that this token belongs to."""
        start, stop = index, index + 1
        while start in self.continues:
            start -= 1
        while stop in self.continues:
            stop += 1
        return range(start, stop)

    def spelling(self, index: int) -> str:
        first, *rest = (self.tokens[piece] for piece in self.pieces(index))
        return first + "".join(piece for piece in rest if piece != CONTINUED)

    def starts(self) -> list[int]:
        return [index for index in range(len(self.tokens)) if index not in self.continues]

    def locate(self, wanted: str | int, key: str) -> int:
        """Find a token by its position, its text, or the whole word that it ends.

        A word stands for its last piece, since that is the first to have read all of it.
        """
        starts = self.starts()
        if isinstance(wanted, str) and (found := matches(wanted, [*map(self.spelling, starts)])):
            return self.pieces(starts[found[0]])[-1]
        return locate(wanted, self.tokens, key)


_CAPTURE = TypeAdapter(Capture)


def read_capture(path: Path) -> Capture:
    return read_record(path, _validate, kind="capture", command="capture", limit=MAX_CAPTURE_BYTES)


def _validate(table: Any) -> Capture:
    capture = _CAPTURE.validate_python(table)
    count = len(capture.tokens)
    for name, rows, like in (
        ("q", capture.q, capture.q),
        ("k", capture.k, capture.q),
        ("v", capture.v, capture.v),
    ):
        if len(rows) != count or any(not row or len(row) != len(like[0]) for row in rows):
            raise ValueError(f"{name} needs {count} rows of one width, a row for each token")
    indexes = [capture.follow, capture.expect or 0, *capture.special, *capture.continues]
    if max(indexes) >= count or 0 in capture.continues:
        raise ValueError(f"an index points outside its {count} tokens")
    if capture.layer >= capture.layers or capture.head >= capture.heads:
        raise ValueError("its layer or head is not one that the model has")
    return capture
