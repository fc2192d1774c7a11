"""The picture to remember: a word's point moves by the message that it gathered."""

from attnviz.stage import Content, Stroke
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed
from attnviz.tables.purpose import PurposeTables

MINOR_WORDS = 2  # that are drawn besides the followed word and its two rivals


class Move:
    """Show `picture` with `words` and `before`, and keep the other parts for `Later`.

    The word moves when `after` and `trace` take the place of `before`.
    """

    def __init__(self, t: PurposeTables, title: Content, gathered: Content) -> None:
        self.plane = plane = fig.Plane(t.d_model.labels, title=title)
        self.sentence = fig.Sentence(t.words, lit=t.rivals)
        self.picture = Column(self.sentence, plane, gap=0.15)
        rivals = [i for i in t.rivals if i != t.follow]
        others = [i for i in t.x.flat.longest_rows if i not in (t.follow, *rivals)]
        self.words = [
            [plane.word(t.x, i) for i in rivals],
            [plane.word(t.x, i, role="muted", minor=True) for i in others[:MINOR_WORDS]],
        ]
        self.before, self.after = (plane.word(it, t.follow, role="focus") for it in (t.x, t.moved))
        self.trace = Dimmed(plane.point(t.x, t.follow, 12, role="focus"))
        step = plane.vector(t.output, t.follow, Stroke.HEAVY, tail=t.x, role="value")
        self.message = [step, plane.name_along(step, gathered, size=40, role="value")]
