"""The picture of what attention does: a word's point moves by the values that it gathered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.stage import PX, Content, Drawable, Plane, Stroke, name_of, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, Later, Shown
from attnviz.stage.palette import THEME, tint
from attnviz.tables.purpose import MoveTables, PurposeTables

ROLES = ("first_sense", "second_sense")  # of the two rivals
HALO, HALO_STEPS = 190, 30  # the radius of the patch of colour round each, in pixels
FLATTEST = 0.4  # the plane is wide and low, and no angle in this picture matters


class WordMove:
    """The parts of two pictures on one plane, which has the word and its two rivals.

    In the first, `with_values`, the values are shrunk and laid tip to tail. In the second,
    `with_message`, they have become one arrow, and the word travels along it.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.numbers = t, label, MoveTables(t)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        self.plane = plane = fig.Plane(
            t.d_model.labels, title=title, reach=[self.numbers.tips], flattest=FLATTEST
        )
        self.sentence = fig.Sentence(t.words, lit=t.rivals)
        self.rivals = dict(zip((i for i in t.rivals if i != t.follow), ROLES, strict=False))
        self._background: Shown = [
            Column(self.sentence, plane, gap=0.15),
            [plane.part(partial(self._halo, *it)) for it in self.rivals.items()],
            [plane.word(t.x, i, role=role) for i, role in self.rivals.items()],
        ]
        name, before = t.words.name(t.follow), label("before")
        self.name_before = plane.name(t.x, t.follow, name, size=48, role="focus", note=before)
        self.name_after = self._name(1)
        step = plane.vector(t.output, t.follow, 16, tail=t.x, role="value", to_a_word=True)
        self.message = [
            fig.named(step, "sent", 0),
            plane.name_along(step, label("gathered"), size=52, role="value"),
        ]

    def with_values(self, *things: Shown) -> Shown:
        """The word where it starts, with these things."""
        return [self._background, self._point(0), self._name(0), *things]

    def with_message(self, *to_come: Shown) -> Shown:
        """The word at the tail of its message, with room kept for what is still to come."""
        later = Later(self.moving_word(1), self.name_after, *to_come)
        return [self._background, self.moving_word(0), self.name_before, self.message, later]

    def values(self, way: float) -> list[fig.Part]:
        """The values as arrows from the word.

        They are whole when `way` is 0, shrunk by their weights at 1, and laid tip to tail at 2.
        """
        shrunk, chained = min(way, 1), max(way - 1, 0)
        arrows, tails = self.t.sent(shrunk), self.numbers.tails(chained)
        widths = Stroke.NORMAL + Stroke.HEAVY * shrunk * self.t.shares().values[:, 0]
        return [
            fig.named(self.plane.vector(arrows, i, widths[i], tail=tails, role="value"), "sent", n)
            for n, i in enumerate(self.numbers.senders)
        ]

    def names_of_values(self) -> list[fig.Part]:
        arrows = dict(zip(self.numbers.senders, self.values(0), strict=True))
        names = {i: self.label("value_of", of=name_of(self.t.run, i)) for i in self.rivals}
        return [
            self.plane.name_along(arrows[i], name, size=44, role="value")
            for i, name in names.items()
            if i in arrows
        ]

    def moving_word(self, way: float) -> Shown:
        """The word's point, `way` along its move from 0 to 1, and a dim point where it began."""
        start = self.plane.point(self.t.x, self.t.follow, 15, role="focus")
        return [Dimmed(start), self._point(way)]

    def _point(self, way: float) -> fig.Part:
        words = self.numbers.words(way)
        point = self.plane.point(words, self.t.follow, 18, role="focus", glows=True)
        return fig.named(point, "moving word")

    def _name(self, way: float) -> fig.Part:
        words, follow = self.numbers.words(way), self.t.follow
        name = self.t.words.name(follow)
        return self.plane.name(words, follow, name, size=72, role="focus", bold=True)

    def _halo(self, word: int, role: str, plane: Plane) -> Drawable:
        """A patch of colour round a rival. It keeps within the plane, and off the other's patch."""
        places, box = [*map(plane.at, self.t.x.flat.values)], plane.box
        middle, others = places[word], [places[i] for i in self.rivals if i != word]
        room = min([HALO * PX, *(float(np.linalg.norm(it - middle)) / 2 for it in others)])
        wide = min(middle[0] - box.left, box.right - middle[0], room)
        high = min(middle[1] - box.bottom + 0.2, box.top - middle[1], wide)
        # On a light ground the labels have little contrast to spare.
        strongest = 0.2 if THEME.get().is_dark else 0.04
        patches = (
            shapes.disc(middle, tint(role, strongest * (1 - share) ** 2), share * wide / PX)
            for share in np.linspace(1, 0.1, HALO_STEPS)
            if high > PX
        )
        return [it.stretch(high / wide, 1).set_z_index(shapes.Layer.PANEL) for it in patches]
