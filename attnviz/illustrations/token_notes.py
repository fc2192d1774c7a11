"""Notes in words under the tokens of a text, and a query that searches them."""

from dataclasses import dataclass

import numpy as np

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.glowing import glowing
from attnviz.illustrations.token_row import Chips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, Stroke, keyed, shapes, write
from attnviz.stage.figures import Part
from attnviz.stage.palette import tint
from attnviz.stage.text.text import SMALLEST

NOTE = "note"  # the colour of the head that writes the notes, and of what it writes
NOTE_DROP, NOTE_HEIGHT = 0.14, 1.1  # from the foot of a chip to the top of its note, and then down
QUERY_DROP, QUERY_SIZE = 0.42, (5.2, 0.9)  # from the foot of the notes, and its width and height


def blank_note(box: Box, role: shapes.Paint) -> shapes.Shape:
    """The outline of a note, with its lower right corner turned up."""
    left, bottom, right, top = box
    fold = min(0.2, box.width / 4)
    corners = [(left, top), (right, top), (right, bottom + fold), (right - fold, bottom), box[:2]]
    return shapes.Shape(shapes.polygon_points(corners), stroke=role, width=2.5)


def _ring(box: Box, role: str) -> shapes.Shape:
    corners = blank_note(box, role).points
    return shapes.Shape(corners, stroke=role, width=Stroke.NORMAL, layer=shapes.Layer.MARK)


@dataclass(frozen=True)
class TokenNotes:
    """A note under each chip of a `text`. It has a `heading`, over the name of a token.

    That token is the one so many places `back` from the note's own.
    """

    text: Excerpt
    heading: Content
    back: int = 1

    def _box(self, chips: Chips, place: int) -> Box:
        chip = chips.boxes[self.text.slots[place]]
        top = chip.bottom - NOTE_DROP
        return chip._replace(top=top, bottom=top - NOTE_HEIGHT).inset(2 * PX, 0)

    def paper(self, place: int, role: str) -> Part:
        """The note of the token at a place, with the name still to come."""

        def draw(chips: Chips) -> Drawable:
            box = self._box(chips, place)
            room = box.inset(2 * PX, 8 * PX).rows(1, 1.4, gap=0)[0]
            return keyed(
                [blank_note(box, role), write(room, self.heading, size=34, role=role)],
                "note",
                place,
            )

        return self.text.row.part(draw)

    def name(self, place: int) -> Part:
        """The name on that note. It flies there from the chip of the token that it names."""
        named = place - self.back

        def draw(chips: Chips) -> Drawable:
            room = self._box(chips, place).inset(8 * PX).rows(1, 1.4, gap=0)[1]
            size = max(SMALLEST, 0.78 * chips.size)
            name = write(room, self.text.name(named), size=size)
            return self.text.from_chip(keyed(name, "name on a note", place, named), named)

        return self.text.row.part(draw)

    def ring(self, place: int, role: str) -> Part:
        return self.text.row.part(lambda it: glowing(_ring(self._box(it, place), role), 1.5))

    def query(self, words: Content, start: int, stop: int, way: float) -> Part:
        """A query that points at the notes, and slides from one place to another as `way` runs."""

        def draw(chips: Chips) -> Drawable:
            first, last = self._box(chips, start), self._box(chips, stop)
            (width, height), top = QUERY_SIZE, first.bottom - QUERY_DROP
            x = first.x + way * (last.x - first.x)
            middle = np.clip(x, STAGE.left + width / 2, STAGE.right - width / 2)
            box = Box.at(middle, top - height / 2, width, height)
            corners = [(x - 0.2, top), (x, first.bottom - 0.1), (x + 0.2, top)]
            outline = shapes.rounded_points(box, 16 * PX)
            pieces: Drawable = [
                shapes.Shape(shapes.polygon_points(corners), fill="query"),
                shapes.Shape(outline, fill=tint("query", 0.1), stroke="query", width=Stroke.THIN),
                write(box.inset(0.2, 0.1), words, size=52, role="query"),
            ]
            return keyed(pieces, "query of the notes")

        return self.text.row.part(draw)
