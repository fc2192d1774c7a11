"""A trained head on the stage: its tokens, with arcs above them and scores and weights below."""

import numpy as np

from attnviz.lesson.capture import Capture
from attnviz.lesson.theme import ink_on
from attnviz.notation.axes import Axis
from attnviz.notation.figures import Notation
from attnviz.notation.rich import Rich, rich, token
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.palette import heat, tint
from attnviz.stage.shapes import tile
from attnviz.stage.step import Step
from attnviz.stage.text.text import Text, ems, write
from attnviz.stage.widgets.sentence import TokenRow
from attnviz.stage.widgets.share import Share
from attnviz.stage.widgets.swatch import patches

WEIGHT = Notation(3)
FAINTEST_ARC = 0.002
NUMBER_SIZE = 26
MOST_ENTRIES = 16  # of each key that are shown as patches


class Reading:
    """`keep` holds tokens that are never elided. `names` head the scores and the weights."""

    def __init__(self, box: Box, capture: Capture, keep: list[int], names: list[Rich]) -> None:
        head, follow = capture.attend(), capture.follow
        weights = head.weights[follow]
        self.sky, line, above, below, foot = box.rows(3.7, 1, 0.8, 0.95, 1.2, gap=0.1)
        margin, line = line.columns(1, 15, gap=0.1)
        axis = Axis.of_words(capture.tokens, follow, keep, numbered=False)
        notation = Notation.of(head.scaled[follow])
        widest = max(ems(figure) for figure in (WEIGHT(0), *map(notation, head.masked[follow])))
        narrowest = (widest + 0.45) * NUMBER_SIZE
        self.row = row = TokenRow(line, axis, special=capture.special, narrowest=narrowest)
        spare = Box.around(row).left - line.left  # the margin keeps close to a short sentence
        self.margin = margin._replace(left=margin.left + spare, right=margin.right + spare)
        self._head, self._follow = head, follow
        self.entries = min(MOST_ENTRIES, head.d_k)
        self._names = [
            write(self.beside(band), name, size=26, role="muted", lines=2, align="left")
            for band, name in zip((above, below), names, strict=True)
        ]
        self._scores: dict[int, Text] = {}
        self._cells: dict[int, Drawable] = {}
        self._numbers: dict[int, Text] = {}
        for i, place in row.boxes.items():
            score, fill = head.masked[follow, i], heat(weights[i])
            blocked = np.isinf(score)
            slot, cell = (b._replace(left=place.left, right=place.right) for b in (above, below))
            self._scores[i] = write(
                slot, notation(score), size=NUMBER_SIZE, role="muted" if blocked else "ink"
            )
            self._cells[i] = tile(cell, fill)
            figure = (Notation(short=True) if blocked else WEIGHT)(weights[i])
            self._numbers[i] = write(
                cell, figure, size=NUMBER_SIZE, role="muted" if blocked else ink_on(fill)
            )
        self._arcs = [
            row.arc(follow, i, self.sky.top, tint("weight", min(1, 0.4 + 1.5 * w)), 1.5 + 28 * w)
            for i in sorted(row.shown, key=lambda i: weights[i])
            if (w := weights[i]) > FAINTEST_ARC
        ]
        words = [rich(token(word)) for word in capture.tokens]
        self.share = Share(foot.inset(0, 0.08), weights, words, WEIGHT)

    def beside(self, band: Box) -> Box:
        """The part of a band that is left of the tokens."""
        return band._replace(left=self.margin.left, right=self.margin.right)

    def vectors(self, band: Box) -> tuple[Drawable, dict[int, Drawable]]:
        """The first entries of the query, in the margin, and of each key, over its token."""
        query = self._head.q[self._follow, : self.entries, None]
        keys = {
            i: patches(
                band._replace(left=box.left, right=box.right).shrunk_to(width=0.42),
                self._head.k[i, : self.entries, None],
                "key",
            )
            for i, box in self.row.boxes.items()
        }
        return patches(self.beside(band).shrunk_to(width=0.42), query, "query"), {**keys}

    def score(self, step: Step) -> None:
        step.show(self._names[0])
        for score in self._scores.values():
            step.grow(score, score.get_top() + (0, 20 * PX, 0))
            step.then()

    def weigh(self, step: Step) -> None:
        step.show(self._names[1], self._cells.values())
        for i, number in self._numbers.items():
            step.fly(self._scores[i], number)
        step.then()
        step.draw(self._arcs)

    def join(self, step: Step) -> None:
        for i, piece in self.share.pieces.items():
            step.grow(piece, piece.get_left(), axes=(1, 0))
            step.show(self.share.texts.get(i))
            step.then()
