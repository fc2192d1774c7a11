"""A row of blocks, with every word's stream running through all of them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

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
from attnviz.stage.figures import Figure
from attnviz.stage.figures.block_map import MOST_DWARFED, standing_bars
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

BLOCKS = 3
MOST_WORDS = 6
RISE = 44 * PX  # how far a branch runs above its stream
HEADING = 64 * PX  # the height of the name in attention's band


class Hop(NamedTuple):
    """A block's attention brings the words at `starts` to the one at `end`.

    If there is a `fact`, that word's MLP has concluded it.
    """

    starts: Sequence[int]
    end: int
    fact: Content = ""


@dataclass(frozen=True, eq=False)
class Blocks(Figure[Drawable]):
    """The first `count` blocks of a model, with a stream through them for each word.

    `vectors` are drawn as bars before the first block and after it. Each block may have one of the
    `hops` drawn through it.
    """

    words: Axis
    names: Callable[..., Rich]
    count: int = BLOCKS
    _: KW_ONLY
    vectors: Sequence[Table] = ()
    hops: Sequence[Hop] = ()

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(width=4 + 5.2 * self.count)
        top, body = box.rows(0.7, 7, gap=Gap.TIGHT)
        between = 0.75 if self.vectors else 0.3 if self.count >= BLOCKS else 1.1
        widths = (1.05, 0.75 if self.vectors else 0.2, *[2.5, between] * self.count)
        margin, *places = body.columns(*widths, gap=Gap.TIGHT)
        vector_places, blocks = places[::2], places[1::2]
        slots = self.words.slots(MOST_WORDS)
        rows = margin._replace(top=margin.top - HEADING).rows(*[1] * len(slots), gap=0)
        lanes = {i: rows[slots.index(i)] for i in shown(slots)}
        gaps = (row for row, i in zip(rows, slots, strict=True) if i is None)
        drawn: list[Drawable] = [ellipsis(row, Size.LARGE, down=True) for row in gaps]
        for i, lane in lanes.items():
            role = "focus" if i == self.words.followed else "ink"
            ends = [(vector_places[0].left, lane.y), (body.right, lane.y)]
            stream = shapes.curve(ends, role if role == "focus" else "muted", 4)
            drawn += [write(lane, self.words.name(i), size=52, role=role, align="right")]
            drawn += [keyed(stream, "map stream", i)]
            for table, vector_place in zip(self.vectors, vector_places, strict=False):
                place = Box.at(vector_place.x, lane.y, 84 * PX, min(0.9 * lane.height, 1.2))
                reach = min(largest(*self.vectors), MOST_DWARFED * largest(table))
                drawn += [standing_bars(place, table.across(i), reach, role)]
        for table, vector_place in zip(self.vectors, vector_places, strict=False):
            drawn += [write(_column_of(vector_place, top), table.name, size=Size.LARGE)]
        drawn += [InTurn(self._block(n, blocks[n], top, lanes) for n in range(self.count))]
        for n, hop in enumerate(self.hops):
            drawn += [self._hop(hop, blocks[n], vector_places[n : n + 2], lanes)]
        return drawn

    def _block(self, n: int, box: Box, top: Box, lanes: dict[int, Box]) -> Drawable:
        """Draw one block: a band of attention across all the streams, and an MLP beside each."""
        band, first_sum, tiles, second_sum = _parts(box)
        heading = band._replace(bottom=band.top - HEADING).inset(0.07 * band.width, 0)
        frame: Drawable = [
            shapes.outline(box, "muted", 2),
            write(_column_of(box, top), self.names("block", number=n + 1), size=44, bold=True),
            _framed(band, "attended", shapes.Layer.CELL),
            write(heading, self.names("map_attention"), size=Size.BODY, role="attended", bold=True),
        ]
        branches = []
        for row, lane in enumerate(reversed(lanes.values())):
            high = lane.y + RISE
            fork = [(tiles.left, lane.y), (tiles.left, high), (tiles.x, high)]
            ways = [
                _added((band.right, high), (first_sum.x, lane.y), "attended"),
                shapes.curve(fork, "mlp", 3),
                _added((tiles.x, high), (second_sum.x, lane.y), "mlp"),
            ]
            tile = self._mlp(tiles, lane)
            branches.append([keyed(tile, "mlp", n, row), keyed(ways, "branches", n, row)])
        return [keyed(frame, "block", n), branches]

    def _mlp(self, tiles: Box, lane: Box, *, lit: bool = False) -> Drawable:
        place = Box.at(tiles.x + 4 * PX, lane.y + RISE, tiles.width - 24 * PX, 46 * PX)
        name = self.names("map_mlp")
        if not lit:
            return [
                _framed(place, "mlp"),
                write(place, name, size=Size.NOTE, role="mlp", bold=True),
            ]
        return shapes.Shape(
            shapes.rounded_points(place.inset(-3 * PX), 14 * PX),
            stroke="mlp",
            width=Stroke.BOLD,
            layer=shapes.Layer.MARK,
        )

    def _hop(self, hop: Hop, block: Box, sides: Sequence[Box], lanes: dict[int, Box]) -> Drawable:
        (band, first_sum, tiles, second_sum), (before, after) = _parts(block), sides
        end = lanes[hop.end].y
        ease, xs = (
            (1 - np.cos(np.linspace(0, np.pi, 24))) / 2,
            np.linspace(band.left, band.right, 24),
        )
        gathered = [
            shapes.curve(
                [
                    (before.x, start),
                    *np.column_stack([xs, start + (end + RISE - start) * ease]),
                    (first_sum.x, end + RISE),
                    (first_sum.x, end),
                ],
                "attended",
                Stroke.BOLD,
            )
            for start in (lanes[i].y for i in hop.starts)
        ]
        if not hop.fact:
            return gathered
        corners = [(first_sum.x, end), (tiles.left, end), (tiles.left, end + RISE)]
        corners += [(second_sum.x, end + RISE), (second_sum.x, end), (after.x, end)]
        over = Box.at(after.x, end + 0.5, after.width + Gap.TIGHT, 0.7)
        arrival = [
            shapes.disc(np.array([after.x, end, 0]), "mlp", 16),
            write(over, hop.fact, size=52, role="mlp", bold=True, lines=2),
        ]
        way = shapes.curve(corners, "mlp", Stroke.BOLD)
        return [gathered, InTurn([way, self._mlp(tiles, lanes[hop.end], lit=True), arrival])]


def _parts(block: Box) -> list[Box]:
    """Divide a block into its attention, the first plus sign, its MLP and the second plus sign."""
    return block.inset(0.1).columns(3.3, 0.9, 2.4, 0.8, gap=6 * PX)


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
