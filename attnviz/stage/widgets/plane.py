"""A plane that fits its data, for vectors that are two wide. Its labels avoid each other."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from attnviz.core import Array
from attnviz.notation.rich import Content, Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable, leaves
from attnviz.stage.claims import Reaches, claim, core_row
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.shapes import (
    Layer,
    Paint,
    Shape,
    arrow,
    dashed,
    disc,
    line,
    polygon_points,
    segments,
    stopping_short,
    tile,
)
from attnviz.stage.text.text import Align, Text
from attnviz.stage.widgets.gauges import round_step

ORIGIN = (0.0, 0.0)
MARGIN = (96 * PX, 56 * PX)  # room for labels beyond the outermost points
HEADING = 44 * PX
LABEL_DISTANCES = np.array([12, 24, 42, 70, 110, 160]) * PX
ON_AXIS = 45  # a label would sooner stand this many pixels further off than across an axis
OVER_ARROW = 60  # and this many, than be joined to its point across another's arrow
OVER_LABEL = 120  # and this many, than across another label
DOT_ROOM = 56 * PX  # the width of a large dot with its glow
AXIS_NAME_RISES = (-32, 32, -110)  # pixels over the level axis. The last clears a dot that is on it
POSITIVE_END = 0.4  # the least length of a named axis's positive end, beside its negative end
ROOMY = 90 * PX  # a note this far from everything else is clear of it
LEADER_FROM = 45 * PX  # a label this far from its point is joined to it by a line


class Plane:
    """A plane for points and arrows. Draw its labels last.

    Both axes have one scale, so that angles are true. Where angles do not matter, `flattest` lets
    the upright scale be as little as that share of the level one, and the grid shows by how much.
    """

    def __init__(
        self,
        box: Box,
        points: ArrayLike,
        title: Rich = (),
        *,
        axes: Sequence[Content] = (),
        flattest: float = 1,
    ) -> None:
        self.box, self._flattest = box, flattest
        data = np.vstack([np.asarray(points), ORIGIN])
        heading = Text(title, size=30, role="muted", align="left", width=box.width - 0.4)
        self._ink: list[Array] = [np.zeros((0, 2))]  # points along everything drawn so far
        self._arrows: list[tuple[Array, Array]] = []
        self._labels: list[Box] = []
        heading.put(box.left + 0.18, box.top - 0.25)
        self._taken = [Box.around(heading).inset(-4 * PX)] if heading.pieces else []
        # An axis is named at its positive end, so some of that end must be in view.
        in_view = np.vstack([data, -POSITIVE_END * data.min(axis=0)]) if len(axes) else data
        self._fit(in_view, room := box.inset(*MARGIN))
        named_end = Box.at(self.origin[0], box.top - HEADING / 2, 2 * MARGIN[0], HEADING)
        words = [*self._taken, named_end] if len(axes) > 1 else self._taken
        if any(dot.overlaps(it) for dot in self._dots(data) for it in words):
            self._fit(in_view, room._replace(top=room.top - HEADING))
        upright, level, self._axes = self._rules()
        self._backdrop: list[Drawable] = [
            tag(upright, key=("plane", "upright")),
            tag(level, key=("plane", "level")),
            tag(self._axes, key="axes"),
            [tile(box, "background") for box in self._taken],  # no axis runs through the heading
            heading,
        ]
        self._backdrop += self._axis_names(axes, data)

    def _fit(self, points: Array, room: Box) -> None:
        self._centre, self._middle = room.centre, (points.min(axis=0) + points.max(axis=0)) / 2
        wide, high = np.ptp(points, axis=0) / (room.width, room.height)
        level = max(wide, high * self._flattest) or 1 / room.height
        self._scale = 1 / np.array([level, max(level, high)])

    def _dots(self, points: Array) -> list[Box]:
        """The room that each point will take, if it is drawn as a large dot."""
        return [Box.at(x, y, DOT_ROOM, DOT_ROOM) for x, y, _ in map(self.at, points)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._backdrop)

    def at(self, point: ArrayLike) -> Array:
        offset = (np.asarray(point) - self._middle) * self._scale
        return np.array([*(self._centre[:2] + offset), 0.0])

    @property
    def origin(self) -> Array:
        return self.at(ORIGIN)

    def arrow(
        self,
        tip: ArrayLike,
        role: Paint,
        width: float = 6,
        tail: ArrayLike = ORIGIN,
        *,
        short_by: float = 0,
    ) -> Shape:
        """An arrow. It stops `short_by` so many pixels, where a dot would hide its tip."""
        start, end = self.at(tail), self.at(tip)
        self._occupy(start, end)
        self._arrows.append((start, end))
        shape = arrow(start, stopping_short(start, end, short_by), role, width)
        self._ink.append(shape.points[:, :2])
        ends = np.asarray(tip), np.asarray(tail)
        return claim(shape, Reaches(self._axes, self._scale, *ends, short_by))

    def vector(
        self,
        table: Table,
        row: int,
        width: float = 6,
        *,
        tail: ArrayLike = ORIGIN,
        role: Paint = "",
        short_by: float = 0,
    ) -> Shape:
        """A row of a table as an arrow, which travels when it is next drawn anywhere."""
        paint = table.role if isinstance(role, str) and not role else role
        tip = core_row(table, row) + np.asarray(tail)
        shape = self.arrow(tip, paint, width, tail, short_by=short_by)
        return _tag_row(shape, "arrow", table, row)

    def chain(self, table: Table, width: float = 6, *, role: Paint = "") -> list[Shape]:
        """All the rows as arrows, laid tip to tail."""
        tails = np.cumsum(table.values, axis=0) - table.values
        return [self.vector(table, i, width, tail=tail, role=role) for i, tail in enumerate(tails)]

    def point(self, table: Table, row: int, radius: float = 9, *, role: str = "") -> Shape:
        """A row of a table as a dot."""
        return _tag_row(
            self.dot(core_row(table, row), role or table.role, radius), "dot", table, row
        )

    def name(self, table: Table, row: int, *content: Content, **style: Any) -> Drawable:
        """A label at a row's point: by default the row's own."""
        style = {"role": table.role} | style
        return self.label(core_row(table, row), content or table.rows.label(row), **style)

    def dot(self, point: ArrayLike, role: Paint, radius: float = 9) -> Shape:
        x, y, _ = self.at(point)
        self._taken.append(Box.at(x, y, 2 * radius * PX, 2 * radius * PX))
        shape = tag(disc(self.at(point), role, radius), entrance=growing(self.at(point)))
        return claim(shape, Reaches(self._axes, self._scale, np.asarray(point), None))

    def hull(self, points: Array) -> Drawable:
        """The region that weighted averages of the points can reach."""
        spots = np.array([self.at(point) for point in points])
        if len(spots) > 2:
            # Joggled, so that points on one line or one spot are no special case.
            corners = np.vstack([spots, spots[0] + np.eye(3)[:2] * PX / 100])[:, :2]
            order = ConvexHull(corners, qhull_options="QJ").vertices
            spots = np.column_stack([corners[order], np.zeros(len(order))])
        ring = [*spots, spots[0]] if len(spots) != 2 else list(spots)
        for start, end in itertools.pairwise(ring):
            self._occupy(start, end)
        region = Shape(polygon_points(spots), fill="value", opacity=0.07, layer=Layer.CELL)
        return [region, dashed(ring)]

    def label(
        self,
        point: ArrayLike,
        *content: Content,
        role: Paint = "muted",
        size: float = 30,
        bold: bool = False,
        note: Content = "",
    ) -> Drawable:
        """Text, over any `note`, at the clearest spot near a point. A crowd may leave none."""
        text = Text(*content, size=size, role=role, bold=bold, width=self.box.width * 0.6)
        under = Text(note, size=size * 0.75, role="muted", width=self.box.width * 0.6)
        drop = 1.2 * size * PX
        if not text.pieces:
            return None
        anchor, ink = self.at(point), Box.around(text, under.put(0, -drop))
        width, height = ink.width + 12 * PX, ink.height + 12 * PX
        drawn = np.vstack(self._ink)
        outwards = math.atan2(*(anchor - self.origin)[1::-1])
        x, y, _ = self.origin
        best: tuple[float, float, Box] | None = None
        for distance in LABEL_DISTANCES:
            if best and best[0] <= distance / PX:
                break  # no spot further off can cost less
            for angle in np.arange(16) * math.pi / 8:
                spot = _beside(anchor, angle, distance, width, height)
                if not self.box.inset(4 * PX).holds(spot) or any(map(spot.overlaps, self._taken)):
                    continue
                crossed = (np.abs(drawn - spot.centre[:2]) < (width / 2, height / 2)).all(axis=1)
                cost = distance / PX + 9 * (1 - math.cos(angle - outwards))
                cost += ON_AXIS * (spot.left < x < spot.right or spot.bottom < y < spot.top)
                if distance > LEADER_FROM and not crossed.any():
                    cost += OVER_ARROW * self._is_parted(anchor, spot.centre)
                    cost += OVER_LABEL * self._is_behind_a_label(anchor, spot)
                if not crossed.any() and (best is None or cost < best[0]):
                    best = cost, distance, spot
        if best is None:
            return None
        _, distance, spot = best
        self._taken.append(spot)
        self._labels.append(spot.inset(6 * PX))
        text.put(spot.x - ink.x, spot.y - ink.y)
        under.put(spot.x - ink.x, spot.y - ink.y - drop)
        leader = (
            line(anchor, _nearest(spot, anchor), "faint", 1.2) if distance > LEADER_FROM else None
        )
        return [text, under, leader]

    def emptiest(self, width: float, height: float) -> Box | None:
        """Claim a box of this size, as far as it can be from all that is drawn, if one is free."""
        room = self.box.inset(width / 2 + MARGIN[0], height / 2 + MARGIN[1] / 2)
        xs, ys = np.linspace(room.left, room.right, 15), np.linspace(room.top, room.bottom, 9)
        spots = np.array(list(itertools.product(xs, ys)))
        corners = [(x, y) for box in self._taken for x in box[::2] for y in box[1::2]]
        drawn = np.vstack([*self._ink, *corners, self.origin[:2]])
        apart = (np.abs(spots[:, None] - drawn) - (width / 2, height / 2)).max(axis=2).min(axis=1)
        if apart.max() <= 0:
            return None
        off_axes = (np.abs(spots - self.origin[:2]) - (width / 2, height / 2)).min(axis=1) > 0
        x, y = spots[
            np.argmax(np.minimum(apart, ROOMY) + ROOMY / 4 * off_axes * (apart > 0) + apart / 100)
        ]
        self._taken.append(Box.at(x, y, width, height))
        return self._taken[-1]

    def keep_clear(self, box: Box) -> None:
        """Keep later labels out of a box."""
        self._taken.append(box)

    def reserve(self, *lines: Drawable) -> None:
        """Keep later labels clear of straight lines that the plane did not draw."""
        for leaf in leaves(lines):
            for start, *_, end in leaf.points.reshape(-1, 4, 3):
                self._occupy(start, end)

    def _is_parted(self, point: Array, spot: Array) -> bool:
        """Whether an arrow that ends well away from a point runs between it and a spot."""
        return any(
            _side(tail, tip, point) * _side(tail, tip, spot) < 0
            and _side(point, spot, tail) * _side(point, spot, tip) < 0
            for tail, tip in self._arrows
            if np.linalg.norm(tip - point) > LEADER_FROM
        )

    def _is_behind_a_label(self, point: Array, spot: Box) -> bool:
        """Whether the line that joins a point to a spot would run through an earlier label."""
        way = np.linspace(point, _nearest(spot, point), 12)
        return any(it.holds(Box.at(x, y, 0, 0)) for it in self._labels for x, y, _ in way)

    def _occupy(self, start: Array, end: Array) -> None:
        steps = 2 + int(np.linalg.norm(end - start) / (5 * PX))
        self._ink.append(np.linspace(start[:2], end[:2], steps))

    def _axis_names(self, names: Sequence[Content], points: Array) -> list[Text]:
        """At the far end of each axis, on a side that has room and, if possible, no point."""
        x, y, _ = self.origin
        inner, widest = self.box.inset(14 * PX), self.box.width * 0.4
        is_under_heading = any(x < box.right + 2 * HEADING for box in self._taken)
        top = inner.top - 14 * PX - HEADING * is_under_heading
        of_each_axis: list[list[tuple[float, float, Align]]] = [
            [(inner.right, y + rise * PX, "right") for rise in AXIS_NAME_RISES],
            [(x + 14 * PX, top, "left"), (x - 14 * PX, top, "right")],
        ]
        dots = self._dots(points)
        # Arrows are not drawn yet, but most of them run from the origin to one of the points.
        shafts = np.vstack([np.linspace(self.origin, self.at(it), 100)[:, :2] for it in points])

        def drawbacks(texts: Sequence[Text]) -> tuple[int, int, int]:
            """The worst comes first: leaving the plane or covering text, then dots, then arrows."""
            inks = [Box.around(text) for text in texts]
            clashes = sum(a.overlaps(b) for a, b in itertools.combinations(inks + self._taken, 2))
            inside = [np.abs(shafts - it.centre[:2]) < (it.width / 2, it.height / 2) for it in inks]
            return (
                clashes + sum(not self.box.holds(ink) for ink in inks),
                sum(ink.overlaps(dot) for ink in inks for dot in dots),
                sum(bool(it.all(axis=1).any()) for it in inside),
            )

        # The level axis's name shrinks so as not to reach back past the origin, where arrows start.
        widths = float(np.clip(inner.right - x - 40 * PX, widest / 2, widest)), widest
        choices = (
            [Text(name, size=36, role="muted", width=width).put(*it) for it in places]
            for name, places, width in zip(names, of_each_axis, widths, strict=False)
        )
        texts = min(itertools.product(*(it for it in choices if it[0].pieces)), key=drawbacks)
        self._taken += [Box.around(text).inset(-24 * PX, -4 * PX) for text in texts]
        return list(texts)

    def _rules(self) -> list[Shape]:
        """The upright grid lines, the level ones, and then the two axes.

        The grid is two shapes, so that no line swings from upright to level when the scale changes.
        """
        dx, dy = round_step(0.6 / self._scale.min()) * self._scale
        box, (x, y, _) = self.box, self.origin
        inner = box.inset(12 * PX)
        xs = np.arange(x - (x - inner.left) // dx * dx, inner.right, dx).tolist()
        ys = np.arange(y - (y - inner.bottom) // dy * dy, inner.top, dy).tolist()

        def rules(across: list[float], down: list[float], role: Paint, width: float) -> Shape:
            starts = [(at, box.bottom) for at in across] + [(box.left, at) for at in down]
            ends = [(at, box.top) for at in across] + [(box.right, at) for at in down]
            return segments(starts, ends, role, width, Layer.CELL)

        grid = tint("rule", 0.55), 1.5
        return [rules(xs, [], *grid), rules([], ys, *grid), rules([x], [y], tint("faint", 0.8), 3)]


def _nearest(box: Box, point: Array) -> Array:
    return np.asarray(np.clip(point, (box.left, box.bottom, 0), (box.right, box.top, 0)))


def _tag_row(shape: Shape, kind: str, table: Table, row: int) -> Shape:
    """Key a row's arrow or dot, so that it comes out of that of the row it was computed from."""
    carried = table.working(row, 0).carried
    sources = (((kind, carried[0]),),) if len(carried) == 1 else ()
    return tag(shape, key=(kind, table.address(row, 0)), sources=sources)


def _side(start: Array, end: Array, point: Array) -> float:
    """Positive if the point is to the left of the way from start to end, and else negative."""
    (dx, dy, _), (x, y, _) = end - start, point - start
    return float(dx * y - dy * x)


def _beside(anchor: Array, angle: float, distance: float, width: float, height: float) -> Box:
    """A box in that direction, whose nearest edge is about that far from the anchor."""
    dx, dy = math.cos(angle), math.sin(angle)
    edge = max(abs(dx), abs(dy))
    x = anchor[0] + dx * distance + dx / edge * width / 2
    y = anchor[1] + dy * distance + dy / edge * height / 2
    return Box.at(x, y, width, height)
