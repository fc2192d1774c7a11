"""A sentence with one of its words below it, which gathers something from each of the others."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import TRACE
from attnviz.stage import Box, Content, Drawable, Table, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.box import PX
from attnviz.stage.claims import Covers, Weighs, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import write

THINNEST, FULL = 1.5, 28  # pixels: a line's width for a weight of 0, and the extra for 1
VECTOR_WIDTH, VECTOR_HEIGHT, MOST_BARS = 240 * PX, 150 * PX, 6
STUB, PADDING = 0.4, 10 * PX  # the line between a vector and its word, and the room round its bars
PARCEL = 84 * PX  # the side of a square that has all the weight
FULL_DOT = 38 * PX  # the radius of a dot that has all the weight
GATHERED_WIDTH = 1.8  # of the bars of a vector that has arrived
ARRIVAL = 0.5  # how far above the gatherer a thing comes to rest


class Gathering:
    """A sentence, and below it the followed word, which gathers from each word along a line.

    Show `picture` for the sentence and `gatherer` for the followed word. Room is kept under the
    words for the values of any `senders`.
    """

    def __init__(self, sentence: fig.Sentence, senders: Sequence[int] = ()) -> None:
        self.sentence, self._space, self._senders = sentence, fig.Space(), senders
        self._has_vectors = bool(senders)
        self.picture = fig.Column(sentence, self._space, gap=0.1)
        self.gatherer = fig.Part(self._gatherer, self._space)

    def lines(self, weights: Table, role: str = "weight") -> fig.Part:
        """A line from each word to the gatherer, as thick as the word's weight."""

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            weighed = (i for i in row.shown if weights.figure(i).printed)
            lightest_first = sorted(weighed, key=lambda i: weights.values[i, 0])
            return [self._line(row, room.box, weights, i, role) for i in lightest_first]

        return fig.Part(draw, self.sentence, self._space)

    def parcels(self, weights: Table, way: float) -> fig.Part:
        """A square for what each word sends, whose area is the word's weight.

        `way` moves the squares along the lines, from 0 at the words to 1 at the gatherer.
        """

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            tiles = []
            for i in (i for i in row.shown if weights.figure(i).printed):
                x, y, _ = self._bend(row, room.box, i).point_from_proportion(way)
                side = PARCEL * weights.values[i, 0] ** 0.5
                tile = shapes.tile(Box.at(x, y, side, side), "value", shapes.Layer.MARK)
                tiles.append(claim(tile, Covers(weights, i, PARCEL / 2)))
            return tiles

        return fig.Part(draw, self.sentence, self._space)

    def vectors(
        self, pieces: Table, whole: Table, way: float = 0, only: int | None = None
    ) -> fig.Part:
        """Each sender's value as a few bars, at the word when `way` is 0 and at the gatherer at 1.

        The bars show the rows of `pieces`, on a scale that has room for those of `whole`.
        `only` picks out one sender.
        """

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            drawings, senders = {}, [i for i in row.shown if i in self._senders]
            for i in senders:
                foot = self._bend(row, room.box, i).point_from_proportion(way)
                foot = foot - (0, way * VECTOR_HEIGHT, 0)
                gaps = [abs(row.boxes[i].x - row.boxes[j].x) for j in senders if j != i]
                edge = room.box.width - 2 * abs(row.boxes[i].x - room.box.x) - 2 * PADDING
                width = min([VECTOR_WIDTH, edge, *(0.75 * gap for gap in gaps)])
                width += way * (GATHERED_WIDTH - width)
                drawings[i] = _bars(foot, pieces, i, whole.take(self._senders), width)
            return [it for i, it in drawings.items() if only in (None, i)]

        return fig.Part(draw, self.sentence, self._space)

    def total(self, message: Table, whole: Table) -> fig.Part:
        """The sum of the pieces, in the place where they arrive. It is one row of a table."""

        def draw(room: fig.Room) -> Drawable:
            foot = _end(room.box) + (0, ARRIVAL, 0)
            return _bars(foot, message, 0, whole.take(self._senders), GATHERED_WIDTH)

        return fig.Part(draw, self._space)

    def note(self, content: Content, side: int, line: int = 0, role: str = "ink") -> fig.Part:
        """Words beside the gatherer: on its left for a `side` of −1, or on its right for 1.

        `line` counts upwards.
        """

        def draw(room: fig.Room) -> Drawable:
            left, _, right = room.box.columns(5, 1.7 + 0.4 * self._has_vectors, 5, gap=0)
            y = room.box.bottom + (0.6 + 0.65 * line)
            box = Box.at((left if side < 0 else right).x, y, left.width, 0.55)
            return write(box, content, size=48, role=role, align="right" if side < 0 else "left")

        return fig.Part(draw, self._space)

    def _gatherer(self, room: fig.Room) -> Drawable:
        words, end = self.sentence.words, _end(room.box)
        dot = tag(shapes.disc(end, "focus", 20), entrance=growing(end))
        place = Box.at(end[0], room.box.bottom + 0.32, room.box.width * 0.13, 0.64)
        name = write(place, words.name(words.followed or 0), size=56, role="focus", bold=True)
        return [keyed([shapes.glow(dot, "focus"), dot], "gatherer"), name]

    def _bend(self, row: TokenRow, box: Box, i: int) -> shapes.Shape:
        """The curved middle of a word's line, between the places of any vectors at its ends."""
        vector = VECTOR_HEIGHT * self._has_vectors
        start = np.array([row.boxes[i].x, box.top - vector - (STUB if vector else 0.2), 0])
        end = _end(box) + (0, ARRIVAL + vector, 0)
        fall = np.array([0, 0.6 * (start[1] - end[1]), 0])
        return shapes.Shape(np.array([start, start - fall, end + fall, end]))

    def _line(self, row: TokenRow, box: Box, weights: Table, i: int, role: str) -> shapes.Shape:
        bend, word = self._bend(row, box, i).points, (row.boxes[i].x, box.top + 0.05, 0)
        weight = weights.values[i, 0]
        paint, width = tint(role, min(1, 0.4 + 2 * weight)), THINNEST + FULL * weight
        points = np.vstack(
            [np.linspace(word, bend[0], 4), bend, np.linspace(bend[-1], _end(box), 4)]
        )
        line = tag(shapes.Shape(points, stroke=paint, width=width), key=("line", i), entrance=TRACE)
        return claim(line, Weighs(weights, i, THINNEST, FULL))


