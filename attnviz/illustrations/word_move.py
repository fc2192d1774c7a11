"""The picture of what attention does: a word's point moves by the values that it gathered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.illustrations.gathering import FULL_DOT, dots_under
from attnviz.stage import PX, Box, Content, Drawable, Plane, Size, Stroke, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Shown
from attnviz.stage.palette import THEME
from attnviz.tables.purpose import MoveTables, PurposeTables

HALO, HALO_STEPS = 118, 26  # the radius of the glow round a word, in pixels, and its steps
POINT = 21  # the radius of a word's point, in pixels
FLATTEST = 0.46  # the plane is wide and low, and no angle in this picture matters
MINOR_WORDS = 4  # that are drawn faintly, at the most


class WordMove:
    """A plane with the sentence's words, on which the followed word moves by its message.

    The values are drawn whole, then shrunk by their weights, and then laid tip to tail from the
    word, which travels along them. The weights are dots under the sentence.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        self.plane = fig.Plane(
            t.d_model.labels, title=title, reach=[self.numbers.tips], flattest=FLATTEST
        )
        self.sentence = fig.Sentence(t.cast, lit=t.rivals)
        self.band = fig.Space(height=2 * FULL_DOT)
        self.weights = dots_under(self.sentence, self.band, t.shares())
        self.name_before = self._name(0, size=Size.HUGE, role="focus", bold=True)
        self.name_left_behind = self._name(0, size=Size.LARGE, role="muted")
        self.name_after = self._name(1, size=88, role="focus", bold=True)
        self.formula = self.plane.note(fig.Formula(label("formula"), size=84))

    def with_values(self, *things: Shown) -> Shown:
        """The word where it starts, with these things."""
        return [self._words(), self.moving_word(0), self.name_before, self._names(), *things]

    def with_pieces(self) -> Shown:
        """The word at the start of its chain of pieces, with room kept for what is to come."""
        later = Later(self.moving_word(1), self.formula, self.name_after)
        return [
            [self._words(), self.weights, self.values(2), self.moving_word(0), later],
            [self.name_left_behind, self._names(), self._name_of_largest_piece()],
        ]

    def values(self, way: float) -> list[fig.Part]:
        """The values as arrows.

        They are whole when `way` is 0, shrunk by their weights at 1, and laid tip to tail at 2.
        """
        shrunk, chained = min(way, 1), max(way - 1, 0)
        arrows, tails = self.t.sent(shrunk).flat, self.numbers.tails(chained).values
        widths = Stroke.NORMAL + 1.3 * Stroke.HEAVY * shrunk * self.t.shares().values[:, 0]

        def draw(i: int, plane: Plane) -> Drawable:
            is_last = i == self.numbers.senders[-1]
            short_by = (POINT + 4) * (1 - shrunk + chained * is_last)
            arrow = plane.vector(arrows, i, widths[i], tail=tails[i], short_by=short_by)
            return keyed(arrow, "sent", i)

        return [
            fig.Part(partial(draw, i), self.plane, reach=[tails[i], tails[i] + arrows.values[i]])
            for i in self.numbers.senders
        ]

    def names_of_values(self) -> list[fig.Part]:
        arrows = dict(zip(self.numbers.senders, self.values(0), strict=True))
        names = {i: self.label("value_of", of=self.t.called(i)) for i in self.t.roles}
        return [
            self.plane.name_along(arrows[i], name, size=Size.LARGE, role="value")
            for i, name in names.items()
            if i in arrows
        ]

    def moving_word(self, way: float) -> Shown:
        """The word's point, `way` along its move from 0 to 1, and a dim point where it began."""
        start = self.plane.part(lambda it: it.dot(self.t.x.flat.values[self.t.follow], "muted", 9))
        place = self.numbers.place(way)
        point = self.plane.point(place, 0, POINT, role="focus")
        return [start, _glowing(point, "focus", self.plane, "moving word")]

    def _words(self) -> Shown:
        t, plane = self.t, self.plane
        return [
            Column(self.sentence, self.band, plane, gap=0),
            [
                _glowing(plane.point(t.x, i, POINT, role=role), role, plane, role)
                for i, role in t.roles.items()
            ],
            [plane.point(t.x, i, role="faint") for i in self.numbers.bystanders[:MINOR_WORDS]],
        ]

    def _names(self) -> list[fig.Part]:
        t, name = self.t, self.plane.name
        return [
            *(name(t.x, i, t.words.name(i), size=Size.HUGE, role=it) for i, it in t.roles.items()),
            *(
                name(t.x, i, t.words.name(i), size=Size.BODY, role="muted")
                for i in self.numbers.bystanders[:MINOR_WORDS]
            ),
        ]

    def _name_of_largest_piece(self) -> fig.Part | None:
        if not self.numbers.senders:
            return None
        name = self.label("piece_of", of=self.t.called(self.numbers.senders[-1]))
        return self.plane.name_along(self.values(2)[-1], name, size=Size.LARGE, role="ink")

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
