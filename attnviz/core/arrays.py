"""The one array type of the core."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def frozen(values: ArrayLike) -> Array:
    """A read-only copy, so that nothing downstream can change a result by accident."""
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array
