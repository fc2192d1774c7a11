"""The path through one head, as a row of small pictures. It holds no lesson's numbers."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Rich
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Size, Stroke
from attnviz.stage.shapes import arrow, dim, disc, outline, panel
from attnviz.stage.text.text import SMALLEST, write

Spot = tuple[float, float]  # from −1 to 1, each way

# Each stop is named after the chapter that teaches it. Arrows have a tail, a tip and a role.
ARROWS: dict[str, list[tuple[Spot, Spot, str]]] = {
    "vectors": [((-1, -1), (1, -1), "faint"), ((-1, -1), (-1, 1), "faint")],
    "qkv": [
        ((-0.6, 0.15), (0.8, 0.95), "query"),
        ((-0.55, 0), (1, 0), "key"),
        ((-0.6, -0.15), (0.8, -0.95), "value"),
    ],
    "scores": [
        ((-0.9, -0.9), (-0.75, 0.8), "key"),
        ((-0.9, -0.9), (0.75, -0.6), "key"),
        ((-0.9, -0.9), (1, 0.2), "query"),
    ],
    "softmax": [],
    "mixing": [
        ((-1, -0.9), (0.35, -0.8), "value"),
        ((0.35, -0.8), (0.95, -0.1), "value"),
        ((0.95, -0.1), (0.8, 0.9), "value"),
        ((-1, -0.9), (0.7, 0.85), "ink"),
    ],
    "update": [((-0.6, -0.6), (0.5, 0.5), "ink")],
}
# Dots have a middle, a radius and a role.
DOTS: dict[str, list[tuple[Spot, float, str]]] = {
    "vectors": [
        ((-0.4, 0.55), 0.12, "muted"),
        ((0.65, 0.7), 0.12, "muted"),
        ((0.6, -0.5), 0.12, "muted"),
        ((-0.1, -0.15), 0.18, "focus"),
    ],
    "qkv": [((-0.85, 0), 0.18, "focus")],
    "softmax": [
        ((-0.9, 0), 0.13, "weight"),
        ((-0.1, 0), 0.55, "weight"),
        ((0.8, 0), 0.23, "weight"),
    ],
    "update": [((-0.8, -0.8), 0.14, "faint"), ((0.75, 0.75), 0.24, "focus")],
}
TALLEST = 2.5
UPRIGHT_FROM = 1.4  # in a lower box, a name stands beside its picture and not under it


class Route:
    """The steps of attention as a row of small pictures, with those in `lit` picked out.

    `names` is the scene's `label`.
    """

    STOPS = tuple(ARROWS)

    def __init__(self, box: Box, names: Callable[[str], Rich], *lit: str) -> None:
        upright = box.height >= UPRIGHT_FROM
        row = box.shrunk_to(height=TALLEST)
        places = row.columns(*[1] * len(self.STOPS), gap=Gap.NORMAL if upright else 2 * Gap.TIGHT)
        self.boxes = dict(zip(self.STOPS, places, strict=True))
        self.stops: dict[str, Drawable] = {}  # each with the arrow that leads to it
        for before, stop in pairwise(["", *self.STOPS]):
            place = self.boxes[stop]
            inner = place.inset(Gap.TIGHT)
            picture, name = inner.rows(3, 1, gap=0) if upright else inner.columns(1, 3, gap=0.1)
            words = write(name, names(f"route_{stop}"), size=Size.BODY if upright else SMALLEST + 2)
            figure = [_picture(picture.inset(picture.height * 0.12 * upright), stop), words]
            dim(figure, dimmed=bool(lit) and stop not in lit)
            link = _link(self.boxes[before], place) if before else None
            self.stops[stop] = keyed([panel(place), figure, link], "route", stop)
        self.rings = [keyed(outline(self.boxes[stop], "ink", 3), "route ring") for stop in lit]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.stops.values(), self.rings])


def _picture(box: Box, stop: str) -> Drawable:
    half = min(box.width, box.height) / 2

    def at(spot: Spot) -> Array:
        return np.array([box.x + half * spot[0], box.y + half * spot[1], 0])

    width = min(Stroke.NORMAL, half / PX / 12)
    return [
        [arrow(at(tail), at(tip), role, width) for tail, tip, role in ARROWS[stop]],
        [disc(at(spot), role, radius * half / PX) for spot, radius, role in DOTS.get(stop, [])],
    ]


def _link(one: Box, other: Box) -> Drawable:
    start, end = (np.array([x, one.y, 0]) for x in (one.right + 6 * PX, other.left - 6 * PX))
    return arrow(start, end, "faint", Stroke.THIN)
