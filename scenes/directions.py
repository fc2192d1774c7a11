"""What a real model's embeddings know, and why they cannot hold the answer."""

from attnviz.illustrations.embeddings import Embeddings, Shadow
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import Axis, LessonScene, Stroke, Table, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.directions import (
    END,
    FIRST,
    FOUND,
    OTHER,
    START,
    AnalogyTables,
    DirectionTables,
)
from attnviz.tables.prompt import prompt_facts

MOST_COLUMNS = 10


class Directions(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.numbers = DirectionTables(self.inspection)
        self.length, self.last = self.inspection.sizes.d_model, len(self.inspection.tokens) - 1
        self.facts = prompt_facts(self.inspection) | {"length": arithmetic.count(self.length)}
        success, failure = self.numbers.success, self.numbers.failure
        self.look_up_the_embeddings()
        if first := success or failure:
            self.take_a_step(first)
        if success:
            self.take_it_again(success)
        if first and failure:
            self.miss_the_answer(failure, worked=bool(success), same=first.pair == failure.pair)
        self.compare_the_copies()

    def all_embeddings(self, chips: TokenChips) -> Column:
        keep = [it for it in (self.numbers.twin, self.inspection.copied) if it is not None]
        places = Axis.of_words(chips.tokens, self.last, keep).slots(MOST_COLUMNS)
        columns = Embeddings(chips, self.numbers.embeddings, places, self.length)
        return Column(columns, fig.Text(self.label("each"), size=48))

    def look_up_the_embeddings(self) -> None:
        chips = TokenChips.of(self.inspection)
        self.beat("lookup", **self.facts, explored=bool(self.inspection.analogies))
        self.show(chips, tempo=Tempo.STEADY).show(self.all_embeddings(chips))

    def pair_of(self, plane: Shadow, words: Table) -> fig.Shown:
        return [plane.word(words, START, role=FIRST), plane.word(words, END, role=FOUND)]

    def first_pair(self, plane: Shadow, analogy: AnalogyTables) -> tuple[fig.Part, fig.Shown]:
        """The step from the analogy's first word to its second, and those two words."""
        step = plane.vector(analogy.step, tail=analogy.words.take(START), to_a_word=True)
        return step, self.pair_of(plane, analogy.words)

    def similar_pairs(self, plane: Shadow, analogy: AnalogyTables) -> tuple[InTurn, fig.Shown]:
        steps = InTurn(
            plane.vector(step, 0, Stroke.NORMAL, tail=words.take(START), to_a_word=True)
            for words, step in analogy.similar
        )
        return steps, [self.pair_of(plane, it.words) for it in analogy.similar]

    def take_a_step(self, analogy: AnalogyTables) -> None:
        plane = Shadow()
        (step, pair), (steps, others) = (
            self.first_pair(plane, analogy),
            self.similar_pairs(plane, analogy),
        )
        self.beat("step", **self.facts, **analogy.facts())
        meaning = plane.name_along(step, self.label("meaning"), size=52, role="weight")
        self.show(plane, pair, others, Later(step, steps, meaning)).cue("step").also(step)
        if analogy.similar:
            self.cue("others").also(steps)
        self.cue("meaning").also(meaning, tempo=Tempo.STEADY)

    def second_step(self, plane: Shadow, analogy: AnalogyTables) -> fig.Part:
        return plane.vector(analogy.step, tail=analogy.words.take(OTHER), to_a_word=True)

    def take_it_again(self, analogy: AnalogyTables) -> None:
        plane = Shadow()
        (step, pair), again = self.first_pair(plane, analogy), self.second_step(plane, analogy)
        other, landing = plane.word(analogy.words, OTHER, role=FIRST), plane.ring(analogy.landing)
        nearest = plane.word(analogy.nearest, 0, role=FOUND)
        self.beat("analogy", **self.facts, **analogy.facts())
        self.show(plane, step, pair, other, Later(again, landing, nearest), tempo=Tempo.STEADY)
        self.also(again, copied_from=step).also(landing, tempo=Tempo.QUICK)
        self.cue("nearest").also(nearest, tempo=Tempo.STEADY)

    def miss_the_answer(self, analogy: AnalogyTables, **facts: bool) -> None:
        plane = Shadow()
        (step, pair), again = self.first_pair(plane, analogy), self.second_step(plane, analogy)
        self.beat("failure", **self.facts, **analogy.facts(), **facts)
        ranks = ([fig.Text(it, size=56, align="left") for it in row] for row in analogy.ranking())
        found = Column(fig.Text(self.label("how"), lines=2), Rows(*ranks, gap=0.2))
        other, landing = plane.word(analogy.words, OTHER, role=FIRST), plane.ring(analogy.landing)
        self.clear_stage().show(
            Row(plane, found, shares=(2.6, 1)), step, pair, other, Later(again, landing, found)
        )
        self.also(again, landing, copied_from=step).cue("nearest").also(found, tempo=Tempo.STEADY)

    def compare_the_copies(self) -> None:
        twin, explored = self.numbers.twin, bool(self.inspection.analogies)
        facts = {"twice": twin is not None, "explored": explored}
        self.beat("fixed", **self.facts, **facts, robot=twin is not None and self.facts["quimble"])
        places: list[int | None] = [self.last] if twin is None else [twin, None, self.last]
        roles = {place: LAST for place in places if place is not None}
        chips = TokenChips(self.inspection.tokens, roles)
        self.show(self.all_embeddings(chips))
        columns = Embeddings(chips, self.numbers.embeddings, places, self.length, "=")
        self.cue("same").show(Column(columns, fig.Text(self.label("always"), size=48)))
