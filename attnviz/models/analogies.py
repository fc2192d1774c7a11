"""Trying word analogies on a real model's table of embeddings."""

from collections.abc import Callable, Sequence

import numpy as np

from attnviz.core.arrays import Array, frozen
from attnviz.core.next_token import likeliest_first
from attnviz.lesson.measured.inspection import Analogy, Point

# The step from the first word to the second ought to take the third to the fourth. Some of
# these usually fail, since the lesson shows a failure too.
ANALOGIES = (
    ("France", "Paris", "Japan", "Tokyo"),
    ("France", "Paris", "Australia", "Canberra"),
    ("man", "king", "woman", "queen"),
    ("walk", "walked", "go", "went"),
    ("good", "better", "bad", "worse"),
    ("dog", "puppy", "cat", "kitten"),
    ("cow", "milk", "bee", "honey"),
    ("hand", "glove", "foot", "sock"),
    ("hot", "cold", "tall", "short"),
)
NEAREST = 5
DECIMALS = 4


def cosines_with(table: Array, vector: Array) -> Array:
    """Each row's cosine with a vector. A row of zeros gets 0."""
    lengths: Array = np.sqrt(np.vecdot(table, table)) * np.linalg.norm(vector)
    return frozen(table @ vector / np.where(lengths > 0, lengths, 1)).clip(-1, 1)


def measure_analogy(table: Array, ids: Sequence[int], token: Callable[[int], str]) -> Analogy:
    """Take the step between the first two rows from the third, and see which rows are near."""
    start, end, other = table[list(ids[:3])]
    landing = other + end - start
    cosines = cosines_with(table, landing)
    everything = likeliest_first(cosines)
    ranking = [row for row in everything if row not in ids[:3]]
    axes, triangle = np.linalg.qr(np.stack([end - start, other - start], axis=1))
    axes = axes * np.sign(triangle.diagonal())  # the step goes right, and `other` is above it

    def point(row: int) -> Point:
        place = (table[row] - start) @ axes
        off = float(np.linalg.norm(table[row] - start - axes @ place))
        x, y, off, cosine = (round(float(it), DECIMALS) + 0.0 for it in (*place, off, cosines[row]))
        return Point(token=token(row), x=x, y=y, off=off, cosine=cosine)

    return Analogy(
        start=point(ids[0]),
        end=point(ids[1]),
        other=point(ids[2]),
        expected=point(ids[3]),
        expected_rank=ranking.index(ids[3]) + 1,
        nearest=[point(row) for row in ranking[:NEAREST]],
        nearest_of_all=token(everything[0]),
    )
