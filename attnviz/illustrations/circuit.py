"""The two heads of an induction circuit, on the residual streams of the three tokens concerned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.stage import Box, Content, Drawable, Stroke, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint

CHIP, SLAB = 1.6, 0.7  # widths
EARLIER, SOUGHT, PRESENT = range(3)  # the lanes, from the top


@dataclass(frozen=True)
class DrawnCircuit:
    things: Drawable
    xs: tuple[float, float, float]  # of the two heads, and of the lanes' far end
    ys: list[float]  # of the lanes

    def __iter__(self) -> Iterator[Drawable]:
        yield self.things


@dataclass(frozen=True, eq=False)
class Circuit(Figure[DrawnCircuit]):
    """Lanes for the token at `sought`, the one before it and that at `last`, through two heads."""

    text: Excerpt
    sought: int
    last: int
    heads: tuple[Content, Content]
    lane_name: Content

    def draw(self, box: Box) -> DrawnCircuit:
        start, end, top = box.left + CHIP, box.right - CHIP - 0.1, box.top - 0.7
        xs = start + 0.9, start + 0.63 * (end - start), end
        ys = np.linspace(top - 0.75, box.bottom + 0.5, 3).tolist()
        things: list[Drawable] = []
        for x, name in zip(xs, self.heads, strict=False):
            slab = Box(x - SLAB / 2, box.bottom, x + SLAB / 2, top)
            things += [shapes.tile(slab, tint("weight", 0.3), shapes.Layer.PANEL)]
            things += [write(Box.at(x, top + 0.35, 4.6, 0.55), name, size=48, role="weight")]
        for place, y in zip((self.sought - 1, self.sought, self.last), ys, strict=True):
            things += [self._chip(place, box.left + CHIP / 2, y)]
            things += [shapes.line((start, y), (end, y), "muted", Stroke.THIN)]
        over = Box(xs[0] + SLAB, ys[EARLIER] + 0.1, xs[1] - SLAB, ys[EARLIER] + 0.6)
        return DrawnCircuit([things, write(over, self.lane_name, size=40)], xs, ys)

    def _chip(self, place: int, x: float, y: float) -> Drawable:
        return self.text.row.draw_chip(self.text.slots[place], Box.at(x, y, CHIP, 0.8), 60)

    def carried(self, head: int, role: str, way: float) -> Part:
        """What a head hands to the next lane down, as it crosses and then rides along that lane."""

        def draw(it: DrawnCircuit) -> Drawable:
            x, (source, target) = it.xs[head], it.ys[head : head + 2]
            stop = it.xs[head + 1] - 0.2 * head
            spot = np.interp(way, (0.4, 1), (x, stop)), np.interp(way, (0, 0.4), (source, target))
            trail = [(x, source), (x, spot[1]), spot]
            line = shapes.segments(trail[:-1], trail[1:], role, Stroke.BOLD)
            return [line, shapes.disc(np.array([*spot, 0]), role, 22)]

        return self.part(draw)

    def words(self, lane: int, head: int, heading: Content, words: Content, role: str) -> Part:
        """Two lines over a lane, just after a head."""

        def draw(it: DrawnCircuit) -> Drawable:
            left, right = it.xs[head] + SLAB, it.xs[2] + CHIP if head else it.xs[1] - SLAB
            y = it.ys[lane] + 0.2 + 0.3 * head
            top, bottom = Box(left, y, right, y + 1.1).rows(1, 1.3, gap=0)
            return [write(top, heading, size=40, role=role), write(bottom, words, size=54)]

        return self.part(draw)

    @property
    def match(self) -> Part:
        """The last token's query looks up at the key that it matches."""

        def draw(it: DrawnCircuit) -> Drawable:
            foot, tip = (np.array([it.xs[1], it.ys[lane], 0]) for lane in (PRESENT, SOUGHT))
            return shapes.arrow(foot, tip - (0, 0.22, 0), "query", Stroke.BOLD)

        return self.part(draw)

    @property
    def answer(self) -> Part:
        return self.part(
            lambda it: self._chip(self.last + 1, it.xs[2] + 0.1 + CHIP / 2, it.ys[PRESENT])
        )
