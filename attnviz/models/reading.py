"""What a trained model did with one sentence, and the captures that can be cut from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attnviz.core import Array, attention
from attnviz.errors import InputError
from attnviz.lesson.file.records import FORMAT
from attnviz.lesson.measured.capture import Capture
from attnviz.models.choice import ChosenWords, choose_words
from attnviz.models.tokens import Tokenised

TOLERANCE = 1e-4  # between a model's weights and ours, on top of its own rounding
DECIMALS = 6  # about all that float32 holds


@dataclass(frozen=True)
class LayerReading:
    q: Array  # [heads, n, d_k]
    k: Array  # [heads, n, d_k]
    v: Array  # [heads, n, d_v]
    weights: Array  # [heads, n, n], as the model itself reports them


@dataclass(frozen=True)
class Reading:
    model: str
    revision: str | None
    text: Tokenised
    layers: list[LayerReading]  # those that have attention
    skipped: tuple[int, ...] = ()  # the numbers of a hybrid model's other layers

    @cached_property
    def causal(self) -> bool:
        return not any(np.triu(layer.weights, k=1).any() for layer in self.layers)

    @property
    def depth(self) -> int:
        """How many layers the model has, of any kind."""
        return len(self.layers) + len(self.skipped)

    @property
    def numbers(self) -> list[int]:
        """The model's own number for each of `layers`."""
        return [number for number in range(self.depth) if number not in self.skipped]

    def choose(self, follow: str, target: str | None, option: str) -> ChosenWords:
        """The followed word and its target, which was given with this option."""
        return choose_words(self.text, follow, target, option, causal=self.causal)

    def capture(self, layer: int, head: int, follow: str, expect: str | None = None) -> Capture:
        """One head, as a capture file holds it."""
        _check_range("layer", layer, self.depth, self.model)
        if layer in self.skipped:
            raise InputError(
                f"--layer {layer}: that layer of {self.model} has no attention heads. "
                f"Choose from: {', '.join(map(str, self.numbers))}."
            )
        found = self.layers[self.numbers.index(layer)]
        _check_range("head", head, len(found.q), self.model)
        self._checked_weights(found, head)
        q, k, v = (rows[head].round(DECIMALS) for rows in (found.q, found.k, found.v))
        choice = self.choose(follow, expect, "--expect")
        return Capture(
            format=FORMAT,
            model=self.model,
            revision=self.revision,
            sentence=self.text.sentence,
            layer=layer,
            head=head,
            layers=self.depth,
            heads=len(found.q),
            causal=self.causal,
            tokens=choice.words.tokens,
            special=self.text.special,
            continues=choice.words.continues,
            follow=choice.follow,
            expect=choice.target,
            q=q.tolist(),
            k=k.tolist(),
            v=v.tolist(),
        )

    def ranking(self, follow: str, to: str) -> list[tuple[int, int, float]]:
        """(layer, head, the weight that one word gives all of another's pieces), largest first."""
        choice = self.choose(follow, to, "--to")
        if choice.masked:
            raise InputError(choice.masked)
        assert choice.target is not None
        keys = choice.words.pieces(choice.target)
        rows = self.rows(choice.follow).items()
        found = [(layer, head, float(row[keys].sum())) for (layer, head), row in rows]
        return sorted(found, key=lambda entry: -entry[2])

    def rows(self, query: int) -> dict[tuple[int, int], Array]:
        """The weights that one token gives to all the tokens, for each (layer, head)."""
        return {
            (number, head): self._checked_weights(layer, head)[query]
            for number, layer in zip(self.numbers, self.layers, strict=True)
            for head in range(len(layer.q))
        }

    def _checked_weights(self, layer: LayerReading, head: int) -> Array:
        """Our weights for a head, once they are seen to be the model's own.

        The model works in float32, whose error grows with the terms that a score sums. Pythia's
        reach 170,000, where one step of float32 is 0.016, and that alone moves its weights.
        """
        q, k = layer.q[head], layer.k[head]
        weights = attention(q, k, layer.v[head], causal=self.causal).weights
        largest_score = (np.abs(q) @ np.abs(k).T).max() / np.sqrt(q.shape[1])
        gap = np.abs(weights - layer.weights[head]).max()
        if not gap <= TOLERANCE + largest_score * np.finfo(np.float32).eps:
            raise not_plain(self.model, f"its weights differ from ours by up to {gap:.2g}")
        return weights


def not_plain(model: str, reason: str) -> InputError:
    return InputError(
        f"{model}: its attention is not plain scaled dot-product attention ({reason}), "
        "so the lesson would draw it wrong. GPT-2, BERT and Llama models work."
    )


def _check_range(what: str, index: int, count: int, model: str) -> None:
    if not 0 <= index < count:
        raise InputError(f"--{what} {index}: {model} has {what}s 0 to {count - 1}.")
