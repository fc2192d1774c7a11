"""Animating arithmetic, so that a result is seen to be made out of its operands."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
from manim import Mobject

from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import Drawable, leaves
from attnviz.stage.claims import Place, claims_of
from attnviz.stage.measures import Tempo
from attnviz.stage.step import Step
from attnviz.stage.text.text import Glyphs, Text
from attnviz.stage.widgets.grid import Cell, Grid

SPAN = 1.5  # a line takes this many of its tempo: operands, result, and the way to its cell
LINE_SIZE = 52
LONGEST_TURN = 0.9  # seconds for one row or cell of a fill


class WorkingScene(Protocol):
    """What this module needs of a scene."""

    mobjects: list[Mobject]
    line: Text | None

    def step(self, seconds: float = ...) -> AbstractContextManager[Step]: ...

    def new_line(self, step: Step, *content: Content, size: float = ...) -> Text: ...


def grids_on(scene: WorkingScene) -> list[Grid]:
    claims = (claim for leaf in leaves(scene.mobjects) for claim in claims_of(leaf))
    figures = dict.fromkeys(claim.figure for claim in claims if isinstance(claim, Place))
    return [figure for figure in figures if isinstance(figure, Grid)]


def grid_of(scene: WorkingScene, table: Table) -> Grid:
    """Find the grid on the stage that shows a table. If several do, prefer one with its name."""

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


def clear_line(scene: WorkingScene) -> None:
    """Take the old line off by itself, so that halves of two lines never stand together."""
    if any(leaf in scene.mobjects for leaf in leaves(scene.line)):
        with scene.step(Tempo.QUICK / 2) as step:
            step.hide(scene.line)


def conclusion_of(pieces: Sequence[Glyphs]) -> list[Glyphs]:
    """The pieces of a line of arithmetic that must come last: its equals signs and its result."""
    signs = [i for i, piece in enumerate(pieces) if piece.text.strip() in ("=", "≈")]
    if not signs:
        return [piece for piece in pieces if piece.span.value is not None][-1:]
    return [piece for i, piece in enumerate(pieces) if i in signs or i > signs[-1]]


def write_out(scene: WorkingScene, content: Rich, seconds: float) -> None:
    """Write a line of arithmetic, a term at a time.

    Its operands travel from wherever they are. Its equals signs and its result appear only when
    all of them have arrived, so that it never states half a sum.
    """
    clear_line(scene)
    with scene.step(seconds * 0.55) as step:
        line = scene.new_line(step, content, size=LINE_SIZE)
        result = conclusion_of(line.pieces)
        for piece in line.pieces:
            if piece.text.strip() == "+":
                step.then()
            if piece not in result:
                step.show(piece)
    with scene.step(seconds * 0.17) as step:
        step.show(result)


def derive(scene: WorkingScene, grid: Grid, i: int, j: int, name: Content, seconds: float) -> None:
    _light(scene, {grid: [(i, j)]})
    write_out(scene, rich(name, grid.table.worked(i, j)), seconds)
    with scene.step(seconds * 0.28) as step:
        _put(step, grid, [(i, j)])


def fill(
    scene: WorkingScene,
    grids: Sequence[Grid],
    row: int | None,
    seconds: float,
    without: Drawable = None,
) -> None:
    turns: dict[int, dict[Grid, list[Cell]]] = {}
    for grid in grids:
        for i, j in grid.cells:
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


def _light(scene: WorkingScene, cells: dict[Grid, list[Cell]]) -> None:
    """Highlight the cells that are being computed, and the cells that they are computed from."""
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
    step.show([grid.entry(*place) for place in places])


def _mask(table: Table, places: Sequence[Cell]) -> np.ndarray:
    mask = np.zeros(table.values.shape, bool)
    mask[tuple(np.transpose(places))] = True
    return mask
