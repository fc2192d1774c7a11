"""Chooses the few colours of a GIF, or of a small PNG."""

import numpy as np
from numpy.typing import NDArray


def choose_palette(
    colours: NDArray[np.int_], counts: NDArray[np.int_], most: int = 256
) -> tuple[NDArray[np.int_], NDArray[np.int_], NDArray[np.int_]]:
    """Up to `most` of the colours, and for each colour the nearest one and its squared distance.

    The next one to be chosen is always the one whose pixels are furthest off in all.
    """
    chosen: list[int] = []
    nearest, channels = np.zeros(len(colours), int), colours.T.copy()
    errors = np.full(len(colours), 3 * 256**2)
    while len(chosen) < most and errors.any():
        chosen.append(worst := int(np.argmax(errors * counts)))
        distances = np.square(channels - channels[:, worst, None]).sum(axis=0)
        nearest[distances < errors] = len(chosen) - 1
        errors = np.minimum(errors, distances)
    return colours[chosen], nearest, errors
