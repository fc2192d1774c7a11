"""Shots whose drawings were kept as marks, painted one frame after another."""

from collections.abc import Iterator, Sequence
from itertools import islice, tee

from attnviz.film.beat import FRAME, Area
from attnviz.film.canvas import Canvas, Pixels
from attnviz.film.choices import Quality
from attnviz.film.extent import around, extent, pixels_of
from attnviz.film.marks import Picture
from attnviz.film.stamps import Stamp, differences, stamped
from attnviz.film.timeline import Shot
from attnviz.render.encoder import changed_areas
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

    def frames(self, area: Area, start: int = 0, stop: int | None = None) -> Iterator[Pixels]:
        """While nothing changes, it gives the very same array."""
        quality, whole = self._quality, pixels_of(FRAME, self._quality)
        left, top, right, bottom = pixels_of(area, quality)
        background, shown = None, list[Stamp]()
        for view, stamps in islice(self._stamped(), start, stop):
            if view.background != background:
                canvas, areas = Canvas(quality, background := view.background), [whole]
            else:
                areas = changed_areas(shown, stamps, quality)
            if areas:
                canvas.paint(shown := stamps, areas)
                pixels = canvas.pixels[top:bottom, left:right].astype("<u4")
            yield pixels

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
