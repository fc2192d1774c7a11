"""The three streams that a copy needs: a query finds a token by its note, and fetches it.

Places are written as x + yj, and fill the stage. Distances along a stream are not to scale.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.arrow_sketch import spot, words_at
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.illustrations.whole_model import ATTENTION, lit_line
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import (
    PX,
    STAGE,
    Box,
    Content,
    Drawable,
    InTurn,
    LessonScene,
    Stroke,
    Tempo,
    keyed,
    shapes,
    write,
)
from attnviz.stage.figures import Figure, Part
from attnviz.stage.palette import tint
from attnviz.tables.prompt import quoted

NOTE = "note"  # the colour of what an early head writes
EARLIER, COPY, FINAL = 2.3, 0.95, -2.1  # the heights of the three streams
CHIP, CARD = (1.7, 0.85), (1.75, 1.15)  # widths and heights
START, END = STAGE.left + CHIP[0], STAGE.right - CHIP[0]  # of the last stream
DROP, MEETING, FETCH = (
    (-4.55, -3.15),
    0.5,
    (1.55, 2.75),
)  # where the paths leave and join the streams
BESIDE = 0.16  # the note runs this far above the stream that it has joined
HANGING = COPY - 0.3 - CARD[1] / 2  # the height of the note, which hangs from the middle stream


def _path(*corners: tuple[float, float]) -> Array:
    """Points through these corners. It is level at each of them, and bends smoothly between."""
    along = np.linspace(0, 1, 40)
    eased = (1 - np.cos(np.pi * along)) / 2
    pieces = [
        np.column_stack([x + along * (to_x - x), y + eased * (to_y - y), 0 * along])
        for (x, y), (to_x, to_y) in pairwise(corners)
    ]
    return np.vstack(pieces)


def _first_part(path: Array, way: float) -> Array:
    """This share of a path's length."""
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
    wanted = np.linspace(0, way * lengths[-1], 80)
    return np.column_stack([np.interp(wanted, lengths, it) for it in path.T])


def _card(place: Array, width: float, words: Content, name: Content, role: str) -> Drawable:
    """A card that lies over its path, with a few words over a token's name."""
    box = Box.at(place[0], place[1], width, CARD[1])
    paper = shapes.Shape(
        shapes.rounded_points(box, 14 * PX), fill=tint(role, 0.14), stroke=role, width=4
    )
    upper, lower = box.inset(10 * PX).rows(1, 1.35, gap=0)
    texts = [write(upper, words, size=38, role=role), write(lower, name, size=58)]
    return [paper.set_z_index(shapes.Layer.MARK + 0.8), texts]


def _head(left: float, right: float, top: float, bottom: float, name: Content) -> Drawable:
    """The band of attention in which a head joins two streams, under the head's name."""
    box = Box(left, bottom, right, top)
    band = shapes.tile(box, tint(ATTENTION, 0.15), shapes.Layer.PANEL, radius=16)
    return [band, words_at(complex(box.x, top + 0.3), 3.4, name, ATTENTION, 44)]


