"""Three matrices turn each row of X into a query, a key and a value."""

from itertools import groupby

from attnviz.illustrations.in_place import afresh, uncopied
from attnviz.stage import (
    LINE,
    Box,
    Drawable,
    Grid,
    LessonScene,
    Rich,
    RunTables,
    Table,
    Tempo,
    facts,
    subscripted,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.example_scene import operands_and_result, steady
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.head import is_long, sketched

SHARES = (1.45, 1, 1, 1)  # of the width: X, and then a column for each role
UNDER = 2.8, 0.9  # the width and the height of the room under a column


class QKV(LessonScene):
    """X stays on the left, beside a column each for the queries, the keys and the values."""

    def construct(self) -> None:
        self.run = self.walkthrough
        self.t = RunTables(self.label, self.run, numbered=is_long(self.run))
        t = self.t
        self.x = sketched(self.run, t.x).but(show_shape=False).ringed()
        self.matrices, self.stacks = (
            [sketched(self.run, it).but(show_shape=False) for it in tables]
            for tables in ((t.w_q, t.w_k, t.w_v), (t.q.bare, t.k.bare, t.v.bare))
        )
        self.results = [it.take(self.run.follow).named() for it in self.stacks]
        self.bring_in_the_matrices()
        self.work_out_the_query()
        self.make_the_key_and_the_value()
        self.compare_query_and_key()
        self.multiply_every_row()
        self.name_the_stacks()

    def bring_in_the_matrices(self) -> None:
        self.beat("roles", **facts.origin(len(self.run.passage.drawn_matrices[0]), 3))
        columns = self.columns(made=0)
        notes = [note for _, note in columns]
        x = afresh(fig.Part(lambda grid: grid, self.x))
        self.show(self.beside_x(columns), x, Later(notes), tempo=Tempo.STEADY)
        for matrix, note in zip(self.matrices, notes, strict=True):
            self.cue(matrix.role).also(note, tempo=Tempo.QUICK)

    def beside_x(self, columns: fig.Shown) -> Row:
        return Row(steady(self.x), columns, shares=SHARES, gap=0.3)

    def columns(self, made: int) -> list[list[fig.Shown]]:
        """Each matrix, over what it makes of the followed word. Only the first few are `made`."""
        results = [it if n < made else it.empty for n, it in enumerate(self.results)]
        return [
            [
                steady(Column(modest(matrix), modest(result), shares=(4.2, 1), gap=0.45)),
                self.role_under(result),
            ]
            for matrix, result in zip(self.matrices, results, strict=True)
        ]

    def role_under(self, table: Table) -> fig.Part:
        """The name of a query, a key or a value, and what it is for."""
        role = table.role
        words = self.label(f"{role}_name"), self.label(f"{role}_role")

        def draw(grid: Grid) -> Drawable:
            name, note = room_under(grid).rows(5, 4, gap=0)
            return [
                write(name, words[0], size=52, role=role, bold=True),
                write(note, words[1], size=36),
            ]

        return fig.Part(draw, table)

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
        heading = fig.Text(self.label("heading"), size=56)
        self.clear_stage().show(Column(heading, product), tempo=Tempo.QUICK)
        line = uncopied(fig.Part(lambda _: write(LINE, made.worked(0, 0), size=52), row))
        operands, result = operands_and_result(line)
        self.cue("dot").also(
            row.lit(), self.t.w_q.lit(columns=0), made.empty.lit(0, 0), tempo=Tempo.QUICK
        )
        self.also(operands, tempo=Tempo.STEADY).also(result, tempo=Tempo.QUICK)
        self.also(made.filled(0, 0).lit(0, 0), tempo=Tempo.QUICK)
        self.cue("arrow").also(made, self.t.w_q, tempo=Tempo.STEADY)

    def make_the_key_and_the_value(self) -> None:
        for step in (1, 2):
            self.beat(self.results[step].role, narrow=self.t.d_v.length < self.t.d_model.length)
            if step == 1:  # the digits go first, so that they do not smear into dots
                self.clear_stage()
            self.show(self.beside_x(self.columns(made=step)), tempo=Tempo.QUICK)
            self.cue("arrow").also(self.results[step], tempo=Tempo.STEADY)

    def own(self, table: Table) -> Table:
        """The followed word's row, under its symbol."""
        return table.take(self.run.follow).bare.named(self.name_of_row(table))

    def compare_query_and_key(self) -> None:
        t = self.t
        self.beat("separate", same=facts.same(t.w_q.values, t.w_k.values))
        self.show(self.beside_x(self.columns(made=3)), tempo=Tempo.QUICK)
        for cue, result in zip(("asks", "offers"), self.results, strict=False):
            self.cue(cue).also(fig.ring(result, role=result.role), tempo=Tempo.QUICK)

    def multiply_every_row(self) -> None:
        """The followed word's results take their places in three stacks, which then fill up."""
        self.beat("rows", single=self.t.words.length == 1)
        stacks = [it.filled(self.run.follow).ringed() for it in self.stacks]
        roles = map(self.role_under, stacks)
        self.show(self.beside_x(map(steady, stacks)), roles, tempo=Tempo.STEADY)
        self.cue("every").fill(*stacks, tempo=Tempo.STEADY)

    def name_the_stacks(self) -> None:
        self.beat("formula")
        stacks, formula = [it.ringed() for it in self.stacks], self.label("formula")
        picture = self.beside_x(map(steady, stacks))
        if len(each := separated(formula)) != len(stacks):
            self.show(picture, formula=formula, tempo=Tempo.STEADY)
            return
        q, k, v = map(formula_under, stacks, each)
        self.show(picture, q, tempo=Tempo.STEADY)
        self.cue("keys").also(k, tempo=Tempo.QUICK).cue("values").also(v, tempo=Tempo.QUICK)

    def name_of_row(self, table: Table) -> Rich:
        return subscripted(self.label(f"symbol_{table.role[0]}"), self.word, table.role)


def separated(formulas: Rich) -> list[Rich]:
    """Each of the formulas on a line, which have three spaces or more between them."""
    runs = groupby(formulas, lambda span: span.text.isspace() and len(span.text) >= 3)
    return [tuple(spans) for is_gap, spans in runs if not is_gap]


def modest(table: Table) -> fig.Tables:
    """A table that is drawn a little smaller than X, so that two fit in its height."""
    return fig.Tables([table], largest=52)


def room_under(grid: Grid) -> Box:
    return Box.at(grid.box.x, LINE.y, *UNDER)


def formula_under(table: Table, formula: Rich) -> fig.Part:
    """A formula that appears where it stands, since its symbols would have to cross the tables."""
    return afresh(
        fig.Part(lambda grid: fig.Formula(formula, size=56).draw(room_under(grid)), table)
    )
