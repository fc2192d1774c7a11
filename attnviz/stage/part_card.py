"""The card that opens a part of the lecture: its number, its title, and a map of all the parts."""

import numpy as np

from attnviz.core import Array
from attnviz.film.beat import CARD, Paragraphs, Prose
from attnviz.notation.conventions import conventions
from attnviz.notation.rich import Rich, plain
from attnviz.stage import shapes
from attnviz.stage.box import PX, STAGE, Box, Drawable
from attnviz.stage.lesson_scene import LessonScene
from attnviz.stage.measures import Gap, Size, Stroke, Tempo
from attnviz.stage.text.text import write

NUMBER = Box.at(0, 270 * PX, STAGE.width, 90 * PX)
TITLE = Box.at(0, 95 * PX, STAGE.width - 200 * PX, 250 * PX)
MAP = Box.at(0, -245 * PX, STAGE.width, 150 * PX)  # a dot for each part, over the parts' names
WIDEST_STOP = 360 * PX
MOST_NAMED = 7  # with more parts than this, the map has no room for their names


class PartCard(LessonScene):
    def setup(self) -> None:
        """Leave out the title in the corner."""

    def construct(self) -> None:
        self.beat(CARD)
        title, number = self.label("title"), self.label("number")
        heading = write(TITLE, title, size=Size.TITLE, bold=True, lines=2)
        self._prose = Prose("divider", Paragraphs((title,), float(heading.size), TITLE.area))
        labels = [name for name in self._brief.wording[CARD] if name.startswith("part_")]
        if len(labels) == 1:
            self.show(self._unless_bare(heading))
            return
        parts = _MapOfParts([self.label(name) for name in labels], int(plain(number)) - 1)
        numeral = write(NUMBER, number, size=Size.HUGE, role="focus")
        self.show(self._unless_bare([numeral, heading, parts.so_far()]))
        self.also(self._unless_bare(parts.arrival()), tempo=Tempo.STEADY)


class _MapOfParts:
    """A line with a stop for each part, which is lit as far as the part that begins."""

    def __init__(self, names: list[Rich], current: int) -> None:
        self.names, self.current = names, current
        room = MAP.shrunk_to(WIDEST_STOP * len(names))
        self.places = list(room.columns(*[1] * len(names), gap=0))
        if conventions().right_to_left:
            self.places.reverse()

    def stop(self, index: int) -> Array:
        return np.array([self.places[index].x, MAP.top, 0])

    def so_far(self) -> Drawable:
        """The map as it stands when the part before this one ends."""
        drawn: list[Drawable] = []
        for index, name in enumerate(self.names):
            role = "focus" if index < self.current else "faint"
            if index:
                drawn.append(shapes.line(self.stop(index - 1), self.stop(index), role, Stroke.THIN))
            drawn.append(shapes.disc(self.stop(index), role, 8))
            if len(self.names) <= MOST_NAMED:
                room = self.places[index].inset(Gap.TIGHT, 0)._replace(top=MAP.top - 44 * PX)
                role = "ink" if index == self.current else "muted"
                text = write(room, name, size=Size.NOTE, role=role, lines=3)
                text.shift(np.array([0, room.top - Box.around(text).top, 0]))
                drawn.append(text)
        return drawn

    def arrival(self) -> Drawable:
        here, before = self.stop(self.current), self.stop(max(self.current - 1, 0))
        dot = shapes.disc(here, "focus", 14)
        way = shapes.line(before, here, "focus", Stroke.THIN) if self.current else None
        return [way, dot, shapes.glow(dot, "focus")]
