"""The output matrix as wires, which turn a message into a change that fits the word."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.notation.tables import largest
from attnviz.stage import PX, Box, Content, Drawable, Gap, Table, Text, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.figures import InTurn, Row
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.swatch import MOST_DOTS, dots_in

CELL, HEADING = 128 * PX, 124 * PX  # the most room for one number, and the room for a name
THINNEST, THICKEST = 1.5, 14  # of the wires, in pixels


@dataclass(frozen=True, eq=False)
class Upright(fig.Figure["DrawnUpright"]):
    """A vector as a column in brackets. Its entries are a table's dots."""

    name: Content
    numbers: Table
    role: str

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(width=290 * PX)

    def draw(self, box: Box) -> "DrawnUpright":
        return DrawnUpright(self, box)


class DrawnUpright:
    """The drawing of an `Upright`. Its `body` is centred, so vectors of any length line up."""

    def __init__(self, vector: Upright, box: Box) -> None:
        numbers, role = vector.numbers, vector.role
        length = min(numbers.columns.length, MOST_DOTS)
        room = box._replace(top=box.top - HEADING).inset(0, Gap.TIGHT)
        self.body = body = room.shrunk_to(
            np.clip(room.height / length, CELL / 2, CELL), length * CELL
        )
        self.cells = body.rows(*[1] * length, gap=0)
        self._entries = list(dots_in(body, numbers.but(role=role).transposed).values())
        self._brackets = brackets(body, role)
        heading = Box.at(box.x, body.top + 8 * PX + HEADING / 2, box.width, HEADING - 16 * PX)
        self._name = write(heading, vector.name, size=42, role=role, bold=True, lines=2)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._name, self._brackets, self._entries])


class Wiring:
    """Wires turn a message into a change, which is added to a word to give the new word.

    Show `picture` for the four vectors, and `plus` and `equals` for the signs between them.
    """

    def __init__(self, message: Upright, change: Upright, word: Upright, new: Upright) -> None:
        self.message, self.change, self.word, self.new = message, change, word, new
        self._gap = fig.Space(share=3)
        self.picture = Row(message, self._gap, change, word, new, gap=0.15)
        self.plus, self.equals = _sign("+", change, word), _sign("=", word, new)

    def wires(self, matrix: Table) -> fig.Part:
        """Wires from every number of the message to every number of the change."""

        def draw(message: DrawnUpright, change: DrawnUpright) -> Drawable:
            ends = product(enumerate(message.cells), enumerate(change.cells))
            return InTurn(wire(one, other, matrix, i, j) for (i, one), (j, other) in ends)

        return fig.Part(draw, self.message, self.change)

    def sparks(self, way: float) -> fig.Part:
        """Dots that run along the wires as `way` goes from 0 to 1, and vanish at both ends."""

        def draw(message: DrawnUpright, change: DrawnUpright) -> Drawable:
            wires = (_curve(*ends, 0) for ends in product(message.cells, change.cells))
            radius = 16 * (4 * way * (1 - way)) ** 0.5
            places = (it.point_from_proportion(way) for it in wires if radius)
            return [shapes.disc(place, "value", radius) for place in places]

        return fig.Part(draw, self.message, self.change)

    def title(self, name: Content) -> fig.Part:
        """A title over the wires."""

        def draw(room: fig.Room) -> Drawable:
            place = room.box._replace(bottom=room.box.top - HEADING)
            return write(place, name, size=48, lines=2)

        return fig.Part(draw, self._gap)


def brackets(body: Box, role: str) -> Drawable:
    left, bottom, right, top = body.inset(-8 * PX)
    lip = min(0.16, body.width / 4)
    return [
        shapes.curve([(x + inwards, top), (x, top), (x, bottom), (x + inwards, bottom)], role, 5)
        for x, inwards in ((left, lip), (right, -lip))
    ]


def wire(one: Box, other: Box, matrix: Table, i: int, j: int) -> shapes.Shape:
    """A wire between two cells, whose thickness shows the size of one entry of the matrix."""
    return _curve(one, other, abs(matrix.values[i, j]) / largest(matrix.values))


def _curve(one: Box, other: Box, size: float) -> shapes.Shape:
    start = np.array([one.right + 24 * PX, one.y, 0])
    end = np.array([other.left - 24 * PX, other.y, 0])
    bend = np.array([0.5 * (end[0] - start[0]), 0, 0])
    points = np.array([start, start + bend, end - bend, end])
    width = THINNEST + (THICKEST - THINNEST) * size
    return tag(
        shapes.Shape(points, stroke=tint("ink", 0.35 + 0.5 * size), width=width), entrance=TRACE
    )


def _sign(sign: str, left: Upright, right: Upright) -> fig.Part:
    def draw(one: DrawnUpright, other: DrawnUpright) -> Drawable:
        return Text(sign, size=88).put((one.body.x + other.body.x) / 2, one.body.y)

    return fig.Part(draw, left, right)
