"""Two pictures of why a part adds to the stream: an edited page, and a wiring diagram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Stroke, Table, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.figures.block_map import standing_bars
from attnviz.stage.palette import tint

LINES, WORDS = 6, 4  # on a page, and in each of its lines
CORRECTIONS = {
    "attended": (1, 2, 5, 6, 7, 12, 13, 16, 17, 23),
    "mlp": (3, 8, 10, 11, 19, 21),
}  # the words over which each editor writes something


@dataclass(frozen=True, eq=False)
class Page(fig.Figure[Drawable]):
    """A page of scribbled words in its `author`'s colour, with notes between the lines.

    Each of the `editors` writes some of the notes, in a colour of its own.
    """

    author: str
    editors: Sequence[str] = ()

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(290 * PX, 330 * PX)

    def draw(self, box: Box) -> Drawable:
        page = box.shrunk_to(*self.extent(box))
        # The words' lengths depend on the author, so that a rewritten page looks all new.
        seed = 1 + ["focus", *CORRECTIONS].index(self.author)
        lengths = 2 + np.sin(seed * np.arange(LINES * WORDS) ** 2).reshape(LINES, WORDS)
        lines = page.inset(28 * PX, 18 * PX).rows(*[1] * LINES, gap=8 * PX)
        words = [
            word
            for line, shares in zip(lines, lengths, strict=True)
            for word in line.columns(*shares, gap=12 * PX)
        ]
        roles = {at: editor for editor in self.editors for at in CORRECTIONS[editor]}
        ink: list[Drawable] = []
        for at, place in enumerate(words):
            note, word = place.rows(1, 1, gap=6 * PX)
            ink.append(shapes.tile(word, self.author, radius=10))
            ink += [shapes.tile(note, roles[at], radius=10)] if at in roles else []
        return [shapes.outline(page, "muted", Stroke.THIN), ink]


@dataclass(frozen=True, eq=False)
class StreamPastPart(fig.Figure["DrawnStream"]):
    """A stream and one part. The part `adds` its output to the stream, or else replaces it."""

    name: Content
    adds: bool

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=330 * PX)

    def draw(self, box: Box) -> "DrawnStream":
        return DrawnStream(box, self.name, self.adds)

    def vector(self, column: Table, end: int, reach: Sequence[Table]) -> fig.Part:
        """A vector as bars, where the stream goes in (`end` 0) or comes out (`end` 1).

        The scale has room for all the vectors in `reach`.
        """
        largest = max(float(np.abs(it.values).max()) for it in reach)
        return self.part(lambda stream: standing_bars(stream.ends[end], column, largest, "focus"))

    def note(self, words: Content) -> fig.Part:
        """Words under the vector that comes out."""

        def draw(stream: DrawnStream) -> Drawable:
            end = stream.ends[1]
            return write(Box.at(end.x, end.y - 60 * PX, 400 * PX, 64 * PX), words, size=44)

        return self.part(draw)

    def way_back(self, words: Content) -> fig.Part:
        """A named arrow that runs back along the stream."""

        def draw(stream: DrawnStream) -> Drawable:
            y, left, right = stream.ends[0].y - 44 * PX, stream.ends[0].right, stream.ends[1].left
            ends = np.array([[right - 30 * PX, y, 0], [left + 30 * PX, y, 0]])
            name = write(Box(left, y - 76 * PX, right, y - 12 * PX), words, size=44)
            return fig.InTurn([shapes.arrow(ends[0], ends[1], "ink", Stroke.BOLD), name])

        return self.part(draw)


class DrawnStream(list[Drawable]):
    """The drawing of a `StreamPastPart`. `ends` are where the vectors go in and come out."""

    def __init__(self, box: Box, name: Content, adds: bool) -> None:
        y = box.y - 40 * PX * adds
        start, middle, end = Box.at(box.x, y, box.width, 210 * PX).columns(1, 3.6, 1, gap=0)
        self.ends = [it.inset(40 * PX, 0) for it in (start, end)]
        part = Box.at(middle.x, y + 130 * PX * adds, 400 * PX, 110 * PX)
        frame = shapes.tile(part, tint("attended", 0.12), shapes.Layer.MARK, radius=12)
        super().__init__(
            [
                shapes.curve([(box.left, y, 0), (box.right, y, 0)], "focus", Stroke.BOLD),
                [frame, shapes.outline(part, "attended")],
                write(part.inset(12 * PX, 0), name, size=60, role="attended", bold=True),
            ]
        )
        if adds:
            fork, join = part.left - 130 * PX, np.array([part.right + 130 * PX, y, 0])
            corners = [(fork, y, 0), (fork, part.y, 0), (join[0], part.y, 0), tuple(join)]
            arms = 18 * PX * np.eye(3)[:2]
            self += [
                shapes.curve(corners, "attended", Stroke.NORMAL),
                [shapes.disc(join, "attended", 35), shapes.disc(join, "background", 30)],
                shapes.segments([*join - arms], [*join + arms], "ink", 5, shapes.Layer.TEXT),
            ]
