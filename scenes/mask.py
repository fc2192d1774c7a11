"""The causal mask: no word may read a later one."""

from attnviz.stage import (
    MAIN,
    LessonScene,
    RunTables,
    arithmetic,
    lay_out,
    name_of,
    solo,
)


def later(i: int, j: int) -> bool:
    return j > i


class Mask(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        count = len(self.run.tokens)
        self.single = count == 1
        # The row that is worked must lose something, and must not give the quiz away.
        self.row = self.run.follow if 0 < self.run.follow < count - 1 else min(1, count - 1)
        keep = [0, self.row, count - 1]
        self.open = RunTables(self.label, self.run.but(causal=False), keep=keep)
        closed = self.run.but(causal=True).head
        self.masked_scores = self.open.scaled.but(values=closed.masked, blocked=closed.masked)
        self.masked_weights = self.open.weights.but(values=closed.weights, blocked=closed.masked)
        self.without = self.open.weights.but(name=self.label("without"))
        self.words_read_ahead()
        self.show_the_mask()
        self.add_the_mask()
        self.one_row()
        self.which_row_is_whole()
        self.last_row_stays()
        self.lift_the_mask()

    def words_read_ahead(self) -> None:
        t = RunTables(self.label, self.run)
        sheet = lay_out(MAIN, [t.weights, "×", t.v.bare, "=", t.output.bare])
        self.open_on(sheet.grids, sheet.signs)
        self.beat("future", single=self.single)
        weights = solo(MAIN, self.open.weights)
        with self.step(1.2) as step:
            step.clear()
            step.carry(sheet.grids[0], weights)
        self.linger(1.5)
        with self.step(1.2) as step:
            weights.light(None if self.single else later)
            step.show(weights.staircase())

    def show_the_mask(self) -> None:
        self.beat("mask")
        sheet = lay_out(MAIN, [self.open.scaled, "+", self.open.mask.bare])
        self.scaled, self.mask = sheet.grids
        self.mask.light(later)
        with self.step() as step:
            step.clear()
            step.show(self.scaled, sheet.signs, self.mask.frame)
        with self.step(2.0) as step:
            for i in self.mask.rows:
                step.show(self.mask.row(i))
                step.then()

    def add_the_mask(self) -> None:
        self.beat("add", single=self.single)
        self.masked = solo(MAIN, self.masked_scores.but(name=self.label("name_masked")))
        self.masked.light(None if self.single else later)
        with self.step(2.4) as step:
            step.clear()
            step.carry(self.scaled, self.masked)
            for place, number in self.masked.numbers.items():
                if later(*place):
                    step.move(self.mask.numbers.get(place), number)
        with self.step() as step:
            step.show(self.masked, self.masked.staircase())

    def one_row(self) -> None:
        row, last = self.row, self.row == len(self.run.tokens) - 1
        lost = self.open.weights.notation(self.open.head.weights[row, row + 1 :].sum())
        self.beat("row", row=name_of(self.run, row), last=last, slight=not lost.printed)
        sheet = lay_out(MAIN, [self.masked.table, "→", self.without.bare])
        masked, self.weights = sheet.grids
        masked.light_row(row)
        self.weights.light(empty=lambda i, j: i != row)
        ring = masked.outline(row, self.weights, "focus" if row == self.run.follow else "ink")
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.masked, masked)
            step.show(sheet.signs, self.weights.frame, self.weights.row(row), ring)
        self.linger(2.0)
        after = self.weights.holding(self.masked_weights)
        after.light(empty=lambda i, j: i != row)
        with self.step(1.8) as step:
            step.carry(self.weights, after)
        self.weights = after
        self.work_out(arithmetic.row_sum(after.table.row(row)), after.addends(row), seconds=2.2)

    def which_row_is_whole(self) -> None:
        self.beat("quiz", single=self.single)
        main, side = MAIN.columns(1.35, 1, gap=0.6)
        choices = ("first", "none") if self.single else ("last", "first", "none")
        weights = solo(main, self.masked_weights)
        weights.light(empty=lambda i, j: i != self.row)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.weights, weights)
        quiz = self.quiz(side, choices, answer="first")

        self.beat("answer")
        with self.step(1.8) as step:
            weights.light()
            for i in weights.rows:
                step.show(weights.row(i))
                step.then()
        with self.step() as step:
            quiz.reveal(step)
            step.show(weights.outline(0, role="ink"))
        self.weights = weights

    def last_row_stays(self) -> None:
        self.beat("last")
        masked = self.masked_weights.bare.but(name=self.label("with"))
        sheet = lay_out(MAIN, [self.without, " ", masked])
        before, after = sheet.grids
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.weights, after)
            step.show(before)
        self.linger()
        with self.step() as step:
            step.show(before.outline(len(self.run.tokens) - 1, through=after, role="ink"))
        self.weights = after

    def lift_the_mask(self) -> None:
        self.beat("lift", single=self.single)
        masked = solo(MAIN, self.masked_weights)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.weights, masked)
        with self.step(1.8) as step:
            step.carry(masked, masked.holding(self.open.weights))
        self.conclude(self.label("formula"))
