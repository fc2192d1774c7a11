"""A sketch of one word's vector rising through a stack of layers, and asking anew in each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Gap, Size, Stroke, TokenRow, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Row
from attnviz.stage.palette import tint

# What enters each layer: the heights of the vector's bars, and the angle of the query in radians.
HEIGHTS = np.array([[0.15, 0.1, 0.1, 0.7], [0.3, 0.65, 0.15, 0.7], [1, 0.65, 0.6, 0.7]])
ANGLES = (2.5, 1.3, 0.2)
LAYERS = len(ANGLES)
NAME, VECTOR, QUERY, WORK = 1.15, 1.65, 1.6, 1.65  # the widths of the columns beside the sentence
BETWEEN = 0.42  # the gap between two layers
DIAL = 64  # the length of a query, in pixels


class Floor(NamedTuple):
    """The places in one layer, from left to right. `spots` are those of the words."""

    name: Box
    vector: Box
    query: Box
    attention: Box
    work: Box
    spots: dict[int, Array]


class Rising:
    """Layers over a sentence. Each reads from left to right: vector, query, attention, and work."""

    def __init__(self, sentence: fig.Sentence, follow: int, label: Callable[..., Content]) -> None:
        self.sentence, self.follow, self.label = sentence, follow, label
        self._above, self._top = fig.Space(), fig.Space(height=0.6)
        left, right = fig.Space(width=NAME + VECTOR + QUERY), fig.Space(width=WORK)
        words = Column(self._top, self._above, sentence, fig.Space(height=0.2), gap=0)
        self.picture = Row(left, words, right, gap=0)

    def layer(self, n: int) -> fig.Part:
        """A slab with a dot for each word."""

        def draw(it: Floor) -> Drawable:
            slab = it.query._replace(right=it.work.right)
            dots = [
                shapes.disc(spot, "focus" if i == self.follow else "ink")
                for i, spot in it.spots.items()
            ]
            return [shapes.panel(slab), dots]

        return self._on(n, draw)

    def name(self, n: int) -> fig.Part:
        name = self.label("layer", number=n + 1)
        return self._on(n, lambda it: write(it.name, name, size=Size.LARGE, align="left"))

    def work(self, n: int) -> fig.Part:
        def draw(it: Floor) -> Drawable:
            block = it.work.inset(Gap.TIGHT)
            words = write(block.inset(0.08), self.label("work"), size=32, role="mlp", lines=3)
            return [shapes.outline(block, "mlp", Stroke.THIN), words]

        return self._on(n, draw)

    def attention(self, n: int, reader: int, wanted: int) -> fig.Part:
        """One word reads the earlier ones, and above all the `wanted` one."""

        def draw(it: Floor) -> Drawable:
            box, end = it.attention, it.spots[reader]
            return [
                shapes.arc(
                    spot,
                    end,
                    0.2 + 0.55 * box.height * abs(spot - end)[0] / box.width,
                    "weight",
                    1.5 + 9 * (i == wanted),
                )
                for i, spot in it.spots.items()
                if i < reader
            ]

        return self._on(n, draw)

    def vector(self, n: int, way: float = 1) -> fig.Part:
        """The vector that enters a layer, `way` up from the layer below, with what it gained."""
        had = HEIGHTS[max(n - 1, 0)]
        has = had + way * (HEIGHTS[n] - had)

        def draw(it: Floor) -> Drawable:
            box = it.vector.inset(0.3, 0.1)
            foot = box.bottom - (1 - way) * (it.vector.height + BETWEEN)
            bars = []
            for place, old, new in zip(box.columns(*[1] * 4, gap=6 * PX), had, has, strict=True):
                own = place._replace(bottom=foot, top=foot + old * box.height)
                gained = own._replace(bottom=own.top, top=foot + new * box.height)
                bars += [
                    shapes.tile(part, role, shapes.Layer.MARK, 3)
                    for part, role in ((own, "focus"), (gained, "value"))
                ]
            return bars

        return self._on(n, draw)

    def query(self, n: int) -> fig.Part:
        """An arrow from the vector to the query that is made from it."""

        def draw(it: Floor) -> Drawable:
            middle, way = it.query.centre, np.array([np.cos(ANGLES[n]), np.sin(ANGLES[n]), 0])
            start, end = (np.array([it.query.left + dx, middle[1], 0]) for dx in (-0.22, 0.24))
            reach = DIAL * PX * way
            dial = shapes.disc(middle, tint("query", 0.16), DIAL).set_z_index(shapes.Layer.CELL)
            query = shapes.arrow(middle - 0.8 * reach, middle + 0.9 * reach, "query", Stroke.HEAVY)
            return InTurn([shapes.arrow(start, end, "ink", Stroke.NORMAL), [dial, query]])

        return self._on(n, draw)

    def result(self, n: int) -> fig.Part:
        """A wire from the end of a layer to the vector that enters the next."""

        def draw(it: Floor) -> Drawable:
            y = it.work.top + 0.4 * BETWEEN
            bend, end = (np.array([it.vector.x, y + rise, 0]) for rise in (0, 0.6 * BETWEEN + 0.06))
            corners = [(it.work.x, it.work.top - Gap.TIGHT), (it.work.x, y), (it.vector.x, y)]
            return InTurn([shapes.curve(corners, "value", 5), shapes.arrow(bend, end, "value", 5)])

        return self._on(n, draw)

    def heading(self, name: str) -> fig.Part:
        """What stands under the column of the "vector" or the "query"."""

        def draw(it: Floor) -> Drawable:
            column, role = (it.vector, "focus") if name == "vector" else (it.query, "query")
            place = Box.at(column.x, column.bottom - 0.44, column.width - Gap.TIGHT, 0.72)
            return write(place, self.label(name), size=36, role=role, lines=2)

        return self._on(0, draw)

    def guess(self, word: int) -> fig.Part:
        """An arrow from a word in the top layer, out to the guess that is made from it."""

        def draw(it: Floor) -> Drawable:
            spot, top = it.spots[word], it.attention.top + Gap.TIGHT
            place = Box.at(spot[0], top + 0.28, 2 * WORK, 0.5)
            arrow = shapes.arrow(spot, np.array([spot[0], top, 0]), "ink", Stroke.BOLD)
            return InTurn([arrow, write(place, self.label("next"), size=Size.LARGE, bold=True)])

        return self._on(LAYERS - 1, draw)

    def _on(self, n: int, draw: Callable[[Floor], Drawable]) -> fig.Part:
        return fig.Part(partial(_draw_on, n, draw), self.sentence, self._above)


def _draw_on(n: int, draw: Callable[[Floor], Drawable], row: TokenRow, above: fig.Room) -> Drawable:
    box = above.box.rows(*[1] * LAYERS, gap=BETWEEN)[LAYERS - 1 - n]
    whole = box._replace(left=box.left - NAME - VECTOR - QUERY, right=box.right + WORK)
    name, vector, query, attention, work = whole.columns(
        NAME, VECTOR, QUERY, box.width, WORK, gap=0
    )
    spots = {i: np.array([place.x, box.bottom + 0.2, 0]) for i, place in row.boxes.items()}
    return draw(Floor(name, vector, query, attention, work, spots))
