"""Sketches of how adding one arrow to another changes which dot product is the largest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from attnviz.core import Array, softmax
from attnviz.stage import Box, Content, Drawable, Size, Stroke, keyed, shapes, write
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.stage.text.text import Align

NAME_WIDTH, STRIP = 4.3, 0.62  # the room for an arrow's name, and the height of the strip


class Arrow(NamedTuple):
    """An arrow, and where its name goes. Both are written as x + yj, from the origin."""

    tip: complex
    name_at: complex
    align: Align


class Arrows(NamedTuple):
    """The arrows of a sketch. They are made up, and come from no model.

    `added` starts at the tip of `own`, and brings it into line with `target`. The `rivals` compete
    with `own` if `own_competes`, as keys do for a query, and otherwise with `target`.
    """

    origin: complex  # from the middle of the picture
    own: Arrow
    added: Arrow
    target: Arrow
    rivals: tuple[Arrow, ...]  # only the first is named
    own_competes: bool
    whole_name_at: complex  # where the name of `own` plus `added` starts


KEYS_AND_A_QUERY = Arrows(
    origin=-2.6 - 0.75j,
    own=Arrow(-1.2 + 2.5j, -1.45 + 1.7j, "right"),
    added=Arrow(6.2 - 0.7j, 0.2 + 2.85j, "left"),
    target=Arrow(8.2 + 0j, 4.2 - 0.75j, "left"),
    rivals=(Arrow(-1.3 - 0.8j, -1.5 - 0.8j, "right"), Arrow(1.7 - 1.1j, 0j, "left")),
    own_competes=True,
    whole_name_at=5.25 + 1.8j,
)
A_STREAM_AND_TOKENS = Arrows(
    origin=-0.2 - 1.8j,
    own=Arrow(-2.3 + 2.5j, -2.5 + 2.9j, "right"),
    added=Arrow(4.9 + 0.5j, -1.0 + 3.5j, "left"),
    target=Arrow(4.0 + 3.3j, 2.5 + 1.2j, "left"),
    rivals=(Arrow(-4.4 + 1.4j, -2.6 + 0.25j, "right"), Arrow(-0.2 + 2.1j, 0j, "left")),
    own_competes=False,
    whole_name_at=2.2 + 3.5j,
)


class Named(NamedTuple):
    name: Content
    role: str


@dataclass(frozen=True, eq=False)
class ArrowSketch(Figure[Drawable]):
    """The `arrows`, over a strip that shows the `result`: the followed arrow's share, by softmax.

    `way` says how much of the `added` arrow has been added, from 0 to 1.
    """

    arrows: Arrows
    own: Named
    added: Named
    target: Named
    rivals: Named
    result: Named
    whole: Content  # the name of the sum, once it is complete
    way: float = 0

    def draw(self, box: Box) -> Drawable:
        plane, foot = box.rows(box.height - STRIP, STRIP, gap=0)
        it, middle = self.arrows, complex(plane.x, plane.y)

        def at(offset: complex) -> Array:
            spot = middle + it.origin + offset
            return np.array([spot.real, spot.imag, 0])

        def name(arrow: Arrow, named: Named) -> Drawable:
            x, y, _ = at(arrow.name_at)
            left, right = (x - NAME_WIDTH, x) if arrow.align == "right" else (x, x + NAME_WIDTH)
            room = Box(max(left, box.left), y - 0.5, min(right, box.right), y + 0.5)
            return write(room, named.name, size=48, role=named.role, align=arrow.align, lines=2)

        whole, rivals = it.own.tip + self.way * it.added.tip, [each.tip for each in it.rivals]
        judge, followed = (it.target.tip, whole) if it.own_competes else (whole, it.target.tip)
        drawn: list[Drawable] = [
            shapes.arrow(at(0), at(it.target.tip), self.target.role, Stroke.HEAVY),
            [shapes.arrow(at(0), at(tip), tint(self.rivals.role, 0.6)) for tip in rivals],
            [name(it.target, self.target), name(it.own, self.own), name(it.rivals[0], self.rivals)],
            shapes.arrow(at(0), at(whole), self.own.role, Stroke.HEAVY, shapes.Layer.MARK),
            self._strip(foot, _first_share(judge, [followed, *rivals])),
        ]
        if it.own_competes:  # each key casts a shadow on the line of the query, which is level
            drawn.append(shapes.line(at(-2), at(0), "muted"))
            for tip in (whole, *rivals):
                drop = shapes.dashed([at(tip), at(tip.real)], self.own.role)
                drawn.append([drop, shapes.disc(at(tip.real), self.own.role, 12)])
        if self.way:
            start, end = at(it.own.tip), at(whole)
            drawn += [
                shapes.arrow(at(0), at(it.own.tip), tint(self.own.role, 0.4), Stroke.BOLD),
                shapes.arrow(
                    start, shapes.stopping_short(start, end, 44), self.added.role, Stroke.HEAVY
                ),
                name(it.added, self.added),
            ]
        if self.way == 1:
            drawn.append(
                name(Arrow(whole, it.whole_name_at, "left"), Named(self.whole, self.own.role))
            )
        return drawn

    def _strip(self, box: Box, share: float) -> Drawable:
        words, track = box.inset(0.6, 0.06).columns(1, 1.6, gap=0.3)
        filled = track._replace(right=track.left + share * track.width)
        return [
            write(words, self.result.name, size=Size.LARGE, role=self.result.role, align="right"),
            shapes.tile(track, tint(self.result.role, 0.15), shapes.Layer.PANEL),
            keyed(shapes.tile(filled, self.result.role, radius=3), "share"),
        ]


def _first_share(judge: complex, arrows: list[complex]) -> float:
    """The softmax of the arrows' dot products with the judge, for the first arrow."""
    direction = judge / abs(judge)
    return float(softmax(np.array([(it * direction.conjugate()).real for it in arrows]))[0])
