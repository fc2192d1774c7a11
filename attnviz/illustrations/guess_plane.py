"""The stream as an arrow among the words that it might guess, the same in every chapter."""

from attnviz.stage import BlockScene, Content, Drawable, Plane, Stroke, Table, keyed, shapes
from attnviz.stage import figures as fig
from attnviz.stage.palette import tint
from attnviz.tables.guess_view import GuessView

DIAL = 350  # the width of a dial that shows a chance, in pixels


class GuessPlane:
    """A plane on which the stream is an arrow and the words that it might guess are points.

    Show `plane` and `words`. The methods take each vector as a table of one column.
    """

    def __init__(
        self,
        scene: BlockScene,
        *,
        with_mlp: bool = True,
        with_rival: bool = True,
        facing: Table | None = None,
    ) -> None:
        self.view = view = GuessView(scene.block, scene.tables, with_mlp=with_mlp, facing=facing)
        rows = [row for row in range(view.words.rows.length) if with_rival or row != 1]
        self.plane = plane = fig.Plane(reach=[view.stops, view.words.take(rows)])
        self.words = [
            [
                fig.Part(self._reserve_the_stops, plane),
                self._dashed(None, view.words, row, tint("ink", 0.4)),
                plane.point(view.words, row, 16, role="ink" if row else "weight", glows=True),
                plane.name(view.words, row, role="ink" if row else "weight", size=64),
            ]
            for row in rows
        ]

    def _reserve_the_stops(self, drawn: Plane) -> None:
        """Keep the words' names off every place where the stream's arrow will come to rest."""
        for stop in self.view.rests:
            drawn.reserve(shapes.dashed([drawn.origin, drawn.at(stop)], "focus"))

    def _dashed(self, starts: Table | None, ends: Table, row: int, paint: shapes.Paint) -> fig.Part:
        points = starts.values[row] if starts else (0, 0), ends.values[row]

        def draw(drawn: Plane) -> Drawable:
            line = shapes.dashed([drawn.at(it) for it in points], paint)
            drawn.reserve(line)
            return line

        return fig.Part(draw, self.plane, reach=points)

    def stream(self, vector: Table) -> fig.Part:
        arrow = self.plane.vector(self.view.flat(vector), 0, Stroke.HEAVY, role="focus")
        return arrow.then(lambda drawn: keyed(drawn, "the stream"))

    def ghost(self, vector: Table) -> fig.Part:
        """A thin arrow for the stream before an edit, so that the edit has somewhere to start."""
        return self.plane.vector(self.view.flat(vector), 0, Stroke.THIN, role="focus")

    def edit(self, start: Table, change: Table, name: Content = "") -> list[fig.Part]:
        """An arrow in the change's colour, from the tip of the vector that it is added to."""
        arrow = self.plane.vector(self.view.flat(change), tail=self.view.flat(start))
        return [arrow, self.plane.name_along(arrow, name, role=change.role, size=48)]

    def reaches(self, arrow: Table) -> list[list[fig.Part]]:
        """Each word's projection on an arrow: a line that drops to the arrow's line, and a dot."""
        feet = self.view.feet(arrow)
        return [
            [
                self._dashed(None, feet, row, "focus"),
                self._dashed(self.view.words, feet, row, "focus"),
                self.plane.point(feet, row, 12, role="ink" if row else "weight"),
            ]
            for row in range(feet.rows.length)
        ]

    def beside(self, vector: Table, guess: Table, *rows: int) -> fig.Shown:
        """The whole picture: the vector on the plane, and a dial for some rows of its guess."""
        dials = (
            fig.Chance(guess, row, size=DIAL, role="muted" if n else "weight")
            for n, row in enumerate(dict.fromkeys(rows))
        )
        return [fig.Row(self.plane, fig.Column(dials)), self.words, self.stream(vector)]
