"""Facts about the numbers, such as whether two scores tie.

Each picks a wording in the script. ¶ A fact that a viewer can check is decided from the numbers as
they are printed, which is with two decimals unless a `notation` is given. `same` and `is_level`
explain causes, so they are exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.notation.numbers import Notation, Number

_ROUNDING_NOISE = 1e-9


def same(one: ArrayLike, other: ArrayLike) -> bool:
    """Whether two arrays are equal apart from floating-point noise, at any scale."""
    a, b = np.asarray(one), np.asarray(other)
    return bool(np.abs(a - b).max() <= _ROUNDING_NOISE * max(np.abs(a).max(), np.abs(b).max()))


def same_rows(one: Array, other: Array) -> bool:
    """Whether two matrices hold the same rows, in any order."""
    return len(one) == len(other) and same(sorted(one.tolist()), sorted(other.tolist()))


def leaders(row: Array, notation: Notation | None = None) -> list[int]:
    """The indexes of a row's largest entry, and then of any others that print the same."""
    notation, top = notation or Notation.of(row), row.max()
    finite = [index for index, entry in enumerate(row) if np.isfinite(entry)]
    largest = [index for index in finite if same(row[index], top)]
    alike = (index for index in finite if notation(row[index]).printed == notation(top).printed)
    return largest + [index for index in alike if index not in largest]


def chief(vector: Array, notation: Notation | None = None) -> int | None:
    """The index of a vector's largest entry by size, or None if that is negative or tied."""
    first, *ties = leaders(np.abs(vector), notation)
    return first if vector[first] > 0 and not ties else None


def contest(row: Array, own: int, notation: Notation | None = None) -> dict[str, bool]:
    """Whether a row has a `single` entry, ends in a `tie`, or is won by the word `itself`.

    `own` is that word's index.
    """
    winners = leaders(row, notation)
    return {"single": len(row) == 1, "tie": len(winners) > 1, "itself": winners == [own]}


def agreement(one: Sequence[Number], other: Sequence[Number]) -> dict[str, bool]:
    """Whether two rows print `alike`, and whether they `agree` as far as the shorter one goes."""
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
    """Whether a weight, as it is printed, is more than a half."""
    return (notation or Notation())(weight).printed > 0.5


def origin(drawn: int, count: int) -> dict[str, bool]:
    """Whether all of `count` tables were `drawn` from the seed, or only some (`mixed`)."""
    return {"drawn": drawn == count, "mixed": 0 < drawn < count}


def sharpening(sharpness: float) -> dict[str, bool | Number]:
    """Whether the scores are `sharpened` by a factor, and that factor as it is printed."""
    figure = Notation.of(sharpness, 4, short=True)(sharpness)
    return {"sharpened": sharpness != 1, "sharpness": figure}


def repeated(entries: list[str], prefer: int) -> list[int]:
    """The positions of a repeated word, or none. The word at `prefer` is tried first."""
    for entry in [entries[prefer], *entries]:
        places = [index for index, other in enumerate(entries) if other == entry]
        if len(places) > 1:
            return places
    return []


@dataclass(frozen=True)
class Comparison:
    """Two vectors, printed finely enough to show where they differ."""

    notation: Notation
    differing: list[int]  # the coordinates whose printed numbers differ
    exact: bool  # whether all the others are truly equal, and not only as printed


def compare(one: Array, other: Array, decimals: range = range(2, 5)) -> Comparison:
    """Find the fewest decimals that show where two vectors differ."""
    unequal = [] if same(one, other) else [i for i in range(len(one)) if not same(one[i], other[i])]
    for places in decimals:
        notation = Notation.of([one, other], places)
        differing = [i for i in unequal if notation(one[i]).text != notation(other[i]).text]
        if differing == unequal:
            break
    return Comparison(notation, differing, exact=differing == unequal)
