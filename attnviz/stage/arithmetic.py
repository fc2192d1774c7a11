"""Lines of arithmetic that can be redone on paper. They say ≈ exactly when it would not check."""

from collections.abc import Sequence
from decimal import Decimal

from attnviz.lesson.figures import MINUS, Figure, Notation, dot, sign_between, total
from attnviz.lesson.rich import Content, Rich, joined, rich
from attnviz.stage.box import Drawable
from attnviz.stage.grid import Grid
from attnviz.stage.tables import Axis, Slots, shown

MOST_TERMS = 4
MOST_ADDENDS = 8


def operand(figure: Figure, role: str | None = None) -> Rich:
    """A number that follows an operator: in brackets, if it is negative."""
    number = rich(figure, role=role)
    return rich("(", number, ")") if figure.text.startswith(MINUS) else number


def equals(worked: Decimal, result: Figure, role: str | None = None) -> Rich:
    return rich(f"  {sign_between(worked, result)}  ", rich(result, role=role))


def terms(length: int, room: int = MOST_TERMS) -> Slots:
    """Which of so many terms a line has room for."""
    return Axis(length).slots(room)


def vector(figures: Sequence[Figure], role: str | None = None, room: int = MOST_TERMS) -> Rich:
    entries = ("⋯" if i is None else figures[i] for i in terms(len(figures), room))
    return rich("[", joined(", ", entries), "]", role=role)


def dot_product(
    left: Sequence[Figure], right: Sequence[Figure], roles: tuple[str, str], result: Figure
) -> Rich:
    """a × b + c × d = result"""

    def product(i: int) -> Content:
        first = operand(left[i], roles[0]) if i else rich(left[i], role=roles[0])
        return first, " × ", operand(right[i], roles[1])

    products = ("⋯" if i is None else product(i) for i in terms(len(left)))
    return rich(joined("  +  ", products), equals(dot(left, right), result))


def addends(length: int) -> list[int]:
    """Which of so many numbers `sum_of` writes out."""
    return shown(terms(length, MOST_ADDENDS))


def sum_of(figures: Sequence[Figure], result: Figure, role: str | None = None) -> Rich:
    """a + b + c = result"""
    parts = (
        "⋯" if i is None else operand(figures[i], role) if i else rich(figures[i], role=role)
        for i in terms(len(figures), MOST_ADDENDS)
    )
    return rich(joined(" + ", parts), equals(total(figures), result))


def row_sum(weights: Grid, row: int) -> tuple[Rich, list[Drawable]]:
    """A row of weights added up, and the cells that its numbers come from."""
    figures = weights.table.row(row)
    whole = Notation(short=True)(round(sum(figure.value for figure in figures), 9))
    cells: list[Drawable] = [weights.numbers.get((row, j)) for j in addends(len(figures))]
    return sum_of(figures, whole, "weight"), cells


def quotient(
    top: Figure,
    bottom: Figure,
    result: Figure,
    factor: Figure | None = None,
    role: str | None = None,
) -> Rich:
    """top ÷ bottom = result, or top × factor ÷ bottom = result"""
    worked = top.printed * (factor.printed if factor else 1) / bottom.printed
    return rich(top, (" × ", factor) if factor else "", " ÷ ", bottom, equals(worked, result, role))


def scaled_vector(weight: Figure, value: Sequence[Figure], piece: Sequence[Figure]) -> Rich:
    """w × [a, b] = [wa, wb]"""
    signs = {sign_between(weight.printed * a.printed, b) for a, b in zip(value, piece, strict=True)}
    sign = "=" if signs == {"="} else "≈"
    return rich(
        rich(weight, role="weight"), " × ", vector(value, "value"), f"  {sign}  ", vector(piece)
    )
