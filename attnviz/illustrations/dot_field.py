"""A matrix as a field of dots. From far away, one dot stands for a square of its parameters.

Thousands of moving dots are slow to draw and to encode, so a moving view is ruled in squares.
"""

import numpy as np

from attnviz.stage import PX, Box, Drawable, shapes
from attnviz.stage.palette import tint

CLEAR = 13 * PX  # dots are never closer than this, since finer ones make the video much larger
RULED = 18 * PX, 110 * PX  # lines fade in as the distance between them grows through this range
FILL = 0.62  # of the distance between dots, which a dot covers
DEPTH = 0.14  # of the tint behind the dots
SHADES = (0.5, 0.75, 1.0)


def parameters_across(cell: float) -> int:
    """How many parameters lie along the side of a dot's square, if each is `cell` wide."""
    return int(2 ** max(0, np.ceil(np.log2(CLEAR / cell))))


def ruling(whole: Box, seen: Box, cell: float, role: str) -> Drawable:
    """Lines between the parameters of the `whole` matrix, and between squares of 4, 16… of them."""
    drawn = []
    for side in cell * 4.0 ** np.arange(8):
        if RULED[0] < side < whole.height:
            xs = np.arange(seen.left + (whole.left - seen.left) % side, seen.right, side)
            ys = np.arange(seen.top - (seen.top - whole.top) % side, seen.bottom, -side)
            starts = [*((x, seen.bottom) for x in xs), *((seen.left, y) for y in ys)]
            ends = [*((x, seen.top) for x in xs), *((seen.right, y) for y in ys)]
            paint = tint(role, float(np.interp(side, RULED, (DEPTH, 0.7))))
            drawn += [shapes.segments(starts, ends, paint)] if starts else []
    return drawn


def dot_field(whole: Box, seen: Box, cell: float, role: str, seed: int = 0) -> Drawable:
    """The dots of the `whole` matrix that lie in the part that is `seen`.

    Their shades are only a texture, which the `seed` picks.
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
    points, shade, dots = np.column_stack([x, y]), (scatter * len(SHADES)).astype(int), []
    for n, strength in enumerate(SHADES):
        if len(chosen := points[inside & (shade == n)]):
            dots.append(shapes.many_dots(chosen, tint(role, strength), FILL * side / PX))
    return dots
