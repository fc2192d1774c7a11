"""The square grid of a sentence's words, in which scores turn into weights and are masked.

It has the same size and place in every chapter, with room on its right for one word's picture.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.lesson.look.theme import ink_on
from attnviz.notation.axes import Slots, shown
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Covers, Holds, Names, Place, claim
from attnviz.stage.example_scene import steady
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import colour, tint
from attnviz.stage.text.text import SMALLEST, ems
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.stage.widgets.grid import ellipsis, tag_entry
from attnviz.tables.head import RunTables

WORD, DIGITS, NAME = 46, 44, 44  # the largest sizes of text, in pixels
STRIP, WORD_LINE, WORD_GAP = 88 * PX, 64 * PX, 20 * PX
SIDE_WORDS = (130 * PX, 220 * PX)  # the least and the most width for the rows' words
HEIGHT, WIDEST = STAGE.height - STRIP - WORD_LINE, 780 * PX  # of all the cells together
MOST_WORDS, NARROWEST, LARGEST = 12, 64 * PX, 220 * PX
SMALL_WORD = 24  # pixels
GAP = 0.55  # between the grid and what is beside it
MOST_ENTRIES = 3  # of a vector in a strip
FULLEST, SPECK = 0.48, 3 * PX  # the radius of a dot: as a share of its cell, and at the least


@dataclass(frozen=True, eq=False)
class WordGrid(fig.Figure["DrawnWordGrid"]):
    """A row for each query and a column for each key. The cells are empty until `cells` is shown.

    `titles` name the rows and the columns. With `strips`, one table's rows stand beside the grid's
    rows and the other's columns over its columns, under their own names.
    """

    t: RunTables
    titles: Sequence[Content] = ("", "")
    _: KW_ONLY
    strips: Sequence[Table] = ()
    share = 100.0  # so that it always gets its whole extent

    @cached_property
    def _digits_width(self) -> float:
        t = self.t
        rows = (table.row(i) for table in (t.scores, t.scaled) for i in range(t.words.length))
        return (max(ems(figure) for row in rows for figure in row) + 0.3) * SMALLEST * PX

    @cached_property
    def slots(self) -> Slots:
        return self.t.words.slots(min(MOST_WORDS, int(WIDEST / max(NARROWEST, self._digits_width))))

    @property
    def words(self) -> list[int]:
        """The places of the words that there is room for."""
        return shown(self.slots)

    @cached_property
    def longest_word(self) -> float:
        """Its width in ems."""
        return max(ems(self.t.words.name(i), bold=True) for i in self.words)

    @cached_property
    def cell_size(self) -> tuple[float, float]:
        height = min(LARGEST, HEIGHT / len(self.slots))
        wanted = max(height, self._digits_width, (self.longest_word + 0.4) * 32 * PX)
        return min(wanted, WIDEST / len(self.slots)), height

    def extent(self, room: Box) -> fig.Extent:
        side = float(np.clip(self.longest_word * WORD * PX + 2 * WORD_GAP, *SIDE_WORDS))
        return fig.Extent(STRIP + side + self.cell_size[0] * len(self.slots))

    @property
    def leaves_room_for_sentence(self) -> bool:
        """Whether the whole sentence fits on one line beside the grid."""
        words = self.t.words
        length = sum(ems(words.name(i), bold=True) + 1.2 for i in range(words.length)) * 38 * PX
        return length < STAGE.width - self.extent(STAGE).width - GAP

    def draw(self, box: Box) -> "DrawnWordGrid":
        return DrawnWordGrid(self, box)

    def beside(self, *figures: fig.Shown) -> fig.Row:
        """The grid in its place, with these figures one above another on its right."""
        return fig.Row(self, steady(fig.Column(*figures)) if figures else fig.Space(), gap=GAP)

    def cells(self, table: Table) -> fig.Part:
        """A table's filled cells. Scores are digits or dots, as it says, and weights are dots.

        A dot's area is its number. A negative score is hollow, and a row's best one is shaded.
        """
        filled = [(i, j) for i in self.words for j in self.words if not table.is_empty(i, j)]
        return self.part(lambda it: [it.entry(table, i, j) for i, j in filled])

    def weights_along(self, row: int, weights: Table) -> fig.Part:
        """One row of weights, from a table of one column."""
        return self.part(lambda it: [it.weight(weights, row, j) for j in self.words])

    def number(self, weights: Table, row: int, column: int) -> fig.Part:
        """A weight's digits on its dot, if they fit."""
        return self.part(lambda it: it.number(weights, row, column))

    def ring(self, row: int, column: int | None = None, role: str = "focus") -> fig.Part:
        """A ring round a row, or round one cell of it."""
        return self.part(lambda it: it.ring(row, column, role))

    @property
    def staircase(self) -> fig.Part:
        """The edge between the diagonal and the cells above it, which are shaded."""
        return self.part(lambda it: it.staircase())

    def heading(self, content: Content) -> fig.Part:
        """Text over the grid, for one that has no strip and no title there."""
        return self.part(lambda it: write(it.over, content, size=52, bold=True))


