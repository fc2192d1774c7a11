"""A sketch of why a note matches a query: one token's vector reaches both, by two routes.

Every matrix here only turns a vector. The angles are made up, and are in degrees. Places are
written as x + yj, and fill the stage.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from attnviz.core import softmax
from attnviz.illustrations.arrow_sketch import FOOT, share_bar, sketch_notice, spot, words_at
from attnviz.illustrations.copy_route import NOTE
from attnviz.illustrations.embeddings import brackets
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.stage import PX, STAGE, Box, Content, Drawable, LessonScene, Stroke, Tempo, shapes
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint
from attnviz.tables.prompt import quoted

OWN_NAME, OTHER_NAME = 60, 175  # the directions of two tokens' vectors
UPPER, MIDDLE, LOWER = 2.1j, 0.35j, -1.4j  # the heights of the three streams
CHIP, SIDE = (1.6, 0.8), 0.95  # the width and height of a token, and the side of a matrix
START, NOTED = -3.85, -0.75 + MIDDLE  # where a token's vector is drawn, and where the note is
MATRICES = {"writer": -2.1 + UPPER, "w_k": 1.1 + MIDDLE, "w_q": 1.1 + LOWER}
PLANE, LARGE, SMALL = 4.45 + 0.55j, 1.85, 0.68  # where the routes end, and the radii of the planes
# How far each matrix turns a vector, before training and after it.
TURNS = {"writer": (70, 95), "w_k": (25, -122), "w_q": (-105, -35)}
ROLES = {"writer": NOTE, "w_k": "key", "w_q": "query"}
SHARPNESS, RIVAL = 7, 3  # the score of a perfect match, and that of the other keys together


def _pointing(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))


def _plane(centre: complex, radius: float) -> Drawable:
    """A round piece of a plane, with its axes."""
    box = Box.at(centre.real, centre.imag, 2 * radius, 2 * radius)
    rim = shapes.rounded_points(box, radius)
    ends = [[spot(centre + side * radius * it) for it in (1, 1j)] for side in (-1, 1)]
    return [
        shapes.Shape(rim, fill=tint("weight", 0.07), stroke="faint", layer=shapes.Layer.PANEL),
        shapes.segments(ends[0], ends[1], "rule", 2, shapes.Layer.CELL),
    ]


def _arrow(tail: complex, degrees: float, length: float, role: str) -> Drawable:
    width = np.interp(length, (SMALL, LARGE), (Stroke.BOLD, Stroke.HEAVY))
    tip = tail + length * _pointing(degrees)
    return shapes.arrow(spot(tail), spot(tip), role, float(width), shapes.Layer.MARK)


def _matrix(centre: complex, turn: float, role: str) -> Drawable:
    """The matrix that turns a vector by this angle, with a brighter cell for a larger number."""
    box = Box.at(centre.real, centre.imag, SIDE, SIDE)
    rows = box.inset(0.1, 0.07).rows(1, 1, gap=5 * PX)
    cells = [it for row in rows for it in row.columns(1, 1, gap=5 * PX)]
    way = _pointing(turn)
    shades = 0.55 + 0.4 * np.array([way.real, -way.imag, way.imag, way.real])
    tiles = [shapes.tile(it, tint(role, n), radius=3) for it, n in zip(cells, shades, strict=True)]
    return [tiles, brackets(box, role)]


def _link(start: complex, end: complex, role: str) -> Drawable:
    return shapes.arrow(spot(start), spot(end), tint(role, 0.75), 4)


@dataclass(frozen=True, eq=False)
class TwoRoutes(Figure[Drawable]):
    """A token's route to the next token's key, over the route of its last copy to a query.

    `tokens` are that token and the next, and `angle` is the direction of the first one's vector.
    The other numbers run from 0 to 1: how far the vector has come on its way to the `note`, the
    `key` and the `query`, and how well the matrices are `trained`. `is_summed_up` writes the rule.
    """

    label: Callable[..., Content]
    tokens: Sequence[str]
    angle: float = OWN_NAME
    note: float = 0
    key: float = 0
    query: float = 0
    trained: float = 0
    shown: tuple[str, ...] = ()  # the matrices that have been introduced
    named: tuple[str, ...] = ()  # those of the note, the key and the query that have arrived
    is_summed_up: bool = False

    def at(self, field: str, value: float) -> "TwoRoutes":
        changes: dict[str, Any] = {field: value}
        return replace(self, **changes)

    def turn(self, matrix: str) -> float:
        return float(np.interp(self.trained, (0, 1), TURNS[matrix]))

    @property
    def key_angle(self) -> float:
        return self.angle + self.turn("writer") + self.turn("w_k")

    @property
    def query_angle(self) -> float:
        return self.angle + self.turn("w_q")

    @property
    def attention(self) -> float:
        score = SHARPNESS * np.cos(np.radians(self.key_angle - self.query_angle))
        return float(softmax(np.array([score, RIVAL]))[0])

    def draw(self, box: Box) -> Drawable:
        steps = {"writer": self._to_note, "w_k": self._to_key, "w_q": self._to_query}
        matrices = [_matrix(MATRICES[it], self.turn(it), ROLES[it]) for it in self.shown]
        drawn = [self._streams(), matrices, [steps[it]() for it in self.shown]]
        return [drawn, sketch_notice(self.label("sketch")), self._foot()]

    def _streams(self) -> Drawable:
        """The three tokens, with the vector of the first and the last, and the middle stream."""
        chips = TokenChips([*self.tokens, self.tokens[0]], {0: LAST, 1: COPIED, 2: LAST})
        x, edge = STAGE.left + CHIP[0] / 2, STAGE.left + CHIP[0]
        drawn: list[Drawable] = [
            chips.draw_chip(place, Box.at(x, height.imag, *CHIP), 60)
            for place, height in enumerate((UPPER, MIDDLE, LOWER))
        ]
        for height in UPPER, LOWER:
            centre = START + height
            drawn += [_plane(centre, SMALL), _arrow(centre, self.angle, 0.95 * SMALL, LAST)]
            drawn.append(shapes.line(spot(edge + height), spot(centre - SMALL), LAST, 4))
        stream = shapes.line(spot(edge + MIDDLE), spot(NOTED - SMALL), COPIED, 4)
        return [drawn, stream, _plane(NOTED, SMALL)]

    def _passing(
        self, matrix: str, way: float, ends: tuple[complex, complex], angle: float
    ) -> Drawable:
        """A vector at this angle, which goes from one plane to another and is turned on the way."""
        tail = complex(np.interp(way, (0, 0.45, 1), (ends[0], MATRICES[matrix], ends[1])))
        angle += float(np.interp(way, (0.35, 0.7), (0, self.turn(matrix))))
        length = float(np.interp(way, (0.5, 1), (SMALL, LARGE if ends[1] == PLANE else SMALL)))
        role = ROLES[matrix] if way > 0.45 else NOTE if ends[0] == NOTED else LAST
        return _arrow(tail, angle, 0.95 * length, role) if way else None

    def _to_note(self) -> Drawable:
        matrix, angles = MATRICES["writer"], np.linspace(0, np.pi / 2, 30)
        start, end = matrix + SIDE / 2 + 0.1, NOTED + (SMALL + 0.06) * 1j
        run = end - start
        bend = start + run.real * np.sin(angles) + run.imag * (1 - np.cos(angles)) * 1j
        name = words_at(NOTED - 1.15 - 0.55j, 1.1, self.label("written"), NOTE, 44)
        return [
            words_at(matrix + 0.84j, 1.2, self.label("w_v"), NOTE, 54),
            words_at(matrix + 2.3 + 0.8j, 3.4, self.label("writer"), NOTE, 42),
            _link(START + UPPER + SMALL + 0.06, matrix - SIDE / 2 - 0.1, LAST),
            shapes.curved_arrow([*map(spot, bend)], NOTE, Stroke.NORMAL),
            self._passing("writer", self.note, (START + UPPER, NOTED), self.angle),
            name if "note" in self.named else None,
        ]

    def _to_key(self) -> Drawable:
        matrix, words = MATRICES["w_k"], self.label("offers", name=quoted(self.tokens[0]))
        return [
            words_at(matrix + 0.88j, 1.4, self.label("w_k"), "key", 54),
            _link(NOTED + SMALL + 0.06, matrix - SIDE / 2 - 0.1, NOTE),
            _link(matrix + SIDE / 2 + 0.1, PLANE.real - LARGE - 0.08 + MIDDLE, "key"),
            _plane(PLANE, LARGE),
            self._passing("w_k", self.key, (NOTED, PLANE), self.angle + self.turn("writer")),
            words_at(PLANE + (LARGE + 0.4) * 1j, 4.3, words, "key", 44)
            if "key" in self.named
            else None,
        ]

    def _to_query(self) -> Drawable:
        matrix, words = MATRICES["w_q"], self.label("asks", name=quoted(self.tokens[0]))
        name = words_at(PLANE - 0.15 - (LARGE + 0.42) * 1j, 4.4, words, "query", 44)
        angles = np.radians([self.query_angle, self.key_angle])
        return [
            words_at(matrix - 1.05 + 0.5j, 1.0, self.label("w_q"), "query", 54),
            _link(START + LOWER + SMALL + 0.06, matrix - SIDE / 2 - 0.1, LAST),
            _link(matrix + SIDE / 2 + 0.1, PLANE + (LARGE + 0.08) * _pointing(-145), "query"),
            self._passing("w_q", self.query, (START + LOWER, PLANE), self.angle),
            [name, shapes.wedge(spot(PLANE), 0.45 * LARGE, *angles)]
            if "query" in self.named
            else None,
        ]

    def _foot(self) -> Drawable:
        if self.is_summed_up:
            return words_at((STAGE.bottom + FOOT / 2) * 1j, 8, self.label("rule"), "ink", 52)
        name = self.label("result", name=quoted(self.tokens[1]))
        return share_bar(name, self.attention, "weight") if "query" in self.named else None


def play_two_routes(scene: LessonScene, own: Sequence[str], other: Sequence[str]) -> None:
    """Send a token's vector down both routes, train them, and then try `other` tokens."""
    picture = TwoRoutes(scene.label, own)
    scene.cue("sketch").clear_stage().show(picture, tempo=Tempo.STEADY)
    for step, matrix in zip(("note", "key", "query"), MATRICES, strict=True):
        picture = replace(picture, shown=(*picture.shown, matrix))
        scene.cue(step).show(picture, tempo=Tempo.QUICK)
        scene.vary(partial(picture.at, step), 0, 1, Tempo.SLOW)
        picture = replace(picture.at(step, 1), named=(*picture.named, step))
        scene.show(picture, tempo=Tempo.QUICK / 2)
    scene.cue("trained").vary(partial(picture.at, "trained"), 0, 1, Tempo.LONG)
    scene.wait(Tempo.STEADY, frozen_frame=True)
    picture = replace(picture, trained=1)
    scene.cue("other").show(renamed := replace(picture, tokens=other), tempo=Tempo.QUICK)
    scene.cue("swing").vary(partial(renamed.at, "angle"), OWN_NAME, OTHER_NAME, Tempo.LONG)
    scene.wait(Tempo.STEADY, frozen_frame=True)
    picture = replace(picture, angle=OTHER_NAME, is_summed_up=True)
    scene.cue("rule").show(picture, tempo=Tempo.QUICK)
    scene.vary(partial(picture.at, "angle"), OTHER_NAME, OWN_NAME, Tempo.STEADY)
