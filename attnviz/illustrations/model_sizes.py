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
DOTS = 7, 16  # across a pane and down it, when its parameters are shown
SHADES = 0.25, 0.5, 1.0  # of those dots


def _corners(box: Box, blocks: int) -> list[Array]:
    """The corners of each pane, from its lower left one."""
    corners = np.array([(0, 0), (DEPTH, RISE), (DEPTH, 1), (0, 1 - RISE)]) * box.height
    lefts = np.linspace(box.left, box.right - DEPTH * box.height, blocks)
    return [corners + (left, box.bottom) for left in lefts]


def panes(box: Box, blocks: int) -> Drawable:
    """A pane of glass for each block, seen from an angle."""
    glass = partial(
        shapes.Shape,
        fill="weight",
        opacity=min(0.14, 1.7 / blocks),
        stroke="weight",
        line_opacity=min(0.9, 40 / blocks),
        width=1.5,
    )
    return InTurn(glass(shapes.polygon_points(it)) for it in _corners(box, blocks))


def parameter_dots(box: Box, blocks: int) -> Drawable:
    """A grid of dots on each pane. Their shades are only a texture, to suggest many numbers."""
    shares = np.stack(np.meshgrid(*((np.arange(n) + 0.5) / n for n in DOTS)), -1).reshape(-1, 2)
    shades, drawn = np.random.RandomState(0), InTurn()
    for first, second, _, last in _corners(box, blocks):
        points = first + shares @ np.array([second - first, last - first])
        picks = shades.choice(len(SHADES), len(points), p=(0.55, 0.33, 0.12))
        dots = (points[picks == n] for n in range(len(SHADES)))
        drawn.append(
            [
                shapes.many_dots(it, tint("attended", shade), 8)
                for it, shade in zip(dots, SHADES, strict=True)
            ]
        )
    return drawn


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

        closest = max(1, float(np.min((11.5, room.height) / size(small))))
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
