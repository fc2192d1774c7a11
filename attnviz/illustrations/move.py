"""The picture to remember: a word's point moves by the message that it gathered."""

from attnviz.stage import Content
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed
from attnviz.tables.purpose import PurposeTables

MINOR_WORDS = 2  # that are drawn besides the followed word and its two rivals
MESSAGE = 16  # the width of its arrow, in pixels


class Move:
    """Show `picture` with `words` and `before`, and keep the other parts for `Later`.

    The word moves when `after` and `trace` take the place of `before`. Seen from `close`, the
    plane holds only the move and the word that is heard most.
    """

    def __init__(
        self, t: PurposeTables, title: Content, gathered: Content, *, close: bool = False
    ) -> None:
        self.plane = fig.Plane(t.d_model.labels, title=title)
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
