"""Three matrices turn each row of X into a query, a key and a value."""

from functools import cached_property

import numpy as np

from attnviz.stage import (
    MAIN,
    STAGE,
    Box,
    Card,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Plane,
    Rich,
    RunTables,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    arithmetic,
    facts,
    keyed,
    lay_out,
    rich,
    shapes,
    solo,
    subscripted,
    write,
)

FIGURE, SIDE = MAIN.columns(3, 2)
DOT = 11  # the radius of a word's point, in pixels


class QKV(LessonScene):
    def construct(self) -> None:
        self.three_roles()
        for matrix, result in self.products:
            self.one_word(matrix, result)
        self.every_word()
        self.question_and_label()
        self.three_products()

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    @property
    def products(self) -> list[tuple[Table, Table]]:
        t = self.tables
        return [(t.w_q, t.q), (t.w_k, t.k), (t.w_v, t.v)]

    def three_roles(self) -> None:
        run = self.walkthrough
        left, _, right = STAGE.columns(6, 1, 8, gap=0)
        x = solo(left, self.tables.x.lit(run.follow).ringed())
        self.beat("roles", **facts.origin(len(run.passage.drawn_matrices[0]), 3)).show(x)
        start = np.array([x.box.right + Gap.TIGHT, x.row_y(run.follow), 0])
        for (matrix, _), lane in zip(self.products, right.rows(1, 1, 1), strict=True):
            middle, end = lane.columns(1, 3)
            swatch = Swatch(middle, matrix)
            tip = np.array([Box.around(swatch).left - Gap.TIGHT, swatch.box.y, 0])
            arrow = shapes.arrow(start, tip, matrix.role, Stroke.NORMAL)
            self.cue(matrix.role).also(InTurn([arrow, swatch, self.card(end, matrix.role)]))

    def one_word(self, matrix: Table, result: Table) -> None:
        follow, role = self.walkthrough.follow, result.role
        row = self.tables.x.take(follow).but(title_below=True, show_shape=False)
        made = result.take(follow).bare.but(rows=row.rows, title_below=True)
        made = made.named(self.name_of_row(result))
        sheet = lay_out(FIGURE, [None, matrix], [row, made.empty], largest=Size.HUGE)
        self.beat(role)
        plane = self.plane(result, self.label("heading"))
        self.show(sheet, plane or self.card(SIDE, role))
        *earlier, last = sheet.grids[-1].columns
        slowly = earlier[:1] if role == "query" else []
        for j in slowly:
            self.derive(made, 0, j)
        if earlier != slowly:
            self.also(matrix.lit(None, earlier), row.lit(), made.filled(0, earlier))
        self.derive(made, 0, last, tempo=Tempo.STEADY)
        if plane:
            self.cue("arrow").also(made, self.arrows(plane, result))

    def every_word(self) -> None:
        t = self.tables
        results = [result for _, result in self.products]
        self.beat("rows", single=t.words.length == 1)
        if min(table.columns.length for table in (t.x, *results)) == 1:
            self.show(t.x, "→", *(result.bare.empty for result in results)).fill(*results)
            return
        (note, start), *lanes = (box.rows(3, 7) for box in STAGE.columns(1, 1, 1, 1, gap=0.2))
        words = self.label("shadow", cut=t.d_model.length > 2, width=t.d_model.length)
        shadow = write(note, words, size=Size.NOTE, role="muted", lines=5)
        self.show(shadow, self.points(start, t.x))
        for (matrix, result), (above, below) in zip(self.products, lanes, strict=True):
            plane, dots, names = self.points(below, result)
            self.also(solo(above, matrix), plane, tempo=Tempo.QUICK)
            self.also(InTurn([dots, names]))

    def question_and_label(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        self.beat("separate", same=facts.same(t.w_q.values, t.w_k.values))
        if plane := self.plane(t.q, self.label("plane")):
            self.show(lay_out(FIGURE, [t.w_q, " ", t.w_k]), plane)
            self.also(self.arrows(plane, t.q, t.k))
        else:
            self.show(t.w_q, " ", t.w_k)
        q, k = (
            rich(self.name_of_row(it), " = ", arithmetic.vector(it.row(follow), it.role))
            for it in (t.q, t.k)
        )
        self.conclude(q, " " * 10, k)

    def three_products(self) -> None:
        t = self.tables
        q, k, v = (result.filled(self.walkthrough.follow).ringed() for _, result in self.products)
        self.beat("formula").show(q, " ", k, " ", v, formula=self.label("formula"))
        self.fill(t.q, t.k, t.v, tempo=Tempo.SLOW)

    def card(self, box: Box, role: str) -> Drawable:
        texts = (self.label(f"{role}_{part}") for part in ("name", "role", "likeness"))
        return Card(box, *texts, role=role, size=Size.BODY)

    def name_of_row(self, table: Table) -> Rich:
        return subscripted(self.label(f"symbol_{table.role[0]}"), self.word, table.role)

    def plane(self, table: Table, title: Rich) -> Plane | None:
        """For a table that is two wide. The followed word's arrows all have one scale on it."""
        if table.columns.length != 2:
            return None
        rows = (result.values[self.walkthrough.follow] for _, result in self.products)
        tips = np.array([row for row in rows if len(row) == 2])
        return Plane(SIDE, tips, title, axes=table.columns.labels)

    def arrows(self, plane: Plane, *tables: Table) -> InTurn:
        """All are drawn before any is named, so that the names keep clear of them."""
        follow = self.walkthrough.follow
        arrows = [plane.vector(it, follow, Stroke.BOLD) for it in tables]
        names = [plane.name(it, follow, self.name_of_row(it), size=Size.LARGE) for it in tables]
        return InTurn(zip(arrows, names, strict=True))

    def points(self, box: Box, table: Table) -> tuple[Plane, Drawable, Drawable]:
        """Each word by its first two numbers. The points of X are where the others set off from."""
        width, words = table.columns.length, table.rows
        title = self.label("view", name=table.name, cut=width > 2, width=width)
        flat = table.take(columns=[0, 1])
        plane = Plane(box, flat.values, title, axes=flat.columns.labels)
        order = sorted(range(words.length), key=lambda i: i != words.followed)
        roles = {i: "focus" if i == words.followed else table.role for i in order}
        dots = [
            keyed(plane.point(flat, i, DOT, role=role), table.role, i, made_from=("ink", i))
            for i, role in roles.items()
        ]
        names = [plane.name(flat, i, role=role, size=Size.NOTE) for i, role in roles.items()]
        return plane, dots, names
