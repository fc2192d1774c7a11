"""Vectors as points and arrows, on a plane that fits itself to them."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import core_row
from attnviz.stage.figures.base import Figure, Part
from attnviz.stage.figures.pointers import named
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.shapes import BRIGHT_GLOW, glow
from attnviz.stage.step import InTurn
from attnviz.stage.widgets import plane

WORD_RADIUS = 16  # pixels


@dataclass(frozen=True, eq=False)
class Plane(Figure[plane.Plane]):
    """A grid with two axes. It is scaled to hold every part that it is shown with, even `Later`.

    Its parts are rows of tables, of which a wider one gives its first two columns. Tables in
    `reach` are given room without being drawn, which keeps one scale from picture to picture.
    Where angles do not matter, a `flattest` under 1 lets the upright scale shrink to that share.
    """

    axes: Sequence[Content] = ()
    _: KW_ONLY
    title: Content = ""
    reach: Sequence[Table] = ()
    flattest: float = 1
    _points: Sequence[Array] = ()
    share = 1.6

    def fitted_to(self, parts: Sequence[Part]) -> Self:
        return replace(self, _points=[np.reshape(part.reach, (-1, 2)) for part in parts])

    def draw(self, box: Box) -> plane.Plane:
        points = [np.zeros(2), *self._points, *(table.flat.values for table in self.reach)]
        return plane.Plane(
            box, np.vstack(points), rich(self.title), axes=self.axes[:2], flattest=self.flattest
        )

    def vector(
        self,
        table: Table,
        row: int = 0,
        width: float = Stroke.BOLD,
        *,
        tail: Table | None = None,
        role: str = "",
        to_a_word: bool = False,
    ) -> Part:
        """A row as an arrow. It starts at the origin, or at the same row of `tail`.

        An arrow `to_a_word` stops at the edge of that word's dot, so that its tip is seen.
        """
        short_by = WORD_RADIUS + 4 if to_a_word else 0
        flat = table.flat
        start = np.zeros(2) if tail is None else core_row(tail.flat, row)
        return Part(
            lambda drawn: drawn.vector(flat, row, width, tail=start, role=role, short_by=short_by),
            self,
            reach=[start, start + flat.values[row]],
        )

    def chain(self, table: Table, width: float = Stroke.BOLD, *, role: str = "") -> Part:
        """All the rows as arrows, laid tip to tail. They arrive one after another."""
        flat = table.flat
        return Part(
            lambda drawn: InTurn(drawn.chain(flat, width, role=role)),
            self,
            reach=np.cumsum(flat.values, axis=0),
        )

    def point(
        self, table: Table, row: int = 0, radius: float = 9, *, role: str = "", glows: bool = False
    ) -> Part:
        """A row as a dot. One that `glows` is among the few that the picture is about."""
        flat = table.flat

        def draw(drawn: plane.Plane) -> Drawable:
            dot = drawn.point(flat, row, radius, role=role)
            if not glows:
                return dot
            drawn.keep_clear(Box.around(dot).inset((1 - BRIGHT_GLOW) * radius * PX))
            return [glow(dot, role or table.role), dot]

        return Part(draw, self, reach=flat.values[row])

    def word(self, table: Table, row: int, *, role: str = "ink", minor: bool = False) -> list[Part]:
        """A word as a glowing point with its name, or as a small plain one if it is `minor`.

        When the same word is next shown at another point, it travels there.
        """
        point = self.point(table, row, 9 if minor else WORD_RADIUS, role=role, glows=not minor)
        size, name = Size.BODY if minor else 52, table.rows.name(row)
        label = self.name(table, row, name, size=size, role=role, bold=role == "focus")
        return [named(point, "point of", name[0].key), label]

    def hull(self, table: Table) -> Part:
        """The region that weighted averages of the rows can reach."""
        points = table.flat.values
        return Part(lambda drawn: drawn.hull(points), self, reach=points)

    def name(
        self, table: Table, row: int = 0, *content: Content, size: float = Size.LARGE, **style: Any
    ) -> Part:
        """A label beside a row's point, at the clearest spot. By default it is the row's own.

        Labels choose their spots in the order that they are given, and a crowd may leave none.
        """
        flat = table.flat
        return Part(
            lambda drawn: drawn.name(flat, row, *content, size=size, **style),
            self,
            reach=flat.values[row],
            is_label=True,
        )

    def note(self, figure: Figure[Any]) -> Part:
        """A formula or some text in the emptiest part of the plane. Give it before the labels.

        It is left out if the plane is too crowded to hold it.
        """

        def draw(drawn: plane.Plane) -> Drawable:
            room = drawn.box.shrunk_to(drawn.box.width * 0.45, drawn.box.height * 0.4)
            width, height = figure.extent(room)
            spot = drawn.emptiest(min(width, room.width), min(height, room.height))
            note: Drawable = spot and figure.draw(spot)
            return note

        return Part(draw, self, is_label=True)

    def names(self, table: Table, rows: Iterable[int], **style: Any) -> list[Part]:
        return [self.name(table, row, **style) for row in rows]

    def name_along(
        self, arrow: Part, *content: Content, size: float = Size.BODY, **style: Any
    ) -> Part:
        """A label beside the middle of an arrow."""
        middle = np.mean(arrow.reach, axis=0)  # type: ignore[arg-type]
        return Part(
            lambda drawn: drawn.label(middle, *content, size=size, **style), self, is_label=True
        )
