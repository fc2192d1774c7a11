"""Scaled dot-product attention, with every intermediate kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen, untracked
from attnviz.core.notebook_html import heat_map
from attnviz.core.weights import causal_mask, softmax


class Projections(NamedTuple):
    """The three matrices of one head."""

    w_q: Array  # [d_model, d_k]
    w_k: Array  # [d_model, d_k]
    w_v: Array  # [d_model, d_v]


@dataclass(frozen=True)
class Head:
    """Each step of one head, for m queries and n keys."""

    q: Array  # [m, d_k]
    k: Array  # [n, d_k]
    v: Array  # [n, d_v]
    scores: Array  # [m, n]  q @ k.T
    scaled: Array  # [m, n]  scores × sharpness / √d_k
    masked: Array  # [m, n]  scaled + M; the same as scaled unless causal
    weights: Array  # [m, n]
    output: Array  # [m, d_v]
    scale: bool = True  # without it, nothing is divided by √d_k
    _words: tuple[Sequence[str], Sequence[str]] = ((), ())  # of the queries, and of the keys

    @property
    def d_k(self) -> int:
        return int(self.k.shape[1])

    @property
    def d_v(self) -> int:
        return int(self.v.shape[1])

    def pieces(self, query: int) -> Array:
        """Each value shrunk by its weight: [n, d_v]. The rows add up to that query's output."""
        return frozen(self.weights[query, :, None] * self.v)

    def labelled(self, words: str | Sequence[str], keys: str | Sequence[str] = ()) -> "Head":
        """Return the same head with words to label its heat map. `keys` may differ from them."""
        rows, columns = (
            tuple(each.split() if isinstance(each, str) else map(str, each))
            for each in (words, keys if len(keys) else words)
        )
        if (len(rows), len(columns)) != self.weights.shape:
            raise ValueError(
                f"{len(self.q)} queries and {len(self.k)} keys need a word each, "
                f"not {len(rows)} and {len(columns)}"
            )
        return replace(self, _words=(rows, columns))

    def _repr_html_(self) -> str:
        return heat_map(self.weights, self.masked, *self._words)


def attention(
    q: ArrayLike,
    k: ArrayLike,
    v: ArrayLike,
    *,
    causal: bool = False,
    sharpness: float = 1.0,
    scale: bool = True,
) -> Head:
    """softmax(QKᵀ × sharpness / √d_k + M) V. A single query may be given as a vector.

    >>> attention([1, 0], [[1, 0], [0, 1]], [[10, 0], [0, 6]]).output.round(3)
    array([[6.698, 1.981]])
    """
    q, k, v = (np.atleast_2d(untracked(rows)) for rows in (q, k, v))
    if max(q.ndim, k.ndim, v.ndim) > 2 or q.shape[1] != k.shape[1] or len(k) != len(v):
        raise ValueError(
            "q, k and v must be [m, d_k], [n, d_k] and [n, d_v], "
            f"not {list(q.shape)}, {list(k.shape)} and {list(v.shape)}"
        )
    scores = q @ k.T
    scaled = scores * sharpness / (math.sqrt(k.shape[1]) if scale else 1)
    masked = scaled + causal_mask(*scaled.shape) if causal else scaled
    weights = softmax(masked)
    scores, scaled, masked, weights = map(frozen, (scores, scaled, masked, weights))
    return Head(q, k, v, scores, scaled, masked, weights, frozen(weights @ v), scale)


def self_attention(
    x: Array,
    projections: Projections,
    *,
    causal: bool = False,
    sharpness: float = 1.0,
    scale: bool = True,
) -> Head:
    """One head, whose queries, keys and values all come from the rows of x: [n, d_model]."""
    w_q, w_k, w_v = projections
    return attention(x @ w_q, x @ w_k, x @ w_v, causal=causal, sharpness=sharpness, scale=scale)


def cross_attention(
    x: Array, source: Array, projections: Projections, *, sharpness: float = 1.0, scale: bool = True
) -> Head:
    """One head, with queries from the rows of x, and keys and values from those of the source."""
    w_q, w_k, w_v = projections
    return attention(x @ w_q, source @ w_k, source @ w_v, sharpness=sharpness, scale=scale)


def concatenate(heads: Sequence[Head]) -> Array:
    """The heads' outputs side by side: [n, heads × d_v]."""
    return frozen(np.hstack([head.output for head in heads]))
