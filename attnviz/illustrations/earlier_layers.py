"""How the layers under a head can carry one word into the vector of another."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.captured_head import MARGIN
from attnviz.illustrations.word_line import DrawnWordLine, side_by_side
from attnviz.lesson import Capture
from attnviz.stage import PX, Box, Content, Drawable, Gap, Size, Text, keyed, rich, shapes, write
from attnviz.stage.figures import InTurn
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

MOST_ROWS = 8  # a deeper head is drawn with a row for every few layers
HEADROOM = 170 * PX  # over the head's own row, for the names of its vectors


class EarlierLayers:
    """A band for each layer up to the head's own, and a lane up through them for each token.

    Row 0 is the tokens themselves. The lines show a route that information can take. They are not
    measured weights.
    """

    def __init__(
        self, capture: Capture, names: tuple[Content, Content], line: DrawnWordLine
    ) -> None:
        self._line, self._names = line, names
        self._own = min(capture.layer + 1, MOST_ROWS)  # the row of the head's own layer
        self._pitch = (line.above.height - HEADROOM) / self._own

    def at(self, word: int, row: int) -> Array:
        return np.array([self._line.x(word), self._line.above.bottom + row * self._pitch, 0])

    def __iter__(self) -> Iterator[Drawable]:
        above, (earlier, own), shown = self._line.above, self._names, self._line.row.shown
        ys = [above.bottom + row * self._pitch for row in range(self._own + 1)]
        for y in ys[1:]:
            paint = tint("weight", 0.32 if y == ys[-1] else 0.09)
            yield shapes.tile(Box.at(above.x, y, above.width, 52 * PX), paint, shapes.Layer.PANEL)
        feet, tops = ([self.at(i, row) for i in shown] for row in (0, self._own))
        yield shapes.segments(feet, tops, tint("muted", 0.22), 2, shapes.Layer.CELL)
        x = above.left - MARGIN / 2 - Gap.TIGHT
        below = Box(x - MARGIN / 2, above.bottom, x + MARGIN / 2, ys[-1] - 0.4)
        yield write(below, rich(earlier, token=True), size=Size.BODY, lines=5)
        level = Box.at(x, ys[-1], MARGIN, 0.75)
        yield write(level, rich(own, token=True), size=Size.BODY, role="weight", bold=True, lines=2)

    def flowing(self, source: int, reader: int) -> Drawable:
        """Draw two words rising through the layers, with `source` feeding `reader` in each."""
        if not {source, reader} <= {*self._line.row.shown}:
            return None
        return InTurn(
            [
                shapes.curve([self.at(source, row - 1), self.at(source, row)], "clue", 5),
                shapes.disc(self.at(source, row), "clue", 12),
                shapes.curve(_rise(self.at(source, row - 1), self.at(reader, row)), "clue", 5),
                self._climb(reader, row, "focus", 10),
            ]
            for row in range(1, self._own)
        )

    def reaching(self, source: int, readers: Collection[int]) -> Drawable:
        """Draw a faint way from `source` to each of the `readers`, in the first layer."""
        shown = self._line.row.shown
        ends = [self.at(i, 1) for i in readers if i in shown and source in shown and self._own > 1]
        return [shapes.curve(_rise(self.at(source, 0), end), "clue", 2.5) for end in ends]

    def _climb(self, word: int, row: int, role: str, width: float) -> Drawable:
        """Draw one layer of a word's lane, up to a dot whose centre has the clue's colour."""
        spot = self.at(word, row)
        radii = {role: 11 + width, "background": 7 + width / 2, "clue": 4 + width / 2}
        bead = [shapes.disc(spot, paint, radius) for paint, radius in radii.items()]
        lane = shapes.curve([self.at(word, row - 1), spot], role, width)
        return [lane, tag(bead, entrance=growing(spot))]

    def arrivals(
        self,
        names: Mapping[int, tuple[str, Content, Content]],
        wanted: Collection[int],
        climb: bool,
    ) -> Drawable:
        """Draw a labelled dot in the head's own row for each `wanted` word whose vector changed.

        `names` has each word's colour, title and note. Room is kept for all of them, so that none
        moves when another appears. With `climb`, the words first rise through the earlier layers.
        """
        words = [i for i in names if i in self._line.row.shown]
        width, box = self._line.above.width / 3.4, self._line.above
        titles = [Text(names[i][1], size=48, role=names[i][0], width=width) for i in words]
        notes = [Text(names[i][2], size=Size.BODY, width=width) for i in words]
        widest = [max(pair, key=lambda it: it.advance) for pair in zip(titles, notes, strict=True)]
        xs = side_by_side(widest, [self._line.x(i) for i in words], box, Gap.WIDE)
        marks = InTurn(
            [self._climb(i, row, names[i][0], 3) for i in words if i in wanted]
            for row in range(1, self._own if climb else 1)
        )
        ends: list[Drawable] = []
        for i, title, note, x in zip(words, titles, notes, xs, strict=True):
            if i in wanted:
                role, spot = names[i][0], self.at(i, self._own)
                dot = keyed(tag(shapes.disc(spot, role, 22), entrance=growing(spot)), "arrival", i)
                last = shapes.curve([self.at(i, self._own - 1), spot], role, 3 if climb else 10)
                label = note.put(x, spot[1] + 76 * PX), title.put(x, spot[1] + 130 * PX)
                ends.append([last, shapes.glow(dot, role), dot, label])
        return InTurn([*marks, ends])


def _rise(start: Array, end: Array) -> Array:
    """Points along a curve that leaves one dot upwards, and comes up into the other."""
    t = np.linspace(0, 1, 32)[:, None]
    across, up = t**2 * (3 - 2 * t), 1.8 * t - 2.4 * t**2 + 1.6 * t**3
    return np.asarray(start + (end - start) * np.hstack([across, up, 0 * t]))
