"""A matrix at a glance: its name, its shape, and a patch of colour for each entry."""

from collections.abc import Iterator

import numpy as np

from attnviz.core import Array
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.palette import heat, tint
from attnviz.stage.shapes import tile
from attnviz.stage.tables import Table
from attnviz.stage.text import Text

HEADING = 42 * PX
LARGEST_PATCH = 70 * PX
MOST_PATCHES = 24  # each way; a wider matrix shows its first columns


class Swatch:
    """Weights are on their fixed scale. Other entries run from the matrix's least to its largest."""

    def __init__(self, box: Box, table: Table) -> None:
        values = table.values[:MOST_PATCHES, :MOST_PATCHES]
        rows, columns = values.shape
        height = min(LARGEST_PATCH, (box.height - HEADING) / rows)
        width = min(LARGEST_PATCH, box.width / columns, 1.6 * height)
        height = min(height, max(width, 1.2 / rows))
        self.box = Box.at(box.x, box.y - HEADING / 2, columns * width, rows * height)
        finite = values[np.isfinite(values)]
        strengths = np.interp(values, (finite.min(), finite.max()), (0.14, 0.8))
        role = "muted" if table.role == "ink" else table.role
        self.patches = [
            tile(
                cell.inset(min(width, height) / 14),
                heat(values[i, j]) if role == "weight" else tint(role, strengths[i, j]),
                radius=4,
            )
            for i, row in enumerate(self.box.rows(*[1] * rows, gap=0))
            for j, cell in enumerate(row.columns(*[1] * columns, gap=0))
        ]
        self.name = Text(table.title, size=28, role=table.role, width=box.width + 0.75)
        self.name.put(box.x, self.box.top + HEADING * 0.58)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.patches, self.name])

    def port(self, side: int) -> Array:
        """Where an arrow meets it: on the left for −1, on the right for 1."""
        return self.box.centre + (side * (self.box.width / 2 + 12 * PX), 0, 0)
