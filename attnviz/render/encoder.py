"""Turns a drawing into a segment of H.264 frames, painted and encoded only where they change.

A segment stops short of the strip at the foot of the frame, where the line of text goes. It only
says what lies under that text, and `text_layer.py` encodes the strip. So no words are in a segment.
"""

import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, Interpolation
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from attnviz.export.video import h264
from attnviz.export.video.h264 import BLOCK, MARGIN, Frame, blocks
from attnviz.film.beat import FRAME
from attnviz.film.canvas import Canvas, Pixels
from attnviz.film.choices import Quality
from attnviz.film.drawings import Drawing
from attnviz.film.pixel_marks import Colour, PixelMark, Rectangle, differences, in_pixels

Blocks = NDArray[np.bool_]  # for each block of the frame, whether it has changed
Ground: TypeAlias = Colour | bytes  # what lies under the text: one colour, or compressed pixels
MOST_SLICES = 30  # of a segment's frame; some hardware decoders take no more than 32 in all
NEAR = 3  # blocks; changes that are no farther apart are painted in one go
# In pixels at 1080p. The strip must start on a whole block, so it takes the one that has STRIP_TOP.
STRIP_TOP, TEXT_TOP = 936, 948


class Segment(NamedTuple):
    """The encoded frames of one drawing, as the cache keeps them."""

    frames: list[Frame]  # the slices above the strip
    grounds: dict[int, Ground]  # from the first frame, and from each one at which it changes


def strip_of(quality: Quality) -> Rectangle:
    """The rows at the foot of the frame that hold the line of text."""
    top = int(STRIP_TOP * quality.height / FRAME.height) // BLOCK * BLOCK
    return Rectangle(0, top, quality.width, quality.height)


