"""The search for the head that copies: where it looks, how it can, and whether it is needed."""

from functools import partial

from attnviz.illustrations.circuit import PRESENT, SOUGHT, Circuit
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import STRONG, Inspection, Look
from attnviz.notation.rich import plain
from attnviz.stage import Content, Gap, LessonScene, Size, Stroke, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.induction import FIRM_HABIT, InductionTables, is_induction
from attnviz.tables.prompt import in_per_cent
from attnviz.tables.sampling import percentage, said_percentage, share_of

FAINT = 0.05  # a smaller weight gets no arc


class Induction(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables, sizes = InductionTables(self.inspection), self.inspection.sizes
        self.wall = HeadWall(sizes.blocks, sizes.heads, (self.label("block"), self.label("heads")))
        self.text = Excerpt.with_answer(self.inspection, above=270, below=330)
        self.values: dict[str, Content] = {
            "induction": is_induction(self.inspection),
            "no_copy": self.inspection.copied is None,
            "last": self.text.name(self.tables.last),
            "answer": self.text.name(self.tables.last + 1),
            "sought": self.text.name(self.tables.to),
        }
        head = self.inspection.head
        self.line_up_the_heads()
        if head:
            self.light_the_heads(head)
            self.look_closely(head)
        self.explain_the_rule()
        if head:
            self.switch_heads_off()

    def name_of(self, look: Look) -> Content:
        return self.label("head", layer=look.layer + 1, number=look.head + 1)

    def beside_the_wall(self, *side: fig.Shown) -> Row:
        return Row(self.wall, Column(side, gap=Gap.WIDE), shares=(2.15, 1), gap=Gap.NORMAL)

    def line_up_the_heads(self) -> None:
        wall = self.wall
        self.beat(
            "suspects",
            blocks=wall.blocks,
            each=wall.heads,
            total=wall.blocks * wall.heads,
            alone=wall.blocks * wall.heads == 1,
            short=self.inspection.head is None,
            parks=self.tables.rests_on_the_first,
        )
        total = fig.Text(self.label("sum"), size=Size.HUGE, lines=2)
        legend = fig.Text(self.label("legend"), size=38, lines=5)
        if self.inspection.head:
            first = Look(0, 0, 0, 0)
            name = fig.Text(self.name_of(first), size=48, bold=True)
            self.show(self.close_up(fig.Pattern(self.tables.pattern(first)), name)).cue("count")
        self.show(self.beside_the_wall(total, legend), wall.patterns(self.tables.patterns))

    def light_the_heads(self, head: Look) -> None:
        t, wall = self.tables, self.wall
        self.beat(
            "search",
            **self.values,
            strong=t.strong_count,
            none=t.strong_count == 0,
            one=t.strong_count == 1,
            few=3 * t.strong_count < t.looks.size,
            threshold=percentage(share_of(STRONG)),
            climbs=t.climbs_at(head),
            late=t.has_late_heads and t.climbs_at(head),
            layer=head.layer + 1,
            before=arithmetic.count(t.ranks_around(head)[0]),
            after=arithmetic.count(t.ranks_around(head)[1]),
        )
        question = fig.Text(self.label("question"), size=52, lines=4)
        name = fig.Text(self.name_of(head), size=48, bold=True)
        patterns = wall.patterns(t.patterns)
        climb = [fig.Text(self.label("climb"), size=38, lines=4)] if t.climbs_at(head) else []
        self.show(self.beside_the_wall(question, name, *climb), patterns, Later(name, climb))
        self.cue("light").also(without=patterns, tempo=Tempo.QUICK).also(wall.lights(t.looks))
        self.cue("strong").also(wall.rings(t.strong, "ink", 2), tempo=Tempo.STEADY)
        best = wall.rings([(head.layer, head.head)], LAST, Stroke.BOLD)
        self.cue("best").also(best, name, climb, tempo=Tempo.STEADY)

    def look_closely(self, head: Look) -> None:
        t, text = self.tables, self.text
        pattern, name = t.pattern(head), fig.Text(self.name_of(head), size=48, bold=True)
        weights = pattern.across(t.last)
        self.beat(
            "found",
            **self.values,
            share=percentage(weights, t.to),
            name=self.name_of(head),
        )
        others = [i for i in text.slots if i < t.last and i != t.to and weights.values[i] >= FAINT]
        text.colour(t.to, COPIED)
        arcs = [text.arc(t.last, i, "weight", weights=weights) for i in others]
        main = text.arc(t.last, t.to, COPIED, percentage(weights, t.to), weights=weights)
        self.show(Column(name, text.row), Later(text.chip(t.last + 1)), tempo=Tempo.STEADY)
        self.cue("share").also(arcs, main, tempo=Tempo.STEADY)
        if self.values["induction"]:
            self.cue("other").also(ring := text.ring(t.to - 1, LAST), tempo=Tempo.STEADY)
            self.cue("after").also(text.ring(t.to, COPIED), without=ring, tempo=Tempo.STEADY)

    def close_up(self, pattern: fig.Pattern, name: fig.Text) -> Row:
        return Row(pattern, Column(name), shares=(2.15, 1), gap=Gap.NORMAL)

    def explain_the_rule(self) -> None:
        """On the prompt, if it has an induction head, and otherwise on an authored text."""
        text, to, last = self.text, self.tables.to, self.tables.last
        if not self.values["induction"]:
            tokens = plain(self.label("example")).split("|")
            to, last = 3, len(tokens) - 1
            roles = {to: COPIED, last: LAST, last + 1: COPIED}
            text = Excerpt([*tokens, tokens[to]], roles, above=270, below=330, name="example")
        text.colour(to - 1, LAST)
        values = self.values | {"last": text.name(last), "sought": text.name(to)}
        answer = text.chip(last + 1)

        def picture(heading: Content) -> fig.Shown:
            return Column(fig.Text(heading, size=48, bold=True), text.row), Later(answer)

        self.beat("rule", **values)
        heading = fig.Text(self.label("heading"), size=48, bold=True)
        again = text.notes({last + 1: [self.label("expect"), self.label("again")]}, COPIED)
        self.show(Column(heading, text.row), Later(answer), tempo=Tempo.STEADY)
        twins = [text.ring(last, LAST), text.ring(to - 1, LAST)]
        same = text.notes({i: [self.label("same")] for i in (to - 1, last)}, LAST)
        self.cue("find").also(InTurn(twins), same, tempo=Tempo.STEADY)
        self.cue("see").also(text.arc(last, to, COPIED, self.label("see")))
        self.cue("expect").also(answer, again, tempo=Tempo.STEADY)
        self.cue("name").also(fig.Text(self.label("named"), size=48, bold=True), without=heading)

        self.beat("problem", **values).show(picture(self.label("heading")), tempo=Tempo.STEADY)
        query = text.bubble(last, 1, self.label("query"), self.label("asks"), "query")
        key = text.bubble(to, -1, self.label("key"), self.label("offers"), "key")
        self.cue("query").also(InTurn([query, key]))
        self.cue("nothing").also(text.between_bubbles("?"), tempo=Tempo.STEADY)

        look = self.tables.previous_head
        self.beat(
            "previous", **values, real=bool(look), firm=bool(look and look.weight >= FIRM_HABIT)
        )
        self.show(picture(self.label("heading", name=self.name_of(look) if look else "")))
        places = [i for i in text.slots if i - 1 in text.slots and i <= last]
        rows = {i: self.tables.pattern(look).across(i) for i in places} if look else {}
        self.cue("habit").also(
            InTurn(text.arc(i, i - 1, "key", weights=rows.get(i)) for i in places)
        )
        names: tuple[Content, Content] = self.label("earlier"), self.label("later")
        if look and (head := self.inspection.head):
            names = self.name_of(look), self.name_of(head)
        self.pass_the_note(Circuit(text, to, last, names, self.label("lane")), values)

    def pass_the_note(self, circuit: Circuit, values: dict[str, Content]) -> None:
        note, message = partial(circuit.carried, 0, "key"), partial(circuit.carried, 1, "value")
        self.cue("lanes").show(circuit, Later(note(0)))
        self.cue("notes").vary(note, 0, 1)
        written = circuit.words(SOUGHT, 0, self.label("note"), self.label("says"), "key")
        self.cue("note").also(written, tempo=Tempo.STEADY)

        self.beat("match", **values)
        key = circuit.words(SOUGHT, 0, self.label("key"), self.label("says"), "key")
        query = circuit.words(PRESENT, 0, self.label("query"), self.label("asks"), "query")
        said = circuit.words(PRESENT, 1, self.label("message"), self.label("say"), "value")
        self.show(circuit, note(1), key, Later(message(0)), tempo=Tempo.STEADY)
        self.cue("query").also(query).cue("match").also(match := circuit.match)
        self.cue("value").also(said, without=match, tempo=Tempo.QUICK).vary(message, 0, 1)
        self.also(circuit.answer, tempo=Tempo.STEADY)

    def switch_heads_off(self) -> None:
        t, wall = self.tables, self.wall
        chances = {"on": t.chance()} | {name: t.chance(it) for name, it in t.trials.items()}
        count = len(self.inspection.suspects)
        self.beat(
            "several",
            **self.values | t.verdict,
            **{f"with_{name}": said_percentage(self.label, it) for name, it in chances.items()},
            count=count,
            single=count == 1,
            two=count == 2,
            uncontrolled="others" not in chances,
        )
        dials = {
            name: Column(
                fig.Chance(
                    chance,
                    size=235,
                    role=COPIED,
                    copy=n,
                    printed=[in_per_cent(chance.figure(0).value), "%"],
                ),
                fig.Text(self.label(f"dial_{name}"), size=32),
                gap=Gap.TIGHT,
            )
            for n, (name, chance) in enumerate(chances.items())
        }
        cells = [*dials.values(), None, None]
        grid = Rows(cells[:2], cells[2:4], gap=0.3) if len(dials) > 2 else Rows(cells[:2], gap=0.3)
        self.show(self.beside_the_wall(grid), wall.lights(t.looks), Later(cells[1:]))
        crosses = None
        for name, trial in t.trials.items():
            old, crosses = crosses, wall.crosses(trial.heads)
            self.cue(name).also(crosses, without=old, tempo=Tempo.STEADY).also(dials[name])
        suspects = wall.crosses(self.inspection.ablations[-1].heads)
        if "others" in chances:
            self.cue("verdict").also(suspects, without=crosses, tempo=Tempo.STEADY)
