"""Three matrices turn each row of X into a query, a key and a value."""

from collections.abc import Collection

from attnviz.stage import (
    MAIN,
    Box,
    Card,
    Drawable,
    LessonScene,
    Plane,
    RunTables,
    Size,
    Table,
    Tempo,
    arithmetic,
    dim,
    facts,
    lay_out,
    subscripted,
)

ROLES = ("query", "key", "value")
SIDE, FIGURE = MAIN.columns(3, 10)


class QKV(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough
        t, follow = RunTables(self.label, run), run.follow
        results = [t.q, t.k, t.v]

        self.beat("roles", **facts.origin(len(run.passage.drawn_matrices[0]), 3))
        self.show(products(t, [table.empty for table in results]), self.cards(lit=ROLES))

        for done, (role, result) in enumerate(zip(ROLES, results, strict=True)):
            so_far = [it.filled(follow) if n < done else it.empty for n, it in enumerate(results)]
            self.beat(role).show(products(t, so_far), self.cards(lit=[role]), tempo=Tempo.QUICK)
            self.derive(result, follow).fill(result, row=follow)

        self.beat("rows", single=len(run.tokens) == 1).fill(*results)

        self.beat("separate", same=facts.same(*run.projections[0][:2]))
        names = {table: subscripted(table.role[0], self.word, table.role) for table in (t.q, t.k)}
        figure = products(t, [t.q.lit(follow), t.k.lit(follow), t.v.quiet])
        if t.head.d_k == 2:
            plane = Plane(SIDE, [table.values[follow] for table in names], self.label("plane"))
            arrows = [plane.vector(table, follow) for table in names]
            self.show(figure, plane).also(
                arrows, [plane.name(it, follow, names[it]) for it in names]
            )
        else:
            self.show(figure, self.cards(lit=ROLES[:2]))
        q, k = ([names[it], " = ", arithmetic.vector(it.row(follow), it.role)] for it in names)
        self.conclude(q, " " * 10, k)

        self.beat("formula").show(t.q, " ", t.k, " ", t.v, formula=self.label("formula"))

    def cards(self, lit: Collection[str]) -> Drawable:
        def card(role: str, box: Box) -> Drawable:
            texts = (self.label(f"{role}_{part}") for part in ("name", "role", "likeness"))
            return dim(Card(box, *texts, role=role, size=Size.NOTE), dimmed=role not in lit)

        return list(map(card, ROLES, SIDE.rows(1, 1, 1)))


def products(t: RunTables, results: list[Table]) -> Drawable:
    """X to the left of the results, and each one's matrix above it."""
    below = [t.x, *(table.bare for table in results)]
    return lay_out(
        FIGURE, [None, t.w_q, t.w_k, t.w_v], [it.ringed().but(title_below=True) for it in below]
    )
