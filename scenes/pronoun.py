"""The opening question, answered by heads of trained models."""

from collections.abc import Callable
from dataclasses import replace

from attnviz.illustrations.captured_head import CapturedHead
from attnviz.illustrations.earlier_layers import EarlierLayers
from attnviz.illustrations.head_grid import HeadGrid
from attnviz.illustrations.swing import Contest, Swing
from attnviz.illustrations.word_line import DrawnWordLine, WordLine
from attnviz.lesson import Capture
from attnviz.stage import (
    PX,
    Content,
    Gap,
    LessonScene,
    Opening,
    Size,
    Tempo,
    arithmetic,
    rich,
    token,
    verdicts,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.tables.pronoun import CaptureTables, SwapTables
from attnviz.tables.senses import ROLES, model_name

name, identity = verdicts.spelt, verdicts.identity
# How far the query and the keys have gone, from the old sentence to the new, at each named stage.
STAGES = {"query_only": (1, 0), "keys_only": (0, 1), "after": (1, 1)}


class Pronoun(LessonScene):
    def construct(self) -> None:
        first, *others = self.pronoun.captures
        self.score_and_weigh(first)
        self.point_out_the_markers(first)
        self.has_not_read_the_ending(first, others)
        for beat, old, new in zip(("second", "third"), [first, *others], others, strict=False):
            self.another_capture(beat, old, new)
            self.point_out_the_markers(new)
        if others:
            self.what_changed(*self.pronoun.captures[-2:])
        self.heads_are_picked()

    def head(self, capture: Capture, changing: int | None = None, **look: float) -> CapturedHead:
        return CapturedHead(CaptureTables(capture, self.pronoun), changing, **look)

    def titled(self, head: CapturedHead) -> Shown:
        """The tokens, under a line that says which head this is."""
        source = fig.Text(self.label("source", **head.t.facts()), size=40)
        return Column(source, head.line, gap=Gap.TIGHT)

    def whole(self, head: CapturedHead) -> Shown:
        return [self.titled(head), head.arcs, head.dots(self.label("weight_row")), head.numbers]

    def score_and_weigh(self, capture: Capture) -> None:
        head = self.head(capture)
        facts, verdict = head.t.facts(), head.t.verdict
        low = self.head(capture, level=0.19)
        line = replace(head.line, level=0.3, margin=0)
        doubts = [
            line.doubt(capture.follow, i, role)
            for i, role in zip(head.t.candidates, ROLES, strict=False)
            if i != capture.follow
        ]
        self.beat("scores", **facts).show(line, tempo=Tempo.STEADY).also(doubts, tempo=Tempo.STEADY)
        asking = low.asking(self.label("query"), self.label("keys"))
        curtain = low.curtain(self.label("unread"))
        self.cue("vectors").show(self.titled(low), asking, curtain, tempo=Tempo.STEADY)
        self.cue("score").also(low.scores(self.label("scaled_row"), self.label("heights")))
        self.cue("best").also(low.line.underline(verdict.best), tempo=Tempo.QUICK)

        self.beat("weights", **facts).show(self.titled(low), tempo=Tempo.QUICK)
        self.show(self.titled(head), tempo=Tempo.QUICK)
        self.also(head.arcs, head.dots(self.label("weight_row")), tempo=Tempo.STEADY)
        self.cue("best").also(head.numbers, tempo=Tempo.STEADY)

        self.beat("share", **facts).show(self.whole(head), head.parcels(0), tempo=Tempo.QUICK)
        self.vary(head.parcels, 0, 1, Tempo.SLOW)
        blend = head.blend(self.label("supplied"))
        self.cue("target").show(self.titled(head), head.arcs, head.parcels(1), blend)

    def point_out_the_markers(self, capture: Capture) -> None:
        """This is said once, of the first capture that gives a marker notable weight."""
        marked = (it for it in self.pronoun.captures if verdicts.verdict(it).marker is not None)
        if capture is next(marked, None):
            head = self.head(capture)
            self.beat("markers", **head.t.facts()).show(self.whole(head), tempo=Tempo.QUICK)
            marks = (head.line.underline(i) for i in capture.special)
            self.cue("parks").also(InTurn(marks), tempo=Tempo.STEADY)

    def has_not_read_the_ending(self, capture: Capture, others: list[Capture]) -> None:
        if (ending := verdicts.unread_ending(capture)) is None:
            return
        head, alternative = self.head(capture, ending), verdicts.misleading_ending(capture, others)
        self.beat(
            "blind",
            **head.t.facts(),
            misled=bool(alternative),
            already_wrong=bool(alternative and head.t.facts()["missed"]),
            alternative=token(alternative, bold=True),
        )
        self.show(self.whole(head)).cue("mask").also(head.curtain(self.label("unread")))
        if alternative and len(capture.words.pieces(ending)) == 1:
            # Under the mask, nothing that is drawn depends on a later token.
            tokens = [alternative if i == ending else word for i, word in enumerate(capture.tokens)]
            head = self.head(replace(capture, tokens=tokens), ending)
            hidden = head.curtain(self.label("unread")), head.line.underline(ending)
            self.cue("ending").show(self.whole(head), hidden)
            if not head.t.facts()["missed"]:
                rivals = [i for i in head.t.candidates if i != head.t.verdict.best]
                looks = InTurn(head.looking_back(ending, i) for i in [capture.follow, *rivals])
                clue = head.line.underline(ending, "clue")
                sketch = Column(fig.Text(self.label("sketch"), size=40), head.line, gap=Gap.TIGHT)
                self.cue("later").show(sketch, clue, tempo=Tempo.STEADY).also(looks)

    def another_capture(self, beat: str, old: Capture, capture: Capture) -> None:
        same_head, swapped = (
            identity(capture) == identity(old),
            verdicts.swapped_token(old, capture),
        )
        head, was_found = self.head(capture, swapped), verdicts.verdict(old).found
        best, old_best = (name(it, verdicts.verdict(it).best) for it in (capture, old))
        self.beat(
            beat,
            **head.t.facts(old),
            ahead=old.causal and not capture.causal,
            reworded=same_head and capture.sentence != old.sentence,
            other_word=same_head and capture.follow != old.follow,
            again=same_head,
            earlier_head=identity(capture) == identity(self.pronoun.captures[0]),
            swapped=swapped is not None,
            two_endings=bool(Opening.of(self.pronoun).endings),
            jumps=swapped is not None and was_found and head.t.verdict.found and best != old_best,
            was=name(old, swapped),
            now=name(capture, swapped),
        )
        if swapped is None:
            dots = head.dots(self.label("weight_row"))
            self.show(self.titled(head), tempo=Tempo.STEADY).cue("weighs").also(head.arcs, dots)
        else:
            before = self.head(old, swapped)
            self.show(self.whole(before), before.line.underline(swapped), tempo=Tempo.STEADY)
            picture = self.titled(head), head.arcs, head.dots(self.label("weight_row"))
            self.cue("swap").show(picture, head.line.underline(swapped), tempo=Tempo.SLOW)
        self.cue("best").also(head.numbers, tempo=Tempo.STEADY)

    def what_changed(self, old: Capture, new: Capture) -> None:
        """Why one word at the end moves the weights of the others."""
        swapped = verdicts.swapped_token(old, new)
        rivals = [verdicts.verdict(capture).best for capture in (old, new)]
        if swapped is None or not verdicts.was_carried(old, new, swapped, rivals):
            return
        t, head = SwapTables(old, new, rivals), self.head(new, level=0.06)
        facts = head.t.facts() | {"was": name(old, swapped), "now": name(new, swapped)}
        facts |= {"turns": t.query_turns, "enough": t.has_flipped(0, 1)}
        facts |= {"query_enough": t.has_flipped(1, 0)}
        height = {"halfway": new.layer == new.layers // 2, "topmost": new.layer == new.layers - 1}
        self.beat("carried", **facts, layers=new.layer, one_layer=new.layer == 1, **height)
        self.carry_the_word(t, head, swapped, rivals)
        final = t.weights(1, 1).figure(1)
        self.beat("causes", **facts, final=final, final_percent=arithmetic.per_cent(final))
        self.turn_the_query(t, [self.head(it, swapped) for it in (old, new)], swapped, rivals)

    def carry_the_word(
        self, t: SwapTables, head: CapturedHead, swapped: int, rivals: list[int]
    ) -> None:
        capture, changed = head.t.capture, dict[int, tuple[str, Content, Content]]()
        for i in sorted([*rivals, follow := capture.follow]):
            kind = "query" if i == follow else "key"
            moved = self.label("moved", percent=t.percent_moved(i))
            word = rich(name(capture, i), role=head.roles.get(i, kind))
            changed[i] = kind, self.label(kind, of=word), moved
        names = self.label("earlier"), self.label("own_layer")

        def layers(line: DrawnWordLine) -> EarlierLayers:
            return EarlierLayers(capture, names, line)

        line = replace(head.line, roles=head.roles | {swapped: "clue"}, lit=rivals)
        asking = self.head(capture)
        self.show(self.whole(asking), asking.line.underline(swapped, "clue"), tempo=Tempo.STEADY)
        self.cue("stack").show(line, line.part(layers))
        flow = line.part(lambda it: layers(it).flowing(swapped, follow))
        self.cue("carried").also(flow, tempo=Tempo.LONG)
        self.cue("query").also(line.part(lambda it: layers(it).arrivals(changed, [follow], False)))
        ways = line.part(lambda it: layers(it).reaching(swapped, rivals))
        keys = line.part(lambda it: layers(it).arrivals(changed, rivals, True))
        self.cue("keys").also(ways, tempo=Tempo.QUICK).also(keys)

    def turn_the_query(
        self, t: SwapTables, heads: list[CapturedHead], swapped: int, rivals: list[int]
    ) -> None:
        """The query moves first if it has a turn to show, and otherwise the keys do."""
        old = heads[0]
        roles = [old.roles.get(i, "key") for i in rivals]
        words = [name(old.t.capture, i) for i in rivals]
        keys_of = [
            self.label("key", of=rich(word, role=role))
            for word, role in zip(words, roles, strict=True)
        ]
        swing = Swing(t, plane := fig.Plane(reach=[*t.queries, *t.keys, t.room]), roles)
        lines = [
            replace(it.line, roles=it.roles | {swapped: "clue"}, lit=rivals, level=0.5, margin=0)
            for it in heads
        ]

        def picture(ending: int, stage: str, query: float, keys: float) -> Shown:
            weights = t.weights(query, keys)
            shares = [arithmetic.per_cent(it) for it in weights.column()]
            names = [rich(*it, "%") for it in zip(words, ["  "] * 2, shares, strict=True)]
            contest = Contest(weights, roles, [*names], self.label(stage) if stage else "")
            return [
                Column(lines[ending], plane, contest, shares=(1, 9, 1.5), gap=Gap.TIGHT),
                swing.arrows(query, keys),
                swing.names(query, keys, [*keys_of, self.label("query"), self.label("before")]),
            ]

        def moved(stage: str, query: float, keys: float) -> Shown:
            """A stage is named only once its numbers have been reached."""
            named = stage if (query, keys) == STAGES[stage] else ""
            return [picture(1, named, query, keys), swing.reaches(query, keys)]

        self.show(picture(0, "before", 0, 0), Later(reaches := swing.reaches(0, 0)))
        self.cue("reach").also(reaches, tempo=Tempo.STEADY)
        self.cue("swap").show(moved("after", 0, 0), tempo=Tempo.STEADY)
        if t.query_turns:
            moves: dict[str, Callable[[float], Shown]] = {
                "both": lambda way: moved("query_only", way, 0),
                "keys": lambda way: moved("after", 1, way),
            }
        else:
            moves = {
                "keys": lambda way: moved("keys_only", 0, way),
                "both": lambda way: moved("after", way, 1),
            }
        for cue, move in moves.items():
            self.cue(cue).show(move(0), tempo=Tempo.QUICK).vary(move, 0, 1)

    def heads_are_picked(self) -> None:
        heads = list({identity(capture): capture for capture in self.pronoun.captures}.values())
        counts, models = {it.layers * it.heads for it in heads}, {it.model for it in heads}
        self.beat(
            "caution",
            sole=counts == {1},
            one_head=len(heads) == 1,
            one_model=len(models) == 1,
            alike=len(counts) == 1,
            count=max(counts),
        )
        head = self.head(capture := self.pronoun.captures[-1])
        layers, count, best = capture.layers, capture.heads, head.t.verdict.best
        grid = HeadGrid(layers, count, (capture.layer, capture.head))
        few = sorted({best, capture.follow})
        roles = {n: head.roles[i] for n, i in enumerate(few) if i in head.roles}
        line = WordLine(head.t.words.take(few), roles=roles, level=0.15, narrowest=330)
        link = line.link(few.index(capture.follow), few.index(best), "weight")
        picked = self.label("picked", **head.t.facts(), count=layers * count)
        model = fig.Text(model_name(capture.model), size=Size.HUGE, bold=True)
        shape = fig.Text(self.label("shape", layers=layers, heads=count), size=Size.BODY)
        texts = model, fig.Text(picked, role="focus")
        close_up = Column(fig.Space(), texts, line, fig.Space(), shares=(1, 3, 3, 8, 1), gap=0.2)
        sides = Row(fig.Space(width=PX), close_up, Column(grid, shape), shares=(1, 9, 10))
        self.show(sides, link, grid.others, grid.lens(fig.Part(lambda *it: it, *texts, line)))
        self.cue("many").also(grid.unexplained, without=grid.others)
