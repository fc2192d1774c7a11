"""A phrase with lines of numbers under its words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from attnviz.notation.rich import plain
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    arithmetic,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.widgets.grid import ellipsis

WORDS, LINE, NAMES = 104 * PX, 72 * PX, 160 * PX  # two heights, and the width for the lines' names
MOST_LINES, MOST_WORDS = 3, 5
DIGITS = 36  # their size
VECTOR_ROOM = 230 * PX  # a column this wide can hold a vector of two numbers


class Line(NamedTuple):
    """A table with a row for each word. `only` keeps the entry of the followed word alone."""

    name: Content
    table: Table
    only: bool = False


@dataclass(frozen=True, eq=False)
class Phrase(fig.Figure["DrawnPhrase"]):
    """The words in their `role`, over `lines`. The words stay put, however the lines change.

    Where vectors would not fit under their words, only the followed word's is written.
    """

    words: Axis
    role: str
    lines: Sequence[Line] = ()

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=WORDS + MOST_LINES * LINE)

    def draw(self, box: Box) -> "DrawnPhrase":
        return DrawnPhrase(self, box)

    def line(self, index: int) -> fig.Part:
        return self.part(lambda it: fig.InTurn([it.names[index], *it.entries[index].values()]))

    def neighbours(self, index: int) -> fig.Part:
        """The entries of a line that belong to the other words."""
        own = self.words.followed
        return self.part(lambda it: [each for j, each in it.entries[index].items() if j != own])

    def arrow_to(self, target: fig.Figure[Drawable] | fig.Text) -> fig.Part:
        """An arrow from the end of the phrase to something on its right."""

        def draw(phrase: DrawnPhrase, drawing: Drawable) -> Drawable:
            box, words = Box.around(drawing), phrase.heading
            tip = np.array([box.left - 0.3, np.clip(words.y, box.bottom + 0.2, box.top - 0.2), 0])
            tail = np.array([words.right + 0.1, words.y, 0])
            return shapes.arrow(tail, tip, self.role, Stroke.NORMAL)

        return fig.Part(draw, self, target)


class DrawnPhrase:
    def __init__(self, phrase: Phrase, box: Box) -> None:
        axis, self._role = phrase.words, phrase.role
        self._slots, self._own = axis.slots(MOST_WORDS), axis.followed
        table = box._replace(left=box.left + NAMES)
        self.heading, *rows = table.rows(WORDS, *[LINE] * MOST_LINES, gap=0)
        words: list[Drawable] = []
        for j, cell in self._cells(self.heading).items():
            role = "focus" if j == self._own else phrase.role
            word = write(cell.inset(6 * PX, 0), plain(axis.name(j)), size=Size.HUGE, role=role)
            words.append(keyed(word, "word", phrase.role, j))
        cells = zip(self._slots, self.heading.columns(*[1] * len(self._slots), gap=0), strict=True)
        self._words = [words, [ellipsis(cell, Size.LARGE) for j, cell in cells if j is None]]
        self.names: list[Drawable] = []
        self.entries: list[Mapping[int, Drawable]] = []
        for line, row in zip(phrase.lines, rows, strict=False):
            margin = row._replace(left=box.left, right=row.left - 8 * PX)
            name = write(
                margin, line.name, size=DIGITS, role=line.table.role, align="left", lines=2
            )
            self.names.append(keyed(name, "line", phrase.role, plain(rich(line.name))))
            self.entries.append(self._entries(line, row))

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._words, self.names, [it.values() for it in self.entries]])

    def _cells(self, row: Box) -> dict[int, Box]:
        cells = zip(self._slots, row.columns(*[1] * len(self._slots), gap=0), strict=True)
        return {j: cell for j, cell in cells if j is not None}

    def _entries(self, line: Line, row: Box) -> dict[int, Drawable]:
        table, cells, width = line.table, self._cells(row), line.table.columns.length
        is_tight = width > 2 or (width == 2 and row.width / len(self._slots) < VECTOR_ROOM)
        if line.only or is_tight:
            cells = {j: row if is_tight else cell for j, cell in cells.items() if j == self._own}
        entries: dict[int, Drawable] = {}
        for j, cell in cells.items():
            figures = table.row(j)
            content = arithmetic.vector(figures, table.role, room=3) if width > 1 else figures
            size = DIGITS if width > 1 else Size.LARGE
            text = write(cell.inset(6 * PX, 0), content, size=size, role=table.role)
            numbers = {number.key: number for number in text.numbers}
            for column in range(width):
                claim(numbers.get(table.address(j, column)), Holds(table, j, column))
            entries[j] = keyed(text, "entry", self._role, table.address(j, 0))
        return entries
