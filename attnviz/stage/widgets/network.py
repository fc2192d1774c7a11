"""Vectors as columns of units, and the matrices between them as wires."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from attnviz.core import Array
from attnviz.lesson.look.theme import ink_on
from attnviz.notation.axes import Axis, Slots, shown
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Holds, Place, claim
from attnviz.stage.marks import tag
from attnviz.stage.measures import Size
from attnviz.stage.palette import colour, tint
from attnviz.stage.shapes import Layer, Paint, Shape, curve, rounded_points, tile
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.grid import ellipsis, tag_entry

HEADING, NAME_WIDTH = 100 * PX, 230 * PX
UNIT_WIDTH, UNIT_HEIGHT = 168 * PX, 92 * PX
PITCHES = (64 * PX, 160 * PX)  # the least and the most
WIRED = 3.2  # how much wider a gap is with a matrix in it
THICKNESS = (1.2, 7.0)  # of a wire, for a weight of zero and for the largest


class Network:
    """Vectors as columns of units, joined by wires that are as thick as their weights are large.

    `layers` are tables of one column, and `links` are the matrices between them, or None. A unit is
    shaded by how far above zero it is.
    """

    def __init__(self, box: Box, layers: Sequence[Table], links: Sequence[Table | None]) -> None:
        self._links, body = links, box._replace(top=box.top - HEADING)
        span = box.inset((NAME_WIDTH - UNIT_WIDTH) / 2 + UNIT_WIDTH, 0)
        self.gaps = (
            span._replace(top=body.top).columns(
                *(WIRED if link else 1 for link in links), gap=UNIT_WIDTH
            )
            if links
            else []
        )
        first = span.left - UNIT_WIDTH / 2 if links else box.x
        xs = [first, *(gap.right + UNIT_WIDTH / 2 for gap in self.gaps)]
        self.boxes: list[dict[int, Box]] = []
        self.units: list[dict[int, Drawable]] = []
        self.layers: list[Drawable] = []
        for x, table in zip(xs, layers, strict=True):
            slots, places = _places(body._replace(left=x, right=x), table.rows)
            self.boxes.append({i: places[slots.index(i)] for i in shown(slots)})
            top = Box.at(x, box.top - HEADING / 2, NAME_WIDTH, HEADING)
            name = write(top, table.name, size=40, role=table.role, bold=True, lines=2)
            gaps = [places[n] for n, i in enumerate(slots) if i is None]
            units = {i: _unit(table, i, place, slots) for i, place in self.boxes[-1].items()}
            self.units.append(units)
            self.layers.append(
                [name, units.values(), [ellipsis(it, Size.BODY, down=True) for it in gaps]]
            )
        self.links = [self._link(n, box.top) if link else None for n, link in enumerate(links)]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.layers, self.links])

    def wires(
        self, link: int, role: Paint, start: int | None = None, end: int | None = None
    ) -> list[Shape]:
        """Those of a link that `start` or `end` at one unit, or all, drawn over the plain ones."""
        wires = [self._wire(link, *pair, role, 1.5) for pair in self._pairs(link, start, end)]
        return tag(wires, z_index=Layer.LINE + 0.5)

    def weights(self, link: int, start: int | None = None, end: int | None = None) -> Drawable:
        """The numbers on the wires that `start` or `end` at one unit."""
        matrix, along, tags = self._matrix(link), 0.3 if start is None else 0.7, list[Drawable]()
        for i, j in self._pairs(link, start, end):
            one, other = self._ends(link, i, j)
            x, y, _ = one + along * (other - one)
            number = Text(matrix.figure(i, j), size=Size.BODY + 4, role=matrix.role).put(x, y)
            back = tile(Box.at(x, y, number.advance + 20 * PX, 50 * PX), "background", Layer.MARK)
            tags += [back, claim(number, Holds(matrix, i, j))]
        return tags

    def _matrix(self, link: int) -> Table:
        if (matrix := self._links[link]) is None:
            raise ValueError(f"The network's link {link} has no matrix, and so no wires.")
        return matrix

    def _link(self, link: int, top: float) -> Drawable:
        matrix, gap = self._matrix(link), self.gaps[link]
        place = gap.inset((NAME_WIDTH - UNIT_WIDTH) / 2, 0)._replace(bottom=gap.top, top=top)
        name = write(place, matrix.name, size=56, role=matrix.role, bold=True)
        plain = tint("faint", 0.5)
        wires = [
            tag(self._wire(link, *pair, plain), key=("wire", matrix.address(*pair)))
            for pair in self._pairs(link, None, None)
        ]
        return [name, wires]

    def _pairs(self, link: int, start: int | None, end: int | None) -> list[tuple[int, int]]:
        pairs = product(self.boxes[link], self.boxes[link + 1])
        return [(i, j) for i, j in pairs if start in (None, i) and end in (None, j)]

    def _ends(self, link: int, i: int, j: int) -> Array:
        one, other = self.boxes[link][i], self.boxes[link + 1][j]
        return np.array([[one.right, one.y, 0], [other.left, other.y, 0]])

    def _wire(self, link: int, i: int, j: int, role: Paint, extra: float = 0) -> Shape:
        sizes = np.abs(self._matrix(link).values)
        width = float(np.interp(sizes[i, j], (0, sizes.max() or 1), THICKNESS))
        return curve(self._ends(link, i, j), role, width + extra)


def _places(line: Box, axis: Axis) -> tuple[Slots, list[Box]]:
    slots = axis.slots(int(line.height / PITCHES[0]))
    rows = line.shrunk_to(height=len(slots) * PITCHES[1]).rows(*[1] * len(slots), gap=0)
    return slots, [
        Box.at(it.x, it.y, UNIT_WIDTH, min(0.82 * it.height, UNIT_HEIGHT)) for it in rows
    ]


def _unit(table: Table, i: int, box: Box, layer: object) -> Drawable:
    """Draw one unit. A full shade needs a value of at least 1, so small numbers look faint."""
    role, empty = "muted" if table.role == "ink" else table.role, table.is_empty(i, 0)
    strength = 0 if empty else max(table.values[i, 0], 0) / max(table.values.max(), 1)
    fill = tint(role, 0.85 * strength, "panel")
    edge = colour("ink") if i == table.ring else tint(role, 0.6)
    points, width = rounded_points(box, box.height / 2), 5 if i == table.ring else 2
    back = Shape(points, fill=fill, stroke=edge, width=width, layer=Layer.MARK)
    size = min(48, box.height / PX * 0.58)
    number = None if empty else write(box.inset(10 * PX, 0), table.figure(i), size=size)
    tag_entry(table, (i, 0), back, number)
    if number:
        number.paint(ink_on(fill))
        claim(number, Place(layer, row=i), Holds(table, i, 0))
    return [back, number]
