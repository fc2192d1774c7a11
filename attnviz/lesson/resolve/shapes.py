"""Holding rows and matrices to their sizes, and saying where those sizes came from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attnviz.errors import InputError
from attnviz.lesson.file.hints import COMMA_HINT

Row = Sequence[float]
Rows = Sequence[Row]


class StatedSize(NamedTuple):
    value: int
    source: str  # what fixed it, for messages
    row: Row = ()  # the row whose length it is, if any


def vote(stated: int | None, key: str, evidence: Iterable[StatedSize], default: int) -> StatedSize:
    if stated is not None:
        return StatedSize(stated, key)
    sizes = list(evidence)
    votes = Counter(size.value for size in sizes)
    return max(
        sizes, key=lambda size: votes[size.value], default=StatedSize(default, "the default")
    )


def _comma_hint(row: Row, needed: StatedSize) -> str:
    """A hint about decimal commas, if a row is too long because 0,5 was read as 0 and 5."""
    longer = row if len(row) > needed.value else needed.row
    split = len(row) != needed.value and longer and all(type(entry) is int for entry in longer)
    return f" {COMMA_HINT}" if split else ""


def check_row(key: str, row: Row, width: StatedSize, width_name: str) -> None:
    if len(row) != width.value:
        raise InputError(
            f"{key}: has {len(row)} numbers, and needs {width.value} "
            f"({width_name}, from {width.source}).{_comma_hint(row, width)}"
        )


def check_matrix(key: str, rows: Rows, height: StatedSize, width: StatedSize, names: str) -> None:
    sources = [size.source for size in (height, width) if size.source != key]
    origin = f", from {' and '.join(dict.fromkeys(sources))}" if sources else ""
    needed = f"{height.value} × {width.value} ({names}{origin})"
    lengths = [len(row) for row in rows]
    odd_row = next((row for row in rows if len(row) != width.value), rows[0])
    hint = _comma_hint(odd_row, width)
    if len(set(lengths)) > 1:
        found = ", ".join(map(str, lengths))
        raise InputError(
            f"{key}: is ragged, with rows of {found} numbers. It needs {needed}.{hint}"
        )
    if (len(rows), lengths[0]) != (height.value, width.value):
        if (lengths[0], len(rows)) == (height.value, width.value):
            hint = " It looks transposed: swap its rows and columns."
            hint += " nn.Linear stores it that way, so give weight.T." * (".w_" in key)
        raise InputError(f"{key}: is {len(rows)} × {lengths[0]}, and needs {needed}.{hint}")
