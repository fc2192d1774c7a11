"""Four sentences at the corners of a square, on a sheet that a neuron cuts with a straight line.

From above, the line shows where the neuron fires. From a slant, the sheet is folded along that
line, and its height is how hard the neuron fires. From the side, it is the activation function.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.activation import TotalAxis
from attnviz.stage import PX, Box, Content, Drawable, Stroke, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import THEME, tint
from attnviz.tables.clue_square import Square

SIDE = 470 * PX  # of the square, from above
LINE, DOT = 62 * PX, 20  # the height of a line of words, and a corner's radius in pixels
OVER_LINES = shapes.Layer.LINE + 0.5
BANDS = 20  # of shade, on each side of the line
# Which way each corner's name stands from it: round a square, a skewed one, and from a slant.
SQUARE_LEANS = np.array([(-1, -1), (0.6, -1), (-1, 1), (1, 1)])
LEANS = np.array([(-1.15, -1), (1.15, -1), (-1.15, 1), (1.15, 1)])
SLANTED_LEANS = np.array([(-1.15, -1), (1.15, -1.1), (-1.15, 1), (0.5, 1.8)])
EDGES = (((0, 2), (1, 3)), ((0, 1), (2, 3)))  # the corners that each of the two clues leads between
SLANTED = np.array([(-1.8, -1.15), (1.15, -1.15), (1.15, 1.15), (-1.8, 1.15)])  # the sheet
# From a slant, in pixels: how far up 1 across goes, and 1 of height, and where the origin is.
SLANTS = {"folded": (170, 285, -135), "unfolded": (125, 170, 55)}


class View(NamedTuple):
    """A camera. A point's total, place across and height go by `matrix` to a step from `origin`.

    `sheet` holds the corners of the sheet, from the near left round to the far left.
    """

    matrix: Array
    origin: Array
    sheet: Array
    leans: Array = LEANS

    def towards(self, other: "View", share: float) -> "View":
        return View(*(one + share * (two - one) for one, two in zip(self, other, strict=True)))


def _from_above(box: Box, floor: Array, origin: Array) -> View:
    """The view in which the sheet fills the box."""
    corners = np.array([box[:2], (box.right, box.bottom), box[2:], (box.left, box.top)])
    sheet = np.linalg.solve(floor, (corners - origin).T).T
    return View(np.column_stack([floor, np.zeros(2)]), origin, sheet)


def _view(name: str, box: Box, square: Square, axis: TotalAxis) -> View:
    """One of the views that `ClueSheet` lists."""
    points, centre = square.points.values, box.centre[:2]
    if name == "square":
        turned = SIDE / 2 * np.array([[1, -1], [1, 1]])
        view = _from_above(box, turned, centre - turned @ points.mean(axis=0))
        return view._replace(leans=SQUARE_LEANS)
    if name in SLANTS:
        depth, rise, lift = SLANTS[name]
        matrix = PX * np.array([[420, -150, 0], [0, depth, rise]])
        return View(matrix, centre + PX * np.array([136, lift]), SLANTED, SLANTED_LEANS)
    zero, (wide, high) = axis.frame(box)
    if name == "side":
        return View(np.array([[wide, 0, 0], [0, 0, high]]), zero, SLANTED)
    if name == "line":
        return View(np.diag([wide, 0, 0])[:2], zero, _view("above", box, square, axis).sheet)
    seen = (points if name == "above" else np.vstack([points, square.start]))[:, 1]
    floor = np.diag([wide, 1.2 * SIDE / np.ptp(seen)])
    if name == "start":
        return _from_above(box, floor, centre - floor @ square.start)
    middle = floor[1, 1] * (seen.min() + seen.max()) / 2
    return _from_above(box, floor, np.array([zero[0], box.y - middle]))


@dataclass(frozen=True, eq=False)
class ClueSheet(fig.Figure["DrawnSheet"]):
    """The corners of a `square`, seen a share of the `way` from one of two `views` to the other.

    From above, "square" suits the made-up neuron. "start", "afar" and "above" suit a real one, and
    the last stands each corner straight over its total on the `axis`. "folded" and "unfolded" are
    from a slant, and "side" stands the folded sheet on the `axis`. "line" lays it flat there.
    """

    square: Square
    axis: TotalAxis
    views: Sequence[str]
    way: float = 0
    _: KW_ONLY
    apart: float = 1  # how far the corners have come from their common start
    straight: float = 0  # how far the fold has been straightened out
    fires: bool = False  # a corner with a total above zero is lit

    def draw(self, box: Box) -> "DrawnSheet":
        return DrawnSheet(box, self)

    def names(self, *, numbered: bool = False) -> fig.Part:
        """Each corner's sentence, and its total too if they are `numbered`."""
        return self.part(lambda drawn: drawn.names(numbered=numbered))

    def steps(self, clue: int, name: Content = "") -> fig.Part:
        """The two arrows that lead from a sentence without a clue to the one with it."""
        return self.part(lambda drawn: drawn.steps(clue, name))

    def note(self, words: Content, x: float, y: float, role: str = "ink") -> fig.Part:
        """Words near the edge of the picture. `x` and `y` are 0 in its middle, and run to ±1."""

        def draw(drawn: DrawnSheet) -> Drawable:
            room = drawn.box.inset(250 * PX, 1.4 * LINE)
            middle = room.x + x * room.width / 2, room.y + y * room.height / 2
            place = Box.at(*middle, 460 * PX, 2.6 * LINE)
            return keyed(write(place, words, size=60, role=role, lines=2), "sheet's note", x, y)

        return self.part(draw)

    def axes(self, level: Content, upright: Content) -> fig.Part:
        """Two named arrows that say what the directions mean, in corners that the square leaves."""

        def draw(drawn: DrawnSheet) -> Drawable:
            box, long = drawn.box.inset(24 * PX), 130 * PX
            foot, head = np.array([box.right, box.bottom + LINE / 2, 0]), box.top
            top = np.array([box.left, head, 0])
            under = Box(box.x, box.bottom, box.right - long - 20 * PX, box.bottom + LINE)
            beside = Box(box.left + 30 * PX, head - long, box.left + 330 * PX, head)
            named = [
                shapes.arrow(foot - (long, 0, 0), foot, "mlp"),
                write(under, level, size=44, role="mlp", align="right"),
                shapes.arrow(top - (0, long, 0), top, "ink"),
                write(beside, upright, size=44, lines=2, align="left"),
            ]
            return keyed(named, "sheet's axes")

        return self.part(draw)

    @property
    def grid(self) -> fig.Part:
        return self.part(DrawnSheet.grid)

    @property
    def trails(self) -> fig.Part:
        """An arrow from the common start to each corner."""
        return self.part(DrawnSheet.trails)

    @property
    def cut(self) -> fig.Part:
        """The line on which the total is zero, and the shades on either side of it."""
        return self.part(DrawnSheet.cut)

    @property
    def profile(self) -> fig.Part:
        """The sheet's near edge, and the outline of the floor under the sheet."""
        return self.part(DrawnSheet.profile)

    @property
    def pushes(self) -> fig.Part:
        """An arrow from the floor to each corner that has left it."""
        return self.part(DrawnSheet.pushes)


