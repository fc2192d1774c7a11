"""Why scores are divided by √d_k: dot products of wide vectors spread out."""

import math

import numpy as np

from attnviz.core import sample_spread
from attnviz.stage import (
    MAIN,
    STAGE,
    Bars,
    Chart,
    Drawable,
    ExampleTables,
    Grid,
    Histogram,
    LessonScene,
    Notation,
    NumberLine,
    RunTables,
    arithmetic,
    facts,
    lay_out,
    solo,
    write,
)

WIDTHS = (2, 64, 512)
REACH = 3.6  # standard deviations on either side of 0


class Scaling(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.tables = RunTables(self.label, self.run)
        self.samples = {d_k: sample_spread(self.seed, d_k) for d_k in WIDTHS}
        self.ask()
        self.small_example()
        self.wider_spreads_further()
        self.divide_the_samples()
        self.lay_them_together()
        self.scale_the_matrix()
        self.rankings_stay()

    def ask(self) -> None:
        scores = solo(MAIN, self.tables.scores)
        self.open_on(scores, scores.outline(self.run.follow))
        self.beat("question", d_k=self.run.head.d_k)
        self.conclude(self.label("formula"))

    def small_example(self) -> None:
        t, d_k = ExampleTables(self.label, self.example), self.example.d_k
        root = Notation(4, short=True)(math.sqrt(d_k))
        self.beat("example", d_k=d_k, root=root, unit=d_k == 1)
        chart, scores = Chart(MAIN, t.keys, panels=2), self.example.scores[0]
        before = Bars(chart, 0, scores, self.label("heading_score"), t.scores.notation)
        after = Bars(
            chart, 1, self.example.scaled[0], self.label("divided"), t.scaled.notation, reach=scores
        )
        with self.step() as step:
            step.clear()
            step.show(chart)
        with self.step() as step:
            before.grow(step)
        j = int(np.abs(scores).argmax())
        self.work_out(
            arithmetic.quotient(before.figures[j], root, after.figures[j]), [before.numbers.get(j)]
        )
        with self.step(1.4) as step:
            after.come_from(step, before)

    def wider_spreads_further(self) -> None:
        self.beat("spread", count=len(self.samples[WIDTHS[0]][0]))
        self.legend, self.plot = STAGE.columns(1, 4.2)
        *self.lanes, self.foot = self.plot.rows(1, 1, 1, 0.5, gap=0.12)
        self.ruler = NumberLine(self.foot, REACH * math.sqrt(WIDTHS[-1]), self.label("axis"))
        with self.step() as step:
            step.clear()
            step.show(self.ruler)
        self.histograms: list[Histogram] = []
        self.notes: list[Drawable] = []
        for lane, d_k in zip(self.lanes, WIDTHS, strict=True):
            products, _ = self.samples[d_k]
            histogram = Histogram(lane, self.ruler, products, REACH * math.sqrt(d_k))
            name, spread, root = (
                lane._replace(left=self.legend.left, right=self.legend.right)
                .inset(0, 0.12)
                .rows(1.3, 1, 1, gap=0)
            )
            self.notes.append(
                [
                    write(
                        spread,
                        self.label("measured", spread=Notation()(products.std())),
                        size=32,
                        align="left",
                    ),
                    write(
                        root,
                        self.label("root", d_k=d_k, root=Notation()(math.sqrt(d_k))),
                        size=28,
                        role="muted",
                        align="left",
                    ),
                ]
            )
            with self.step(1.8) as step:
                step.show(
                    write(name, self.label("width", d_k=d_k), size=38, bold=True, align="left")
                )
                step.grow(histogram, np.array([lane.x, 0, 0]), axes=(1, 0))
                step.then()
                step.show(self.notes[-1])
            self.histograms.append(histogram)
            self.linger(1.0)

    def divide_the_samples(self) -> None:
        self.beat("divide")
        zoomed = NumberLine(self.foot, REACH, self.label("axis"))
        for ruler in (self.ruler, zoomed):
            with self.step(1.8) as step:
                step.hide(self.ruler, self.notes)
                step.show(ruler)
                for index, d_k in enumerate(WIDTHS):
                    scaled = self.samples[d_k][1]
                    divided = Histogram(self.lanes[index], ruler, scaled, REACH)
                    step.move(self.histograms[index], divided)
                    self.histograms[index] = divided
            self.linger()
        self.ruler = zoomed
        with self.step() as step:
            for lane, d_k in zip(self.lanes, WIDTHS, strict=True):
                _, spread, _ = (
                    lane._replace(left=self.legend.left, right=self.legend.right)
                    .inset(0, 0.12)
                    .rows(1.3, 1, 1, gap=0)
                )
                figure = Notation()(self.samples[d_k][1].std())
                step.show(
                    write(spread, self.label("measured", spread=figure), size=32, align="left")
                )

    def lay_them_together(self) -> None:
        self.beat("coincide")
        whole = self.lanes[0]._replace(bottom=self.lanes[-1].bottom)
        with self.step(1.8) as step:
            for histogram, d_k in zip(self.histograms, WIDTHS, strict=True):
                step.move(histogram, Histogram(whole, self.ruler, self.samples[d_k][1], REACH))

    def scale_the_matrix(self) -> None:
        t, follow, d_k = self.tables, self.run.follow, self.run.head.d_k
        sharpness = self.run.passage.sharpness
        self.beat(
            "matrix",
            d_k=d_k,
            unchanged=math.isclose(sharpness, math.sqrt(d_k)),
            **facts.sharpening(sharpness),
        )
        sheet = lay_out(MAIN, [t.scores, "→", t.scaled.bare])
        scores, self.scaled = sheet.grids
        first = follow, t.favourite
        with self.step() as step:
            step.clear()
            for grid in sheet.grids:
                grid.light(lambda i, j: (i, j) == first)
            step.show(scores, sheet.signs, self.scaled.frame)
        score, result = (table.row(follow)[t.favourite] for table in (t.scores, t.scaled))
        factor = None if sharpness == 1 else Notation.of(sharpness, 4, short=True)(sharpness)
        line = arithmetic.quotient(score, Notation(4, short=True)(math.sqrt(d_k)), result, factor)
        self.work_out(line, [scores.numbers[first]], self.scaled.numbers[first], seconds=2.4)
        for row in sorted(scores.rows, key=lambda i: i != follow):
            with self.step(0.9 if row == follow else min(0.45, 3 / len(scores.rows))) as step:
                for grid in sheet.grids:
                    grid.light_row(row)
                for place in ((row, j) for j in scores.columns if (row, j) != first):
                    step.fly(scores.numbers[place], self.scaled.numbers[place])
        with self.step(0.5):
            for grid in sheet.grids:
                self.light_leaders(grid)

    def light_leaders(self, grid: Grid) -> None:
        leaders = [facts.leaders(row) for row in grid.table.values]
        grid.light(lambda i, j: j in leaders[i])

    def rankings_stay(self) -> None:
        sharpness = self.run.passage.sharpness
        self.beat("ranking", flat=sharpness == 0, **facts.sharpening(sharpness))
        self.linger(2.0)
        scaled = solo(MAIN, self.tables.scaled)
        self.light_leaders(scaled)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.scaled, scaled)
            step.show(scaled.outline(self.run.follow))
        self.conclude(self.label("formula"))
