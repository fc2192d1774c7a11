"""Why scores are divided by √d_k: dot products of wide vectors spread out."""

import math

import numpy as np

from attnviz.core import Array, sample_spread
from attnviz.stage import (
    MAIN,
    STAGE,
    Bars,
    Box,
    Chart,
    Drawable,
    ExampleTables,
    Grid,
    Histogram,
    LessonScene,
    Notation,
    NumberLine,
    RunTables,
    Step,
    arithmetic,
    facts,
    lay_out,
    shapes,
    solo,
    write,
)

SHADES = {2: "faint", 64: "muted", 512: "ink"}  # the widths that are sampled
WIDTHS = list(SHADES)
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
        self.formula()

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
        with self.step(0.3) as step:
            step.clear()
        with self.step() as step:
            step.show(chart)
            before.grow(step)
        j = int(np.abs(scores).argmax())
        self.work_out(
            arithmetic.quotient(before.figures[j], root, after.figures[j]), [before.numbers.get(j)]
        )
        with self.step(1.4) as step:
            after.come_from(step, before)

    def wider_spreads_further(self) -> None:
        self.beat("spread", count=len(self.samples[WIDTHS[0]][0]))
        legend, plot = STAGE.columns(1, 4.2)
        *lanes, self.foot = plot.rows(1, 1, 1, 0.5, gap=0.12)
        self.lanes = dict(zip(WIDTHS, lanes, strict=True))
        self.legends = {
            d_k: legend._replace(top=lane.top, bottom=lane.bottom).rows(0.5, 1.3, 1, 1, gap=0)
            for d_k, lane in self.lanes.items()
        }
        self.ruler = NumberLine(self.foot, REACH * math.sqrt(WIDTHS[-1]), self.label("axis"))
        with self.step() as step:
            step.clear()
            step.show(self.ruler)
        self.histograms: dict[int, Histogram] = {}
        self.notes: list[Drawable] = []
        for d_k, lane in self.lanes.items():
            products, root = self.samples[d_k][0], math.sqrt(d_k)
            key, name, _, below = self.legends[d_k]
            expected = arithmetic.square_root(d_k, Notation(short=True)(root))
            notes = [
                self.measured(d_k, products),
                write(below, expected, size=30, role="muted", align="left"),
            ]
            self.histograms[d_k] = Histogram(lane, self.ruler, products, REACH * root, SHADES[d_k])
            with self.step(1.8) as step:
                step.show(shapes.line((key.left, key.y), (key.left + 0.7, key.y), SHADES[d_k], 6))
                step.show(
                    write(name, self.label("width", d_k=d_k), size=40, bold=True, align="left")
                )
                step.grow(self.histograms[d_k], lane.centre, axes=(1, 0))
                step.then()
                step.show(notes)
            self.notes += notes
            self.linger(1.0)

    def measured(self, d_k: int, samples: Array) -> Drawable:
        label = self.label("measured", spread=Notation()(samples.std()))
        return write(self.legends[d_k][2], label, size=32, align="left")

    def redraw_divided(self, step: Step, lanes: dict[int, Box]) -> None:
        for d_k, lane in lanes.items():
            divided = Histogram(lane, self.ruler, self.samples[d_k][1], REACH, SHADES[d_k])
            step.move(self.histograms[d_k], divided)
            self.histograms[d_k] = divided

    def divide_the_samples(self) -> None:
        self.beat("divide")
        with self.step(1.8) as step:
            step.hide(self.notes)
            self.redraw_divided(step, self.lanes)
        self.linger()
        with self.step(1.8) as step:
            step.hide(self.ruler)
            self.ruler = NumberLine(self.foot, REACH, self.label("axis"))
            step.show(self.ruler)
            self.redraw_divided(step, self.lanes)
        with self.step() as step:
            step.show([self.measured(d_k, self.samples[d_k][1]) for d_k in WIDTHS])

    def lay_them_together(self) -> None:
        self.beat("coincide", narrowest=WIDTHS[0])
        whole = self.lanes[WIDTHS[0]]._replace(bottom=self.lanes[WIDTHS[-1]].bottom)
        with self.step(2.2) as step:
            self.redraw_divided(step, dict.fromkeys(WIDTHS, whole))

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
        with self.step(0.5) as step:
            for grid in sheet.grids:
                grid.light()
            step.show(scores.outline(follow, through=self.scaled))
        self.grids = sheet.grids

    def rankings_stay(self) -> None:
        self.beat("ranking", flat=self.run.passage.sharpness == 0)
        for grid in self.grids:
            with self.step(1.2) as step:
                self.new_line(step)
                light_leaders(grid)

    def formula(self) -> None:
        self.beat("formula", **facts.sharpening(self.run.passage.sharpness))
        scaled = solo(MAIN, self.tables.scaled)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.scaled, scaled)
            step.show(scaled.outline(self.run.follow))
        self.conclude(self.label("formula"))


def light_leaders(grid: Grid) -> None:
    # With every digit, since scaling can bring two scores within rounding of each other.
    leaders = [facts.leaders(row, Notation.of(row, 12)) for row in grid.table.values]
    grid.light(lambda i, j: j in leaders[i])
