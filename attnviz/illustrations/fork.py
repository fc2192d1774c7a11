"""One vector that sets off along two streams, past two sentences, and ends as two guesses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.guessing import PerCent
from attnviz.illustrations.vectors import largest
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    Rich,
    Stroke,
    Table,
    TokenRow,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.claims import Weighs, claim
from attnviz.stage.figures.block_map import MOST_DWARFED, standing_bars
from attnviz.stage.marks import tag
from attnviz.tables.residual import EditedWord

# Shares of the width: where the vector rests, where the two plus signs are, and the streams' end.
RESTS, SIGNS, END = (0.06, 0.25, 0.48, 0.7), (0.365, 0.59), 0.8
LANE = 168 * PX  # from the middle to each stream
CARD = (180 * PX, 156 * PX)  # the width and height of a vector
SIGN, GUESS, LINE = 32 * PX, 296 * PX, 90 * PX  # a plus sign's radius, a guess, a line of words
THINNEST, FULL = 1.5, 28  # pixels: the way from a word with no weight, and the extra for all of it
PARTS = {"map_attention": "attended", "map_mlp": "mlp"}


@dataclass(frozen=True, eq=False)
class Fork(fig.Figure["_Drawn"]):
    """A word in two sentences that differ at `changed`, one over the other like a reflection."""

    edited_words: Sequence[EditedWord]
    changed: int
    names: Callable[[str], Rich]

    def draw(self, box: Box) -> "_Drawn":
        start = _spot(box, RESTS[0], 0)
        over = Box.at(start[0], box.y + (CARD[1] + LINE) / 2, CARD[0], LINE)
        words = self.edited_words[0].words
        drawn: list[Drawable] = [
            keyed(self._card(start, self.edited_words[0].vector(0)), "fork's start"),
            keyed(write(over, words.name(words.length - 1), size=64, role="focus"), "fork's word"),
        ]
        for share, (name, role) in zip(SIGNS, PARTS.items(), strict=True):
            place = Box.at(_spot(box, share, 0)[0], box.y, 340 * PX, LINE)
            drawn.append(write(place, self.names(name), size=56, role=role, bold=True))
            drawn += [_plus(_spot(box, share, side), role) for side in (1, -1)]
        for edited, side in zip(self.edited_words, (1, -1), strict=True):
            way = [_spot(box, it, side) for it in np.linspace(RESTS[0], END, 80)]
            row = self._sentence(box, edited, side)
            drawn += [
                shapes.curved_arrow(way, "focus", Stroke.BOLD),
                keyed(list(row), "fork's sentence", side),
            ]
        return _Drawn(box, drawn)

    @property
    def reading(self) -> fig.Part:
        """The way from each word to attention's plus sign, as thick as that word's weight."""

        def draw(drawn: _Drawn) -> Drawable:
            ways, ease = [], (1 - np.cos(np.linspace(0, np.pi, 24))) / 2
            for edited, side in zip(self.edited_words, (1, -1), strict=True):
                x, y, _ = _spot(drawn.box, SIGNS[0], side)
                for i, word in self._sentence(drawn.box, edited, side).boxes.items():
                    ys = np.linspace(word.y - side * LINE / 2, y + side * SIGN, len(ease))
                    points = np.column_stack([word.x + (x - word.x) * ease, ys])
                    width = THINNEST + FULL * edited.weights.values[i, 0]
                    way = shapes.curve(points, "attended", width)
                    ways.append(claim(way, Weighs(edited.weights, i, THINNEST, FULL)))
            return ways

        return self.part(draw)

    def vectors(self, way: float) -> fig.Part:
        """Both vectors and their guesses. They part from −1 to 0, and are edited from 0 to 2."""
        edits = float(np.interp(way, (0.3, 0.7, 1.3, 1.7), (0, 1, 1, 2)))

        def draw(drawn: _Drawn) -> Drawable:
            box, pieces = drawn.box, list[Drawable]()
            share = float(np.interp(way, range(-1, 3), RESTS))
            for edited, side in zip(self.edited_words, (1, -1), strict=True):
                card = self._card(_spot(box, share, side), edited.vector(edits), lift=0.3)
                place = Box.at(box.right - GUESS / 2, box.y + side * LANE, GUESS, GUESS)
                pieces += [keyed(card, "fork's vector", side)]
                pieces += [PerCent(edited.chance(edits), 4 + side).draw(place)]
            return pieces

        return self.part(draw)

    def _sentence(self, box: Box, edited: EditedWord, side: int) -> TokenRow:
        y = box.y + side * (box.height - LINE) / 2
        place = Box.at(_spot(box, SIGNS[0], 0)[0], y, 0.5 * box.width, LINE)
        words = replace(edited.words, keep=[*edited.words.keep, self.changed])
        row = TokenRow(place, words, largest=68, spaced=False)
        row.words[self.changed].paint("attended")
        return row

    def _card(self, spot: Array, column: Table, lift: float = 0) -> Drawable:
        """A vector as bars in a frame, which hides what it passes over."""
        stops = [edited.vector(n) for edited in self.edited_words for n in range(3)]
        reach = min(largest(*stops), MOST_DWARFED * largest(column))
        frame, layer = Box.at(spot[0], spot[1], *CARD), shapes.Layer.MARK + lift
        points = shapes.rounded_points(frame, 14 * PX)
        back = shapes.Shape(points, fill="background", stroke="focus", width=Stroke.THIN)
        _, *bars = standing_bars(frame.inset(20 * PX), column, reach, "focus")  # type: ignore[misc]
        return [back.set_z_index(layer), tag(bars, z_index=layer + 0.1)]


class _Drawn(list[Drawable]):
    """The drawing of a `Fork`, with the box that its parts are placed in."""

    def __init__(self, box: Box, pieces: Sequence[Drawable]) -> None:
        super().__init__(pieces)
        self.box = box


def _spot(box: Box, share: float, side: int) -> Array:
    """The point at a share of the width on the upper stream (1), the lower (−1) or between (0)."""
    parted = (1 - np.cos(np.interp(share, (RESTS[0] + 0.03, RESTS[1] - 0.03), (0, np.pi)))) / 2
    return np.array([box.left + share * box.width, box.y + side * LANE * parted, 0])


def _plus(spot: Array, role: str) -> Drawable:
    points = shapes.circle_points(spot, SIGN)
    ring, arms = shapes.Shape(points, fill="background", stroke=role, width=5), np.eye(3)[:2]
    cross = shapes.segments([*spot - arms * SIGN / 2], [*spot + arms * SIGN / 2], "ink", 5)
    return tag([ring, cross], z_index=shapes.Layer.LINE + 0.5)
