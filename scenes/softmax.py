"""Exponentiate, add, divide: scores become weights."""

from itertools import pairwise

import numpy as np

from attnviz.core import Array, sample_head, slope, softmax, softmax_steps
from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Bars,
    Box,
    Chart,
    ExampleTables,
    LessonScene,
    Notation,
    RunTables,
    Share,
    arithmetic,
    facts,
    lay_out,
    name_of,
    solo,
    subscripted,
    write,
)

PLAIN_RANGE = (-2.0, 6.0)  # if the largest score is outside it, e^score is awkward to read
MOST_SHRINKING = 3
WIDE_D_K, WIDE_KEYS = 512, 4
NEARLY_ALL = 0.98


class Working:
    """One row's softmax as panels of bars, over the bar that they join into."""

    def __init__(self, scene: LessonScene, axis: Axis, row: Array, notation: Notation) -> None:
        self.scene, self.axis, self.row, self.notation = scene, axis, row, notation
        self.above, below = MAIN.rows(5.2, 1, gap=0.3)
        self.extreme = not PLAIN_RANGE[0] <= row.max() <= PLAIN_RANGE[1]
        self.steps = steps = softmax_steps(row, row.max() if self.extreme else 0.0)
        self.total = notation(steps.total)
        self.sum = Share(below, steps.weights, axis.labels, notation, steps.exponentials)
        self.share = Share(below, steps.weights, axis.labels, notation)

    def set_out(self, box: Box, panels: int) -> None:
        self.chart = Chart(box, self.axis, panels)
        self.scores = self.score_bars(self.row, "heading_scaled", reach=self.row)
        self.exponentials = self.exponential_bars(self.steps.exponentials, lowered=self.extreme)

    def make_room(self, panels: int) -> None:
        chart, scores, exponentials = self.chart, self.scores, self.exponentials
        self.set_out(self.above, panels)
        with self.scene.step() as step:
            self.scene.new_line(step)
            step.carry(chart, self.chart)
            step.carry(scores, self.scores)
            step.carry(exponentials, self.exponentials)

    def score_bars(self, scores: Array, heading: str, reach: Array) -> Bars:
        notation = Notation.of(scores, self.notation.decimals, short=self.notation.short)
        # Room for the longest exponential puts both panels on one scale, where they are near it.
        low, high = (pick(reach[np.isfinite(reach)], initial=0) for pick in (np.min, np.max))
        longest = min(self.steps.exponentials.max(), MOST_SHRINKING * (high - low))
        room = [low, high, low + longest]
        return Bars(self.chart, 0, scores, self.scene.label(heading), notation, reach=room)

    def exponential_bars(self, values: Array, *, lowered: bool) -> Bars:
        heading = self.scene.label("lowered_exponential" if lowered else "exponential")
        return Bars(self.chart, 1, values, heading, self.notation, reach=self.steps.exponentials)

    def exponentiate(self, seconds: float) -> None:
        with self.scene.step(0.3) as step:
            step.clear()
        with self.scene.step(seconds * 0.6) as step:
            step.show(self.chart)
            self.scores.grow(step)
        self.scene.linger(seconds * 0.4)
        with self.scene.step(seconds) as step:
            self.exponentials.come_from(step, self.scores)

    def add_up(self, seconds: float) -> None:
        bars = self.exponentials
        with self.scene.step(seconds * 0.7) as step:
            for j, piece in self.sum.pieces.items():
                step.fly(bars.bars.get(j), piece)
                step.then()
        with self.scene.step(0.3) as step:
            step.show(self.sum)
        line = arithmetic.sum_of(bars.figures, self.total)
        operands = [self.sum.texts.get(j) for j in arithmetic.addends(len(bars.figures))]
        self.scene.work_out([self.scene.label("sum"), line], operands, seconds=seconds * 0.7)

    def weigh(self) -> Bars:
        heading = self.scene.label("heading_weight")
        self.weights = Bars(self.chart, 2, self.steps.weights, heading, self.notation, weights=True)
        return self.weights

    def divide(self, seconds: float) -> None:
        with self.scene.step(seconds) as step:
            self.weights.come_from(step, self.exponentials)
        with self.scene.step(seconds) as step:
            step.carry(self.sum, self.share)


