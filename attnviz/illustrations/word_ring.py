"""A phrase that a model writes again and again, as words round a ring."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.glowing import glowing
from attnviz.stage import STAGE, Box, Content, Drawable, Text, shapes, token, write
from attnviz.stage.palette import tint

MOST_WORDS = 16
ACROSS, UP = 5.3, 2.62  # half of the ring's width, and of its height
WIDEST = 1.75  # of a word
STEPS = 60  # the points that a line has from one word to the next
LAPS = "weight", "focus"  # the colours of the first time round, and of the second


@dataclass(frozen=True)
class WordRing:
    """Some `words`, clockwise from the upper left, with an arrow from each to the next."""

    words: Sequence[str]

    @property
    def _shown(self) -> Sequence[str]:
        fits = len(self.words) <= MOST_WORDS
        return self.words if fits else [*self.words[: MOST_WORDS - 1], "…"]

    def _points(self, places: Array) -> Array:
        """Where these places are. Whole numbers are the words, and fractions lie between them."""
        angles = 0.75 * np.pi - 2 * np.pi * places / len(self._shown)
        return np.column_stack([ACROSS * np.cos(angles), STAGE.y + UP * np.sin(angles)])

    def draw(self, laps: float) -> Drawable:
        """The ring when the writing has gone so many times round it, from 0 to 2."""
        count, drawn = len(self._shown), list[Drawable]()
        spots = self._points(np.arange(count, dtype=float))
        texts = [
            Text(token(word), size=58, width=WIDEST).put(*spot)
            for word, spot in zip(self._shown, spots, strict=True)
        ]
        boxes = np.array([Box.around(it).inset(-0.13) for it in texts])
        for place, text in enumerate(texts):
            first, second = ((laps - lap) * count - place for lap in (0, 1))
            if first <= 0:
                break
            fresh = tint(LAPS[1], min(1, 3 * second), "ink")
            text.paint(fresh if second > 0 else tint("ink", min(1, 3 * first)))
            drawn.append(text)
            way = self._points(place + np.linspace(0, 1, STEPS))
            is_within = (way[:, None] > boxes[:, :2]) & (way[:, None] < boxes[:, 2:])
            way = way[~np.any(np.all(is_within, axis=2), axis=1)]
            drawn.append(_arrow(way, first if second < 1 else 0, LAPS[0], 5))
            drawn.append(_arrow(way, second, LAPS[1], 7))
        return drawn

    def inside(self, lines: Sequence[Content]) -> list[Text]:
        """A few lines of text in the middle of the ring."""
        rows = Box.at(0, STAGE.y, 6.4, 0.8 * len(lines)).rows(*[1] * len(lines), gap=0)
        return [write(row, line, size=54) for row, line in zip(rows, lines, strict=True)]


def _arrow(way: Array, share: float, role: str, width: float) -> Drawable:
    """The first share of an arrow along some points."""
    points = way[: round(len(way) * np.clip(share, 0, 1))]
    if len(points) < 3 or np.linalg.norm(np.diff(points, axis=0), axis=1).sum() < 0.24:
        return None
    line, head = shapes.curved_arrow(points, role, width)
    return [glowing(line, 0.7), head]
