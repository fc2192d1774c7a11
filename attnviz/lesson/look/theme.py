"""A lesson's colours and font, and the arithmetic of contrast."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from attnviz.core import Array
from attnviz.core.arrays import frozen

LEAST_CONTRAST, LEAST_DIMMED_CONTRAST = 4.5, 3.0  # for text, and for text that is dimmed
DEFAULT_FONT = "Inter"
BLACK, WHITE = np.zeros(3), np.ones(3)


@dataclass(frozen=True)
class Theme:
    colours: dict[str, str]  # role: #rrggbb
    font: str = DEFAULT_FONT
    font_folder: str | None = None

    def colour(self, role: str) -> Array:
        """Red, green and blue, from 0 to 1."""
        return _rgb(self.colours[role])

    def tint(self, role: str, strength: float, base: str = "background") -> Array:
        behind = self.colour(base)
        return behind + (self.colour(role) - behind) * strength

    def heat(self, weight: float) -> Array:
        return self.tint("weight", weight, base="panel")

    @property
    def is_dark(self) -> bool:
        return luminance(self.colour("background")) < luminance(self.colour("ink"))


@cache
def _rgb(code: str) -> Array:
    return frozen([part / 255 for part in bytes.fromhex(code[1:])])


def hex_code(rgb: Array) -> str:
    return "#" + bytes(round(part * 255) for part in rgb).hex()


def luminance(rgb: Array) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in rgb.tolist()
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: Array, other: Array) -> float:
    """The contrast of two colours as WCAG defines it, from 1 to 21."""
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(fill: Array) -> Array:
    """Black or white, whichever is easier to read on this fill.

    On a continuous scale, only pure black or white always reaches 4.5:1.
    """
    return max((BLACK, WHITE), key=lambda ink: contrast(ink, fill))
