"""A phrase with arcs of attention over its words, and lines of numbers under them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from attnviz.notation.rich import plain
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    TokenRow,
    arithmetic,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Weighs, claim
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST, ems
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.stage.widgets.gaze import FULL_ARC, HIGHEST_ARC, THINNEST_ARC

WORDS, PROSE, LINE = 124 * PX, 190 * PX, 80 * PX  # heights: words over lines, words alone, a line
NAMES = 140 * PX  # the width for the lines' names
ARROWS = 330 * PX  # the height for the arrows over the words
MOST_LINES, MOST_WORDS, MOST_DOTS = 3, 5, 4
WORD_ROOM = 165 * PX  # for each word of a wide phrase
VECTOR_ROOM = 215 * PX  # a column this wide can hold a vector of two numbers


class Line(NamedTuple):
    """A table with a row for each word."""

    name: Content
    table: Table


@dataclass(frozen=True, eq=False)
class Phrase(fig.Figure["DrawnPhrase"]):
    """The words in their `role`, over `lines`, and under an arc for each of the `weights`.

    In place of arcs, each word may have `arrows` over it: its row of each of those tables.
    Where the digits of a vector would not fit under its word, it is drawn as dots.
    """

    words: Axis
    role: str
    lines: Sequence[Line] = ()
    weights: Table | None = None
    arrows: Sequence[Table] = ()
    span: float = 1  # the length that an arrow over a word has room for

    def extent(self, room: Box) -> fig.Extent:
        sky = HIGHEST_ARC if self.weights else ARROWS if self.arrows else 0
        height = sky + WORDS + len(self.lines) * LINE
        return fig.Extent(height=height if self.lines or sky else PROSE)

    def draw(self, box: Box) -> "DrawnPhrase":
        return DrawnPhrase(self, box)

    def line(self, index: int) -> fig.Part:
        return self.part(lambda it: it.lines[index])

    @property
    def arcs(self) -> fig.Part:
        return self.part(lambda it: it.arcs)

    def arrows_of(self, index: int) -> fig.Part:
        return self.part(lambda it: it.arrows[index])

    def arrow_to(self, target: fig.Figure[Drawable] | fig.Text) -> fig.Part:
        """An arrow from the end of the phrase to something on its right."""

        def draw(phrase: DrawnPhrase, drawing: Drawable) -> Drawable:
            box, words = Box.around(drawing), Box.around([phrase.row, phrase.lines])
            tip = np.array([box.left - 0.4, np.clip(words.y, box.y - 0.25, box.y + 0.25), 0])
            tail = np.array([words.right + 0.25, words.y, 0])
            return shapes.arrow(tail, tip, self.role, Stroke.BOLD)

        return fig.Part(draw, self, target)


class DrawnPhrase:
    def __init__(self, phrase: Phrase, box: Box) -> None:
        self._role, self._own = role, own = phrase.role, phrase.words.followed
        labels = [
            rich(label, role="focus" if j == own else role, key=("word", role, j))
            for j, label in enumerate(phrase.words.labels)
        ]
        words, heights = replace(phrase.words, labels=labels), [LINE] * len(phrase.lines)
        sky, heading, *bands = box.rows(box.height - WORDS - sum(heights), WORDS, *heights, gap=0)
        if phrase.lines or phrase.weights:
            heading = heading._replace(left=box.left + NAMES * bool(phrase.lines))
            most = max(MOST_WORDS + 0.5, heading.width / WORD_ROOM)
            even = heading.width / PX / min(words.length, most) - 14
            self.row = TokenRow(heading, words, narrowest=even, largest=Size.HUGE)
        else:
            self.row = TokenRow(box, words, largest=Size.TITLE, spaced=False)
        self.arcs = self._arcs_of(phrase.weights, sky) if phrase.weights else []
        self.arrows = [self._arrows_of(phrase, table, sky) for table in phrase.arrows]
        self.lines = [self._line(*it) for it in zip(phrase.lines, bands, strict=True)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.row, self.arcs, self.arrows, self.lines])

    def _arcs_of(self, weights: Table, sky: Box) -> list[Drawable]:
        arcs: list[Drawable] = []
        for j in self.row.shown:
            if self._own is not None and weights.figure(j).printed:
                weight = weights.values[j, 0]
                paint, width = tint("weight", min(1, 0.45 + 1.5 * weight)), FULL_ARC * weight
                arc = self.row.arc(self._own, j, sky.top - 16 * PX, paint, THINNEST_ARC + width)
                arcs.append(claim(arc, Weighs(weights, j, THINNEST_ARC, FULL_ARC)))
        return arcs

    def _arrows_of(self, phrase: Phrase, table: Table, sky: Box) -> Drawable:
        """Each word's row as an arrow. One word's arrows share a tail, and all share a scale."""
        if sky.height < ARROWS / 2:
            return None
        width = 17 if table is phrase.arrows[0] else 8  # so that equal arrows are both seen
        narrowest = min(place.width for place in self.row.boxes.values())
        scale, arrows = min(0.9 * narrowest, 0.7 * sky.height) / phrase.span, []
        for j, place in self.row.boxes.items():
            tips = np.array([(0, 0), *(it.flat.values[j] for it in phrase.arrows)])
            tail = (place.x, sky.y - 0.1 * sky.height) - scale * (
                tips.min(axis=0) + tips.max(axis=0)
            ) / 2
            ends = (np.append(it, 0) for it in (tail, tail + scale * table.flat.values[j]))
            arrows.append(shapes.arrow(next(ends), next(ends), table.role, width))
        return arrows

    def _line(self, line: Line, band: Box) -> Drawable:
        margin = band._replace(right=band.left + NAMES - 8 * PX)
        name = write(margin, line.name, size=40, role=line.table.role, align="left", lines=2)
        entries = [
            self._entry(line.table, j, band._replace(left=place.left, right=place.right))
            for j, place in self.row.boxes.items()
        ]
        return [keyed(name, "line", self._role, plain(rich(line.name))), entries]

    def _entry(self, table: Table, word: int, cell: Box) -> Drawable:
        width, figures = table.columns.length, table.row(word)
        content = arithmetic.vector(figures, table.role, room=3) if width > 1 else figures
        needed = max(VECTOR_ROOM, (ems(content) * SMALLEST + 16) * PX)
        if width > 2 or (width == 2 and cell.width < needed):
            count = min(width, MOST_DOTS)
            side = min(cell.width / (count + 1), 0.7 * LINE)
            places = cell.shrunk_to(count * side, side).columns(*[1] * count, gap=0)
            return [entry_dot(place, table, word, j) for j, place in enumerate(places)]
        text = write(cell.inset(8 * PX, 0), content, size=48 if width == 1 else 36, role=table.role)
        numbers = {number.key: number for number in text.numbers}
        for column in range(width):
            claim(numbers.get(table.address(word, column)), Holds(table, word, column))
        return keyed(text, "entry", self._role, table.address(word, 0))
