"""Neurons as rings that light up: which of them fire, and which rules they take part in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Table,
    Text,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

MARGIN = 300 * PX  # for the words beside their neurons
NEURON_PITCHES = (62 * PX, 150 * PX)  # the least and the greatest distance between neurons


@dataclass(frozen=True, eq=False)
class FiringGrid(fig.Figure[list[Drawable]]):
    """A row of neurons for each word, each as bright as it fires.

    `ours` is the column of the neuron that the chapter follows.
    """

    activations: Table
    ours: int
    heading: Content
    our_name: Content

    def draw(self, box: Box) -> list[Drawable]:
        table, (head, grid, foot) = self.activations, box.inset(MARGIN, 0).rows(1, 8, 1, gap=0)
        down = table.rows.slots(int(grid.height / NEURON_PITCHES[0]))
        across = table.columns.slots(int(grid.width / NEURON_PITCHES[0]))
        pitch = min(NEURON_PITCHES[1], grid.height / len(down), grid.width / len(across))
        grid = grid.shrunk_to(pitch * len(across), pitch * len(down))
        size, strongest = min(60, 0.6 * pitch / PX), max(table.values.max(), 0.1)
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
                    lit.append(
                        neuron(cell.centre, 0.36 * pitch / PX, table.values[i, j] / strongest)
                    )
        ours = grid.columns(*[1] * len(across), gap=0)[across.index(self.ours)]
        name = write(
            Box.at(ours.x, ours.bottom - foot.height / 2, MARGIN, foot.height),
            self.our_name,
            size=48,
            role="mlp",
        )
        return [frame, lit, [shapes.outline(ours, "ink"), name]]

    def layer(self, number: int) -> fig.Part:
        """Layer 1 is the neurons that fire, and layer 2 is our neuron's frame and name."""
        return self.part(lambda layers: layers[number])


@dataclass(frozen=True, eq=False)
class NeuronsAndRules(fig.Figure["DrawnNeuronsAndRules"]):
    """A sketch of `count` neurons on the left and some `rules` on the right.

    The neuron at `ours` is lit. The first rule is the one that the chapter has followed.
    """

    count: int
    ours: int
    rules: Sequence[Content]

    def _places(self, box: Box) -> tuple[list[Array], list[Box]]:
        left, _, right = box.columns(1, 2.2, 4)
        neurons = [it.centre for it in left.rows(*[1] * self.count, gap=0)]
        return neurons, right.rows(*[1] * len(self.rules), gap=0)

    def draw(self, box: Box) -> "DrawnNeuronsAndRules":
        neurons, places = self._places(box)
        rings: list[Drawable] = [neuron(at, 34, n == self.ours) for n, at in enumerate(neurons)]
        rules = [write(*it, size=56, align="left") for it in zip(places, self.rules, strict=True)]
        return DrawnNeuronsAndRules(rings, rules, neurons, places)

    @property
    def other_rules(self) -> fig.Part:
        return self.part(lambda sketch: fig.InTurn(sketch.rules[1:]))

    def wires(self, neurons: Sequence[int], rules: Sequence[int], strength: float = 1) -> fig.Part:
        """A line from each of some neurons to each of some rules."""
        pairs = [(n, rule) for rule in rules for n in neurons]

        def draw(sketch: DrawnNeuronsAndRules) -> Drawable:
            starts = [spot + np.array([34 * PX, 0, 0]) for spot in sketch.neurons]
            ends = [np.array([place.left - 30 * PX, place.y, 0]) for place in sketch.places]
            paint, width = tint("mlp", strength), 2 + 4 * strength
            lines = [shapes.curve([starts[n], ends[rule]], paint, width) for n, rule in pairs]
            return tag(lines, z_index=shapes.Layer.LINE + strength / 2)

        return self.part(draw)


@dataclass(frozen=True)
class DrawnNeuronsAndRules:
    """The drawing of a `NeuronsAndRules`, with the places of its neurons and of its rules."""

    rings: list[Drawable]
    rules: list[Text]
    neurons: list[Array]
    places: list[Box]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.rings, self.rules])


def neuron(spot: Array, radius: float, strength: float) -> shapes.Shape:
    """A ring, filled as brightly as its neuron fires, from 0 to 1."""
    box = Box.at(spot[0], spot[1], 2 * radius * PX, 2 * radius * PX)
    points, fill = shapes.rounded_points(box, box.width), tint("mlp", strength)
    return shapes.Shape(
        points, fill=fill, stroke=tint("mlp", 0.6), width=3, layer=shapes.Layer.MARK
    )
