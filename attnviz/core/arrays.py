"""The one array type of the core."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def frozen(values: ArrayLike) -> Array:
    """Make a read-only copy, so that later code cannot change a result by accident."""
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array


def untracked(values: Any) -> Array:
    """Make a read-only array from anything, even a tensor that is on a GPU or has a gradient.

    A batch that holds a single matrix becomes that matrix.
    """
    array = frozen(values.tolist() if hasattr(values, "requires_grad") else _real(values))
    return array.reshape(array.shape[-2:]) if set(array.shape[:-2]) == {1} else array


def _real(values: ArrayLike) -> ArrayLike:
    """Refuse complex numbers, whose imaginary parts numpy would drop with only a warning."""
    if np.iscomplexobj(values):
        raise TypeError("complex numbers have no softmax.")
    return values
