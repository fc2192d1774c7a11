"""A sketch of a sentence's vectors rising through a stack of layers, one of them asking anew."""

from collections.abc import Callable, Mapping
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

LAYERS = 3
SPANS = ((1, 2, 4), (2, 3, 5), (1, 4, 7))  # in each layer, how far back the faint arcs go
ANGLES = (-0.25, 0.4, 1.05, 1.05)  # of the query as it enters each layer, in radians
MARGIN, HEADROOM, FOOT = 230 * PX, 100 * PX, 40 * PX  # left of the streams, over and under them
ARCS, WORK = 0.66, 0.8  # how far up a layer its arcs reach, and its work is done
STRAND, QUERY, RIDER = 11, 135, 25  # pixels: a strand's width, a query's length, a dot's radius
LOOKING = 0.55  # the share of a word's time in a layer that it spends on attention


class Floors:
    """Where things stand over a sentence. A `level` counts layers, from 0 at the first one."""

    def __init__(self, row: TokenRow, box: Box, layers: int) -> None:
        self.row, self.box = row, box
        self.pitch = (box.height - HEADROOM - FOOT) / layers

    def y(self, level: float) -> float:
        return self.box.bottom + FOOT + level * self.pitch

    def at(self, word: int, level: float) -> Array:
        return np.array([self.row.boxes[word].x, self.y(level), 0])

    def arc(
        self, start: int, end: int, level: int, paint: shapes.Paint, width: float
    ) -> shapes.Shape:
        one, other = self.at(start, level), self.at(end, level)
        share = min(1, 0.2 + 1.5 * abs(one - other)[0] / self.box.width)
        return shapes.arc(one, other, ARCS * self.pitch * share, paint, width)

    def margin(self, level: float) -> Box:
        return Box.at(self.box.left - MARGIN / 2, self.y(level), MARGIN - 20 * PX, 1.2)


