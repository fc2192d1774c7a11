"""Working out the sizes from the tables that are given, and holding every table to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attnviz.errors import InputError
from attnviz.lesson.file.hints import COMMA_HINT
from attnviz.lesson.file.schema import AttentionSection, ExampleSection

Row = Sequence[float]
Rows = Sequence[Row]

DEFAULT_D_K = 2


class Size(NamedTuple):
    value: int
    source: str  # what fixed it, for messages
    row: Row = ()  # the row whose length it is, if any


class Sizes(NamedTuple):
    d_model: int
    d_k: int
    d_v: int


def section_sizes(section: AttentionSection, name: str, default_d_model: int) -> Sizes:
    """A size that is stated holds. Otherwise it is what most tables say, or the default."""
    vectors = {f"{name}.embeddings.{word}": row for word, row in section.embeddings.items()}
    matrices = {
        f"{name}.heads.{number}.{key}": rows
        for number, head in enumerate(section.heads, 1)
        for key, rows in head
        if rows is not None
    }
    d_model = _vote(
        section.d_model,
        f"{name}.d_model",
        [Size(len(row), key, row) for key, row in vectors.items()]
        + [Size(len(rows), key) for key, rows in matrices.items()],
        default_d_model,
    )

    def widths(*suffixes: str) -> Iterable[Size]:
        for key, rows in matrices.items():
            transposed = len(rows) != d_model.value == len(rows[0])
            if key.endswith(suffixes):
                yield from (Size(len(rows if transposed else row), key, row) for row in rows)

    d_k = _vote(section.d_k, f"{name}.d_k", widths("w_q", "w_k"), DEFAULT_D_K)
    d_v = _vote(section.d_v, f"{name}.d_v", widths("w_v"), d_k.value)
    for key, row in vectors.items():
        _check_row(key, row, d_model, "d_model")
    for key, rows in matrices.items():
        width, width_name = (d_v, "d_v") if key.endswith("w_v") else (d_k, "d_k")
        _check_matrix(key, rows, d_model, width, f"d_model × {width_name}")
    return Sizes(d_model.value, d_k.value, d_v.value)


def check_example(example: ExampleSection) -> None:
    count = Size(len(example.keys), "example.keys")
    d_k = Size(len(example.query), "example.query", example.query)
    d_v = _vote(None, "", (Size(len(row), "example.values", row) for row in example.values), 1)
    _check_matrix("example.keys", example.keys, count, d_k, "keys × d_k")
    _check_matrix("example.values", example.values, count, d_v, "keys × d_v")


def _vote(stated: int | None, key: str, evidence: Iterable[Size], default: int) -> Size:
    if stated is not None:
        return Size(stated, key)
    sizes = list(evidence)
    votes = Counter(size.value for size in sizes)
    return max(sizes, key=lambda size: votes[size.value], default=Size(default, "the default"))


def _comma_hint(row: Row, needed: Size) -> str:
    """0,5 reads as the two integers 0 and 5, which makes a row of integers that is too long."""
    longer = row if len(row) > needed.value else needed.row
    split = len(row) != needed.value and longer and all(type(entry) is int for entry in longer)
    return f" {COMMA_HINT}" if split else ""


def _check_row(key: str, row: Row, width: Size, width_name: str) -> None:
    if len(row) != width.value:
        raise InputError(
            f"{key}: has {len(row)} numbers, and needs {width.value} "
            f"({width_name}, from {width.source}).{_comma_hint(row, width)}"
        )


def _check_matrix(key: str, rows: Rows, height: Size, width: Size, names: str) -> None:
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
        raise InputError(f"{key}: is {len(rows)} × {lengths[0]}, and needs {needed}.{hint}")
