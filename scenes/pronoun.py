"""The opening question, answered by heads of trained models."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.captured_head import CapturedHead
from attnviz.illustrations.earlier_layers import EarlierLayers
from attnviz.illustrations.head_grid import HeadGrid
from attnviz.illustrations.word_line import DrawnLine
from attnviz.lesson import Capture
from attnviz.stage import (
    Content,
    Drawable,
    Gap,
    LessonScene,
    Opening,
    Plane,
    Size,
    Stroke,
    Tempo,
    arithmetic,
    shapes,
    token,
    verdicts,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.tables.pronoun import CaptureTables, SwapTables
from attnviz.tables.senses import model_name

name, identity = verdicts.spelt, verdicts.identity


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
        self.beat("scores", **facts).show(self.titled(head))
        vectors = head.vectors(self.label("query"), self.label("keys"))
        self.cue("vectors").also(vectors, head.curtain(self.label("unread")))
        self.cue("score").also(head.scores(self.label("scaled_row"), self.label("heights")))
        self.cue("best").also(head.line.underline(verdict.best), tempo=Tempo.QUICK)

        self.beat("weights", **facts).show(self.titled(head), head.dots(self.label("weight_row")))
        self.also(head.arcs, tempo=Tempo.STEADY).cue("best").also(head.numbers, tempo=Tempo.STEADY)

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
                self.cue("later").show(self.whole(head), clue).also(looks)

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
            self.show(self.titled(head)).cue("weighs").also(head.arcs, dots)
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
        facts |= {"turns": t.query_turns, "enough": t.keys_suffice}
        height = {"halfway": new.layer == new.layers // 2, "topmost": new.layer == new.layers - 1}
        self.beat("carried", **facts, layers=new.layer, one_layer=new.layer == 1, **height)
        self.carry_the_word(t, head, swapped, rivals)
        final = t.weights[-1].figure(1)
        self.beat("causes", **facts, final=final, final_percent=arithmetic.per_cent(final))
        picture, reaches = self.arrows(t, 0, 0)
        self.show(picture, Later(reaches)).cue("reach").also(reaches)
        self.cue("keys").show(self.arrows(t, 0, 1), tempo=Tempo.LONG)
        self.cue("both").show(self.arrows(t, 1, 1), tempo=Tempo.LONG)

    def carry_the_word(
        self, t: SwapTables, head: CapturedHead, swapped: int, rivals: list[int]
    ) -> None:
        capture, changed = head.t.capture, dict[int, tuple[str, Content, Content]]()
        for i in sorted([*rivals, capture.follow]):
            role = "query" if i == capture.follow else "key"
            moved = self.label("moved", percent=t.percent_moved(i))
            changed[i] = role, self.label(role, of=name(capture, i)), moved
        names = self.label("earlier"), self.label("own_layer")

        def layers(line: DrawnLine) -> EarlierLayers:
            return EarlierLayers(capture, names, line)

        line = head.line
        asking = self.head(capture)
        self.show(self.whole(asking), asking.line.underline(swapped, "clue"), tempo=Tempo.STEADY)
        self.cue("stack").show(line, line.underline(swapped, "clue"), line.part(layers))
        self.cue("carried").also(
            line.part(lambda it: layers(it).spreading(swapped)), tempo=Tempo.LONG
        )

        def arrivals(role: str) -> fig.Part:
            words = [i for i in changed if changed[i][0] == role]
            return line.part(lambda it: layers(it).arrivals(swapped, changed, words))

        self.cue("query").also(arrivals("query")).cue("keys").also(arrivals("key"))

    def arrows(self, t: SwapTables, query: int, keys: int) -> tuple[Shown, Shown]:
        """The old (0) or new (1) query and keys with their weights, and the reach of each key."""
        plane = fig.Plane(reach=[*t.queries, *t.keys])
        q, k = t.queries[query], t.keys[keys]
        old = [(t.queries[0], 0)] * query + [(t.keys[0], 0), (t.keys[0], 1)] * keys
        traces = [
            fig.named(plane.vector(it, row, Stroke.THIN, role="muted"), "trace", it.role, row)
            for it, row in old
        ]
        arrows = [(q, 0), (k, 0), (k, 1)]
        charts = [
            fig.Chart(weights.named(self.label(stage)), reach=t.weights, size=Size.BODY)
            for weights, stage in zip(t.weights, ("before", "keys_only", "after"), strict=True)
        ]
        so_far = 1 + query + keys
        heading = fig.Text(self.label("weight_row"), bold=True)
        stages = Column(heading, charts[:so_far], Later(charts[so_far:]), gap=Gap.TIGHT)
        feet = t.feet(query, keys)

        def reach(row: int, drawn: Plane) -> Drawable:
            tip, foot = drawn.at(k.values[row]), drawn.at(feet[row])
            return [shapes.dashed([tip, foot], "key"), shapes.disc(foot, "key", 12)]

        reaches = [
            fig.named(fig.Part(partial(reach, row), plane, reach=feet), "reach", row)
            for row in (0, 1)
        ]
        picture: Shown = [
            Row(plane, stages, shares=(2, 1)),
            traces,
            [fig.named(plane.vector(*it), "arrow", n) for n, it in enumerate(arrows)],
            fig.named(plane.name(q, 0, self.label("query"), bold=True), "name of the query"),
            [fig.named(plane.name(k, row), "name of key", row) for row in (0, 1)],
            [plane.name(*it, self.label("before"), size=30, role="muted") for it in old],
        ]
        return picture, reaches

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
        grids = [HeadGrid(it.layers, it.heads, (it.layer, it.head)) for it in heads]
        others = [grid.others for grid in grids]
        self.show(Row(map(self.one_of_many, heads, grids)), Later(others))
        self.cue("many").also(others, tempo=Tempo.SLOW)

    def one_of_many(self, capture: Capture, grid: HeadGrid) -> Shown:
        layers, heads = capture.layers, capture.heads
        picked = self.label("picked", **self.head(capture).t.facts(), count=layers * heads)
        return Column(
            fig.Text(model_name(capture.model), size=Size.HUGE, bold=True),
            fig.Text(picked, size=38, role="focus"),
            grid,
            fig.Text(self.label("shape", layers=layers, heads=heads), size=Size.BODY, role="muted"),
            gap=Gap.TIGHT,
        )
