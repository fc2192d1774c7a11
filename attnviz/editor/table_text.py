"""Changes numbers in a table that the lesson file gives as text, and leaves the rest as it is.

Tables come in many layouts. So each edit is tried in several ways, and the one that the loader's
own reader reads back as the wanted table is kept.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from attnviz.lesson.file.sheets import read_pasted

Rows = list[list[float]]
MOST_CELLS = 200  # the text is read again for each one, so a larger change writes it afresh
_NUMBER = r"(?<![\w.])[-+−–]?(?:\d+(?:{mark}\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])"
_SEPARATORS = (" ", "\t", ", ", ";")


def edited(text: str, rows: Rows, words: list[str]) -> str | None:
    """The text with its numbers changed to these, or None if its layout cannot be kept."""
    sheet = read_pasted(text)
    old, count = [list(row) for row in sheet.rows], len(sheet.rows)
    if [*map(len, old)] != [*map(len, rows[:count])] or (len(rows) > count and not words):
        return None
    cells = [(r, c) for r, row in enumerate(old) for c, it in enumerate(row) if it != rows[r][c]]
    if len(cells) > MOST_CELLS:
        return None
    for row, column in cells:
        was, old[row][column] = old[row][column], rows[row][column]
        rank = sum(each.count(was) for each in old[:row]) + old[row][:column].count(was)
        attempts = _replacements(text, was, rows[row][column], rank)
        if not (text := _first_read_as(attempts, old, sheet.words)):
            return None
    if len(rows) > count:
        body = text.rstrip()
        longer = (
            f"{body}\n{_lines(rows[count:], words[count:], it)}{text[len(body) :]}"
            for it in _SEPARATORS
        )
        return _first_read_as(longer, rows, words) or None
    return text if sheet.words == words else None


def written_out(rows: Rows, words: list[str]) -> str | None:
    """A new text with a word and its numbers on each line, or None if it would be misread."""
    attempts = (f"{_lines(rows, words, separator)}\n" for separator in _SEPARATORS)
    return _first_read_as(attempts, rows, words) or None


def _replacements(text: str, old: float, new: float, rank: int) -> Iterator[str]:
    """The text with one occurrence of a number replaced, for each occurrence that may be meant.

    `rank` cells before this one hold the same number, and so may a heading or a comment.
    """
    has_decimal_commas = re.search(r"\d,\d", text) and not re.search(r"\d\.\d", text)
    for mark in ",." if has_decimal_commas else ".,":
        found = re.finditer(_NUMBER.format(mark=re.escape(mark)), text)
        same = [it for it in found if float(re.sub("[−–]", "-", it[0]).replace(",", ".")) == old]
        for each in same[rank:]:
            yield text[: each.start()] + str(new).replace(".", mark) + text[each.end() :]


def _lines(rows: Rows, words: list[str], separator: str) -> str:
    named = zip(words, rows, strict=True)
    return "\n".join(separator.join([word, *map(str, row)]) for word, row in named)


def _first_read_as(attempts: Iterable[str], rows: Rows, words: list[str]) -> str:
    for text in attempts:
        with suppress(ValueError):
            if (sheet := read_pasted(text)).rows == rows and sheet.words == words:
                return text
    return ""
