"""The causal mask: no word may read a later one."""

from functools import cached_property

import numpy as np

from attnviz.core import softmax
from attnviz.stage import (
    ABOVE,
    LINE,
    MAIN,
    STAGE,
    Box,
    Drawable,
    Gap,
    Gaze,
    InTurn,
    LessonScene,
    Notation,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    arithmetic,
    dim,
    lay_out,
    name_of,
    shapes,
    solo,
)


def later(i: int, j: int) -> bool:
    return j > i


def stepped(box: Box, *row: Table | str) -> Drawable:
    """Tables in a row, with the edge of the future drawn on the last."""
    sheet = lay_out(box, row)
    return [sheet, sheet.grids[-1].staircase()]


class Mask(LessonScene):
    @cached_property
    def row(self) -> int:
        """The row that is worked must lose something, and must not give the quiz away."""
        follow, last = self.walkthrough.follow, len(self.walkthrough.tokens) - 1
        return follow if 0 < follow < last else min(1, last)

    def tables(self, *, causal: bool) -> RunTables:
        run = self.walkthrough.but(causal=causal)
        return RunTables(self.label, run, keep=[0, self.row, len(run.tokens) - 1])

    def construct(self) -> None:
        free, causal, row = self.tables(causal=False), self.tables(causal=True), self.row
        last = free.words.length - 1
        single = last == 0

        self.cheat(free)
        self.beat("future", single=single).show(free.weights.ringed(row), tempo=Tempo.SLOW)
        self.cue("later").show(stepped(MAIN, free.weights.lit(later)), tempo=Tempo.SLOW)
        self.why_not_zero(free)

        self.beat("mask").show(free.scaled, "+", free.mask.bare.empty, tempo=Tempo.SLOW)
        self.cue("infinity").also(free.mask.filled(later).lit(later))
        self.cue("zero").also(free.mask.lit(later))
        self.beat("add", single=single).also(free.scaled.lit(later))
        masked = causal.masked.named(self.label("name_masked")).sum_of(free.mask, free.scaled)
        self.show(stepped(MAIN, masked.lit(later)), tempo=Tempo.SLOW)

        lost = free.weights.notation(free.head.weights[row, row + 1 :].sum())
        self.beat(
            "row", row=name_of(self.walkthrough, row), last=row == last, slight=not lost.printed
        )
        self.show(self.gaze(MAIN, row, free.scaled, free.weights))
        self.cue("none").show(self.gaze(MAIN, row, masked, causal.weights), tempo=Tempo.SLOW)
        self.cue("rest").work(arithmetic.row_sum(causal.weights.row(row)), tempo=Tempo.STEADY)

        figure, side = STAGE.columns(4, 3, gap=Gap.WIDE)
        self.beat("quiz", single=single).show(
            solo(figure, causal.weights.filled(row)), tempo=Tempo.SLOW
        )
        self.quiz(side, ("first", "none") if single else ("last", "first", "none"), "first")
        self.beat("answer").also(causal.weights.filled([0, row]).ringed(0)).reveal()
        self.fill(causal.weights, tempo=Tempo.SLOW)

        self.beat("last").show(self.with_and_without(row, free, causal), tempo=Tempo.SLOW)
        self.cue("last").show(self.with_and_without(last, free, causal), tempo=Tempo.SLOW)

        self.beat("lift", single=single)
        self.show(stepped(ABOVE, causal.weights), formula=self.label("formula"), tempo=Tempo.SLOW)
        lifted = free.weights.made_from(causal.weights)
        self.cue("lift").show(lifted, formula=self.label("formula"), tempo=Tempo.SLOW)

    def gaze(self, box: Box, row: int, scores: Table, weights: Table) -> Gaze:
        names = self.label("heading_scaled"), self.label("heading_weight")
        return Gaze(
            box, row, scores.across(row).named(names[0]), weights.across(row).named(names[1])
        )

    def cheat(self, free: RunTables) -> None:
        row, run = self.row, self.walkthrough
        ahead = range(row + 1, free.words.length)
        lost = free.weights.notation(free.head.weights[row, row + 1 :].sum())
        self.beat(
            "cheat", row=name_of(run, row), lost=lost, last=not ahead, slight=not lost.printed
        )
        gaze = Gaze(
            MAIN, row, free.weights.across(row).named(self.label("heading_weight")).lit(ahead)
        )
        back = [arc for j, arc in gaze.arcs.items() if j not in ahead]
        self.show(gaze.sentence, back, gaze.numbers)
        self.also(self.future(gaze), tempo=Tempo.SLOW)
        dim(back)
        self.cue("reads").also(InTurn(gaze.arcs.get(j) for j in ahead), tempo=Tempo.SLOW)

    def future(self, gaze: Gaze) -> Drawable:
        """A bracket under the words that are still to be predicted."""
        chips = [chip for j, chip in gaze.row.chips.items() if j > self.row]
        if not chips:
            return None
        span = Box.around(chips)
        rule = shapes.curve([(span.left, LINE.top), (span.right, LINE.top)], "ink", Stroke.THIN)
        note = Text(self.label("ahead"), size=Size.BODY, width=STAGE.width)
        farthest = STAGE.right - note.advance / 2
        return [rule, note.put(float(np.clip(span.x, -farthest, farthest)), LINE.y)]

    def why_not_zero(self, free: RunTables) -> None:
        row, scores = self.row, free.scaled.across(self.row).named(self.label("heading_scaled"))
        ahead = np.arange(free.words.length)[:, None] > row
        weights = free.weights.across(row).named(self.label("heading_weight"))

        def zeroed(part: float) -> Drawable:
            faded = scores.but(values=scores.values * (1 - part * ahead))
            return Gaze(MAIN, row, faded, weights.but(values=softmax(faded.values.T).T))

        kept = weights.notation((softmax((scores.values * ~ahead).T).T * ahead).sum())
        self.beat("zero", kept=kept, last=not ahead.any(), slight=not kept.printed)
        self.show(zeroed(0), tempo=Tempo.SLOW).vary(zeroed, 0, 1, Tempo.SLOW)
        self.cue("one").work(
            arithmetic.exponential(Notation(short=True)(0), Notation(short=True)(1)),
            tempo=Tempo.STEADY,
        )

    def with_and_without(self, row: int, free: RunTables, causal: RunTables) -> Drawable:
        halves = zip(STAGE.rows(1, 1), (free, causal), ("without", "with"), strict=True)
        return [
            Gaze(box, row, t.weights.across(row).named(self.label(name))) for box, t, name in halves
        ]
