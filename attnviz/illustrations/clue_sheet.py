"""Four sentences at the corners of a square, on a sheet that a neuron cuts with a straight line.

From above, the line shows where the neuron fires. From a slant, the sheet is folded along that
line, and its height is how hard the neuron fires. From the side, it is the activation function.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.activation import TotalAxis
from attnviz.illustrations.sheet_views import view_named
from attnviz.stage import PX, Box, Content, Drawable, Stroke, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import THEME, tint
from attnviz.tables.clue_square import Square

LINE, DOT = 62 * PX, 20  # the height of a line of words, and a corner's radius in pixels
CELLS = 8  # of the grid, along a side of the square
SAMPLES = 25  # points along a line on the sheet
BANDS = 14  # of shade, on each side of zero
EDGES = (((0, 2), (1, 3)), ((0, 1), (2, 3)))  # the corners that each of the two clues leads between
MARGIN = 0.25  # by which the sheet reaches beyond the square, as a share of a side
NAME_GAP = 0.13  # between a clue's name and its side of the square, likewise
FLOOR, SHEET, GRID = shapes.Layer.PANEL, shapes.Layer.PANEL + 0.5, shapes.Layer.CELL + 0.2


@dataclass(frozen=True, eq=False)
class ClueSheet(fig.Figure["DrawnSheet"]):
    """The corners of a `square`, seen a share of the `way` from one of two `views` to the other.

    `view_named` lists the views. The sheet is either folded or, with a `slope`, tilted as a whole.
    """

    square: Square
    axis: TotalAxis
    views: Sequence[str]
    way: float = 0
    _: KW_ONLY
    cut: float = 0  # how strongly the line of zero and the shade beyond it are drawn
    fold: float = 0  # how far the sheet has risen to the height at which the neuron fires
    slope: tuple[float, float] = (0, 0)  # along the total, and across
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
            place = Box.at(*middle, 480 * PX, 2.6 * LINE)
            return keyed(write(place, words, size=56, role=role, lines=2), "sheet's note", x, y)

        return self.part(draw)

    def other_sheet(self, slope: tuple[float, float], strength: float) -> fig.Part:
        """The grid of a second flat sheet."""
        other = replace(self, slope=slope)
        return self.part(lambda drawn: other.draw(drawn.box).wires("query", strength, "other"))

    @property
    def pushes(self) -> fig.Part:
        """An arrow from the floor to each corner that has left it."""
        return self.part(DrawnSheet.pushes)


class DrawnSheet:
    """The drawing of a `ClueSheet`: the floor, the sheet with its grid, and the corners' dots."""

    def __init__(self, box: Box, figure: ClueSheet) -> None:
        self.box, self._figure = box, figure
        self._points = figure.square.points.values + (figure.square.shift, 0)
        self._middle = self._points.mean(axis=0)
        views = [view_named(name, box, self._middle, figure.axis) for name in figure.views]
        self._view = views[0].towards(views[-1], figure.way)
        low, high = self._ends = -MARGIN, 1 + MARGIN
        self._rim = [
            self._point(*it) for it in ((low, low), (low, high), (high, high), (high, low))
        ]
        self._spots = self._at(self._points)
        self._pieces = [
            keyed(self._floor(), "floor"),
            self._shades(),
            self.wires("muted", 0.75, "sheet"),
            keyed(self._crease(), "crease"),
            [self._dot(row) for row in range(len(self._spots))],
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._pieces)

    def _point(self, first: float, second: float) -> Array:
        """The point of the plane that has so much of each clue."""
        return np.asarray(np.outer((1 - first, first), (1 - second, second)).ravel() @ self._points)

    def _levels(self, points: Array) -> Array:
        """What the sheet is shaded by: its height if it is tilted, and otherwise the total."""
        slope = self._figure.slope
        return np.asarray((points - self._middle) @ slope if any(slope) else points[..., 0])

    def _heights(self, points: Array) -> Array:
        it = self._figure
        folded = it.fold * np.maximum(points[:, 0], 0)
        return np.asarray(folded + (points - self._middle) @ it.slope)

    def _at(self, points: Array, *, on_floor: bool = False) -> Array:
        return self._view.project(points - self._middle, self._heights(points) * (not on_floor))

    def _along(self, *corners: Array) -> Array:
        """The path through some points of the plane as it lies on the sheet, crease included."""
        path = []
        for one, other in pairwise(corners):
            crossing = one[0] / (one[0] - other[0]) if one[0] * other[0] < 0 else 0
            shares = np.sort(np.append(np.linspace(0, 1, SAMPLES), crossing))
            path.append(one + shares[:, None] * (other - one))
        return self._at(np.vstack(path))

    def _beyond(self, level: float, side: int) -> list[Array]:
        """The corners of the part of the sheet that lies on one side of a level."""
        kept = []
        for one, other in pairwise([*self._rim, self._rim[0]]):
            here, there = (side * (self._levels(it) - level) for it in (one, other))
            kept += [one] if here >= 0 else []
            if here * there < 0:
                kept.append(one + (other - one) * here / (here - there))
        return kept

    def _filled(self, corners: Sequence[Array], role: str, opacity: float) -> shapes.Shape:
        outline = shapes.polygon_points(self._along(*corners, corners[0]))
        return shapes.Shape(outline, fill=role, opacity=opacity).set_z_index(SHEET)

    def _floor(self) -> Drawable:
        """The outline of where the sheet lay, once it has left the floor."""
        if not (self._figure.fold or any(self._figure.slope)):
            return None
        outline = self._at(np.array([*self._rim, self._rim[0]]), on_floor=True)
        return shapes.dashed(list(outline), "faint").set_z_index(FLOOR)

    def _shades(self) -> Drawable:
        """The sheet, tinted more deeply the further it is above zero or, if tilted, below."""
        it, is_dark = self._figure, THEME.get().is_dark
        drawn = [keyed(self._filled(self._rim, "weight", 0.13 if is_dark else 0.06), "sheet")]
        strength = (1 if is_dark else 0.45) * (it.cut or min(1, 4 * float(np.hypot(*it.slope))))
        for side, role in ((1, "mlp"), (-1, "negative"))[: 1 + any(it.slope)]:
            reach = max(side * self._levels(np.array(self._rim)))
            for band in range(BANDS):
                corners = self._beyond(side * reach * band / BANDS, side)
                if strength and reach > 0 and corners:
                    opacity = strength * (0.13 if it.cut and not band else 0.022)
                    drawn.append(keyed(self._filled(corners, role, opacity), "shade", side, band))
        return drawn

    def wires(self, role: str, strength: float, key: str) -> Drawable:
        """The sheet's grid and its rim."""
        low, high = self._ends
        drawn = []
        for n in range(int(np.floor(low * CELLS)) + 1, int(np.ceil(high * CELLS))):
            for way in (1, -1):
                path = self._along(*(self._point(*(n / CELLS, end)[::way]) for end in (low, high)))
                line = shapes.curve(path, role, 2).set_stroke(opacity=0.3 * strength)
                drawn.append(keyed(line.set_z_index(GRID), key, "grid", n, way))
        rim = shapes.curve(self._along(*self._rim, self._rim[0]), role, Stroke.THIN)
        return [drawn, keyed(rim.set_stroke(opacity=strength).set_z_index(GRID), key, "rim")]

    def _crease(self) -> Drawable:
        ends = [it for it in self._beyond(0, 1) if abs(it[0]) < 1e-9]
        if not (self._figure.cut and ends[1:]):
            return None
        return shapes.curve(self._at(np.array(ends[:2])), tint("mlp", self._figure.cut), 6)

    def _dot(self, row: int) -> Drawable:
        fires = self._figure.fires and self._points[row, 0] > 0
        role, spot = "mlp" if fires else "focus", self._spots[row]
        disc = tag(shapes.disc(spot, role, DOT), key=("total", row), entrance=growing(spot))
        return [tag(shapes.glow(disc, role), z_index=GRID) if fires else None, disc]

    def names(self, *, numbered: bool) -> list[Drawable]:
        totals, drawn = self._figure.square.totals, list[Drawable]()
        corners = self._at(np.array(self._rim))[[0, 1, 3, 2]]
        for row, ((x, y, _), (aside, up)) in enumerate(zip(corners, self._view.leans, strict=True)):
            name = Text(totals.rows.name(row), size=56, width=280 * PX)
            room = self.box.inset(name.advance / 2, LINE / 2)
            x = float(np.clip(x + aside * (name.advance / 2 + 28 * PX), room.left, room.right))
            y = float(np.clip(y + up * LINE, room.bottom, room.top))
            drawn.append(keyed(name.put(x, y), "case", row))
            if numbered:
                number = Text(totals.figure(row), size=64, role="mlp", bold=True)
                drawn.append(keyed(number.put(x, y - 1.2 * LINE), "case's total", row))
        return drawn

    def steps(self, clue: int, name: Content) -> Drawable:
        arrows = []
        for edge in EDGES[clue]:
            path = self._along(*self._points[list(edge)])
            path = shapes.curve(path, "attended").points[::2]
            clear = np.linalg.norm(path[:, None] - path[[0, -1]], axis=2).min(axis=1) > DOT * PX
            if clear.sum() > 1:
                arrows.append(shapes.curved_arrow(path[clear], "attended", 7))
        label = Text(name, size=60, role="attended", width=200 * PX, bold=True)
        x, y, _ = self._at(self._point(*(0.5, -NAME_GAP)[:: -1 if clue else 1])[None])[0]
        return [keyed(arrows, "clue", clue), keyed(label.put(x, y), "clue's name", clue)]

    def pushes(self) -> Drawable:
        drawn: list[Drawable] = []
        for foot, spot in zip(self._at(self._points, on_floor=True), self._spots, strict=True):
            if abs(spot[1] - foot[1]) > 1.5 * DOT * PX:
                role = "mlp" if spot[1] > foot[1] else "negative"
                tip = shapes.stopping_short(foot, spot, DOT)
                arrow = shapes.arrow(foot, tip, role, Stroke.HEAVY, shapes.Layer.MARK)
                drawn.append([arrow, shapes.disc(foot, role, 9)])
        return drawn
