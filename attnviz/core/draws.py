"""Everything random. A seed must give the same numbers on every machine and in every release."""

import hashlib
import json
import math
from functools import lru_cache

import numpy as np

from attnviz.core.arrays import Array, frozen
from attnviz.core.heads import Head, attention
from attnviz.core.weights import softmax

DECIMALS = 2  # drawn tables are rounded, so that what is shown is what is computed with
SPREAD_BATCHES, SPREAD_BATCH = 20, 1000
SAMPLED_HEADS = 9


def _stream(seed: int, *name: str) -> np.random.RandomState:
    """Make a random generator that depends only on the seed and a name.

    It is a RandomState, because NumPy promises the same numbers in every version only for that.
    """
    digest = hashlib.sha256(json.dumps([seed, *name]).encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))


def _rounded(values: Array) -> Array:
    return frozen(values.round(DECIMALS) + 0.0)  # adding 0 turns −0 into 0


def draw_embedding(seed: int, section: str, word: str, d_model: int) -> Array:
    """Draw a word's embedding from N(0, 1): [d_model]."""
    return _rounded(_stream(seed, section, "embedding", word).standard_normal(d_model))


def draw_matrix(seed: int, section: str, name: str, shape: tuple[int, int]) -> Array:
    """Draw a projection matrix, whose entries have variance 1 / d_model: [d_model, width]."""
    entries = _stream(seed, section, "matrix", name).standard_normal(shape)
    return _rounded(entries / math.sqrt(shape[0]))


def draw_integers(seed: int, name: str, shape: tuple[int, ...], low: int, high: int) -> Array:
    """Whole numbers from low to high, both included."""
    return frozen(_stream(seed, "integers", name).randint(low, high + 1, shape, dtype=np.int64))


def draw_rolls(seed: int, count: int) -> Array:
    """Numbers between 0 and 1, one for each token that is to be sampled: [count]."""
    return frozen(_stream(seed, "rolls").random_sample(count))


def draw_shuffle(seed: int, n: int) -> list[int]:
    """An order of 0 … n − 1 that is one cycle, so that nothing stays in place when n > 1."""
    cycle = _stream(seed, "shuffle").permutation(n)
    return [int(index) for index in np.roll(cycle, 1)[np.argsort(cycle)]]


@lru_cache(maxsize=8)  # the editor plays a chapter again for each change
def sample_spread(seed: int, d_k: int) -> tuple[Array, Array]:
    """Draw dot products of random N(0, 1) vectors, both unscaled and divided by √d_k."""
    stream = _stream(seed, "spread", str(d_k))
    pairs = (stream.standard_normal((2, SPREAD_BATCH, d_k)) for _ in range(SPREAD_BATCHES))
    products = np.concatenate([np.vecdot(q, k) for q, k in pairs])
    return frozen(products), frozen(products / math.sqrt(d_k))


def sample_head(seed: int, d_k: int, keys: int) -> Head:
    """Draw a typical head of one query and some keys, all with N(0, 1) entries.

    Several are drawn, and the one whose largest unscaled weight is the median is returned.
    """
    draws = _stream(seed, "row", str(d_k)).standard_normal((SAMPLED_HEADS, 3, keys, d_k))
    heads = (attention(q[0], k, v) for q, k, v in draws)
    return sorted(heads, key=lambda head: softmax(head.scores).max())[SAMPLED_HEADS // 2]
