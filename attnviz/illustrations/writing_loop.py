"""The block's map as the model writes: each guess loops round, and starts a stream of its own."""

from dataclasses import dataclass

import numpy as np

from attnviz.stage import (
    PX,
    BlockMap,
    Box,
    Content,
    Drawable,
    Size,
    Stroke,
    Table,
    Text,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.widgets.block_map import HEADING, PITCHES

PITCH = PITCHES[0] + 2 * PX  # from one stream to the next


@dataclass(frozen=True, eq=False)
class WritingMap(fig.BlockMap):
    """A map with room under it for so many `spare` streams."""

    spare: int = 0

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent()

    def draw(self, box: Box) -> BlockMap:
        box = box.shrunk_to(height=HEADING + PITCH * max(self.words.length + self.spare, 5))
        return super().draw(box._replace(bottom=box.bottom + self.spare * PITCH))

    def chance(self, choice: Table) -> fig.Part:
        """The per cent of the guess, over its place."""

        def draw(drawn: BlockMap) -> Drawable:
            end = drawn.place("next")
            over = Box.at(end.x, end.y + 68 * PX, end.width, 64 * PX)
            per_cent = arithmetic.per_cent(choice.figure(0))
            return write(over, per_cent, "%", size=Size.LARGE, role="weight")

        return self.part(draw)

    def guess(self, word: Content, way: float = 0) -> fig.Part:
        """The guessed word and its trail, from the far end at 0 to the next stream's start at 1."""

        def draw(drawn: BlockMap) -> Drawable:
            start, end = drawn.place("next"), drawn.place("word")
            text = Text(word, size=52, role="weight", bold=True, width=end.width)
            turn = np.linspace(0, np.pi / 2, 16)
            bend = np.column_stack([np.cos(turn) - 1, -np.sin(turn)]) * PITCH + start.centre[:2]
            path = np.vstack([bend, (end.right - text.advance / 2, start.y - PITCH)])
            gone = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
            stops = np.linspace(0, way * gone[-1], 120)
            points = np.column_stack([np.interp(stops, gone, it) for it in path.T])
            behind = points[np.linalg.norm(points - points[-1], axis=1) > 0.5 * text.advance + 0.15]
            trail = shapes.curve(behind[::-1], "weight", Stroke.NORMAL) if len(behind) > 1 else None
            return [text.put(*points[-1]), keyed(trail, "map stream", self.words.length)]

        return self.part(draw)
