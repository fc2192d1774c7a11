"""A vector at a glance: a small card with a bar for each of its first numbers."""

from collections.abc import Iterator

from attnviz.film.marks import Entrance
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Spans, claim
from attnviz.stage.marks import tag
from attnviz.stage.measures import Size
from attnviz.stage.shapes import Layer, Shape, rounded_points, segments, tile
from attnviz.stage.text.text import SMALLEST, Text, ems
from attnviz.stage.widgets.grid import tag_entry


class VectorCard:
    """A small card with a bar for each of a vector's first numbers.

    A bar of size `reach` touches the edge, and the numbers are printed if they fit. The card comes
    out of that of the table that it is made from.
    """

    MOST_BARS = 8

    def __init__(self, box: Box, column: Table, reach: float) -> None:
        self.box, inner = box, box.inset(min(box.width, box.height) / 12)
        figures = column.column()[: self.MOST_BARS]
        slots = inner.rows(*[1] * len(figures), gap=0)
        size = min(Size.BODY, 0.72 * slots[0].height / PX)
        room = (max(map(ems, figures)) + 0.3) * size * PX
        numbered = size >= SMALLEST and room <= 0.62 * inner.width
        plot = inner._replace(right=inner.right - room * numbered)
        axis = segments([(plot.x, plot.top)], [(plot.x, plot.bottom)], "faint", 1, Layer.TEXT)
        scale, plain = plot.width / 2 / (reach or 1), column.role == "ink"
        self._entries: list[Drawable] = []
        for j, (slot, figure) in enumerate(zip(slots, figures, strict=True)):
            left, right = sorted((plot.x, plot.x + figure.value * scale))
            place = slot._replace(left=left, right=right).inset(0, slot.height / 9)
            bar = tile(place, "muted" if plain else column.role, Layer.TEXT, radius=3)
            tag(bar, entrance=Entrance("grow", (float(plot.x), 0.0), (1, 0)))
            number = Text(figure, size=size).put(inner.right, slot.y, "right") if numbered else None
            tag_entry(column, (j, 0), bar, number)
            self._entries += [
                claim(bar, Spans(column, j, axis, scale)),
                claim(number, Holds(column, j, 0)),
            ]
        edge = "faint" if plain else column.role
        back = Shape(rounded_points(box, 9 * PX), fill="panel", stroke=edge, layer=Layer.MARK)
        carried = column.working(0, 0).carried
        self._frame = [
            tag(
                part,
                key=(name, column.address(0, 0)),
                sources=tuple(((name, it),) for it in carried),
            )
            for name, part in (("card", back), ("card axis", axis))
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._frame, self._entries])
