"""Vectors as columns of numbers or of neurons, with the matrices between them as wires."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product

import numpy as np

from attnviz.illustrations.neurons import neuron
from attnviz.lesson.look.theme import ink_on
from attnviz.stage import PX, Box, Content, Drawable, Size, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.grid import ellipsis, tag_entry

HEADING, HEADING_WIDTH = 84 * PX, 420 * PX
NUMBER_WIDTH, RING, PORT = 210 * PX, 36, 10  # the last two are radii, in pixels
PITCHES = (84 * PX, 170 * PX)  # the least and the greatest distance between rows
THICKNESS = (1.2, 8.0)  # of a wire, for a weight of zero and for the largest


@dataclass(frozen=True, eq=False)
class WiredLayers(fig.Figure["DrawnLayers"]):
    """Columns, with a wire for each entry of the `links` between them, as thick as it is large.

    The first and last layers are printed. Any between them are numbered neurons, of which those in
    `firing` are lit. With `signs`, a coloured wire takes the negative colour if its entry is
    negative, and `signs` says so in the space of a link that has no matrix.
    """

    layers: Sequence[Table]
    links: Sequence[Table | None]
    _: KW_ONLY
    firing: Collection[int] = ()
    signs: Content = ""
    zoom: float = 1  # of the numbers, their dots and the wires

    def draw(self, box: Box) -> "DrawnLayers":
        return DrawnLayers(box, self)

    def wires(
        self, link: int, role: str, *, starts: Collection[int] = (), ends: Collection[int] = ()
    ) -> fig.Part:
        """The wires of a link in a colour: all, or those with these `starts` or `ends`."""

        def draw(drawn: DrawnLayers) -> Drawable:
            matrix = self.links[link]
            roles = {
                (i, j): "negative" if self.signs and matrix and matrix.values[i, j] < 0 else role
                for i, j in drawn.pairs(link)
                if (i in starts or not starts) and (j in ends or not ends)
            }
            wires = [drawn.wire(link, *pair, paint) for pair, paint in roles.items()]
            key = drawn.key() if "negative" in roles.values() else None
            return [tag(wires, z_index=shapes.Layer.LINE + 0.5), key]

        return self.part(draw)

    def asking(self, totals: Table, way: float) -> fig.Part:
        """The neurons take turns, as `way` runs from 0 to 1: each one's wires light up, and its
        total stays beside it.
        """

        def draw(drawn: DrawnLayers) -> Drawable:
            rows = [*drawn.boxes[1]]
            asked = rows[: 1 + int(way * len(rows))]
            numbers: list[Drawable] = []
            for row in asked:
                unit, total = drawn.boxes[1][row], totals.figure(row)
                role = "mlp" if total.printed > 0 else "ink"
                number = Text(total, size=Size.LARGE, role=role, width=150 * PX)
                number.put(unit.right + 180 * PX, unit.y, "right")
                numbers.append(claim(number, Holds(totals, row, 0)))
            return [numbers, self.wires(0, "ink", ends=asked[-1:]).draw(drawn) if way < 1 else None]

        return self.part(draw)

    def ring(self, layer: int, row: int) -> fig.Part:
        """A ring round one neuron."""

        def draw(drawn: DrawnLayers) -> Drawable:
            box = drawn.boxes[layer][row].inset(-6 * PX)
            points = shapes.rounded_points(box, box.width)
            return shapes.Shape(points, stroke="ink", width=5, layer=shapes.Layer.MARK)

        return self.part(draw)

    def note(self, layer: int, row: int, words: Content, side: int) -> fig.Part:
        """Words beside one neuron: on its left for a `side` of −1, and on its right for 1."""

        def draw(drawn: DrawnLayers) -> Drawable:
            unit, text = drawn.boxes[layer][row], Text(words, size=Size.LARGE, width=440 * PX)
            return text.put(unit.x + side * (unit.width + text.advance / 2), unit.y)

        return self.part(draw)


class DrawnLayers:
    """The drawing of a `WiredLayers`. `boxes` has, for each layer, the place of each shown row."""

    def __init__(self, box: Box, figure: WiredLayers) -> None:
        self._figure, last = figure, len(figure.layers) - 1
        span = box.inset(HEADING_WIDTH / 2, 0)._replace(top=box.top - HEADING)
        self._span = span
        self.boxes: list[dict[int, Box]] = []
        self.layers: list[Drawable] = []
        xs = np.linspace(span.left, span.right, last + 1)
        for n, (x, table) in enumerate(zip(xs, figure.layers, strict=True)):
            slots = table.rows.slots(int(span.height / PITCHES[0]))
            rows = span.shrunk_to(height=len(slots) * PITCHES[1]).rows(*[1] * len(slots), gap=0)
            width = 2 * RING * PX if 0 < n < last else NUMBER_WIDTH * figure.zoom
            places = [
                Box.at(x, row.y, width, min(row.height, 2 * RING * PX * figure.zoom))
                for row in rows
            ]
            self.boxes.append({i: it for i, it in zip(slots, places, strict=True) if i is not None})
            over = Box.at(x, box.top - HEADING / 2, HEADING_WIDTH, HEADING)
            self.layers.append(write(over, table.name, size=48, role=table.role, bold=True))
            for i, place in zip(slots, places, strict=True):
                if i is None:
                    self.layers.append(ellipsis(place, Size.BODY, down=True))
                elif 0 < n < last:
                    self.layers.append(_neuron(place, i, i in figure.firing))
                else:
                    self.layers.append(_number(place, table, i, -1 if n else 1, figure.zoom))
        self.links = [self._link(n, matrix) for n, matrix in enumerate(figure.links) if matrix]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.layers, self.links])

    def pairs(self, link: int) -> list[tuple[int, int]]:
        return list(product(self.boxes[link], self.boxes[link + 1]))

    def key(self) -> Drawable:
        """A short negative wire and its meaning, in the space of the link that has no matrix.

        It stands at the foot, unless a note on the ringed neuron may need that place.
        """
        links, span, ringed = self._figure.links, self._span, self._figure.layers[1].ring
        is_low = ringed in self.boxes[1] and self.boxes[1][ringed].y < span.bottom + 100 * PX
        y = span.top - 25 * PX if is_low else span.bottom + 15 * PX
        spaces = Box.at(span.x, y, span.width, 50 * PX).columns(*[1] * len(links), gap=0)
        space = next(it for it, matrix in zip(spaces, links, strict=True) if not matrix)
        if space.x > span.x:  # the neurons' totals stand on its left
            space = space._replace(left=space.left + 150 * PX, right=space.right + 150 * PX)
        sample, words = space.inset(130 * PX, 0).columns(1, 4, gap=16 * PX)
        wire = shapes.line((sample.left, sample.y), (sample.right, sample.y), "negative", 5)
        name = write(words, self._figure.signs, size=40, role="negative", align="left")
        return keyed([wire, name], "negative wire")

    def wire(self, link: int, i: int, j: int, paint: shapes.Paint) -> shapes.Shape:
        matrix, one, other = self._figure.links[link], self.boxes[link][i], self.boxes[link + 1][j]
        assert matrix, "A link with no matrix has no wires."
        sizes = np.abs(matrix.values)
        width = (
            float(np.interp(sizes[i, j], (0, sizes.max() or 1), THICKNESS)) * self._figure.zoom**2
        )
        return shapes.curve([(one.right, one.y), (other.left, other.y)], paint, width)

    def _link(self, link: int, matrix: Table) -> Drawable:
        """Faint wires, each of which turns into its entry when the matrix is next shown."""
        paint = tint("muted", 0.42) if self._figure.signs else tint(matrix.role, 0.22)
        wires = {it: self.wire(link, *it, paint) for it in self.pairs(link)}
        for pair, wire in wires.items():
            tag_entry(matrix, pair, wire, None)
        return list(wires.values())


def _neuron(place: Box, row: int, fires: bool) -> Drawable:
    ring = neuron(place.centre, RING, fires)
    name = write(place.inset(6 * PX), str(row + 1), size=Size.BODY)
    name.paint(ink_on(tint("mlp", fires)))
    return [shapes.glow(ring, "mlp") if fires else None, ring, name]


def _number(place: Box, table: Table, row: int, side: int, zoom: float) -> Drawable:
    """An entry, and on one `side` of it the dot at which its wires meet."""
    port = place.centre + (side * place.width / 2, 0, 0)
    dot = shapes.disc(port, table.role, PORT * zoom)
    if table.is_empty(row, 0):
        return dot
    room = place.inset(28 * PX * zoom, 0)
    number = write(room, table.figure(row), size=52 * zoom, role=table.role, align="right")
    return [dot, claim(number, Holds(table, row, 0))]
