"""Finding the heads that copy, from a model's patterns [blocks, heads, n, n]."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import Array, draw_shuffle
from attnviz.lesson.measured.inspection import STRONG, Look

DECIMALS = 4
MOST_SUSPECTS = 64  # since the model is run again for each


def find_copy(tokens: Sequence[str], answer: str) -> int | None:
    """Where the answer already stands, preferring a copy that follows the same tokens as it does.

    The first token is passed over, since heads with nothing to find rest their weight on it.
    """
    bare = [token.lstrip(" ") for token in tokens]

    def shared(place: int) -> int:
        pairs = zip(reversed(bare[:place]), reversed(bare), strict=False)
        return next((count for count, (one, other) in enumerate(pairs) if one != other), place)

    places = [place for place in range(1, len(tokens) - 1) if tokens[place] == answer]
    return max(places, key=shared, default=None)


def find_suspects(patterns: Array, copied: int | None) -> list[Look]:
    """The heads in which the last token looks at the copy, or else at the token most looked at."""
    last = patterns[:, :, -1]
    if last.shape[-1] < 3:
        return []
    to = copied or 1 + int(last[..., 1:-1].max(axis=(0, 1)).argmax())
    best, *others = _strongest_first(last[..., to], to)
    return [best, *(look for look in others if look.weight >= STRONG)][:MOST_SUSPECTS]


def find_previous_head(patterns: Array, head: Look) -> Look | None:
    """The head of an earlier block in which tokens look most at the token just before them."""
    if head.layer == 0:
        return None
    before = patterns[: head.layer].diagonal(-1, axis1=2, axis2=3)
    # The second token is left out: the one before it is the first, which most heads look at.
    return _strongest_first(before[..., 1:].mean(axis=-1), head.to - 1)[0]


def draw_control(suspects: Sequence[Look], heads: int, seed: int) -> list[tuple[int, int]]:
    """As many other heads from the suspects' blocks, or none if those have too few."""
    taken = {(look.layer, look.head) for look in suspects}
    blocks = sorted({look.layer for look in suspects})
    free = [(it, head) for it in blocks for head in range(heads) if (it, head) not in taken]
    if len(free) < len(suspects):
        return []
    return sorted(free[index] for index in draw_shuffle(seed, len(free))[: len(suspects)])


def _strongest_first(weights: Array, to: int) -> list[Look]:
    looks = (
        Look(int(block), int(head), to, round(float(weight), DECIMALS))
        for (block, head), weight in np.ndenumerate(weights)
    )
    return sorted(looks, key=lambda look: -look.weight)
