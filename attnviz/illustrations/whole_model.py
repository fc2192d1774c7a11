"""A real model from end to end: a residual stream for each token, through all of its blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.lesson.measured.inspection import Inspection, Sizes
from attnviz.notation.axes import Axis, Slots
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.tables.depth import strongest_looks
from attnviz.tables.prompt import answer_role

CHIP, CHIPS = 200 * PX, 220 * PX  # the widths of the answer, and of the column of tokens
NUMBERS = 56 * PX  # the height of the row of the blocks' numbers
SLANT = 34 * PX  # how much higher the far edge of a block's pane is than its near edge
ATTENTION, MLP = "weight", "mlp"  # the colours of a block's two parts
MOST_LINES = 10
THREADS = (0.15, 0.3, 0.5, 0.8)  # the weights from which a thread has each of its strengths


class BlockPlaces(NamedTuple):
    """Where the parts of one block stand. Their widths are in proportion to their parameters."""

    start: float  # where a thread leaves its stream, a little before the attention
    attention: Box
    mlp: Box

    @classmethod
    def within(cls, box: Box, sizes: Sizes) -> "BlockPlaces":
        parts = box._replace(left=box.left + 0.42 * box.width)
        shares = sizes.attention_parameters, sizes.mlp_parameters
        return cls(box.left, *parts.columns(*shares, gap=0.04 * box.width))


def block_numbers(xs: Sequence[float], y: float) -> Drawable:
    """Each block's number under its middle, or every few blocks' where there are many."""
    every = int(np.ceil(56 * PX / (xs[1] - xs[0]))) if len(xs) > 1 else 1
    return [
        keyed(write(Box.at(xs[n - 1], y, 0.5, NUMBERS), n, size=34), "block", n)
        for n in range(every, len(xs) + 1, every)
    ]


def thread(block: BlockPlaces, source: float, target: float) -> Array:
    """A curve from the stream at one height to the stream at another, as Bézier points."""
    start, end = block.start, block.attention.right
    middle = (start + end) / 2
    return np.array(
        [(start, source, 0), (middle, source, 0), (middle, target, 0), (end, target, 0)]
    )


def pane(box: Box, strength: float) -> shapes.Shape:
    """A block as a pane of glass, seen from an angle."""
    corners = [
        (box.left, box.bottom),
        (box.right, box.bottom + SLANT),
        (box.right, box.top),
        (box.left, box.top - SLANT),
    ]
    return shapes.Shape(
        shapes.polygon_points(corners),
        fill=ATTENTION,
        opacity=0.09 * strength,
        stroke=tint(ATTENTION, 0.4 * strength),
        width=1.5,
        layer=shapes.Layer.PANEL,
    )


def _networks(places: Box, lanes: Sequence[Box], strength: float) -> Drawable:
    """An MLP on each stream: wires fan out to a column of neurons, and gather into it again."""
    height = min(0.56 * lanes[0].height, 0.62 * places.width)
    offsets, size = np.linspace(-height / 2, height / 2, 4), min(1, places.width)
    neurons = [(places.x, lane.y + offset) for lane in lanes for offset in offsets]
    ends = [(x, lane.y) for x in (places.left, places.right) for lane in lanes for _ in offsets]
    return [
        shapes.segments(ends, neurons * 2, tint(MLP, 0.55 * strength), 1 + 1.2 * size),
        shapes.many_dots(neurons, tint(MLP, strength), 2 + 8 * size),
    ]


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
    """A stream for each token at `places`, through all the blocks.

    In each block, threads between the streams show the strongest of the `looks` [blocks, n, n], and
    then each stream has its MLP. A `close_up` shows only the first block. A `dimmed` model is the
    backdrop for a route that is lit on it, and keeps room for the `answer`.
    """

    chips: TokenChips
    places: Slots
    sizes: Sizes
    looks: Array
    close_up: bool = False
    dimmed: bool = False

    @classmethod
    def of(cls, inspection: Inspection) -> Self:
        last, copied = len(inspection.tokens) - 1, inspection.copied
        kept = [copied - 1, copied] if copied else [0]
        places = Axis.of_words(inspection.tokens, last, kept).slots(MOST_LINES)
        chips = TokenChips.of(inspection, inspection.answer.token)
        chips = replace(chips, roles={**chips.roles, last + 1: answer_role(inspection)})
        return cls(chips, places, inspection.sizes, strongest_looks(inspection))

    def draw(self, box: Box) -> DrawnWholeModel:
        body = box._replace(bottom=box.bottom + NUMBERS, right=box.right - CHIP * self.dimmed)
        body = body.shrunk_to(height=len(self.places) * 130 * PX)
        rows = body.inset(0, SLANT / 2).rows(*[1] * len(self.places), gap=8 * PX)
        lanes = {i: row for i, row in zip(self.places, rows, strict=True) if i is not None}
        middle = body._replace(left=body.left + CHIPS + 0.3, right=body.right - 0.3)
        columns = middle.columns(*[1] * (1 if self.close_up else self.sizes.blocks), gap=0.06)
        blocks = [BlockPlaces.within(it.shrunk_to(width=8.5), self.sizes) for it in columns]
        streams = [self._token(place, row) for place, row in zip(self.places, rows, strict=True)]
        parts = [self._block(number, it, lanes) for number, it in enumerate(blocks, 1)]
        middles = [(it.attention.left + it.mlp.right) / 2 for it in blocks]
        numbers = None if self.close_up else block_numbers(middles, body.bottom - NUMBERS / 2)
        ys, ends = {i: row.y for i, row in lanes.items()}, (body.left + CHIPS, body.right)
        return DrawnWholeModel([streams, InTurn(parts), numbers], parts, box, ends, ys, blocks)

    def _token(self, place: int | None, row: Box) -> Drawable:
        """A token's chip, and its stream."""
        chip = row._replace(right=row.left + CHIPS).shrunk_to(height=62 * PX)
        if place is None:
            return write(chip, "⋮", size=34)
        is_bold = self.chips.roles.get(place) == LAST and not self.dimmed
        paint = LAST if is_bold else tint("muted", 0.25 if self.dimmed else 0.55)
        line = shapes.line((chip.right, row.y), (row.right, row.y), paint, 5 if is_bold else 2)
        stream = glowing(line) if is_bold else [line]
        return [self.chips.draw_chip(place, chip, 40), keyed(stream[::-1], "stream", place)]

    def _block(self, number: int, places: BlockPlaces, lanes: dict[int, Box]) -> list[Drawable]:
        strength = 0.5 if self.dimmed else 1
        outline = places.mlp._replace(left=places.attention.left)
        glass = keyed(pane(outline, 0.3 + 0.7 * strength), "pane", number)
        mlps = keyed(_networks(places.mlp, [*lanes.values()], 0.9 * strength), "mlps", number)
        return [[None if self.close_up else glass, self._threads(number, places, lanes)], mlps]

    def _threads(self, number: int, places: BlockPlaces, lanes: dict[int, Box]) -> Drawable:
        """For speed, all the threads of one strength are a single shape."""
        levels, drawn = np.digitize(self.looks[number - 1], THREADS), []
        for level in range(1, len(THREADS) + 1):
            pairs = [(i, j) for i in lanes for j in lanes if j < i and levels[i, j] == level]
            if threads := [thread(places, lanes[j].y, lanes[i].y) for i, j in pairs]:
                share = level / len(THREADS)
                shape = shapes.Shape(
                    np.vstack(threads),
                    stroke=ATTENTION,
                    width=(0.8 + 3.8 * share) * (1.8 if self.close_up else 1),
                    line_opacity=share * (0.3 if self.dimmed else 1),
                )
                drawn.append(keyed(shape, "threads", number, level))
        return drawn

    def first(self, role: str, name: Content) -> Part:
        """The first block's ATTENTION or its MLP, with a name under it."""

        def draw(it: DrawnWholeModel) -> Drawable:
            (attention, mlps), places = it.parts[0], it.blocks[0]
            part, x = (mlps, places.mlp.x) if role == MLP else (attention, places.start + 1.4)
            under = Box.at(x, places.mlp.bottom - NUMBERS / 2, 2 if role == MLP else 7, NUMBERS)
            return [part, write(under, name, size=44, role=role)]

        return self.part(draw)

    def vectors(self, way: float) -> Part:
        """A dot on each stream, which goes from its token to the far end as `way` goes to 1."""

        def draw(drawn: DrawnWholeModel) -> Drawable:
            x, dots = (
                float(np.interp(way, (0, 1), np.add(drawn.ends, (0.25, -0.15)))),
                list[Drawable](),
            )
            for place, y in drawn.ys.items():
                role = self.chips.roles.get(place, "ink")
                dot = keyed(shapes.disc(np.array([x, y, 0]), role, 10), "vector", place)
                dots.append([shapes.glow(dot, role), dot])
            return dots

        return self.part(draw)

    def last_stream(self) -> Part:
        """The last token's stream, lit from end to end."""

        def draw(it: DrawnWholeModel) -> Drawable:
            points = [(x, min(it.ys.values())) for x in it.ends]
            return glowing(shapes.curve(points, LAST, Stroke.BOLD))

        return self.part(draw)

    def answer(self) -> Part:
        """The model's guess, at the far end of the last stream."""

        def draw(drawn: DrawnWholeModel) -> Drawable:
            spot = Box.at(drawn.box.right - CHIP / 2, min(drawn.ys.values()), CHIP, 84 * PX)
            return self.chips.draw_chip(len(self.chips.tokens) - 1, spot, 56)

        return self.part(draw)
