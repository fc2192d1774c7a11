"""Where one word looks: arcs over its sentence, and the numbers behind them underneath."""

from collections.abc import Iterator

import numpy as np

from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, claim
from attnviz.stage.marks import tag
from attnviz.stage.measures import Size
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Shape, outline
from attnviz.stage.text.text import SMALLEST, Text, ems, write
from attnviz.stage.widgets.grid import tag_entry
from attnviz.stage.widgets.sentence import TokenRow

NAMES = 170 * PX  # the margin that holds the tables' names
WIDEST_CHIP = 210  # pixels; a short sentence is spread out, so that its arcs can be told apart
FILLED = 0.88  # the part of the line that chips take, the rest being gaps
HIGHEST_ARC = 390 * PX
CHIPS, NUMBERS = 104 * PX, 68 * PX  # the heights of their bands


class Gaze:
    """Each table is one column, with a row for each word. The last holds the reader's weights."""

    def __init__(self, box: Box, reader: int, *tables: Table) -> None:
        weights, words = tables[-1], tables[-1].rows
        heights = [CHIPS, *[NUMBERS] * len(tables)]
        self.sky, line, *bands = box.rows(box.height - sum(heights), *heights, gap=0)
        spare = line.width - NAMES - words.length * WIDEST_CHIP * PX / FILLED
        line = line._replace(left=line.left + NAMES, right=line.right - np.clip(spare, 0, NAMES))
        widest = max(ems(figure) for table in tables for figure in table.column()) + 0.3
        spread = min(WIDEST_CHIP, FILLED * line.width / PX / words.length)
        self.row = row = TokenRow(line, words, narrowest=max(spread, widest * (SMALLEST + 2)))
        size = min(Size.LARGE, min(chip.width for chip in row.boxes.values()) / PX / widest)
        ring = outline(row.boxes[reader], "focus" if reader == words.followed else "ink")
        self.sentence: Drawable = [
            [row.chips.values(), row.words.values(), row.marks],
            tag(ring, key="ring"),
        ]
        self.arcs = {
            i: self._arc(reader, i, weights.values[i, 0])
            for i in row.shown
            if weights.figure(i).printed
        }
        self.numbers: list[Drawable] = []
        edge = Box.around(row).left
        for table, band in zip(tables, bands, strict=True):
            margin = band._replace(left=edge - NAMES, right=edge - 20 * PX)
            name = write(margin, table.name, size=Size.NOTE, role="muted", lines=2, align="right")
            self.numbers += [name, [self._number(table, i, band, size) for i in row.shown]]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.sentence, self.arcs.values(), self.numbers])

    def _arc(self, reader: int, word: int, weight: float) -> Shape:
        paint = tint("weight", min(1, 0.45 + 1.5 * weight))
        ceiling = min(self.sky.top - 16 * PX, self.sky.bottom + HIGHEST_ARC)
        return self.row.arc(reader, word, ceiling, paint, 1.5 + 28 * weight)

    def _number(self, table: Table, i: int, band: Box, size: float) -> Text:
        quiet = table.lit_cells is not None and not table.lit_cells[i, 0]
        number = Text(table.figure(i), size=size, role="muted" if quiet else table.role)
        tag_entry(table, (i, 0), None, number.put(self.row.boxes[i].x, band.y))
        return claim(number, Holds(table, i, 0))
