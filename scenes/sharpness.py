"""A dial that multiplies the scores, with everything recomputed by the core on every frame."""

from attnviz.core import Head
from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Bars,
    Chart,
    Drawable,
    Grid,
    LessonScene,
    Notation,
    Plane,
    RunTables,
    Slider,
    Table,
    arithmetic,
    facts,
    lay_out,
    sentence_of,
    shapes,
    token,
    write,
)

SHARP, FLAT = 2.0, 0.0


class Sharpness(LessonScene):
    def construct(self) -> None:
        self.run = self.contexts[0]
        self.setting = 1.0
        self.set_the_stage()
        self.show_the_dial()
        self.sharpen()
        self.beat("flatter")
        self.turn_to(FLAT, seconds=5)
        self.beat("reset")
        self.turn_to(1.0, seconds=2.5)

    def head_at(self, sharpness: float) -> Head:
        return self.run.but(sharpness=sharpness).head

    def set_the_stage(self) -> None:
        run, values = self.run, self.run.head.v
        flat = run.head.d_v == 2
        main, side = MAIN.columns(1.6, 1) if flat else (MAIN, MAIN)
        top, middle, self.foot = main.rows(1.5, 4.4, 0.9)
        self.slider = Slider(top, self.label("dial_name"), (FLAT, SHARP))
        self.chart = Chart(middle, RunTables(self.label, run).words, panels=2)
        self.widest = self.head_at(SHARP).scaled[run.follow]
        self.plane = plane = Plane(side, values, self.label("plane_values")) if flat else None
        self.backdrop: Drawable = None
        if plane:
            for setting in (FLAT, 1.0, SHARP):  # so that the labels keep clear of the whole sweep
                plane.pulls(self.head_at(setting), run.follow)
            dots = [plane.dot(value, "value") for value in values]
            labels = [
                plane.label(value, token(word), role="value", size=28)
                for word, value in zip(run.tokens, values, strict=True)
            ]
            self.backdrop = [plane, dots, labels]

    def as_contexts_ended(self) -> list[Grid]:
        """The first sentence's weights, over the followed word's scores."""
        run = self.run
        repeats = len(set(run.tokens)) < len(run.tokens)
        t = RunTables(self.label, run, keep=[run.follow], numbered=repeats)
        box = STAGE.columns(1, 1, 1, gap=0.35)[0].rows(1, 5.6, 1.7, gap=0.12)[1]
        name = Axis(1, [self.label("scaled_row")])
        row = Table(t.head.scaled[[run.follow]], name, t.words, decimals=3, column_labels=False)
        return lay_out(box, [t.weights.but(decimals=3)], [row]).grids

    def show_the_dial(self) -> None:
        run = self.run
        table, row = self.as_contexts_ended()
        row.quieten()
        self.open_on(table, row, table.outline(run.follow))
        self.beat("dial", sentence=sentence_of(run), **facts.sharpening(run.passage.sharpness))
        self.linger()
        scores, weights, rest = self.drawn_at(self.setting)
        self.live: Drawable = [scores, weights, rest]
        with self.step(1.4) as step:
            step.clear()
            for j in self.chart.rows:
                step.move(row.numbers.get((0, j)), scores.numbers[j])
                step.move(table.numbers.get((run.follow, j)), weights.numbers[j])
        with self.step(0.8) as step:
            step.show(self.slider, self.chart, self.backdrop, self.live)
        self.conclude(self.label("formula"))

    def drawn_at(self, sharpness: float) -> tuple[Bars, Bars, Drawable]:
        head, follow = self.head_at(sharpness), self.run.follow
        output = head.output[follow]
        figures = arithmetic.vector([*map(Notation.of(head.v), output)], "focus")
        heading, notation = self.label("heading_scaled"), Notation.of(self.widest)
        scores = Bars(self.chart, 0, head.masked[follow], heading, notation, reach=self.widest)
        heading = self.label("heading_weight")
        weights = Bars(self.chart, 1, head.weights[follow], heading, Notation(), weights=True)
        rest: Drawable = [
            self.slider.knob(sharpness),
            write(self.foot, self.label("output_of"), "   ", figures, size=38, align="left"),
            self.plane
            and [self.plane.pulls(head, follow), shapes.disc(self.plane.at(output), "focus", 14)],
        ]
        return scores, weights, rest

    def turn_to(self, setting: float, seconds: float) -> None:
        self.live = self.sweep(self.live, self.drawn_at, (self.setting, setting), seconds)
        self.setting = setting

    def sharpen(self) -> None:
        follow = self.run.follow
        plain, sharp = (self.head_at(setting) for setting in (1.0, SHARP))
        before, after = (Notation()(head.weights[follow, follow]) for head in (plain, sharp))
        self.beat(
            "sharper",
            setting=Notation(short=True)(SHARP),
            before=before,
            after=after,
            even=facts.is_level(plain.masked[follow]),
            rises=after.printed > before.printed,
            falls=after.printed < before.printed,
        )
        self.turn_to(SHARP, seconds=4)
