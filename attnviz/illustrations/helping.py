"""One helping of attention, and how it is shared out."""

from dataclasses import dataclass

from attnviz.lesson.look.theme import ink_on
from attnviz.stage import PX, Box, Drawable, Share, Size, Table, Text, keyed
from attnviz.stage import figures as fig
from attnviz.stage.palette import heat


@dataclass(frozen=True, eq=False)
class Helping(fig.Figure[Drawable]):
    """All of a head's attention as one bar, cut into a piece for each word. It has no digits.

    When it is next shown with other weights, each piece grows or shrinks in its place.
    """

    weights: Table

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=100 * PX)

    def draw(self, box: Box) -> Drawable:
        pieces = Share.of(box.shrunk_to(1300 * PX, 100 * PX), self.weights).pieces
        return [
            keyed([piece, self.name(i, Box.around(piece))], "piece", i)
            for i, piece in pieces.items()
        ]

    def name(self, word: int, piece: Box) -> Drawable:
        ink, name = ink_on(heat(self.weights.values[word, 0])), self.weights.rows.name(word)
        text = Text(name, size=Size.LARGE, role=ink)
        return text.put_in(piece) if text.advance + 16 * PX < piece.width else None
