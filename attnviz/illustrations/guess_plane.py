"""The stream as an arrow on the map of guesses, the same in every chapter."""

from dataclasses import replace

import numpy as np

from attnviz.illustrations.guess_map import ROLES, DrawnMap, GuessMap, keep_off, legible
from attnviz.stage import (
    PX,
    BlockScene,
    Content,
    Drawable,
    Stroke,
    Table,
    Text,
    arithmetic,
    keyed,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.tables.guess_view import GuessView
from attnviz.tables.projection import HeadPushes

STREAM, EDIT, POINT = 11, 13, 19  # pixels: the widths of the arrows, and the radius of a tip
DASH = 22 * PX


class GuessPlane:
    """The map of guesses, which is `plane`, and what is drawn on it.

    The methods take each vector as a table of one column. The map has room for the stream wherever
    it rests, and for the heads' pushes, so that it has one scale in every chapter.
    """

    def __init__(self, scene: BlockScene, *, with_mlp: bool = True) -> None:
        self.view = view = GuessView(scene.block, scene.tables, with_mlp=with_mlp)
        routes = [view.rests]
        if len(scene.block.heads) > 1:
            routes += map(view.route, HeadPushes(scene.label, scene.block, scene.tables).routes)
        self.plane = GuessMap(words=view.words, routes=routes)

    def stream(self, vector: Table) -> fig.Part:
        return self.pointing(self.view.flat(vector))

    def pointing(self, point: Table) -> fig.Part:
        """The stream's arrow, to a glowing point of the map."""
        arrow = self.plane.vector(point, 0, STREAM, role="focus", to_a_word=True)
        tip = self.plane.point(point, 0, POINT, role="focus", glows=True)

        def draw(drawn: DrawnMap) -> Drawable:
            shaft = tag(arrow.draw(drawn), z_index=shapes.Layer.MARK)
            return keyed([shaft, tip.draw(drawn)], "the stream")

        return fig.Part(draw, self.plane, reach=arrow.reach)

    def earlier_stream(self, vector: Table) -> fig.Part:
        """A dashed line to where the stream was before an edit, and a small point there."""
        end = self.view.flat(vector).values[0]

        def draw(drawn: DrawnMap) -> Drawable:
            line = shapes.dashed([drawn.origin, drawn.at(end)], "focus")
            drawn.reserve(line)
            return [line, drawn.dot(end, "focus", POINT / 2)]

        return fig.Part(draw, self.plane, reach=[np.zeros(2), end])

    def push(self, start: Table, change: Table) -> fig.Part:
        """An arrow in the change's colour, from the tip of the vector that it is added to."""
        flat = self.view.flat
        return self.plane.vector(flat(change), 0, EDIT, tail=flat(start), to_a_word=True)

    def dashed_push(self, start: Table, change: Table) -> fig.Part:
        """The same for a change that might have been made."""
        ends = self.view.route([start, start + change]).values

        def draw(drawn: DrawnMap) -> Drawable:
            tail, tip = map(drawn.at, ends)
            neck = shapes.stopping_short(tail, tip, 56)
            stops = np.linspace(tail, neck, 2 * int(np.linalg.norm(neck - tail) / DASH / 2) + 3)
            dashes = shapes.segments([*stops[:-1:2]], [*stops[1::2]], change.role, Stroke.NORMAL)
            keep_off(drawn, tail, tip)
            return [dashes, shapes.arrow(neck, tip, change.role, Stroke.BOLD)]

        return fig.Part(draw, self.plane, reach=ends)

    def edit(
        self, start: Table, change: Table, name: Content = "", *, along: float = 0.5
    ) -> list[fig.Part]:
        """A `push`, and its name, which stands beside it a share of the way `along`."""
        tail, tip = self.view.route([start, start + change]).values

        def named(drawn: DrawnMap) -> Drawable:
            keep_off(drawn, drawn.at(tail), drawn.at(tip))
            label = drawn.label(tail + along * (tip - tail), name, role=change.role, size=52)
            return [it for it in label or () if isinstance(it, Text)]

        return [self.push(start, change), fig.Part(named, self.plane, is_label=True)]

    def chances(self, vector: Table) -> fig.Part:
        """Under each word's name, the chance that a vector gives it."""
        return self._chances(self.view.guess(vector), 0)

    def reached(self, vector: Table) -> fig.Shown:
        """A glowing point where some pushes have led, and the chances there."""
        point = self.plane.point(self.view.flat(vector), 0, POINT, role="focus", glows=True)
        return [point, self.chances(vector)]

    def with_guess(self, vector: Table, guess: Table, watched: int = 0) -> fig.Shown:
        """The whole picture: the vector on the map, and a guess, with its `watched` row."""
        return [self.plane, self.stream(vector), self._chances(guess, watched)]

    def _chances(self, guess: Table, watched: int) -> fig.Part:
        def chance(drawn: DrawnMap, row: int) -> Drawable:
            word = guess.address(row, 0).column
            amount = replace(arithmetic.per_cent(guess.figure(row)), address=None), "%"
            if word in self.view.places:
                n = self.view.places.index(word)
                place = drawn.plates[n].rows(1, 1, gap=0)[1]
                text = write(place, amount, size=80, role=legible(ROLES[n]))
                return keyed(text, "chance on the map", n)
            if row != watched:
                return None
            name = [replace(span, key=None) for span in guess.rows.name(row)]
            return write(drawn.new_plate(), name, " ", amount, size=56, bold=True)

        rows = range(guess.rows.length)
        return fig.Part(lambda drawn: [chance(drawn, row) for row in rows], self.plane)
