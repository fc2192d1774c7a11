"""How numbers are printed, and whether a line of printed numbers checks on paper."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.notation.conventions import conventions

MINUS = "−"
_PAPER = Context(prec=400, rounding=ROUND_HALF_UP)  # enough digits for any float


class Address(NamedTuple):
    """Where a number is in the matrix that the core computed."""

    matrix: str
    row: int
    column: int


@dataclass(frozen=True)
class Number:
    """A number as it is printed, with the value that it stands for."""

    value: float
    text: str
    address: Address | None = field(default=None, compare=False)

    @property
    def printed(self) -> Decimal:
        return Decimal(self.text.replace(MINUS, "-").replace(",", ".").replace("∞", "Infinity"))

    @property
    def decimals(self) -> int:
        """How many characters follow the decimal mark."""
        return len(self.text.replace(",", ".").partition(".")[2])

    @property
    def half_unit(self) -> Decimal:
        """How far rounding to its last digit can have moved it."""
        exponent = self.printed.as_tuple().exponent
        return Decimal(5).scaleb(exponent - 1) if isinstance(exponent, int) else Decimal(0)

    @property
    def is_rounded_value(self) -> bool:
        """Whether the text is the value, rounded."""
        printed = self.printed
        if not (math.isfinite(self.value) and printed.is_finite()):
            return float(printed) == self.value
        signed_zero = printed == 0 and self.text.startswith(MINUS)
        return abs(Decimal(repr(self.value)) - printed) <= self.half_unit and not signed_zero


@dataclass(frozen=True)
class Notation:
    """A way to print numbers.

    Call it with a value to get that value as it is printed. If `decimals` is from two to four and
    the lesson sets its own, the lesson's are used.
    """

    decimals: int = 2
    short: bool = False  # drop trailing zeros, so that 1.00 is 1
    tiny: bool = False  # the numbers are too small for `decimals`: use powers of ten

    @classmethod
    def of(cls, values: ArrayLike, decimals: int = 2, *, short: bool = False) -> "Notation":
        sizes = np.abs(np.asarray(values, dtype=float))
        largest = sizes[np.isfinite(sizes)].max(initial=0)
        return cls(decimals, short, tiny=bool(0 < largest < 5 * 10.0 ** -max(2, _places(decimals))))

    def __call__(self, value: float, address: Address | None = None) -> Number:
        value = float(value)
        text = self._text(value, _places(self.decimals)).replace(".", conventions().decimal_mark)
        return Number(value, text.replace("-", MINUS), address)

    def _text(self, value: float, places: int) -> str:
        if math.isinf(value):
            return "-∞" if value < 0 else "∞"
        exact = Decimal(repr(value))
        if value and (self.tiny or abs(value) >= 99_999.5):
            rounded = Context(prec=max(2, places), rounding=ROUND_HALF_UP).plus(exact)
            return f"{rounded:.{max(1, places - 1)}e}".replace("+", "")
        # From 100 up, each further digit before the point costs a decimal.
        decimals = 0 if self.tiny else max(0, places - max(0, exact.adjusted() - 1))
        rounded = _PAPER.quantize(exact, Decimal(1).scaleb(-decimals))
        if self.short and rounded == exact:
            rounded = rounded.normalize()
        return f"{rounded:zf}"


def _places(decimals: int) -> int:
    return (2 <= decimals <= 4 and conventions().decimals) or decimals


def sign_between(worked: Decimal, result: Number) -> str:
    """Choose “=” if the printed operands give the printed result on paper, and “≈” if not."""
    printed = result.printed
    # A short number such as 1 claims to be exact, not merely right to the nearest unit.
    exact = not result.decimals and abs(printed) < 1000
    return "=" if (worked if exact else _PAPER.quantize(worked, printed)) == printed else "≈"


def total(numbers: Iterable[Number]) -> Decimal:
    return sum((number.printed for number in numbers), Decimal(0))


def dot(left: Iterable[Number], right: Iterable[Number]) -> Decimal:
    return sum((a.printed * b.printed for a, b in zip(left, right, strict=True)), Decimal(0))
