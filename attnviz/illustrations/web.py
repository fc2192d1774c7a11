"""A line of words with an arc between each pair, to say that every word consults every other."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from attnviz.illustrations.word_line import along
from attnviz.stage import Axis, Box, Drawable, InTurn, Stroke, Table, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
from attnviz.stage.palette import tint
from attnviz.stage.widgets.gaze import FULL_ARC, THINNEST_ARC

BAND = 0.8  # the height of the line of words
DOT = 15  # the radius of a word that has no name, in pixels
SPARK = 9  # and that of a message on its way


@dataclass(frozen=True, eq=False)
class Web(fig.Figure["DrawnWeb"]):
    """A line of words, or of dots if they have no labels, with room above for arcs.

    The arcs are shown as parts. Those of the followed word show its `weights`, if they are given.
    """

    words: Axis
    weights: Table | None = None
    share = 1.6

    def draw(self, box: Box) -> "DrawnWeb":
        return DrawnWeb(self.words, self.weights, box)

    @property
    def own_arcs(self) -> fig.Part:
        """The arcs between the followed word and each of the others."""
        return self.part(lambda it: it.arcs(of_followed=True))

    @property
    def other_arcs(self) -> fig.Part:
        return self.part(lambda it: it.arcs(of_followed=False))

    def messages(self, way: float) -> fig.Part:
        """A spark on every arc, which sets off at a `way` of 0 and has arrived and gone at 1."""

        def draw(it: DrawnWeb) -> Drawable:
            arcs = leaves(it.arcs(of_followed=True), it.arcs(of_followed=False))
            radius = SPARK * min(1, 8 * way, 8 * (1 - way))
            return [
                shapes.disc(along(arc, way if n % 2 else 1 - way), "value", radius)
                for n, arc in enumerate(arcs)
                if radius > 0 and isinstance(arc, shapes.Shape)
            ]

        return self.part(draw)


class DrawnWeb:
    def __init__(self, words: Axis, weights: Table | None, box: Box) -> None:
        self._followed, self._weights = words.followed, weights
        self._above, line = box.rows(box.height - BAND, BAND, gap=0)
        self._words: Drawable
        if words.labels:
            self._words = row = TokenRow(line, words, largest=60)
            self._xs = {i: place.x for i, place in row.boxes.items()}
        else:
            places = line.columns(*[1] * words.length, gap=0)
            self._xs = {i: place.x for i, place in enumerate(places)}
            roles = ("focus" if i == words.followed else "ink" for i in self._xs)
            middles = (place.centre for place in places)
            self._words = [shapes.disc(*each, DOT) for each in zip(middles, roles, strict=True)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._words])

    def arcs(self, *, of_followed: bool) -> Drawable:
        """Draw the followed word's arcs, or else all the others, from the shortest up."""
        reach = max(self._xs.values()) - min(self._xs.values())
        paint, width = ("weight", Stroke.NORMAL) if of_followed else (tint("weight", 0.55), 2.5)
        by_length: dict[int, list[Drawable]] = {}
        for one, other in combinations(self._xs, 2):
            if (self._followed in (one, other)) == of_followed:
                pair = (other, one) if other == self._followed else (one, other)
                start, end = (np.array([self._xs[i], self._above.bottom, 0]) for i in pair)
                height = 0.95 * self._above.height * abs(start - end)[0] / reach
                if of_followed and self._weights:
                    width = THINNEST_ARC + FULL_ARC * self._weights.values[pair[1], 0]
                arc = shapes.arc(start, end, height, paint, width)
                arc.z_index += of_followed
                by_length.setdefault(other - one, []).append(keyed(arc, "web", one, other))
        return InTurn(by_length[length] for length in sorted(by_length))
