"""A sentence as a figure: as a line of words, as tokens, or under the arcs of a word's gaze."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from attnviz.notation.axes import Axis
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box
from attnviz.stage.figures.base import Extent, Figure, Part
from attnviz.stage.shapes import dim
from attnviz.stage.step import InTurn
from attnviz.stage.widgets import gaze, sentence


@dataclass(frozen=True, eq=False)
class Sentence(Figure[sentence.TokenRow]):
    """The words on one line, with the followed one in its colour. A long sentence is elided.

    If `lit` names some words, the others are dimmed. With `spaced`, the words stand far enough
    apart for something to be drawn over each.
    """

    words: Axis
    _: KW_ONLY
    lit: Collection[int] | None = None
    size: float = 52
    spaced: bool = False

    def extent(self, room: Box) -> Extent:
        return Extent(height=(sentence.CHIP_HEIGHT if self.spaced else 1.4) * self.size * PX)

    def draw(self, box: Box) -> sentence.TokenRow:
        row = sentence.TokenRow(box, self.words, largest=self.size, spaced=self.spaced)
        lit = row.shown if self.lit is None else [*self.lit, self.words.followed]
        dim([word for i, word in row.words.items() if i not in lit])
        return row

    def word(self, *places: int) -> Part:
        return self.part(lambda row: [row.words.get(i) for i in places])


@dataclass(frozen=True, eq=False)
class Words(Figure[sentence.Words]):
    """Every token, on as many lines as they need: as prose, or in chips with their positions."""

    tokens: Sequence[str]
    _: KW_ONLY
    chips: bool = False
    size: float = 72

    def draw(self, box: Box) -> sentence.Words:
        return sentence.Words(box, self.tokens, chips=self.chips, largest=self.size)


class Gaze(Figure[gaze.Gaze]):
    """Where the word at `reader` looks: an arc to each word, as thick as its weight.

    Each table is one column with a row for each word, and is printed under the sentence. The last
    holds the weights. With `digits=False` only the sentence and the arcs are drawn.
    """

    share = 1.6

    def __init__(
        self, reader: int, *tables: Table, special: Collection[int] = (), digits: bool = True
    ) -> None:
        self._reader, self._tables, self._special, self._digits = reader, tables, special, digits

    def extent(self, room: Box) -> Extent:
        numbers = gaze.NUMBERS * len(self._tables) * self._digits
        return Extent(height=gaze.HIGHEST_ARC + gaze.PARCEL + gaze.CHIPS + numbers)

    def draw(self, box: Box) -> gaze.Gaze:
        box = box.shrunk_to(height=self.extent(box).height)
        return gaze.Gaze(
            box, self._reader, *self._tables, special=self._special, digits=self._digits
        )

    @property
    def arcs(self) -> Part:
        return self.part(lambda drawn: drawn.arcs.values())

    def numbers(self, table: Table) -> Part:
        """The line of numbers that one of its tables gives."""
        return self.part(lambda drawn: InTurn(drawn.numbers[self._tables.index(table)]))

    def rings(self, words: Iterable[int]) -> Part:
        places = list(words)
        return self.part(lambda drawn: drawn.rings(places))

    def parcels(self, way: float) -> Part:
        """The values, riding the arcs from their words at 0 to the reader at 1."""
        return self.part(lambda drawn: drawn.parcels(way))
