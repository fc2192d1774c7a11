"""The last token's stream through a real model's blocks, and what is read from it on the way."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.embeddings import vector_column
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.illustrations.whole_model import (
    ATTENTION,
    CHIP,
    MLP,
    NUMBERS,
    BlockPlaces,
    block_numbers,
    part_tile,
)
from attnviz.lesson.measured.inspection import Sizes
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Table, keyed, shapes, write
from attnviz.stage.claims import Stands, claim
from attnviz.stage.figures import Chance, Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.text.text import Align
from attnviz.tables.prompt import in_per_cent

DIAL = 330  # the width of a dial that shows a chance, in pixels
STRIP = 84 * PX  # the height of the row of blocks
CELLS = 12  # how many cells stand for a vector
CHANCES = (0, "0%"), (0.5, "50%"), (1, "100%")


def _spot(x: float, y: float) -> Array:
    return np.array([x, y, 0.0])


def _vector(box: Box, role: str, seed: int) -> Drawable:
    """A vector whose numbers are made up. Two with the same seed are alike."""
    return vector_column(np.random.RandomState(seed).uniform(-1, 1, CELLS), box, role)


@dataclass(frozen=True)
class DrawnStream:
    things: Drawable
    xs: list[float]  # along the stream, after each number of blocks
    y: float  # of the stream
    box: Box  # the room above it

    def __iter__(self) -> Iterator[Drawable]:
        yield self.things


@dataclass(frozen=True, eq=False)
class Stream(Figure[DrawnStream]):
    """The last token's line through the blocks, with room above it for what is read from it.

    The blocks in `lit`, which count from 1, stand out.
    """

    chips: TokenChips
    sizes: Sizes
    lit: Collection[int] = ()

    def draw(self, box: Box) -> DrawnStream:
        last, y = len(self.chips.tokens) - 1, box.bottom + NUMBERS + STRIP / 2
        start, end = box.left + CHIP + 0.3, box.right - DIAL / 2 * PX
        xs = np.linspace(start, end, self.sizes.blocks + 1).tolist()
        things: list[Drawable] = [
            self.chips.draw_chip(last, Box.at(box.left + CHIP / 2, y, CHIP, STRIP), 52),
            keyed(shapes.line((box.left + CHIP, y), (end, y), LAST, Stroke.NORMAL), "stream", last),
        ]
        middles = []
        for n in range(1, len(xs)):
            width, strength = xs[n] - xs[n - 1], 1 if n in self.lit else 0.7
            block = Box.at(xs[n] - 0.62 * width, y, min(width, 2), STRIP)
            _, across, each = BlockPlaces.within(block, self.sizes)
            mlp = part_tile(each.shrunk_to(height=0.45 * STRIP), MLP, strength)
            things += [keyed(part_tile(across, ATTENTION, strength), "attention", n)]
            things += [keyed(mlp, "mlp", n, last)]
            middles.append((across.left + each.right) / 2)
        things += [block_numbers(middles, box.bottom + NUMBERS / 2)]
        return DrawnStream(things, xs, y, box._replace(bottom=y + STRIP / 2))

    def scoring(self, tokens: Sequence[Content], tokens_name: Content, arrow_name: Content) -> Part:
        """How the last dial is got: the final vector, times a vector for every token.

        A few `tokens` are drawn, of which the first scores highest.
        """

        def draw(drawn: DrawnStream) -> Drawable:
            room = Box.at(drawn.box.x, drawn.box.y + 0.2, drawn.box.width, DIAL * PX * 0.85)
            room = room._replace(left=room.left + 0.3, right=room.right - DIAL * PX - 0.15)
            own, sign, table, way = room.columns(0.75, 0.6, 6.4, 1.9, gap=0.12)
            *columns, more = table.columns(*[1] * len(tokens), 0.5, gap=0.1)
            low, end = drawn.box.bottom + 0.4, drawn.xs[-1]
            route = [(end, drawn.y), (end, low), (own.x, low), (own.x, own.bottom - 0.35)]
            tail, tip = _spot(*route[-1]), _spot(own.x, own.bottom - 0.06)
            over = Box.at(table.x, table.top + 0.95, table.width + 2.5, 0.55)
            return InTurn(
                [
                    shapes.curve(route, LAST, Stroke.NORMAL),
                    [shapes.arrow(tail, tip, LAST), _vector(own, LAST, 0)],
                    [write(sign, "·", size=104), write(over, tokens_name, size=44)],
                    [
                        [
                            _vector(it.shrunk_to(own.width), "ink", n)
                            for n, it in enumerate(columns)
                        ],
                        [
                            write(Box.at(it.x, it.top + 0.32, it.width, 0.5), name, size=44)
                            for it, name in zip(columns, tokens, strict=True)
                        ],
                        write(more, "…", size=64),
                    ],
                    [
                        shapes.arrow(_spot(way.left, way.y), _spot(way.right, way.y), "muted"),
                        write(Box.at(way.x, way.y + 0.42, way.width, 0.55), arrow_name, size=44),
                    ],
                ]
            )

        return self.part(draw)

    def tap(self, blocks: int) -> Part:
        """An arrow that takes the vector out of the stream after so many blocks, up to its dial."""

        def draw(drawn: DrawnStream) -> Drawable:
            foot, dial = _spot(drawn.xs[blocks], drawn.y), _dial_box(drawn, blocks)
            way = shapes.arrow(foot, _spot(dial.x, dial.bottom - 0.1), LAST, Stroke.NORMAL)
            return [shapes.disc(foot, LAST, 13), way]

        return self.part(draw)

    def reading(self, favourites: Table, blocks: int, role: str = "weight") -> Part:
        """A dial for the token that the vector would predict after so many blocks."""
        printed: Content = [in_per_cent(float(favourites.values[blocks, 0])), "%"]
        chance = Chance(favourites, blocks, size=DIAL, role=role, copy=blocks, printed=printed)
        return self.part(lambda drawn: chance.draw(_dial_box(drawn, blocks)))

    def axes(self, marks: Iterable[tuple[float, Content]] = CHANCES) -> Part:
        """A labelled horizontal line at each of these heights, which run from 0 to 1."""

        def draw(drawn: DrawnStream) -> Drawable:
            rules: list[Drawable] = []
            for chance, name in marks:
                y, left = _height(drawn, chance), drawn.xs[0]
                rules.append(shapes.line((left, y), (drawn.xs[-1], y), "rule"))
                place = Box.at(left - 1.25, y, 1.1, 0.5)
                rules.append(write(place, name, size=34, role="muted", align="right"))
            return rules

        return self.part(draw)

    def climb(self, chances: Table, blocks: range, role: str) -> Part:
        """A line graph of the chance after each of these numbers of blocks, drawn dot by dot."""

        def draw(drawn: DrawnStream) -> Drawable:
            zero = _height(drawn, 0)
            axis, steps = shapes.line((0, zero), (1, zero)), InTurn()
            spots = list(map(_spot, drawn.xs, (_height(drawn, it) for it in chances.values[:, 0])))
            for n in blocks:
                dot = tag(shapes.disc(spots[n], role, 11), entrance=growing(spots[n]))
                claim(dot, Stands(chances, n, axis, _height(drawn, 1) - zero))
                steps.append([_stretch(spots[n - 1 : n + 1], zero, role) if n else None, dot])
            return steps

        return self.part(draw)

    def amounts(self, chances: Table, words: Mapping[int, Content], role: str) -> Part:
        """Labels over the dots after these numbers of blocks. Empty `words` give the chance.

        A label moves to the left if it would touch that of a later block.
        """

        def draw(drawn: DrawnStream) -> Drawable:
            labels: list[Drawable] = []
            later: list[Box] = []
            for blocks in sorted(words, reverse=True):
                chance = float(chances.values[blocks, 0])
                rises_steeply = chances.values[blocks : blocks + 2].max() > chance + 0.25
                x = drawn.xs[blocks] - (0.9 if rises_steeply else 0.72) * (blocks > 0)
                place = Box.at(x, _height(drawn, chance) + 0.42, 1.6, 0.55)
                for other in later:
                    if place.overlaps(other):
                        place = Box.at(other.left - 0.9, place.y, place.width, place.height)
                align: Align = "right" if blocks else "center"
                number: Content = words[blocks] or [in_per_cent(chance), "%"]
                text = write(place, number, size=52, role=role, bold=True, align=align)
                later.append(Box.around(text).inset(-6 * PX))
                labels.append([shapes.tile(later[-1], "background", shapes.Layer.MARK), text])
            return labels[::-1]

        return self.part(draw)


def _stretch(ends: list[Array], zero: float, role: str) -> Drawable:
    """One step of a line graph, with the area under it shaded."""
    corners = [*ends, *(_spot(it[0], zero) for it in ends[::-1])]
    area = shapes.polygon_points(corners)
    shade = shapes.Shape(area, fill=role, opacity=0.13, layer=shapes.Layer.CELL)
    return [shade, shapes.curve(ends, role, 6)]


def _dial_box(drawn: DrawnStream, blocks: int) -> Box:
    return Box.at(drawn.xs[blocks], drawn.box.y + 0.2, DIAL * PX, DIAL * PX)


def _height(drawn: DrawnStream, chance: float) -> float:
    return float(np.interp(chance, (0, 1), (drawn.box.bottom + 0.35, drawn.box.top - 0.75)))
