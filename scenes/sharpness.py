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
        morals = [fig.Text(self.label(it), size=52, align="left") for it in ("direction", "length")]
        moral = stretching.keys.note(Column(morals, gap=0.05))
        picture = stretching.picture(), self.at(PLAIN), Later(moral)
        self.cue("dial").show(picture, tempo=Tempo.STEADY)

        self.beat("sharper", **facts[SHARP]).vary(self.at, PLAIN, SHARP)
        self.beat("sharpest", **facts[SHARPEST]).vary(self.at, SHARP, SHARPEST)
        self.beat("flatter", **facts[FLAT]).vary(self.at, SHARPEST, FLAT, Tempo.SLOW)
        self.cue("average").also(stretching.average, tempo=Tempo.QUICK)
        self.beat("reset", **facts[SHARP])
        self.cue("longer").vary(self.at, FLAT, SHARPEST)
        self.cue("direction").also(moral, without=stretching.rules, tempo=Tempo.STEADY)

    def pose_the_puzzle(self) -> None:
        """The query grows, with no weights in sight to give the answer away."""
        plane, question = fig.Plane(), fig.Text(self.label("puzzle"), size=64, bold=True)

        def query(factor: float) -> fig.Part:
            return fig.named(plane.vector(self.tables(factor).query, 0, Stroke.HEAVY), "query")

        name = plane.name_along(query(SHARP), self.label("query"), size=48, role="query")
        parts = query(PLAIN), Later(query(SHARP)), self.stretching.arrows(plane), name
        self.show(Column(question, plane), parts, tempo=Tempo.STEADY)
        self.cue("stretch").vary(query, PLAIN, SHARP, Tempo.STEADY)

    def tables(self, sharpness: float) -> SharpnessTables:
        return SharpnessTables(self.label, self.contexts[0], sharpness)

    def at(self, sharpness: float) -> Shown:
        return self.stretching.at(self.tables(sharpness))
