"""Claims, which say what number a drawn shape stands for, so that the audit can check it.

A claim is checked by measuring the outline that was drawn, and never by asking the widget again.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from manim import Mobject

from attnviz.core import Array
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Number
from attnviz.notation.rich import plain
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, leaves
from attnviz.stage.marks import Thing
from attnviz.stage.shapes import STROKE_PER_PX, stopping_short
from attnviz.stage.text.text import Glyphs

TOLERANCE = 1.5 * PX


class Claim(Protocol):
    def fault(self, leaf: Mobject, box: Box) -> str | None: ...


def claim(thing: Thing, *claims: Claim) -> Thing:
    for leaf in leaves(thing):
        vars(leaf)["claims"] = (*claims_of(leaf), *claims)
    return thing


def claims_of(leaf: Mobject) -> tuple[Claim, ...]:
    return vars(leaf).get("claims", ())  # type: ignore[no-any-return]


def core_value(table: Table, i: int, j: int = 0) -> float:
    _, row, column = table.address(i, j)
    return float(table.origin.values[row, column])


def core_row(table: Table, i: int) -> Array:
    return np.array([core_value(table, i, j) for j in range(table.columns.length)])


class Place(NamedTuple):
    """Claims that a shape is in this row or column of a figure, in order with the others."""

    figure: object
    row: int | None = None
    column: int | None = None

    def fault(self, leaf: Mobject, box: Box) -> None:
        return None

    def __deepcopy__(self, memo: object) -> "Place":
        return self._replace(figure=id(memo))  # Manim's copy of a figure is another figure


class Holds(NamedTuple):
    """Claims that a text is a cell's number, and that the cell agrees with its arithmetic."""

    table: Table
    row: int
    column: int

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(*self)
        if not isinstance(leaf, Glyphs):
            return None
        place = f"row {self.row + 1}, column {self.column + 1}"
        if not Number(value, leaf.text).is_rounded_value:
            return f"“{leaf.text}” is drawn in {place}, which holds {value:.6g}"
        if not _is_as_worked(*self):
            return f"“{leaf.text}”, in {place}, is not what the numbers that it is made from give"
        return None


_is_as_worked = lru_cache(maxsize=1024)(Table.is_as_worked)  # a table stays for many beats


class Names(NamedTuple):
    axis: Axis
    at: int

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        drawn = leaf.source.string if isinstance(leaf, Glyphs) else ""
        names = plain(self.axis.label(self.at)), plain(self.axis.labels[self.at])
        start, cut, _ = drawn.partition("…")
        if any(name.startswith(start) if cut else name == drawn for name in names):
            return None
        return f"“{drawn}” labels the place of “{names[0]}”"


class Spans(NamedTuple):
    """Claims that a bar's length from its axis shows a number."""

    table: Table
    row: int
    axis: Mobject
    scale: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value, zero = core_value(self.table, self.row), self.axis.points[0, 0]
        ends = sorted((zero, zero + (value * self.scale if math.isfinite(value) else 0)))
        right = np.abs(np.subtract(ends, (box.left, box.right))).max() <= TOLERANCE
        return None if right else f"the bar of {value:.6g} has the wrong length"


class Rises(NamedTuple):
    """Claims that an upright bar's height shows a number."""

    table: Table
    row: int
    axis: Mobject
    scale: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value, zero = core_value(self.table, self.row), self.axis.points[0, 1]
        ends = sorted((zero, zero + value * self.scale))
        right = np.abs(np.subtract(ends, (box.bottom, box.top))).max() <= TOLERANCE
        return None if right else f"the bar of {value:.6g} has the wrong height"


class Stands(NamedTuple):
    """Claims that a dot's height above or below an axis shows a number."""

    table: Table
    row: int
    axis: Mobject
    scale: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row)
        right = abs(box.y - self.axis.points[0, 1] - value * self.scale) <= TOLERANCE
        return None if right else f"the dot of {value:.6g} is at the wrong height"


class Takes(NamedTuple):
    """Claims that a piece takes its share of a bar that is `whole` long, less a gap."""

    table: Table
    row: int
    whole: float
    gap: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row)
        right = -TOLERANCE <= value * self.whole - box.width <= self.gap + TOLERANCE
        return None if right else f"the share of {value:.6g} has the wrong length"


