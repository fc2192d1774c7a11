"""The axis between two senses, each known by the vectors of its reference words."""

import numpy as np

from attnviz.core import Array


def along(vectors: Array, first: Array, second: Array) -> Array:
    """Where vectors lie, with the mean of the rows of `first` at +1 and that of `second` at −1.

    `first` and `second` are [words, …, d]. The rest of their shape broadcasts with `vectors`.
    """
    a, b = first.mean(axis=0), second.mean(axis=0)
    return np.asarray(2 * np.vecdot(vectors - (a + b) / 2, a - b) / np.vecdot(a - b, a - b))


def agreement(first: Array, second: Array) -> float:
    """The share of words that fall on their own side of an axis that was made without them."""
    right = [
        along(vector, np.delete(own, word, axis=0) if len(own) > 1 else own, other) > 0
        for own, other in ((first, second), (second, first))
        for word, vector in enumerate(own)
    ]
    return float(np.mean(right))


def plane(vectors: Array, first: Array, second: Array) -> tuple[Array, float]:
    """[n, 2] on the plane of the axis and the widest spread across it, and the variance kept."""
    half = (first.mean(axis=0) - second.mean(axis=0)) / 2
    x = along(vectors, first, second)
    centred = (vectors - vectors.mean(axis=0)) / np.linalg.norm(half)  # in the units of x
    across = centred - np.outer(x - x.mean(), half / np.linalg.norm(half))
    y = across @ np.linalg.svd(across, full_matrices=False).Vh[0]
    y *= np.sign(y[np.abs(y).argmax()])  # the sign of a singular vector is arbitrary
    return np.column_stack([x, y]), float((x.var() + y.var()) / centred.var(axis=0).sum())
