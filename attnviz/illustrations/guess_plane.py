"""The stream as an arrow among the words that it might guess, the same in every chapter."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.journey import keep_off
from attnviz.stage import (
    BlockScene,
    Box,
    Content,
    Drawable,
    Gap,
    Plane,
    Size,
    Stroke,
    Table,
    keyed,
    rich,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.stage.palette import THEME, colour, tint
from attnviz.tables.guess_view import GuessView, regions_of

DIAL = 330  # the width of a dial that shows a chance, in pixels
ROLES = ("weight", "negative", "query")  # of the favourite, its rival and the third word
SHADES = 18  # in a region, from its borders to its middle
LEAN = 0.14  # of a name away from its word, as a share of the nearest word's distance
OVER_GRID = shapes.Layer.CELL + 0.3


class GuessPlane:
    """A plane on which the stream is an arrow and the words that it might guess are points.

    Show `plane` and `words`, which holds the `points` and the `regions` in which each word wins.
    The methods take each vector as a table of one column.
    """

    def __init__(self, scene: BlockScene, *, with_mlp: bool = True):
        self.view = view = GuessView(scene.block, scene.tables, with_mlp=with_mlp)
        self.plane = plane = fig.Plane(reach=[view.stops, view.words])
        self.points = [
            [fig.Part(self._reserve_the_stops, plane), *word_point(plane, view.words, row)]
            for row in range(view.words.rows.length)
        ]
        self.regions = shaded_regions(plane, view.words)
        self.words: fig.Shown = [self.regions, self.points]

    def _reserve_the_stops(self, drawn: Plane) -> None:
        """Keep the words' names off the first head's push, and off the stream wherever it rests."""
        for stop in self.view.rests:
            drawn.reserve(shapes.dashed([drawn.origin, drawn.at(stop)], "focus"))
        keep_off(drawn, *self.view.stops.values[:2])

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

    def earlier_stream(self, vector: Table) -> fig.Part:
        """A thin arrow for the stream before an edit, so that the edit has somewhere to start."""
        return self.plane.vector(self.view.flat(vector), 0, Stroke.THIN, role="focus")

    def edit(
        self, start: Table, change: Table, name: Content = "", *, along: float = 0.5
    ) -> list[fig.Part]:
        """An arrow in the change's colour, from the tip of the vector that it is added to.

        Its name stands beside it, a share of the way `along`.
        """
        tail, step = self.view.flat(start), self.view.flat(change)

        def named(drawn: Plane) -> Drawable:
            one, run = tail.values[0], step.values[0]
            keep_off(drawn, one, one + run)
            return drawn.label(one + along * run, name, role=change.role, size=48)

        return [self.plane.vector(step, tail=tail), fig.Part(named, self.plane, is_label=True)]

    def kept_clear(self, one: Table, other: Table) -> fig.Part:
        """Draw nothing, but keep labels off the way between the tips of two vectors."""
        ends = [self.view.flat(it).values[0] for it in (one, other)]
        return self.plane.part(lambda drawn: keep_off(drawn, *ends))

    def landing(self, vector: Table) -> fig.Part:
        """A dot at a vector's tip, in the colour of the word that wins there."""
        role = ROLES[self.view.winner(vector)]
        return self.plane.point(self.view.flat(vector), 0, 11, role=role)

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
            fig.Chance(_in_colour(guess, ROLES[n]), row, size=DIAL, role=ROLES[n])
            for n, row in enumerate(dict.fromkeys(rows))
        )
        picture = fig.Row(self.plane, fig.Column(dials), gap=Gap.NORMAL)
        return [picture, self.words, self.stream(vector)]


def _in_colour(guess: Table, role: str) -> Table:
    labels = [rich(it, role=role) for it in guess.rows.labels]
    return guess.but(rows=replace(guess.rows, labels=labels))


def word_point(plane: fig.Plane, words: Table, row: int, name_role: str = "") -> list[fig.Part]:
    """A word's glowing point, and its name on the side towards the middle of its region."""
    point, region = words.values[row], regions_of(words.values).get(row)
    side = np.cos(np.mean(region)) if region else 0
    lean = LEAN * side * np.linalg.norm(words.values, axis=1).min(), 0

    def named(drawn: Plane) -> Drawable:
        name, own = words.rows.label(row), colour(name_role or ROLES[row])
        paint = own + (colour("ink") - own) / 4  # so that it stands out from its region's shade
        x, y, _ = drawn.at(point + lean)
        place = point + lean if drawn.box.holds(Box.at(x, y, 0, 0)) else point
        return drawn.label(place, name, role=paint, size=Size.HUGE, bold=True)

    return [
        plane.point(words, row, 16, role=ROLES[row], glows=True).then(_over_regions),
        fig.Part(named, plane, is_label=True),
    ]


def shaded_regions(plane: fig.Plane, words: Table) -> list[fig.Shown]:
    """Where each word wins, in a shade that deepens away from the borders.

    The shades take the place of the plane's grid and axes.
    """
    regions = regions_of(words.values)

    def draw(row: int, drawn: Plane) -> Drawable:
        (start, stop), shades = regions[row], []
        deepest = 0.23 if THEME.get().is_dark else 0.12
        for depth in np.arange(SHADES) / SHADES:
            margin = depth * min((stop - start) / 2, np.pi / 4)
            outline = shapes.polygon_points(_sector(drawn, start + margin, stop - margin))
            shade = shapes.Shape(outline, fill=tint(ROLES[row], deepest * (0.35 + 0.65 * depth)))
            shades.append(tag(shade, z_index=OVER_GRID + depth / 10))
        border = shapes.curve(_sector(drawn, start, stop)[:2], "muted", Stroke.THIN)
        drawn.reserve(border)
        return keyed([shades, border if len(regions) > 1 else None], "region", row)

    return [fig.Later(plane), *(plane.part(partial(draw, row)) for row in regions)]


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
