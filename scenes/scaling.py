"""Why scores are divided by √d_k: those of wide vectors spread out, and one key takes all."""

import math

from attnviz.illustrations.spreads import Histograms, ScoreLine, Strip, Walks
from attnviz.stage import LessonScene, RunTables, Size, Table, Tempo, arithmetic, facts
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.head import is_long, sketched
from attnviz.tables.scaling import (
    NARROWEST,
    TYPICAL,
    WIDEST,
    RandomScores,
    ScaledExample,
    root_of,
    row_leaders,
)


class Scaling(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough.but(scale=True)  # whatever the rest of the lesson does
        self.t = RunTables(self.label, self.run, numbered=is_long(self.run))
        self.random = RandomScores(self.label, self.seed)
        self.warn_of_wide_heads()
        self.measure_the_spread()
        self.show_the_harm()
        self.divide_by_the_root()
        self.show_the_cure()
        self.scale_the_example()
        self.scale_the_grid()
        self.name_the_formula()

    def warn_of_wide_heads(self) -> None:
        t, d_k = self.t, self.t.d_k.length
        self.beat("question", d_k=d_k, unit=d_k == 1, large=d_k >= TYPICAL, typical=TYPICAL)
        self.show(sketched(self.run, t.scores), tempo=Tempo.STEADY)
        self.cue("ours").show(
            self.pair(t.q.take(self.run.follow), t.k.take(t.favourite)), tempo=Tempo.STEADY
        )
        if d_k < TYPICAL:
            self.cue("divide").show(self.pair(*self.random.typical_pair))

    def pair(self, query: Table, key: Table) -> fig.Shown:
        d_k = query.columns.length
        return Column(
            (Strip(it, self.label(f"a_{it.role}", d_k=d_k, unit=d_k == 1)) for it in (query, key)),
            gap=0.6,
        )

    def measure_the_spread(self) -> None:
        random = self.random
        self.beat(
            "spread",
            count=arithmetic.count(len(random.samples(WIDEST))),
            typical=TYPICAL,
            widest=WIDEST,
            typical_spread=random.spread(TYPICAL, decimals=0),
            widest_spread=random.spread(WIDEST, decimals=0),
        )
        walks = Walks(random, self.label)
        self.show(walks, tempo=Tempo.STEADY).also(walks.first)
        self.cue("more").also(walks.others)
        histograms = Histograms(random, self.label, self.label("axis"))
        narrow = histograms.of(NARROWEST), histograms.of(TYPICAL)
        self.cue("wider").show(histograms, narrow, tempo=Tempo.STEADY)
        self.cue("widest").also(histograms.of(WIDEST), tempo=Tempo.STEADY)
        self.cue("root").show(walks, walks.others, walks.first, walks.root, tempo=Tempo.STEADY)

    def show_the_harm(self) -> None:
        self.beat("harm", **self.random.contest)
        scores, shares = self.contest(self.random.scores, self.random.weights, "undivided")
        self.show(Column(scores, Later(shares))).cue("wider").also(shares)
        self.cue("widest").also(fig.ring(scores.leader, role="weight"), tempo=Tempo.QUICK)

    def contest(self, scores: Table, weights: Table, axis: str) -> tuple[ScoreLine, fig.Shown]:
        """Some keys' scores along a line, and their shares of the attention."""
        line = ScoreLine(scores, self.random.scores, self.label(axis, widest=WIDEST))
        return line, Column(fig.Text(self.label("shares")), fig.Share(weights), gap=0.1)

    def divide_by_the_root(self) -> None:
        self.beat("divide")
        random, axis = self.random, self.label("axis")
        before = Histograms(random, self.label, self.label("undivided_axis"))
        after = Histograms(random, self.label, axis)
        self.show(before, before.of())
        self.cue("divide").show(after, after.outlines, after.of(divided=True))

        self.beat("coincide", narrowest=NARROWEST)
        close = Histograms(random, self.label, axis, zoomed=True)
        together = Histograms(random, self.label, axis, zoomed=True, together=True)
        self.show(close, close.of(divided=True), tempo=Tempo.STEADY)
        self.cue("together").show(together, together.of(divided=True))

    def show_the_cure(self) -> None:
        random = self.random
        self.beat("cure", **random.contest)
        wild = self.contest(random.scores, random.weights, "undivided")
        calm = self.contest(random.scaled, random.calm_weights, "divided_scores")
        self.show(Column(wild), tempo=Tempo.STEADY).cue("divide").show(Column(calm))

    def scale_the_example(self) -> None:
        t = ScaledExample(self.label, self.example, self.example_as_given)
        self.beat("example", **t.facts)
        names = ("heading_score", "divided", "heading_weight")
        scores, scaled, weights = (
            it.named(self.label(name)) for it, name in zip(t.steps, names, strict=True)
        )
        softmax: list[Table | fig.Fractions] = []
        if self.comes_after("softmax_divide"):
            raised = t.exponentials.named(self.label("exponential"))
            fractions = fig.Fractions(self.label("fraction"), raised, t.total)
            softmax = [raised, fractions, weights] if t.is_plain else [weights]
        sheet = fig.Calculation(scores, scaled, *softmax)
        notes = Column(
            fig.Text(self.label("entries"), lines=2),
            fig.Text(root_of(t.head.d_k, 4), size=Size.HUGE),
        )
        output = arithmetic.vector(t.output.but(decimals=3).row(0), "value")
        result = Column(fig.Text(self.label("name_output")), fig.Text(output, size=Size.HUGE))
        steps = [sheet.step(step) for step in (scaled, *softmax)]
        side = Column(notes, Later(result) if softmax else None, gap=1.2)
        self.show(Row(sheet, side, shares=(2, 1)), Later(steps))
        self.cue("smaller").also(steps[0], tempo=Tempo.STEADY)
        if softmax:
            self.cue("weights").also(fig.InTurn(steps[1:]))
            self.also(result, tempo=Tempo.STEADY)

    def scale_the_grid(self) -> None:
        t, follow, sharpness = self.t, self.run.follow, self.run.passage.sharpness
        root = math.sqrt(t.d_k.length)
        unchanged = math.isclose(sharpness, root)
        self.beat("matrix", d_k=t.d_k.length, unchanged=unchanged, **facts.sharpening(sharpness))
        self.show(sketched(self.run, t.scores).ringed(), tempo=Tempo.STEADY)
        self.cue("every").show(sketched(self.run, t.scaled).ringed(), tempo=Tempo.QUICK)
        self.work(t.scaled.worked(follow, t.favourite), tempo=Tempo.STEADY)

        rows = [table.across(follow).but(role="key") for table in (t.scores, t.scaled)]
        leaders, calmer = row_leaders(rows[0]), sharpness < root and not unchanged
        self.beat("ranking", flat=sharpness == 0, tie=len(leaders) > 1, calmer=calmer)
        chart = fig.Chart(*rows, one_scale=True)
        rings = [
            fig.ring(chart.labels(i), *(chart.entries(row, i) for row in rows)) for i in leaders
        ]
        self.show(chart, tempo=Tempo.STEADY)
        self.cue("leader").also(rings if sharpness else None, tempo=Tempo.QUICK)

    def name_the_formula(self) -> None:
        self.beat("formula", **facts.sharpening(self.run.passage.sharpness))
        name = fig.Text(self.label("name"), size=Size.HUGE)
        formula = fig.Formula(self.label("formula"), size=130)
        self.show(Column(formula, Later(name), gap=0.8), tempo=Tempo.STEADY)
        self.cue("next").also(name, tempo=Tempo.STEADY)
