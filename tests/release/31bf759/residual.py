from attnviz.stage import MAIN, LessonScene, RunTables, arithmetic, lay_out, solo


class Residual(LessonScene):
    def construct(self):
        run = self.walkthrough
        tables, row = RunTables(self.label, run), run.follow
        total = tables.x.but(values=run.x + run.head.output, name=self.label("total"))
        sheet = lay_out(MAIN, [tables.x, "+", tables.output.bare, "=", total.bare])
        x, output, result = sheet.grids

        self.beat("beside")
        with self.step() as step:
            step.show(x, output, result.frame, sheet.signs, x.outline(row, through=result))

        self.beat("add")
        a, b, answer = (grid.table.row(row)[0] for grid in sheet.grids)
        operands = [x.numbers[row, 0], output.numbers[row, 0]]
        self.work_out(arithmetic.sum_of([a, b], answer), operands, result.numbers[row, 0])
        with self.step(2.0) as step:
            for i in result.rows:
                step.show(result.row(i))
                step.then()

        self.beat("onward", words=len(run.tokens))
        alone = solo(MAIN, total)
        with self.step(1.2) as step:
            step.clear()
            step.carry(result, alone)
        self.conclude(self.label("formula"))
