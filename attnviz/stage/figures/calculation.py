"""A calculation as it is set out on paper: a column for each word, and a row for each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis, shown
from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Names, Place, claim
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.figures.charts import Share
from attnviz.stage.marks import tag
from attnviz.stage.shapes import line
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import ellipsis, tag_entry

DIGITS = 58  # their largest size, in pixels
WORDS = 0.8  # the size of the words, beside that of the digits
LINE, FRACTION, PADDING = 2.1, 3.3, 1.0  # in ems: two heights of rows, and the gap between columns
WIDEST_COLUMN = 340 * PX


@dataclass(frozen=True, eq=False)
class Fractions:
    """A step in which each entry of `tops` is written over `total`, a table of one number."""

    name: Content
    tops: Table
    total: Table


@dataclass(frozen=True, eq=False)
class Entries:
    """A step whose entries are not a table's numbers, such as question marks or per cents."""

    name: Content
    entries: Sequence[Content]


@dataclass(frozen=True, eq=False)
class Line:
    """A step that is written once, under all the words, such as their total."""

    name: Content
    content: Content


Step: TypeAlias = Table | Fractions | Entries | Line | Share


class Calculation(Figure["DrawnCalculation"]):
    """Steps one under another, each with its name on the left and an entry for each word.

    A step is a table with a row for each word, or `Fractions`, `Entries`, a `Line` or a `Share`
    bar. A table of several columns is written as vectors. The first step is a table, and it gives
    the words. Bring the steps on one by one with `Later(calculation.step(…))`.
    """

    def __init__(self, first: Table, *others: Step, size: float = DIGITS) -> None:
        self.words: Axis = first.rows
        self.steps, self.size = [first, *others], size

    def extent(self, room: Box) -> Extent:
        em = self.size * PX
        column = max(WIDEST_COLUMN, self.column_ems * em)
        return Extent(self.name_ems * em + column * self.words.length, sum(self.row_ems()) * em)

    def draw(self, box: Box) -> "DrawnCalculation":
        return DrawnCalculation(self, box.shrunk_to(*self.extent(box)))

    def step(self, step: Step) -> Part:
        """A whole step. Its name comes first, and then its entries in turn."""
        at = self.steps.index(step)
        return self.part(lambda it: InTurn([it.names[at], *it.entries[at].values()]))

    def name(self, step: Step) -> Part:
        return self.part(lambda it: it.names[self.steps.index(step)])

    def entries(self, step: Step, *words: int) -> Part:
        """The entries of a step under some words, or under all. They arrive in turn."""
        at = self.steps.index(step)
        return self.part(lambda it: InTurn(it.entries[at].get(j) for j in words or it.entries[at]))

    def word(self, index: int) -> Part:
        return self.part(lambda it: it.words.get(index))

    def row_ems(self) -> list[float]:
        """The height of the row of words, and then that of each step."""
        return [0.75 * LINE, *(FRACTION if type(it) is Fractions else LINE for it in self.steps)]

    @cached_property
    def name_ems(self) -> float:
        return min(5.0, WORDS * max(ems(_name(step)) for step in self.steps)) + PADDING / 2

    @cached_property
    def column_ems(self) -> float:
        tables = [table for step in self.steps for table in _tables(step)]
        entries = [ems(_written(table, j)) for table in tables for j in range(table.rows.length)]
        words = [ems(self.words.name(j), bold=True) for j in range(self.words.length)]
        return max(*entries, min(5.0, WORDS * max(words))) + PADDING


