"""A real model's embeddings: as strips of colour under their tokens, and on a plane."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.token_row import HEIGHT, TokenChips
from attnviz.notation.axes import Slots
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint
from attnviz.stage.widgets import plane
from attnviz.stage.widgets.grid import square_brackets

SHOWN = 24  # how many of an embedding's numbers are drawn
BESIDE = 44 * PX  # from a word's point to its name


def _shade(share: float) -> Array:
    """The colour of a number that is this share, from −1 to 1, of the largest."""
    return tint("weight" if share > 0 else "negative", 0.08 + 0.92 * abs(share) ** 0.6)


def _vector_column(shares: Array, box: Box, role: str, *, goes_on: bool) -> Drawable:
    """A vector as coloured cells in brackets. Its numbers are shares of the largest."""
    inner = box.inset(min(18 * PX, box.width / 6), min(10 * PX, box.height / 16))
    cells = inner.rows(*[1] * len(shares), *[3] * goes_on, gap=min(3 * PX, box.height / 40))
    drawn: list[Drawable] = [
        shapes.tile(cell, _shade(share), shapes.Layer.MARK, radius=3)
        for cell, share in zip(cells, shares, strict=False)
    ]
    if goes_on:
        dots = cells[-1].shrunk_to(height=42 * PX).rows(1, 1, 1, gap=0)
        drawn += [shapes.disc(it.centre, role, 3) for it in dots]
    return [drawn, square_brackets(box, role, 3, 12 * PX)]


@dataclass(frozen=True, eq=False)
class Embeddings(fig.Figure[Drawable]):
    """The chips at some `places`, each over the start of its embedding.

    Each number is a cell, which is bluer the more positive it is, and redder the more negative.
    `table` has a row for each token, and `length` is the full length of an embedding. The sign
    `between` is written where a place is None.
    """

    chips: TokenChips
    table: Table
    places: Slots
    length: int
    between: str = "…"

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(width=len(self.places) * 330 * PX)
        columns = box.columns(*[1] * len(self.places), gap=8 * PX)
        size = min(56, max(columns[0].width / PX / 4.6, 46 * (len(columns) <= 3)))
        vectors = InTurn()
        for place, column in zip(self.places, columns, strict=True):
            top, body = column.rows(HEIGHT * size * PX, column.height - 1, gap=Gap.NORMAL)
            if place is None:
                vectors.append(write(body, self.between, size=2 * size))
                continue
            vector = self._vector(place, body.shrunk_to(width=3.4 * size * PX))
            vectors.append([self.chips.draw_chip(place, top, size), vector])
        return vectors

    def _vector(self, place: int, box: Box) -> Drawable:
        role, shown = self.chips.roles.get(place, "ink"), self.table.values[:, :SHOWN]
        numbers = shown[place] / (np.abs(shown).max() or 1)
        column = _vector_column(numbers, box, role, goes_on=self.length > len(numbers))
        return keyed(column, "embedding", place)


class _GridAlone(plane.Plane):
    def __iter__(self) -> Iterator[Drawable]:
        return (it for it in super().__iter__() if it is not self._axes)

    def name(self, table: Table, row: int, *content: Content, **style: Any) -> Drawable:
        """Write a name level with its point, on the side away from the middle, if there is room."""
        text = Text(*content, width=0.3 * self.box.width, **style)
        (x, y, _), ink = self.at(table.values[row]), np.vstack(self._ink)
        text.put(x + BESIDE, y, "left") if x > self.box.x else text.put(x - BESIDE, y, "right")
        spot = Box.around(text).inset(-4 * PX)
        crossed = ((ink > spot[:2]) & (ink < spot[2:])).all(axis=1).any()
        if self.box.holds(spot) and not crossed and not any(map(spot.overlaps, self._taken)):
            self.keep_clear(spot)
            return text
        return super().name(table, row, *content, **style)


class Shadow(fig.Plane):
    """A flat shadow of the space of embeddings. It has no axes, since it misses the origin."""

    def draw(self, box: Box) -> plane.Plane:
        points = np.vstack([*self._points, *(table.values for table in self.reach)])
        margin = np.ptp(points, axis=0) * (0.22, 0.04)  # the names stand at the sides
        return _GridAlone(box, np.vstack([points - margin, points + margin]), flattest=0.2)

    def ring(self, table: Table) -> fig.Part:
        """A hollow point, for a place where no word need be."""

        def draw(drawn: plane.Plane) -> Drawable:
            x, y, _ = drawn.at(table.values[0])
            circle = shapes.rounded_points(Box.at(x, y, 36 * PX, 36 * PX), 1)
            return shapes.Shape(circle, stroke=table.role, width=5, layer=shapes.Layer.MARK)

        return fig.Part(draw, self, reach=table.values[0])
