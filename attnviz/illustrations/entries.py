"""A matrix with too many entries to print: a dot stands for each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Size, keyed, shapes, write
from attnviz.stage import figures as fig

HEADING, MARGIN = 110 * PX, 22 * PX
WIDEST_PITCH, STRETCH = 110 * PX, 1.5  # columns are this many times as far apart as rows


@dataclass(frozen=True, eq=False)
class EmptyMatrix(fig.Figure["DrawnEntries"]):
    """The name and the brackets of a matrix of this shape. `dots` and `over` fill it in."""

    name: Content
    role: str
    rows: int
    columns: int

    @property
    def share(self) -> float:  # type: ignore[override]
        return self.columns + 1

    def pitch(self, room: Box) -> float:
        """The distance from one row to the next."""
        across = (room.width - 2 * MARGIN) / (self.columns * STRETCH)
        return min(WIDEST_PITCH, (room.height - HEADING) / self.rows, across)

    def extent(self, room: Box) -> fig.Extent:
        pitch = self.pitch(room)
        return fig.Extent(self.columns * STRETCH * pitch + 2 * MARGIN, self.rows * pitch + HEADING)

    def draw(self, box: Box) -> "DrawnEntries":
        return DrawnEntries(box.shrunk_to(*self.extent(box)), self)

    def dots(self) -> fig.Part:
        return self.part(lambda drawn: drawn.dots())

    def over(self, text: Content) -> fig.Part:
        """Something large, such as a question mark, written across the entries."""
        return self.part(lambda drawn: write(drawn.body, text, size=200, role=self.role, bold=True))


class DrawnEntries:
    def __init__(self, box: Box, entries: EmptyMatrix) -> None:
        self._entries, self._pitch = entries, entries.pitch(box)
        self._heading, self.body = box.rows(HEADING, box.height - HEADING, gap=0)
        columns, rows = np.meshgrid(np.arange(entries.columns), np.arange(entries.rows))
        offsets = (
            np.stack([(columns + 0.5) * STRETCH, -rows - 0.5, 0 * rows], axis=-1) * self._pitch
        )
        self._spots = (offsets + (self.body.left + MARGIN, self.body.top, 0)).reshape(-1, 3)

    def __iter__(self) -> Iterator[Drawable]:
        role, (left, bottom, right, top) = self._entries.role, self.body
        brackets = [
            shapes.curve([(x + lip, top), (x, top), (x, bottom), (x + lip, bottom)], role)
            for x, lip in ((left, MARGIN), (right, -MARGIN))
        ]
        name = write(self._heading.inset(-MARGIN, 0), self._entries.name, size=Size.HUGE, role=role)
        return iter([keyed([brackets, name], "matrix", role)])

    def dots(self) -> Drawable:
        role = self._entries.role
        dot = shapes.disc(np.zeros(3), role, self._pitch * 0.14 / PX)
        # As one shape, since hundreds of separate ones would be slow to animate.
        dots = shapes.Shape(np.vstack([dot.points + it for it in self._spots]), fill=role)
        return keyed(dots, "dots", role, len(self._spots))
