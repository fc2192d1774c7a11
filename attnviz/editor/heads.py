"""The head browser's model. It lives in a worker, as it is large and takes seconds to load."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from attnviz.errors import InputError, needs_extra

if TYPE_CHECKING:
    from attnviz.models.huggingface import Model
    from attnviz.models.reading import Reading

DECIMALS = 3


def obstacle() -> str:
    is_installed = find_spec("torch") and find_spec("transformers")
    return "" if is_installed else str(needs_extra("The head browser", "models"))


def weights(model: str, sentence: str) -> dict[str, Any]:
    """Between whole words, as `attnviz heads` has them: from a last piece, to all the pieces."""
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
    """`follow` and `expect` count words from 0, as a word may come twice."""
    reading = _reading(model, sentence)
    words = reading.text.words
    lasts = [words.pieces(start)[-1] for start in words.starts()]
    if max(follow, expect or 0) >= len(lasts):
        raise InputError(f"The sentence has only {len(lasts)} words.")
    captured = reading.capture(layer, head, words.spelling(lasts[follow]))
    expected = None if expect is None else lasts[expect]
    likeliest = _model(model).next_words(reading.text.ids) if captured.causal else []
    return replace(captured, follow=lasts[follow], expect=expected, next=likeliest).to_json()


def save(text: str, folder: Path, model: str, layer: int, head: int) -> Path:
    """Under a name that no other file has."""
    stem = "-".join([*re.findall(r"[^\W_]+", Path(model).name)[:6], f"layer{layer}-head{head}"])
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from error
    return path


@lru_cache(maxsize=1)
def _model(name: str) -> "Model":
    from attnviz.models.huggingface import Model

    return Model(name)


@lru_cache(maxsize=1)
def _reading(model: str, sentence: str) -> "Reading":
    return _model(model).read(sentence)
