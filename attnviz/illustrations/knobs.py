"""Parameters as dials that training turns: one dial with its name, and a field of them."""

from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.excerpt import arrowhead
from attnviz.notation.rich import plain
from attnviz.stage import Box, Content, Drawable, Stroke, keyed, rich, shapes, write
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint

DIAL = "weight"  # the colour of a dial
LOWEST, SWEEP = 1.25 * np.pi, -1.5 * np.pi  # where a needle starts, and how far it can turn
SETTINGS = -0.5, 6  # at the two ends of a dial
HINT = 0.1, 0.14  # of a whole turn: the shortest arrow round a dial, and what a slope of 1 adds
FIELD = 27, 11  # dials across and down


def _pointing(turned: Array | float) -> Array:
    """The direction of a needle that has gone this share of its way round."""
    angle = LOWEST + SWEEP * np.asarray(turned)
    return np.stack([np.cos(angle), np.sin(angle), np.zeros_like(angle)], axis=-1)


def _circle(centre: Array, radius: float) -> Array:
    return shapes.rounded_points(Box.at(centre[0], centre[1], 2 * radius, 2 * radius), radius)


@dataclass(frozen=True, eq=False)
class Knob(Figure[Drawable]):
    """A round dial over its `name`. With a `slope`, an arrow shows which way is downhill."""

    name: Content
    setting: float
    role: str = DIAL
    slope: float = 0

    def draw(self, box: Box) -> Drawable:
        face, foot = box.shrunk_to(height=1.3 * box.width).rows(2.7, 1, gap=0)
        centre, radius = face.centre, 0.34 * min(face.width, face.height)
        turned = float(np.interp(self.setting, SETTINGS, (0, 1)))

        def rim(start: float, stop: float, reach: float) -> Array:
            return np.asarray(centre + reach * radius * _pointing(np.linspace(start, stop, 40)))

        body = shapes.Shape(_circle(centre, 0.82 * radius), fill=tint(self.role, 0.2))
        needle = centre + 0.7 * radius * _pointing(turned)
        dial: Drawable = [
            shapes.curve(rim(0, 1, 1.05), tint(self.role, 0.2), Stroke.HEAVY),
            shapes.curve(rim(0, turned, 1.05), self.role, Stroke.HEAVY),
            body,
            shapes.segments([centre], [needle], "ink", Stroke.BOLD, shapes.Layer.MARK),
            write(foot, self.name, size=40, role=self.role, lines=2),
        ]
        drawn = [keyed(dial, "knob", plain(rich(self.name)))]
        if self.slope:
            way = rim(turned, turned - np.sign(self.slope) * HINT[0] - self.slope * HINT[1], 1.34)
            onward = (way[-1] - way[-2]) / np.linalg.norm(way[-1] - way[-2])
            head = arrowhead(way[-1], way[-1] + 0.2 * onward, "ink")
            drawn += [shapes.curve(way, "ink", Stroke.NORMAL), head]
        return drawn


@dataclass(frozen=True, eq=False)
class KnobField(Figure[Drawable]):
    """Rows of small dials, each turning from one made-up setting to another as `way` goes to 1."""

    way: float

    def draw(self, box: Box) -> Drawable:
        pitch = min(box.width / FIELD[0], box.height / FIELD[1])
        places = np.array([(x, y, 0) for x, y in np.ndindex(FIELD)], dtype=float)
        centres = box.centre + pitch * (places - places.mean(axis=0))
        start, stop = np.random.RandomState(0).random((2, len(centres)))
        tips = centres + 0.36 * pitch * _pointing(start + self.way * (stop - start))
        faces = np.vstack([_circle(it, 0.4 * pitch) for it in centres])
        return [
            shapes.Shape(faces, fill=tint(DIAL, 0.12), stroke=tint(DIAL, 0.7), width=2),
            shapes.segments(list(centres), list(tips), "ink", 3.5, shapes.Layer.MARK),
        ]