class DrawnSheet:
    """The drawing of a `ClueSheet`, which is a dot for each corner."""

    def __init__(self, box: Box, figure: ClueSheet) -> None:
        self.box, self._figure, square = box, figure, figure.square
        views = [_view(name, box, square, figure.axis) for name in figure.views]
        self._view = views[0].towards(views[-1], figure.way)
        self._points = square.start + figure.apart * (square.points.values - square.start)
        self._spots = [self._at(it) for it in self._points]
        self._dots = [self._dot(row) for row in range(len(self._spots))]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._dots)

    def _total(self, point: Array) -> float:
        return float(point[0] + self._figure.square.shift)

    def _at(self, point: Array, *, on_floor: bool = False) -> Array:
        total = self._total(point)
        height = 0 if on_floor else max(total, self._figure.straight * total)
        return np.append(self._view.origin + self._view.matrix @ [*point, height], 0)

    def _dot(self, row: int) -> Drawable:
        fires = self._figure.fires and self._total(self._points[row]) > 0
        role, spot = "mlp" if fires else "focus", self._spots[row]
        disc = tag(shapes.disc(spot, role, DOT), key=("total", row), entrance=growing(spot))
        halo = tag(shapes.glow(disc, role), z_index=shapes.Layer.CELL + 0.5)
        return [halo if fires or not self._figure.square.is_made_up else None, disc]

    def names(self, *, numbered: bool) -> list[Drawable]:
        totals, drawn = self._figure.square.totals, list[Drawable]()
        for row, ((x, y, _), (aside, up)) in enumerate(
            zip(self._spots, self._view.leans, strict=True)
        ):
            name = Text(totals.rows.name(row), size=56, width=300 * PX)
            room = self.box.inset(name.advance / 2 + 20 * PX, 0)
            x = float(np.clip(x + aside * (name.advance / 2 + 12 * PX), room.left, room.right))
            drawn.append(keyed(name.put(x, y + up * LINE * (1 + numbered)), "case", row))
            if numbered:
                number = Text(totals.figure(row), size=56, role="mlp", bold=True)
                drawn.append(keyed(number.put(x, y + up * 0.95 * LINE), "case's total", row))
        return drawn

    def _arrow(self, tail: Array, tip: Array, paint: shapes.Paint, width: float) -> Drawable:
        ends = (shapes.stopping_short(*it, DOT + 8) for it in ((tip, tail), (tail, tip)))
        return shapes.arrow(next(ends), next(ends), paint, width)

    def steps(self, clue: int, name: Content) -> Drawable:
        ends = [[self._spots[row] for row in edge] for edge in EDGES[clue]]
        paint, width = ("attended", Stroke.BOLD) if name else (tint("attended", 0.7), 5)
        arrows = [self._arrow(tail, tip, paint, width) for tail, tip in ends]
        (tail, tip), label = ends[0], Text(name, size=64, role="attended", width=200 * PX)
        outwards = np.cross((0, 0, -1 if clue else 1), tip - tail) / np.linalg.norm(tip - tail)
        x, y, _ = (tail + tip) / 2 + outwards * (label.advance / 2 + 30 * PX, 0.8 * LINE, 0)
        return [keyed(arrows, "clue", clue), keyed(label.put(x, y), "clue's name", clue)]

    def trails(self) -> Drawable:
        start = self._at(self._figure.square.start)
        arrows = [self._arrow(start, it, tint("attended", 0.8), 5) for it in self._spots]
        rooms = (
            Box.around(it).inset(-8 * PX) for it in self.names(numbered=False) if any(leaves(it))
        )
        clearings = [shapes.tile(it, "background").set_z_index(OVER_LINES) for it in rooms]
        return [
            arrows,
            clearings,
            shapes.disc(start, tint("focus", 0.5), DOT / 2).set_z_index(OVER_LINES),
        ]

    def grid(self) -> Drawable:
        (left, near), _, (right, far), _ = self._view.sheet
        across, down = (
            np.arange(np.ceil(2 * a), 2 * b) / 2 for a, b in ((left, right), (near, far))
        )
        lines = {("total", it): [(it, near), (it, far)] for it in across}
        lines |= {("across", it): [(left, it), (right, it)] for it in down}
        return [
            keyed(
                shapes.line(self._at(np.array(one)), self._at(np.array(two)), tint("rule", 0.6)),
                "sheet's grid",
                key,
            ).set_z_index(shapes.Layer.CELL + 0.2)
            for key, (one, two) in lines.items()
        ]

    def _between(self, low: float, high: float) -> list[Array]:
        """The corners of the part of the sheet whose totals lie between two levels."""
        corners = list(self._view.sheet)
        for level, side in ((low, 1), (high, -1)):
            kept = []
            for one, other in pairwise([*corners, *corners[:1]]):
                here, there = (side * (self._total(it) - level) for it in (one, other))
                kept += [one] if here >= 0 else []
                if here * there < 0:
                    kept.append(one + (other - one) * here / (here - there))
            corners = kept
        return corners

    def cut(self) -> Drawable:
        totals, strength = [*map(self._total, self._view.sheet)], 1 if THEME.get().is_dark else 0.4
        shades: list[Drawable] = []
        for side, end in ((1, max(totals)), (-1, min(totals))):
            for depth in np.arange(BANDS) / BANDS:
                paint = tint("mlp", strength * (0.11 + 0.17 * depth))
                if side < 0:
                    quiet, red = tint("muted", 0.13), tint("negative", strength * (0.1 + depth / 6))
                    paint = quiet + self._figure.straight * (red - quiet)
                if corners := self._between(*sorted((depth * end, end + side))):
                    outline = shapes.polygon_points([self._at(it) for it in corners])
                    shades.append(shapes.Shape(outline, fill=paint).set_z_index(depth / 2))
        ends = [it for it in self._between(0, max(totals) + 1) if abs(self._total(it)) < 1e-9]
        line = shapes.curve([*map(self._at, ends[:2])], "mlp", Stroke.NORMAL) if ends[1:] else None
        return [shades, line]

    def profile(self) -> Drawable:
        left, right, *_ = sheet = self._view.sheet
        fold = left + (right - left) * self._total(left) / (self._total(left) - self._total(right))
        edge = shapes.curve([self._at(it) for it in (left, fold, right)], "mlp", Stroke.BOLD)
        left_behind = (
            list(sheet) if self._figure.straight else self._between(0, self._total(right) + 1)
        )
        floor = [self._at(it, on_floor=True) for it in (*left_behind, left_behind[0])]
        return [shapes.dashed(floor, "muted"), edge]

    def pushes(self) -> Drawable:
        drawn: list[Drawable] = []
        for point, spot in zip(self._points, self._spots, strict=True):
            foot = self._at(point, on_floor=True)
            if abs(spot[1] - foot[1]) > DOT * PX:
                role, tip = "mlp" if spot[1] > foot[1] else "negative", spot
                arrow = shapes.arrow(
                    foot, shapes.stopping_short(foot, tip, DOT), role, Stroke.HEAVY
                )
                drawn.append([arrow, shapes.disc(foot, role, 9)])
        return drawn
