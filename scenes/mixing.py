"""Each value shrinks by its weight, and the pieces add up to the output."""

import numpy as np

from attnviz.stage import (
    MAIN,
    Axis,
    Drawable,
    ExampleTables,
    HeadTables,
    LessonScene,
    Plane,
    Product,
    Rich,
    RunTables,
    Share,
    Table,
    arithmetic,
    dim,
    lay_out,
    rich,
    solo,
    subscripted,
)

NEGLIGIBLE = 0.0005
FEW = 3  # so few values leave room for the bar of weights, and for numbers on the plane


class Blend:
    """One query's weighted sum: a table of pieces and, if the values are two wide, their arrows."""

    def __init__(self, scene: LessonScene, t: HeadTables, query: int, keys: Axis) -> None:
        self.scene, self.head, self.keys = scene, t.head, keys
        self.pieces, self.output = t.head.pieces(query), t.head.output[query]
        flat = t.head.d_v == 2
        self.few = len(self.pieces) <= FEW
        self.thickness = 8 if self.few else 4  # of the pieces, which are short if they are many
        main, side = MAIN.columns(1.1 if self.few else 1.25, 1) if flat else (MAIN, MAIN)
        self.share = None
        if self.few:
            above, main = main.rows(1, 5.6, gap=0.3)
            names = keys.labels
            self.share = Share(above, t.head.weights[query], names, t.weights.notation)
        self.plane = Plane(side, t.head.v, scene.label("plane_values")) if flat else None
        decimals = min(3, t.v.decimals)
        one = Axis(1)
        weights = t.weights.but(
            values=t.head.weights[[query]].T,
            blocked=t.head.masked[[query]].T,
            rows=keys,
            columns=one,
        )
        values = t.v.bare.but(rows=keys, decimals=decimals)
        pieces = values.but(values=self.pieces, short=False)
        tables = [
            table.but(name=scene.label(name), show_shape=False)
            for table, name in (
                (weights, "name_weight"),
                (values, "name_value"),
                (pieces, "name_piece"),
            )
        ]
        total = Table(self.output[None], one, t.d_v, role="focus", decimals=decimals)
        name = rich(scene.label("name_output"), role="focus", bold=True)
        sheet = lay_out(
            main,
            [tables[0], "×", tables[1], "=", tables[2]],
            [None, None, name, "=", total],
            largest=48,
        )
        self.weight_grid, self.value_grid, self.piece_grid, self.total_grid = sheet.grids
        self.signs = sheet.signs
        self.arrows: dict[int, Drawable] = {}
        self.chain: list[Drawable] = []
        self.chain_labels: list[Drawable] = []

    def set_out(self) -> None:
        with self.scene.step() as step:
            step.clear()
            step.show(self.weight_grid, self.value_grid, self.piece_grid.frame, self.signs[:2])
            step.show(self.share, self.plane)
        if plane := self.plane:
            labels = self.mark_the_plane(plane)
            with self.scene.step() as step:
                step.grow(self.arrows.values(), plane.origin)
                step.then()
                step.show(labels)

    def mark_the_plane(self, plane: Plane) -> Drawable:
        """All that will be drawn later is made now, so that the labels keep clear of it."""
        values, rows = self.head.v, self.value_grid.rows
        tips = np.cumsum(self.pieces, axis=0)
        self.arrows = {j: plane.arrow(values[j], "value", 5) for j in rows}
        self.chain = [
            plane.arrow(tip, "value", self.thickness, tail=tip - piece)
            for tip, piece in zip(tips, self.pieces, strict=True)
        ]
        self.result, self.hull = plane.arrow(self.output, "focus", 8), plane.hull(values)
        name = self.written_output() if self.few else self.scene.label("name_output")
        self.result_label = plane.label(self.output, name, role="focus", size=34, bold=True)
        if not self.few:
            return [plane.label(values[j], self.keys.label(j), role="value") for j in rows]
        for j in reversed(rows):  # later pieces are more hemmed in
            weight = rich(self.weight_grid.table.row(j), role="weight")
            middle = tips[j] - 0.58 * self.pieces[j]
            self.chain_labels.append(plane.label(middle, weight, " ", self.keys.labels[j], size=28))
        written = {j: arithmetic.vector(self.value_grid.table.row(j)) for j in rows}
        return [
            plane.label(values[j], self.keys.label(j), " = ", written[j], role="value")
            for j in rows
        ]

    def written_output(self) -> Rich:
        return arithmetic.vector(self.total_grid.table.row(0), "focus")

    def shrink(self, slowly: int) -> None:
        """Work the first `slowly` rows on the line, and the rest quickly."""
        grids = (self.weight_grid, self.value_grid, self.piece_grid)
        self.shrunk: dict[int, Drawable] = {}
        for turn, j in enumerate(self.value_grid.rows):
            if turn < slowly:
                weight, value, piece = (grid.table.row(j) for grid in grids)
                with self.scene.step(0.3):
                    self.value_grid.light_row(j)
                self.scene.conclude(arithmetic.scaled_vector(weight[0], value, piece))
            with self.scene.step(
                1.2 if turn < slowly else min(0.6, 3.5 / len(self.value_grid.rows))
            ) as step:
                self.value_grid.light_row(j)
                for source, target in zip(
                    self.value_grid.row(j), self.piece_grid.row(j), strict=True
                ):
                    step.fly(source, target)
                if self.plane:
                    self.shrunk[j] = self.plane.arrow(self.pieces[j], "value", self.thickness)
                    step.fly(self.arrows[j], self.shrunk[j])
                    dim(self.arrows[j])
        with self.scene.step(0.3):
            self.value_grid.quieten()

    def add_up(self) -> None:
        if self.plane:
            with self.scene.step(2.0) as step:
                for j, link in enumerate(self.chain):
                    step.move(self.shrunk.get(j), link)
                    step.then()
        total = self.total_grid
        with self.scene.step(0.5) as step:
            total.light_row(0)
            step.show(total.frame, self.signs[2:], self.chain_labels)
        figures = self.piece_grid.table.column(0)
        operands = [self.piece_grid.numbers.get((j, 0)) for j in arithmetic.addends(len(figures))]
        line = arithmetic.sum_of(figures, total.table.row(0)[0], "value")
        self.scene.work_out(line, operands, total.numbers[0, 0], seconds=2.2)
        with self.scene.step() as step:
            for column in total.columns[1:]:
                step.fly(self.piece_grid.column(column), total.numbers[0, column])
            if self.plane:
                step.grow(self.result, self.plane.origin)
                step.show(self.result_label)

    def enclose(self) -> None:
        with self.scene.step(1.2) as step:
            self.scene.new_line(step)
            self.value_grid.light(lambda i, j: True)
            self.piece_grid.quieten()
            if self.plane:
                step.show(self.hull)
            if not self.few:  # a long chain of short pieces would now be clutter
                step.hide(self.chain)
                dim(self.arrows.values(), dimmed=False)


