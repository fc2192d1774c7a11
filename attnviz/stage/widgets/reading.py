"""A trained head on the stage: the gaze of a capture, over the bar that its weights join into."""

import numpy as np

from attnviz.lesson.capture import Capture
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Stands, claim
from attnviz.stage.marks import growing, tag
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.shapes import disc, line
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import Text
from attnviz.stage.widgets.gaze import Gaze
from attnviz.stage.widgets.grid import tag_entry
from attnviz.stage.widgets.share import Share
from attnviz.stage.widgets.swatch import patches

BAR = 100 * PX
MOST_ENTRIES = 16  # of each key that are shown as patches


class Reading(Gaze):
    """`keep` holds tokens that are never elided. `names` head the scores and the weights."""

    def __init__(self, box: Box, capture: Capture, keep: list[int], names: list[Rich]) -> None:
        self._head, self._follow = head, follow = capture.attend(), capture.follow
        words = Axis.of_words(capture.tokens, follow, keep, numbered=False)
        masked = head.masked[follow]
        self._scores = scores = Table.of(masked, words, names[0], blocked=masked[:, None])
        weights = scores.but(values=head.weights[follow, :, None], role="weight", decimals=3)
        weights = weights.named(names[1]).made_from(scores)
        above, foot = box.rows(box.height - BAR, BAR, gap=0)
        super().__init__(above, follow, scores, weights, special=capture.special, margin=112)
        self.entries = min(MOST_ENTRIES, head.d_k)
        self.share = Share.of(foot._replace(top=foot.top - 20 * PX), weights)
        for i, piece in self.share.pieces.items():
            tag(piece, key=("share", words.labels[i][0].key))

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
        """Each score over its token, on a stem that is taller the higher the score is."""
        scores = self._scores
        values = scores.values[:, 0]
        finite = [i for i in self.row.shown if np.isfinite(values[i])]
        low, high = values[finite].min(), values[finite].max()
        scale = (band.height - 2 * Size.LARGE * PX) / ((high - low) or 1)
        zero = band.bottom - low * scale
        axis, parts = line((band.left, zero), (band.right, zero)), InTurn()
        for i in finite:
            foot, best = self.row.top(i), i == lit
            head = np.array([foot[0], zero + values[i] * scale, 0])
            dot = claim(disc(head, "ink" if best else "muted", 14), Stands(scores, i, axis, scale))
            stem = line(foot, head, "ink" if best else "faint", Stroke.BOLD)
            size, width = Size.LARGE if best else Size.BODY, self.row.boxes[i].width + 8 * PX
            number = Text(scores.figure(i), size=size, bold=best, width=width)
            number.put(head[0], head[1] + (size + 4) * PX)
            tag_entry(scores, (i, 0), None, claim(number, Holds(scores, i, 0)))
            parts.append([tag([stem, dot], entrance=growing(foot)), number])
        return parts
