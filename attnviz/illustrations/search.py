"""One word's query among the keys of a sentence, on a plane that has room for it to turn."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Plane, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.tables.purpose import PurposeTables

QUERY, KEY = 26, 10  # pixels: the query is so wide that it still shows under a key that equals it
SHADOW, BESIDE = 12, 48  # pixels: a shadow's width, and its distance from the query's line
BEHIND = -0.16  # how much of the plane lies behind the origin, as a share of the query's length


class Search:
    """The followed word's query, turned by an amount from 0 to 1, and the keys that it meets.

    The plane holds the keys that get some attention. A `small` one has no names on its axes.
    """

    def __init__(
        self, t: PurposeTables, label: Callable[..., Content], *, small: bool = False
    ) -> None:
        self.t, self._label, self._is_small = t, label, small
        title = label("plane", wide=t.d_k.length > 2, width=t.d_k.length)
        reach = [t.sweep, t.sweep * BEHIND, t.k.take(t.heard)]
        self.plane = fig.Plane(() if small else t.d_k.labels, title=title, reach=reach)

    def query(self, turn: float = 0) -> fig.Part:
        return fig.named(self.plane.vector(self.t.queries(turn), self.t.follow, QUERY), "query")

    def question(self, turn: float = 0) -> fig.Part:
        """What the query asks, in words. Before it turns on a large plane, it is named as well."""
        t, queries = self.t, self.t.queries(turn)
        asks = self._label("question", **t.direction(queries, t.follow))
        if turn:
            return self.plane.name_along(self.query(turn), asks, size=52, role="query")
        return self.plane.name(queries, t.follow, self._label("query_of"), size=56, note=asks)

    def name_of_query(self) -> fig.Part:
        return self.plane.name_along(self.query(), self._label("query_of"), size=44, role="query")

    def key(self, word: int) -> fig.Part:
        """It lies over the query, with a rim that keeps the two apart."""

        def rimmed(arrow: shapes.Shape) -> Drawable:
            rim = shapes.Shape(arrow.points, stroke="background", width=7)
            tag(rim.set_z_index(shapes.Layer.LINE + 0.25), entrance=growing(arrow.points[0]))
            return keyed([rim, arrow.set_z_index(shapes.Layer.LINE + 0.5)], "key", word)

        return self.plane.vector(self.t.k, word, KEY).then(rimmed)

    def name_of_key(self, word: int) -> fig.Part:
        t, name = self.t, self._label("key_of", of=self.t.called(word))
        if self._is_small:
            return self.plane.name(t.k, word, name, size=44)
        answer = self._label("answer", **t.direction(t.k, word))
        return self.plane.name(t.k, word, name, size=56, note=answer)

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

    def _shadow(self, turn: float, word: int, foot: Array, plane: Plane) -> Drawable:
        t, role = self.t, self.t.roles.get(word, "focus")
        query, halfway = (t.queries(it).values[t.follow] for it in (turn, 0.5))
        side = np.sign(_to_the_left(halfway)[:2] @ t.k.values[word]) or 1
        aside = side * BESIDE * PX * _to_the_left(query)
        start, end, tip = plane.origin + aside, plane.at(foot) + aside, plane.at(t.k.values[word])
        bar, drop = shapes.curve([start, end], role, SHADOW), shapes.dashed([tip, end], role)
        plane.reserve(bar, drop)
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


def _to_the_left(vector: Array) -> Array:
    """The unit vector at right angles to a vector of two numbers, on its left."""
    return np.array([-vector[1], vector[0], 0]) / np.linalg.norm(vector)