def encode(drawing: Drawing, quality: Quality, background: Colour) -> Segment:
    """Paint and encode each frame of the drawing.

    The last change in each band is encoded afresh, and not as a difference from the frame before.
    x264 ignores small differences, which would leave a faint copy of whatever has faded out.
    """
    keyframe, strip = drawing.before is None, strip_of(quality)
    pictures = list(in_pixels(chain([drawing.before or []], drawing.pictures()), quality))
    changes = np.array([_blocks_in(differences(*pair), quality) for pair in pairwise(pictures)])
    rows = np.asarray(changes.any(axis=2))  # for each frame, the rows of blocks that change
    canvas = Canvas(quality, background, chroma_and_luma)
    bands = _bands(rows.max(axis=0), quality)
    lasts = [np.flatnonzero(rows[:, band.rows].any(axis=1)).max(initial=0) for band in bands]
    segment = Segment([], {})
    for number, (pixel_marks, changed) in enumerate(zip(pictures[1:], changes, strict=True)):
        frame = []
        for band, last in zip(bands, lasts, strict=True):
            if keyframe or rows[number, band.rows].any():
                areas = list(_areas(changed, band.rows, quality)) if band.begun else [band.area]
                canvas.paint(pixel_marks, areas)
                band.copy_from(canvas, areas)
                frame.append(band.encode(keyframe=keyframe, afresh=number == last))
            else:
                frame.append(band.unchanged)
        segment.frames.append(frame)
        if not number or rows[number, strip.top // BLOCK :].any():
            segment.grounds[number] = background
            if any(pixel_mark.reach.bottom > strip.top for pixel_mark in pixel_marks):
                canvas.paint(pixel_marks, [strip])
                segment.grounds[number] = _compressed(canvas.pixels[strip.top :])
        keyframe = False
    return segment


def changed_areas(
    before: list[PixelMark], after: list[PixelMark], quality: Quality
) -> list[Rectangle]:
    """A few rectangles that cover every difference between two frames."""
    changed = _blocks_in(differences(before, after), quality)
    return list(_areas(changed, slice(0, len(changed)), quality))


class CameraSegment:
    """Frames that Manim's camera took, encoded whole as they come."""

    def __init__(self, quality: Quality) -> None:
        self._top = strip_of(quality).top
        self._band = Band(slice(0, self._top // BLOCK), quality)
        self.segment = Segment([], {})

    def add(self, image: Image) -> None:
        pixels, (frames, grounds) = np.asarray(image), self.segment
        above = av.VideoFrame.from_ndarray(pixels[: self._band.area.bottom], "rgb24")
        self._band.picture = above.reformat(
            format="nv12",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.AREA,
            threads=1,
        )
        channels = chroma_and_luma(*pixels[self._top :].transpose(2, 0, 1) / np.float32(255))
        cr, cb, luma = np.rint(255 * np.array(channels)).astype(np.uint32)
        ground = _compressed(np.uint32(255 << 24) | cr << 16 | cb << 8 | luma)
        if not grounds or ground != grounds[max(grounds)]:
            grounds[len(frames)] = ground
        frames.append([self._band.encode(keyframe=not frames)])


class Band:
    """Some rows of blocks across the frame, encoded as a small video of their own.

    The band just above the strip also shows its encoder one row of the strip, with stripes where
    the text may be. That row is thrown away. It keeps x264 from predicting a block of the figure
    from pixels that the finished video has words on.
    """

    def __init__(self, rows: slice, quality: Quality) -> None:
        across, count = blocks(quality.width), rows.stop - rows.start
        touches_strip = rows.stop * BLOCK == strip_of(quality).top
        self.rows = slice(rows.start, rows.stop + touches_strip)
        top, bottom = rows.start * BLOCK, min(self.rows.stop * BLOCK, quality.height)
        self.area = Rectangle(0, top, quality.width, bottom)
        self.picture = av.VideoFrame(quality.width, bottom - top, "nv12")
        self.begun = 0  # frames
        text_top = min(int(TEXT_TOP * quality.height / FRAME.height), bottom - 1)
        self._stripes_from = (text_top if touches_strip else bottom) - top
        self._first = rows.start * across
        self.unchanged = h264.unchanged(self._first, count * across)
        self._codec = av.CodecContext.create("libx264", "w")
        h264.set_up(self._codec, quality.width, bottom - top, quality.fps, count * across)

    def copy_from(self, canvas: Canvas, areas: Iterable[Rectangle]) -> None:
        copy_areas(canvas, areas, self.picture, self.area.top)

    def encode(self, *, keyframe: bool, afresh: bool = False) -> bytes:
        """The picture as a slice. `afresh`, it does not depend on the frame before."""
        return h264.placed(self.packet(afresh=afresh), self._first, keyframe=keyframe)

    def packet(self, *, afresh: bool) -> bytes:
        stripes = planes_of(self.picture)[0][self._stripes_from :]
        stripes[:, 0::2], stripes[:, 1::2] = 0, 255
        self.picture.pts = self.begun
        self.picture.pict_type = PictureType.I if afresh else PictureType.NONE
        self.begun += 1
        (packet,) = self._codec.encode(self.picture)
        return bytes(packet)


def planes_of(picture: av.VideoFrame) -> list[NDArray[Any]]:
    """An NV12 picture as two arrays: its luma, and a pair of chroma bytes for every four pixels."""
    return [
        np.asarray(plane).view(kind).reshape(plane.height, -1)
        for plane, kind in zip(picture.planes, ("u1", "<u2"), strict=True)
    ]


def copy_areas(
    canvas: Canvas, areas: Iterable[Rectangle], picture: av.VideoFrame, from_row: int = 0
) -> None:
    """Copy these areas into the picture, from a canvas that is painted in `chroma_and_luma`."""
    luma, chroma = planes_of(picture)
    for area in areas:
        left, top, right, bottom = area
        first, last = top - from_row, bottom - from_row
        # A plane keeps as many of a pixel's lowest bytes as it has room for.
        luma[first:last, left:right] = canvas.pixels[top:bottom, left:right]
        chroma[first // 2 : last // 2, left // 2 : right // 2] = canvas.halved(area) >> 8


def chroma_and_luma(red: Any, green: Any, blue: Any) -> Colour:
    """BT.709's Cr, Cb and Y. They blend as red, green and blue do, so Cairo can paint in them."""
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return (
        (128 + 224 * (red - luma) / 1.5748) / 255,
        (128 + 224 * (blue - luma) / 1.8556) / 255,
        (16 + 219 * luma) / 255,
    )


def _blocks_in(areas: Iterable[Rectangle], quality: Quality) -> Blocks:
    changed = np.zeros((blocks(quality.height), blocks(quality.width)), dtype=bool)
    for left, top, right, bottom in areas:
        changed[top // BLOCK : -(-bottom // BLOCK), left // BLOCK : -(-right // BLOCK)] = True
    return changed


def _compressed(pixels: Pixels) -> bytes:
    return zlib.compress(pixels.tobytes(), 1)


def _bands(moving: Blocks, quality: Quality) -> list[Band]:
    """The frame above the strip, cut where its rows start or stop being near any that move."""
    reach = max(MARGIN, len(moving) // MOST_SLICES)
    near = np.convolve(moving, np.ones(2 * reach + 1), "same") > 0
    near = near[: strip_of(quality).top // BLOCK]
    edges = [0, *(np.flatnonzero(np.diff(near)) + 1).tolist(), len(near)]
    return [Band(slice(*rows), quality) for rows in pairwise(edges)]


def _areas(changed: Blocks, rows: slice, quality: Quality) -> Iterator[Rectangle]:
    """A few rectangles that cover the changed blocks of these rows."""
    for top, bottom in _runs(changed[rows].any(axis=1), rows.start):
        for left, right in _runs(changed[top:bottom].any(axis=0), 0):
            for first, last in _runs(changed[top:bottom, left:right].any(axis=1), top):
                edges = min(right * BLOCK, quality.width), min(last * BLOCK, quality.height)
                yield Rectangle(left * BLOCK, first * BLOCK, *edges)


def _runs(flags: ArrayLike, offset: int) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in (np.flatnonzero(flags) + offset).tolist():
        if runs and place - runs[-1][1] < NEAR:
            runs[-1][1] = place + 1
        else:
            runs.append([place, place + 1])
    return runs
