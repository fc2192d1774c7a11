"""Lines of arithmetic that can be redone on paper.

Each computes its own result, and raises if the cell that it is to land in holds another. It says
≈ exactly when the printed operands would not check, so ≈ covers rounding and nothing more.
"""

import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

from attnviz.notation.axes import Axis, Slots
from attnviz.notation.conventions import conventions
from attnviz.notation.numbers import MINUS, Notation, Number, dot, sign_between, total
from attnviz.notation.rich import Content, Rich, joined, plain, rich

MOST_TERMS = 4
MOST_ADDENDS = 8
NOISE = 1e-9  # of floating point, relative to the largest term
CANCELLED = 1e-14  # a sum this much smaller than its largest term has no true digit left


class WrongResult(ValueError):
    """The operands of a line do not give the number that it was to end in."""


def _result(
    compute: Callable[..., float], operands: Sequence[Number], given: Number | None
) -> Number:
    """Compute a line's result, and raise WrongResult if it is not the `given` one.

    A number that comes from a table is taken as exact. Any other may have been typed in already
    rounded, so it may be off by half of its last digit.
    """
    values = [figure.value for figure in operands]
    exact = compute(*values)
    if given is None:
        decimals = max(figure.decimals for figure in operands)
        return Notation.of(exact, max(2, decimals), short=not decimals)(exact)

    def moved_by(index: int, change: float) -> float:
        return abs(compute(*values[:index], values[index] + change, *values[index + 1 :]) - exact)

    def slack(figure: Number) -> float:
        typed = not figure.address and figure.value == float(figure.printed) and figure.decimals > 0
        return NOISE * abs(figure.value) + typed * float(figure.half_unit)

    if (
        exact != given.value
        and not abs(exact - given.value)
        <= slack(given)
        + sum(
            moved_by(index, slack(it))
            for index, it in enumerate(operands)
            if math.isfinite(it.value)
        )
        + sys.float_info.min
    ):
        listed = ", ".join(figure.text for figure in operands)
        raise WrongResult(f"{listed} give {exact:.6g}, and the line would end in {given.text}.")
    return given


def _sum(*values: float) -> float:
    return noiseless_sum(values)


def noiseless_sum(values: Iterable[float]) -> float:
    """Add numbers up, without the floating-point noise that is left when large ones cancel.

    The largest are added first, so that a small number is not swallowed by two that cancel later.
    """
    result = largest = 0.0
    for value in sorted(values, key=abs, reverse=True):
        result, largest = result + value, largest or abs(value)
        if math.isfinite(result) and abs(result) <= CANCELLED * largest:
            result = largest = 0.0
    return result


def operand(figure: Number, role: str | None = None) -> Rich:
    """Write a number that follows an operator, in brackets if it is negative."""
    number = rich(figure, role=role)
    return rich("(", number, ")") if figure.text.startswith(MINUS) else number


def equals(worked: Decimal, result: Number, role: str | None = None) -> Rich:
    """Write the end of a line: “=” or “≈”, and then the result."""
    return rich(f"  {sign_between(worked, result)}  ", rich(result, role=role))


def terms(length: int, room: int = MOST_TERMS) -> Slots:
    """The indexes of the terms that a line has room for, with None where some are left out."""
    return Axis(length).slots(room)


def vector(figures: Sequence[Number], role: str | None = None, room: int = MOST_TERMS) -> Rich:
    """[a, b, c]"""
    entries = ("⋯" if i is None else figures[i] for i in terms(len(figures), room))
    return rich("[", joined(conventions().separator, entries), "]", role=role)


def products(left: Sequence[Number], right: Sequence[Number], roles: tuple[str, str]) -> Rich:
    """a × b + c × d"""

    def product(i: int) -> Content:
        first = operand(left[i], roles[0]) if i else rich(left[i], role=roles[0])
        return first, " × ", operand(right[i], roles[1])

    return joined("  +  ", ("⋯" if i is None else product(i) for i in terms(len(left))))


def dot_product(
    left: Sequence[Number],
    right: Sequence[Number],
    roles: tuple[str, str],
    result: Number | None = None,
    bias: Number | None = None,
) -> Rich:
    """a × b + c × d = result, or a × b + c × d + bias = result"""
    count, more = len(left), [bias] if bias else []
    result = _result(
        lambda *it: sum(map(operator.mul, it[:count], it[count:])) + sum(it[2 * count :]),
        [*left, *right, *more],
        result,
    )
    added = [("  +  ", operand(each, roles[1])) for each in more]
    return rich(products(left, right, roles), added, equals(dot(left, right) + total(more), result))


def per_cent(share: Number) -> Number:
    """A weight or a probability in hundredths, without a sign: 73 for 0.731.

    It is a whole number, unless that would pass a small share off as none or a large one as all.
    """
    value = 100 * share.value
    misleads = value not in (0, 100) and not 0.5 <= abs(value) < 99.5 and abs(value) < 100
    return Notation(1 if misleads and 0.05 <= abs(value) < 99.95 else 0)(value)


def per_cents(shares: Sequence[Number]) -> list[Number]:
    """The shares of one whole, in hundredths.

    Where whole numbers would add up to 99 or 101, every share gets a decimal. Moving one of them
    up or down instead would print equal shares differently.
    """
    whole = [per_cent(share) for share in shares]
    return whole if total(whole) == 100 else [Notation(1)(it.value) for it in whole]


