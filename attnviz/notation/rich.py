"""Styled text as plain data: spans that know their colour's role and, if numbers, their value."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, TypeAlias

from attnviz.notation.numbers import Number

Level = Literal["base", "sub", "super"]
_NUMBER_OR_WORD = r"[−-]?(?:\d+(?:[.,]\d+)?|[^\W\d_]+|.)|\([^()]*\)"
_ONE_TERM = {"super": re.compile(_NUMBER_OR_WORD), "sub": re.compile(rf"{_NUMBER_OR_WORD}|[^\W_]+")}


@dataclass(frozen=True)
class Span:
    text: str
    role: str | None = None  # a colour of the theme; None takes that of the line
    bold: bool = False
    level: Level = "base"
    value: float | None = None
    token: bool = False  # the lecturer's own word, which may be cut short where nothing else fits
    quote: Literal["ltr", "rtl"] | None = None  # the direction of the sentence that it is part of
    latex: str = ""  # what is typeset, where `text` is the same on one line
    code: bool = field(default=False, kw_only=True)  # set in a font of one width
    math: bool = field(default=False, kw_only=True)  # its letters are set as a formula's are
    key: Hashable = field(default=None, compare=False)  # a number's address, or a word's identity


Rich: TypeAlias = tuple[Span, ...]
Content: TypeAlias = "str | int | Number | Span | Iterable[Content]"


def rich(*parts: Content, **style: Any) -> Rich:
    """Join strings, numbers and spans into styled text. A span that has a colour keeps it."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, Span):
            spans.append(part)
        elif isinstance(part, Number):
            spans.append(Span(part.text, value=part.value, key=part.address))
        elif isinstance(part, str | int):
            spans.append(Span(str(part)))
        else:
            spans.extend(rich(*part))
    if not style:
        return tuple(span for span in spans if span.text)
    styled = (replace(span, **style) for span in spans)
    return tuple(
        replace(new, role=old.role) if old.role else new
        for old, new in zip(spans, styled, strict=True)
        if old.text
    )


def token(text: str, role: str | None = None, *, bold: bool = False) -> Span:
    """Mark a text as a word of the lesson's sentence, which may be cut short to fit."""
    return Span(text, role, bold, token=True)


def words(sentence: Iterable[str]) -> list[Span]:
    """Make a span for each word, with a key by which it is recognised in the next picture.

    Repeats of a word have different keys, so the second “the” travels to the second “the”.
    """
    spans: list[Span] = []
    for word in sentence:
        earlier = sum(span.text == word for span in spans)
        spans.append(Span(word, token=True, key=("word", word, earlier)))
    return spans


def colour_of(word: Rich) -> str | None:
    """The role of a word of the sentence, if it has been given one."""
    return next((span.role for span in word if span.token), None)


def symbol_key(text: str, level: Level, role: str | None) -> Hashable:
    """The key that lets a formula's symbol travel from a table's name, such as “weights A”."""
    return "symbol", text.strip().rpartition(" ")[2], level, role or "ink"


def joined(separator: Content, parts: Iterable[Content]) -> Rich:
    return rich([(separator if index else "", part) for index, part in enumerate(parts)])


def plain(spans: Rich) -> str:
    """The text without its styling, for subtitles and JSON: W_Q, Kᵀ, e^(a + b).

    Brackets and spaces show where a script ends, since nothing else can in plain text.
    """
    text, is_open = "", False
    for level, members in groupby(spans, lambda span: span.level):
        run = "".join(span.text for span in members)
        if level == "base":
            text += " " * (is_open and run[:1].isalnum()) + run
        elif level == "super" and run == "T":
            text += "ᵀ"
        else:
            is_one_term = _ONE_TERM[level].fullmatch(run)
            text += ("_" if level == "sub" else "^") + (run if is_one_term else f"({run})")
        is_open = level != "base" and not text.endswith((")", "ᵀ"))
    return text
