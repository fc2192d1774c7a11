"""How a key's weight responds to its score: a curve that is steep near a tie and flat far ahead."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import Box, Content, Drawable, Gap, Size, Stroke, Table, Text, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint
from attnviz.stage.widgets.gauges import ticks_between

CLEAR_OF_THE_CURVE = 4.0  # beyond this lead, the curve is near the top and leaves room under it
NUMBERS = 0.45  # the height of the numbers under the axis


@dataclass(frozen=True, eq=False)
class Response(fig.Figure["DrawnResponse"]):
    """A curve of `weights` against `leads`, each a table of one column, over the name `across`.

    The point where the lead is 0 is marked, and called `tie`.
    """

    leads: Table
    weights: Table
    across: Content
    tie: Content

    def draw(self, box: Box) -> "DrawnResponse":
        return DrawnResponse(self, box)

    def marker(self, leads: Table, weights: Table) -> fig.Part:
        """A nudge along the curve, as three points: its start, across, and back to the curve."""
        return self.part(lambda it: it.marker(leads.values[:, 0], weights.values[:, 0]))

    def note(self, line: int, content: Content) -> fig.Part:
        """One of three lines of text under the flat of the curve. The middle one is the largest."""
        return self.part(lambda it: it.note(line, content))


class DrawnResponse:
    def __init__(self, figure: Response, box: Box) -> None:
        plot, foot = box.rows(8, 1, gap=Gap.TIGHT)
        self._area = area = Box(
            plot.left + 1.4, plot.bottom + NUMBERS, plot.right - 0.3, plot.top - 0.4
        )
        self._leads = leads = figure.leads.values[:, 0]
        points = np.array([*map(self.at, leads, figure.weights.values[:, 0])])
        corners = [*points, self.at(leads[-1], 0), self.at(leads[0], 0)]
        levels = {0: "0%", 1: "100%"}
        self._parts: list[Drawable] = [
            shapes.Shape(
                shapes.polygon_points(corners), fill=tint("weight", 0.08), layer=shapes.Layer.PANEL
            ),
            shapes.line((area.left, area.bottom), (area.right, area.bottom), "muted", Stroke.THIN),
            shapes.dashed([self.at(leads[0], 1), self.at(leads[-1], 1)]),
            shapes.curve(points, "weight", Stroke.BOLD),
            [
                Text(name, size=Size.LARGE).put(area.left - 0.2, self.at(0, level)[1], "right")
                for level, name in levels.items()
            ],
            write(foot._replace(left=area.left), [figure.across, "  →"], size=48),
            [
                Text(it, size=38).put(self.at(it.value, 0)[0], area.bottom - 0.28)
                for it in ticks_between(leads[0], leads[-1], np.ptp(leads) / 10)
            ],
            self._tie(np.interp(0, leads, figure.weights.values[:, 0]), figure.tie),
        ]

    def _tie(self, weight: float, name: Content) -> Drawable:
        """A line up from a lead of 0 to the curve, which is named on the curve's open side."""
        x, y, _ = spot = self.at(0, weight)
        label = Text(name, size=48, width=x - 2 * Gap.NORMAL - self._area.left + 1)
        return [
            shapes.dashed([self.at(0, 0), spot], "ink"),
            shapes.disc(spot, "ink", 10),
            label.put(x - 2 * Gap.NORMAL, y + Gap.NORMAL / 2, "right"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)

    def at(self, lead: float, weight: float) -> Array:
        area = self._area
        x = np.interp(lead, self._leads[[0, -1]], (area.left, area.right))
        return np.array([x, area.bottom + weight * area.height, 0])

    def marker(self, leads: Array, weights: Array) -> Drawable:
        points = [*map(self.at, leads, weights)]
        dot = shapes.disc(points[-1], "focus", 17)
        return [shapes.curve(points, "focus", Stroke.HEAVY), shapes.glow(dot, "focus"), dot]

    def note(self, line: int, content: Content) -> Drawable:
        left, top, _ = self.at(CLEAR_OF_THE_CURVE, 0.84)
        room = Box(left, self._area.bottom + Gap.NORMAL, self._area.right - Gap.TIGHT, top)
        return write(room.rows(1, 2, 1, gap=0)[line], content, size=(52, 140, 52)[line])
