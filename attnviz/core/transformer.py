"""A transformer of one block, from words to the next word, with every intermediate kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen
from attnviz.core.heads import Head, Projections, attention, concatenate
from attnviz.core.inputs import position_waves
from attnviz.core.layers import MLP, feed_forward, layer_norm, rotate
from attnviz.core.weights import softmax


@dataclass(frozen=True)
class Transformer:
    embeddings: Array  # E: [vocabulary, d_model]
    heads: Sequence[Projections]
    w_o: Array  # [heads × d_v, d_model]
    mlp: MLP
    norm: str = "pre"  # or "post"
    positions: str = "sinusoidal"  # or "rope", or "none"
    causal: bool = True
    sharpness: float = 1.0
    scale: bool = True


@dataclass(frozen=True)
class BlockSteps:
    """Each step of the block. All are [n, d_model], unless they say otherwise."""

    x: Array
    attention_input: Array  # LN(x); x itself under "post"
    heads: list[Head]
    joined: Array  # [n, heads × d_v]
    attended: Array  # joined W_O: what attention adds
    middle: Array  # x + attended; under "post", the LN of that
    mlp_input: Array  # LN(middle); middle itself under "post"
    preactivation: Array  # [n, d_ff]
    hidden: Array  # [n, d_ff]
    added: Array  # hidden W_down + b_down: what the MLP adds
    output: Array  # middle + added; under "post", the LN of that


def run_block(model: Transformer, x: Array, cache: Sequence[Head] = ()) -> BlockSteps:
    """With the heads of the step before as a `cache`, x is just the one new row."""
    before, after = (layer_norm, frozen) if model.norm == "pre" else (frozen, layer_norm)
    attention_input = before(x)
    heads = [
        _head(model, attention_input, projections, cache[number] if cache else None)
        for number, projections in enumerate(model.heads)
    ]
    joined = concatenate(heads)
    attended = frozen(joined @ model.w_o)
    middle = after(x + attended)
    mlp_input = before(middle)
    mlp = feed_forward(mlp_input, model.mlp)
    output = after(middle + mlp.added)
    return BlockSteps(x, attention_input, heads, joined, attended, middle, mlp_input, *mlp, output)


def _head(model: Transformer, x: Array, projections: Projections, past: Head | None) -> Head:
    q, k, v = (x @ matrix for matrix in projections)
    if model.positions == "rope":
        places = np.arange(len(x)) + (len(past.k) if past else 0)
        q, k = rotate(q, places), rotate(k, places)
    if past:
        k, v = np.vstack([past.k, k]), np.vstack([past.v, v])
    causal = model.causal and not past  # the newest word may see every key
    return attention(q, k, v, causal=causal, sharpness=model.sharpness, scale=model.scale)


def inputs(model: Transformer, words: Sequence[int], start: int = 0) -> Array:
    """x for some rows of E, the first of which stands at the place `start`: [n, d_model]."""
    x = model.embeddings[list(words)]
    if model.positions == "sinusoidal":
        x = x + position_waves(start + np.arange(len(x)), x.shape[1])
    return frozen(x)


def logits(model: Transformer, stream: Array) -> Array:
    """Each row against every word's embedding: [n, vocabulary]."""
    return frozen((layer_norm(stream) if model.norm == "pre" else stream) @ model.embeddings.T)


def tempered(logits: ArrayLike, temperature: float) -> Array:
    """softmax(logits / temperature). At 0 the largest logits share all the probability."""
    rows = frozen(logits)
    behind = rows - rows.max(axis=-1, keepdims=True)
    return softmax(behind / temperature if temperature else np.where(behind, -np.inf, 0))


class Generated(NamedTuple):
    word: int  # the likeliest row of E; the first, if several tie
    logits: Array  # [vocabulary]
    steps: BlockSteps  # all that was computed for it


def generate(model: Transformer, prompt: Sequence[int], *, cache: bool) -> Iterator[Generated]:
    """Append the likeliest word and go again, without end."""
    words = list(prompt)
    steps = run_block(model, inputs(model, words))
    while True:
        last = logits(model, steps.output)[-1]
        words.append(int(last.argmax()))
        yield Generated(words[-1], last, steps)
        if cache:
            steps = run_block(model, inputs(model, words[-1:], len(words) - 1), steps.heads)
        else:
            steps = run_block(model, inputs(model, words))
