"""Lines that branch from the end of a prompt, one for each way of going on from it."""

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.illustrations.glowing import glowing
from attnviz.stage import STAGE, Box, Content, Drawable, Text, shapes, write
from attnviz.stage.marks import tag

ROOT = np.array([STAGE.left + 2, STAGE.y, 0])
START = ROOT[0] + 1.1  # where the text on a branch starts
HEIGHTS = STAGE.y + np.array([2.25, 0.7, -0.85, -2.4])  # of the branches


def root(words: Content) -> Drawable:
    """The end of the prompt, beside the point from which the branches grow."""
    dot, text = shapes.disc(ROOT, "focus", 11), Text(words, size=52, role="focus", width=1.7)
    return [text.put(ROOT[0] - 0.3, ROOT[1], "right"), shapes.glow(dot, "focus"), dot]


def branch(number: int, name: Content, role: str) -> Drawable:
    """A line for a text to stand on, with a name under it."""
    y, middle = HEIGHTS[number], (ROOT[0] + START) / 2
    bend = np.array([ROOT, (middle, ROOT[1], 0), (middle - 0.3, y, 0), (START, y, 0)])
    run = np.linspace((START, y, 0), (STAGE.right, y, 0), 4)
    line = tag(shapes.Shape(np.vstack([bend, run]), stroke=role, width=4), entrance=TRACE)
    room = Box(START, y - 0.5, STAGE.right, y - 0.08)
    return [glowing(line, 0.6), write(room, name, size=38, role=role, align="left")]
