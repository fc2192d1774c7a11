"""Rows and columns of figures, which nest. They share a box out among their members."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from math import inf
from typing import Any

from manim import Mobject

from attnviz.notation.tables import Table
from attnviz.stage.box import Box, Drawable
from attnviz.stage.figures.base import Extent, Figure, Part, Shown
from attnviz.stage.figures.tables import Tables
from attnviz.stage.figures.text import Sign
from attnviz.stage.measures import Gap


def flattened(thing: Shown) -> Iterator[Any]:
    """Each figure, part, table, sign and mobject in any nesting of lists."""
    if isinstance(thing, Figure | Part | Table | str | Mobject):
        yield thing
    elif thing is not None:
        for member in thing:
            yield from flattened(member)


def contents(things: Shown) -> Iterator[Any]:
    """The same, with all that is inside the layouts among them."""
    for thing in flattened(things):
        yield thing
        if isinstance(thing, Layout):
            yield from contents(thing.things)
        elif isinstance(thing, Tables):
            yield from (item for row in thing.rows for item in row if isinstance(item, Table))


def kept(thing: Shown) -> Any:
    """The same thing, with each generator and widget in it turned into a list."""
    if thing is None or isinstance(thing, Figure | Part | Table | str | Mobject):
        return thing
    members = [kept(member) for member in thing]
    if not isinstance(thing, list):
        return members
    copy = type(thing)()  # it is still InTurn, Later or Dimmed
    copy.extend(members)
    return copy


class Layout(Figure[Drawable]):
    """A figure that holds others in a grid.

    Each row and column gets room in proportion to its figures' shares, but no more than they can
    use. What they leave goes to the others, and whatever is then left over lies around the whole.
    """

    def __init__(
        self,
        things: Shown,
        cells: Sequence[Sequence[Figure[Any] | None]],
        gaps: tuple[float, float],
        shares: tuple[Sequence[float], Sequence[float]] = ((), ()),
    ) -> None:
        self.things, self._rows, self._gaps = things, cells, gaps
        self._columns = list(zip(*cells, strict=True))
        self._column_shares = shares[0] or [_share(column) for column in self._columns]
        self._row_shares = shares[1] or [_share(row) for row in cells]
        self.share = max([*self._column_shares, *self._row_shares], default=1.0)

    def draw(self, box: Box) -> Drawable:
        """Draw the members without their parts. The stage does not call this, but a part may."""
        return [figure.draw(room) for figure, room in self.places(box)]

    def extent(self, room: Box) -> Extent:
        widths, heights = self._wanted_widths(room), self._wanted_heights(room)
        return Extent(_span(widths, self._gaps[0]), _span(heights, self._gaps[1]))

    def places(self, box: Box) -> Iterator[tuple[Figure[Any], Box]]:
        """Each member with its box."""
        widths, heights = self._widths(box), self._heights(box)
        lefts = _starts(box.x, widths, self._gaps[0])
        tops = [-start for start in _starts(-box.y, heights, self._gaps[1])]
        for row, top, height in zip(self._rows, tops, heights, strict=True):
            for figure, left, width in zip(row, lefts, widths, strict=True):
                if figure:
                    yield figure, Box(left, top - height, left + width, top)

    def _wanted_widths(self, room: Box) -> list[float]:
        return [
            max((figure.extent(room).width for figure in column if figure), default=0.0)
            for column in self._columns
        ]

    def _wanted_heights(self, room: Box) -> list[float]:
        """Text needs more lines in a narrower place, so the widths are settled first."""
        rooms = [room.shrunk_to(width=width) for width in self._widths(room)]
        return [
            max((it.extent(at).height for it, at in zip(row, rooms, strict=True) if it), default=0)
            for row in self._rows
        ]

    def _widths(self, box: Box) -> list[float]:
        if len(self._columns) == 1:
            return [box.width]
        return _shared(box.width, self._wanted_widths(box), self._column_shares, self._gaps[0])

    def _heights(self, box: Box) -> list[float]:
        if len(self._rows) == 1:
            return [box.height]
        return _shared(box.height, self._wanted_heights(box), self._row_shares, self._gaps[1])


class Row(Layout):
    """Figures side by side. Neighbouring tables, with the signs between them, line up as one.

    `shares` says how to divide the width, if the figures' own shares do not suit.
    """

    def __init__(self, *things: Shown, shares: Sequence[float] = (), gap: float = Gap.WIDE) -> None:
        members, figures = kept(things), list[Figure[Any]]()
        for is_figure, run in groupby(_placed(members), lambda it: isinstance(it, Figure)):
            neighbours = list(run)
            if not is_figure and any(isinstance(it, Table) for it in neighbours):
                figures.append(Tables(neighbours))
            else:
                figures += map(_as_figure, neighbours)
        has_signs = any(isinstance(figure, Sign) for figure in figures)
        gap = min(gap, Gap.NORMAL) if has_signs else gap
        super().__init__(members, [figures], (gap, 0), (shares, ()))


class Column(Layout):
    """Figures one above another. `shares` says how to divide the height."""

    def __init__(
        self, *things: Shown, shares: Sequence[float] = (), gap: float = Gap.NORMAL
    ) -> None:
        members = kept(things)
        super().__init__(
            members, [[_as_figure(it)] for it in _placed(members)], (0, gap), ((), shares)
        )


class Rows(Layout):
    """Rows whose members line up in columns. None leaves a place empty."""

    def __init__(self, *rows: Sequence[Shown], gap: float = Gap.NORMAL) -> None:
        members = kept(rows)
        grid = [[next(iter(_placed(cell)), None) for cell in row] for row in members]
        cells = [cell for row in grid for cell in row]
        if any(isinstance(it, Table) for it in cells) and not any(
            isinstance(it, Figure) for it in cells
        ):
            super().__init__(members, [[Tables(*grid)]], (0, 0))
        else:
            figures = [[None if it is None else _as_figure(it) for it in row] for row in grid]
            super().__init__(members, figures, (gap, gap))


@dataclass(frozen=True)
class Room:
    """The drawing of a `Space`: nothing, but a part can be drawn in its box."""

    box: Box

    def __iter__(self) -> Iterator[Drawable]:
        return iter(())


class Space(Figure[Room]):
    """Room with nothing in it. A quiz, or a figure that is brought on later, can take its place."""

    def __init__(self, *, share: float = 1.0, width: float = inf, height: float = inf) -> None:
        self.share, self._extent = share, Extent(width, height)

    def extent(self, room: Box) -> Extent:
        return self._extent

    def draw(self, box: Box) -> Room:
        return Room(box)


def _placed(things: Shown) -> list[Any]:
    """The things that need room. Parts lie on their figures, and mobjects have places already.

    So has a figure that stands in one of the layouts, and is named again as `Later` or `Dimmed`.
    """
    members = list(flattened(things))
    inside = {it for layout in members for it in contents(layout) if it is not layout}
    return [
        it
        for it in members
        if isinstance(it, str) or (isinstance(it, Figure | Table) and it not in inside)
    ]


def _as_figure(thing: Figure[Any] | Table | str) -> Figure[Any]:
    if isinstance(thing, Figure):
        return thing
    return Tables([thing]) if isinstance(thing, Table) else Sign(thing)


def _share(figures: Sequence[Figure[Any] | None]) -> float:
    return max((figure.share for figure in figures if figure), default=1.0)


def _shared(length: float, wanted: list[float], shares: Sequence[float], gap: float) -> list[float]:
    """Divide a length by shares. The most easily satisfied are served first, and leave the rest."""
    if len(shares) != len(wanted):
        raise ValueError(f"The layout has {len(wanted)} figures, but {len(shares)} shares.")
    left, unserved = length - gap * (len(wanted) - 1), sum(shares)
    lengths = [0.0] * len(wanted)
    for index in sorted(range(len(wanted)), key=lambda index: wanted[index] / shares[index]):
        lengths[index] = min(wanted[index], left * shares[index] / unserved)
        left, unserved = left - lengths[index], unserved - shares[index]
    return lengths


def _span(lengths: list[float], gap: float) -> float:
    return sum(lengths) + gap * max(0, len(lengths) - 1)


def _starts(middle: float, lengths: list[float], gap: float) -> list[float]:
    first = middle - _span(lengths, gap) / 2
    return list(accumulate((length + gap for length in lengths), initial=first))[:-1]
