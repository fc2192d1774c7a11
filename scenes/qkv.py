"""Three matrices turn each row of X into a query, a key and a value."""

from attnviz.stage import (
    MAIN,
    Card,
    LessonScene,
    Plane,
    Product,
    RunTables,
    arithmetic,
    dim,
    facts,
    lay_out,
    solo,
    subscripted,
)

ROLES = ("query", "key", "value")


class QKV(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.tables = RunTables(self.label, self.run)
        self.side, self.main = MAIN.columns(1, 3.3)
        self.three_roles()
        self.project("query", seconds=3.6)
        self.project("key", seconds=2.2)
        self.project("value", seconds=1.8)
        self.all_rows()
        self.seeking_is_not_advertising()
        self.formula()

    def three_roles(self) -> None:
        t, follow = self.tables, self.run.follow
        opening = solo(MAIN, t.x)
        opening.light_row(follow)
        self.open_on(opening, ring := opening.outline(follow))
        self.beat("roles", **facts.origin(len(self.run.passage.drawn_matrices[0]), 3))
        below = [table.but(title_below=True) for table in (t.x, t.q.bare, t.k.bare, t.v.bare)]
        grids = lay_out(self.main, [None, t.w_q, t.w_k, t.w_v], below).grids
        self.x = grids[3]
        self.products = {
            role: Product(self, self.x, matrix, result)
            for role, matrix, result in zip(ROLES, grids[:3], grids[4:], strict=True)
        }
        self.cards = {
            role: Card(
                box,
                *(self.label(f"{role}_{part}") for part in ("name", "role", "likeness")),
                role=role,
                size=28,
            )
            for role, box in zip(ROLES, self.side.rows(1, 1, 1), strict=True)
        }
        with self.step(1.2) as step:
            step.carry(opening, self.x)
            step.move(ring, self.x.outline(follow, through=grids[-1]))
        for role, product in self.products.items():
            with self.step(0.8) as step:
                step.show(self.cards[role], product.right, product.result.frame)
            self.linger(0.7)

    def project(self, role: str, seconds: float) -> None:
        self.beat(role)
        product, follow = self.products[role], self.run.follow
        with self.step(0.4):
            for other in ROLES:
                dim(self.cards[other], dimmed=other != role)
                self.products[other].right.quieten()
                self.products[other].result.quieten()
        first, *rest = product.result.columns
        product.work_cell(follow, first, seconds=seconds)
        for j in rest:
            self.linger(0.5 / len(rest))
            if len(rest) == 1:
                product.work_cell(follow, j, seconds=seconds * 0.6)
            else:
                product.fill_cell(follow, j)

    def all_rows(self) -> None:
        self.beat("rows", single=len(self.run.tokens) == 1)
        products = self.products.values()
        with self.step(0.4) as step:
            self.new_line(step)
            dim(self.cards.values(), dimmed=False)
            for product in products:
                product.unlight()
        for i in (i for i in self.x.rows if i != self.run.follow):
            with self.step(min(0.7, 4 / len(self.x.rows))) as step:
                self.x.light_row(i)
                for product in products:
                    product.result.light_row(i)
                    for j in product.result.columns:
                        step.fly(product.right.column(j), product.result.numbers[i, j])
        with self.step(0.4):
            for product in products:
                product.unlight()

    def seeking_is_not_advertising(self) -> None:
        w_q, w_k, _ = self.run.projections[0]
        self.beat("separate", same=facts.same(w_q, w_k))
        follow, t = self.run.follow, self.tables
        vectors = {"query": t.head.q[follow], "key": t.head.k[follow]}
        names = {role: subscripted(role[0], self.word, role) for role in vectors}
        with self.step() as step:
            self.x.quieten()
            self.products["value"].right.quieten()
            self.products["value"].result.quieten()
            for role in vectors:
                self.products[role].right.light(lambda i, j: True)
                self.products[role].result.light_row(follow)
            q, k = (
                arithmetic.vector(t.q.row(follow), "query"),
                arithmetic.vector(t.k.row(follow), "key"),
            )
            step.show(
                self.new_line(step, names["query"], " = ", q, " " * 10, names["key"], " = ", k)
            )
        if t.head.d_k == 2:
            plane = Plane(self.side, list(vectors.values()), self.label("plane"))
            with self.step() as step:
                step.hide(self.cards.values())
                step.show(plane)
            with self.step(1.2) as step:
                for role, vector in vectors.items():
                    step.grow(plane.arrow(vector, role), plane.origin)
                for role, vector in vectors.items():
                    step.then()
                    step.show(plane.label(vector, names[role], size=32, bold=True))

    def formula(self) -> None:
        self.beat("formula")
        t = self.tables
        grids = lay_out(MAIN, [t.q, " ", t.k, " ", t.v]).grids
        with self.step(1.2) as step:
            step.clear()
            for product, grid in zip(self.products.values(), grids, strict=True):
                step.carry(product.result, grid)
        self.conclude(self.label("formula"))
