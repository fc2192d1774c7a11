"""Paints the PNG of a mark that has one."""

from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

import cairo
import numpy as np
from PIL import Image

from attnviz.film.pixel_marks import Colour

Ink = Callable[[float, float, float], Colour]  # what the three channels hold for red, green, blue


def paint_image(
    pen: "cairo.Context[cairo.ImageSurface]", png: bytes, opacity: float, ink: Ink
) -> None:
    """Paint the image over the pen's path, which is a rectangle, in whole pixels."""
    left, top, right, bottom = map(round, pen.path_extents())
    pen.new_path()
    if left < right and top < bottom:
        pen.set_source_surface(_surface(png, (right - left, bottom - top), ink), left, top)
        pen.paint_with_alpha(opacity)


@lru_cache(maxsize=4)
def _surface(png: bytes, size: tuple[int, int], ink: Ink) -> cairo.ImageSurface:
    image = Image.open(BytesIO(png)).convert("RGBA").resize(size, Image.Resampling.LANCZOS)
    red, green, blue, opacity = np.asarray(image, np.float32).transpose(2, 0, 1) / 255
    channels = [opacity, *(opacity * channel for channel in ink(red, green, blue))]
    pixels = np.zeros(size[::-1], np.uint32)
    for channel in channels:
        pixels = pixels << 8 | np.rint(255 * channel.clip(0, 1)).astype(np.uint32)
    return cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, *size)
