"""A sentence with one of its words below it, which gathers something from each of the others."""

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.stage import Box, Content, Drawable, Table, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.box import PX
from attnviz.stage.claims import Covers, Weighs, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import write

THINNEST, THICKEST = 1.5, 46  # pixels: a line with no weight, and what all of the weight adds
BOOK = 62 * PX, 104 * PX
PARCEL = 84 * PX  # the side of one that has all the weight
FULL_DOT = 38 * PX  # the radius of one that has all the weight


class Gathering:
    """Show `picture` and `gatherer`. With `books`, each word has a book, where its line starts."""

    def __init__(self, sentence: fig.Sentence, *, books: bool = False) -> None:
        self.sentence, self._space, self._has_books = sentence, fig.Space(), books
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
        """What each word sends, from 0 at the word to 1 at the gatherer. Its area is its weight."""

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            tiles = []
            for i in (i for i in row.shown if weights.figure(i).printed):
                x, y, _ = self._line(row, room.box, weights, i, "ink").point_from_proportion(way)
                side = PARCEL * weights.values[i, 0] ** 0.5
                tile = shapes.tile(Box.at(x, y, side, side), "value", shapes.Layer.MARK)
                tiles.append(claim(tile, Covers(weights, i, PARCEL / 2)))
            return tiles

        return fig.Part(draw, self.sentence, self._space)

    def books(self, role: str) -> fig.Part:
        """Each word's book: its outside for the role "key", and its inside for "value"."""

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            books = [_book(place, room.box) for place in row.boxes.values()]
            if role == "value":
                insides = (book.rows(1, 2, gap=0)[1].inset(9 * PX) for book in books)
                return fig.InTurn(shapes.tile(inside, role) for inside in insides)
            titles = (book.rows(1, 2, gap=0)[0].inset(9 * PX, 12 * PX) for book in books)
            return [
                [shapes.outline(book, role, 3), shapes.tile(title, role)]
                for book, title in zip(books, titles, strict=True)
            ]

        return fig.Part(draw, self.sentence, self._space)

    def note(self, content: Content, side: int, line: int = 0, role: str = "ink") -> fig.Part:
        """Words beside the gatherer: on its left for −1, on its right for 1. Lines go upwards."""

        def draw(room: fig.Room) -> Drawable:
            left, _, right = room.box.columns(5, 1.7, 5, gap=0)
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

    def _line(self, row: TokenRow, box: Box, weights: Table, i: int, role: str) -> shapes.Shape:
        top = _book(row.boxes[i], box).bottom if self._has_books else box.top
        start, end = np.array([row.boxes[i].x, top - 0.2, 0]), _end(box) + (0, 0.42, 0)
        fall = np.array([0, 0.6 * (start[1] - end[1]), 0])
        weight = weights.values[i, 0]
        paint, width = tint(role, min(1, 0.4 + 2 * weight)), THINNEST + THICKEST * weight
        points = np.array([start, start - fall, end + fall, end])
        line = tag(shapes.Shape(points, stroke=paint, width=width), key=("line", i), entrance=TRACE)
        return claim(line, Weighs(weights, i, THINNEST, THICKEST))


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


def _end(box: Box) -> np.typing.NDArray[np.float64]:
    return np.array([box.x, box.bottom + 0.95, 0])


def _book(word: Box, box: Box) -> Box:
    return Box.at(word.x, box.top - BOOK[1] / 2 - 0.05, min(BOOK[0], 0.9 * word.width), BOOK[1])
