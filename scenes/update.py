"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.move import Move
from attnviz.notation.rich import rich
from attnviz.stage import (
    Box,
    Content,
    Drawable,
    Gap,
    LessonScene,
    Size,
    Tempo,
    Text,
    TokenRow,
    keyed,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row, Rows
from attnviz.stage.palette import tint
from attnviz.tables.purpose import PurposeTables

WIDE, NARROW, CELL = 4, 2, 0.58  # how many numbers the sketched vectors have, and the side of each
LAYERS = 3  # how many are sketched


class Update(LessonScene):
    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = PurposeTables(self.label, self.run)
        self.sentence = fig.Sentence(self.t.words, lit=self.t.rivals)
        self.gather_the_message()
        self.add_it_on()
        self.move_the_word()
        self.widen_a_narrow_output()
        self.stack_the_layers()

    def gather_the_message(self) -> None:
        t, below = self.t, Gathering(self.sentence, vectors=True)

        def values(way: float) -> fig.Part:
            return below.vectors(t.sent(way), t.v, t.shares(), way)

        self.beat("where", **t.contest())
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.also(Dimmed(values(0)), values(0), tempo=Tempo.QUICK)
        self.cue("sent").vary(values, 0, 1)
        self.cue("where").also(below.note(self.label("message"), 1, 1, "value"), tempo=Tempo.STEADY)

    def add_it_on(self) -> None:
        t, lost, names = self.t, self.t.forgotten(), [*self.t.d_model.labels, (), (), ()]
        own = t.feature_by_feature(t.x).but(role="focus").named(self.label("own"))
        message = t.feature_by_feature(t.output).but(role="value").named(self.label("plus"))
        total = t.feature_by_feature(t.moved).but(role="focus").named(self.label("equals"))
        if t.d_model.labels:  # then the bars tell the story, and there is nothing to work out
            own, message, total = own.as_dots, message.as_dots, total.as_dots
        chart = fig.Chart(own, message, total, one_scale=True)
        self.beat(
            "add",
            forgets=lost is not None,
            lost=names[lost or 0],
            named=bool(names[2]),
            first=names[0],
            second=names[1],
        )
        self.show(Column(self.sentence, chart), Later(chart.panel(total)))
        if lost is not None:
            ring = fig.ring(*(chart.entries(it, lost) for it in (own, message)), chart.labels(lost))
            self.cue("lost").also(ring, tempo=Tempo.STEADY)
        self.cue("added").also(chart.panel(total), without=None if lost is None else ring)

    def move_the_word(self) -> None:
        t, passage = self.t, self.run.passage
        self.beat("move", rigged=not passage.drawn_matrices[0], **t.movement())
        title = self.label("plane", wide=t.d_model.length > 2, width=t.d_model.length)
        wide, move = (Move(t, title, self.label("gathered"), close=it) for it in (False, True))
        formula = move.plane.note(fig.Formula(self.label("formula")))
        to_come = Later(formula, move.after, move.message, move.trace)
        self.show(wide.picture, wide.before, wide.words, tempo=Tempo.STEADY)
        self.cue("closer").show(move.picture, to_come, move.before, move.words, tempo=Tempo.STEADY)
        self.also(move.message)
        self.cue("moves").also(move.after, move.trace, without=move.before)
        self.cue("every").also(formula)

    def widen_a_narrow_output(self) -> None:
        """Only shapes are drawn, since this head's own output fits as it is."""
        self.beat("widen")
        word = Blank(self.label("vector"), WIDE, role="focus")
        narrow = Blank(self.label("narrow"), NARROW, role="value")
        matrix = Blank(self.label("rows"), WIDE, NARROW)
        result = Blank(self.label("result"), WIDE, role="focus")
        plus, times, equals = (fig.Text(sign, size=64, role="muted") for sign in "+×=")
        change = fig.Part(partial(_underline, self.label("widened")), narrow, matrix)
        row = Row(word, plus, narrow, times, matrix, equals, result, gap=0.25)
        to_come = Later(plus, times, matrix, change, equals, result)
        self.show(row, to_come, formula=self.label("formula"))
        self.cue("matrix").also(times, matrix)
        self.cue("push").also(InTurn([change, plus, equals, result]))

    def stack_the_layers(self) -> None:
        self.beat("layers")
        words = replace(self.t.words, keep=[self.run.follow, self.t.words.length - 1])
        sentence, floors = fig.Sentence(words, spaced=True), [fig.Space() for _ in range(LAYERS)]
        names = [fig.Text(self.label("layer", number=n + 1)) for n in range(LAYERS)]
        layers = zip(reversed(names), reversed(floors), strict=True)
        guess = fig.Text(self.label("next"), bold=True, align="right")
        self.show(Rows([None, guess], *layers, [None, sentence], gap=0), Later(guess, names))
        follow, last = self.run.follow, words.length - 1
        wanted = [follow - 1, self.t.rivals[0], self.t.rivals[0]]
        looks = [
            fig.Part(partial(self.attention, follow, word), sentence, floor)
            for word, floor in zip(wanted, floors, strict=True)
        ]
        works = [fig.Part(self.processing, sentence, floor) for floor in floors]
        self.cue("attention").also(looks[0]).cue("alone").also(InTurn([works[0], names[0]]))
        above = zip(looks[1:], works[1:], names[1:], strict=True)
        self.cue("stack").also(InTurn([*above, fig.Part(self.name_the_work, sentence, floors[-1])]))
        own, final = (
            fig.Part(partial(self.path, *it), sentence, floors[0], floors[-1])
            for it in ((follow, "focus"), (last, "ink"))
        )
        self.cue("changes").also(own)
        hearing = fig.Part(partial(self.attention, last, follow), sentence, floors[-1])
        self.cue("next").also(InTurn([hearing, final, guess]), without=[own, looks[-1]])

    def attention(self, follow: int, wanted: int, row: TokenRow, floor: fig.Room) -> Drawable:
        """A sketch in which each vector rises through a layer, and one reads earlier words."""
        box = floor.box
        spots = {i: np.array([place.x, box.bottom + 0.2, 0]) for i, place in row.boxes.items()}
        rising = [
            shapes.curve([(x, box.bottom), (x, box.top)], "faint", 2) for x, *_ in spots.values()
        ]
        dots = [shapes.disc(spots[i], "focus" if i == follow else "ink") for i in spots]
        heights = {i: box.height * abs(spots[i] - spots[follow])[0] / box.width for i in spots}
        arcs = [
            shapes.arc(
                spots[i], spots[follow], 0.2 + heights[i] / 2, "weight", 1.5 + 9 * (i == wanted)
            )
            for i in spots
            if i < follow
        ]
        return InTurn([[rising, dots], arcs])

    def processing(self, row: TokenRow, floor: fig.Room) -> Drawable:
        places = (Box.at(word.x, floor.box.top - 0.3, 0.18, 0.16) for word in row.boxes.values())
        return [shapes.tile(place, "mlp", shapes.Layer.MARK) for place in places]

    def name_the_work(self, row: TokenRow, floor: fig.Room) -> Drawable:
        name = Text(self.label("work"), size=Size.BODY, role="mlp", width=floor.box.width / 2)
        return name.put(row.boxes[row.shown[0]].x - Gap.TIGHT, floor.box.top + 0.2, "left")

    def path(
        self, word: int, role: str, row: TokenRow, lowest: fig.Room, highest: fig.Room
    ) -> Drawable:
        x = row.boxes[word].x
        return shapes.curve([(x, lowest.box.bottom), (x, highest.box.top)], role, 8)


def _underline(name: Content, *things: Drawable) -> Drawable:
    """A bracket under some things, with a name for them all."""
    box = Box.around(things)
    top, y = box.bottom - 0.15, box.bottom - 0.3
    corners = [(box.left, top), (box.left, y), (box.right, y), (box.right, top)]
    text = Text(name, size=Size.BODY, role="value", bold=True, width=box.width)
    return [shapes.curve(corners, "value"), text.put(box.x, y - 0.35)]


@dataclass(frozen=True, eq=False)
class Blank(fig.Figure[Drawable]):
    """A matrix that has a name and a shape, but no numbers."""

    name: Content
    columns: int
    rows: int = 1
    role: str = "muted"

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(max(self.columns * CELL + 0.2, 2.4), (self.rows + 3) * CELL)

    def draw(self, box: Box) -> Drawable:
        """The cells are in the middle of the box, level with any sign beside it."""
        body = box.shrunk_to(self.columns * CELL, self.rows * CELL)
        lines = body.rows(*[1] * self.rows, gap=0)
        cells = (cell for line in lines for cell in line.columns(*[1] * self.columns, gap=0))
        tiles = [shapes.tile(it.inset(0.02), tint(self.role, 0.7), radius=3) for it in cells]
        left, bottom, right, top = body.inset(-0.07)
        brackets = [
            shapes.curve([(x + lip, top), (x, top), (x, bottom), (x + lip, bottom)], self.role)
            for x, lip in ((left, 0.12), (right, -0.12))
        ]
        title = Text(self.name, size=Size.BODY, width=box.width + 0.3).put(box.x, top + 0.35)
        return keyed([title, tiles, brackets], rich(self.name))
