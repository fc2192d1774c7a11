"""The heads that copy. Once they are found: their rule, and how two heads can carry it out."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.arrow_notes import ASKED, OTHER_NAME, ArrowNotes
from attnviz.illustrations.copy_route import CopyRoute
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_notes import NOTE, TokenNotes
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import Inspection, Look, Swap
from attnviz.notation.rich import plain
from attnviz.stage import Content, LessonScene, Table, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Shown
from attnviz.tables.induction import FIRM_HABIT, InductionTables, is_in_doubt, is_induction
from attnviz.tables.prompt import prompt_facts, quoted
from attnviz.tables.sampling import percentage, said_percentage

from .induction_search import HeadSearch

TURN = 75  # degrees, by which the sketch's matrices turn its arrows


class Induction(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables = InductionTables(self.inspection)
        self.tokens = [*self.inspection.tokens, self.inspection.answer.token]
        self.values: dict[str, Content] = {
            "induction": is_induction(self.inspection),
            "quimble": prompt_facts(self.inspection)["quimble"],
            "no_copy": self.inspection.copied is None,
            "last": quoted(self.tokens[-2]),
            "answer": quoted(self.tokens[-1]),
            "sought": quoted(self.tokens[self.tables.to]),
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
        self.write_the_notes()
        self.find_the_note()
        self.sketch_it_in_arrows()
        if self.tables.previous_head:
            self.trace_it_through_the_model()

    def close_up(self, *, raised: bool = False) -> tuple[Excerpt, int, int]:
        """A close-up of a text, with the places of the token to be copied and of the last token.

        It is the prompt, if that has an induction head, and otherwise an authored text.
        """
        tokens, to, last, name = self.tokens, self.tables.to, self.tables.last, "close"
        if not self.values["induction"]:
            example = plain(self.label("example")).split("|")
            tokens, to, last, name = [*example, example[3]], 3, len(example) - 1, "example"
        text = Excerpt.close_up(tokens, to, name, raised=raised)
        text.colour(to - 1, LAST)
        self.values |= {"last": text.name(last), "sought": text.name(to)}
        return text, to, last

    def headed(self, heading: Content, text: Excerpt, role: str = "ink") -> fig.Shown:
        """A close-up under a heading, with room kept for the answer at its end."""
        answer = text.chip(len(text.tokens) - 1)
        return Column(fig.Text(heading, size=48, role=role), text.row, gap=0), Later(answer)

    def looking(self, text: Excerpt, weights: Table) -> tuple[fig.Shown, fig.Part]:
        """The strongest head's look at the token that it seeks, with the weight of that look."""
        t, name = self.tables, self.search.name_of(self.inspection.suspects[0])
        arc = text.arc(t.last, t.to, COPIED, percentage(weights, t.to), weights=weights)
        return self.headed(name, text), arc

    def look_closely(self, head: Look) -> None:
        t, text = self.tables, Excerpt.close_up(self.tokens, self.tables.to, "close")
        share = said_percentage(self.label, t.weights(head), t.to)
        self.beat("found", **self.values, share=share, name=self.search.name_of(head))
        picture, arc = self.looking(text, t.weights(head))
        self.clear_stage().show(picture, tempo=Tempo.STEADY).also(arc)
        if self.values["induction"]:
            self.cue("other").also(text.ring(t.to - 1, LAST), tempo=Tempo.STEADY)

    def state_the_rule(self) -> None:
        text, to, last = self.close_up()
        self.beat("rule", **self.values)
        name = self.search.name_of(self.inspection.suspects[0]) if self.values["induction"] else ""
        self.show(self.headed(self.label("heading", name=name), text), tempo=Tempo.STEADY)
        same = text.link(last, to - 1, LAST, self.label("same"))
        self.cue("find").also(same, tempo=Tempo.STEADY)
        step = text.arc(to - 1, to, COPIED, self.label("see"))
        self.cue("see").also(step, tempo=Tempo.STEADY)
        again = text.arc(last, last + 1, COPIED, self.label("again"))
        self.cue("expect").also(again, text.chip(last + 1), tempo=Tempo.STEADY)
        named = Column(fig.Text(self.label("named"), size=48, bold=True), text.row, gap=0)
        self.cue("name").show(named, same, step, again, tempo=Tempo.STEADY)

    def swap_the_neighbour(self, swap: Swap) -> None:
        t, (text, *_) = self.tables, self.close_up()
        before, after = t.weights(self.inspection.suspects[0]), t.swapped_weights(swap)
        changed = text.with_tokens({t.to - 1: swap.token})
        changed.colour(t.to - 1, "negative")
        self.beat(
            "swap",
            **self.values,
            new=changed.name(t.to - 1),
            before=said_percentage(self.label, before, t.to),
            after=said_percentage(self.label, after, t.to),
            loses=t.follows_the_rule,
        )
        self.show(self.looking(text, before), tempo=Tempo.STEADY)
        name = self.search.name_of(self.inspection.suspects[0])
        self.cue("change").show(self.headed(name, changed), tempo=Tempo.STEADY)
        self.cue("result").show(self.looking(changed, after), tempo=Tempo.STEADY)

    def pose_the_problem(self) -> None:
        text, to, last = self.close_up(raised=True)
        self.beat("problem", **self.values)
        keys = TokenNotes(text, self.label("am"), back=0)
        places = [i for i in text.slots if i <= last]
        query = partial(keys.query, self.label("asks"), last, to)
        self.show(self.headed(self.label("heading"), text), look := text.arc(last, to, COPIED))
        self.cue("query").also(query(0), without=look, tempo=Tempo.STEADY)
        self.cue("keys").also((keys.paper(i, "key") for i in places), tempo=Tempo.QUICK)
        self.also(map(keys.name, places), tempo=Tempo.STEADY)
        self.cue("nothing").vary(query, 0, 1, Tempo.SLOW)

    def write_the_notes(self) -> None:
        (text, to, last), early = self.close_up(raised=True), self.tables.previous_head
        places = [i for i in text.slots if 0 < i <= last]
        self.beat(
            "previous",
            **self.values,
            real=bool(early),
            spare=self.tables.can_spare_the_previous_head,
            firm=bool(early and early.weight >= FIRM_HABIT),
            name=self.search.name_of(early) if early else "",
        )
        notes = TokenNotes(text, self.label("after"))
        papers = [notes.paper(i, NOTE) for i in places]
        self.show(self.headed(self.label("heading"), text, NOTE), papers, tempo=Tempo.STEADY)
        rows = {i: self.tables.weights(early, i) for i in places} if early else {}
        looks = InTurn(
            text.arc(i, i - 1, NOTE, weights=rows.get(i)) for i in places if i - 1 in text.slots
        )
        self.cue("habit").also(looks).cue("notes").also(InTurn(map(notes.name, places)))
        self.cue("note").also(notes.ring(to, NOTE), tempo=Tempo.QUICK)

    def find_the_note(self) -> None:
        text, to, last = self.close_up(raised=True)
        head = self.inspection.suspects[0] if self.tables.previous_head else None
        name = self.search.name_of(head) if head else ""
        self.beat("match", **self.values, real=bool(head), name=name)
        notes = TokenNotes(text, self.label("after"))
        picture = self.headed(self.label("heading"), text, COPIED)
        written = {i: (notes.paper(i, NOTE), notes.name(i)) for i in text.slots if 0 < i <= last}
        query = partial(notes.query, self.label("asks"), last, to)
        self.show(picture, written.values(), query(0), tempo=Tempo.STEADY)
        self.cue("search").vary(query, 0, 1, Tempo.SLOW)
        others = Dimmed(it for i, it in written.items() if i != to)
        found, look = (written[to], notes.ring(to, "query"), query(1)), text.arc(last, to, COPIED)
        self.cue("match").show(picture, others, found, look, tempo=Tempo.STEADY)
        message = text.arc(to, last, "value", self.label("say"))
        self.cue("value").also(without=look, tempo=Tempo.QUICK).also(message)
        self.cue("guess").also(text.chip(last + 1), tempo=Tempo.STEADY)

    def sketch_it_in_arrows(self) -> None:
        text, to, last = self.close_up()
        names = (it.split("|") for it in plain(self.label("other_names")).split(","))
        first, second = next(it for it in names if it[0].strip() != text.tokens[last].strip())
        self.beat("note", **self.values)
        sketch = ArrowNotes(text, last, self.label)
        self.cue("sketch").clear_stage().show(sketch.chips(), sketch.own_arrows())
        self.cue("note").also(sketch.blank_notes(), tempo=Tempo.QUICK)
        self.also(sketch.copying(to), sketch.notes([to]))
        self.cue("rest").also(sketch.notes([i for i in sketch.noted if i != to]))
        self.cue("query").also(sketch.queries(), tempo=0.75 * Tempo.LONG)
        self.cue("match").also(sketch.bars(), tempo=Tempo.STEADY)

        renamed = text.with_tokens({to - 1: first, to: second, last: first, last + 1: second})
        sketch = replace(sketch, text=renamed)
        self.cue("other").show(sketch.everything(), tempo=Tempo.QUICK / 2)
        self.vary(lambda angle: replace(sketch, angle=angle).everything(), ASKED, OTHER_NAME)
        swung = replace(sketch, angle=OTHER_NAME)

        def turning(by: float) -> Shown:
            return replace(swung, turned=by).everything()

        self.cue("turn").vary(turning, 0, TURN, Tempo.SLOW).vary(turning, TURN, 0, Tempo.SLOW)

    def trace_it_through_the_model(self) -> None:
        tested = self.tables.follows_the_rule and not is_in_doubt(self.inspection)
        self.beat("route", **self.values, tested=tested)
        route = CopyRoute.of(self.inspection, self.label)
        self.clear_stage().show(route.model, tempo=Tempo.STEADY)
        self.cue("early").also(route.note()).cue("later").also(route.copies())
        self.cue("guess").also(route.guess(), tempo=Tempo.STEADY)
