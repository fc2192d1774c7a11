"""An attention pattern: a grid with a word for each row and column, and a dot for each weight."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.lesson.look.theme import ink_on
from attnviz.notation.axes import shown
from attnviz.notation.rich import Content
from attnviz.notation.tables import Indexes, Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, Holds, Names, Place, claim
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import colour, heat, tint
from attnviz.stage.shapes import Layer, Shape, disc, outline, segments, tile
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import SMALLEST, Text, ems
from attnviz.stage.widgets.grid import Cell, ellipsis, tag_entry

LABEL, DIGITS = 42, 40  # the largest sizes of a word and of a number, in pixels
LABEL_LINE = 64 * PX
LABEL_GAP = 24 * PX
HEIGHTS = (44 * PX, 150 * PX)  # of a cell: the least and the most
NARROWEST = 64 * PX
FULLEST = 0.45  # the radius of the largest dot, as a share of its cell
SPECK = 0.07  # and that of the smallest, as a share of the largest, so that only 0 looks empty


@dataclass(frozen=True, eq=False)
class Pattern(Figure["DrawnPattern"]):
    """Queries down the side and keys along the top. A weight is a dot, whose area is its size.

    Scores are drawn in digits. With `digits` so are weights, and cells widen to make digits large.
    The table says what is `lit`, `filled` and `ringed`, and which cells the mask blocks. `titles`
    name the rows and the columns. The dots have room for the weights in `reach`, which keeps one
    scale from picture to picture.
    A grid of few words may be drawn `zoom` times as large as usual, if there is room.
    """

    table: Table
    titles: Sequence[Content] = ()
    _: KW_ONLY
    digits: bool = False
    reach: Sequence[Table] = ()
    zoom: float = 1
    share = 1.6

    def extent(self, room: Box) -> Extent:
        whole = _Grid(self, room).whole
        return Extent(whole.width + PX, whole.height + PX)

    def draw(self, box: Box) -> "DrawnPattern":
        return DrawnPattern(self, box)

    def entries(self, rows: Indexes = None, columns: Indexes = None) -> Part:
        """The dots or numbers in some rows and columns, or in all. They arrive row by row."""
        wanted = self.table.lit(rows, columns).lit_cells
        assert wanted is not None
        return self.part(
            lambda it: InTurn(
                [it.entries.get((i, j)) for j in it.columns if wanted[i, j]]
                for i in it.rows
                if wanted[i].any()
            )
        )

    def row_label(self, row: int) -> Part:
        return self.part(lambda it: it.row_labels.get(row))

    def column_label(self, column: int) -> Part:
        return self.part(lambda it: it.column_labels.get(column))

    def ring(self, row: int, column: int | None = None, role: str = "focus") -> Part:
        """A ring round a row, or round one cell of it."""
        return self.part(lambda it: it.ring(row, column, role))

    def number(self, row: int, column: int) -> Part:
        """A weight's digits on its dot, or under it. A crowded cell may have no room for them."""
        return self.part(lambda it: it.number(row, column))

    @property
    def staircase(self) -> Part:
        """The edge between the diagonal and the cells above it."""
        return self.part(lambda it: it.staircase())


