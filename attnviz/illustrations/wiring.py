"""The output matrix as wires, which turn a message into a change that fits the word."""

from collections.abc import Iterator, Sequence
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
THINNEST, THICKEST = 2, 10  # of the wires, in pixels


@dataclass(frozen=True, eq=False)
class Upright(fig.Figure["DrawnUpright"]):
    """A vector as a column in brackets. Its entries are a table's dots, or else symbols."""

    name: Content
    numbers: Table | Sequence[Content]
    role: str

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(width=290 * PX)

    def draw(self, box: Box) -> "DrawnUpright":
        return DrawnUpright(self, box)


class DrawnUpright:
    """The drawing of an `Upright`. Its `body` is centred, so vectors of any length line up."""

    def __init__(self, vector: Upright, box: Box) -> None:
        numbers, role = vector.numbers, vector.role
        length = (
            min(numbers.columns.length, MOST_DOTS) if isinstance(numbers, Table) else len(numbers)
        )
        room = box._replace(top=box.top - HEADING).inset(0, Gap.TIGHT)
        self.body = body = room.shrunk_to(
            np.clip(room.height / length, CELL / 2, CELL), length * CELL
        )
        self.cells = body.rows(*[1] * length, gap=0)
        self._entries: Drawable
        if isinstance(numbers, Table):
            self._entries = list(dots_in(body, numbers.but(role=role).transposed).values())
        else:
            cells = zip(self.cells, numbers, strict=True)
            self._entries = [write(cell, symbol, size=60, role=role) for cell, symbol in cells]
        left, bottom, right, top = body.inset(-8 * PX)
        self._brackets = [
            shapes.curve([(x + lip, top), (x, top), (x, bottom), (x + lip, bottom)], role, 5)
            for x, lip in ((left, 0.16), (right, -0.16))
        ]
        heading = Box.at(box.x, top + HEADING / 2, box.width, HEADING - 16 * PX)
        self._name = write(heading, vector.name, size=42, role=role, bold=True, lines=2)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._name, self._brackets, self._entries])


class Wiring:
    """Wires turn a message into a change, which is added to a word to give the new word.

    Show `picture` for the four vectors, and `plus` and `equals` for the signs between them.
    """

    def __init__(self, message: Upright, change: Upright, word: Upright, new: Upright) -> None:
        self.message, self.change, self.word, self.new = message, change, word, new
        self._margin, self._gap = fig.Space(width=150 * PX), fig.Space(share=3)
        self.picture = Row(self._margin, message, self._gap, change, word, new, gap=0.15)
        self.plus, self.equals = _sign("+", change, word), _sign("=", word, new)

    def wires(self, matrix: Table | None = None) -> fig.Part:
        """Wires from every number of the message to every number of the change.

        With a `matrix`, a wire's thickness shows the size of its entry.
        """

        def draw(message: DrawnUpright, change: DrawnUpright) -> Drawable:
            wires = InTurn()
            for (i, one), (j, other) in product(enumerate(message.cells), enumerate(change.cells)):
                size = abs(matrix.values[i, j]) / largest(matrix.values) if matrix else 0.4
                wires.append(_wire(one, other, size))
            return wires

        return fig.Part(draw, self.message, self.change)

    def sparks(self, way: float) -> fig.Part:
        """Dots that run along the wires as `way` goes from 0 to 1, and vanish at both ends."""

        def draw(message: DrawnUpright, change: DrawnUpright) -> Drawable:
            wires = (_wire(*ends, 0) for ends in product(message.cells, change.cells))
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

    def source(self, name: Content, slots: Sequence[int]) -> fig.Part:
        """A label beside these `slots` of the message, to say where they came from."""

        def draw(message: DrawnUpright, room: fig.Room) -> Drawable:
            cells = [cell for i, cell in enumerate(message.cells) if i in slots]
            if not cells:
                return None
            x, top, bottom = message.body.left - 0.22, cells[0].top, cells[-1].bottom
            text = Text(name, size=44, bold=True, width=x - 0.15 - room.box.left)
            bar = shapes.line((x, top - 0.08), (x, bottom + 0.08), "ink", 4)
            return [bar, text.put(x - 0.15, (top + bottom) / 2, "right")]

        return fig.Part(draw, self.message, self._margin)


def _wire(one: Box, other: Box, size: float) -> shapes.Shape:
    start = np.array([one.right + 24 * PX, one.y, 0])
    end = np.array([other.left - 24 * PX, other.y, 0])
    bend = np.array([0.5 * (end[0] - start[0]), 0, 0])
    points = np.array([start, start + bend, end - bend, end])
    width = THINNEST + (THICKEST - THINNEST) * size
    return tag(shapes.Shape(points, stroke=tint("ink", 0.7), width=width), entrance=TRACE)


def _sign(sign: str, left: Upright, right: Upright) -> fig.Part:
    def draw(one: DrawnUpright, other: DrawnUpright) -> Drawable:
        return Text(sign, size=88).put((one.body.x + other.body.x) / 2, one.body.y)

    return fig.Part(draw, left, right)