def sum_of(
    figures: Sequence[Number], result: Number | None = None, role: str | None = None
) -> Rich:
    """a + b + c = result. A lone number is not written twice, as if it were an equation."""
    result = _result(_sum, figures, result)
    if [figure.text for figure in figures] == [result.text]:
        return rich(result)
    return rich(_added(figures, role), equals(total(figures), result))


def _added(figures: Sequence[Number], role: str | None = None, room: int = MOST_ADDENDS) -> Rich:
    parts = (
        "⋯" if i is None else operand(figures[i], role) if i else rich(figures[i], role=role)
        for i in terms(len(figures), room)
    )
    return joined(" + ", parts)


def applied(
    name: Content, function: Callable[[float], Any], entry: Number, result: Number | None = None
) -> Rich:
    """name(a) = result"""
    result = _result(lambda value: float(function(value)), [entry], result)
    worked = Decimal(repr(float(function(float(entry.printed)))))
    return rich(name, "(", entry, ")", equals(worked, result))


def row_sum(weights: Sequence[Number]) -> Rich:
    """a + b + c = 1"""
    whole = Notation(short=True)(round(sum(figure.value for figure in weights), 12))
    return sum_of(weights, whole, "weight")


def difference(one: Number, other: Number, result: Number | None = None) -> Rich:
    """one − other = result"""
    result = _result(operator.sub, [one, other], result)
    return rich(one, f" {MINUS} ", operand(other), equals(one.printed - other.printed, result))


def mean_of(figures: Sequence[Number], result: Number | None = None) -> Rich:
    """(a + b + c) ÷ 3 = result"""
    length = len(figures)
    result = _result(lambda *values: sum(values) / length, figures, result)
    added = _added(figures, room=MOST_TERMS + 2)
    return rich("(", added, f") ÷ {length}", equals(total(figures) / length, result))


def root_mean_square(figures: Sequence[Number], result: Number, epsilon: float = 0) -> Rich:
    """√((a² + b²) ÷ 2) = result. `epsilon` is added under the root, and written if it tells."""
    length = len(figures)
    _result(lambda *it: math.sqrt(sum(v * v for v in it) / length + epsilon), figures, result)
    squares = (
        "⋯" if i is None else (operand(figures[i]), rich(2, level="super"))
        for i in terms(length, MOST_TERMS + 2)
    )
    mean, extra = dot(figures, figures) / length, Decimal(repr(epsilon))
    without = math.sqrt(max(result.value**2 - epsilon, 0))
    tells = result.value - without > result.half_unit
    written = f" + {extra:f}".replace(".", conventions().decimal_mark) * tells
    ending = equals((mean + extra * tells).sqrt(), result)
    return rich("√((", joined(" + ", squares), f") ÷ {length}{written})", ending)


def count(number: int) -> Rich:
    """A whole number in full, with its thousands marked off: 50,257."""
    mark = "," if conventions().decimal_mark == "." else "\N{NO-BREAK SPACE}"
    return rich(f"{number:,}".replace(",", mark))


def tally(factors: Sequence[Sequence[int]], result: int) -> Rich:
    """a × b + c = result, in whole numbers."""
    line = joined("  +  ", (joined(" × ", map(count, term)) for term in factors))
    if (exact := sum(map(math.prod, factors))) != result:
        raise WrongResult(f"{plain(line)} gives {exact}, and the line would end in {result}.")
    return rich(line, "  =  ", count(result))


def quotient(
    top: Number,
    bottom: Number,
    result: Number | None = None,
    factor: Number | None = None,
    role: str | None = None,
) -> Rich:
    """top ÷ bottom = result, or top × factor ÷ bottom = result"""
    operands = [top, bottom, factor] if factor else [top, bottom]
    result = _result(lambda a, b, c=1: a * c / b, operands, result)
    worked = top.printed * (factor.printed if factor else 1) / bottom.printed
    times = (" × ", factor) if factor else ""
    return rich(top, times, " ÷ ", operand(bottom), equals(worked, result, role))


def exponential(power: Number, result: Number | None = None) -> Rich:
    """e^power = result"""
    result = _result(math.exp, [power], result)
    return rich(
        rich("e", math=True), rich(power, level="super"), equals(power.printed.exp(), result)
    )


def square_root(square: int, result: Number | None = None) -> Rich:
    """√square = result"""
    result = _result(math.sqrt, [Notation(short=True)(square)], result)
    return rich(f"√{square} {sign_between(Decimal(square).sqrt(), result)} ", result)


def scaled_vector(
    weight: Number,
    value: Sequence[Number],
    piece: Sequence[Number],
    roles: tuple[str, str] = ("weight", "value"),
) -> Rich:
    """w × [a, b] = [wa, wb]"""
    for entry, product in zip(value, piece, strict=True):
        _result(operator.mul, [weight, entry], product)
    sign = _sign_of_all([weight.printed * entry.printed for entry in value], piece)
    return rich(rich(weight, role=roles[0]), " × ", vector(value, roles[1]), sign, vector(piece))


def vector_sum(
    vectors: Sequence[Sequence[Number]], result: Sequence[Number], role: str | None = None
) -> Rich:
    """[a, b] + [c, d] = [a + c, b + d]"""
    columns = list(zip(*vectors, strict=True))
    for column, entry in zip(columns, result, strict=True):
        _result(_sum, column, entry)
    sign = _sign_of_all([total(column) for column in columns], result)
    return rich(joined(" + ", map(vector, vectors)), sign, vector(result, role))


def _sign_of_all(worked: Sequence[Decimal], results: Sequence[Number]) -> str:
    return "  =  " if set(map(sign_between, worked, results)) == {"="} else "  ≈  "
