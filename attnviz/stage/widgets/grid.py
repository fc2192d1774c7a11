"""A table on the stage: cells, numbers, labels and a title, each of which can be shown alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from attnviz.lesson.look.theme import LEAST_CONTRAST, contrast, ink_on
from attnviz.notation.axes import Axis, Slots, shown
from attnviz.notation.conventions import conventions
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Names, Place, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import colour, heat, tint
from attnviz.stage.shapes import Shape, dim, outline, segments, tile
from attnviz.stage.text.text import SMALLEST, Text
from attnviz.stage.widgets.entry_dots import entry_dot

# In ems of the numbers.
LABEL, LABEL_GAP, LABEL_LINE = 0.93, 0.6, 1.4
TITLE, TITLE_LINE = 1.08, 2.0

BRACKET, BRACKET_GAP = 0.36, 0.14  # how far a bracket's tips turn in, and how far off it stands
ELLIPSIS = 1.5  # the width of the gap that stands for elided columns
BAND = 0.17  # the strength of the colour behind lit numbers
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
    """The drawing of one table, which `lay_out` makes.

    `cells` and `numbers` are keyed by (row, column), and lack those that did not fit. A table
    without digits has `dots` in place of numbers.
    """

    def __init__(self, table: Table, x: float, y: float, metrics: Metrics) -> None:
        self.table = table
        self.metrics = metrics
        self.em = metrics.size * PX
        self.rows, self.columns = shown(metrics.rows), shown(metrics.columns)
        widths = (ELLIPSIS * self.em if j is None else metrics.cell_width for j in metrics.columns)
        self._edges = list(accumulate(widths, initial=0.0))
        self.box = Box.at(x, y, self._edges[-1], len(metrics.rows) * metrics.cell_height)
        self.cells = {(i, j): self._cell(i, j) for i in self.rows for j in self.columns}
        figures = table.figures(self.rows, self.columns) if table.digits else {}
        self.numbers = {place: Text(figure, size=metrics.size) for place, figure in figures.items()}
        self._place_numbers()
        dotted = () if table.digits else self.cells
        self.dots = {it: entry_dot(self._cell_slot(*it), table, *it) for it in dotted}
        self.row_labels = {i: self._row_label(i) for i in self.rows if self._has_row_labels}
        self.column_labels = {j: self._column_label(j) for j in self.columns if metrics.label_lines}
        self.title = self._title()
        self.ellipses = list(self._ellipses())
        self.brackets = brackets(self.box, table, self.em)
        for (i, j), cell in self.cells.items():
            claim(self.numbers.get((i, j)), Place(self, i, j), Holds(table, i, j))
            claim([cell, self.dots.get((i, j))], Place(self, i, j))
        for i, label in self.row_labels.items():
            claim(label, Place(self, row=i), Names(table.rows, i))
        for j, (label, *_) in self.column_labels.items():
            claim(label, Place(self, column=j), Names(table.columns, j))
        self.ring: Shape | None = None
        self.restyle(table)

    def restyle(self, table: Table) -> None:
        """Take on another look of the same table: what is lit, filled and ringed."""
        for place, cell in self.cells.items():
            tag_entry(table, place, self.dots.get(place, cell), self.numbers.get(place))
        self.table, self.ring = table, None
        if table.ring is not None and table.ring in self.rows:
            role = "focus" if table.ring == table.rows.followed else "ink"
            self.ring = self._ring_round(table.ring, role)
        self.relight(table)

    def relight(self, table: Table) -> None:
        """Colour the cells as `table` asks: lit ones stand out, and the rest are then quiet.

        An empty cell has no number yet, so it does not give its weight away by its colour.
        """
        self.table, lit = table, table.lit_cells
        for place, cell in self.cells.items():
            on, off = (lit is not None and bool(lit[place]) == state for state in (True, False))
            number = self.numbers.get(place)
            is_void = table.is_blocked(*place) or table.is_empty(*place)
            if not self._is_tiled:
                band = tint("muted" if table.role == "ink" else table.role, BAND)
                awaits_dot = not table.digits and table.is_empty(*place)
                cell.paint(band if on else "panel", opacity=float(on or awaits_dot))
                is_legible = not on or contrast(colour(table.role), band) >= LEAST_CONTRAST
                is_quiet = off or (is_void and not on)
                ink = colour("muted" if is_quiet else table.role if is_legible else "ink")
            elif is_void:
                cell.paint("rule" if on else "panel")
                ink = colour("ink" if on else "muted")
            else:
                cell.paint(fill := heat(table.values[place]))
                ink = ink_on(fill)
            if number:
                number.paint(ink)
            if self._is_tiled and off and not is_void:
                dim(cell, number)
            dim(self.dots.get(place), dimmed=off)

    @property
    def _is_tiled(self) -> bool:
        """Whether each number is on a coloured tile. If not, only the lit ones have a band."""
        return self.table.role == "weight" and self.table.digits

    def _cell(self, i: int, j: int) -> Shape:
        """Draw a cell's background.

        Tiles stand apart, and a band's cells overlap to hide the seams.
        """
        slot = self._cell_slot(i, j)
        if self._is_tiled or not self.table.digits:
            return tile(slot.inset(1.5 * PX), "panel", radius=6)
        return tile(slot.inset(-0.75 * PX), "panel", radius=0)

    def __iter__(self) -> Iterator[Drawable]:
        yield self.frame
        yield [self.entry(*place) for place in self.cells if not self.table.is_empty(*place)]
        yield self.ring

    def entry(self, i: int, j: int) -> Drawable:
        """The number in a cell, or the dot that stands for it."""
        return self.numbers.get((i, j), self.dots.get((i, j)))

    @property
    def frame(self) -> Drawable:
        """Everything but the entries."""
        labels: Drawable = [self.row_labels.values(), self.column_labels.values()]
        return [self.cells.values(), labels, self.title, self.ellipses, self.brackets]

    def row_y(self, i: int) -> float:
        return self._slot_box(self.metrics.rows.index(i), 0).y

    def cell_box(self, i: int, j: int) -> Box:
        return self._cell_slot(i, j).inset(self.em * 0.11)

    def _cell_slot(self, i: int, j: int) -> Box:
        return self._slot_box(self.metrics.rows.index(i), self.metrics.columns.index(j))

    def _ring_round(self, i: int, role: str) -> Shape:
        row = self._slot_box(self.metrics.rows.index(i), 0)
        ring = row._replace(right=self.box.right)
        return tag(outline(ring.inset(0, PX), role), key=("ring", self.table.origin.name))

    def _slot_box(self, row: int, column: int) -> Box:
        left, right = (self.box.left + edge for edge in self._edges[column : column + 2])
        top = self.box.top - row * self.metrics.cell_height
        return Box(left, top - self.metrics.cell_height, right, top)

    def _place_numbers(self) -> None:
        """Decimal points line up. Numbers of mixed kinds, such as 0 and −∞, are centred."""
        widest = max((number.advance for number in self.numbers.values()), default=0)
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

    def _title(self) -> Text:
        table = self.table
        size, width = self.metrics.size * TITLE, self.metrics.title_width
        title = Text(table.title, size=size, role=table.role, width=width)
        if table.title_below:
            return title.put(self.box.x, self.box.bottom - 1.15 * self.em)
        return title.put(
            self.box.x, self.box.top + (self.metrics.title_lines * LABEL_LINE + 1.2) * self.em
        )

    def _ellipses(self) -> Iterator[Drawable]:
        for row, i in enumerate(self.metrics.rows):
            for column, j in enumerate(self.metrics.columns):
                if (i is None) != (j is None):
                    yield ellipsis(self._slot_box(row, column), self.metrics.size, down=i is None)


def brackets(box: Box, table: Table, em: float) -> list[Shape]:
    """A table's two square brackets, round the box that its entries fill."""
    outer = box.inset(-BRACKET_GAP * em, -BRACKET_GAP * em / 2)
    pair = square_brackets(outer, table.role, max(2.5, em / PX / 13), BRACKET * em)
    return [
        tag(bracket, key=("bracket", table.origin.name, side))
        for bracket, side in zip(pair, (-1, 1), strict=True)
    ]


def square_brackets(box: Box, role: str, width: float, lip: float) -> list[Shape]:
    """Brackets along the two sides of a box, whose ends turn inwards by the length `lip`."""
    pair = []
    for side, x in ((-1, box.left), (1, box.right)):
        tips = x - side * min(lip, box.width / 4)
        corners = [(tips, box.top), (x, box.top), (x, box.bottom), (tips, box.bottom)]
        pair.append(segments(corners[:-1], corners[1:], role, width))
    return pair


def tag_entry(table: Table, place: Cell, shape: Drawable, number: Drawable) -> None:
    """Key a shape and a number by their place in the matrix, so that a cell can turn into a bar."""
    address, carried = table.address(*place), tuple(table.working(*place).carried)
    tag(number, sources=((address,), carried))
    shapes = [("shape", each) for each in (address, *carried)]
    tag(shape, key=shapes[0], sources=tuple((key,) for key in shapes[: 1 + (len(carried) == 1)]))


def ellipsis(box: Box, size: float, *, down: bool = False) -> Drawable:
    return Text("⋮" if down else "⋯", size=size, role="muted").put(box.x, box.y)
