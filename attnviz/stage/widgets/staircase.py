"""The scores that a causal mask leaves, as an area."""

from collections.abc import Iterator

import numpy as np

from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.shapes import Layer, Shape, polygon_points, segments, tile

FINEST = 48  # words; with more, cells are too small to draw
THINNEST = 5 * PX


class Staircase:
    """A cell for each score of so many words. The last row is in `focus`, the rest in `role`."""

    def __init__(self, box: Box, words: int, role: str) -> None:
        steps = min(words, FINEST)
        xs = np.linspace(box.left, box.right, steps + 1)
        ys = np.linspace(box.top, box.bottom, steps + 1)
        diagonal = np.column_stack([xs, ys])
        stairs = np.column_stack([np.repeat(xs, 2)[1:], np.repeat(ys, 2)[:-1]])
        edge = polygon_points([*(stairs if words == steps else diagonal), (box.left, box.bottom)])
        last = box._replace(top=box.bottom + max(box.height / words, THINNEST))
        self._parts = [Shape(edge, fill=role, layer=Layer.PANEL), tile(last, "focus", radius=0)]
        if words == steps:
            ends = [*((x, box.bottom) for x in xs), *((box.left, y) for y in ys)]
            self._parts.append(segments([*diagonal] * 2, ends, "background", min(4, 30 / steps)))

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)
