"""Lines of arithmetic that can be redone on paper. They say ≈ exactly when it would not check."""

from collections.abc import Sequence
from decimal import Decimal

from attnviz.notation.figures import MINUS, Figure, Notation, dot, sign_between, total
from attnviz.notation.rich import Content, Rich, joined, rich
from attnviz.notation.tables import Axis, Slots, shown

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


def products(left: Sequence[Figure], right: Sequence[Figure], roles: tuple[str, str]) -> Rich:
    """a × b + c × d"""

    def product(i: int) -> Content:
        first = operand(left[i], roles[0]) if i else rich(left[i], role=roles[0])
        return first, " × ", operand(right[i], roles[1])

    return joined("  +  ", ("⋯" if i is None else product(i) for i in terms(len(left))))


def dot_product(
    left: Sequence[Figure], right: Sequence[Figure], roles: tuple[str, str], result: Figure
) -> Rich:
    """a × b + c × d = result"""
    return rich(products(left, right, roles), equals(dot(left, right), result))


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


def row_sum(weights: Sequence[Figure]) -> Rich:
    """a + b + c = 1"""
    whole = Notation(short=True)(round(sum(figure.value for figure in weights), 9))
    return sum_of(weights, whole, "weight")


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


def exponential(power: Figure, result: Figure) -> Rich:
    """e^power = result"""
    return rich("e", rich(power, level="super"), equals(power.printed.exp(), result))


def square_root(square: int, result: Figure) -> Rich:
    """√square = result"""
    return rich(f"√{square} {sign_between(Decimal(square).sqrt(), result)} ", result)


def scaled_vector(weight: Figure, value: Sequence[Figure], piece: Sequence[Figure]) -> Rich:
    """w × [a, b] = [wa, wb]"""
    sign = _sign_of_all([weight.printed * entry.printed for entry in value], piece)
    return rich(rich(weight, role="weight"), " × ", vector(value, "value"), sign, vector(piece))


def vector_sum(
    vectors: Sequence[Sequence[Figure]], result: Sequence[Figure], role: str | None = None
) -> Rich:
    """[a, b] + [c, d] = [a + c, b + d]"""
    sign = _sign_of_all([total(column) for column in zip(*vectors, strict=True)], result)
    return rich(joined(" + ", map(vector, vectors)), sign, vector(result, role))


def _sign_of_all(worked: Sequence[Decimal], results: Sequence[Figure]) -> str:
    return "  =  " if set(map(sign_between, worked, results)) == {"="} else "  ≈  "
