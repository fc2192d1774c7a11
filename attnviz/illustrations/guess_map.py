"""The map of guesses: a glow for each word, over the directions in which that word wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Drawable, Plane, Table, Text, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import THEME, colour
from attnviz.tables.guess_view import WORD_REACH, regions_of

ROLES = ("weight", "negative", "query")  # of the favourite, its rival and the third word
SHADES, CORNERS = 48, 40  # in a region's glow, and along the rim of each shade
SQUARENESS = 3.5  # of the glow's rim: 2 would be an ellipse
COOLING = np.array([0, 0.005, 0.06])  # added to a glow, so that a dark red is not brown
FLATTEST = 0.5  # the least upright scale, as a share of the level one
NAME_SIZE, NAME_MARGIN = 84, 44 * PX
TIP_ROOM, TIP_GAP = (290 * PX, 130 * PX), 36 * PX  # for the chances beside an arrow's tip


@dataclass(frozen=True, eq=False, kw_only=True)
class GuessMap(fig.Plane):
    """A plane that shows the regions of some `words`, and their names, in place of a grid.

    It has room for the `routes`, each of which is a table of points that a tip goes through. It is
    stretched to the width of its box, which changes no sum of arrows and no arrow's region.
    """

    words: Table
    routes: Sequence[Table]

    def draw(self, box: Box) -> "DrawnMap":
        routes = [it.values for it in self.routes]
        over_start = routes[0][0] * (1, 1.3)  # room for the chances there
        points = np.vstack([WORD_REACH * self.words.values, over_start, *routes, *self._points])
        return DrawnMap(box, points, self.words, routes)


class DrawnMap(Plane):
    """The drawing of a `GuessMap`."""

    def __init__(self, box: Box, points: Array, words: Table, routes: Sequence[Array]) -> None:
        super().__init__(box.inset(0.16 * box.width, 0.05 * box.height), points, flattest=FLATTEST)
        self.box, self._names = box, list[Box]()
        self._stops, self._shafts = np.vstack(routes), np.zeros((0, 2))
        used = [self._along(route) for route in routes]
        tips = [self.beside(stop, *TIP_ROOM) for route in routes for stop in route]
        for tip in filter(None, tips):
            self.keep_clear(tip)
            used.append(_grid(tip, 5, 3))
        names = [self._name(words, row, np.vstack(used)) for row in regions_of(words.values)]
        origin = keyed(shapes.disc(self.origin, "focus", 12), "the map's origin")
        self._pieces = [glows(self, words), names, origin]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._pieces)

    def add_edit(self, tail: Array, tip: Array) -> None:
        """Keep labels off an edit's arrow, and off the stream's arrow before and after it."""
        shafts = self._along(np.array([tail, tip]))
        self._stops = np.vstack([self._stops, tail, tip])
        self._shafts = np.vstack([self._shafts, shafts])
        for x, y in shafts[::2]:
            self.keep_clear(Box.at(x, y, TIP_GAP, TIP_GAP))

    def _along(self, stops: Array) -> Array:
        """Points along the arrows to some stops, from the origin and from one to the next."""
        ways = [*((np.zeros(2), stop) for stop in stops), *pairwise(stops)]
        return np.vstack([np.linspace(self.at(one), self.at(end), 60)[:, :2] for one, end in ways])

    def beside(self, tip: Array, width: float, height: float) -> Box | None:
        """A box just beyond an arrow's tip, or as near there as is free of the words' names.

        At rest it keeps off arrows and labels too. On the move it does not, or it would jump about.
        """
        at = self.at(tip)
        x, y, _ = at - self.origin
        # Most edits run to the right, so on the left the box goes over the tip, out of their way.
        angle = min(np.arctan2(y, 3 * x), np.pi / 2)
        room = self.box.inset(width / 2, height / 2)
        half = np.array([width, height]) / 2
        taken = [Box.at(at[0], at[1], TIP_GAP, TIP_GAP), *self._names]
        shafts = np.vstack([self._shafts, self._along(tip[None])])
        is_resting = np.isclose(self._stops, tip).all(axis=1).any()
        taken += self._labels if is_resting else []
        for gap, turn in product((1, 3, 5), sorted(np.linspace(-np.pi, np.pi, 25), key=abs)):
            way = np.array([np.cos(angle + turn), np.sin(angle + turn)])
            centre = at[:2] + way / np.abs(way).max() * (half + gap * TIP_GAP)
            x_y = np.clip(centre, room[:2], room[2:])
            spot = Box.at(x_y[0], x_y[1], width, height)
            is_crossed = (np.abs(shafts - x_y) < half + 12 * PX).all(axis=1).any()
            if not (is_resting and is_crossed) and not any(map(spot.overlaps, taken)):
                return spot
        return None

    def _name(self, words: Table, row: int, used: Array) -> Drawable:
        """A word's name, well inside its region and clear of the `used` points."""
        name = Text(
            words.rows.label(row),
            size=NAME_SIZE,
            role=legible(ROLES[row]),
            bold=True,
            width=0.2 * self.box.width,
        )
        half = np.array([name.advance, 1.2 * name.size * PX]) / 2
        spots = _grid(self.box.inset(*half + NAME_MARGIN / 2), 49, 21)
        unit = (self.at((1, 1)) - self.origin)[:2]
        corners = spots[:, None] + (half + NAME_MARGIN / 2) * list(product((-1, 1), repeat=2))
        winners = ((corners - self.origin[:2]) / unit @ words.values.T).argmax(axis=2)
        room = (np.abs(spots[:, None] - used) - half).max(axis=2).min(axis=1)
        rim = _rim(self, *regions_of(words.values)[row])[CORNERS // 4 : -CORNERS // 4]
        ideal = self.origin[:2] + 0.84 * rim[np.linalg.norm(rim, axis=1).argmax()]
        cost = np.linalg.norm(spots - ideal, axis=1) + 20 * (room < NAME_MARGIN)
        for at in np.argsort(cost + 20 * (winners != row).sum(axis=1)):
            spot = Box(*spots[at] - half, *spots[at] + half)
            is_free = room[at] > 12 * PX and not any(map(spot.overlaps, self._names))
            if is_free and (winners[at] == row).any():
                self._names.append(spot)
                self.keep_clear(spot.inset(-NAME_MARGIN / 2))
                return name.put(spot.x, spot.y)
        return None


def legible(role: str) -> Array:
    """A role's colour, moved towards the ink's so that it stands out from a glow."""
    return colour(role) + 0.35 * (colour("ink") - colour(role))


def glows(plane: Plane, words: Table) -> Drawable:
    """Each word's region, which is brightest at the origin and fades out at the plane's edge."""
    origin, drawn = plane.origin[:2], list[Drawable]()
    regions = regions_of(words.values)
    for row, (start, stop) in regions.items():
        rim, shades = _rim(plane, start, stop), []
        for depth in (np.arange(SHADES) + 0.5) / SHADES:
            size = (1 - depth ** (1 / 1.7)) ** (1 / 2.8)  # a broad middle, and a soft edge
            outline = shapes.polygon_points(origin + np.vstack([(0, 0), size * rim]))
            shade = shapes.Shape(outline, fill=_shade(ROLES[row], depth))
            shades.append(tag(shade, z_index=shapes.Layer.PANEL + depth / 2))
        border = shapes.line(origin, origin + 0.98 * rim[0], "background", 4)
        tag(border, z_index=shapes.Layer.PANEL + 0.6)
        drawn.append(keyed([shades, border if len(regions) > 1 else None], "region", row))
    return tag(drawn, entrance=growing(origin))


def _shade(role: str, depth: float) -> Array:
    """A role's hue at its purest, laid thinly on the background. A plain tint would look grey."""
    behind, hue = colour("background"), colour(role) / (colour(role).max() or 1)
    if THEME.get().is_dark:
        return np.asarray(np.minimum(behind + depth * (0.3 * hue**2.5 + COOLING), 1))
    return behind + 0.15 * depth * (hue - behind)


def _rim(plane: Plane, start: float, stop: float) -> Array:
    """From the origin to a rounded outline just inside the plane's box, between two angles."""
    angles = np.linspace(start, stop, CORNERS)
    ways = np.column_stack([np.cos(angles), np.sin(angles)]) * (plane.at((1, 1)) - plane.origin)[:2]
    low, high = np.reshape(plane.box, (2, 2)) - plane.origin[:2]
    shares = np.maximum(ways / low, ways / high)
    return np.asarray(ways / np.linalg.norm(shares, SQUARENESS, axis=1, keepdims=True))


def _grid(box: Box, across: int, down: int) -> Array:
    xs, ys = np.linspace(box.left, box.right, across), np.linspace(box.bottom, box.top, down)
    return np.array(list(product(xs, ys)))
