"""Which way text runs, and the invisible marks that keep each part of a line in its own order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import regex

from attnviz.notation.conventions import conventions
from attnviz.notation.rich import Content, Rich, Span, plain, rich

_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _ITS_OWN_WAY, _END = "\u2066", "\u2067", "\u2068", "\u2069"
_BACKWARDS = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"
_STARTS_BACKWARDS = regex.compile(rf"\P{{Bidi_Class=L}}*?[{_BACKWARDS}]")
_BACKWARDS_PROSE = regex.compile(rf"[{_BACKWARDS}\N{{ARABIC COMMA}}]")


def is_right_to_left(text: str) -> bool:
    """By the first character that has a direction, as Unicode decides it."""
    return bool(_STARTS_BACKWARDS.match(text))


def quoted(*sentence: Content) -> Rich:
    """A sentence that reads in its own direction, whatever line it is set in."""
    spans = rich(sentence)
    return rich(spans, quote="rtl" if is_right_to_left(plain(spans)) else "ltr")


def runs_right_to_left(line: Rich) -> bool:
    """A line runs the way of its own words, and not of those that it names or quotes.

    In a right-to-left language, one such word is enough: the line may well start with a symbol.
    """
    own = "".join(span.text for span in line if not (span.token or span.quote))
    return is_right_to_left(own) or bool(
        conventions().right_to_left and _BACKWARDS_PROSE.search(own)
    )


def isolated(line: Rich) -> Rich:
    """The same spans, marked so that no token, quote or sum reorders its neighbours, or they it."""
    if not _BACKWARDS_PROSE.search(plain(line)):
        return line
    backwards = runs_right_to_left(line)
    spans: list[Span] = []
    for quote, members in groupby(line, lambda span: span.quote):
        stretch = [_token_apart(span) for span in members]
        if quote:
            spans += _between(_RIGHT_TO_LEFT if quote == "rtl" else _LEFT_TO_RIGHT, stretch)
        else:
            spans += _mathematics_apart(stretch) if backwards else stretch
    return tuple(spans)


def _token_apart(span: Span) -> Span:
    return _between(_ITS_OWN_WAY, [span])[0] if span.token else span


def _mathematics_apart(spans: list[Span]) -> Iterator[Span]:
    """Amid right-to-left prose, −0.5 keeps its sign on the left and a vector keeps its order."""
    for prose, members in groupby(
        spans, lambda s: s.token or bool(_BACKWARDS_PROSE.search(s.text))
    ):
        stretch = list(members)
        terms = [i for i, span in enumerate(stretch) if regex.search(r"[\w∞√]", span.text)]
        if terms and not prose:  # the punctuation at either end belongs to the prose
            inner = slice(terms[0], terms[-1] + 1)
            stretch[inner] = _between(_LEFT_TO_RIGHT, stretch[inner])
        yield from stretch


def _between(opening: str, spans: list[Span]) -> list[Span]:
    opened = [replace(spans[0], text=opening + spans[0].text), *spans[1:]]
    return [*opened[:-1], replace(opened[-1], text=opened[-1].text + _END)]
