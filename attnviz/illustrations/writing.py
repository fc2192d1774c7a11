"""The pictures of a model that writes: its loop, its cache, and what each word costs."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from math import ceil

import numpy as np

from attnviz.core import ModelSizes
from attnviz.illustrations.vectors import largest, small_bars
from attnviz.notation.axes import shown
from attnviz.notation.rich import plain, rich
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    HeadTables,
    InTurn,
    Size,
    Staircase,
    Stroke,
    Table,
    TokenRow,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, claim
from attnviz.stage.figures import Chance, Extent, Figure
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

MOST_WORDS = 9
LINE = 64 * PX  # the height of a line of words
TALLEST = 540 * PX  # the height of the largest model's `Store`
SLICE = 32  # tokens between the lines that are ruled on a `Store`


def _spot(x: float, y: float) -> np.ndarray:
    return np.array([x, y, 0.0])


@dataclass(frozen=True, eq=False)
class WritingLoop(Figure[Drawable]):
    """One step of writing: the words up to `last` go into the model, and its `choice` comes out.

    With `written`, the chosen word has moved up to the end of the sentence.
    """

    words: Axis
    last: int
    name: Content
    choice: Table | None = None
    written: bool = False

    def draw(self, box: Box) -> Drawable:
        top, below = box.inset(0, Gap.NORMAL).rows(1, 2.6, gap=2 * Gap.WIDE)
        row = TokenRow(top, self.words, largest=92, spaced=False)
        left, right = below.inset(Gap.WIDE, 0).columns(1, 1, gap=2 * Gap.WIDE)
        model, dial = left.shrunk_to(4.2, 2), right.shrunk_to(below.height, below.height)
        read = [i for i in row.shown if i <= self.last]
        span = Box.around(row.chips[i] for i in read)
        x = np.clip(model.x, span.left, span.right)
        brace = [(span.left, span.bottom + 0.15), (span.left, span.bottom)]
        brace += [(span.right, span.bottom), (span.right, span.bottom + 0.15)]
        inlet = shapes.arrow(_spot(x, span.bottom), _spot(model.x, model.top + Gap.TIGHT), "muted")
        drawn: list[Drawable] = [
            [row.marks, [row.words[i] for i in read]],
            keyed([shapes.curve(brace, "muted", Stroke.NORMAL), inlet], "read"),
            [shapes.outline(model, "ink"), write(model, self.name, size=Size.HUGE, bold=True)],
        ]
        if self.choice:
            ends = _spot(model.right + Gap.TIGHT, model.y), _spot(dial.left - Gap.TIGHT, model.y)
            chance = Chance(self.choice, size=500, copy=self.last)
            drawn += [InTurn([shapes.arrow(*ends, "muted"), chance.draw(dial)])]
        if self.choice and self.written:
            word, place = row.words[self.last + 1], row.boxes[self.last + 1]
            word.paint("weight")
            tag(
                word,
                sources=((("chance", plain(self.choice.rows.name(0)), self.last, "word", 0),),),
            )
            way = _spot(dial.x, dial.top + Gap.TIGHT), _spot(place.x, place.bottom)
            drawn += [word, shapes.arrow(*way, "weight")]
        return drawn


@dataclass(frozen=True, eq=False)
class Cache(Figure[Drawable]):
    """The newest word's row of weights, with each word's key and value under it.

    The first `stored` words have their keys and values drawn, and the first `kept` of those are
    framed as the cache. `names` are for the query, the keys, the values and the cache.
    """

    head: HeadTables
    words: Axis
    newest: int
    names: Sequence[Content]
    _: KW_ONLY
    stored: int = 0
    kept: int = 0
    asks: bool = True  # the newest word's query is drawn
    weighs: bool = True  # its weights are drawn

    def draw(self, box: Box) -> Drawable:
        margin, body = box.columns(1, 5.2, gap=Gap.NORMAL)
        shares, head = (0.9, 1.7, 0.3, 1.7, 1.7, 0.9), self.head
        slots = self.words.slots(MOST_WORDS)
        places = body.inset(Gap.TIGHT, 0).columns(*[1] * len(slots), gap=0)
        cells = {i: places[slots.index(i)].rows(*shares, gap=Gap.TIGHT) for i in shown(slots)}
        names, said = margin.rows(*shares, gap=Gap.TIGHT), [i for i in cells if i <= self.newest]
        reach, stored = largest(head.q, head.k, head.v), [i for i in said if i < self.stored]

        def bars(table: Table, i: int, place: Box) -> Drawable:
            return small_bars(place.shrunk_to(width=0.8), table.across(i), reach, table.role)

        drawn: list[Drawable] = [
            ellipsis(place.rows(*shares)[0], Size.LARGE)
            for place, i in zip(places, slots, strict=True)
            if i is None
        ]
        for i in said:
            role = "focus" if i == self.newest else "ink"
            drawn += [write(cells[i][0].inset(4 * PX, 0), self.words.name(i), size=52, role=role)]
        if self.asks:
            name, place = names[1].columns(1.3, 1, gap=0)
            query = keyed(bars(head.q, self.newest, place), "query")
            drawn += [write(name, self.names[0], size=Size.LARGE, align="left"), query]
        drawn += [
            write(place, name, size=Size.LARGE, align="left") if stored else None
            for place, name in zip(names[3:5], self.names[1:3], strict=True)
        ]
        drawn += [
            InTurn([bars(head.k, i, cells[i][3]), bars(head.v, i, cells[i][4])] for i in stored)
        ]
        if self.weighs:
            drawn += [self._row({i: cells[i][1] for i in said})]
        if kept := [cells[i] for i in stored if i < self.kept]:
            frame = Box(body.left, kept[0][4].bottom, kept[-1][3].right, kept[0][3].top)
            under = frame._replace(top=kept[0][5].top, bottom=kept[0][5].bottom)
            name = under._replace(right=max(under.right, under.left + 4))
            drawn += [keyed(shapes.outline(frame.inset(0, -6 * PX), "ink"), "cache")]
            drawn += [keyed(write(name, self.names[3], size=52, bold=True), "cache's name")]
        return drawn

    def _row(self, cells: dict[int, Box]) -> Drawable:
        weights, dots = self.head.weights.across(self.newest), InTurn()
        first, last = cells[min(cells)], cells[max(cells)]
        full = 0.42 * min(first.width, first.height) / np.sqrt(weights.values.max())
        for i, cell in cells.items():
            dot = shapes.disc(cell.centre, "weight", full * np.sqrt(weights.values[i, 0]) / PX)
            dots.append(claim(tag(dot, entrance=growing(cell.centre)), Covers(weights, i, full)))
        ring = shapes.outline(first._replace(right=last.right), "focus")
        return [tag(ring, key=("pattern ring", True)), dots]


@dataclass(frozen=True, eq=False)
class Triangle(Figure[Drawable]):
    """A triangle with a cell for each score that a text of so many `words` needs.

    The scale has room for the `longest` text. With `cached`, all but the last row is faint.
    """

    words: int
    longest: int
    cached: bool = False
    note: Content = ""

    def draw(self, box: Box) -> Drawable:
        room, foot = box.rows(box.height, LINE * bool(self.note), gap=0)
        side = min(room.width, room.height) * self.words / self.longest
        square = Box.at(room.x, room.bottom + side / 2, side, side)
        stairs = Staircase(square, self.words, "rule" if self.cached else "weight")
        return [keyed(stairs, "stairs", self.words, self.cached), write(foot, self.note, size=40)]


@dataclass(frozen=True, eq=False)
class Store(Figure[Drawable]):
    """A model's cache as a rectangle: its width is the tokens, its height the numbers per token.

    On this scale, the full cache of the `largest` model is as wide as the figure. Only that model's
    keys and values are named.
    """

    sizes: ModelSizes
    tokens: float
    largest: ModelSizes
    names: Sequence[Content]

    def extent(self, room: Box) -> Extent:
        return Extent(height=TALLEST * self.sizes.cached(1) / self.largest.cached(1))

    def draw(self, box: Box) -> Drawable:
        step = box.width / self.largest.places
        whole = box._replace(right=box.left + step * self.tokens)
        halves = list(zip(whole.rows(1, 1, gap=0), ("key", "value"), self.names, strict=True))
        xs = [box.left + step * it for it in range(0, ceil(self.tokens), SLICE)]
        ends = ([(x, y) for x in xs] for y in (whole.bottom, whole.top))
        drawn = [shapes.tile(half, tint(role, 0.3), radius=0) for half, role, _ in halves]
        drawn.append(shapes.segments(next(ends), next(ends), "background", 2))
        edges = [shapes.outline(half.inset(PX), role, 3) for half, role, _ in halves]
        is_named = self.sizes == self.largest and whole.width > box.width / 4
        return [
            keyed([drawn, edges], "cache of", self.sizes),
            [
                write(half, plain(rich(name)), size=60, bold=True)
                for half, _, name in halves
                if is_named
            ],
        ]
