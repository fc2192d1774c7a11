"""A matrix as a field of dots. From far away, one dot stands for a square of its parameters."""

import numpy as np

from attnviz.stage import PX, Box, Drawable, shapes
from attnviz.stage.palette import tint

CLEAR = 13 * PX  # dots are never closer than this, since finer ones make the video much larger
FADING = 1.2  # times that, below which the dots that are about to go begin to shrink
FILL = 0.62  # of the distance between dots, which a dot covers
SHADES = (0.5, 0.75, 1.0)


def parameters_across(cell: float) -> int:
    """How many parameters lie along the side of a dot's square, if each is `cell` wide."""
    return int(2 ** max(0, np.ceil(np.log2(CLEAR / cell))))


def dot_field(
    whole: Box, seen: Box, cell: float, role: str, *, moving: bool, seed: int = 0
) -> Drawable:
    """The dots of the `whole` matrix that lie in the part that is `seen`.

    Their shades are only a texture, which the `seed` picks. While the view is `moving` away, three
    dots in four shrink to nothing as they crowd together.
    """
    across = parameters_across(cell)
    side = across * cell
    offset = side / 2 if across == 1 else CLEAR / 2
    columns = np.arange((seen.left - whole.left) // side, (seen.right - whole.left) // side + 1)
    rows = np.arange((whole.top - seen.top) // side, (whole.top - seen.bottom) // side + 1)
    i, j = (it.ravel() for it in np.meshgrid(columns, rows))
    x, y = whole.left + offset + i * side, whole.top - offset - j * side
    room = seen.inset(min(0.3 * side, 0.9 * offset))
    inside = (room.left < x) & (x < room.right) & (room.bottom < y) & (y < room.top)
    scatter = np.sin(across * (12.9898 * i + 78.233 * j) + seed) * 43758.5453 % 1
    shade, stays = (scatter * len(SHADES)).astype(int), (i % 2 == 0) & (j % 2 == 0)
    gone = float(np.interp(side, (CLEAR, FADING * CLEAR), (1, 0))) * moving
    points, dots = np.column_stack([x, y]), []
    for group, size in ((stays, 1 + gone), (~stays, 1 - gone)):
        for n, strength in enumerate(SHADES):
            if len(chosen := points[inside & group & (shade == n)]):
                # A very short line with round ends is a dot, and is much quicker to draw.
                ends = [*chosen + (PX / 10, 0)]
                dots.append(
                    shapes.segments([*chosen], ends, tint(role, strength), FILL * size * side / PX)
                )
    return dots
