"""Every attention head of a model as a small tile, with a column for each block.

There may be hundreds of heads, so for speed all the marks of one shade are drawn as one shape.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.token_row import COPIED
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Size, Text, keyed, shapes, write
from attnviz.stage.figures import Figure, Part, Pattern
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Shape, rounded_points

Head = tuple[int, int]  # its block, and its number there
SHADES = 8
MOST_CELLS = 9000  # in all the patterns together; with more, each row shows only its top weight


def _paint(weight: float) -> Array:
    return tint(COPIED, 0.07 + 0.93 * np.rint(weight * SHADES) / SHADES)


def _lit_tile(box: Box, weight: float) -> Drawable:
    return keyed(shapes.tile(box, _paint(weight), Layer.MARK, radius=4), "lit tile")


def lit_cell(pattern: Pattern, row: int, column: int) -> Part:
    """One cell of a pattern, coloured by its weight. It travels to a wall's `light`."""
    weight = float(pattern.table.values[row, column])
    return pattern.part(lambda it: _lit_tile(it.grid.cell(row, column), weight))


@dataclass(frozen=True)
class DrawnWall:
    boxes: dict[Head, Box]
    frame: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame])

    def shape(self, heads: Iterable[Head], margin: float = 0, **style: Any) -> Drawable:
        """Join the tiles of these heads into one shape."""
        outlines = [rounded_points(self.boxes[it].inset(-margin), 4 * PX) for it in heads]
        return Shape(np.vstack(outlines), **style) if outlines else None


@dataclass(frozen=True, eq=False)
class HeadWall(Figure[DrawnWall]):
    """A grid of empty tiles, one for each head. The methods give parts to draw on them."""

    blocks: int
    heads: int
    names: tuple[Content, Content]  # for the columns, and for the rows

    def draw(self, box: Box) -> DrawnWall:
        body = Box(box.left + 1.0, box.bottom + 0.4, box.right, box.top)
        side = min(body.height / self.heads, 1.6)
        body = body.shrunk_to(1.6 * side * self.blocks, side * self.heads)
        gap = min(7 * PX, 0.12 * body.width / self.blocks, 0.12 * side)
        boxes = {
            (block, head): tile
            for block, column in enumerate(body.columns(*[1] * self.blocks, gap=gap))
            for head, tile in enumerate(column.rows(*[1] * self.heads, gap=gap))
        }
        y, every = body.bottom - 0.24, 1 + self.blocks // 17
        numbers = [
            Text(block + 1, size=Size.NOTE).put(boxes[block, 0].x, y)
            for block in range(0, self.blocks, every)
        ]
        names = [
            write(Box.at(body.left - 0.55, at, 0.9, 0.35), name, size=32, align="right")
            for at, name in zip((y, body.y), self.names, strict=True)
        ]
        tiles = DrawnWall(boxes, None).shape(boxes, fill=tint("ink", 0.07), layer=Layer.PANEL)
        return DrawnWall(boxes, [tiles, numbers, names])

    def patterns(self, weights: Array) -> Part:
        """Each head's pattern inside its tile, from weights [blocks, heads, n, n]."""
        shades, n = np.rint(weights * SHADES), weights.shape[-1]
        if np.count_nonzero(shades) > MOST_CELLS:
            shades = shades * (np.arange(n) == weights.argmax(axis=-1)[..., None])

        def draw(wall: DrawnWall) -> Drawable:
            inner = [it.inset(0.05 * it.height) for it in wall.boxes.values()]
            corners = np.reshape([(it.left, it.top) for it in inner], (self.blocks, self.heads, 2))
            width, height = inner[0].width / n, inner[0].height / n
            thickness = max(min(width, height), min(3 * PX, 0.1 * inner[0].height))
            reach = np.array([max(0.45 * width - thickness / 2, PX / 20), 0])
            drawn = []
            for shade in np.unique(shades[shades > 0]):
                block, head, row, column = np.nonzero(shades == shade)
                inside = np.column_stack([(column + 0.5) * width, -(row + 0.5) * height])
                middles = corners[block, head] + inside
                paint = tint("weight", np.sqrt(0.1 + 0.9 * shade / SHADES))
                starts, ends = list(middles - reach), list(middles + reach)
                drawn.append(shapes.segments(starts, ends, paint, thickness / PX))
            return drawn

        return self.part(draw)

    def light(self, head: Head, weight: float) -> Part:
        """One tile, as bright as its weight."""
        return self.part(lambda it: _lit_tile(it.boxes[head], weight))

    def lights(self, weights: Array) -> Part:
        """Each tile, as bright as its weight [blocks, heads]. The brightest come last."""
        shades = np.rint(weights * SHADES)

        def draw(wall: DrawnWall) -> Drawable:
            return InTurn(
                wall.shape(
                    (it for it in wall.boxes if shades[it] == shade),
                    fill=_paint(shade / SHADES),
                    layer=Layer.CELL,
                )
                for shade in range(1, SHADES + 1)
            )

        return self.part(draw)

    def rings(self, heads: Collection[Head], role: str, width: float) -> Part:
        return self.part(lambda it: it.shape(heads, PX, stroke=role, width=width, layer=Layer.MARK))

    def stretch(self, blocks: range, role: str) -> Part:
        """A frame round the columns of these blocks, which count from 1."""

        def draw(wall: DrawnWall) -> Drawable:
            first, last = wall.boxes[blocks[0] - 1, 0], wall.boxes[blocks[-1] - 1, self.heads - 1]
            frame = Box(first.left, last.bottom, last.right, first.top)
            return shapes.outline(frame.inset(-4 * PX), role)

        return self.part(draw)

    def crosses(self, heads: Collection[Head]) -> Part:
        """A cross on each of these heads, to show that it is switched off."""

        def draw(wall: DrawnWall) -> Drawable:
            side = 0.55 * min(wall.boxes[0, 0].width, wall.boxes[0, 0].height)
            boxes = [wall.boxes[it].shrunk_to(side, side) for it in heads]
            starts = [(it.left, y) for it in boxes for y in (it.top, it.bottom)]
            ends = [(it.right, y) for it in boxes for y in (it.bottom, it.top)]
            cover = wall.shape(heads, fill="background", stroke="muted", layer=Layer.LINE)
            return [cover, shapes.segments(starts, ends, "muted", 3, Layer.MARK)]

        return self.part(draw)
