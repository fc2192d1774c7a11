"""A query and a key cut into pairs of numbers, and the sum of the pairs' dot products."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Gap, Table, keyed, rich, shapes, write
from attnviz.stage.figures import Extent, Figure
from attnviz.stage.palette import tint

CELL, DROP = 40 * PX, 70 * PX  # the height of a number's cell, and of the lines down to the dials
SUM = 90 * PX  # the height of the line that adds up the dot products


def dial_places(box: Box, count: int) -> list[Box]:
    """The columns that a row of dials stands in."""
    return box.columns(*[1] * count, gap=Gap.WIDE)


@dataclass(frozen=True, eq=False)
class Pairs(Figure[Drawable]):
    """A cell for each of a query's numbers, over those of a key. `names` stand before the two.

    If they are `split`, there is a gap after each pair. Each `picked` pair has a line to its dial.
    """

    width: int
    names: Sequence[Content]
    split: bool = False
    picked: Sequence[int] = ()

    def extent(self, room: Box) -> Extent:
        return Extent(height=2 * CELL + Gap.TIGHT + DROP)

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(height=self.extent(box).height)
        margin, body = box._replace(bottom=box.bottom + DROP).columns(1, 26, gap=Gap.TIGHT)
        pairs = body.columns(*[1] * (self.width // 2), gap=(16 if self.split else 3) * PX)
        drawn: list[Drawable] = []
        for n, (role, name) in enumerate(zip(("query", "key"), self.names, strict=True)):
            drawn.append(write(margin.rows(1, 1, gap=Gap.TIGHT)[n].inset(0, -0.1), name, size=44))
            for i, pair in enumerate(pairs):
                paint = tint(role, 1 if i in self.picked or not self.picked else 0.35)
                cells = pair.rows(1, 1, gap=Gap.TIGHT)[n].columns(1, 1, gap=3 * PX)
                drawn.append(keyed([shapes.tile(it, paint, radius=3) for it in cells], role, i))
        if self.picked:
            along = np.linspace(0, 1, 24)
            ease, ys = (1 - np.cos(np.pi * along)) / 2, body.bottom - 0.05 - along * (DROP - 0.05)
            for i, dial in zip(self.picked, dial_places(box, len(self.picked)), strict=True):
                xs = pairs[i].x + (dial.x - pairs[i].x) * ease
                drawn.append(shapes.curve(np.column_stack([xs, ys]), "muted", 3))
        return drawn


@dataclass(frozen=True, eq=False)
class PairSum(Figure[Drawable]):
    """Each pair's dot product under its dial, as the terms of a sum that goes on."""

    name: Content
    scores: Sequence[Table]

    def extent(self, room: Box) -> Extent:
        return Extent(height=SUM)

    def draw(self, box: Box) -> Drawable:
        places = dial_places(box, len(self.scores))
        terms: list[Content] = [rich(score.figure(0), role="weight") for score in self.scores]
        terms[0], terms[-1] = [self.name, " = ", terms[0]], [terms[-1], " + …"]
        return [
            [write(place, term, size=52) for place, term in zip(places, terms, strict=True)],
            [
                write(Box.at(it.right + Gap.WIDE / 2, box.y, 1, box.height), "+", size=52)
                for it in places[:-1]
            ],
        ]
