"""The dot product measures agreement, and every query meets every key: S = QKᵀ."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from attnviz.core import attention
from attnviz.stage import (
    LINE,
    MAIN,
    STAGE,
    Axis,
    Box,
    Chart,
    Content,
    Drawable,
    ExampleTables,
    Gap,
    HeadTables,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    Rich,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    dim,
    facts,
    keyed,
    lay_out,
    name_of,
    rich,
    shapes,
    subscripted,
    write,
)

STOPS = {"along": 25, "across": 90, "against": 155}  # degrees from the query
QUERY, KEY_LENGTH = (2.0, 0.0), 1.5
SIDE, FIGURE = MAIN.columns(4, 7)
WIDE_KEY = 22  # pixels, so that a key that lies under the query still shows
MOST_TURNS = 6  # rows or keys that are taken one at a time


class Scores(LessonScene):
    def construct(self) -> None:
        self.ask()
        self.swing_a_key()
        self.small_example()
        self.transpose()
        self.one_row()
        self.all_rows()

    @cached_property
    def winners(self) -> list[int]:
        scores = self.walkthrough.head.scores
        return facts.leaders(scores[self.walkthrough.follow], Notation.of(scores))

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough, keep=self.winners[:1])

    def ask(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        flat = t.head.d_k == 2
        sheet = lay_out(FIGURE if flat else MAIN, [t.q.lit(follow).ringed(), " ", t.k])
        self.beat("question")
        if flat:
            plane, keys, query = self.arrows(sheet.grids[1].rows, follow)
            self.show(sheet, plane).also(query).also(t.k.lit(), InTurn(keys), tempo=Tempo.SLOW)
        else:
            self.show(sheet).also(t.k.lit())

    def swing_a_key(self) -> None:
        self.beat("agreement")
        left, right = MAIN.columns(5, 4)
        t = self.swung(*STOPS.values())
        plane = Plane(left, np.array([QUERY, *t.head.k]), self.label("plane_keys"))
        chart = Chart.of(right, t.scores.across(0).named(self.label("heading")))
        (bars,), traces = chart.bars, [dim(plane.vector(t.k, j)) for j in chart.rows]
        query = [plane.vector(t.q, 0, Stroke.BOLD), plane.name(t.q, 0, size=Size.LARGE)]
        names = [plane.name(t.k, j, size=Size.BODY) for j in chart.rows]

        def key_at(degrees: float) -> Drawable:
            now = self.swung(degrees)
            key = now.head.k[0]
            drop = shapes.dashed([plane.at(key), plane.at(key * (1, 0))])
            line = write(
                LINE,
                dotted(self.label("symbol_q"), self.label("symbol_k")),
                now.scores.worked(0),
                size=Size.LARGE,
            )
            return [drop, plane.vector(now.k, 0, Stroke.BOLD).set_z_index(shapes.Layer.MARK), line]

        self.show(plane, query, key_at(0), bars.axis, bars.heading)
        for j, (name, span) in enumerate(zip(STOPS, pairwise([0, *STOPS.values()]), strict=True)):
            self.cue(name).vary(key_at, *span, tempo=Tempo.SLOW if j else Tempo.STEADY)
            reading = [chart.labels[j], bars.bars[j], bars.numbers[j]]
            self.also(traces[j], names[j], reading, tempo=Tempo.QUICK)

    def swung(self, *degrees: float) -> HeadTables:
        turns = np.radians(degrees)
        keys = KEY_LENGTH * np.column_stack([np.cos(turns), np.sin(turns)])
        keys = keys.round(12)  # cos 90° is then 0
        names = Axis(len(keys), [self.label(name) for name in STOPS])
        query = Axis(1, [self.label("symbol_q")])
        return HeadTables(self.label, attention(QUERY, keys, keys), query, names)

    def small_example(self) -> None:
        t, row = ExampleTables(self.label, self.example), self.example.scores[0]
        best = facts.leaders(row)[0]
        contest = facts.contest(row, 0, t.scores.notation)
        self.beat("example", best=best + 1, top=t.scores.figure(0, best), **contest)
        figure, *lines = STAGE.rows(8, 1, 1, gap=Gap.TIGHT)
        left, right = figure.columns(5, 4)
        chart = Chart.of(right, t.scores.across(0).named(self.label("heading_score")))
        (bars,) = chart.bars
        vectors = self.example_vectors(left, t)
        self.show(vectors, chart.labels.values(), bars.axis, bars.heading)
        self.cue("multiply")
        for j, box in zip(chart.rows, lines, strict=False):
            line = write(
                box,
                dotted(self.label("symbol_q"), t.keys.label(j)),
                t.scores.worked(0, j),
                size=Size.LARGE,
            )
            self.also(InTurn(line.pieces), tempo=Tempo.STEADY if j else Tempo.SLOW)
            self.also(bars.bars[j], bars.numbers[j], tempo=Tempo.QUICK)
        if len(row) > len(lines):
            self.also(chart)

    def example_vectors(self, box: Box, t: ExampleTables) -> Drawable:
        """As arrows with their numbers; or, if they are not two wide, as tables."""
        if t.head.d_k != 2:
            return lay_out(box, [t.q], [t.k])
        plane = Plane(box, np.array([*t.head.q, *t.head.k]), self.label("plane_keys"))
        rows = [(t.k, j) for j in range(t.keys.length)] + [(t.q, 0)]
        arrows = [plane.vector(it, j, WIDE_KEY if it is t.k else Stroke.BOLD) for it, j in rows]
        names = [
            plane.name(it, j, it.rows.label(j), " = ", arithmetic.vector(it.row(j)), size=Size.BODY)
            for it, j in rows
        ]
        return [plane, arrows, names]

    def transpose(self) -> None:
        t, first = self.tables, self.winners[0]
        turned = t.k_transposed
        self.beat("transpose").show(t.k, "→", turned.empty)
        self.cue("row").also(t.k.lit(first), turned.filled(None, first).lit(None, first))
        self.also(t.k, turned, tempo=Tempo.SLOW)

    def one_row(self) -> None:
        run, t, best = self.walkthrough, self.tables, self.winners[0]
        follow, other = run.follow, name_of(run, best, "key")
        query = subscripted(self.label("symbol_q"), self.word, "query")
        key = subscripted(self.label("symbol_k"), t.words.labels[best][0], "key")
        self.beat("cell", other=other, itself=best == follow)
        self.show(self.product(t.scores.empty, follow, [best]))
        self.derive(t.scores, follow, best, name=dotted(query, key))

        contest = facts.contest(run.head.scores[follow], follow, t.scores.notation)
        self.beat("row", best=other, top=t.scores.figure(follow, best), **contest)
        done = [best]
        for j in self.turns(but=best):
            done.append(j)
            self.show(self.product(t.scores.filled(follow, done), follow, [j]), tempo=Tempo.QUICK)
        self.cue("best").show(self.product(t.scores.filled(follow), follow, self.winners))

    def all_rows(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        self.beat("matrix")
        done = [follow]
        for i in self.turns(but=follow):
            done.append(i)
            self.show(self.product(t.scores.filled(done), i), tempo=Tempo.QUICK)
        self.show(self.product(t.scores, follow))

        self.beat("formula").show(t.scores, formula=self.label("formula"), tempo=Tempo.SLOW)
        self.cue("scores").also(t.scores.ringed())

    def turns(self, but: int) -> list[int]:
        return [i for i in self.tables.words.slots(MOST_TURNS) if i is not None and i != but]

    def product(self, scores: Table, query: int, keys: list[int] | None = None) -> Drawable:
        """Q beside the scores and Kᵀ above them, with one query and some or all of the keys lit."""
        t, flat = self.tables, self.tables.head.d_k == 2
        scores = scores.bare.but(column_labels=False)
        below = [t.q.lit(query), scores.lit(query, keys) if keys else scores]
        sheet = lay_out(
            FIGURE if flat else MAIN,
            [None, t.k_transposed.lit(None, keys)],
            [table.ringed(query).but(title_below=True) for table in below],
        )
        return [sheet, self.arrows(sheet.grids[0].columns, query, keys) if flat else None]

    def arrows(
        self, keys: Iterable[int], query: int, lit: Collection[int] | None = None
    ) -> tuple[Plane, list[Drawable], Drawable]:
        """The plane has room for every query, once they all take their turns."""
        t = self.tables
        asking = t.head.q if query != t.words.followed else t.head.q[[query]]
        plane = Plane(
            SIDE, np.array([*asking, *t.head.k]), self.label("plane_keys"), axes=t.d_k.labels
        )
        arrows = {j: plane.vector(t.k, j) for j in keys}
        arrow = keyed(plane.vector(t.q, query, Stroke.BOLD), "query arrow")
        name = subscripted(self.label("symbol_q"), t.words.labels[query][0], "query")
        asks = [arrow, plane.name(t.q, query, name, size=Size.BODY, bold=True)]
        answer = [
            dim(arrows[j], plane.name(t.k, j), dimmed=lit is not None and j not in lit)
            for j in arrows
        ]
        return plane, answer, asks


def dotted(query: Content, key: Content) -> Rich:
    return rich(query, " · ", key, "  =  ")
