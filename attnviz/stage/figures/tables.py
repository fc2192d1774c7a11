"""Matrices as figures: in digits, or as dots."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box
from attnviz.stage.figures.base import Extent, Figure
from attnviz.stage.layout import LARGEST_CELL_TEXT, Item, Sheet, lay_out, room_for
from attnviz.stage.measures import Size
from attnviz.stage.text.text import ems
from attnviz.stage.widgets import swatch


class Tables(Figure[Sheet]):
    """Rows of tables and signs, lined up as one figure. A layout makes one of its tables."""

    def __init__(self, *rows: Sequence[Item], largest: float = LARGEST_CELL_TEXT) -> None:
        self.rows, self._largest = rows, largest
        self.share = 1.5 if sum(isinstance(it, Table) for row in rows for it in row) > 1 else 1.0

    def extent(self, room: Box) -> Extent:
        return Extent(*room_for(room, *self.rows, largest=self._largest))

    def draw(self, box: Box) -> Sheet:
        return lay_out(box, *self.rows, largest=self._largest)


@dataclass(frozen=True, eq=False)
class Swatch(Figure[swatch.Swatch]):
    """A matrix at a glance: its name, and a dot for each entry."""

    table: Table
    _: KW_ONLY
    size: float = Size.BODY

    def extent(self, room: Box) -> Extent:
        rows, columns = (min(length, swatch.MOST_DOTS) for length in self.table.values.shape)
        name = ems(self.table.title) * self.size * PX
        heading = swatch.HEADING * self.size * PX
        return Extent(
            max(name, columns * swatch.LARGEST_CELL), heading + rows * swatch.LARGEST_CELL
        )

    def draw(self, box: Box) -> swatch.Swatch:
        return swatch.Swatch(box, self.table, self.size)
