"""Three matrices turn each row of X into a query, a key and a value."""

from itertools import groupby

from attnviz.stage import (
    Box,
    Drawable,
    Grid,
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
from attnviz.stage.example_scene import steady
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.head import is_long, sketched

FORMULA = 3.2, 1.0  # the width and the height of the room under a matrix


class QKV(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.t = RunTables(self.label, self.run, numbered=is_long(self.run))
        self.bring_in_the_matrices()
        self.work_out_the_query()
        self.make_the_key_and_the_value()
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

    def work_out_the_query(self) -> None:
        row, made = self.t.x.take(self.run.follow).named(), self.own(self.t.q)
        going_in, coming_out = row.columns.length, made.columns.length
        self.beat(
            "query",
            going_in=going_in,
            coming_out=coming_out,
            one_in=going_in == 1,
            one_out=coming_out == 1,
        )
        product = Row(row, "×", self.t.w_q, "=", made.empty)
        self.show(Column(fig.Text(self.label("heading"), size=56), product), tempo=Tempo.STEADY)
        self.cue("dot").derive(made, 0, 0)
        self.cue("arrow").also(made.lit(), tempo=Tempo.STEADY)

    def make_the_key_and_the_value(self) -> None:
        """The followed word's row stands beside all three matrices, each over what it makes."""
        t = self.t
        row = sketched(self.run, t.x).take(self.run.follow).named()
        matrices = [sketched(self.run, it).but(show_shape=False) for it in (t.w_q, t.w_k, t.w_v)]
        made = [self.own(it) for it in (t.q, t.k, t.v)]
        for step in (1, 2):
            self.beat(made[step].role)
            columns = [
                Column(matrix, result if i < step else result.empty, shares=(5, 2), gap=0.1)
                for i, (matrix, result) in enumerate(zip(matrices, made, strict=True))
            ]
            picture = Row(Row(row, "×"), columns, shares=(1.5, 1, 1, 1), gap=0.3)
            heading = fig.Text(self.label("heading"), size=56)
            self.show(Column(heading, picture), tempo=Tempo.STEADY if step == 1 else Tempo.QUICK)
            self.cue("arrow").also(made[step], tempo=Tempo.STEADY)

    def own(self, table: Table) -> Table:
        """The followed word's row, under its symbol."""
        return table.take(self.run.follow).bare.named(self.name_of_row(table))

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
        q, k, v = (sketched(self.run, it).ringed() for it in (self.t.q, self.t.k, self.t.v))
        self.beat("formula").show(tempo=Tempo.QUICK / 2)
        follow, formula, below = (
            self.run.follow,
            self.label("formula"),
            fig.Space(height=FORMULA[1]),
        )
        stacks = q, k.filled(follow), v.filled(follow)
        picture = Row(map(steady, stacks), shares=(1, 1, 1), gap=0.3)
        if len(each := separated(formula)) == len(stacks):
            under = [beneath(*pair, below) for pair in zip(stacks, each, strict=True)]
            self.show(Column(picture, below, gap=0.1), under, tempo=Tempo.STEADY)
        else:
            self.show(picture, formula=formula, tempo=Tempo.STEADY)
        self.cue("keys").also(k, tempo=Tempo.STEADY).cue("values").also(v, tempo=Tempo.STEADY)

    def name_of_row(self, table: Table) -> Rich:
        return subscripted(self.label(f"symbol_{table.role[0]}"), self.word, table.role)


def separated(formulas: Rich) -> list[Rich]:
    """Each of the formulas on a line, which have three spaces or more between them."""
    runs = groupby(formulas, lambda span: span.text.isspace() and len(span.text) >= 3)
    return [tuple(spans) for is_gap, spans in runs if not is_gap]


def beneath(table: Table, formula: Rich, space: fig.Space) -> fig.Part:
    def draw(grid: Grid, room: fig.Room) -> Drawable:
        return fig.Formula(formula).draw(Box.at(grid.box.x, room.box.y, *FORMULA))

    return fig.Part(draw, table, space)
