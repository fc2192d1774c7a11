"""Two heads' matrices and messages as dots, one head above the other, and how they are joined."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from attnviz.notation.rich import plain
from attnviz.stage import PX, Box, Content, Drawable, Table, Text, keyed, rich, write
from attnviz.stage import figures as fig
from attnviz.stage.widgets.grid import square_brackets
from attnviz.stage.widgets.swatch import dots_in

CELL, TITLE = 84 * PX, 76 * PX  # the most room for a number, and the height for a title
SIGN, EDGE = 110 * PX, 50 * PX  # the width for the sign between two factors, and beside them
MOST = 4  # rows and columns; a larger matrix shows its first
OUTPUT = 3  # the place of the output matrix among a head's matrices


@dataclass(frozen=True, eq=False)
class HeadMatrices(fig.Figure["DrawnMatrices"]):
    """Each head's name over a row of its own matrices, each under its name."""

    names: Sequence[Content]
    matrices: Sequence[Sequence[Table]]

    def draw(self, box: Box) -> "DrawnMatrices":
        return DrawnMatrices(self, box)

    def name(self, head: int) -> fig.Part:
        return self.part(lambda it: it.names[head])

    def of(self, head: int) -> list[fig.Part]:
        """A part for each of a head's matrices."""
        return [self._matrix(head, n) for n in range(len(self.matrices[head]))]

    def _matrix(self, head: int, n: int) -> fig.Part:
        return self.part(lambda it: it.matrices[head][n])


class DrawnMatrices:
    def __init__(self, figure: HeadMatrices, box: Box) -> None:
        self.names: list[Drawable] = []
        self.matrices: list[list[Drawable]] = []
        for head, lane in enumerate(box.inset(0, 20 * PX).rows(1, 1, gap=80 * PX)):
            tables = [_first_entries(it) for it in figure.matrices[head]]
            heading, _, band = lane.rows(TITLE, TITLE, lane.height - 2 * TITLE, gap=0)
            self.names.append(_head_name(heading, figure.names[head], head))
            self.matrices.append([])
            for n, place in enumerate(band.columns(*[1] * len(tables), gap=0)):
                rows, columns = tables[n].values.shape
                cell = min(CELL, (place.width - 70 * PX) / columns, place.height / rows)
                body = Box.at(place.x, place.top - rows * cell / 2, columns * cell, rows * cell)
                title = _title(body, tables[n].name, tables[n].role, place.width - 10 * PX)
                self.matrices[head].append([_matrix(body, tables[n], n, head), title])

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.names, self.matrices])


@dataclass(frozen=True, eq=False)
class Joining(fig.Figure["DrawnJoining"]):
    """Each head's message times its own rows of the output matrix, which are its `blocks`.

    Given the name for it, the messages are `joined` into one row, and the blocks `stacked` into one
    matrix. If the lesson has `more` heads than these, dots stand for the rest.
    """

    names: Sequence[Content]
    messages: Sequence[Table]
    blocks: Sequence[Table]
    more: bool
    joined: Content = ""
    stacked: Content = ""

    def draw(self, box: Box) -> "DrawnJoining":
        return DrawnJoining(self, box)

    def message(self, head: int) -> fig.Part:
        return self.part(lambda it: it.messages[head])

    def block(self, head: int) -> fig.Part:
        return self.part(lambda it: it.blocks[head])

    def above(self, figure: fig.Figure[Drawable] | fig.Text) -> fig.Part:
        return self.part(lambda it: figure.draw(it.box._replace(bottom=it.box.top - 100 * PX)))

    def below(self, figure: fig.Figure[Drawable]) -> fig.Part:
        return self.part(lambda it: figure.draw(it.box._replace(top=it.box.bottom + 130 * PX)))


