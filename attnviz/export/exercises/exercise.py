"""One exercise, as it is put together: givens, steps and the results that are marked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.export.exercises.marking import Key, best_key, key_for
from attnviz.export.exercises.rounding import Worked
from attnviz.notation.conventions import conventions
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Rich, rich, token
from attnviz.script.wording import Wording

NOTATION = Notation(3, short=True)
UNROUNDED = Notation(6, short=True)  # for chances, which must add up to 1 whatever `decimals` is
LONGEST_WORD = 20  # characters; more would leave no room for the working
MOST_COLUMNS = 8
LARGEST_ENTRY = 100  # from here up, a figure has fewer decimals

Line = tuple[Content, Content]  # what is asked for, and its working


class NotByHand(Exception):
    """These numbers do not suit an exercise on paper. The message says why."""


class Given(NamedTuple):
    name: Rich
    words: Sequence[Content]  # beside its rows, if they have any
    rows: list[list[str]]


class WorkedStep(NamedTuple):
    task: Rich
    lines: list[Line]


class Marked(NamedTuple):
    """A row of results, of which a numeric question asks for one."""

    name: str
    result: Worked
    words: Sequence[Content]  # for each of them, unless they go by number
    mistakes: Mapping[str, Array]  # what each of the usual ones would give
    chosen: Key | None = None  # if the numbers were drawn: the key that they were drawn to suit

    def key(self, decimals: int) -> Key:
        """Say what to ask for and how to mark it, in a lesson that prints so many decimals."""
        if self.chosen is None:
            return best_key(self.result, self.mistakes, decimals)
        # Fewer decimals than it was drawn for would let mistakes and others' answers pass.
        decimals = max(decimals, self.chosen.decimals)
        return key_for(self.result, self.mistakes, self.chosen.place, decimals)


@dataclass
class Exercise:
    """One exercise. Its title and task are the labels `NAME_title` and `NAME_task`."""

    name: str
    entries: Mapping[str, Any]
    values: dict[str, Content] = field(default_factory=dict)  # for the wording
    given: list[Given] = field(default_factory=list)
    steps: list[WorkedStep] = field(default_factory=list)
    marked: list[Marked] = field(default_factory=list)

    def label(self, name: str, **values: Content) -> Rich:
        return Wording(self.entries, {"decimals": decimals(), **self.values, **values})(name)

    @property
    def title(self) -> Rich:
        return self.label(f"{self.name}_title")

    def task(self, **values: Content) -> Rich:
        return self.label("task" if self.name == "head" else f"{self.name}_task", **values)

    def give(
        self,
        name: str,
        table: ArrayLike,
        role: str = "ink",
        words: Sequence[Content] = (),
        without: int | None = None,
        notation: Notation = NOTATION,
    ) -> Worked:
        """Print a row or a table, with question marks in the row `without`.

        It returns the numbers as they are printed, since those are all that a student has.
        """
        rows = np.atleast_2d(np.asarray(table))
        if rows.shape[1] > MOST_COLUMNS:
            raise NotByHand(f"a table has more than {MOST_COLUMNS} columns")
        if np.abs(rows).max() >= LARGEST_ENTRY:
            raise NotByHand(f"a table has a number of {LARGEST_ENTRY} or more")
        printed = Worked.exact([[float(notation(entry).printed) for entry in row] for row in rows])
        texts = [
            ["?" if i == without else it.text for it in figures(row, notation)]
            for i, row in enumerate(printed)
        ]
        self.given.append(Given(rich(self.label(name), role=role, bold=True), words, texts))
        return printed if np.ndim(table) == 2 else printed[0]

    def step(self, name: str, *lines: Iterable[Line]) -> None:
        self.steps.append(WorkedStep(self.label(name), [line for some in lines for line in some]))

    def numbered(self, working: Iterable[Content]) -> list[Line]:
        """Write a line of working for each entry of a row."""
        return [(self.label("entry", number=i), line) for i, line in enumerate(working, 1)]

    def mark(
        self,
        name: str,
        result: Worked,
        mistakes: Mapping[str, Array],
        words: Sequence[Content] = (),
    ) -> None:
        """Make a result the subject of a numeric question.

        The question is the label `ask_NAME`, and the hint for a mistake is `slip_MISTAKE`.
        """
        self.marked.append(Marked(name, result, words, mistakes))


def decimals() -> int:
    return conventions().decimals or NOTATION.decimals


def figure(number: Worked) -> Number:
    return NOTATION(float(number.value))


def figures(row: Worked, notation: Notation = NOTATION) -> list[Number]:
    return [notation(value) for value in row.value]


def short_word(word: str, *, focus: bool = False) -> Content:
    cut = word if len(word) <= LONGEST_WORD else f"{word[:LONGEST_WORD]}…"
    return token(cut, "focus" if focus else None)


def row_words(tokens: Sequence[str], follow: int | None = None) -> list[Content]:
    return [(f"{i + 1} ", short_word(word, focus=i == follow)) for i, word in enumerate(tokens)]
