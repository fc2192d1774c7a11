"""A second head reads the same input through its own matrices."""

import numpy as np

from attnviz.core import concatenate
from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Bars,
    Chart,
    Grid,
    LessonScene,
    Notation,
    RunTables,
    Table,
    facts,
    lay_out,
    name_of,
    shapes,
    solo,
    write,
)


class Heads(LessonScene):
    def construct(self) -> None:
        self.run = self.contexts[0]
        self.tables = [RunTables(self.label, self.run, head=head) for head in (0, 1)]
        self.input, both = STAGE.columns(1, 3, gap=0.7)
        self.lanes = both.rows(1, 1, gap=0.25)
        self.second_head()
        self.own_weights()
        self.own_outputs()
        self.side_by_side()

    def as_sharpness_ended(self) -> tuple[Chart, Bars]:
        main = MAIN.columns(1.6, 1)[0] if self.run.head.d_v == 2 else MAIN
        chart = Chart(main.rows(1.5, 4.4, 0.9)[1], self.tables[0].words, panels=2)
        row = self.run.head.weights[self.run.follow]
        return chart, Bars(chart, 1, row, self.label("heading_weight"), Notation(), weights=True)

    def second_head(self) -> None:
        chart, bars = self.as_sharpness_ended()
        self.open_on(chart, bars)
        self.beat("second")
        x = solo(self.input, self.tables[0].x, largest=40)
        with self.step(1.0) as step:
            step.clear()
            for i, label in x.row_labels.items():
                step.move(chart.labels.get(i), label)
            step.show(x, x.outline(self.run.follow))
        self.matrices, self.bodies = [], []
        for number, (t, lane) in enumerate(zip(self.tables, self.lanes, strict=True), 1):
            name, body = lane.inset(0.2, 0.12).rows(1, 5.2, gap=0)
            start, end = (
                x.box.centre + (x.box.width / 2 + 0.15, 0, 0),
                (lane.left - 0.08, lane.y, 0),
            )
            grids = lay_out(body, [t.w_q, " ", t.w_k, " ", t.w_v], largest=40).grids
            with self.step(1.0) as step:
                step.show(
                    shapes.outline(lane, "rule", 2),
                    write(
                        name, self.label("head", number=number), size=36, bold=True, align="left"
                    ),
                )
                step.grow(shapes.arrow(start, np.array(end), "faint", 4), start)
                step.then()
                step.show(grids)
            self.linger(1.0)
            self.matrices.append(grids)
            self.bodies.append(body.columns(2.1, 1, 1.1, gap=0.25))

    def own_weights(self) -> None:
        follow = self.run.follow
        rows = [t.head.weights[follow] for t in self.tables]
        one, other = (facts.leaders(row, Notation(3)) for row in rows)
        self.beat(
            "weights",
            alike=not facts.compare(rows[0], rows[1], range(3, 4)).differing,
            disagree=len(one) == len(other) == 1 and one != other,
            one=name_of(self.run, one[0]),
            other=name_of(self.run, other[0]),
        )
        self.values: list[Grid] = []
        self.outputs: list[Grid] = []
        for t, row, grids, (box, middle, end) in zip(
            self.tables, rows, self.matrices, self.bodies, strict=True
        ):
            chart = Chart(box, t.words)
            bars = Bars(chart, 0, row, self.label("heading_weight"), Notation(3), weights=True)
            values = solo(middle, t.v.bare, largest=34)
            values.quieten()
            own = t.output.but(values=t.head.output[[follow]], rows=Axis(1), show_shape=False)
            output = solo(end, own.but(role="focus"), largest=36)
            with self.step(0.7) as step:
                step.hide(grids)
                step.show(chart, values, output.frame)
            with self.step(1.2) as step:
                bars.grow(step)
            self.values.append(values)
            self.outputs.append(output)

    def own_outputs(self) -> None:
        follow = self.run.follow
        outputs = [t.head.output[follow] for t in self.tables]
        self.beat("outputs", alike=not facts.compare(outputs[0], outputs[1], range(2, 3)).differing)
        for values, grid in zip(self.values, self.outputs, strict=True):
            with self.step(1.8) as step:
                values.light()
                for j in grid.columns:
                    step.fly(values.column(j) if j in values.columns else None, grid.numbers[0, j])

    def side_by_side(self) -> None:
        run, d_v = self.run, self.run.head.d_v
        self.beat("join", count=len(run.heads))
        labels = [self.label("head", number=1 + j // d_v) for j in range(len(run.heads) * d_v)]
        columns = Axis(len(labels), labels, keep=[0, d_v])
        table = Table(
            concatenate(run.heads), self.tables[0].words, columns, self.label("name_joined")
        )
        joined = solo(MAIN, table, largest=56)
        joined.light(lambda i, j: i == run.follow)
        with self.step(1.8) as step:
            step.clear()
            for j in joined.columns:
                source = self.outputs[j // d_v].numbers.get((0, j % d_v)) if j < 2 * d_v else None
                step.move(source, joined.numbers[run.follow, j])
            step.show(joined.frame, joined.outline(run.follow))
        with self.step() as step:
            step.show(joined)
        self.conclude(self.label("formula"))