class _Grid:
    """Where the cells of a pattern are, in a box. Rows and columns that do not fit are elided."""

    def __init__(self, pattern: Pattern, box: Box) -> None:
        table, titles = pattern.table, pattern.titles
        label, self.label_line = LABEL * pattern.zoom, LABEL_LINE * pattern.zoom
        top = self.label_line * (1 + bool(titles))
        words = [ems(table.rows.name(i), bold=True) for i in range(table.rows.length)]
        side = min(max(*words, 0.85 * ems(titles[:1])) * label * PX, box.width / 4) + LABEL_GAP
        width, height = box.width - side, box.height - top
        digits = max(ems(figure) for i in range(table.rows.length) for figure in table.row(i))
        least = max(NARROWEST, (digits + 0.6) * SMALLEST * PX)
        most_rows, most_columns = int(height / HEIGHTS[0]), int(width / least)
        if table.rows is table.columns:
            most_rows = most_columns = min(most_rows, most_columns)
        self.row_slots = table.rows.slots(most_rows)
        self.column_slots = table.columns.slots(most_columns)
        self.cell_height = min(HEIGHTS[1] * pattern.zoom, height / len(self.row_slots))
        heads = max(ems(table.columns.name(j)) for j in shown(self.column_slots))
        wanted = max(self.cell_height, least, (min(heads, 5) + 0.6) * label * 0.8 * PX)
        if pattern.digits:
            wanted = max(wanted, (digits + 0.6) * DIGITS * PX)
        self.cell_width = min(wanted, width / len(self.column_slots))
        self.whole = box.shrunk_to(
            side + self.cell_width * len(self.column_slots),
            top + self.cell_height * len(self.row_slots),
        )
        left, bottom, right, upper = self.whole
        self.box = Box(left + side, bottom, right, upper - top)
        self.digit_size = min(
            DIGITS, self.cell_height / PX / 2, self.cell_width / PX / (digits + 0.6)
        )
        self.label_size = min(label, self.cell_height / PX * 0.6)
        self.head_size = max(SMALLEST, min(self.label_size, self.cell_width / PX / (heads + 0.4)))

    def slot(self, row: int, column: int) -> Box:
        left, top = self.box.left + column * self.cell_width, self.box.top - row * self.cell_height
        return Box(left, top - self.cell_height, left + self.cell_width, top)

    def cell(self, i: int, j: int) -> Box:
        return self.slot(self.row_slots.index(i), self.column_slots.index(j))


