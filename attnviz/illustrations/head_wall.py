"""Every attention head of a model as a small drawing of where it looks from the last token.

There may be hundreds of heads, so for speed all the arcs of one strength are drawn as one shape.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Text, keyed, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Shape, rounded_points

Head = tuple[int, int]  # its block, and its number there
STRENGTHS = 8  # a weight is rounded to one of so many
BRIGHT = 3  # an arc of this strength or more glows when it is picked out


@dataclass(frozen=True)
class DrawnWall:
    boxes: dict[Head, Box]
    frame: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame])


def _floor(box: Box) -> Box:
    """The room for a head's arcs. Its tokens stand along the bottom, with the last at the right."""
    return box.inset(0.09 * box.width, 0.14 * box.height)


def _arch(box: Box, share: float) -> Array:
    """The Bézier points of an arc from the last token, back over a share of the text."""
    room = _floor(box)
    left, top = room.right - share * room.width, room.bottom + 1.33 * room.height * share**0.7
    lean = 0.12 * share * room.width
    xs, ys = (
        (room.right, room.right - lean, left + lean, left),
        (room.bottom, top, top, room.bottom),
    )
    return np.column_stack([xs, ys, np.zeros(4)])


@dataclass(frozen=True, eq=False)
class HeadWall(Figure[DrawnWall]):
    """A place for each head, with a column for each block. The methods give parts to draw there.

    `weights` [blocks, heads, n] are those that the last token gives to each token. `name` stands
    before the blocks' numbers.
    """

    weights: Array
    name: Content

    def draw(self, box: Box) -> DrawnWall:
        blocks, heads, _ = self.weights.shape
        body = Box(box.left + 0.85, box.bottom + 0.36, box.right, box.top)
        height = min(body.height / heads, 1.4)
        body = body.shrunk_to(2.6 * height * blocks, height * heads)
        boxes = {
            (block, head): place
            for block, column in enumerate(body.columns(*[1] * blocks, gap=0))
            for head, place in enumerate(column.rows(*[1] * heads, gap=0))
        }
        y, every = body.bottom - 0.22, int(np.ceil(0.45 / boxes[0, 0].width))
        numbers = [
            keyed(Text(block + 1, size=32).put(boxes[block, 0].x, y), "block", block + 1)
            for block in range(0, blocks, every)
        ]
        name = write(Box.at(body.left - 0.45, y, 0.8, 0.35), self.name, size=32, align="right")
        floors = [*map(_floor, boxes.values())]
        starts, ends = [it[:2] for it in floors], [(it.right, it.bottom) for it in floors]
        dot = min(7, 0.2 * height / PX)
        lasts = shapes.many_dots(ends, LAST, dot, Layer.MARK)
        return DrawnWall(boxes, [shapes.segments(starts, ends, "rule"), lasts, numbers, name])

    def _arcs(self, wall: DrawnWall, chosen: Array, role: str, brightness: float) -> list[Shape]:
        """A shape for each strength of the `chosen` weights, from the weakest to the strongest."""
        strengths, last = np.rint(chosen * STRENGTHS)[..., :-1], self.weights.shape[-1] - 1
        scale, drawn = min(1.5, wall.boxes[0, 0].height / (56 * PX)), []
        for strength in np.unique(strengths[strengths > 0]):
            places, share = np.argwhere(strengths == strength).tolist(), strength / STRENGTHS
            arches = [_arch(wall.boxes[block, head], 1 - to / last) for block, head, to in places]
            is_bright = role == COPIED and strength >= BRIGHT
            line = Shape(
                np.vstack(arches),
                fill=role if is_bright else None,
                opacity=0.45 * share,
                stroke=role,
                width=max(1, scale * (1.2 + 4.5 * share)),
                line_opacity=1 if is_bright else brightness * (0.4 + 0.6 * share),
            )
            drawn += glowing(line, 1.3 * share * scale) if is_bright else [line]
        return drawn

    def _without(self, heads: Collection[Head]) -> Array:
        weights = self.weights.copy()
        for head in heads:
            weights[head] = 0
        return weights

    def all_arcs(self) -> Part:
        """Every head's arcs."""
        return self.part(lambda wall: InTurn(self._arcs(wall, self.weights, "weight", 1)))

    def arcs_to(self, token: int, off: Collection[Head] = ()) -> Part:
        """The arcs to one token stand out from the others. Heads that are `off` get a cross."""
        weights, is_sought = self._without(off), np.arange(self.weights.shape[-1]) == token

        def draw(wall: DrawnWall) -> Drawable:
            return [
                self._arcs(wall, weights * ~is_sought, "weight", 0.32),
                self._arcs(wall, weights * is_sought, COPIED, 1),
                _crosses([wall.boxes[it] for it in off]) if off else None,
            ]

        return self.part(draw)

    def frames(self, heads: Collection[Head], role: str, strength: float = 1) -> Part:
        """A frame round each of these heads."""

        def draw(wall: DrawnWall) -> Drawable:
            places = (wall.boxes[it].inset(min(2 * PX, wall.boxes[it].width / 9)) for it in heads)
            outlines = [rounded_points(it, 8 * PX) for it in places]
            fill, edge = tint(role, 0.05), tint(role, strength)
            if not outlines:
                return None
            return Shape(np.vstack(outlines), fill=fill, stroke=edge, layer=Layer.PANEL)

        return self.part(draw)


def _crosses(boxes: list[Box]) -> Drawable:
    side = 0.42 * min(boxes[0].width, boxes[0].height)
    squares = [it.shrunk_to(side, side) for it in boxes]
    starts = [(it.left, y) for it in squares for y in (it.top, it.bottom)]
    ends = [(it.right, y) for it in squares for y in (it.bottom, it.top)]
    return shapes.segments(starts, ends, "negative", min(5, side / PX / 4), Layer.MARK)
