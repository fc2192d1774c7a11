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
# More pairs that are related as the first two words of an analogy are. They are drawn beside it.
SIMILAR = {
    ("France", "Paris"): (
        ("Egypt", "Cairo"),
        ("Russia", "Moscow"),
        ("Ireland", "Dublin"),
        ("China", "Beijing"),
        ("Italy", "Rome"),
        ("Thailand", "Bangkok"),
        ("Iran", "Tehran"),
    )
}
NEAREST = 5
DECIMALS = 4


def cosines_with(table: Array, vector: Array) -> Array:
    """Each row's cosine with a vector. A row of zeros gets 0."""
    lengths: Array = np.sqrt(np.vecdot(table, table)) * np.linalg.norm(vector)
    return frozen(table @ vector / np.where(lengths > 0, lengths, 1)).clip(-1, 1)


def measure_analogy(
    table: Array,
    ids: Sequence[int],
    token: Callable[[int], str],
    similar: Sequence[Sequence[int]] = (),
) -> Analogy:
    """Take the step between the first two rows from the third, and see which rows are near.

    `similar` has other pairs of rows that are related as the first two are.
    """
    start, end, other = table[list(ids[:3])]
    landing = other + end - start
    cosines = cosines_with(table, landing)
    everything = likeliest_first(cosines)
    ranking = [row for row in everything if row not in ids[:3]]
    axes = _plane_for(table[np.array([ids[:2], *similar])], other)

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
        similar=[(point(first), point(second)) for first, second in similar],
    )


def _plane_for(pairs: Array, other: Array) -> Array:
    """Two axes, as columns: along the pairs' mean step, and across it where their starts spread.

    The analogy's expected answer has no say in them, so the picture does not flatter it.
    """
    step = (pairs[:, 1] - pairs[:, 0]).mean(axis=0)
    along = step / (np.linalg.norm(step) or 1)
    starts = np.vstack([pairs[:, 0], other])
    starts = starts - starts.mean(axis=0)
    across = np.linalg.svd(starts - np.outer(starts @ along, along), full_matrices=False).Vh[0]
    upwards = 1 if (other - pairs[0, 0]) @ across >= 0 else -1
    return np.column_stack([along, upwards * across])
