"""From tokens to the rows that attention reads."""

from collections.abc import Mapping, Sequence

import numpy as np

from attnviz.core.arrays import Array, frozen


def embed(tokens: Sequence[str], table: Mapping[str, Sequence[float]]) -> Array:
    """Each token's row of the embedding table: [n, d_model]."""
    return frozen([table[token] for token in tokens])


def sinusoidal_positions(n: int, d_model: int) -> Array:
    """P[t, 2i] = sin(t / 10000^(2i/d_model)) and P[t, 2i+1] its cosine, t from 0: [n, d_model]."""
    t, column = np.indices((n, d_model))
    angle = t / 10000 ** (2 * (column // 2) / d_model)
    return frozen(np.where(column % 2 == 0, np.sin(angle), np.cos(angle)))
