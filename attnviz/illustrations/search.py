"""One word's query among the keys of a sentence, on a plane that has room for it to turn."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Plane, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.tables.purpose import PurposeTables

QUERY, KEY = 38, 11  # pixels: the query is a wide outline, so a key that equals it fits inside
SHADOW, BESIDE = 12, 66  # pixels: a shadow's width, and its distance from the query's line
NAME_SIZES = {"small": 44, "whole": 46, "close": 84}  # of the query's name, in each view
BEHIND = -0.16  # how much of the plane lies behind the origin, as a share of the query's length


class Search:
    """The followed word's query, turned by an amount from 0 to 1, and the keys that it meets.

    The "whole" view holds the keys that get some attention. So does the "small" one, which has no
    names on its axes. The "close" one holds only the query.
    """

    def __init__(
        self,
        t: PurposeTables,
        label: Callable[..., Content],
        view: Literal["whole", "small", "close"] = "whole",
    ) -> None:
        self.t, self._label, self._view = t, label, view
        title = label("plane", wide=t.d_k.length > 2, width=t.d_k.length)
        query, reach = t.q.take(t.follow), [t.sweep, t.sweep * BEHIND, t.k.take(t.heard)]
        if view == "close":
            reach = [query * 1.25, query * BEHIND]
        self.plane = fig.Plane(() if view == "small" else t.d_k.labels, title=title, reach=reach)

    def query(self, turn: float = 0) -> fig.Part:
        def outlined(arrow: shapes.Shape) -> Drawable:
            arrow.paint(tint("query", 0.45))
            edge = shapes.Shape(arrow.points, stroke="query", width=4)
            return keyed([arrow, tag(edge, entrance=growing(arrow.points[0]))], "query")

        return self.plane.vector(self.t.queries(turn), self.t.follow, QUERY).then(outlined)

    def name_of_query(self) -> fig.Part:
        """On a large plane, what the query asks is written under its name."""
        name, asks = self._label("query_of"), "" if self._view == "small" else self._asks(0)
        size, query = NAME_SIZES[self._view], self.t.q.flat.values[self.t.follow]

        def draw(plane: Plane) -> Drawable:
            along = (plane.at(query) - plane.origin)[:2]
            share = QUERY * 1.5 * PX / (np.linalg.norm(along) or 1)
            beside = 0.16 * query + share * np.array([-query[1], query[0]])
            label = plane.label(beside, name, size=size, role="query", note=asks)
            if label:  # so that a key's name is not read as the rest of this one
                plane.keep_clear(Box.around(label).inset(-40 * PX, 0))
            return label

        return fig.Part(draw, self.plane, is_label=True)

    def new_question(self) -> fig.Part:
        """What the query asks once it has turned."""
        return self.plane.name_along(self.query(1), self._asks(1), size=48, role="query")

    def room_to_turn(self) -> fig.Part:
        """Keep later labels out of the region that the query sweeps, and off the axes."""

        def reserve(plane: Plane) -> None:
            tips = [plane.at(it) for it in self.t.sweep.flat.values]
            plane.reserve([shapes.line(plane.origin, tip) for tip in tips])
            keep_off_the_axes(plane)

        return fig.Part(reserve, self.plane, is_label=True)

    def key(self, word: int) -> fig.Part:
        arrow = self.plane.vector(self.t.k, word, KEY)
        return arrow.then(lambda it: it.set_z_index(shapes.Layer.LINE + 0.5))

    def name_of_key(self, word: int) -> fig.Part:
        t, name = self.t, self._label("key_of", of=self.t.called(word))
        if self._view == "small":
            return self.plane.name(t.k, word, name, size=44)
        answer = self._label("answer", **t.direction(t.k, word))
        return self.plane.name(t.k, word, name, size=52, note=answer)

    def other_keys(self) -> fig.Part:
        """The keys of all but the rivals, as thin arrows. A long one is cut at the plane's edge."""

        def draw(plane: Plane) -> Drawable:
            arrows = [
                shapes.arrow(plane.origin, tip, tint("key", 0.6), 4) for tip in self._tips(plane)
            ]
            plane.reserve(arrows)
            return arrows

        return self.plane.part(draw)

    def name_of_other_keys(self) -> fig.Part:
        """One name for them all, if none of them gets any attention."""

        def draw(plane: Plane) -> Drawable:
            tips = self._tips(plane)
            if not tips or not self.t.only_rivals_are_heard:
                return None
            origin, unit = plane.origin[:2], (plane.at((1, 1)) - plane.origin)[:2]
            farthest = max(tips, key=lambda tip: abs(tip[0] - origin[0]))
            name = self._label("other_keys")
            return plane.label((farthest[:2] - origin) / unit, name, size=40, role="key")

        return fig.Part(draw, self.plane, is_label=True)

    def shadows(self, turn: float = 0) -> list[fig.Part]:
        """For each rival, a bar beside the query's line, as long as its key reaches along it."""
        reaches = self.t.reaches(turn)
        if reaches is None:
            return []
        feet = {i: reaches.values[i] for i in self.t.rivals}
        return [
            fig.Part(partial(self._shadow, turn, i, foot), self.plane, reach=foot)
            for i, foot in feet.items()
        ]

    def _asks(self, turn: float) -> Content:
        return self._label("question", **self.t.direction(self.t.queries(turn), self.t.follow))

    def _shadow(self, turn: float, word: int, foot: Array, plane: Plane) -> Drawable:
        t, role = self.t, self.t.roles.get(word, "focus")
        query, halfway = (t.queries(it).values[t.follow] for it in (turn, 0.5))
        side = np.sign(_to_the_left(halfway)[:2] @ t.k.values[word]) or 1
        length = float(np.linalg.norm(plane.at(foot) - plane.origin))
        aside = side * min(BESIDE * PX, length) * _to_the_left(query)  # none for a mere dot
        start, end, tip = plane.origin + aside, plane.at(foot) + aside, plane.at(t.k.values[word])
        bar, drop = shapes.curve([start, end], role, SHADOW), shapes.dashed([tip, end], role)
        plane.reserve(bar, drop, shapes.line(start + aside / 3, end + aside / 3))
        plane.keep_clear(Box.around(dot := shapes.disc(end, role, SHADOW)))
        return [drop, bar, dot]

    def _tips(self, plane: Plane) -> list[Array]:
        t, room, origin = self.t, plane.box.inset(8 * PX), plane.origin
        keys = (t.k.flat.values[i] for i in range(t.words.length) if i not in t.rivals)
        tips = []
        for run in (plane.at(key) - origin for key in keys if key.any()):
            edges = np.where(run[:2] > 0, (room.right, room.top), (room.left, room.bottom))
            overshoot = np.abs(run[:2] / (edges - origin[:2])).max()
            tips.append(origin + run / max(1, overshoot))
        return tips


def keep_off_the_axes(plane: Plane) -> None:
    """Keep later labels from lying across an axis."""
    box, (x, y, _) = plane.box, plane.origin
    plane.reserve(
        shapes.line((box.left, y), (box.right, y)), shapes.line((x, box.bottom), (x, box.top))
    )


def _to_the_left(vector: Array) -> Array:
    """The unit vector at right angles to a vector of two numbers, on its left."""
    x, y = vector / np.linalg.norm(vector)
    return np.array([-y, x, 0])
