"""A table of numbers from a file, or from text pasted out of numpy, PyTorch or a spreadsheet.

Whatever is wrong is raised as a ValueError, for the key that holds the table to report.
"""

import csv
import io
import os
import re
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np

from attnviz.errors import InputError, unknown
from attnviz.lesson.file.origins import Files, absolute
from attnviz.lesson.file.source import read_bytes, read_text

MAX_TABLE_BYTES = 5_000_000
_FILE = re.compile(r"(?P<path>[^\n]+?\.(?P<kind>csv|tsv|npy|npz))(?::(?P<name>[^\n]+))?", re.I)
_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.I)
_MINUSES = str.maketrans("−–", "--")
_PRINTED = re.compile(
    r"(?:Parameter containing:\s*|\w+\s*=\s*)?(?:[\w.]+\(\s*)?"  # w_q = torch.tensor(
    r"(?P<rows>\[(?![A-Z]{3}).*\])"  # not a token such as [CLS]
    r"(?:\s*,\s*\w+=(?:\([^()]*\)|[^,()]+))*[\s,]*\)?;?",  # , grad_fn=<MmBackward0>)
    re.DOTALL,
)


class Sheet(NamedTuple):
    rows: list[list[float]]
    words: list[str]  # one for each row, if the rows start with words

    def matrix(self) -> list[list[float]]:
        """Where the words can only be names of rows, a number among them betrays a spoilt cell."""
        if any(map(_is_number, self.words)):
            for place, word in enumerate(self.words, 1):
                _number(word, f"row {place}")
        return self.rows


def read_sheet(text: str, files: Files) -> Sheet:
    """`text` is a file's name, or else the table itself."""
    if not (file := _FILE.fullmatch(text.strip())):
        if re.fullmatch(r"[^\n\[]+\.[a-z]{2,}\w*", text.strip(), re.I):
            raise ValueError(f"{text[:60]}: a table's file needs to be .csv, .tsv, .npy or .npz.")
        return read_pasted(text)
    path = files.find(text, file["path"])
    try:
        if file["kind"].lower() in ("npy", "npz"):
            return _from_array(_load(path, file["name"]))
        if file["name"]:
            raise ValueError("only an .npz file holds tables by name.")
        return read_pasted(read_text(path, MAX_TABLE_BYTES))
    except (InputError, ValueError) as error:
        raise ValueError(f"{file['path']}: {error}") from error


def anchored(value: Any, files: Files) -> Any:
    """An own scene's table, with the full path of each table's file, to be read when it plays."""
    if isinstance(value, dict):
        return {key: anchored(each, files) for key, each in value.items()}
    if isinstance(value, list):
        return [anchored(each, files) for each in value]
    file = isinstance(value, str) and _FILE.fullmatch(value)
    if file and os.access(path := files.find(value, file["path"]), os.F_OK):
        return f"{absolute(path.parent) / path.name}{value[file.end('path') :]}"
    return value


def _load(path: Path, name: str | None) -> np.ndarray:
    content = read_bytes(path, MAX_TABLE_BYTES)
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return loaded
        if name is None and len(loaded.files) != 1:
            names = ", ".join(loaded.files) or "no array"
            raise InputError(f"holds {names}. Name one, as in “{path.name}:NAME”.")
        if name is not None and name not in loaded.files:
            raise InputError(unknown("array", name, loaded.files))
        if sum(member.file_size for member in loaded.zip.infolist()) > MAX_TABLE_BYTES:
            raise InputError(f"unpacks to more than {MAX_TABLE_BYTES // 1_000_000} MB, the limit.")
        return np.asarray(loaded[name or loaded.files[0]])
    except (ValueError, EOFError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            "is damaged, or holds pickled objects, which are never loaded. "
            "Save an array of numbers with numpy.save."
        ) from error


def _from_array(array: np.ndarray) -> Sheet:
    if array.dtype.kind not in "biuf":
        raise ValueError(f"holds {array.dtype}, and needs real numbers.")
    if not array.size or set(array.shape[:-2]) - {1}:  # a batch of one is its table
        raise ValueError(f"has the shape {array.shape}, and needs rows and columns of one table.")
    rows = np.atleast_2d(array.reshape(array.shape[-2:]))
    # By way of the shortest digits, so that a float32's 0.29 is not 0.28999999165534973.
    return Sheet((rows.astype(str) if array.dtype.kind == "f" else rows).astype(float).tolist(), [])


def read_pasted(text: str) -> Sheet:
    if printed := _PRINTED.fullmatch(text.strip()):
        return Sheet(_printed_rows(printed["rows"]), [])
    if re.match(r"\s*(?:[\w.]+\()?\[[\s\[]*[-−\d.]", text):
        raise ValueError("needs its closing bracket, and nothing after it but the likes of dtype=.")
    return _from_cells(_cells(text))


