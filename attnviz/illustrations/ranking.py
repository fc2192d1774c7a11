"""Words side by side, each under a bar for its score or its chance."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from attnviz.film.marks import Entrance
from attnviz.lesson.look.theme import ink_on
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Table,
    Text,
    arithmetic,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Rises, claim
from attnviz.stage.marks import tag
from attnviz.stage.palette import tint
from attnviz.stage.widgets.share import Share
from attnviz.tables.predict import Darts

LABEL, NUMBER = 64 * PX, 60 * PX  # the heights of a word and of the number over its bar
WIDEST_BAR, NAME_GAP = 210 * PX, 28 * PX


@dataclass(frozen=True, eq=False)
class Ranking(fig.Figure["DrawnRanking"]):
    """A bar chart of a column of scores or chances, with a word under each bar.

    Chances are printed in per cent, on a scale that ends at `top`. The word at `lit` stands out.
    With `lumped`, the last bar stands for all the remaining words and is faint.
    """

    table: Table
    _: KW_ONLY
    lit: int | None = None
    top: float = 1.0
    lumped: bool = False
    share = 2.0

    def draw(self, box: Box) -> "DrawnRanking":
        return DrawnRanking(box, self)

    @property
    def bars(self) -> fig.Part:
        """Each word with its bar, one after another."""
        return self.part(lambda drawn: fig.InTurn(zip(drawn.labels, drawn.entries, strict=True)))

    def inset(self, figure: fig.Figure[Any]) -> fig.Part:
        """A figure in the room over the bars of the unlikely words."""
        return self.part(lambda drawn: figure.draw(drawn.free))


class DrawnRanking:
    """The drawing of a `Ranking`. A word's bar glides when the word is next shown with another."""

    def __init__(self, box: Box, ranking: Ranking) -> None:
        table, values = ranking.table, ranking.table.values[:, 0]
        is_chance = table.role == "weight"
        plot = Box(box.left, box.bottom + LABEL, box.right, box.top - NUMBER)
        low, high = (0, ranking.top) if is_chance else (min(0, *values), max(0, *values))
        scale = plot.height / ((high - low) or 1)
        zero = plot.bottom - low * scale
        width = plot.width if ranking.lumped else min(plot.width, WIDEST_BAR * len(values))
        row = Box(plot.left, plot.bottom, plot.left + width, plot.top)
        self.free = Box(box.left + 0.22 * box.width, box.bottom + 0.45 * box.height, *box[2:])
        self.axis = keyed(shapes.line((row.left, zero), (row.right, zero), "muted"), "ranking")
        self.labels: list[Drawable] = []
        self.entries: list[Drawable] = []
        for i, slot in enumerate(row.columns(*[1] * len(values), gap=0)):
            is_lit, name = i == ranking.lit, table.rows.name(i)
            is_lump = ranking.lumped and i == len(values) - 1
            role = "muted" if is_lump else "weight" if values[i] >= 0 else "negative"
            foot = Box(slot.left, box.bottom, slot.right, plot.bottom).inset(8 * PX, 0)
            self.labels.append(write(foot, name, size=44, role="weight" if is_lit else "ink"))
            bottom, top = sorted((zero, zero + values[i] * scale))
            fill = tint(role, 0.45 if is_lump else 1)
            bar = shapes.tile(
                Box(slot.left, bottom, slot.right, top).inset(slot.width / 7, 0),
                fill,
                shapes.Layer.MARK,
            )
            tag(bar, key=("bar of", name[0].key), entrance=Entrance("grow", (0, zero), (0, 1)))
            figure = table.figure(i)
            text = rich(arithmetic.per_cent(figure), "%") if is_chance else figure
            number = Text(text, size=40, bold=is_lit, width=slot.width - 8 * PX)
            number.put(slot.x, top + NUMBER * 0.55)
            if is_chance and not arithmetic.per_cent(figure).printed:
                number = Text()  # a tiny chance is not none, so it is not given as 0%
            claim(bar, Rises(table, i, self.axis, scale))
            self.entries.append([bar, number if is_chance else claim(number, Holds(table, i, 0))])

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self.axis, self.labels, self.entries])


@dataclass(frozen=True, eq=False)
class Dartboard(fig.Figure[Drawable]):
    """A picture of sampling: the chances laid end to end as a strip, with `darts` falling on it.

    Each dart picks the word whose piece it lands on.
    """

    chances: Table
    darts: Darts | None = None
    heading: Content = ""

    def draw(self, box: Box) -> Drawable:
        table, strip = self.chances, self._strip(box)
        pieces = Share.of(strip, table).pieces
        names = _names_under(strip, {i: Box.around(it) for i, it in pieces.items()}, table)
        for i, piece in pieces.items():
            place = Box.around(piece)
            number = Text(arithmetic.per_cent(table.figure(i)), "%", size=48, bold=True)
            if number.advance + 8 * PX < place.width:
                number.paint(ink_on(piece.fill_rgbas[0, :3]))
                names.append(number.put_in(place))
        board = keyed(shapes.tile(strip, "panel", shapes.Layer.PANEL), "board")
        return [
            board,
            pieces.values(),
            names,
            self._thrown(box, self.darts) if self.darts else None,
        ]

    def _strip(self, box: Box) -> Box:
        foot = box.bottom + 1.6 * LABEL
        return box._replace(bottom=foot, top=foot + 0.26 * box.height)

    def _thrown(self, box: Box, darts: Darts) -> Drawable:
        strip, count = self._strip(box), len(darts.places)
        room = box.top - 1.6 * LABEL - strip.top
        thrown = fig.InTurn([write(box._replace(bottom=box.top - LABEL), self.heading, size=52)])
        for n, (place, hit) in enumerate(zip(*darts, strict=True)):
            x, role = strip.left + place * strip.width, "weight" if hit else "ink"
            tail = np.array([x, strip.top + room * (1 - 0.6 * n / count), 0])
            dart = shapes.arrow(tail, np.array([x, strip.top, 0]), role, 5)
            thrown.append(keyed([dart, shapes.disc(tail, role, 11)], "dart", n))
        return thrown


def _names_under(strip: Box, pieces: dict[int, Box], table: Table) -> list[Drawable]:
    """Each piece's word, all on one line. A word that had to move aside is tied to its piece."""
    widest = strip.width / len(pieces) - NAME_GAP
    names = {i: Text(table.rows.name(i), size=44, width=widest) for i in pieces}
    lefts, limit = {}, strip.right
    for i in reversed(pieces):
        lefts[i] = min(pieces[i].x - names[i].advance / 2, limit - names[i].advance)
        limit = lefts[i] - NAME_GAP
    drawn, limit = list[Drawable](), strip.left
    for i, name in names.items():
        left = max(lefts[i], limit)
        limit, x = left + name.advance + NAME_GAP, left + name.advance / 2
        tie = shapes.line((pieces[i].x, strip.bottom), (x, strip.bottom - 0.5 * LABEL), "muted")
        drawn.append([name.put(x, strip.bottom - LABEL), tie])
    return drawn
