"""A real model from end to end: a residual stream for each token, through all of its blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.embeddings import vector_column
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.lesson.measured.inspection import STRONG, Inspection, Sizes
from attnviz.notation.axes import Axis, Slots
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.tables.depth import strongest_looks
from attnviz.tables.prompt import adds_position

CHIP, CHIPS = 200 * PX, 240 * PX  # the widths of the answer, and of the column of tokens
EMBEDDINGS = 170 * PX  # the width of the column of embeddings
NUMBERS = 56 * PX  # the height of the row of the blocks' numbers
ATTENTION, MLP = "weight", "mlp"  # the colours of a block's two parts
MOST_LINES = 10
CELLS = 5  # how many of an embedding's numbers are drawn
THREADS = (STRONG, 0.5, 0.8)  # the weights from which a thread is faint, clear and bright
HALO = (0.12, 34), (0.3, 20)  # the strengths and widths of the lines behind a lit route


class BlockPlaces(NamedTuple):
    """Where the parts of one block stand. Their widths are in proportion to their parameters."""

    start: float  # where a thread leaves its stream, a little before the attention
    attention: Box
    mlp: Box

    @classmethod
    def within(cls, box: Box, sizes: Sizes) -> "BlockPlaces":
        parts = box._replace(left=box.left + 0.3 * box.width)
        shares = sizes.attention_parameters, sizes.mlp_parameters
        return cls(box.left + 0.02 * box.width, *parts.columns(*shares, gap=0.07 * box.width))


def part_tile(box: Box, role: str, strength: float) -> shapes.Shape:
    """An attention or an MLP as an outlined box. At a `strength` of 1 it is fully lit."""
    corners = shapes.rounded_points(box, 7 * PX)
    fill, edge = tint(role, 0.9 if strength == 1 else 0.07), tint(role, strength)
    layer = shapes.Layer.MARK if role == MLP else shapes.Layer.CELL
    return shapes.Shape(corners, fill=fill, stroke=edge, width=3, layer=layer)


def block_numbers(xs: Sequence[float], y: float) -> Drawable:
    """Each block's number under its middle, or every few blocks' where there are many."""
    every = int(np.ceil(56 * PX / (xs[1] - xs[0]))) if len(xs) > 1 else 1
    return [
        keyed(write(Box.at(xs[n - 1], y, 0.5, NUMBERS), n, size=34), "block", n)
        for n in range(every, len(xs) + 1, every)
    ]


def _thread(block: BlockPlaces, source: float, target: float) -> Array:
    """A curve from the stream at one height to the stream at another, as Bézier points."""
    start, end = block.start, block.attention.right
    middle = (start + end) / 2
    return np.array(
        [(start, source, 0), (middle, source, 0), (middle, target, 0), (end, target, 0)]
    )


def _plus(box: Box) -> Drawable:
    """A plus sign in a circle, where something is added to a stream."""
    arms, layer = box.inset(box.width / 4), shapes.Layer.MARK
    starts, ends = (
        [(arms.left, box.y), (box.x, arms.top)],
        [(arms.right, box.y), (box.x, arms.bottom)],
    )
    circle = shapes.rounded_points(box, box.width)
    return [
        shapes.Shape(circle, fill="background", stroke="muted", layer=layer),
        shapes.segments(starts, ends, "ink", 2, layer),
    ]


def _network(box: Box) -> Drawable:
    """An MLP: wires fan out from the stream to a column of neurons, and gather into it again."""
    box = box.shrunk_to(height=0.8 * box.width)
    neurons = [np.array([box.x, y, 0]) for y in np.linspace(box.bottom, box.top, 4)]
    ends = [np.array([x, box.y, 0]) for x in (box.left, box.right) for _ in neurons]
    wires = shapes.segments(ends, neurons * 2, tint(MLP, 0.8), 2.5, shapes.Layer.MARK)
    return [wires, [shapes.disc(it, MLP, 5) for it in neurons]]


def _distant_network(box: Box, strength: float) -> Drawable:
    """An MLP from too far away to see its wires."""
    box = box.shrunk_to(0.62 * box.width, 16 * PX)
    return shapes.tile(box, tint(MLP, 0.8 * strength), shapes.Layer.MARK, radius=6)


@dataclass(frozen=True)
class DrawnWholeModel:
    things: Drawable
    parts: list[list[Drawable]]  # each block's attention, and its MLPs
    box: Box
    ends: tuple[float, float]  # of the streams
    ys: dict[int, float]  # the height of each token's stream
    blocks: list[BlockPlaces]

    def __iter__(self) -> Iterator[Drawable]:
        yield self.things


@dataclass(frozen=True, eq=False)
class WholeModel(Figure[DrawnWholeModel]):
    """A stream for each token at `places`, from its embedding through all the blocks.

    In each block, attention is one band across all the streams and the MLP is a small mark on each.
    Threads show the strongest of the `looks` [blocks, n, n]. `start_name` is under the embeddings.

    A `close_up` shows only the first block. A `dimmed` model is the backdrop for a stream that is
    lit on it, and keeps room for an `answer`.
    """

    chips: TokenChips
    places: Slots
    sizes: Sizes
    looks: Array
    embeddings: Array  # a few numbers for each token, as shares of the largest
    adds_position: bool
    start_name: Content
    close_up: bool = False
    dimmed: bool = False

    @classmethod
    def of(cls, inspection: Inspection, start_name: Content) -> Self:
        last, copied = len(inspection.tokens) - 1, inspection.copied
        kept = [copied - 1, copied] if copied else [0]
        places = Axis.of_words(inspection.tokens, last, kept).slots(MOST_LINES)
        chips = TokenChips.of(inspection, inspection.answer.token)
        numbers = np.array(inspection.embeddings)[:, :CELLS]
        shares, looks = numbers / (np.abs(numbers).max() or 1), strongest_looks(inspection)
        return cls(
            chips, places, inspection.sizes, looks, shares, adds_position(inspection), start_name
        )

    def draw(self, box: Box) -> DrawnWholeModel:
        body = box._replace(bottom=box.bottom + NUMBERS, right=box.right - CHIP * self.dimmed)
        body = body.shrunk_to(height=len(self.places) * 130 * PX)
        rows = body.rows(*[1] * len(self.places), gap=8 * PX)
        lanes = {i: row for i, row in zip(self.places, rows, strict=True) if i is not None}
        start = body._replace(left=body.left + CHIPS, right=body.left + CHIPS + EMBEDDINGS)
        middle = body._replace(left=start.right, right=body.right - 0.3)
        columns = middle.columns(*[1] * (1 if self.close_up else self.sizes.blocks), gap=0)
        blocks = [BlockPlaces.within(it.shrunk_to(width=7.5), self.sizes) for it in columns]
        under = Box.at(start.x, body.bottom - NUMBERS / 2, 2.2, NUMBERS)
        streams: list[Drawable] = [
            [
                self._token(place, row, start.x)
                for place, row in zip(self.places, rows, strict=True)
            ],
            write(under._replace(left=box.left, right=start.right - 0.3), self.start_name, size=32),
        ]
        parts = [self._block(number, it, lanes) for number, it in enumerate(blocks, 1)]
        middles = [(it.attention.left + it.mlp.right) / 2 for it in blocks]
        numbers = None if self.close_up else block_numbers(middles, under.y)
        ys = {i: row.y for i, row in lanes.items()}
        things: list[Drawable] = [streams, InTurn(parts), numbers]
        return DrawnWholeModel(things, parts, box, (start.x, body.right - 0.1), ys, blocks)

    def _token(self, place: int | None, row: Box, x: float) -> Drawable:
        """A token's chip, its embedding at `x`, and its stream."""
        chip = row._replace(right=row.left + CHIPS).shrunk_to(height=60 * PX)
        if place is None:
            return write(chip, "⋮", size=34)
        role = self.chips.roles.get(place, "ink")
        is_bold = role == LAST and not self.dimmed
        paint = role if is_bold else tint("muted", 0.3 if self.dimmed else 0.85)
        line = shapes.line((chip.right, row.y), (row.right, row.y), paint, 5 if is_bold else 2.5)
        cells = Box.at(x - 0.2, row.y, 54 * PX, 0.86 * row.height)
        return [
            self.chips.draw_chip(place, chip, 36),
            keyed(line, "stream", place),
            shapes.tile(cells, "background", shapes.Layer.MARK),
            vector_column(self.embeddings[place], cells, role),
            _plus(Box.at(x + 0.36, row.y, 30 * PX, 30 * PX)) if self.adds_position else None,
        ]

    def _block(self, number: int, places: BlockPlaces, lanes: dict[int, Box]) -> list[Drawable]:
        strength = 0.4 if self.dimmed else 1
        band = shapes.tile(places.attention, tint(ATTENTION, 0.24 * strength), shapes.Layer.PANEL)
        threads = None if self.dimmed else self._threads(number, places, lanes)
        mlps: list[Drawable] = []
        for place, row in lanes.items():
            cell = Box.at(places.mlp.x, row.y, places.mlp.width, 0.58 * row.height)
            mlp = _network(cell) if self.close_up else _distant_network(cell, strength)
            mlps.append(keyed(mlp, "mlp", number, place))
        return [[keyed(band, "attention", number), threads], mlps]

    def _threads(self, number: int, places: BlockPlaces, lanes: dict[int, Box]) -> Drawable:
        """For speed, all the threads of one brightness are a single shape."""
        levels, drawn = np.digitize(self.looks[number - 1], THREADS), []
        for level in range(1, len(THREADS) + 1):
            pairs = [(i, j) for i in lanes for j in lanes if j < i and levels[i, j] == level]
            if threads := [_thread(places, lanes[j].y, lanes[i].y) for i, j in pairs]:
                width = (0.9 + 1.3 * level) * (1.5 if self.close_up else 1)
                paint = tint(ATTENTION, 0.55 + 0.15 * level)
                shape = shapes.Shape(np.vstack(threads), stroke=paint, width=width)
                drawn.append(keyed(shape, "threads", number, level))
        return drawn

    def first(self, role: str, name: Content) -> Part:
        """The first block's ATTENTION or its MLP, with a name under it."""

        def draw(it: DrawnWholeModel) -> Drawable:
            (attention, mlps), places = it.parts[0], it.blocks[0]
            part, box = (mlps, places.mlp) if role == MLP else (attention, places.attention)
            under = Box.at(box.x, box.bottom - NUMBERS / 2, 2.2, NUMBERS)
            return [part, write(under, name, size=44, role=role)]

        return self.part(draw)

    def vectors(self, way: float) -> Part:
        """A dot on each stream, which goes from its embedding to the far end as `way` goes to 1."""

        def draw(drawn: DrawnWholeModel) -> Drawable:
            x = float(np.interp(way, (0, 1), drawn.ends))
            return [
                shapes.disc(np.array([x, y, 0]), self.chips.roles.get(place, "ink"), 11)
                for place, y in drawn.ys.items()
            ]

        return self.part(draw)

    def last_stream(self) -> Part:
        """The last token's stream, lit from end to end."""

        def draw(it: DrawnWholeModel) -> Drawable:
            return lit_line(np.array([(x, min(it.ys.values()), 0) for x in it.ends]), LAST)

        return self.part(draw)

    def answer(self, place: int) -> Part:
        """The chip of the token at this place, at the far end of the last stream."""

        def draw(drawn: DrawnWholeModel) -> Drawable:
            spot = Box.at(drawn.box.right - CHIP / 2, min(drawn.ys.values()), CHIP, 84 * PX)
            return self.chips.draw_chip(place, spot, 56)

        return self.part(draw)


def lit_line(points: Array, role: str) -> Drawable:
    """A bright line through these points, with a halo."""
    lines = [shapes.curve(points, tint(role, it), width) for it, width in (*HALO, (1, Stroke.BOLD))]
    return [it.set_z_index(shapes.Layer.MARK + 0.1 * step) for step, it in enumerate(lines, 1)]