@dataclass(frozen=True, eq=False)
class CopyRoute(Figure[Drawable]):
    """The streams of the copied token, the token before it and the last token.

    The prompt must have an induction head. `label` gives the wording of each name. The note, the
    query and the value are parts, which travel along their paths as `way` runs from 0 to 1.
    """

    inspection: Inspection
    label: Callable[..., Content]

    @property
    def _places(self) -> tuple[int, int, int]:
        copied = self.inspection.copied or 0
        return copied - 1, copied, len(self.inspection.tokens) - 1

    def _chip(self, place: int, x: float, y: float) -> Drawable:
        earlier, copied, last = self._places
        roles = {earlier: LAST, copied: COPIED, last: LAST, last + 1: COPIED}
        chips = TokenChips([*self.inspection.tokens, self.inspection.answer.token], roles)
        return chips.draw_chip(place, Box.at(x, y, *CHIP), 66)

    def draw(self, box: Box) -> Drawable:
        (_, copied, last), x = self._places, START - CHIP[0] / 2
        drawn: list[Drawable] = []
        for place, y in zip(self._places, (EARLIER, COPY, FINAL), strict=True):
            line = shapes.line((START, y), (END, y), tint("muted", 0.55), 3)
            drawn += [self._chip(place, x, y), keyed(line, "stream", place)]
        gap = Box.at(x, (COPY + FINAL) / 2, 1, 0.8)
        return [drawn, write(gap, "⋮", size=56, role="muted") if last > copied + 1 else None]

    @property
    def early_head(self) -> Part:
        name = self.label("early_head")
        return self.part(lambda _: _head(*DROP, EARLIER + 0.3, COPY - 0.3, name))

    @property
    def later_head(self) -> Part:
        name, left = self.label("later_head"), DROP[1] + 0.25
        return self.part(lambda _: _head(left, FETCH[1], COPY + 0.45, FINAL - 0.75, name))

    def note(self, way: float) -> Part:
        """The note drops from the stream above, and is hung on the copied token's stream."""
        corners = (START + 0.15, EARLIER), (DROP[0], EARLIER), (DROP[1], COPY + BESIDE)
        points = _first_part(_path(*corners, (MEETING, COPY + BESIDE)), way)
        name, words = quoted(self.inspection.tokens[-1]), self.label("after")

        def draw(_: Drawable) -> Drawable:
            place = spot(complex(points[-1, 0], HANGING))
            hook = shapes.line(points[-1], place, NOTE, Stroke.NORMAL)
            note = [hook, _card(place, CARD[0], words, name, NOTE)] if way > 0.45 else None
            return [lit_line(points, NOTE) if way else None, note]

        return self.part(draw)

    def value(self, way: float) -> Part:
        """The copied token runs along its own stream, past the note, and leaves it as the value."""
        corners = (START + 0.15, COPY), (FETCH[0], COPY), (FETCH[1], FINAL), (END - 1.15, FINAL)
        points = _first_part(_path(*corners), way)
        own = np.count_nonzero(points[:, 0] <= FETCH[0])
        name, words = quoted(self.inspection.answer.token), self.label("say")

        def draw(_: Drawable) -> Drawable:
            return [
                lit_line(points[: own + 1], COPIED) if way else None,
                lit_line(points[own:], "value") if own + 1 < len(points) else None,
                _card(points[-1], CARD[0], words, name, "value") if way > 0.7 else None,
            ]

        return self.part(draw)

    @property
    def query(self) -> Part:
        """The last token's question, on an arrow that rises from its stream to the note."""
        reach = HANGING - CARD[1] / 2 - 0.06 - FINAL
        angles = np.linspace(0, np.pi / 2, 40)
        bend = MEETING - 0.65 * (1 - np.sin(angles)) + (FINAL + reach * (1 - np.cos(angles))) * 1j
        points = _first_part(np.array([spot(complex(START + 0.1, FINAL)), *map(spot, bend)]), 1)
        place = spot(complex(DROP[1] + 1.65, FINAL))
        name: Content = [quoted(self.inspection.tokens[-1]), "?"]
        words = self.label("who")
        return self.part(
            lambda _: InTurn(
                [
                    _card(place, 2.6, words, name, "query"),
                    shapes.curved_arrow(points, "query", Stroke.BOLD),
                ]
            )
        )

    @property
    def answer(self) -> Part:
        """The last stretch of the last stream, and the token that comes out of it."""
        last = np.linspace(spot(complex(END - 0.3, FINAL)), spot(complex(END - 0.12, FINAL)), 2)
        place, x = self._places[-1] + 1, END + CHIP[0] / 2
        return self.part(lambda _: [lit_line(last, "value"), self._chip(place, x, FINAL)])

    @property
    def rings(self) -> tuple[Part, Part]:
        """A ring round the note, and one round the token that is copied."""
        note, chip = Box.at(MEETING, HANGING, *CARD), Box.at(START - CHIP[0] / 2, COPY, *CHIP)
        return (
            self.part(lambda _: shapes.outline(note.inset(-0.08), "ink", Stroke.NORMAL)),
            self.part(lambda _: shapes.outline(chip.inset(-0.08), "ink", Stroke.NORMAL)),
        )


def play_copy_route(scene: LessonScene, inspection: Inspection) -> CopyRoute:
    """Show the three streams, and then each step of the copy at its cue."""
    route = CopyRoute(inspection, scene.label)
    scene.show(route, tempo=Tempo.STEADY)
    scene.cue("early").also(route.early_head, tempo=Tempo.QUICK).vary(route.note, 0, 1, Tempo.SLOW)
    scene.cue("later").also(route.later_head, tempo=Tempo.QUICK)
    scene.also(route.query, tempo=Tempo.STEADY)
    scene.cue("copied").vary(route.value, 0, 1, Tempo.SLOW).also(route.answer, tempo=Tempo.QUICK)
    return route
