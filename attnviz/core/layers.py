"""The parts of a transformer that work on each row alone."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen
from attnviz.core.inputs import wave_slowness

EPSILON = 1e-5


class NormSteps(NamedTuple):
    """A layer norm as it is worked on paper."""

    rows: Array  # [n, d]  what it reads
    mean: Array  # [n, 1]
    centred: Array  # [n, d]
    spread: Array  # [n, 1]  √(variance + ε)
    normed: Array  # [n, d]  what it gives


def norm_steps(x: ArrayLike, *, centre: bool = True, epsilon: float = EPSILON) -> NormSteps:
    """Work out each step of a layer norm. Without `centre` the mean stays in, as in RMSNorm."""
    rows = frozen(x)
    mean = rows.mean(axis=-1, keepdims=True)
    centred = rows - mean if centre else rows
    spread = np.sqrt((centred**2).mean(axis=-1, keepdims=True) + epsilon)
    return NormSteps(rows, *map(frozen, (mean, centred, spread, centred / spread)))


def layer_norm(x: ArrayLike) -> Array:
    """Subtract each row's mean, and divide by its standard deviation, with no gain or bias."""
    return norm_steps(x).normed


@dataclass(frozen=True)
class Norm:
    """A norm with its learnt numbers: a layer norm, or RMSNorm if it does not `centre`."""

    gain: Array | float = 1.0  # [d_model]
    bias: Array | float = 0.0  # [d_model]
    centre: bool = True
    epsilon: float = EPSILON

    def steps(self, x: ArrayLike) -> NormSteps:
        """Each step up to the gain and the bias."""
        return norm_steps(x, centre=self.centre, epsilon=self.epsilon)

    def __call__(self, x: ArrayLike) -> Array:
        return frozen(self.steps(x).normed * self.gain + self.bias)


def gelu(x: ArrayLike) -> Array:
    """x Φ(x), exactly, where Φ is the normal distribution's cumulative function."""
    x = frozen(x)
    return frozen(x * np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2 + 0.0)


def gelu_tanh(x: ArrayLike) -> Array:
    """GELU as GPT-2 computes it, with a tanh that is close to Φ."""
    x = frozen(x)
    return frozen(x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2 + 0.0)


def relu(x: ArrayLike) -> Array:
    """max(x, 0)"""
    return frozen(np.maximum(x, 0))


ACTIVATIONS = {"gelu": gelu, "gelu_tanh": gelu_tanh, "relu": relu}


class MLP(NamedTuple):
    w_up: Array  # [d_model, d_ff]
    b_up: Array  # [d_ff]
    w_down: Array  # [d_ff, d_model]
    b_down: Array  # [d_model]
    activation: str = "gelu"


class MLPSteps(NamedTuple):
    preactivation: Array  # [n, d_ff]
    hidden: Array  # [n, d_ff]
    added: Array  # [n, d_model]


def feed_forward(x: Array, mlp: MLP) -> MLPSteps:
    """Run the MLP: multiply by W_up, apply the activation, and multiply by W_down."""
    preactivation = frozen(x @ mlp.w_up + mlp.b_up)
    hidden = ACTIVATIONS[mlp.activation](preactivation)
    return MLPSteps(preactivation, hidden, frozen(hidden @ mlp.w_down + mlp.b_down))


def rotary_angles(places: ArrayLike, width: int) -> Array:
    """The angles by which RoPE turns each pair of columns: [places, width // 2].

    For pair i, the angle is place / 10000^(2i/width) radians.
    """
    return frozen(np.atleast_1d(places)[:, None] / wave_slowness(width)[1::2])


def rotate(rows: ArrayLike, places: ArrayLike) -> Array:
    """Turn columns (0, 1), (2, 3)… of each row by its place, which counts from 0: [n, width].

    A place need not be whole. An odd last column stays as it is.
    """
    turned = np.array(rows, dtype=np.float64, ndmin=2)
    angles = rotary_angles(places, turned.shape[1])
    across, up = turned[:, :-1:2], turned[:, 1::2]
    cos, sin = np.cos(angles), np.sin(angles)
    across[:], up[:] = across * cos - up * sin, across * sin + up * cos
    return frozen(turned)
