"""A vector at a glance: a few small bars, with no digits."""

from attnviz.film.marks import Entrance
from attnviz.stage import Box, Drawable, Table, shapes
from attnviz.stage.claims import Rises, claim
from attnviz.stage.marks import tag

MOST_BARS = 8


def small_bars(
    box: Box, column: Table, reach: float, role: str, *, hollow: bool = False
) -> Drawable:
    """The first numbers of a column, standing on a line through the middle of the box.

    A number as large as `reach` touches the top or the bottom.
    """
    count, scale = min(column.rows.length, MOST_BARS), box.height / 2 / (reach or 1)
    axis = shapes.line((box.left, box.y), (box.right, box.y), "faint" if hollow else role)
    bars = []
    for i, slot in enumerate(box.columns(*[1] * count, gap=box.width / count / 6)):
        bottom, top = sorted((box.y, box.y + column.values[i, 0] * scale))
        place = slot._replace(bottom=bottom, top=top)
        bar = shapes.tile(place, role, shapes.Layer.MARK, radius=4)
        if hollow:
            bar = shapes.Shape(bar.points, stroke=role, layer=shapes.Layer.CELL)
        tag(bar, entrance=Entrance("grow", (0.0, float(box.y)), (0, 1)))
        bars.append(claim(bar, Rises(column, i, axis, scale)))
    return bars if hollow else [axis, bars]


def largest(*tables: Table) -> float:
    """The largest absolute value in any of these tables."""
    return max(float(abs(table.values).max()) for table in tables)
