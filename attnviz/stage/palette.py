"""The colours of the scene being played, and the arithmetic of contrast."""

from collections.abc import Mapping
from contextvars import ContextVar

import numpy as np

from attnviz.core import Array
from attnviz.lesson.builtin import themes

BLACK, WHITE = np.zeros(3), np.ones(3)

# Set by each scene, so that no widget has to be handed the theme.
COLOURS: ContextVar[Mapping[str, str]] = ContextVar("colours")


def colour(role: str) -> Array:
    """A role's colour, as red, green and blue from 0 to 1."""
    code = (COLOURS.get(None) or themes()["dark"])[role]
    return np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255


def tint(role: str, strength: float, base: str = "background") -> Array:
    """A role's colour, thinned with another. It is opaque, so that nothing shows through."""
    return colour(base) + (colour(role) - colour(base)) * strength


def heat(weight: float) -> Array:
    """The one scale for weights, fixed from 0 to 1."""
    return tint("weight", weight, base="panel")


def luminance(rgb: Array) -> float:
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def contrast(one: Array, other: Array) -> float:
    """The WCAG ratio, from 1 to 21."""
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(fill: Array) -> Array:
    """On a continuous scale, only pure black or white always reaches 4.5:1."""
    return max((BLACK, WHITE), key=lambda ink: contrast(ink, fill))


def is_dark() -> bool:
    return luminance(colour("background")) < luminance(colour("ink"))
