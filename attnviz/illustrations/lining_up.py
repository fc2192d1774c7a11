"""A sketch of how adding one arrow to another can bring it into line with a third."""

from cmath import phase
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Stroke, shapes, write
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Align

# The arrows, as x + yj from the origin. They are made up, and come from no model.
OWN, ADDED, TARGET = -1.1 + 3.5j, 5.6 - 0.2j, 7.6 + 4.6j


class Named(NamedTuple):
    name: Content
    role: str


@dataclass(frozen=True, eq=False)
class LiningUp(Figure[Drawable]):
    """An arrow of a token's `own` swings towards a `target`, as another is `added` to it.

    `way` says how much has been added, from 0 to 1.
    """

    own: Named
    added: Named
    target: Named
    way: float = 0

    def draw(self, box: Box) -> Drawable:
        origin = np.array([box.x - 3, box.y - 2.5, 0])

        def at(offset: complex) -> Array:
            return np.array([origin[0] + offset.real, origin[1] + offset.imag, 0])

        def name(arrow: Named, offset: complex, align: Align) -> Drawable:
            x, y, _ = at(offset)
            left, right = (box.left, x) if align == "right" else (x, box.right)
            room = Box(left, y - 0.6, right, y + 0.6)
            return write(room, arrow.name, size=52, role=arrow.role, align=align, lines=2)

        whole = OWN + self.way * ADDED
        drawn: list[Drawable] = [
            shapes.wedge(origin, 190 * PX, phase(TARGET), phase(whole)),
            shapes.arrow(origin, at(TARGET), self.target.role, Stroke.HEAVY),
            name(self.target, 0.62 * TARGET + 0.3 - 0.95j, "left"),
            name(self.own, 0.55 * OWN - 0.5, "right"),
        ]
        if self.way:
            drawn += [
                shapes.arrow(origin, at(OWN), tint(self.own.role, 0.4), Stroke.BOLD),
                shapes.arrow(at(OWN), at(whole), self.added.role, Stroke.HEAVY),
                name(self.added, OWN + 0.2 + 0.75j, "left"),
            ]
        sum_ = shapes.arrow(origin, at(whole), self.own.role, Stroke.HEAVY, shapes.Layer.MARK)
        return [drawn, sum_, shapes.disc(origin, "ink", 10)]
