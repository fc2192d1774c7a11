"""Plain shapes, coloured by role and stacked in fixed layers."""

import itertools
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Self

import numpy as np
from manim import CapStyleType, LineJointType, VMobject
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.film.marks import TRACE, Entrance
from attnviz.stage.box import CAPTION, PX, SAFE, Box, Drawable, leaves
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import THEME, colour

Paint = str | Array  # a role, or red, green and blue
STROKE_PER_PX = PX * 100
GLOW_REACH, GLOW_DISCS = 4.2, 14  # how many of a dot's radii its halo reaches, and in what steps
# Labels keep this many radii from a glowing dot's centre. On a light ground, where colours have
# little contrast to spare, the halo ends there.
BRIGHT_GLOW = 2.2
_QUARTER_CIRCLE = 0.5523  # how far along each tangent the handles of a quarter circle lie


class Layer(IntEnum):
    PANEL = 0
    CELL = 1
    LINE = 2
    MARK = 3
    TEXT = 4


_THIRDS = np.linspace(0, 1, 4)[:, None]
_BLANK = vars(VMobject())


class Uncoloured(VMobject):
    """A transparent VMobject that is quick to make.

    It copies a blank one, because Manim's constructor would take half the time of drawing a table.
    """

    def __init__(self, **settings: Any) -> None:
        own = {"name": type(self).__name__, "submobjects": [], "updaters": []}
        vars(self).update(_BLANK, points=np.zeros((0, 3)), **own, **settings)
        self.init_colors()

    def init_colors(self, propagate_colors: bool = True) -> Self:
        self.fill_rgbas, self.stroke_rgbas, self.background_stroke_rgbas = np.zeros((3, 1, 4))
        return self


class Shape(Uncoloured):
    """An outline that remembers its own colours, so that it can be dimmed and come back."""

    def __init__(
        self,
        points: Array,
        *,
        fill: Paint | None = None,
        stroke: Paint | None = None,
        width: float = 2,
        opacity: float = 1.0,
        line_opacity: float = 1.0,
        layer: Layer = Layer.LINE,
    ) -> None:
        super().__init__(
            z_index=int(layer), joint_type=LineJointType.ROUND, cap_style=CapStyleType.ROUND
        )
        self.points = points
        self.stroke_width = 0 if stroke is None else width * STROKE_PER_PX
        self.own_stroke = _rgba(stroke, line_opacity)
        self.paint(fill, opacity)

    def paint(self, fill: Paint | None, opacity: float = 1.0) -> None:
        self.own_fill = _rgba(fill, opacity)
        self.set_dimmed(False)

    def set_dimmed(self, dimmed: bool) -> None:
        self.dimmed = dimmed
        self.fill_rgbas, self.stroke_rgbas = self.own_fill.copy(), self.own_stroke.copy()
        if dimmed:
            for rgbas in (self.fill_rgbas, self.stroke_rgbas):
                rgbas[0, :3] = self._dimmed(rgbas[0, :3])

    def _dimmed(self, rgb: Array) -> Array:
        """The colour faded towards the background, and greyed so that orange is not brown."""
        behind = colour("background")
        own, grey = rgb - behind, colour("muted") - behind
        if self.z_index <= Layer.CELL:
            return behind + 0.1 * own
        as_strong = np.linalg.norm(own) / max(float(np.linalg.norm(grey)), 1e-6)
        return np.asarray(behind + 0.2 * own + 0.15 * as_strong * grey)


def dim(*things: Drawable, dimmed: bool = True) -> Drawable:
    """Push what does not matter now into the background, or bring it back."""
    found = list(leaves(*things))
    for leaf in found:
        if isinstance(leaf, Shape):
            leaf.set_dimmed(dimmed)
    return found


def _rgba(paint: Paint | None, opacity: float) -> Array:
    if paint is None:
        return np.zeros((1, 4))
    return np.array([[*(colour(paint) if isinstance(paint, str) else paint), opacity]])


def _straight(starts: ArrayLike, ends: ArrayLike) -> Array:
    """Segments as Bézier points."""
    start, end = (np.asarray(points, dtype=float)[:, None, :2] for points in (starts, ends))
    flat = (start + (end - start) * _THIRDS).reshape(-1, 2)
    return np.column_stack([flat, np.zeros(len(flat))])


def polygon_points(corners: ArrayLike) -> Array:
    return _straight(corners, np.roll(np.asarray(corners), -1, axis=0))


