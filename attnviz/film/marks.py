"""A picture as plain data: a list of outlines, called marks. Lengths are Manim's units."""

import hashlib
import struct
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from attnviz.core import Array

# What a thing is made from: the first of these groups of keys that is on the stage.
Sources: TypeAlias = tuple[tuple[Hashable, ...], ...]


class Entrance(NamedTuple):
    """How a thing appears when there is nothing for it to come from."""

    # "prompt" fades in before all else, and "follow" leads a curve that is being traced.
    manner: Literal["fade", "prompt", "trace", "grow", "follow"] = "fade"
    origin: tuple[float, float] = (0.0, 0.0)  # what it grows out of
    axes: tuple[int, int] = (1, 1)  # in which directions it grows
    curve: tuple[complex, ...] = ()  # the corners of the curve that it leads, each as x + iy


FADE, PROMPT, TRACE = Entrance(), Entrance("prompt"), Entrance("trace")


@dataclass(frozen=True, eq=False)
class Mark:
    """One outline with its colours, and with what decides how it moves between two pictures."""

    points: Array  # cubic Bézier curves: [4 × curves, 3]
    fill: Array  # [1, RGBA]; more rows make a gradient
    stroke: Array
    width: float  # of the stroke, in hundredths of a unit
    layer: float = 0
    joint: int = 0  # Manim's LineJointType and CapStyleType
    cap: int = 0
    text: str = ""  # what it says, if it is text
    key: Hashable = None  # marks with the same key are the same thing, wherever they are
    sources: Sources = ()
    entrance: Entrance = FADE
    turn: int = 0  # a later turn sets off later
    image: bytes = b""  # a PNG, which a rectangle is painted with in place of its fill

    @cached_property
    def look(self) -> bytes:
        """All that decides its pixels, as bytes that can be compared."""
        sizes = (len(self.points), len(self.fill), len(self.stroke))
        style = struct.pack("2d5i", self.width, self.layer, self.joint, self.cap, *sizes)
        drawn = self.fill.tobytes() + self.stroke.tobytes() + self.points.tobytes()
        return style + drawn + self.image

    @cached_property
    def signature(self) -> bytes:
        """A hash of its look, for cache keys. It is kept, since most marks stay for many moves."""
        return hashlib.sha256(self.look).digest()

    @cached_property
    def box(self) -> Array:
        """Left, bottom, right and top."""
        flat = self.points.T[:2].copy()  # numpy is quickest along rows
        return np.concatenate([np.minimum.reduce(flat, 1), np.maximum.reduce(flat, 1)])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without its `look`, which would double its size."""
        return Mark, tuple(getattr(self, name) for name in self.__dataclass_fields__)

    def but(self, **changes: Any) -> "Mark":
        fields = {name: getattr(self, name) for name in self.__match_args__}
        return Mark(**fields | changes)

    def faded(self, strength: float = 0.0) -> "Mark":
        thinner = (1, 1, 1, strength)
        faded = self.but(fill=self.fill * thinner, stroke=self.stroke * thinner)
        vars(faded)["box"] = self.box
        return faded


Picture: TypeAlias = list[Mark]  # from the back to the front


def centre(marks: Sequence[Mark]) -> Array:
    """The middle of the box around the marks."""
    boxes = np.array([mark.box for mark in marks])
    return np.array([*(boxes[:, :2].min(axis=0) + boxes[:, 2:].max(axis=0)) / 2, 0.0])
