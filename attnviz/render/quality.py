"""The sizes and frame rates on offer."""

from typing import NamedTuple


class Quality(NamedTuple):
    width: int
    height: int
    fps: int


QUALITIES = {
    "low": Quality(854, 480, 15),
    "medium": Quality(1280, 720, 30),
    "high": Quality(1920, 1080, 30),
    "4k": Quality(3840, 2160, 60),
}
