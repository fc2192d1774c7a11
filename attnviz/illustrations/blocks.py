"""A row of blocks, with every word's stream running through all of them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from attnviz.illustrations.vectors import largest, small_bars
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
from attnviz.stage.figures import Figure
from attnviz.stage.figures.block_map import MOST_DWARFED
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

BLOCKS = 3  # how many blocks there is room for
MOST_WORDS = 6
RISE = 34 * PX  # how far a branch runs above its stream


class Hop(NamedTuple):
    """A `fact` that a block finds for the word at `end`, by reading the word at `start`."""

    start: int
    end: int
    fact: Content


@dataclass(frozen=True, eq=False)
class Blocks(Figure[Drawable]):
    """The first `count` blocks of a model, with a stream through them for each word.

    `vectors` are drawn as bars before the first block and after it. Each block may have one of the
    `hops` drawn through it, and one of the `notes` under it.
    """

    words: Axis
    names: Callable[..., Rich]
    count: int = BLOCKS
    _: KW_ONLY
    vectors: Sequence[Table] = ()
    seen: int = 2  # how many of the vectors are drawn
    hops: Sequence[Hop] = ()
    notes: Sequence[Content] = ()

    def draw(self, box: Box) -> Drawable:
        top, body, foot = box.rows(0.9, 6.4, 1.2, gap=Gap.TIGHT)
        widths = (1.4, 0.8, 1.7, 1.1, 1.7, 1.1, 1.7, 0.3)
        margin, *places = body.columns(*widths, gap=Gap.TIGHT)
        vector_places, blocks = places[::2], places[1::2]
        slots = self.words.slots(MOST_WORDS)
        rows = margin.inset(0, Gap.TIGHT).rows(*[1] * len(slots), gap=0)
        lanes = {i: rows[slots.index(i)] for i in shown(slots)}
        gaps = (row for row, i in zip(rows, slots, strict=True) if i is None)
        drawn: list[Drawable] = [ellipsis(row, Size.LARGE, down=True) for row in gaps]
        for i, lane in lanes.items():
            role = "focus" if i == self.words.followed else "ink"
            ends = [(vector_places[0].left, lane.y), (vector_places[self.count].right, lane.y)]
            stream = shapes.curve(ends, role if role == "focus" else "faint", 4)
            drawn += [write(lane, self.words.name(i), size=52, role=role, align="right")]
            drawn += [keyed(stream, "stream", self.words.length - i)]
            for table, vector_place in zip(self.vectors[: self.seen], vector_places, strict=False):
                place = Box.at(vector_place.x, lane.y, 96 * PX, min(1.05 * lane.height, 1.2))
                reach = min(largest(*self.vectors), MOST_DWARFED * largest(table))
                drawn += [small_bars(place, table.across(i), reach, role)]
        for table, vector_place in zip(self.vectors[: self.seen], vector_places, strict=False):
            drawn += [write(_column_of(vector_place, top), table.name, size=Size.LARGE)]
        drawn += [InTurn(self._block(n, blocks[n], top, foot, lanes) for n in range(self.count))]
        for hop, block, before, after in zip(
            self.hops, blocks, vector_places, vector_places[1:], strict=False
        ):
            drawn += [_hop(hop, block, before, after, lanes)]
        for note, block in zip(self.notes, blocks, strict=False):
            drawn += [write(_column_of(block, foot).inset(-0.5, 0), note, size=Size.BODY, lines=2)]
        return drawn

    def _block(self, n: int, box: Box, top: Box, foot: Box, lanes: dict[int, Box]) -> Drawable:
        """Draw one block: a band of attention across all the streams, and an MLP beside each."""
        band, first_sum, tiles, second_sum = _parts(box)
        name = self.names("block", number=n + 1)
        frame: Drawable = [
            shapes.outline(box, "muted", 2),
            write(_column_of(box, top), name, size=Size.LARGE, bold=True),
            _framed(band, "attended", shapes.Layer.CELL),
        ]
        branches = []
        for row, lane in enumerate(reversed(lanes.values())):
            high = lane.y + RISE
            tile = _framed(Box.at(tiles.x, high, tiles.width - 28 * PX, 36 * PX), "mlp")
            fork = [(tiles.left, lane.y), (tiles.left, high), (tiles.x, high)]
            ways = [
                _added((band.right, high), (first_sum.x, lane.y), "attended"),
                shapes.curve(fork, "mlp", 3),
                _added((tiles.x, high), (second_sum.x, lane.y), "mlp"),
            ]
            branches.append([keyed(tile, "mlp", n, row), keyed(ways, "branches", n, row)])
        left, right = box.inset(0.1).columns(1.7, 1, gap=0.3)
        under = foot.rows(1, 1)[0]
        labels = [
            write(
                _column_of(place, under).inset(-0.14, 0),
                self.names(label),
                size=Size.BODY,
                role=role,
            )
            for place, label, role in (
                (left, "map_attention", "attended"),
                (right, "map_mlp", "mlp"),
            )
        ]
        return [keyed(frame, "block", n), branches, labels if self.vectors else None]


def _parts(block: Box) -> list[Box]:
    """Divide a block into its attention, the first plus sign, its MLP and the second plus sign."""
    return block.inset(0.1).columns(2, 1.1, 2.3, 0.8, gap=6 * PX)


def _added(start: tuple[float, float], join: tuple[float, float], role: str) -> Drawable:
    """A branch that runs level and then drops to a plus sign on the stream."""
    centre, arms = np.array([*join, 0]), 8 * PX * np.eye(3)[:2]
    return [
        shapes.curve([start, (join[0], start[1]), join], role, 3),
        [shapes.disc(centre, role, 16), shapes.disc(centre, "background", 13)],
        shapes.segments([*centre - arms], [*centre + arms], "ink", 3, shapes.Layer.TEXT),
    ]


def _column_of(across: Box, band: Box) -> Box:
    """The part of a horizontal band that lies over or under another box."""
    return band._replace(left=across.left, right=across.right)


def _framed(box: Box, role: str, layer: shapes.Layer = shapes.Layer.MARK) -> Drawable:
    points = shapes.rounded_points(box, 12 * PX)
    return shapes.Shape(points, fill=tint(role, 0.16), stroke=role, layer=layer)


def _hop(hop: Hop, block: Box, before: Box, after: Box, lanes: dict[int, Box]) -> Drawable:
    band, start, end = _parts(block)[0], lanes[hop.start].y, lanes[hop.end].y
    ease = (1 - np.cos(np.linspace(0, np.pi, 24))) / 2
    bend = np.column_stack([np.linspace(band.left, band.right, 24), start + (end - start) * ease])
    way = shapes.curve([(before.x, start), *bend, (after.x, end)], "attended", Stroke.HEAVY)
    over = Box.at(after.x, end + 0.45, after.width + Gap.TIGHT, 0.6)
    arrival = [
        shapes.disc(np.array([after.x, end, 0]), "attended", 18),
        write(over, hop.fact, size=52, role="attended", bold=True),
    ]
    return InTurn([way, arrival])
