"""The stream as an arrow on the map of guesses, the same in every chapter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from attnviz.illustrations.guess_map import ROLES, TIP_ROOM, DrawnMap, GuessMap, legible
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
)
from attnviz.stage import figures as fig
from attnviz.stage.marks import tag
from attnviz.tables.guess_view import GuessView

STREAM, EDIT = 18, 13  # the widths of the arrows, in pixels
CHANCE_SIZES = (64, 50)  # of the first chance at a tip, and of any other
WIDEST_CHANCE = 350 * PX
DASH = 22 * PX
ASIDES = np.outer([-14, 0, 14], [PX, 0, 0])  # labels keep off a dashed line, and off either side


class GuessPlane:
    """The map of guesses, which is `plane`, and what is drawn on it.

    The methods take each vector as a table of one column. The map has room for the stream wherever
    it rests, and for the `detours`, each of which lists the vectors that a tip goes through.
    """

    def __init__(
        self, scene: BlockScene, *, with_mlp: bool = True, detours: Sequence[Sequence[Table]] = ()
    ):
        self.view = view = GuessView(scene.block, scene.tables, with_mlp=with_mlp)
        routes = [view.rests, *map(view.route, detours)]
        self.plane = GuessMap(words=view.words, routes=routes)

    def stream(self, vector: Table) -> fig.Part:
        return self.pointing(self.view.flat(vector))

    def pointing(self, point: Table) -> fig.Part:
        """The stream's arrow, to a point of the map."""
        arrow = self.plane.vector(point, 0, STREAM, role="focus")
        return arrow.then(lambda drawn: keyed(tag(drawn, z_index=shapes.Layer.MARK), "the stream"))

    def earlier_stream(self, vector: Table) -> fig.Part:
        """A thin arrow for the stream before an edit, so that the edit has somewhere to start."""
        arrow = self.plane.vector(self.view.flat(vector), 0, Stroke.BOLD, role="focus")
        return arrow.then(lambda drawn: tag(drawn, z_index=shapes.Layer.MARK))

    def push(self, start: Table, change: Table) -> fig.Part:
        """An arrow in the change's colour, from the tip of the vector that it is added to."""
        return self.plane.vector(self.view.flat(change), 0, EDIT, tail=self.view.flat(start))

    def dashed_push(self, start: Table, change: Table) -> fig.Part:
        """The same for a change that might have been made."""
        ends = self.view.route([start, start + change]).values

        def draw(drawn: DrawnMap) -> Drawable:
            tail, tip = map(drawn.at, ends)
            neck = shapes.stopping_short(tail, tip, 56)
            stops = np.linspace(tail, neck, 2 * int(np.linalg.norm(neck - tail) / DASH / 2) + 3)
            dashes = shapes.segments([*stops[:-1:2]], [*stops[1::2]], change.role, Stroke.NORMAL)
            drawn.reserve([shapes.line(tail + aside, tip + aside) for aside in ASIDES])
            return [dashes, shapes.arrow(neck, tip, change.role, Stroke.BOLD)]

        return fig.Part(draw, self.plane, reach=ends)

    def edit(
        self, start: Table, change: Table, name: Content = "", *, along: float = 0.5
    ) -> list[fig.Part]:
        """A `push`, and its name, which stands beside it a share of the way `along`."""
        tail, tip = self.view.route([start, start + change]).values
        push = self.push(start, change)

        def arrow(drawn: DrawnMap) -> Drawable:
            drawn.add_edit(tail, tip)
            return push.draw(drawn)

        def named(drawn: DrawnMap) -> Drawable:
            if chances := drawn.beside(tip, *TIP_ROOM):
                drawn.keep_clear(chances)
            place = tail + min(along, 0.8) * (tip - tail)  # the tip itself is for the chances
            label = drawn.label(place, name, role=change.role, size=52)
            return [it for it in label or () if isinstance(it, Text)]

        return [
            fig.Part(arrow, self.plane, reach=push.reach),
            fig.Part(named, self.plane, is_label=True),
        ]

    def chances(self, vector: Table, copy: int = 0) -> fig.Part:
        """The favourite's chance at a vector's tip, and that of the best other word on the map.

        Those that stand together each need a `copy` number of their own.
        """
        guess = self.view.guess(vector)
        other = int(np.argmax([-1, *guess.values[1:, 0]]))
        return self._at_the_tip(vector, guess, [0, other], copy)

    def _at_the_tip(self, vector: Table, guess: Table, rows: Sequence[int], copy: int) -> fig.Part:
        tip = self.view.flat(vector).values[0]

        def draw(drawn: DrawnMap) -> Drawable:
            lines = [
                self._chance(guess, row, CHANCE_SIZES[n])
                for n, row in enumerate(dict.fromkeys(rows))
            ]
            heights = [1.15 * CHANCE_SIZES[n] * PX for n in range(len(lines))]
            spot = drawn.beside(tip, max(it.advance for it in lines), sum(heights))
            if spot is None:
                return None
            drawn.keep_clear(spot)
            for line, place in zip(lines, spot.rows(*heights, gap=0), strict=True):
                line.put(place.left, place.y, "left")
            return keyed(lines, "chances at the tip", copy)

        return fig.Part(draw, self.plane, is_label=True)

    def beside(self, vector: Table, guess: Table, *rows: int) -> fig.Shown:
        """The whole picture: the vector on the map, with one or two rows of its guess."""
        return [self.plane, self.stream(vector), self._at_the_tip(vector, guess, rows, 0)]

    def _chance(self, guess: Table, row: int, size: float) -> Text:
        """A word and its chance, in the colour of its region if it has one."""
        word = [replace(span, key=None) for span in guess.rows.name(row)]
        amount = replace(arithmetic.per_cent(guess.figure(row)), address=None)
        roles = dict(zip(self.view.places, ROLES, strict=False))
        role = legible(roles.get(guess.address(row, 0).column, "ink"))
        return Text(word, " ", amount, "%", size=size, role=role, bold=True, width=WIDEST_CHANCE)
