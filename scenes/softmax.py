"""Exponentiate, add, divide: scores become weights."""

from attnviz.illustrations.attention_bar import AttentionBar
from attnviz.illustrations.in_place import uncopied
from attnviz.illustrations.plain_shares import PlainShares
from attnviz.illustrations.response import Response
from attnviz.illustrations.score_line import ScoreLine
from attnviz.illustrations.story_scene import StoryScene
from attnviz.stage import (
    RunTables,
    Size,
    Table,
    Tempo,
    facts,
    name_of,
)
from attnviz.stage import figures as fig
from attnviz.stage.example_scene import operands_and_result
from attnviz.stage.figures import Calculation, Column, Fractions, Later, Line, Row
from attnviz.stage.figures.calculation import Step
from attnviz.tables.head import sketched
from attnviz.tables.softmax import SLIDE_DOWN, SLIDE_UP, WIDENING, Division, Saturation, Steps

SHEET = 62  # the size of a calculation's digits
NUDGE = -1.0  # what is added to a score, to see how its weight responds


class Softmax(StoryScene):
    def construct(self) -> None:
        heading = self.label("heading_scaled", unscaled=not self.example.scale)
        self.steps = steps = Steps.of(self.label, self.small, 0, heading)
        self.said = self.example_facts | steps.facts
        self.axis = ScoreLine(steps.powers.name, steps.span, steps.curve[1].max())
        self.curve = self.axis.curve(*steps.curve)
        self.legend = self.axis.in_corner(fig.Text(steps.raised.name, size=Size.HUGE))
        self.try_dividing_by_the_total()
        self.exponentiate()
        self.add_and_divide()
        self.move_the_scores()
        if self.walkthrough.passage.scale:
            self.nudge_a_score()
        self.t = RunTables(self.label, self.walkthrough, numbered=False)
        self.grid = self.grid_for(self.t)
        self.weigh_one_row()
        self.draw_the_pattern()

    # The small example.

    def try_dividing_by_the_total(self) -> None:
        scores = self.steps.scores
        division = Division(scores)
        rules = [fig.Text(self.label(it), size=52) for it in ("never_negative", "add_to_one")]

        def divided(now: Division | None) -> fig.Shown:
            headings = (
                scores.name,
                self.label("heading" if now else "divided"),
                self.label("heading_weight"),
            )
            lanes = PlainShares(now.scores if now else scores, headings, now)
            return self.under_sentence(Column(lanes, Row(rules, gap=1.2), gap=0.15))

        self.beat("question", **self.said).show(divided(None), Later(rules))
        for cue, rule in zip(("any", "add"), rules, strict=True):
            self.cue(cue).also(rule, tempo=Tempo.QUICK)

        self.beat("naive", **self.said, **division.facts, loser=self.called(division.loser))
        self.show(divided(division), tempo=Tempo.STEADY)
        if division.facts["supposed"]:
            self.cue("fails").vary(lambda way: divided(division.supposing(way)), 0, 1, Tempo.SLOW)
            self.cue("zero").vary(lambda way: divided(division.supposing(way)), 1, 2, Tempo.SLOW)

    def exponentiate(self) -> None:
        steps, axis = self.steps, self.axis
        sheet = self.sheet(steps)
        bars, numbers = (
            axis.bars(steps.powers, steps.raised),
            axis.numbers(steps.powers, steps.raised),
        )
        self.beat("curve", **self.said).cue("curve")
        self.show(self.under_sentence(axis), axis.dots(steps.powers), self.curve, self.legend)
        self.cue("above").also(bars)

        self.beat("exponentiate", **self.said)
        to_come = Later(numbers, sheet.entries(steps.raised))
        picture = [self.under_sentence(axis, sheet), self.curve, self.legend, bars.then(list)]
        self.show(picture, axis.dots(steps.powers), to_come, tempo=Tempo.STEADY)
        self.cue("raise").also(numbers, tempo=Tempo.QUICK)
        self.also(uncopied(sheet.entries(steps.raised)), tempo=Tempo.STEADY)

    def add_and_divide(self) -> None:
        steps = self.steps
        amounts = fig.Share(steps.weights, steps.raised)
        total = Line("", [self.label("sum"), steps.total.worked(0)])
        sheet = self.sheet(steps, amounts, total)
        self.beat("add", **self.said)
        self.show(
            self.plotted(steps, sheet),
            Later(sheet.step(amounts), sheet.step(total)),
            tempo=Tempo.QUICK,
        )
        operands, result = operands_and_result(sheet.entries(total))
        self.also(sheet.step(amounts), tempo=Tempo.STEADY).also(operands, tempo=Tempo.STEADY)
        self.also(result, tempo=Tempo.QUICK)

        fractions = self.fractions(steps)
        sheet = self.sheet(steps, fractions, *self.printed_weights(steps), amounts)
        self.beat("divide", **self.said)
        to_come = [sheet.step(fractions), *map(sheet.step, self.printed_weights(steps))]
        self.show(self.plotted(steps, sheet), Later(to_come), tempo=Tempo.QUICK)
        self.also(uncopied(sheet.step(fractions)), tempo=Tempo.STEADY)
        self.cue("bar").show(self.worked(steps), tempo=Tempo.STEADY)
        recipe = fig.Formula(self.label("recipe", raised=steps.raised.name), size=52)
        self.legend = self.axis.in_corner(
            Column(fig.Text(self.label("name"), size=52), recipe, gap=0)
        )
        self.cue("softmax").show(self.worked(steps), tempo=Tempo.STEADY)

    def move_the_scores(self) -> None:
        def slid(by: float) -> fig.Shown:
            return self.worked(self.steps.moved(slide=by))

        self.beat("shift", **self.said).show(slid(0), tempo=Tempo.QUICK)
        self.cue("slide").vary(slid, 0, SLIDE_UP, Tempo.STEADY)
        self.vary(slid, SLIDE_UP, SLIDE_DOWN, Tempo.STEADY).vary(slid, SLIDE_DOWN, 0, Tempo.STEADY)
        if not self.said["single"]:
            self.cue("widen").vary(lambda by: self.worked(self.steps.moved(widen=by)), 0, WIDENING)

    def sheet(self, steps: Steps, *more: Step, size: float = SHEET) -> Calculation:
        """The scores and their exponentials, and then some more steps."""
        lowered = [steps.powers] if steps.extreme else []
        return Calculation(steps.scores, *lowered, steps.raised, *more, size=size)

    def fractions(self, steps: Steps) -> Fractions:
        name = "divided" if self.printed_weights(steps) else "heading_weight"
        return Fractions(self.label(name), steps.raised, steps.total)

    def printed_weights(self, steps: Steps) -> list[Table]:
        """The row of weights, unless the bar under the calculation has room to print them all."""
        return [] if self.steps.fits_a_bar else [steps.weights]

    def plotted(self, steps: Steps, sheet: Calculation) -> fig.Shown:
        """A calculation beside the exponential's curve, with a bar up to it from each score."""
        axis, powers, raised = self.axis, steps.powers, steps.raised
        marks = [axis.bars(powers, raised), axis.numbers(powers, raised), axis.dots(powers)]
        return [self.under_sentence(axis, sheet), self.curve, self.legend, marks]

    def worked(self, steps: Steps) -> fig.Shown:
        """The same, with the whole softmax written out."""
        bar = fig.Share(steps.weights, percent=True)
        return self.plotted(
            steps, self.sheet(steps, self.fractions(steps), *self.printed_weights(steps), bar)
        )

    # Why large scores are bad for learning.

    def nudge_a_score(self) -> None:
        story = self.section("purpose") if self.comes_after("purpose_match") else None
        wide = Saturation(self.label, self.seed, story, self.colours)
        self.beat("nudge", **wide.facts)
        graph = Response(*wide.at(0).curve, self.label("lead"), self.label("even"))

        def marks(stretch: float, nudge: float = 0) -> fig.Shown:
            now = wide.at(stretch, nudge)
            reading = self.label("reading", **now.facts)
            return [graph.marker(*now.step), graph.note(1, reading)]

        def verdict(stretch: float) -> fig.Part:
            return graph.note(2, self.label("effect", **wide.at(stretch, NUDGE).facts))

        self.show(graph, graph.note(0, self.label("top_weight")), marks(1))
        self.cue("modest").vary(marks, 1, 0, Tempo.STEADY)
        self.cue("nudge").vary(lambda by: marks(0, by), 0, NUDGE, Tempo.SLOW)
        self.also(responds := verdict(0), tempo=Tempo.QUICK)

        self.beat("saturation", **wide.facts).also(without=responds, tempo=Tempo.QUICK / 2)
        self.vary(lambda way: marks(way, (1 - way) * NUDGE), 0, 1, Tempo.STEADY).cue("nudge")
        self.vary(lambda by: marks(1, by), 0, NUDGE, Tempo.SLOW)
        self.cue("slow").also(verdict(1), tempo=Tempo.QUICK)

    # The whole sentence.

    def weigh_one_row(self) -> None:
        t, run, follow = self.t, self.walkthrough, self.walkthrough.follow
        steps = Steps.of(self.label, t, follow, self.label("heading_scaled"))
        self.beat(
            "row",
            asker=self.said["asker"],
            named=self.said["named"],
            best=name_of(run, t.favourite),
            top=steps.weights.figure(t.favourite),
            mostly=facts.mostly(t.head.weights[follow, t.favourite]),
            blind=facts.has_one_key(t.head.masked[follow]),
            masked=t.masked.is_blocked(follow, -1),
            **facts.contest(t.head.weights[follow], follow),
        )
        grid, scores = self.grid, sketched(run, t.masked)
        others = grid.cells(scores.filled(lambda i, _: i != follow).quiet)
        row = grid.cells(scores.filled(follow))
        side = self.looking(follow)
        if scores.digits:
            side = [self.sheet(steps, steps.weights, fig.Share(steps.weights), size=48)]
        self.show(
            grid.beside(side), others, row, grid.ring(follow), Later(side), tempo=Tempo.STEADY
        )
        self.cue("run").also(grid.cells(t.weights.filled(follow)), side, without=row)

    def looking(self, row: int) -> list[fig.Shown]:
        """Where one word looks, as a bar, and as arcs if there is room."""
        weights, fits = self.t.weights.across(row), self.grid.leaves_room_for_sentence
        return [fig.Gaze(row, weights, digits=False) if fits else None, AttentionBar(weights)]

    def draw_the_pattern(self) -> None:
        t, run, grid, follow = self.t, self.walkthrough, self.grid, self.walkthrough.follow
        scores = sketched(run, t.masked).quiet
        self.beat("matrix", dark=self.is_dark, single=t.words.length == 1).cue("sums")
        done = [follow]
        for row in [*(i for i in grid.words if i != follow), follow]:
            done.append(row)
            self.show(
                grid.beside(self.looking(row)),
                grid.cells(t.weights.filled(done)),
                grid.cells(scores.filled([i for i in grid.words if i not in done])),
                grid.ring(row),
                tempo=min(Tempo.STEADY, Tempo.LONG / len(grid.words)),
            )
        number = grid.number(t.weights, follow, t.favourite)
        self.cue("read").also(number, tempo=Tempo.QUICK)

        self.beat("formula", masked=run.passage.causal, **facts.sharpening(run.passage.sharpness))
        name = fig.Text(self.label("name"), size=52)
        picture = grid.beside(fig.Formula(self.label("formula"), size=76), name)
        self.show(picture, grid.cells(t.weights), number, Later(name), tempo=Tempo.STEADY)
        self.cue("name").also(name, tempo=Tempo.QUICK)
