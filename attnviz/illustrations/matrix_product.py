"""A vector times a matrix, with a band behind the entries that a chapter follows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from attnviz.illustrations.guessing import laid_flat, unlabelled
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Table,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.layout import Item
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import Grid

KEY_ROOM = (340 * PX, 85 * PX)  # the least in which a sentence about the dots can be read


class DotMatrix(fig.Figure[Drawable]):
    """A matrix in dots, with a band behind the `rows` or the `column` that we follow."""

    share = 1.4

    def __init__(
        self,
        table: Table,
        *,
        rows: Sequence[int] = (),
        column: int | None = None,
        role: str = "ink",
    ):
        self._role = role  # of the band
        self.table, self._rows, self._column = unlabelled(table), rows, column
        self._tables = fig.Tables([self.table.as_dots], largest=42)

    def extent(self, room: Box) -> fig.Extent:
        return self._tables.extent(room)

    def draw(self, box: Box) -> Drawable:
        (grid,) = self._tables.draw(box).grids
        return [grid, self.band(grid)]

    def band(self, grid: Grid) -> Drawable:
        cells = [it for (i, j), it in grid.cells.items() if i in self._rows or j == self._column]
        return _band(cells, self._role)


@dataclass(frozen=True, eq=False)
class VectorTimesMatrix(fig.Figure[list[Drawable]]):
    """A `vector` as a row, times a matrix, with any `bias` and the `result` under its columns.

    The vector and the result are given as columns.
    `key` is a sentence that explains the matrix's dots, and is left out if it does not fit.
    """

    vector: Table
    matrix: DotMatrix
    result: Table
    _: KW_ONLY
    bias: Table | None = None
    key: Content = ""

    def draw(self, box: Box) -> list[Drawable]:
        matrix, columns = self.matrix.table, self.matrix.table.columns
        vector, result = (laid_flat(it) for it in (self.vector, self.result))
        rows: list[list[Item]] = [[vector.but(columns=matrix.rows), "×", matrix.as_dots]]
        if self.bias and self.bias.values.any():
            rows.append([None, "+", unlabelled(self.bias).but(columns=columns, digits=False)])
        rows.append([None, "=", result.but(columns=columns)])
        sheet = fig.Tables(*rows, largest=68).draw(box)
        first, grid, *_, last = sheet.grids
        under = Box.around(first)._replace(top=Box.around(last).top, bottom=Box.around(last).bottom)
        has_room = under.width >= KEY_ROOM[0] and under.height >= KEY_ROOM[1]
        key = write(under, self.key, size=52, lines=2) if has_room else None
        return [sheet, self.matrix.band(grid), key]


def _band(cells: Sequence[Drawable], role: str) -> Drawable:
    if not cells:
        return None
    return shapes.tile(Box.around(cells).inset(0, -3 * PX), tint(role, 0.22), shapes.Layer.PANEL)