class DrawnWordGrid:
    def __init__(self, grid: WordGrid, box: Box) -> None:
        self._grid, (wide, high), count = grid, grid.cell_size, len(grid.slots)
        box = box._replace(bottom=STAGE.bottom, top=STAGE.top)  # whatever stands beside it
        whole = box.shrunk_to(height=STRIP + WORD_LINE + high * count)
        self._box = cells = Box(
            whole.right - wide * count, whole.bottom, whole.right, whole.bottom + high * count
        )
        self.over = cells._replace(bottom=whole.top - STRIP, top=whole.top)
        self._side = cells._replace(left=whole.left, right=whole.left + STRIP)
        self._size = min(WORD, high / PX * 0.6)
        self._radius = FULLEST * min(wide, high)
        names = self._strips(*grid.strips) if grid.strips else self._titles(*grid.titles)
        self._frame = [self._rules(), [*self._row_words(), *self._column_words()], names]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._frame)

    def entry(self, table: Table, i: int, j: int) -> Drawable:
        if table.role == "weight":
            return self.weight(table.across(i), i, j)
        is_lit = table.lit_cells is None or table.lit_cells[i, j]
        if table.digits or table.is_blocked(i, j):
            figure, cell = table.figure(i, j), self._cell(i, j)
            widest = max(map(ems, table.row(i) if table.digits else [figure]))
            size = min(DIGITS, cell.height / PX / 1.6, cell.width / PX / (widest + 0.7))
            role = "negative" if table.is_blocked(i, j) else "ink" if is_lit else "muted"
            number = Text(figure, size=max(SMALLEST, size), role=role).put(cell.x, cell.y)
            return claim(tag(number, key=None, sources=()), Place(self, i, j), Holds(table, i, j))
        return self.score(table, i, j, is_lit=is_lit)

    def score(self, scores: Table, i: int, j: int, *, is_lit: bool) -> Drawable:
        cell, row = self._cell(i, j), scores.values[i]
        dot = self._placed(entry_dot(cell.inset(-4 * PX), scores, i, j), i, j)
        shapes.dim(dot, dimmed=not is_lit)
        if not is_lit or np.count_nonzero(row >= row[j]) > 1:
            return dot
        shade = shapes.tile(cell.inset(3 * PX), tint("ink", 0.2), shapes.Layer.PANEL)
        return [keyed(shade, "best match", i), dot]

    def weight(self, weights: Table, i: int, j: int) -> Drawable:
        if not (weight := weights.values[j, 0]):
            return None
        is_lit = weights.lit_cells is None or weights.lit_cells[j, 0]
        radius = max(SPECK, self._radius * np.sqrt(weight))
        fill = tint("weight", 1 if is_lit else 0.45)
        dot = self._placed(shapes.disc(self._cell(i, j).centre, fill, radius / PX), i, j)
        return claim(dot, Covers(weights, j, self._radius, SPECK))

    def number(self, weights: Table, i: int, j: int) -> Drawable:
        figure, across = weights.figure(i, j), 2 * self._radius * np.sqrt(weights.values[i, j])
        size = min(DIGITS, across / PX / (ems(figure, bold=True) + 0.4))
        if size < SMALLEST:
            return None
        text = Text(figure, size=size, role=ink_on(colour("weight")), bold=True)
        return claim(tag(text.put_in(self._cell(i, j)), sources=()), Holds(weights, i, j))

    def ring(self, row: int, column: int | None, role: str) -> Drawable:
        if not {row, row if column is None else column} <= {*self._grid.words}:
            return None
        box = self._cell(row, row if column is None else column)
        if column is None:
            box = box._replace(left=self._box.left, right=self._box.right)
        return keyed(shapes.outline(box, role), "grid ring", column is None or row)

    def staircase(self) -> Drawable:
        steps = [self._slot(slot, slot) for slot in range(len(self._grid.slots))]
        corners = [(step.right, y) for step in steps for y in (step.top, step.bottom)][:-1]
        if not steps[1:]:
            return None
        above = shapes.polygon_points([*corners, (self._box.right, self._box.top)])
        shade = shapes.Shape(above, fill=tint("negative", 0.09), layer=shapes.Layer.PANEL)
        edge = shapes.segments(corners[:-1], corners[1:], "negative", 5, shapes.Layer.MARK)
        return keyed([shade, tag(edge, entrance=TRACE)], "grid staircase")

    def _slot(self, row: int, column: int) -> Box:
        wide, high = self._grid.cell_size
        left, top = self._box.left + column * wide, self._box.top - row * high
        return Box(left, top - high, left + wide, top)

    def _cell(self, i: int, j: int) -> Box:
        return self._slot(self._grid.slots.index(i), self._grid.slots.index(j))

    def _placed(self, dot: shapes.Shape, i: int, j: int) -> shapes.Shape:
        tag(dot, entrance=growing(self._cell(i, j).centre))
        return claim(keyed(dot, "grid dot", i, j), Place(self, i, j))

    def _rules(self) -> Drawable:
        box, count = self._box, len(self._grid.slots) + 1
        xs, ys = np.linspace(box.left, box.right, count), np.linspace(box.bottom, box.top, count)
        starts = [(x, box.bottom) for x in xs] + [(box.left, y) for y in ys]
        ends = [(x, box.top) for x in xs] + [(box.right, y) for y in ys]
        return keyed(shapes.segments(starts, ends, "rule", 2, shapes.Layer.CELL), "grid")

    def _row_words(self) -> Iterator[Drawable]:
        axis, right = self._grid.t.words, self._box.left - WORD_GAP
        for slot, i in enumerate(self._grid.slots):
            cell = self._slot(slot, 0)
            if i is None:
                yield ellipsis(Box.at(right - 0.2, cell.y, 0.4, cell.height), SMALLEST, down=True)
                continue
            role, room = (
                "focus" if i == axis.followed else "query",
                right - self._side.right - 8 * PX,
            )
            word = Text(axis.name(i), size=self._size, role=role, bold=role == "focus", width=room)
            claim(word.put(right, cell.y, "right"), Place(self, row=i), Names(axis, i))
            yield keyed(word, "asker", i)

    def _column_words(self) -> Iterator[Drawable]:
        """Words that are wider than their columns stand on two levels, by turns."""
        grid, axis, wide = self._grid, self._grid.t.words, self._grid.cell_size[0]
        size = min(self._size, wide / PX / (grid.longest_word + 0.3))
        levels, role = 1 + (size < SMALL_WORD), grid.strips[1].role if grid.strips else "key"
        for slot, j in enumerate(grid.slots):
            x, y = self._slot(0, slot).x, self._box.top + WORD_LINE * (slot % levels + 0.5) / levels
            if j is None:
                yield ellipsis(Box.at(x, y, wide, WORD_LINE), SMALLEST)
                continue
            room = min(levels * wide, wide + 2 * (GAP if slot else WORD_GAP)) - 8 * PX
            word = Text(axis.name(j), size=max(SMALL_WORD, size), role=role, width=room)
            yield keyed(claim(word.put(x, y), Place(self, column=j), Names(axis, j)), "asked", j)

    def _titles(self, rows: Content, columns: Content) -> Drawable:
        top = self._box.top
        corner = Box(self._side.left, top, self._box.left - WORD_GAP, top + WORD_LINE)
        return [
            write(corner, rows, size=38, align="right") if rows else None,
            write(self.over, columns, size=38) if columns else None,
        ]

    def _strips(self, side: Table, top: Table) -> Drawable:
        drawn: list[Drawable] = []
        for word in self._grid.words:
            cell = self._cell(word, word)
            row = self._side._replace(bottom=cell.bottom, top=cell.top)
            column = self.over._replace(left=cell.left, right=cell.right)
            drawn += [
                _vector(row, side, word, is_upright=False),
                _vector(column, top.transposed, word, is_upright=True),
            ]
        corner = Box(self._side.left, self._box.top, self._box.left - WORD_GAP, self.over.bottom)
        beside = corner._replace(bottom=self.over.bottom, top=self.over.top)
        names = [
            write(corner, side.name, size=NAME, role=side.role, align="left"),
            write(beside, top.name, size=NAME, role=top.role, align="right") if top.name else None,
        ]
        return [drawn, tag(names, key=None, sources=())]


def _vector(box: Box, table: Table, row: int, *, is_upright: bool) -> Drawable:
    """A row's entries as dots on a tile, side by side or else one above another."""
    if table.is_empty(row, 0):
        return None
    slots = table.columns.slots(MOST_ENTRIES)
    thickness = min(STRIP / 2 + 8 * PX, min(box.width, box.height) - 6 * PX)
    box = box.shrunk_to(width=thickness) if is_upright else box.shrunk_to(height=thickness)
    places = (box.rows if is_upright else box.columns)(*[1] * len(slots), gap=0)
    drawn: list[Drawable] = [shapes.tile(box, tint(table.role, 0.12), shapes.Layer.PANEL, 12)]
    for j, place in zip(slots, places, strict=True):
        if j is None:
            drawn.append(ellipsis(place, SMALLEST, down=is_upright))
        else:
            drawn.append(dot := entry_dot(place, table, row, j))
            tag_entry(table, (row, j), dot, None)
    return drawn
