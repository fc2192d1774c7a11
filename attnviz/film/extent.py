"""How much of the frame some marks take up, so that a figure can be cut out of it."""

from collections.abc import Iterable
from math import ceil, floor

import numpy as np

from attnviz.film.beat import FRAME, Area
from attnviz.film.choices import Quality
from attnviz.film.marks import PROMPT, Mark
from attnviz.film.pixel_marks import FAINTEST, FRAME_WIDTH, Rectangle

MARGIN = 12  # pixels at 1080p
_T = np.linspace(0, 1, 9)[:, None]
_ALONG = _T ** np.arange(4) * (1 - _T) ** np.arange(3, -1, -1) * [1, 3, 3, 1]  # a Bézier curve


def extent(marks: Iterable[Mark]) -> Area | None:
    """The area around all that can be seen of the marks, with a margin. None if that is nothing."""
    seen = [mark for mark in marks if len(mark.points) >= 4 and _is_visible(mark)]
    if not seen:
        return None
    scale = FRAME.width / FRAME_WIDTH
    curves = np.concatenate([mark.points[: len(mark.points) // 4 * 4, :2] for mark in seen])
    places = np.nan_to_num(_ALONG @ curves.T.reshape(2, -1, 4).transpose(0, 2, 1)).reshape(2, -1)
    x, y = places * [[scale], [-scale]] + [[FRAME.width / 2], [FRAME.height / 2]]
    margin = MARGIN + max(mark.width * mark.stroke[0, 3] for mark in seen) * scale / 200
    left, top = max(0, floor(x.min() - margin)), max(0, floor(y.min() - margin))
    right = min(FRAME.width, ceil(x.max() + margin))
    bottom = min(FRAME.height, ceil(y.max() + margin))
    return Area(left, top, right - left, bottom - top) if left < right and top < bottom else None


def figure_extent(marks: Iterable[Mark]) -> Area | None:
    """The same, leaving out a chapter's title and a caption."""
    return extent(mark for mark in marks if mark.entrance != PROMPT)


def around(areas: Iterable[Area | None]) -> Area | None:
    """The smallest area that holds all of these."""
    edges = [(it.left, it.top, it.left + it.width, it.top + it.height) for it in areas if it]
    if not edges:
        return None
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return Area(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def at_least(area: Area, side: float) -> Area:
    """The area, grown if need be to this side. It grows right and down, unless the frame ends."""
    width, height = max(area.width, side), max(area.height, side)
    left, top = min(area.left, FRAME.width - width), min(area.top, FRAME.height - height)
    return Area(left, top, width, height)


def pixels_of(area: Area, quality: Quality) -> Rectangle:
    """The area in pixels, widened to even numbers, since video has one colour for four pixels."""
    pairs = quality.width / FRAME.width / 2
    left, top = (2 * floor(edge * pairs) for edge in (area.left, area.top))
    right, bottom = (
        2 * ceil(it * pairs) for it in (area.left + area.width, area.top + area.height)
    )
    return Rectangle(left, top, min(right, quality.width), min(bottom, quality.height))


def area_of(pixels: Rectangle, quality: Quality) -> Area:
    """The area that these pixels cover."""
    left, top, right, bottom = (edge * FRAME.width / quality.width for edge in pixels)
    return Area(left, top, right - left, min(bottom, FRAME.height) - top)


def _is_visible(mark: Mark) -> bool:
    return bool(
        mark.fill[:, 3].max() > FAINTEST or (mark.width > 0 and mark.stroke[:, 3].max() > FAINTEST)
    )
