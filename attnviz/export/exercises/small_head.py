"""Draws the head that opens each sheet: three of the walkthrough's words, with small numbers."""

import numpy as np

from attnviz.export.exercises.exercise import NotByHand
from attnviz.export.exercises.variants import Draw
from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.model import Passage

WORDS, WIDTH = 3, 2
LARGEST_SCORE = 3  # so that no weight rounds away to nothing


def small_head(walkthrough: Passage, draw: Draw) -> Run:
    """Run a drawn head on the words around the followed one.

    A sentence of fewer than three words is filled up with letters. One word alone always gets the
    weight 1, whatever mistake a student makes.
    """
    first = max(0, min(walkthrough.follow - 1, len(walkthrough.tokens) - WORDS))
    words = walkthrough.tokens[first : first + WORDS]
    tokens = [*words, *(letter for letter in "abc" if letter not in words)][:WORDS]
    places = [str(place) for place in range(WORDS)]
    x, matrices = draw.fine(WORDS, WIDTH, name="x"), draw.whole(3, WIDTH, WIDTH, name="w")
    passage = Passage(
        tokens=tokens,
        follow=walkthrough.follow - first,
        entries=places,
        embeddings=dict(zip(places, x.tolist(), strict=True)),
        ids=[None] * WORDS,
        heads=[dict(zip(("w_q", "w_k", "w_v"), matrices.tolist(), strict=True))],
        positions="none",
        causal=False,
        sharpness=1.0,
        scale=walkthrough.scale,
        drawn_words=places,
        drawn_matrices=[["w_q", "w_k", "w_v"]],
    )
    run = trace_passage(passage)
    if not _is_instructive(run):
        raise NotByHand("its scores are too large, or some of its rows are zero or alike")
    return run


def _is_instructive(run: Run) -> bool:
    """Say whether the scores are small, no row is zero, and no two words or matrices are alike."""
    head, matrices = run.head, run.projections[0]
    scores = head.scores[run.follow]
    return bool(
        np.abs(scores).max() <= LARGEST_SCORE
        and all(rows.any(axis=1).all() for rows in (run.x, head.q, head.k, head.v))
        and all(len(np.unique(rows, axis=0)) == len(rows) for rows in (scores, head.v, matrices))
    )
