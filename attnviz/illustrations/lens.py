"""The last token's stream through a real model's blocks, and what is read from it on the way."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.illustrations.whole_model import CHIP, NUMBERS, block_numbers, pane
from attnviz.lesson.measured.inspection import Sizes
from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Table, keyed, shapes, write
from attnviz.stage.claims import Stands, claim
from attnviz.stage.figures import Chance, Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.text.text import Align
from attnviz.tables.prompt import in_per_cent

DIAL = 330  # the width of a dial that shows a chance, in pixels
STRIP = 84 * PX  # the height of the row of blocks
CHANCES = (0, "0%"), (0.5, "50%"), (1, "100%")


def _spot(x: float, y: float) -> Array:
    return np.array([x, y, 0.0])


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
        line = shapes.line((box.left + CHIP, y), (end, y), LAST, Stroke.NORMAL)
        things: list[Drawable] = [
            self.chips.draw_chip(last, Box.at(box.left + CHIP / 2, y, CHIP, STRIP), 52),
            keyed(glowing(line)[::-1], "stream", last),
        ]
        middles = [(start + stop) / 2 for start, stop in pairwise(xs)]
        for n, x in enumerate(middles, 1):
            width = min(0.45 * (xs[1] - xs[0]), 0.9)
            place = Box(x - width / 2, y - STRIP / 2, x + width / 2, box.top)
            things += [keyed(pane(place, 2.2 if n in self.lit else 0.8), "pane", n)]
        things += [block_numbers(middles, box.bottom + NUMBERS / 2)]
        return DrawnStream(things, xs, y, box._replace(bottom=y + STRIP / 2))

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

        def draw(drawn: DrawnStream) -> Drawable:
            box = _dial_box(drawn, blocks)
            return [shapes.tile(box, "background", radius=DIAL), chance.draw(box)]

        return self.part(draw)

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
    return [shade, glowing(shapes.curve(ends, role, 6), 0.6)]


def _dial_box(drawn: DrawnStream, blocks: int) -> Box:
    return Box.at(drawn.xs[blocks], drawn.box.y + 0.2, DIAL * PX, DIAL * PX)


def _height(drawn: DrawnStream, chance: float) -> float:
    return float(np.interp(chance, (0, 1), (drawn.box.bottom + 0.35, drawn.box.top - 0.75)))
