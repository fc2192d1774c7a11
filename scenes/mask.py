"""The causal mask: no word may read a later one."""

from attnviz.stage import MAIN, Gap, LessonScene, RunTables, Tempo, arithmetic, name_of, solo


def later(i: int, j: int) -> bool:
    return j > i


class Mask(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough
        last = len(run.tokens) - 1
        single = last == 0
        # The row that is worked must lose something, and must not give the quiz away.
        row = run.follow if 0 < run.follow < last else min(1, last)
        free, causal = (
            RunTables(self.label, run.but(causal=mask), keep=[0, row, last])
            for mask in (False, True)
        )
        without = free.weights.named(self.label("without"))

        self.beat("future", single=single).show(free.weights)
        self.also(free.weights.lit(later))

        self.beat("mask").show(free.scaled, "+", free.mask.bare.lit(later))
        self.beat("add", single=single)
        masked = causal.masked.named(self.label("name_masked")).sum_of(free.mask, free.scaled)
        self.show(masked.lit(later), tempo=Tempo.SLOW)

        lost = free.weights.notation(free.head.weights[row, row + 1 :].sum())
        self.beat("row", row=name_of(run, row), last=row == last, slight=not lost.printed)
        self.show(masked.lit(row), "→", causal.weights.bare.empty.ringed(row))
        self.fill(causal.weights, row=row).work(arithmetic.row_sum(causal.weights.row(row)))

        figure, side = MAIN.columns(4, 3, gap=Gap.WIDE)
        self.beat("quiz", single=single).show(solo(figure, causal.weights.filled(row)))
        self.quiz(side, ("first", "none") if single else ("last", "first", "none"), "first")
        self.beat("answer").fill(causal.weights).also(causal.weights.ringed(0)).reveal()

        masked_weights = causal.weights.bare.named(self.label("with"))
        self.beat("last").show(without.ringed(last), " ", masked_weights.ringed(last))
        self.beat("lift", single=single).show(causal.weights)
        self.show(free.weights.made_from(causal.weights), formula=self.label("formula"))
