"""A round dial under a few words of a sentence, in which a query is held against a word's key."""

from collections.abc import Callable, Iterator

import numpy as np

from attnviz.core import Array
from attnviz.stage import PX, Box, Content, Drawable, Text, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint
from attnviz.tables.purpose import PurposeTables

RADIUS, STEM = 92 * PX, 22 * PX  # of a dial, and of the line that joins it to its word
BESIDE = 245 * PX  # the room for text: on the right of the query's dial, and on the left of a key's
LONGEST = 0.9  # the share of the radius that the longest arrow takes
ASIDE = 11 * PX  # a query and a key that would hide each other each stand this far off centre


class MatchDials:
    """One dial for the followed word's query, and one for the key of each of its rivals.

    Give `show` the `space` under the `sentence`. A `turn` from 0 to 1 turns the query.
    """

    def __init__(self, t: PurposeTables, label: Callable[..., Content]) -> None:
        self.t, self._label = t, label
        self.space = fig.Space(height=2 * RADIUS + STEM)
        self._keys = {i: t.k.flat.values[i] for i in t.roles}
        arrows = [t.q.flat.values[t.follow], *self._keys.values()]
        self._scale = LONGEST * RADIUS / (max(map(np.linalg.norm, arrows)) or 1)

    def asking(self, sentence: fig.Sentence, turn: float = 0) -> fig.Part:
        """The followed word's dial, with its query."""

        def draw(centres: dict[int, Array], row: TokenRow) -> Drawable:
            word, name = self.t.follow, self._label("its_query")
            centre = centres[word]
            query = shapes.arrow(centre, centre + self._query(turn), "query", 8)
            caption = _beside(centre, (1, 0), name, 44, "query")
            return [_face(row, word, centre), keyed(query, "own query"), keyed(caption, "asks")]

        return self._part(sentence, draw)

    def offering(self, sentence: fig.Sentence) -> fig.Part:
        """The rivals' dials. Their keys are parts of their own, since a query moves them aside."""

        def draw(centres: dict[int, Array], row: TokenRow) -> Iterator[Drawable]:
            return (_face(row, word, centres[word]) for word in self.t.roles)

        return self._part(sentence, draw)

    def keys(self, sentence: fig.Sentence, turn: float | None = None) -> fig.Part:
        """The rivals' keys. With a `turn`, a copy of the query lies beside each."""

        def draw(centres: dict[int, Array], _: TokenRow) -> Iterator[Drawable]:
            for word, role in self.t.roles.items():
                key, centre = self._drawn(self._keys[word]), centres[word]
                aside = np.zeros(3) if turn is None else _aside(self._query(turn), key)
                arrow = shapes.arrow(centre - aside, centre - aside + key, role, 8)
                yield keyed(arrow, "dial key", word)
                if turn is None:
                    yield _beside(centre, (-1, 0), self._label("its_key"), 44, role)
                else:
                    tail = centre + aside
                    copy = shapes.arrow(tail, tail + self._query(turn), "query", 8)
                    yield keyed(copy, "dial query", word, made_from="own query")

        return self._part(sentence, draw)

    def weights(self, sentence: fig.Sentence, turn: float = 0) -> fig.Part:
        """Each rival's weight in per cent, and as an arc that goes so far round its dial."""

        def draw(centres: dict[int, Array], _: TokenRow) -> Iterator[Drawable]:
            for word, role in self.t.roles.items():
                share = self._label("percent", share=self.t.percent(word, turn))
                angles = np.linspace(0, 2 * np.pi * self.t.shares(turn).values[word, 0], 72)
                rim = RADIUS * np.column_stack([np.sin(angles), np.cos(angles)])
                yield keyed(shapes.curve(centres[word][:2] + rim, role, 9), "dial weight", word)
                yield _beside(centres[word], (-1, 0.45), self._label("its_weight"), 42, role)
                yield _beside(centres[word], (-1, -0.35), share, 68, role)

        return self._part(sentence, draw)

    def _part(
        self, sentence: fig.Sentence, draw: Callable[[dict[int, Array], TokenRow], Drawable]
    ) -> fig.Part:
        return fig.Part(
            lambda row, room: draw(self._centres(row, room.box), row), sentence, self.space
        )

    def _centres(self, row: TokenRow, box: Box) -> dict[int, Array]:
        """Each dial is as nearly under its word as its neighbours and the edges allow."""
        words = sorted([self.t.follow, *self.t.roles], key=lambda word: row.boxes[word].x)
        lefts = np.array([RADIUS + BESIDE * (word != self.t.follow) for word in words])
        rights = 2 * RADIUS + BESIDE - lefts
        taken = np.cumsum(lefts + np.append(0, rights[:-1]))  # to each centre, if all were touching
        wanted = np.array([row.boxes[word].x for word in words]) - taken
        pushed = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        xs = np.clip(pushed, box.left, box.right - rights[-1] - taken[-1]) + taken
        return {i: np.array([x, box.bottom + RADIUS, 0]) for i, x in zip(words, xs, strict=True)}

    def _query(self, turn: float) -> Array:
        return self._drawn(self.t.queries(turn).flat.values[self.t.follow])

    def _drawn(self, vector: Array) -> Array:
        return np.array([*(vector * self._scale), 0])


def _face(row: TokenRow, word: int, centre: Array) -> Drawable:
    """A dial with nothing in it, and the line from its word."""
    (x, y, _), over = centre, row.boxes[word]
    face = shapes.Shape(
        shapes.circle_points(centre, RADIUS),
        fill=tint("ink", 0.06),
        stroke=tint("ink", 0.25),
        layer=shapes.Layer.CELL,
    )
    stem = shapes.line((over.x, y + RADIUS + STEM), (x, y + RADIUS), tint("ink", 0.4), 3)
    return keyed([face, stem], "dial", word)


def _beside(
    centre: Array, place: tuple[int, float], content: Content, size: float, role: str
) -> Text:
    """Text by a dial. Its `place` is −1 for the left or 1 for the right, and a height in radii."""
    (side, rise), text = place, Text(content, size=size, role=role, width=BESIDE - 30 * PX)
    x, y = centre[0] + side * (RADIUS + 20 * PX), centre[1] + rise * RADIUS
    return text.put(x, y, "left" if side > 0 else "right")


def _aside(query: Array, key: Array) -> Array:
    """How far to move the query off the key. It is nothing unless they point nearly one way."""
    lengths = float(np.linalg.norm(query) * np.linalg.norm(key))
    if not lengths:
        return np.zeros(3)
    left = np.array([-key[1], key[0], 0]) / np.linalg.norm(key)
    side = np.sign((left @ query).round(9)) or np.sign(left.sum()) or 1
    return np.asarray(side * left * ASIDE * np.interp(query @ key / lengths, (0.8, 1), (0, 1)))
