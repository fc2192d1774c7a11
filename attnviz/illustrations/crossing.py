"""A product of queries and keys as a times table, with a score where a row crosses a column."""

from dataclasses import dataclass, replace

from attnviz.stage import PX, Box, Drawable, Gap, Grid, Table, write
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.stage.widgets.grid import Metrics

MOST_WORDS, MOST_DIMENSIONS = 7, 3
SIZE = 44  # of the words, in pixels
WORDS, HEADING, NAMES = 1.7, 0.55, 2.2  # room for row labels, column labels and the tables' names
WIDEST_CELL, TALLEST_CELL = 1.25, 0.8


@dataclass(frozen=True, eq=False)
class Crossing(fig.Figure[list[Drawable]]):
    """The `queries` down the side, the transposed `keys` along the top, and their `scores`.

    All three are tables of dots. They must be small enough to show whole, which `suits` says.
    """

    queries: Table
    keys: Table
    scores: Table

    @staticmethod
    def suits(queries: Table) -> bool:
        words, dimensions = queries.values.shape
        return not queries.digits and 2 < words <= MOST_WORDS and dimensions <= MOST_DIMENSIONS

    @property
    def product(self) -> fig.Part:
        """The scores, with their name."""
        return self.part(lambda it: it[-1])

    def draw(self, box: Box) -> list[Drawable]:
        words, depth = self.queries.values.shape
        high = min(TALLEST_CELL, (box.height - HEADING - Gap.NORMAL - 0.1) / (words + depth))
        side = WORDS + depth * high + Gap.NORMAL * 1.5
        wide = min(WIDEST_CELL, (box.width - side - NAMES) / words)
        top = HEADING + depth * high + Gap.NORMAL
        whole = box.shrunk_to(side + words * wide + NAMES, top + words * high)
        cells = Box(whole.left + side, whole.bottom, whole.right - NAMES, whole.top - top)
        metrics = Metrics(SIZE, wide, high, [], [], WORDS - 0.25, wide, 0, 0)

        def grid(table: Table, x: float, y: float, **changes: float) -> Grid:
            rows, columns = (list[int | None](range(length)) for length in table.values.shape)
            fitted = replace(metrics, rows=rows, columns=columns, **changes)  # type: ignore[arg-type]
            return Grid(table.named(), x, y, fitted)

        def name(table: Table, place: Box) -> Drawable:
            return write(place, table.name, size=64, role=table.role)

        q = grid(self.queries, whole.left + WORDS + depth * high / 2, cells.y, cell_width=high)
        k = grid(self.keys, cells.x, whole.top - HEADING - depth * high / 2, label_lines=1)
        tag(k.column_labels.values(), key=None)  # or they would pile up as the keys turn
        scores, beside = grid(self.scores, cells.x, cells.y), cells.right + NAMES / 2 + 15 * PX
        return [
            [q, name(self.queries, Box.at(q.box.x, q.box.top + 0.5, 1.5, 0.8))],
            [k, name(self.keys, Box.at(beside, k.box.y, NAMES - 0.3, 0.8))],
            [scores, name(self.scores, Box.at(beside, cells.y, NAMES - 0.3, 0.8))],
        ]
