"""The picture of what attention does: a word's point moves by the values that it gathered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.gathering import FULL_DOT, dots_under
from attnviz.illustrations.journey import Journey, glowing
from attnviz.stage import PX, Content, Drawable, Gap, Plane, Size, Stroke, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, Shown
from attnviz.tables.purpose import MoveTables, PurposeTables

POINT = 19  # the radius of the point of a word that stays put, in pixels
FLATTEST = 0.4  # the plane is wide and low, and no angle in this picture matters
NAMED = 3  # how many of the values that add most are named
SHORTEST, SHORTEST_NAMED = 12, 50  # pixels: a shorter piece is not drawn, or not named


class WordMove:
    """A plane with the two rivals, on which the followed word moves by its message.

    The values are drawn whole, then shrunk by their weights, which are dots under the sentence, and
    then laid tip to tail from the word. A `close_up` has room only for that chain and the rivals.
    """

    def __init__(
        self, t: PurposeTables, label: Callable[..., Content], *, close_up: bool = False
    ) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        reach = [self.numbers.surroundings if close_up else self.numbers.tips]
        self.plane = fig.Plane(t.d_model.labels, title=title, reach=reach, flattest=FLATTEST)
        self.sentence = fig.Sentence(t.cast, lit=t.rivals)
        self.band = fig.Space(height=Gap.TIGHT if close_up else 2 * FULL_DOT + Gap.TIGHT)
        self.weights = dots_under(self.sentence, self.band, t.shares())
        others = t.x.flat.values[list(t.roles)]
        self.journey = Journey(self.plane, self.numbers.route, t.words.name(t.follow), others)

    def at_the_start(self, *things: Shown) -> Shown:
        """The word where it starts, with these things."""
        start = [self.journey.at(0), self.plane.part(self._keep_the_chain_clear)]
        return [self._words(), start, self._names(), *things]

    def chain(self) -> Shown:
        """The word where it starts, and the pieces laid tip to tail from it, with their names."""
        word = self.journey.at(0, waits=True)
        return [self._words(), word, self.values(2), self._names(), self._names_of_pieces()]

    def setting_off(self) -> Shown:
        """The word where it starts, over the dimmed pieces that its move adds up."""
        return self.at_the_start(Dimmed(self.values(2)))

    def at_the_end(self, *things: Shown) -> Shown:
        """The word where it ends, with a name for its arrow and for the place that it left."""
        notes = self.journey.notes(self.label("gathered"), self.label("start_point"))
        return [self._words(), self.journey.at(1), self._names(), notes, *things]

    def values(self, way: float) -> list[fig.Part]:
        """The values as arrows.

        They are whole when `way` is 0, shrunk by their weights at 1, and laid tip to tail at 2.
        """
        shrunk, chained = min(way, 1), max(way - 1, 0)
        arrows, tails = self.t.sent(shrunk).flat, self.numbers.tails(chained).values
        widths = Stroke.NORMAL + shrunk * (3 + Stroke.HEAVY * self.t.shares().values[:, 0])

        def draw(i: int, plane: Plane) -> Drawable:
            if shrunk and _length(plane, arrows.values[i]) < SHORTEST:
                return None
            return keyed(plane.vector(arrows, i, widths[i], tail=tails[i]), "sent", i)

        return [
            fig.Part(partial(draw, i), self.plane, reach=[tails[i], tails[i] + arrows.values[i]])
            for i in self.numbers.senders
        ]

    def names_of_values(self) -> list[fig.Part]:
        """At the tips of the rivals' values, and of those that add most."""
        t, senders = self.t, self.numbers.senders
        named = dict.fromkeys([*(i for i in t.roles if i in senders), *senders[:NAMED]])
        return [
            self.plane.name(t.v, i, self.label("value_of", of=t.called(i)), size=40, role="value")
            for i in named
        ]

    def _keep_the_chain_clear(self, plane: Plane) -> None:
        """No label may stand where the chain of pieces will lie."""
        spots = [plane.at(self.numbers.place(way).values[0]) for way in np.linspace(0, 1, 12)]
        plane.reserve(shapes.curve(spots, "value"))

    def _words(self) -> Shown:
        t, plane = self.t, self.plane
        return [
            Column(self.sentence, self.band, plane, gap=0),
            [glowing(plane, t.x.take(i), role, POINT) for i, role in t.roles.items()],
        ]

    def _names(self) -> list[fig.Part]:
        t, name = self.t, self.plane.name
        return [name(t.x, i, t.words.name(i), size=Size.HUGE, role=it) for i, it in t.roles.items()]

    def _names_of_pieces(self) -> list[fig.Part]:
        """One name for the largest piece, and one for the others together."""
        if not self.numbers.senders:
            return []
        corners = self.numbers.route.values
        largest = self.label("piece_of", of=self.t.called(self.numbers.senders[0]))

        def draw(name: Content, size: float, start: Array, end: Array, plane: Plane) -> Drawable:
            if _length(plane, end - start) < SHORTEST_NAMED:
                return None
            return plane.label((start + end) / 2, name, size=size, role="value")

        first = partial(draw, largest, 52, corners[0], corners[1])
        rest = partial(draw, self.label("others"), 44, corners[1], corners[-1])
        return [fig.Part(it, self.plane, is_label=True) for it in (first, rest)]


def _length(plane: Plane, vector: Array) -> float:
    """How long a vector is when it is drawn, in pixels."""
    return float(np.linalg.norm(plane.at(vector) - plane.origin)) / PX
