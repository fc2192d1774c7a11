"""A table on the stage: cells, numbers, labels and a title, each of which can be shown alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from attnviz.film.marks import TRACE
from attnviz.lesson.theme import ink_on
from attnviz.notation.axes import Axis, Slots, shown
from attnviz.notation.conventions import conventions
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Names, Place, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import heat, tint
from attnviz.stage.shapes import Layer, Shape, dim, outline, segments, tile
from attnviz.stage.text.text import SMALLEST, Text

# In ems of the numbers.
LABEL, LABEL_GAP, LABEL_LINE = 0.93, 0.6, 1.4
TITLE, TITLE_LINE = 1.08, 1.85

BRACKET = 0.32  # how far a bracket's tips turn in
ELLIPSIS = 1.5  # the width of the gap that stands for elided columns
Cell = tuple[int, int]


@dataclass(frozen=True)
class Metrics:
    size: float  # of the numbers, in pixels
    cell_width: float
    cell_height: float
    rows: Slots
    columns: Slots
    label_width: float
    title_width: float
    label_lines: int
    title_lines: int  # of labels under the title: its own, or those of a neighbour as tall


class Grid:
    """Made by `lay_out`. Cells and numbers are keyed by (row, column); elided ones are absent."""

    def __init__(self, table: Table, x: float, y: float, metrics: Metrics) -> None:
        self.table = table
        self.metrics = metrics
        self.em = metrics.size * PX
        self.rows, self.columns = shown(metrics.rows), shown(metrics.columns)
        widths = (ELLIPSIS * self.em if j is None else metrics.cell_width for j in metrics.columns)
        self._edges = list(accumulate(widths, initial=0.0))
        self.box = Box.at(x, y, self._edges[-1], len(metrics.rows) * metrics.cell_height)
        figures = table.figures(self.rows, self.columns)
        self.cells = {place: tile(self.cell_box(*place), "panel") for place in figures}
        self.numbers = {place: Text(figure, size=metrics.size) for place, figure in figures.items()}
        self._place_numbers()
        self.row_labels = {i: self._row_label(i) for i in self.rows if self._has_row_labels}
        self.column_labels = {j: self._column_label(j) for j in self.columns if metrics.label_lines}
        self.title = self._title()
        self.ellipses = list(self._ellipses())
        self.brackets = [] if table.role == "weight" else [*map(self._bracket, (-1, 1))]
        for (i, j), cell in self.cells.items():
            claim(self.numbers[i, j], Place(self, i, j), Holds(table, i, j))
            claim(cell, Place(self, i, j))
        for i, label in self.row_labels.items():
            claim(label, Place(self, row=i), Names(table.rows, i))
        for j, (label, *_) in self.column_labels.items():
            claim(label, Place(self, column=j), Names(table.columns, j))
        self.ring: Shape | None = None
        self.restyle(table)

    def restyle(self, table: Table) -> None:
        """Take on another look of the same table: what is lit, filled and ringed."""
        for place, cell in self.cells.items():
            tag_entry(table, place, cell, self.numbers[place])
        self.table, self.ring = table, None
        if table.ring is not None and table.ring in self.rows:
            role = "focus" if table.ring == table.rows.followed else "ink"
            self.ring = self._ring_round(table.ring, role)
        self.relight(table)

    def relight(self, table: Table) -> None:
        """Colour the cells as `table` asks: lit ones stand out, and the rest are then quiet.

        An empty cell has no number yet, so it does not give its weight away by its colour.
        """
        self.table, lit, role = table, table.lit_cells, table.role
        for place, cell in self.cells.items():
            number = self.numbers[place]
            on, off = (lit is not None and bool(lit[place]) == state for state in (True, False))
            if table.is_blocked(*place) or table.is_empty(*place):
                cell.paint("rule" if on else "panel")
                number.paint("ink" if on else "muted")
            elif role == "weight":
                cell.paint(fill := heat(table.values[place]))
                number.paint(ink_on(fill))
                dim(cell, number, dimmed=off)
            else:
                is_plain = role in ("ink", "focus")
                cell.paint(tint("rule", 0.7) if is_plain else tint(role, 0.28), opacity=float(on))
                number.paint("muted" if off else "ink" if on and not is_plain else role)

    def __iter__(self) -> Iterator[Drawable]:
        yield self.frame
        yield [number for place, number in self.numbers.items() if not self.table.is_empty(*place)]
        yield self.ring

    @property
    def frame(self) -> Drawable:
        """Everything but the numbers."""
        labels: Drawable = [self.row_labels.values(), self.column_labels.values()]
        return [self.cells.values(), labels, self.title, self.ellipses, self.brackets]

    def row_y(self, i: int) -> float:
        return self._slot_box(self.metrics.rows.index(i), 0).y

    def staircase(self) -> Drawable:
        """The edge between the diagonal and the cells above it."""
        steps = [self._slot_box(slot, slot) for slot in range(len(self.metrics.rows))]
        corners = [(step.right, y) for step in steps for y in (step.top, step.bottom)]
        if not steps[1:]:
            return None
        edge = segments(corners[:-2], corners[1:-1], "ink", 4, Layer.MARK)
        return tag(edge, key="staircase", entrance=TRACE)

    def cell_box(self, i: int, j: int) -> Box:
        slot = self._slot_box(self.metrics.rows.index(i), self.metrics.columns.index(j))
        return slot.inset(self.em * 0.11)

    def _ring_round(self, i: int, role: str) -> Shape:
        row = self._slot_box(self.metrics.rows.index(i), 0)
        ring = row._replace(right=self.box.right)
        return tag(
            outline(ring.inset(-self.em * 0.2, -PX), role), key=("ring", self.table.origin.name)
        )

    def _slot_box(self, row: int, column: int) -> Box:
        left, right = (self.box.left + edge for edge in self._edges[column : column + 2])
        top = self.box.top - row * self.metrics.cell_height
        return Box(left, top - self.metrics.cell_height, right, top)

    def _place_numbers(self) -> None:
        """Decimal points line up. Numbers of mixed kinds, such as 0 and −∞, are centred."""
        widest = max(number.advance for number in self.numbers.values())
        for place, number in self.numbers.items():
            cell = self.cell_box(*place)
            number.put_in(cell)
            if conventions().decimal_mark in number.source.string and not self.table.short:
                number.put(cell.x + widest / 2, cell.y, "right")

    @property
    def _has_row_labels(self) -> bool:
        return self.table.row_labels and bool(self.table.rows.labels)

    def _label(self, content: Content, axis: Axis, index: int, width: float, focus: bool) -> Text:
        followed = focus and index == axis.followed
        size = max(SMALLEST - 1, self.metrics.size * LABEL)
        role = "focus" if followed else "ink"
        return Text(content, size=size, role=role, bold=followed, width=width)

    def _row_label(self, i: int) -> Text:
        axis = self.table.rows
        label = self._label(axis.label(i), axis, i, self.metrics.label_width + PX, focus=True)
        return label.put(self.box.left - LABEL_GAP * self.em, self.row_y(i), "right")

    def _column_label(self, j: int) -> list[Text]:
        axis = self.table.columns
        x = self._slot_box(0, self.metrics.columns.index(j)).x
        lines: list[Content] = (
            [axis.label(j)] if self.metrics.label_lines == 1 else [axis.name(j), axis.position(j)]
        )
        width = self.metrics.cell_width - 0.25 * self.em
        return [
            self._label(content, axis, j, width, focus=False).put(
                x, self.box.top + (0.8 + line * (LABEL_LINE - 0.15)) * self.em
            )
            for line, content in enumerate(lines)
        ]

    def _bracket(self, side: int) -> Shape:
        """The bracket on the left, for −1, or on the right, for 1."""
        x, role = self.box.x + side * self.box.width / 2, self.table.role
        tips = x - side * BRACKET * self.em
        top, bottom = self.box.top, self.box.bottom
        corners = [(tips, top), (x, top), (x, bottom), (tips, bottom)]
        bracket = segments(corners[:-1], corners[1:], "muted" if role == "ink" else role, 3)
        return tag(bracket, key=("bracket", self.table.origin.name, side))

    def _title(self) -> Text:
        table = self.table
        size, width = self.metrics.size * TITLE, self.metrics.title_width
        title = Text(table.title, size=size, role=table.role, width=width)
        if table.title_below:
            return title.put(self.box.x, self.box.bottom - 1.1 * self.em)
        return title.put(
            self.box.x, self.box.top + (self.metrics.title_lines * LABEL_LINE + 1.05) * self.em
        )

    def _ellipses(self) -> Iterator[Drawable]:
        for row, i in enumerate(self.metrics.rows):
            for column, j in enumerate(self.metrics.columns):
                if (i is None) != (j is None):
                    yield ellipsis(self._slot_box(row, column), self.metrics.size, down=i is None)


def tag_entry(table: Table, place: Cell, shape: Drawable, number: Drawable) -> None:
    """A cell, a bar and a dot for one address are one thing. So is its number, wherever it is."""
    address, carried = table.address(*place), tuple(table.working(*place).carried)
    tag(number, sources=((address,), carried))
    shapes = [("shape", each) for each in (address, *carried)]
    tag(shape, key=shapes[0], sources=tuple((key,) for key in shapes[: 1 + (len(carried) == 1)]))


def ellipsis(box: Box, size: float, *, down: bool = False) -> Drawable:
    return Text("⋮" if down else "⋯", size=size, role="muted").put(box.x, box.y)
