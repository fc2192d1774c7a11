"""Where a step lands among a model's embeddings, as a target with the nearest words round it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.stage import PX, Box, Content, Drawable, InTurn, Stroke, Text, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.tables.directions import FIRST, STEP, Neighbour

BEARINGS = 8, 48, 28, -28  # in degrees. Only the distances mean anything
SWEEP = np.radians(np.linspace(-100, 100, 80))  # the part of each ring that is drawn
NAME = 2.9  # the width that is kept for a word at either side


@dataclass(frozen=True, eq=False)
class NearestWords(Figure[list[Drawable]]):
    """An arrow from the word `start` to a landing place, and a ring for each of its `neighbours`.

    A ring's radius shows that word's distance in the whole space, which a flat shadow could not.
    """

    start: Content
    step_name: Content
    neighbours: Sequence[Neighbour]

    def draw(self, box: Box) -> list[Drawable]:
        radius = box.height / 2 - 0.1
        centre = np.array([box.right - NAME - 0.4 - radius, box.y, 0])
        tail = np.array([box.left + NAME, box.y, 0])
        dot, target = shapes.disc(tail, FIRST, 13), Box.at(centre[0], box.y, 36 * PX, 36 * PX)
        start = Text(self.start, size=56, role=FIRST, width=NAME - 0.4, align="right")
        step: Drawable = [
            [shapes.glow(dot, FIRST), dot, start.put(tail[0] - 0.35, box.y)],
            shapes.arrow(tail, centre - (0.2, 0, 0), STEP, Stroke.BOLD),
            shapes.Shape(shapes.rounded_points(target, 1), stroke=STEP, width=5),
            write(Box.at(tail[0] + 2, box.y + 0.45, 3.4, 0.55), self.step_name, size=48, role=STEP),
        ]
        furthest, rings = max(it.distance for it in self.neighbours) or 1, InTurn()
        for word, bearing in zip(self.neighbours, np.radians(BEARINGS), strict=False):
            reach = radius * word.distance / furthest
            circle = centre[:2] + reach * np.column_stack([np.cos(SWEEP), np.sin(SWEEP)])
            point = centre + reach * np.array([np.cos(bearing), np.sin(bearing), 0])
            y = box.y + radius * np.sin(bearing)
            x = centre[0] + radius * np.cos(bearing) + 0.4
            name = Text(word.name, size=52, role=word.role, width=NAME, align="left").put(x, y)
            dot = shapes.disc(point, word.role, 12)
            ring = shapes.curve(circle, tint(word.role, 0.55), 3)
            leader = shapes.line(point, (x - 0.1, y, 0), tint(word.role, 0.5))
            rings.append([ring, leader, shapes.glow(dot, word.role), dot, name])
        return [step, rings]

    @property
    def rings(self) -> Part:
        return self.part(lambda drawn: drawn[1])
