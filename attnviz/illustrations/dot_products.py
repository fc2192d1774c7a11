"""Pictures of dot products: a query with its keys, a key's shadow, and a grid of many scores."""

from dataclasses import dataclass

import numpy as np

from attnviz.notation.numbers import Notation
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    Grid,
    Plane,
    Rich,
    Size,
    Table,
    Text,
    rich,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import InTurn
from attnviz.stage.palette import tint
from attnviz.tables.scores import aside


def query_and_keys(plane: fig.Plane, q: Table, k: Table) -> fig.Shown:
    """The arrows are named, so that the story's own turn into the example's simpler ones.

    A query that would lie on a key stands a little to the side where its name is.
    """
    keys = [
        fig.named(plane.vector(k, j, role=k.rows.colour(j) or ""), "example key", j)
        for j in range(k.rows.length)
    ]
    return [fig.named(plane.vector(q, 0, tail=aside(q, k)), "example query"), keys]


def dotted(query: Content, key: Content) -> Rich:
    return rich(query, " · ", key, "  =  ")


def shadow(plane: fig.Plane, key: Table) -> fig.Part:
    """How far a key reaches along the query, which lies on the level axis."""

    def draw(drawn: Plane) -> Drawable:
        tip, foot = drawn.at(key.values[0]), drawn.at(key.values[0] * (1, 0))
        under = np.array([0, -24 * PX, 0])
        return [
            shapes.dashed([tip, foot + under]),
            shapes.line(drawn.origin + under, foot + under, "ink", 8),
        ]

    return plane.part(draw)


def ruler(plane: fig.Plane, query: Table) -> fig.Part:
    """The whole numbers under the level axis, as far each way as the query is long."""
    length = round(query.values[0, 0])

    def draw(drawn: Plane) -> Drawable:
        spots = {unit: drawn.at((unit, 0)) for unit in range(-length, length + 1)}
        return [
            Text(Notation(0)(unit), size=38).put(x - 20 * PX * (unit == 0), y - 62 * PX)
            for unit, (x, y, _) in spots.items()
        ]

    return plane.part(draw)


def named_key(plane: fig.Plane, keys: Table, row: int, name: Content) -> fig.Shown:
    """A key whose name keeps one place beside its tip, and so moves smoothly as the key grows."""

    def draw(drawn: Plane) -> Drawable:
        x, y, _ = drawn.at(keys.values[row])
        label = Text(name, size=Size.LARGE, width=drawn.box.width / 4)
        if keys.values[row, 0]:
            return label.put(x, y + Gap.NORMAL)
        return label.put(x - Gap.NORMAL, y, "right")  # above it is the name of the axis

    return [plane.vector(keys, row), plane.part(draw)]


def in_corner(plane: fig.Plane, content: Content) -> fig.Part:
    """Text at the top left of a plane. It starts at one spot, however long it is."""

    def draw(drawn: Plane) -> Drawable:
        text = Text(content, size=54, width=drawn.box.width * 0.4)
        return text.put(drawn.box.left + Gap.NORMAL, drawn.box.top - Gap.WIDE, "left")

    return plane.part(draw)


def links(
    q: Grid, k: Grid, queries: range | list[int], role: shapes.Paint, width: float
) -> Drawable:
    """A line from each of some rows of Q to every row of K."""
    left, right = q.box.right + Gap.NORMAL, Box.around(k).left - Gap.NORMAL
    return InTurn(
        [shapes.curve([(left, q.row_y(i)), (right, k.row_y(j))], role, width) for j in k.rows]
        for i in q.rows
        if i in queries
    )


@dataclass(frozen=True, eq=False)
class Cells(fig.Figure[Drawable]):
    """A square with a cell for each pair of so many `words`. The first few are lit and named."""

    words: float
    lit: int
    name: Content

    def draw(self, box: Box) -> Drawable:
        heading, box = box.rows(1, 12, gap=0)
        side = min(box.width, box.height) - Gap.TIGHT - 20 * PX
        left, bottom, right, top = box = box.shrunk_to(side, side)
        pitch = side / self.words
        ours = Box(left, top - pitch * self.lit, left + pitch * self.lit, top)
        middles = pitch * (np.indices((self.lit, self.lit)).reshape(2, -1).T + 0.5)
        parts = [
            shapes.tile(box, "panel", shapes.Layer.PANEL, 0),
            shapes.many_dots(middles * (1, -1) + (left, top), "focus", 0.4 * pitch / PX),
        ]
        parts.append(shapes.outline(ours.inset(-10 * PX)))
        for every, width in ((1, 1.5), (10, 1.5), (100, 2)):
            if pitch * every >= 5 * PX:  # finer lines than these would only shimmer
                steps = np.arange(0, side + PX / 10, pitch * every)
                starts = [(left + it, top) for it in steps] + [(left, top - it) for it in steps]
                ends = [(left + it, bottom) for it in steps] + [(right, top - it) for it in steps]
                parts.append(shapes.segments(starts, ends, tint("weight", 0.5), width))
        name = Text(self.name, size=Size.LARGE, role="focus", width=side)
        return [parts, name.put(left - 10 * PX, top + heading.height / 2 + Gap.TIGHT, "left")]
