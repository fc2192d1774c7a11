"""One neuron's pattern as an arrow, among the vectors that it scores."""

import numpy as np

from attnviz.stage import (
    PX,
    Content,
    Drawable,
    Plane,
    Stroke,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.tables.mlp import NeuronView


class NeuronPlane:
    """A `plane` on which one neuron's pattern points to the right, among the streams it reads."""

    def __init__(self, view: NeuronView) -> None:
        self._view, self._ours = view, view.streams.rows.length - 1
        self.plane = fig.Plane()

    def pattern(self, name: Content) -> fig.Shown:
        pattern = self._view.pattern
        return self.plane.vector(pattern, 0, Stroke.HEAVY), self.plane.name(
            pattern, 0, name, size=48
        )

    def stream(self, name: Content) -> fig.Shown:
        streams, row = self._view.streams, self._ours
        arrow = self.plane.vector(streams, row, Stroke.HEAVY)
        return arrow, self.plane.name(streams, row, name, size=48)

    def reach(self, name: Content) -> tuple[fig.Part, ...]:
        """The stream's projection on the pattern: a line that drops to it, and a named dot."""
        foot = self._view.foot
        ends = self._view.streams.values[self._ours], foot.values[0], (0, 0)

        def draw(drawn: Plane) -> Drawable:
            line = shapes.dashed([drawn.at(it) for it in ends], "focus")
            drawn.reserve(line)
            return line

        point = self.plane.point(foot, 0, 16)
        return self.plane.part(draw), point, self.plane.name(foot, 0, name, size=48, role="ink")

    def sentence(self, row: int, name: Content) -> list[fig.Part]:
        """A named point for the stream of one sentence."""
        streams, role = self._view.streams, "focus" if row == self._ours else "ink"
        point = self.plane.point(streams, row, 18, role=role, glows=True)
        return [point, self.plane.name(streams, row, name, size=56, role="ink")]

    def step(self, start: int, end: int, name: Content) -> fig.Shown:
        """An arrow from one sentence's stream to another's, which stops short of both dots."""
        ends = self._view.streams.values[[start, end]]
        tail, tip = ends[0] + np.outer((0.08, 0.92), ends[1] - ends[0])
        arrow = fig.Part(lambda it: it.arrow(tip, "attended", tail=tail), self.plane, reach=ends)
        return arrow, self.plane.name_along(arrow, name, size=44, role="attended")

    def threshold(self, name: Content) -> fig.Part:
        """The line on which the score is zero, with the side where the neuron fires in colour."""
        point = self._view.threshold, 0

        def draw(drawn: Plane) -> Drawable:
            side = drawn.box._replace(left=drawn.at(point)[0])
            line = shapes.curve([(side.left, side.bottom), (side.left, side.top)], "mlp", 5)
            taken = drawn.origin[1], drawn.at(self._view.streams.values[self._ours])[1]
            places = side.inset(20 * PX).rows(*[1] * 6, gap=0)
            place = max(places, key=lambda it: min(abs(it.y - y) for y in taken))
            drawn.keep_clear(side._replace(right=side.left + 60 * PX))
            drawn.keep_clear(place)
            corners = shapes.rounded_points(side, 0)
            shade = shapes.Shape(corners, fill="mlp", opacity=0.1, layer=shapes.Layer.CELL)
            return [shade, line, write(place, name, size=48, role="mlp", lines=2)]

        return fig.Part(draw, self.plane, reach=point)
