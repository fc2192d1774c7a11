"""A sketch of a word's space, in which each number of a message controls one direction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.notation.tables import largest
from attnviz.stage import PX, Box, Content, Drawable, Table, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint

DIRECTIONS = np.array([[0.27, -0.07, 0], [0.13, 0.32, 0]])  # as shares of the sketch's two sides
LINES = np.linspace(-1.2, 1.2, 9)  # of the grid, along each direction
REACH = 0.85  # how far the point may go along the grid, which keeps it off the directions' names
POINT, LINE = 22, 60 * PX  # the radius of the word's point in pixels, and the height of a text


@dataclass(frozen=True, eq=False)
class Push(fig.Figure["DrawnPush"]):
    """A word's point on a slanted grid. Only the first two of the `message`'s numbers are drawn."""

    message: Table
    word: Content
    names: Sequence[Content]
    title: Content
    share = 1.5

    def draw(self, box: Box) -> "DrawnPush":
        return DrawnPush(self, box)

    @property
    def amounts(self) -> Array:
        """How far the message goes in each direction, on a scale at which it fills the grid."""
        return REACH * self.message.values[0, :2] / largest(self.message.values[0, :2])

    @property
    def directions(self) -> fig.Part:
        def draw(it: DrawnPush) -> Drawable:
            places = ((30 * PX, -LINE), (0, 0.7 * LINE))
            marks: list[Drawable] = []
            for step, name, (dx, dy) in zip(it.steps, self.names, places, strict=False):
                x, y, _ = edge = it.start + LINES[-1] * step
                marks.append(shapes.arrow(it.start, edge, "ink", 4))
                marks.append(write(Box.at(x + dx, y + dy, 270 * PX, LINE), name, size=46))
            return marks

        return self.part(draw)

    def trial(self, way: float) -> fig.Part:
        """The point tries each direction in turn until `way` is 1, and obeys the message by 2."""
        count = len(self.amounts)
        tried = REACH * np.sin(np.pi * np.clip(count * way - np.arange(count), 0, 1))
        amounts = tried + self.amounts * np.clip(count * (way - 1) - np.arange(count), 0, 1)

        def draw(it: DrawnPush) -> Drawable:
            pieces = amounts[:, None] * it.steps[:count]
            tips = it.start + pieces.cumsum(axis=0)
            arrows = [
                shapes.arrow(tip - piece, tip, "value", 8).set_z_index(shapes.Layer.LINE + 0.5)
                for tip, piece in zip(tips, pieces, strict=True)
            ]
            dot = shapes.disc(tips[-1], "focus", POINT)
            return [arrows, shapes.glow(dot, "focus"), dot]

        return self.part(draw)

    def total(self, name: Content) -> fig.Part:
        """The whole push as one arrow, with its name beside the point."""

        def draw(it: DrawnPush) -> Drawable:
            end = it.start + self.amounts @ it.steps[: len(self.amounts)]
            tip = shapes.stopping_short(it.start, end, POINT + 4)
            arrow = shapes.arrow(it.start, tip, "value", 15).set_z_index(shapes.Layer.LINE + 0.6)
            x, y, _ = end + np.array([np.sign(end[0] - it.start[0]) * 190 * PX, 0, 0])
            return [arrow, write(Box.at(x, y, 270 * PX, 1.2 * LINE), name, size=56, role="value")]

        return self.part(draw)


class DrawnPush(list[Drawable]):
    def __init__(self, push: Push, box: Box) -> None:
        head, room = box.rows(1, 10, gap=0.15)
        self.start, self.steps = room.centre, DIRECTIONS * (room.width, room.height, 0)
        for along, across in (self.steps, self.steps[::-1]):
            ends = (
                [self.start + n * across + end * along for n in LINES] for end in LINES[[0, -1]]
            )
            self.append(
                shapes.segments(next(ends), next(ends), tint("faint", 0.45), 2, shapes.Layer.CELL)
            )
        side = -1 if push.amounts[0] < 0 < push.amounts[-1] else 1  # away from the push
        x, y, _ = self.start + np.array([-170 * PX, side * 85 * PX, 0])
        name = Box.at(x, y, 280 * PX, 1.2 * LINE)
        self += [
            write(head, push.title, size=42, role="muted", align="left"),
            shapes.disc(self.start, tint("focus", 0.5), POINT / 2),
            write(name, push.word, size=60, bold=True, align="right"),
        ]
