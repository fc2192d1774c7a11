"""How two heads copy a token: each token gets a note of the one before, and a query finds one."""

from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.token_row import Chips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Stroke, keyed, shapes, write
from attnviz.stage.figures import Part
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST

NOTE_DROP, NOTE_HEIGHT = 0.1, 1.05  # from the foot of a chip to the top of its note, and then down
QUERY_DROP, QUERY_SIZE = 0.36, (4.9, 1.2)  # from the foot of the notes, and its width and height


@dataclass(frozen=True)
class TokenNotes:
    """Notes that hang under the chips of a `text`. Each says `after`, and then names a token."""

    text: Excerpt
    after: Content

    def _box(self, chips: Chips, place: int) -> Box:
        chip = chips.boxes[self.text.slots[place]]
        top = chip.bottom - NOTE_DROP
        width = min(it.width for it in chips.boxes)
        return Box.at(chip.x, top - NOTE_HEIGHT / 2, width, NOTE_HEIGHT)

    def paper(self, place: int, role: str) -> Part:
        """The note of the token at a place, with the name of the token before it still to come."""

        def draw(chips: Chips) -> Drawable:
            box = self._box(chips, place)
            corners = shapes.rounded_points(box, 12 * PX)
            tile = shapes.Shape(corners, fill=tint(role, 0.12), stroke=role, width=Stroke.THIN)
            words = write(box.inset(8 * PX).rows(1, 1.4, gap=0)[0], self.after, size=34, role=role)
            return keyed([tile, words], "note", place)

        return self.text.row.part(draw)

    def name(self, place: int) -> Part:
        """The name on that note. It flies there from the chip of the token that it names."""

        def draw(chips: Chips) -> Drawable:
            room = self._box(chips, place).inset(8 * PX).rows(1, 1.4, gap=0)[1]
            name = write(room, self.text.name(place - 1), size=max(SMALLEST, 0.8 * chips.size))
            return self.text.from_chip(keyed(name, "name on a note", place), place - 1)

        return self.text.row.part(draw)

    def ring(self, place: int, role: str) -> Part:
        return self.text.row.part(
            lambda it: shapes.outline(self._box(it, place), role, Stroke.BOLD)
        )

    def query(self, heading: Content, words: Content, start: int, stop: int, way: float) -> Part:
        """A query that points at the notes, and slides from one place to another as `way` runs."""

        def draw(chips: Chips) -> Drawable:
            first, last = self._box(chips, start), self._box(chips, stop)
            (width, height), top = QUERY_SIZE, first.bottom - QUERY_DROP
            x = first.x + way * (last.x - first.x)
            middle = np.clip(x, STAGE.left + width / 2, STAGE.right - width / 2)
            box = Box.at(middle, top - height / 2, width, height)
            corners = [(x - 0.2, top), (x, first.bottom - 0.06), (x + 0.2, top)]
            upper, lower = box.inset(0.12).rows(1, 1.4, gap=0)
            pieces: Drawable = [
                shapes.Shape(shapes.polygon_points(corners), fill="query"),
                shapes.outline(box, "query", Stroke.THIN),
                write(upper, heading, size=34, role="query"),
                write(lower, words, size=48),
            ]
            return keyed(pieces, "query of the notes")

        return self.text.row.part(draw)
