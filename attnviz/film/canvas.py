"""Paints marks with Cairo as Manim's camera would, but only in the rectangles asked for."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import cairo
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from attnviz.film.choices import Quality
from attnviz.film.images import Ink, paint_image
from attnviz.film.marks import Picture
from attnviz.film.pixel_marks import CLEAR, SUBPIXELS, Colour, PixelMark, Rectangle, in_pixels

# By the values of Manim's LineJointType and CapStyleType.
_JOINTS = (cairo.LineJoin.MITER, cairo.LineJoin.ROUND, cairo.LineJoin.BEVEL, cairo.LineJoin.MITER)
_CAPS = (cairo.LineCap.BUTT, cairo.LineCap.ROUND, cairo.LineCap.BUTT, cairo.LineCap.SQUARE)
LARGEST_STENCIL = 250_000  # pixels

Pixels = NDArray[np.uint32]  # each is opacity, red, green and blue, from its highest byte


class Canvas:
    """The pixels of one frame.

    `ink` turns red, green and blue into what the three channels hold, so that video can be painted
    straight in its own colours.
    """

    def __init__(self, quality: Quality, background: Colour, ink: Ink = lambda *rgb: rgb) -> None:
        self.pixels, self._pen = _surface(quality.width, quality.height)
        self._half, self._halver = _surface(quality.width // 2, quality.height // 2)
        self._halver.scale(0.5, 0.5)
        self._halver.set_operator(cairo.Operator.SOURCE)
        self._halver.set_source_surface(self._pen.get_target())
        self._halver.get_source().set_filter(cairo.Filter.BILINEAR)
        self._ink = ink
        self._background = background

    def paint(self, pixel_marks: Sequence[PixelMark], areas: Iterable[Rectangle]) -> None:
        """Paint each area afresh, from the background up."""
        for area in areas:
            self.fill(area, self._background)
            self.paint_over(pixel_marks, area)

    def fill(self, area: Rectangle, colour: Colour) -> None:
        self._clip(area)
        self._pen.set_operator(cairo.Operator.SOURCE)
        self._pen.set_source_rgba(*self._ink(*colour[:3]), *colour[3:])
        self._pen.paint()
        self._pen.set_operator(cairo.Operator.OVER)

    def paint_over(self, pixel_marks: Sequence[PixelMark], area: Rectangle) -> None:
        """Paint an area on top of what it holds already."""
        self._clip(area)
        left, top, right, bottom = area
        for pixel_mark in pixel_marks:
            reach = pixel_mark.reach
            if reach[1] < bottom and top < reach[3] and reach[0] < right and left < reach[2]:
                self._paint_mark(pixel_mark)

    def _clip(self, area: Rectangle) -> None:
        self._pen.reset_clip()
        self._pen.rectangle(area.left, area.top, area.right - area.left, area.bottom - area.top)
        self._pen.clip()

    def halved(self, area: Rectangle) -> Pixels:
        """The mean of each square of four pixels, in an area whose edges are even."""
        left, top, right, bottom = area
        self._halver.rectangle(left, top, right - left, bottom - top)
        self._halver.fill()
        return self._half[top // 2 : bottom // 2, left // 2 : right // 2]

    def _paint_mark(self, pixel_mark: PixelMark) -> None:
        pen = self._pen
        self._set_colour(pixel_mark.fill)
        if pixel_mark.is_text and not pixel_mark.width:
            (x, across), (y, down) = (
                divmod(pixel_mark.x, SUBPIXELS),
                divmod(pixel_mark.y, SUBPIXELS),
            )
            if stencil := _stencil(pixel_mark.shape, across, down):
                pen.mask_surface(stencil, x, y)
                return
        pen.translate(pixel_mark.x / SUBPIXELS, pixel_mark.y / SUBPIXELS)
        pen.append_path(_outline(pixel_mark.shape)[0])
        pen.identity_matrix()
        if pixel_mark.image:
            paint_image(pen, pixel_mark.image, pixel_mark.fill[3], self._ink)
        elif pixel_mark.fill[3] > 0:
            pen.fill_preserve()
        if pixel_mark.width:
            self._set_colour(pixel_mark.stroke)
            pen.set_line_width(pixel_mark.width)
            pen.set_line_join(_JOINTS[pixel_mark.joint])
            pen.set_line_cap(_CAPS[pixel_mark.cap])
            pen.stroke()
        pen.new_path()

    def _set_colour(self, colour: Colour) -> None:
        red, green, blue, opacity = colour
        first, second, third = self._ink(red, green, blue)
        self._pen.set_source_rgba(first, second, third, opacity)


def image_of(picture: Picture, quality: Quality, background: Colour) -> Image.Image:
    """Paint a whole picture. On a CLEAR background, the image has an alpha channel."""
    canvas, size = Canvas(quality, background), (quality.width, quality.height)
    canvas.paint(next(in_pixels([picture], quality)), [Rectangle(0, 0, *size)])
    mode, order = ("RGBA", "BGRa") if background == CLEAR else ("RGB", "BGRX")
    return Image.frombytes(mode, size, canvas.pixels.astype("<u4", copy=False).data, "raw", order)


def _surface(width: int, height: int) -> tuple[Pixels, "cairo.Context[cairo.ImageSurface]"]:
    pixels = np.empty((height, width), np.uint32)
    surface = cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height)
    return pixels, cairo.Context(surface)


@lru_cache(maxsize=512)
def _stencil(shape: bytes, across: int, down: int) -> cairo.ImageSurface | None:
    """A text's shape as a mask, or None if it is too large to keep.

    Text is slow to fill, and most of it only fades or lies under something that moves.
    """
    path, (left, top, right, bottom) = _outline(shape)
    width, height = right - left + 2, bottom - top + 2
    if width * height > LARGEST_STENCIL:
        return None
    stencil = cairo.ImageSurface(cairo.FORMAT_A8, width, height)
    stencil.set_device_offset(-left, -top)
    pen = cairo.Context(stencil)
    pen.translate(across / SUBPIXELS, down / SUBPIXELS)
    pen.append_path(path)
    pen.fill()
    return stencil


@lru_cache(maxsize=1024)
def _outline(shape: bytes) -> tuple[cairo.Path, Rectangle]:
    points = np.frombuffer(shape, np.int32).reshape(2, -1) / SUBPIXELS
    pen = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    start = end = None
    for x0, y0, x1, y1, x2, y2, x3, y3 in (
        points.T[: points.shape[1] // 4 * 4].reshape(-1, 8).tolist()
    ):
        if (x0, y0) != end:
            if start and start == end:
                pen.close_path()
            pen.move_to(*(start := (x0, y0)))
        # Manim has only curves, and Cairo is much quicker with what it knows to be straight.
        if x0 == x1 == x2 == x3 or y0 == y1 == y2 == y3:
            pen.line_to(x3, y3)
        else:
            pen.curve_to(x1, y1, x2, y2, x3, y3)
        end = (x3, y3)
    if start == end:
        pen.close_path()
    left, top, right, bottom = (int(edge // 1) for edge in pen.path_extents())
    return pen.copy_path(), Rectangle(left, top, right, bottom)
