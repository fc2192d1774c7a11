"""From scores to weights: the causal mask and the softmax."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen


def causal_mask(queries: int, keys: int) -> Array:
    """M: −∞ where the key comes after the query, 0 elsewhere. [queries, keys]"""
    return frozen(np.triu(np.full((queries, keys), -np.inf), k=1))


def softmax(scores: ArrayLike) -> Array:
    """Turn each row into weights that sum to 1. A score of −∞ gets exactly 0."""
    rows = np.asarray(scores, dtype=np.float64)
    exponentials = np.exp(rows - rows.max(axis=-1, keepdims=True))
    return frozen(exponentials / exponentials.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class SoftmaxSteps:
    """One row's softmax as it is worked on paper."""

    scores: Array  # after the shift
    exponentials: Array
    total: float
    weights: Array


def softmax_steps(row: Array, shift: float = 0.0) -> SoftmaxSteps:
    """Subtract `shift`, exponentiate, add, divide. The weights are the same for any shift."""
    scores = row - shift
    exponentials = np.exp(scores)
    total = float(exponentials.sum())
    return SoftmaxSteps(frozen(scores), frozen(exponentials), total, softmax(row))


def slope(weights: Array) -> Array:
    """How fast each weight moves with its own score: w(1 − w)."""
    return frozen(weights * (1 - weights))
