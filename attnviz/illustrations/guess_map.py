"""The map of guesses: a tint for each word, over the directions in which that word wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, STAGE, Box, Drawable, Plane, Table, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.stage.palette import THEME, colour, tint
from attnviz.tables.guess_view import WORD_REACH, regions_of

ROLES = ("weight", "negative", "muted")  # of the favourite, its rival and the third word
COOLING = np.array([0.0, 0.0, 0.035])  # added to a tint, so that a dark red is not brown
HEIGHT = STAGE.height - 110 * PX  # that the arrows are fitted to, in any box that is as high
ASIDES = 16 * PX * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
GRID = 80 * PX
PLATE, PLATE_GAP = np.array([270, 176]) * PX, 50 * PX  # the room for a word over its chance


@dataclass(frozen=True, eq=False, kw_only=True)
class GuessMap(fig.Plane):
    """A plane that shows the regions of some `words`, and their names.

    It has room for the `routes`, each of which is a table of points that a tip goes through.
    """

    words: Table
    routes: Sequence[Table]

    def draw(self, box: Box) -> "DrawnMap":
        routes = [it.values for it in self.routes]
        points = np.vstack([WORD_REACH * self.words.values, *routes, *self._points])
        return DrawnMap(box, points, self.words, routes)


class DrawnMap(Plane):
    """The drawing of a `GuessMap`. `plates` has the room for each word and its chance."""

    def __init__(self, box: Box, points: Array, words: Table, routes: Sequence[Array]) -> None:
        high = min(HEIGHT, 1.05 * box.height)
        super().__init__(
            Box.at(box.x, box.y - (box.height - high) / 4, 0.7 * box.width, high), points
        )
        self.box, self._words, self.plates = box, words.values, list[Box]()
        ways = [(np.zeros(2), stop) for route in routes for stop in route]
        ways += [way for route in routes for way in pairwise(route)]
        self._shafts = np.vstack(
            [np.linspace(self.at(one), self.at(end), 30)[:, :2] for one, end in ways]
        )
        origin = keyed(shapes.disc(self.origin, "focus", 12), "the map's origin")
        self._pieces = [_regions(self, words), origin]
        for row, role in enumerate(ROLES[: words.rows.length]):
            self.plates.append(self.new_plate(row))
            place, name = self.plates[row].rows(1, 1, gap=0)[0], words.rows.label(row)
            self._pieces.append(write(place, name, size=80, role=legible(role), bold=True))

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._pieces)

    def new_plate(self, row: int | None = None) -> Box:
        """Claim room at the side and clear of the routes, and if possible in a word's region."""
        half, room = PLATE / 2, self.box.inset(*PLATE / 2 + PLATE_GAP)
        xs, ys = np.linspace(room.left, room.right, 25), np.linspace(room.bottom, room.top, 11)
        spots = np.array(list(product(xs, ys)))
        corners = spots[:, None] + (half + PLATE_GAP / 2) * list(product((-1, 1), repeat=2))
        winners = ((corners - self.origin[:2]) @ self._words.T).argmax(axis=2)
        clearance = (np.abs(spots[:, None] - self._shafts) - half).max(axis=2).min(axis=1)
        start, stop = regions_of(self._words).get(-1 if row is None else row, (0, 0))
        middle = _on_the_rim(room, self.box.centre[:2], (start + stop) / 2)
        cost = 0.3 * np.linalg.norm(spots - middle, axis=1) - np.abs(spots[:, 0] - room.x)
        cost += 20 * (winners != row).sum(axis=1) + 50 * (clearance < PLATE_GAP / 2)
        places = (Box(*it - half, *it + half) for it in spots[np.argsort(cost)])
        plate = next(it for it in places if not any(map(it.overlaps, self.plates)))
        self.keep_clear(plate)
        return plate


def legible(role: str) -> Array:
    """A role's colour, moved towards the ink's so that it stands out from a tint."""
    return tint("ink", 0.35, role)


def _regions(plane: Plane, words: Table) -> Drawable:
    """Each word's region, on a faint grid that fills the plane's box. Labels avoid the borders."""
    box, origin = plane.box, plane.origin[:2]
    angles, drawn = regions_of(words.values), list[Drawable]()
    for row, (start, stop) in angles.items():
        region = _region(box, origin, (start, stop), ROLES[row])
        end = _on_the_rim(box.inset(4 * PX), origin, start)
        border = shapes.segments([origin], [end], tint("ink", 0.6), 3, shapes.Layer.CELL)
        keep_off(plane, origin, end)
        drawn.append(keyed([border if len(angles) > 1 else None, region], "region", row))
    return [drawn, keyed(_grid(box, origin), "the map's grid")]


def keep_off(plane: Plane, start: Array, end: Array) -> None:
    """Keep labels a little way from the line between two places on the stage."""
    plane.reserve([shapes.line(start[:2] + it, end[:2] + it) for it in ASIDES])


def _region(box: Box, origin: Array, angles: tuple[float, float], role: str) -> shapes.Shape:
    """The part of a box that lies between two directions."""
    start, stop = angles
    bearings = np.angle((np.array(list(product(box[::2], box[1::2]))) - origin) @ (1, 1j))
    corners = np.sort((bearings - start) % (2 * np.pi)) + start
    rim = [_on_the_rim(box, origin, it) for it in (start, *np.minimum(corners, stop), stop)]
    points = shapes.polygon_points([origin, *rim])
    return shapes.Shape(points, fill=_shade(role), layer=shapes.Layer.PANEL)


def _shade(role: str) -> Array:
    """A role's hue at its purest, laid thinly on the background. A plain tint would look grey."""
    if not THEME.get().is_dark or role == ROLES[-1]:
        return tint(role, 0.1)
    hue = colour(role) / (colour(role).max() or 1)
    return np.asarray(np.minimum(colour("background") + 0.17 * hue**2 + COOLING, 1))


def _on_the_rim(box: Box, origin: Array, angle: float) -> Array:
    """Where a ray from a point in a box leaves it."""
    way = np.array([np.cos(angle), np.sin(angle)])
    low, high = np.reshape(box, (2, 2)) - origin
    return np.asarray(origin + way / np.maximum(way / low, way / high).max())


def _grid(box: Box, origin: Array) -> Drawable:
    xs = np.arange(box.left + (origin[0] - box.left) % GRID, box.right, GRID)
    ys = np.arange(box.bottom + (origin[1] - box.bottom) % GRID, box.top, GRID)
    starts = [(x, box.bottom) for x in xs] + [(box.left, y) for y in ys]
    ends = [(x, box.top) for x in xs] + [(box.right, y) for y in ys]
    lines = shapes.segments(starts, ends, "ink", 1.5).set_stroke(opacity=0.06)
    return tag(lines, z_index=shapes.Layer.PANEL + 0.5)
