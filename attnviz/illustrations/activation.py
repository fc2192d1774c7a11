"""A neuron's total on a number line, the curve of how hard it fires, and a sketch of the neuron."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.neurons import neuron
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Reaches, claim, core_value
from attnviz.stage.marks import growing, tag
from attnviz.stage.widgets.gauges import ticks_between

LINE = 60 * PX  # the height of a line of text
NAME_WIDTH, NUMBER_WIDTH = 240 * PX, 140 * PX  # of a case
CURVE_REACH = 0.72  # how much of the axis the curve runs along
SKETCH = (880, 260)  # the width and height of a `NeuronSketch`, before it is enlarged


@dataclass(frozen=True, eq=False)
class TotalAxis(fig.Figure["DrawnAxis"]):
    """A number line for a neuron's total, from `low` to `high`. Height is how hard it fires."""

    low: float
    high: float
    name: Content

    def draw(self, box: Box) -> "DrawnAxis":
        return DrawnAxis(box, self)

    def frame(self, box: Box) -> tuple[Array, Array]:
        """Where zero is in a box, and the length there of 1 along the axis and of 1 upwards."""
        span, y = self.high - self.low, box.bottom + 3.4 * LINE
        rise = (box.top - 3.3 * LINE - y) / (CURVE_REACH * self.high)
        origin = box.left - box.width * self.low / span, y
        return np.array(origin), np.array([box.width / span, rise])

    def cases(self, totals: Table) -> fig.Part:
        """Each row's name at the top, over its total and a line that drops to the axis."""

        def draw(axis: DrawnAxis) -> Drawable:
            cases, xs, taken, top = fig.InTurn(), list[float](), list[Box](), axis.box.top
            for row, total in enumerate(totals.values[:, 0]):
                if row and totals.rows.labels[row] == totals.rows.labels[row - 1]:
                    continue
                foot = axis.at(total, 0)
                x, room = foot[0], min((abs(foot[0] - it) for it in xs), default=np.inf)
                name = Text(totals.rows.name(row), size=Size.LARGE, width=NAME_WIDTH - 8 * PX)
                places = (
                    Box.at(x + aside * NAME_WIDTH, top - line * LINE, NAME_WIDTH, LINE / 2)
                    for aside, line in product((0, -0.5, 0.5, -1, 1, -2, 2), (1.5, 0.5))
                )
                taken.append(next(it for it in places if not any(map(it.overlaps, taken))))
                name.put(taken[-1].x, taken[-1].y)
                number = Text(totals.figure(row), size=Size.LARGE, role="mlp", bold=True)
                drop = shapes.dashed([np.array([x, top - 3.1 * LINE, 0]), foot], "muted")
                number.put(x, top - 2.5 * LINE)
                marks = [keyed(number, "total on the axis", row), keyed(drop, "drop", row)]
                cases.append([keyed(name, "case", row), None if room < NUMBER_WIDTH else marks])
                xs.append(x)
            return cases

        return self.part(draw)

    def dots(self, totals: Table, passed: Table | None = None) -> fig.Part:
        """A dot for each row: on the axis, or at the height of what is `passed` on."""

        def dot(axis: DrawnAxis, row: int) -> Drawable:
            point = np.array([core_value(totals, row), core_value(passed, row) if passed else 0])
            fires, spot = bool(passed and point[1] > 0), axis.at(*point)
            disc = shapes.disc(spot, "mlp" if fires else "focus", 20)
            tag(disc, key=("total", row), entrance=growing(spot))
            claim(disc, Reaches(axis.lines, axis.scale, point, None))
            return [shapes.glow(disc, "mlp") if fires else None, disc]

        return self.part(lambda axis: [dot(axis, row) for row in range(totals.rows.length)])

    def curve(self, xs: Table, ys: Table) -> fig.Part:
        """The curve through these points. It bends into the next curve that is shown."""
        points = np.hstack([xs.values, ys.values])

        def draw(axis: DrawnAxis) -> Drawable:
            seen = (axis.at(x, y) for x, y in points if x <= CURVE_REACH * self.high)
            return keyed(shapes.curve(list(seen), "mlp", Stroke.BOLD), "bend")

        return self.part(draw)

    def dip(self, xs: Table, ys: Table) -> fig.Part:
        """The area in which the curve through these points is below zero, if there is one."""
        below = [(x, y) for x, y in np.hstack([xs.values, ys.values]) if y < 0]

        def draw(axis: DrawnAxis) -> Drawable:
            if not below:
                return None
            outline = [axis.at(*it) for it in [(below[0][0], 0), *below, (0, 0)]]
            points = shapes.polygon_points(outline)
            return shapes.Shape(points, fill="negative", opacity=0.7, layer=shapes.Layer.PANEL)

        return self.part(draw)

    def curve_name(self, words: Content) -> fig.Part:
        """Words beside the upper end of the curve."""

        def draw(axis: DrawnAxis) -> Drawable:
            x, y, _ = axis.at(*[CURVE_REACH * self.high] * 2)
            place = Box(x + 16 * PX, y - 2 * LINE, axis.box.right, y + 10 * PX)
            return write(place, words, size=Size.LARGE, role="mlp", lines=2, align="left")

        return self.part(draw)

    def remark(self, words: Content, side: int, role: str = "ink") -> fig.Part:
        """Words under the axis: on the left for a `side` of −1, and on the right for 1."""

        def draw(axis: DrawnAxis) -> Drawable:
            x, y, _ = axis.at((self.low if side < 0 else self.high) / 2, 0)
            width = 2 * min(x - axis.box.left, axis.box.right - x)
            place = Box.at(x, y - 2.6 * LINE, 0.94 * width, 1.5 * LINE)
            return write(place, words, size=Size.HUGE, role=role)

        return self.part(draw)


