"""Parts that fade in where they stand, for pictures in which flying in would make a muddle."""

from attnviz.stage import Table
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
    return afresh(fig.Part(lambda grid: grid.cells.values(), table))
