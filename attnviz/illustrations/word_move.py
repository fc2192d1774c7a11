"""The picture of what attention does: a query meets the keys, and the word's point moves."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.gathering import FULL_DOT, dots_under, sentence_of
from attnviz.illustrations.journey import Journey, glowing_point
from attnviz.illustrations.search import Search, keep_off_the_axes
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Plane, Text, TokenRow
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Row, Shown
from attnviz.tables.purpose import MoveTables, PurposeTables

POINT = 19  # the radius of the point of a word that stays put, in pixels
FLATTEST = 0.4  # no angle on the plane of words matters
SHORTEST, SHORTEST_NAMED = 24, 50  # pixels: a shorter piece is not drawn, or not named
CLEARANCE = 110 * PX  # the side of the square round the moving point that labels keep out of


class WordMove:
    """The sentence over its weights, the query and keys on the left, and the points on the right.

    A part that takes a `turn` shows how things stand once the query has turned, from 0 to 1.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        self.search = Search(t, label, "small")
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        reach = [self.numbers.surroundings]
        self.plane = fig.Plane(t.d_model.labels, title=title, reach=reach, flattest=FLATTEST)
        self._sentence, self._band = sentence_of(t), fig.Space(height=2 * FULL_DOT)

    def end_with(self, ending: str) -> None:
        """From now on, the sentence has this last word, or its own if this is empty."""
        self._sentence = sentence_of(self.t, ending)

    def picture(self) -> Shown:
        """The sentence, the two planes, and the rivals' points with their names."""
        t, plane = self.t, self.plane
        planes = Row(self.search.plane, plane, shares=(1, 2), gap=0.5)
        return [
            Column(self._sentence, self._band, planes, gap=0.05),
            [glowing_point(plane, t.x.take(i), role, POINT) for i, role in t.roles.items()],
            plane.part(self._keep_clear),
            [plane.name(t.x, i, t.words.name(i), size=60, role=it) for i, it in t.roles.items()],
        ]

    def keys(self) -> Shown:
        """The keys that get some attention, with names for those of the rivals."""
        search, t = self.search, self.t
        others = None if t.only_rivals_are_heard else search.other_keys()
        keys = [[search.key(i), search.name_of_key(i)] for i in t.rivals]
        return [others, search.room_to_turn(), keys]

    def weights(self, turn: float = 0) -> Shown:
        """The rivals' weights, under their words. If others get a share, all have dots too."""
        figures = fig.Part(partial(self._percentages, turn), self._sentence, self._band)
        if self.t.only_rivals_are_heard:
            return figures
        return [dots_under(self._sentence, self._band, self.t.shares(turn)), figures]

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

    def names_of_pieces(self) -> fig.Part:
        """The two largest pieces are named on opposite sides of the chain, if there is room."""
        corners, senders = self.numbers.route().values, self.numbers.senders

        def draw(plane: Plane) -> Drawable:
            names = list[Text]()
            for i, (start, end), side in zip(senders, pairwise(corners), (1, -1), strict=False):
                if _length(plane, start, end) < SHORTEST_NAMED:
                    continue
                name = self.label("piece_of", of=self.t.called(i))
                text = Text(name, size=44, role="value", width=plane.box.width / 2)
                dx, dy, _ = plane.at(end) - plane.at(start)
                aside = side * np.array([dy, -dx]) / max(abs(dx), abs(dy))
                half = np.array([text.advance / 2 + 24 * PX, 44 * PX])
                ink = Box.around(text.put(*(plane.at((start + end) / 2)[:2] + aside * half)))
                if plane.box.holds(ink) and not any(ink.overlaps(Box.around(it)) for it in names):
                    plane.keep_clear(ink)
                    names.append(text)
            return names

        return self.plane.part(draw)

    def turned(self, turn: float) -> Shown:
        """All that changes as the query turns, with the word at the end of its message."""
        return [self.search.query(turn), self.weights(turn), self.pieces(turn), self.word(1, turn)]

    def _keep_clear(self, plane: Plane) -> None:
        """No label may stand on an axis, or where the point rests before or after the turn."""
        for turn in (0, 1):
            x, y, _ = plane.at(self.numbers.route(turn).values[-1])
            plane.keep_clear(Box.at(x, y, CLEARANCE, CLEARANCE))
        keep_off_the_axes(plane)

    def _percentages(self, turn: float, row: TokenRow, band: fig.Room) -> Drawable:
        """Each stands under its word or beside its dot, unless something else is in the way."""
        t, side, figures = self.t, 2 * FULL_DOT, []
        dotted = [] if t.only_rivals_are_heard else [i for i in t.heard if i in row.shown]
        taken = [Box.at(row.boxes[i].x, band.box.y, side, side) for i in dotted]
        for i in (i for i in t.roles if i in row.shown):
            figure = Text(self.label("percent", share=t.percent(i, turn)), size=48, role=t.roles[i])
            aside = (FULL_DOT + 8 * PX + figure.advance / 2) * bool(dotted)
            ink = Box.around(figure.put(row.boxes[i].x + aside, band.box.y + 0.1 * (not dotted)))
            if STAGE.holds(ink) and not any(map(ink.overlaps, taken)):
                figures.append(figure)
                taken.append(ink)
        return figures


def _length(plane: Plane, start: Array, end: Array) -> float:
    """How far apart two points are drawn, in pixels."""
    return float(np.linalg.norm(plane.at(end) - plane.at(start))) / PX
