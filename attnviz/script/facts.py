"""What can truly be said about the numbers. Each fact picks a wording in the script.

What a viewer can check is decided from the figures as printed: with two decimals, unless the
`notation` that prints them is given. `same` and `is_level`, which give causes, are exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.notation.figures import Figure, Notation

_ROUNDING_NOISE = 1e-9


def same(one: ArrayLike, other: ArrayLike) -> bool:
    """Equal but for floating-point noise, whatever the scale of the numbers."""
    a, b = np.asarray(one), np.asarray(other)
    return bool(np.abs(a - b).max() <= _ROUNDING_NOISE * max(np.abs(a).max(), np.abs(b).max()))


def same_rows(one: Array, other: Array) -> bool:
    """Whether two matrices hold the same rows, in any order."""
    return len(one) == len(other) and same(sorted(one.tolist()), sorted(other.tolist()))


def leaders(row: Array, notation: Notation | None = None) -> list[int]:
    """The indexes that print as a row's largest entry does. The truly largest come first."""
    notation, top = notation or Notation.of(row), row.max()
    finite = [index for index, entry in enumerate(row) if np.isfinite(entry)]
    largest = [index for index in finite if same(row[index], top)]
    alike = (index for index in finite if notation(row[index]).printed == notation(top).printed)
    return largest + [index for index in alike if index not in largest]


def chief(vector: Array, notation: Notation | None = None) -> int | None:
    """The axis that a vector lies most along, if it points that way and no other ties with it."""
    first, *ties = leaders(np.abs(vector), notation)
    return first if vector[first] > 0 and not ties else None


def contest(row: Array, own: int, notation: Notation | None = None) -> dict[str, bool]:
    """How a row of scores or weights comes out for the word at `own`."""
    winners = leaders(row, notation)
    return {"single": len(row) == 1, "tie": len(winners) > 1, "itself": winners == [own]}


def agreement(one: Sequence[Figure], other: Sequence[Figure]) -> dict[str, bool]:
    """Whether two rows hold the same figures, and whether they do as far as the shorter goes."""
    first, second = ([figure.printed for figure in row] for row in (one, other))
    return {
        "alike": first == second or len({*first, *second}) == 1,
        "agree": all(a == b for a, b in zip(first, second, strict=False)),
    }


def is_level(row: Array) -> bool:
    """Whether all the scores that the mask leaves are equal."""
    return same(row[np.isfinite(row)], row.max())


def has_one_key(row: Array) -> bool:
    """Whether the mask leaves a single score, whose weight is then exactly 1."""
    return int(np.isfinite(row).sum()) == 1


def mostly(weight: float, notation: Notation | None = None) -> bool:
    return (notation or Notation())(weight).printed > 0.5


def origin(drawn: int, count: int) -> dict[str, bool]:
    """Whether all, or only some, of so many tables came from the seed."""
    return {"drawn": drawn == count, "mixed": 0 < drawn < count}


def sharpening(sharpness: float) -> dict[str, bool | Figure]:
    figure = Notation.of(sharpness, 4, short=True)(sharpness)
    return {"sharpened": sharpness != 1, "sharpness": figure}


def repeated(entries: list[str], prefer: int) -> list[int]:
    """The places of a word that occurs more than once: the preferred one, if it does."""
    for entry in [entries[prefer], *entries]:
        places = [index for index, other in enumerate(entries) if other == entry]
        if len(places) > 1:
            return places
    return []


@dataclass(frozen=True)
class Comparison:
    """Two vectors, printed finely enough to show where they differ."""

    notation: Notation
    differing: list[int]  # the coordinates whose printed figures differ
    exact: bool  # whether all the others are truly equal, and not only as printed


def compare(one: Array, other: Array, decimals: range = range(2, 5)) -> Comparison:
    unequal = [] if same(one, other) else [i for i in range(len(one)) if not same(one[i], other[i])]
    for places in decimals:
        notation = Notation.of([one, other], places)
        differing = [i for i in unequal if notation(one[i]).text != notation(other[i]).text]
        if differing == unequal:
            break
    return Comparison(notation, differing, exact=differing == unequal)
