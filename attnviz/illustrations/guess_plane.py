"""The stream as an arrow among the words that it might guess, the same in every chapter."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.lesson import Block
from attnviz.stage import (
    BlockScene,
    Content,
    Drawable,
    Gap,
    Plane,
    Size,
    Stroke,
    Table,
    keyed,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.stage.palette import THEME, tint
from attnviz.tables.guess_view import GuessView, regions_of

DIAL = 330  # the width of a dial that shows a chance, in pixels
ROLES = ("weight", "negative", "query")  # of the favourite, its rival and the third word
SHADES = 18  # in a region, from its borders to its middle
OVER_GRID = shapes.Layer.CELL + 0.3


class GuessPlane:
    """A plane on which the stream is an arrow and the words that it might guess are points.

    Show `plane` and `words`, which holds the `points` and the `regions` in which each word wins.
    The methods take each vector as a table of one column.
    """

    def __init__(
        self,
        scene: BlockScene,
        *,
        with_mlp: bool = True,
        with_rival: bool = True,
        fork: Block | None = None,
    ):
        self.view = view = GuessView(scene.block, scene.tables, with_mlp=with_mlp, fork=fork)
        rows = [row for row in range(view.words.rows.length) if with_rival or row != 1]
        self.plane = plane = fig.Plane(reach=[view.stops, view.words.take(rows)])
        self.points = [
            [fig.Part(self._reserve_the_stops, plane), *word_point(plane, view.words, row)]
            for row in rows
        ]
        self.regions = shaded_regions(plane, view.words)
        self.words: fig.Shown = [self.regions, self.points]

    def _reserve_the_stops(self, drawn: Plane) -> None:
        """Keep the words' names off every place where the stream's arrow will come to rest."""
        for stop in self.view.rests:
            drawn.reserve(shapes.dashed([drawn.origin, drawn.at(stop)], "focus"))

    def _dashed(self, starts: Table | None, ends: Table, row: int) -> fig.Part:
        points = starts.values[row] if starts else (0, 0), ends.values[row]

        def draw(drawn: Plane) -> Drawable:
            line = shapes.dashed([drawn.at(it) for it in points], "focus")
            drawn.reserve(line)
            return line

        return fig.Part(draw, self.plane, reach=points)

    def stream(self, vector: Table) -> fig.Part:
        arrow = self.plane.vector(self.view.flat(vector), 0, Stroke.HEAVY, role="focus")
        return arrow.then(lambda drawn: keyed(drawn, "the stream"))

    def on_its_way(self, stops: Sequence[Table], way: float) -> fig.Part:
        """The stream's arrow after `way` edits, which is any number from 0 to 2."""
        done = min(int(way), 1)
        return self.stream(stops[done].towards(stops[done + 1], way - done))

    def path(self, stops: Sequence[Table], name: Content) -> list[fig.Part]:
        """Attention's arrow and the MLP's, which join three stops. The first has the `name`."""
        first, second = (
            (end - start).but(role=role)
            for start, end, role in zip(stops, stops[1:], ("attended", "mlp"), strict=False)
        )
        return [*self.edit(stops[0], first, name), self.edit(stops[1], second)[0]]

    def earlier_stream(self, vector: Table) -> fig.Part:
        """A thin arrow for the stream before an edit, so that the edit has somewhere to start."""
        return self.plane.vector(self.view.flat(vector), 0, Stroke.THIN, role="focus")

    def shared_start(self, vector: Table) -> fig.Part:
        """The stream before any edit, as a dot, since an edit might run back along its arrow."""
        return self.plane.point(self.view.flat(vector), 0, 18, role="focus", glows=True).then(
            _over_regions
        )

    def edit(self, start: Table, change: Table, name: Content = "") -> list[fig.Part]:
        """An arrow in the change's colour, from the tip of the vector that it is added to."""
        arrow = self.plane.vector(self.view.flat(change), tail=self.view.flat(start))
        return [arrow, self.plane.name_along(arrow, name, role=change.role, size=48)]

    def reaches(self, arrow: Table) -> list[list[fig.Part]]:
        """Each word's projection on an arrow: a line that drops to the arrow's line, and a dot."""
        feet = self.view.feet(arrow)
        return [
            [
                self._dashed(None, feet, row),
                self._dashed(self.view.words, feet, row),
                self.plane.point(feet, row, 12, role=ROLES[row]),
            ]
            for row in range(feet.rows.length)
        ]

    def beside(self, vector: Table, guess: Table, *rows: int) -> fig.Shown:
        """The whole picture: the vector on the plane, and a dial for some rows of its guess."""
        dials = (
            fig.Chance(guess, row, size=DIAL, role=ROLES[n])
            for n, row in enumerate(dict.fromkeys(rows))
        )
        picture = fig.Row(self.plane, fig.Column(dials), gap=Gap.NORMAL)
        return [picture, self.words, self.stream(vector)]


def word_point(plane: fig.Plane, words: Table, row: int) -> list[fig.Part]:
    """A word's glowing point and its name, to stand over the regions."""
    return [
        plane.point(words, row, 16, role=ROLES[row], glows=True).then(_over_regions),
        plane.name(words, row, role="ink", size=Size.HUGE, bold=True),
    ]


def shaded_regions(plane: fig.Plane, words: Table) -> list[fig.Part]:
    """Where each word wins, in a shade that deepens away from the borders."""
    regions = regions_of(words.values)

    def draw(row: int, drawn: Plane) -> Drawable:
        (start, stop), shades = regions[row], []
        deepest = 0.27 if THEME.get().is_dark else 0.12
        for depth in np.arange(SHADES) / SHADES:
            margin = depth * min((stop - start) / 2, np.pi / 4)
            outline = shapes.polygon_points(_sector(drawn, start + margin, stop - margin))
            shade = shapes.Shape(outline, fill=tint(ROLES[row], deepest * (0.35 + 0.65 * depth)))
            shades.append(tag(shade, z_index=OVER_GRID + depth / 10))
        border = shapes.curve(_sector(drawn, start, stop)[:2], "muted", Stroke.THIN)
        drawn.reserve(border)
        trim = _trim(drawn) if row == min(regions) else None
        return keyed([shades, border if len(regions) > 1 else None, trim], "region", row)

    return [plane.part(partial(draw, row)) for row in regions]


def _trim(drawn: Plane) -> Drawable:
    """A thin frame in the background's colour, over the ends of the axes under the shades."""
    frame = shapes.Shape(shapes.rounded_points(drawn.box, 0), stroke="background", width=5)
    return frame.set_z_index(OVER_GRID + 0.15)


def _over_regions(point: list[Drawable]) -> Drawable:
    halo, dot = point
    return [tag(halo, z_index=OVER_GRID + 0.2), dot]


def _sector(drawn: Plane, start: float, stop: float) -> Array:
    """The corners of the part of a plane that lies between two angles, from the origin round."""
    origin, corners = drawn.origin[:2], np.reshape(drawn.box, (2, 2)) - drawn.origin[:2]
    turns = (np.arctan2(*np.meshgrid(corners[:, 1], corners[:, 0])).ravel() - start) % (2 * np.pi)
    angles = start + np.sort([0, *np.minimum(turns, stop - start), stop - start])
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    steps = np.maximum(ways / corners[0], ways / corners[1]).max(axis=1, keepdims=True)
    return np.vstack([origin, origin + ways / steps])
