"""A dial that multiplies the scores, with everything recomputed by the core on every frame."""

from dataclasses import dataclass

from attnviz.illustrations.attention_bar import AttentionBar
from attnviz.stage import PX, Box, Content, Drawable, LessonScene, Rich, Size, Slider, Stroke, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.sharpness import SharpnessTables

FLAT, PLAIN, SHARP, SHARPEST = 0.0, 1.0, 2.0, 6.0
NOTCH = 0.1  # below this the dial clicks to 0, or tiny scores would be printed as powers of ten
MOST_KEYS = 6  # that are drawn as arrows


class Sharpness(LessonScene):
    def construct(self) -> None:
        self.follow, plain = self.contexts[0].follow, self.tables(PLAIN)

        def facts(sharpness: float) -> dict[str, Content]:
            return self.tables(sharpness).facts(before=plain)

        self.beat("dial", **facts(PLAIN))
        dial, formula = (
            Setting(self.label("dial_name"), PLAIN),
            fig.Formula(self.label("formula"), size=Size.LARGE),
        )
        self.pose_the_puzzle(plain)
        self.cue("dial").show(tempo=Tempo.QUICK)
        self.show(Column(dial, self.gaze(plain), Later(formula)), tempo=Tempo.STEADY)
        self.cue("formula").also(formula)

        self.beat("sharper", **facts(SHARP)).show(self.at(PLAIN), tempo=Tempo.STEADY)
        self.vary(self.at, PLAIN, SHARP)
        self.beat("sharpest", **facts(SHARPEST)).vary(self.at, SHARP, SHARPEST)
        self.beat("flatter", **facts(FLAT)).vary(self.at, SHARPEST, FLAT)
        self.beat("reset", **facts(SHARP)).vary(self.at, FLAT, PLAIN, Tempo.STEADY)
        self.lengthen_the_query(plain)

    def pose_the_puzzle(self, plain: SharpnessTables) -> None:
        """The query grows, with no weights in sight to give the answer away."""
        plane, question = fig.Plane(), fig.Text(self.label("puzzle"), size=72, bold=True)

        def query(factor: float) -> fig.Part:
            return plane.vector(self.tables(factor).query, 0, Stroke.HEAVY)

        name = plane.name_along(query(SHARP), self.label("query"), size=Size.LARGE, role="query")
        parts = query(PLAIN), Later(query(SHARP)), self.keys(plane, plain), name
        self.show(Column(question, plane), parts, tempo=Tempo.STEADY)
        self.cue("stretch").vary(query, PLAIN, SHARP, Tempo.SLOW)

    def keys(self, plane: fig.Plane, plain: SharpnessTables) -> fig.Shown:
        rows = sorted(plain.visible, key=lambda j: j != plain.favourite)[:MOST_KEYS]
        return [plane.vector(plain.keys, j) for j in rows], plane.names(plain.keys, rows)

    def tables(self, sharpness: float) -> SharpnessTables:
        return SharpnessTables(self.label, self.contexts[0], sharpness)

    def gaze(self, t: SharpnessTables) -> fig.Gaze:
        names = self.label("heading_scaled"), self.label("heading_weight")
        return fig.Gaze(self.follow, t.scores.named(names[0]), t.weights.named(names[1]))

    def at(self, sharpness: float) -> fig.Shown:
        sharpness = sharpness if sharpness >= NOTCH else FLAT
        t = self.tables(sharpness)
        return Column(
            Setting(self.label("dial_name"), sharpness), self.gaze(t), AttentionBar(t.weights)
        )

    def lengthen_the_query(self, plain: SharpnessTables) -> None:
        """A longer query does what the dial did."""
        plane, longest = fig.Plane(title=self.label("plane")), self.tables(SHARP).query
        keys = self.keys(plane, plain)
        long_query = plane.vector(longest, 0, Stroke.HEAVY)
        name = plane.name_along(long_query, self.label("query"), size=Size.LARGE, role="query")
        original = fig.named(plane.vector(plain.query, 0, Stroke.HEAVY, role="ink"), "original")
        lengths = [
            original,
            plane.name(longest, 0, self.label("doubled"), size=Size.BODY),
            plane.name_along(original, self.label("original"), size=Size.BODY, role="ink"),
        ]

        def lengthened(factor: float) -> fig.Shown:
            t = self.tables(factor)
            query = plane.vector(t.query, 0, Stroke.HEAVY)
            picture = Column(plane, AttentionBar(t.weights))
            return [picture, query, Later(long_query), keys, name, Later(lengths)]

        self.cue("query").show(lengthened(PLAIN), tempo=Tempo.STEADY).cue("longer").vary(
            lengthened, PLAIN, SHARP
        )
        self.also(lengths, tempo=Tempo.QUICK)


@dataclass(frozen=True, eq=False)
class Setting(fig.Figure[Drawable]):
    """The dial, as a slider with its knob at a value."""

    name: Rich
    value: float

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=120 * PX)

    def draw(self, box: Box) -> Drawable:
        slider = Slider(box.shrunk_to(width=1400 * PX), self.name, (FLAT, SHARPEST))
        return [slider, slider.knob(self.value)]
