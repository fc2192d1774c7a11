"""A phrase that a model wrote twice, with arrows to show how it copied the first one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from attnviz.illustrations.token_row import COPIED, Chips, TokenChips
from attnviz.stage import Box, Content, Drawable, InTurn, Stroke, Table, shapes, write
from attnviz.stage.claims import Spans, claim
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint

ROLES = "weight", "focus"  # the colours of the first row and of the second


@dataclass(frozen=True)
class DrawnEcho:
    rows: list[Chips]
    things: Drawable

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.things])


@dataclass(frozen=True, eq=False)
class Echo(Figure[DrawnEcho]):
    """A `row` of chips drawn twice, each copy with a name and bars for its tokens' `chances`."""

    row: TokenChips
    chances: Sequence[Table]
    names: Sequence[Content]

    def draw(self, box: Box) -> DrawnEcho:
        rows: list[Chips] = []
        things: list[Drawable] = []
        for copy, way in enumerate((1, -1)):
            role, y = ROLES[copy], box.y + 1.25 * way
            row = replace(
                self.row, roles=dict.fromkeys(range(len(self.row.tokens)), role), name=role
            )
            rows.append(chips := row.draw(Box.at(box.x, y, box.width, 1)))
            track = min(it.width for it in chips.boxes)
            gauges = [
                self._gauge(Box.at(it.x, y + 0.72 * way, track, 0.24), copy, place)
                for place, it in enumerate(chips.boxes)
            ]
            name = write(Box.at(box.x, y + 1.35 * way, box.width, 0.6), self.names[copy], size=48)
            things.append([chips.chips, gauges, name])
        return DrawnEcho(rows, things)

    def _gauge(self, track: Box, copy: int, place: int) -> Drawable:
        chances, role = self.chances[copy], ROLES[copy]
        bar = track._replace(right=track.left + chances.values[place, 0] * track.width)
        axis = shapes.line(track[:2], (track.left, track.top), "faint")
        filled = shapes.tile(bar, role, shapes.Layer.MARK, radius=4)
        claim(filled, Spans(chances, place, axis, track.width))
        return [shapes.tile(track, tint(role, 0.15), radius=4), axis, filled]

    @property
    def arrows(self) -> Part:
        """An arrow from each token of the second row to the token after it in the first row."""

        def draw(it: DrawnEcho) -> Drawable:
            first, second = it.rows
            return InTurn(
                shapes.arrow(second.top(i - 1), first.bottom(i), COPIED, Stroke.NORMAL)
                for i in range(1, len(first.boxes))
            )

        return self.part(draw)
