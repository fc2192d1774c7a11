"""The qualities and formats on offer. They are here so that `--help` need not import much."""

from typing import Literal, NamedTuple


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
# What a chapter can be played for. "video" is its motion, for the video and the decks alike, and
# "poster" is a deck's picture. "audit" checks the motion and draws nothing. "shapes" keeps the
# motion unpainted, since a GIF or a WebP needs exact pixels.
Medium = Literal["video", "png", "svg", "audit", "shapes", "poster"]
WORKSHEET_FORMATS = ("pdf", "moodle", "qti")
MAX_K = 100  # for top-k sampling. An inspection lists so many of the likeliest tokens
MOST_VARIANTS = 500  # of a worksheet
