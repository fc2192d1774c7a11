"""Arithmetic that knows how far honest rounding on paper can move each result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array

DECIMALS = np.arange(1, 7)  # that a student may be told to keep
HALF_UNIT = 0.5 * 10.0**-DECIMALS
HOPELESS = 50.0  # errors are capped here, so that they stay finite


def _tidy(values: ArrayLike, size: ArrayLike) -> Array:
    """Remove the floating-point noise of terms of this size, so that 1.2 − 1 is printed as 0.2."""
    value = np.asarray(values, dtype=float)
    return np.where(np.abs(value.round(9) - value) <= 1e-14 * np.abs(size), value.round(9), value)


@dataclass(frozen=True)
class Worked:
    """Exact numbers, and a bound on their error if every product, quotient and function is rounded.

    The bound holds as well for a student who rounds only some of them.
    """

    value: Array
    error: Array  # [*value.shape, DECIMALS]

    @classmethod
    def exact(cls, values: ArrayLike) -> "Worked":
        value = np.asarray(values, dtype=float)
        return cls(value, np.zeros((*value.shape, len(DECIMALS))))

    @classmethod
    def rounded(cls, values: ArrayLike, error: ArrayLike = 0.0) -> "Worked":
        """Give a result as it is written down, which rounds it unless it is exact and short."""
        value = _tidy(values, values)
        digits = value[..., None] * 10.0**DECIMALS
        is_exact = np.equal(error, 0) & (np.abs(digits - digits.round()) < 1e-6)
        return cls(value, np.minimum(np.add(error, HALF_UNIT * ~is_exact), HOPELESS))

    @classmethod
    def stack(cls, rows: Sequence["Worked"]) -> "Worked":
        return cls(np.stack([row.value for row in rows]), np.stack([row.error for row in rows]))

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator["Worked"]:
        return map(Worked, self.value, self.error)

    def __getitem__(self, index: int | slice | tuple[slice, None]) -> "Worked":
        return Worked(self.value[index], self.error[index])

    @property
    def _size(self) -> Array:
        return np.abs(self.value)[..., None]

    def __neg__(self) -> "Worked":
        return Worked(-self.value, self.error)

    def __add__(self, other: "Worked") -> "Worked":
        value = _tidy(self.value + other.value, np.abs(self.value) + np.abs(other.value))
        return Worked(value, self.error + other.error)

    def __mul__(self, other: "Worked") -> "Worked":
        error = self._size * other.error + other._size * self.error + self.error * other.error
        return Worked.rounded(self.value * other.value, error)

    def __truediv__(self, other: "Worked") -> "Worked":
        quotient = self.value / other.value
        smallest = np.maximum(other._size - other.error, 1e-12)
        error = (self.error + np.abs(quotient)[..., None] * other.error) / smallest
        return Worked.rounded(quotient, error)

    def __matmul__(self, matrix: "Worked") -> "Worked":
        """A row times a matrix."""
        return (self[:, None] * matrix).sum()

    def transposed(self) -> "Worked":
        return Worked(self.value.T, self.error.swapaxes(0, 1))

    def sum(self) -> "Worked":
        """Add up along the first axis."""
        value = _tidy(self.value.sum(axis=0), np.abs(self.value).sum(axis=0))
        return Worked(value, self.error.sum(axis=0))

    def loosened(self, error: ArrayLike) -> "Worked":
        return Worked(self.value, np.add(self.error, error))

    def through(self, function: Callable[[Array], Array]) -> "Worked":
        """Apply a function. It must be nowhere steeper than 1, or the bound would not hold."""
        return Worked.rounded(function(self.value), self.error)

    def sqrt(self) -> "Worked":
        value = self.value[..., None]
        error = np.sqrt(value) - np.sqrt(np.maximum(value - self.error, 0))
        return Worked.rounded(np.sqrt(self.value), error)

    def exp(self) -> "Worked":
        """Raise e to each entry, allowing for a student who first subtracts the largest."""
        powers = np.exp(self.value)
        rounding = HALF_UNIT * max(1, powers.max())
        return Worked(powers, powers[..., None] * np.expm1(self.error) + rounding)
