"""A sketch of a sentence's vectors rising through a stack of layers, one of them asking anew."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.word_line import along
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Text,
    TokenRow,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Row
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Align

SPANS = (1, 3)  # how far back the arcs of a round of attention go
QUESTIONS = ("first_question", "second_question")  # the label for each layer
MARGIN, HEADROOM, FOOT = 250 * PX, 80 * PX, 50 * PX  # left of the streams, over and under them
SILL, BETWEEN = 22 * PX, 26 * PX  # how far a slab reaches below its dots, and the gap to the next
ARCS, WORK = 0.5, 0.8  # how far up a slab its arcs reach, and its work is done
STRAND, RIDER = 11, 24  # pixels: the width of the followed word's lines, and the radius of its dot
LOOKING = 0.55  # the share of a word's time in a layer that it spends on attention
QUERY, ANGLES = 100 * PX, np.radians([55, 0])  # the length of a query, and its angle in each layer


class Floors:
    """Where things stand over a sentence. A `level` counts layers, from 0 at the first one."""

    def __init__(self, row: TokenRow, box: Box, layers: int) -> None:
        self.row, self.box = row, box
        self.pitch = (box.height - HEADROOM - FOOT) / layers
        self.depth = self.pitch - SILL - BETWEEN  # from a slab's dots to its top

    def slab(self, n: int) -> Box:
        xs = [box.x for box in self.row.boxes.values()]
        left, right = min(self.box.left, *xs) - 10 * PX, max(self.box.right, *xs) + 10 * PX
        return Box(left, self.y(n) - SILL, right, self.y(n) + self.depth)

    def y(self, level: float) -> float:
        return self.box.bottom + FOOT + level * self.pitch

    def at(self, word: int, level: float) -> Array:
        return np.array([self.row.boxes[word].x, self.y(level), 0])

    def arc(
        self, start: int, end: int, level: int, paint: shapes.Paint, width: float
    ) -> shapes.Shape:
        one, other = self.at(start, level), self.at(end, level)
        share = min(1, 0.35 + 1.5 * abs(one - other)[0] / self.box.width)
        return shapes.arc(one, other, ARCS * self.depth * share, paint, width)

    def margin(self, level: float) -> Box:
        return Box.at(self.box.left - MARGIN / 2 - 10 * PX, self.y(level), MARGIN - 40 * PX, 1.2)


class Rising:
    """A stream rises from each word, through one or two slabs. `roles` colours some of the words.

    `sources` has the word that the followed one reads in each slab.
    """

    def __init__(
        self,
        words: Axis,
        roles: Mapping[int, str],
        sources: Sequence[int],
        label: Callable[..., Content],
    ) -> None:
        self._follow, self._roles = words.followed or 0, roles
        self._label, self._sources, self._layers = label, sources, len(sources)
        self._sentence, self._above = fig.Sentence(words, size=56), fig.Space()
        streams = Column(self._above, self._sentence, gap=0)
        self.picture = Row(fig.Space(width=MARGIN), streams, fig.Space(width=50 * PX), gap=0)

    def layer(self, n: int) -> fig.Shown:
        """A slab of the stack, with its name and the streams that enter it."""
        name = self._label("layer", number=n + 1)
        title = self._on(lambda it: write(it.margin(n + 0.3), name, size=52, align="left"))
        return [self.slab(n), self.streams(n), title]

    def slab(self, n: int) -> fig.Part:
        def draw(it: Floors) -> Drawable:
            return keyed(
                shapes.tile(it.slab(n), tint("weight", 0.1), shapes.Layer.PANEL, 16), "slab", n
            )

        return self._on(draw)

    def streams(self, n: int) -> fig.Part:
        """A line up to a dot for each word. It goes on through a slab that stands alone."""

        def draw(it: Floors) -> Drawable:
            lines = []
            for i in it.row.shown:
                foot = it.at(i, n) - (0, SILL + BETWEEN if n else FOOT, 0)
                role = "focus" if i == self._follow else self._roles.get(i, "muted")
                top = it.at(i, n + (self._layers == 1))
                line = shapes.curve([foot, top], tint(role, 0.45), 4)
                dot = shapes.disc(it.at(i, n), role, 12 if i in self._roles else 6)
                lines.append([line.set_z_index(shapes.Layer.CELL), dot])
            return lines

        return self._on(draw)

    def attention(self, n: int) -> fig.Part:
        """Arcs, by which each word reads some earlier ones."""

        def draw(it: Floors) -> Drawable:
            shown = it.row.shown
            pairs = (two for span in SPANS for two in zip(shown, shown[span:], strict=False))
            return [it.arc(*pair, n, "weight", 4) for pair in pairs]

        return self._on(draw)

    def work(self, n: int) -> fig.Part:
        """A bead on each stream, which touches no other."""

        def draw(it: Floors) -> Drawable:
            y, side = it.y(n) + WORK * it.depth, 40 * PX
            places = (Box.at(it.row.boxes[i].x, y, side, side) for i in it.row.shown)
            feet = [it.at(i, n) for i in it.row.shown]
            tops = [foot + (0, it.depth, 0) for foot in feet]
            stems = shapes.segments(feet, tops, tint("muted", 0.45), 4, shapes.Layer.CELL)
            beads = [shapes.tile(place, "mlp", shapes.Layer.LINE) for place in places]
            return [stems if self._layers > 1 else None, beads]

        return self._on(draw)

    def heading(self, name: str) -> fig.Part:
        """The name of the first layer's "attention" or "work", or of the "vector"."""
        words = self._label(name)

        def draw(it: Floors) -> Drawable:
            if name == "vector":
                place = it.margin(self._layers).shrunk_to(height=0.5)
                return write(place, words, size=Size.LARGE, role="muted", align="left")
            share, role = (WORK, "mlp") if name == "work" else (ARCS / 3, "weight")
            place = it.margin(share * it.depth / it.pitch)
            return write(place, words, size=48, role=role, lines=3, align="left")

        return self._on(draw)

    def query(self, n: int, turn: float = 0) -> fig.Part:
        """The followed word's query in one layer. At a `turn` of 0 it points as the first did."""

        def draw(it: Floors) -> Drawable:
            room, angle = self._sides(it, n)[0], ANGLES[0] + turn * (ANGLES[n] - ANGLES[0])
            tail = np.array([room.left, room.y - 0.42 * QUERY * (1 - turn), 0])
            tip = tail + QUERY * np.array([np.cos(angle), np.sin(angle), 0])
            return shapes.arrow(tail, tip, "query", Stroke.HEAVY)

        return self._on(draw)

    def question(self, n: int) -> fig.Part:
        """That query in words, beside its arrow."""
        words = [self._label("query"), ":  ", self._label(QUESTIONS[n])]

        def draw(it: Floors) -> Drawable:
            room = self._sides(it, n)[0]
            room = room._replace(left=room.left + QUERY + 24 * PX)
            return write(room, words, size=52, role="query", align="left")

        return self._on(draw)

    def gain(self, n: int) -> fig.Part:
        """The name of the word that was read in one layer, if there is room for it."""
        source = self._sources[n]

        def draw(it: Floors) -> Drawable:
            room, role = self._sides(it, n)[1], self._roles.get(source, "ink")
            if source == self._follow or room.width < 200 * PX:
                return None
            name: Content = ["+ ", self._sentence.words.name(source)]
            align: Align = "left" if room.x > it.at(self._follow, n)[0] else "right"
            return write(room, name, size=52, role=role, bold=True, align=align)

        return self._on(draw)

    def climb(self, level: float) -> fig.Part:
        """The followed word, this many layers up. In each it first looks, and then rises.

        What it has read goes on up with it, as a ring round its dot.
        """
        done, part = divmod(level, 1)
        height = done + max(0, part - LOOKING) / (1 - LOOKING)

        def draw(it: Floors) -> Drawable:
            spot, foot = it.at(self._follow, height), it.at(self._follow, 0) - (0, FOOT, 0)
            arcs, rings = [], list[shapes.Shape]()
            for n, source in enumerate(self._sources):
                if level <= n or source == self._follow or source not in it.row.shown:
                    continue
                role, way = self._roles.get(source, "ink"), min(1, (level - n) / LOOKING)
                arc = it.arc(source, self._follow, n, role, STRAND)
                points = [along(arc, share) for share in np.linspace(0, way, 40)]
                arcs.append(shapes.curve(points, "weight", STRAND))
                if way < 1:
                    arcs.append(shapes.disc(points[-1], role, STRAND + 4))
                else:
                    rings.append(shapes.disc(spot, role, RIDER + 8 * (len(rings) + 1)))
            trail = shapes.curve([foot, spot], "focus", STRAND)
            return [arcs, trail, rings[::-1], shapes.disc(spot, "focus", RIDER)]

        return self._on(draw)

    def guess(self, word: int) -> fig.Part:
        """An arrow up a word's stream, out to the guess that is made from it."""

        def draw(it: Floors) -> Drawable:
            text, top = (
                Text(self._label("next"), size=48, bold=True, width=4),
                it.at(word, self._layers),
            )
            reach = STAGE.inset(text.advance / 2, 0)
            text.put(float(np.clip(top[0], reach.left, reach.right)), it.box.top - 22 * PX)
            ends = top - (0, SILL + BETWEEN, 0), top + (0, 16 * PX, 0)
            is_taken = word == self._follow  # by that word's own dot
            return InTurn([None if is_taken else shapes.arrow(*ends, "ink", Stroke.BOLD), text])

        return self._on(draw)

    def _sides(self, it: Floors, n: int) -> list[Box]:
        """The room over a slab's arcs on each side of the followed word, the wider first."""
        x, clear = it.at(self._follow, n)[0], 2 * RIDER * PX
        line = it.slab(n).inset(30 * PX, 0)._replace(bottom=it.y(n) + 1.1 * ARCS * it.depth)
        sides = line._replace(right=x - clear), line._replace(left=x + clear)
        return sorted(sides, key=lambda side: -side.width)

    def _on(self, draw: Callable[[Floors], Drawable]) -> fig.Part:
        return fig.Part(partial(self._draw, draw), self._sentence, self._above)

    def _draw(self, draw: Callable[[Floors], Drawable], row: TokenRow, above: fig.Room) -> Drawable:
        return draw(Floors(row, above.box, self._layers))
