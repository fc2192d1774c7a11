"""The colours of the scene being played, by role."""

from contextvars import ContextVar

from attnviz.core import Array
from attnviz.lesson.look.theme import Theme

# Set by each scene, so that no widget has to be handed the theme.
THEME: ContextVar[Theme] = ContextVar("theme")


def colour(role: str) -> Array:
    """A role's colour, as red, green and blue from 0 to 1."""
    return THEME.get().colour(role)


def tint(role: str, strength: float, base: str = "background") -> Array:
    """A role's colour, thinned with another. It is opaque, so that nothing shows through."""
    return THEME.get().tint(role, strength, base)


def heat(weight: float) -> Array:
    """The colour for a weight, on a scale that always runs from 0 to 1."""
    return THEME.get().heat(weight)
