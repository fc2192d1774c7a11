"""One sentence reading another: two rows of words, and what passes between them."""

import numpy as np

from attnviz.core import Array
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, claim
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Size
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, curve, tile
from attnviz.stage.step import InTurn
from attnviz.stage.widgets.sentence import TokenRow

PARCEL = 84 * PX  # the side of a parcel that has all the weight
CHIPS = 116 * PX  # the height of a row of words


class Bridge:
    """Two sentences: the words of the columns of `weights`, above the words of its rows."""

    def __init__(self, box: Box, weights: Table) -> None:
        self._weights = weights
        top, _, ground = box.rows(CHIPS, box.height - 2 * CHIPS, CHIPS, gap=0)
        pitch = min(290, 0.88 * box.width / PX / max(weights.values.shape))
        self.source, self.asking = (
            TokenRow(band, words, narrowest=pitch, largest=Size.HUGE)
            for band, words in ((top, weights.columns), (ground, weights.rows))
        )
        depth = Gap.TIGHT
        self._outlets = {j: _spot(it.x, it.bottom - depth) for j, it in self.source.boxes.items()}
        self._inlets = {i: _spot(it.x, it.top + depth) for i, it in self.asking.boxes.items()}

    def links(self, i: int) -> InTurn:
        """From a word that asks to each word of the source, as thick as its weight."""
        links = InTurn()
        for j, outlet in self._outlets.items():
            weight = self._weights.values[i, j]
            paint = tint("weight", min(1, 0.4 + 2 * weight))
            link = curve([self._inlets[i], outlet], paint, 2 + 16 * weight)
            links.append(keyed(link, "link", i, j))
        return links

    def parcels(self, i: int, way: float) -> Drawable:
        """The values, so far on their way to a word, from 0 to 1. A parcel's area is its weight."""
        weights, tiles = self._weights.across(i), []
        for j, outlet in self._outlets.items():
            side = PARCEL * np.sqrt(weights.values[j, 0])
            x, y, _ = outlet + (self._inlets[i] - outlet) * way
            parcel = tile(Box.at(x, y, side, side), "value", Layer.MARK)
            tiles.append(claim(parcel, Covers(weights, j, PARCEL / 2)))
        return tiles


def _spot(x: float, y: float) -> Array:
    return np.array([x, y, 0.0])
