"""The pictures of the review: formulas and code, marks on the diagram, and the last guess."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.stage import (
    PX,
    Axis,
    BlockMap,
    Box,
    Content,
    Drawable,
    Formula,
    Gap,
    InTurn,
    Size,
    Stroke,
    Table,
    Text,
    TokenRow,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Extent, Figure, Part, Shown

PITCH = 120 * PX  # the most room that a line takes


class SummaryLine(NamedTuple):
    """One formula or line of code, with its note and the note's colour."""

    content: Content
    note: Content
    role: str


@dataclass(frozen=True, eq=False)
class Lines(Figure[InTurn]):
    """Formulas or lines of code, aligned on the left, each with a note beside it."""

    lines: Sequence[SummaryLine]
    is_code: bool = False
    first: int = 0  # the place of the first line in the whole listing
    share = 2.0

    def draw(self, box: Box) -> InTurn:
        body, notes = box.columns(2.5, 1, gap=Gap.NORMAL)
        body = body.shrunk_to(height=len(self.lines) * PITCH)
        rows = body.rows(*[1] * len(self.lines), gap=0)
        size = min(write(body, line.content, size=Size.LARGE).size for line in self.lines)
        drawn = InTurn()
        for (content, note, role), row in zip(self.lines, rows, strict=True):
            text: Text | Formula
            if self.is_code:
                text = Text(content, size=size, align="left").put(row.left, row.y)
            else:
                text = Formula(row, content, size=Size.HUGE)
                text.shift((row.left - Box.around(text).left, 0, 0))
            beside = notes._replace(top=row.top, bottom=row.bottom)
            line = [text, write(beside, note, size=38, role=role, lines=2, align="left")]
            drawn.append(keyed(line, "code", self.first + len(drawn)) if self.is_code else line)
        return drawn

    def each(self, *lines: int) -> Part:
        """The lines with these numbers, each with its note."""
        return self.part(lambda drawn: [drawn[n] for n in lines])


def symbol_on(rest: int, symbol: Content, chart: BlockMap) -> Drawable:
    """Write the followed vector's symbol under one of its resting places on the block's diagram."""
    place = chart.place(f"rest {rest}")
    return Formula(Box.at(place.x, place.y - 52 * PX, place.width, 80 * PX), symbol, size=72)


def followed_stream(chart: BlockMap) -> Drawable:
    """A heavy line along the followed word's stream, from end to end."""
    start, end = chart.place("word"), chart.place("add 2")
    ends = [(start.right + 18 * PX, start.y), (end.right, start.y)]
    return shapes.curve(ends, "focus", Stroke.HEAVY)


def other_streams(chart: BlockMap, followed: int) -> Drawable:
    """Every other word, with its stream and its MLP."""
    layers = zip(chart.shown, chart.streams, *chart.parts["mlp"], strict=True)
    return [lane for i, *lane in layers if i != followed]


def zeros(chart: BlockMap) -> Drawable:
    """A zero beside the way out of each word's MLP."""
    x = chart.place("add 2").right + 12 * PX
    ys = (chart.place("mlp", i).y for i in chart.shown)
    return keyed([Text("0", size=Size.LARGE, role="mlp", bold=True).put(x, y) for y in ys], "zeros")


class _DrawnBlank(list[Drawable]):
    """The drawing of a `Blank`. It leaves out the last word, which is kept in `last`."""

    def __init__(self, row: TokenRow) -> None:
        *others, last = row.shown
        super().__init__([row.marks, [row.words[i] for i in others]])
        self.last, self.place = row.words[last], row.boxes[last]


@dataclass(frozen=True, eq=False)
class Blank(Figure[_DrawnBlank]):
    """A sentence without its last word. `gap` shows that word, and `filled` puts another there."""

    words: Axis

    def extent(self, room: Box) -> Extent:
        return Extent(height=130 * PX)

    def draw(self, box: Box) -> _DrawnBlank:
        return _DrawnBlank(TokenRow(box, self.words, narrowest=190, largest=84, spaced=False))

    @property
    def gap(self) -> Part:
        return self.part(lambda drawn: drawn.last)

    def filled(self, word: Content) -> Part:
        def draw(drawn: _DrawnBlank) -> Drawable:
            text = write(drawn.place, word, size=drawn.last.size, role="weight", bold=True)
            return keyed(text, "answer")

        return self.part(draw)


class StreamArrow:
    """The stream as an arrow on the map of guesses, which two `edits` move through three `stops`.

    `names` has one for the first arrow, and one for each edit.
    """

    def __init__(
        self,
        chart: GuessPlane,
        stops: Sequence[Table],
        edits: Sequence[Table],
        names: Sequence[Content],
    ) -> None:
        self._chart, self._stops, self._edits = chart, stops, edits
        self.plane, self._start = chart.plane, chart.earlier_stream(stops[0])
        first, second = (
            chart.edit(stops[n], edits[n], names[n + 1], along=along)
            for n, along in enumerate((0.3, 0.35))
        )
        self._arrows = first[0], second[0]
        own = self.plane.name_along(self._start, names[0], role="focus", size=52)
        self.names = [own, first[1], second[1]]
        # Labels keep clear of these, if they are given to `show` inside `Later`.
        self.whole: Shown = [self._arrows, chart.stream(stops[2]), self.names]

    def at(self, way: float) -> Shown:
        """The arrows after `way` edits, from 0 to 2, with the chances at the tip."""
        chart, n = self._chart, min(int(way), 1)
        vector = self._stops[n].towards(self._stops[n + 1], way - n)
        growing = chart.push(self._stops[n], self._edits[n] * (way - n)) if way % 1 else None
        tip = chart.stream(vector), chart.chances(vector)
        return [self._start, self._arrows[: int(way)], growing, tip]
