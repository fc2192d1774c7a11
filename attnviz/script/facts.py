"""What can truly be said about the numbers. Each fact picks a wording in the script."""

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


def leaders(row: Array) -> list[int]:
    """The indexes of a row's largest entry: more than one if they tie."""
    return [
        index for index, entry in enumerate(row) if np.isfinite(entry) and same(entry, row.max())
    ]


def contest(row: Array, own: int) -> dict[str, bool]:
    """How a row of scores or weights comes out for the word at `own`."""
    winners = leaders(row)
    return {"single": len(row) == 1, "tie": len(winners) > 1, "itself": winners == [own]}


def is_level(row: Array) -> bool:
    """Whether all the scores that the mask leaves are equal."""
    return len(leaders(row)) == int(np.isfinite(row).sum())


def has_one_key(row: Array) -> bool:
    """Whether the mask leaves a single score, whose weight is then exactly 1."""
    return int(np.isfinite(row).sum()) == 1


def mostly(weight: float) -> bool:
    return bool(weight > 0.5) and not same(weight, 0.5)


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
