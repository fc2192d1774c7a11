"""A list with a number for each possible answer, as a few labelled bars."""

from collections.abc import Iterator
from dataclasses import dataclass

from attnviz.stage import PX, Box, Content, Drawable, Size, Table, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Rises, claim
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis

WIDEST, TITLE, NAMES = 900 * PX, 72 * PX, 64 * PX  # a width, and two heights


@dataclass(frozen=True, eq=False)
class Votes(fig.Figure["DrawnVotes"]):
    """A table of one column as upright bars, on a scale from `low` to `high`.

    With `more`, dots stand for the answers that are left out. Bars travel between figures that
    have the same `key`.
    """

    key: object
    title: Content
    table: Table
    low: float
    high: float
    more: bool

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(width=WIDEST)

    def draw(self, box: Box) -> "DrawnVotes":
        return DrawnVotes(self, box.shrunk_to(width=WIDEST))

    def sides(self, above: Content, below: Content) -> fig.Part:
        """What a bar means on each side of the axis, written on the left."""

        def draw(drawn: DrawnVotes) -> Drawable:
            left, bottom, _, top = drawn.plot
            margin = Box(left - 300 * PX, bottom, left - 30 * PX, top)
            return [
                write(place, name, size=52, align="right")
                for place, name in zip(margin.rows(1, 1), (above, below), strict=True)
            ]

        return self.part(draw)

    def pick(self, row: int, *, digits: bool = False) -> fig.Part:
        """A ring round one answer. With `digits`, its number is written too."""

        def draw(drawn: DrawnVotes) -> Drawable:
            column, bar = drawn.columns[row], drawn.bars[row]
            ring = shapes.outline(column._replace(bottom=column.bottom - NAMES), "focus", 3)
            keyed(ring, "ring", self.key)
            if not digits:
                return ring
            inside = column.top - bar.top < NAMES
            place = Box.at(column.x, bar.top + NAMES * (0.5 - inside), bar.width, NAMES)
            role = "background" if inside else "ink"
            number = write(place, self.table.figure(row), size=Size.HUGE, role=role, bold=True)
            return [ring, claim(number, Holds(self.table, row, 0))]

        return self.part(draw)


class DrawnVotes:
    def __init__(self, votes: Votes, box: Box) -> None:
        table, count = votes.table, votes.table.rows.length
        title, self.plot, names = box.rows(TITLE, box.height - TITLE - NAMES, NAMES, gap=0)
        plot, shares = self.plot, [1.0] * count + [0.5] * votes.more
        scale = plot.height / (votes.high - votes.low)
        zero, size = plot.bottom - votes.low * scale, 56 if box.width > WIDEST / 2 else 44
        axis = shapes.line((plot.left, zero), (plot.right, zero), "muted", 3)
        self.columns, self.bars = plot.columns(*shares, gap=0), list[Box]()
        self._parts: list[Drawable] = [
            keyed(shapes.tile(plot, tint(table.role, 0.08), shapes.Layer.PANEL), "back", votes.key),
            keyed(axis, "axis", votes.key),
            keyed(write(title, votes.title, size=size), "title", votes.key),
        ]
        for i, place in enumerate(names.columns(*shares, gap=0)):
            if i == count:
                self._parts.append(keyed(ellipsis(place, Size.HUGE), "more", votes.key))
                continue
            bottom, top = sorted((zero, zero + scale * table.values[i, 0]))
            self.bars.append(place.inset(0.07 * place.width, 0)._replace(bottom=bottom, top=top))
            bar = shapes.tile(self.bars[i], table.role, shapes.Layer.LINE, radius=4)
            name = write(place.inset(4 * PX, 0), table.rows.name(i), size=size)
            self._parts += [
                claim(keyed(bar, "bar", votes.key, i), Rises(table, i, axis, scale)),
                keyed(name, "answer", votes.key, i),
            ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)
