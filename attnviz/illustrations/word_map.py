"""Words as points on a map, between the two senses of the followed word."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from attnviz.illustrations.word_line import side_by_side
from attnviz.stage import (
    PX,
    Box,
    Content,
    Drawable,
    Gap,
    Plane,
    Stroke,
    Table,
    Text,
    keyed,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Shown
from attnviz.stage.palette import tint
from attnviz.tables.senses import ROLES, SensesTables, WordPoints

HALO_STEPS, WIDEST_HALO = 14, 2.0
GAPS = np.array([13, 22, 36, 55, 80, 120]) * PX  # between a point and its word
SIDES = np.array([it for it in product((1, -1, 0, 0.6, -0.6), repeat=2) if 1 in np.abs(it)])
CLEAR_LEAD = 16 * PX  # how much nearer a word should be to its own point than to any other
HEMMED_IN = 70 * PX  # how much further a word will go, to stand clear of one more point


class BarePlane(Plane):
    """A plane with no grid and no axes, since the coordinates of a projection mean nothing."""

    def __iter__(self) -> Iterator[Drawable]:
        return iter(())

    def name(self, table: Table, row: int, *content: Content, **style: Any) -> Drawable:
        """Write a word near its own point and away from the others.

        A word that has to stand far off is joined to its point by a line. If there is no free
        place, it is left out.
        """
        text = Text(content or table.rows.label(row), width=self.box.width * 0.6, **style)
        ink, points = Box.around(text), np.array([self.at(it)[:2] for it in table.values])
        half, drawn = np.array([ink.width, ink.height]) / 2 + 4 * PX, np.vstack(self._ink)
        best: tuple[float, float, Box] | None = None
        for gap, side in product(GAPS, SIDES):
            x, y = points[row] + side * half + gap * side / np.linalg.norm(side)
            spot = Box.at(x, y, *(2 * half))
            is_free = self.box.holds(spot) and not any(map(spot.overlaps, self._taken))
            if is_free and not (np.abs(drawn - (x, y)) < half).all(axis=1).any():
                apart = np.linalg.norm(np.maximum(np.abs(points - (x, y)) - half, 0), axis=1)
                lead = np.delete(apart, row).min(initial=np.inf) - apart[row]
                cost = gap + 6 * max(CLEAR_LEAD - lead, 0) - 0.1 * min(lead, 4 * CLEAR_LEAD)
                cost += HEMMED_IN * np.count_nonzero(np.delete(apart, row) < 2 * CLEAR_LEAD)
                if best is None or cost < best[0]:
                    best = cost, gap, spot
        if best is None:
            return None
        _, gap, spot = best
        self.keep_clear(spot)
        end = np.clip(points[row], (spot.left, spot.bottom), (spot.right, spot.top))
        leader = shapes.line(points[row], end, style["role"], 2) if gap > GAPS[2] else None
        self.reserve(leader)
        return [text.put(spot.x - ink.x, spot.y - ink.y), leader]


class WordMap(fig.Plane):
    """A map of the followed word, each sense's words and any `others`.

    The first sense is on the right.
    """

    def __init__(self, t: SensesTables, others: Collection[str] = ()) -> None:
        super().__init__()
        vars(self).update(t=t, p=WordPoints(t, list(others)), foot=fig.Space(height=0.7))

    t: SensesTables
    p: WordPoints
    foot: fig.Space

    def fitted_to(self, parts: object) -> "WordMap":
        return self

    def draw(self, box: Box) -> Plane:
        return BarePlane(box, np.vstack([self.p.points.values, self.p.middles.values]) * (1.08, 1))

    def under(self, header: Shown, *, directed: bool = True) -> Shown:
        """The map, between a header and the arrow that runs from one sense to the other."""
        column = Column(
            Row(header, Later(fig.Space(width=0, height=1.2)), gap=0), self, self.foot, gap=0
        )
        return [column, self.direction if directed else None]

    @property
    def direction(self) -> fig.Part:
        """An arrow under the map from the second sense to the first, between their names."""

        def draw(plane: Plane, room: fig.Room) -> Drawable:
            box, xs = room.box, [plane.at(it)[0] for it in self.p.middles.values]
            names = [
                Text(token(sense), size=56, role=role, bold=True, width=box.width / 4)
                for sense, role in zip(self.t.senses.senses, ROLES, strict=True)
            ]
            xs = side_by_side(names, xs, box, gap=3 * Gap.WIDE)
            ends = [Box.around(it.put(x, box.y)) for it, x in zip(names, xs, strict=True)]
            way = np.sign(xs[0] - xs[1])
            tip, tail = (
                np.array([it.x + side * (it.width / 2 + Gap.NORMAL), box.y, 0])
                for it, side in zip(ends, (-way, way), strict=True)
            )
            return keyed(InTurn([names[1], shapes.arrow(tail, tip, "ink"), names[0]]), "direction")

        return fig.Part(draw, self, self.foot)

    def footnote(self, words: Content) -> fig.Part:
        """A remark at the foot of the map, between the two senses."""

        def draw(plane: Plane) -> Drawable:
            box = Box.at(plane.box.x, plane.box.bottom + 0.6, 0.45 * plane.box.width, 1.1)
            text = write(box, words, size=52, lines=2)
            plane.keep_clear(box)
            return text

        return self.part(draw)

    def followed(self) -> Shown:
        """The followed word's point, with its name."""
        point = self.point(self.p.points, 0, 16, role="focus", glows=True)
        name = self.name(self.p.points, 0, size=56, role="focus", bold=True)
        return [fig.named(point.then(lambda it: it[::-1]), "followed point"), name]

    def role_of(self, word: str) -> str:
        """The colour of the sense that a word belongs to or leans towards, or else "ink"."""
        senses = self.t.senses
        own = (
            role for role, words in zip(ROLES, senses.senses.values(), strict=True) if word in words
        )
        near = (
            role
            for role, it in zip(ROLES, senses.senses, strict=True)
            if word in senses.leaning(it)
        )
        return next(own, next(near, "ink"))

    def named(self, words: list[str]) -> list[Shown]:
        """Each of these words as a point with its name, if the file says where it is."""
        marks: list[Shown] = [None] * len(words)
        for n, word in enumerate(words):
            for row in self.p.rows([word]):
                paint, table = self.role_of(word), self.p.points
                point = fig.named(self.point(table, row, 9, role=paint), "point of", word)
                marks[n] = [point, self.name(table, row, size=38, role=paint)]
        return marks

    def spokes(self, words: list[str]) -> list[fig.Part]:
        """A line from the followed word to each of these."""

        def draw(word: str, plane: Plane) -> Drawable:
            ends = [plane.at(it) for it in self.p.points.values[[0, *self.p.rows([word])]]]
            spoke = shapes.curve(ends, tint(self.role_of(word), 0.45), 3) if ends[1:] else None
            plane.reserve(spoke)
            return spoke

        return [self.part(partial(draw, word)) for word in words]

    def halos(self) -> list[fig.Part]:
        """A soft patch of colour where each sense is."""

        def draw(n: int, plane: Plane) -> Drawable:
            middle = plane.at(self.p.middles.values[n])
            sideways = min(middle[0] - plane.box.left, plane.box.right - middle[0]) + Gap.TIGHT
            upright = min(middle[1] - plane.box.bottom, plane.box.top - middle[1]) + Gap.NORMAL
            radii = np.linspace(min(sideways, upright, WIDEST_HALO) / PX, 40, HALO_STEPS)
            discs = [
                shapes.disc(middle, tint(ROLES[n], 0.006 * (k + 1)), r) for k, r in enumerate(radii)
            ]
            return keyed([it.set_z_index(shapes.Layer.PANEL) for it in discs], "halo", n)

        return [self.part(partial(draw, n)) for n in (0, 1)]

    def lead(self, sentence: fig.Text, points: Table, n: int) -> fig.Part:
        """A line from a sentence to where its word is. It follows the word when that moves."""

        def draw(plane: Plane, text: Text) -> Drawable:
            words = [it for it in text.pieces if it.span.role == "focus"] or text.pieces
            start = np.array([Box.around(words).x, Box.around(text).bottom - Gap.TIGHT, 0])
            line = shapes.curve(
                [start, plane.at(points.values[n])], tint("focus", 0.7), Stroke.THIN
            )
            plane.reserve(line)
            return keyed(line, "lead", n)

        return fig.Part(draw, self, sentence)
