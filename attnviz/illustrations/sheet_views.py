"""The cameras through which a neuron's sheet is seen."""

from typing import Any, NamedTuple

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.activation import TotalAxis
from attnviz.stage import PX, Box

PERSPECTIVE = 0.1  # how much smaller a thing is for each unit that it lies further away
# Where each corner's name stands: on which side of the sheet's corner, and how many lines above it.
BESIDE = np.array([(-1, 2.5), (1, 2.5), (-1, -1.5), (1, -1.5)])
AROUND = np.array([(-1, 0), (1.3, -0.3), (-1, 0.5), (1, 0.3)])


class View(NamedTuple):
    """A camera on the plane in which a point is a neuron's total and then a place across.

    The plane is turned by `yaw` degrees about its middle, and seen from `pitch` degrees above it.
    """

    yaw: float
    pitch: float
    unit: float  # the length of 1 in the plane
    rise: float  # the length of 1 of height, from the side
    origin: Array  # where the middle of the plane is drawn
    leans: Array = AROUND
    perspective: float = PERSPECTIVE

    def towards(self, other: "View", share: float) -> "View":
        pairs: Any = zip(self, other, strict=True)
        return View(*(one + share * (two - one) for one, two in pairs))

    def project(self, steps: Array, heights: Array) -> Array:
        """Where points are drawn, given their steps from the middle and their heights."""
        turned = steps @ (1, 1j) * np.exp(1j * np.radians(self.yaw))
        sine, cosine = np.sin(np.radians(self.pitch)), np.cos(np.radians(self.pitch))
        size = 1 / (1 + self.perspective * cosine * turned.imag)
        x, y = (
            self.unit * turned.real,
            self.unit * sine * turned.imag + self.rise * cosine * heights,
        )
        return np.asarray(self.origin + np.column_stack([x * size, y * size, np.zeros(len(x))]))


def view_named(name: str, box: Box, middle: Array, axis: TotalAxis) -> View:
    """One of the views, of a sheet whose `middle` is at this point of the plane.

    The view from the "side" stands the sheet on the `axis`.
    """
    zero, (wide, high) = axis.frame(box)
    side = View(0, 0, wide, high, np.array([zero[0] + wide * middle[0], zero[1], 0]), perspective=0)

    def view(yaw: float, pitch: float, unit: float, rise: float, lift: float, *rest: Any) -> View:
        aside = 30 * PX * (yaw > 10 and pitch < 90)  # the near corner then swings to the left
        return View(yaw, pitch, unit * PX, rise * PX, box.centre + (aside, lift * PX, 0), *rest)

    return {
        "square": view(45, 90, 360, 340, 0, BESIDE),
        "slant": view(18, 28, 400, 360, -40),
        "turned": view(-3, 28, 395, 420, -30),
        "flat": view(8, 25, 390, 290, 0),
        "side": side,
    }[name]
