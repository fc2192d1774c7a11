"""The pictures of rotary positions: two words on a ruler, and their arrows on a dial."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from attnviz.notation.rich import plain, rich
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
from attnviz.stage.claims import Reaches, Stands, claim
from attnviz.stage.figures import Extent, Figure
from attnviz.stage.palette import tint
from attnviz.tables.rope import Match, Places

# The heights of a ruler's numbers, of the arch between its words, and of a heading.
NUMBERS, ARCH, HEADING = 74 * PX, 70 * PX, 76 * PX
STEP = 64 * PX  # the height of an arrow under a ruler
MARGIN = 110 * PX  # left of a ruler, for its name


def _touch(one: Text, other: Text) -> bool:
    return bool(one.pieces and other.pieces) and Box.around(one).overlaps(Box.around(other))


class Trail(NamedTuple):
    """The scores of two words as they moved. The latest score is printed after `name`."""

    name: Content
    matches: Sequence[Match]
    role: str = "ink"


@dataclass(frozen=True, eq=False)
class Ruler(Figure[Drawable]):
    """A ruler of numbered places, with the query's word and the key's word standing on it.

    If `gap` is given, it labels an arch between the two. `others` are more words, each with its
    place. `trails` are plotted over the words, on a scale that has room for the scores in `reach`.
    """

    count: int
    names: tuple[Content, Content]  # of the places, and of the scores
    words: tuple[Content, Content]
    places: Places
    gap: Content = ""
    _: KW_ONLY
    others: Sequence[tuple[Content, float]] = ()
    trails: Sequence[Trail] = ()
    reach: Sequence[float] = ()
    steps: Sequence[Content] = ()  # the names of arrows from the first place to the two words
    size: float = 52
    stressed: bool = False  # the arch and its name are bold
    alone: bool = False  # only the query's word is there
    share = 1.5

    def extent(self, room: Box) -> Extent:
        return Extent() if self.reach else Extent(height=self._height)

    @property
    def _height(self) -> float:
        return NUMBERS + ARCH + 3 * self.size * PX + STEP * len(self.steps)

    def draw(self, box: Box) -> Drawable:
        foot = box if self.reach else box.shrunk_to(height=self._height)
        above = box._replace(bottom=foot.bottom + self._height + Gap.TIGHT)
        line = foot._replace(bottom=foot.bottom + STEP * len(self.steps))
        plot = self._plot(above) if self.reach else None
        return [self._scale(line), self._words(line), plot, self._steps(foot)]

    def _steps(self, box: Box) -> Drawable:
        drawn: list[Drawable] = []
        for n, (name, place) in enumerate(zip(self.steps, self.places, strict=False)):
            role, y = ("query", "key")[n], box.bottom + (n + 0.5) * STEP
            start, end = (np.array([self._x(box, it), y, 0]) for it in (0, place))
            label = Text(name, size=Size.LARGE, role=role).put(end[0] + Gap.TIGHT, y, "left")
            drawn.append([shapes.arrow(start, end, role), label])
        return drawn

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
        name = write(under, self.names[0], size=Size.BODY, role="muted", align="left")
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
        drawn: list[Drawable] = [
            pair,
            [
                keyed(shapes.disc(np.array([x, ground, 0]), role, 12), "foot", role)
                for x, role in zip(xs, ("query", "key"), strict=True)
            ],
            [it for it in others if not any(_touch(it, word) for word in pair)],
            keyed([arch, gap.put(x, y + 1.3 * em + ARCH)], "gap") if self.gap else None,
        ]
        return drawn

    def _plot(self, box: Box) -> Drawable:
        top, plot = box.rows(HEADING, box.height - HEADING, gap=Gap.NORMAL)
        low, high = min(0, *self.reach), max(0, *self.reach)
        scale = plot.height / (high - low or 1)
        zero = plot.bottom - low * scale
        axis = shapes.line(
            (self._x(box, 0), zero), (self._x(box, self.count - 1), zero), "faint", 3
        )
        side = Box.at(box.left + MARGIN / 2, plot.y, MARGIN, HEADING)
        drawn: list[Drawable] = [
            axis,
            shapes.line((self._x(box, 0), plot.bottom), (self._x(box, 0), plot.top), "faint", 3),
            Text(0, size=Size.NOTE, role="muted").put(self._x(box, 0) - Gap.TIGHT, zero, "right"),
            write(side, self.names[1], size=Size.BODY, align="left"),
        ]
        for (name, matches, role), room in zip(self.trails, top.columns(1, 1), strict=False):
            points = [
                (self._x(box, it.places.middle), zero + scale * it.score.values[0, 0])
                for it in matches
            ]
            score = matches[-1].score
            dot = shapes.disc(np.array(points[-1]), role, 13)
            drawn += [
                shapes.curve(
                    [points[0], *points], role, Stroke.BOLD if role == "ink" else Stroke.THIN
                ),
                claim(dot, Stands(score, 0, axis, scale)),
                write(room, name, " ", score.figure(0), size=Size.LARGE, role=role, align="left"),
            ]
        return drawn


@dataclass(frozen=True, eq=False)
class Compass(Figure[Drawable]):
    """The first two numbers of a query and a key as arrows, with the angle between them shaded.

    An arrow of length `radius` reaches the rim. `symbols` stand at the tips.
    """

    match: Match
    radius: float
    note: Content = ""
    _: KW_ONLY
    title: Content = ""
    symbols: Sequence[Content] = ()
    orbits: bool = False  # the circle that each tip turns on is drawn
    alone: bool = False  # only the query's arrow is drawn

    def draw(self, box: Box) -> Drawable:
        top, face, foot = box.rows(HEADING * bool(self.title), box.height, HEADING, gap=0)
        rim = min(face.width, face.height) / 2 - (0.4 if self.symbols else Gap.TIGHT)
        centre, scale = face.centre, rim / (self.radius or 1)
        name = plain(rich(self.title))
        ways = np.eye(3)[[1, 0]] * rim
        axes = shapes.segments([*centre - ways], [*centre + ways], "rule", 2, shapes.Layer.CELL)
        vectors = [it.values[0, :2] for it in (self.match.q, self.match.k)]
        tips = [centre + np.append(it * scale, 0) for it in vectors]
        angles = np.unwrap([np.arctan2(it[1], it[0]) for it in vectors])
        arrows = [
            claim(
                keyed(shapes.arrow(centre, tip, role, Stroke.BOLD + 2), "arrow", role, name),
                Reaches(axes, scale, vector, np.zeros(2)),
            )
            for tip, vector, role in zip(tips, vectors, ("query", "key"), strict=True)
        ]
        wedge = shapes.wedge(centre, rim / 3, *angles)
        wedge.paint(tint("weight", 0.8), 0.55)
        outwards = 1 if angles[0] >= angles[1] else -1  # each symbol keeps off the other arrow
        leans = np.exp(1j * (angles + np.array([1.2, -1.2]) * outwards)) * 0.36
        symbols = [
            keyed(Text(it, size=52, bold=True).put(tip[0] + to.real, tip[1] + to.imag), "tip", n)
            for n, (it, tip, to) in enumerate(zip(self.symbols, tips, leans, strict=False))
        ]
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
            write(top, self.title, size=Size.LARGE, bold=True) if self.title else None,
            write(foot, self.note, size=Size.BODY),
        ]