class Rising:
    """A stream rises from each word, through `layers` of arcs. `roles` colours some of the words.

    The followed word reads one earlier word in each layer, and gains a strand of its colour.
    """

    def __init__(
        self, words: Axis, roles: Mapping[int, str], label: Callable[..., Content], layers: int
    ) -> None:
        self._follow, self._roles = words.followed or 0, roles
        self._label, self._layers = label, layers
        self._sentence, self._above = fig.Sentence(words, size=56), fig.Space()
        streams = Column(self._above, self._sentence, gap=0)
        self.picture = Row(fig.Space(width=MARGIN), streams, fig.Space(width=50 * PX), gap=0)

    def layer(self, n: int) -> fig.Shown:
        name = self._label("layer", number=n + 1)
        title = self._on(lambda it: write(it.margin(n + 0.4), name, size=52, align="left"))
        return [self.streams(n), self.attention(n), self.work(n), title]

    def streams(self, n: int) -> fig.Part:
        def draw(it: Floors) -> Drawable:
            lines = []
            for i in it.row.shown:
                foot = it.at(i, n) - (0, FOOT * (n == 0), 0)
                role = "focus" if i == self._follow else self._roles.get(i, "muted")
                line = shapes.curve([foot, it.at(i, n + 1)], tint(role, 0.45), 4)
                dot = shapes.disc(it.at(i, n), tint(role, 0.9), 7)
                lines.append(keyed([line.set_z_index(shapes.Layer.CELL), dot], "stream", n, i))
            return lines

        return self._on(draw)

    def attention(self, n: int) -> fig.Part:
        """Faint arcs, by which each word reads some earlier ones."""
        paint, width = (tint("weight", 0.4), 2.5) if self._layers > 1 else ("weight", 4)

        def draw(it: Floors) -> Drawable:
            shown = it.row.shown
            pairs = (two for span in SPANS[n] for two in zip(shown, shown[span:], strict=False))
            return [keyed(it.arc(*pair, n, paint, width), "reads", n, pair) for pair in pairs]

        return self._on(draw)

    def work(self, n: int) -> fig.Part:
        """A bead on each stream, which touches no other."""
        side, strength = (22 * PX, 0.55) if self._layers > 1 else (40 * PX, 1)

        def draw(it: Floors) -> Drawable:
            places = {
                i: Box.at(it.row.boxes[i].x, it.y(n + WORK), side, side) for i in it.row.shown
            }
            return [
                keyed(shapes.tile(place, tint("mlp", strength), shapes.Layer.LINE), "work", n, i)
                for i, place in places.items()
            ]

        return self._on(draw)

    def heading(self, name: str) -> fig.Part:
        """The name of the first layer's "attention", "work" or "query", or of the "vector"."""
        words = self._label(name)

        def draw(it: Floors) -> Drawable:
            if name == "query":
                text = Text(words, size=52, role="query", bold=True, width=3)
                x = min(it.at(self._follow, 0)[0] + 80 * PX, STAGE.right - text.advance)
                text.put(x, it.y(0) + 70 * PX, "left")
                return [
                    shapes.tile(Box.around(text).inset(-0.1), "background", shapes.Layer.MARK),
                    text,
                ]
            if name == "vector":
                place = it.margin(self._layers + 0.2).shrunk_to(height=0.5)
                return write(place, words, size=Size.LARGE, role="muted", align="left")
            level, role = (WORK, "mlp") if name == "work" else (ARCS / 3, "weight")
            return write(it.margin(level), words, size=48, role=role, lines=3, align="left")

        return self._on(draw)

    def climb(self, level: float) -> fig.Part:
        """The followed word, this many layers up. In each it first looks, and then rises."""
        done, part = divmod(level, 1)
        height = done + max(0, part - LOOKING) / (1 - LOOKING)

        def draw(it: Floors) -> Drawable:
            spot, sources = it.at(self._follow, height), self._sources(it)
            foot = it.at(self._follow, 0) - (0, FOOT, 0)
            lines = [shapes.curve([foot, spot], "focus", STRAND)]
            rings: list[Drawable] = []
            for n, source in enumerate(sources):
                if level > n:
                    role, aside = self._roles.get(source, "value"), (-(n + 1) * STRAND * PX, 0, 0)
                    arc = it.arc(source, self._follow, n, role, STRAND)
                    ways = np.linspace(0, min(1, (level - n) / LOOKING), 40)
                    lines.append(shapes.curve([along(arc, way) for way in ways], role, STRAND))
                    if height > n:
                        strand = [it.at(self._follow, n) + aside, spot + aside]
                        lines.append(shapes.curve(strand, role, STRAND))
                        radius = RIDER + 8 * (n + min(1, 3 * (height - n)))
                        rings.insert(0, shapes.disc(spot, role, radius))
            asked = [*range(min(int(height) + 1, LAYERS))]
            queries = [self._query(it, at) for at in [*asked, min(height, LAYERS - 1)]]
            return [
                [line.set_z_index(shapes.Layer.LINE + 0.5) for line in lines],
                queries,
                [shapes.disc(it.at(self._follow, n), "focus", 14) for n in asked],
                shapes.glow(shapes.disc(spot, "focus", RIDER * 0.8), "focus"),
                rings,
                shapes.disc(spot, "focus", RIDER),
            ]

        return self._on(draw)

    def guess(self, word: int) -> fig.Part:
        """An arrow up a word's stream, out to the guess that is made from it."""

        def draw(it: Floors) -> Drawable:
            text = Text(self._label("next"), size=48, bold=True, width=4)
            tip = it.at(word, self._layers) + (0, 30 * PX, 0)
            reach = STAGE.inset(text.advance / 2, 0)
            text.put(float(np.clip(tip[0], reach.left, reach.right)), it.box.top - 22 * PX)
            return InTurn(
                [shapes.arrow(it.at(word, self._layers - 0.2), tip, "ink", Stroke.BOLD), text]
            )

        return self._on(draw)

    def _sources(self, it: Floors) -> list[int]:
        """The word that is read in each layer: the nearest first, and the coloured ones last."""
        earlier = [i for i in it.row.shown if i < self._follow]
        coloured = [i for i in self._roles if i in earlier]
        return [*dict.fromkeys([*coloured, *earlier[::-1]])][:LAYERS][::-1]

    def _query(self, it: Floors, level: float) -> Drawable:
        angle, start = np.interp(level, range(len(ANGLES)), ANGLES), it.at(self._follow, level)
        length = min(QUERY * PX, STAGE.right - start[0])
        tip = start + length * np.array([np.cos(angle), np.sin(angle), 0])
        return shapes.arrow(start, tip, "query", Stroke.HEAVY, shapes.Layer.MARK)

    def _on(self, draw: Callable[[Floors], Drawable]) -> fig.Part:
        return fig.Part(partial(self._draw, draw), self._sentence, self._above)

    def _draw(self, draw: Callable[[Floors], Drawable], row: TokenRow, above: fig.Room) -> Drawable:
        return draw(Floors(row, above.box, self._layers))
