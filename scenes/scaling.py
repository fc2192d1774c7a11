"""Why scores are divided by √d_k: those of wide vectors spread out, and one key takes all."""

import math

from attnviz.illustrations.spreads import BarVector, Walks
from attnviz.illustrations.story_scene import StoryScene
from attnviz.notation.tables import on_one_scale
from attnviz.stage import Rich, RunTables, Table, Tempo, arithmetic, facts
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.head import sketched
from attnviz.tables.scaling import (
    NARROWEST,
    TYPICAL,
    WIDEST,
    RandomScores,
    ScaledExample,
    root_of,
    row_leaders,
)


class Scaling(StoryScene):
    def construct(self) -> None:
        self.run = self.walkthrough.but(scale=True)  # whatever the rest of the lesson does
        self.t = RunTables(self.label, self.run, numbered=False)
        self.grid = self.grid_for(self.t)
        story = self.section("purpose") if self.comes_after("purpose_match") else None
        self.random = RandomScores(self.label, self.seed, story, self.colours)
        self.warn_of_wide_heads()
        self.measure_the_spread()
        self.show_the_harm()
        self.divide_by_the_root()
        self.show_the_cure()
        self.scale_the_example()
        self.scale_the_grid()

    def warn_of_wide_heads(self) -> None:
        t, d_k = self.t, self.t.d_k.length
        self.beat("question", d_k=d_k, unit=d_k == 1, large=d_k >= TYPICAL, typical=TYPICAL)
        ours = self.strips(t.q.take(self.run.follow), t.k.take(t.favourite))
        scores = self.grid.cells(sketched(self.run, t.scores))
        self.show(self.grid.beside(ours), scores, Later(ours), tempo=Tempo.STEADY)
        self.cue("ours").also(ours, self.grid.ring(self.run.follow, t.favourite), tempo=Tempo.QUICK)
        if d_k < TYPICAL:
            self.cue("divide").clear_stage().show(
                Column(self.strips(*self.random.typical_terms[:2]))
            )

    def strips(self, *rows: Table) -> list[BarVector]:
        d_k = rows[0].columns.length
        return [BarVector(it, self.label(f"a_{it.role}", d_k=d_k, unit=d_k == 1)) for it in rows]

    def measure_the_spread(self) -> None:
        random = self.random
        self.beat(
            "spread",
            count=arithmetic.count(len(random.walks())),
            typical=TYPICAL,
            widest=WIDEST,
            typical_spread=random.spread(TYPICAL, decimals=0),
            widest_spread=random.spread(WIDEST, decimals=0),
        )
        *pair, products = self.strips(*random.typical_terms)
        self.show(Column(pair, Later(products)), tempo=Tempo.STEADY).also(products)
        one, few = random.walks(TYPICAL)[:1], random.walks(TYPICAL)
        first, many = Walks(one, one, self.label("walks")), Walks(few, few, self.label("axis"))
        self.cue("stack").show(first, first.first_walk)
        self.cue("wider").show(many, many.crowd, many.first_line, self.measure(many, TYPICAL))
        walks = Walks(random.walks(), random.walks(), self.label("axis"))
        measures = [self.measure(walks, d_k) for d_k in (TYPICAL, WIDEST)]
        self.cue("widest").show(walks, walks.crowd, walks.first_line, measures[0])
        self.also(measures[1], tempo=Tempo.QUICK)
        roots = [self.measure(walks, d_k, root_of(d_k)) for d_k in (TYPICAL, WIDEST)]
        self.cue("root").also(walks.band(random.spreads()), roots, without=measures)

    def measure(
        self, walks: Walks, d_k: int, root: Rich = (), *, divided: bool = False
    ) -> fig.Part:
        spread = self.random.spread(d_k, divided=divided)
        heading = root or self.label("shrunk" if divided else "wide", d_k=d_k)
        return walks.measure(d_k, spread.value, heading, self.label("measured", spread=spread))

    def show_the_harm(self) -> None:
        random = self.random
        self.beat("harm", **random.contest)
        walks, shares = self.contest(divided=False)
        self.show(Column(walks, Later(shares)), tempo=Tempo.QUICK).also(walks.race(random.scores))
        self.cue("wider").also(shares, tempo=Tempo.STEADY)

    def contest(self, *, divided: bool) -> tuple[Walks, fig.Shown]:
        """Some keys' scores as they are added up, and their shares of the attention."""
        random = self.random
        axis = self.label("divided_scores" if divided else "undivided", **random.contest)
        walks = Walks(random.calm_race if divided else random.race, random.race, axis, named=True)
        share = fig.Share(random.calm_weights if divided else random.weights)
        return walks, Column(fig.Text(self.label("shares")), share, gap=0.1)

    def divide_by_the_root(self) -> None:
        def funnel(*, divided: bool, zoomed: bool = False) -> fig.Shown:
            random, axis = self.random, self.label("axis" if divided else "undivided_axis")
            walks = Walks(random.walks(divided=divided), random.walks(divided=zoomed), axis)
            measures = [self.measure(walks, d_k, divided=divided) for d_k in (TYPICAL, WIDEST)]
            band = walks.band(random.spreads(divided=divided))
            before = walks.faint_walks(random.walks(), "muted") if divided and not zoomed else None
            return [walks, walks.crowd, band, measures, before]

        self.beat("divide").show(funnel(divided=False), tempo=Tempo.STEADY)
        self.cue("divide").show(funnel(divided=True))
        self.beat("coincide", narrowest=NARROWEST)
        self.show(funnel(divided=True, zoomed=True), tempo=Tempo.STEADY)

    def show_the_cure(self) -> None:
        random = self.random
        self.beat("cure", **random.contest)
        wild, calm = self.contest(divided=False), self.contest(divided=True)
        self.clear_stage().show(Column(wild), wild[0].race(random.scores), tempo=Tempo.STEADY)
        self.cue("divide")
        together = calm[0].race(random.scaled).then(list)  # each walk keeps its dot at its end
        self.show(Column(calm), calm[0].faint_walks(random.race, "muted"), together)

    def scale_the_example(self) -> None:
        t = ScaledExample(self.label, self.example, self.example_as_given, [*self.colours.values()])
        self.beat("example", **t.facts).clear_stage()
        names = ("heading_score", "divided", "heading_weight")
        scores, scaled, weights = (
            it.named(self.label(name)) for it, name in zip(t.steps, names, strict=True)
        )
        root = fig.Text([self.label("entries"), ",   ", root_of(t.head.d_k, 4)])
        if not self.comes_after("softmax_divide"):
            sheet = fig.Calculation(scores, scaled)
            self.show(Column(root, sheet), Later(sheet.step(scaled)))
            self.cue("smaller").also(sheet.step(scaled), tempo=Tempo.STEADY)
            return
        raised = t.exponentials.named(self.label("exponential"))
        total = fig.Line(self.label("total"), t.total.figure(0))
        output = arithmetic.vector(t.output.but(decimals=3).row(0), "value")
        rest: list[Table | fig.Line] = [raised, total] if t.is_plain else []
        rest += [weights, fig.Line(self.label("name_output"), output)]
        sheet = fig.Calculation(scores, scaled, *rest, size=50)
        steps = fig.InTurn(map(sheet.step, rest))

        def bar(name: str, shares: Table) -> Column:
            return Column(
                fig.Text(self.label(name), size=52), fig.Share(shares, percent=True), gap=0.1
            )

        before, after = bar("before_dividing", t.undivided), bar("after_dividing", weights)
        picture = Row(Column(root, before, after, gap=0.6), sheet, shares=(6, 5))
        self.show(picture, Later(sheet.step(scaled), steps, after), tempo=Tempo.STEADY)
        self.cue("smaller").also(fig.InTurn([sheet.step(scaled), steps]), tempo=Tempo.STEADY)
        self.cue("weights").also(after, tempo=Tempo.STEADY)

    def scale_the_grid(self) -> None:
        t, follow, sharpness = self.t, self.run.follow, self.run.passage.sharpness
        root = math.sqrt(t.d_k.length)
        unchanged = math.isclose(sharpness, root)
        self.beat(
            "matrix",
            d_k=t.d_k.length,
            unchanged=unchanged,
            same_root=self.example.d_k == t.d_k.length,
            **facts.sharpening(sharpness),
        )
        grid = self.grid
        scores, scaled = on_one_scale(*(sketched(self.run, it) for it in (t.scores, t.scaled)))
        formula = fig.Formula(self.label("divided_grid"), size=110)
        line = fig.Text(t.scaled.worked(follow, t.favourite), size=48, lines=3)
        picture, ring = grid.beside(formula, line), grid.ring(follow, t.favourite, "ink")
        self.clear_stage().show(picture, grid.cells(scores), Later(line), tempo=Tempo.QUICK)
        self.cue("every").show(picture, grid.cells(scaled), ring)

        leaders = [row_leaders(t.scores.across(i)) for i in range(t.words.length)]
        calmer = sharpness < root and not unchanged
        self.beat("ranking", flat=sharpness == 0, tie=len(leaders[follow]) > 1, calmer=calmer)
        if sharpness:
            self.cue("leader")
        leading = scaled.lit(lambda i, j: not sharpness or j in leaders[i])
        self.show(grid.beside(formula), grid.cells(leading), tempo=Tempo.STEADY)

        self.beat("formula", **facts.sharpening(sharpness))
        name = fig.Text(self.label("name"), size=52, bold=True)
        whole = fig.Formula(self.label("formula"), size=76)
        self.show(grid.beside(whole, name), grid.cells(scaled), Later(name), tempo=Tempo.STEADY)
        self.cue("next").also(name, tempo=Tempo.STEADY)
