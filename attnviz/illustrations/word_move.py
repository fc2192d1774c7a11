"""The picture of what attention does: a query meets the keys, and the word's point moves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.journey import Journey, glowing, keep_off
from attnviz.illustrations.search import Search
from attnviz.notation.rich import token
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Plane, Text, TokenRow, keyed
from attnviz.stage import figures as fig
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Column, InTurn, Row, Shown
from attnviz.stage.palette import tint
from attnviz.tables.purpose import MoveTables, PurposeTables

POINT = 19  # the radius of the point of a word that stays put, in pixels
FLATTEST = 0.4  # no angle on the plane of words matters
SHORTEST, SHORTEST_NAMED = 24, 50  # pixels: a shorter piece is not drawn, or not named
ARCS = 112 * PX  # the height of the room over the sentence
THINNEST, FULL = 1.5, 24  # pixels: an arc's width for a weight of 0, and the extra for 1


class WordMove:
    """The sentence under its weights, the query and keys on the left, and the points on the right.

    A part that takes a `turn` shows how things stand once the query has turned, from 0 to 1.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        self.search = Search(t, label, small=True)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        reach = [self.numbers.surroundings]
        self.plane = fig.Plane(t.d_model.labels, title=title, reach=reach, flattest=FLATTEST)
        self._above, self._sentence = fig.Space(height=ARCS), fig.Sentence(t.cast, lit=t.rivals)

    def end_with(self, ending: str) -> None:
        """From now on, the sentence has this last word."""
        t, last = self.t, self.t.words.length - 1
        words = replace(t.cast, labels=(*t.cast.labels[:last], (token(ending, bold=True),)))
        self._sentence = fig.Sentence(words, lit=[*t.rivals, last])

    def picture(self) -> Shown:
        """The sentence, the two planes, and the rivals' points with their names."""
        t, plane = self.t, self.plane
        planes = Row(self.search.plane, plane, shares=(3, 5), gap=0.5)
        return [
            Column(Column(self._above, self._sentence, gap=0), planes, gap=0.1),
            [glowing(plane, t.x.take(i), role, POINT) for i, role in t.roles.items()],
            plane.part(self._keep_the_way_clear),
            [plane.name(t.x, i, t.words.name(i), size=60, role=it) for i, it in t.roles.items()],
        ]

    def keys(self) -> Shown:
        """The keys that get some attention, with names for those of the rivals."""
        search, t = self.search, self.t
        others = None if t.only_rivals_are_heard else search.other_keys()
        return [others, [[search.key(i), search.name_of_key(i)] for i in t.rivals]]

    def weights(self, turn: float = 0) -> fig.Part:
        """An arc to each word that is heard, as thick as its weight. The rivals' have figures."""
        return fig.Part(partial(self._arcs, turn), self._sentence, self._above)

    def word(self, way: float, turn: float = 0) -> Shown:
        """The followed word, this far along its message."""
        t, route = self.t, self.numbers.route(turn)
        others = t.x.flat.values[list(t.roles)]
        return Journey(self.plane, route, t.words.name(t.follow), others).at(way)

    def pieces(self, turn: float = 0) -> fig.Part:
        """The values, each shrunk by its weight, laid tip to tail from the word."""
        corners = self.numbers.route(turn).values

        def draw(plane: Plane) -> Drawable:
            drawn = (it for it in pairwise(corners) if _length(plane, *it) > SHORTEST)
            return InTurn(plane.arrow(tip, "value", 7, tail) for tail, tip in drawn)

        return fig.Part(draw, self.plane, reach=corners)

    def names_of_pieces(self) -> list[fig.Part]:
        corners = pairwise(self.numbers.route().values)
        return [
            self._name_between(*ends, self.label("piece_of", of=self.t.called(i)), 44)
            for i, ends in zip(self.numbers.senders, corners, strict=True)
            if i in self.t.rivals
        ]

    def name_of_message(self) -> fig.Part:
        start, *_, end = self.numbers.route().values
        return self._name_between(start, end, self.label("gathered"), 48)

    def turned(self, turn: float) -> Shown:
        """All that changes as the query turns, with the word at the end of its message."""
        return [self.search.query(turn), self.weights(turn), self.pieces(turn), self.word(1, turn)]

    def _name_between(self, start: Array, end: Array, name: Content, size: float) -> fig.Part:
        def draw(plane: Plane) -> Drawable:
            if _length(plane, start, end) < SHORTEST_NAMED:
                return None
            return plane.label((start + end) / 2, name, size=size, role="value")

        return fig.Part(draw, self.plane, is_label=True)

    def _keep_the_way_clear(self, plane: Plane) -> None:
        """No label may stand where the message will lie, before or after the query turns."""
        for route in (self.numbers.route(turn).values for turn in (0, 1)):
            keep_off(plane, route[0], route[-1])

    def _arcs(self, turn: float, row: TokenRow, above: fig.Room) -> Drawable:
        t, weights = self.t, self.t.shares(turn)
        heard = [i for i in t.heard if i in row.shown]
        arcs, figures = [], list[Text]()
        for i in heard:
            weight, ceiling = weights.values[i, 0], above.box.top - FULL * PX / 2
            paint, width = tint("weight", min(1, 0.5 + weight)), THINNEST + FULL * weight
            arc = row.arc(t.follow, i, ceiling, paint, width)
            arcs.append(claim(arc, Weighs(weights, i, THINNEST, FULL)))
        for i in (i for i in t.roles if i in heard):
            figure = Text(self.label("percent", share=t.percent(i, turn)), size=44, role="weight")
            side = -1 if i < t.follow else 1
            x, y, _ = row.top(i) + (side * 26 * PX, 14 * PX, 0)
            ink = Box.around(figure.put(x, y, "right" if side < 0 else "left"))
            if STAGE.holds(ink) and not any(ink.overlaps(Box.around(it)) for it in figures):
                figures.append(figure)
        return [arcs, keyed(figures, "percentages")]


def _length(plane: Plane, start: Array, end: Array) -> float:
    """How far apart two points are drawn, in pixels."""
    return float(np.linalg.norm(plane.at(end) - plane.at(start))) / PX
