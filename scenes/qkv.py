"""Three matrices turn each row of X into a query, a key and a value."""

from attnviz.stage import (
    LessonScene,
    Rich,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    subscripted,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.head import is_long, sketched

BETWEEN = " " * 4


class QKV(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.t = t = RunTables(self.label, self.run, numbered=is_long(self.run))
        self.bring_in_the_matrices()
        made = self.work_out_the_query()
        for matrix, result in ((t.w_k, t.k), (t.w_v, t.v)):
            made = self.multiply_one_row(sketched(self.run, matrix), result, earlier=made)
            self.cue("arrow").fill(made, row=0, tempo=Tempo.QUICK)
        self.compare_query_and_key()
        self.multiply_every_row()
        self.name_the_stacks()

    def bring_in_the_matrices(self) -> None:
        t = self.t
        self.beat("roles", **facts.origin(len(self.run.passage.drawn_matrices[0]), 3))
        roles = {
            matrix.role: Column(
                fig.Text(self.label(f"{matrix.role}_name"), size=Size.HUGE, role=matrix.role),
                fig.Text(self.label(f"{matrix.role}_role"), size=40, lines=2),
                matrix.as_dots.but(show_shape=False),
                gap=0.1,
            )
            for matrix in (t.w_q, t.w_k, t.w_v)
        }
        self.show(
            Row(t.x.as_dots.ringed(), Later(roles.values()), shares=(1.4, 1, 1, 1), gap=0.4),
            tempo=Tempo.STEADY,
        )
        for role, column in roles.items():
            self.cue(role).also(column, tempo=Tempo.QUICK)

    def work_out_the_query(self) -> Table:
        made = self.multiply_one_row(self.t.w_q, self.t.q)
        self.cue("dot").derive(made, 0, 0)
        self.cue("arrow").also(made.lit(), tempo=Tempo.STEADY)
        return made

    def multiply_one_row(self, matrix: Table, result: Table, earlier: Table | None = None) -> Table:
        """Start a beat on the followed word's row and a matrix. It returns their product.

        The `earlier` product is rubbed out first, so that it is never seen beside the new matrix.
        """
        row = self.t.x.take(self.run.follow).named().but(digits=matrix.digits)
        made = result.take(self.run.follow).bare.named(self.name_of_row(result))
        going_in, coming_out = row.columns.length, made.columns.length
        self.beat(
            result.role,
            going_in=going_in,
            coming_out=coming_out,
            one_in=going_in == 1,
            one_out=coming_out == 1,
        )
        if earlier:
            self.also(earlier.empty, without=self.line, tempo=Tempo.QUICK / 2)
        heading = fig.Text(self.label("heading"), size=56)
        self.show(Column(heading, Row(row, "×", matrix, "=", made.empty)), tempo=Tempo.STEADY)
        return made

    def compare_query_and_key(self) -> None:
        t, follow = self.t, self.run.follow
        self.beat("separate", same=facts.same(t.w_q.values, t.w_k.values))
        names = [
            (self.name_of_row(table), "  ", self.label(label))
            for table, label in ((t.q, "asks"), (t.k, "offers"))
        ]
        if t.d_k.length != 2:
            query, key = (
                it.take(follow).named(name) for it, name in zip((t.q, t.k), names, strict=True)
            )
            self.show(Rows([query], [Later(key)])).cue("offers").also(key)
            return
        plane = fig.Plane(t.d_k.labels, title=self.label("plane"))
        asks, offers = (
            InTurn([plane.vector(it, follow, Stroke.HEAVY), plane.name(it, follow, name, size=52)])
            for it, name in zip((t.q, t.k), names, strict=True)
        )
        matrices = plane.note(fig.Formula(self.label("matrices"), size=80))
        self.show(plane, matrices, Later(asks, offers), tempo=Tempo.STEADY)
        self.cue("asks").also(asks, tempo=Tempo.STEADY).cue("offers").also(
            offers, tempo=Tempo.STEADY
        )

    def multiply_every_row(self) -> None:
        t = self.t
        self.beat("rows", single=t.words.length == 1)
        q = sketched(self.run, t.q).bare.filled(self.run.follow).ringed()
        self.show(sketched(self.run, t.x).ringed(), "×", sketched(self.run, t.w_q), "=", q)
        self.cue("every").fill(q, tempo=Tempo.SLOW)

    def name_the_stacks(self) -> None:
        q, k, v = (
            sketched(self.run, it).ringed() for it in (self.t.q, self.t.k.bare, self.t.v.bare)
        )
        self.beat("formula")
        follow, formula = self.run.follow, self.label("formula")
        self.show(q, BETWEEN, k.filled(follow), BETWEEN, v.filled(follow), formula=formula)
        self.cue("keys").also(k, tempo=Tempo.STEADY).cue("values").also(v, tempo=Tempo.STEADY)

    def name_of_row(self, table: Table) -> Rich:
        return subscripted(self.label(f"symbol_{table.role[0]}"), self.word, table.role)
