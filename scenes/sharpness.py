"""A query stretches among the keys, and its message slides from the average to one value."""

from attnviz.illustrations.stretching import Stretching
from attnviz.stage import LessonScene, Stroke, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Shown
from attnviz.tables.sharpness import SharpnessTables

FLAT, PLAIN, SHARP, SHARPEST = STOPS = 0, 1, 2, 6  # lengths of the query, beside its own


class Sharpness(LessonScene):
    def construct(self) -> None:
        stops = {it: self.tables(it) for it in STOPS}
        facts = {it: stops[it].facts(before=stops[PLAIN]) for it in STOPS}

        self.beat("dial", **facts[PLAIN])
        self.stretching = stretching = Stretching(self.label, stops)
        self.pose_the_puzzle()
        picture = stretching.picture(), self.at(PLAIN)
        self.cue("dial").clear_stage().show(picture, tempo=Tempo.STEADY)

        self.beat("sharper", **facts[SHARP]).vary(self.at, PLAIN, SHARP)
        self.beat("sharpest", **facts[SHARPEST]).vary(self.at, SHARP, SHARPEST)
        self.beat("flatter", **facts[FLAT]).vary(self.at, SHARPEST, FLAT, Tempo.SLOW)
        self.cue("average").also(stretching.average, tempo=Tempo.QUICK)
        self.beat("reset", **facts[SHARP])
        self.cue("longer").vary(self.at, FLAT, SHARPEST)
        self.end_on_the_query(stops[PLAIN])

    def end_on_the_query(self, t: SharpnessTables) -> None:
        """Only the query and the keys are left, over what its direction and its length mean."""
        plane = fig.Plane()
        direction, length = (fig.Text(self.label(it), size=64) for it in ("direction", "length"))
        query = fig.named(plane.vector(t.query, 0, Stroke.HEAVY), "query")
        name = plane.name(t.query, 0, self.label("query"), size=48)
        picture = Column(plane, direction, Later(length), gap=0.15)
        self.cue("direction").show(picture, query, self.stretching.arrows(plane), name)
        self.cue("length").also(length, tempo=Tempo.QUICK)

    def pose_the_puzzle(self) -> None:
        """The query grows, with no weights in sight to give the answer away."""
        plane, question = fig.Plane(), fig.Text(self.label("puzzle"), size=64, bold=True)

        def query(factor: float) -> fig.Part:
            return fig.named(plane.vector(self.tables(factor).query, 0, Stroke.HEAVY), "query")

        name = plane.name_along(query(SHARP), self.label("query"), size=48, role="query")
        parts = query(PLAIN), Later(query(SHARP)), self.stretching.arrows(plane), name
        self.clear_stage().show(Column(question, plane), parts, tempo=Tempo.STEADY)
        self.cue("stretch").vary(query, PLAIN, SHARP, Tempo.STEADY)

    def tables(self, sharpness: float) -> SharpnessTables:
        return SharpnessTables(self.label, self.contexts[0], sharpness)

    def at(self, sharpness: float) -> Shown:
        return self.stretching.at(self.tables(sharpness))
