"""The messages of several heads as rows of dots, which slide together into one list."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnviz.illustrations.wiring import brackets
from attnviz.stage import PX, Box, Content, Drawable, Size, Table, keyed, write
from attnviz.stage import figures as fig
from attnviz.stage.widgets.entry_dots import entry_dot

CELL, HEADING, APART = 310 * PX, 110 * PX, 240 * PX  # a number's most room, a height, and a gap
MOST_NUMBERS = 6  # of one message; a longer one shows its first


@dataclass(frozen=True, eq=False)
class Joining(fig.Figure[Drawable]):
    """Each message under its head's name: in brackets of its own, or `joined` in one pair."""

    messages: Sequence[Table]
    names: Sequence[Content]
    joined: bool = False

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=HEADING + CELL)

    def draw(self, box: Box) -> Drawable:
        count, length = len(self.messages), min(self.messages[0].columns.length, MOST_NUMBERS)
        cell = min(CELL, (box.width - count * APART) / (count * length))
        gap = 0 if self.joined else APART
        whole = Box.at(box.x, box.y - HEADING / 2, count * (length * cell + gap) - gap, cell)
        places = whole.columns(*[1] * count, gap=gap)
        parts: list[Drawable] = [
            keyed(brackets(it, "value"), "joining", self.joined)
            for it in ([whole] if self.joined else places)
        ]
        for head, (message, place) in enumerate(zip(self.messages, places, strict=True)):
            cells = place.columns(*[1] * length, gap=0)
            over = Box.at(place.x, place.top + HEADING / 2, place.width - 0.1, HEADING)
            name = write(over, self.names[head], size=Size.HUGE, bold=True)
            dots = [entry_dot(it, message, 0, j) for j, it in enumerate(cells)]
            parts += [keyed(name, "head name", head), keyed(dots, "message", head)]
        return parts