class DrawnPattern:
    """The drawing of a `Pattern`. `entries` holds the dot or number of each cell that has one."""

    def __init__(self, pattern: Pattern, box: Box) -> None:
        self.table, self.grid = table, grid = pattern.table, _Grid(pattern, box)
        self.rows, self.columns = shown(grid.row_slots), shown(grid.column_slots)
        largest = max(it.origin.values.max() for it in (table, *pattern.reach))
        self._radius = FULLEST * min(grid.cell_width, grid.cell_height)
        self._largest = float(largest)
        self.row_labels = {i: self._row_label(i) for i in self.rows}
        self.column_labels = {j: self._column_label(j) for j in self.columns}
        draw = self._digits if pattern.digits or table.role != "weight" else self._dot
        cells = [(i, j) for i in self.rows for j in self.columns if not table.is_empty(i, j)]
        self.entries: dict[Cell, Drawable] = {
            cell: [self._blocked(*cell), draw(*cell)] for cell in cells
        }
        role = "focus" if table.ring == table.rows.followed else "ink"
        ring = None if table.ring is None else self.ring(table.ring, None, role)
        self._frame: Drawable = [self._rules(), self._titles(pattern.titles), self._gaps(), ring]

    def __iter__(self) -> Iterator[Drawable]:
        labels = [*self.row_labels.values(), *self.column_labels.values()]
        return iter([self._frame, labels, self.entries.values()])

    def ring(self, row: int, column: int | None, role: str) -> Drawable:
        if row not in self.rows or column not in (None, *self.columns):
            return None
        box = self.grid.cell(row, self.columns[0] if column is None else column)
        if column is None:
            box = Box(self.grid.box.left, box.bottom, self.grid.box.right, box.top)
        return tag(outline(box, role), key=("pattern ring", column is None))

    def number(self, i: int, j: int) -> Drawable:
        if (i, j) not in self.entries:
            return None
        cell, figure, radius = self.grid.cell(i, j), self.table.figure(i, j), self._dot_radius(i, j)
        size = min(32, 2 * radius / PX / (ems(figure, bold=True) + 0.3))
        if size >= SMALLEST:
            ink = ink_on(colour("weight")) if self._is_lit(i, j) else "ink"
            text = Text(figure, size=size, role=ink, bold=True).put_in(cell)
        elif cell.height / 2 - radius >= (SMALLEST + 2) * PX:
            text = Text(figure, size=SMALLEST).put(cell.x, cell.bottom + 13 * PX)
        else:
            return None
        return claim(text, Holds(self.table, i, j))

    def staircase(self) -> Drawable:
        steps = [self.grid.slot(slot, slot) for slot in range(len(self.grid.row_slots))]
        corners = [(step.right, y) for step in steps for y in (step.top, step.bottom)]
        if not steps[1:]:
            return None
        edge = segments(corners[:-2], corners[1:-1], "ink", 4, Layer.MARK)
        return tag(edge, key="staircase", entrance=TRACE)

    def _is_lit(self, i: int, j: int) -> bool:
        return self.table.lit_cells is None or bool(self.table.lit_cells[i, j])

    def _dot_radius(self, i: int, j: int) -> float:
        share = float(np.sqrt(self.table.values[i, j] / self._largest))
        return self._radius * max(share, SPECK * (share > 0))

    def _dot(self, i: int, j: int) -> Drawable:
        middle = self.grid.cell(i, j).centre
        fill = colour("weight") if self._is_lit(i, j) else tint("weight", 0.45)
        dot = disc(middle, fill, self._dot_radius(i, j) / PX)
        tag_entry(self.table, (i, j), tag(dot, entrance=growing(middle)), None)
        full = self._radius / np.sqrt(self._largest)
        area = Covers(self.table.take(columns=j), i, full, SPECK * self._radius)
        return claim(dot, Place(self, i, j), area)

    def _digits(self, i: int, j: int) -> Drawable:
        table, cell = self.table, self.grid.cell(i, j)
        role = "ink" if self._is_lit(i, j) and not table.is_blocked(i, j) else "muted"
        number = Text(table.figure(i, j), size=self.grid.digit_size, role=role).put_in(cell)
        shade = None
        if table.role == "weight" and role == "ink":
            shade = tile(cell.inset(3 * PX), fill := heat(table.values[i, j]))
            number.paint(ink_on(fill))
        tag_entry(table, (i, j), shade, number)
        return [shade, claim(number, Place(self, i, j), Holds(table, i, j))]

    def _blocked(self, i: int, j: int) -> Shape | None:
        if not self.table.is_blocked(i, j):
            return None
        shade = tile(self.grid.cell(i, j), "panel", Layer.PANEL, radius=0)
        return tag(shade, key=("blocked", i, j))

    def _row_label(self, i: int) -> Text:
        axis, grid = self.table.rows, self.grid
        right, is_followed = grid.box.left - LABEL_GAP, i == axis.followed
        label = Text(
            axis.name(i),
            size=grid.label_size,
            role="focus" if is_followed else "query",
            bold=is_followed,
            width=right - grid.whole.left + PX,
        )
        label.put(right, grid.cell(i, self.columns[0]).y, "right")
        return claim(label, Place(self, row=i), Names(axis, i))

    def _column_label(self, j: int) -> Text:
        axis, grid = self.table.columns, self.grid
        label = Text(axis.name(j), size=grid.head_size, role="key", width=grid.cell_width - 6 * PX)
        label.put(grid.cell(self.rows[0], j).x, grid.box.top + grid.label_line / 2)
        return claim(label, Place(self, column=j), Names(axis, j))

    def _titles(self, titles: Sequence[Content]) -> Drawable:
        """The title of the rows stands over their words, and so does that of the columns."""
        if not titles:
            return None
        (rows, columns), box, size = titles, self.grid.box, LABEL * 0.8
        right, y = box.left - LABEL_GAP, box.top + self.grid.label_line / 2
        down = Text(rows, size=size, role="query", width=right - self.grid.whole.left + PX)
        across = Text(columns, size=size, role="key", width=box.width)
        return [down.put(right, y, "right"), across.put(box.x, y + self.grid.label_line)]

    def _rules(self) -> Shape:
        grid, box = self.grid, self.grid.box
        xs = np.linspace(box.left, box.right, len(grid.column_slots) + 1)
        ys = np.linspace(box.bottom, box.top, len(grid.row_slots) + 1)
        starts = [(x, box.bottom) for x in xs] + [(box.left, y) for y in ys]
        ends = [(x, box.top) for x in xs] + [(box.right, y) for y in ys]
        return tag(segments(starts, ends, tint("rule", 0.8), 2, Layer.CELL), key="pattern")

    def _gaps(self) -> Drawable:
        return [
            ellipsis(self.grid.slot(row, column), SMALLEST + 4, down=i is None)
            for row, i in enumerate(self.grid.row_slots)
            for column, j in enumerate(self.grid.column_slots)
            if (i is None) != (j is None)
        ]
