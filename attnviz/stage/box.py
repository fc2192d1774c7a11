"""Rectangles to lay things out in, and the regions of the frame. Lengths are Manim's units."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np
from manim import Mobject

from attnviz.core import Array
from attnviz.film.beat import Area

PX = 8 / 1080  # one pixel at 1080p

Drawable: TypeAlias = "Mobject | Iterable[Drawable] | None"


def leaves(*things: Drawable) -> Iterator[Mobject]:
    """List each mobject that has its own points, in any nesting of groups, widgets and lists."""
    for thing in things:
        if isinstance(thing, Mobject):
            if len(thing.points):
                yield thing
            yield from leaves(*thing.submobjects)
        elif thing is not None:
            yield from leaves(*thing)


class Box(NamedTuple):
    """A rectangle of the frame, in Manim's units."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def at(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def around(cls, *things: Drawable) -> "Box":
        x, y, _ = np.concatenate([leaf.points for leaf in leaves(*things)]).T.copy()
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y, 0.0])

    @property
    def area(self) -> Area:
        pixels = (960 + self.left / PX, 540 - self.top / PX, self.width / PX, self.height / PX)
        return Area(*(round(length, 1) for length in pixels))

    def inset(self, x: float, y: float | None = None) -> "Box":
        y = x if y is None else y
        return Box(self.left + x, self.bottom + y, self.right - x, self.top - y)

    def shrunk_to(self, width: float = np.inf, height: float = np.inf) -> "Box":
        return Box.at(self.x, self.y, min(self.width, width), min(self.height, height))

    def columns(self, *shares: float, gap: float = 0.4) -> list["Box"]:
        """Split left to right, in proportion to the shares."""
        return [
            self._replace(left=self.left + start, right=self.left + stop)
            for start, stop in _split(self.width, shares, gap)
        ]

    def rows(self, *shares: float, gap: float = 0.2) -> list["Box"]:
        """Split top to bottom, in proportion to the shares."""
        return [
            self._replace(top=self.top - start, bottom=self.top - stop)
            for start, stop in _split(self.height, shares, gap)
        ]

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.bottom < other.top
            and other.bottom < self.top
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.bottom <= other.bottom
            and other.top <= self.top
        )


def _split(length: float, shares: tuple[float, ...], gap: float) -> list[tuple[float, float]]:
    unit = (length - gap * (len(shares) - 1)) / sum(shares)
    starts = accumulate((share * unit + gap for share in shares), initial=0.0)
    return [(start, start + share * unit) for start, share in zip(starts, shares, strict=False)]


def _band(top: int, bottom: int, margin: int = 80) -> Box:
    """A region of the frame, given in pixels from the top at 1080p."""
    return Box((margin - 960) * PX, (540 - bottom) * PX, (960 - margin) * PX, (540 - top) * PX)


SAFE = _band(32, 1048, margin=56)
HEADER = _band(36, 78, margin=60)  # the chapter's title
STAGE = _band(100, 908)  # MAIN and LINE together
MAIN = _band(100, 826)
LINE = _band(842, 918)  # a line of arithmetic, or a formula
ABOVE = _band(100, 764)  # MAIN, where there is a typeset formula
BELOW = _band(782, 914)  # and the formula
CAPTION = _band(942, 1042)
