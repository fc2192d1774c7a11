"""The picture to remember: a word's point moves by the values that it gathered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.stage import PX, Content, Drawable, Plane, Stroke, name_of, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, Later, Shown
from attnviz.stage.palette import THEME, tint
from attnviz.tables.purpose import Journey, PurposeTables

ROLES = ("first_sense", "second_sense")  # of the two rivals
HALO, HALO_STEPS = 190, 30  # the radius of the patch of colour round each, in pixels
SHORT_OF = 0.97  # of its way that the message is drawn, so that the point does not hide its tip


class Move:
    """`offered` is the picture before the move, and `gathered` the one that it happens in.

    Vary `values` from 0 to 2 between the two, and `traveller` from 0 to 1 in the second.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self.label, self.journey = t, label, Journey(t)
        width = t.d_model.length
        title = label("plane", wide=width > 2 and not t.d_model.labels, width=width)
        self.plane = plane = fig.Plane(t.d_model.labels, title=title, reach=[self.journey.bounds])
        self.sentence = fig.Sentence(t.words, lit=t.rivals)
        self.rivals = dict(zip((i for i in t.rivals if i != t.follow), ROLES, strict=False))
        words, start = self.journey.words, self.journey.at(0)
        self._setting: Shown = [
            Column(self.sentence, plane, gap=0.15),
            [plane.part(partial(self._halo, *it)) for it in self.rivals.items()],
            [plane.word(words, i, role=role) for i, role in self.rivals.items()],
        ]
        name, before = t.words.name(t.follow), label("before")
        self.origin = plane.name(start, 0, name, size=48, role="focus", note=before)
        self.arrival = self._name(1)
        step = plane.vector(self.journey.step * SHORT_OF, 0, 16, tail=start, role="value")
        self.message = [
            fig.named(step, "sent", 0),
            plane.name_along(step, label("gathered"), size=52, role="value"),
        ]

    def offered(self, *things: Shown) -> Shown:
        return [self._setting, self._point(0), self._name(0), *things]

    def gathered(self, *to_come: Shown) -> Shown:
        later = Later(self.traveller(1), self.arrival, *to_come)
        return [self._setting, self.traveller(0), self.origin, self.message, later]

    def values(self, way: float) -> list[fig.Part]:
        """Arrows from the word: whole at 0, shrunk by their weights at 1, and tip to tail at 2."""
        arrows, tails = self.journey.arrows(way)
        widths = Stroke.NORMAL + Stroke.HEAVY * min(way, 1) * self.t.shares().values[:, 0]
        return [
            fig.named(self.plane.vector(arrows, i, widths[i], tail=tails, role="value"), "sent", n)
            for n, i in enumerate(self.journey.senders)
        ]

    def names_of_values(self) -> list[fig.Part]:
        arrows = dict(zip(self.journey.senders, self.values(0), strict=True))
        names = {i: self.label("value_of", of=name_of(self.t.run, i)) for i in self.rivals}
        return [
            self.plane.name_along(arrows[i], name, size=44, role="value")
            for i, name in names.items()
            if i in arrows
        ]

    def traveller(self, way: float) -> Shown:
        """The word's point on its way, and a dim one where it began."""
        return [Dimmed(self.plane.point(self.journey.at(0), 0, 15, role="focus")), self._point(way)]

    def _point(self, way: float) -> fig.Part:
        point = self.plane.point(self.journey.at(way), 0, 18, role="focus", glows=True)
        return fig.named(point, "traveller")

    def _name(self, way: float) -> fig.Part:
        name = self.t.words.name(self.t.follow)
        return self.plane.name(self.journey.at(way), 0, name, size=72, role="focus", bold=True)

    def _halo(self, word: int, role: str, plane: Plane) -> Drawable:
        """It is flattened where the plane's edge is near, and stops short of the other one."""
        places, box = [*map(plane.at, self.journey.words.values)], plane.box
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
