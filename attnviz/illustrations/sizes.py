"""Pictures of why a stream's size matters: how it grows, sways a head, and is normalised."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.vectors import largest, small_bars
from attnviz.notation.axes import shown
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Plane,
    Size,
    Stroke,
    Table,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Rises, claim
from attnviz.stage.figures import Figure
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.norm import SizedReading

MOST_WORDS = 7
LABEL = 70 * PX  # the height of a line of words


@dataclass(frozen=True, eq=False)
class Growth(Figure[Drawable]):
    """A stream whose vector grows as each block, drawn as a plus sign, adds to it.

    Only the first `reached` vectors are drawn. `names` are for the first vector, the plus signs and
    the last vector.
    """

    vectors: Sequence[Table]
    reached: int
    names: tuple[Content, Content, Content]

    def draw(self, box: Box) -> Drawable:
        body, foot = box.rows(box.height - LABEL, LABEL, gap=Gap.TIGHT)
        # The stream runs at the height that leaves just enough room on each side of it.
        low = max(0, *(-float(it.values.min()) for it in self.vectors))
        high = max(0, *(float(it.values.max()) for it in self.vectors))
        scale = (body.height - LABEL) / (low + high or 1)
        y = body.y + (low - high) / 2 * scale
        body = Box.at(body.x, y, body.width, 2 * scale * max(low, high))
        places = body.columns(*([2.4, 1] * len(self.vectors))[:-1], gap=Gap.TIGHT)
        reach, (first, added, last) = largest(*self.vectors), foot.columns(1, 1.2, 1)
        vectors = InTurn(
            small_bars(place, vector, reach, "focus")
            for place, vector in zip(places[::2], self.vectors[: self.reached], strict=False)
        )
        if self.reached == len(self.vectors):
            vectors.append(write(last, self.names[2], size=Size.LARGE, align="right"))
        return [
            shapes.curve([(body.left, body.y), (body.right, body.y)], "focus", Stroke.THIN),
            [_plus(Box.at(place.x, y, place.width, place.width)) for place in places[1::2]],
            write(first, self.names[0], size=Size.LARGE, align="left"),
            write(added, self.names[1], size=Size.LARGE, role="attended"),
            vectors,
        ]


def unit_circle(plane: fig.Plane) -> fig.Part:
    def draw(drawn: Plane) -> Drawable:
        (left, bottom, _), (right, top, _) = (drawn.at(np.array([it, it])) for it in (-1, 1))
        rim = shapes.rounded_points(Box(left, bottom, right, top), right - left)
        disc = shapes.Shape(rim, fill="weight", opacity=0.12, layer=shapes.Layer.CELL)
        line = shapes.Shape(rim, stroke="weight", width=Stroke.NORMAL)
        drawn.reserve(line)
        return keyed([disc, line], "circle")

    return fig.Part(draw, plane, reach=[(-1, -1), (1, 1)])


def spokes(plane: fig.Plane, arrows: Table) -> list[fig.Shown]:
    """An arrow and a name for each word. The followed word's name has first choice of a place."""
    rows = sorted(shown(arrows.rows.slots(MOST_WORDS)), key=lambda i: i != arrows.rows.followed)
    roles = {i: "focus" if i == arrows.rows.followed else "ink" for i in rows}
    return [
        [fig.named(plane.vector(arrows, i, role=roles[i]), "spoke", i) for i in rows],
        [plane.name(arrows, i, size=52, role=roles[i]) for i in rows],
    ]


def _plus(box: Box) -> Drawable:
    ring = shapes.rounded_points(box, box.width)
    return [
        shapes.Shape(ring, fill="background", stroke="attended", width=4, layer=shapes.Layer.MARK),
        write(box, "+", size=Size.LARGE, role="attended"),
    ]


@dataclass(frozen=True, eq=False)
class Weighing(Figure[Drawable]):
    """A row of words, each with its vector below and a bar for its attention weight above.

    If the head is not given the raw vectors, those are drawn in outline behind the ones that it is
    given. `names` are for the weights and for the vectors.
    """

    reading: SizedReading
    reach: float
    names: tuple[Content, Content]

    def draw(self, box: Box) -> Drawable:
        _, raw, given, weights = self.reading
        margin, body = box.columns(1, 3.05, gap=Gap.NORMAL)
        shares = (3.1, 0.8, 3)
        over, _, under = margin.rows(*shares, gap=0)
        drawn: list[Drawable] = [
            write(over, self.names[0], size=Size.LARGE, lines=3, align="left"),
            write(under, self.names[1], size=Size.LARGE, lines=3, align="left"),
        ]
        slots = weights.rows.slots(MOST_WORDS)
        places = body.columns(*[1] * len(slots), gap=Gap.NORMAL)
        drawn += [
            ellipsis(at, Size.LARGE) for at, i in zip(places, slots, strict=True) if i is None
        ]
        for i in shown(slots):
            top, middle, foot = places[slots.index(i)].rows(*shares, gap=0)
            role = "focus" if i == weights.rows.followed else "ink"
            foot = foot.shrunk_to(width=170 * PX)
            was = small_bars(foot, raw.across(i), self.reach, "muted", hollow=True)
            drawn += [
                keyed(self._weight(top, i), "weight of", i),
                write(middle, weights.rows.name(i), size=56, role=role),
                keyed(small_bars(foot, given.across(i), self.reach, role), "vector of", i),
                None if given is raw else was,
            ]
        return drawn

    def _weight(self, box: Box, i: int) -> Drawable:
        weights, scale = self.reading.weights, box.height - LABEL
        axis = shapes.line((box.left, box.bottom), (box.right, box.bottom), "faint")
        top = box.bottom + weights.values[i, 0] * scale
        bar = shapes.tile(box.shrunk_to(width=170 * PX)._replace(top=top), "weight")
        number = arithmetic.per_cent(weights.figure(i)), "%"
        return [
            axis,
            claim(bar, Rises(weights, i, axis, scale)),
            write(box._replace(bottom=top, top=top + LABEL), number, size=48, role="weight"),
        ]
