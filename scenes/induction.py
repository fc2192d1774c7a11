"""The search for the head that copies: whether it is needed, where it looks, and how it can."""

from functools import partial

from attnviz.illustrations.arrow_sketch import ValueSketch
from attnviz.illustrations.copy_route import NOTE, play_copy_route
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall, lit_cell
from attnviz.illustrations.running_curve import RunningCurve
from attnviz.illustrations.token_notes import TokenNotes
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.illustrations.two_routes import play_two_routes
from attnviz.lesson.measured.inspection import STRONG, Ablation, Inspection, Look, Swap
from attnviz.notation.rich import plain, rich
from attnviz.stage import Content, Gap, LessonScene, Size, Stroke, Table, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row
from attnviz.tables.depth import DepthTables
from attnviz.tables.induction import FIRM_HABIT, InductionTables, is_induction
from attnviz.tables.prompt import quoted
from attnviz.tables.sampling import percentage, said_percentage, share_of

FAINT = 0.05  # a smaller weight gets no arc


class Induction(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.tables, sizes = InductionTables(self.inspection), self.inspection.sizes
        self.wall = HeadWall(sizes.blocks, sizes.heads, (self.label("block"), self.label("heads")))
        self.text = Excerpt.with_answer(self.inspection, above=0)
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
            self.switch_heads_off()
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

    def name_of(self, look: Look) -> Content:
        return self.label("head", layer=look.layer + 1, number=look.head + 1)

    def pattern_of(self, look: Look) -> fig.Pattern:
        titles = self.label("looking"), self.label("looked_at")
        return fig.Pattern(self.tables.pattern(look), titles)

    def beside_the_wall(self, *side: fig.Shown) -> Row:
        full_width = fig.Space(
            height=0
        )  # so that the wall stays where it is, whatever is beside it
        beside = Column(Column(side, gap=Gap.WIDE), full_width, gap=0)
        return Row(self.wall, beside, shares=(1.5, 1), gap=Gap.NORMAL)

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
            pattern = Column(name, self.pattern_of(first), gap=0)
            self.show(Later(pattern), tempo=Tempo.QUICK).also(pattern)
            self.cue("count").clear_stage()
        self.show(self.beside_the_wall(total, legend), wall.patterns(self.tables.patterns))

    def light_the_heads(self, head: Look) -> None:
        t, wall, depth = self.tables, self.wall, DepthTables(self.label, self.inspection)
        climb = depth.run_up() if depth.leaps and self.comes_after("depth_rank") else range(0)
        blocks, tile = t.strong_blocks, (head.layer, head.head)
        are_several = self.inspection.has_copying_head and len(blocks) > 1 and len(climb) > 1
        climbs = are_several and blocks[0] > 1 and abs(blocks[0] - climb[0]) <= 1
        self.beat(
            "search",
            **self.values,
            strong=t.strong_count,
            none=t.strong_count == 0,
            one=t.strong_count == 1,
            few=3 * t.strong_count < t.looks.size,
            threshold=percentage(share_of(STRONG)),
            climbs=climbs,
            first=blocks.start,
        )
        question = fig.Text(self.label("question"), size=52, lines=4)
        name = fig.Text(self.name_of(head), size=48, bold=True, role=LAST)
        clue = [fig.Text(self.label("climb"), size=44, lines=3)] if climbs else []
        pattern, cell = self.pattern_of(head), (t.last, t.to)
        self.clear_stage().show(Column(fig.Text(self.label("question"), size=48), pattern, gap=0))
        self.cue("cell").also(pattern.ring(*cell, COPIED), tempo=Tempo.STEADY)
        self.cue("light").also(lit_cell(pattern, *cell), tempo=Tempo.QUICK)
        picture = self.beside_the_wall(question, name, *clue), wall.light(tile, head.weight)
        self.show(picture, Later(name, clue)).also(wall.lights(t.looks), tempo=Tempo.STEADY)
        self.cue("strong").also(wall.rings(t.strong, "ink", 2), tempo=Tempo.STEADY)
        best = wall.rings([tile], LAST, Stroke.BOLD)
        self.cue("best").also(best, name, tempo=Tempo.STEADY)
        if climbs:
            self.cue("climb").also(wall.stretch(blocks, "weight"), clue, tempo=Tempo.STEADY)

    def look_closely(self, head: Look) -> None:
        t, text = self.tables, Excerpt.close_up(self.text.tokens, self.tables.to, "close")
        weights = t.pattern(head).across(t.last)
        self.beat(
            "found",
            **self.values,
            share=said_percentage(self.label, weights, t.to),
            name=self.name_of(head),
        )
        others = [i for i in text.slots if i < t.last and i != t.to and weights.values[i] >= FAINT]
        arcs = [text.arc(t.last, i, "weight", weights=weights) for i in others]
        main = text.arc(t.last, t.to, COPIED, percentage(weights, t.to), weights=weights)
        self.show(self.headed(self.name_of(head), text), tempo=Tempo.STEADY).also(arcs, main)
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
        self.show(self.headed(self.label("heading"), text), look, tempo=Tempo.STEADY)
        rings = [text.ring(last, LAST), text.ring(to - 1, LAST)]
        same = text.notes({i: [self.label("same")] for i in (to - 1, last)}, LAST)
        self.cue("find").also(InTurn(rings), same, tempo=Tempo.STEADY)
        self.cue("see").also(arc := text.arc(last, to, COPIED, self.label("see")), without=look)
        again = text.notes({last + 1: [self.label("expect"), self.label("again")]}, COPIED)
        self.cue("expect").also(text.chip(last + 1), again, tempo=Tempo.STEADY)
        named = Column(fig.Text(self.label("named"), size=48, bold=True), text.row, gap=0)
        self.cue("name").show(named, rings, same, arc, again, tempo=Tempo.STEADY)

    def pose_the_problem(self) -> None:
        text, to, last = self.close_up(raised=True)
        self.beat("problem", **self.values)
        arc = text.arc(last, to, COPIED)
        self.show(self.headed(self.label("heading"), text), arc, tempo=Tempo.STEADY)
        query = text.bubble(last, 1, self.label("query"), self.label("asks"), "query")
        key = text.bubble(to, -1, self.label("key"), self.label("offers"), "key")
        self.cue("query").also(InTurn([query, key]))
        self.cue("nothing").also(text.between_bubbles("≠"), tempo=Tempo.STEADY)

    def spot_on_the_wall(self, head: Look) -> None:
        """Go back to all the heads, and enlarge the pattern of one."""
        name = fig.Text(self.name_of(head), size=48, bold=True, role=NOTE)
        self.cue("wall").clear_stage()
        patterns = self.wall.patterns(self.tables.patterns)
        self.show(self.beside_the_wall(name), patterns, Later(name), tempo=Tempo.STEADY)
        ring = self.wall.rings([(head.layer, head.head)], NOTE, Stroke.BOLD)
        self.also(ring, name, tempo=Tempo.STEADY).cue("stripe").clear_stage()
        self.show(Column(name, self.pattern_of(head), gap=0), tempo=Tempo.STEADY)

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
        heading = self.label("heading", name=self.name_of(early) if early else "")
        self.show(self.headed(self.label("wanted"), text), papers[to], tempo=Tempo.STEADY)
        if early:
            self.spot_on_the_wall(early)
        self.cue("habit").show(self.headed(heading, text), tempo=Tempo.STEADY)
        rows = {i: self.tables.pattern(early).across(i) for i in places} if early else {}
        looks = InTurn(
            text.arc(i, i - 1, NOTE, weights=rows.get(i)) for i in places if i - 1 in text.slots
        )
        self.also(looks).cue("notes").also(papers.values(), tempo=Tempo.QUICK)
        self.also(InTurn(names)).cue("note").also(notes.ring(to, NOTE), tempo=Tempo.QUICK)

        self.beat("match", **self.values, real=bool(early))
        name = self.name_of(self.inspection.suspects[0]) if early else ""
        picture = self.headed(self.label("heading", name=name), text), names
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
        is_tested = self.values["induction"] and self.tables.follows_the_rule
        self.beat("note", **self.values, tested=is_tested)
        own, swap = self.values["last"], self.inspection.swap
        other, stranger, *_ = (
            it for it in plain(self.label("names")).split("|") if it != plain(rich(own))
        )
        changed = quoted(swap.token) if swap and is_tested else stranger
        play_two_routes(self, own, other, changed)

    def sketch_the_value(self) -> None:
        self.beat("push", **self.values)
        sketch = ValueSketch(self.label)
        self.clear_stage().show(sketch, sketch.vector(0), tempo=Tempo.STEADY)
        self.cue("value").also(sketch.value(0), tempo=Tempo.STEADY)
        self.cue("add").vary(sketch.value, 0, 1, Tempo.STEADY).vary(sketch.vector, 0, 1, Tempo.SLOW)

    def trace_it_through_the_model(self) -> None:
        alone = self.tables.strong_count == 1
        self.beat("route", **self.values, tested=self.tables.follows_the_rule, alone=alone)
        self.clear_stage()
        play_copy_route(self, self.inspection)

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
            return self.headed(self.name_of(head), text), arc

        self.show(picture(text, before), tempo=Tempo.STEADY)
        self.cue("change").show(picture(changed, after))

    def switch_heads_off(self) -> None:
        t, wall = self.tables, self.wall
        chances = {"on": t.chance()} | {name: t.chance(it) for name, it in t.trials.items()}
        count, ablations = len(self.inspection.suspects), self.inspection.ablations
        self.beat(
            "several",
            **self.values | t.verdict,
            **{f"with_{name}": said_percentage(self.label, it) for name, it in chances.items()},
            count=count,
            single=count == 1,
            two=count == 2,
            uncontrolled="others" not in chances,
            holds_out=t.holds_out,
            rises=t.rises_at_times,
        )

        graph = RunningCurve((count, 1), self.label("across"), "100%")

        def picture(off: int, control: Ablation | None = None) -> fig.Shown:
            """The first few suspects switched off, or else the other heads of a `control`."""
            trial, points = control or (ablations[off - 1] if off else None), t.progress(off)
            state = self.label(
                "instead" if control else "off" if off else "on", off=off, one=off == 1
            )
            chance = self.label("chance", chance=percentage(t.chance(trial)))
            reading = fig.Text(chance, size=84, role="ink" if control else COPIED)
            return (
                self.beside_the_wall(Column(reading, fig.Text(state, size=52), graph)),
                wall.lights(t.looks),
                wall.crosses(trial.heads) if trial else None,
                graph.trace(points, COPIED),
                graph.ball(t.point(control), self.label("control")) if control else None,
            )

        self.show(picture(0), tempo=Tempo.STEADY).cue("one").show(picture(1), tempo=Tempo.QUICK / 2)
        if "all" in chances:
            half = (count + 1) // 2
            for cue, start, stop in ("all", 1, half), ("rest", half, count):
                self.cue(cue).vary(lambda n: picture(round(n)), start, stop, Tempo.SLOW)
        if "others" in chances:
            self.cue("others").show(picture(count, t.trials["others"]), tempo=Tempo.QUICK / 2)
            self.cue("verdict").show(picture(count), tempo=Tempo.QUICK / 2)
