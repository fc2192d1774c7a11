"""A text cut into pieces, whose letters travel when it is cut in another way."""

from bisect import bisect
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain, groupby

from attnviz.illustrations.token_row import GAP, TokenChips
from attnviz.lesson.measured.token_text import SPACE, spelt_out
from attnviz.notation.rich import Span
from attnviz.stage import PX, Box, Drawable, Rich, keyed, rich, token
from attnviz.stage.figures import Extent
from attnviz.tables.tokens import starts_of

LONGEST = 11  # letters. A longer piece is kept whole, so that it can be cut short.


class Pieces(TokenChips):
    """Chips that show their spaces, and whose letters travel when the text is cut anew.

    The figure takes all the room that it is offered, so that its neighbours stay still when the
    number of lines changes.
    """

    least_on_one_line = 1.0

    def extent(self, room: Box) -> Extent:
        return Extent()

    @cached_property
    def _starts(self) -> list[int]:
        return starts_of(self.tokens)

    def label(self, place: int) -> Rich:
        piece, start = self.tokens[place], self._starts[place]
        if len(piece) > LONGEST or not (piece.isascii() and piece.isprintable()):
            # In many scripts, a letter's shape depends on the next, so the piece stays whole.
            word = (text := spelt_out(piece)).lstrip(SPACE)
            whole = rich(token(text.removesuffix(word), "muted"), token(word))
            return rich(replace(span, key=(self.name, start, span.text)) for span in whole)
        return rich(
            Span(letter, "muted" if letter == SPACE else None, key=(self.name, index, letter))
            for index, letter in enumerate(spelt_out(piece), start)
        )

    def _keyed(self, place: int, tile: Drawable, text: Drawable) -> Drawable:
        return [keyed(tile, self.name, "piece from", self._starts[place]), text]


class MergedPieces(Pieces):
    """Pieces whose lines break where those of the single letters did, if that fits.

    This keeps the letters from crossing one another as they merge.
    """

    def _fitted(self, room: Box) -> tuple[float, list[list[float]]]:
        size, letters = Pieces(list("".join(self.tokens)), size=self.size)._fitted(room)
        ends, afresh = list(accumulate(map(len, letters))), super()._fitted(room)
        pieces = zip(self._starts, chain(*afresh[1]), strict=True)
        runs = groupby(pieces, lambda piece: bisect(ends, piece[0]))
        lines = [[width for _, width in run] for _, run in runs]
        longest = max(sum(line) + GAP * (len(line) - 1) for line in lines)
        return (size, lines) if longest * size * PX <= room.width + PX else afresh
