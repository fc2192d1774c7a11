"""Where one word looks: arcs over its sentence, and the numbers behind them underneath."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from attnviz.lesson.look.theme import ink_on
from attnviz.notation.axes import Axis
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Covers, Holds, Weighs, claim
from attnviz.stage.marks import keyed, tag
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.palette import heat, tint
from attnviz.stage.shapes import Layer, Shape, dim, outline, tile
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import tag_entry
from attnviz.stage.widgets.sentence import CHIP_PADDING, TokenRow

WIDEST_CHIP = 210  # pixels; a short sentence is spread out, so that its arcs can be told apart
LEAST_WORD = 38  # pixels; chips are widened only while words can be this large
FILLED = 0.92  # the part of the line that chips take, the rest being gaps
HIGHEST_ARC = 430 * PX
THINNEST_ARC, FULL_ARC = 1.5, 28  # pixels: with no weight, and what all of it adds
CHIPS, NUMBERS = 100 * PX, 68 * PX  # the heights of their bands
PARCEL = 70 * PX  # the side of one that has all the weight


class Gaze:
    """A sentence with an arc from the `reader` to each word, and rows of numbers under it.

    Each table is one column with a row for each word, and the last holds the weights. The tables'
    names have a margin that is `margin` pixels wide, and `special` words are dimmed. Without
    `digits`, no table is printed.
    """

    def __init__(
        self,
        box: Box,
        reader: int,
        *tables: Table,
        special: Collection[int] = (),
        margin: float = 170,
        digits: bool = True,
    ) -> None:
        self._weights = weights = tables[-1]
        tables = tables if digits else ()
        words, margin = weights.rows, margin * PX * any(table.name for table in tables)
        heights = [CHIPS, *[NUMBERS] * len(tables)]
        self.sky, line, *bands = box.rows(box.height - sum(heights), *heights, gap=0)
        spare = line.width - margin - words.length * WIDEST_CHIP * PX / FILLED
        line = line._replace(left=line.left + margin, right=line.right - np.clip(spare, 0, margin))
        widest = max((ems(it) for table in tables for it in table.column()), default=0) + 0.4
        narrowest = max(_even_width(words, line.width), widest * (SMALLEST + 2))
        self.row = row = TokenRow(line, words, special=special, narrowest=narrowest, largest=56)
        size = min(Size.LARGE, min(chip.width for chip in row.boxes.values()) / PX / widest)
        ring = None if reader == words.followed else outline(row.boxes[reader], "ink")
        self.sentence: Drawable = [row, tag(ring, key="ring")]
        lightest_first = sorted(row.shown, key=lambda i: weights.values[i, 0])
        self.arcs = {i: self._arc(reader, i) for i in lightest_first if weights.figure(i).printed}
        edge = min(place.left for place in row.boxes.values())
        self.margin = box._replace(left=edge - margin, right=edge - 16 * PX)
        self.numbers = [self._numbers(*each, size) for each in zip(tables, bands, strict=True)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.sentence, self.arcs.values(), *map(list, self.numbers)])

    def rings(self, words: Iterable[int]) -> InTurn:
        """Draw a ring round each of these words, unless it has been left out."""
        boxes = self.row.boxes
        return InTurn(
            keyed(outline(boxes[i], "ink", Stroke.THIN), "token", i) for i in words if i in boxes
        )

    def parcels(self, way: float) -> Drawable:
        """Draw the values on their way along the arcs, from their words at 0 to the reader at 1.

        The area of each is its weight.
        """
        tiles = []
        for i, arc in self.arcs.items():
            x, y, _ = arc.point_from_proportion(1 - way)
            side = PARCEL * np.sqrt(self._weights.values[i, 0])
            parcel = tile(Box.at(x, y + side / 2, side, side), "value", Layer.MARK)
            tiles.append(claim(parcel, Covers(self._weights, i, PARCEL / 2)))
        return tiles

    def _arc(self, reader: int, word: int) -> Shape:
        weight = self._weights.values[word, 0]
        paint = tint("weight", min(1, 0.45 + 1.5 * weight))
        ceiling = min(self.sky.top - 16 * PX, self.sky.bottom + HIGHEST_ARC)
        looped = bool(self._weights.figure(reader).printed)
        arc = self.row.arc(reader, word, ceiling, paint, THINNEST_ARC + FULL_ARC * weight, looped)
        return claim(arc, Weighs(self._weights, word, THINNEST_ARC, FULL_ARC))

    def _numbers(self, table: Table, band: Box, size: float) -> InTurn:
        margin = band._replace(left=self.margin.left, right=self.margin.right)
        name = table.name and write(margin, table.name, size=Size.NOTE, role="muted", lines=2)
        parts = InTurn([name or None])
        for i, chip in self.row.boxes.items():
            box = band._replace(left=chip.left, right=chip.right).inset(0, 2 * PX)
            fill = heat(table.values[i, 0]) if table.role == "weight" else None
            cell = None if fill is None else tile(box, fill)
            ink = "muted" if table.is_blocked(i, 0) else "ink" if fill is None else ink_on(fill)
            number = Text(table.figure(i), size=size, role=ink).put(box.x, box.y)
            tag_entry(table, (i, 0), None, claim(number, Holds(table, i, 0)))
            dim(cell, number, dimmed=table.lit_cells is not None and not table.lit_cells[i, 0])
            parts.append([tag(cell, key=("under", table.rows.name(i)[0].key)), number])
        return parts


def _even_width(words: Axis, room: float) -> float:
    """The most that short words' chips can be widened to, while the words stay large."""
    natural = np.array([ems(label) + CHIP_PADDING for label in words.labels]) * LEAST_WORD
    widths = np.arange(WIDEST_CHIP + 1)
    lengths = np.maximum(natural, widths[:, None]).sum(axis=1) * PX
    return float(widths[lengths <= FILLED * room].max(initial=0))
