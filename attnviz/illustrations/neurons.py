"""Pictures of neurons: their scores on an axis that bends, their firing, and their rules."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.guessing import laid_flat, unlabelled
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Plane,
    Stroke,
    Table,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Reaches, claim, core_value
from attnviz.stage.layout import Item
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.gauges import ticks_between
from attnviz.stage.widgets.grid import Grid, ellipsis
from attnviz.tables.mlp import NeuronView

TICKS, NOTE = 76 * PX, 64 * PX  # the heights of the numbers under the axis, and of a line of notes
CLEARANCE = 40 * PX  # from the middle of a dot to the middle of a number under it
MARGIN = 300 * PX  # for the words beside their neurons
CROWD = 32  # more dots than this are drawn small, or they would run together
KEY_ROOM = (340 * PX, 85 * PX)  # the least in which a sentence about the dots can be read
LAMP_PITCHES = (62 * PX, 150 * PX)  # the least and the most


@dataclass(frozen=True, eq=False)
class ScoreAxis(fig.Figure["Axes"]):
    """Scores from −reach to reach, with room above for what a bend makes of them.

    If it is `signed` there is as much room below, and it has no numbers along it.
    """

    reach: float
    name: Content
    _: KW_ONLY
    signed: bool = False
    upright: Content = ""  # the name of the other axis
    dip: float = 0  # how far below zero its dots go, which its numbers must stay clear of

    def draw(self, box: Box) -> "Axes":
        return Axes(box, self)

    def curve(self, xs: Table, ys: Table) -> fig.Part:
        """A line, which bends into the next one that is shown."""
        points = np.hstack([xs.values, ys.values])
        return self.part(
            lambda axes: keyed(shapes.curve([axes.at(*it) for it in points], "mlp", 9), "bend")
        )

    def dot(self, xs: Table, ys: Table | None, row: int, *, fires: bool = False) -> fig.Part:
        """One row of two columns. With no `ys`, it waits on the axis."""
        point = np.array([core_value(xs, row), core_value(ys, row) if ys else 0])
        is_crowded = xs.rows.length > CROWD

        def draw(axes: Axes) -> Drawable:
            role, spot = "mlp" if fires else "ink", axes.at(*point)
            dot = shapes.disc(spot, role, 9 if is_crowded else 22 if fires else 16)
            tag(dot, key=("score", xs.address(row, 0)), entrance=growing(spot))
            claim(dot, Reaches(axes.lines, axes.scale, point, None))
            return [shapes.glow(dot, role) if fires and not is_crowded else None, dot]

        return self.part(draw)

    def case(self, xs: Table, ys: Table, row: int, name: Content) -> fig.Part:
        """A line from the axis to one row's dot. Across the axis are its name and its score."""

        def draw(axes: Axes) -> Drawable:
            score = xs.values[row, 0]
            foot, side = axes.at(score, 0), 1 if score < 0 else -1
            middle = foot[1] + side * 100 * PX
            words = Text(name, size=52, role="attended", width=0.24 * axes.box.width)
            return [
                shapes.dashed([foot, axes.at(score, ys.values[row, 0])], "ink"),
                words.put(foot[0], middle + NOTE / 2),
                Text(xs.figure(row), size=52).put(foot[0], middle - NOTE / 2),
            ]

        return self.part(draw)

    def remark(self, words: Content) -> fig.Part:
        """Words at the foot of a `signed` axis, just left of the middle."""

        def draw(axes: Axes) -> Drawable:
            text = Text(words, size=52, role="mlp", width=0.28 * axes.box.width)
            return text.put(axes.box.x - 30 * PX, axes.box.bottom + 60 * PX, "right")

        return self.part(draw)

    def under(self, x: float, line: int, words: Content, role: str = "ink") -> fig.Part:
        """Words on one of the lines of notes, below a score."""

        def draw(axes: Axes) -> Drawable:
            across, up, _ = axes.at(x, 0)
            place = Box.at(
                across, up - axes.drop - TICKS - (line + 0.8) * NOTE, 0.3 * axes.box.width, NOTE
            )
            return write(place, words, size=44, role=role)

        return self.part(draw)

    def heading(self, words: Content) -> fig.Part:
        """Words in the upper left, which no bend reaches."""

        def draw(axes: Axes) -> Drawable:
            corner = Box(axes.box.left, axes.box.top - 150 * PX, axes.box.x, axes.box.top)
            return write(corner.inset(30 * PX, 0), words, size=56, lines=2)

        return self.part(draw)


