"""Parts that point at any figure, table or other part: a ring round it, or an arrow to it."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from attnviz.notation.tables import Table
from attnviz.stage import shapes
from attnviz.stage.box import Box, Drawable, leaves
from attnviz.stage.figures.base import Figure, Part
from attnviz.stage.figures.layouts import Room, Space
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Stroke

Target = Figure[Any] | Table | Part


def ring(*targets: Target, role: str = "ink") -> Part:
    """A ring round all of the targets."""

    def draw(*drawings: Drawable) -> Drawable:
        if not any(leaves(drawings)):
            return None
        return shapes.outline(Box.around(drawings).inset(-Gap.TIGHT), role, Stroke.THIN)

    return Part(draw, *targets)


def arrow(start: Target, end: Target, role: str = "muted", width: float = Stroke.NORMAL) -> Part:
    """An arrow between the sides that two things turn to each other."""

    def draw(*drawings: Drawable) -> Drawable:
        one, other = (Box.around(drawing).inset(-Gap.TIGHT) for drawing in drawings)
        if one.right <= other.left:
            ends = (one.right, one.y), (other.left, other.y)
        elif other.right <= one.left:
            ends = (one.left, one.y), (other.right, other.y)
        elif other.top <= one.bottom:
            ends = (one.x, one.bottom), (other.x, other.top)
        else:
            ends = (one.x, one.top), (other.x, other.bottom)
        tail, tip = (np.array([x, y, 0]) for x, y in ends)
        return shapes.arrow(tail, tip, role, width)

    return Part(draw, start, end)


def level_with(target: Target, space: Space, figure: Figure[Any]) -> Part:
    """A small figure in a `Space`, at the height of the target, as a note in a margin is."""

    def draw(drawing: Drawable, room: Room) -> Drawable:
        height = min(figure.extent(room.box).height, room.box.height)
        y = np.clip(Box.around(drawing).y, room.box.bottom + height / 2, room.box.top - height / 2)
        note: Drawable = figure.draw(Box.at(room.box.x, float(y), room.box.width, height))
        return note

    return Part(draw, target, space)


def named(part: Part, *key: Hashable, made_from: Hashable = None) -> Part:
    """The same part under a key, so that it travels to wherever that key is next shown."""
    return part.then(lambda drawing: keyed(drawing, *key, made_from=made_from))
