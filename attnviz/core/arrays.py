"""The one array type of the core."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def frozen(values: ArrayLike) -> Array:
    """A read-only copy, so that nothing downstream can change a result by accident."""
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array


def untracked(values: Any) -> Array:
    """The same, even of a tensor on a GPU or with a gradient. A batch of one is its table."""
    array = frozen(values.tolist() if hasattr(values, "requires_grad") else _real(values))
    return array.reshape(array.shape[-2:]) if set(array.shape[:-2]) == {1} else array


def _real(values: ArrayLike) -> ArrayLike:
    """numpy would drop an imaginary part, and only warn."""
    if np.iscomplexobj(values):
        raise TypeError("complex numbers have no softmax.")
    return values
