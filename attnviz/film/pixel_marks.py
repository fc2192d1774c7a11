"""Turns marks into pixels' units, and finds where two frames differ."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.film.choices import Quality
from attnviz.film.marks import Mark, Picture

FRAME_WIDTH = 128 / 9  # Manim's units
SUBPIXELS = 256  # as fine as Cairo tells places apart
MITRE_LIMIT = 10  # Cairo's: a sharp corner reaches at most this many half widths out
ROUND_JOINT = 1
FAINTEST = 1 / 512  # an opacity that changes no pixel
FARTHEST = 1000  # units; Cairo's coordinates would overflow not far beyond

Colour = tuple[float, ...]  # RGB or RGBA, from 0 to 1
CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)


class Rectangle(NamedTuple):
    """In whole pixels from the top left. Its right and bottom are just outside it."""

    left: int
    top: int
    right: int
    bottom: int


class Outline(NamedTuple):
    shape: bytes  # its points less its first, so that what only travels keeps its shape
    x: int  # its first point. These and the shape are in subpixels
    y: int
    box: list[int]


class PixelMark(NamedTuple):
    """A mark at one quality. Two are equal exactly when they would be painted alike."""

    shape: bytes
    x: int
    y: int
    fill: Colour
    stroke: Colour
    width: float
    joint: int
    cap: int
    is_text: bool
    reach: Rectangle
    image: bytes


def in_pixels(pictures: Iterable[Picture], quality: Quality) -> Iterator[list[PixelMark]]:
    """For each picture, its visible marks in pixels.

    An outline that stays, or only changes colour, is worked out once.
    """
    known: dict[Mark, PixelMark | None] = {}
    outlines: dict[int, tuple[Array, Outline]] = {}  # holding the points keeps their id theirs
    for picture in pictures:
        new = [mark for mark in picture if mark not in known and len(mark.points) >= 4]
        points = {id(mark.points): mark.points for mark in new}
        moved = {key: each for key, each in points.items() if key not in outlines}
        found = zip(moved.values(), _outlines([*moved.values()], quality), strict=True)
        outlines = {key: outlines[key] for key in points if key in outlines}
        outlines.update(zip(moved, found, strict=True))
        known.update(
            (mark, _pixel_mark(mark, outlines[id(mark.points)][1], quality)) for mark in new
        )
        known = dict(zip(picture, pixel_marks := [*map(known.get, picture)], strict=True))
        yield [*filter(None, pixel_marks)]


def _outlines(paths: list[Array], quality: Quality) -> Iterator[Outline]:
    """The paths in pixels. They go through numpy as one array, which is far quicker than singly."""
    if not paths:
        return
    lengths = [len(path) for path in paths]
    starts = np.cumsum([0, *lengths[:-1]])
    points = np.concatenate(paths)[:, :2].T.copy()
    if not np.abs(points).max() < FARTHEST:
        points = np.nan_to_num(points).clip(-FARTHEST, FARTHEST)
    points *= np.array([[1], [-1]]) * quality.width / FRAME_WIDTH * SUBPIXELS
    firsts = points[:, starts]
    shapes = np.rint(points - firsts.repeat(lengths, axis=1)).astype(np.int32)
    places = np.rint(firsts).astype(int) + np.array(quality[:2])[:, None] * SUBPIXELS // 2
    corners = (extreme.reduceat(shapes, starts, 1) + places for extreme in (np.minimum, np.maximum))
    boxes = (np.vstack([*corners]) // SUBPIXELS).T.tolist()
    for start, length, (x, y), box in zip(starts, lengths, places.T.tolist(), boxes, strict=True):
        yield Outline(shapes[:, start : start + length].tobytes(), x, y, box)


def _pixel_mark(mark: Mark, outline: Outline, quality: Quality) -> PixelMark | None:
    shape, x, y, (left, top, right, bottom) = outline
    fill, stroke, width, margin = tuple(mark.fill.tolist()[0]), (), 0.0, 0
    if mark.width > 0 and mark.stroke[0, 3] > FAINTEST:
        stroke, width = (
            tuple(mark.stroke.tolist()[0]),
            mark.width * quality.width / FRAME_WIDTH / 100,
        )
        margin = 1 + int(width * (0.75 if mark.joint == ROUND_JOINT else MITRE_LIMIT / 2))
    elif not fill[3] > FAINTEST:
        return None
    left, top = max(0, left - margin), max(0, top - margin)
    right, bottom = min(quality.width, right + margin + 1), min(quality.height, bottom + margin + 1)
    if left >= right or top >= bottom:
        return None
    reach = Rectangle(left, top, right, bottom)
    return PixelMark(
        shape, x, y, fill, stroke, width, mark.joint, mark.cap, bool(mark.text), reach, mark.image
    )


def differences(before: list[PixelMark], after: list[PixelMark]) -> list[Rectangle]:
    """Where two pictures may differ: around all that came, went or changed places in the stack."""
    old, new = set(before), set(after)
    changed = old ^ new
    stayed = (
        [pixel_mark for pixel_mark in before if pixel_mark in new],
        [pixel_mark for pixel_mark in after if pixel_mark in old],
    )
    if stayed[0] != stayed[1]:
        pairs = zip_longest(*stayed)
        changed.update(
            pixel_mark for pair in pairs if pair[0] != pair[1] for pixel_mark in pair if pixel_mark
        )
    return [pixel_mark.reach for pixel_mark in changed]
