"""The dot product measures agreement, and every query meets every key: S = QKᵀ."""

import numpy as np

from attnviz.core import Array, attention
from attnviz.stage import (
    LINE,
    MAIN,
    Axis,
    Bars,
    Chart,
    Drawable,
    ExampleTables,
    HeadTables,
    LessonScene,
    Notation,
    Plane,
    Product,
    Rich,
    RunTables,
    arithmetic,
    dim,
    facts,
    lay_out,
    name_of,
    rich,
    shapes,
    solo,
    subscripted,
    write,
)

STOPS = {"along": 25, "across": 90, "against": 155}  # degrees from the query


class Scores(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.winners = facts.leaders(self.run.head.scores[self.run.follow])
        self.tables = RunTables(self.label, self.run, keep=self.winners[:1])
        self.ask()
        self.swing_a_key()
        self.small_example()
        self.one_cell()
        self.one_row()
        self.all_rows()
        self.formula()

    def ask(self) -> None:
        t = self.tables
        self.open_on(grids := lay_out(MAIN, [t.q, " ", t.k, " ", t.v]).grids)
        q, k, v = grids
        self.beat("question")
        with self.step() as step:
            q.light_row(self.run.follow)
            step.show(q.outline(self.run.follow))
            dim(v)
        for j in k.rows:
            with self.step(min(0.45, 3 / len(k.rows))):
                k.light_row(j)
        with self.step(0.5):
            k.light(lambda i, j: True)

    def swing_a_key(self) -> None:
        self.beat("agreement")
        query = np.array([2.0, 0.0])

        def key_at(degrees: float) -> Array:
            return 1.5 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).round(
                12
            )

        def score(key: Array) -> float:
            return float(attention(query, key, key).scores[0, 0])

        left, right = MAIN.columns(1.25, 1)
        keys = [key_at(degrees) for degrees in STOPS.values()]
        plane, notation = (
            Plane(left, [query, *keys, (-1.5, 0)], self.label("plane_keys")),
            Notation(),
        )
        chart = Chart(right, Axis(len(STOPS), [self.label(name) for name in STOPS]))
        bars = Bars(chart, 0, np.array([*map(score, keys)]), self.label("heading"), notation)

        def swung(degrees: float) -> Drawable:
            key = key_at(degrees)
            operands = ([*map(notation, vector)] for vector in (query, key))
            line = arithmetic.dot_product(
                *operands, roles=("query", "key"), result=notation(score(key))
            )
            name = rich(rich("q", role="query"), " · ", rich("k", role="key"), "  =  ")
            return [
                shapes.arrow(plane.origin, plane.at(key), "key"),
                write(LINE, name, line, size=40),
            ]

        query_arrow = plane.arrow(query, "query", 8)
        traces = [plane.arrow(key, "key", 5) for key in keys]
        dim(traces)
        with self.step() as step:
            step.clear()
            step.show(plane, query_arrow, plane.label(query, "q", role="query", size=36, bold=True))
            step.show(live := swung(0), bars.axis, bars.heading)
        angle = 0
        for i, (name, stop) in enumerate(STOPS.items()):
            live, angle = self.sweep(live, swung, (angle, stop), 1.0 if i == 0 else 1.8), stop
            with self.step(0.7) as step:
                step.show(traces[i], plane.label(keys[i], self.label(name), role="key", size=30))
                step.show(chart.labels[i], bars.numbers[i])
                step.grow(bars.bars[i], np.array([bars.zero, 0, 0]), axes=(1, 0))
            self.linger(0.6)

    def set_out(self, t: HeadTables, query: int, name: Rich) -> tuple[Product, dict[int, Drawable]]:
        """Q beside the empty scores and Kᵀ above them; and, if they are two wide, their arrows."""
        flat = t.head.d_k == 2
        side, main = MAIN.columns(1, 1.75) if flat else (MAIN, MAIN)
        scores = t.scores.bare.but(title_below=True, column_labels=False)
        keys, queries, result = lay_out(
            main, [None, t.k_transposed], [t.q.but(title_below=True), scores]
        ).grids
        plane = (
            Plane(side, [t.head.q[query], *t.head.k], self.label("plane_keys")) if flat else None
        )
        with self.step() as step:
            step.clear()
            step.show(plane, keys, queries, result.frame)
        marks: dict[int, Drawable] = {}
        if plane:
            arrows = {j: plane.arrow(t.head.k[j], "key", 5) for j in keys.columns}
            with self.step(1.0) as step:
                step.grow([arrows.values(), plane.arrow(t.head.q[query], "query", 7)], plane.origin)
                step.then()
                step.show(plane.label(t.head.q[query], name, size=32, bold=True))
                for j, arrow in arrows.items():
                    marks[j] = [arrow, plane.label(t.head.k[j], t.k.rows.label(j), role="key")]
                step.show(marks.values())
        return Product(self, queries, keys, result), marks

    def small_example(self) -> None:
        t = ExampleTables(self.label, self.example)
        row = self.example.scores[0]
        best = facts.leaders(row)[0]
        self.beat("example", best=best + 1, top=t.scores.row(0)[best], **facts.contest(row, own=0))
        product, _ = self.set_out(t, 0, rich("q", role="query"))
        for turn, j in enumerate(product.result.columns):
            name = rich(rich("q", role="query"), " · ", subscripted("k", j + 1, "key"), "  =  ")
            if turn < 2:
                product.work_cell(0, j, name, seconds=2.4)
                self.linger(0.4)
            else:
                product.fill_cell(0, j)
        with self.step(0.4):
            product.unlight()

    def one_cell(self) -> None:
        follow, other = self.run.follow, self.winners[0]
        self.beat("cell", other=name_of(self.run, other, "key"))
        query = subscripted("q", self.word, "query")
        self.product, self.arrows = self.set_out(self.tables, follow, query)
        with self.step(0.5) as step:
            step.show(self.product.left.outline(follow, through=self.product.result))
            self.single_out([other])
        key = subscripted("k", self.tables.words.labels[other][0], "key")
        self.product.work_cell(follow, other, [query, " · ", key, "  =  "], seconds=3.4)

    def single_out(self, keys: list[int]) -> None:
        for j, arrow in self.arrows.items():
            dim(arrow, dimmed=j not in keys)

    def one_row(self) -> None:
        follow, product = self.run.follow, self.product
        best, row = self.winners[0], self.run.head.scores[follow]
        top = self.tables.scores.row(follow)[best]
        self.beat("row", best=name_of(self.run, best, "key"), top=top, **facts.contest(row, follow))
        with self.step(0.3) as step:
            self.new_line(step)
        for j in (j for j in product.result.columns if j != best):
            with self.step(min(0.8, 4 / len(product.result.columns))) as step:
                self.single_out([j])
                product.light(follow, j)
                step.fly(product.right.column(j), product.result.numbers[follow, j])
        with self.step():
            self.single_out(self.winners)
            product.right.light(lambda i, j: j in self.winners)
            product.result.light(lambda i, j: i == follow and j in self.winners)

    def all_rows(self) -> None:
        self.beat("matrix")
        with self.step(0.4):
            self.single_out(list(self.arrows))
        self.product.fill_rows(skip=self.run.follow)

    def formula(self) -> None:
        self.beat("formula")
        scores = solo(MAIN, self.tables.scores)
        with self.step(1.2) as step:
            step.clear()
            step.carry(self.product.result, scores)
            step.show(scores.outline(self.run.follow))
        self.conclude(self.label("formula"))
