"""A matrix at a glance: its name, its shape, and a patch of colour for each entry."""

from collections.abc import Iterator

import numpy as np

from attnviz.core import Array
from attnviz.notation.tables import Table, largest
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.marks import tag
from attnviz.stage.shapes import Layer, Shape
from attnviz.stage.text.text import Text
from attnviz.stage.widgets.grid import (
    BRACKET_GAP,
    brackets,
    inked_sign,
    shade_of,
    signed_tile,
    tag_entry,
)

LARGEST_PATCH = 76 * PX
HEADING = 1.5  # ems, for the name
MOST_PATCHES = 24  # each way; a wider matrix shows its first columns


def patches(box: Box, values: Array, role: str) -> list[Shape]:
    """Draw a patch for each entry, which shows its sign and its size."""
    (rows, columns), full = values.shape, largest(values)
    return [
        signed_tile(
            cell.inset(min(cell.width, cell.height) / 30),
            shade_of(values[i, j] if np.isfinite(values[i, j]) else 0, role, full),
            values[i, j] < 0,
        )
        for i, row in enumerate(box.rows(*[1] * rows, gap=0))
        for j, cell in enumerate(row.columns(*[1] * columns, gap=0))
    ]


def signs(tiles: list[Shape], values: Array) -> list[Shape | None]:
    """For each of a matrix's patches, the ink for its minus sign, if it has one."""
    return [inked_sign(*it) for it in zip(tiles, values.ravel(), strict=True)]


class Swatch:
    """A matrix at a glance: its name, and a patch of colour for each entry."""

    def __init__(self, box: Box, table: Table, size: float = 28) -> None:
        values = table.values[:MOST_PATCHES, :MOST_PATCHES]
        rows, columns = values.shape
        heading = HEADING * size * PX
        height = min(LARGEST_PATCH, (box.height - heading) / rows)
        width = min(
            LARGEST_PATCH, (box.width - 2 * BRACKET_GAP * size * PX) / columns, 1.6 * height
        )
        height = min(height, max(width, 1.2 / rows))
        self.box = Box.at(box.x, box.y - heading / 2, columns * width, rows * height)
        self.patches = patches(self.box, values, table.role)
        self.signs = signs(self.patches, values)
        for (i, j), patch, sign in zip(
            np.ndindex(rows, columns), self.patches, self.signs, strict=True
        ):
            # A patch has no digits to hide, so it is dimmed only as much as a line is.
            patch.z_index = Layer.LINE
            tag_entry(table, (i, j), patch, None)
            tag(sign, key=("sign", table.address(i, j)))
        self.brackets = brackets(self.box, table, size * PX)
        self.name = Text(table.title, size=size, role=table.role, width=box.width + 0.45)
        self.name.put(box.x, self.box.top + heading * 0.58)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.patches, self.signs, self.brackets, self.name])

    def port(self, side: int) -> Array:
        """Where an arrow meets it: on the left for −1, on the right for 1."""
        return self.box.centre + (side * (self.box.width / 2 + 16 * PX), 0, 0)
