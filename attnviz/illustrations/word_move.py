"""The picture of what attention does: a word's point moves by the values that it gathered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.illustrations.gathering import FULL_DOT, dots_under
from attnviz.stage import PX, Box, Content, Drawable, Gap, Plane, Size, Stroke, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Shown
from attnviz.stage.palette import THEME, tint
from attnviz.tables.purpose import MoveTables, PurposeTables

HALO, HALO_STEPS = 118, 26  # the radius of the glow round a word, in pixels, and its steps
POINT = 21  # the radius of a word's point, in pixels
FLATTEST = 0.4  # the plane is wide and low, and no angle in this picture matters
NAMED = 3  # how many of the values that add most are named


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
        self.name_before = self._name(0, size=Size.HUGE, role="focus", bold=True)
        self.name_after = self._name(1, size=88, role="focus", bold=True)
        self.passing_names = [self._name_of_largest_piece(), self.name_before]

    def with_values(self, *things: Shown) -> Shown:
        """The word where it starts, with these things."""
        start = [self.moving_word(0), self.plane.part(self._keep_the_way_clear), self.name_before]
        return [self._words(), start, self._names(), *things]

    def with_pieces(self, *things: Shown) -> Shown:
        """The word at the start of its chain of pieces, with room kept for where it will go."""
        later = Later(self.moving_word(1), self.name_after)
        chain = [self.values(2), self.moving_word(0), later]
        return [self._words(), chain, self._names(), self.passing_names, *things]

    def values(self, way: float) -> list[fig.Part]:
        """The values as arrows.

        They are whole when `way` is 0, shrunk by their weights at 1, and laid tip to tail at 2.
        """
        shrunk, chained = min(way, 1), max(way - 1, 0)
        arrows, tails = self.t.sent(shrunk).flat, self.numbers.tails(chained).values
        widths = Stroke.NORMAL + 1.3 * Stroke.HEAVY * shrunk * self.t.shares().values[:, 0]

        def draw(i: int, plane: Plane) -> Drawable:
            short_by = (POINT + 4) * chained * (i == self.numbers.senders[-1])
            arrow = plane.vector(arrows, i, widths[i], tail=tails[i], short_by=short_by)
            return keyed(arrow, "sent", i)

        return [
            fig.Part(partial(draw, i), self.plane, reach=[tails[i], tails[i] + arrows.values[i]])
            for i in self.numbers.senders
        ]

    def names_of_values(self) -> list[fig.Part]:
        """At the tips of the rivals' values, and of those that add most."""
        t, senders = self.t, self.numbers.senders
        named = dict.fromkeys([*(i for i in t.roles if i in senders), *senders[-NAMED:]])
        return [
            self.plane.name(t.v, i, self.label("value_of", of=t.called(i)), size=40, role="value")
            for i in named
        ]

    def moving_word(self, way: float) -> Shown:
        """The word's point, `way` along its move from 0 to 1, and a dim point where it began."""
        began = self.t.x.flat.values[self.t.follow]
        start = self.plane.part(lambda it: it.dot(began, tint("focus", 0.5), 12))
        place = self.numbers.place(way)
        point = self.plane.point(place, 0, POINT, role="focus")
        return [start, _glowing(point, "focus", self.plane, "moving word")]

    def _keep_the_way_clear(self, plane: Plane) -> None:
        """No label may stand where the chain of pieces will lie."""
        spots = [plane.at(self.numbers.place(way).values[0]) for way in np.linspace(0, 1, 12)]
        plane.reserve(shapes.curve(spots, "value"))

    def _words(self) -> Shown:
        t, plane = self.t, self.plane
        return [
            Column(self.sentence, self.band, plane, gap=0),
            [
                _glowing(plane.point(t.x, i, POINT, role=role), role, plane, role)
                for i, role in t.roles.items()
            ],
        ]

    def _names(self) -> list[fig.Part]:
        t, name = self.t, self.plane.name
        return [name(t.x, i, t.words.name(i), size=Size.HUGE, role=it) for i, it in t.roles.items()]

    def _name_of_largest_piece(self) -> fig.Part | None:
        if not self.numbers.senders:
            return None
        name = self.label("piece_of", of=self.t.called(self.numbers.senders[-1]))
        return self.plane.name_along(self.values(2)[-1], name, size=Size.LARGE, role="value")

    def _name(self, way: float, **style: float | str) -> fig.Part:
        name = self.t.words.name(self.t.follow)
        return self.plane.name(self.numbers.place(way), 0, name, **style)  # type: ignore[arg-type]


def _glowing(point: fig.Part, role: str, plane: fig.Plane, name: str) -> fig.Part:
    """A point in a round glow, which labels keep out of the brightest part of."""

    def draw(drawn: Plane) -> Drawable:
        dot = point.draw(drawn)
        middle, is_dark = Box.around(dot).centre, THEME.get().is_dark
        drawn.keep_clear(Box.at(middle[0], middle[1], 4.6 * POINT * PX, 4.6 * POINT * PX))
        # On a light ground the labels have no contrast to spare, so the glow ends before them.
        radii = np.geomspace(HALO if is_dark else 2.3 * POINT, POINT, HALO_STEPS)
        glow = [
            shapes.Shape(
                shapes.disc(middle, role, radius).points,
                fill=role,
                opacity=0.008 + 0.05 * (step / HALO_STEPS) ** 2,
                layer=shapes.Layer.CELL,
            )
            for step, radius in enumerate(radii)
        ]
        return keyed([dot, glow], "glowing", name)

    return fig.Part(draw, plane, reach=point.reach)
