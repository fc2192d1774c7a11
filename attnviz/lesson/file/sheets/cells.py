"""Splitting the text of a table into lines and cells, without yet saying what any cell is."""

import csv
import re
from typing import NamedTuple

from attnviz.lesson.file.sheets.sheet import MAX_COLUMNS, check_size, is_number

_LONGEST_LINE = 100 * MAX_COLUMNS
_HAS_CONTENT = re.compile(r"[^\s,;|:-]")  # so not an empty row, nor the rule of a Markdown table
_COMMENT = re.compile(r"^# .*|(?<=[\d,;]) +# .*")
_R_ROW = re.compile(r"^ *\[\d+,\]")
_R_COLUMN = re.compile(r"\[,\d+\]")


class SourceLine(NamedTuple):
    number: int  # counted from 1, for messages
    text: str
    cells: list[str]


def split_lines(text: str) -> list[SourceLine]:
    """The lines that hold something, without the empty cells to the left and right of the table."""
    every = text.splitlines()
    check_size(sum(map(bool, every)), 0)
    kept = {number: _bare(line) for number, line in enumerate(every, 1) if line}
    kept = {number: line for number, line in kept.items() if _HAS_CONTENT.search(line)}
    delimiter = _delimiter(list(kept.values()))
    lines = [SourceLine(number, line, _cells(line, delimiter)) for number, line in kept.items()]
    lines = [line for line in lines if line.cells]
    margin = min((next(i for i, it in enumerate(line.cells) if it) for line in lines), default=0)
    return [line._replace(cells=line.cells[margin:]) for line in lines]


def _bare(line: str) -> str:
    """A line without its comment, and without the [1,] and [,1] that R prints around a matrix."""
    if len(line) > _LONGEST_LINE:
        raise ValueError(
            f"has a line of {len(line):,} characters, which is too long for a row. "
            "Each row needs a line of its own."
        )
    line = _R_ROW.sub(lambda label: " " * len(label[0]), _COMMENT.sub("", line))
    return _R_COLUMN.sub("", line).rstrip(" ")


def _delimiter(lines: list[str]) -> str | None:
    """What parts the cells, or None for spaces. The line with the most numbers shows it."""
    sample = max(reversed(lines), key=lambda line: len(re.findall(r"\d+", line)), default="")
    sample = re.sub(r'"[^"]*"', "0", sample).strip()
    if "\t" in sample:
        return "\t"
    first, *rest = sample.split() or [""]
    is_spaced = " " in sample and all(map(is_number, rest))
    if is_spaced and first in (",", ";", "|"):  # a word of a vocabulary
        return None
    has_decimal_commas = is_spaced and ", " not in sample
    return next((mark for mark in (";|" if has_decimal_commas else ";|,") if mark in sample), None)


def _cells(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        cells = [cell.strip('"') or cell for cell in line.split()]
    else:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise ValueError(f"is not a table: {error}.") from error
    while cells and not cells[-1].strip():
        cells.pop()
    check_size(0, len(cells))
    return [cell.strip() for cell in cells]
