"""The loss of a head that is being trained, as a curve that grows step by step."""

from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, Size, Stroke, Table, keyed, shapes, write
from attnviz.stage import figures as fig

POINTS = 100  # those beyond the present step wait at its end, so that the curve glides on


@dataclass(frozen=True, eq=False)
class LossCurve(fig.Figure[Drawable]):
    """The `losses` up to a `step`, with the `name` over them and the `count` under them."""

    losses: Table
    step: int
    name: Content
    count: Content

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=600 * PX)

    def draw(self, box: Box) -> Drawable:
        name, plot, count = box.rows(1, 5, 0.8)
        plot, losses = plot.inset(30 * PX, 0), self.losses.values[:, 0]
        steps = np.minimum(np.linspace(0, len(losses) - 1, POINTS), self.step)
        heights = np.interp(steps, range(len(losses)), losses) / losses.max()
        xs = plot.left + plot.width * steps / (len(losses) - 1)
        points = np.column_stack([xs, plot.bottom + plot.height * heights, np.zeros(POINTS)])
        corners = [(plot.left, plot.top), (plot.left, plot.bottom), (plot.right, plot.bottom)]
        dot = keyed(shapes.disc(points[-1], "ink", 12), "loss now")
        parts: list[Drawable] = [
            [shapes.curve(corners, "muted", 2), shapes.curve(points, "ink", Stroke.NORMAL)],
            write(name, self.name, size=64, bold=True),
            write(count, self.count, size=Size.LARGE),
        ]
        return [keyed(parts, "loss"), shapes.glow(dot, "ink"), dot]