class Softmax(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.tables = RunTables(self.label, self.run)
        self.ask()
        self.exponentiate()
        self.add_up()
        self.divide()
        self.slide_down()
        self.followed_row()
        self.all_rows()
        self.why_we_scaled()
        self.formula()

    def ask(self) -> None:
        scaled, follow = solo(MAIN, self.tables.scaled), self.run.follow
        self.open_on(scaled, scaled.outline(follow))
        self.beat("question")
        with self.step():
            scaled.light_row(follow)
        self.linger(1.0)
        total = scaled.table.notation(scaled.table.values[follow].sum())
        self.work_out(arithmetic.sum_of(scaled.table.row(follow), total), scaled.addends(follow))

    def exponentiate(self) -> None:
        keys = ExampleTables(self.label, self.example).keys
        self.working = Working(self, keys, self.example.scaled[0], Notation(4, short=True))
        self.beat("exponentiate", extreme=self.working.extreme)
        self.working.set_out(MAIN, panels=2)
        self.working.exponentiate(seconds=1.8)
        j = facts.leaders(self.working.row)[0]
        power = self.working.notation(self.working.steps.scores[j])
        self.conclude(arithmetic.exponential(power, self.working.exponentials.figures[j]))

    def add_up(self) -> None:
        self.beat("add", total=self.working.total)
        self.working.make_room(panels=2)
        self.working.add_up(seconds=3.0)

    def divide(self) -> None:
        self.beat("divide")
        working = self.working
        working.make_room(panels=3)
        j = facts.leaders(working.row)[0]
        exponential, weight = working.exponentials.figures[j], working.weigh().figures[j]
        line = arithmetic.quotient(exponential, working.total, weight, role="weight")
        self.work_out(line, [working.exponentials.numbers.get(j)], seconds=2.0)
        working.divide(seconds=1.4)

    def slide_down(self) -> None:
        working, row = self.working, self.working.row
        self.beat("shift", level=bool(row.max() == 0))
        steps = softmax_steps(row, row.max())
        both = np.concatenate([row, steps.scores])
        roomier = working.score_bars(row, "heading_scaled", reach=both)
        lowered = working.score_bars(steps.scores, "lowered", reach=both)
        exponentials = working.exponential_bars(steps.exponentials, lowered=True)
        with self.step() as step:
            self.new_line(step)
            step.carry(working.scores, roomier)
        with self.step(1.8) as step:
            step.carry(roomier, lowered)
            step.carry(working.exponentials, exponentials)
        j, total = facts.leaders(row)[0], working.notation(steps.total)
        line = arithmetic.quotient(
            exponentials.figures[j], total, working.weights.figures[j], role="weight"
        )
        self.work_out(line, [exponentials.numbers.get(j)], seconds=2.0)

    def followed_row(self) -> None:
        follow, head, best = self.run.follow, self.run.head, self.tables.favourite
        self.beat(
            "row",
            best=name_of(self.run, best),
            top=self.tables.weights.row(follow)[best],
            mostly=facts.mostly(head.weights[follow, best]),
            blind=facts.has_one_key(head.masked[follow]),
            masked=bool(np.isinf(head.masked[follow]).any()),
            **facts.contest(head.weights[follow], follow),
        )
        self.working = Working(self, self.tables.words, head.masked[follow], Notation())
        self.working.set_out(self.working.above, panels=3)
        self.working.weigh()
        self.working.exponentiate(seconds=1.2)
        self.working.add_up(seconds=2.0)
        self.working.divide(seconds=1.1)

    def all_rows(self) -> None:
        self.beat("matrix", dark=self.is_dark)
        follow, t = self.run.follow, self.tables
        sheet = lay_out(MAIN, [t.masked, "→", t.weights.bare])
        scaled, weights = sheet.grids
        done = {follow}
        weights.light(empty=lambda i, j: i not in done)
        with self.step(1.4) as step:
            step.clear()
            for j in weights.columns:
                step.move(self.working.scores.numbers.get(j), scaled.numbers[follow, j])
                step.move(self.working.weights.numbers.get(j), weights.numbers[follow, j])
            step.show(scaled, sheet.signs, weights.frame, scaled.outline(follow, through=weights))
        for row in (i for i in weights.rows if i != follow):
            with self.step(min(0.6, 3.5 / len(weights.rows))) as step:
                done.add(row)
                scaled.light_row(row)
                weights.light(empty=lambda i, j: i not in done)
                for j in weights.columns:
                    step.fly(scaled.numbers[row, j], weights.numbers[row, j])
        with self.step(0.4):
            scaled.quieten()
        line = arithmetic.row_sum(weights.table.row(follow))
        self.work_out(line, weights.addends(follow), seconds=2.0)

    def why_we_scaled(self) -> None:
        head = sample_head(self.seed, WIDE_D_K, WIDE_KEYS)
        rows = {"unscaled": head.scores[0], "scaled": head.scaled[0]}
        top = softmax(head.scores[0]).max()
        self.beat(
            "saturation",
            d_k=WIDE_D_K,
            top=Notation(3)(top),
            tamed=Notation(3)(head.weights.max()),
            saturated=bool(top >= NEARLY_ALL),
        )
        keys = Axis(WIDE_KEYS, [subscripted("k", j + 1, "key") for j in range(WIDE_KEYS)])
        with self.step(0.3) as step:
            step.clear()
        for (name, row), box in zip(
            rows.items(), STAGE.inset(0, 0.1).rows(1, 1, gap=0.35), strict=True
        ):
            side, main = box.columns(1, 5.5, gap=0.2)
            chart, weights = Chart(main, keys, panels=3), softmax(row)
            panels = [
                Bars(chart, 0, row, self.label("heading_score"), Notation(), reach=head.scores[0]),
                Bars(chart, 1, weights, self.label("heading_weight"), Notation(3), weights=True),
                Bars(chart, 2, slope(weights), self.label("slope"), Notation(3), reach=[0.25]),
            ]
            with self.step() as step:
                step.show(
                    chart, write(side, self.label(name), size=36, bold=True, lines=2, align="left")
                )
                panels[0].grow(step)
            for source, bars in pairwise(panels):
                with self.step(1.1) as step:
                    bars.come_from(step, source)
            self.linger(1.5)

    def formula(self) -> None:
        passage = self.run.passage
        self.beat("formula", masked=passage.causal, **facts.sharpening(passage.sharpness))
        weights = solo(MAIN, self.tables.weights)
        with self.step() as step:
            step.clear()
            step.show(weights, weights.outline(self.run.follow))
        self.conclude(self.label("formula"))
