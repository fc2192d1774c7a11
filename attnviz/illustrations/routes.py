"""Many routes across one plane, as fine lines, and the points at which they end.

Routes are arrays that are indexed by route and corner.
"""

import numpy as np

from attnviz.core import Array
from attnviz.stage import Drawable, Plane, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint

STRENGTH, DOT = 0.62, 8  # of the lines' colour, and the pixels across the dot at a route's end


def traced(plane: fig.Plane, routes: Array, way: float = 1) -> fig.Part:
    """All the routes at once, drawn this share of the way to their ends."""

    def draw(drawn: Plane) -> Drawable:
        corners = _on_stage(drawn, routes)
        steps = np.diff(corners, axis=1)
        done = np.clip(way * steps.shape[1] - np.arange(steps.shape[1]), 0, 1)[:, None]
        pairs = np.concatenate([corners[:, :-1], corners[:, :-1] + done * steps], axis=2)
        lines = np.unique(pairs[:, done[:, 0] > 0].reshape(-1, 6).round(4), axis=0)
        if not len(lines):
            return None
        paint = tint("muted", STRENGTH)
        return shapes.segments([*lines[:, :3]], [*lines[:, 3:]], paint, 2, shapes.Layer.CELL)

    return fig.Part(draw, plane, reach=routes)


def ends(plane: fig.Plane, before: Array, after: Array, way: float) -> fig.Part:
    """A dot for each route, this share of the way from its end `before` to its end `after`."""
    points = before[:, -1] + way * (after[:, -1] - before[:, -1])

    def draw(drawn: Plane) -> Drawable:
        return [shapes.disc(it, "focus", DOT / 2) for it in _on_stage(drawn, points)]

    return fig.Part(draw, plane, reach=points)


def _on_stage(plane: Plane, points: Array) -> Array:
    axes = np.array([plane.at(it) - plane.origin for it in np.eye(2)])
    return np.asarray(plane.origin + points @ axes)
