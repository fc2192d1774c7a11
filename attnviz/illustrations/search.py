"""One word's query among the keys of a sentence, on a plane that has room for it to turn."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Plane, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint
from attnviz.tables.purpose import PurposeTables

QUERY, KEY, SHADOW = 9, 9, 26  # their widths, in pixels
ASIDE = 30 * PX  # how far the query stands off from a key that would hide it
FADES = np.linspace(0, 1, 13)  # the steps in which a key fades as it leaves the plane
NAME_SIZES = {"whole": 46, "close": 84}  # of the query's name, in each view
BEHIND = -0.28  # how much of the plane lies behind the origin, as a share of the query's length


class Search:
    """The followed word's query, turned by an amount from 0 to 1, and the keys that it meets.

    The "whole" view holds the keys that get some attention, and the "close" one only the query.
    """

    def __init__(
        self,
        t: PurposeTables,
        label: Callable[..., Content],
        view: Literal["whole", "close"] = "whole",
    ) -> None:
        self.t, self._label, self._view = t, label, view
        title = label("plane", wide=t.d_k.length > 2, width=t.d_k.length)
        query, reach = t.q.take(t.follow), [t.sweep, t.sweep * BEHIND, t.k.take(t.heard)]
        if view == "close":
            reach = [query * 1.25, query * BEHIND]
        self.plane = fig.Plane(t.d_k.labels, title=title, reach=reach)

    def query(self, turn: float = 0) -> fig.Part:
        """An arrow on a faint ray. Where it would lie on a key, it stands a little to one side."""
        t, queries = self.t, self.t.queries(turn).flat
        query = queries.values[t.follow]

        def draw(plane: Plane) -> Drawable:
            run, ray, aside = plane.at(query) - plane.origin, None, np.zeros(2)
            if (length := np.linalg.norm(run)) > PX:
                end = plane.origin + run / _overshoot(plane, run)
                ray = shapes.segments([plane.origin], [end], tint("query", 0.5), 3)
                aside = self._aside(plane, run) * np.linalg.norm(query) / length
            width = QUERY * (1.5 if self._view == "close" else 1)
            arrow = plane.vector(queries, t.follow, width, tail=aside)
            return [
                keyed(ray, "ray"),
                keyed(arrow.set_z_index(shapes.Layer.MARK), "query"),
            ]

        return fig.Part(draw, self.plane, reach=[np.zeros(2), query])

    def name_of_query(self) -> fig.Part:
        """The query's name, with what it asks written underneath."""
        return self._beside_query(0, self._label("query_of"), NAME_SIZES[self._view], self._asks(0))

    def new_question(self) -> fig.Part:
        """What the query asks once it has turned. Give it to `show` before `room_to_turn`."""
        return self._beside_query(1, self._asks(1), NAME_SIZES[self._view])

    def _beside_query(
        self, turn: float, name: Content, size: float, note: Content = ""
    ) -> fig.Part:
        """A label on the side of the query that it sweeps through, where it stands off a key."""
        query, halfway = (self.t.queries(it).flat.values[self.t.follow] for it in (turn, 0.5))
        left = np.array([-query[1], query[0]])

        def draw(plane: Plane) -> Drawable:
            share = 1.3 * size * PX / (np.linalg.norm(plane.at(query) - plane.origin) or 1)
            beside = (0.3 + 0.4 * turn) * query + share * left * (np.sign(left @ halfway) or 1)
            label = plane.label(beside, name, size=size, role="query", note=note)
            if label:  # so that a key's name is not read as the rest of this one
                plane.keep_clear(Box.around(label).inset(-40 * PX, 0))
            return label

        return fig.Part(draw, self.plane, is_label=True)

    def room_to_turn(self) -> fig.Part:
        """Keep later labels out of the region that the query sweeps, and off the axes."""

        def reserve(plane: Plane) -> None:
            tips = [plane.at(it) for it in self.t.sweep.flat.values]
            plane.reserve([shapes.line(plane.origin, tip) for tip in tips])
            keep_off_the_axes(plane)

        return fig.Part(reserve, self.plane, is_label=True)

    def key(self, word: int) -> fig.Part:
        arrow = self.plane.vector(self.t.k, word, KEY, role=self.t.roles.get(word, "focus"))
        return arrow.then(lambda it: it.set_z_index(shapes.Layer.LINE + 0.5))

    def name_of_key(self, word: int) -> fig.Part:
        t, name = self.t, self._label("key_of", of=self.t.called(word))
        answer = self._label("answer", **t.direction(t.k, word))
        return self.plane.name(t.k, word, name, size=52, note=answer)

    def other_keys(self) -> fig.Part:
        """The keys of all but the rivals. One that is too long has no head, and fades away."""

        def draw(plane: Plane) -> Drawable:
            origin, runs = plane.origin, self._other_runs(plane)
            fitting = (it for it in runs if _overshoot(plane, it) <= 1)
            marks = [shapes.arrow(origin, origin + it, tint("key", 0.7), 4) for it in fitting]
            cut = [it / over for it in runs if (over := _overshoot(plane, it)) > 1]
            for near, far in pairwise(FADES if cut else ()):
                starts, ends = ([origin + share * it for it in cut] for share in (near, far))
                marks.append(shapes.segments(starts, ends, tint("key", 0.8 * (1 - near**2)), 4))
            plane.reserve(marks)
            return marks

        return self.plane.part(draw)

    def name_of_other_keys(self) -> fig.Part:
        """One name for them all, if none of them gets any attention."""

        def draw(plane: Plane) -> Drawable:
            runs = [it / max(1, _overshoot(plane, it)) for it in self._other_runs(plane)]
            if not runs or not self.t.only_rivals_are_heard:
                return None
            unit = (plane.at((1, 1)) - plane.origin)[:2]
            middle = max(runs, key=lambda run: abs(run[0]))[:2] * (0.5, 0)
            name, note = self._label("other_keys"), self._label("far_off")
            return plane.label(middle / unit, name, size=48, role="key", note=note)

        return fig.Part(draw, self.plane, is_label=True)

    def shadows(self, turn: float = 0) -> list[fig.Part]:
        """For each rival, a band on the query's ray, as long as its key reaches along it."""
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
        start, end, tip = plane.origin, plane.at(foot), plane.at(t.k.values[word])
        aside = side * SHADOW * PX * _to_the_left(query)
        band, light = (
            shapes.Shape(shapes.polygon_points(corners), fill=role, opacity=opacity)
            for corners, opacity in (
                ([start, end, end + aside, start + aside], 0.55),
                ([start, end, tip], 0.1),
            )
        )
        drop = shapes.dashed([tip, end], role)
        plane.reserve(band, drop)
        return [light, band, drop]

    def _aside(self, plane: Plane, run: Array) -> Array:
        """How far to shift the query, so as to keep it clear of a rival's key on the same line."""
        left = _to_the_left(run[:2])
        keys = (plane.at(it) - plane.origin for it in self.t.k.flat.values[self.t.rivals])
        gaps = [abs(float(left @ key)) for key in keys if key @ run > 0]
        if not gaps or self._view == "close":
            return np.zeros(2)
        inwards = np.sign(left[:2] @ self.t.queries(0.5).flat.values[self.t.follow]) or 1
        return np.asarray(inwards * left[:2] * max(0, ASIDE - min(gaps) / 3))

    def _other_runs(self, plane: Plane) -> list[Array]:
        """The keys of all but the rivals, in the stage's units."""
        keys = (key for i, key in enumerate(self.t.k.flat.values) if i not in self.t.rivals)
        return [plane.at(key) - plane.origin for key in keys if key.any()]


def _overshoot(plane: Plane, run: Array) -> float:
    """How many times as long an arrow from the origin is as the room that it has."""
    room = plane.box.inset(8 * PX)
    edges = np.where(run[:2] > 0, (room.right, room.top), (room.left, room.bottom))
    return float(np.abs(run[:2] / (edges - plane.origin[:2])).max())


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
