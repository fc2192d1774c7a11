"""A row of blocks beside every word's stream. A long row runs away into the distance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import FADE
from attnviz.illustrations.vectors import largest
from attnviz.notation.axes import shown
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Rich,
    Size,
    Stroke,
    Table,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Figure, Part
from attnviz.stage.figures.block_map import MOST_DWARFED, standing_bars
from attnviz.stage.marks import outlined_leaves, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets import wires
from attnviz.stage.widgets.grid import ellipsis

BLOCKS = 3  # as many as are drawn flat
MOST_WORDS = 6
RISE, PLUS = 52 * PX, 15 * PX  # how far a branch runs above its stream, and a plus sign's radius
HEADING = 64 * PX  # the height of a line of names
# Where things are along a block, as shares of its length. Before the first is room for a vector.
READ, MEET, FIRST_SUM, FORK, MLP_START, MLP_END, SECOND_SUM = (
    0.27,
    0.55,
    0.62,
    0.69,
    0.73,
    0.91,
    0.96,
)


class Hop(NamedTuple):
    """A block's attention brings the words at `starts` to the one at `end`.

    If there is a `fact`, that word's MLP has concluded it.
    """

    starts: Sequence[int]
    end: int
    fact: Content = ""


class Layout(NamedTuple):
    """The room of the streams, each one's height, and how many blocks lie along them."""

    box: Box
    lanes: dict[int, float]
    blocks: float

    @property
    def pitch(self) -> float:
        """The length of a block, before it is seen in perspective."""
        return self.box.width / (min(self.blocks, BLOCKS) + READ)

    def x(self, along: float) -> float:
        return self.box.left + along * self.pitch

    def distance(self, along: float | Array) -> float | Array:
        """How many times further away a place is than the start of the streams."""
        furthest: float = max(1, self.blocks / BLOCKS) ** 0.85
        return 1 + (furthest - 1) * along / (self.blocks + READ)

    def seen(self, points: Array) -> Array:
        """Points of the flat diagram, in perspective."""
        box, length = self.box, self.blocks + READ
        along = np.minimum((points[:, 0] - box.left) / self.pitch, length)
        distance = self.distance(along)
        xs = box.left + box.width * along / length * self.distance(length) / distance
        horizon = box.bottom + 0.62 * box.height
        return np.column_stack([xs, horizon + (points[:, 1] - horizon) / distance, 0 * xs])

    def tile(self, n: int, y: float) -> Box:
        """Where the MLP of block `n` is, beside the stream at this height."""
        return Box(
            self.x(n + MLP_START), y + RISE - 22 * PX, self.x(n + MLP_END), y + RISE + 22 * PX
        )


@dataclass(frozen=True)
class DrawnBlocks:
    things: Drawable
    layout: Layout

    def __iter__(self) -> Iterator[Drawable]:
        yield self.things


