"""An embedding as one long list, which recedes from large symbols to specks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Text, keyed, rich, shapes
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

WRITTEN = ((8, 92), (12, 58), (18, 38))  # for each line of symbols: how many, and their size
SPECKS = (30, 40, 52, 64, 76, 88, 100, 116)  # the later lines share out the other entries like this


@dataclass(frozen=True, eq=False)
class LongList(fig.Figure["DrawnLongList"]):
    """A bracketed list with a mark for each of its entries, which are named but have no values.

    If its `length` is not known, only the first line is written, and it ends in an ellipsis.
    """

    length: int | None
    role: str

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent() if self.length else fig.Extent(height=2)

    def draw(self, box: Box) -> "DrawnLongList":
        return DrawnLongList(self, box)

    @property
    def line_by_line(self) -> fig.Part:
        return self.part(lambda it: InTurn(it))

    def gathered(self, space: fig.Space) -> fig.Part:
        """Its specks, all drawn together into the middle of a space."""

        def draw(room: fig.Room) -> Drawable:
            lines = enumerate(speck_counts(self.length))
            return [_specks(n, [room.box.centre] * count, 4, self.role) for n, count in lines]

        return space.part(draw)

    def point(self, space: fig.Space, word: str) -> fig.Part:
        """The point that the specks become, which travels on to the word's place on a map."""

        def draw(room: fig.Room) -> Drawable:
            dot = shapes.disc(room.box.centre, self.role, 44)
            tag(dot, entrance=growing(room.box.centre))
            return [shapes.glow(dot, self.role), keyed(dot, "point of", word)]

        return space.part(draw)


class DrawnLongList:
    def __init__(self, figure: LongList, box: Box) -> None:
        role, counts, inside = figure.role, speck_counts(figure.length), box.inset(Gap.NORMAL, 0.1)
        self._lines: list[Drawable] = [[_bracket(box, side, role) for side in (-1, 1)]]
        if not figure.length:
            first: list[Content] = [*map(_entry, range(1, 6)), "⋯"]
            self._lines.append(_written(inside, first, WRITTEN[0][1], role))
            return
        heights = [1.5 * size for _, size in WRITTEN] + [1300 / count for count in SPECKS]
        rooms = inside.rows(*heights, gap=0)
        starts = accumulate((count for count, _ in WRITTEN), initial=1)
        for (count, size), start, room in zip(WRITTEN, starts, rooms, strict=False):
            entries = [*map(_entry, range(start, start + count))]
            self._lines.append(_written(room, entries, size, role))
        places = rooms[len(WRITTEN) :]
        for n, (count, room) in enumerate(zip(counts, places, strict=True)):
            cells = room.columns(*[1] * count, gap=0)
            self._lines.append(_specks(n, [it.centre for it in cells], 300 / count, role))

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._lines)


def speck_counts(length: int | None) -> list[int]:
    """How many specks each line has, so that there is a symbol or a speck for every entry."""
    if not length:
        return []
    left = length - sum(count for count, _ in WRITTEN)
    ends = np.round(np.cumsum([0, *SPECKS]) * left / sum(SPECKS)).astype(int)
    return [int(count) for count in np.diff(ends)]


def _entry(index: int) -> Content:
    return rich(rich("x", math=True), rich(str(index), level="sub", math=True))


def _written(room: Box, entries: list[Content], size: float, role: str) -> Drawable:
    cells = room.columns(*[1] * len(entries), gap=0)
    return [
        Text(entry, size=size, role=role).put(cell.x, cell.y)
        for entry, cell in zip(entries, cells, strict=True)
    ]


def _specks(line: int, middles: list[Array], radius: float, role: str) -> Drawable:
    """A line of dots as one shape, which is quick to draw."""
    side = 2 * radius * PX
    dots = [shapes.rounded_points(Box.at(x, y, side, side), side) for x, y, _ in middles]
    return keyed(shapes.Shape(np.vstack(dots), fill=tint(role, 0.85)), "specks", line)


def _bracket(box: Box, side: int, role: str) -> Drawable:
    x = box.x + side * box.width / 2
    tips = x - side * Gap.NORMAL / 1.5
    corners = [(tips, box.top), (x, box.top), (x, box.bottom), (tips, box.bottom)]
    return shapes.segments(corners[:-1], corners[1:], role, 6)
