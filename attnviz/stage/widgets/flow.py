"""What one word gathers from a sentence: an arc from each word, and the parcel that rides it."""

import numpy as np

from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, claim
from attnviz.stage.measures import Stroke
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, tile
from attnviz.stage.step import InTurn
from attnviz.stage.widgets.sentence import TokenRow

PARCEL = 70 * PX  # the side of one that has all the weight


class Flow:
    """Into the word at `follow`, from a column of `weights`. All of it stays under the ceiling."""

    def __init__(self, row: TokenRow, follow: int, weights: Table, ceiling: float) -> None:
        self._weights = weights
        self._ways = {
            i: row.arc(i, follow, ceiling - PARCEL / 2, tint("weight", min(1, 0.5 + w)), _width(w))
            for i in sorted(row.shown, key=lambda i: weights.values[i, 0])
            if (w := weights.values[i, 0])
        }
        self.arcs = InTurn(self._ways.values())

    def parcels(self, way: float) -> Drawable:
        """So far along their arcs, from 0 to 1. A parcel's area is its weight."""
        tiles = []
        for i, arc in self._ways.items():
            x, y, _ = arc.point_from_proportion(way)
            side = PARCEL * np.sqrt(self._weights.values[i, 0])
            parcel = tile(Box.at(x, y + side / 2, side, side), "value", Layer.MARK)
            tiles.append(claim(parcel, Covers(self._weights, i, PARCEL / 2)))
        return tiles


def _width(weight: float) -> float:
    return 2 + Stroke.HEAVY * weight
