"""The position signal as waves: a lane for each of some columns, over a stretch of places."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from attnviz.core import position_waves
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Names, Place, Stands, claim
from attnviz.stage.marks import growing, keyed, tag
from attnviz.stage.measures import Gap, Size, Stroke
from attnviz.stage.shapes import curve, disc, line, outline, panel
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.gauges import round_step

GUTTER = 210 * PX  # for the names of the lanes
HEADING = 46 * PX  # for the words, and again for the places
SWING = 0.36  # of a lane's height, on either side of its axis
SAMPLES = 1200
MOST_TICKS = 8


class Waves:
    """`heights` is the signal at each word's place, and `names` has the columns to draw."""

    def __init__(
        self, box: Box, heights: Table, names: Mapping[int, Rich], ruler: Rich, places: range
    ) -> None:
        self._heights, self._places = heights, places
        self._plot = box._replace(left=box.left + GUTTER)
        self._words_y, self._ruler_y = box.top - HEADING / 2, box.top - 1.45 * HEADING
        body = self._plot._replace(top=box.top - 2 * HEADING)
        self._lanes = dict(zip(names, body.rows(*[1] * len(names), gap=Gap.TIGHT), strict=True))
        self._swing = SWING * self._lanes[min(names)].height
        self._axes = {
            j: line((lane.left, lane.y), (lane.right, lane.y), "rule")
            for j, lane in self._lanes.items()
        }
        gutter = box._replace(right=self._plot.left - Gap.TIGHT)
        titles = {self._ruler_y: ruler} | {self._lanes[j].y: names[j] for j in names}
        texts = [
            write(Box.at(gutter.x, y, gutter.width, HEADING), title, role="muted", align="right")
            for y, title in titles.items()
        ]
        panels = map(panel, self._lanes.values())
        self._backdrop = keyed([*panels, *self._axes.values(), *texts], "waves")

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._backdrop)

    def curves(self, count: float | None = None) -> list[Drawable]:
        """The ruler and each wave: over the words' places, or over `count` places around them."""
        count = count or len(self._places)
        first = self._places.start * len(self._places) / count - 0.5
        along = np.linspace(first, first + count, SAMPLES)
        xs = np.linspace(self._plot.left, self._plot.right, SAMPLES)
        waves = position_waves(along, self._heights.columns.length)
        step = int(round_step(max(1, count / MOST_TICKS)))
        ticks = [
            keyed(Text(t, size=Size.NOTE).put(np.interp(t, along, xs), self._ruler_y), "place", t)
            for t in range(math.ceil(first / step) * step, math.ceil(along[-1]), step)
        ]
        ys = {j: lane.y + self._swing * waves[:, j] for j, lane in self._lanes.items()}
        return [ticks, *(keyed(curve(np.c_[xs, ys[j]], "muted", 4), "wave", j) for j in ys)]

    def reading(self, i: int) -> Drawable:
        """A word over its place, and a dot where each wave passes it. The followed has numbers."""
        words, table = self._heights.rows, self._heights
        followed = i == words.followed
        role, strip = "focus" if followed else "ink", self._strip(i)
        word = Text(words.name(i), size=Size.BODY, role=role, width=strip.width - Gap.TIGHT)
        marks: list[Drawable] = [claim(word.put(strip.x, self._words_y), Names(words, i))]
        for j, lane in self._lanes.items():
            height = table.values[i, j]
            spot = np.array([strip.x, lane.y + self._swing * height, 0])
            dot = tag(disc(spot, role), entrance=growing(spot))
            claim(dot, Place(self, j, i), Stands(table.take(i, j), 0, self._axes[j], self._swing))
            marks += [line((strip.x, lane.y), spot[:2], role, Stroke.THIN), dot]
            if followed:  # across the axis from its dot, where the wave is not
                number = Text(table.figure(i, j), size=Size.BODY, role=role, bold=True)
                number.put(strip.x, lane.y - math.copysign(lane.height / 4, height))
                marks.append(claim(number, Place(self, j, i), Holds(table, i, j)))
            else:
                tag(dot, key=table.address(i, j))  # so that a number can come out of it
        return [marks, keyed(outline(strip), "waves ring") if followed else None]

    def _strip(self, i: int) -> Box:
        return self._plot.columns(*[1] * len(self._places), gap=0)[self._places.index(i)]
