"""What a real model's embeddings know, and why they cannot hold the answer."""

from attnviz.illustrations.asking import PromptText
from attnviz.illustrations.embeddings import Embeddings, Shadow
from attnviz.illustrations.nearest_words import NearestWords
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.lesson.measured.inspection import Inspection, Variation
from attnviz.stage import Axis, Gap, LessonScene, Stroke, Table, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.directions import (
    END,
    FIRST,
    FOUND,
    OTHER,
    START,
    AnalogyTables,
    DirectionTables,
)
from attnviz.tables.prompt import PromptTables, prompt_facts

MOST_COLUMNS = 10


class Directions(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.numbers = DirectionTables(self.inspection)
        self.length, self.last = self.inspection.sizes.d_model, len(self.inspection.tokens) - 1
        self.facts = prompt_facts(self.inspection) | {"length": arithmetic.count(self.length)}
        success, failure = self.numbers.success, self.numbers.failure
        self.explored = bool(self.inspection.analogies)
        self.look_up_the_embeddings()
        if first := success or failure:
            self.take_a_step(first)
        if success:
            self.take_it_again(success)
        if first and failure:
            self.miss_the_answer(failure, first)
        if self.numbers.other:
            self.compare_the_stories(self.numbers.other)
        else:
            self.compare_the_copies()

    def all_embeddings(self, chips: TokenChips) -> Column:
        keep = [it for it in (self.numbers.twin, self.inspection.copied) if it is not None]
        places = Axis.of_words(chips.tokens, self.last, keep).slots(MOST_COLUMNS)
        columns = Embeddings(chips, self.numbers.embeddings, places, self.length)
        return Column(columns, fig.Text(self.label("each"), size=48))

    def look_up_the_embeddings(self) -> None:
        chips = TokenChips.of(self.inspection)
        self.beat("lookup", **self.facts, explored=self.explored)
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
        step, pair = self.first_pair(plane, analogy)
        steps, others = self.similar_pairs(plane, analogy)
        self.beat("step", **self.facts, **analogy.facts())
        self.show(plane, pair, others, Later(step, steps))
        self.cue("step").also(step, tempo=Tempo.STEADY)
        if analogy.similar:
            self.cue("others").also(steps, tempo=Tempo.STEADY)

    def take_it_again(self, analogy: AnalogyTables) -> None:
        plane = Shadow()
        step, pair = self.first_pair(plane, analogy)
        again = plane.vector(analogy.step, tail=analogy.words.take(OTHER), to_a_word=True)
        other, landing = plane.word(analogy.words, OTHER, role=FIRST), plane.ring(analogy.landing)
        nearest = plane.word(analogy.nearest, 0, role=FOUND)
        self.beat("analogy", **self.facts, **analogy.facts())
        self.show(plane, step, pair, other, Later(again, landing, nearest), tempo=Tempo.QUICK)
        self.also(again, copied_from=step, tempo=Tempo.STEADY).also(landing, tempo=Tempo.QUICK)
        self.cue("nearest").also(nearest, tempo=Tempo.STEADY)

    def miss_the_answer(self, analogy: AnalogyTables, first: AnalogyTables) -> None:
        self.beat("failure", **self.facts, **analogy.facts(), same=first.pair == analogy.pair)
        target = NearestWords(analogy.facts()["other"], self.label("which"), analogy.neighbours())
        self.clear_stage().show(target, Later(target.rings), tempo=Tempo.STEADY)
        self.cue("instead").also(target.rings)

    def compare_the_stories(self, other: Variation) -> None:
        """Two texts that end in the same token, on either side of its embedding."""
        self.beat("fixed", **self.facts, stories=True, twice=False, explored=self.explored)
        it, numbers = self.inspection, PromptTables(self.label, self.inspection)
        places: list[int | None] = [self.last, None, self.last]
        columns = Embeddings(TokenChips.of(it), self.numbers.embeddings, places, self.length, "=")
        texts = (
            (it.prompt, numbers.copy(), it.answer),
            (other.prompt, numbers.change(other), other.next[0]),
        )

        def picture(*, answered: bool) -> Row:
            left, right = (
                PromptText(
                    text,
                    {numbers.ending(text): LAST, marked: COPIED},
                    guess=guess.token * answered,
                    guess_role=COPIED,
                    guess_name=self.label("guessed"),
                    size=64,
                )
                for text, marked, guess in texts
            )
            return Row(left, columns, right, shares=(1, 1.05, 1), gap=Gap.TIGHT)

        self.clear_stage().show(picture(answered=False), Later(columns), tempo=Tempo.STEADY)
        self.cue("same").also(columns, tempo=Tempo.STEADY)
        self.cue("answers").show(picture(answered=True), tempo=Tempo.STEADY)

    def compare_the_copies(self) -> None:
        twin = self.numbers.twin
        self.beat(
            "fixed", **self.facts, stories=False, twice=twin is not None, explored=self.explored
        )
        places: list[int | None] = [self.last] if twin is None else [twin, None, self.last]
        roles = {place: LAST for place in places if place is not None}
        chips = TokenChips(self.inspection.tokens, roles)
        self.show(self.all_embeddings(chips))
        columns = Embeddings(chips, self.numbers.embeddings, places, self.length, "=")
        self.cue("same").show(Column(columns, fig.Text(self.label("always"), size=48)))
