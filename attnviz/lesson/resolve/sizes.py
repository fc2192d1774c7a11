"""Working out the sizes from the tables that are given, and holding every table to them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attnviz.errors import InputError
from attnviz.lesson.resolve.attention import AttentionSection
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix, check_row, vote

DEFAULT_D_K = 2


class Sizes(NamedTuple):
    d_model: int
    d_k: int
    d_v: int


def section_sizes(section: AttentionSection, name: str) -> Sizes:
    """Work out d_model, d_k and d_v, and hold every table to them.

    A size that is stated holds. Otherwise it is what most tables say, or the default.
    """
    vectors = {f"{name}.embeddings.{word}": row for word, row in section.embeddings.items()}
    matrices = {
        f"{name}.heads.{number}.{key}": rows
        for number, head in enumerate(section.heads, 1)
        for key, rows in head
        if rows is not None
    }
    is_square = section.value_width == "d_model"
    stated = "d_v" if is_square and not section.d_model else "d_model"
    # Matrices that are as wide as the words, and not as tall, are the wrong way round.
    words = {len(row) for row in vectors.values()}
    upright = {key: rows for key, rows in matrices.items() if words != {len(rows[0])}}
    others = (it for _, claims in section.other_sizes() for size, it in claims if size == "d_model")
    d_model = vote(
        getattr(section, stated),
        f"{name}.{stated}",
        [StatedSize(len(row), key, row) for key, row in vectors.items()]
        + [StatedSize(len(rows), key) for key, rows in upright.items()],
        len(section.features) or next(others, section.default_d_model),
    )

    def widths(*suffixes: str) -> Iterable[StatedSize]:
        for key, rows in matrices.items():
            transposed = len(rows) != d_model.value == len(rows[0])
            if key.endswith(suffixes):
                yield from (StatedSize(len(rows if transposed else row), key, row) for row in rows)

    d_k = vote(section.d_k, f"{name}.d_k", widths("w_q", "w_k"), len(section.axes) or DEFAULT_D_K)
    d_v = vote(section.d_v, f"{name}.d_v", widths("w_v"), d_k.value)
    if is_square:
        if section.d_v not in (None, d_model.value):
            raise InputError(f"{name}.d_v: needs to be d_model, {d_model.value}. Leave it out.")
        d_v = d_model
    _check_names(f"{name}.features", section.features, d_model, "d_model")
    _check_names(f"{name}.axes", section.axes, d_k, "d_k")
    for key, row in vectors.items():
        check_row(key, row, d_model, "d_model")
    for key, rows in matrices.items():
        width, width_name = (d_v, section.value_width) if key.endswith("w_v") else (d_k, "d_k")
        check_matrix(key, rows, d_model, width, f"d_model × {width_name}")
    return Sizes(d_model.value, d_k.value, d_v.value)


def _check_names(key: str, names: Sequence[str], size: StatedSize, size_name: str) -> None:
    if names and len(names) != size.value:
        raise InputError(
            f"{key}: has {len(names)} names, and needs {size.value} "
            f"({size_name}, from {size.source})."
        )
