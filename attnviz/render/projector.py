"""Shots whose drawings were kept as marks, painted one frame after another."""

from collections.abc import Iterator, Sequence
from itertools import islice, tee

import av

from attnviz.export.animation import PixelFormat
from attnviz.film.beat import FRAME, Area
from attnviz.film.canvas import Canvas
from attnviz.film.choices import Quality
from attnviz.film.extent import around, extent, pixels_of
from attnviz.film.marks import Picture
from attnviz.film.stamps import Rectangle, Stamp, differences, stamped
from attnviz.film.timeline import Shot
from attnviz.render.encoder import changed_areas, chroma_and_luma, copy_areas, planes_of
from attnviz.render.job import View
from attnviz.render.orders import unreeled
from attnviz.store.shelf import Shelf


class Projector:
    """It holds one frame at a time, and so goes through the shots once first to measure them."""

    def __init__(self, shots: Sequence[Shot], shelf: Shelf, quality: Quality) -> None:
        self._shots, self._shelf, self._quality = shots, shelf, quality
        self.extent: Area | None = None  # of all that is ever seen
        self.changes: list[int] = []  # the frames that differ from the one before
        last: Picture = []
        shown: list[Stamp] = []
        for number, (view, stamps) in enumerate(self._stamped()):
            self.extent = around([self.extent, extent(set(view.picture).difference(last))])
            if number and differences(shown, stamps):
                self.changes.append(number)
            last, shown = view.picture, stamps

    def frames(
        self, area: Area, pixels: PixelFormat, start: int = 0, stop: int | None = None
    ) -> Iterator[av.VideoFrame]:
        """While nothing changes, it gives the very same frame."""
        quality, crop = self._quality, pixels_of(area, self._quality)
        whole = av.VideoFrame(quality.width, quality.height, "nv12")
        inks = [chroma_and_luma] if pixels == "nv12" else []  # which spares converting each frame
        background, shown = None, list[Stamp]()
        for view, stamps in islice(self._stamped(), start, stop):
            if view.background != background:
                canvas = Canvas(quality, background := view.background, *inks)
                areas = [pixels_of(FRAME, quality)]
            else:
                areas = changed_areas(shown, stamps, quality)
            if areas:
                canvas.paint(shown := stamps, areas)
                if pixels == "nv12":
                    copy_areas(canvas, areas, whole)
                frame = _part_of_nv12(whole, crop) if pixels == "nv12" else _part_of(canvas, crop)
            yield frame

    def _stamped(self) -> Iterator[tuple[View, list[Stamp]]]:
        views, same = tee(self._views())
        return zip(views, stamped((view.picture for view in same), self._quality), strict=True)

    def _views(self) -> Iterator[View]:
        view = View([], ())
        for frames, key in self._shots:
            if key is None:
                yield from [view] * frames
                continue
            order = unreeled(key, self._shelf)
            for picture in order.drawing.pictures():
                yield (view := View(picture, order.background))


def _part_of(canvas: Canvas, crop: Rectangle) -> av.VideoFrame:
    pixels = canvas.pixels[crop.top : crop.bottom, crop.left : crop.right].astype("<u4")
    return av.VideoFrame.from_ndarray(pixels.view("u1").reshape(*pixels.shape, 4), "bgra")


def _part_of_nv12(whole: av.VideoFrame, crop: Rectangle) -> av.VideoFrame:
    part = av.VideoFrame(crop.right - crop.left, crop.bottom - crop.top, "nv12")
    for source, target, step in zip(planes_of(whole), planes_of(part), (1, 2), strict=True):
        left, top, right, bottom = (edge // step for edge in crop)
        target[:, : right - left] = source[top:bottom, left:right]
    return part
