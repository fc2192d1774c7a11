"""How a model learns: it guesses every next token of a text, and pays for its surprise."""

from attnviz.illustrations.copy_route import NOTE
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.running_curve import RunningCurve
from attnviz.illustrations.surprise import COST, CostGraph, Rounds, bars, cover, guess
from attnviz.illustrations.token_row import COPIED, TokenChips
from attnviz.illustrations.two_heads import TwoHeads
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.small_model import SmallModel
from attnviz.lesson.measured.token_text import readable
from attnviz.stage import Gap, LessonScene, Tempo, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.induction import InductionTables, is_induction
from attnviz.tables.loss import LossTables, SnapshotTables, cost_of
from attnviz.tables.sampling import percentage, said_percentage

GAMES, ROUNDS = 2, 9  # how many guesses are played one by one, and how many all at once
CRUDE_SNAPSHOT = 16  # by this one, the small model has formed its first, crude habit
EXAMPLES = {"sure": 1, "tenth": 0.1, "hundredth": 0.01}  # chances, each a tenth of the last
TALL = 0.2  # the least chance whose bar may fill the room


class Loss(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables, self.end = LossTables(self.inspection), len(self.inspection.tokens)
        self.text = Excerpt.with_answer(self.inspection, above=560)
        self.guessed = [i for i in self.text.slots if 0 < i < self.end]
        self.is_built_in = self.section("gpt").is_built_in
        self.has_found_heads = is_induction(self.inspection) and self.comes_after("induction")
        self.play_the_game()
        if self.guessed:
            self.guess_everywhere()
            self.mark_the_guesses()
        self.turn_chance_into_cost()
        self.add_up_the_surprise()
        self.watch_a_small_model()

    def play_the_game(self) -> None:
        start = self.text.tokens[: GAMES + 1]
        text = Excerpt(start, {}, range(len(start)), above=200, below=100, size=140)
        self.beat("game", found=self.has_found_heads)
        if self.has_found_heads:
            sizes, names = self.inspection.sizes, (self.label("block"), self.label("heads"))
            wall = HeadWall(sizes.blocks, sizes.heads, names)
            self.show(wall, wall.lights(InductionTables(self.inspection).looks)).cue("text")
        self.show(TokenChips(self.inspection.tokens, size=84), tempo=Tempo.STEADY).cue("cover")
        places = range(1, min(len(start), max(2, self.end)))
        for place in places:
            unseen = text.row.chip(*range(place, len(text.row.tokens)))
            favourite = token(readable(self.inspection.favourites[place - 1].token))
            said, hidden = (
                guess(text, place, self.label("guess", token=favourite)),
                cover(text, place),
            )
            self.show(text.row, Later(unseen), hidden, tempo=Tempo.STEADY)
            if place == 1:
                self.cue("guess")
            self.also(said, tempo=Tempo.STEADY)
            if place == 1:
                self.cue("look")
            if place < places[-1]:
                self.also(text.chip(place), without=hidden, tempo=Tempo.STEADY)

    def guess_everywhere(self) -> None:
        tokens = self.inspection.tokens[: ROUNDS + 1]
        while len(Excerpt(tokens, {}).slots) < len(tokens):
            tokens = tokens[:-1]
        rounds = Rounds(self.inspection.tokens[: max(2, len(tokens))])
        self.beat("all").show(Later(rounds), tempo=Tempo.QUICK).also(rounds.lines, tempo=Tempo.LONG)
        self.cue("once").also(rounds.covers, tempo=Tempo.STEADY)

    def picture(self, heading: str) -> fig.Shown:
        title = fig.Text(self.label(heading), size=48)
        return Column(title, self.text.row), Later(self.text.chip(self.end))

    def chance_bars(self) -> fig.Part:
        numbers = {i: percentage(self.tables.chances, i) for i in self.guessed}
        top = max(TALL, *self.tables.chances.values[self.guessed, 0])
        return bars(self.text, self.tables.chances, numbers, "weight", top=top)

    def mark_the_guesses(self) -> None:
        text, chances = self.text, self.tables.chances
        best = max(self.guessed, key=lambda i: chances.values[i, 0])
        self.beat("chance", best=text.name(best), share=said_percentage(self.label, chances, best))
        self.show(self.picture("heading")).cue("bars").also(self.chance_bars())
        self.cue("best").also(text.ring(best), tempo=Tempo.STEADY)

    def turn_chance_into_cost(self) -> None:
        product = self.tables.product if len(self.guessed) == self.end - 1 > 1 else None
        self.beat(
            "surprise",
            tenth=cost_of(EXAMPLES["tenth"]),
            product=product or "",
            multiplied=bool(product),
            absurd=self.tables.zeros > 6,
        )
        if product:
            self.show(self.picture("heading"), self.chance_bars(), tempo=Tempo.STEADY)
        graph = CostGraph((self.label("across"), self.label("up")))
        formula = graph.note(0, self.label("formula"))
        (self.cue("formula") if product else self).clear_stage()
        self.show(graph, formula, tempo=Tempo.QUICK)
        self.also(graph.curve)
        for name, chance in EXAMPLES.items():
            self.cue(name).also(graph.point(chance), tempo=Tempo.STEADY)
        self.cue("average").also(graph.note(1, self.label("average")))

    def add_up_the_surprise(self) -> None:
        t, text, copied = self.tables, self.text, self.inspection.copied
        costs = bars(text, t.surprises, {i: t.cost(i) for i in self.guessed}, COST)
        if self.guessed:
            cheap, *_, dear = sorted(self.guessed * 2, key=lambda i: t.cost(i).value)
            dear = copied if copied and copied != cheap else dear
            self.beat(
                "tokens",
                built_in=self.is_built_in,
                single=cheap == dear,
                cheap=text.name(cheap),
                dear=text.name(dear),
                low=t.cost(cheap),
                high=t.cost(dear),
                loss=t.loss,
            )
            self.show(self.picture("heading"), tempo=Tempo.STEADY).also(costs)
            self.cue("cheap").also(ring := text.ring(cheap), tempo=Tempo.STEADY)
            if cheap != dear:
                self.cue("dear").also(text.ring(dear), without=ring, tempo=Tempo.STEADY)

        first, second = t.cost(copied or self.end), t.cost(self.end)
        self.beat(
            "second",
            built_in=self.is_built_in,
            cheaper=second.printed < first.printed,
            copying=second.printed < first.printed and self.inspection.repeats,
            copy=bool(copied),
            answer=text.name(self.end),
            first=first,
            second=second,
        )
        self.show(self.picture("heading"), costs, tempo=Tempo.STEADY)
        self.cue("on").also(text.chip(self.end), tempo=Tempo.STEADY)
        self.cue("costs").also(bars(text, t.surprises, {self.end: second}, "attended"))
        if copied:
            rest = {i: t.cost(i) for i in self.guessed if i != copied}
            others = bars(text, t.surprises, rest, COST, strength=0.4)
            pair = bars(text, t.surprises, {copied: first, self.end: second}, "attended")
            heading = fig.Text(self.label("heading"), size=48)
            self.cue("again").show(Column(heading, text.row), others, pair)

    def watch_a_small_model(self) -> None:
        model: SmallModel = self.section("gpt").small_model
        snapshots = [SnapshotTables(model, it) for it in model.snapshots]
        start, crude, trained = snapshots[0], CRUDE_SNAPSHOT, len(snapshots) - 1
        named = [*range(len(model.name)), *start.second]
        heads = TwoHeads(model.example, dict.fromkeys(named, "focus"))
        graph = RunningCurve((snapshots[-1].step, start.point[1]), self.label("across"))
        frame = Column(graph, heads.letters, shares=(1, 2.6), gap=Gap.TIGHT)

        def first(t: SnapshotTables) -> fig.Shown:
            name = heads.name(self.label("first"), NOTE, above=False)
            return name, heads.arcs(t.first, NOTE, above=False)

        def second(t: SnapshotTables) -> fig.Shown:
            name = heads.name(self.label("later"), COPIED, above=True)
            return name, heads.arcs(t.second, COPIED, above=True)

        def reading(t: SnapshotTables) -> fig.Part:
            return graph.corner(self.label("reading", cost=t.cost), COST)

        def training(number: float) -> fig.Shown:
            t = snapshots[round(number)]
            return frame, graph.trace(t.progress, COST), reading(t), first(t), second(t)

        self.beat("small").clear_stage().show(heads.letters, tempo=Tempo.STEADY)
        self.cue("heads").also(first(start), tempo=Tempo.STEADY)
        self.also(second(start), tempo=Tempo.STEADY)

        self.beat("training", asker=token(model.name[0]), found=token(model.name[1]))
        self.show(training(0))
        self.cue("crude").vary(training, 0, crude, Tempo.SLOW)
        self.cue("on").vary(training, crude, trained, 2 * Tempo.LONG)
        self.cue("copies").also(heads.rings(min(start.second), 1), tempo=Tempo.STEADY)

        off = SnapshotTables(model, model.without_first_head)
        self.beat("proof", before=snapshots[-1].cost, after=off.cost)
        curve = graph.trace(snapshots[-1].progress, COST)
        silent = heads.name(self.label("off"), "muted", above=False)
        self.cue("off").show(frame, curve, silent, second(snapshots[-1]), tempo=Tempo.STEADY)
        self.cue("lost").show(frame, curve, silent, second(off), tempo=Tempo.STEADY)
        result = graph.ball(off.point), graph.corner(self.label("result"), "ink")
        self.cue("cost").also(result, tempo=Tempo.STEADY)
