"""Scores as dots on a number line, over which the exponential can be drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Entrance
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table
from attnviz.stage import PX, Box, Drawable, InTurn, Size, Stroke, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Reaches, Rises, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.widgets.graph import ticks
from attnviz.stage.widgets.grid import tag_entry

# How far under the line each kind of text stands.
TICKS, WORDS, NAME = 38 * PX, 92 * PX, 150 * PX
MARGIN = 60 * PX
BAR = 40 * PX  # the width of the bar that rises from a score to the curve


@dataclass(frozen=True, eq=False)
class ScoreLine(fig.Figure["DrawnScoreLine"]):
    """A number line that runs over `span`. There is room above it for values up to `highest`."""

    name: Content
    span: tuple[float, float]
    highest: float = 1.0

    def draw(self, box: Box) -> "DrawnScoreLine":
        return DrawnScoreLine(self, box)

    def dots(self, scores: Table) -> fig.Part:
        """A dot for each score, with its word under it."""
        return self.part(lambda line: line.dots(scores))

    def curve(self, xs: Array, ys: Array) -> fig.Part:
        drawn = self.part(lambda line: shapes.curve([*map(line.at, xs, ys)], "ink", Stroke.NORMAL))
        return fig.named(drawn, "curve over the scores")

    def bars(self, scores: Table, heights: Table) -> fig.Part:
        """A bar from each score, up to its height. They arrive in turn."""
        return self.part(lambda line: InTurn(line.bars(scores, heights)))

    def numbers(self, scores: Table, heights: Table) -> fig.Part:
        """Each bar's height, in digits beside its top."""
        return self.part(lambda line: line.numbers(scores, heights))

    def in_corner(self, figure: fig.Figure[Any]) -> fig.Part:
        """A figure at the top left, which the exponential leaves empty."""
        return self.part(lambda line: figure.draw(line.area.rows(1, 1.4)[0].columns(1, 1)[0]))


class DrawnScoreLine:
    def __init__(self, line: ScoreLine, box: Box) -> None:
        self._box, (self._low, high) = box, line.span
        self.area = area = Box(
            box.left + MARGIN, box.bottom + NAME + 30 * PX, box.right - MARGIN, box.top - MARGIN
        )
        self._scale = np.array([area.width / (high - self._low), area.height / line.highest])
        zero, y = self.at(0)[0], area.bottom
        starts, ends = [(zero, y - 10 * PX), (box.left, y)], [(zero, y + 10 * PX), (box.right, y)]
        self._axes = tag(shapes.segments(starts, ends, "muted", 3), key="score line")
        self._texts = [
            tick.put(self.at(value)[0], y - TICKS)
            for value, tick in ticks(self._low, high, (high - self._low) / 5, Size.BODY)
        ]
        name = Box.at(box.x, y - NAME, box.width, 50 * PX)
        self._texts.append(write(name, line.name, size=Size.BODY, role="muted", align="right"))

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._axes, self._texts])

    def at(self, x: float, y: float = 0) -> Array:
        across, up = self._scale * (x - self._low, y)
        return np.array([self.area.left + across, self.area.bottom + up, 0])

    def dots(self, scores: Table) -> Drawable:
        dots, words = [], []
        for j, (score,) in enumerate(scores.values):
            dot = tag(shapes.disc(spot := self.at(score), "ink", 13), entrance=growing(spot))
            claim(dot, Reaches(self._axes, self._scale, np.array([score, 0]), None))
            dots.append(keyed(dot, "score", j))
            word = Text(scores.rows.name(j), size=38, bold=True, width=self._box.width / 3)
            words.append(self._put(tag(word, key=None), spot[0], spot[1] - WORDS))
        return [dots, _apart(words, scores)]

    def bars(self, scores: Table, heights: Table) -> Iterator[Drawable]:
        for j, (x, y, _) in enumerate(map(self.at, scores.values[:, 0], heights.values[:, 0])):
            box = Box(x - BAR / 2, self.area.bottom, x + BAR / 2, y)
            bar = shapes.tile(box, scores.rows.colour(j) or "weight", radius=4)
            tag_entry(heights, (j, 0), bar, None)
            tag(bar, sources=(), entrance=Entrance("grow", (0.0, float(box.bottom)), (0, 1)))
            level = shapes.line((0, box.bottom), (1, box.bottom))
            yield claim(bar, Rises(heights, j, level, self._scale[1]))

    def numbers(self, scores: Table, heights: Table) -> Drawable:
        numbers = []
        for j, (x, y, _) in enumerate(map(self.at, scores.values[:, 0], heights.values[:, 0])):
            number = claim(Text(heights.figure(j), size=Size.LARGE), Holds(heights, j, 0))
            numbers.append(self._put(number, x - BAR / 2 - number.advance / 2, y + 30 * PX))
        return tag(_apart(numbers, scores), sources=())

    def _put(self, text: Text, x: float, y: float) -> Text:
        """Centre a text on a point, or as near to it as the sides of the box allow."""
        room = self._box.inset(text.advance / 2, 0)
        return text.put(float(np.clip(x, room.left, room.right)), y)


def _apart(texts: list[Text], scores: Table) -> list[Text]:
    """The labels of the scores, without those that would touch the label of a higher score."""
    kept: list[Text] = []
    for j in np.argsort(-scores.values[:, 0], kind="stable"):
        box = Box.around(texts[j]).inset(-6 * PX)
        kept += [] if any(box.overlaps(Box.around(it)) for it in kept) else [texts[j]]
    return kept
