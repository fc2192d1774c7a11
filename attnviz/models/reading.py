"""What a trained model did with one sentence, and the captures that can be cut from it."""

from dataclasses import dataclass

import numpy as np

from attnviz.core import Array, attention
from attnviz.errors import InputError
from attnviz.lesson.capture import Capture
from attnviz.lesson.file.records import FORMAT
from attnviz.models.tokens import Tokenised

TOLERANCE = 1e-4
DECIMALS = 6  # about all that float32 holds


@dataclass(frozen=True)
class Layer:
    q: Array  # [heads, n, d_k]
    k: Array  # [heads, n, d_k]
    v: Array  # [heads, n, d_v]
    weights: Array  # [heads, n, n], as the model itself reports them


@dataclass(frozen=True)
class Reading:
    model: str
    revision: str | None
    text: Tokenised
    layers: list[Layer]

    @property
    def causal(self) -> bool:
        return not any(np.triu(layer.weights, k=1).any() for layer in self.layers)

    def capture(self, layer: int, head: int, follow: str, expect: str | None = None) -> Capture:
        _check_range("layer", layer, len(self.layers), self.model)
        found = self.layers[layer]
        _check_range("head", head, len(found.q), self.model)
        q, k, v = (rows[head].round(DECIMALS) for rows in (found.q, found.k, found.v))
        self._checked_weights(q, k, v, found.weights[head])
        words = self.text.naming(follow, expect).words
        return Capture(
            format=FORMAT,
            model=self.model,
            revision=self.revision,
            sentence=self.text.sentence,
            layer=layer,
            head=head,
            layers=len(self.layers),
            heads=len(found.q),
            causal=self.causal,
            tokens=words.tokens,
            special=self.text.special,
            continues=words.continues,
            follow=words.locate(follow, "--follow"),
            expect=None if expect is None else words.locate(expect, "--expect"),
            q=q.tolist(),
            k=k.tolist(),
            v=v.tolist(),
        )

    def ranking(self, follow: str, to: str) -> list[tuple[int, int, float]]:
        """(layer, head, the weight that one word gives all of another's pieces), largest first."""
        words = self.text.naming(follow, to).words
        query = words.locate(follow, "--follow")
        keys = words.pieces(words.locate(to, "--to"))
        found = [
            (number, head, float(self._checked_weights(*parts)[query, keys].sum()))
            for number, layer in enumerate(self.layers)
            for head, parts in enumerate(zip(layer.q, layer.k, layer.v, layer.weights, strict=True))
        ]
        return sorted(found, key=lambda entry: -entry[2])

    def _checked_weights(self, q: Array, k: Array, v: Array, reported: Array) -> Array:
        weights = attention(q, k, v, causal=self.causal).weights
        gap = np.abs(weights - reported).max()
        if not gap <= TOLERANCE:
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
