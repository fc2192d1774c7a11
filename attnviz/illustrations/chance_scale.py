"""The chance of each token of a text, hanging under it on a scale that becomes logarithmic."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import Chips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, InTurn, Text, keyed, shapes, write
from attnviz.stage.claims import Rises, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.tables.loss import TENFOLD, LossTables

LINE = 0.42  # the height of a number
DOT = 17  # pixels
HALF = 8 * PX  # of the width of a bar


@dataclass(frozen=True)
class DrawnScale:
    chips: Chips
    plot: Box
    foot: Box

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.chips)


@dataclass(frozen=True, eq=False)
class ChanceScale(Figure[DrawnScale]):
    """A `text`, and under it a scale of chance with 100% at the top.

    The scale is even at a `stretch` of 0. At 1 it is logarithmic, so that depth is surprise.
    """

    text: Excerpt
    tables: LossTables

    def draw(self, box: Box) -> DrawnScale:
        chips = self.text.row.draw(box._replace(bottom=box.top - 0.7))
        first, last = chips.boxes[0], chips.boxes[-1]
        plot = Box(first.right + 0.05, box.bottom + 1.25, last.right, first.bottom - 0.25)
        return DrawnScale(chips, plot, box._replace(top=box.bottom + 0.65))

    def _y(self, it: DrawnScale, cost: float, stretch: float = 1) -> float:
        return it.plot.top - it.plot.height * self.tables.depth(cost, stretch)

    def _spot(self, it: DrawnScale, place: int, stretch: float = 1) -> tuple[float, float]:
        cost = self.tables.surprises.values[place, 0]
        return it.chips.boxes[self.text.slots[place]].x, self._y(it, cost, stretch)

    def chip(self, place: int) -> Part:
        return self.part(lambda it: it.chips.chips[self.text.slots[place]])

    def ring(self, place: int) -> Part:
        return self.part(lambda it: shapes.outline(it.chips.boxes[self.text.slots[place]], "ink"))

    def rungs(self, stretch: float) -> Part:
        """Level lines for round chances, each named if there is room."""

        def draw(it: DrawnScale) -> Drawable:
            drawn: list[Drawable] = []
            named, (left, _, right, _) = np.inf, it.plot
            for cost, name in self.tables.rungs(stretch):
                y = self._y(it, cost, stretch)
                drawn.append(shapes.line((left, y), (right, y), tint("weight", 0.3 if cost else 1)))
                if name and named - y > 0.8 * LINE:
                    room = Box(STAGE.left - 0.15, y - LINE / 2, left - 0.12, y + LINE / 2)
                    drawn.append(write(room, name, size=36, role="weight", align="right"))
                    named = y
            return drawn

        return self.part(draw)

    def dots(self, places: Sequence[int], stretch: float) -> Part:
        """A dot at each token's chance, on a thread from the top of the scale."""

        def dot(it: DrawnScale, place: int) -> Drawable:
            x, y = self._spot(it, place, stretch)
            thread = shapes.curve([(x, it.plot.top), (x, y)], tint("weight", 0.6), 3)
            return [thread, keyed(shapes.disc(np.array([x, y]), "weight", DOT), "dot", place)]

        return self.part(lambda it: InTurn(dot(it, place) for place in places))

    def reading(self, place: int, chance: Content) -> Part:
        """A token's chance, beside its dot on the even scale."""

        def draw(it: DrawnScale) -> Drawable:
            x, y = self._spot(it, place, 0)
            text = Text(chance, size=48, role="weight", bold=True)
            return text.put(x + 0.15, min(y + 0.35, it.plot.top - 0.35), "left")

        return self.part(draw)

    def bars(self, places: Sequence[int], role: str, strength: float = 1) -> Part:
        """A bar from the top of the scale down to each token's chance."""
        paint = tint(role, strength)

        def bar(it: DrawnScale, place: int) -> Drawable:
            (x, y), top = self._spot(it, place), it.plot.top
            axis = shapes.line((x - HALF, top), (x + HALF, top), paint)
            tile = shapes.tile(Box(x - HALF, y, x + HALF, top), paint, shapes.Layer.MARK, radius=3)
            tag(keyed(tile, "bar", place), entrance=growing(axis.get_center()))
            dot = keyed(shapes.disc(np.array([x, y]), paint, DOT), "dot", place)
            halo = glowing(shapes.curve([(x, top), (x, y)], paint, 14), strength**2)
            scale = -it.plot.height / self.tables.deepest
            return [axis, halo, claim(tile, Rises(self.tables.surprises, place, axis, scale)), dot]

        return self.part(lambda it: InTurn(bar(it, place) for place in places))

    def costs(self, roles: Mapping[int, str], *, bold: bool = False) -> Part:
        """The surprise at some tokens, under their bars."""

        def number(it: DrawnScale, place: int) -> Drawable:
            x, y = self._spot(it, place)
            width = it.chips.boxes[self.text.slots[place]].width
            room = Box.at(x, y - 0.4, width, LINE)
            text = write(room, self.tables.cost(place), size=48, role=roles[place], bold=bold)
            behind = Box.around(text).inset(-8 * PX)
            return [shapes.tile(behind, "background", shapes.Layer.MARK), text]

        return self.part(lambda it: InTurn(number(it, place) for place in roles))

    def average(self) -> Part:
        """A level line at the mean surprise, with that number at its right end."""

        def draw(it: DrawnScale) -> Drawable:
            chip, y = it.chips.boxes[-1], self._y(it, self.tables.loss.value)
            line = shapes.curve([(it.plot.left, y), (chip.left, y)], "ink", 5)
            line.set_z_index(shapes.Layer.MARK + 0.5)
            text = write(Box.at(chip.x, y, chip.width, LINE), self.tables.loss, size=52, bold=True)
            backing = shapes.tile(Box.around(text).inset(-8 * PX), "background", shapes.Layer.MARK)
            return InTurn([line, [backing, text]])

        return self.part(draw)

    def first_step(self, cost: Content) -> Part:
        """An arrow from 100% down to 10%, and its cost, in the column of the text's last token."""

        def draw(it: DrawnScale) -> Drawable:
            chip, y = it.chips.boxes[-1], self._y(it, TENFOLD)
            tail, tip = np.array([(chip.x, it.plot.top, 0), (chip.x, y, 0)])
            arrow = shapes.arrow(tail, tip, "ink")
            return InTurn([arrow, write(Box.at(chip.x, y - 0.3, chip.width, LINE), cost, size=48)])

        return self.part(draw)

    def foot(self, words: Content) -> Part:
        """A line of text under the scale."""
        return self.part(lambda it: write(it.foot, words, size=56))
