"""A sentence's way through one transformer block, to the next word."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from attnviz import core
from attnviz.core import Array
from attnviz.core.arrays import frozen
from attnviz.core.layers import MLP
from attnviz.core.transformer import BlockSteps, Generated, Transformer, generate, logits, run_block
from attnviz.lesson.computed.attention import Run, inputs_of, projections_of
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.model import Passage, Rows
from attnviz.script import facts


@dataclass(frozen=True, kw_only=True)
class BlockPassage(Passage):
    """A sentence with every table of the block. `embeddings` has the whole vocabulary, in order."""

    norm: str
    activation: str
    w_o: Rows
    w_up: Rows
    b_up: list[float]
    w_down: Rows
    b_down: list[float]
    drawn_tables: list[str]  # those of w_o, w_up and w_down that came from the seed
    trained: bool  # the built-in model, unchanged, on the start of a sentence it was trained on
    corpus: list[list[str]]  # the sentences that it was trained on, if it is `trained`
    capture: Capture | None


@dataclass(frozen=True)
class Block(Run, BlockSteps):
    """A sentence's way through attention and through the rest of the block.

    With rotary positions, the heads' q and k are those that have been turned.
    """

    passage: BlockPassage
    model: Transformer

    @property
    def vocabulary(self) -> list[str]:
        return list(self.passage.embeddings)

    @property
    def origin(self) -> dict[str, bool]:
        """Whether the numbers were trained or drawn from the seed, as facts for the wording.

        If no fact holds, the lesson gives all the numbers itself.
        """
        it = self.passage
        drawn = sum(map(len, [it.drawn_words, *it.drawn_matrices, it.drawn_tables]))
        count = len(it.embeddings) + 3 * len(it.heads) + 3
        return {"trained": it.trained} | facts.origin(drawn, count)

    @cached_property
    def logits(self) -> Array:
        """For each token, a row with an entry for each word of the vocabulary."""
        return logits(self.model, self.output)

    @cached_property
    def probabilities(self) -> Array:
        """For each token, a row with an entry for each word of the vocabulary."""
        return core.softmax(self.logits)

    @property
    def next_word(self) -> int:
        """The likeliest word after the last, as its place in the vocabulary."""
        return int(self.logits[-1].argmax())

    def guess(self, stream: Array) -> Array:
        """The probabilities of the next word, if the model stopped at these vectors."""
        return core.softmax(logits(self.model, stream))

    def piece(self, head: int) -> Array:
        """One head's output through its own rows of W_O. The pieces add up to `attended`."""
        return frozen(self.heads[head].output @ np.vsplit(self.model.w_o, len(self.heads))[head])

    @property
    def sizes(self) -> core.ModelSizes:
        d_model, d_ff = self.model.mlp.w_up.shape
        heads = len(self.heads)
        sizes = len(self.vocabulary), d_model, heads, self.head.d_k, self.head.d_v, d_ff
        return core.ModelSizes(*sizes)

    def but(self, **settings: Any) -> "Block":
        """The same with other settings, as in `block.but(positions="rope")`."""
        passage = replace(self.passage, **settings)
        is_same = replace(passage, follow=self.follow) == self.passage
        return trace_block(replace(passage, trained=passage.trained and is_same))

    def predicting(self) -> "Block":
        """The same block, following a word whose guess is a true prediction of the next one.

        Without the mask every word reads those after it, so only the last one has to predict.
        """
        return self if self.passage.causal else self.but(follow=len(self.tokens) - 1)

    def extended(self) -> "Block":
        """The same block, run again with the likeliest word added to the sentence and followed."""
        it, word = self.passage, self.vocabulary[self.next_word]
        longer = {"tokens": [*it.tokens, word], "entries": [*it.entries, word]}
        changes: dict[str, Any] = longer | {"ids": [*it.ids, None], "follow": len(it.tokens)}
        return trace_block(replace(it, **changes))

    def generated(self, count: int, *, cache: bool) -> list[Generated]:
        """Generate `count` more words, each with its `logits` and the `steps` computed for it."""
        prompt = [self.vocabulary.index(entry) for entry in self.passage.entries]
        return list(islice(generate(self.model, prompt, cache=cache), count))


def trace_block(passage: BlockPassage) -> Block:
    w_up, b_up = frozen(passage.w_up), frozen(passage.b_up)
    w_down, b_down = frozen(passage.w_down), frozen(passage.b_down)
    model = Transformer(
        embeddings=frozen(list(passage.embeddings.values())),
        heads=projections_of(passage),
        w_o=frozen(passage.w_o),
        mlp=MLP(w_up, b_up, w_down, b_down, passage.activation),
        norm=passage.norm,
        positions=passage.positions,
        causal=passage.causal,
        sharpness=passage.sharpness,
        scale=passage.scale,
    )
    embedded, positions, x = inputs_of(passage)
    return Block(
        passage=passage,
        embedded=embedded,
        positions=positions,
        projections=list(model.heads),
        model=model,
        **vars(run_block(model, x)),
    )
