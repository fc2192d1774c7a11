"""A sketch of how a value, added to the last token's vector, changes which token scores highest.

Its arrows are made up, and come from no model. They are written as x + yj, and fill the stage.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array, softmax
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Size, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint

ORIGIN, RADIUS = -0.6 - 1.75j, 4.7  # every token's vector is as long as the radius
ANSWER, *RIVALS = (complex(RADIUS * np.exp(1j * np.radians(it))) for it in (9, 143, 171))
OWN, VALUE = -0.8 + 1.65j, 0.92 * ANSWER
FOOT = 0.5  # the height of the bar under a sketch


def spot(place: complex) -> Array:
    return np.array([place.real, place.imag, 0.0])


def words_at(place: complex, width: float, words: Content, role: str, size: float = 48) -> Drawable:
    """One line of text, centred on a place."""
    return write(
        Box.at(place.real, place.imag, width, 1.7 * size * PX), words, size=size, role=role
    )


def share_bar(name: Content, share: float, role: str) -> Drawable:
    """A named bar along the foot of a sketch, filled to this share of its length."""
    foot = Box(STAGE.left + 2.4, STAGE.bottom, STAGE.right - 0.2, STAGE.bottom + FOOT)
    words, track = foot.columns(1, 1.15, gap=0.3)
    track = track.inset(0, 0.07)
    filled = track._replace(right=track.left + share * track.width)
    return [
        write(words, name, size=Size.LARGE, role=role, align="right"),
        shapes.tile(track, tint(role, 0.15), shapes.Layer.PANEL),
        keyed(shapes.tile(filled, role, radius=3), "share"),
    ]


def sketch_notice(words: Content) -> Drawable:
    corner = Box(STAGE.left, STAGE.bottom, STAGE.left + 2.2, STAGE.bottom + FOOT)
    return write(corner, words, size=40, role="muted", align="left")


def answer_share(vector: complex) -> float:
    """The softmax of a vector's dot products with the tokens' directions, for the answer."""
    scores = [(vector * it.conjugate()).real / abs(it) for it in (ANSWER, *RIVALS)]
    return float(softmax(np.array(scores))[0])


@dataclass(frozen=True, eq=False)
class ValueSketch(Figure[Drawable]):
    """The vectors that score the answer and its rivals. `label` gives the wording of each name."""

    label: Callable[[str], Content]

    def _arrow(self, tail: complex, run: complex, paint: shapes.Paint, width: float) -> Drawable:
        start = ORIGIN + tail
        return shapes.arrow(spot(start), spot(start + run), paint, width)

    def _name(self, place: complex, width: float, name: str, role: str) -> Drawable:
        return words_at(ORIGIN + place, width, self.label(name), role)

    def draw(self, box: Box) -> Drawable:
        rim = [spot(ORIGIN + RADIUS * it) for it in np.exp(1j * np.linspace(0, np.pi, 90))]
        half = shapes.polygon_points(rim)
        return [
            shapes.Shape(half, fill=tint("weight", 0.07), stroke="faint", layer=shapes.Layer.PANEL),
            self._arrow(0, ANSWER, COPIED, Stroke.BOLD),
            words_at(ORIGIN + ANSWER + 1.35, 2.4, self.label("target"), COPIED, 60),
            [self._arrow(0, it, "muted", Stroke.BOLD) for it in RIVALS],
            self._name(-3.15 + 1.2j, 2.2, "rivals", "ink"),
            sketch_notice(self.label("sketch")),
        ]

    def value(self, way: float) -> Part:
        """The value. It slides from beside the answer's vector to the tip of the last token's."""
        tail = (1 - way) * (0.25 + 0.3j) + way * OWN
        arrow = self._arrow(tail, VALUE, "value", Stroke.HEAVY)
        name = self._name(tail + VALUE / 2 + 0.7j, 3.6, "added", "value")
        return self.part(lambda _: [arrow, name])

    def vector(self, way: float) -> Part:
        """The last token's vector with this much of the value added, and the answer's chance."""
        whole = OWN + way * VALUE
        tip = whole * (1 - 0.06 * way)  # so that two arrowheads do not lie on one another
        name_at = whole + 2.0 + 0.3j if way else OWN + 0.2 + 0.45j
        drawn = [
            self._arrow(0, OWN, tint(LAST, 0.45), Stroke.NORMAL) if way else None,
            self._arrow(0, tip, LAST, Stroke.HEAVY),
            self._name(name_at, 3.2, "own", LAST) if way in (0, 1) else None,
            share_bar(self.label("result"), answer_share(whole), COPIED),
        ]
        return self.part(lambda _: drawn)
