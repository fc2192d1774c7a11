"""The two heads of an induction circuit, and the note that one writes for the other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.illustrations.whole_model import ATTENTION, part_tile
from attnviz.stage import Box, Content, Drawable, Stroke, shapes, write
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint

CHIP, HEAD_WIDTH = 1.6, 0.7  # the widths of a token's chip, and of the band that stands for a head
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
    """A diagram of three tokens, each with a horizontal lane that passes through two heads.

    From the top, the lanes are for the token before `sought`, the token at `sought` and the token
    at `last`. The first and the third are the same token, so `twins` has a label for each.
    """

    text: Excerpt
    sought: int
    last: int
    heads: tuple[Content, Content]
    twins: tuple[Content, Content]

    def draw(self, box: Box) -> DrawnCircuit:
        start, end, top = box.left + CHIP, box.right - CHIP - 0.1, box.top - 0.7
        xs = start + 1.7, start + 0.68 * (end - start), end
        ys = np.linspace(top - 0.75, box.bottom + 0.45, 3).tolist()
        things: list[Drawable] = []
        for x, name in zip(xs, self.heads, strict=False):
            band = Box(x - HEAD_WIDTH / 2, box.bottom, x + HEAD_WIDTH / 2, top)
            things += [part_tile(band, ATTENTION, 0.6).set_z_index(shapes.Layer.PANEL)]
            things += [write(Box.at(x, top + 0.35, 4.6, 0.55), name, size=48, role="weight")]
        places, roles = (self.sought - 1, self.sought, self.last), (LAST, COPIED, LAST)
        for place, y, role in zip(places, ys, roles, strict=True):
            things += [self._chip(place, box.left + CHIP / 2, y)]
            things += [shapes.tile(Box(start, y - 0.15, end, y + 0.15), tint(role, 0.14))]
            things += [shapes.line((start, y), (end, y), tint(role, 0.7), Stroke.THIN)]
        for y, name in zip(ys[::2], self.twins, strict=True):
            above = Box.at(box.left + CHIP / 2, y + 0.68, CHIP, 0.5)
            things += [write(above, name, size=44, role=LAST)]
        return DrawnCircuit(things, xs, ys)

    def _chip(self, place: int, x: float, y: float) -> Drawable:
        return self.text.row.draw_chip(self.text.slots[place], Box.at(x, y, CHIP, 0.8), 60)

    def carried(self, head: int, role: str, way: float) -> Part:
        """A dot that a head moves down to the next lane and along it, as `way` goes from 0 to 1."""

        def draw(it: DrawnCircuit) -> Drawable:
            x, (source, target) = it.xs[head], it.ys[head : head + 2]
            stop = it.xs[head + 1] - 0.2 * head
            spot = np.interp(way, (0.4, 1), (x, stop)), np.interp(way, (0, 0.4), (source, target))
            trail = [(x, source), (x, spot[1]), spot]
            line = shapes.segments(trail[:-1], trail[1:], role, Stroke.BOLD)
            return [line, shapes.disc(np.array([*spot, 0]), role, 22)]

        return self.part(draw)

    def words(self, lane: int, head: int, heading: Content, words: Content, role: str) -> Part:
        """A heading and a line of words over a lane, just after a head."""

        def draw(it: DrawnCircuit) -> Drawable:
            left, right = (
                it.xs[head] + HEAD_WIDTH,
                it.xs[2] + CHIP if head else it.xs[1] - HEAD_WIDTH,
            )
            y = it.ys[lane] + 0.2 + 0.3 * head
            top, bottom = Box(left, y, right, y + 1.1).rows(1, 1.3, gap=0)
            return [write(top, heading, size=40, role=role), write(bottom, words, size=54)]

        return self.part(draw)

    @property
    def match(self) -> Part:
        """An arrow from the last token's lane up to the lane whose key matches its query."""

        def draw(it: DrawnCircuit) -> Drawable:
            foot, tip = (np.array([it.xs[1], it.ys[lane], 0]) for lane in (PRESENT, SOUGHT))
            return shapes.arrow(foot, tip - (0, 0.22, 0), "query", Stroke.BOLD)

        return self.part(draw)

    @property
    def answer(self) -> Part:
        """The chip of the predicted token, at the end of the last lane."""
        return self.part(
            lambda it: self._chip(self.last + 1, it.xs[2] + 0.1 + CHIP / 2, it.ys[PRESENT])
        )
