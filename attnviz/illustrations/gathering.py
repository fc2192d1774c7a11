"""A sentence with one of its words below it, which gathers something from each of the others."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import TRACE
from attnviz.illustrations.glowing import glowing
from attnviz.notation.rich import token
from attnviz.stage import Box, Content, Drawable, Table, TokenRow, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.box import PX
from attnviz.stage.claims import Covers, Weighs, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import tint
from attnviz.stage.text.text import write
from attnviz.tables.purpose import PurposeTables

THINNEST, FULL = 1.5, 18  # pixels: a line's width for a weight of 0, and the extra for 1
GLOWS = 0.2  # a line glows if its weight is more than this
STUB = 0.6  # how far under its word a thing sets off
NAME_WIDTHS = 260 * PX, 520 * PX  # the least and the most room for the name of a ball
PARCEL = 76 * PX  # the width of a ball that has all the weight
FULL_DOT = 38 * PX  # the radius of a dot that has all the weight
ARRIVAL = 0.85  # how far above the gatherer a thing comes to rest


class Gathering:
    """A sentence, and below it the followed word, which gathers from each word along a line.

    Show `picture` for the sentence and `gatherer` for the followed word.
    """

    def __init__(self, sentence: fig.Sentence) -> None:
        self.sentence, self._space = sentence, fig.Space()
        self.picture = fig.Column(sentence, self._space, gap=0.1)
        self.gatherer = fig.Part(self._gatherer, self._space)

    def lines(self, weights: Table, role: str = "weight") -> fig.Part:
        """A line from each word to the gatherer, as thick as the word's weight.

        Unless another `role` is given, a word that has its own colour gives it to its line.
        """

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            weighed = (i for i in row.shown if weights.figure(i).printed)
            lightest_first = sorted(weighed, key=lambda i: weights.values[i, 0])
            return [self._line(row, room.box, weights, i, role) for i in lightest_first]

        return fig.Part(draw, self.sentence, self._space)

    def parcels(self, weights: Table, way: float) -> fig.Part:
        """A ball for what each word sends, whose area is the word's weight.

        `way` moves the balls along the lines, from 0 at the words to 1 at the gatherer.
        """

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            balls: list[Drawable] = []
            for i in (i for i in row.shown if weights.figure(i).printed):
                x, y, _ = self._bend(row, room.box, i).point_from_proportion(way)
                radius = PARCEL / 2 * weights.values[i, 0] ** 0.5
                ball = shapes.disc(np.array([x, y, 0]), "value", radius / PX)
                balls.append(
                    [shapes.glow(ball, "value"), claim(ball, Covers(weights, i, PARCEL / 2))]
                )
            return balls

        return fig.Part(draw, self.sentence, self._space)

    def names(self, names: Mapping[int, Content]) -> fig.Part:
        """Words on the right of some words' balls before they set off, where there is room."""

        def draw(row: TokenRow, room: fig.Room) -> Drawable:
            xs, texts = {i: row.boxes[i].x for i in names if i in row.shown}, []
            for i, x in xs.items():
                right = min([room.box.right, *(it - PARCEL / 2 for it in xs.values() if it > x)])
                left, y = x + 0.8 * PARCEL, room.box.top - STUB
                place = Box(left, y - 0.25, min(right, left + NAME_WIDTHS[1]), y + 0.25)
                if place.width > NAME_WIDTHS[0]:
                    texts.append(write(place, names[i], size=48, role="value", align="left"))
            return texts

        return fig.Part(draw, self.sentence, self._space)

    def note(self, content: Content, side: int, line: int = 0, role: str = "ink") -> fig.Part:
        """Words beside the gatherer: on its left for a `side` of −1, or on its right for 1.

        `line` counts upwards.
        """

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

    def _bend(self, row: TokenRow, box: Box, i: int) -> shapes.Shape:
        """The curved middle of a word's line, along which things travel."""
        start, end = np.array([row.boxes[i].x, box.top - STUB, 0]), _end(box) + (0, ARRIVAL, 0)
        fall = np.array([0, 0.6 * (start[1] - end[1]), 0])
        return shapes.Shape(np.array([start, start - fall, end + fall, end]))

    def _line(self, row: TokenRow, box: Box, weights: Table, i: int, role: str) -> Drawable:
        bend, word = self._bend(row, box, i).points, (row.boxes[i].x, box.top + 0.05, 0)
        weight = weights.values[i, 0]
        role = (role == "weight" and self.sentence.words.colour(i)) or role
        paint, width = tint(role, min(1, 0.4 + 2 * weight)), THINNEST + FULL * weight
        points = np.vstack(
            [np.linspace(word, bend[0], 4), bend, np.linspace(bend[-1], _end(box), 4)]
        )
        line = tag(shapes.Shape(points, stroke=paint, width=width), key=("line", i), entrance=TRACE)
        claim(line, Weighs(weights, i, THINNEST, FULL))
        return glowing(line, 1.5 * weight) if weight > GLOWS else line


def sentence_of(t: PurposeTables, ending: str = "") -> fig.Sentence:
    """The sentence with its rivals lit, and with another last word if `ending` gives one."""
    if not ending:
        return fig.Sentence(t.cast, lit=t.rivals)
    last = t.words.length - 1
    words = replace(t.cast, labels=(*t.cast.labels[:last], (token(ending, bold=True),)))
    return fig.Sentence(words, lit=[*t.rivals, last])


def dots_under(sentence: fig.Sentence, space: fig.Space, weights: Table) -> fig.Part:
    """A dot in the space under each word, whose area is the word's weight."""

    def draw(row: TokenRow, room: fig.Room) -> Drawable:
        dots = []
        for i, place in row.boxes.items():
            middle, role = np.array([place.x, room.box.y, 0]), sentence.words.colour(i) or "weight"
            dot = shapes.disc(middle, role, FULL_DOT * weights.values[i, 0] ** 0.5 / PX)
            tag(dot, key=("dot under", i), entrance=growing(middle))
            dots.append(claim(dot, Covers(weights, i, FULL_DOT)))
        return dots

    return fig.Part(draw, sentence, space)


def _end(box: Box) -> Array:
    return np.array([box.x, box.bottom + 0.95, 0])
