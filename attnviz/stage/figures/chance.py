"""The chance of one word, as a ring that fills up, with the word and its per cent inside."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

import numpy as np
from manim import Mobject

from attnviz.notation.arithmetic import per_cent
from attnviz.notation.rich import Content, plain, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import claim, core_value
from attnviz.stage.figures.base import Extent, Figure
from attnviz.stage.marks import keyed
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Paint, Shape, polygon_points
from attnviz.stage.text.text import write

CORNERS = 73  # along each edge of the ring
HOLE = 0.8  # of the ring's radius


@dataclass(frozen=True, eq=False)
class Chance(Figure[Drawable]):
    """One `row` of a column of probabilities. `size` is the most pixels that it is across.

    When the same word's chance is next shown, the dial travels there. Dials of one word that stand
    together each need a `copy` number of their own.
    """

    chances: Table
    row: int = 0
    _: KW_ONLY
    size: float = 400
    role: str = "weight"
    copy: int = 0
    printed: Content = ""  # in place of the rounded per cent
    share = 0.6

    def extent(self, room: Box) -> Extent:
        return Extent(self.size * PX, self.size * PX)

    def draw(self, box: Box) -> Drawable:
        side = min(box.width, box.height, self.size * PX)
        box, share = box.shrunk_to(side, side), self.chances.figure(self.row)
        word = [replace(span, key=None) for span in self.chances.rows.name(self.row)]
        name = Box.at(box.x, box.y + 0.14 * side, 0.6 * side, 0.24 * side)
        amount = Box.at(box.x, box.y - 0.09 * side, 0.68 * side, 0.34 * side)
        number = rich(self.printed or [replace(per_cent(share), address=None), "%"])
        filled = _band(box, share.value, self.role, Layer.MARK)
        pieces = {
            "track": _band(box, 1, tint(self.role, 0.2), Layer.CELL),
            f"filled to {plain(number)}": claim(filled, _Turns(self.chances, self.row)),
            "word": write(name, word, size=max(24, 0.16 * side / PX)),
            "number": write(amount, number, size=0.23 * side / PX, role=self.role, bold=True),
        }
        # One amount never glides into another, since its corners would cut across the ring.
        identity = "chance", plain(rich(word)), self.copy
        return [keyed(piece, *identity, kind) for kind, piece in pieces.items()]


def _band(box: Box, share: float, fill: Paint, layer: Layer) -> Shape:
    """A share of the ring, clockwise from the top."""
    angles = np.linspace(0, 2 * np.pi * share, CORNERS)
    rim = box.width / 2 * np.column_stack([np.sin(angles), np.cos(angles)])
    corners = box.centre[:2] + np.vstack([rim, HOLE * rim[::-1]])
    return Shape(polygon_points(corners), fill=fill, layer=layer)


class _Turns(NamedTuple):
    """A band that goes as far round its ring as a probability is large."""

    table: Table
    row: int

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        corners, value = leaf.points[::4], core_value(self.table, self.row)
        x, y, _ = (corners[:CORNERS] - corners[CORNERS:][::-1]).T  # each points out from the middle
        turned = np.ptp(np.unwrap(np.arctan2(x, y))) / (2 * np.pi)
        right = math.isclose(turned, value, abs_tol=1e-3)
        return None if right else f"the dial of {value:.6g} is filled by the wrong amount"
