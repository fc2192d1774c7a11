"""The pictures of a model that writes: its cache, and what each word costs."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import ModelSizes
from attnviz.illustrations.vectors import largest, small_bars
from attnviz.notation.axes import shown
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
    Table,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, claim
from attnviz.stage.figures import Figure
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

MOST_WORDS = 9
LINE = 64 * PX  # the height of a line of words
SEAM = 0.14  # of the height of one head's cache, which is left empty round it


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
    """A model's cache: a row for each block, with a tile for each of its heads.

    A tile fills from the left as the `tokens` come. Areas are in proportion to the
    numbers kept, on a scale at which the `largest` model fills the figure.
    """

    sizes: ModelSizes
    tokens: float
    largest: ModelSizes

    def draw(self, box: Box) -> Drawable:
        ours, most = self.sizes, self.largest
        width = box.width * ours.heads * ours.places / (most.heads * most.places)
        height = box.height * ours.blocks * ours.d_k / (most.blocks * most.d_k)
        whole = box._replace(right=box.left + width, bottom=box.top - height)
        rows = whole.rows(*[1] * ours.blocks, gap=0)
        cells = [it for row in rows for it in row.columns(*[1] * ours.heads, gap=0)]
        seam = SEAM * rows[0].height
        tiles, share = [it.inset(seam) for it in cells], self.tokens / ours.places
        filled = [it._replace(right=it.left + share * it.width) for it in tiles]
        room = _rectangles(tiles, tint("attended", 0.15), shapes.Layer.PANEL)
        return keyed([room, _rectangles(filled, "attended", shapes.Layer.CELL)], "cache of", ours)


@dataclass(frozen=True, eq=False)
class Stores(Figure[Drawable]):
    """A small model's cache over a large one's, on one scale, each with a heading."""

    stores: tuple[Store, Store]
    headings: tuple[Content, Content]

    def draw(self, box: Box) -> Drawable:
        top, between, body = box.rows(1.1, 0.8, 5.5, gap=Gap.TIGHT)
        small = self.stores[0].draw(top._replace(bottom=top.top - body.height))
        beside = top._replace(left=Box.around(small).right + Gap.NORMAL)
        headings = zip((beside, between), self.headings, strict=True)
        return [
            small,
            self.stores[1].draw(body),
            [write(place, words, size=52, align="left") for place, words in headings],
        ]


def _rectangles(boxes: Sequence[Box], paint: shapes.Paint, layer: shapes.Layer) -> Drawable:
    """Many rectangles as one shape."""
    corners = ([it[:2], (it.right, it.bottom), it[2:], (it.left, it.top)] for it in boxes)
    points = np.vstack([shapes.polygon_points(it) for it in corners])
    return shapes.Shape(points, fill=paint, layer=layer)
