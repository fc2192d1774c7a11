"""What goes into the head that is trained on screen, and what comes out of it."""

from dataclasses import dataclass

from attnviz.notation.rich import plain
from attnviz.stage import PX, Box, Content, Drawable, Gap, Size, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Takes, claim
from attnviz.stage.palette import tint

WIDEST_SLOT = 100 * PX  # for one entry of a one-hot vector
PIECE_GAP = 4 * PX  # between the pieces of a bar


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


@dataclass(frozen=True, eq=False)
class Chances(fig.Figure[Drawable]):
    """A guess as one bar, cut into a piece for each word.

    With a `note`, the piece for the `answer` is highlighted and its chance is printed.
    """

    chances: Table
    answer: int
    name: Content
    note: Content = ""

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=116 * PX)

    def draw(self, box: Box) -> Drawable:
        heading, bar = box.shrunk_to(height=116 * PX).rows(1, 1.1, gap=6 * PX)
        name, note, number = heading.columns(8, 6, 1.3, gap=Gap.TIGHT)
        parts: list[Drawable] = [write(name, self.name, size=40, align="left")]
        if self.note:
            chance = write(
                number, self.chances.figure(self.answer), size=48, role="focus", align="right"
            )
            claim(chance, Holds(self.chances, self.answer, 0))
            parts += [write(note, self.note, size=40, align="right"), keyed(chance, "chance")]
        for i, place in enumerate(bar.columns(*self.chances.values[:, 0], gap=0)):
            is_lit = bool(self.note) and i == self.answer
            piece = place._replace(right=max(place.left, place.right - PIECE_GAP))
            tile = shapes.tile(piece, "focus" if is_lit else tint("value", 0.3))
            claim(tile, Takes(self.chances, i, bar.width, PIECE_GAP))
            word = Text(
                plain(self.chances.rows.label(i)),
                size=Size.BODY,
                role="background" if is_lit else "ink",
            )
            fits = word.advance + 8 * PX < piece.width
            parts.append(keyed(tile, "chance of", i))
            parts.append(keyed(word.put(piece.x, piece.y), "voted for", i) if fits else None)
        return parts
