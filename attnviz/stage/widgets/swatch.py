"""A matrix at a glance: its name, its shape, and a dot for each entry."""

from collections.abc import Iterator

from attnviz.core import Array
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.shapes import Shape
from attnviz.stage.text.text import Text
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.stage.widgets.grid import BRACKET_GAP, Cell, brackets, tag_entry

LARGEST_CELL = 76 * PX
HEADING = 1.5  # ems, for the name
MOST_DOTS = 24  # each way; a wider matrix shows its first columns


def dots_in(box: Box, table: Table) -> dict[Cell, Shape]:
    """Fill the box with a dot for each of the table's first entries."""
    rows, columns = (min(length, MOST_DOTS) for length in table.values.shape)
    return {
        (i, j): entry_dot(cell, table, i, j)
        for i, row in enumerate(box.rows(*[1] * rows, gap=0))
        for j, cell in enumerate(row.columns(*[1] * columns, gap=0))
    }


class Swatch:
    """A matrix at a glance: its name, and a dot for each entry."""

    def __init__(self, box: Box, table: Table, size: float = 28) -> None:
        values = table.values[:MOST_DOTS, :MOST_DOTS]
        rows, columns = values.shape
        heading = HEADING * size * PX
        height = min(LARGEST_CELL, (box.height - heading) / rows)
        width = min(LARGEST_CELL, (box.width - 2 * BRACKET_GAP * size * PX) / columns, 1.6 * height)
        height = min(height, max(width, 1.2 / rows))
        self.box = Box.at(box.x, box.y - heading / 2, columns * width, rows * height)
        self.dots = dots_in(self.box, table)
        for place, dot in self.dots.items():
            tag_entry(table, place, dot, None)
        self.brackets = brackets(self.box, table, size * PX)
        self.name = Text(table.title, size=size, role=table.role, width=box.width + 0.45)
        self.name.put(box.x, self.box.top + heading * 0.58)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.dots.values(), self.brackets, self.name])

    def port(self, side: int) -> Array:
        """Where an arrow meets it: on the left for −1, on the right for 1."""
        return self.box.centre + (side * (self.box.width / 2 + 16 * PX), 0, 0)
