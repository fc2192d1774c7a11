"""A row of letters, with one head's weights as arcs under it and another's as arcs over it."""

from collections.abc import Iterator, Mapping

import numpy as np

from attnviz.illustrations.token_row import Chips, TokenChips
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Table, shapes, write
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Part
from attnviz.stage.palette import tint

ABOVE, BELOW = 300, 230  # the room for arcs, in pixels
NAME_WIDTH, NAME_HEIGHT = 330 * PX, 56 * PX
THINNEST, FULL = 1.5, 11  # pixels: an arc for a weight of 0, and how much thicker it is for 1
FAINT = 0.04  # a smaller weight gets no arc


class TwoHeads:
    """The letters of a text, some of them in the colours of `roles`. The methods give the arcs."""

    def __init__(self, text: str, roles: Mapping[int, str]) -> None:
        self.letters = TokenChips(
            list(text), roles, size=76, above=ABOVE, below=BELOW, narrowest=1.45, name="letters"
        )

    def name(self, words: Content, role: str, *, above: bool) -> Part:
        """A head's name, in the corner that its arcs leave empty."""

        def draw(chips: Chips) -> Drawable:
            room = (chips.above if above else chips.below)[0]
            y = room.top - NAME_HEIGHT / 2 if above else room.bottom + NAME_HEIGHT / 2
            place = Box.at(room.left + NAME_WIDTH / 2, y, NAME_WIDTH, NAME_HEIGHT)
            return write(place, words, size=46, role=role, bold=True, align="left")

        return self.letters.part(draw)

    def rings(self, *places: int) -> Part:
        def draw(chips: Chips) -> Drawable:
            return InTurn(shapes.outline(chips.boxes[i], "ink", Stroke.BOLD) for i in places)

        return self.letters.part(draw)

    def arcs(self, weights: Mapping[int, Table], role: str, *, above: bool) -> Part:
        """For each of some letters, an arc to every earlier letter that it gives some weight to."""

        def drawn(chips: Chips) -> Iterator[tuple[float, Drawable]]:
            end_at, room = (chips.top, chips.above) if above else (chips.bottom, chips.below)
            span = chips.boxes[-1].x - chips.boxes[0].x
            for start, row in weights.items():
                for end in np.flatnonzero(row.values[:start, 0] >= FAINT).tolist():
                    weight, one, other = row.values[end, 0], end_at(start), end_at(end)
                    height = 0.92 * room[0].height * np.sqrt((one[0] - other[0]) / span)
                    paint = tint(role, 0.25 + 0.75 * np.sqrt(weight))
                    width = THINNEST + FULL * weight
                    arc = shapes.arc(one, other, height if above else -height, paint, width)
                    yield weight, claim(arc, Weighs(row, end, THINNEST, FULL))

        # The heaviest arcs come last, so that they lie on top.
        return self.letters.part(
            lambda chips: [arc for _, arc in sorted(drawn(chips), key=lambda pair: pair[0])]
        )
