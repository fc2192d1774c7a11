"""Says which numbers to draw for each exercise that differs from one student to the next."""

from functools import partial

import numpy as np

from attnviz.core.layers import MLP
from attnviz.export.exercises import attention, block
from attnviz.export.exercises.attention import Rules
from attnviz.export.exercises.small_head import small_head
from attnviz.export.exercises.variants import Draw, Fill, Recipe
from attnviz.lesson.model import Lesson

SHARES = (0.5, 0.3, 0.2)


def recipes_for(lesson: Lesson) -> dict[str, Recipe]:
    """Give a recipe for the opening head, and one for each chapter that has an exercise.

    Of two tables that are multiplied, only one is drawn `fine`, which keeps the products short.
    """
    walkthrough, settings, cross = (
        lesson.source_of(name).sections[name] for name in ("walkthrough", "block", "cross")
    )
    scale = walkthrough.scale
    words = list(settings.embeddings)[:3]
    words = words if len(words) == 3 else ["a", "b", "c"]

    def mlp(draw: Draw) -> Fill:
        # What goes into the activation stays whole, so that the printed table of Φ covers it.
        up, down = (
            (draw.whole(2, 3, high=1), draw.whole(3, high=1)),
            (draw.fine(3, 2), draw.fine(2)),
        )
        layer = MLP(*up, *down, settings.activation)
        return partial(block.mlp, x=draw.whole(2, high=1), layer=layer)

    return {
        "head": lambda draw: partial(attention.whole_head, run=small_head(walkthrough, draw)),
        "vectors": lambda draw: partial(
            attention.positions, embedding=draw.fine(4), place=draw.number(1, 9)
        ),
        "update": lambda draw: partial(
            attention.update,
            x=draw.fine(2),
            weights=np.roll(SHARES, draw.number(0, 2)),
            v=draw.fine(3, 2),
        ),
        "mask": lambda draw: partial(
            attention.from_query, rules=Rules(scale, seen=3), q=draw.fine(2), k=draw.whole(4, 2)
        ),
        "sharpness": lambda draw: partial(
            attention.from_query,
            rules=Rules(scale, draw.number(2, 3)),
            q=draw.fine(2),
            k=draw.whole(3, 2),
        ),
        "projection": lambda draw: partial(
            block.projection, outputs=draw.fine(2, 2), w_o=draw.whole(4, 4)
        ),
        "residual": lambda draw: partial(
            block.residual,
            x=draw.fine(4, high=3),
            attended=draw.fine(4),
            added=draw.fine(4),
            norm=settings.norm,
        ),
        "norm": lambda draw: partial(block.norm, x=draw.fine(4, low=-3, high=6)),
        "mlp": mlp,
        "predict": lambda draw: partial(
            block.predict, x=draw.fine(2), embeddings=draw.whole(3, 2), vocabulary=words
        ),
        "generate": lambda draw: partial(
            block.generate,
            logits=np.round(draw.fine(3, low=-3, high=6) / 2, 1),
            vocabulary=words,
            temperature=(0.5, 2)[draw.number(0, 1)],
        ),
        "rope": lambda draw: partial(
            block.rope,
            q=draw.fine(2),
            k=draw.whole(2),
            places=(draw.number(3, 6), draw.number(1, 2)),
        ),
        "cross": lambda draw: partial(
            attention.from_query,
            rules=Rules(cross[0].scale),
            q=draw.fine(2),
            k=draw.whole(3, 2),
            v=draw.whole(3, 2),
        ),
    }
