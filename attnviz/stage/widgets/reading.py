"""A trained head on the stage: its tokens, with arcs above them and scores and weights below."""

import numpy as np

from attnviz.lesson.capture import Capture
from attnviz.lesson.theme import ink_on
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Stands, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.palette import heat, tint
from attnviz.stage.shapes import disc, line, tile
from attnviz.stage.step import InTurn, Step
from attnviz.stage.text.text import Text, ems, write
from attnviz.stage.widgets.grid import tag_entry
from attnviz.stage.widgets.sentence import TokenRow
from attnviz.stage.widgets.share import Share
from attnviz.stage.widgets.swatch import patches

FAINTEST_ARC = 0.002
NUMBER_SIZE = 26
MOST_ENTRIES = 16  # of each key that are shown as patches


class Reading:
    """`keep` holds tokens that are never elided. `names` head the scores and the weights.

    Its parts are `row`, `scores`, `weights`, `arcs` and `share`.
    """

    def __init__(self, box: Box, capture: Capture, keep: list[int], names: list[Rich]) -> None:
        head, follow = capture.attend(), capture.follow
        self.sky, band, above, below, foot = box.rows(3.7, 1, 0.8, 0.95, 1.2, gap=0.1)
        margin, band = band.columns(1, 15, gap=0.1)
        axis, masked = (
            Axis.of_words(capture.tokens, follow, keep, numbered=False),
            head.masked[follow],
        )
        self._head, self._follow = head, follow
        self._scores = scores = Table.of(masked, axis, blocked=masked[:, None])
        weights = scores.but(values=head.weights[follow, :, None], role="weight", decimals=3)
        weights = weights.made_from(scores)
        widest = max(map(ems, scores.column() + weights.column()))
        narrowest = (widest + 0.45) * NUMBER_SIZE
        self.row = row = TokenRow(band, axis, special=capture.special, narrowest=narrowest)
        spare = Box.around(row).left - band.left  # the margin keeps close to a short sentence
        self.margin = margin._replace(left=margin.left + spare, right=margin.right + spare)
        self.entries = min(MOST_ENTRIES, head.d_k)
        self.scores = self._numbers(above, scores, names[0])
        self.weights = self._numbers(below, weights, names[1])
        self.arcs = [
            row.arc(follow, i, self.sky.top, tint("weight", min(1, 0.4 + 1.5 * w)), 1.5 + 28 * w)
            for i in sorted(row.shown, key=lambda i: weights.values[i, 0])
            if (w := weights.values[i, 0]) > FAINTEST_ARC
        ]
        self.share = Share.of(foot.inset(0, 0.08), weights)
        for i, piece in self.share.pieces.items():
            tag(piece, key=("share", axis.labels[i][0].key))

    def _numbers(self, band: Box, table: Table, name: Rich) -> InTurn:
        parts = InTurn(
            [write(self.beside(band), name, size=26, role="muted", lines=2, align="left")]
        )
        for i, chip in self.row.boxes.items():
            box = band._replace(left=chip.left, right=chip.right)
            fill = heat(table.values[i, 0]) if table.role == "weight" else None
            cell = None if fill is None else tile(box, fill)
            ink = "muted" if table.is_blocked(i, 0) else "ink" if fill is None else ink_on(fill)
            number = claim(
                write(box, table.figure(i), size=NUMBER_SIZE, role=ink), Holds(table, i, 0)
            )
            tag_entry(table, (i, 0), None, number)
            parts.append([tag(cell, key=("under", table.rows.labels[i][0].key)), number])
        return parts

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

    def heights(self, band: Box, lit: int) -> InTurn:
        """Each score as a dot on a stem over its token, with a level line at 0."""
        values = self._scores.values[:, 0]
        finite = [i for i in self.row.shown if np.isfinite(values[i])]
        low, high = values[finite].min(initial=0), values[finite].max(initial=0)
        scale = band.height / ((high - low) or 1)
        zero, span = band.bottom - low * scale, Box.around(self.row.chips.values())
        axis = line((span.left, zero), (span.right, zero), "rule")
        name = Text("0", size=NUMBER_SIZE, role="muted").put(span.left - 14 * PX, zero, "right")
        parts = InTurn([[axis, name]])
        for i in self.row.shown:
            if i not in finite:
                parts.append(None)
                continue
            foot, role = self.row.top(i), "ink" if i == lit else "faint"
            head = np.array([foot[0], zero + values[i] * scale, 0])
            dot = claim(
                disc(head, role, 18 if i == lit else 12), Stands(self._scores, i, axis, scale)
            )
            parts.append(tag([line(foot, head, role, 4), dot], entrance=growing(foot)))
        return parts

    def score(self, step: Step) -> None:
        step.show(self.scores)

    def weigh(self, step: Step) -> None:
        step.show(self.weights, self.arcs)

    def join(self, step: Step) -> None:
        step.show(self.share)
