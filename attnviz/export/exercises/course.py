"""Which exercises a lesson gets, and the numbers that each is set on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np

from attnviz.builtin import parts_in_play
from attnviz.core import Array, layer_norm
from attnviz.core.draws import draw_integers
from attnviz.core.layers import MLP
from attnviz.export.exercises import attention, block
from attnviz.export.exercises.attention import Rules
from attnviz.export.exercises.exercise import NOTATION, Exercise, NotByHand, decimals
from attnviz.export.exercises.small_heads import small_heads
from attnviz.lesson.block import trace_block
from attnviz.lesson.cross import trace_cross
from attnviz.lesson.model import Lesson
from attnviz.lesson.trace import trace_passage
from attnviz.notation.conventions import Conventions
from attnviz.notation.rich import plain
from attnviz.script.entries import COMMON, section_script

CANDIDATES = 4  # next words, in an exercise
SHARES = (0.5, 0.3, 0.2)
Fill = Callable[[Exercise], None]


@dataclass(frozen=True)
class Course:
    heads: list[Exercise]  # one for each variant
    drawn: list[list[Exercise]]  # for each variant, one for each of these chapters
    own: list[Exercise]  # on the lesson's own numbers, and so the same for everyone


def course_of(lesson: Lesson, variants: int, notify: Callable[[str], None]) -> Course:
    """Call it with the lesson's conventions in force. Variant 3 is the same however many follow."""
    entries = section_script(COMMON, lesson.script) | section_script("worksheet", lesson.script)

    def made(name: str, fill: Fill, **values: Any) -> Exercise:
        fill(sheet := Exercise(name, entries, values))
        return sheet

    def varied(name: str, recipe: Callable[["Draw"], Fill]) -> Iterator[Exercise]:
        seen = set()
        for attempt in count():
            fill = recipe(Draw(lesson.seed, f"{name}.{attempt}"))
            try:
                with Conventions().in_force():  # so that `decimals` changes nobody's numbers
                    trial = made(name, fill, own=False)
            except NotByHand:
                continue
            numbers = repr([[given.rows for given in trial.given], trial.values])
            if numbers not in seen and _shows_every_mistake(trial):
                seen.add(numbers)
                yield made(name, fill, own=False)

    topics, own = _topics(lesson), []
    for name, fill in _own_numbers(lesson).items():
        if name in topics:
            try:
                own.append(_markable(made(name, fill, own=True)))
            except NotByHand as reason:
                title = plain(Exercise(name, entries).title)
                notify(f"“{title}” is not set on this lesson's own numbers: {reason}.")
    runs, recipes = small_heads(lesson.walkthrough, lesson.seed, variants), _recipes(lesson)
    series = [
        [*islice(varied(name, recipes[name]), variants)] for name in topics if name in recipes
    ]
    return Course(
        heads=[made("head", partial(attention.whole_head, run=run)) for run in runs],
        drawn=[[each[variant] for each in series] for variant in range(variants)],
        own=own,
    )


def _topics(lesson: Lesson) -> list[str]:
    """An exercise has the name of its chapter."""
    names = [chapter.name for chapter in lesson.chapters if not chapter.is_own]
    if "vectors" in names and lesson.walkthrough.positions == "none":
        names.remove("vectors")
    if "walkthrough" in parts_in_play(lesson.chapters):
        names = ["walkthrough", *names, *["mask"] * lesson.walkthrough.causal]
    return list(dict.fromkeys(names))


def _shows_every_mistake(sheet: Exercise) -> bool:
    keys = ((marked.key(NOTATION.decimals), marked.mistakes) for marked in sheet.marked)
    return all(
        key.is_tight and key.decimals == NOTATION.decimals and len(key.refused) == len(mistakes)
        for key, mistakes in keys
    )


def _markable(sheet: Exercise) -> Exercise:
    if not all(marked.key(decimals()).is_tight for marked in sheet.marked):
        raise NotByHand("rounding on the way would move the answer too far")
    return sheet


