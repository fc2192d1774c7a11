"""Marks in pixels. Two stamps are equal exactly when they would be painted alike."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from attnviz.film.choices import Quality
from attnviz.film.marks import Mark, Picture

FRAME_WIDTH = 128 / 9  # Manim's units
SUBPIXELS = 256  # as fine as Cairo tells places apart
MITRE_LIMIT = 10  # Cairo's: a sharp corner reaches at most this many half widths out
ROUND_JOINT = 1
FARTHEST = 1000  # units; Cairo's coordinates would overflow not far beyond

Colour = tuple[float, ...]  # RGB or RGBA, from 0 to 1


class Rectangle(NamedTuple):
    """In whole pixels from the top left. Its right and bottom are just outside it."""

    left: int
    top: int
    right: int
    bottom: int


class Stamp(NamedTuple):
    shape: bytes  # its points less its first, so that what only travels keeps its shape
    x: int  # its first point. All are in subpixels
    y: int
    fill: Colour
    stroke: Colour
    width: float
    joint: int
    cap: int
    is_text: bool
    reach: Rectangle


def stamped(pictures: Iterable[Picture], quality: Quality) -> Iterator[list[Stamp]]:
    """What can be seen of each picture. A mark that stays is worked out once."""
    scale = np.array([[1.0], [-1.0]]) * quality.width / FRAME_WIDTH * SUBPIXELS
    known: dict[Mark, Stamp | None] = {}
    for picture in pictures:
        known = {
            mark: known[mark] if mark in known else _stamp(mark, scale, quality) for mark in picture
        }
        yield [stamp for mark in picture if (stamp := known[mark])]


def _stamp(mark: Mark, scale: np.ndarray, quality: Quality) -> Stamp | None:
    fill, stroke = tuple(mark.fill[0].tolist()), tuple(mark.stroke[0].tolist())
    width = mark.width / 100 * quality.width / FRAME_WIDTH if stroke[3] > 0 else 0.0
    if len(mark.points) < 4 or not (fill[3] > 0 or width > 0):
        return None
    points = mark.points[:, :2].T.copy()  # numpy is far quicker along rows than down columns
    if not np.abs(points).max() < FARTHEST:
        points = np.nan_to_num(points).clip(-FARTHEST, FARTHEST)
    points *= scale
    x, y = points[:, 0].tolist()
    points -= ((x,), (y,))
    shape = np.rint(points).astype(np.int32)
    x, y = round(x + quality.width * SUBPIXELS / 2), round(y + quality.height * SUBPIXELS / 2)
    (left, top), (right, bottom) = shape.min(axis=1).tolist(), shape.max(axis=1).tolist()
    margin = 1 + int(width * (0.75 if mark.joint == ROUND_JOINT else MITRE_LIMIT / 2))
    reach = Rectangle(
        max(0, (x + left) // SUBPIXELS - margin),
        max(0, (y + top) // SUBPIXELS - margin),
        min(quality.width, (x + right) // SUBPIXELS + margin + 1),
        min(quality.height, (y + bottom) // SUBPIXELS + margin + 1),
    )
    if reach.left >= reach.right or reach.top >= reach.bottom:
        return None
    style = (fill, stroke if width else (), width, mark.joint, mark.cap, bool(mark.text))
    return Stamp(shape.tobytes(), x, y, *style, reach)


def differences(before: list[Stamp], after: list[Stamp]) -> list[Rectangle]:
    """Where two pictures may differ: around all that came, went or changed places in the stack."""
    old, new = set(before), set(after)
    changed = old ^ new
    stayed = [stamp for stamp in before if stamp in new], [stamp for stamp in after if stamp in old]
    if stayed[0] != stayed[1]:
        pairs = zip_longest(*stayed)
        changed.update(stamp for pair in pairs if pair[0] != pair[1] for stamp in pair if stamp)
    return [stamp.reach for stamp in changed]
