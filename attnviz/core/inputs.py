"""From tokens to the rows that attention reads."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen


def embed(tokens: Sequence[str], table: Mapping[str, Sequence[float]]) -> Array:
    """Each token's row of the embedding table: [n, d_model]."""
    return frozen([table[token] for token in tokens])


def sinusoidal_positions(n: int, d_model: int) -> Array:
    """P[t, 2i] = sin(t / 10000^(2i/d_model)) and P[t, 2i+1] its cosine, t from 0: [n, d_model]."""
    return position_waves(np.arange(n), d_model)


def position_waves(places: ArrayLike, d_model: int) -> Array:
    """The sinusoidal encoding at any positions, even fractional ones: [places, d_model]."""
    angle = np.asarray(places)[:, None] / wave_slowness(d_model)
    return frozen(np.where(np.arange(d_model) % 2 == 0, np.sin(angle), np.cos(angle)))


def wave_slowness(d_model: int) -> Array:
    """For each column, the places that its wave takes to turn through one radian."""
    return frozen(10000 ** (2 * (np.arange(d_model) // 2) / d_model))
