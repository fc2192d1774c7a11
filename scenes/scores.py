"""The dot product measures agreement, and every query meets every key: S = QKᵀ."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from attnviz.core import attention
from attnviz.stage import (
    LINE,
    MAIN,
    Axis,
    Chart,
    Content,
    Drawable,
    ExampleTables,
    HeadTables,
    LessonScene,
    Plane,
    Rich,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    dim,
    facts,
    lay_out,
    name_of,
    rich,
    subscripted,
    write,
)

STOPS = {"along": 25, "across": 90, "against": 155}  # degrees from the query
QUERY, KEY_LENGTH = (2.0, 0.0), 1.5
Q, K = rich("q", role="query"), rich("k", role="key")


class Scores(LessonScene):
    def construct(self) -> None:
        run, follow = self.walkthrough, self.walkthrough.follow
        row = run.head.scores[follow]
        best, *_ = winners = facts.leaders(row)
        t = RunTables(self.label, run, keep=[best])

        self.beat("question").show(t.q, " ", t.k, " ", t.v)
        self.also(t.q.lit(follow).ringed(), t.k.lit(), t.v.quiet)
        self.swing_a_key()
        self.small_example()

        query, other = subscripted("q", self.word, "query"), name_of(run, best, "key")
        key = subscripted("k", t.words.labels[best][0], "key")
        self.beat("cell", other=other).show(self.product(t, t.scores.empty, follow, query, [best]))
        self.derive(t.scores, follow, best, name=dotted(query, key))

        top = t.scores.figure(follow, best)
        self.beat("row", best=other, top=top, **facts.contest(row, follow))
        self.fill(t.scores, row=follow)
        self.show(
            self.product(t, t.scores.filled(follow).lit(follow, winners), follow, query, winners)
        )
        self.beat("matrix").fill(t.scores)
        self.beat("formula").show(t.scores.ringed(), formula=self.label("formula"))

    def swung(self, *degrees: float) -> HeadTables:
        turns = np.radians(degrees)
        keys = KEY_LENGTH * np.column_stack([np.cos(turns), np.sin(turns)]).round(12)
        names = Axis(len(keys), [self.label(name) for name in STOPS])
        return HeadTables(self.label, attention(QUERY, keys, keys), Axis(1, [Q]), names)

    def swing_a_key(self) -> None:
        self.beat("agreement")
        left, right = MAIN.columns(5, 4)
        t = self.swung(*STOPS.values())
        plane = Plane(left, [QUERY, *t.head.k], self.label("plane_keys"))
        chart = Chart.of(right, t.scores.across(0).named(self.label("heading")))
        (bars,), traces = chart.bars, [dim(plane.vector(t.k, j)) for j in chart.rows]

        def key_at(degrees: float) -> Drawable:
            now = self.swung(degrees)
            line = write(LINE, dotted(Q, K), now.scores.worked(0), size=Size.LARGE)
            return [plane.vector(now.k, 0, Stroke.BOLD), line]

        query = [plane.vector(t.q, 0, Stroke.BOLD), plane.name(t.q, 0, size=Size.LARGE)]
        names = [plane.name(t.k, j) for j in chart.rows]
        self.show(plane, query, key_at(0), bars.axis, bars.heading)
        for j, span in enumerate(pairwise([0, *STOPS.values()])):
            self.vary(key_at, *span, tempo=Tempo.SLOW)
            self.also(traces[j], names[j], chart.labels[j], bars.bars[j], bars.numbers[j])

    def small_example(self) -> None:
        t, row = ExampleTables(self.label, self.example), self.example.scores[0]
        best = facts.leaders(row)[0]
        self.beat("example", best=best + 1, top=t.scores.figure(0, best), **facts.contest(row, 0))
        self.show(self.product(t, t.scores.empty, 0, Q, range(len(row))))
        self.derive(t.scores, 0, 0, name=dotted(Q, t.keys.label(0))).fill(t.scores, row=0)

    def product(
        self, t: HeadTables, scores: Table, query: int, name: Rich, lit: Collection[int]
    ) -> Drawable:
        """Q beside the scores and Kᵀ above them; and, if they are two wide, their arrows."""
        side, main = MAIN.columns(4, 7) if t.head.d_k == 2 else (None, MAIN)
        below = [t.q.ringed(), scores.bare.ringed().but(column_labels=False)]
        sheet = lay_out(main, [None, t.k_transposed], [it.but(title_below=True) for it in below])
        if side is None:
            return sheet
        plane = Plane(side, [t.head.q[query], *t.head.k], self.label("plane_keys"))
        arrows = {j: plane.vector(t.k, j) for j in sheet.grids[0].columns}
        asking = [plane.vector(t.q, query), plane.name(t.q, query, name, size=Size.BODY)]
        keys = [dim(it, plane.name(t.k, j), dimmed=j not in lit) for j, it in arrows.items()]
        return [sheet, plane, keys, asking]


def dotted(query: Content, key: Content) -> Rich:
    return rich(query, " · ", key, "  =  ")
