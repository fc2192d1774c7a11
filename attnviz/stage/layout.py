"""Fitting an arrangement of tables into a box: as large as fits, then eliding, never tiny.

Everything is measured in ems, so that one measurement serves every size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from attnviz.notation.axes import Axis, shown
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.text.text import SMALLEST, Text, ems
from attnviz.stage.widgets.grid import (
    ELLIPSIS,
    LABEL,
    LABEL_GAP,
    LABEL_LINE,
    TITLE,
    TITLE_LINE,
    Grid,
    Metrics,
)

Item = Table | Rich | str | None  # text is an operator, or a space if it is blank

SMALLEST_CELL_TEXT, LARGEST_CELL_TEXT = 23, 60
CELL_PADDINGS = (0.75, 1.0, 1.25, 1.5)  # the widest that there is room for is used
NARROWEST_CELL, DOT_CELL = 2.6, 1.6
WIDEST_COLUMN_LABEL = 5.2
WIDEST_ROW_LABEL = 12.0
ROW_HEIGHTS = (1.5, 1.85)  # the least and the most
MOST_SLOTS = 20  # no more rows or columns than this ever fit
GAP = 0.85
OPERATOR = 0.9


@dataclass(frozen=True)
class Sheet:
    """The grids of an arrangement, in reading order, and its operators."""

    grids: list[Grid]
    signs: list[Text]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.grids, self.signs])


def room_for(box: Box, *rows: Sequence[Item], largest: float) -> tuple[float, float]:
    """The width and height that `lay_out` would take at its largest, given all the room."""
    plan = _Plan(rows, box)
    plan.padding = CELL_PADDINGS[-1]
    return plan.width() * largest * PX + PX, plan.height(ROW_HEIGHTS[1]) * largest * PX + PX


def lay_out(box: Box, *rows: Sequence[Item], largest: float = LARGEST_CELL_TEXT) -> Sheet:
    """Place rows of tables and operators so that they line up as one figure."""
    plan = _Plan(rows, box)
    em = SMALLEST_CELL_TEXT * PX
    while plan.width() * em > box.width and (plan.elide(across=True) or plan.cut_labels()):
        pass
    while plan.height(ROW_HEIGHTS[0]) * em > box.height and plan.elide(across=False):
        pass
    fitting = min(box.width / plan.width(), box.height / plan.height(ROW_HEIGHTS[0] + 0.15)) / PX
    size = max(SMALLEST_CELL_TEXT, min(largest, int(fitting)))
    for padding in reversed(CELL_PADDINGS):
        plan.padding = padding
        if plan.width() * size * PX <= box.width:
            break
    spare = box.height / (size * PX) - plan.height(0)
    row_height = spare / (plan.height(1) - plan.height(0))
    return plan.build(box, size, min(ROW_HEIGHTS[1], max(ROW_HEIGHTS[0], row_height)))


def solo(box: Box, table: Table, largest: float = LARGEST_CELL_TEXT) -> Grid:
    """Place one table in a box."""
    return lay_out(box, [table], largest=largest).grids[0]


class _Plan:
    def __init__(self, rows: Sequence[Sequence[Item]], box: Box) -> None:
        self.rows = rows
        self.columns = list(zip(*rows, strict=True))
        self.tables = [item for row in rows for item in row if isinstance(item, Table)]
        self.widest_label = min(WIDEST_ROW_LABEL, box.width / 4 / (SMALLEST * PX))
        self.widest_title = max(ems(table.title) for table in self.tables) * TITLE
        self.padding = CELL_PADDINGS[0]
        axes = [axis for table in self.tables for axis in (table.rows, table.columns)]
        self.slots = {axis: axis.slots(MOST_SLOTS) for axis in axes}
        for axis in (
            it for table in self.tables if table.digits for it in (table.rows, table.columns)
        ):
            self.slots[axis] = axis.slots(axis.most_printed or MOST_SLOTS)
        self._figure_width = cache(self._measure_figures)

    def elide(self, *, across: bool) -> bool:
        """Show less of the longest axis that runs this way. False if none can be shortened."""
        axes = dict.fromkeys(table.columns if across else table.rows for table in self.tables)
        for axis in sorted(axes, key=lambda axis: -len(self.slots[axis])):
            fewer = axis.slots(len(self.slots[axis]) - 1)
            if len(fewer) < len(self.slots[axis]):
                self.slots[axis] = fewer
                return True
        return False

    def cut_labels(self) -> bool:
        """Give long row labels less room, and then titles. False if all have only the least."""
        if self.widest_label > NARROWEST_CELL:
            self.widest_label = max(NARROWEST_CELL, self.widest_label - 1)
        elif self.widest_title > WIDEST_ROW_LABEL:
            self.widest_title -= 1
        else:
            return False
        return True

    def _shown(self, axis: Axis) -> list[int]:
        return shown(self.slots[axis])

    def _measure_figures(self, table: Table) -> float:
        """The width of a table's widest number, including any that are later left out.

        That keeps the cells as wide as they were when more rows or columns have to go.
        """
        rows, columns = (shown(axis.slots(MOST_SLOTS)) for axis in (table.rows, table.columns))
        return max(map(ems, table.figures(rows, columns).values()))

    def _cell_width(self, axis: Axis) -> float:
        sharing = [table for table in self.tables if table.columns is axis]
        width = max(
            max(NARROWEST_CELL, self._figure_width(it) + self.padding) if it.digits else DOT_CELL
            for it in sharing
        )
        if axis.labels and any(table.column_labels for table in sharing):
            words = max(ems(axis.labels[j], bold=True) for j in self._shown(axis)) * LABEL + 0.35
            width = max(width, min(words, WIDEST_COLUMN_LABEL))
        return width

    def _label_lines(self, table: Table) -> int:
        """Positions go above their words where the two do not fit side by side."""
        axis = table.columns
        if not (table.column_labels and axis.labels):
            return 0
        widest = max(ems(axis.label(j), bold=True) for j in self._shown(axis)) * LABEL
        return 2 if axis.numbered and widest + 0.3 > self._cell_width(axis) else 1

    def _label_width(self, item: Item) -> float:
        if not (isinstance(item, Table) and item.row_labels and item.rows.labels):
            return 0.0
        widest = max(ems(item.rows.label(i), bold=True) for i in self._shown(item.rows))
        return min(widest * LABEL, self.widest_label) + LABEL_GAP

    def _body_width(self, item: Item) -> float:
        if not isinstance(item, Table):
            return max(OPERATOR, ems(item) * TITLE) if item else 0.0
        width = self._cell_width(item.columns)
        cells = sum(ELLIPSIS if j is None else width for j in self.slots[item.columns])
        return max(cells, min(ems(item.title) * TITLE, self.widest_title))

    def _extents(self, row: Sequence[Item], row_height: float) -> tuple[float, float, float]:
        """What a row needs above its cells, for them, and below them."""
        tables = [item for item in row if isinstance(item, Table)]
        above = LABEL_LINE * max(map(self._label_lines, tables))
        above += TITLE_LINE * any(table.name and not table.title_below for table in tables)
        below = TITLE_LINE * any(table.name and table.title_below for table in tables)
        return above, row_height * max(len(self.slots[table.rows]) for table in tables), below

    def _spans(self) -> list[tuple[float, float]]:
        return [
            (max(map(self._label_width, column)), max(map(self._body_width, column)))
            for column in self.columns
        ]

    def width(self) -> float:
        return sum(map(sum, self._spans())) + GAP * (len(self.columns) - 1) + 0.3

    def height(self, row_height: float) -> float:
        rows = sum(sum(self._extents(row, row_height)) for row in self.rows)
        return rows + GAP * (len(self.rows) - 1) + 0.2

    def build(self, box: Box, size: float, row_height: float) -> Sheet:
        em = size * PX
        sheet = Sheet([], [])
        top = box.y + (self.height(row_height) - 0.2) * em / 2
        for row in self.rows:
            above, body, below = self._extents(row, row_height)
            left = box.x - (self.width() - 0.3) * em / 2
            y = top - (above + body / 2) * em
            for item, (labels, width) in zip(row, self._spans(), strict=True):
                x = left + (labels + width / 2) * em
                if isinstance(item, Table):
                    metrics = Metrics(
                        size=size,
                        cell_width=self._cell_width(item.columns) * em,
                        cell_height=row_height * em,
                        rows=self.slots[item.rows],
                        columns=self.slots[item.columns],
                        label_width=(labels - LABEL_GAP) * em,
                        title_width=width * em + PX,
                        label_lines=self._label_lines(item),
                        title_lines=max(
                            self._label_lines(other)
                            for other in row
                            if isinstance(other, Table) and other.rows is item.rows
                        ),
                    )
                    sheet.grids.append(Grid(item, x, y, metrics))
                elif item:
                    sheet.signs.append(Text(item, size=size * TITLE).put(x, y))
                left += (labels + width + GAP) * em
            top -= (above + body + below + GAP) * em
        return sheet
