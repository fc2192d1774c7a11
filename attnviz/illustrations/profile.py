"""A vector as a bracketed column, with a bar for each of its numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from attnviz.film.marks import Entrance
from attnviz.stage import PX, Box, Drawable, Gap, Size, Table, Text, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Spans, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import brackets, ellipsis, tag_entry

WIDTH, NAMES, HEADING, PITCH = 390 * PX, 270 * PX, 100 * PX, 135 * PX
BAR = 34 * PX  # its thickness
MOST_ROWS = 8


@dataclass(frozen=True, eq=False)
class Profile(fig.Figure["DrawnProfile"]):
    """A table of one column, under its name. The bars' scale has room for the tables in `reach`.

    If `named`, the rows' names stand on its left. Neighbours whose `reach` is the same line up.
    """

    column: Table
    reach: Sequence[Table]
    _: KW_ONLY
    named: bool = False
    digits: bool = False

    @property
    def share(self) -> float:  # type: ignore[override]
        return WIDTH + NAMES * self.has_names

    @property
    def has_names(self) -> bool:
        return self.named and bool(self.column.rows.labels)

    @property
    def rows(self) -> int:
        return min(MOST_ROWS, max(it.rows.length for it in self.reach))

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(self.share, HEADING + self.rows * PITCH)

    def draw(self, box: Box) -> "DrawnProfile":
        return DrawnProfile(self, box.shrunk_to(*self.extent(box)))

    @property
    def vector(self) -> fig.Part:
        """All but the rows' names."""
        return self.part(lambda it: it.vector)

    @property
    def names(self) -> fig.Part:
        return self.part(lambda it: it.names)

    def band(self, *rows: int, role: str = "") -> fig.Part:
        """A highlight behind some rows, inside the brackets."""
        paint = role or self.column.role

        def draw(it: DrawnProfile) -> Drawable:
            return [shapes.tile(it.rows[i], tint(paint, 0.2)) for i in rows if i in it.rows]

        return self.part(draw)


class DrawnProfile:
    def __init__(self, profile: Profile, box: Box) -> None:
        column, slots = profile.column, profile.column.rows.slots(MOST_ROWS)
        own = box._replace(left=box.right - box.width * WIDTH / profile.share)
        top, pitch = box.top - HEADING, (box.height - HEADING) / profile.rows
        body = own._replace(top=top, bottom=top - pitch * len(slots)).inset(Gap.TIGHT, 0)
        track = body.inset(1.5 * Gap.TIGHT, 0)
        digits = track._replace(left=track.right - 0.36 * track.width * profile.digits)
        values = np.concatenate([[0], *(it.values[:, 0] for it in profile.reach)])
        scale = (digits.left - track.left) / (np.ptp(values) or 1)
        zero = track.left - values.min() * scale
        axis = shapes.line((zero, body.top), (zero, body.bottom), tint(column.role, 0.3))
        heading = own._replace(bottom=top + Gap.TIGHT).inset(-Gap.NORMAL / 2, 0)
        self.vector: list[Drawable] = [
            write(heading, column.name, size=52, role=column.role, bold=True),
            tag(brackets(body, column, Size.LARGE * PX), key=None),
            axis,
        ]
        self.rows: dict[int, Box] = {}
        self.names: list[Drawable] = []
        for i, row in zip(slots, body.rows(*[1] * len(slots), gap=0), strict=True):
            if i is None:
                self.vector.append(ellipsis(row, Size.BODY, down=True))
                continue
            left, right = sorted((zero, zero + column.values[i, 0] * scale))
            place = Box(left, row.y - BAR / 2, right, row.y + BAR / 2)
            bar = shapes.tile(place, column.role, shapes.Layer.MARK)
            tag(bar, entrance=Entrance("grow", (float(zero), 0.0), (1, 0)))
            number, name = None, None
            if profile.digits:
                number = Text(column.figure(i), size=Size.LARGE, width=digits.width - Gap.TIGHT)
                claim(number.put(digits.right, row.y, "right"), Holds(column, i, 0))
            tag_entry(column, (i, 0), claim(bar, Spans(column, i, axis, scale)), number)
            if profile.has_names:
                margin = row._replace(left=box.left, right=own.left - 1.5 * Gap.TIGHT)
                name = write(margin, column.rows.name(i), size=Size.LARGE, align="right")
            self.vector += [bar, number]
            self.names.append(name)
            self.rows[i] = row.inset(Gap.TIGHT / 2, 0.16 * row.height)

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.names, self.vector])
