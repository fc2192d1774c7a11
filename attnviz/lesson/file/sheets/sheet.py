"""What reading a table gives, and the limits and numbers that every form of table shares."""

import re
from typing import NamedTuple

MAX_TABLE_BYTES = 5_000_000
MAX_ROWS = 50_000
MAX_COLUMNS = 1_000

_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.I)
_MINUSES = str.maketrans("−–", "--")


class Sheet(NamedTuple):
    rows: list[list[float]]
    words: list[str]  # one for each row, if the rows start with words

    def matrix(self) -> list[list[float]]:
        """The rows alone. Names of rows are never numbers, so a mix of both is a spoilt column."""
        if any(map(is_number, self.words)):
            for place, word in enumerate(self.words, 1):
                read_number(word, f"row {place}")
        return self.rows


class Doubt(NamedTuple):
    """A second way to read a table, which nothing in the table itself rules out."""

    other: Sheet
    question: str  # names both readings, and says how to write each
    is_likely: bool  # whether to ask even where the user sees the result, as in the editor


class Parsed(NamedTuple):
    sheet: Sheet  # the plain reading, in which everything that may be data is data
    doubt: Doubt | None = None
    may_be_linear: bool = False  # whether it is printed as the weight of an nn.Linear would be


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that no lesson can use, before time is spent on its cells."""
    if rows > MAX_ROWS:
        raise ValueError(f"has {rows:,} rows. The limit is {MAX_ROWS:,}.")
    if columns > MAX_COLUMNS:
        raise ValueError(f"has a row of more than {MAX_COLUMNS:,} cells, which is the limit.")


def check_complete(text: str) -> None:
    if "..." in text or "…" in text:
        raise ValueError(
            "has “...” where numbers were left out of the printout. Print it whole, with "
            "numpy.set_printoptions(threshold=10000), or save it with numpy.save."
        )


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_MINUSES)))


def read_number(cell: str, where: str = "the cell") -> float:
    """The number in one cell, with a decimal point or a decimal comma.

    A whole number stays an int, because a row of them that is too long hints at decimal commas.
    """
    if not is_number(cell):
        check_complete(cell)
        found = f"“{cell[:30]}”" if cell else "an empty cell"
        raise ValueError(f"{where} has {found} where a number is needed.")
    plain = cell.translate(_MINUSES).replace(",", ".")
    is_whole = len(plain) < 20 and plain.lstrip("+-").isdigit()
    return int(plain) if is_whole else float(plain)
