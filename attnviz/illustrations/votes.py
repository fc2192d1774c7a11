"""How the trained head guesses: each word's votes stand under it, and their blend at the side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from attnviz.film.marks import Entrance
from attnviz.notation.axes import shown
from attnviz.stage import PX, Box, Content, Drawable, Gaze, Size, Table, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Names, Spans, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.tables.training import Ballot

LABELS, BLEND = 150 * PX, 300 * PX  # the widths on either side of the sentence
SENTENCE, FOOT = 300 * PX, 76 * PX  # the heights above and below the votes
MOST_ANSWERS = 8


@dataclass(frozen=True, eq=False)
class Votes(fig.Figure["DrawnVotes"]):
    """The sentence, and the possible answers down the side. All the rest are parts."""

    ballot: Ballot

    def draw(self, box: Box) -> "DrawnVotes":
        return DrawnVotes(box, self.ballot)

    @property
    def arcs(self) -> fig.Part:
        return self.part(lambda drawn: drawn.gaze.arcs.values())

    def values(self, *words: int) -> fig.Part:
        """The votes of some words, or of all. They arrive one word after another."""
        return self.part(lambda it: fig.InTurn(it.values[i] for i in words or it.values))

    def note_under(self, word: int, text: Content) -> fig.Part:
        return self.part(lambda drawn: drawn.note_under(drawn.gaze.row.boxes[word].x, text))

    def blend(self, heading: Content) -> fig.Part:
        return self.part(lambda drawn: drawn.blend(heading))

    def guess(self, text: Content) -> fig.Part:
        """A ring round the answer that wins, and a note under the blend."""
        return self.part(lambda drawn: drawn.guess(text))


class DrawnVotes:
    """The words' votes share one scale. The blend, which may be far smaller, has its own."""

    def __init__(self, box: Box, ballot: Ballot) -> None:
        self._box, self._ballot, answers = box, ballot, ballot.blend.rows
        top, self._body, self._foot = box.rows(SENTENCE, box.height - SENTENCE - FOOT, FOOT, gap=0)
        widths = LABELS, box.width - LABELS - BLEND, BLEND
        margin, _, self._side = self._body.columns(*widths, gap=0)
        self.gaze = Gaze(
            top.columns(*widths, gap=0)[1], ballot.asked.follow, ballot.weights, digits=False
        )
        rows = shown(replace(answers, prefer=()).slots(MOST_ANSWERS))
        self._rows = dict(zip(rows, self._body.rows(*[1] * len(rows), gap=0), strict=True))
        self._labels = [
            claim(
                write(_meeting(margin, row).inset(8 * PX, 0), answers.name(i), size=40),
                Names(answers, i),
            )
            for i, row in self._rows.items()
        ]
        places = self.gaze.row.boxes
        narrowest = min(place.width for place in places.values())
        self.values = {
            i: self._bars(place.shrunk_to(narrowest), ballot.votes.across(i), ballot.votes, i)
            for i, place in places.items()
        }

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.gaze.sentence, self._labels])

    def blend(self, heading: Content) -> Drawable:
        column, blend = self._side.inset(30 * PX, 0), self._ballot.blend
        above = _meeting(self._side, next(iter(self.gaze.row.boxes.values())))
        name = write(above.inset(30 * PX, 0), heading, size=Size.LARGE, bold=True)
        return [name, self._bars(column, blend, blend, "blend")]

    def guess(self, text: Content) -> Drawable:
        ring = shapes.outline(self._rows[self._ballot.guess], "focus", 3)
        return [ring, self.note_under(self._side.x, text)]

    def note_under(self, x: float, text: Content) -> Drawable:
        """A note at the foot, as near to `x` as the edges of the figure allow."""
        note = write(self._foot, text, size=Size.LARGE)
        room = self._foot.inset(note.advance / 2, 0)
        return note.put(min(max(x, room.left), room.right), room.y)

    def _bars(self, column: Box, table: Table, reach: Table, name: object) -> Drawable:
        """One column of bars, on a scale that holds all of `reach`."""
        low, high = reach.values.min(initial=0), reach.values.max(initial=0)
        scale = column.width / ((high - low) or 1)
        zero = column.left - low * scale
        axis = shapes.line((zero, self._body.top), (zero, self._body.bottom), tint("faint", 0.7))
        bars = []
        for i, row in self._rows.items():
            left, right = sorted((zero, zero + table.values[i, 0] * scale))
            half = min(0.3 * row.height, 24 * PX)
            box = Box(left, row.y - half, right, row.y + half)
            bar = shapes.tile(box, table.role, shapes.Layer.LINE, radius=4)
            tag(bar, entrance=Entrance("grow", (float(zero), 0.0), (1, 0)))
            bars.append(claim(bar, Spans(table, i, axis, scale)))
        return keyed([axis, bars], "votes", name)


def _meeting(column: Box, row: Box) -> Box:
    """The cell in which a column and a row meet."""
    return Box(column.left, row.bottom, column.right, row.top)
