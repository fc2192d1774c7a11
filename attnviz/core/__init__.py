"""The mathematics of self-attention: numpy only, pure functions, read-only results.

Vectors are rows, so Q = X @ W_Q. Rows of a score or weight matrix are queries; columns are keys.
"""

from attnviz.core.arrays import Array
from attnviz.core.draws import draw_embedding, draw_matrix, draw_shuffle, sample_head, sample_spread
from attnviz.core.heads import Head, Projections, attention, concatenate, self_attention
from attnviz.core.inputs import embed, position_waves, sinusoidal_positions, wave_slowness
from attnviz.core.weights import SoftmaxSteps, causal_mask, lead, slope, softmax, softmax_steps

__all__ = [
    "Array",
    "Head",
    "Projections",
    "SoftmaxSteps",
    "attention",
    "causal_mask",
    "concatenate",
    "draw_embedding",
    "draw_matrix",
    "draw_shuffle",
    "embed",
    "lead",
    "position_waves",
    "sample_head",
    "sample_spread",
    "self_attention",
    "sinusoidal_positions",
    "slope",
    "softmax",
    "softmax_steps",
    "wave_slowness",
]
