"""The mathematics of a transformer: numpy only, pure functions, read-only results.

Vectors are rows, so Q = X @ W_Q. Rows of a score or weight matrix are queries; columns are keys.
"""

from attnviz.core.arrays import Array
from attnviz.core.counting import GPT2, ModelSizes
from attnviz.core.draws import draw_embedding, draw_matrix, draw_shuffle, sample_head, sample_spread
from attnviz.core.heads import (
    Head,
    Projections,
    attention,
    concatenate,
    cross_attention,
    self_attention,
)
from attnviz.core.inputs import embed, position_waves, sinusoidal_positions, wave_slowness
from attnviz.core.layers import ACTIVATIONS, layer_norm, norm_steps, rotary_angles, rotate
from attnviz.core.transformer import tempered
from attnviz.core.weights import SoftmaxSteps, causal_mask, slope, softmax, softmax_steps

__all__ = [
    "ACTIVATIONS",
    "GPT2",
    "Array",
    "Head",
    "ModelSizes",
    "Projections",
    "SoftmaxSteps",
    "attention",
    "causal_mask",
    "concatenate",
    "cross_attention",
    "draw_embedding",
    "draw_matrix",
    "draw_shuffle",
    "embed",
    "layer_norm",
    "norm_steps",
    "position_waves",
    "rotary_angles",
    "rotate",
    "sample_head",
    "sample_spread",
    "self_attention",
    "sinusoidal_positions",
    "slope",
    "softmax",
    "softmax_steps",
    "tempered",
    "wave_slowness",
]
