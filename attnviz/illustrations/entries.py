"""A matrix with too many entries to print: a dot stands for each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Size, Table, keyed, shapes, write
from attnviz.stage import figures as fig

HEADING, MARGIN = 110 * PX, 22 * PX
WIDEST_PITCH, STRETCH = 110 * PX, 1.5  # columns are this many times as far apart as rows
MOST_ENTRIES = 32  # each way; a larger matrix shows its first rows and columns


@dataclass(frozen=True, eq=False)
class Entries(fig.Figure["DrawnEntries"]):
    """The name and the brackets of a matrix of this shape. Its entries are parts."""

    name: Content
    role: str
    rows: int
    columns: int

    @classmethod
    def of(cls, table: Table) -> "Entries":
        rows, columns = (min(length, MOST_ENTRIES) for length in table.values.shape)
        return cls(table.name, table.role, rows, columns)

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

    def arrows(self, change: Table, *, moved: bool = False) -> fig.Part:
        """For each entry, an arrow up or down by the sign of its change, or a dot if it has none.

        Once they have `moved`, each has gone a little in its own direction.
        """
        return self.part(lambda drawn: drawn.arrows(change, 0.15 if moved else -0.15))

    def over(self, text: Content) -> fig.Part:
        """Something large, such as a question mark, written across the entries."""
        return self.part(lambda drawn: write(drawn.body, text, size=200, role=self.role, bold=True))


class DrawnEntries:
    def __init__(self, box: Box, entries: Entries) -> None:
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
        dot = shapes.disc(np.zeros(3), self._entries.role, self._pitch * 0.14 / PX)
        return self._as_one([dot.points + spot for spot in self._spots], "dots")

    def arrows(self, change: Table, travel: float) -> Drawable:
        signs = np.sign(change.values[: self._entries.rows, : self._entries.columns])
        ways, width = np.outer(signs, (0, self._pitch, 0)), self._pitch * 0.11 / PX
        middles = self._spots + travel * ways
        arrows = (
            shapes.arrow(middle - 0.3 * way, middle + 0.3 * way, self._entries.role, width)
            for middle, way in zip(middles, ways, strict=True)
        )
        return self._as_one([arrow.points for arrow in arrows], "arrows")

    def _as_one(self, outlines: list[Array], kind: str) -> Drawable:
        """Hundreds of separate shapes would be slow to animate."""
        role = self._entries.role
        return keyed(shapes.Shape(np.vstack(outlines), fill=role), kind, role, len(outlines))
