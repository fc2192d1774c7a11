"""Rotary positions: two words on a ruler, their arrows on a clock face, and a score."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    Size,
    Stroke,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Reaches, claim
from attnviz.stage.figures import Extent, Figure
from attnviz.stage.palette import tint
from attnviz.tables.rope import Match, Places

# The heights of a ruler's numbers, of the arch between its words, and of a heading.
NUMBERS, ARCH, HEADING = 74 * PX, 70 * PX, 76 * PX
SMALLEST_FACE = 150 * PX  # the least radius that has room for ticks
MARGIN = 110 * PX  # left of a ruler, for its name


def _touch(one: Text, other: Text) -> bool:
    return bool(one.pieces and other.pieces) and Box.around(one).overlaps(Box.around(other))


@dataclass(frozen=True, eq=False)
class Ruler(Figure[Drawable]):
    """A ruler of numbered places, with the query's word and the key's word standing on it.

    If `gap` is given, it names the stretch between the two, or an arch over them if it is
    `arched`. `others` are more words, each with its place.
    """

    count: int
    name: Content  # of the places
    words: tuple[Content, Content]
    places: Places
    gap: Content = ""
    _: KW_ONLY
    others: Sequence[tuple[Content, float]] = ()
    size: float = 52
    stressed: bool = False  # the arch and its name are bold
    alone: bool = False  # only the query's word is there
    arched: bool = False

    def extent(self, room: Box) -> Extent:
        over = ARCH + 1.4 * self.size * PX if self.arched else 0
        return Extent(height=NUMBERS + 1.6 * self.size * PX + over)

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(height=self.extent(box).height)
        return [self._scale(box), self._words(box)]

    def _x(self, box: Box, place: float) -> float:
        return box.left + MARGIN + (place + 0.5) * (box.width - MARGIN) / self.count

    def _scale(self, box: Box) -> Drawable:
        y, xs = box.bottom + NUMBERS, [self._x(box, i) for i in range(self.count)]
        under = box._replace(right=box.left + MARGIN, top=y - Gap.TIGHT)
        roles = {} if self.alone else {round(self.places.key): "key"}
        roles[round(self.places.query)] = "query"
        numbers = [
            keyed(
                Text(i + 1, size=0.7 * self.size, role=roles.get(i, "muted")).put(x, under.y),
                *("place", i),
            )
            for i, x in enumerate(xs)
        ]
        ticks = [
            keyed(shapes.line((x, y - 8 * PX), (x, y + 8 * PX), "faint", 3), "tick", i)
            for i, x in enumerate(xs)
        ]
        line = shapes.line((xs[0], y), (xs[-1], y), "faint", 3)
        name = write(under, self.name, size=Size.BODY, role="muted", align="left")
        return [keyed(line, "ruler"), ticks, numbers, keyed(name, "ruler's name")]

    def _words(self, box: Box) -> Drawable:
        em, pitch = self.size * PX, self._x(box, 1) - self._x(box, 0)
        ground, xs = box.bottom + NUMBERS, [self._x(box, place) for place in self.places]
        y, width = ground + 0.95 * em, 0.94 * pitch if self.others else 1.9 * pitch
        query, key = (
            Text(word, size=self.size, role=role, bold=True, width=width)
            for word, role in zip(self.words, ("query", "key"), strict=True)
        )
        if self.alone:
            foot = shapes.disc(np.array([xs[0], ground, 0]), "query", 12)
            return [query.put(xs[0], y), keyed(foot, "foot", "query")]
        # Words that come too close make room for each other.
        least_apart = (query.advance + key.advance) / 2 + (8 if self.others else 18) * PX
        push = max(0, least_apart - (xs[0] - xs[1])) / 2
        shift = max(0, box.left + key.advance / 2 - (xs[1] - push))
        shift -= max(0, xs[0] + push + query.advance / 2 - box.right)
        ends = [np.array([x + shift, y + 0.7 * em, 0]) for x in (xs[1] - push, xs[0] + push)]
        arch = shapes.arc(ends[0], ends[1], ARCH, "ink", Stroke.BOLD if self.stressed else 3)
        gap = Text(self.gap, size=0.8 * self.size, bold=self.stressed)
        x = np.clip(Box.around(arch).x, box.left + gap.advance / 2, box.right - gap.advance / 2)
        pair = [query.put(ends[1][0], y), key.put(ends[0][0], y)]
        others = [
            Text(word, size=self.size, width=width).put(self._x(box, place), y)
            for word, place in self.others
        ]
        measure: Drawable = (
            keyed([arch, gap.put(x, y + 1.3 * em + ARCH)], "gap") if self.gap else None
        )
        if not self.arched:
            stretch = shapes.line((xs[1], ground), (xs[0], ground), "ink", Stroke.NORMAL)
            gap.put(x, ground + 0.7 * em)
            has_room = not any(_touch(gap, word) for word in pair)
            measure = [
                keyed(stretch, "stretch"),
                keyed(gap, "stretch's name") if has_room else None,
            ]
        drawn: list[Drawable] = [
            pair,
            [
                keyed(shapes.disc(np.array([x, ground, 0]), role, 12), "foot", role)
                for x, role in zip(xs, ("query", "key"), strict=True)
            ],
            [it for it in others if not any(_touch(it, word) for word in pair)],
            measure,
        ]
        return drawn


@dataclass(frozen=True, eq=False)
class Reading(Figure[Drawable]):
    """A large `score` between a `name` and a `note`. It stays put, and never flies to a copy."""

    name: Content
    score: Content = ""
    note: Content = ""
    role: str = "ink"

    def draw(self, box: Box) -> Drawable:
        over, middle, under = box.shrunk_to(height=420 * PX).rows(1, 1.2, 1, gap=0)
        texts = [
            write(over if self.score else middle, self.name, size=50, lines=1 if self.score else 3),
            write(middle, self.score, size=132, role=self.role, bold=True),
            write(under.inset(0, Gap.TIGHT), self.note, size=Size.LARGE, lines=2),
        ]
        return [keyed(it, "reading", box.x > 0, n) for n, it in enumerate(texts)]


@dataclass(frozen=True, eq=False)
class Compass(Figure[Drawable]):
    """The first two numbers of a query and a key as arrows, with the angle between them shaded.

    An arrow of length `radius` reaches the rim. With `holds`, the picture is fitted to those
    matches instead. `symbols` stand at the tips, and `key` tells one face from another.
    Each of the `steps` is a match whose query has a numbered tick on the rim, and `step_name` names
    the turn from the first tick to the second.
    """

    match: Match
    radius: float
    note: Content = ""
    _: KW_ONLY
    title: Content = ""
    symbols: Sequence[Content] = ()
    orbits: bool = False  # the circle that each tip turns on is drawn
    alone: bool = False  # only the query's arrow is drawn
    holds: Sequence[Match] = ()
    steps: Sequence[Match] = ()
    step_name: Content = ""
    key: int = 0

    def draw(self, box: Box) -> Drawable:
        heights = HEADING * bool(self.title), box.height, HEADING * bool(self.note)
        top, face, foot = box.rows(*heights, gap=0)
        centre, scale, field = self._fit(face.inset(0.24 if self.symbols or self.steps else 4 * PX))
        rim, name = min(field.width, field.height) / 2, self.key
        starts = [(centre[0], field.bottom), (field.left, centre[1])]
        ends = [(centre[0], field.top), (field.right, centre[1])]
        axes = shapes.segments(starts, ends, "rule", 2, shapes.Layer.CELL)
        width = float(np.interp(rim / PX, (80, 280), (Stroke.NORMAL, Stroke.HEAVY)))
        vectors = [it.values[0, :2] for it in (self.match.q, self.match.k)]
        tips = [centre + np.append(it * scale, 0) for it in vectors]
        angles = np.unwrap([np.arctan2(it[1], it[0]) for it in vectors])
        arrows = [
            claim(
                keyed(shapes.arrow(centre, tip, role, width), "arrow", role, name),
                Reaches(axes, scale, vector, np.zeros(2)),
            )
            for tip, vector, role in zip(tips, vectors, ("query", "key"), strict=True)
        ]
        wedge = shapes.wedge(centre, rim / 3, *angles)
        wedge.paint(tint("weight", 0.8), 0.55)
        outwards = 1 if angles[0] >= angles[1] else -1  # each symbol keeps off the other arrow
        leans = np.exp(1j * (angles + np.array([1.5, -1.5]) * outwards)) * 0.42
        symbols = [
            keyed(Text(it, size=68, bold=True).put(tip[0] + to.real, tip[1] + to.imag), "tip", n)
            for n, (it, tip, to) in enumerate(zip(self.symbols, tips, leans, strict=False))
        ]
        if symbols and _touch(*symbols):  # the arrows are short, so their symbols step apart
            both, side = Box.around(symbols), 1 if tips[0][0] >= tips[1][0] else -1
            symbols[0].put(both.x + side * 8 * PX, both.y, "left" if side > 0 else "right")
            symbols[1].put(both.x - side * 8 * PX, both.y, "right" if side > 0 else "left")
        backings = [
            keyed(
                shapes.tile(Box.around(it).inset(-9 * PX), "background", shapes.Layer.LINE, 20),
                "clearing",
                n,
            )
            for n, it in enumerate(symbols)
        ]
        count = 1 if self.alone else 2
        orbits: Drawable = [shapes.orbit(centre, it) for it in tips[:count] if self.orbits]
        return [
            [keyed(axes, "axes", name), None if self.alone else keyed(wedge, "angle", name)],
            [backings[:count], arrows[:count], symbols[:count]],
            keyed(orbits, "orbit", name),
            self._ticks(centre, scale),
            write(top, self.title, size=Size.LARGE, bold=True) if self.title else None,
            write(foot, self.note, size=Size.BODY),
        ]

    def _ticks(self, centre: Array, scale: float) -> Drawable:
        """Where the query points from each place, and an arc over the first step."""
        tips = [complex(*it.q.values[0, :2]) * scale for it in self.steps]
        if not tips or abs(tips[0]) < SMALLEST_FACE:
            return None
        middle, radius = complex(*centre[:2]), abs(tips[0])

        def at(tip: complex, pixels: float) -> tuple[float, float]:
            point = middle + tip * (1 + pixels * PX / radius)
            return point.real, point.imag

        drawn: list[Drawable] = [
            keyed(shapes.line(at(it, -12), at(it, 12), "query", 4), "step", n)
            for n, it in enumerate(tips)
        ]
        if self.step_name and len(tips) > 1:
            turn = np.exp(1j * np.angle(tips[1] / tips[0]) * np.linspace(0.04, 0.96, 31))
            arc = shapes.curved_arrow([at(tips[0] * it, 0) for it in turn], "ink", 4)
            x, y = at(tips[0] * turn[15], -62)
            drawn += [keyed([arc, Text(self.step_name, size=Size.LARGE).put(x, y)], "one step")]
        for n, tip in enumerate(tips if self.alone else ()):
            drawn += [
                keyed(Text(n + 1, size=40, role="query").put(*at(tip, 38)), "step's number", n)
            ]
        return drawn

    def _fit(self, room: Box) -> tuple[Array, float, Box]:
        """Where the origin is, the length on the stage of 1, and the box that the axes cross."""
        tips = np.array([(0, 0), *(it.values[0, :2] for _, q, k in self.holds for it in (q, k))])
        if not tips.any():
            side = min(room.width, room.height)
            return room.centre, side / 2 / (self.radius or 1), room.shrunk_to(side, side)
        inner = room.inset(0.55)  # which leaves room for the symbols
        scale = 1 / float((np.ptp(tips, axis=0) / (inner.width, inner.height)).max())
        middle = (tips.min(axis=0) + tips.max(axis=0)) / 2
        return room.centre - np.append(middle * scale, 0), scale, room
