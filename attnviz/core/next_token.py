"""Scoring a model's chances for the next token, and choosing a token from them."""

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen

ROUNDING = 1e-12  # 0.6 + 0.3 must count as reaching 0.9


def surprise(chances: ArrayLike) -> Array:
    """−ln of each chance: 0 for what was certain, and larger for what was less expected."""
    with np.errstate(divide="ignore"):
        return frozen(0.0 - np.log(frozen(chances)))


def cross_entropy(chances: ArrayLike, truths: ArrayLike) -> float:
    """The mean surprise at the tokens that really came. `chances` has a row for each of them."""
    rows = frozen(chances)
    return float(surprise(rows[np.arange(len(rows)), np.asarray(truths)]).mean())


def likeliest_first(chances: ArrayLike) -> list[int]:
    """The tokens' places, from the likeliest down. Ties keep their order."""
    return list(np.argsort(-frozen(chances), kind="stable").tolist())


def top_k(chances: ArrayLike, k: int) -> Array:
    """Keep the k likeliest tokens, and scale their chances up so that they sum to 1."""
    row = frozen(chances)
    kept, places = np.zeros_like(row), likeliest_first(row)[:k]
    kept[places] = row[places]
    return frozen(kept / kept.sum())


def tokens_to_cover(chances: ArrayLike, p: float) -> int:
    """How few of the likeliest tokens have chances that add up to p or more."""
    totals = np.sort(frozen(chances))[::-1].cumsum()
    return int(np.count_nonzero(totals[:-1] < p - ROUNDING)) + 1


def top_p(chances: ArrayLike, p: float) -> Array:
    """Keep just enough of the likeliest tokens to cover p, and scale their chances up."""
    return top_k(chances, tokens_to_cover(chances, p))


def pick_token(chances: ArrayLike, roll: float) -> int:
    """The token that a roll between 0 and 1 lands on, with the likeliest laid out first."""
    return likeliest_first(chances)[tokens_to_cover(chances, roll) - 1]
