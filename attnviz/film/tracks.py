"""One mark's way through one move, whose time runs from 0 to 1."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Mark

T = TypeVar("T", float, Array)
Window = tuple[float, float]
THROUGHOUT: Window = (0.0, 1.0)
GHOST = 0.1  # what is left to see of text that has given way
GROWING = 0.15  # the part of its curve along which an arrowhead reaches its full size
RAMP = 0.12  # how long it takes to give way, and to come back


def ease(t: T) -> T:
    """How far a move has got at each moment. It starts and ends gently."""
    return t * t * t * (t * (6 * t - 15) + 10)


def share(moment: float, window: Window) -> float:
    """How much of the window has gone by."""
    return min(1.0, max(0.0, (moment - window[0]) / (window[1] - window[0])))


@dataclass(eq=False)
class Track:
    """How one mark gets from its start to its end."""

    start: Mark
    end: Mark  # with as many points
    window: Window = THROUGHOUT
    recolours: Window = THROUGHOUT  # the part of its way in which its colour changes
    enters: bool = False  # it is not there until it sets off
    leaves: bool = False
    traced: bool = False  # a curve is drawn along its length, and its arrowhead goes with its end
    gives_way: Window | None = None  # when something else needs its place
    _last: tuple[tuple[float, float], Mark] | None = field(default=None, repr=False)

    @cached_property
    def distance(self) -> float:
        return 0.0 if self.start is self.end else float(np.abs(self.end.box - self.start.box).max())

    def at(self, moment: float) -> Mark | None:
        """The mark at this moment, or None if it is not there.

        At rest, it is the same object each time.
        """
        if self.start is self.end and not (self.gives_way or self.enters or self.leaves):
            return self.end
        t = 1.0 if self.start is self.end else ease(share(moment, self.window))
        strength = self._strength(moment)
        if (self.enters and moment <= self.window[0]) or (self.leaves and t == 1) or not strength:
            return None
        if t in (0, 1) and strength == 1 and not (self.traced and t == 0):
            return self.end if t else self.start
        if self._last is None or self._last[0] != (t, strength):
            self._last = (t, strength), self._between(t, strength)
        return self._last[1]

    def _strength(self, moment: float) -> float:
        if self.gives_way is None:
            return 1.0
        first, last = self.gives_way
        # The ramps are squeezed into the move, so that it starts and ends on its pictures.
        going = 1.0 if first < 0 else share(moment, (max(0, first - RAMP), max(first, 0.01)))
        back = 0.0 if last > 1 else share(moment, (min(last, 0.99), min(1, last + RAMP)))
        least = 0.0 if first < 0 or last > 1 else GHOST
        hidden = min(going, 1 - back)
        return 1 - hidden * (1 - least)

    @cached_property
    def _differences(self) -> tuple[Array | None, Array, Array]:
        """How far its points go, if at all; its first fill and stroke; and how they change."""
        way = self.end.points - self.start.points
        first, last = (np.concatenate([mark.fill, mark.stroke]) for mark in (self.start, self.end))
        return way if way.any() else None, first, last - first

    def _between(self, t: float, strength: float) -> Mark:
        start, end = self.start, self.end
        way, paints, repainting = self._differences
        points = end.points if way is None else start.points + way * t
        if self.traced:
            points = _on_curve(end, t) if end.entrance.curve else _opening(points, t)
        paints = paints + repainting * share(t, self.recolours)
        if strength != 1:
            paints[:, 3] *= strength
        return Mark(
            points,
            paints[: len(end.fill)],
            paints[len(end.fill) :],
            start.width + (end.width - start.width) * t,
            end.layer,
            end.joint,
            end.cap,
            end.text,
            image=end.image,
        )


def _opening(points: Array, part: float) -> Array:
    """The first part of a path, with its last curve cut by de Casteljau's rule."""
    curves = len(points) // 4
    whole = min(int(part * curves), curves - 1)
    t, handles = part * curves - whole, points[4 * whole : 4 * whole + 4]
    cut = []
    for _ in range(4):
        cut.append(handles[0])
        handles = handles[:-1] + (handles[1:] - handles[:-1]) * t
    return np.vstack([points[: 4 * whole], *cut])


def _on_curve(head: Mark, part: float) -> Array:
    """An arrowhead's points when this part of its curve is drawn. It grows as it sets off."""
    corners = np.array(head.entrance.curve)
    sides, place = np.diff(corners), part * (len(corners) - 1)
    side = min(int(place), len(sides) - 1)
    turn = np.exp(1j * np.angle(sides[side] / sides[-1])) * share(part, (0, GROWING))
    outline = head.points[:, 0] + 1j * head.points[:, 1] - corners[-1]
    moved = corners[side] + sides[side] * (place - side) + outline * turn
    return np.column_stack([moved.real, moved.imag, head.points[:, 2]])