def _printed_rows(text: str) -> list[list[float]]:
    text = re.sub(r"(?:np\.\w+|array|tensor)\(([^()]*)\)", r"\1", text)  # a list of numpy's numbers
    _check_complete(text)
    innermost = r"\[([^\[\]]*)\]"
    around = re.sub(r"[\s,]", "", re.sub(innermost, "r", text))
    if not re.fullmatch(r"\[*r+\]*", around) or around.count("[") != around.count("]"):
        raise ValueError("needs to be one table: rows in [brackets], within one more pair.")
    rows = (row for inside in re.findall(innermost, text) for row in inside.split(";"))
    return [
        [_number(cell, f"row {place}") for cell in row.replace(",", " ").split()]
        for place, row in enumerate(rows, 1)
    ]


def _check_complete(text: str) -> None:
    if re.search(r"\.\.\.|…", text):
        raise ValueError(
            "has “...” where numbers were left out of the printout. Print it whole, with "
            "numpy.set_printoptions(threshold=10000), or save it with numpy.save."
        )


def _cells(text: str) -> dict[int, list[str]]:
    """The lines that hold something, by their numbers. The fullest shows what parts the cells."""
    lines = ["" if line.startswith("# ") else line.strip(" ") for line in text.splitlines()]
    sample = max(reversed(lines), key=lambda line: len(re.findall(r"\d+", line)), default="")
    sample = re.sub(r'"[^"]*"', "0", sample).strip()
    is_spaced = " " in sample and all(map(_is_number, sample.split()[1:]))
    marks = "\t;|" + "," * (not is_spaced or ", " in sample[1:])  # or else it is a decimal comma
    if not (delimiter := next((mark for mark in marks if mark in sample), None)):
        rows = [[cell.strip('"') or cell for cell in line.split()] for line in lines]
    else:
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise ValueError(f"is not a table: {error}.") from error
    stripped = ([cell.strip() for cell in row] for row in rows)
    return {place: _trimmed(row) for place, row in enumerate(stripped, 1) if any(row)}


def _trimmed(row: list[str]) -> list[str]:
    return row[: max(place for place, cell in enumerate(row, 1) if cell)]


def _from_cells(lines: dict[int, list[str]]) -> Sheet:
    margin = min((next(i for i, it in enumerate(row) if it) for row in lines.values()), default=0)
    lines = {place: row[margin:] for place, row in lines.items()}
    has_index = False  # pandas heads the column of row numbers with an empty cell
    for place, row in list(lines.items()):
        if row[0] and any(map(_is_number, row)):
            break
        if any(map(_is_number, row)) and not _counts(row[1:]):
            break
        has_index = not row[0]
        del lines[place]
    if not lines:
        raise ValueError("has no numbers. It needs a table, or the name of a file with one.")
    _check_unambiguous(lines)
    firsts = [row[0] for row in lines.values()]
    is_numbered = has_index and _counts(firsts)
    has_words = not is_numbered and 2 * sum(map(_is_number, firsts)) <= len(firsts)
    rows = [
        [_number(cell, f"line {place}") for cell in row[has_words or is_numbered :]]
        for place, row in lines.items()
    ]
    for place, numbers in zip(lines, rows, strict=True):
        if len(numbers) != len(rows[0]):
            raise ValueError(
                f"line {place} has {len(numbers)} numbers, "
                f"and line {min(lines)} has {len(rows[0])}."
            )
    return Sheet(rows, firsts if has_words else [])


def _check_unambiguous(lines: dict[int, list[str]]) -> None:
    (place, first), *others = lines.items()
    below = [cell for _, row in others for cell in row]
    if len(first) > 1 and _counts(first) and below and all(re.search("[.,]", it) for it in below):
        raise ValueError(
            f"line {place} looks like the columns' numbers. If it is, delete it (in pandas, "
            f"header=False). If it is a row of the table, write {first[0]}.0 for {first[0]}."
        )
    numbers = [(at, cell) for at, row in lines.items() for cell in row if _is_number(cell)]
    if any("." in cell for _, cell in numbers):
        for at, cell in numbers:
            if "," in cell:
                raise ValueError(
                    f"line {at} has “{cell}” among decimal points. Use one decimal mark "
                    "throughout, and nothing between thousands."
                )


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_MINUSES)))


def _number(cell: str, where: str) -> float:
    if not _is_number(cell):
        _check_complete(cell)
        found = f"“{cell[:30]}”" if cell else "an empty cell"
        raise ValueError(f"{where} has {found} where a number is needed.")
    plain = cell.translate(_MINUSES).replace(",", ".")
    is_whole = len(plain) < 20 and plain.lstrip("+-").isdigit()
    return int(plain) if is_whole else float(plain)  # a row of integers may betray decimal commas
