"""A dial that multiplies the scores, with everything recomputed by the core on every frame."""

from attnviz.stage import (
    ABOVE,
    BELOW,
    MAIN,
    Bars,
    Chart,
    Drawable,
    Formula,
    Gaze,
    LessonScene,
    Notation,
    Plane,
    RunTables,
    Size,
    Slider,
    Stroke,
    Tempo,
    arithmetic,
    facts,
    sentence_of,
    write,
)

FLAT, PLAIN, SHARP = 0.0, 1.0, 2.0
RULE, WORKING = BELOW.columns(1, 1)


class Dial:
    """The followed word's scores, weights and output. `at` is all that moves with the dial."""

    def __init__(self, scene: LessonScene) -> None:
        self.scene, self.run = scene, scene.contexts[0]
        t = self.tables(SHARP)
        self.widest = t.head.scaled[self.run.follow]
        self.notation = Notation.of(self.widest)
        main, side = ABOVE.columns(1.6, 1) if t.head.d_v == 2 else (ABOVE, None)
        top, middle, self.foot = main.rows(1.5, 4.4, 0.9)
        self.slider = Slider(top, scene.label("dial_name"), (FLAT, SHARP))
        self.chart = Chart(middle, t.words, panels=2)
        self.plane = side and Plane(side, t.head.v, scene.label("plane_values"))
        self.backdrop: Drawable = [self.slider, self.chart, self.plane and self.values(self.plane)]

    def tables(self, sharpness: float) -> RunTables:
        return RunTables(self.scene.label, self.run.but(sharpness=sharpness))

    def values(self, plane: Plane) -> Drawable:
        for setting in (FLAT, PLAIN, SHARP):  # so that the labels keep clear of the whole sweep
            plane.pulls(self.tables(setting).head, self.run.follow)
        v, rows = self.tables(PLAIN).v, range(len(self.run.tokens))
        dots = [plane.point(v, j) for j in rows]
        return [plane, dots, [plane.name(v, j, v.rows.name(j)) for j in rows]]

    def at(self, sharpness: float) -> Drawable:
        t, follow, label = self.tables(sharpness), self.run.follow, self.scene.label
        scores, heading = t.masked.across(follow), label("heading_scaled")
        scaled = Bars(self.chart, 0, scores, heading, self.notation, reach=self.widest)
        score, factor = t.scores.figure(follow, follow), Notation()(sharpness)
        line = t.scaling(score, scaled.figures[follow], factor)
        output = arithmetic.vector([*map(t.v.notation, t.head.output[follow])], "focus")
        return [
            self.slider.knob(sharpness),
            scaled,
            Bars.of(self.chart, 1, t.weights.across(follow).named(label("heading_weight"))),
            write(WORKING, self.scene.word, ":   ", line, size=Size.LARGE),
            write(self.foot, label("output_of"), "   ", output, size=Size.BODY, align="left"),
            self.plane and self.plane.pulls(t.head, follow),
            self.plane and self.plane.point(t.output, follow, Stroke.HEAVY, role="focus"),
        ]


class Sharpness(LessonScene):
    def construct(self) -> None:
        run, dial = self.contexts[0], Dial(self)
        plain, sharp = dial.tables(PLAIN), dial.tables(SHARP)

        alone = facts.has_one_key(plain.head.masked[run.follow])
        sharpening = facts.sharpening(run.passage.sharpness)
        self.beat("dial", sentence=sentence_of(run), alone=alone, **sharpening)
        weights = plain.weights.across(run.follow).named(self.label("heading_weight"))
        self.show(Gaze(MAIN, run.follow, weights))
        self.cue("dial").show(dial.backdrop, dial.at(PLAIN))
        self.also(Formula(RULE, self.label("formula"), size=Size.LARGE))

        before, after = (t.weights.figure(run.follow, run.follow) for t in (plain, sharp))
        self.beat(
            "sharper",
            setting=Notation(short=True)(SHARP),
            before=before,
            after=after,
            even=facts.is_level(plain.head.masked[run.follow]),
            rises=after.printed > before.printed,
            falls=after.printed < before.printed,
        )
        self.vary(dial.at, PLAIN, SHARP, Tempo.SLOW)
        self.beat("flatter", alone=alone).vary(dial.at, SHARP, FLAT)
        self.beat("reset").vary(dial.at, FLAT, PLAIN, Tempo.SLOW)
