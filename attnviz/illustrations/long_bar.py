"""One number as a long bar, with its name before it and its value after it."""

from dataclasses import KW_ONLY, dataclass

from attnviz.stage import PX, Box, Content, Drawable, Gap, Table, keyed, shapes, write
from attnviz.stage.claims import Spans, claim
from attnviz.stage.figures import Extent, Figure
from attnviz.stage.palette import tint

HEIGHT = 76 * PX


@dataclass(frozen=True, eq=False)
class LongBar(Figure[Drawable]):
    """The one number of a `table`, which fills the bar if it is as large as `full`."""

    name: Content
    table: Table
    printed: Content
    role: str
    _: KW_ONLY
    full: float = 1

    def extent(self, room: Box) -> Extent:
        return Extent(height=HEIGHT)

    def draw(self, box: Box) -> Drawable:
        name, track, number = box.columns(6, 5, 1.6, gap=Gap.NORMAL)
        track, scale = track.shrunk_to(height=0.3), track.width / self.full
        axis = shapes.line(track[:2], (track.left, track.top), tint(self.role, 0.15))
        filled = track._replace(right=track.left + scale * self.table.values[0, 0])
        bar = shapes.tile(filled, self.role, shapes.Layer.MARK, radius=5)
        return [
            write(name, self.name, size=48, align="right"),
            [shapes.tile(track, tint(self.role, 0.15), radius=5), axis],
            keyed(claim(bar, Spans(self.table, 0, axis, scale)), "long bar"),
            write(number, self.printed, size=60, role=self.role, bold=True, align="left"),
        ]
