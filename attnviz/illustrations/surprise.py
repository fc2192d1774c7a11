"""The game of guessing the next token: its rounds, and what each guess costs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_row import Chips, TokenChips
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage.claims import Rises, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST, ems
from attnviz.tables.loss import cost_curve, cost_of
from attnviz.tables.sampling import percentage, share_of

COST = "surprise"  # the colour of surprise
HIGHEST_COST = 6  # the top of the graph


def _cover(box: Box, size: float) -> Drawable:
    return [
        shapes.tile(box, "weight", radius=0.2 * size),
        write(box, "?", size=size, role="background", bold=True),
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


def bars(
    text: Excerpt,
    table: Table,
    numbers: Mapping[int, Content],
    role: str,
    *,
    top: float = 0,
    strength: float = 1,
) -> Part:
    """A bar over the token at each place in `numbers`, with that number on top if it fits.

    The scale ends at `top`, or else has room for the whole table. A `strength` below 1 makes the
    bars paler.
    """

    top = top or max(1, table.values.max())

    def bar(room: Box, place: int, number: Content, size: float) -> Drawable:
        floor, scale = room.bottom + 0.1, (room.height - 0.65) / top
        box = room.shrunk_to(width=min(0.7, 0.8 * room.width))
        box = box._replace(bottom=floor, top=floor + scale * table.values[place, 0])
        axis = shapes.line((box.left, floor), (box.right, floor), tint(role, strength), Stroke.THIN)
        tile = shapes.tile(box, tint(role, strength), radius=3)
        claim(tile, Rises(table, place, axis, scale))
        over = Box.at(box.x, box.top + 0.28, 0.9 * room.width, 0.45)
        return [axis, keyed(tile, "bar", place), write(over, number, size=size, role=role)]

    def draw(chips: Chips) -> Drawable:
        rooms = {i: chips.above[text.slots[i]] for i in numbers}
        largest = {i: 0.9 * rooms[i].width / PX / max(1, ems(it)) for i, it in numbers.items()}
        fitting = {i: numbers[i] for i in numbers if largest[i] >= SMALLEST}
        size = min([Size.LARGE, *(int(largest[i]) for i in fitting)])
        return InTurn(bar(rooms[i], i, fitting.get(i, ""), size) for i in numbers)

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


@dataclass(frozen=True)
class DrawnAxes:
    box: Box
    frame: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.frame])

    def at(self, chance: float, cost: float) -> Array:
        box = self.box
        return np.array(
            [box.left + chance * box.width, box.bottom + cost / HIGHEST_COST * box.height, 0]
        )


@dataclass(frozen=True, eq=False)
class CostGraph(Figure[DrawnAxes]):
    """Axes for a guess's cost against its chance. `names` are for the x axis and the y axis."""

    names: tuple[Content, Content]

    def draw(self, box: Box) -> DrawnAxes:
        plot = Box(box.left + 2.2, box.bottom + 1, box.right - 1.4, box.top - 0.2)
        corners = [(plot.left, plot.top), plot[:2], (plot.right, plot.bottom)]
        at = DrawnAxes(plot, None).at
        frame: list[Drawable] = [
            shapes.curve(corners, "muted", Stroke.THIN),
            [
                Text(percentage(share_of(it)), size=32).put(at(it, 0)[0], plot.bottom - 0.3)
                for it in (0, 0.25, 0.5, 0.75, 1)
            ],
            [
                Text(it, size=32).put(plot.left - 0.3, at(0, it)[1])
                for it in range(0, HIGHEST_COST + 1, 2)
            ],
            write(Box.at(plot.x, box.bottom + 0.25, 10, 0.5), self.names[0], size=40),
            write(Box.at(box.left + 0.8, plot.y, 1.6, 0.6), self.names[1], size=48),
        ]
        return DrawnAxes(plot, frame)

    @property
    def curve(self) -> Part:
        points = cost_curve(HIGHEST_COST)
        return self.part(lambda it: shapes.curve([it.at(*each) for each in points], COST, 7))

    def point(self, chance: float) -> Part:
        """A dot on the curve, with its chance and its cost."""

        def draw(axes: DrawnAxes) -> Drawable:
            share, cost = percentage(share_of(chance)), cost_of(chance)
            spot = axes.at(chance, cost.value)
            label = Text(rich(share, role="weight"), "  →  ", rich(cost, role=COST), size=60)
            x = min(spot[0] + 0.35 + Box.around(label).width / 2, axes.box.right - 0.6)
            return InTurn([shapes.disc(spot, "ink", 16), label.put(x, spot[1] + 0.65)])

        return self.part(draw)

    def note(self, line: int, words: Content) -> Part:
        """A line of text in the empty corner over the curve."""

        def draw(axes: DrawnAxes) -> Drawable:
            place = Box.at(axes.box.right - 2.3, axes.box.top - 0.55 - 0.9 * line, 7.4, 0.8)
            return write(place, words, size=44 if line else Size.HUGE)

        return self.part(draw)
