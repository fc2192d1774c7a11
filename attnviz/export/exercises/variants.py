"""Draws the variants of an exercise, so that each has its own answer and fails every mistake.

Numbers are drawn from the seed, the exercise is worked on them, and they are thrown away unless
they qualify. Small whole numbers give only so many answers, so later variants get halves or tenths.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import NamedTuple

from attnviz.core import Array
from attnviz.core.draws import draw_integers
from attnviz.errors import InputError
from attnviz.export.exercises.exercise import Exercise, Marked, NotByHand
from attnviz.export.exercises.marking import Key, key_for, merit
from attnviz.notation.conventions import Conventions
from attnviz.notation.rich import plain


class Stage(NamedTuple):
    """The kind of numbers that are drawn, and how far the answers must differ."""

    parts: int = 1  # 1 for whole numbers, 2 for halves and 10 for tenths
    stretch: int = 1  # how many times wider than usual their range is
    apart: bool = True  # whether another variant's answer must fail, and not merely differ


STAGES = (
    *(Stage(parts) for parts in (1, 2, 10)),
    *(Stage(10, stretch, apart=False) for stretch in (1, 2, 4, 8, 16)),
)
# A stage is used up when this many draws in a row repeat an answer, or fail for any reason.
MOST_REPEATS, MOST_FAILURES = 40, 2000


@dataclass
class Draw:
    """The source of numbers for one attempt at a variant. Each call gives a new table."""

    seed: int
    exercise: str
    attempt: int
    stage: Stage
    calls: int = 0

    def whole(self, *shape: int, low: int = -1, high: int = 2, name: str = "") -> Array:
        """Draw whole numbers from `low` to `high`. A `name` picks their stream of the seed."""
        self.calls += 1
        name = f"{self.attempt}.{name}" if name else f"{self.exercise}.{self.attempt}.{self.calls}"
        return draw_integers(self.seed, name, shape, low, high)

    def fine(self, *shape: int, low: int = -1, high: int = 2, name: str = "") -> Array:
        """Draw as `whole` does at first, and halves or tenths once whole numbers are used up."""
        steps = self.stage.parts * self.stage.stretch
        return self.whole(*shape, low=low * steps, high=high * steps, name=name) / self.stage.parts

    def number(self, low: int, high: int) -> int:
        return int(self.whole(1, low=low, high=high)[0])


Fill = Callable[[Exercise], None]  # writes an exercise's tables, steps and results into it
Recipe = Callable[[Draw], Fill]  # it may raise NotByHand to turn its numbers down


def variants_of(
    blank: Callable[[], Exercise], recipe: Recipe, seed: int, decimals: Sequence[int]
) -> Iterator[Exercise]:
    """Give one variant after another. Each is the same however many more are asked for.

    `decimals` are the numbers of decimals that its questions may ask a student to keep.
    """
    name, attempts = blank().name, count()
    earlier: list[list[Key]] = []  # for each variant, a key for each of its questions
    for stage in STAGES:
        repeats = failures = 0
        while repeats < MOST_REPEATS and failures < MOST_FAILURES:
            failures += 1
            try:
                fill = recipe(Draw(seed, name, next(attempts), stage))
                with Conventions().in_force():  # so that `decimals` changes nobody's numbers
                    fill(trial := blank())
            except NotByHand:
                continue
            sound = [_sound_keys(marked, decimals) for marked in trial.marked]
            if not all(sound):
                continue
            new = [
                [key for key in keys if _is_new(key, [it[question] for it in earlier], stage)]
                for question, keys in enumerate(sound)
            ]
            if not all(new):
                repeats += 1
                continue
            repeats = failures = 0
            earlier.append([max(keys, key=merit) for keys in new])
            fill(variant := blank())
            asked = zip(variant.marked, earlier[-1], strict=True)
            variant.marked = [marked._replace(chosen=key) for marked, key in asked]
            yield variant
    raise InputError(
        f"--variants: “{plain(blank().title)}” has only {len(earlier)} different answers with "
        "this seed. Ask for no more variants than that, or try another seed."
    )


def _sound_keys(marked: Marked, decimals: Sequence[int]) -> list[Key]:
    """List the ways to ask for an entry of the result so that every usual mistake fails."""
    choices = product(range(len(marked.result)), decimals)
    keys = (key_for(marked.result, marked.mistakes, place, kept) for place, kept in choices)
    return [key for key in keys if key.is_tight and len(key.refused) == len(marked.mistakes)]


def _is_new(key: Key, others: Sequence[Key], stage: Stage) -> bool:
    if not stage.apart:
        return all(key.answer != other.answer for other in others)
    return all(abs(key.answer - other.answer) > key.tolerance + other.tolerance for other in others)
