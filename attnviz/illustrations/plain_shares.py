"""Each score's share of the plain total, as a bar that can run out of the range of a weight."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Table, keyed, rich, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.softmax import Division

MOST_WORDS = 4
CLOSE, WIDE = (-0.2, 1.2), (-1.25, 2.25)  # the shares at the two ends of the plot
TALLEST, HEADING = 210 * PX, 70 * PX


@dataclass(frozen=True, eq=False)
class PlainShares(fig.Figure[Drawable]):
    """A lane for each word: its score, and a slot that runs from none to all of the attention.

    With a `division`, each score is divided by the total, and a bar shows the result. `headings`
    name the scores, the totals and the slots.
    """

    scores: Table
    headings: tuple[Content, Content, Content]
    division: Division | None = None

    def draw(self, box: Box) -> Drawable:
        slots = self.scores.rows.slots(MOST_WORDS)
        box = box.shrunk_to(height=TALLEST * len(slots) + 2 * HEADING)
        lanes = box.inset(0, HEADING).rows(*[1] * len(slots), gap=0)
        _, score, total, plot = _columns(box._replace(bottom=box.top - HEADING))
        none, whole = self._x(plot, 0), self._x(plot, 1)
        places = score, total, plot._replace(left=none, right=whole)
        drawn: list[Drawable] = [
            write(place, heading, size=44)
            for place, heading in zip(places, self.headings, strict=True)
            if self.division or place is not total
        ]
        for x, end in ((none, "0%"), (whole, "100%")):
            tick = write(Box.at(x, box.bottom + HEADING / 2, 1.4, HEADING), end, size=40)
            drawn.append(keyed(tick, "share end", end))
        for j, lane in zip(slots, lanes, strict=True):
            drawn.append(ellipsis(_columns(lane)[0], 34, down=True) if j is None else None)
            drawn += [] if j is None else self._lane(j, lane)
        return drawn

    def _x(self, plot: Box, share: float) -> float:
        return float(np.interp(share, WIDE if self.division else CLOSE, (plot.left, plot.right)))

    def _lane(self, j: int, lane: Box) -> Iterator[Drawable]:
        word, score, total, plot = _columns(lane.shrunk_to(height=max(60 * PX, lane.height * 0.6)))
        slot = plot._replace(left=self._x(plot, 0), right=self._x(plot, 1))
        size = min(72, slot.height / PX * 0.7)
        yield write(word, self.scores.rows.name(j), size=size * 0.85, bold=True, align="right")
        yield claim(write(score, self.scores.figure(j), size=size), Holds(self.scores, j, 0))
        yield keyed(shapes.outline(slot, "ink", 3), "share slot", j)
        if self.division is None:
            yield keyed(write(slot, "?", size=size, role="weight"), "unknown share", j)
            return
        sign, number = total.columns(1, 4, gap=0)
        divisor = tag(write(number, self.division.total.figure(0), size=size), key=None, sources=())
        yield [write(sign, "÷", size=size * 0.7), claim(divisor, Holds(self.division.total, 0, 0))]
        # As the total nears zero, a share grows without limit, and so its bar ends in a point.
        reach, text = float(np.sign(self.scores.values[j, 0])) * WIDE[1], rich("?")
        if shares := self.division.shares:
            reach, text = float(shares[j].printed) / 100, rich(shares[j], "%")
        left, right = sorted((slot.left, self._x(plot, reach)))
        bar = slot._replace(left=left, right=right).inset(0, 6 * PX)
        fill = tint("negative" if reach < 0 else self.scores.rows.colour(j) or "weight", 0.4)
        is_cut_short = not shares or not WIDE[0] <= reach <= WIDE[1]
        drawn = _pointed(bar, fill, np.sign(reach)) if is_cut_short else shapes.tile(bar, fill)
        yield keyed(drawn, "share bar", j)
        yield tag(write(slot, text, size=size * 0.85, bold=True), key=None)


def _pointed(bar: Box, fill: shapes.Paint, side: float) -> shapes.Shape:
    """A bar that would go on further, to the right for a `side` of 1 or to the left for −1."""
    start, tip = (bar.left, bar.right) if side > 0 else (bar.right, bar.left)
    neck = tip - side * min(bar.width, bar.height / 2)
    corners = [
        (start, bar.top),
        (neck, bar.top),
        (tip, bar.y),
        (neck, bar.bottom),
        (start, bar.bottom),
    ]
    return shapes.Shape(shapes.polygon_points(corners), fill=fill, layer=shapes.Layer.CELL)


def _columns(box: Box) -> list[Box]:
    """The room for a word, its score, the total, and the plot."""
    return box.columns(2.2, 1.9, 2.2, 8.5, gap=0.15)
