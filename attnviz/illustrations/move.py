"""The picture to remember: a word's point moves by the message that it gathered."""

import numpy as np

from attnviz.film.marks import TRACE
from attnviz.stage import Content, Drawable, Plane, TokenRow, shapes
from attnviz.stage import figures as fig
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures import Column, Dimmed
from attnviz.stage.marks import tag
from attnviz.tables.purpose import PurposeTables

MINOR_WORDS = 2  # that are drawn besides the followed word and its two rivals
THINNEST, THICKEST = 1.5, 22  # pixels: a line with no weight, and what all of the weight adds
MESSAGE = 16  # the width of its arrow, in pixels


class Move:
    """Show `picture` with `words` and `before`, and keep the other parts for `Later`.

    The word moves when `after` and `trace` take the place of `before`. Seen from `close`, the
    plane holds only the move and the word that is heard most.
    """

    def __init__(
        self, t: PurposeTables, title: Content, gathered: Content, *, close: bool = False
    ) -> None:
        self.t, self.plane = t, fig.Plane(t.d_model.labels, title=title)
        if close:
            self.plane = fig.Plane(t.d_model.labels, reach=[t.headroom])
        plane, self.sentence = self.plane, fig.Sentence(t.words, lit=t.rivals)
        self.picture = Column(self.sentence, plane, gap=0.35)
        rivals = [i for i in t.rivals if i != t.follow]
        others = [i for i in t.x.flat.longest_rows if i not in (t.follow, *rivals)]
        if close:
            rivals, others = rivals[:1], []
        self.words = [
            [plane.word(t.x, i) for i in rivals],
            [plane.word(t.x, i, role="muted", minor=True) for i in others[:MINOR_WORDS]],
        ]
        self.before, self.after = (plane.word(it, t.follow, role="focus") for it in (t.x, t.moved))
        self.trace = Dimmed(plane.point(t.x, t.follow, 12, role="focus"))
        step = plane.vector(t.output, t.follow, MESSAGE, tail=t.x, role="value")
        self.message = [step, plane.name_along(step, gathered, size=52, role="value")]
        self.sources = fig.Part(self._sources, self.sentence, plane)

    def _sources(self, row: TokenRow, plane: Plane) -> Drawable:
        """A line from each rival in the sentence to the word's point, as thick as its weight."""
        t, weights, lines = self.t, self.t.shares(), []
        end = plane.at(t.x.flat.values[t.follow]) + (0, 0.2, 0)
        for i in (i for i in reversed(t.rivals) if i in row.boxes and weights.figure(i).printed):
            start = np.array([row.boxes[i].x, row.boxes[i].bottom - 0.15, 0])
            fall = np.array([0, 0.6 * (start[1] - end[1]), 0])
            points = np.array([start, start - fall, end + fall, end])
            line = shapes.Shape(
                points, stroke="weight", width=THINNEST + THICKEST * weights.values[i, 0]
            )
            tag(line, entrance=TRACE)
            lines.append(claim(line, Weighs(weights, i, THINNEST, THICKEST)))
        return lines
