"""Paints motion that was kept as shapes, since a GIF or a WebP needs exact pixels."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, tee

import av

from attnviz.export.video.clips import PixelFormat
from attnviz.film.beat import FRAME, Area
from attnviz.film.canvas import Canvas
from attnviz.film.choices import Quality
from attnviz.film.extent import around, extent, pixels_of
from attnviz.film.marks import Picture
from attnviz.film.pixel_marks import PixelMark, Rectangle, in_pixels
from attnviz.film.timeline import FrameRun
from attnviz.render.draw_queue import load_shapes
from attnviz.render.encoder import changed_areas, chroma_and_luma, copy_areas, planes_of
from attnviz.render.job import View
from attnviz.store.run_cache import RunCache


class ExactFrames:
    """A stretch of video that can be painted any number of times, holding one frame at a time."""

    def __init__(
        self, frame_runs: Sequence[FrameRun], run_cache: RunCache, quality: Quality
    ) -> None:
        self._frame_runs, self._run_cache, self.quality = frame_runs, run_cache, quality

    def __len__(self) -> int:
        return sum(frame_run.frames for frame_run in self._frame_runs)

    def extent(self) -> Area | None:
        """The area around all that is ever seen, or None if nothing is."""
        pictures = pairwise(chain([Picture()], (view.picture for view in self._views())))
        return around(extent(set(picture).difference(last)) for last, picture in pictures)

    def play(self, area: Area, pixels: PixelFormat) -> Iterator[av.VideoFrame]:
        """This area of each frame. While nothing changes, it gives the very same object."""
        quality, crop = self.quality, pixels_of(area, self.quality)
        whole = av.VideoFrame(quality.width, quality.height, "nv12")
        inks = [chroma_and_luma] if pixels == "nv12" else []  # which spares converting each frame
        background, shown = None, list[PixelMark]()
        for view, pixel_marks in self._in_pixels():
            if view.background != background:
                canvas = Canvas(quality, background := view.background, *inks)
                areas = [pixels_of(FRAME, quality)]
            else:
                areas = changed_areas(shown, pixel_marks, quality)
            if areas:
                canvas.paint(shown := pixel_marks, areas)
                if pixels == "nv12":
                    copy_areas(canvas, areas, whole)
                frame = _part_of_nv12(whole, crop) if pixels == "nv12" else _part_of(canvas, crop)
            yield frame

    def _in_pixels(self) -> Iterator[tuple[View, list[PixelMark]]]:
        views, same = tee(self._views())
        return zip(views, in_pixels((view.picture for view in same), self.quality), strict=True)

    def _views(self) -> Iterator[View]:
        view = View([], ())
        for frames, key in self._frame_runs:
            if key is None:
                yield from [view] * frames
                continue
            task = load_shapes(key, self._run_cache)
            for picture in task.drawing.pictures():
                yield (view := View(picture, task.background))


def _part_of(canvas: Canvas, crop: Rectangle) -> av.VideoFrame:
    pixels = canvas.pixels[crop.top : crop.bottom, crop.left : crop.right].astype("<u4")
    return av.VideoFrame.from_ndarray(pixels.view("u1").reshape(*pixels.shape, 4), "bgra")


def _part_of_nv12(whole: av.VideoFrame, crop: Rectangle) -> av.VideoFrame:
    part = av.VideoFrame(crop.right - crop.left, crop.bottom - crop.top, "nv12")
    for source, target, step in zip(planes_of(whole), planes_of(part), (1, 2), strict=True):
        left, top, right, bottom = (edge // step for edge in crop)
        target[:, : right - left] = source[top:bottom, left:right]
    return part
