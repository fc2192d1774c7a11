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
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Reaches, claim
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.tables.norm import MOST_WORDS, Numbers

LINE = 68 * PX  # the height of a line of words
CORNER = 500 * PX  # the width of the words in a corner
MARGINS = (150 * PX, 84 * PX)  # beside the arrows and above them, for their names
MOST_RINGS = 16  # that mark the lengths
NEAREST = 70 * PX  # that a word's name comes to the origin
GAIN, BIAS = np.array([1.25, 0.75]), np.array([0.15, 0.2])  # made up, for the sketch
# How much further out a name may go, and how far to one side, nearest first.
NUDGES = sorted(
    product(np.arange(-0.8, 1.6, 0.1), np.linspace(-2, 2, 17)), key=lambda it: np.hypot(*it)
)


@dataclass(frozen=True, eq=False)
class Streams(Figure["DrawnStreams"]):
    """Each word's stream as an arrow, on a scale that just holds the arrows in `reach`.

    `learnt` sketches a gain, and a bias if it `shifts`, as it runs from 0 to 1.
    """

    arrows: Table
    reach: Sequence[Table]
    _: KW_ONLY
    circle: bool = False  # whether the circle of the standard size is drawn
    learnt: float = 0
    shifts: bool = True
    heading: Content = ""  # in the top left corner
    note: Content = ""  # in the bottom left corner

    def draw(self, box: Box) -> "DrawnStreams":
        return DrawnStreams(self, box)


class DrawnStreams:
    """The drawing of a `Streams`."""

    def __init__(self, streams: Streams, box: Box) -> None:
        self._streams, self._box, room = streams, box, box.inset(*MARGINS)
        tips = np.vstack([it.values for it in streams.reach])
        spans = np.maximum(np.abs(tips).max(axis=0), 1)
        self._gain = 1 + streams.learnt * (GAIN - 1)
        self._bias = streams.learnt * streams.shifts * BIAS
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
        if not self._streams.circle:
            return rings
        circle = shapes.rounded_points(Box(-1, -1, 1, 1), 1)[:, :2] * self._gain + self._bias
        rim = np.array([self._at(it) for it in circle])
        inside = shapes.Shape(rim, fill="weight", opacity=0.1, layer=shapes.Layer.CELL)
        return [rings, keyed([inside, shapes.Shape(rim, stroke="weight", width=5)], "circle")]

    def _corners(self) -> Drawable:
        left, bottom, _, top = self._box
        heading = Box(left, top - LINE, left + CORNER, top)
        note = Box(left, bottom, left + CORNER, bottom + LINE)
        texts = [
            write(place, words, size=52, align="left")
            for place, words in ((heading, self._streams.heading), (note, self._streams.note))
        ]
        self._taken += [Box.around(it).inset(-8 * PX) for it in texts if it.pieces]
        return [keyed(it, "streams' corner", n) for n, it in enumerate(texts)]

    def _words(self) -> Iterator[Drawable]:
        arrows = self._streams.arrows
        followed, tips = arrows.rows.followed, arrows.values * self._gain + self._bias
        words = sorted(shown(arrows.rows.slots(MOST_WORDS)), key=lambda it: it != followed)
        for i in words:
            shaft = np.linspace(self._origin, self._at(tips[i]), 24)
            self._taken += [Box.at(x, y, 16 * PX, 16 * PX) for x, y, _ in shaft]
        for i in words:
            role = "focus" if i == followed else "ink"
            arrow = keyed(shapes.arrow(self._origin, self._at(tips[i]), role, 12), "spoke", i)
            yield claim(arrow, Reaches(self._axes, self._scale, tips[i], np.zeros(2)))
            name = Text(arrows.rows.name(i), size=60, role=role, width=190 * PX)
            if place := self._place(tips[i], name.advance + 24 * PX, LINE):
                yield keyed(name.put(place.x, place.y), "spoke's name", i)

    def _place(self, vector: Array, width: float, height: float) -> Box | None:
        """Find room beyond an arrow's tip, if there is a place where it touches nothing."""
        angle, radius = np.arctan2(vector[1], vector[0]), self._streams.circle * self._scale
        way = np.array([np.cos(angle), np.sin(angle), 0])
        depth = min(width / (abs(way[0]) + 1e-9), height / (abs(way[1]) + 1e-9)) / 2 + 14 * PX
        start = max(float(np.hypot(*vector)) * self._scale, NEAREST)
        if start < radius < start + 2 * depth and not self._streams.learnt:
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


@dataclass(frozen=True, eq=False)
class Spread(Figure[Drawable]):
    """One vector's `numbers` as bars, on a scale that holds `reach`, with its `name` on the left.

    If `mean` has words, they stand beside a line at the mean. The `band` runs as far each side of
    zero as the spread, and has the words of `spread` beside it.
    """

    numbers: Numbers
    reach: float
    name: Content
    _: KW_ONLY
    mean: Content = ""
    band: bool = False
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
        if self.band:
            spread = float(self.numbers.spread.values[0, 0])
            band = middle.shrunk_to(height=2 * spread * scale)
            edges = [shapes.line((band.left, y), (band.right, y), "weight", 5) for y in band[1::2]]
            inside = shapes.tile(band, tint("weight", 0.14), radius=0)
            drawn += [keyed([inside, edges], "spread"), beside(spread / 2, self.spread, "weight")]
        return drawn
