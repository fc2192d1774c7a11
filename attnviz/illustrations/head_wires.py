"""The wires of the output matrix for several heads: a set for each, or all of them as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from attnviz.illustrations.wiring import brackets, wire
from attnviz.stage import PX, Box, Content, Drawable, Size, Table, Text, keyed, write
from attnviz.stage import figures as fig
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.tables.heads import WordUpdate

CELL, HEADING = 104 * PX, 110 * PX  # the most room for one number, and the room for the titles
MOST_NUMBERS = 6  # of one vector; a longer one shows its first


@dataclass(frozen=True, eq=False)
class HeadWires(fig.Figure["DrawnHeadWires"]):
    """The heads' messages, one above the other, each wired to a push of its own.

    If they are `joined` they stand in one bracket, and if they are `summed` all the wires end in
    one change. `titles` stand over the messages, the wires and what comes out.
    """

    messages: Sequence[Table]
    update: WordUpdate
    names: Sequence[Content]
    titles: Sequence[Content]
    joined: bool = False
    summed: bool = False

    def draw(self, box: Box) -> "DrawnHeadWires":
        return DrawnHeadWires(self, box)

    def wires(self, head: int) -> fig.Part:
        """One head's wires, and then what comes out of them."""
        return self.part(lambda it: fig.InTurn([it.wires[head], it.results[head]]))


class DrawnHeadWires:
    def __init__(self, figure: HeadWires, box: Box) -> None:
        update, count = figure.update, len(figure.messages)
        heading, body = box.rows(HEADING, box.height - HEADING, gap=0)
        lanes = body.rows(*[1] * count, gap=0)
        _, left, middle, right = heading.columns(0.7, 1.3, 0.9, 1.4, gap=0)
        longest = max(_length(figure.messages[0]), _length(update.change))
        self._cell = min(CELL, 0.8 * lanes[0].height / longest)
        height = self._cell * _length(figure.messages[0])
        places = body.shrunk_to(height=count * height).rows(*[1] * count, gap=0)
        self._fixed: list[Drawable] = [
            write(place, title, size=Size.LARGE, role=role, lines=2)
            for place, title, role in zip(
                (left, middle, right), figure.titles, ("value", "ink", "value"), strict=True
            )
        ]
        self.wires: list[Drawable] = []
        self.results: list[Drawable] = []
        for head, message in enumerate(figure.messages):
            y = (places if figure.joined else lanes)[head].y
            starts, dots = self._vector(message, left.x, y)
            room = left.x - self._cell / 2 - 0.25 - box.left
            name = Text(figure.names[head], size=Size.LARGE, bold=True, width=room)
            self._fixed += [keyed(dots, "message", head), name.put(box.left, y, "left")]
            if not figure.joined:
                self._fixed.append(_brackets_round(starts))

            result = update.change if figure.summed else update.pushes.take(head)
            ends, dots = self._vector(result, right.x, body.y if figure.summed else lanes[head].y)
            is_drawn = not figure.summed or head == 0
            self.results.append([keyed(dots, "push", head), _brackets_round(ends)] * is_drawn)
            first = head * message.columns.length
            wires = [
                wire(start, end, update.w_o, first + i, j)
                for (i, start), (j, end) in product(enumerate(starts), enumerate(ends))
            ]
            self.wires.append(keyed(wires, "wires", head))
        if figure.joined:
            self._fixed.append(
                brackets(Box.at(left.x, body.y, self._cell, count * height), "value")
            )

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._fixed, self.wires, self.results])

    def _vector(self, row: Table, x: float, y: float) -> tuple[list[Box], Drawable]:
        """A row stood on end: its cells, and a dot in each."""
        length = _length(row)
        cells = Box.at(x, y, self._cell, length * self._cell).rows(*[1] * length, gap=0)
        return cells, [entry_dot(cell, row, 0, j) for j, cell in enumerate(cells)]


def _length(row: Table) -> int:
    return min(row.columns.length, MOST_NUMBERS)


def _brackets_round(cells: Sequence[Box]) -> Drawable:
    return brackets(cells[0]._replace(bottom=cells[-1].bottom), "value")
