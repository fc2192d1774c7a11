"""A message and its reply, as a chat program shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnviz.illustrations.token_row import COPIED
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Text, keyed, shapes
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint


@dataclass(frozen=True, eq=False)
class Chat(Figure[Drawable]):
    """The `message` in a bubble on the right, over a bubble on the left for the reply.

    That holds as many of the tokens of the `reply` as are `written`.
    """

    message: Content
    reply: Sequence[str]
    written: int = 0

    def draw(self, box: Box) -> Drawable:
        upper, lower = box.shrunk_to(9.5, 3.6).rows(1, 1, gap=Gap.NORMAL)
        so_far = "".join(self.reply[: self.written]).strip() or "…"
        return InTurn(
            [
                keyed(_bubble(upper, self.message, "ink", 1), "message"),
                keyed(_bubble(lower, so_far, COPIED, -1), "reply"),
            ]
        )


def _bubble(row: Box, words: Content, role: str, side: int) -> Drawable:
    """A bubble at the right end of its row for a `side` of 1, or at the left end for −1."""
    text = Text(words, size=0.42 * row.height / PX, role=role, width=0.7 * row.width)
    width = text.advance + 0.8 * row.height
    box = Box.at(row.x + side * (row.width - width) / 2, row.y, width, row.height)
    quarter = Box.at(box.x + side * width / 4, box.y - row.height / 4, width / 2, row.height / 2)
    paint = tint(role, 0.18)
    return [
        shapes.tile(box, paint, radius=0.35 * row.height / PX),
        shapes.tile(quarter, paint),  # squares off the corner that points at the speaker
        text.put(box.x, box.y),
    ]
