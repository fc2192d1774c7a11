"""How numbers are printed, and whether a line of printed numbers checks on paper."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np
from numpy.typing import ArrayLike

MINUS = "−"
_PAPER = Context(prec=400, rounding=ROUND_HALF_UP)  # enough digits for any float


@dataclass(frozen=True)
class Figure:
    """A number as it is printed, with the value that it stands for."""

    value: float
    text: str

    @property
    def printed(self) -> Decimal:
        return Decimal(self.text.replace(MINUS, "-").replace("∞", "Infinity"))


@dataclass(frozen=True)
class Notation:
    """One way to print the numbers of a table or a line."""

    decimals: int = 2
    short: bool = False  # drop trailing zeros, so that 1.00 is 1
    tiny: bool = False  # the numbers are too small for `decimals`: use powers of ten

    @classmethod
    def of(cls, values: ArrayLike, decimals: int = 2, *, short: bool = False) -> "Notation":
        sizes = np.abs(np.asarray(values, dtype=float))
        largest = sizes[np.isfinite(sizes)].max(initial=0)
        return cls(decimals, short, tiny=bool(0 < largest < 5 * 10.0**-decimals))

    def __call__(self, value: float) -> Figure:
        value = float(value)
        return Figure(value, self._text(value).replace("-", MINUS))

    def _text(self, value: float) -> str:
        if math.isinf(value):
            return "-∞" if value < 0 else "∞"
        exact = Decimal(repr(value))
        if value and (self.tiny or abs(value) >= 99_999.5):
            rounded = Context(prec=max(2, self.decimals), rounding=ROUND_HALF_UP).plus(exact)
            return f"{rounded:.{max(1, self.decimals - 1)}e}".replace("+", "")
        # From 100 up, each further digit before the point costs a decimal.
        decimals = 0 if self.tiny else max(0, self.decimals - max(0, exact.adjusted() - 1))
        rounded = _PAPER.quantize(exact, Decimal(1).scaleb(-decimals))
        if self.short and rounded == exact:
            rounded = rounded.normalize()
        return f"{rounded:zf}"


def sign_between(worked: Decimal, result: Figure) -> str:
    """“=” if what the printed operands give rounds to the printed result, and “≈” if not."""
    printed = result.printed
    # A short figure such as 1 claims to be exact, not merely right to the nearest unit.
    exact = "." not in result.text and abs(printed) < 1000
    return "=" if (worked if exact else _PAPER.quantize(worked, printed)) == printed else "≈"


def total(figures: Iterable[Figure]) -> Decimal:
    return sum((figure.printed for figure in figures), Decimal(0))


def dot(left: Iterable[Figure], right: Iterable[Figure]) -> Decimal:
    return sum((a.printed * b.printed for a, b in zip(left, right, strict=True)), Decimal(0))