def _own_numbers(lesson: Lesson) -> dict[str, Fill]:
    """Of the word that the lesson follows, but the next word is that after the last."""
    it = trace_block(lesson.sections["block"])
    row, is_pre = it.follow, it.passage.norm == "pre"
    likeliest = np.sort(np.argsort(-it.logits[-1], kind="stable")[:CANDIDATES])
    return {
        "walkthrough": partial(attention.own_head, run=trace_passage(lesson.walkthrough)),
        "projection": partial(
            block.projection,
            outputs=np.array([head.output[row] for head in it.heads]),
            w_o=it.model.w_o,
        ),
        "residual": partial(
            block.residual,
            x=it.x[row],
            attended=it.attended[row],
            added=it.added[row],
            norm=it.passage.norm,
        ),
        "norm": partial(block.norm, x=(it.x if is_pre else it.x + it.attended)[row]),
        "mlp": partial(block.mlp, x=it.mlp_input[row], layer=it.model.mlp),
        "predict": partial(
            block.predict,
            x=layer_norm(it.output[-1]) if is_pre else it.output[-1],
            embeddings=it.model.embeddings[likeliest],
            vocabulary=[it.vocabulary[word] for word in likeliest],
        ),
        "cross": partial(attention.cross, run=trace_cross(*lesson.sections["cross"])),
    }


@dataclass
class Draw:
    """Small whole numbers, and others at each call."""

    seed: int
    name: str
    calls: int = 0

    def __call__(self, *shape: int, low: int = -1, high: int = 2) -> Array:
        self.calls += 1
        return draw_integers(self.seed, f"{self.name}.{self.calls}", shape, low, high)

    def number(self, low: int, high: int) -> int:
        return int(self(1, low=low, high=high)[0])


def _recipes(lesson: Lesson) -> dict[str, Callable[[Draw], Fill]]:
    scale, settings = lesson.walkthrough.scale, lesson.sections["block"]
    words = list(settings.embeddings)[:3]
    words = words if len(words) == 3 else ["a", "b", "c"]

    def mlp(draw: Draw) -> Fill:
        up, down = (draw(2, 3, high=1), draw(3, high=1)), (draw(3, 2), draw(2))
        return partial(block.mlp, x=draw(2, high=1), layer=MLP(*up, *down, settings.activation))

    return {
        "vectors": lambda draw: partial(
            attention.positions, embedding=draw(4), place=draw.number(1, 9)
        ),
        "update": lambda draw: partial(
            attention.update, x=draw(2), weights=np.roll(SHARES, draw.number(0, 2)), v=draw(3, 2)
        ),
        "mask": lambda draw: partial(
            attention.from_query, rules=Rules(scale, seen=3), q=draw(2), k=draw(4, 2)
        ),
        "sharpness": lambda draw: partial(
            attention.from_query, rules=Rules(scale, draw.number(2, 3)), q=draw(2), k=draw(3, 2)
        ),
        "projection": lambda draw: partial(block.projection, outputs=draw(2, 2), w_o=draw(4, 4)),
        "residual": lambda draw: partial(
            block.residual, x=draw(4, high=3), attended=draw(4), added=draw(4), norm=settings.norm
        ),
        "norm": lambda draw: partial(block.norm, x=draw(4, low=-3, high=6)),
        "mlp": mlp,
        "predict": lambda draw: partial(
            block.predict, x=draw(2), embeddings=draw(3, 2), vocabulary=words
        ),
        "generate": lambda draw: partial(
            block.generate,
            logits=draw(3, low=-3, high=6) / 2,
            vocabulary=words,
            temperature=(0.5, 2)[draw.number(0, 1)],
        ),
        "rope": lambda draw: partial(
            block.rope, q=draw(2), k=draw(2), places=(draw.number(3, 6), draw.number(1, 2))
        ),
        "cross": lambda draw: partial(
            attention.from_query,
            rules=Rules(lesson.sections["cross"][0].scale),
            q=draw(2),
            k=draw(3, 2),
            v=draw(3, 2),
        ),
    }
