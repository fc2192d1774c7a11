"""Words and formulas as figures. Each takes only the room that it needs."""

from dataclasses import KW_ONLY, dataclass
from math import ceil

from attnviz.notation.rich import Content, rich
from attnviz.stage.box import PX, STAGE, Box, Drawable, leaves
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.measures import Size
from attnviz.stage.step import InTurn
from attnviz.stage.text import formula, text
from attnviz.stage.text.typeset import LINE_PITCH

BREATH = 1.08  # wrapped lines are never quite full, so text is measured as this much longer
TAILED = frozenset("gjpqy")  # in a subscript, these reach further down than any other ink


@dataclass(frozen=True, eq=False)
class Text(Figure[text.Text]):
    """Words or numbers, on as many as `lines` lines. They shrink if their room is too small."""

    content: Content
    _: KW_ONLY
    size: float = Size.LARGE
    role: str = "ink"
    bold: bool = False
    lines: int = 1
    align: text.Align = "center"

    def extent(self, room: Box) -> Extent:
        em = self.size * PX
        width = text.ems(self.content, bold=self.bold) * em + PX
        lines = 1 if width <= room.width else min(self.lines, ceil(BREATH * width / room.width))
        lowered = "".join(span.text for span in rich(self.content) if span.level == "sub")
        margin = 0.2 if TAILED.isdisjoint(lowered) else 0.45
        return Extent(width, (text.LINE_INK + margin + LINE_PITCH * (lines - 1)) * em)

    def draw(self, box: Box) -> text.Text:
        return text.write(
            box,
            self.content,
            size=self.size,
            role=self.role,
            bold=self.bold,
            lines=self.lines,
            align=self.align,
        )

    @property
    def piece_by_piece(self) -> Part:
        """The same text, arriving a piece at a time."""
        return self.part(lambda drawn: InTurn(drawn.pieces))


class Sign(Text):
    """A sign between two figures. A layout makes one of a plain string, such as "+"."""

    def __init__(self, sign: str) -> None:
        super().__init__(sign, size=Size.HUGE, role="muted")


@dataclass(frozen=True, eq=False)
class Formula(Figure[Drawable]):
    """Typeset mathematics. Each symbol arrives from the table that it names."""

    content: Content
    _: KW_ONLY
    size: float = Size.HUGE

    def extent(self, room: Box) -> Extent:
        drawn = self.draw(STAGE.shrunk_to(width=room.width))
        if not any(leaves(drawn)):
            return Extent(0, 0)
        ink = Box.around(drawn)
        return Extent(ink.width + PX, ink.height + 0.3 * self.size * PX)

    def draw(self, box: Box) -> Drawable:
        return formula.Formula(box, self.content, size=self.size)