@dataclass(frozen=True, eq=False)
class Blocks(Figure[DrawnBlocks]):
    """The first `count` blocks of a model, with a stream past them for each word.

    More than `BLOCKS` are drawn in perspective, without names, and `count` need not then be whole.
    `vectors` are drawn as bars before the first block and after it. Each block may have one of the
    `hops` drawn through it.
    """

    words: Axis
    names: Callable[..., Rich]
    count: float = BLOCKS
    _: KW_ONLY
    vectors: Sequence[Table] = ()
    hops: Sequence[Hop] = ()
    built: int | None = None  # only so many of the blocks are there yet
    named: bool = True
    causal: bool = True

    def laid_out(self, box: Box) -> tuple[Layout, list[Box]]:
        """Where the streams run, and the room for each of the words' slots."""
        box = box.shrunk_to(width=4 + 5.2 * self.count)
        margin, body = box.columns(1.75, box.width - 1.75, gap=26 * PX)
        slots = self.words.slots(MOST_WORDS)
        room = margin._replace(top=margin.top - 2 * HEADING - RISE / 2)
        rows = room.rows(*[1] * len(slots), gap=0)
        return Layout(body, {i: rows[slots.index(i)].y for i in shown(slots)}, self.count), rows

    def draw(self, box: Box) -> DrawnBlocks:
        (layout, rows), slots = self.laid_out(box), self.words.slots(MOST_WORDS)
        gaps = (row for row, i in zip(rows, slots, strict=True) if i is None)
        drawn: list[Drawable] = [ellipsis(row, Size.LARGE, down=True) for row in gaps]
        for i in layout.lanes:
            name, row = self.words.name(i), rows[slots.index(i)]
            drawn += [write(row, name, size=52, role=self._role(i), align="right")]
            drawn += [self._stream(layout, i, min(0.8 * row.height, 1.2))]
        blocks = range(self.built or ceil(self.count))
        drawn += [
            InTurn(
                [self._block(layout, n), self._names(layout, n) if self._is_named else None]
                for n in blocks
            )
        ]
        for n, table in enumerate(self.vectors):
            top = layout.box.top - HEADING
            over = Box(layout.x(n), top - HEADING, layout.x(n + READ), top)
            drawn += [write(over, table.name, size=Size.LARGE)]
        hops = [_hop(layout, n, hop) for n, hop in enumerate(self.hops)]
        return DrawnBlocks([drawn, hops], layout)

    @property
    def _is_named(self) -> bool:
        return self.named and self.count <= BLOCKS

    def _role(self, word: int) -> str:
        return "focus" if word == self.words.followed else "ink"

    def _stream(self, layout: Layout, i: int, height: float) -> Drawable:
        """One word's stream, with its vectors."""
        y, role = layout.lanes[i], self._role(i)
        start, end = layout.seen(np.array([(layout.x(0), y), (layout.x(self.count + READ), y)]))
        stream = wires.stream(start, end, followed=role == "focus")
        drawn: list[Drawable] = [keyed(stream, "map stream", i)]
        for n, table in enumerate(self.vectors):
            place = Box.at(layout.x(n + READ / 2), y, 84 * PX, height)
            reach = min(largest(*self.vectors), MOST_DWARFED * largest(table))
            drawn += [standing_bars(place, table.across(i), reach, role)]
        return drawn

    def pulse(self, passed: float) -> Part:
        """A dot on each stream that has passed so many blocks. It lights the MLPs near it."""

        def draw(blocks: DrawnBlocks) -> Drawable:
            layout, drawn = blocks.layout, list[Drawable]()
            flashes = np.exp(-((passed - np.arange(ceil(self.count)) - 0.6) ** 2) / 1.5)
            for i, y in layout.lanes.items():
                for n in np.flatnonzero(flashes > 0.05).tolist():
                    corners = layout.seen(shapes.rounded_points(layout.tile(n, y), 8 * PX))
                    layer = shapes.Layer.TEXT
                    drawn.append(shapes.Shape(corners, fill="mlp", opacity=flashes[n], layer=layer))
                (point,) = layout.seen(np.array([(layout.x(passed), y)]))
                dot = shapes.disc(point, self._role(i), 14 / float(layout.distance(passed)) ** 0.5)
                halo = shapes.glow(dot, self._role(i))
                drawn.append(keyed([dot.set_z_index(shapes.Layer.TEXT), halo], "pulse", i))
            return drawn

        return self.part(draw)

    def _block(self, layout: Layout, n: int) -> Drawable:
        """Attention's wires between the streams, and an MLP beside each, with their plus signs."""
        strength = min(1, self.count - n)
        attention, mlp = tint("attended", strength), tint("mlp", strength)
        shade = 0.16 if self._is_named else 0.4
        drawn: list[Drawable] = []
        for i, y in layout.lanes.items():
            read, meet, first, fork, second = (
                layout.x(n + it) for it in (READ, MEET, FIRST_SUM, FORK, SECOND_SUM)
            )
            high, tile = y + RISE, layout.tile(n, y)
            heights = (it for j, it in layout.lanes.items() if j <= i or not self.causal)
            ways = [wires.sweep((read, it), (meet, high)) for it in heights]
            faint = tint("attended", strength * (0.3 if self.hops else 0.7))
            drawn += [
                wires.bundle(ways, faint, 2.5),
                [shapes.disc(np.array(it), attention, 7) for it in ((read, y), (meet, high))],
                wires.into_plus(
                    wires.bend((meet, high), (first, high), (first, y)), attention, PLUS, 3
                ),
                shapes.curve(wires.bend((fork, y), (fork, high), (tile.left, high)), mlp, 3),
                wires.framed(tile, tint("mlp", strength * shade), mlp),
                wires.into_plus(
                    wires.bend((tile.right, high), (second, high), (second, y)), mlp, PLUS, 3
                ),
            ]
        for leaf in outlined_leaves(drawn):
            leaf.points = layout.seen(leaf.points)
            leaf.stroke_width /= float(layout.distance(n)) ** 0.7
        if self.count > BLOCKS:  # an arrowhead would follow its curve as it was before perspective
            tag(drawn, entrance=FADE)
        return keyed(drawn, "block", n)

    def _names(self, layout: Layout, n: int) -> Drawable:
        """A block's number over a bracket, and the names of its parts."""
        top = layout.box.top
        over = Box(layout.x(n + READ), top - HEADING, layout.x(n + SECOND_SUM) + PLUS, top)
        under = Box(
            over.left, over.bottom - HEADING, layout.x(n + FIRST_SUM), over.bottom - Gap.TIGHT
        )
        low = over.bottom - 12 * PX
        bracket = [(over.left, low), over[:2], (over.right, over.bottom), (over.right, low)]
        name = self.names("map_mlp")
        drawn: Drawable = [
            write(over, self.names("block", number=n + 1), size=Size.LARGE, bold=True),
            shapes.curve(bracket, "muted", 2),
            write(under, self.names("map_attention"), size=38, role="attended", bold=True),
            [
                write(
                    layout.tile(n, y).inset(8 * PX, 0), name, size=Size.NOTE, role="mlp", bold=True
                )
                for y in layout.lanes.values()
            ],
        ]
        return keyed(drawn, "block's names", n)


def _hop(layout: Layout, n: int, hop: Hop) -> Drawable:
    """Bold wires that gather some words in block `n`, and the fact that its MLP adds."""
    y, read, meet = layout.lanes[hop.end], layout.x(n + READ), layout.x(n + MEET)
    gathered = [
        shapes.curve(
            wires.sweep((read, layout.lanes[i]), (meet, y + RISE)), "attended", Stroke.BOLD
        )
        for i in hop.starts
    ]
    if not hop.fact:
        return gathered
    tile = layout.tile(n, y).inset(-2 * PX)
    start, end = layout.x(n + SECOND_SUM) + PLUS, layout.x(n + 1 + READ)
    over = Box(start + 8 * PX, y + 8 * PX, end, y + 96 * PX)
    concluded = [
        [wires.framed(tile, None, "mlp", width=Stroke.NORMAL)],
        shapes.curve([(start, y), (end, y)], "mlp", Stroke.BOLD),
        write(over, hop.fact, size=52, role="mlp", bold=True, lines=3),
    ]
    return [gathered, InTurn(concluded)]
