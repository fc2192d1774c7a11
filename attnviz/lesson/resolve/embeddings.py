"""Embeddings, which come as a word and its numbers a row, or as one row for each token."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator

from attnviz.errors import InputError
from attnviz.lesson.file.fields import Vector, sheet
from attnviz.lesson.file.origins import Amended
from attnviz.lesson.file.sheets import Sheet
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.words import plain_form

Rows = dict[str, list[float]]


class ByToken(Rows):
    """A table of embeddings that names no words, with each row under its number."""


def _read(value: Any, checked: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Rows:
    if isinstance(value, Amended):
        under = _read(value.under, checked, info)
        if isinstance(under, ByToken):
            raise ValueError("the base's rows have no words, so give the whole table again.")
        value = under | value
    if isinstance(value, str | list):
        rows, words = sheet(value, info) if isinstance(value, str) else Sheet(value, [])
        if not words:
            return ByToken(checked({str(place): row for place, row in enumerate(rows, 1)}))
        value = {}
        for word, row in zip(words, rows, strict=True):
            if value.setdefault(word, row) != row:
                raise ValueError(f"has two different rows for “{word}”.")
    return dict(checked(value))


Embeddings = Annotated[dict[str, Vector], WrapValidator(_read)]


def by_word(embeddings: Rows, tokens: Sequence[str], lesson: Resolving) -> Rows:
    """Put each embedding under its word.

    Rows with no words are those of the tokens, or of the different words, in order.
    """
    if not isinstance(embeddings, ByToken) or not embeddings:
        return embeddings
    key, rows = f"{lesson.name}.embeddings", list(embeddings.values())
    first = {plain_form(token): token for token in reversed(tokens)}
    words = [first[plain_form(token)] for token in tokens]
    if len(rows) == len(first):
        words = list(dict.fromkeys(words))
    if len(rows) != len(words):
        if lesson.origins.age(lesson.name, "embeddings"):
            return {}
        turned = " It looks transposed: swap its rows and columns." * (len(rows[0]) == len(words))
        raise InputError(
            f"{key}: has {len(rows)} rows and no words, so it needs a row for each of the "
            f"{len(words)} tokens.{turned or ' Or else start each row with its word.'}"
        )
    table: Rows = {}
    for place, (word, row) in enumerate(zip(words, rows, strict=True), 1):
        if table.setdefault(word, row) != row:
            raise InputError(
                f"{key}: rows {words.index(word) + 1} and {place} differ, and both are for "
                f"“{word}”. A word has one embedding: give the rows before positions are added."
            )
    return table
