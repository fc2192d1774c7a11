"""Vectors as columns of units, with the matrices between them as wires."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnviz.notation.tables import Table
from attnviz.stage.box import Box, Drawable
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.step import InTurn
from attnviz.stage.widgets import network


@dataclass(frozen=True, eq=False)
class Network(Figure[network.Network]):
    """Vectors as columns of units, joined by wires.

    `layers` are tables of one column, and `links` are the matrices between them, or None.
    """

    layers: Sequence[Table]
    links: Sequence[Table | None] = ()

    @property
    def share(self) -> float:  # type: ignore[override]
        return len(self.layers) - 0.5

    def extent(self, room: Box) -> Extent:
        return Extent() if self.links else Extent(width=network.NAME_WIDTH)

    def draw(self, box: Box) -> network.Network:
        return network.Network(box, self.layers, self.links)

    def unit(self, layer: int, index: int) -> Part:
        return self.part(lambda net: net.units[layer].get(index))

    def wires(
        self,
        link: int,
        role: str,
        *,
        start: int | None = None,
        end: int | None = None,
        numbered: bool = False,
    ) -> Part:
        """The wires of a link that `start` or `end` at one unit, picked out in a colour."""

        def draw(net: network.Network) -> Drawable:
            numbers = net.weights(link, start, end) if numbered else None
            return InTurn([net.wires(link, role, start, end), numbers])

        return self.part(draw)
