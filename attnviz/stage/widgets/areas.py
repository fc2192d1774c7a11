"""Counts as areas."""

from collections.abc import Iterator, Sequence

import numpy as np

from attnviz.film.marks import Entrance
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Fills, Place, claim
from attnviz.stage.marks import tag
from attnviz.stage.shapes import Layer, Shape, rounded_points, segments

ROOMY = 8 * PX  # a smaller square is not ruled off, and a smaller rectangle has no edge


class Areas:
    """A rectangle for each count of a table of one column, side by side and `height` squares high.

    `cell` is the side of the square for 1: as large as fits the box, up to `largest`. They start at
    the box's left.
    """

    def __init__(
        self, box: Box, counts: Table, roles: Sequence[str], height: int, largest: float = np.inf
    ) -> None:
        edges = np.cumsum([0, *counts.values[:, 0]]) / height
        self.cell = cell = float(min(largest, box.height / height, box.width / edges[-1]))
        width = edges[-1] * cell
        self.box = whole = Box.at(box.left + width / 2, box.y, width, height * cell)
        xs = (whole.left + edges * cell).tolist()
        self.boxes = [whole._replace(left=xs[i], right=xs[i + 1]) for i in range(len(roles))]
        self.tiles: list[Shape] = []
        for i, (place, role) in enumerate(zip(self.boxes, roles, strict=True)):
            edge = "background" if min(place.width, place.height) > ROOMY else None
            tile = Shape(
                rounded_points(place, 0), fill=role, stroke=edge, width=3, layer=Layer.CELL
            )
            tag(tile, entrance=Entrance("grow", (place.left, 0.0), (1, 0)))
            self.tiles.append(claim(tile, Place(self, column=i), Fills(counts, i, cell)))
        self.rules = rules(whole, cell)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.tiles, self.rules])


def rules(box: Box, cell: float) -> Shape | None:
    """Lines that divide a box into squares, unless those would be too small to see."""
    if cell <= ROOMY:
        return None
    xs, ys = np.arange(box.left, box.right, cell), np.arange(box.bottom, box.top, cell)
    starts = [(x, box.bottom) for x in xs] + [(box.left, y) for y in ys]
    ends = [(x, box.top) for x in xs] + [(box.right, y) for y in ys]
    return segments(starts, ends, "background", 3)
