"""The title of a chapter, and the strip that shows where in the lesson it is."""

from attnviz.film.marks import PROMPT
from attnviz.notation.rich import Rich
from attnviz.stage.box import HEADER, PX, Box, Drawable
from attnviz.stage.marks import tag
from attnviz.stage.shapes import tile
from attnviz.stage.text.text import Text, ems, write

NAME_SIZE = 24
GAP = 12 * PX


def header(title: Rich, names: list[Rich], current: int) -> tuple[Text, Drawable]:
    title_box, strip_box = HEADER.columns(1, 1, gap=0.3)
    heading = write(title_box, title, size=50, bold=True, align="left")
    return tag((heading, _strip(strip_box, names, current)), entrance=PROMPT)


def _strip(box: Box, names: list[Rich], current: int) -> Drawable:
    """A bar for each chapter. All are named if there is room, and otherwise only the current."""
    widths = [min(ems(name, bold=True) * NAME_SIZE * PX, box.width / 3) for name in names]
    gap, named = 2 * GAP, range(len(names))
    if sum(widths) + gap * (len(names) - 1) > box.width:
        gap, named = GAP, range(current, current + 1)
        dash = min(34 * PX, (box.width - widths[current]) / (len(names) - 1) - gap)
        widths = [width if index in named else dash for index, width in enumerate(widths)]
    left = box.right - sum(widths) - gap * (len(names) - 1)
    parts: list[Drawable] = []
    for index, width in enumerate(widths):
        here = index == current
        bar = Box.at(left + width / 2, box.y - 20 * PX, width, 5 * PX)
        role = "ink" if here else "faint" if index < current else "rule"
        parts.append(tag(tile(bar, role), key=("chapter", index)))
        if index in named:
            name = Text(names[index], size=NAME_SIZE, role="ink" if here else "muted", bold=here)
            parts.append(name.put(bar.x, box.y + 4 * PX))
        left += width + gap
    return parts