class Axes:
    """The drawing of a `ScoreAxis`. `lines` are the upright axis and the level one."""

    def __init__(self, box: Box, axis: ScoreAxis) -> None:
        reach, name = axis.reach, axis.name
        self.box, y = box, box.y if axis.signed else box.bottom + TICKS + 1.3 * NOTE
        self.drop = max(0, axis.dip / reach * (box.top - y - 30 * PX) + CLEARANCE - 0.85 * TICKS)
        y += self.drop
        left, right = box.left + 40 * PX, box.right - 40 * PX
        self._origin = np.array([box.x, y])
        self.scale = np.array([right - box.x, box.top - y - 30 * PX]) / reach
        foot = box.bottom if axis.signed else y - 14 * PX
        starts, ends = [(box.x, foot), (left, y)], [(box.x, box.top), (right, y)]
        self.lines = keyed(shapes.segments(starts, ends, "muted", 4, shapes.Layer.CELL), "scores")
        self._words: Drawable = [
            [
                Text(tick, size=44).put(self.at(tick.value, 0)[0], y - self.drop - 0.85 * TICKS)
                for tick in ticks_between(-0.9 * reach, 0.9 * reach, 0.36 * reach)
                if not axis.signed
            ],
            Text(axis.upright, size=40, width=0.3 * box.width).put(
                box.x + 20 * PX, box.top - 30 * PX, "left"
            ),
            Text(name, size=40, width=0.2 * box.width).put(right, y + 40 * PX, "right"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.lines, self._words])

    def at(self, x: float, y: float) -> Array:
        return np.array([*(self._origin + self.scale * (x, y)), 0.0])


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
        """A line that drops from our stream to the pattern's line, and a dot where it lands."""
        foot = self._view.foot
        ends = self._view.streams.values[self._ours], foot.values[0], (0, 0)

        def draw(drawn: Plane) -> Drawable:
            line = shapes.dashed([drawn.at(it) for it in ends], "focus")
            drawn.reserve(line)
            return line

        point = self.plane.point(foot, 0, 16)
        return self.plane.part(draw), point, self.plane.name(foot, 0, name, size=48, role="ink")

    def sentence(self, row: int, name: Content) -> list[fig.Part]:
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


class Matrix(fig.Figure[Drawable]):
    """A matrix in dots, with a ring round the `rows` or the `column` that we follow."""

    share = 1.4

    def __init__(self, table: Table, *, rows: Sequence[int] = (), column: int | None = None):
        self.table, self._rows, self._column = unlabelled(table), rows, column
        self._tables = fig.Tables([self.table.as_dots], largest=52)

    def extent(self, room: Box) -> fig.Extent:
        return self._tables.extent(room)

    def draw(self, box: Box) -> Drawable:
        (grid,) = self._tables.draw(box).grids
        return [grid, self.ring(grid)]

    def ring(self, grid: Grid) -> Drawable:
        cells = [it for (i, j), it in grid.cells.items() if i in self._rows or j == self._column]
        return _ring(cells)


@dataclass(frozen=True, eq=False)
class Product(fig.Figure[list[Drawable]]):
    """A `vector` laid flat, times a matrix. Any `bias`, and the `result`, lie under its columns.

    The vector and the result are given as columns, and the entry that either rings is ringed.
    The matrix is in dots, unless it is to have `digits`. A `key` explains them, if it has room.
    """

    vector: Table
    matrix: Matrix
    result: Table
    _: KW_ONLY
    bias: Table | None = None
    digits: bool = False
    key: Content = ""

    def draw(self, box: Box) -> list[Drawable]:
        matrix, columns = self.matrix.table, self.matrix.table.columns
        vector, result = (laid_flat(it) for it in (self.vector, self.result))
        is_exact = not self.digits or all(result.is_as_worked(0, j) for j in range(columns.length))
        rows: list[list[Item]] = [
            [vector.but(columns=matrix.rows), "×", matrix if self.digits else matrix.as_dots]
        ]
        if self.bias and self.bias.values.any():
            rows.append([None, "+", unlabelled(self.bias).but(columns=columns, digits=self.digits)])
        rows.append([None, "=" if is_exact else "≈", result.but(columns=columns)])
        sheet = fig.Tables(*rows, largest=60).draw(box)
        first, grid, *_, last = sheet.grids
        rings = [
            _ring([it.cells[0, column.ring]]) if column.ring is not None else None
            for it, column in ((first, self.vector), (last, self.result))
        ]
        under = Box.around(first)._replace(top=Box.around(last).top, bottom=Box.around(last).bottom)
        has_room = under.width >= KEY_ROOM[0] and under.height >= KEY_ROOM[1]
        key = write(under, self.key, size=38, lines=3) if has_room else None
        return [sheet, self.matrix.ring(grid), rings, key]


def _ring(cells: Sequence[Drawable]) -> Drawable:
    return shapes.outline(Box.around(cells).inset(3 * PX), "ink", Stroke.NORMAL) if cells else None


