"""A real model from end to end, and the logit lens, which finds where its answer appears."""

from dataclasses import replace

from attnviz.illustrations.lens import Stream
from attnviz.illustrations.token_row import TokenChips
from attnviz.illustrations.whole_model import ATTENTION, MLP, WholeModel
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import Content, Gap, LessonScene, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later
from attnviz.tables.depth import DepthTables
from attnviz.tables.prompt import answer_role, prompt_facts

FEW_BLOCKS = 16  # with more, there is room to name only the ends of a climb
STOPS = ("first", "second")  # on the way to the block before the jump


class Depth(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.numbers, self.sizes = DepthTables(self.label, self.inspection), self.inspection.sizes
        self.facts = prompt_facts(self.inspection) | {"blocks": self.sizes.blocks}
        self.chips, self.role = TokenChips.of(self.inspection), answer_role(self.inspection)
        self.show_the_whole_model()
        self.read_the_vector_early()
        self.follow_the_chance()
        self.find_the_jump()
        if self.numbers.leaps and len(blocks := self.numbers.run_up()) > 1:
            self.follow_the_rank(blocks)

    def headed(self, heading: fig.Shown, picture: fig.Shown) -> Column:
        return Column(heading, picture, gap=Gap.TIGHT)

    def show_the_whole_model(self) -> None:
        self.beat("model", **self.facts, one=self.sizes.blocks == 1)
        whole = WholeModel.of(self.inspection)
        close = replace(whole, close_up=True)
        attention = close.first(ATTENTION, self.label("attention"))
        mlps = close.first(MLP, self.label("mlp"))
        self.show(close, Later(attention, mlps)).cue("vectors")
        self.also(close.vectors(0), tempo=Tempo.QUICK)
        self.cue("attention").also(attention).cue("mlp").also(mlps, tempo=Tempo.STEADY)
        self.cue("whole").show(whole, whole.vectors(0))
        self.cue("through").vary(whole.vectors, 0, 1)

    def read_the_vector_early(self) -> None:
        early, end = self.numbers.early, self.sizes.blocks
        favourites = [it.token for it in self.inspection.lens_favourites]
        self.beat(
            "lens",
            **self.facts,
            early=early[-1],
            at_once=early[-1] == 0,
            early_guess=self.numbers.favourites.rows.name(early[-1]),
            same=favourites[early[-1]] == favourites[end],
        )
        stream, chances = Stream(self.chips, self.sizes), self.numbers.favourites
        name = fig.Text(self.label("named"))
        self.show(self.headed(name, stream), Later(name), tempo=Tempo.STEADY)
        self.cue("end").also(InTurn([stream.tap(end), stream.reading(chances, end, self.role)]))
        readings = (InTurn([stream.tap(n), stream.reading(chances, n)]) for n in early[::-1])
        self.cue("early").also(InTurn(readings))
        self.cue("name").also(name, tempo=Tempo.STEADY)

    def chart(self, stream: Stream) -> fig.Shown:
        return self.headed(fig.Text(self.label("chance_of")), stream), stream.axes()

    def reading(self, blocks: int, earlier: int | None = None) -> Content:
        """The answer's chance after so many blocks, in words."""
        nothing = self.numbers.is_negligible(blocks)
        still = nothing and earlier is not None and self.numbers.is_negligible(earlier)
        chance = self.numbers.per_cent(blocks)
        return self.label("reading", chance=chance, nothing=nothing, still=still)

    def follow_the_chance(self) -> None:
        *stops, last = self.numbers.stops
        values: dict[str, Content] = {"block": last, "amount": self.reading(last)}
        for place, (name, blocks) in enumerate(zip(STOPS, stops, strict=False)):
            earlier = stops[0] if place else None
            values |= {name: blocks, f"{name}_amount": self.reading(blocks, earlier)}
        counts = {name: len(stops) == n for n, name in enumerate(("one", "two"), 1)}
        values |= {"low": self.numbers.leaps, "nothing": self.numbers.is_negligible(last)}
        self.beat("climb", **self.facts, **values, **counts, start=not last)
        stream, chances, drawn = Stream(self.chips, self.sizes), self.numbers.chances, 0
        self.show(self.chart(stream), tempo=Tempo.STEADY)
        for name, blocks in (*zip(STOPS, stops, strict=False), ("last", last)):
            self.cue(name)
            self.also(
                stream.climb(chances, range(drawn, blocks + 1), self.role), tempo=Tempo.STEADY
            )
            drawn = blocks + 1
        self.also(stream.amounts(chances, {last: ""}, self.role), tempo=Tempo.QUICK)

    def find_the_jump(self) -> None:
        jump, chances = self.numbers.jump, self.numbers.chances
        self.beat("jump", **self.facts, **self.numbers.jump_facts())

        def climbed(blocks: int, lit: range) -> fig.Shown:
            stream = Stream(self.chips, self.sizes, lit)
            named = dict.fromkeys([jump - 1, jump] if self.numbers.rises else [jump - 1], "")
            line = stream.climb(chances, range(blocks + 1), self.role)
            return self.chart(stream), line, stream.amounts(chances, named, self.role)

        here = range(jump, jump + 1)
        self.show(climbed(jump, here))
        self.cue("rest").show(climbed(self.sizes.blocks, here))

    def follow_the_rank(self, blocks: range) -> None:
        """A chance of nearly nothing hides the run-up to a leap, and the ranking shows it."""
        ranks, heights = [*map(arithmetic.count, self.numbers.ranks)], self.numbers.standings
        before, last = blocks[0] - 1, blocks[-1]
        self.beat(
            "rank",
            **self.facts,
            first=blocks[0],
            block=last,
            low=ranks[before],
            high=ranks[last],
            stalls=self.numbers.stalls_until(before),
        )
        marks = [(height, arithmetic.count(rank)) for height, rank in self.numbers.rank_marks()]

        def ranked(lit: range) -> tuple[fig.Shown, ...]:
            stream = Stream(self.chips, self.sizes, lit)
            named = {before, blocks[len(blocks) // 2 - 1], last} if lit else {before}
            named = named if self.sizes.blocks <= FEW_BLOCKS else named & {before, last}
            shown = range(self.sizes.blocks + 1 if lit else before + 1)
            return (
                self.headed(fig.Text(self.label("heading")), stream),
                stream.axes(marks),
                stream.climb(heights, shown, self.role),
                stream.amounts(heights, {n: ranks[n] for n in named}, self.role),
            )

        heading, axes, *curve = ranked(range(0))
        self.show(heading, Later(axes, curve), tempo=Tempo.QUICK).also(axes, curve)
        self.cue("climbs").show(ranked(blocks), tempo=Tempo.LONG)
