"""The picture of layer norm: every stream as an arrow, and beside them what their size does."""

from collections.abc import Iterator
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
    Size,
    Stroke,
    Table,
    Text,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage.claims import Reaches, Spans, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.norm import MOST_WORDS, Numbers

LINE = 64 * PX  # the height of a line of words
MOST_RINGS = 16  # that mark the lengths
NEAREST = 70 * PX  # that a word's name comes to the origin
# How much further out a name may go, and how far to one side, nearest first.
NUDGES = sorted(
    product(np.arange(0, 1.2, 0.06), np.linspace(-0.8, 0.8, 11)), key=lambda it: np.hypot(*it)
)


@dataclass(frozen=True, eq=False)
class Streams(Figure["DrawnStreams"]):
    """Each word's stream as an arrow, on a scale where a length of `reach` comes to the rim.

    `raw` arrows are drawn faintly behind them. The parts stand to the right, or in the middle if
    the arrows are `hidden`.
    """

    arrows: Table
    reach: float
    _: KW_ONLY
    raw: Table | None = None
    circle: float = 0  # the radius of a circle round the origin
    hidden: bool = False

    def draw(self, box: Box) -> "DrawnStreams":
        return DrawnStreams(self, box)

    def pile(self, count: float, most: int, name: Content) -> Part:
        """A pile of so many blocks, with room for the `most`."""
        return self.part(lambda it: it.pile(count, most, name))

    def weights(self, weights: Table, name: Content, note: Content) -> Part:
        """A bar for each word's weight, between a heading and a note."""
        return self.part(lambda it: it.weights(weights, name, note))

    def numbers(self, numbers: Numbers, name: Content) -> Part:
        """One vector's numbers as bars, on the same scale as the arrows."""
        return self.part(lambda it: it.numbers(numbers, name))

    def mean(self, numbers: Numbers, name: Content) -> Part:
        return self.part(lambda it: it.mean(numbers, name))

    def spread(self, numbers: Numbers, name: Content) -> Part:
        """A band as far each side of zero as the spread."""
        return self.part(lambda it: it.spread(numbers, name))

    def beside(self, figure: Figure[Drawable]) -> Part:
        return self.part(lambda it: figure.draw(it.side))


