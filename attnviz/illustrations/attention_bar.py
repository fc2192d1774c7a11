"""A bar that shows how one word's attention is shared among the words."""

from dataclasses import dataclass

from attnviz.lesson.look.theme import ink_on
from attnviz.stage import PX, Box, Drawable, Share, Size, Table, Text, keyed
from attnviz.stage import figures as fig
from attnviz.stage.shapes import Shape


@dataclass(frozen=True, eq=False)
class AttentionBar(fig.Figure[Drawable]):
    """One word's attention as a bar, cut into a named piece for each word that it reads.

    When the bar is next shown with other weights, each piece grows or shrinks in its place.
    """

    weights: Table

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=100 * PX)

    def draw(self, box: Box) -> Drawable:
        pieces = Share.of(box.shrunk_to(1300 * PX, 100 * PX), self.weights).pieces
        return [keyed([piece, self.name(i, piece)], "piece", i) for i, piece in pieces.items()]

    def name(self, word: int, piece: Shape) -> Drawable:
        """Write a word's name on its piece, if it fits."""
        box, ink = Box.around(piece), ink_on(piece.own_fill[0, :3])
        text = Text(self.weights.rows.name(word), size=Size.LARGE, role=ink, bold=True)
        return text.put_in(box) if text.advance + 16 * PX < box.width else None
