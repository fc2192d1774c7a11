"""What goes into the head that is trained on screen."""

from dataclasses import dataclass

from attnviz.stage import PX, Box, Drawable, Table, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint

WIDEST_SLOT = 100 * PX  # for one entry of a one-hot vector


@dataclass(frozen=True, eq=False)
class NameTag(fig.Figure[Drawable]):
    """A word beside its one-hot vector, drawn as a strip of dots with one of them lit."""

    vectors: Table
    word: int

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=120 * PX)

    def _slots(self, box: Box) -> list[Box]:
        count, strip = self.vectors.columns.length, box.columns(1, 5)[1]
        side = min(WIDEST_SLOT, strip.width / count)
        return [*strip.shrunk_to(side * count, side).columns(*[1] * count, gap=0)]

    def draw(self, box: Box) -> Drawable:
        slots, name = self._slots(box), self.vectors.rows.name(self.word)
        dots = [shapes.disc(it.centre, tint("muted", 0.35), 0.14 * it.width / PX) for it in slots]
        lit = shapes.disc(slots[self.word].centre, "ink", 0.28 * slots[0].width / PX)
        dots[self.word] = lit
        strip = Box(slots[0].left, slots[0].bottom, slots[-1].right, slots[0].top)
        return [
            write(box.columns(1, 5)[0], name, size=72, align="right"),
            shapes.tile(strip, tint("rule", 0.5), shapes.Layer.PANEL, radius=50),
            shapes.glow(lit, "ink"),
            dots,
        ]
