"""The pieces of a diagram of streams: a stream, a wire that leaves it, and a plus sign."""

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array
from attnviz.stage.box import PX, Box
from attnviz.stage.measures import Stroke
from attnviz.stage.palette import tint
from attnviz.stage.shapes import Layer, Paint, Shape, curve, curved_arrow, rounded_points, segments

CORNER, TILE_CORNER = 24 * PX, 12 * PX
HALO = 16  # pixels: the width of the faint band round a stream
# Attention's wires pass behind the streams, so that no stream is ever broken.
HALOS, FAINT_WIRES, BOLD_WIRES, STREAMS = (Layer.CELL + it for it in (0.2, 0.4, 0.6, 0.8))


def stream(start: ArrayLike, end: ArrayLike, *, followed: bool, zoom: float = 1) -> list[Shape]:
    """A word's stream: a bright line in a faint band."""
    role, width = ("focus", Stroke.NORMAL * zoom) if followed else ("muted", Stroke.THIN + 1)
    ends = np.array([start, end])
    return [
        curve(ends, tint(role, 0.16), HALO).set_z_index(HALOS),
        curve(ends, role, width).set_z_index(STREAMS),
    ]


def sweep(start: ArrayLike, end: ArrayLike) -> Array:
    """The points of a smooth curve that sets off level and arrives level."""
    first, last = (np.append(np.asarray(it)[:2], 0) for it in (start, end))
    along = np.linspace(0, 1, 25)
    ease = (1 - np.cos(np.pi * along)) / 2
    return np.asarray(first + (last - first) * np.column_stack([along, ease, ease]))


def bend(start: ArrayLike, corner: ArrayLike, end: ArrayLike) -> Array:
    """The points of two straight stretches, with a round corner."""
    first, middle, last = (np.append(np.asarray(it)[:2], 0) for it in (start, corner, end))
    before, after = (
        middle + (to - middle) * min(share, CORNER / float(np.linalg.norm(to - middle)))
        for to, share in ((first, 0.9), (last, 0.3))
    )
    t = np.linspace(0, 1, 6)[:, None]
    return np.vstack([first, (1 - t) ** 2 * before + 2 * t * (1 - t) * middle + t**2 * after, last])


def bundle(ways: list[Array], paint: Paint, width: float) -> Shape:
    """Several wires as one shape, behind the streams."""
    starts, ends = np.vstack([it[:-1] for it in ways]), np.vstack([it[1:] for it in ways])
    return segments([*starts], [*ends], paint, width).set_z_index(FAINT_WIRES)


def into_plus(way: Array, paint: Paint, radius: float, width: float) -> list[Shape]:
    """A wire with an arrowhead, which points at a plus sign round the wire's last point."""
    centre = way[-1]
    back = (way[-2] - centre) / np.linalg.norm(way[-2] - centre)
    tip, head = centre + back * (radius + PX), (11 + 2.6 * width) * PX
    shaft = [it for it in way[:-2] if np.linalg.norm(it - tip) > head]
    arms = 0.55 * radius * np.eye(3)[:2]
    disc = Box.at(centre[0], centre[1], 2 * radius, 2 * radius)
    return [
        *curved_arrow([*shaft, tip + back * head, tip], paint, width),
        framed(disc, "background", paint, radius=radius, width=width),
        segments([*centre - arms], [*centre + arms], "ink", width, Layer.TEXT),
    ]


def framed(
    box: Box,
    fill: Paint | None,
    edge: Paint,
    layer: Layer = Layer.MARK,
    *,
    radius: float = TILE_CORNER,
    width: float = 2,
) -> Shape:
    return Shape(rounded_points(box, radius), fill=fill, stroke=edge, width=width, layer=layer)
