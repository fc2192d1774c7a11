"""The four sentences of the square on a flat plot, each over the total that a neuron gives it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.activation import LINE, TotalAxis
from attnviz.illustrations.clue_sheet import DOT, EDGES
from attnviz.stage import PX, Box, Content, Drawable, Stroke, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.tables.clue_square import Square

# From each corner's dot to the middle of its sentence, and to that of its total, in pixels.
NAMES = np.array([(-90, 125), (-365, -32), (-365, 42), (190, 32)]) * PX
TOTALS = np.array([(-90, 62), (-120, -32), (-120, 42), (190, -32)]) * PX


@dataclass(frozen=True, eq=False)
class SquarePlot(fig.Figure["DrawnPlot"]):
    """The corners of a `square` over an `axis`, joined by the steps that its two `clues` make."""

    square: Square
    axis: TotalAxis
    clues: Sequence[Content]

    def draw(self, box: Box) -> "DrawnPlot":
        return DrawnPlot(box, self)

    def firing(self, words: Content) -> fig.Part:
        """A named tint on the side where the neuron fires, and a light on any corner there."""
        return self.part(lambda drawn: drawn.firing(words))


class DrawnPlot:
    """The drawing of a `SquarePlot`."""

    def __init__(self, box: Box, plot: SquarePlot) -> None:
        axis = plot.axis.draw(box._replace(bottom=box.bottom - 1.6 * LINE))
        zero, floor, _ = axis.at(0, 0)
        room, self._totals = box._replace(bottom=floor), plot.square.totals
        self._room, self._beyond = room, room._replace(left=zero)
        reach = room.height / 2 - 1.3 * LINE
        self._spots = np.array(
            [(axis.at(x, 0)[0], room.y + y * reach, 0) for x, y in plot.square.points.values]
        )
        xs = [
            axis.at(x, 0)[0] for x in np.arange(np.ceil(2 * plot.axis.low) / 2, plot.axis.high, 0.5)
        ]
        ys = np.arange(floor, room.top, axis.scale[0] / 2)
        starts = [(x, floor) for x in xs] + [(room.left, y) for y in ys]
        ends = [(x, room.top) for x in xs] + [(room.right, y) for y in ys]
        grid = shapes.segments(starts, ends, "rule", 1.5, shapes.Layer.PANEL)
        upright = shapes.line((zero, floor), (zero, room.top), "mlp", Stroke.NORMAL)
        self._pieces: list[Drawable] = [
            axis,
            keyed([grid, upright], "plot's grid"),
            [self._steps(*it) for it in enumerate(plot.clues)],
            [self._corner(row) for row in range(len(self._spots))],
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._pieces)

    def _corner(self, row: int) -> Drawable:
        spot = self._spots[row]
        dot = tag(shapes.disc(spot, "focus", DOT), key=("total", row), entrance=growing(spot))
        name = Text(self._totals.rows.name(row), size=54, width=270 * PX)
        total = Text(self._totals.figure(row), size=54, role="mlp", bold=True, width=160 * PX)
        room = self._room.inset(name.advance / 2, 0)
        for text, (x, y) in ((name, spot[:2] + NAMES[row]), (total, spot[:2] + TOTALS[row])):
            text.put(float(np.clip(x, room.left, room.right)), y)
        return [dot, keyed(name, "case", row), keyed(total, "total on the axis", row)]

    def _steps(self, clue: int, name: Content) -> Drawable:
        """A clue's two arrows, and its name on the inner side of the first."""
        ends = [self._spots[list(edge)] for edge in EDGES[clue]]
        arrows = [
            shapes.arrow(tail, shapes.stopping_short(tail, tip, DOT + 4), "attended", 7)
            for tail, tip in ends
        ]
        dx, dy, _ = ends[0][1] - ends[0][0]
        inwards = np.array([dy, -dx, 0]) * (-1 if clue else 1) / np.hypot(dx, dy)
        x, y, _ = ends[0].mean(axis=0) + LINE * inwards
        label = Text(name, size=56, role="attended", width=160 * PX, bold=True).put(x, y)
        return [keyed(arrows, "step", clue), keyed(label, "step's name", clue)]

    def firing(self, words: Content) -> Drawable:
        side = self._beyond
        shade = shapes.Shape(
            shapes.rounded_points(side, 0), fill="mlp", opacity=0.1, layer=shapes.Layer.CELL
        )
        place = side._replace(bottom=side.top - 2.6 * LINE).inset(90 * PX, 0)
        lit = [shapes.disc(it, "mlp", DOT + 2) for it in self._spots if it[0] > side.left]
        lights: Drawable = [
            [shapes.glow(it, "mlp"), it.set_z_index(shapes.Layer.TEXT)] for it in lit
        ]
        return [shade, lights, write(place, words, size=54, role="mlp", lines=2)]
