"""A few lines of a text that a model is writing, into which its tokens fly one by one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Span
from attnviz.stage import PX, STAGE, Box, Drawable, write
from attnviz.stage.palette import tint
from attnviz.stage.text.text import ems

PITCH = 1.9  # the height of a line, in ems
SIZE = 62  # of the text, in pixels
SPARE = 1.4  # ems that a line keeps free for an ellipsis
LONGEST = 12  # ems, beyond which a token is cut short

Line = dict[int, str]  # the texts of its tokens, by their places


@dataclass(frozen=True)
class Story:
    """Some `lines` of tokens. Places from 0 on are being written, and earlier ones are given.

    `roles` colours some places. A token travels to wherever it is next shown at the same place,
    in a story of the same `name`.
    """

    lines: Sequence[Line]
    size: float = SIZE
    given: int = 0  # how many tokens come before place 0
    roles: Mapping[int, str] = field(default_factory=dict)
    name: str = "story"
    left: float = STAGE.left  # where its lines start

    @classmethod
    def going_on(
        cls,
        given: Sequence[str],
        written: Sequence[str],
        size: int = SIZE,
        *,
        by_line: int = 1,
        lines: int = 2,
        left: float = STAGE.left,
    ) -> "Story":
        """The end of the `given` text, and then as much of what is `written` as fits the `lines`.

        The first token that is written comes on line `by_line`, or sooner.
        """
        texts = dict(enumerate(map(_shortened, [*given, *written]), -len(given)))
        for first in range(-len(given), 1):
            if -len(given) < first < -3 and not texts[first].startswith(" "):
                continue  # it is better to start with a whole word
            lead = {first - 1: "…"} if first > -len(given) else {}
            rows = _wrapped(lead | {i: it for i, it in texts.items() if i >= first}, size, left)
            if any(0 in row for row in rows[:by_line]):
                break
        if rows[lines:]:
            rows[lines - 1 :] = [_cut_short(rows[lines - 1])]
        return cls(rows, size, len(given), left=left)

    @property
    def length(self) -> int:
        """How many of its tokens are written."""
        return max(self.lines[-1]) + 1

    def draw(
        self, done: float = np.inf, origins: Sequence[Array] = (), top: float = STAGE.top
    ) -> Drawable:
        """The text when so many tokens are `done`. The next fades in, from any origin given."""
        drawn: list[Drawable] = []
        pitch = PITCH * self.size * PX
        for n, line in enumerate(self.lines):
            room = Box(self.left, top - (n + 1) * pitch, STAGE.right, top - n * pitch)
            spans = {i: self._span(i, text) for i, text in line.items() if text}
            places = {span.key: i for i, span in spans.items()}
            for piece in write(room, [*spans.values()], size=self.size, align="left").pieces:
                way = done - (place := places[piece.key])
                if 0 < way < 1 and place >= 0:
                    if origins:
                        piece.shift(_still_to_go(Box.around(piece), room, origins[place], way))
                    piece.paint(tint(spans[place].role or "ink", min(1, 6 * way)))
                if way > 0 or place < 0:
                    drawn.append(piece)
        return drawn

    def _span(self, place: int, text: str) -> Span:
        role = self.roles.get(place, "muted" if place < 0 else "ink")
        return Span(text, role, token=True, key=(self.name, self.given + place, text.strip()))


def _still_to_go(word: Box, line: Box, origin: Array, way: float) -> Array:
    """How far a word is from its place in a line, when it has come some of the way there."""
    x = np.clip(origin[0], STAGE.left + word.width / 2, STAGE.right - word.width / 2)
    # It goes across first, and only then up, so that it does not pass over the words before it.
    left = np.array([np.interp(way, window, (1, 0)) for window in ((0.15, 0.7), (0.55, 1))])
    return np.append((x - word.x, origin[1] - line.y) * left**2 * (3 - 2 * left), 0)


def _shortened(text: str) -> str:
    while ems(text) > LONGEST:
        text = text[:-2] + "…"
    return text


def _cut_short(line: Line) -> Line:
    return line | {max(line): line[max(line)] + "…"}


def _wrapped(texts: Line, size: float, left: float) -> list[Line]:
    """Break lines between words, or between tokens where a word is longer than a line."""
    widths = {i: ems(text) for i, text in texts.items()}
    room = (STAGE.right - left) / (size * PX) - SPARE
    lines: list[list[int]] = [[]]
    for i in texts:
        line = lines[-1]
        if line and sum(widths[j] for j in (*line, i)) > room:
            starts = [n for n, j in enumerate((*line, i)) if n and texts[j].startswith(" ")]
            cut = starts[-1] if starts else len(line)
            if sum(widths[j] for j in (*line[cut:], i)) > room:
                cut = len(line)
            lines[-1:] = [line[:cut], line[cut:]]
        lines[-1].append(i)
    return [{i: texts[i].lstrip(" ") if i == it[0] else texts[i] for i in it} for it in lines]
