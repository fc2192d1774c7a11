"""The pictures of layer norm: every stream as an arrow, and one vector's numbers as bars."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.vectors import small_bars
from attnviz.notation.axes import shown
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    Stroke,
    Table,
    Text,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Covers, Reaches, claim
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.tables.norm import MOST_WORDS, Numbers

LINE = 68 * PX  # the height of a line of words
CORNER = 500 * PX  # the width of the words in a corner
MARGINS = (250 * PX, 76 * PX)  # beside the arrows and above them, for their names
MOST_RINGS = 16  # that mark the lengths
NEAREST = 70 * PX  # that a word's name comes to the origin
FULL = 52 * PX  # the radius of a dot that has all the weight
# How much further out a name may go, and how far to one side, nearest first.
NUDGES = sorted(
    product(np.arange(-0.8, 1.6, 0.1), np.linspace(-2, 2, 17)), key=lambda it: np.hypot(*it)
)


@dataclass(frozen=True, eq=False)
class Streams(Figure["DrawnStreams"]):
    """Each word's stream as an arrow, on a scale that just holds the arrows in `reach`.

    `raw` arrows are drawn faintly behind them. With `weights`, each name has a dot and a number
    for its weight, and stands still at the end of its arrow in the first table of `reach`.
    """

    arrows: Table
    reach: Sequence[Table]
    _: KW_ONLY
    raw: Table | None = None
    circle: float = 0  # the radius of a circle round the origin
    weights: Table | None = None
    heading: Content = ""  # in the top left corner
    note: Content = ""  # in the bottom left corner

    def draw(self, box: Box) -> "DrawnStreams":
        return DrawnStreams(self, box)


class DrawnStreams:
    """The drawing of a `Streams`."""

    def __init__(self, streams: Streams, box: Box) -> None:
        self._streams, self._box, room = streams, box, box.inset(*MARGINS)
        tips = np.vstack([it.values for it in streams.reach])
        spans = np.maximum(np.abs(tips).max(axis=0), streams.circle)
        self._scale = 1 / (float((2 * spans / (room.width, room.height)).max()) or 1)
        self._origin = box.centre
        ends = [(box.x, box.bottom), (box.left, box.y)], [(box.x, box.top), (box.right, box.y)]
        self._axes = shapes.segments(*ends, "rule", 2, shapes.Layer.CELL)
        self._taken: list[Box] = []
        self._pieces = [keyed(self._axes, "streams' axes"), self._rings(), self._corners()]
        self._pieces += self._words()

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._pieces)

    def _at(self, vector: Array) -> Array:
        return np.asarray(self._origin + np.append(vector, 0) * self._scale)

    def _arcs(self, length: float, paint: shapes.Paint, width: float) -> Drawable:
        """The circle of all the arrows of one length, as far as it is in the picture."""
        angles = np.linspace(0, 2 * np.pi, 361)
        steps = length * self._scale * np.column_stack([np.cos(angles), np.sin(angles)])
        inside = (np.abs(steps) <= (self._box.width / 2, self._box.height / 2)).all(axis=1)
        rim, seen = self._origin[:2] + steps, inside[:-1] & inside[1:]
        if not seen.any():
            return None
        return shapes.segments(
            list(rim[:-1][seen]), list(rim[1:][seen]), paint, width, shapes.Layer.PANEL
        )

    def _rings(self) -> Drawable:
        farthest = self._box.width / 2 / self._scale
        step = 2.0 ** np.ceil(np.log2(max(farthest / MOST_RINGS, 1)))
        rings = [self._arcs(it, tint("rule", 0.7), 2) for it in np.arange(step, farthest, step)]
        if not (across := 2 * self._streams.circle * self._scale):
            return rings
        rim = shapes.rounded_points(self._box.shrunk_to(across, across), across)
        inside = shapes.Shape(rim, fill="weight", opacity=0.1, layer=shapes.Layer.CELL)
        return [rings, keyed([inside, shapes.Shape(rim, stroke="weight", width=5)], "circle")]

    def _corners(self) -> Drawable:
        left, bottom, _, top = self._box
        heading = Box(left, top - 2 * LINE, left + CORNER, top)
        note = Box(left, bottom, left + CORNER, bottom + 2 * LINE)
        self._taken += [heading] * bool(self._streams.heading) + [note] * bool(self._streams.note)
        return [
            keyed(write(heading, self._streams.heading, size=52, lines=2, align="left"), "heading"),
            keyed(write(note, self._streams.note, size=52, lines=2, align="left"), "streams' note"),
        ]

    def _words(self) -> Iterator[Drawable]:
        arrows, raw, weights = self._streams.arrows, self._streams.raw, self._streams.weights
        followed, ends = arrows.rows.followed, self._streams.reach[0] if weights else arrows
        words = sorted(
            shown((weights or arrows).rows.slots(MOST_WORDS)), key=lambda it: it != followed
        )
        for i in words:
            shaft = np.linspace(self._origin, self._at(ends.values[i]), 24)
            self._taken += [Box.at(x, y, 16 * PX, 16 * PX) for x, y, _ in shaft]
        for i in words:
            role, vector = "focus" if i == followed else "ink", arrows.values[i]
            arrow = shapes.arrow(self._origin, self._at(vector), role, 12)
            yield claim(
                keyed(arrow, "spoke", i), Reaches(self._axes, self._scale, vector, np.zeros(2))
            )
            if raw is not None:
                tip = self._at(raw.values[i])
                faint = shapes.arrow(
                    self._origin, tip, tint(role, 0.45), Stroke.NORMAL, shapes.Layer.CELL
                )
                yield keyed(faint, "raw spoke", i)
            elif weights:
                guide = shapes.dashed(
                    [self._at(it.values[i]) for it in (arrows, ends)], tint(role, 0.4)
                )
                yield keyed(guide, "guide", i)
            name = Text(arrows.rows.name(i), size=60, role=role, width=190 * PX)
            yield (
                self._weighed(name, weights, i, ends.values[i])
                if weights
                else self._named(name, vector)
            )

    def _place(self, vector: Array, width: float, height: float) -> Box | None:
        """Find room beyond an arrow's tip, if there is a place where it touches nothing."""
        angle, radius = np.arctan2(vector[1], vector[0]), self._streams.circle * self._scale
        way = np.array([np.cos(angle), np.sin(angle), 0])
        depth = min(width / (abs(way[0]) + 1e-9), height / (abs(way[1]) + 1e-9)) / 2 + 14 * PX
        start = max(float(np.hypot(*vector)) * self._scale, NEAREST)
        if start < radius < start + 2 * depth:
            start = radius
        for further, aside in NUDGES:
            x, y, _ = self._origin + (start + depth + further) * way
            place = Box.at(x - aside * way[1], y + aside * way[0], width, height)
            if self._box.inset(-Gap.TIGHT).holds(place) and not any(
                map(place.overlaps, self._taken)
            ):
                self._taken.append(place)
                return place
        return None

    def _named(self, name: Text, vector: Array) -> Drawable:
        place = self._place(vector, name.advance + 24 * PX, LINE)
        return name.put(place.x, place.y) if place else None

    def _weighed(self, name: Text, weights: Table, row: int, vector: Array) -> Drawable:
        """A word, then a dot whose area is its weight, and then that weight in per cent."""
        shares = name.advance + 8 * PX, 2 * FULL, 140 * PX
        if not (place := self._place(vector, sum(shares), 2 * FULL)):
            return None
        word, middle, rest = place.columns(*shares, gap=0)
        dot = shapes.disc(middle.centre, "weight", FULL * np.sqrt(weights.values[row, 0]) / PX)
        share = arithmetic.per_cent(weights.figure(row))
        number = write(rest.inset(6 * PX, 0), share, "%", size=52, role="weight", align="left")
        return [
            name.put(word.x, word.y),
            keyed([claim(dot, Covers(weights, row, FULL)), number], "weight", row),
        ]


