"""Pictures of neurons: their scores on an axis that bends, their firing, and their rules."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Stroke, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Reaches, claim, core_value
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.gauges import ticks_between
from attnviz.stage.widgets.grid import ellipsis

TICKS, NOTE = 76 * PX, 64 * PX  # the heights of the numbers under the axis, and of a line of notes
CLEARANCE = 40 * PX  # from the middle of a dot to the middle of a number under it
MARGIN = 300 * PX  # for the words beside their neurons
CROWD = 32  # more dots than this are drawn small, or they would run together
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


class Matrix(fig.Figure[Drawable]):
    """A matrix in dots or `digits`, with a ring round the `rows` or the `column` that we follow.

    A column that stands `beside` it shows the same rows, and the ring goes round both.
    """

    share = 1.4

    def __init__(
        self,
        table: Table,
        *,
        rows: Sequence[int] = (),
        column: int | None = None,
        beside: Table | None = None,
        digits: bool = False,
    ) -> None:
        plain = (table if digits else table.as_dots).bare.but(show_shape=False, column_labels=False)
        tables = [beside.bare.but(ring=None, show_shape=False), plain] if beside else [plain]
        self._tables, self._rows, self._column = fig.Tables(tables, largest=52), rows, column

    def extent(self, room: Box) -> fig.Extent:
        return self._tables.extent(room)

    def draw(self, box: Box) -> Drawable:
        grids = list(self._tables.draw(box).grids)
        cells = [
            it
            for grid in grids
            for (i, j), it in grid.cells.items()
            if i in self._rows or j == self._column
        ]
        if not cells:
            return grids
        return [grids, shapes.outline(Box.around(cells).inset(3 * PX), "ink", Stroke.NORMAL)]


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
