"""A real model's embeddings: as columns of numbers under their tokens, and as a slice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.token_row import HEIGHT, TokenChips
from attnviz.notation.axes import Slots
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Table, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.widgets import plane

PRINTED = 7  # of an embedding's numbers


@dataclass(frozen=True, eq=False)
class Embeddings(fig.Figure[Drawable]):
    """Under each of the chips at some `places`, the first of its `length` numbers.

    `table` has a row for each token. The sign `between` stands where a place is None.
    """

    chips: TokenChips
    table: Table
    places: Slots
    length: int
    between: str = "…"

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(width=len(self.places) * 330 * PX)
        columns = box.columns(*[1] * len(self.places), gap=8 * PX)
        size = min(56, columns[0].width / PX / 5.2)
        chips, vectors = [], InTurn()
        for place, column in zip(self.places, columns, strict=True):
            top, body = column.rows(HEIGHT * size * PX, column.height - 1, gap=Gap.NORMAL)
            if place is None:
                vectors.append(write(body, self.between, size=2 * size))
                continue
            chips.append(self.chips.draw_chip(place, top, size))
            vectors.append(self._vector(place, body.shrunk_to(width=4.2 * size * PX), size))
        return [chips, vectors]

    def _vector(self, place: int, box: Box, size: float) -> Drawable:
        role, numbers = self.chips.roles.get(place, "ink"), self.table.row(place)[:PRINTED]
        entries: list[Content] = [*numbers, *["⋮"] * (self.length > len(numbers))]
        cells = box.inset(12 * PX).rows(*[1] * len(entries), gap=0)
        drawn: list[Drawable] = [
            write(cell, entry, size=size, role=role)
            for cell, entry in zip(cells, entries, strict=True)
        ]
        for x, lip in ((box.left, 12 * PX), (box.right, -12 * PX)):
            corners = [(x + lip, box.top), (x, box.top), (x, box.bottom), (x + lip, box.bottom)]
            drawn.append(shapes.curve(corners, role, 3))
        return keyed(drawn, "embedding", place)


class _GridAlone(plane.Plane):
    def __iter__(self) -> Iterator[Drawable]:
        return (it for it in super().__iter__() if it is not self._axes)


class Slice(fig.Plane):
    """A plane with no axes, since a slice through three words does not hold the origin."""

    def draw(self, box: Box) -> plane.Plane:
        points = np.vstack([*self._points, *(table.values for table in self.reach)])
        margin = 0.1 * np.ptp(points, axis=0).max()
        return _GridAlone(box, np.vstack([points - margin, points + margin]))

    def dashes(self, start: Table, end: Table, role: str) -> fig.Part:
        """A dashed line between the first rows of two tables."""

        def draw(drawn: plane.Plane) -> Drawable:
            ends = [drawn.at(table.values[0]) for table in (start, end)]
            drawn.reserve(shapes.line(ends[0], ends[1]))
            return shapes.dashed(ends, role)

        return self.part(draw)
