"""What a scene hands to `show`: figures, their parts, and the markers that go round them.

A figure describes what is to be seen. It has no place and no size, and it never changes. The stage
gives it a box and calls its `draw`, which returns a drawing: usually the widget of the same name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any, Generic, NamedTuple, Self, TypeAlias, TypeVar

from manim import Mobject
from numpy.typing import ArrayLike

from attnviz.notation.tables import Table
from attnviz.stage.box import Box, Drawable

Drawing = TypeVar("Drawing")


class Extent(NamedTuple):
    """The most room that a figure can use. It is infinite where the figure fills what it gets."""

    width: float = inf
    height: float = inf


class Figure(ABC, Generic[Drawing]):
    """Something to be seen, which the stage finds a place for. A new kind needs only `draw`."""

    share = 1.0  # how much of a row or column it gets, beside its neighbours' shares

    @abstractmethod
    def draw(self, box: Box) -> Drawing:
        """Draw the figure inside a box. The drawing is a mobject, or iterates over mobjects."""

    def extent(self, room: Box) -> Extent:
        """How much of the room the figure can use. By default it fills all that it is given."""
        return Extent()

    def fitted_to(self, parts: Sequence["Part"]) -> Self:
        """The same figure with a scale that holds these parts, if it has a scale at all."""
        return self

    def part(self, draw: Callable[[Drawing], Drawable]) -> "Part":
        """A part that `draw` picks out of this figure's drawing, or adds to it."""
        return Part(draw, self)


class Part:
    """A piece of a figure, or something drawn on it, that can be shown by itself.

    `draw` is given the drawings of the `hosts`. A host with a scale makes room for `reach`, which
    holds points or values. A label is drawn after the other parts, so that it can keep off them.
    """

    def __init__(
        self,
        draw: Callable[..., Drawable],
        *hosts: "Figure[Any] | Table | Part",
        reach: ArrayLike = (),
        is_label: bool = False,
    ) -> None:
        self.draw, self.hosts, self.reach, self.is_label = draw, hosts, reach, is_label

    def then(self, change: Callable[[Any], Drawable]) -> "Part":
        """The same part, with its drawing passed through `change`."""
        return Part(
            lambda *drawings: change(self.draw(*drawings)),
            *self.hosts,
            reach=self.reach,
            is_label=self.is_label,
        )


# A string is a sign between two figures, such as "+". A mobject has been placed by hand.
Shown: TypeAlias = "Figure[Any] | Part | Table | str | Mobject | Iterable[Shown] | None"


class Later(list[Any]):
    """Things that have room kept for them, and stay unseen until `also` brings them on."""

    def __init__(self, *things: Shown) -> None:
        super().__init__(things)


class Dimmed(list[Any]):
    """Things that are pushed into the background, because they do not matter just now."""

    def __init__(self, *things: Shown) -> None:
        super().__init__(things)
