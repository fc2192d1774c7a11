"""A drawing becomes a segment: H.264 frames, painted and encoded only where they change."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from attnviz.export import h264
from attnviz.export.h264 import BLOCK, MARGIN, Frame, blocks
from attnviz.film.canvas import Canvas
from attnviz.film.choices import Quality
from attnviz.film.drawings import Drawing
from attnviz.film.stamps import Colour, Rectangle, Stamp, differences, stamped

Blocks = NDArray[np.bool_]  # for each block of the frame, whether it has changed
MOST_SLICES = 32  # in a frame; some hardware decoders take no more
NEAR = 3  # blocks; changes that are no farther apart are painted in one go


def encode(drawing: Drawing, quality: Quality, background: Colour) -> list[Frame]:
    keyframe = drawing.before is None
    pictures = list(stamped(chain([drawing.before or []], drawing.pictures()), quality))
    changes = [_blocks_in(differences(*pair), quality) for pair in pairwise(pictures)]
    canvas = Canvas(quality, background, chroma_and_luma)
    bands = _bands(np.any([changed.any(axis=1) for changed in changes], axis=0), quality)
    frames = []
    for stamps, changed in zip(pictures[1:], changes, strict=True):
        frame = []
        for band in bands:
            if keyframe or changed[band.rows].any():
                areas = list(_areas(changed, band.rows, quality)) if band.begun else [band.area]
                canvas.paint(stamps, areas)
                band.take(canvas, areas)
                frame.append(band.encode(keyframe=keyframe))
            else:
                frame.append(band.unchanged)
        frames.append(frame)
        keyframe = False
    return frames


def changed_areas(before: list[Stamp], after: list[Stamp], quality: Quality) -> list[Rectangle]:
    changed = _blocks_in(differences(before, after), quality)
    return list(_areas(changed, slice(0, len(changed)), quality))


class Footage:
    """Frames that Manim's camera took, encoded whole as they come."""

    def __init__(self, quality: Quality) -> None:
        self._band = _Band(slice(0, blocks(quality.height)), quality)
        self.frames: list[Frame] = []

    def add(self, image: Image) -> None:
        self._band.picture = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(
            format="nv12",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.AREA,
            threads=1,
        )
        self.frames.append([self._band.encode(keyframe=not self.frames)])


class _Band:
    """Some rows of blocks, with an encoder of their own from the time that they first change."""

    def __init__(self, rows: slice, quality: Quality) -> None:
        top, bottom = rows.start * BLOCK, min(rows.stop * BLOCK, quality.height)
        self.rows, self.area = rows, Rectangle(0, top, quality.width, bottom)
        self.picture = av.VideoFrame(quality.width, bottom - top, "nv12")
        self.begun = 0  # frames
        across = blocks(quality.width)
        self._first = rows.start * across
        self.unchanged = h264.unchanged(self._first, (rows.stop - rows.start) * across)
        self._codec = av.CodecContext.create("libx264", "w")
        h264.set_up(self._codec, quality.width, bottom - top, quality.fps)

    def take(self, canvas: Canvas, areas: Iterable[Rectangle]) -> None:
        copy_areas(canvas, areas, self.picture, self.area.top)

    def encode(self, *, keyframe: bool) -> bytes:
        self.picture.pts = self.begun
        self.begun += 1
        (packet,) = self._codec.encode(self.picture)
        return h264.placed(bytes(packet), self._first, keyframe=keyframe)


def planes_of(picture: av.VideoFrame) -> list[NDArray[Any]]:
    """Of NV12: the luma, and a pair of chroma bytes for each square of four pixels."""
    return [
        np.asarray(plane).view(kind).reshape(plane.height, -1)
        for plane, kind in zip(picture.planes, ("u1", "<u2"), strict=True)
    ]


def copy_areas(
    canvas: Canvas, areas: Iterable[Rectangle], picture: av.VideoFrame, from_row: int = 0
) -> None:
    """From a canvas that is painted in `chroma_and_luma`."""
    luma, chroma = planes_of(picture)
    for area in areas:
        left, top, right, bottom = area
        first, last = top - from_row, bottom - from_row
        # A plane keeps as many of a pixel's lowest bytes as it has room for.
        luma[first:last, left:right] = canvas.pixels[top:bottom, left:right]
        chroma[first // 2 : last // 2, left // 2 : right // 2] = canvas.halved(area) >> 8


def chroma_and_luma(red: float, green: float, blue: float) -> Colour:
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


def _bands(moving: Blocks, quality: Quality) -> list[_Band]:
    """The frame, cut where its rows start or stop being near any that move."""
    reach = max(MARGIN, len(moving) // MOST_SLICES)
    near = np.convolve(moving, np.ones(2 * reach + 1), "same") > 0
    edges = [0, *(np.flatnonzero(np.diff(near)) + 1).tolist(), len(near)]
    return [_Band(slice(*rows), quality) for rows in pairwise(edges)]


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