def dots_under(sentence: fig.Sentence, space: fig.Space, weights: Table) -> fig.Part:
    """A dot in the space under each word, whose area is the word's weight."""

    def draw(row: TokenRow, room: fig.Room) -> Drawable:
        dots = []
        for i, place in row.boxes.items():
            middle = np.array([place.x, room.box.y, 0])
            dot = shapes.disc(middle, "weight", FULL_DOT * weights.values[i, 0] ** 0.5 / PX)
            tag(dot, key=("dot under", i), entrance=growing(middle))
            dots.append(claim(dot, Covers(weights, i, FULL_DOT)))
        return dots

    return fig.Part(draw, sentence, space)


def _end(box: Box) -> Array:
    return np.array([box.x, box.bottom + 0.95, 0])


def _bars(foot: Array, table: Table, row: int, whole: Table, width: float) -> Drawable:
    """A row's first few numbers as upright bars, on a tile that hides the lines behind them.

    The lower edge of their room is at `foot`.
    """
    room = Box.at(foot[0], foot[1] + VECTOR_HEIGHT / 2, width, VECTOR_HEIGHT)
    tile = shapes.tile(room.inset(-PADDING), tint("value", 0.12), radius=12)
    numbers = table.values[row, :MOST_BARS]
    reach = np.append(whole.values[:, :MOST_BARS], 0)
    scale = VECTOR_HEIGHT / (np.ptp(reach) or 1)
    heights, foot = numbers * scale, foot - (0, reach.min() * scale, 0)
    places = Box.at(foot[0], foot[1], width, 0).columns(*[1] * len(numbers), gap=4 * PX)
    ground = shapes.line((places[0].left, foot[1]), (places[-1].right, foot[1]), "value")
    bars = (
        Box.at(it.x, it.y + h / 2, it.width, abs(h)) for it, h in zip(places, heights, strict=True)
    )
    return [
        tile.set_z_index(shapes.Layer.LINE + 0.5),
        ground.set_z_index(shapes.Layer.MARK),
        [shapes.tile(bar, "value", shapes.Layer.MARK, 3) for bar in bars],
    ]
