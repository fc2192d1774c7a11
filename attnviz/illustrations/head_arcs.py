"""One sentence read by two heads: the first head's arcs are over it, and the second's under it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from attnviz.stage import PX, Box, Drawable, Table, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.claims import Covers, Weighs, claim
from attnviz.stage.palette import tint

THINNEST, FULL = 2, 24  # pixels: an arc with no weight, and what all of it adds
WORD_ROOM, WORD_SIZE = 330, 84  # pixels, at the most
PARCEL = 40  # pixels, the radius of one that has all the weight


@dataclass(frozen=True, eq=False)
class HeadArcs(fig.Figure["DrawnHeadArcs"]):
    """The words, and for each head an arc to every word, in that head's role.

    Each table of `weights` is one column with a row for each word.
    """

    reader: int
    weights: Sequence[Table]
    roles: Sequence[str]

    def draw(self, box: Box) -> "DrawnHeadArcs":
        return DrawnHeadArcs(self, box)

    def arcs(self, head: int) -> fig.Part:
        return self.part(lambda it: it.arcs[head].values())

    def under(self, figure: fig.Figure[Any], line: int = 0) -> fig.Part:
        """A figure on one of two lines, in the place of the second head's arcs."""
        return self.part(lambda it: figure.draw(it.below[line]))

    def parcels(self, head: int, way: float) -> fig.Part:
        """A head's values, riding the arcs from their words at 0 to the reader at 1."""
        weights, role = self.weights[head], self.roles[head]

        def parcel(word: int, arc: shapes.Shape) -> Drawable:
            radius = PARCEL * np.sqrt(weights.values[word, 0])
            disc = shapes.disc(arc.point_from_proportion(1 - way), role, radius)
            return claim(disc, Covers(weights, word, PARCEL * PX))

        return self.part(lambda it: [parcel(*each) for each in it.arcs[head].items()])


class DrawnHeadArcs:
    def __init__(self, figure: HeadArcs, box: Box) -> None:
        words = figure.weights[0].rows
        even = min(WORD_ROOM, 0.9 * box.width / PX / words.length)
        self.row = TokenRow(box, words, narrowest=even, largest=WORD_SIZE)
        self.below = box._replace(top=box.y - WORD_SIZE * PX).rows(2, 3, gap=0.1)
        self.arcs = [self._arcs_of(figure, head, box) for head in range(len(figure.weights))]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.row, *(it.values() for it in self.arcs)])

    def _arcs_of(self, figure: HeadArcs, head: int, box: Box) -> dict[int, shapes.Shape]:
        weights, arcs = figure.weights[head], {}
        for word in sorted(self.row.shown, key=lambda it: weights.values[it, 0]):
            if weights.figure(word).printed:
                weight = weights.values[word, 0]
                paint = tint(figure.roles[head], min(1, 0.5 + 1.5 * weight))
                ceiling, width = box.top - PARCEL * PX, THINNEST + FULL * weight
                arc = self.row.arc(figure.reader, word, ceiling, paint, width, looped=True)
                if head:
                    arc.points = arc.points * (1, -1, 1) + (0, 2 * box.y, 0)
                keyed(arc, "head arc", head, word)
                arcs[word] = claim(arc, Weighs(weights, word, THINNEST, FULL))
        return arcs
