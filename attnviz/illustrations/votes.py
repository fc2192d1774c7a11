"""How the tiny head guesses: where it looks, the votes in each word's value, and the chances."""

from collections.abc import Iterator
from dataclasses import dataclass

from attnviz.film.marks import Entrance
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Text,
    arithmetic,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Spans, claim
from attnviz.stage.figures import InTurn
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.entry_dots import entry_dot
from attnviz.stage.widgets.gaze import Gaze
from attnviz.stage.widgets.grid import ellipsis
from attnviz.tables.training import Ballot

NAMES, CHANCES, PER_CENT = 190 * PX, 400 * PX, 120 * PX  # widths
ROW = 120 * PX  # the height of each answer's row, at most
BAR = 56 * PX  # its thickness
MORE = 36 * PX  # under the rows, for a sign that some are left out
IGNORED = 0.01  # a value with less weight than this is dimmed


@dataclass(frozen=True, eq=False)
class Votes(fig.Figure["DrawnVotes"]):
    """A sentence under its arcs. Each word's value hangs below it, as a column of votes.

    There is a row for each answer, which ends in a bar for that answer's chance. The figure itself
    is only the sentence and the arcs, and the rest are its parts.
    """

    ballot: Ballot

    def draw(self, box: Box) -> "DrawnVotes":
        return DrawnVotes(box, self.ballot)

    def values(self, lead: Content) -> fig.Part:
        """The columns of votes. Each row is named by the `lead` and its answer."""
        return self.part(lambda drawn: drawn.values(lead))

    def chances(self, heading: Content) -> fig.Part:
        return self.part(lambda drawn: drawn.chances(heading))

    @property
    def right_answer(self) -> fig.Part:
        return self.part(DrawnVotes.right_answer)

    @property
    def own_vote(self) -> fig.Part:
        """A ring round the vote that the word which is meant gives to itself."""
        return self.part(DrawnVotes.own_vote)

    def note(self, text: Content) -> fig.Part:
        """Large text in the corner above the chances."""
        return self.part(lambda it: keyed(write(it.corner, text, size=64, bold=True), "note"))


class DrawnVotes:
    def __init__(self, box: Box, ballot: Ballot) -> None:
        self._ballot = ballot
        floor = box.bottom + MORE
        top = floor + min(ROW * len(ballot.answers), box.height / 2)
        self._grid = box._replace(bottom=floor, top=top)
        self._more = Box(box.left, box.bottom, box.left + NAMES, floor)
        rows = self._grid.rows(*[1] * len(ballot.answers), gap=0)
        self._rows = dict(zip(ballot.answers, rows, strict=True))
        sentence = Box(box.left + NAMES, top, box.right - CHANCES, box.top)
        self._gaze = Gaze(sentence, ballot.asked.follow, ballot.weights, digits=False)
        self._words = self._gaze.row.boxes
        self._zero = sentence.right + 40 * PX  # where the bars start
        self._line = box._replace(bottom=top, top=self._gaze.sky.bottom)  # level with the words
        self.corner = Box(self._zero, self._line.top, box.right, box.top)

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._gaze)

    def _cell(self, word: int, answer: int) -> Box:
        place = self._words[word]
        return self._rows[answer]._replace(left=place.left, right=place.right).inset(4 * PX)

    def values(self, lead: Content) -> Drawable:
        """The names of the rows, and the columns. Each column is as bright as its word's weight."""
        votes, weights = self._ballot.votes, self._ballot.weights.values[:, 0]
        columns = InTurn([[self._name(i, lead) for i in self._rows]])
        if len(self._rows) < votes.rows.length:
            columns[0].append(keyed(ellipsis(self._more, Size.LARGE, down=True), "more answers"))
        for j, word in self._words.items():
            column = self._grid._replace(left=word.left, right=word.right).inset(4 * PX, 0)
            back = shapes.tile(column, tint("weight", 0.07 + 0.35 * weights[j]), radius=14)
            dots = [entry_dot(self._cell(j, i), votes, i, j) for i in self._rows]
            shapes.dim(dots, dimmed=bool(weights[j] < IGNORED))
            columns.append(keyed([back, dots], "value of the word at", j))
        return columns

    def _name(self, answer: int, lead: Content) -> Drawable:
        words = rich(rich(lead, role="value"), " ", self._ballot.votes.rows.name(answer))
        name = Text(words, size=40, width=NAMES - 36 * PX)
        return keyed(
            name.put(self._grid.left + 12 * PX, self._rows[answer].y, "left"), "row", answer
        )

    def chances(self, heading: Content) -> Drawable:
        chances, right = self._ballot.chances, self._line.right
        full = right - PER_CENT - self._zero
        axis = shapes.line((self._zero, self._grid.top), (self._zero, self._grid.bottom))
        title = write(self._line._replace(left=self._zero), heading, size=Size.BODY, lines=2)
        drawn: list[Drawable] = [keyed([axis, title], "chances")]
        for i, row in self._rows.items():
            end = self._zero + full * chances.values[i, 0]
            bar = shapes.tile(
                row._replace(left=self._zero, right=end).shrunk_to(height=BAR), "value"
            )
            claim(bar, Spans(chances, i, axis, full))
            tag(keyed(bar, "chance", i), entrance=Entrance("grow", (self._zero, 0.0), (1, 0)))
            drawn.append(bar)
        return drawn

    def right_answer(self) -> Drawable:
        """A ring round the right answer's name, and its chance at the end of its bar."""
        chances, i = self._ballot.chances, self._ballot.asked.question.answer
        row = self._rows[i]
        end = self._zero + (row.right - PER_CENT - self._zero) * chances.values[i, 0]
        share = rich(arithmetic.per_cent(chances.figure(i)), "%")
        number = Text(share, size=44, bold=True, width=PER_CENT - 20 * PX)
        ring = shapes.outline(
            row._replace(right=row.left + NAMES - 12 * PX).shrunk_to(height=72 * PX),
            "focus",
            Stroke.THIN,
        )
        return keyed([ring, number.put(end + 12 * PX, row.y, "left")], "right answer")

    def own_vote(self) -> Drawable:
        asked = self._ballot.asked
        if asked.meant not in self._words:
            return None
        cell = self._cell(asked.meant, asked.question.answer)
        return keyed(shapes.outline(cell.inset(-3 * PX), "ink", Stroke.THIN), "own vote")
