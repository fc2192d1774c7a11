"""A chart of where a word lies between its two senses (across) in each layer (upwards)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.word_line import side_by_side
from attnviz.notation.rich import joined
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    Text,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Reaches, claim
from attnviz.stage.palette import tint
from attnviz.tables.senses import ENDS, MOST_WORDS, ROLES, SensesTables

MARGIN, FOOT, HEADROOM = 150 * PX, 130 * PX, 84 * PX  # left of the chart, under it and over it
PILE_BASE = 180 * PX  # over the ruler, which leaves room for the two sentences under a pile


@dataclass(frozen=True, eq=False)
class LayerChart(fig.Figure["DrawnChart"]):
    """A ruler from one sense to the other, with room above it for the layers."""

    t: SensesTables

    def draw(self, box: Box) -> "DrawnChart":
        return DrawnChart(self.t, box)

    def ends(self, marked: int, *, piled: bool = False) -> fig.Part:
        """The first `marked` ends of the ruler, each with its sense's name and typical words.

        The words are listed under the end, or `piled` up over it.
        """
        return self.part(lambda chart: chart.ends(piled)[:marked])


class DrawnChart:
    def __init__(self, t: SensesTables, box: Box) -> None:
        self._t, self._box = t, box
        self.area = area = Box(box.left + MARGIN, box.bottom + FOOT, box.right, box.top - HEADROOM)
        reach = [*t.positions.values.ravel(), *ENDS]
        self._scale = np.array([0.8 * area.width / np.ptp(reach), area.height / t.senses.layers])
        self._origin = np.array(
            [area.x - (min(reach) + max(reach)) / 2 * self._scale[0], area.bottom]
        )
        x, y = self._origin
        self._axes = shapes.segments(
            [(x, y), (area.left, y)], [(x, y - 16 * PX), (area.right, y)], "muted", 4
        )

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._axes])

    def at(self, position: float, layer: float) -> Array:
        return np.array([*(self._origin + self._scale * (position, layer)), 0])

    def dot(self, position: float, layer: float, role: str, radius: float) -> shapes.Shape:
        dot = shapes.disc(self.at(position, layer), role, radius)
        return claim(dot, Reaches(self._axes, self._scale, np.array([position, layer]), None))

    def ends(self, piled: bool) -> list[Drawable]:
        t, half = self._t, 0.47 * self._box.width
        names, lists, piles, ends = [], [], [], list[Drawable]()
        for n, (sense, words) in enumerate(t.senses.senses.items()):
            value = rich("  ", "+" * (ENDS[n] > 0), t.ends.figure(n))
            axis = Axis.of_words(words, None, numbered=False)
            shown = ["…" if i is None else axis.name(i) for i in axis.slots(MOST_WORDS)]
            listed = joined(" · ", shown)
            piles.append(self._pile(shown, ROLES[n]))
            names.append(Text(token(sense, bold=True), value, size=48, role=ROLES[n], width=half))
            lists.append(Text(listed, size=32, role=ROLES[n], width=half))
        xs = [self.at(end, 0)[0] for end in ENDS]
        for texts, drop in ((names, 52 * PX), (lists, 108 * PX)):
            for text, x in zip(texts, side_by_side(texts, xs, self._box, Gap.WIDE), strict=True):
                text.put(x, self.area.bottom - drop)
        widest = [max(pile, key=lambda it: it.advance) for pile in piles]
        middles = side_by_side(widest, xs, self._box, Gap.WIDE)
        for n, end in enumerate(ENDS):
            post = shapes.dashed(
                [self.at(end, 0), self.at(end, t.senses.layers)], tint(ROLES[n], 0.5)
            )
            base = np.array([middles[n], self.area.bottom + PILE_BASE, 0])
            pitch = self._pitch(len(piles[n]))
            pile = [it.put(base[0], base[1] + i * pitch) for i, it in enumerate(piles[n][::-1])]
            stem = shapes.dashed([base - (0, 40 * PX, 0), self.at(end, 0)], tint(ROLES[n], 0.5))
            marks: Drawable = fig.InTurn([*pile, stem]) if piled else [post, lists[n]]
            ends.append([self.dot(end, 0, ROLES[n], 12), names[n], marks])
        return ends

    def _pitch(self, count: int) -> float:
        return min(60 * PX, (self.area.height - 90 * PX - PILE_BASE) / count)

    def _pile(self, words: Sequence[Content], role: str) -> list[Text]:
        size = 0.9 * self._pitch(len(words)) / PX
        return [Text(it, size=size, role=role, width=2.3) for it in words]
