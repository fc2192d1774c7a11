"""Says which numbers to draw for each exercise that differs from one student to the next."""

from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.core.layers import MLP
from attnviz.export.exercises import attention, block, gpt
from attnviz.export.exercises.attention import Rules
from attnviz.export.exercises.small_head import small_head
from attnviz.export.exercises.variants import Draw, Fill, Recipe
from attnviz.lesson.model import Lesson

SHARES = (0.5, 0.3, 0.2)
# Authored: words that share many pairs of letters, and words that might come next.
RELATED_WORDS = (
    "low",
    "lower",
    "lowest",
    "slow",
    "slower",
    "new",
    "newer",
    "newest",
    "west",
    "owe",
)
NEXT_WORDS = ("cat", "dog", "bird", "fish", "fox")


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
        layer = MLP(*up, *down, settings.activation.removesuffix("_tanh"))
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
        "tokens": _tokens,
        "loss": lambda draw: partial(
            gpt.loss,
            chances=np.array([_chances(draw, 3, coarsest=10) for _ in range(3)]),
            vocabulary=NEXT_WORDS[:3],
            truths=_shuffled(draw, 3),
        ),
        "sampling": lambda draw: partial(
            gpt.sampling,
            chances=_chances(draw, len(NEXT_WORDS), coarsest=50),
            vocabulary=NEXT_WORDS,
            p=draw.number(6, 9) / 10,
        ),
    }


def _tokens(draw: Draw) -> Fill:
    """Five of the related words, and how often each occurs. Later variants have longer texts."""
    order = _shuffled(draw, len(RELATED_WORDS))
    counts = draw.whole(5, low=1, high=min(99, 9 * draw.stage.parts * draw.stage.stretch))
    words = [RELATED_WORDS[place] for place in sorted(order[:5])]
    return partial(gpt.tokens, vocabulary=words, counts=counts)


def _shuffled(draw: Draw, count: int) -> list[int]:
    return list(np.argsort(draw.whole(count, low=0, high=999), kind="stable").tolist())


def _chances(draw: Draw, count: int, coarsest: int) -> Array:
    """Draw chances that are above 0 and sum to 1, in steps of 1 / `coarsest` or finer."""
    units = coarsest if draw.stage.parts == 1 else 100 if draw.stage.stretch == 1 else 1000
    cuts = np.sort(draw.whole(count - 1, low=0, high=units - count))
    return (np.diff(cuts, prepend=0, append=units - count) + 1) / units
