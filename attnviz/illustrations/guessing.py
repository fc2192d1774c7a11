"""What the chapters on the next word share: the unfinished sentence, and a vector in brackets."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.vectors import MOST_BARS, small_bars
from attnviz.notation.tables import largest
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
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
from attnviz.stage.claims import Holds, claim
from attnviz.stage.palette import tint
from attnviz.stage.text.text import ems
from attnviz.stage.widgets.grid import brackets, tag_entry
from attnviz.tables.block import LONG

STRIP_WIDTH, STRIP_HEIGHT = 96 * PX, 720 * PX
MOST_NUMBERED = 5  # bars that have room for their numbers
NUMBER_WIDTH = 100 * PX  # the least in which a bar's number is printed
STRIP_NAME = 48  # the text size of a shaded vector's name


@dataclass(frozen=True, eq=False)
class Unfinished(fig.Figure[list[Drawable]]):
    """Some words, and then a blank that holds the `guess` or else a question mark.

    The last word is the followed one. The words at the places in `keep` are never left out.
    """

    tokens: Sequence[str]
    guess: str = ""
    _: KW_ONLY
    size: float = 64
    keep: Sequence[int] = ()

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=1.6 * self.size * PX)

    def draw(self, box: Box) -> list[Drawable]:
        last = len(self.tokens) - 1
        words = Axis.of_words([*self.tokens, "mmm"], last, [last + 1, *self.keep], numbered=False)
        if len(self.guess) > 3:  # the blank is as wide as three letters, or as a longer guess
            words = replace(words, labels=[*words.labels[:-1], rich(token(self.guess))])
        row = TokenRow(box, words, largest=self.size, spaced=False)
        place, size = row.boxes[last + 1], row.words[last].size
        y = place.y - 0.72 * size * PX
        ends = [(x, y, 0) for x in (place.left + 0.15 * size * PX, place.right - 0.15 * size * PX)]
        blank = keyed(shapes.curve(ends, "weight", Stroke.NORMAL), "blank")
        guess = write(place, token(self.guess or "?"), size=size, role="weight")
        return [*(row.words[i] for i in row.shown[:-1]), [row.marks, blank, guess]]


@dataclass(frozen=True, eq=False)
class PerCent(fig.Figure[Drawable]):
    """The first of a column of `chances` in large figures, under its word.

    Those that stand together each need a `copy` number of their own.
    """

    chances: Table
    copy: int = 0

    def draw(self, box: Box) -> Drawable:
        name, amount = box.shrunk_to(height=210 * PX).rows(2, 3.4, gap=0)
        word = [replace(span, key=None) for span in self.chances.rows.name(0)]
        figure = replace(arithmetic.per_cent(self.chances.figure(0)), address=None)
        number = write(amount, figure, "%", size=Size.TITLE, role="weight", bold=True)
        return keyed([write(name, word, size=60, role="weight"), number], "per cent", self.copy)


@dataclass(frozen=True, eq=False)
class Onward(fig.Figure[Drawable]):
    """An arrow from one figure in a row to the next, with a name over it."""

    name: Content = ""
    role: str = "muted"

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(190 * PX, 140 * PX)

    def draw(self, box: Box) -> Drawable:
        start, end = (np.array([x, box.y, 0]) for x in (box.left, box.right))
        over = Box.at(box.x, box.y + 50 * PX, box.width + 40 * PX, 60 * PX)
        return [shapes.arrow(start, end, self.role, Stroke.BOLD), write(over, self.name, size=40)]


@dataclass(frozen=True, eq=False)
class Stamp(fig.Figure[Drawable]):
    """The vector that marks one `place`, which is a row of `stamps`, as bars in a named frame."""

    stamps: Table
    place: int
    name: Content

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(210 * PX, 220 * PX)

    def draw(self, box: Box) -> Drawable:
        frame = box.shrunk_to(*self.extent(box)).inset(10 * PX)
        name, bars = frame.inset(16 * PX, 12 * PX).rows(1, 1.3, gap=8 * PX)
        column, reach = self.stamps.across(self.place), largest(self.stamps.values)
        return [
            shapes.outline(frame, "position", Stroke.THIN),
            write(name.inset(-8 * PX, 0), self.name, size=36, role="position", lines=2),
            small_bars(bars, column, reach, "position"),
        ]


def bracketed(column: Table, *name: Content) -> Table:
    """Strip a column of its labels, so that it is drawn as a plain vector under `name`."""
    return column.bare.but(column_labels=False).named(*name)


def unlabelled(table: Table) -> Table:
    return table.bare.but(show_shape=False, column_labels=False)


def laid_flat(column: Table) -> Table:
    """Turn a column into a row with the same name, ready to multiply a matrix."""
    return unlabelled(column.but(ring=None).transposed).named(column.name)


def _shade(share: float, role: str) -> Array:
    """A colour that is stronger the further `share`, from −1 to 1, is from zero."""
    if role in ("ink", "muted"):
        role = "negative" if share < 0 else "positive"
    return tint(role, 0.14 + 0.8 * abs(share) ** 0.8)


@dataclass(frozen=True, eq=False)
class ShadedVector(fig.Figure[Drawable]):
    """A long vector in brackets, with a thin shaded line for every one of its numbers."""

    column: Table

    def extent(self, room: Box) -> fig.Extent:
        name = ems(self.column.title) * STRIP_NAME * PX
        return fig.Extent(max(name, 1.5 * STRIP_WIDTH), STRIP_HEIGHT)

    def draw(self, box: Box) -> Drawable:
        column, heading = self.column, 1.6 * STRIP_NAME * PX * bool(self.column.name)
        body = box._replace(top=box.top - heading).inset(0, 12 * PX).shrunk_to(width=STRIP_WIDTH)
        entries, full = column.values[:, 0], largest(column.values)
        lines = [
            shapes.tile(place, _shade(number / full, column.role), radius=0)
            for place, number in zip(body.rows(*[1] * len(entries), gap=0), entries, strict=True)
        ]
        for i, line in enumerate(lines):
            tag_entry(column, (i, 0), line, None)
        over = box._replace(bottom=box.top - heading)
        name = write(over, column.title, size=STRIP_NAME, role=column.role) if heading else None
        return [lines, brackets(body, column, STRIP_NAME * PX), name]


@dataclass(frozen=True, eq=False)
class VectorBars(fig.Figure[Drawable]):
    """A short vector as large bars in a frame, under its name. A number of `reach` fills the frame.

    If it is `numbered`, each bar has its number at its foot.
    """

    column: Table
    reach: float
    numbered: bool = False

    def extent(self, room: Box) -> fig.Extent:
        count = self.column.rows.length
        return fig.Extent(
            *((count * 165 * PX, 560 * PX) if self.numbered else (280 * PX, 400 * PX))
        )

    def draw(self, box: Box) -> Drawable:
        column, box = self.column, box.shrunk_to(*self.extent(box))
        heading = 90 * PX * bool(column.name)
        frame = box._replace(top=box.top - heading).inset(6 * PX)
        plot = frame.inset(0.07 * frame.width, 20 * PX)
        axis, *bars = leaves(small_bars(plot, column, self.reach, column.role))
        slots, numbers = plot.columns(*[1] * len(bars), gap=0), []
        for i, (bar, slot) in enumerate(zip(bars, slots, strict=True)):
            tag_entry(column, (i, 0), bar, None)
            if self.numbered and slot.width >= NUMBER_WIDTH:
                y = slot.y + (-32 if column.values[i, 0] >= 0 else 32) * PX
                number = write(
                    Box.at(slot.x, y, slot.width - 8 * PX, 56 * PX), column.figure(i), size=40
                )
                numbers.append(
                    keyed(claim(number, Holds(column, i, 0)), "bar's number", column.address(i, 0))
                )
        over = box._replace(bottom=box.top - heading)
        name = write(over, column.title, size=64, role=column.role) if heading else None
        outline = shapes.outline(frame, column.role, Stroke.THIN)
        return [keyed([outline, axis], "bars' frame", column.address(0, 0)), bars, numbers, name]


def in_bars(column: Table, reach: float, *, numbered: bool = False) -> fig.Figure[Any]:
    """Show a vector as `VectorBars` if it is short, or else as a `ShadedVector`."""
    if column.rows.length > min(LONG, MOST_BARS):
        return ShadedVector(column)
    return VectorBars(column, reach, numbered and column.rows.length <= MOST_NUMBERED)


def at_a_glance(column: Table, largest: float = 60) -> fig.Figure[Any]:
    """Show a vector in digits if it is short, or else as a `ShadedVector`."""
    return (
        ShadedVector(column) if column.rows.length > LONG else fig.Tables([column], largest=largest)
    )
