"""The sum of the dot products of a query's pairs of numbers with a key's."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnviz.stage import PX, Box, Content, Drawable, Gap, Table, rich, write
from attnviz.stage.figures import Extent, Figure

SUM = 90 * PX  # the height of the line that adds up the dot products


@dataclass(frozen=True, eq=False)
class PairSum(Figure[Drawable]):
    """Each pair's dot product under its dial, as the terms of a sum that goes on."""

    name: Content
    scores: Sequence[Table]

    def extent(self, room: Box) -> Extent:
        return Extent(height=SUM)

    def draw(self, box: Box) -> Drawable:
        places = box.columns(*[1] * len(self.scores), gap=Gap.WIDE)
        terms: list[Content] = [rich(score.figure(0), role="weight") for score in self.scores]
        terms[0], terms[-1] = [self.name, " = ", terms[0]], [terms[-1], " + …"]
        return [
            [write(place, term, size=52) for place, term in zip(places, terms, strict=True)],
            [
                write(Box.at(it.right + Gap.WIDE / 2, box.y, 1, box.height), "+", size=52)
                for it in places[:-1]
            ],
        ]
