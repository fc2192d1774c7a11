"""A deck's picture, as a PNG of a third of the usual size."""

from io import BytesIO

import numpy as np
from PIL import Image

MOST_COLOURS = 30_000  # more means a photograph, for which a palette is slow to find and no good
LARGEST_ERROR = 0.65  # mean square, which is a PSNR of 50 dB


def poster(image: Image.Image) -> bytes:
    """With a palette, unless that would show. A drawing has few colours but along its edges."""
    if image.getcolors(MOST_COLOURS):
        indexed = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
        error = np.asarray(indexed.convert("RGB"), np.float32) - np.asarray(image)
        image = indexed if np.mean(error**2) < LARGEST_ERROR else image
    image.save(file := BytesIO(), "png")
    return file.getvalue()
