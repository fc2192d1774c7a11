"""The picture of what attention does: a query meets the keys, and the word's point moves."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.gathering import sentence_of
from attnviz.illustrations.journey import Journey, glowing_point
from attnviz.illustrations.match_dials import MatchDials
from attnviz.illustrations.search import keep_off_the_axes
from attnviz.stage import PX, Box, Content, Drawable, Plane, Text, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Shown
from attnviz.tables.purpose import MoveTables, PurposeTables

POINT = 19  # the radius of the point of a word that stays put, in pixels
FLATTEST = 0.4  # no angle on the plane of words matters
SHORTEST, SHORTEST_NAMED = 24, 50  # pixels: a shorter piece is not drawn, or not named
TRAIL = np.linspace(0, 1, 25)  # the turns at which the word leaves a dot behind
CLEARANCE = 110 * PX  # the side of the square round the moving point that labels keep out of


class WordMove:
    """The sentence, under it the query against the keys, and under those the words as points.

    A part that takes a `turn` shows how things stand once the query has turned, from 0 to 1.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        self._dials = MatchDials(t, label)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        reach = [self.numbers.surroundings]
        self.plane = fig.Plane(t.d_model.labels, title=title, reach=reach, flattest=FLATTEST)
        self._sentence = sentence_of(t)

    def end_with(self, ending: str) -> None:
        """From now on, the sentence has this last word, or its own if this is empty."""
        self._sentence = sentence_of(self.t, ending)

    def picture(self) -> Shown:
        """The sentence, the plane, and the rivals' points with their names."""
        t, plane = self.t, self.plane
        return [
            Column(Column(self._sentence, self._dials.space, gap=0), plane, gap=0.18),
            [glowing_point(plane, t.x.take(i), role, POINT) for i, role in t.roles.items()],
            plane.part(self._keep_clear),
            [plane.name(t.x, i, t.words.name(i), size=60, role=it) for i, it in t.roles.items()],
        ]

    def query(self, turn: float = 0) -> Shown:
        return self._dials.asking(self._sentence, turn)

    def rivals(self) -> Shown:
        """The dials that hold the `keys`."""
        return self._dials.offering(self._sentence)

    def keys(self, turn: float | None = None) -> Shown:
        """The rivals' keys. With a `turn`, the query is held against each."""
        return self._dials.keys(self._sentence, turn)

    def weights(self, turn: float = 0) -> Shown:
        return self._dials.weights(self._sentence, turn)

    def word(self, way: float, turn: float = 0) -> Shown:
        """The followed word, this far along its message."""
        t, route = self.t, self.numbers.route(turn)
        others = t.x.flat.values[list(t.roles)]
        return Journey(self.plane, route, t.words.name(t.follow), others).at(way)

    def pieces(self, turn: float = 0) -> fig.Part:
        """The values, each shrunk by its weight, laid tip to tail from the word."""
        corners = self.numbers.route(turn).values

        def draw(plane: Plane) -> Drawable:
            return InTurn(
                plane.arrow(tip, self.t.roles.get(sender, "value"), 8, tail)
                for sender, (tail, tip) in zip(self.numbers.senders, pairwise(corners), strict=True)
                if _length(plane, tail, tip) > SHORTEST
            )

        return fig.Part(draw, self.plane, reach=corners)

    def names_of_pieces(self) -> fig.Part:
        """The two largest pieces are named on opposite sides of the chain, if there is room."""
        corners, senders = self.numbers.route().values, self.numbers.senders

        def draw(plane: Plane) -> Drawable:
            names = list[Text]()
            for i, (start, end), side in zip(senders, pairwise(corners), (1, -1), strict=False):
                if _length(plane, start, end) < SHORTEST_NAMED:
                    continue
                name = self.label("piece_of", of=self.t.called(i), share=self.t.percent(i))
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
        dials = [self.query(turn), self.keys(turn), self.weights(turn)]
        return [dials, self.pieces(turn), self.trail(turn), self.word(1, turn)]

    def trail(self, turn: float) -> fig.Part:
        """Dots where the word has stood, while the query turned this far."""
        ends = [self.numbers.route(it).values[-1] for it in TRAIL if it < turn]
        return self.plane.part(
            lambda plane: ends and shapes.many_dots([*map(plane.at, ends)], "focus", 7)
        )

    def _keep_clear(self, plane: Plane) -> None:
        """No label may stand on an axis, or where the point rests before or after the turn."""
        for turn in (0, 1):
            x, y, _ = plane.at(self.numbers.route(turn).values[-1])
            plane.keep_clear(Box.at(x, y, CLEARANCE, CLEARANCE))
        keep_off_the_axes(plane)


def _length(plane: Plane, start: Array, end: Array) -> float:
    """How far apart two points are drawn, in pixels."""
    return float(np.linalg.norm(plane.at(end) - plane.at(start))) / PX
