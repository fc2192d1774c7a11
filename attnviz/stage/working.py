"""The choreography of arithmetic: a result is made on the stage out of its operands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.claims import Place, claims_of
from attnviz.stage.measures import Tempo
from attnviz.stage.step import Step
from attnviz.stage.widgets.grid import Cell, Grid

if TYPE_CHECKING:
    from attnviz.stage.lesson_scene import LessonScene

SPAN = 1.5  # a line takes this many of its tempo: operands, result, and the way to its cell
LONGEST_TURN = 0.9  # seconds for one row or cell of a fill


def grids_on(scene: "LessonScene") -> list[Grid]:
    claims = (claim for leaf in leaves(scene.mobjects) for claim in claims_of(leaf))
    figures = dict.fromkeys(claim.figure for claim in claims if isinstance(claim, Place))
    return [figure for figure in figures if isinstance(figure, Grid)]


def grid_of(scene: "LessonScene", table: Table) -> Grid:
    """Where two tables hold the same numbers, it is the one with the same name."""

    def identity(of: Table) -> object:
        return of.values.shape, of.address(0, 0), of.address(-1, 0), of.address(0, -1)

    found = [grid for grid in grids_on(scene) if identity(grid.table) == identity(table)]
    if not found:
        raise LookupError("That table is not on the stage. Show it first.")
    return max(
        found, key=lambda grid: (grid.table.rows is table.rows, grid.table.name == table.name)
    )


def restyle(step: Step, grid: Grid, table: Table) -> None:
    step.hide(grid.ring, [number for at, number in grid.numbers.items() if table.is_empty(*at)])
    grid.restyle(table)
    step.show(grid)


def work_out(
    scene: "LessonScene",
    content: Rich,
    operands: Sequence[Drawable] = (),
    answer: Drawable = None,
    *,
    seconds: float,
) -> None:
    """Operands come from their addresses, unless `operands` says where they are."""
    with scene.step(seconds * 0.55) as step:
        line = scene.new_line(step, content)
        signs = [i for i, piece in enumerate(line.pieces) if piece.text.strip() in ("=", "≈")]
        result = line.pieces[signs[-1] :] if signs else line.numbers[-1:]
        numbers = [number for number in line.numbers if number not in result]
        step.show([piece for piece in line.pieces if piece not in [*numbers, *result]])
        for index, number in enumerate(numbers):
            step.fly(operands[index] if index < len(operands) else None, number)
            step.then()
    with scene.step(seconds * 0.17) as step:
        step.show(result)
    if answer is not None:
        with scene.step(seconds * 0.28) as step:
            step.fly(line.numbers[-1], answer)


def derive(scene: "LessonScene", grid: Grid, i: int, j: int, name: Content, seconds: float) -> None:
    _light(scene, {grid: [(i, j)]})
    work_out(scene, rich(name, grid.table.worked(i, j)), seconds=seconds)
    with scene.step(seconds * 0.28) as step:
        _put(step, grid, [(i, j)])


def fill(
    scene: "LessonScene",
    grids: Sequence[Grid],
    row: int | None,
    seconds: float,
    without: Drawable = None,
) -> None:
    turns: dict[int, dict[Grid, list[Cell]]] = {}
    for grid in grids:
        for i, j in grid.numbers:
            if grid.table.is_empty(i, j) and row in (None, i):
                turns.setdefault(i if row is None else j, {}).setdefault(grid, []).append((i, j))
    for _, cells in sorted(turns.items()):
        with scene.step(min(LONGEST_TURN, seconds / len(turns))) as step:
            step.hide(without)
            _light(scene, cells)
            for grid, places in cells.items():
                _put(step, grid, places)
    if turns:
        with scene.step(Tempo.QUICK):
            for grid in grids_on(scene) if row is None else ():
                grid.relight(grid.table.but(lit_cells=None))
            if row is not None:
                _light(scene, {grid: [(row, j) for j in grid.columns] for grid in grids})


def _light(scene: "LessonScene", cells: dict[Grid, list[Cell]]) -> None:
    """The cells that are being made, and whatever they are made from."""
    operands = {
        address
        for grid, places in cells.items()
        for place in places
        for address in grid.table.working(*place).operands
    }
    for grid in grids_on(scene):
        lit = cells.get(grid) or [at for at in grid.cells if grid.table.address(*at) in operands]
        if lit:
            grid.relight(grid.table.but(lit_cells=_mask(grid.table, lit)))


def _put(step: Step, grid: Grid, places: Sequence[Cell]) -> None:
    if (empty := grid.table.empty_cells) is not None:
        grid.relight(grid.table.but(empty_cells=empty & ~_mask(grid.table, places)))
    step.show([grid.numbers.get(place) for place in places])


def _mask(table: Table, places: Sequence[Cell]) -> np.ndarray:
    mask = np.zeros(table.values.shape, bool)
    mask[tuple(np.transpose(places))] = True
    return mask


@dataclass(frozen=True)
class Product:
    """left × right = result, for grids whose tables do not say so themselves."""

    scene: "LessonScene"
    left: Grid
    right: Grid
    result: Grid

    def __post_init__(self) -> None:
        self.result.restyle(self.result.table.product_of(self.left.table, self.right.table))

    def light(self, i: int, j: int) -> None:
        _light(self.scene, {self.result: [(i, j)]})

    def unlight(self) -> None:
        for grid in (self.left, self.right, self.result):
            grid.light()

    def work_cell(self, i: int, j: int, name: Content = "", seconds: float = 3.0) -> None:
        derive(self.scene, self.result, i, j, name, seconds)

    def fill_cell(self, i: int, j: int, seconds: float = 0.5) -> None:
        with self.scene.step(seconds) as step:
            self.light(i, j)
            _put(step, self.result, [(i, j)])

    def fill_rows(self, skip: int, seconds: float = 3.0) -> None:
        """Every row but one."""
        self.result.table = self.result.table.filled(skip)
        fill(self.scene, [self.result], None, seconds)
