"""How a model learns: it guesses every next token of a text, and pays for its surprise."""

from functools import partial

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.knobs import Knob, KnobField
from attnviz.illustrations.running_curve import RunningCurve
from attnviz.illustrations.surprise import COST, CostGraph, Rounds, bars, cover, guess
from attnviz.illustrations.token_row import TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.lesson.measured.token_text import readable
from attnviz.stage import Gap, LessonScene, Tempo, arithmetic, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.induction import InductionTables, is_induction
from attnviz.tables.loss import LossTables, ToyHead, cost_of
from attnviz.tables.sampling import percentage, said_percentage
from attnviz.tables.senses import model_name

GAMES, ROUNDS = 2, 9  # how many guesses are played one by one, and how many all at once
STEPS = 24  # of gradient descent
BY_HAND = 3  # how far a dial is turned, to see what it does
HABITS = {"first_habit": "weight", "own_habit": "weight", "useful_habit": "attended"}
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
        if self.inspection.repeats and self.inspection.copied:
            self.train_a_toy_head(self.inspection.copied)
            self.turn_every_dial()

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
        (self.cue("formula") if product else self).show(graph, formula, tempo=Tempo.STEADY)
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

    def train_a_toy_head(self, copied: int) -> None:
        text, untrained = Excerpt.with_answer(self.inspection, above=300), ToyHead(self.end, copied)
        values = {"last": text.name(self.end - 1), "answer": text.name(copied)}
        graph = RunningCurve((STEPS, untrained.turned(0, BY_HAND).surprise), self.label("across"))
        others = {i: "" for i in text.slots if i < self.end and i != copied}

        def picture(toy: ToyHead, steps: float = 0, *, hinted: bool = False) -> fig.Shown:
            knobs = (
                Knob(self.label(name), setting, role, slope if hinted else 0)
                for (name, role), setting, slope in zip(
                    HABITS.items(), toy.strengths, toy.slopes, strict=True
                )
            )
            points = (untrained if steps else toy).progress(steps)
            return (
                Column(Row(*knobs, graph, gap=Gap.TIGHT), text.row, gap=Gap.TIGHT),
                graph.trace(points, COST),
                graph.corner([self.label("up"), " ", toy.cost], COST),
                bars(text, toy.weights, others, "weight"),
                bars(text, toy.weights, {copied: percentage(toy.weights, copied)}, "attended"),
                Later(text.chip(self.end)),
            )

        def by_hand(habit: int, turn: float) -> fig.Shown:
            return picture(untrained.turned(habit, turn))

        def by_training(steps: float) -> fig.Shown:
            return picture(untrained.after(steps), steps, hinted=steps < STEPS)

        self.beat("dial", **values)
        self.look_everywhere(untrained)
        self.cue("habits").show(picture(untrained), tempo=Tempo.STEADY)
        self.cue("worse").vary(partial(by_hand, 0), 0, BY_HAND, Tempo.SLOW)
        self.cue("better").vary(partial(by_hand, 0), BY_HAND, 0, Tempo.QUICK)
        self.vary(partial(by_hand, 2), 0, BY_HAND, Tempo.SLOW)

        self.beat("training", **values).vary(partial(by_hand, 2), BY_HAND, 0, Tempo.QUICK)
        self.cue("slope").show(by_training(0), tempo=Tempo.STEADY)
        self.cue("step").vary(by_training, 0, 1, Tempo.STEADY)
        self.cue("again").vary(by_training, 1, STEPS, 1.5 * Tempo.LONG)
        self.cue("learnt").also(text.chip(self.end), tempo=Tempo.STEADY)

    def look_everywhere(self, toy: ToyHead) -> None:
        text, last = Excerpt.with_answer(self.inspection, above=460), self.end - 1
        looks = [text.arc(last, i, "weight", weights=toy.weights) for i in text.slots if i < last]
        self.show(text.row, Later(text.chip(self.end)), tempo=Tempo.STEADY).also(looks)

    def turn_every_dial(self) -> None:
        self.beat(
            "dials",
            name=model_name(self.inspection.model),
            count=arithmetic.count(self.inspection.sizes.parameters),
            found=self.has_found_heads,
        )
        heading = fig.Text(self.label("heading"), size=48)
        self.show(Column(heading, KnobField(0)))
        self.cue("turn").vary(lambda way: Column(heading, KnobField(way)), 0, 1)
