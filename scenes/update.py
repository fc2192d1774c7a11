"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import partial

import numpy as np

from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.wiring import Upright, Wiring
from attnviz.illustrations.word_move import WordMove
from attnviz.stage import (
    Box,
    Drawable,
    Gap,
    LessonScene,
    Size,
    Tempo,
    Text,
    TokenRow,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Rows
from attnviz.tables.purpose import PurposeTables

LAYERS = 3  # how many are sketched
WIDE, NARROW = 4, 2  # how many numbers a word and a message have in the sketch of W_O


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
            own, message, total = (it.but(digits=False) for it in (own, message, total))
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
        move = WordMove(t, self.label)
        whole, names = move.values(0), move.names_of_values()
        self.show(move.with_values(Later(whole, names)), tempo=Tempo.STEADY)
        self.cue("values").also(whole, names, tempo=Tempo.STEADY)
        self.cue("shrink").also(without=names, tempo=Tempo.QUICK)
        self.vary(move.values, 0, 1, Tempo.SLOW)
        self.cue("chain").vary(move.values, 1, 2, Tempo.QUICK)
        formula = move.plane.note(fig.Formula(self.label("formula"), size=52))
        self.show(move.with_message(formula), tempo=Tempo.STEADY)
        self.cue("moves").vary(move.moving_word, 0, 1, Tempo.SLOW)
        self.also(move.name_after, tempo=Tempo.QUICK).cue("every").also(formula)

    def widen_a_narrow_output(self) -> None:
        """Only symbols are drawn, since this head's own output fits as it is."""

        def vector(name: str, length: int, role: str) -> Upright:
            symbols = [self.label(f"{name}_entry", number=n + 1) for n in range(length)]
            return Upright(self.label(name), symbols, role)

        self.beat("widen", narrow_width=NARROW, word_width=WIDE)
        it = Wiring(
            vector("narrow", NARROW, "value"),
            vector("widened", WIDE, "value"),
            vector("vector", WIDE, "focus"),
            vector("result", WIDE, "focus"),
        )
        formula = fig.Formula(self.label("formula"))
        self.show(Column(it.picture, Later(formula)), Later(it.change, it.new), tempo=Tempo.STEADY)
        self.cue("wires").also(it.change, tempo=Tempo.QUICK).also(it.wires())
        self.vary(it.sparks, 0, 1, Tempo.STEADY)
        self.cue("matrix").also(it.title(self.label("rows")), tempo=Tempo.STEADY)
        self.cue("added").also(InTurn([it.plus, it.equals, it.new, formula]))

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
