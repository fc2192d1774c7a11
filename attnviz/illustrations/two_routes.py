"""A sketch of why a note matches a query: one token's vector reaches both, by two routes.

Every matrix here only turns a vector. The angles are made up, and are in degrees. Places are
written as x + yj, and fill the stage.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from attnviz.core import softmax
from attnviz.illustrations.arrow_sketch import share_bar, sketch_notice, spot, words_at
from attnviz.illustrations.copy_route import NOTE
from attnviz.illustrations.embeddings import brackets
from attnviz.illustrations.token_row import LAST
from attnviz.stage import PX, Box, Content, Drawable, LessonScene, Stroke, Tempo, shapes
from attnviz.stage.figures import Figure
from attnviz.stage.palette import tint

OWN_NAME, OTHER_NAME, STRANGER = 60, 175, -85  # the directions of three tokens' vectors
UPPER, LOWER = 1.6j, -1.05j  # the heights of the two routes
START, WRITER, WRITTEN, MATRIX = -5.3, -3.1, -1.45, 0.2  # places along them
PLANE, LARGE, SMALL = 4.2 + 0.45j, 1.95, 0.85  # where they end, and the radii of the planes
AT_THE_NOTE = (WRITTEN - START) / (PLANE.real - START)  # how far along its route the note lies
SIDE = 1.0  # of a matrix
# How far each matrix turns a vector, before training and after it.
TURNS = {"writer": (70, 95), "w_k": (25, -122), "w_q": (-105, -35)}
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
    """A matrix as cells in brackets. Their shades change with the angle by which it turns."""
    box = Box.at(centre.real, centre.imag, SIDE, SIDE)
    rows = box.inset(0.1, 0.07).rows(1, 1, 1, gap=4 * PX)
    cells = [it for row in rows for it in row.columns(1, 1, 1, gap=4 * PX)]
    shades = 0.5 + 0.38 * np.cos(np.radians(2 * turn) + np.arange(len(cells)) ** 2)
    tiles = [shapes.tile(it, tint(role, n), radius=3) for it, n in zip(cells, shades, strict=True)]
    return [tiles, brackets(box, role)]


def _link(start: complex, end: complex, role: str) -> Drawable:
    return shapes.arrow(spot(start), spot(end), tint(role, 0.6), Stroke.THIN)


@dataclass(frozen=True, eq=False)
class TwoRoutes(Figure[Drawable]):
    """The earlier token's route to a key, over the last token's route to a query.

    `names` and `angles` are those of the two tokens. The other numbers run from 0 to 1: how far the
    two copies of the vector have moved `apart`, how far each has come on its way to the `key` and
    the `query`, and how well the matrices are `trained`. What a step leads to is named once that
    step is `done`.
    """

    label: Callable[..., Content]
    names: tuple[Content, Content]
    angles: tuple[float, float] = (OWN_NAME, OWN_NAME)
    apart: float = 0
    key: float = 0
    query: float = 0
    trained: float = 0
    done: tuple[str, ...] = ()

    def at(self, stage: str, way: float) -> "TwoRoutes":
        changes: dict[str, Any] = {stage: way}
        return replace(self, **changes)

    def turned_to(self, angles: tuple[float, float], way: float) -> "TwoRoutes":
        """The picture with its two tokens' vectors this share of the way to new angles."""
        earlier, later = (
            old + way * (new - old) for old, new in zip(self.angles, angles, strict=True)
        )
        return replace(self, angles=(earlier, later))

    def turn(self, matrix: str) -> float:
        return float(np.interp(self.trained, (0, 1), TURNS[matrix]))

    @property
    def key_angle(self) -> float:
        return self.angles[0] + self.turn("writer") + self.turn("w_k")

    @property
    def query_angle(self) -> float:
        return self.angles[1] + self.turn("w_q")

    @property
    def attention(self) -> float:
        score = SHARPNESS * np.cos(np.radians(self.key_angle - self.query_angle))
        return float(softmax(np.array([score, RIVAL]))[0])

    def draw(self, box: Box) -> Drawable:
        drawn = [self._tokens(), sketch_notice(self.label("sketch"))]
        if "copies" in self.done:
            drawn += [self._matrices(), _plane(PLANE, LARGE), self._to_query(), self._to_key()]
        if "query" in self.done:
            drawn += [share_bar(self.label("result"), self.attention, "weight"), self._angle()]
        return drawn

    def _tokens(self) -> Drawable:
        """One large vector in the middle, which parts into one at the start of each route."""
        radius, drawn = LARGE + self.apart * (SMALL - LARGE), list[Drawable]()
        routes = zip((UPPER, LOWER), ("earlier", "later"), self.names, self.angles, strict=True)
        for height, which, name, angle in routes:
            centre = self.apart * (START + height)
            drawn += [_plane(centre, radius), _arrow(centre, angle, 0.95 * radius, LAST)]
            over = centre + (radius + 0.36) * 1j
            if "copies" in self.done:
                drawn.append(words_at(over + 0.2, 2.8, self.label(which, name=name), LAST, 44))
            elif self.apart == 0:
                return [drawn, words_at(over + 0.1j, 9, self.label("vector"), LAST, 56)]
        return drawn

    def _matrices(self) -> Drawable:
        places = {"writer": WRITER + UPPER, "w_k": MATRIX + UPPER, "w_q": MATRIX + LOWER}
        roles = {"writer": NOTE, "w_k": "key", "w_q": "query"}
        edge, rim = SIDE / 2 + 0.12, SMALL + 0.1
        entries = [PLANE + (LARGE + 0.1) * _pointing(it) for it in (146, -133)]
        return [
            [_matrix(place, self.turn(it), roles[it]) for it, place in places.items()],
            words_at(places["writer"] - 0.95j, 2.6, self.label("writer"), NOTE, 40),
            [
                words_at(places[it] + 0.98j, 1.4, self.label(it), roles[it], 60)
                for it in ("w_k", "w_q")
            ],
            _link(START + UPPER + rim, places["writer"] - edge, LAST),
            _link(START + LOWER + rim, places["w_q"] - edge, LAST),
            _link(places["writer"] + edge, WRITTEN + UPPER - 0.62, NOTE),
            _link(WRITTEN + UPPER + 0.62, places["w_k"] - edge, NOTE),
            _link(places["w_k"] + edge, entries[0], "key"),
            _link(places["w_q"] + edge, entries[1], "query"),
            _plane(WRITTEN + UPPER, 0.56),
        ]

    def _travelling(self, way: float, height: complex, length: float) -> tuple[complex, float]:
        """Where a vector's tail is on its route, and how long it has grown."""
        x = START + way * (PLANE.real - START)
        arrived = float(np.interp(x, (MATRIX + SIDE, PLANE.real), (0, 1)))
        y = height.imag + arrived * (PLANE.imag - height.imag)
        return complex(x, y), SMALL + arrived * (length - SMALL)

    def _turned(self, matrix: str, place: float, x: float) -> float:
        """How far the matrix at a place has turned a vector that has got as far as `x`."""
        return float(np.interp(x, (place - SIDE / 2, place + SIDE), (0, self.turn(matrix))))

    def _to_key(self) -> Drawable:
        tail, length = self._travelling(self.key, UPPER, 0.95 * LARGE)
        x, drawn = tail.real, list[Drawable]()
        length *= float(np.interp(x, (WRITER, WRITTEN, MATRIX), (1, 0.54 / SMALL, 1)))
        angle = self.angles[0] + self._turned("writer", WRITER, x) + self._turned("w_k", MATRIX, x)
        if self.key not in (0, AT_THE_NOTE):
            role = "key" if x > MATRIX else NOTE if x > WRITER else LAST
            drawn.append(_arrow(tail, angle, length, role))
        if self.key >= AT_THE_NOTE:
            drawn.append(_arrow(WRITTEN + UPPER, self.angles[0] + self.turn("writer"), 0.54, NOTE))
        if "note" in self.done:
            drawn.append(words_at(WRITTEN + UPPER + 0.92j, 1.6, self.label("written"), NOTE, 44))
        if "key" in self.done:
            words = self.label("offers", name=self.names[0])
            drawn.append(words_at(PLANE - 0.3 + (LARGE + 0.42) * 1j, 5.2, words, "key", 44))
        return drawn

    def _to_query(self) -> Drawable:
        tail, length = self._travelling(self.query, LOWER, 0.95 * LARGE)
        angle = self.angles[1] + self._turned("w_q", MATRIX, tail.real)
        words = self.label("asks", name=self.names[1])
        under = words_at(PLANE - 0.6 - (LARGE + 0.36) * 1j, 5.8, words, "query", 44)
        arrow = _arrow(tail, angle, length, "query" if tail.real > MATRIX else LAST)
        return [arrow if self.query else None, under if "query" in self.done else None]

    def _angle(self) -> Drawable:
        start, stop = np.radians([self.query_angle, self.key_angle])
        return shapes.wedge(spot(PLANE), 0.45 * LARGE, start, stop)