class DrawnStreams:
    def __init__(self, streams: Streams, box: Box) -> None:
        self._streams = streams
        self._field, self.side = box.columns(1.45, 1, gap=Gap.NORMAL)
        if streams.hidden:
            self.side = box.columns(1, 2, 0.4, gap=0)[1]
        self._origin, self._rim = self._field.centre, box.height / 2 - LINE - Gap.TIGHT
        self._scale = self._rim / (streams.reach or 1)
        self._top, self._body, self._foot = self.side.rows(LINE, 2 * self._rim, LINE, gap=Gap.TIGHT)

    def __iter__(self) -> Iterator[Drawable]:
        if self._streams.hidden:
            return
        arrows, raw = self._streams.arrows, self._streams.raw
        ways = np.eye(3)[[1, 0]] * self._rim
        ends = [*self._origin - ways], [*self._origin + ways]
        axes = shapes.segments(*ends, "rule", 2, shapes.Layer.CELL)
        yield keyed(axes, "streams' axes")
        step = 2.0 ** np.ceil(np.log2(max(self._streams.reach, 1) / MOST_RINGS))
        for length in np.arange(1, MOST_RINGS + 1) * max(step, 1):
            if length <= self._streams.reach:
                ring = shapes.Shape(self._round(length), stroke="rule", layer=shapes.Layer.PANEL)
                yield keyed(ring, "ring at", length)
        if radius := self._streams.circle * self._scale:
            rim = self._round(self._streams.circle)
            inside = shapes.Shape(rim, fill="weight", opacity=0.1, layer=shapes.Layer.CELL)
            yield keyed([inside, shapes.Shape(rim, stroke="weight", width=Stroke.THIN)], "circle")
        followed = arrows.rows.followed
        words = sorted(shown(arrows.rows.slots(MOST_WORDS)), key=lambda it: it != followed)
        taken = [it for i in words for it in self._shaft(self._at(arrows.values[i]))]
        if raw is not None:
            taken += [it for i in words for it in self._shaft(self._at(raw.values[i]))]
        for i in words:
            role, vector = "focus" if i == followed else "ink", arrows.values[i]
            arrow = shapes.arrow(self._origin, self._at(vector), role, Stroke.BOLD)
            yield claim(keyed(arrow, "spoke", i), Reaches(axes, self._scale, vector, np.zeros(2)))
            length = float(np.hypot(*vector)) * self._scale
            if raw is not None:
                tip = self._at(raw.values[i])
                faint = shapes.arrow(self._origin, tip, tint(role, 0.4), 5, shapes.Layer.CELL)
                yield keyed(faint, "raw spoke", i)
                length = max(length, float(np.linalg.norm(tip - self._origin)))
            name = Text(arrows.rows.name(i), size=52, role=role, width=190 * PX)
            yield self._named(name, _direction(vector), length, radius, taken)

    def _round(self, length: float) -> Array:
        """The circle of all the arrows of one length."""
        across = 2 * length * self._scale
        return shapes.rounded_points(Box.at(self._field.x, self._field.y, across, across), across)

    def _at(self, vector: Array) -> Array:
        return np.asarray(self._origin + np.append(vector, 0) * self._scale)

    def _shaft(self, tip: Array) -> list[Box]:
        """Small boxes that cover an arrow, for names to keep off."""
        return [Box.at(x, y, 12 * PX, 12 * PX) for x, y, _ in np.linspace(self._origin, tip, 14)]

    def _named(
        self, name: Text, way: Array, length: float, radius: float, taken: list[Box]
    ) -> Drawable:
        """Put a name beyond an arrow's tip, if there is a place where it touches nothing."""
        width, height = name.advance + 16 * PX, LINE
        depth = (abs(way[0]) * width + abs(way[1]) * height) / 2
        start = max(length, NEAREST)
        if start < radius < start + 2 * depth:
            start = radius
        for further, aside in NUDGES:
            x, y, _ = self._origin + (start + depth + further) * way
            x, y = x - aside * way[1], y + aside * way[0]
            place = Box.at(x, y, width, height)
            if self._field.inset(-Gap.TIGHT).holds(place) and not any(map(place.overlaps, taken)):
                taken.append(place)
                return name.put(place.x, place.y)
        return None

    def pile(self, count: float, most: int, name: Content) -> Drawable:
        rows = self._body.shrunk_to(width=3.2).rows(*[1] * most, gap=Gap.TIGHT)[::-1]
        drawn: list[Drawable] = [write(self._foot, name, size=Size.LARGE)]
        for n, row in enumerate(rows):
            lit = float(np.clip(count - n, 0, 1))
            halves = zip(
                row.inset(Gap.TIGHT).columns(1.8, 1, gap=0.2), ("attended", "mlp"), strict=True
            )
            parts = [
                shapes.Shape(
                    shapes.rounded_points(half, 10 * PX),
                    fill=tint(role, 0.2 * lit),
                    stroke=tint(role, lit),
                    width=3,
                )
                for half, role in halves
            ]
            frame = shapes.rounded_points(row, 14 * PX)
            drawn.append([shapes.Shape(frame, stroke=tint("muted", 0.25 + 0.75 * lit)), parts])
        return drawn

    def weights(self, weights: Table, name: Content, note: Content) -> Drawable:
        slots = weights.rows.slots(MOST_WORDS)
        body = self._body.inset(0, Gap.NORMAL).shrunk_to(height=1.7 * LINE * len(slots))
        names, bars = body.columns(1, 3.2, gap=Gap.NORMAL)
        axis = shapes.line((bars.left, bars.bottom), (bars.left, bars.top), "faint")
        scale = bars.width - 140 * PX
        drawn: list[Drawable] = [
            axis,
            write(self._top, name, size=Size.LARGE),
            write(self._foot, note, size=Size.LARGE),
        ]
        for i, row in zip(slots, names.rows(*[1] * len(slots), gap=0), strict=True):
            if i is None:
                drawn.append(ellipsis(row, Size.LARGE, down=True))
                continue
            end = bars.left + weights.values[i, 0] * scale
            lane = row.shrunk_to(height=0.66 * row.height)
            bar = shapes.tile(lane._replace(left=bars.left, right=end), "weight")
            number = Text(arithmetic.per_cent(weights.figure(i)), "%", size=44, role="weight")
            role = "focus" if i == weights.rows.followed else "ink"
            word = write(row, weights.rows.name(i), size=52, role=role, align="right")
            claim(bar, Spans(weights, i, axis, scale))
            drawn.append(
                keyed([word, bar, number.put(end + Gap.TIGHT, row.y, "left")], "weight", i)
            )
        return drawn

    @property
    def _bars(self) -> Box:
        return self._body._replace(right=self._body.left + 0.5 * self._body.width).inset(0.2, 0)

    def numbers(self, numbers: Numbers, name: Content) -> Drawable:
        bars = small_bars(self._bars.inset(0.35, 0), numbers.column, self._streams.reach, "focus")
        heading = write(self._top, name, size=Size.LARGE, align="left")
        return [keyed(bars, "numbers"), keyed(heading, "numbers' name")]

    def _level(self, value: float, name: Content, role: str) -> Drawable:
        y = self._origin[1] + value * self._scale
        place = Box(self._bars.right + Gap.NORMAL, y - LINE, self.side.right, y + LINE)
        return write(place, name, size=Size.LARGE, role=role, lines=2, align="left")

    def mean(self, numbers: Numbers, name: Content) -> Drawable:
        mean, bars = numbers.mean.values[0, 0], self._bars.inset(-0.2, 0)
        y = self._origin[1] + mean * self._scale
        line = shapes.segments([(bars.left, y)], [(bars.right, y)], "ink", 4, shapes.Layer.TEXT)
        return [keyed(line, "mean"), self._level(mean, name, "ink")]

    def spread(self, numbers: Numbers, name: Content) -> Drawable:
        spread, bars = numbers.spread.values[0, 0], self._bars.inset(-0.2, 0)
        band = bars.shrunk_to(height=2 * spread * self._scale)
        edges = [
            shapes.line((bars.left, y), (bars.right, y), "weight", Stroke.THIN)
            for y in (band.bottom, band.top)
        ]
        inside = shapes.tile(band, tint("weight", 0.14), radius=0)
        return [keyed([inside, edges], "spread"), self._level(spread / 2, name, "weight")]


def _direction(vector: Array) -> Array:
    angle = np.arctan2(vector[1], vector[0])
    return np.array([np.cos(angle), np.sin(angle), 0])