class Covers(NamedTuple):
    """Claims that a dot's area shows a number. Its radius would be `full` for a value of 1.

    A positive number too small to be seen may have a dot of the `least` radius.
    """

    table: Table
    row: int
    full: float
    least: float = 0

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row)
        radius = max(self.full * math.sqrt(value), self.least * (value > 0))
        right = abs(box.width / 2 - radius) <= TOLERANCE
        return None if right else f"the dot of {value:.6g} has the wrong area"


class CoversWithSign(NamedTuple):
    """Claims that a dot shows an entry's size by its area, and is hollow if the entry is negative.

    Its radius would be `unit` for a value of 1, and is never under the `least`.
    """

    table: Table
    row: int
    column: int
    unit: float
    least: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row, self.column)
        rim = leaf.get_stroke_width() / STROKE_PER_PX * PX
        if (rim > 0) != (value < 0):
            return f"the dot of {value:.6g} shows the wrong sign"
        drawn = (np.ptp(leaf.points[:, 0]) + rim) / 2
        right = abs(drawn - max(self.least, self.unit * math.sqrt(abs(value)))) <= TOLERANCE
        return None if right else f"the dot of {value:.6g} has the wrong area"


class Fills(NamedTuple):
    """Claims that a rectangle's area shows a number. A square of side `cell` stands for 1."""

    table: Table
    row: int
    cell: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row)
        right = math.isclose(box.width * box.height, value * self.cell**2, rel_tol=1e-3)
        return None if right else f"the rectangle of {value:.9g} has the wrong area"


class Weighs(NamedTuple):
    """Claims that an arc's thickness shows a weight.

    It is `thinnest` pixels thick for a weight of 0, and `full` pixels thicker for a weight of 1.
    """

    table: Table
    row: int
    thinnest: float
    full: float

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        value = core_value(self.table, self.row)
        drawn = (leaf.get_stroke_width() / STROKE_PER_PX - self.thinnest) / self.full
        return None if abs(drawn - value) < 1e-3 else f"the arc of {value:.6g} has the wrong width"


class Reaches(NamedTuple):
    """Claims that an arrow runs from `tail` to `tip` on the drawn axes.

    With no tail, it is a dot.
    """

    axes: Mobject  # the upright one, then the level one
    scale: float | Array  # or one for each axis
    tip: Array
    tail: Array | None
    short_by: float = 0  # pixels, for an arrow that points at a dot

    def fault(self, leaf: Mobject, box: Box) -> str | None:
        origin = np.array([self.axes.points[0, 0], self.axes.points[-1, 1]])
        tip = origin + self.tip * self.scale
        ends = [(box.centre[:2], tip)]
        if self.tail is not None:
            tail = origin + self.tail * self.scale
            tip = stopping_short(tail, tip, self.short_by)
            ends = [(box.centre[:2], tip)]
            if math.dist(tail, tip) >= 4 * PX:  # a shorter arrow is drawn as a dot
                corners = leaf.points[::4, :2]
                drawn_tail = (corners[0] + corners[-1]) / 2
                drawn_tip = corners[np.linalg.norm(corners - drawn_tail, axis=1).argmax()]
                ends = [(drawn_tip, tip), (drawn_tail, tail)]
        if all(math.dist(*pair) <= TOLERANCE for pair in ends):
            return None
        kind = "dot" if self.tail is None else "arrow"
        return f"the {kind} for [{self.tip[0]:.6g}, {self.tip[1]:.6g}] is at the wrong point"


def false_claims(boxes: Mapping[Mobject, Box]) -> Iterator[str]:
    lines: dict[tuple[int, str], dict[int, list[Box]]] = defaultdict(lambda: defaultdict(list))
    for leaf, box in boxes.items():
        for each in claims_of(leaf):
            if fault := each.fault(leaf, box):
                yield fault
            if isinstance(each, Place):
                for way, index in (("row", each.row), ("column", each.column)):
                    if index is not None:
                        lines[id(each.figure), way][index].append(box)
    for (_, way), members in lines.items():
        yield from _out_of_order(way, members)


def _out_of_order(way: str, members: Mapping[int, list[Box]]) -> Iterator[str]:
    """Find shapes that are out of order: each row must lie above the next, and so with columns."""
    places = {i: [box.x if way == "column" else -box.y for box in members[i]] for i in members}
    for one, other in pairwise(sorted(places)):
        if max(places[one]) > min(places[other]) + PX / 100:
            yield f"what belongs in {way} {one + 1} is drawn in or past {way} {other + 1}"
