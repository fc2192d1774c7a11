"""A causal head's weights as a short text, which keeps an inspection's file small."""

import base64
import math

import numpy as np

from attnviz.core.arrays import Array, frozen

STEPS = 10_000  # the weights are stored as whole numbers of ten-thousandths


def packed_pattern(weights: Array) -> str:
    """The weights on and below the diagonal, row by row, as 16-bit whole numbers in Base64."""
    steps = (weights[np.tril_indices(len(weights))] * STEPS).round().astype("<u2")
    return base64.b64encode(steps.tobytes()).decode()


def unpacked_pattern(packed: str) -> Array:
    """The square of weights that `packed_pattern` was given."""
    steps = _unpacked(packed)
    n = math.isqrt(2 * len(steps))
    weights = np.zeros((n, n))
    weights[np.tril_indices(n)] = steps / STEPS
    return frozen(weights)


def is_pattern(packed: str, tokens: int) -> bool:
    """Whether a text holds the weights of so many tokens, with none of them over 1."""
    steps = _unpacked(packed)
    return len(steps) == tokens * (tokens + 1) // 2 and bool(steps.max() <= STEPS)


def _unpacked(packed: str) -> Array:
    return frozen(np.frombuffer(base64.b64decode(packed, validate=True), dtype="<u2"))
