"""The dot product measures agreement, and every query meets every key: S = QKᵀ."""

from itertools import pairwise

import numpy as np

from attnviz.core import Head, attention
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
QUERY, KEY_LENGTH = (2.0, 0.0), 1.5


def swung(degrees: float) -> Head:
    turn = np.radians(degrees)
    key = (KEY_LENGTH * np.array([np.cos(turn), np.sin(turn)])).round(12)  # cos 90° is then 0
    return attention(QUERY, key, key)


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
        left, right = MAIN.columns(1.25, 1)
        heads = [swung(degrees) for degrees in STOPS.values()]
        keys = [head.k[0] for head in heads]
        self.plane = plane = Plane(left, np.array([QUERY, *keys]), self.label("plane_keys"))
        chart = Chart(right, Axis(len(STOPS), [self.label(name) for name in STOPS]))
        scores = np.array([head.scores[0, 0] for head in heads])
        bars = Bars(chart, 0, scores, self.label("heading"), Notation())
        query, traces = plane.arrow(QUERY, "query", 9), [plane.arrow(key, "key") for key in keys]
        dim(traces)
        with self.step() as step:
            step.clear()
            step.show(plane, query, plane.label(QUERY, "q", role="query", size=40, bold=True))
            step.show(live := self.key_at(0), bars.axis, bars.heading)
        for i, (name, span) in enumerate(zip(STOPS, pairwise([0, *STOPS.values()]), strict=True)):
            live = self.sweep(live, self.key_at, span, 1.2 if i == 0 else 2.0)
            with self.step(0.7) as step:
                step.show(traces[i], plane.label(keys[i], self.label(name), role="key", size=32))
                step.show(chart.labels[i], bars.numbers[i])
                step.grow(bars.bars[i], np.array([bars.zero, 0, 0]), axes=(1, 0))
            self.linger(0.8)

    def key_at(self, degrees: float) -> Drawable:
        head, notation = swung(degrees), Notation()
        query, key = ([*map(notation, rows[0])] for rows in (head.q, head.k))
        line = arithmetic.dot_product(query, key, ("query", "key"), notation(head.scores[0, 0]))
        name = rich(rich("q", role="query"), " · ", rich("k", role="key"), "  =  ")
        tip = self.plane.at(head.k[0])
        return [
            shapes.arrow(self.plane.origin, tip, "key", 8, shapes.Layer.MARK),
            write(LINE, name, line, size=42),
        ]

    def set_out(
        self, t: HeadTables, query: int, name: Rich, key_width: float
    ) -> tuple[Product, dict[int, Drawable]]:
        """Q beside the empty scores and Kᵀ above them; and, if they are two wide, their arrows."""
        flat = t.head.d_k == 2
        side, main = MAIN.columns(1, 1.75) if flat else (MAIN, MAIN)
        scores = t.scores.bare.but(title_below=True, column_labels=False)
        keys, queries, result = lay_out(
            main, [None, t.k_transposed], [t.q.but(title_below=True), scores], largest=58
        ).grids
        plane = (
            Plane(side, [t.head.q[query], *t.head.k], self.label("plane_keys")) if flat else None
        )
        with self.step() as step:
            step.clear()
            step.show(plane, keys, queries, result.frame)
        marks: dict[int, Drawable] = {}
        if plane:
            arrows = {j: plane.arrow(t.head.k[j], "key", key_width) for j in keys.columns}
            with self.step(1.0) as step:
                step.grow([arrows.values(), plane.arrow(t.head.q[query], "query", 7)], plane.origin)
                step.then()
                step.show(plane.label(t.head.q[query], name, size=36, bold=True))
                for j, arrow in arrows.items():
                    marks[j] = [arrow, plane.label(t.head.k[j], t.k.rows.label(j), role="key")]
                step.show(marks.values())
        return Product(self, queries, keys, result), marks

    def small_example(self) -> None:
        t = ExampleTables(self.label, self.example)
        row = self.example.scores[0]
        best = facts.leaders(row)[0]
        self.beat(
            "example",
            best=best + 1,
            top=t.scores.row(0)[best],
            **facts.contest(row, 0, t.scores.notation),
        )
        # Its keys are wider than its query, so that one that lies under the query still shows.
        product, _ = self.set_out(t, 0, rich("q", role="query"), key_width=14)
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
        self.product, self.arrows = self.set_out(self.tables, follow, query, key_width=6)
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
        self.beat(
            "row",
            best=name_of(self.run, best, "key"),
            top=top,
            **facts.contest(row, follow, self.tables.scores.notation),
        )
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
            for number in product.result.row(follow):
                number.paint("ink")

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
