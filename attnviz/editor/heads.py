"""Runs the model of the head browser, in a worker that keeps it loaded between requests."""

import re
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from attnviz.errors import InputError
from attnviz.hints import needs_extra

if TYPE_CHECKING:
    from attnviz.models.huggingface import Model
    from attnviz.models.reading import Reading

DECIMALS = 3


def obstacle() -> str:
    """Why no model can be run, or "" if one can."""
    is_installed = find_spec("torch") and find_spec("transformers")
    return "" if is_installed else str(needs_extra("Running a model", "models"))


def weights(model: str, sentence: str) -> dict[str, Any]:
    """Every head's weights between whole words, as `attnviz heads` counts them.

    A word in several pieces asks with its last piece, and receives the sum for all of them.
    """
    reading = _reading(model, sentence)
    words, starts = reading.text.words, reading.text.words.starts()
    lasts = [words.pieces(start)[-1] for start in starts]
    every = np.array([layer.weights for layer in reading.layers])[:, :, lasts]
    # A head with nothing to say puts its weight on a marker, or on a causal model's first word.
    sinks = [n for n, at in enumerate(starts) if at in reading.text.special or reading.causal > at]
    return {
        "words": [words.spelling(start) for start in starts],
        "sinks": sinks,
        "weights": np.add.reduceat(every, starts, axis=-1).round(DECIMALS).tolist(),
    }


def capture(
    model: str, sentence: str, layer: int, head: int, follow: int, expect: int | None
) -> str:
    """The text of one head's capture. `follow` and `expect` are places of words, from 0."""
    reading = _reading(model, sentence)
    words = reading.text.words
    lasts = [words.pieces(start)[-1] for start in words.starts()]
    if max(follow, expect or 0) >= len(lasts):
        raise InputError(f"The sentence has only {len(lasts)} words.")
    captured = reading.capture(layer, head, words.spelling(lasts[follow]))
    expected = None if expect is None else lasts[expect]
    likeliest = _model(model).next_words(reading.text.ids) if captured.causal else []
    return replace(captured, follow=lasts[follow], expect=expected, next=likeliest).to_json()


def file_name(model: str, layer: int, head: int) -> str:
    parts = re.findall(r"[^\W_]+", Path(model).name)[:6]
    return "-".join([*parts, f"layer{layer}-head{head}.json"])


@lru_cache(maxsize=1)
def _model(name: str) -> "Model":
    from attnviz.models.huggingface import Model

    return Model(name)


@lru_cache(maxsize=1)
def _reading(model: str, sentence: str) -> "Reading":
    return _model(model).read(sentence)
