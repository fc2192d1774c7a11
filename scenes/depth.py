"""A real model from end to end, and the logit lens, which finds where its answer appears."""

from functools import partial

from attnviz.illustrations.lens import ATTENTION, MLP, Stream, WholeModel
from attnviz.illustrations.token_row import TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import Axis, Content, Gap, LessonScene, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later
from attnviz.tables.depth import DepthTables
from attnviz.tables.prompt import answer_role, prompt_facts

MOST_LINES = 10
STOPS = ("first", "second", "third")  # on the way to the block before the jump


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

    def headed(self, heading: fig.Shown, picture: fig.Shown) -> Column:
        return Column(heading, picture, gap=Gap.TIGHT)

    def show_the_whole_model(self) -> None:
        parameters = arithmetic.count(self.sizes.parameters)
        self.beat("model", **self.facts, parameters=parameters, one=self.sizes.blocks == 1)
        tokens, copied = self.chips.tokens, self.inspection.copied
        places = Axis.of_words(tokens, len(tokens) - 1, [copied or 0]).slots(MOST_LINES)
        model = partial(WholeModel, self.chips, places, self.sizes, self.label("embeddings"))
        plain = model()
        self.show(self.headed(fig.Text(self.label("scale")), plain), Later(plain.vectors(0)))
        self.cue("through").vary(plain.vectors, 0, 1)
        for kind, lit in (("attention", [ATTENTION]), ("mlp", [ATTENTION, MLP])):
            picture = self.headed(fig.Text(self.label(kind)), model(lit))
            self.cue(kind).show(picture, tempo=Tempo.STEADY)

    def read_the_vector_early(self) -> None:
        self.beat("lens", **self.facts)
        stream, favourites = Stream(self.chips, self.sizes), self.numbers.favourites
        final = stream.reading(favourites, self.sizes.blocks, self.role)
        early = InTurn(stream.reading(favourites, blocks) for blocks in self.numbers.early[::-1])
        name = fig.Text(self.label("named"))
        self.show(self.headed(name, stream), Later(name, final, early))
        self.cue("guess").also(final).cue("early").also(early, tempo=Tempo.LONG)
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
            earlier = stops[1] if place == 2 else None
            values |= {name: blocks, f"{name}_amount": self.reading(blocks, earlier)}
        counts = {name: len(stops) == n for n, name in enumerate(("one", "two", "three"), 1)}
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
        self.also(stream.amount(chances, last, self.role), tempo=Tempo.QUICK)

    def find_the_jump(self) -> None:
        jump, chances = self.numbers.jump, self.numbers.chances
        self.beat("jump", **self.facts, **self.numbers.jump_facts())

        def climbed(blocks: int, lit: range) -> fig.Shown:
            stream = Stream(self.chips, self.sizes, lit)
            was = stream.amount(chances, jump - 1, self.role)
            now = stream.amount(chances, jump, self.role) if self.numbers.rises else None
            return self.chart(stream), stream.climb(chances, range(blocks + 1), self.role), was, now

        here = range(jump, jump + 1)
        self.show(climbed(jump, here))
        self.cue("rest").show(climbed(self.sizes.blocks, here))
        if fetching := self.numbers.fetching():
            self.cue("fetched").show(climbed(self.sizes.blocks, fetching), tempo=Tempo.STEADY)
