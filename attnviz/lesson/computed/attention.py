"""Every intermediate array of a lesson, computed by the core."""

from dataclasses import dataclass, replace
from typing import Any

from attnviz import core
from attnviz.core import Array, Head, Projections
from attnviz.core.arrays import frozen
from attnviz.lesson.model import Example, Passage


@dataclass(frozen=True)
class Run:
    """Attention on one sentence, from the embedding table to each head's output."""

    passage: Passage
    embedded: Array  # [n, d_model]
    positions: Array | None  # [n, d_model]
    x: Array  # [n, d_model]
    projections: list[Projections]
    heads: list[Head]

    @property
    def tokens(self) -> list[str]:
        return self.passage.tokens

    @property
    def follow(self) -> int:
        return self.passage.follow

    @property
    def head(self) -> Head:
        return self.heads[0]

    def but(self, **settings: Any) -> "Run":
        """The same sentence with other settings, as in `run.but(causal=True)`."""
        return trace_passage(replace(self.passage, **settings))

    def reordered(self, order: list[int]) -> "Run":
        """The same words, with the one at `order[i]` moved to place i."""
        return self.but(
            tokens=[self.tokens[index] for index in order],
            entries=[self.passage.entries[index] for index in order],
            ids=[self.passage.ids[index] for index in order],
            follow=order.index(self.follow),
        )


def inputs_of(passage: Passage) -> tuple[Array, Array | None, Array]:
    """The embeddings, any positions that are added to them, and x."""
    embedded = core.embed(passage.entries, passage.embeddings)
    if passage.positions != "sinusoidal":
        return embedded, None, embedded
    positions = core.sinusoidal_positions(*embedded.shape)
    return embedded, positions, frozen(embedded + positions)


def projections_of(passage: Passage) -> list[Projections]:
    return [
        Projections(**{key: frozen(rows) for key, rows in head.items()}) for head in passage.heads
    ]


def trace_passage(passage: Passage) -> Run:
    embedded, positions, x = inputs_of(passage)
    projections = projections_of(passage)
    heads = [
        core.self_attention(
            x, matrices, causal=passage.causal, sharpness=passage.sharpness, scale=passage.scale
        )
        for matrices in projections
    ]
    return Run(passage, embedded, positions, x, projections, heads)


def trace_example(example: Example) -> Head:
    return core.attention(example.query, example.keys, example.values, scale=example.scale)