def play_two_routes(scene: LessonScene, own: Content, other: Content, stranger: Content) -> None:
    """Send a token's vector down both routes, train them, and then try other tokens.

    `other` replaces both copies of the token, and `stranger` only the earlier one.
    """
    picture = TwoRoutes(scene.label, (own, own))
    scene.cue("sketch").clear_stage().show(picture, tempo=Tempo.STEADY)
    for cue, stage, start, stop, tempo in (
        ("copies", "apart", 0, 1, Tempo.STEADY),
        ("note", "key", 0, AT_THE_NOTE, Tempo.SLOW),
        ("key", "key", AT_THE_NOTE, 1, Tempo.SLOW),
        ("query", "query", 0, 1, Tempo.SLOW),
        ("trained", "trained", 0, 1, Tempo.LONG),
    ):
        scene.cue(cue).vary(partial(picture.at, stage), start, stop, tempo)
        picture = replace(picture.at(stage, stop), done=(*picture.done, cue))
        scene.show(picture, tempo=Tempo.QUICK / 2)
    for cue, names, angles, tempo in (
        ("both", (other, other), (OTHER_NAME, OTHER_NAME), Tempo.SLOW),
        ("back", (own, own), (OWN_NAME, OWN_NAME), Tempo.STEADY),
        ("one", (stranger, own), (STRANGER, OWN_NAME), Tempo.SLOW),
        ("restore", (own, own), (OWN_NAME, OWN_NAME), Tempo.STEADY),
    ):
        scene.cue(cue).show(picture := replace(picture, names=names), tempo=Tempo.QUICK / 2)
        scene.vary(partial(picture.turned_to, angles), 0, 1, tempo)
        picture = picture.turned_to(angles, 1)
