"""A head's guess, as one bar that is shared out among the words by their chances."""

from dataclasses import dataclass

import numpy as np

from attnviz.lesson.look.theme import ink_on
from attnviz.notation.rich import plain
from attnviz.stage import PX, Box, Content, Drawable, Size, Table, Text, keyed, shapes, write
from attnviz.stage import figures as fig
from attnviz.stage.claims import Holds, Takes, claim
from attnviz.stage.palette import tint

TITLE, BAR, NUMBER = 90 * PX, 120 * PX, 90 * PX  # heights
GAP = 3 * PX  # at each end of a piece


@dataclass(frozen=True, eq=False)
class GuessBar(fig.Figure[Drawable]):
    """A piece for each word, in alphabetical order, as wide as its chance and named if it fits.

    If the bar is `marked`, the piece of the `right` answer is lit, with its chance under it.
    """

    title: Content
    chances: Table
    right: int
    marked: bool = True

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=TITLE + BAR + NUMBER)

    def draw(self, box: Box) -> Drawable:
        title, bar, under = box.rows(TITLE, BAR, NUMBER, gap=0)
        table, parts = self.chances, list[Drawable]([write(title, self.title, size=56)])
        order = sorted(range(table.rows.length), key=lambda i: plain(table.rows.name(i)))
        edges = bar.left + bar.width * np.cumsum([0, *table.values[order, 0]])
        for n, i in enumerate(order):
            place = bar._replace(left=edges[n], right=edges[n + 1])
            place = place.inset(min(GAP, place.width / 4), 0)
            is_lit = self.marked and i == self.right
            fill = tint("value", 1 if is_lit else 0.25)
            piece = claim(shapes.tile(place, fill), Takes(table, i, bar.width, 2 * GAP))
            parts.append(keyed(piece, "chance", i))
            for size in (Size.HUGE, 40, Size.BODY):
                name = Text(table.rows.name(i), size=size, role=ink_on(fill), bold=is_lit)
                if name.advance + 12 * PX < place.width and (size < 50 or place.width > 3):
                    parts.append(keyed(name.put_in(place), "guessed word", i))
                    break
            if is_lit:
                number = Text(table.figure(i), size=Size.HUGE, role="value", bold=True)
                room = under.inset(number.advance / 2, 0)
                number.put(float(np.clip(place.x, room.left, room.right)), under.y)
                parts.append(claim(number, Holds(table, i, 0)))
        return parts
