"""Saves a deck's picture as a PNG with a palette, which is a third of the usual size."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MOST_COLOURS = 30_000  # more means a photograph, for which a palette is slow to find and no good
LARGEST_ERROR = 0.65  # mean square, which is a PSNR of 50 dB


def poster(image: Image.Image) -> bytes:
    """Encode a picture as a small PNG.

    With a palette, unless that would show. A drawing has few colours but along its edges.
    """
    if found := image.getcolors(MOST_COLOURS):
        counts, colours = (np.array(each) for each in zip(*sorted(found)[::-1], strict=True))
        palette, nearest, errors = _palette(colours, counts)
        if np.average(errors, weights=counts) / 3 < LARGEST_ERROR:
            places = np.zeros(1 << 24, np.uint8)
            places[colours @ [1, 1 << 8, 1 << 16]] = nearest
            pixels = np.asarray(image.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
            image = Image.fromarray(places[pixels])
            image.putpalette(palette.astype(np.uint8).tobytes())
    image.save(file := BytesIO(), "png")
    return file.getvalue()


def _palette(
    colours: NDArray[np.int_], counts: NDArray[np.int_]
) -> tuple[NDArray[np.int_], NDArray[np.int_], NDArray[np.int_]]:
    """Up to 256 of the colours, and for each colour the nearest of those and its squared distance.

    The next one to be chosen is always the one whose pixels are furthest off in all.
    """
    chosen: list[int] = []
    nearest, channels = np.zeros(len(colours), int), colours.T.copy()
    errors = np.full(len(colours), 3 * 256**2)
    while len(chosen) < 256 and errors.any():
        chosen.append(worst := int(np.argmax(errors * counts)))
        distances = np.square(channels - channels[:, worst, None]).sum(axis=0)
        nearest[distances < errors] = len(chosen) - 1
        errors = np.minimum(errors, distances)
    return colours[chosen], nearest, errors
