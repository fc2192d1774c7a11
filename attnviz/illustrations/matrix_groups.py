"""A model's matrices in named groups, all in dots of one size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from attnviz.stage import PX, Box, Content, Drawable, Table, Text
from attnviz.stage import figures as fig
from attnviz.stage.widgets.grid import brackets
from attnviz.stage.widgets.swatch import MOST_DOTS, dots_in

LARGEST_CELL = 64 * PX
HEADING, NAME = 90 * PX, 76 * PX  # the heights of a group's name and of a matrix's
GAP, GROUP_GAP = 84 * PX, 80 * PX  # the room round each matrix, and the further room round a group


class Group(NamedTuple):
    """Some matrices in `columns`, each of which is listed from the top."""

    name: Content
    role: str
    columns: Sequence[Sequence[Table]]


@dataclass(frozen=True, eq=False)
class MatrixGroups(fig.Figure[list[Drawable]]):
    """Groups of matrices side by side. A large matrix shows only its first rows and columns."""

    groups: Sequence[Group]

    def group(self, number: int) -> fig.Part:
        return self.part(lambda groups: groups[number])

    def draw(self, box: Box) -> list[Drawable]:
        columns = [column for group in self.groups for column in group.columns]
        gaps = GAP * len(columns) + GROUP_GAP * len(self.groups)
        across = sum(_cells(column, 1) for column in columns)
        heights = (
            (box.height - HEADING - NAME * len(it)) / (len(it) * _cells(it, 0)) for it in columns
        )
        cell = min(LARGEST_CELL, (box.width - gaps) / across, *heights)
        tallest = max(len(it) * (NAME + cell * _cells(it, 0)) for it in columns)
        left, top = box.x - (across * cell + gaps) / 2, box.y + (tallest - HEADING) / 2
        drawn: list[Drawable] = []
        for group in self.groups:
            start, left, matrices = left, left + GROUP_GAP / 2, list[Drawable]()
            for column in group.columns:
                width, height = GAP + cell * _cells(column, 1), tallest / len(column)
                for n, table in enumerate(column):
                    room = Box(left, top - (n + 1) * height, left + width, top - n * height)
                    matrices.append(_matrix(room, table, cell))
                left += width
            left += GROUP_GAP / 2
            name = Text(group.name, size=56, role=group.role, bold=True, width=left - start)
            drawn.append([name.put((start + left) / 2, top + HEADING / 2), matrices])
        return drawn


def _cells(tables: Sequence[Table], axis: int) -> int:
    return min(MOST_DOTS, max(int(table.values.shape[axis]) for table in tables))


def _matrix(room: Box, table: Table, cell: float) -> Drawable:
    """A matrix under its name, at the top of its room."""
    height, width = (cell * _cells([table], axis) for axis in (0, 1))
    body = Box.at(room.x, room.top - NAME - height / 2, width, height)
    name = Text(table.name, size=44, role=table.role, width=room.width - 8 * PX)
    dots = dots_in(body, table).values()
    return [dots, brackets(body, table, 40 * PX), name.put(room.x, body.top + 0.45 * NAME)]