@dataclass(frozen=True, eq=False)
class Spread(Figure[Drawable]):
    """One vector's `numbers` as bars, on a scale that holds `reach`, with its `name` on the left.

    If `mean` or `spread` has words, they stand beside a line at the mean, or beside a band that
    runs as far each side of zero as the spread.
    """

    numbers: Numbers
    reach: float
    name: Content
    _: KW_ONLY
    mean: Content = ""
    spread: Content = ""

    def draw(self, box: Box) -> Drawable:
        left, middle, right = box.columns(1, 2, 1, gap=Gap.NORMAL)
        scale = box.height / 2 / (self.reach or 1)

        def beside(value: float, words: Content, role: str) -> Drawable:
            place = Box.at(right.x, box.y + value * scale, right.width, 2 * LINE)
            return keyed(
                write(place, words, size=56, role=role, lines=2, align="left"), "level", role
            )

        bars = small_bars(middle.inset(Gap.NORMAL, 0), self.numbers.column, self.reach, "focus")
        name = write(left, self.name, size=56, lines=2, align="right")
        drawn = [keyed(bars, "numbers"), keyed(name, "numbers' name")]
        if self.mean:
            mean = float(self.numbers.mean.values[0, 0])
            start, end = ([(x, box.y + mean * scale)] for x in (middle.left, middle.right))
            line = shapes.segments(start, end, "ink", Stroke.NORMAL, shapes.Layer.TEXT)
            drawn += [keyed(line, "mean"), beside(mean, self.mean, "ink")]
        if self.spread:
            spread = float(self.numbers.spread.values[0, 0])
            band = middle.shrunk_to(height=2 * spread * scale)
            edges = [shapes.line((band.left, y), (band.right, y), "weight", 5) for y in band[1::2]]
            inside = shapes.tile(band, tint("weight", 0.14), radius=0)
            drawn += [keyed([inside, edges], "spread"), beside(spread / 2, self.spread, "weight")]
        return drawn
