"""A sentence's way through one block of a transformer, and on to the next word."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from attnviz import core
from attnviz.core import Array
from attnviz.core.arrays import frozen
from attnviz.core.layers import MLP
from attnviz.core.transformer import (
    BlockSteps,
    BlockWeights,
    Generated,
    Transformer,
    added_positions,
    generate,
    inputs,
    logits,
    run,
)
from attnviz.errors import InputError
from attnviz.lesson.computed.attention import Run, projections_of
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.model_file import ModelFile, read_model_file
from attnviz.lesson.model import Passage, Rows
from attnviz.script import facts

WRITTEN = 3  # words that the lecture lets the model write after the sentence
_SETTINGS = ("norm", "positions", "causal", "sharpness", "scale")


@dataclass(frozen=True)
class Imported:
    """The file of a model from `attnviz import`. Its checksum stands for it in the cache's keys."""

    model: str
    checksum: str
    unit: str  # what its tokens are called

    def read(self) -> ModelFile:
        return _read(self)


@lru_cache(maxsize=2)  # a sweep traces the model again for every frame
def _read(imported: Imported) -> ModelFile:
    file, checksum = read_model_file(Path(imported.model))
    if checksum != imported.checksum:
        raise InputError(f"block.model: {imported.model} changed while it was in use. Run again.")
    return file


@dataclass(frozen=True, kw_only=True)
class BlockPassage(Passage):
    """A sentence with every table of the block. `embeddings` has the whole vocabulary, in order.

    If the model is `imported`, the tables here are empty, and `layer` says which block is shown.
    """

    norm: str
    activation: str
    capture: Capture | None
    w_o: Rows = field(default_factory=list)
    w_up: Rows = field(default_factory=list)
    b_up: list[float] = field(default_factory=list)
    w_down: Rows = field(default_factory=list)
    b_down: list[float] = field(default_factory=list)
    drawn_tables: list[str] = field(default_factory=list)  # of w_o, w_up and w_down
    trained: bool = False  # the built-in model, unchanged, on the start of a training sentence
    corpus: list[list[str]] = field(default_factory=list)  # those sentences, if it is `trained`
    imported: Imported | None = None
    layer: int = 0


@dataclass(frozen=True)
class Block(Run, BlockSteps):
    """A sentence's way through attention and through the rest of one block of a model.

    `x` is the stream as it enters that block, and `layers` has the steps of every block. With
    rotary positions, the heads' q and k are those that have been turned.
    """

    passage: BlockPassage
    model: Transformer
    vocabulary: list[str]
    layers: list[BlockSteps]
    file: ModelFile | None  # of an imported model

    @property
    def weights(self) -> BlockWeights:
        """What this block has learnt."""
        return self.model.blocks[self.passage.layer]

    @property
    def setting(self) -> dict[str, Any]:
        """For the wording: what kind of model this is, and where the block stands in it."""
        number, count = self.passage.layer + 1, len(self.layers)
        return {
            "imported": self.file is not None,
            "stacked": count > 1,
            "edited": number > 1,  # earlier blocks have worked on the stream
            "unfinished": number < count,  # later ones will
            "block_number": number,
            "block_count": count,
        }

    def text(self, count: int) -> str:
        """The first so many words, as they would be written."""
        if not self.file:
            return " ".join(self.tokens[:count])
        return self.file.vocabulary.text([*map(self.vocabulary.index, self.tokens[:count])])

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
        """The whole model's: for each token, a row with an entry for each word that it knows."""
        return logits(self.model, self.layers[-1].output)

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
        """One head's output through its own rows of W_O. With any bias, they make `attended`."""
        return frozen(self.heads[head].output @ np.vsplit(self.weights.w_o, len(self.heads))[head])

    @property
    def sizes(self) -> core.ModelSizes:
        if self.file:
            return self.file.sizes
        d_model, d_ff = self.weights.mlp.w_up.shape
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
    file = passage.imported.read() if passage.imported else None
    settings: dict[str, Any] = {key: getattr(passage, key) for key in _SETTINGS}
    model = replace(file.transformer if file else _given_model(passage), **settings)
    vocabulary = file.vocabulary.names if file else list(passage.embeddings)
    words = [vocabulary.index(entry) for entry in passage.entries]
    layers = run(model, inputs(model, words))
    return Block(
        passage=passage,
        embedded=frozen(model.embeddings[words]),
        positions=added_positions(model, range(len(words))),
        projections=list(model.blocks[passage.layer].heads),
        model=model,
        vocabulary=vocabulary,
        layers=layers,
        file=file,
        **vars(layers[passage.layer]),
    )


def _given_model(passage: BlockPassage) -> Transformer:
    w_up, b_up = frozen(passage.w_up), frozen(passage.b_up)
    mlp = MLP(w_up, b_up, frozen(passage.w_down), frozen(passage.b_down), passage.activation)
    block = BlockWeights(projections_of(passage), frozen(passage.w_o), mlp)
    return Transformer(frozen(list(passage.embeddings.values())), [block])
