"""The map of a block as a figure, with the vectors and messages that travel on it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.film.marks import Entrance
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.claims import Rises, claim
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.marks import tag
from attnviz.stage.measures import Gap
from attnviz.stage.shapes import Layer, segments, tile
from attnviz.stage.step import InTurn
from attnviz.stage.text.text import write
from attnviz.stage.widgets import block_map
from attnviz.stage.widgets.grid import tag_entry

MOST_BARS = 8  # of a vector's numbers
MOST_DWARFED = 3  # a vector is drawn no more times smaller than another, or it would vanish
PARCEL = 26  # pixels: the radius of a message that has all the weight


@dataclass(frozen=True, eq=False)
class BlockMap(Figure[block_map.BlockMap]):
    """A stream for each word, running left to right past attention and the MLP to the guess.

    `names` is the scene's `label`, and `norm` is "pre" or "post". `lit` is "attention",
    "projection", "add", "norm", "mlp", "block" or "next". `without` may leave out "norm",
    "projection", and "rest", which is the room for `vectors`. One word alone is drawn larger.
    Unless it is `causal`, attention's wires also lead from later words to earlier ones.
    """

    words: Axis
    names: Callable[[str], Rich]
    norm: str
    _: KW_ONLY
    lit: str = ""
    without: Collection[str] = ()
    causal: bool = True
    share = 2.0

    def extent(self, room: Box) -> Extent:
        return Extent(height=block_map.LONE_PITCH) if self.words.length == 1 else Extent()

    def draw(self, box: Box) -> block_map.BlockMap:
        wide = box.shrunk_to(height=0.9 * box.width)  # in a tall box, the widget would stand on end
        return block_map.BlockMap(
            wide,
            self.names,
            self.words,
            self.norm,
            self.lit,
            without=self.without,
            causal=self.causal,
        )

    @property
    def streams(self) -> Part:
        return self.part(lambda drawn: InTurn(drawn.streams))

    @property
    def ending(self) -> Part:
        """The arrow at the far end of the followed stream, and the name of the guess."""
        return self.part(lambda drawn: InTurn(drawn.ending))

    def branch(self, part: str) -> Part:
        """All of "attention" or of the "mlp", with its wires and plus signs."""
        return self.part(lambda drawn: drawn.parts[part])

    def fittings(self, kind: str) -> Part:
        """Every "norm", or every "projection"."""
        return self.part(
            lambda drawn: InTurn(it for stop, it in drawn.fittings.items() if stop.startswith(kind))
        )

    def ring(self, part: str) -> Part:
        """A ring round any of the parts that can be `lit`."""
        return self.part(lambda drawn: drawn.rings_round(part))

    def vectors(self, table: Table, rest: int, reach: Sequence[Table] = ()) -> Part:
        """Each word's row, as bars that stand on its stream. The scale has room for `reach` too.

        They are at rest 0 before both parts, at 1 between them, or at 2 after both.
        """
        is_lone = self.words.length == 1  # then a table of every word gives the followed one's row
        shown = [it.take(it.rows.followed or 0) if is_lone else it for it in (table, *reach)]
        sizes = [float(np.abs(it.values[:, :MOST_BARS]).max()) for it in shown]
        largest = min(max(sizes), MOST_DWARFED * sizes[0])
        return self.part(
            lambda drawn: [
                standing_bars(
                    drawn.place(f"rest {rest}", i), shown[0].across(i), largest, self._role(i)
                )
                for i in drawn.shown
            ]
        )

    def reading(self, weights: Table) -> Part:
        """The way from each word that the followed one reads, as thick as a column's weight."""
        return self.part(lambda drawn: InTurn(drawn.reading(weights).values()))

    def parcels(self, part: str, way: float, weights: Table | None = None) -> Part:
        """Dots that ride through a part, from the streams at a `way` of 0 to the plus signs at 1.

        With a column of `weights` they all go to the followed word, each as large as its weight.
        """

        def draw(drawn: block_map.BlockMap) -> Drawable:
            dots = []
            for i in drawn.shown:
                end = i if weights is None or self.words.followed is None else self.words.followed
                radius = PARCEL * np.sqrt(weights.values[i, 0] if weights else 0.3)
                x, y = _along(drawn.way(part, i, end), way)
                box = Box.at(x, y, 2 * radius * PX, 2 * radius * PX)
                dots.append(tile(box, block_map.ROLES[part], Layer.LINE, radius))
            return dots

        return self.part(draw)

    def note(self, words: Content) -> Part:
        """A line of words about attention, beside its name on a map of several streams."""

        def draw(drawn: block_map.BlockMap) -> Drawable:
            band = Box.around(drawn.parts["attention"][0])
            left, top = (
                band.right + Gap.WIDE,
                band.top + (Gap.WIDE if len(drawn.shown) == 1 else Gap.TIGHT),
            )
            line = Box(left, top - 64 * PX, drawn.box.right, top)
            return write(line, words, size=38, role="attended", align="left")

        return self.part(draw)

    def along(self, words: Content) -> Part:
        """A line of words that lies on the followed stream, where its branches would be."""

        def draw(drawn: block_map.BlockMap) -> Drawable:
            start, end = drawn.place("fork 1"), drawn.place("add 2")
            line = Box(start.x, start.y + 8 * PX, end.x, start.y + 80 * PX)
            return write(line, words, size=48, role="focus")

        return self.part(draw)

    def under(self, stop: str, figure: Figure[Any], size: float = 300 * PX) -> Part:
        """A figure in a square below a stop of the followed stream, such as "rest 1" or "mlp".

        It hangs below the map, so put a `Space` there for it.
        """

        def draw(drawn: block_map.BlockMap) -> Drawable:
            top = drawn.place("word").bottom - Gap.WIDE
            note: Drawable = figure.draw(Box.at(drawn.place(stop).x, top - size / 2, size, size))
            return note

        return self.part(draw)

    def _role(self, word: int) -> str:
        return "focus" if word == self.words.followed else "ink"


def standing_bars(box: Box, column: Table, largest: float, role: str) -> Drawable:
    """A vector's first numbers, as bars above and below a stream that runs through the box."""
    count = min(column.rows.length, MOST_BARS)
    axis = segments([(box.left, box.y)], [(box.right, box.y)], role, 3, Layer.MARK)
    scale, bars = 0.55 * box.height / (largest or 1), []
    for i, slot in enumerate(box.columns(*[1] * count, gap=box.width / count / 5)):
        bottom, top = sorted((box.y, box.y + column.values[i, 0] * scale))
        bar = tile(Box(slot.left, bottom, slot.right, top), role, Layer.MARK, radius=3)
        tag(bar, entrance=Entrance("grow", (0.0, float(box.y)), (0, 1)))
        tag_entry(column, (i, 0), bar, None)
        bars.append(claim(bar, Rises(column, i, axis, scale)))
    # The stream is thick and has the bars' colour, so it is covered up behind them.
    cover = tile(box.shrunk_to(height=18 * PX), "background", radius=0)
    return [cover.set_z_index(Layer.MARK - 0.5), axis, *bars]


def _along(points: Array, share: float) -> tuple[float, float]:
    """The point that is a share of the way along a line."""
    gone = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    x, y = (float(np.interp(share * gone[-1], gone, points[:, axis])) for axis in (0, 1))
    return x, y
