"""What a real model's embeddings know, and why they cannot hold the answer."""

from attnviz.illustrations.embeddings import Embeddings, Slice
from attnviz.illustrations.token_row import LAST, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import Axis, Gap, LessonScene, Size, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.directions import (
    END,
    FOUND,
    MISSED,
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
            self.beat("analogy", **self.facts, **success.facts())
            self.take_it_again(success, works=True)
        if first and failure:
            lead = {"worked": bool(success), "same": first.pair == failure.pair}
            self.beat("failure", **self.facts, **failure.facts(), **lead)
            self.take_it_again(failure, works=False)
        self.compare_the_copies()

    def all_embeddings(self, chips: TokenChips) -> Column:
        keep = [it for it in (self.numbers.twin, self.inspection.copied) if it is not None]
        places = Axis.of_words(chips.tokens, self.last, keep).slots(MOST_COLUMNS)
        columns = Embeddings(chips, self.numbers.embeddings, places, self.length)
        return Column(columns, fig.Text(self.label("each"), size=48))

    def look_up_the_embeddings(self) -> None:
        chips = TokenChips.of(self.inspection)
        self.beat("lookup", **self.facts, explored=bool(self.inspection.analogies)).show(chips)
        self.cue("numbers").show(self.all_embeddings(chips), tempo=Tempo.LONG)

    def take_a_step(self, analogy: AnalogyTables) -> None:
        self.beat("step", **self.facts, **analogy.facts())
        plane = Slice()
        start, end = (self.point(plane, analogy, row) for row in (START, END))
        step = plane.vector(analogy.step, tail=analogy.words.take(START), to_a_word=True)
        sum_, meaning = fig.Text(self.label("difference"), size=56), self.note("meaning")
        self.show(self.beside(plane, sum_, meaning), start, end, Later(step, sum_, meaning))
        self.cue("step").also(step, sum_).cue("meaning").also(meaning, tempo=Tempo.STEADY)

    def take_it_again(self, analogy: AnalogyTables, *, works: bool) -> None:
        plane, words = Slice(reach=[analogy.words, analogy.landing]), analogy.words
        step, again = (
            plane.vector(analogy.step, tail=words.take(row), to_a_word=True)
            for row in (START, OTHER)
        )
        pair = [self.point(plane, analogy, row) for row in (START, END)]
        other, nearest = (
            self.point(plane, analogy, OTHER),
            plane.word(analogy.landing, 0, role=FOUND if works else MISSED),
        )
        origin, sum_ = (fig.Text(self.label(it), size=56) for it in ("origin", "added"))
        found: list[fig.Shown]
        if works:
            found = [self.note("how"), fig.Text(self.label("found"), size=84, bold=True)]
        else:
            ranks = (
                [fig.Text(it, size=52, align="left") for it in row] for row in analogy.ranking()
            )
            found = [self.note("how"), Rows(*ranks, gap=0.2)]
        side = [Column(origin, sum_, gap=0), Column(found, gap=Gap.TIGHT)]
        later = Later(again, other, nearest, side)
        self.show(self.beside(plane, *side), step, pair, later, tempo=Tempo.STEADY)
        self.cue("other").also(other, origin, tempo=Tempo.QUICK)
        self.also(again, copied_from=step).also(sum_, tempo=Tempo.QUICK)
        self.cue("nearest").also(InTurn([nearest, found]))

    def point(self, plane: Slice, analogy: AnalogyTables, row: int) -> list[fig.Part]:
        return plane.word(analogy.words, row, role="ink")

    def note(self, name: str) -> fig.Text:
        return fig.Text(self.label(name), size=Size.LARGE, lines=2)

    def beside(self, plane: Slice, *notes: fig.Shown) -> Row:
        return Row(plane, Column(notes, fig.Space(height=0), gap=Gap.WIDE), shares=(1.7, 1))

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
