"""Parts that fade in where they stand, for pictures in which flying in would make a muddle."""

from collections.abc import Callable

from attnviz.stage import Drawable, Grid, Table
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag


def uncopied(part: fig.Part) -> fig.Part:
    """The same part, whose numbers and symbols do not come out of others on the stage."""
    return part.then(lambda drawn: tag(drawn, sources=()))


def afresh(part: fig.Part) -> fig.Part:
    """The same part, which neither travels from the last picture nor to the next."""
    return part.then(lambda drawn: tag(drawn, key=None, sources=()))


def fresh_cells(table: Table) -> fig.Part:
    """The cells behind a table's digits, which would otherwise swell out of its dots."""
    return _of(table, lambda grid: grid.cells.values())


def fresh_labels(table: Table) -> fig.Part:
    """The labels of a table's rows and columns."""
    return _of(table, lambda grid: [grid.row_labels.values(), grid.column_labels.values()])


def _of(table: Table, pick: Callable[[Grid], Drawable]) -> fig.Part:
    return afresh(fig.Part(pick, table))