class DrawnJoining:
    def __init__(self, figure: Joining, box: Box) -> None:
        self.box, self._figure = box, figure
        length = min(MOST, figure.messages[0].columns.length)
        width = min(MOST, figure.blocks[0].columns.length) if figure.blocks else 0
        room = box.width - SIGN - 2 * EDGE
        cell = min(CELL, room / (2 * length + width + figure.more), 200 * PX / length)
        left = box.x - ((2 * length + width + figure.more) * cell + SIGN * bool(width)) / 2
        row = Box(left, box.y - cell / 2, left + 2 * length * cell, box.y + cell / 2)
        sign = row.right + figure.more * cell + SIGN / 2
        stack = Box.at(sign + (SIGN + width * cell) / 2, box.y, width * cell, 2 * length * cell)
        self._lanes = [box.y + side * box.height / 4 for side in (1, -1)]
        self.messages: list[Drawable] = []
        self.blocks: list[Drawable] = []
        self._rest: list[Drawable] = []
        self._draw_messages(row, cell)
        levels = [box.y] if figure.stacked else [] if figure.joined else self._lanes
        self.signs = [Text("×", size=56).put(sign, y) for y in levels if width]
        if width:
            self._draw_blocks(stack)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.messages, self.blocks, self.signs, self._rest])

    def _draw_messages(self, row: Box, cell: float) -> None:
        figure = self._figure
        for head, half in enumerate(row.columns(1, 1, gap=0)):
            message = _first_entries(figure.messages[head])
            apart = Box.at(row.right - half.width / 2, self._lanes[head], half.width, half.height)
            body = half if figure.joined else apart
            self.messages.append([_matrix(body, message, "message", head, bare=figure.joined)])
            if figure.joined:
                room = Box.at(body.x, body.top + TITLE / 2 + 8 * PX, body.width, TITLE)
                if room.width > 150 * PX:
                    self._rest.append(_head_name(room.inset(14 * PX, 0), figure.names[head], head))
                continue
            self.messages[head] = [self.messages[head], _title(body, message.name, message.role)]
            room = Box(self.box.left, body.bottom - TITLE, body.left - 36 * PX, body.top + TITLE)
            room = room._replace(left=max(room.left, room.right - 240 * PX))
            if room.width > 110 * PX:
                self._rest.append(_head_name(room, figure.names[head], head))
        if figure.joined:
            whole = row._replace(right=row.right + figure.more * cell)
            under = Box.at(whole.x, whole.bottom - 80 * PX, max(whole.width, 200 * PX), 120 * PX)
            self._rest += [
                keyed(_brackets(whole, "ink"), "joined"),
                write(under, figure.joined, size=40, lines=2),
                Text("⋯", size=36).put(row.right + cell / 2, row.y) if figure.more else None,
            ]

    def _draw_blocks(self, stack: Box) -> None:
        figure = self._figure
        for head, half in enumerate(stack.rows(1, 1, gap=0)):
            block = _first_entries(figure.blocks[head])
            apart = Box.at(half.x, self._lanes[head], half.width, half.height)
            body = half if figure.stacked else apart
            title = None if figure.stacked else _title(body, block.name, block.role)
            self.blocks.append([_matrix(body, block, OUTPUT, head, bare=figure.stacked), title])
        if figure.stacked:
            whole = stack._replace(bottom=stack.bottom - figure.more * 50 * PX)
            self._rest += [
                keyed(_brackets(whole, "ink"), "stacked"),
                _title(whole, figure.stacked, "ink", size=56),
                Text("⋮", size=36).put(stack.x, stack.bottom - 25 * PX) if figure.more else None,
            ]


def _first_entries(table: Table) -> Table:
    rows, columns = (range(min(MOST, length)) for length in table.values.shape)
    return table.take(rows, columns)


def _matrix(body: Box, table: Table, *key: Hashable, bare: Content = "") -> Drawable:
    """The entries as dots, which travel to where the key is next drawn. Brackets, unless `bare`."""
    dots = keyed(list(dots_in(body, table).values()), "entries", *key)
    return [dots, None if bare else keyed(_brackets(body, table.role), "brackets", *key)]


def _title(body: Box, name: Content, role: str, width: float = 180 * PX, size: float = 40) -> Text:
    over = Box.at(body.x, body.top + TITLE / 2 + 12 * PX, width, TITLE)
    return keyed(write(over, name, size=size, role=role), "title", plain(rich(name)), role)


def _head_name(box: Box, name: Content, head: int) -> Drawable:
    return keyed(write(box, name, size=52, bold=True), "head name", head)


def _brackets(body: Box, role: str) -> Drawable:
    return square_brackets(body.inset(-8 * PX), role, 5, 0.16)
