"""Chooses the exercises that a lesson gets, and sets each on drawn numbers or on its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from attnviz.builtin import sections_in_play
from attnviz.export.exercises import attention, block
from attnviz.export.exercises.exercise import Exercise, NotByHand, decimals
from attnviz.export.exercises.recipes import recipes_for
from attnviz.export.exercises.variants import Fill, variants_of
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.computed.block import trace_block
from attnviz.lesson.computed.cross import trace_cross
from attnviz.lesson.model import Lesson
from attnviz.notation.rich import plain
from attnviz.script.entries import COMMON, section_script

CANDIDATES = 4  # how many next words an exercise offers


@dataclass(frozen=True)
class Course:
    """All of a lesson's exercises."""

    heads: list[Exercise]  # the opening exercise of each variant
    drawn: list[list[Exercise]]  # for each variant, an exercise for each chapter that has one
    own: list[Exercise]  # on the lesson's own numbers, and so the same for everyone


def course_of(lesson: Lesson, variants: int, notify: Callable[[str], None]) -> Course:
    """Set the exercises for so many students. Call it with the lesson's conventions in force."""
    entries = section_script(COMMON, lesson.script) | section_script("worksheet", lesson.script)
    topics, recipes = _topics(lesson), recipes_for(lesson)

    def blank(name: str, *, own: bool = False) -> Exercise:
        return Exercise(name, entries, {"own": own})

    own = []
    for name in _own_numbers(lesson):
        if name in topics:
            fill = _own_numbers(lesson.source_of(name))[name]  # a part may have other numbers
            exercise = blank(name, own=True)
            try:
                fill(exercise)
                own.append(_markable(exercise))
            except NotByHand as reason:
                title = plain(exercise.title)
                notify(f"“{title}” is not set on this lesson's own numbers: {reason}.")

    def drawn(name: str, *kept: int) -> list[Exercise]:
        every = variants_of(partial(blank, name), recipes[name], lesson.seed, kept)
        return list(islice(every, variants))

    # The head has the most steps for rounding to add up in, so it may need a fourth decimal.
    heads, further = drawn("head", 3, 4), [drawn(name, 3) for name in topics if name in recipes]
    return Course(heads, [[each[variant] for each in further] for variant in range(variants)], own)


def _topics(lesson: Lesson) -> list[str]:
    """List the chapters that may have an exercise, which takes its chapter's name."""
    names = [chapter.name for chapter in lesson.chapters if not chapter.is_own]
    if "vectors" in names and lesson.source_of("vectors").walkthrough.positions == "none":
        names.remove("vectors")
    if "walkthrough" in sections_in_play(lesson.chapters):
        is_masked = lesson.source_of("walkthrough").walkthrough.causal
        names = ["walkthrough", *names, *["mask"] * is_masked]
    return list(dict.fromkeys(names))


def _markable(sheet: Exercise) -> Exercise:
    if not all(marked.key(decimals()).is_tight for marked in sheet.marked):
        raise NotByHand("rounding on the way would move the answer too far")
    return sheet


def _own_numbers(lesson: Lesson) -> dict[str, Fill]:
    """Give the exercises on the lesson's own numbers.

    They work on the followed word, except for `predict`, which needs the last word.
    """
    it = trace_block(lesson.sections["block"])
    row, is_pre, last = it.follow, it.passage.norm == "pre", it.layers[-1].output[-1]
    likeliest = np.sort(np.argsort(-it.logits[-1], kind="stable")[:CANDIDATES])
    return {
        "walkthrough": partial(attention.own_head, run=trace_passage(lesson.walkthrough)),
        "projection": partial(
            block.projection,
            outputs=np.array([head.output[row] for head in it.heads]),
            w_o=it.weights.w_o,
            b_o=it.weights.b_o,
        ),
        "residual": partial(
            block.residual,
            x=it.x[row],
            attended=it.attended[row],
            added=it.added[row],
            norm=it.passage.norm,
        ),
        "norm": partial(block.norm, x=(it.x if is_pre else it.x + it.attended)[row]),
        "mlp": partial(block.mlp, x=it.mlp_input[row], layer=it.weights.mlp),
        "predict": partial(
            block.predict,
            x=it.model.last_norm(last) if is_pre else last,
            embeddings=it.model.output_vectors[likeliest],
            vocabulary=[it.vocabulary[word] for word in likeliest],
        ),
        "cross": partial(attention.cross, run=trace_cross(*lesson.sections["cross"])),
    }
