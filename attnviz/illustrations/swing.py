"""A query and two keys of a trained head, as they move when one word is swapped for another."""

from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Plane,
    Size,
    Stroke,
    Table,
    Text,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Covers, Takes, claim
from attnviz.stage.palette import tint
from attnviz.tables.pronoun import SwapTables

FULL_HALO = 100 * PX  # the radius of the halo of a key that has all the weight


@dataclass(frozen=True)
class Swing:
    """The parts that show a query and two keys moving on a plane when a word is swapped.

    Each method takes how far the `query` and the `keys` have moved, from 0 (old) to 1 (new).
    """

    t: SwapTables
    plane: fig.Plane
    roles: list[str]  # of the two words whose keys these are

    def arrows(self, query: float, keys: float) -> fig.Part:
        """The query, with the angle that it has swept, and the keys.

        Each key's tip has a disc whose area is its weight.
        """
        q, k = self.t.at(query, keys)
        weights, old = self.t.weights(query, keys), self.t.queries[0]

        def draw(drawn: Plane) -> Drawable:
            ways = np.linspace(0, query, 12)
            rim = [drawn.origin, *(drawn.at(self.t.at(way, keys)[0].values[0]) for way in ways)]
            swept = shapes.Shape(
                shapes.polygon_points(rim), fill="query", opacity=0.13, layer=shapes.Layer.CELL
            )
            marks: list[Drawable] = [swept, drawn.arrow(old.values[0], tint("query", 0.45), 4)]
            for row, role in enumerate(self.roles):
                x, y, _ = drawn.at(k.values[row])
                side = 2 * FULL_HALO * np.sqrt(weights.values[row, 0])
                outline = shapes.rounded_points(Box.at(x, y, side, side), side)
                halo = shapes.Shape(outline, fill=role, opacity=0.3, layer=shapes.Layer.CELL)
                marks.append(claim(halo, Covers(weights, row, FULL_HALO)))
                marks.append(drawn.arrow(k.values[row], "key", Stroke.HEAVY))
            return [marks, drawn.arrow(q.values[0], "query", Stroke.HEAVY)]

        return self.plane.part(draw)

    def names(self, query: float, keys: float, names: list[Content]) -> fig.Part:
        """The names of the two keys, the query and the old query, each on one side of its arrow."""
        q, k = (it.values for it in self.t.at(query, keys))
        (x, y), (other_x, other_y) = self.t.keys[0].values
        turn = 1 if x * other_y >= y * other_x else -1

        def draw(drawn: Plane) -> Drawable:
            def beside(n: int, spot: Array, way: Array, role: str) -> Drawable:
                text = Text(names[n], size=48, role=role, width=drawn.box.width / 4)
                half, way = np.array([text.advance / 2, 28 * PX]), way / (np.hypot(*way) or 1)
                place = drawn.at(spot)[:2] + way * (np.abs(way) @ half + 22 * PX)
                room = drawn.box.inset(*half)
                return keyed(text.put(*np.clip(place, room[:2], room[2:])), "name of arrow", n)

            right = np.array([1, 0])
            return [
                beside(0, 0.75 * k[0], turn * k[0, ::-1] * (1, -1), "key"),
                beside(1, 0.6 * k[1], turn * k[1, ::-1] * (-1, 1), "key"),
                beside(2, q[0], right, "query"),
                beside(3, self.t.queries[0].values[0], right, "query")
                if query == 1 and self.t.query_turns
                else None,
            ]

        return self.plane.part(draw)

    def reaches(self, query: float, keys: float) -> fig.Part:
        """Each key's projection on the query: a dashed line to the query's line, and a dot."""
        tips, feet = self.t.at(query, keys)[1].values, self.t.feet(query, keys)

        def draw(drawn: Plane) -> Drawable:
            return [
                [shapes.dashed([tip, foot], role), shapes.disc(foot, role, 14)]
                for tip, foot, role in zip(
                    map(drawn.at, tips), map(drawn.at, feet), self.roles, strict=True
                )
            ]

        return fig.Part(draw, self.plane, reach=feet)


@dataclass(frozen=True, eq=False)
class Contest(fig.Figure[Drawable]):
    """All of the attention as a bar, which two words fill from its two ends."""

    weights: Table
    roles: list[str]
    names: list[Content]
    note: Content

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=100 * PX)

    def draw(self, box: Box) -> Drawable:
        texts, track = box.shrunk_to(height=100 * PX).rows(5, 2, gap=6 * PX)
        left, middle, right = texts.columns(1, 1, 1)
        one, other = self.weights.values[:, 0] * track.width
        bars = track._replace(right=track.left + one), track._replace(left=track.right - other)
        return [
            shapes.tile(track, tint("rule", 0.7)),
            [
                claim(
                    shapes.tile(bar, role, shapes.Layer.LINE), Takes(self.weights, n, box.width, 0)
                )
                for n, (bar, role) in enumerate(zip(bars, self.roles, strict=True))
            ],
            write(left, self.names[0], size=52, role=self.roles[0], align="left"),
            write(middle, self.note, size=Size.LARGE),
            write(right, self.names[1], size=52, role=self.roles[1], align="right"),
        ]
