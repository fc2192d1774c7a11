"""The positional encoding as clocks: for some columns, a hand and the wave that it draws."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from attnviz.core import Array, position_waves, wave_slowness
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Names, Place, Stands, claim
from attnviz.stage.marks import growing, keyed, tag
from attnviz.stage.measures import Gap, Size, Stroke
from attnviz.stage.shapes import arrow, curve, dashed, disc, line, orbit, outline
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.gauges import round_step

GUTTER = 250 * PX  # for the names of the lanes
HEADING = 54 * PX  # for the words, and again for the places
SWING = 0.44  # of a lane's height, on either side of its axis
LONGEST_HAND = 170 * PX
SAMPLES = 700
MOST_TICKS = 8


class Waves:
    """Some columns of the positional encoding, each as a clock's hand and the wave that it draws.

    `heights` is the encoding at each word's position, and `names` has the columns to draw.
    """

    def __init__(
        self, box: Box, heights: Table, names: Mapping[int, Rich], ruler: Rich, places: range
    ) -> None:
        self._heights, self._places = heights, places
        self._words_y, self._ruler_y = box.top - HEADING / 2, box.top - 1.5 * HEADING
        body = box._replace(top=box.top - 2 * HEADING)
        self._lanes = dict(zip(names, body.rows(*[1] * len(names), gap=Gap.TIGHT), strict=True))
        self._swing = min(LONGEST_HAND, SWING * self._lanes[min(names)].height)
        pivot = box.left + GUTTER + Gap.TIGHT + self._swing
        self._pivots = {j: np.array([pivot, lane.y, 0]) for j, lane in self._lanes.items()}
        self._plot = box._replace(left=pivot + self._swing + Gap.WIDE)
        self._axes = {
            j: line((self._plot.left, lane.y), (box.right, lane.y), "rule", Stroke.THIN)
            for j, lane in self._lanes.items()
        }
        corner = Box(box.left, body.top, self._plot.left - Gap.NORMAL, box.top - HEADING)
        heading = write(corner, ruler, size=Size.BODY, align="right")
        self._backdrop: list[Drawable] = [keyed(heading, "ruler")]
        for j, lane in self._lanes.items():
            gutter = lane._replace(right=box.left + GUTTER - Gap.TIGHT)
            name = write(gutter, names[j], size=Size.LARGE, align="right")
            face = orbit(self._pivots[j], self._pivots[j] + (self._swing, 0, 0))
            self._backdrop += [keyed([self._axes[j], face], "clock", j), name]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._backdrop)

    def hands(self, position: float) -> Drawable:
        """Each hand as it stands at a position. A cosine's is a quarter turn ahead."""
        role = self._heights.role
        return [
            keyed(arrow(pivot, self._tip(j, position), role, Stroke.NORMAL), "hand", j)
            for j, pivot in self._pivots.items()
        ]

    def run_until(self, position: float, least: float) -> Drawable:
        """The hands, and the waves that they have drawn so far. The ruler is at `least` so long."""
        span = (0.0, 1.03 * max(position, least))
        along = np.linspace(0, position, SAMPLES)
        pens = [self._spot(j, position, span) for j in self._lanes]
        dots = [disc(pen, self._heights.role, 11) for pen in pens]
        waves = self._waves(along, span)
        return [self._ticks(span), waves, self._levels(position, span), dots, self.hands(position)]

    def curves(self) -> list[Drawable]:
        """The ruler and each wave, over the places of the words."""
        along = np.linspace(*self._span, SAMPLES)
        return [self._ticks(self._span), *self._waves(along, self._span)]

    def levels(self, position: float) -> Drawable:
        """A dashed line from the tip of each hand to its wave, over the places of the words."""
        return self._levels(position, self._span)

    def word(self, i: int) -> Drawable:
        words, strip = self._heights.rows, self._strip(i)
        role = "focus" if i == words.followed else "ink"
        word = Text(words.name(i), size=Size.LARGE, role=role, width=strip.width - Gap.TIGHT)
        return claim(word.put(strip.x, self._words_y), Names(words, i))

    def heights_at(self, i: int) -> Drawable:
        """A dot where each wave passes a word. The followed word's dots have numbers."""
        table, strip = self._heights, self._strip(i)
        is_followed = i == table.rows.followed
        role, marks = "focus" if is_followed else "ink", list[Drawable]()
        for j, lane in self._lanes.items():
            spot = np.array([strip.x, lane.y + self._swing * table.values[i, j], 0])
            dot = tag(disc(spot, role, 11), entrance=growing(spot))
            claim(dot, Place(self, j, i), Stands(table.take(i, j), 0, self._axes[j], self._swing))
            marks += [line((strip.x, lane.y), spot[:2], role, Stroke.THIN), dot]
            if is_followed:  # across the axis from its dot, where the wave is not
                number = Text(table.figure(i, j), size=Size.LARGE, role=role)
                number.put(strip.x, lane.y - math.copysign(lane.height / 4, table.values[i, j]))
                marks.append(claim(number, Place(self, j, i), Holds(table, i, j)))
        ring = outline(strip.inset(0, -Gap.TIGHT / 2)) if is_followed else None
        return [keyed(ring, "waves ring"), marks]

    def reading(self, i: int) -> Drawable:
        """A word over its place, and the heights of the waves there."""
        return [self.word(i), self.heights_at(i)]

    @property
    def _span(self) -> tuple[float, float]:
        return self._places.start - 0.5, self._places.stop - 0.5

    def _x(self, positions: Array | float, span: tuple[float, float]) -> Array:
        return np.asarray(np.interp(positions, span, (self._plot.left, self._plot.right)))

    def _tip(self, j: int, position: float) -> Array:
        angle = position / wave_slowness(self._heights.columns.length)[j] + j % 2 * math.pi / 2
        direction: Array = np.array([math.cos(angle), math.sin(angle), 0])
        return np.asarray(self._pivots[j] + self._swing * direction)

    def _spot(self, j: int, position: float, span: tuple[float, float]) -> Array:
        return np.array([self._x(position, span), self._tip(j, position)[1], 0])

    def _levels(self, position: float, span: tuple[float, float]) -> Drawable:
        ends = ([self._tip(j, position), self._spot(j, position, span)] for j in self._lanes)
        return [dashed(pair, "faint") for pair in ends]

    def _waves(self, along: Array, span: tuple[float, float]) -> list[Drawable]:
        xs, waves = self._x(along, span), position_waves(along, self._heights.columns.length)
        ys = {j: lane.y + self._swing * waves[:, j] for j, lane in self._lanes.items()}
        return [keyed(curve(np.c_[xs, ys[j]], self._heights.role, 5), "wave", j) for j in ys]

    def _ticks(self, span: tuple[float, float]) -> Drawable:
        step = int(round_step(max(1, (span[1] - span[0]) / MOST_TICKS)))
        return [
            keyed(Text(t, size=Size.BODY).put(float(self._x(t, span)), self._ruler_y), "place", t)
            for t in range(math.ceil(span[0] / step) * step, math.ceil(span[1] * 0.99), step)
        ]

    def _strip(self, i: int) -> Box:
        return self._plot.columns(*[1] * len(self._places), gap=0)[self._places.index(i)]
