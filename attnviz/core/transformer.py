"""A transformer, from words to the next word, with every intermediate kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core.arrays import Array, frozen
from attnviz.core.heads import Head, Projections, attention, concatenate
from attnviz.core.inputs import position_waves
from attnviz.core.layers import MLP, Norm, feed_forward, rotate
from attnviz.core.weights import softmax


@dataclass(frozen=True)
class BlockWeights:
    """All that one block has learnt."""

    heads: Sequence[Projections]
    w_o: Array  # [heads × d_v, d_model]
    mlp: MLP
    head_biases: Sequence[Sequence[Array]] = ()  # for each head, those of its q, k and v
    b_o: Array | float = 0.0  # [d_model]
    attention_norm: Norm = field(default_factory=Norm)
    mlp_norm: Norm = field(default_factory=Norm)

    def project(self, x: Array, head: int) -> list[Array]:
        """One head's q, k and v."""
        biases = self.head_biases[head] if self.head_biases else np.zeros((3, 1))
        return [x @ matrix + bias for matrix, bias in zip(self.heads[head], biases, strict=True)]


@dataclass(frozen=True)
class Transformer:
    embeddings: Array  # E: [vocabulary, d_model]
    blocks: Sequence[BlockWeights]
    norm: str = "pre"  # or "post"
    positions: str = "sinusoidal"  # or "learnt", "rope" or "none"
    causal: bool = True
    sharpness: float = 1.0
    scale: bool = True
    places: Array | None = None  # the learnt positions: [places, d_model]
    last_norm: Norm = field(default_factory=Norm)
    unembeddings: Array | None = None  # [vocabulary, d_model], unless E is used again

    @property
    def output_vectors(self) -> Array:
        """The vector that each word's logit is measured with: [vocabulary, d_model]."""
        return self.embeddings if self.unembeddings is None else self.unembeddings


@dataclass(frozen=True)
class BlockSteps:
    """Each step of one block. All are [n, d_model], unless they say otherwise."""

    x: Array
    attention_input: Array  # LN(x); x itself under "post"
    heads: list[Head]
    joined: Array  # [n, heads × d_v]
    attended: Array  # joined W_O + b_O: what attention adds
    middle: Array  # x + attended; under "post", the LN of that
    mlp_input: Array  # LN(middle); middle itself under "post"
    preactivation: Array  # [n, d_ff]
    hidden: Array  # [n, d_ff]
    added: Array  # hidden W_down + b_down: what the MLP adds
    output: Array  # middle + added; under "post", the LN of that


def run(model: Transformer, x: Array, cache: Sequence[BlockSteps] = ()) -> list[BlockSteps]:
    """Run x through each block in turn. If the last run is given as `cache`, x is one new row."""
    steps = []
    for number, block in enumerate(model.blocks):
        steps.append(run_block(model, block, x, cache[number].heads if cache else ()))
        x = steps[-1].output
    return steps


def run_block(
    model: Transformer, block: BlockWeights, x: Array, cache: Sequence[Head] = ()
) -> BlockSteps:
    """Attention adds to the stream, and then the MLP does. Each has a norm before it or after."""
    is_pre = model.norm == "pre"

    attention_input = block.attention_norm(x) if is_pre else x
    heads = [
        _head(model, block.project(attention_input, number), cache[number] if cache else None)
        for number in range(len(block.heads))
    ]
    joined = concatenate(heads)
    attended = frozen(joined @ block.w_o + block.b_o)
    middle = frozen(x + attended) if is_pre else block.attention_norm(x + attended)

    mlp_input = block.mlp_norm(middle) if is_pre else middle
    mlp = feed_forward(mlp_input, block.mlp)
    output = frozen(middle + mlp.added) if is_pre else block.mlp_norm(middle + mlp.added)
    return BlockSteps(x, attention_input, heads, joined, attended, middle, mlp_input, *mlp, output)


def _head(model: Transformer, qkv: Sequence[Array], past: Head | None) -> Head:
    q, k, v = qkv
    if model.positions == "rope":
        places = np.arange(len(q)) + (len(past.k) if past else 0)
        q, k = rotate(q, places), rotate(k, places)
    if past:
        k, v = np.vstack([past.k, k]), np.vstack([past.v, v])
    causal = model.causal and not past  # the newest word may see every key
    return attention(q, k, v, causal=causal, sharpness=model.sharpness, scale=model.scale)


def added_positions(model: Transformer, places: Sequence[int]) -> Array | None:
    """What is added to the words at these places, if anything is: [places, d_model]."""
    if model.positions == "learnt" and model.places is not None:
        return frozen(model.places[list(places)])
    if model.positions == "sinusoidal":
        return position_waves(places, model.embeddings.shape[1])
    return None


def inputs(model: Transformer, words: Sequence[int], start: int = 0) -> Array:
    """Look up some words' embeddings and add their positions, from `start` on: [n, d_model]."""
    x = model.embeddings[list(words)]
    positions = added_positions(model, range(start, start + len(x)))
    return frozen(x if positions is None else x + positions)


def logits(model: Transformer, stream: Array) -> Array:
    """Score each row of the stream against every word of the vocabulary: [n, vocabulary]."""
    final = model.last_norm(stream) if model.norm == "pre" else stream
    return frozen(final @ model.output_vectors.T)


def tempered(logits: ArrayLike, temperature: float) -> Array:
    """softmax(logits / temperature). At 0 the largest logits share all the probability."""
    rows = frozen(logits)
    behind = rows - rows.max(axis=-1, keepdims=True)
    return softmax(behind / temperature if temperature else np.where(behind, -np.inf, 0))


class Generated(NamedTuple):
    word: int  # the likeliest row of E; the first, if several tie
    logits: Array  # [vocabulary]
    steps: BlockSteps  # all that the last block computed for it


def generate(model: Transformer, prompt: Sequence[int], *, cache: bool) -> Iterator[Generated]:
    """Append the likeliest word and go again, for as long as the model has positions."""
    words = list(prompt)
    steps = run(model, inputs(model, words))
    while True:
        last = logits(model, steps[-1].output)[-1]
        words.append(int(last.argmax()))
        yield Generated(words[-1], last, steps[-1])
        if cache:
            steps = run(model, inputs(model, words[-1:], len(words) - 1), steps)
        else:
            steps = run(model, inputs(model, words))
