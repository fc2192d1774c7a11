"""A long query and key, cut into pairs of numbers that each turn like the hand of a clock."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from attnviz.illustrations.turns import Compass
from attnviz.stage import PX, Box, Content, Drawable, Gap, InTurn, Table, keyed, rich, shapes, write
from attnviz.stage.claims import Rises, claim
from attnviz.stage.figures import Extent, Figure
from attnviz.stage.palette import tint
from attnviz.stage.widgets.wires import sweep
from attnviz.tables.rope import Match

FOOT = 158 * PX  # the height of the line that adds up the dot products, which is that of a ruler
CUT = 12 * PX  # between two pairs


@dataclass(frozen=True, eq=False)
class Clocks(Figure[Drawable]):
    """A query and a key as two strips of bars, over a clock face for each of the `chosen` pairs.

    `symbols` name the strips, and `notes` stand under the faces. With no faces yet, the strips are
    drawn large, and are `cut` into pairs or not.
    """

    match: Match
    symbols: Sequence[Content]
    heading: Content
    _: KW_ONLY
    cut: bool = True
    chosen: Sequence[int] = ()
    notes: Sequence[Content] = ()

    def draw(self, box: Box) -> Drawable:
        top, strips, between, faces = box.rows(0.7, 1.5, 0.6, 3.8, gap=4 * PX)
        if not self.chosen:
            strips = faces._replace(top=between.top + 0.6, bottom=faces.bottom + 0.3)
        margin, body = strips.columns(0.04, 1, gap=Gap.TIGHT)
        pairs = body.columns(*[1] * (self.match.q.columns.length // 2), gap=CUT * self.cut)
        bands = zip(
            (self.match.q, self.match.k), margin.rows(1, 1, gap=0), self.symbols, strict=True
        )
        drawn: list[Drawable] = [write(top, self.heading, size=40)]
        for table, band, symbol in bands:
            drawn += [
                keyed(write(band, symbol, size=56), "strip", table.role),
                _bars(table, pairs, band),
            ]
        for n, pair in enumerate(pairs if self.cut else ()):
            paint = tint("ink", 0.28 if n in self.chosen else 0.07)
            drawn += [keyed(shapes.tile(pair.inset(-3 * PX, 0), paint), "pair", n)]
        if self.chosen:
            places = faces.columns(*[1] * len(self.chosen), gap=Gap.WIDE)
            clocks = zip(self.chosen, places, self.notes, strict=True)
            drawn += [InTurn(self._clock(n, pairs[n], place, note) for n, place, note in clocks)]
        return drawn

    def _clock(self, n: int, pair: Box, place: Box, note: Content) -> Drawable:
        """One pair's face, and a line down to it from its numbers."""
        way = sweep((pair.bottom, pair.x), (place.top, place.x))[:, [1, 0, 2]]
        face = Compass(self.match.pair(n), 1, note, orbits=True, key=n + 1)
        return [keyed(shapes.curve(way, "muted", 2), "lead", n), face.draw(place)]


def _bars(table: Table, pairs: Sequence[Box], band: Box) -> Drawable:
    column, scale = table.across(0), 0.46 * band.height
    axis = shapes.line((pairs[0].left, band.y), (pairs[-1].right, band.y), "faint", 1)
    bars = []
    for i, slot in enumerate(it for pair in pairs for it in pair.columns(1, 1, gap=0)):
        bottom, top = sorted((band.y, band.y + column.values[i, 0] * scale))
        place = slot.inset(2 * PX, 0)._replace(bottom=bottom, top=top)
        bar = shapes.tile(place, table.role, shapes.Layer.MARK, radius=3)
        bars.append(claim(bar, Rises(column, i, axis, scale)))
    return keyed([axis, bars], "numbers of", table.role)


@dataclass(frozen=True, eq=False)
class PairSum(Figure[Drawable]):
    """Each pair's dot product under its clock face, as the terms of a sum that goes on."""

    name: Content
    scores: Sequence[Table]

    def extent(self, room: Box) -> Extent:
        return Extent(height=FOOT)

    def draw(self, box: Box) -> Drawable:
        places = box.columns(*[1] * len(self.scores), gap=Gap.WIDE)
        terms: list[Content] = [rich(score.figure(0), role="weight") for score in self.scores]
        terms[0], terms[-1] = [self.name, " = ", terms[0]], [terms[-1], " + …"]
        return [
            [write(place, term, size=52) for place, term in zip(places, terms, strict=True)],
            [
                write(Box.at(it.right + Gap.WIDE / 2, box.y, 1, box.height), "+", size=52)
                for it in places[:-1]
            ],
        ]
