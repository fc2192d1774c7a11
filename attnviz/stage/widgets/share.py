"""The one bar of length 1 that weights join into."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Entrance
from attnviz.lesson.look.theme import ink_on
from attnviz.notation.arithmetic import per_cents
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content, Rich, colour_of, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Place, Takes, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Shape, rounded_points
from attnviz.stage.text.text import SMALLEST, Text, ems
from attnviz.stage.widgets.grid import tag_entry

GAP = 3 * PX  # at each end of a piece


class Share:
    """Weights laid end to end, the largest lit. A piece shows its name and number if they fit.

    With `amounts`, it is the plain bar of the numbers that the weights are shares of. With
    `percent`, the weights are printed in per cent. A word that has its own colour keeps it.
    """

    def __init__(
        self,
        box: Box,
        weights: Array | Table,
        names: Sequence[Rich],
        notation: Notation,
        amounts: Array | Table | None = None,
        *,
        percent: bool = False,
    ) -> None:
        shares, shown = (
            it if isinstance(it, Table) else Table.of(it)
            for it in (weights, weights if amounts is None else amounts)
        )
        printed = shown * 100 if percent else shown
        figures = [notation(it, shown.address(i, 0)) for i, it in enumerate(shown.values[:, 0])]
        figures = per_cents(figures) if percent else figures
        edges = box.left + np.concatenate([[0], np.cumsum(shares.values)]) * box.width
        self.pieces: dict[int, Shape] = {}
        self.texts: dict[int, Text] = {}
        for i, weight in enumerate(shares.values[:, 0]):
            piece = box._replace(left=edges[i], right=edges[i + 1])
            piece = piece.inset(min(GAP, piece.width / 4), 0)
            is_largest = amounts is None and weight >= shares.values.max() - 1e-9
            own = colour_of(names[i])
            role = own or "weight"
            fill, edge = tint(role, 1 if is_largest or own else 0.3), tint(role, 0.55)
            if piece.width < 4 * PX:  # an edge would make it look larger than it is
                edge = fill = tint(role, 0.3 * piece.width / (4 * PX))
            self.pieces[i] = Shape(
                rounded_points(piece, 7 * PX), fill=fill, stroke=edge, width=1.5, layer=Layer.CELL
            )
            name = [replace(span, role=None, key=None) for span in names[i]]
            if text := _fitting(piece, name, rich(figures[i], "%" * percent)):
                text.paint(ink_on(fill))
                self.texts[i] = text
                claim(text.numbers[-1], Holds(printed, i, 0))
            tag_entry(shown, (i, 0), self.pieces[i], None)
            tag(self.pieces[i], entrance=Entrance("grow", (float(piece.left), 0.0), (1, 0)))
            claim(self.pieces[i], Place(self, column=i), Takes(shares, i, box.width, 2 * GAP))

    @classmethod
    def of(
        cls, box: Box, weights: Table, amounts: Table | None = None, *, percent: bool = False
    ) -> "Share":
        """From tables of one column."""
        notation = (amounts or weights).notation
        return cls(box, weights, weights.rows.labels, notation, amounts, percent=percent)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.pieces.values(), self.texts.values()])


def _fitting(box: Box, name: Content, figure: Rich) -> Text | None:
    largest = min(40, box.height / PX * 0.46)
    for content, scale in ((rich(name, "  ", figure), 1), (rich(figure), 1), (rich(figure), 0.7)):
        size = max(SMALLEST, largest * scale)
        if (ems(content, bold=True) + 0.5) * size * PX < box.width:
            return Text(content, size=size, bold=True).put_in(box)
    return None
