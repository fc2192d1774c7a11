"""Saves a deck's picture as a PNG with a palette, which is a third of the usual size."""

from io import BytesIO

import numpy as np
from PIL import Image

from attnviz.export.palette import choose_palette

MOST_COLOURS = 30_000  # more means a photograph, for which a palette is slow to find and no good
LARGEST_ERROR = 0.65  # mean square, which is a PSNR of 50 dB


def poster(image: Image.Image) -> bytes:
    """Encode a picture as a small PNG.

    With a palette, unless that would show. A drawing has few colours but along its edges.
    """
    if found := image.getcolors(MOST_COLOURS):
        counts, colours = (np.array(each) for each in zip(*sorted(found)[::-1], strict=True))
        palette, nearest, errors = choose_palette(colours, counts)
        if np.average(errors, weights=counts) / 3 < LARGEST_ERROR:
            places = np.zeros(1 << 24, np.uint8)
            places[colours @ [1, 1 << 8, 1 << 16]] = nearest
            pixels = np.asarray(image.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
            image = Image.fromarray(places[pixels])
            image.putpalette(palette.astype(np.uint8).tobytes())
    image.save(file := BytesIO(), "png")
    return file.getvalue()
