"""The head that opens each sheet: a few of the walkthrough's words, with small whole numbers.

A seed must give the same heads in every release, since their sheets are in students' hands.
"""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from attnviz.core.draws import draw_integers
from attnviz.lesson.model import Passage
from attnviz.lesson.trace import Run, trace_passage

WORDS, WIDTH = 3, 2
ENTRIES = (-1, 2)
LARGEST_SCORE = 3  # so that no weight rounds away to nothing


def small_heads(walkthrough: Passage, seed: int, variants: int) -> list[Run]:
    """All different. Sheet 3 is the same however many sheets are asked for."""
    return list(islice(_distinct(walkthrough, seed), variants))


def _distinct(walkthrough: Passage, seed: int) -> Iterator[Run]:
    seen = set()
    for attempt in count():
        run = _draw(walkthrough, seed, attempt)
        answer = run.head.scores[run.follow].tobytes() + run.head.v.tobytes() + run.x.tobytes()
        if _is_instructive(run) and answer not in seen:
            seen.add(answer)
            yield run


def _draw(walkthrough: Passage, seed: int, attempt: int) -> Run:
    first = max(0, min(walkthrough.follow - 1, len(walkthrough.tokens) - WORDS))
    tokens = walkthrough.tokens[first : first + WORDS]
    places = [str(place) for place in range(len(tokens))]
    x = draw_integers(seed, f"{attempt}.x", (len(tokens), WIDTH), *ENTRIES)
    matrices = draw_integers(seed, f"{attempt}.w", (3, WIDTH, WIDTH), *ENTRIES)
    passage = Passage(
        tokens=tokens,
        follow=walkthrough.follow - first,
        entries=places,
        embeddings=dict(zip(places, x.tolist(), strict=True)),
        ids=[None] * len(tokens),
        heads=[dict(zip(("w_q", "w_k", "w_v"), matrices.tolist(), strict=True))],
        positions="none",
        causal=False,
        sharpness=1.0,
        scale=walkthrough.scale,
        drawn_words=places,
        drawn_matrices=[["w_q", "w_k", "w_v"]],
    )
    return trace_passage(passage)


def _is_instructive(run: Run) -> bool:
    """No row is zero, no two words are alike, and mixing up two matrices would show."""
    head, matrices = run.head, run.projections[0]
    scores = head.scores[run.follow]
    return bool(
        np.abs(scores).max() <= LARGEST_SCORE
        and all(rows.any(axis=1).all() for rows in (run.x, head.q, head.k, head.v))
        and all(len(np.unique(rows, axis=0)) == len(rows) for rows in (scores, head.v, matrices))
    )