class Mixing(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.tables = RunTables(self.label, self.run)
        self.ask()
        self.small_example()
        self.followed_word()
        self.all_rows()

    def ask(self) -> None:
        t, follow = self.tables, self.run.follow
        opening = solo(MAIN, t.weights)
        self.open_on(opening, ring := opening.outline(follow))
        self.beat("question")
        weights, values = lay_out(MAIN, [t.weights, " ", t.v]).grids
        with self.step(1.2) as step:
            step.carry(opening, weights)
            step.move(ring, weights.outline(follow))
            step.show(values)

    def small_example(self) -> None:
        count = len(self.example.v)
        keys = Axis(count, [subscripted("v", j + 1, "value") for j in range(count)])
        blend = Blend(self, ExampleTables(self.label, self.example), 0, keys)
        self.beat("shrink")
        blend.set_out()
        blend.shrink(slowly=2)
        self.beat("add", drawn=bool(blend.plane))
        blend.add_up()
        weights = self.example.weights
        self.beat(
            "between",
            single=count == 1,
            dominated=bool(weights.max() > 1 - NEGLIGIBLE),
            uneven=bool(weights.min() < NEGLIGIBLE),
        )
        blend.enclose()
        self.conclude(self.label("formula"))

    def followed_word(self) -> None:
        self.blend = blend = Blend(self, self.tables, self.run.follow, self.tables.words)
        self.beat("word")
        blend.set_out()
        blend.shrink(slowly=0)
        blend.add_up()
        self.beat("hull", drawn=bool(blend.plane))
        blend.enclose()
        self.conclude(self.label("output_of"), "  =  ", blend.written_output())

    def all_rows(self) -> None:
        t, follow = self.tables, self.run.follow
        self.beat("matrix", n=len(self.run.tokens), d_v=t.head.d_v)
        sheet = lay_out(MAIN, [t.weights, "×", t.v.bare, "=", t.output.bare])
        weights, values, output = sheet.grids
        with self.step(1.4) as step:
            step.clear()
            step.carry(self.blend.value_grid, values)
            for j in output.columns:
                step.move(self.blend.total_grid.numbers.get((0, j)), output.numbers[follow, j])
            step.show(
                weights, sheet.signs, output.frame, weights.outline(follow), output.outline(follow)
            )
        Product(self, weights, values, output).fill_rows(skip=follow)
        self.conclude(self.label("formula"))
