"""Exponentiate, add, divide: scores become weights."""

from attnviz.illustrations.score_line import ScoreLine
from attnviz.illustrations.story_scene import StoryScene
from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Graph,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    name_of,
    rich,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.example_scene import operands_and_result
from attnviz.stage.figures import Calculation, Column, Entries, Fractions, InTurn, Later, Line, Row
from attnviz.stage.figures.calculation import Step
from attnviz.tables.head import sketched
from attnviz.tables.purpose import PurposeTables
from attnviz.tables.softmax import SLIDE_DOWN, SLIDE_UP, WIDENING, Division, Saturation, Steps

SHEET = 52  # the size of the digits in a calculation that has half of the stage
NUDGE = 1.0  # what is added to a score, to see how its weight responds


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
        self.weigh_one_row()
        self.draw_the_pattern()

    # The small example.

    def try_dividing_by_the_total(self) -> None:
        scores = self.steps.scores
        division, unknown = Division(scores), [rich("?", role="weight")] * scores.rows.length
        (low, high), (least, most) = division.span, self.steps.span
        axis = ScoreLine(scores.name, (min(low, least), max(high, most)))
        names = "never_negative", "add_to_one"
        rules = [axis.above(fig.Text(self.label(it), size=52), i, 2) for i, it in enumerate(names)]

        weights = Entries(self.label("heading_weight"), unknown)
        sheet = Calculation(scores, weights, size=SHEET)
        self.beat("question", **self.said)
        self.show(
            self.under_sentence(axis, sheet), axis.dots(scores), Later(rules, sheet.step(weights))
        )
        self.cue("proportions").also(sheet.step(weights), tempo=Tempo.STEADY)
        for cue, rule in zip(("any", "add"), rules, strict=True):
            self.cue(cue).also(rule, tempo=Tempo.QUICK)

        def divided(now: Division, *, is_done: bool = True) -> fig.Shown:
            shares = [
                rich(it, "%", role="focus" if it.printed < 0 else "weight") for it in now.shares
            ]
            result = Entries(self.label("heading_weight"), shares or unknown)
            fractions = Fractions(self.label("heading"), now.scores, now.total)
            sheet = Calculation(now.scores, fractions, result, size=SHEET)
            picture = [self.under_sentence(axis, sheet), axis.dots(now.scores), rules]
            return [picture, None if is_done else Later(sheet.entries(result))]

        self.beat("naive", **self.said, **division.facts, loser=self.called(division.loser))
        self.show(divided(division, is_done=False)).show(divided(division), tempo=Tempo.STEADY)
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
        self.beat("curve", **self.said)
        self.show(
            self.under_sentence(axis, sheet),
            axis.dots(steps.powers),
            Later(sheet.step(steps.raised)),
        )
        self.cue("curve").also(InTurn([self.curve, self.legend]))
        self.cue("above").also(bars)

        self.beat("exponentiate", **self.said)
        self.cue("raise").also(numbers, sheet.name(steps.raised), tempo=Tempo.STEADY)
        self.also(sheet.entries(steps.raised))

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
        self.also(sheet.step(amounts)).also(operands, tempo=Tempo.STEADY)
        self.also(result, tempo=Tempo.QUICK)

        fractions = self.fractions(steps)
        sheet = self.sheet(steps, fractions, steps.weights, amounts)
        self.beat("divide", **self.said)
        self.show(self.plotted(steps, sheet), Later(sheet.step(steps.weights)))
        self.cue("bar").show(self.worked(steps))
        recipe = fig.Formula(self.label("recipe", raised=steps.raised.name), size=52)
        self.legend = self.axis.in_corner(Column(fig.Text(self.label("name"), size=52), recipe))
        self.cue("softmax").show(self.worked(steps), tempo=Tempo.STEADY)

    def move_the_scores(self) -> None:
        def slid(by: float) -> fig.Shown:
            return self.worked(self.steps.moved(slide=by))

        self.beat("shift", **self.said).show(slid(0), tempo=Tempo.QUICK)
        self.cue("slide").vary(slid, 0, SLIDE_UP, Tempo.STEADY)
        self.vary(slid, SLIDE_UP, SLIDE_DOWN, Tempo.SLOW).vary(slid, SLIDE_DOWN, 0, Tempo.STEADY)
        if not self.said["single"]:
            self.cue("widen").vary(lambda by: self.worked(self.steps.moved(widen=by)), 0, WIDENING)

    def sheet(self, steps: Steps, *more: Step, size: float = SHEET) -> Calculation:
        """The scores and their exponentials, and then some more steps."""
        lowered = [steps.powers] if steps.extreme else []
        return Calculation(steps.scores, *lowered, steps.raised, *more, size=size)

    def fractions(self, steps: Steps) -> Fractions:
        return Fractions(self.label("divided"), steps.raised, steps.total)

    def plotted(self, steps: Steps, sheet: Calculation) -> fig.Shown:
        """A calculation beside the exponential's curve, with a bar up to it from each score."""
        axis, powers, raised = self.axis, steps.powers, steps.raised
        marks = [axis.bars(powers, raised), axis.numbers(powers, raised), axis.dots(powers)]
        return [self.under_sentence(axis, sheet), self.curve, self.legend, marks]

    def worked(self, steps: Steps) -> fig.Shown:
        """The same, with the whole softmax written out."""
        bar = fig.Share(steps.weights, percent=True)
        return self.plotted(steps, self.sheet(steps, self.fractions(steps), steps.weights, bar))

    # Why large scores are bad for learning.

    def nudge_a_score(self) -> None:
        story = self.section("purpose") if self.comes_after("purpose_match") else None
        wide = Saturation(self.label, self.seed, story)
        self.beat("nudge", **wide.facts)
        graph = fig.Graph(self.label("lead"), self.label("top_weight"))
        room_for_one = fig.Part(lambda _: None, graph, reach=(0, 1))

        def picture(stretch: float, nudge: float = 0, title: str = "") -> fig.Shown:
            now = wide.at(stretch, nudge)
            curves = [
                graph.curve(*now.curve, "weight", Stroke.NORMAL),
                graph.curve(*now.step, "focus", Stroke.HEAVY),
            ]
            lines = [
                self.label(title) if title else "",
                self.label("effect" if nudge else "ahead", **now.facts),
            ]
            notes = [note(graph, place, line) for place, line in enumerate(lines)]
            return [
                Column(graph, fig.Share(now.weights)),
                room_for_one,
                curves,
                graph.point(*now.step, 2),
                notes,
            ]

        self.show(picture(1))
        self.cue("modest").vary(picture, 1, 0, Tempo.STEADY)
        self.show(picture(0, title="heading"), tempo=Tempo.QUICK)
        self.cue("nudge").vary(lambda by: picture(0, by, "heading"), 0, NUDGE, Tempo.SLOW)

        self.beat("saturation", **wide.facts).show(picture(0, title="scaled"), tempo=Tempo.QUICK)
        self.vary(picture, 0, 1, Tempo.STEADY).cue("nudge")
        self.vary(lambda by: picture(1, by, "unscaled"), 0, NUDGE, Tempo.STEADY)
        slope = self.label("slope"), "  =  ", wide.at(1).facts["steepness"]
        self.cue("slow").also(note(graph, 2, slope), tempo=Tempo.QUICK)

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
        self.show(sketched(run, t.masked).ringed().lit(follow), tempo=Tempo.STEADY)
        later: list[Step] = [steps.raised, steps.weights, fig.Share(steps.weights, percent=True)]
        sheet = self.sheet(steps, *later[1:], size=58)
        self.cue("run").show(sheet, Later(map(sheet.step, later)), tempo=Tempo.STEADY)
        for step in later:
            self.also(sheet.step(step), tempo=Tempo.QUICK)

    def draw_the_pattern(self) -> None:
        t, run, follow = self.t, self.walkthrough, self.walkthrough.follow
        whole = self.pattern(t.weights)
        others = whole.entries([i for i in range(t.words.length) if i != follow])
        self.beat("matrix", dark=self.is_dark, single=t.words.length == 1)
        self.show(whole, whole.ring(follow), Later(others)).cue("sums").also(
            others, tempo=Tempo.STEADY
        )
        read = self.pattern(t.weights.ringed().lit(follow))
        largest = read.number(follow, t.favourite)
        self.cue("read").show(read, largest, tempo=Tempo.STEADY)

        story = PurposeTables(self.label, self.section("purpose"))
        is_told = self.comes_after("purpose_match") and story.run.tokens != run.tokens
        self.beat(
            "formula",
            masked=run.passage.causal,
            told=is_told,
            asks_alone=story.asks_alone,
            asker=token(story.run.tokens[story.follow], "focus"),
            answer=token(story.run.tokens[story.favourite], bold=True),
            **facts.sharpening(run.passage.sharpness),
        )
        if is_told:
            earlier = fig.Pattern(story.weights)
            self.show(earlier, tempo=Tempo.STEADY)
            self.cue("dot").also(earlier.ring(story.follow, story.favourite), tempo=Tempo.QUICK)
        name = fig.Text(self.label("name"), size=52)
        words = Column(fig.Formula(self.label("formula"), size=76), name, gap=0.7)
        self.cue("name").show(Row(read, words, shares=[5, 4]), largest, tempo=Tempo.STEADY)

    def pattern(self, table: Table) -> fig.Pattern:
        return fig.Pattern(table, [self.label("heading_queries"), self.label("heading_keys")])


def note(graph: fig.Graph, line: int, content: Content) -> fig.Part:
    """One of three lines of text in the lower right of the graph, where its curve never goes."""

    def draw(drawn: Graph) -> Drawable:
        left = drawn.at(3, 0)[0]
        room = Box(left, drawn.at(0, 0.1)[1], drawn.area.right, drawn.at(0, 0.72)[1])
        return write(room.rows(1, 1, 1, gap=0)[line], content, size=Size.LARGE, bold=not line)

    return graph.part(draw)
