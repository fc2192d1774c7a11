"""Where a query's word and a key's word stand, and how far that turns them."""

from collections.abc import Iterator, Sequence

import numpy as np

from attnviz.core import Array
from attnviz.notation.rich import Content
from attnviz.stage.box import PX, Box, Drawable
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Size, Stroke
from attnviz.stage.shapes import Layer, arrow, disc, line, outline, segments, tile, wedge
from attnviz.stage.text.text import Text, write

ROLES = ("query", "key")
MARGIN = 190 * PX
CHIP, NUMBER = 140 * PX, 44 * PX  # the widths of a word, and of a place's number


class Track:
    """So many numbered places, with a lane for each of two words: the query's, then the key's."""

    def __init__(self, box: Box, words: Sequence[Content], places: int, name: Content) -> None:
        self._words = words
        margin, track = box.columns(MARGIN, box.width - MARGIN, gap=0)
        *self._lanes, foot = track.rows(1.3, 1.3, 1, gap=6 * PX)
        self._xs = xs = np.linspace(track.left + CHIP / 2, track.right - CHIP / 2, places)
        corner, self._margin = margin._replace(top=foot.top), margin._replace(bottom=foot.top)
        numbered = range(0, places, int(np.ceil(NUMBER * places / np.ptp(xs))))
        self._parts: Drawable = [
            write(corner, name, size=Size.NOTE, role="muted", align="left"),
            [Text(i + 1, size=Size.NOTE, role="muted").put(xs[i], foot.y) for i in numbered],
            segments([(x, foot.top) for x in xs], [(x, box.top) for x in xs], "rule"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter([self._parts])

    def at(self, places: Array, note: Content = "") -> Drawable:
        """The two words. Places count from 0, and need not be whole."""
        parts: list[Drawable] = [write(self._margin, note, size=40, bold=True, align="left")]
        for place, word, lane, role in zip(places, self._words, self._lanes, ROLES, strict=True):
            x = float(np.interp(place, range(len(self._xs)), self._xs))
            chip, start = Box.at(x, lane.y, CHIP, lane.height), self._xs[0]
            back = [
                line((start, lane.y), (max(start, chip.left), lane.y), role, Stroke.NORMAL),
                tile(chip, "panel", Layer.MARK),
                outline(chip, role, Stroke.THIN),
            ]
            name = write(chip.inset(6 * PX, 0), word, size=Size.BODY, role=role, bold=True)
            parts += [keyed([back, name], "lane", role)]
        return parts


class Dial:
    """A clock face, with a `name` above it and a `note` below."""

    def __init__(self, box: Box, name: Content, note: Content) -> None:
        top, face, foot = box.rows(1, 5.5, 1, gap=0)
        self._centre, self._radius = face.centre, 0.48 * min(face.width, face.height)
        rim = disc(self._centre, "panel", self._radius / PX)
        rim.z_index = Layer.PANEL
        self._parts = [
            rim,
            write(top, name, size=Size.BODY, bold=True),
            write(foot, note, size=Size.BODY, role="muted"),
        ]

    def __iter__(self) -> Iterator[Drawable]:
        return iter(self._parts)

    def at(self, angles: Array) -> Drawable:
        """The query's hand and the key's, in radians, with the angle between them."""
        ways = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(2)])
        hands = [
            arrow(self._centre, self._centre + length * self._radius * way, role, Stroke.BOLD)
            for way, length, role in zip(ways, (0.95, 0.75), ROLES, strict=True)
        ]
        return [wedge(self._centre, self._radius / 2, *angles), hands]
