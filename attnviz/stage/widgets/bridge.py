"""One sentence reading another: two rows of words, and what passes between them."""

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, Holds, claim
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Size, Stroke
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, curve, outline, tile
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import write
from attnviz.stage.widgets.grid import tag_entry
from attnviz.stage.widgets.sentence import TokenRow

BADGE = 62 * PX  # the side of the tile that stands for a query, a key or a value
PARCEL = 84 * PX  # and of a parcel that has all the weight
CHIPS = 116 * PX  # the height of a row of words


class Bridge:
    """The words of the columns of `weights`, above those of its rows. `badged` leaves more room."""

    def __init__(self, box: Box, weights: Table, *, badged: bool = False) -> None:
        self._weights = weights
        top, _, ground = box.rows(CHIPS, box.height - 2 * CHIPS, CHIPS, gap=0)
        pitch = max(min(290, 0.88 * box.width / PX / max(weights.values.shape)), 140 * badged)
        self.source, self.asking = (
            TokenRow(band, words, narrowest=pitch, largest=Size.HUGE)
            for band, words in ((top, weights.columns), (ground, weights.rows))
        )
        depth = Gap.TIGHT + (BADGE + Gap.TIGHT) * badged
        self._outlets = {j: _spot(it.x, it.bottom - depth) for j, it in self.source.boxes.items()}
        self._inlets = {i: _spot(it.x, it.top + depth) for i, it in self.asking.boxes.items()}

    def badges(self, role: str, symbol: Content) -> dict[int, Drawable]:
        """For each word that has one, its "query", "key" or "value"."""
        x, y = {"query": (0, -0.7), "key": (-0.56, 0.7), "value": (0.56, 0.7)}[role]
        places = {
            i: Box.at(spot[0] + x * BADGE, spot[1] + y * BADGE, BADGE, BADGE)
            for i, spot in (self._inlets if role == "query" else self._outlets).items()
        }
        return {
            i: [outline(box, role, Stroke.THIN), write(box, symbol, size=Size.LARGE, bold=True)]
            for i, box in places.items()
        }

    def links(self, i: int, *, weighted: bool = True) -> InTurn:
        """From a word that asks to each word of the source, as thick as its weight."""
        links = InTurn()
        for j, outlet in self._outlets.items():
            weight = self._weights.values[i, j]
            paint = tint("weight", min(1, 0.4 + 2 * weight)) if weighted else "faint"
            link = curve([self._inlets[i], outlet], paint, 2 + 16 * weight if weighted else 4)
            links.append(keyed(link, "link", i, j))
        return links

    def numbers(self, i: int, band: Box) -> InTurn:
        """A word's weights, each in line with its word of the source."""
        numbers, weights = InTurn(), self._weights
        for j, chip in self.source.boxes.items():
            box = band._replace(left=chip.left, right=chip.right)
            number = write(box, weights.figure(i, j), size=Size.LARGE, role="weight")
            tag_entry(weights, (i, j), None, number)
            numbers.append(claim(number, Holds(weights, i, j)))
        return numbers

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
