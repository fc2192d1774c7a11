"""The game of guessing the next token: a covered token, a guess, and all the rounds at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_row import Chips, TokenChips
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint

COST = "surprise"  # the colour of surprise


def _cover(box: Box, size: float) -> Drawable:
    corners = shapes.rounded_points(box, 0.2 * size * PX)
    return [
        shapes.Shape(corners, fill=tint("weight", 0.16), stroke="weight", width=3),
        write(box, "?", size=size, role="attended", bold=True),
    ]


def cover(text: Excerpt, place: int) -> Part:
    """A question mark where a token would be."""
    slot = text.slots[place]
    return text.row.part(lambda chips: keyed(_cover(chips.boxes[slot], chips.size), "cover"))


def guess(text: Excerpt, place: int, words: Content) -> Part:
    """What the model guessed, over the place of a token."""

    def draw(chips: Chips) -> Drawable:
        top = chips.top(text.slots[place])
        x = np.clip(top[0], STAGE.left + 3, STAGE.right - 3)
        arrow = shapes.arrow(top + (0, 0.8, 0), top, "weight")
        return [write(Box.at(x, top[1] + 1.2, 6, 0.6), words, size=56), arrow]

    return text.row.part(draw)


@dataclass(frozen=True, eq=False)
class Rounds(Figure[list[Drawable]]):
    """The rounds of the guessing game, one to a line: the tokens so far, then a question mark."""

    tokens: Sequence[str]

    def draw(self, box: Box) -> list[Drawable]:
        count = len(self.tokens) - 1
        lines = box.shrunk_to(height=0.9 * count).rows(*[1] * count, gap=0.09)
        row = TokenChips(self.tokens, narrowest=2)
        first = row.draw(lines[0])
        drawn: list[Drawable] = []
        for n, line in enumerate(lines, 1):
            boxes = [Box.at(it.x, line.y, it.width, it.height) for it in first.boxes]
            own = replace(row, name=("round", n) if n < count else row.name)
            seen = [own.draw_chip(i, boxes[i], first.size) for i in range(n)]
            drawn.append([seen, _cover(boxes[n], first.size)])
        return drawn

    @property
    def lines(self) -> Part:
        """All the rounds, which arrive in turn."""
        return self.part(InTurn)

    @property
    def covers(self) -> Part:
        """A ring round every question mark."""
        return self.part(
            lambda lines: [shapes.outline(Box.around(list(it or ())[1]), "ink") for it in lines]
        )
