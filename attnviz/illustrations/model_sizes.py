"""A model as a row of panes, and beside a much larger one on the same scale."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.stage import Box, Content, Drawable, Gap, InTurn, Size, shapes, write
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint

DEPTH, RISE = 0.38, 0.24  # how far a pane's far edge is to the right and up, in heights of its box
MOST_PANES = 48  # the edges of more would shimmer


def panes(box: Box, blocks: int) -> Drawable:
    """A pane of glass for each block, seen from an angle. Very many make one solid."""
    corners = np.array([(0, 0), (DEPTH, RISE), (DEPTH, 1), (0, 1 - RISE)]) * box.height
    lefts = np.linspace(box.left, box.right - DEPTH * box.height, blocks)
    glass = partial(shapes.Shape, fill="weight", stroke=tint("weight", 0.9), width=1.5)
    if blocks <= MOST_PANES:
        places = (corners + (left, box.bottom) for left in lefts)
        strength = min(0.14, 2.4 / blocks)
        return InTurn(glass(shapes.polygon_points(it), opacity=strength) for it in places)
    first, last = (corners + (left, box.bottom) for left in lefts[[0, -1]])
    front, top = [first[0], last[0], last[3], first[3]], [first[3], last[3], last[2], first[2]]
    faces = (front, 0.5), (top, 0.75), (last, 0.3)
    return [glass(shapes.polygon_points(face), opacity=strength) for face, strength in faces]


class Outline(NamedTuple):
    """A model's length in blocks and its width in numbers, with words to stand under it."""

    blocks: int
    width: int
    name: Content
    size: Content


@dataclass(frozen=True, eq=False)
class ModelSizes(Figure[Drawable]):
    """Each block is a pane, as tall as the model's vectors are long.

    When `zoomed_out` is 0, the `small` model fills the room. When it is 1, both models fit.
    """

    small: Outline
    large: Outline
    zoomed_out: float

    def draw(self, box: Box) -> Drawable:
        room, foot = box.rows(4.6, 1.2, gap=Gap.TIGHT)
        small, large, way = self.small, self.large, self.zoomed_out
        tallness = room.height / max(small.width, large.width)
        depths = DEPTH * tallness * (small.width + large.width)
        pitch = (room.width - 2.4 - depths) / (small.blocks + large.blocks)

        def size(model: Outline) -> Array:
            height = tallness * model.width
            return np.array([pitch * model.blocks + DEPTH * height, height])

        closest = max(1, float(np.min((9, room.height) / size(small))))
        width, height = closest ** (1 - way) * size(small)
        x = float(np.interp(way, (0, 1), (room.x, room.left + max(1.6, size(small)[0] / 2))))
        ours = Box(x - width / 2, room.bottom, x + width / 2, room.bottom + height)
        drawn = [panes(ours, small.blocks), _names(small, Box.at(x, foot.y, 3.2, foot.height))]
        if way == 1:
            width, height = size(large)
            theirs = Box(room.right - width, room.bottom, room.right, room.bottom + height)
            names = _names(large, Box.at(theirs.x, foot.y, width - 1.5, foot.height))
            drawn += [panes(theirs, large.blocks), names]
        return drawn


def _names(model: Outline, box: Box) -> Drawable:
    top, bottom = box.rows(1.2, 1, gap=0)
    return [write(top, model.name, size=52, bold=True), write(bottom, model.size, size=Size.BODY)]
