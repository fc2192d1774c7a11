"""Reading a table of numbers from a file, or from text pasted out of code or a spreadsheet.

Whatever is wrong is raised as a ValueError, for the key that holds the table to report.
"""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from attnviz.errors import InputError
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.sheets.arrays import read_array
from attnviz.lesson.file.sheets.cells import split_lines
from attnviz.lesson.file.sheets.layout import read_lines
from attnviz.lesson.file.sheets.literals import read_literal
from attnviz.lesson.file.sheets.sheet import MAX_TABLE_BYTES, Parsed, Sheet, read_number
from attnviz.lesson.file.source import read_text

__all__ = ["Sheet", "TableReader", "anchored", "read_number", "read_pasted"]

_FILE = re.compile(
    r"(?P<path>[^\n]{1,4096}?\.(?P<kind>csv|tsv|txt|vec|npy|npz))(?::(?P<name>[^\n]+))?", re.I
)
_OTHER_FILE = re.compile(r"[^\n\[]{1,4096}\.[a-z]{2}\w*+", re.I)
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around a table that is copied from Markdown


@dataclass
class TableReader:
    """Reads the tables of one section, and remembers which of them could be read another way.

    A table is known by the text that its key has, which is a file's name or the table itself.
    """

    files: Files = field(default_factory=Files)
    other_way: Collection[str] = ()  # the doubtful tables to give in their second reading
    questions: dict[str, str] = field(default_factory=dict)  # what to ask about each of those
    maybe_linear: list[str] = field(default_factory=list)  # square, and printed as a Parameter

    def read(self, text: str, *, is_vector: bool = False) -> Sheet:
        sheet, doubt, may_be_linear = _read_value(text, self.files, is_vector)
        if may_be_linear and 1 < len(sheet.rows) == len(sheet.rows[0]):
            self.maybe_linear.append(text)
        if doubt:
            file = _FILE.fullmatch(text.strip())
            self.questions[text] = f"{file['path']}: {doubt.question}" if file else doubt.question
        return doubt.other if doubt and text in self.other_way else sheet


def read_pasted(text: str) -> Sheet:
    """A table from the clipboard. With no lesson to settle a doubt, a likely one is raised."""
    sheet, doubt, _ = _read_text(text, from_clipboard=True)
    if doubt and doubt.is_likely:
        raise ValueError(doubt.question)
    return sheet


def anchored(value: Any, files: Files) -> Any:
    """An own scene's settings with the full path of each table's file, to read when it plays."""
    if isinstance(value, dict):
        return {key: anchored(each, files) for key, each in value.items()}
    if isinstance(value, list):
        return [anchored(each, files) for each in value]
    file = isinstance(value, str) and _FILE.fullmatch(value)
    if file and os.access(path := files.find(value, file["path"]), os.F_OK):
        return f"{absolute(path.parent) / path.name}{value[file.end('path') :]}"
    return value


def _read_value(text: str, files: Files, is_vector: bool) -> Parsed:
    if not (file := _FILE.fullmatch(text.strip())):
        if _OTHER_FILE.fullmatch(text.strip()):
            raise ValueError(
                f"{text[:60]}: a table's file needs to be .csv, .tsv, .txt, .vec, .npy or .npz."
            )
        return _read_text(text, is_vector=is_vector)
    path = files.find(text, file["path"])
    try:
        if file["kind"].lower() in ("npy", "npz"):
            return Parsed(read_array(path, file["name"]))
        if file["name"]:
            raise ValueError("only an .npz file holds tables by name.")
        return _read_text(read_text(path, MAX_TABLE_BYTES), is_vector=is_vector)
    except (InputError, ValueError) as error:
        raise ValueError(f"{file['path']}: {error}") from error


def _read_text(text: str, *, is_vector: bool = False, from_clipboard: bool = False) -> Parsed:
    text = _CODE_FENCE.sub("", text)
    literal = read_literal(text, is_vector=is_vector)
    return literal or read_lines(split_lines(text), from_clipboard=from_clipboard)