class DrawnCalculation:
    """The drawing of a `Calculation`. Words that do not fit are elided."""

    def __init__(self, calculation: Calculation, box: Box) -> None:
        axis, heights = calculation.words, calculation.row_ems()
        name, column = calculation.name_ems, calculation.column_ems
        slots = axis.slots(int((box.width / ((SMALLEST + 4) * PX) - name) / column))
        em = min(box.height / sum(heights), box.width / (name + column * len(slots)))
        self._size = max(SMALLEST, min(calculation.size, em / PX))
        longest = max(ems(_name(step)) for step in calculation.steps)
        side = max(name * self._size, (longest + PADDING) * SMALLEST) * PX
        top, *rows = Box(box.left + side, *box[1:]).rows(*heights, gap=0)
        self._slots, self._gaps = slots, list[Drawable]()
        self.words = {
            j: claim(
                write(cell.inset(4 * PX, 0), axis.name(j), size=self._word_size, bold=True),
                Place(self, column=j),
                Names(axis, j),
            )
            for j, cell in self._cells(top).items()
        }
        self.names: list[Drawable] = []
        self.entries: list[dict[int, Drawable]] = []
        for step, row in zip(calculation.steps, rows, strict=True):
            left = Box(box.left, row.bottom, row.left - self._size * PX / 3, row.top)
            self.names.append(write(left, _name(step), size=self._word_size, align="right"))
            self.entries.append(self._entries(step, row))
        cells = zip(slots, top.columns(*[1] * len(slots), gap=0), strict=True)
        self._gaps += [ellipsis(cell, self._size) for j, cell in cells if j is None]

    def __iter__(self) -> Iterator[Drawable]:
        entries = [row.values() for row in self.entries]
        return iter([self.words.values(), self._gaps, self.names, entries])

    @property
    def _word_size(self) -> float:
        return max(SMALLEST, self._size * WORDS)

    def _cells(self, row: Box) -> dict[int, Box]:
        cells = row.columns(*[1] * len(self._slots), gap=0)
        return {j: cells[self._slots.index(j)] for j in shown(self._slots)}

    def _entries(self, step: Step, row: Box) -> dict[int, Drawable]:
        if isinstance(step, Share):
            bar = step.draw(row.inset(0, row.height / 12))
            return {j: [piece, bar.texts.get(j)] for j, piece in bar.pieces.items()}
        if isinstance(step, Line):
            return {0: write(row, step.content, size=self._size, lines=2)}
        if isinstance(step, Entries):
            cells = self._cells(row).items()
            return {j: write(cell, step.entries[j], size=self._size) for j, cell in cells}
        if isinstance(step, Fractions):
            return {j: self._fraction(step, j, cell) for j, cell in self._cells(row).items()}
        return {j: self._entry(step, j, cell) for j, cell in self._cells(row).items()}

    def _entry(self, table: Table, j: int, cell: Box) -> Text:
        text = Text(_written(table, j), size=self._size, role=table.role).put(cell.x, cell.y)
        numbers = {number.key: number for number in text.numbers}
        for column in range(table.columns.length):
            number = numbers.get(table.address(j, column))  # a long vector leaves some out
            tag_entry(table, (j, column), None, claim(number, Holds(table, j, column)))
        return text

    def _fraction(self, step: Fractions, j: int, cell: Box) -> Drawable:
        upper, lower = cell.shrunk_to(height=2.6 * self._size * PX).rows(1, 1, gap=0)
        top, bottom = self._entry(step.tops, j, upper), self._entry(step.total, 0, lower)
        tag(bottom, sources=((step.total.address(0, 0),),))  # it is not added up again
        half = max(top.advance, bottom.advance) / 2 + 6 * PX
        bar = line((cell.x - half, cell.y), (cell.x + half, cell.y), "ink", 3)
        return [top, tag(bar, key=("fraction", j)), bottom]


def _name(step: Step) -> Content:
    return "" if isinstance(step, Share) else step.name


def _tables(step: Step) -> list[Table]:
    if isinstance(step, Fractions):
        return [step.tops, step.total]
    return [step] if isinstance(step, Table) else []


def _written(table: Table, j: int) -> Rich:
    figures = table.row(j)
    return arithmetic.vector(figures, table.role) if figures[1:] else rich(figures)
