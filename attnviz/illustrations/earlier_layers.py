"""How the layers under a head can carry one word into the vectors of the others."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.captured_head import MARGIN
from attnviz.illustrations.word_line import DrawnLine, side_by_side
from attnviz.lesson import Capture
from attnviz.stage import PX, Box, Content, Drawable, Gap, Size, Text, rich, shapes, write
from attnviz.stage.figures import InTurn
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint

MOST_ROWS = 12  # a taller model is drawn with a row for every few layers
BAND = 0.07  # the strength of a layer's colour


class EarlierLayers:
    """A row of dots for each layer, stacked over the tokens. Row 0 is the tokens themselves.

    The threads show the ways that a word can take. They are not measured weights.
    """

    def __init__(self, capture: Capture, names: tuple[Content, Content], line: DrawnLine) -> None:
        self._capture, self._line, self._names = capture, line, names
        self._rows = min(capture.layers, MOST_ROWS)
        share = (capture.layer + 1) / capture.layers
        self._own = max(2, round(share * self._rows))  # the row of the head's own layer
        self._pitch = (line.above.height - 0.1) / max(self._rows, self._own + 4)

    def at(self, word: int, row: int) -> Array:
        return np.array([self._line.x(word), self._line.above.bottom + row * self._pitch, 0])

    def _dots(self, row: int, paint: shapes.Paint, radius: float) -> list[shapes.Shape]:
        return [shapes.disc(self.at(i, row), paint, radius) for i in self._line.row.shown]

    def __iter__(self) -> Iterator[Drawable]:
        above, (earlier, own) = self._line.above, self._names
        ys = [above.bottom + row * self._pitch for row in range(self._rows + 1)]
        for row, y in enumerate(ys[1:], 1):
            band = Box.at(above.x, y, above.width, min(self._pitch - 8 * PX, 60 * PX))
            is_own = row == self._own
            yield shapes.tile(band, tint("weight", 0.3 if is_own else BAND), shapes.Layer.PANEL)
            yield self._dots(row, tint("muted", 0.6), 5) if row <= self._own else None
        x = above.left - MARGIN / 2 - Gap.TIGHT
        below = Box(x - MARGIN / 2, above.bottom - 0.5, x + MARGIN / 2, ys[self._own] - 0.3)
        yield write(below, rich(earlier, token=True), size=30, lines=5)
        level = Box.at(x, ys[self._own], MARGIN, 0.35)
        yield write(level, rich(own, token=True), size=30, role="weight", bold=True)

    def spreading(self, source: int) -> Drawable:
        """Threads from one token to all that can see it, a layer at a time."""
        shown, layers = self._line.row.shown, InTurn()
        readers = [i for i in shown if i >= source or not self._capture.causal]
        for row in range(1, self._own) if source in shown else ():
            strength = 0.2 + 0.55 * row / (self._own - 1)
            ends = [(self.at(source, row - 1), self.at(i, row)) for i in readers]
            threads = [shapes.curve(_bend(*it), tint("clue", 0.42), 1.5) for it in ends]
            dots = [
                shapes.disc(self.at(i, row), tint("clue", 1 if i == source else strength), 9)
                for i in readers
            ]
            layers.append([threads, dots])
        return layers

    def arrivals(
        self,
        source: int,
        names: Mapping[int, tuple[str, Content, Content]],
        wanted: Collection[int],
    ) -> Drawable:
        """In the head's own row, the vectors that changed. Each has a role, a name and a note.

        All of them are given room, and those that are `wanted` are drawn.
        """
        words = [i for i in names if i in self._line.row.shown]
        width, box, marks = self._line.above.width / 3.4, self._line.above, InTurn()
        titles = [Text(names[i][1], size=Size.LARGE, role=names[i][0], width=width) for i in words]
        notes = [Text(names[i][2], size=30, width=width) for i in words]
        widest = [max(pair, key=lambda it: it.advance) for pair in zip(titles, notes, strict=True)]
        xs = side_by_side(widest, [self._line.x(i) for i in words], box, Gap.NORMAL)
        for i, title, note, x in zip(words, titles, notes, xs, strict=True):
            if i not in wanted:
                continue
            role, spot = names[i][0], self.at(i, self._own)
            y, dot = spot[1] + 84 * PX, tag(shapes.disc(spot, role, 16), entrance=growing(spot))
            start = self.at(source if source in self._line.row.shown else i, 0)
            rise = shapes.curve(_rise(start, spot), "clue", 6)
            leader = shapes.line(spot, (x, y - 24 * PX, 0), role)
            label = [note.put(x, y), title.put(x, y + 50 * PX)]
            clearing = shapes.tile(Box.around(label).inset(-12 * PX), tint("weight", BAND))
            marks.append([rise, shapes.glow(dot, role), dot, leader, clearing, label])
        return marks


def _rise(start: Array, end: Array) -> Array:
    """Points along a curve that leaves one dot upwards, and comes up into the other."""
    t = np.linspace(0, 1, 48)[:, None]
    return np.asarray(
        start + (end - start) * np.hstack([t**3 * (10 - 15 * t + 6 * t**2), t, 0 * t])
    )


def _bend(start: Array, end: Array) -> Array:
    """Points along a curve that leaves one dot sideways, and comes up into the other."""
    angles = np.linspace(0, np.pi / 2, 12)[:, None]
    way = np.hstack([np.sin(angles), 1 - np.cos(angles), 0 * angles])
    return np.asarray(start + (end - start) * way)
