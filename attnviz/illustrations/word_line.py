"""A sentence across the whole stage, with room for arcs above it and for anything below it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.stage import PX, Axis, Box, Drawable, Gap, Text, TokenRow, dim, keyed, shapes
from attnviz.stage import figures as fig


@dataclass(frozen=True, eq=False)
class WordLine(fig.Figure["DrawnWordLine"]):
    """A sentence on one line, with free room above and below it.

    `level` is how far up its box the line stands, from 0 to 1. `roles` colours some words. If `lit`
    names some words, the others are dimmed. Each word gets at least `narrowest` pixels. The word at
    `changing` turns into whichever word is `changing` in the next picture.
    """

    words: Axis
    _: KW_ONLY
    roles: Mapping[int, str] = field(default_factory=dict)
    lit: Collection[int] | None = None
    level: float = 0.5
    narrowest: float = 0
    changing: int | None = None
    margin: float = 0  # kept free on the left

    def draw(self, box: Box) -> "DrawnWordLine":
        box = Box(box.left + self.margin, *box[1:])
        line = Box.at(box.x, box.bottom + self.level * box.height, box.width, 0)
        row = TokenRow(line, self.words, narrowest=self.narrowest, largest=72, spaced=False)
        for i, word in row.words.items():
            if i in self.roles:
                word.paint(self.roles[i])
            elif self.lit is not None and i not in (*self.lit, self.words.followed):
                dim(word)
        if self.changing is not None:
            keyed(row.words.get(self.changing), "changing word")
        return DrawnWordLine(row, box)

    def word(self, *places: int) -> fig.Part:
        return self.part(lambda it: fig.InTurn(it.row.words.get(i) for i in places))

    def link(self, start: int, end: int, role: str) -> fig.Part:
        """A glowing arch from one word to another. It swings to wherever it is next shown."""

        def draw(it: DrawnWordLine) -> Drawable:
            arch = it.arch(start, end, role, 7)
            tail = shapes.disc(arch.points[0], "focus")
            tip = shapes.disc(it.row.top(end), role, 14)
            return keyed([[glowing(arch, 1.3), tail], [shapes.glow(tip, role), tip]], "link")

        return self.part(draw)

    def underline(self, word: int, role: str = "ink") -> fig.Part:
        def draw(it: DrawnWordLine) -> Drawable:
            if word not in it.row.words:
                return None
            ink, y = Box.around(it.row.words[word]), it.below.top
            return keyed(shapes.curve([(ink.left, y), (ink.right, y)], role, 6), "underline")

        return self.part(draw)

    def doubt(self, start: int, end: int, role: str) -> fig.Part:
        """A dotted arch, for a link that may or may not hold."""

        def draw(it: DrawnWordLine) -> Drawable:
            if not {start, end} <= {*it.row.shown}:
                return None
            way = it.arch(start, end, role, 1)
            steps = np.linspace(0, 1, 2 + int(way.get_arc_length() / (24 * PX)))
            return fig.InTurn(shapes.disc(along(way, step), role, 4) for step in steps)

        return self.part(draw)


class DrawnWordLine:
    """The words, with the box `above` them and the box `below` them."""

    def __init__(self, row: TokenRow, box: Box) -> None:
        first = row.boxes[row.shown[0]]
        self.row = row
        self.above = Box(box.left, first.top, box.right, box.top)
        self.below = Box(box.left, box.bottom, box.right, first.bottom)

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self.row)

    def x(self, word: int) -> float:
        return self.row.boxes[word].x

    def arch(self, start: int, end: int, paint: shapes.Paint, width: float) -> shapes.Shape:
        return self.row.arc(start, end, self.above.top - 2 * Gap.TIGHT, paint, width)


def along(arch: shapes.Shape, way: float) -> Array:
    """The point that is this share of the way along an arch, from 0 to 1."""
    t = np.linspace(0, 1, 33)[:, None]
    blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points = np.vstack([blend @ curve for curve in arch.points.reshape(-1, 4, 3)])
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    return np.array([np.interp(way * lengths[-1], lengths, each) for each in points.T])


def side_by_side(texts: Sequence[Text], xs: Sequence[float], box: Box, gap: float) -> list[float]:
    """Where to centre some texts on one line, each as near its own x as the others allow."""
    order, halves = np.argsort(xs, kind="stable"), [(it.advance + gap) / 2 for it in texts]
    pushed = []
    for way, near, far in ((1, box.left, box.right), (-1, box.right, box.left)):
        places, edge = [way * x for x in xs], way * near - gap / 2
        for n in order[::way]:  # each is pushed on by the one before it
            places[n] = max(places[n], edge + halves[n])
            edge = places[n] + halves[n]
        edge = way * far + gap / 2
        for n in order[::-way]:  # and back again by the far side of the box
            places[n] = min(places[n], edge - halves[n])
            edge = places[n] - halves[n]
        pushed.append(way * np.array(places))
    return [float(x) for x in np.mean(pushed, axis=0)]
