"""A few words as points, and how far each reaches along the last vector."""

from attnviz.illustrations.guess_map import ROLES, keep_off, legible
from attnviz.stage import Content, Drawable, Plane, Stroke, Table, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.tables.guess_view import GuessView, feet_of


class WordDrops:
    """A `plane` with true angles, which holds the words' `points` and the `arrow` of a vector."""

    def __init__(self, view: GuessView, vector: Table, name: Content) -> None:
        self._words, tip = view.words_against(vector), view.final(vector)
        self._feet = feet_of(self._words, tip)
        self.plane = plane = fig.Plane(reach=[self._words, tip, self._feet])
        self.points = [
            [
                plane.point(self._words, row, 18, role=role, glows=True),
                plane.name(self._words, row, role=legible(role), size=76, bold=True),
            ]
            for row, role in enumerate(ROLES[: view.words.rows.length])
        ]
        arrow = plane.vector(tip, 0, Stroke.HEAVY).then(lambda it: keyed(it, "the stream"))
        self.arrow = [arrow, plane.name(tip, 0, name, size=84, bold=True)]
        self.drops = [self._drop(row) for row in range(len(self.points))]

    def _drop(self, row: int) -> fig.Part:
        """The line from a word to the arrow's line, and a dot where it lands."""

        def draw(drawn: Plane) -> Drawable:
            word, foot = (drawn.at(it.values[row]) for it in (self._words, self._feet))
            along = shapes.dashed([drawn.origin, foot], "focus")
            down = shapes.curve([word, foot], ROLES[row], 5)
            drawn.reserve(along)
            keep_off(drawn, word, foot)
            return fig.InTurn([[along, down], drawn.point(self._feet, row, 15, role=ROLES[row])])

        return self.plane.part(draw)
