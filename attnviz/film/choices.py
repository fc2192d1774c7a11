"""What is on offer. It is apart from the renderer so that `--help` need not import that."""

from typing import NamedTuple


class Quality(NamedTuple):
    width: int
    height: int
    fps: int


QUALITIES = {
    "low": Quality(854, 480, 15),
    "medium": Quality(1280, 720, 30),
    "high": Quality(1920, 1080, 30),
    "4k": Quality(3840, 2160, 30),  # at 60, it would pass level 5.1, where Windows stops decoding
}
WORKSHEET_FORMATS = ("pdf", "moodle", "qti")
MOST_VARIANTS = 500  # of a worksheet
