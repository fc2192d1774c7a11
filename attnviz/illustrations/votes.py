"""How the head that is trained on screen guesses: from attention and votes to chances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.notation.rich import plain
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    Text,
    TokenRow,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Spans, Weighs, claim
from attnviz.stage.figures import InTurn
from attnviz.stage.palette import tint
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.stage.widgets.gaze import FULL_ARC, THINNEST_ARC
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.training import Ballot

MOST_ROWS, ROW, WORDS = 14, 38 * PX, 76 * PX  # of the answers; and two heights
NUMBER = 150 * PX  # the room for a chance, after its bar


@dataclass(frozen=True, eq=False)
class Votes(fig.Figure["DrawnVotes"]):
    """A sentence under its arcs of attention, with a row for each word that could be the guess.

    Each word's votes hang under it. On the right are their blend, and then the chances.
    """

    ballot: Ballot
    arcs_name: Content
    votes_name: Content
    blend_name: Content
    chances_name: Content

    def draw(self, box: Box) -> "DrawnVotes":
        return DrawnVotes(self, box)

    @property
    def arcs(self) -> fig.Part:
        return self.part(lambda it: it.arcs)

    @property
    def answers(self) -> fig.Part:
        return self.part(lambda it: it.answers)

    def lists(self, *words: int) -> fig.Part:
        """The votes of these words of the sentence."""
        return self.part(lambda it: InTurn(it.lists.get(i) for i in words))

    @property
    def blend(self) -> fig.Part:
        return self.part(lambda it: it.blend)

    @property
    def chances(self) -> fig.Part:
        return self.part(lambda it: it.chances)

    @property
    def right_answer(self) -> fig.Part:
        """A ring round the row of the right answer, with its chance in digits."""
        return self.part(lambda it: it.right_answer())


class DrawnVotes:
    def __init__(self, figure: Votes, box: Box) -> None:
        self._ballot = ballot = figure.ballot
        slots = ballot.chances.rows.slots(MOST_ROWS)
        height = MOST_ROWS * ROW
        sky, line, body = box.rows(box.height - WORDS - height, WORDS, height, gap=0)
        names, sentence, blend, self._bars = line.columns(1.25, 9.3, 1.9, 3.2, gap=0.1)
        places = list(zip(slots, body.rows(*[1] * len(slots), gap=0), strict=True))
        self._rows = {i: place for i, place in places if i is not None}
        self._words = TokenRow(sentence, ballot.weights.rows, narrowest=84, largest=Size.LARGE)
        lightest_first = sorted(self._words.shown, key=lambda i: ballot.weights.values[i, 0])
        self.arcs: list[Drawable] = [
            write(_across(sky, names), figure.arcs_name, size=Size.BODY, align="right"),
            [self._arc(i, sky.top - 12 * PX) for i in lightest_first],
        ]
        heading = write(names, figure.votes_name, size=Size.BODY, align="right")
        self.answers: list[Drawable] = [heading]
        self.answers += [
            ellipsis(_across(place, names), Size.BODY)
            if i is None
            else Text(plain(ballot.chances.rows.name(i)), size=32, width=names.width).put(
                names.right, place.y, "right"
            )
            for i, place in places
        ]
        self.lists = {
            word: self._list(ballot.votes, word, place.x, body)
            for word, place in self._words.boxes.items()
        }
        self.blend = [
            _arrow(sentence.right - 0.05, blend.x - 0.4, body.y),
            write(blend, figure.blend_name, size=Size.LARGE, role="value"),
            self._list(ballot.blend, 0, blend.x, body),
        ]
        self._axis = shapes.line((self._bars.left, body.bottom), (self._bars.left, body.top))
        self.chances = [
            _arrow(blend.x + 0.4, self._bars.left - 0.15, body.y),
            write(self._bars, figure.chances_name, size=Size.LARGE, align="left"),
            self._axis,
            [self._bar(i) for i in self._rows],
        ]

    def __iter__(self) -> Iterator[Drawable]:
        lists = self.lists.values()
        return iter([self._words, self.arcs, self.answers, lists, self.blend, self.chances])

    def right_answer(self) -> Drawable:
        answer, chances = self._ballot.asked.question.answer, self._ballot.chances
        row = self._rows[answer]
        number = Text(chances.figure(answer), size=Size.BODY, role="focus", bold=True)
        number.put(Box.around(self._bar(answer)).right + 14 * PX, row.y, "left")
        return [shapes.outline(row, "focus", 2), claim(number, Holds(chances, answer, 0))]

    def _arc(self, word: int, ceiling: float) -> Drawable:
        weights = self._ballot.weights
        weight = weights.values[word, 0]
        paint, width = tint("weight", min(1, 0.3 + 4 * weight)), THINNEST_ARC + FULL_ARC * weight
        arc = self._words.arc(self._ballot.asked.follow, word, ceiling, paint, width)
        return claim(arc, Weighs(weights, word, THINNEST_ARC, FULL_ARC))

    def _list(self, table: Table, row: int, x: float, body: Box) -> Drawable:
        """One row of a table, as a strip of dots that runs down past the answers."""
        strip = Box.at(x, body.y, 1.5 * ROW, body.height)
        dots = [entry_dot(_across(place, strip), table, row, i) for i, place in self._rows.items()]
        back = shapes.tile(strip, tint("value", 0.08), shapes.Layer.PANEL, radius=14)
        return keyed([back, dots], "votes", round(x, 2))

    def _bar(self, answer: int) -> Drawable:
        chances, scale, left = self._ballot.chances, self._bars.width - NUMBER, self._bars.left
        row = self._rows[answer].shrunk_to(height=0.7 * ROW)
        place = row._replace(left=left, right=left + scale * chances.values[answer, 0])
        bar = keyed(shapes.tile(place, "ink", radius=3), "chance of", answer)
        return claim(bar, Spans(chances, answer, self._axis, scale))


def _across(row: Box, column: Box) -> Box:
    return row._replace(left=column.left, right=column.right)


def _arrow(left: float, right: float, y: float) -> Drawable:
    return shapes.arrow(np.array([left, y, 0]), np.array([right, y, 0]), "ink", Stroke.NORMAL)