@dataclass(frozen=True, eq=False)
class Lamps(fig.Figure[list[Drawable]]):
    """A row of neurons for each word, each as bright as it fires. One column is `ours`."""

    activations: Table
    ours: int
    heading: Content
    our_name: Content

    def draw(self, box: Box) -> list[Drawable]:
        table, (head, grid, foot) = self.activations, box.inset(MARGIN, 0).rows(1, 8, 1, gap=0)
        down = table.rows.slots(int(grid.height / LAMP_PITCHES[0]))
        across = table.columns.slots(int(grid.width / LAMP_PITCHES[0]))
        pitch = min(LAMP_PITCHES[1], grid.height / len(down), grid.width / len(across))
        grid = grid.shrunk_to(pitch * len(across), pitch * len(down))
        size, loudest = min(60, 0.6 * pitch / PX), max(table.values.max(), 0.1)
        frame: list[Drawable] = [write(head, self.heading, size=48, bold=True)]
        lit = fig.InTurn()
        for i, line in zip(down, grid.rows(*[1] * len(down), gap=0), strict=True):
            if i is not None:
                role = "focus" if i == table.rows.followed else "ink"
                word = Text(table.rows.name(i), size=size, role=role, width=MARGIN - 40 * PX)
                frame.append(word.put(grid.left - 30 * PX, line.y, "right"))
            for j, cell in zip(across, line.columns(*[1] * len(across), gap=0), strict=True):
                if i is None or j is None:
                    frame.append(ellipsis(cell, 30, down=i is None))
                    continue
                frame.append(neuron(cell.centre, 0.36 * pitch / PX, 0))
                if table.figure(i, j).printed > 0:
                    lit.append(neuron(cell.centre, 0.36 * pitch / PX, table.values[i, j] / loudest))
        ours = grid.columns(*[1] * len(across), gap=0)[across.index(self.ours)]
        name = write(
            Box.at(ours.x, ours.bottom - foot.height / 2, MARGIN, foot.height),
            self.our_name,
            size=48,
            role="mlp",
        )
        return [frame, lit, [shapes.outline(ours, "ink"), name]]

    def layer(self, number: int) -> fig.Part:
        """At 1 the light of the neurons that fire, and at 2 the ring and the name of ours."""
        return self.part(lambda layers: layers[number])


@dataclass(frozen=True, eq=False)
class Tangle(fig.Figure["Sketch"]):
    """A sketch of `count` neurons on the left and some `rules` on the right. The first is ours."""

    count: int
    ours: int
    rules: Sequence[Content]

    def _places(self, box: Box) -> tuple[list[Array], list[Box]]:
        left, _, right = box.columns(1, 2.2, 4)
        neurons = [it.centre for it in left.rows(*[1] * self.count, gap=0)]
        return neurons, right.rows(*[1] * len(self.rules), gap=0)

    def draw(self, box: Box) -> "Sketch":
        neurons, places = self._places(box)
        lamps = [neuron(at, 34, n == self.ours) for n, at in enumerate(neurons)]
        rules = [write(*it, size=56, align="left") for it in zip(places, self.rules, strict=True)]
        return Sketch(lamps, rules, neurons, places)

    @property
    def other_rules(self) -> fig.Part:
        return self.part(lambda sketch: fig.InTurn(sketch.rules[1:]))

    def wires(self, neurons: Sequence[int], rules: Sequence[int], strength: float = 1) -> fig.Part:
        """A line from each of some neurons to each of some rules."""
        pairs = [(n, rule) for rule in rules for n in neurons]

        def draw(sketch: Sketch) -> Drawable:
            starts = [spot + np.array([34 * PX, 0, 0]) for spot in sketch.neurons]
            ends = [np.array([place.left - 30 * PX, place.y, 0]) for place in sketch.places]
            paint, width = tint("mlp", strength), 2 + 4 * strength
            lines = [shapes.curve([starts[n], ends[rule]], paint, width) for n, rule in pairs]
            return tag(lines, z_index=shapes.Layer.LINE + strength / 2)

        return self.part(draw)


@dataclass(frozen=True)
class Sketch:
    """The drawing of a `Tangle`, with the places of its neurons and of its rules."""

    lamps: list[Drawable]
    rules: list[Text]
    neurons: list[Array]
    places: list[Box]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.lamps, self.rules])


def neuron(spot: Array, radius: float, strength: float) -> Drawable:
    """A ring, filled as brightly as its neuron fires, from 0 to 1."""
    box = Box.at(spot[0], spot[1], 2 * radius * PX, 2 * radius * PX)
    points, fill = shapes.rounded_points(box, box.width), tint("mlp", strength)
    return shapes.Shape(
        points, fill=fill, stroke=tint("mlp", 0.6), width=3, layer=shapes.Layer.MARK
    )
