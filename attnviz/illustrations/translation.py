"""Cross-attention's two sentences: first as one text, and then along two sides of a grid."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.notation.axes import shown
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Size,
    Stroke,
    TokenRow,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, claim
from attnviz.stage.figures import Figure
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.cross import TranslationTables

WORDS, LINE = 120 * PX, 64 * PX  # the heights of a sentence, and of a line of names or symbols
MOST_ROWS, MOST_COLUMNS = 5, 6


@dataclass(frozen=True, eq=False)
class OneText(Figure[Drawable]):
    """The source and its translation on one line, of which the last word reads all the others."""

    tables: TranslationTables
    reads: bool = False

    def draw(self, box: Box) -> Drawable:
        over, line = box.shrunk_to(height=4 * WORDS).rows(3, 1, gap=0)
        row, count = (
            TokenRow(line, self.tables.as_one_text, largest=80),
            self.tables.source_words.length,
        )
        *others, last = row.shown
        source = [keyed(row.words[i], "source", i) for i in row.shown if i < count]
        written = [keyed(row.words[i], "written", i - count) for i in row.shown if i >= count]
        read = others if self.reads else []
        arcs = InTurn(
            keyed(row.arc(last, i, over.top, "weight", Stroke.NORMAL), "arc", i) for i in read
        )
        return [source, row.marks, written, arcs]


@dataclass(frozen=True, eq=False)
class Translation(Figure[Drawable]):
    """A grid with a column for each word of the source, and a row for each word `written` so far.

    `names` label the two sentences, and `symbols` are those of the queries, the keys and the
    values, of which the list may stop early. The first `weighed` rows have their weights, and the
    first `answered` have the word that they write next, under the `next_name`.
    """

    tables: TranslationTables
    names: tuple[Content, Content]
    written: int
    _: KW_ONLY
    symbols: Sequence[Content] = ()
    wired: bool = False  # wires from each word to the source stand in for the cells
    weighed: int = 0
    answered: int = 0
    next_name: Content = ""
    reader: int | None = None  # this word's row is lit, with the word that it weighs most
    outlined: bool = False  # the whole grid is
    mask_name: Content = ""  # of the cells that a mask would hide, which are outlined
    is_sound: bool = False  # the source is drawn as a sound wave

    def draw(self, box: Box) -> Drawable:
        t = self.tables
        margin, symbols, body, answers = box.columns(2.5, 0.5, 7.4, 2.6, gap=Gap.TIGHT)
        heading, words, under, grid = body.rows(
            LINE, 1.3 * LINE, LINE, box.height - 3.3 * LINE, gap=0
        )
        across, down = t.source_words.slots(MOST_COLUMNS), t.words.slots(MOST_ROWS)
        columns = grid.columns(*[1] * len(across), gap=0)
        rows = grid.rows(*[1] * len(down), gap=0)
        cells = {
            i: {j: _crossing(columns[across.index(j)], rows[down.index(i)]) for j in shown(across)}
            for i in shown(down)
            if i < self.written
        }
        corner = Box(margin.left, under.bottom, margin.right, words.top)
        drawn: list[Drawable] = [
            keyed(write(heading, self.names[0], size=Size.LARGE, role="key"), "source's name"),
            keyed(write(corner, self.names[1], size=Size.LARGE, role="query", lines=2), "its name"),
            write(_crossing(answers, corner), self.next_name, size=Size.LARGE, lines=2)
            if self.answered
            else None,
            _waveform(words.inset(Gap.TIGHT, 8 * PX)) if self.is_sound else None,
        ]
        best = (
            None if self.reader is None or self.reader >= self.weighed else t.looks_at[self.reader]
        )
        for j, column in zip(across, columns, strict=True):
            place = _crossing(column, words).inset(6 * PX, 0)
            if j is None:
                drawn += [None if self.is_sound else ellipsis(place, Size.LARGE)]
                continue
            word = write(
                place, t.source_words.name(j), size=68, role="weight" if j == best else "ink"
            )
            halves = _crossing(column, under).shrunk_to(width=1.6 * LINE).columns(1, 1, gap=0)
            pair = [write(*it, size=48) for it in zip(halves, self.symbols[1:], strict=False)]
            drawn += [None if self.is_sound else keyed(word, "source", j), keyed(pair, "offers", j)]
        for i, row in zip(down, rows, strict=True):
            if i is None:
                drawn += [ellipsis(_crossing(margin, row), Size.LARGE, down=True)]
            elif i in cells:
                places = (_crossing(it, row) for it in (margin, symbols, answers))
                links = _wires(i, cells[i], grid) if self.wired else self._row(i, cells[i])
                drawn += [self._words(i, *places), links]
        if self.outlined:
            drawn += [shapes.outline(grid, "ink", Stroke.NORMAL)]
        return [drawn, self._mask(cells, _crossing(answers, grid))]

    def _words(self, i: int, margin: Box, symbol: Box, answer: Box) -> Drawable:
        """A written word, its query, and the word that it writes next."""
        names, role = self.tables.with_next, "focus" if i == self.reader else "ink"
        word = write(margin, names.name(i), size=68, role=role)
        drawn: list[Drawable] = [
            keyed(word, "written", i, made_from=("answer", i - 1)),
            [keyed(write(symbol, it, size=48), "asks", i) for it in self.symbols[:1]],
        ]
        if i < self.answered:
            way, place = answer.columns(1, 2.6, gap=Gap.TIGHT)
            tail, tip = (np.array([x, way.y, 0]) for x in (way.left, way.right))
            text = write(place, names.name(i + 1), size=68, role=role)
            source = "source", self.tables.looks_at[i]
            drawn += [
                keyed(shapes.arrow(tail, tip, role, 5), "writes", i),
                keyed(text, "answer", i, made_from=source if self.tables.is_french else None),
            ]
        return drawn

    def _row(self, i: int, cells: dict[int, Box]) -> Drawable:
        weights, drawn = self.tables.weights.across(i), list[Drawable]()
        for j, cell in cells.items():
            paint = tint("weight", 0.18 if i == self.reader else 0.08)
            drawn += [keyed(shapes.tile(cell.inset(4 * PX), paint, radius=12), "cell", i, j)]
            if i < self.weighed:
                full = 0.43 * min(cell.width, cell.height)
                radius = full * np.sqrt(weights.values[j, 0])
                dot = shapes.disc(cell.centre, "weight", radius / PX)
                tag(dot, key=("weight", i, j), entrance=growing(cell.centre))
                drawn += [claim(dot, Covers(weights, j, full))]
                if radius > 52 * PX:
                    share = arithmetic.per_cent(weights.figure(j))
                    inside = cell.shrunk_to(1.7 * radius, radius)
                    drawn += [
                        keyed(
                            write(
                                inside, share, "%", size=Size.LARGE, role="background", bold=True
                            ),
                            "share",
                            i,
                            j,
                        )
                    ]
        return drawn

    def _mask(self, cells: dict[int, dict[int, Box]], beside: Box) -> Drawable:
        """A line round the cells in which a word looks further along than its own place."""
        ahead = [its for i, row in cells.items() if (its := [it for j, it in row.items() if j > i])]
        if not (self.mask_name and ahead):
            return None
        stairs = [(row[0].left, y) for row in ahead for y in (row[0].top, row[0].bottom)]
        right = ahead[0][-1].right
        corners = [*stairs, (right, stairs[-1][1]), (right, stairs[0][1]), stairs[0]]
        name = write(
            beside.inset(Gap.TIGHT, 0), self.mask_name, size=Size.LARGE, lines=5, align="left"
        )
        return [shapes.curve(corners, "ink", Stroke.NORMAL), name]


def _wires(i: int, cells: dict[int, Box], grid: Box) -> Drawable:
    """A curve from the start of a row up to the top of each column."""
    turn = np.linspace(0, np.pi / 2, 40)
    wires = []
    for j, cell in cells.items():
        xs = grid.left + (cell.x - grid.left) * np.sin(turn)
        ys = grid.top - (grid.top - cell.y) * np.cos(turn)
        wires.append(keyed(shapes.curve(np.column_stack([xs, ys]), "weight", 4), "wire", i, j))
    return wires


def _crossing(column: Box, row: Box) -> Box:
    return row._replace(left=column.left, right=column.right)


def _waveform(box: Box) -> Drawable:
    """A made-up sound wave, to stand for speech."""
    along = np.linspace(0, 1, 80)
    loudness = np.abs(np.sin(4 * np.pi * along)) * (0.7 + 0.3 * np.sin(130 * along))
    xs, heights = box.left + box.width * along, box.height / 2 * (0.05 + 0.9 * loudness)
    ends = (np.column_stack([xs, box.y + side * heights]).tolist() for side in (-1, 1))
    return keyed(shapes.segments(*ends, role="ink", width=Stroke.NORMAL), "sound")  # type: ignore[misc]