def _rounded(width: float, height: float, radius: float) -> Array:
    """Round an inner rectangle that has its lower left corner at the origin."""
    corners = [complex(width, height), complex(0, height), 0, width]
    arc = radius * np.array([1, 1 + _QUARTER_CIRCLE * 1j, _QUARTER_CIRCLE + 1j, 1j])
    arcs = np.array([corner + arc * 1j**turn for turn, corner in enumerate(corners)])
    start, end = arcs[:, -1:], np.roll(arcs[:, :1], -1, axis=0)
    points = np.hstack([arcs, start + (end - start) * np.arange(4) / 3]).ravel()
    return np.column_stack([points.real, points.imag, np.zeros(len(points))])


# The outline is linear in all three measures, and a table has dozens of cells.
_WIDE, _HIGH, _ROUND = (_rounded(*unit) for unit in np.eye(3).tolist())


def rounded_points(box: Box, radius: float) -> Array:
    r = max(0.0, min(radius, box.width / 2, box.height / 2))
    inner = box.inset(r)
    return _WIDE * inner.width + _HIGH * inner.height + _ROUND * r + (*inner[:2], 0)


def circle_points(centre: Array, radius: float) -> Array:
    return rounded_points(Box.at(centre[0], centre[1], 2 * radius, 2 * radius), radius)


def tile(box: Box, fill: Paint, layer: Layer = Layer.CELL, radius: float = 7) -> Shape:
    return Shape(rounded_points(box, radius * PX), fill=fill, layer=layer)


def panel(box: Box) -> Shape:
    return tile(box, "panel", Layer.PANEL, radius=14)


def outline(box: Box, role: str = "focus", width: float = 4) -> Shape:
    return Shape(rounded_points(box, 10 * PX), stroke=role, width=width, layer=Layer.MARK)


def disc(point: Array, role: Paint, radius: float = 9) -> Shape:
    return tile(
        Box.at(point[0], point[1], 2 * radius * PX, 2 * radius * PX), role, Layer.MARK, radius
    )


def glow(dot: Shape, role: Paint) -> list[Shape]:
    """A soft halo behind a dot, made of faint discs. It comes, goes and travels with the dot."""
    if not THEME.get().is_dark and isinstance(role, str) and role == "ink":
        return []  # a black halo would look like a smudge
    box, halo = Box.around(dot), []
    radius = box.width / 2
    # It ends before it would leave the safe area or reach the caption.
    room = min(SAFE.right - abs(box.x), SAFE.top - box.y, box.y - CAPTION.top) - PX
    reach = np.clip(room / radius, 1.25, GLOW_REACH if THEME.get().is_dark else BRIGHT_GLOW)
    discs = max(GLOW_DISCS, round(radius / PX))  # a large halo needs more, or they would show
    for step, spread in enumerate(np.geomspace(1.25, reach, discs)):
        wider = box.inset(radius * (1 - spread))
        strength = 0.16 * GLOW_DISCS / discs * (1 - step / discs) ** 3
        points = rounded_points(wider, wider.width)
        ring = Shape(points, fill=role, opacity=strength, layer=Layer.CELL)
        halo.append(
            tag(ring, key=("glow", vars(dot).get("key"), step), entrance=growing(box.centre))
        )
    return halo


def line(start: ArrayLike, end: ArrayLike, role: Paint = "muted", width: float = 2) -> Shape:
    return segments([start], [end], role, width)


def segments(
    starts: Sequence[ArrayLike],
    ends: Sequence[ArrayLike],
    role: Paint,
    width: float = 2,
    layer: Layer = Layer.LINE,
) -> Shape:
    points = _straight(np.array(starts), np.array(ends))
    return Shape(points, stroke=role, width=width, layer=layer)


def many_dots(points: ArrayLike, role: Paint, width: float, layer: Layer = Layer.LINE) -> Shape:
    """Dots as one shape. Each is a very short line with round ends, which is quick to draw."""
    starts = np.asarray(points)[:, :2]
    return segments([*starts], [*starts + (PX / 10, 0)], role, width, layer)


def dashed(corners: Sequence[Array], role: Paint = "muted") -> Shape:
    """A dashed line through the corners."""
    starts, ends = [], []
    for start, end in itertools.pairwise(corners):
        dashes = max(1, round(float(np.linalg.norm(end - start)) / (20 * PX)))
        stops = np.linspace(start, end, 2 * dashes)
        starts += list(stops[::2])
        ends += list(stops[1::2])
    return segments(starts, ends, role)


