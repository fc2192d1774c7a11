"""The choreography of a matrix product: one cell slowly, then a row, then the rest."""

from dataclasses import dataclass

from attnviz.notation.arithmetic import dot_product, terms
from attnviz.notation.rich import Content
from attnviz.notation.tables import shown
from attnviz.stage.box import Drawable
from attnviz.stage.scene import LessonScene
from attnviz.stage.widgets.grid import Grid


@dataclass(frozen=True)
class Product:
    """left × right = result, where the result's numbers are not yet on the stage."""

    scene: LessonScene
    left: Grid
    right: Grid
    result: Grid

    def light(self, i: int, j: int) -> None:
        self.left.light_row(i)
        self.right.light_column(j)
        self.result.light(lambda row, column: (row, column) == (i, j))

    def unlight(self) -> None:
        for grid in (self.left, self.right, self.result):
            grid.light()

    def work_cell(self, i: int, j: int, name: Content = "", seconds: float = 3.0) -> None:
        """A row and a column light up and travel into a line, whose answer travels to its cell."""
        with self.scene.step(0.4) as step:
            self.scene.new_line(step)
            self.light(i, j)
        row, column = self.left.table.row(i), self.right.table.column(j)
        roles = self.left.table.role, self.right.table.role
        line = dot_product(row, column, roles, self.result.table.row(i)[j])
        operands: list[Drawable] = [
            number
            for term in shown(terms(len(row)))
            for number in (self.left.numbers.get((i, term)), self.right.numbers.get((term, j)))
        ]
        self.scene.work_out([name, line], operands, self.result.numbers[i, j], seconds)

    def fill_cell(self, i: int, j: int, seconds: float = 0.5) -> None:
        with self.scene.step(seconds) as step:
            self.light(i, j)
            step.fly(self.right.column(j), self.result.numbers[i, j])

    def fill_rows(self, skip: int, seconds: float = 3.0) -> None:
        """Every row but one, each out of its row of the left matrix."""
        rows = [i for i in self.result.rows if i != skip]
        for i in rows:
            with self.scene.step(min(0.6, seconds / len(rows))) as step:
                self.left.light_row(i)
                self.right.light()
                self.result.light_row(i)
                for number in self.result.row(i):
                    step.fly(self.left.row(i), number)
        with self.scene.step(0.4):
            self.unlight()