class DrawnAxis:
    """The drawing of a `TotalAxis`. `lines` holds the mark at zero and then the axis."""

    def __init__(self, box: Box, axis: TotalAxis) -> None:
        self.box, span = box, axis.high - axis.low
        self._origin, self.scale = axis.frame(box)
        x, y = self._origin
        starts, ends = [(x, y - 18 * PX), (box.left, y)], [(x, y + 18 * PX), (box.right, y)]
        self.lines = keyed(shapes.segments(starts, ends, "muted", 4, shapes.Layer.CELL), "totals")
        name = Text(axis.name, size=Size.LARGE, width=0.2 * box.width)
        self._words: Drawable = [
            [
                Text(tick, size=40).put(self.at(tick.value, 0)[0], y - 1.3 * LINE)
                for tick in ticks_between(0.95 * axis.low, 0.95 * axis.high, span / 8)
            ],
            name.put(box.right, y + 0.7 * LINE, "right"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.lines, self._words])

    def at(self, x: float, y: float) -> Array:
        return np.array([*(self._origin + self.scale * (x, y)), 0.0])


@dataclass(frozen=True, eq=False)
class NeuronSketch(fig.Figure[Drawable]):
    """A neuron that adds up two `clues`, each of this `weight`, and as much more as is given."""

    clues: Sequence[Content]
    weight: Content
    _: KW_ONLY
    bias: Content = ""
    bends: bool | None = None  # whether what follows the sum is bent or straight, if anything does
    push: Content = ""

    def draw(self, box: Box) -> Drawable:
        zoom = min(box.width / SKETCH[0], box.height / SKETCH[1]) / PX
        middle = -230 if self.bends is None else 0

        def at(x: float, y: float = 0) -> Array:
            return np.asarray(box.centre + zoom * PX * np.array([x - middle, y + 16, 0]))

        def text(words: Content, x: float, y: float, width: float, role: str = "ink") -> Drawable:
            place = Box.at(at(x)[0], at(x, y)[1], width * zoom * PX, 110 * zoom * PX)
            return write(place, words, size=40 * zoom, role=role, lines=2)

        pieces: dict[str, Drawable] = {
            "sum": [neuron(at(-110), 44 * zoom, 0.16), text("+", -110, 0, 60)],
            "bias": text(self.bias, -90, -100, 200),
        }
        for clue, side in zip(self.clues, (1, -1), strict=True):
            pieces[f"clue {side}"] = [
                text(clue, -366, 62 * side, 100),
                shapes.glow(
                    dot := shapes.disc(at(-300, 62 * side), "attended", 8 * zoom), "attended"
                ),
                dot,
                glowing(shapes.line(dot.get_center(), at(-152, 14 * side), "attended", 3 * zoom)),
                text(self.weight, -216, 66 * side, 70, "attended"),
            ]
        if self.bends is not None:
            frame = Box.at(at(20)[0], at(20)[1], 100 * zoom * PX, 88 * zoom * PX)
            corners = [at(-14, -20), at(20, -20 * self.bends), at(54, 20)]
            pieces["frame"] = [
                shapes.line(at(-66), at(-30), "mlp", 4),
                shapes.outline(frame, "mlp"),
            ]
            pieces["bend"] = shapes.curve(corners, "mlp", Stroke.NORMAL)
        if self.push:
            arrow = shapes.arrow(at(72), at(170), "mlp", Stroke.HEAVY)
            pieces["push"] = [arrow, text(self.push, 305, 0, 250, "mlp")]
        return [keyed(piece, "sketch", name) for name, piece in pieces.items()]