def arrow(
    start: Array, end: Array, role: Paint, width: float = 6, layer: Layer = Layer.LINE
) -> Shape:
    """Draw an arrow as one filled outline, so that it fades evenly. A very short one is a dot."""
    run = complex(*(end - start)[:2])
    length = abs(run)
    if length < 4 * PX:
        return tag(disc(end, role, radius=width), entrance=growing(start))
    head = min(_head_length(width), 0.6 * length)
    neck, shaft, barb = length - head, min(width * PX / 2, head / 4), 0.45 * head
    side = np.array([shaft * 1j, neck + shaft * 1j, neck + barb * 1j])
    corners = complex(*start[:2]) + np.array([*side, length, *side.conj()[::-1]]) * run / length
    points = polygon_points(np.column_stack([corners.real, corners.imag]))
    return tag(Shape(points, fill=role, layer=layer), entrance=growing(start))


def _head_length(width: float) -> float:
    return (10 + 2.6 * width) * PX


def curved_arrow(points: ArrayLike, role: Paint, width: float = 6) -> tuple[Shape, Shape]:
    """A line through many points, and its head, which leads the line as it is drawn."""
    along = np.asarray(points)
    is_clear = np.linalg.norm(along - along[-1], axis=1) > _head_length(width)
    shaft = along[: max(2, np.flatnonzero(is_clear).max(initial=0) + 1)]
    neck, tip = shaft[-1, :2], along[-1, :2]
    barb = 0.45 * (tip - neck)[::-1] * (-1, 1)
    head = Shape(polygon_points([tip, neck + barb, neck - barb]), fill=role)
    entrance = Entrance("follow", curve=tuple(complex(*corner[:2]) for corner in shaft))
    return curve(shaft, role, width), tag(head, entrance=entrance)


def stopping_short(start: Array, end: Array, pixels: float) -> Array:
    """The point so many pixels before `end`, but at least two thirds of the way from `start`."""
    length = float(np.linalg.norm(end - start))
    return end + (start - end) * min(1 / 3, pixels * PX / (length or 1))


def arc(start: Array, end: Array, height: float, role: Paint, width: float) -> Shape:
    """An arch from one word to another."""
    rise = np.array([0, height * 4 / 3, 0])
    lean = (end - start) * 0.12
    up, down = start + (rise + lean) / 2, end + (rise - lean) / 2
    apex, level = (start + end) / 2 + rise * 0.75, (end - start - lean) / 4
    points = np.array([start, up, apex - level, apex, apex, apex + level, down, end])
    return tag(Shape(points, stroke=role, width=width), entrance=TRACE)


def loop(start: Array, height: float, role: Paint, width: float = 4) -> Shape:
    """A loop from a word back to itself, shaped like a horseshoe."""
    rising = np.array([-0.15, -0.24 + 0.18j, -0.33 + 0.44j, -0.33 + 0.67j])
    crown = 0.67j + 0.33 * np.array([-1, -1 + _QUARTER_CIRCLE * 1j, -_QUARTER_CIRCLE + 1j, 1j])
    half = np.hstack([rising, crown])
    petal = height * np.hstack([half, -half[::-1].conj()])
    points = start + np.column_stack([petal.real, petal.imag, np.zeros(len(petal))])
    return tag(Shape(points, stroke=role, width=width), entrance=TRACE)


def curve(points: ArrayLike, role: Paint, width: float = 4) -> Shape:
    """A line through many points, which is drawn along its length."""
    along = np.asarray(points)
    return tag(Shape(_straight(along[:-1], along[1:]), stroke=role, width=width), entrance=TRACE)


def wedge(centre: Array, radius: float, start: float, stop: float) -> Shape:
    """The angle between two directions, which are in radians."""
    angles = np.linspace(start, stop, 32)
    rim = centre[:2] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    corners = polygon_points([centre[:2], *rim])
    return Shape(corners, fill="faint", stroke="muted", opacity=0.35, layer=Layer.CELL)


def orbit(centre: Array, point: Array) -> Shape:
    """The circle that a point keeps to as it turns."""
    radius = float(np.linalg.norm(point - centre))
    return tag(
        Shape(circle_points(centre, radius), stroke="faint", layer=Layer.CELL), entrance=TRACE
    )
