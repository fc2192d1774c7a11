"""The entries of a matrix as dots. A dot's area shows the size, and a negative one is hollow."""

import math

import numpy as np

from attnviz.notation.tables import Table, largest
from attnviz.stage.box import PX, Box
from attnviz.stage.claims import CoversWithSign, claim
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Paint, Shape, rounded_points

LARGEST = 0.44  # the radius of the largest dot, as a share of its cell's shorter side
SPECK = 2.5 * PX  # the radius for a zero, so that its place can be seen
RIM = 3.5  # pixels, for a hollow dot that is large enough
INSIDE = 0.13  # the strength of the colour in a hollow dot


def entry_dot(cell: Box, table: Table, i: int, j: int) -> Shape:
    """Draw an entry in its cell, on the scale of its whole matrix or the one the table names."""
    number, room = float(table.values[i, j]), LARGEST * min(cell.width, cell.height)
    full = table.full_size or largest(table.origin.values)
    unit, least = room / math.sqrt(full), min(SPECK, room / 3)
    if not np.isfinite(number) or table.is_blocked(i, j):
        return _round(cell, least, fill="faint")
    role, radius = table.role, max(least, unit * math.sqrt(abs(number)))
    if role in ("ink", "muted"):
        role = "negative" if number < 0 else "positive"
    if number < 0:
        rim = min(RIM, radius / PX / 2)
        dot = _round(cell, radius - rim * PX / 2, fill=tint(role, INSIDE), stroke=role, width=rim)
    else:
        dot = _round(cell, radius, fill=role if number else "faint")
    return claim(dot, CoversWithSign(table, i, j, unit, least))


def _round(
    cell: Box, radius: float, fill: Paint, stroke: Paint | None = None, width: float = 0
) -> Shape:
    outline = rounded_points(Box.at(cell.x, cell.y, 2 * radius, 2 * radius), radius)
    return Shape(outline, fill=fill, stroke=stroke, width=width)
