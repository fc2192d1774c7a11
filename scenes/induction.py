"""The heads that copy. Once they are found: their rule, and how two heads can carry it out."""

from functools import partial

from attnviz.illustrations.arrow_sketch import ValueSketch
from attnviz.illustrations.copy_route import NOTE, play_copy_route
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_notes import TokenNotes
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.illustrations.two_routes import play_two_routes
from attnviz.lesson.measured.inspection import Inspection, Look, Swap
from attnviz.notation.rich import plain
from attnviz.stage import Content, LessonScene, Table, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later
from attnviz.tables.induction import FIRM_HABIT, InductionTables, is_in_doubt, is_induction
from attnviz.tables.prompt import prompt_facts
from attnviz.tables.sampling import percentage, said_percentage

from .induction_search import HeadSearch

FAINT = 0.05  # a smaller weight gets no arc


class Induction(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables = InductionTables(self.inspection)
        self.text = Excerpt.with_answer(self.inspection, above=0)
        self.values: dict[str, Content] = {
            "induction": is_induction(self.inspection),
            "quimble": prompt_facts(self.inspection)["quimble"],
            "no_copy": self.inspection.copied is None,
            "last": self.text.name(self.tables.last),
            "answer": self.text.name(self.tables.last + 1),
            "sought": self.text.name(self.tables.to),
        }
        self.search = HeadSearch(self, self.values)
        self.search.line_up_the_heads()
        if head := self.inspection.head:
            self.search.light_the_heads(head)
            self.search.switch_heads_off()
            self.look_closely(head)
        self.state_the_rule()
        if self.values["induction"] and self.inspection.swap:
            self.swap_the_neighbour(self.inspection.swap)
        self.pose_the_problem()
        self.write_and_find_the_notes()
        self.sketch_the_match()
        self.sketch_the_value()
        if self.values["induction"]:
            self.trace_it_through_the_model()

    def look_closely(self, head: Look) -> None:
        t, text = self.tables, Excerpt.close_up(self.text.tokens, self.tables.to, "close")
        weights = t.pattern(head).across(t.last)
        self.beat(
            "found",
            **self.values,
            share=said_percentage(self.label, weights, t.to),
            name=self.search.name_of(head),
        )
        others = [i for i in text.slots if i < t.last and i != t.to and weights.values[i] >= FAINT]
        arcs = [text.arc(t.last, i, "weight", weights=weights) for i in others]
        main = text.arc(t.last, t.to, COPIED, percentage(weights, t.to), weights=weights)
        self.show(self.headed(self.search.name_of(head), text), tempo=Tempo.STEADY).also(arcs, main)
        if self.values["induction"]:
            self.cue("other").also(text.ring(t.to - 1, LAST), tempo=Tempo.STEADY)

    def close_up(self, *, raised: bool = False) -> tuple[Excerpt, int, int]:
        """A close-up of a text, with the places of the token to be copied and of the last token.

        It is the prompt, if that has an induction head, and otherwise an authored text.
        """
        tokens, to, last, name = self.text.tokens, self.tables.to, self.tables.last, "close"
        if not self.values["induction"]:
            example = plain(self.label("example")).split("|")
            tokens, to, last, name = [*example, example[3]], 3, len(example) - 1, "example"
        text = Excerpt.close_up(tokens, to, name, raised=raised)
        text.colour(to - 1, LAST)
        self.values |= {"last": text.name(last), "sought": text.name(to)}
        return text, to, last

    def headed(self, heading: Content, text: Excerpt) -> fig.Shown:
        """A close-up under a heading, with room kept for the answer at its end."""
        answer = text.chip(len(text.tokens) - 1)
        return Column(fig.Text(heading, size=48, bold=True), text.row, gap=0), Later(answer)

    def state_the_rule(self) -> None:
        text, to, last = self.close_up()
        self.beat("rule", **self.values)
        look = text.arc(last, to, COPIED)
        name = self.search.name_of(self.inspection.suspects[0]) if self.values["induction"] else ""
        self.show(self.headed(self.label("heading", name=name), text), look, tempo=Tempo.STEADY)
        rings = [text.ring(last, LAST), text.ring(to - 1, LAST)]
        same = text.notes({i: [self.label("same")] for i in (to - 1, last)}, LAST)
        self.cue("find").also(InTurn(rings), same, tempo=Tempo.STEADY)
        self.cue("see").also(arc := text.arc(last, to, COPIED, self.label("see")), without=look)
        again = text.notes({last + 1: [self.label("expect"), self.label("again")]}, COPIED)
        self.cue("expect").also(text.chip(last + 1), again, tempo=Tempo.STEADY)
        named = Column(fig.Text(self.label("named"), size=48, bold=True), text.row, gap=0)
        self.cue("name").show(named, rings, same, arc, again, tempo=Tempo.STEADY)

    def swap_the_neighbour(self, swap: Swap) -> None:
        t, head, (text, *_) = self.tables, self.inspection.suspects[0], self.close_up()
        before, after = t.pattern(head).across(t.last), t.swapped_weights(swap)
        tokens = [*text.tokens[: t.to - 1], swap.token, *text.tokens[t.to :]]
        changed = Excerpt.close_up(tokens, t.to, "close")
        changed.colour(t.to - 1, NOTE)
        self.beat(
            "swap",
            **self.values,
            new=changed.name(t.to - 1),
            before=said_percentage(self.label, before, t.to),
            after=said_percentage(self.label, after, t.to),
            loses=t.follows_the_rule,
        )

        def picture(text: Excerpt, weights: Table) -> fig.Shown:
            arc = text.arc(t.last, t.to, COPIED, percentage(weights, t.to), weights=weights)
            return self.headed(self.search.name_of(head), text), arc

        self.show(picture(text, before), tempo=Tempo.STEADY)
        self.cue("change").show(picture(changed, after))

    def pose_the_problem(self) -> None:
        text, to, last = self.close_up(raised=True)
        self.beat("problem", **self.values)
        arc = text.arc(last, to, COPIED)
        self.show(self.headed(self.label("heading"), text), arc, tempo=Tempo.STEADY)
        query = text.bubble(last, 1, self.label("query"), self.label("asks"), "query")
        key = text.bubble(to, -1, self.label("key"), self.label("offers"), "key")
        self.cue("query").also(InTurn([query, key]))
        self.cue("nothing").also(text.between_bubbles("≠"), tempo=Tempo.STEADY)

    def write_and_find_the_notes(self) -> None:
        (text, to, last), early = self.close_up(raised=True), self.tables.previous_head
        places = [i for i in text.slots if 0 < i <= last]
        self.beat(
            "previous",
            **self.values,
            real=bool(early),
            firm=bool(early and early.weight >= FIRM_HABIT),
            spare=self.tables.can_spare_the_previous_head,
        )
        notes = TokenNotes(text, self.label("after"))
        papers, names = {i: notes.paper(i, NOTE) for i in places}, [*map(notes.name, places)]
        heading = self.label("heading")
        self.show(self.headed(heading, text), papers[to], tempo=Tempo.STEADY)
        if early:
            self.search.spot_on_the_wall(early)
        self.cue("habit").show(self.headed(heading, text), tempo=Tempo.STEADY)
        rows = {i: self.tables.pattern(early).across(i) for i in places} if early else {}
        looks = InTurn(
            text.arc(i, i - 1, NOTE, weights=rows.get(i)) for i in places if i - 1 in text.slots
        )
        self.also(looks).cue("notes").also(papers.values(), tempo=Tempo.QUICK)
        self.also(InTurn(names)).cue("note").also(notes.ring(to, NOTE), tempo=Tempo.QUICK)

        self.beat("match", **self.values, real=bool(early))
        picture = self.headed(self.label("heading"), text), names
        query = partial(notes.query, self.label("query"), self.label("asks"), last, to)
        self.show(picture, papers.values(), query(0), tempo=Tempo.STEADY)
        others = Dimmed(it for i in places if i != to for it in (papers[i], notes.name(i)))
        found, look = (notes.paper(to, "key"), notes.name(to), query(1)), text.arc(last, to, COPIED)
        self.cue("search").vary(query, 0, 1, Tempo.SLOW)
        self.cue("match").show(picture[0], others, found, look, tempo=Tempo.STEADY)
        message = text.arc(to, last, "value", self.label("say"))
        self.cue("value").also(without=look, tempo=Tempo.QUICK).also(message)
        self.also(text.chip(last + 1), tempo=Tempo.STEADY)

    def sketch_the_match(self) -> None:
        text, to, last = self.close_up()
        self.beat("note", **self.values)
        own = text.tokens[last], text.tokens[to]
        names = (it.split("|") for it in plain(self.label("names")).split(","))
        play_two_routes(self, own, next(it for it in names if it[0].strip() != own[0].strip()))

    def sketch_the_value(self) -> None:
        self.beat("push", **self.values)
        sketch = ValueSketch(self.label)
        self.clear_stage().show(sketch, sketch.vector(0), tempo=Tempo.STEADY)
        self.cue("value").also(sketch.value(0), tempo=Tempo.STEADY)
        self.cue("add").vary(sketch.value, 0, 1, Tempo.STEADY).vary(sketch.vector, 0, 1, Tempo.SLOW)

    def trace_it_through_the_model(self) -> None:
        tested = self.tables.follows_the_rule and not is_in_doubt(self.inspection)
        self.beat("route", **self.values, tested=tested)
        self.clear_stage()
        route = play_copy_route(self, self.inspection)
        note, token = route.rings
        self.cue("how").also(note, tempo=Tempo.QUICK)
        self.cue("what").also(token, without=note, tempo=Tempo.QUICK)
        self.cue("neither").also(without=token, tempo=Tempo.QUICK)
