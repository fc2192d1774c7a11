"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from attnviz.core import Array
from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.profile import Profile
from attnviz.illustrations.wiring import Upright, Wiring
from attnviz.illustrations.word_move import WordMove
from attnviz.notation.rich import Span
from attnviz.stage import (
    Box,
    Drawable,
    Gap,
    LessonScene,
    Size,
    Tempo,
    Text,
    TokenRow,
    name_of,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Rows
from attnviz.tables.heads import OneHeadUpdate
from attnviz.tables.purpose import PurposeTables

SETTING_OFF = 0.001  # how far along its line a copy of a value starts
LAYERS = 3  # how many are sketched
QUERY_ANGLES = (0.25, 1.1)  # of the sketched query in the first two layers, in radians


class Update(LessonScene):
    @cached_property
    def word(self) -> Span:
        """The word that [purpose] follows. The walkthrough only lends its head to one beat."""
        passage = self.section("purpose").passage
        return token(passage.tokens[passage.follow], "focus")

    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = PurposeTables(self.label, self.run)
        self.sentence = fig.Sentence(self.t.cast, lit=self.t.rivals)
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
        self.also(below.vectors(t.v, t.v, t.shares()), tempo=Tempo.QUICK)
        self.also(values(SETTING_OFF), tempo=Tempo.QUICK)
        self.cue("sent").vary(values, SETTING_OFF, 1)
        self.cue("where").also(below.note(self.label("message"), 1, 2, "value"), tempo=Tempo.STEADY)

    def add_it_on(self) -> None:
        t, lost, names = self.t, self.t.forgotten(), [*self.t.d_model.labels, (), (), ()]
        own = t.feature_by_feature(t.x).but(role="focus").named(self.label("own"))
        message = t.feature_by_feature(t.output).but(role="value").named(self.label("plus"))
        total = t.feature_by_feature(t.moved).but(role="focus").named(self.label("equals"))
        columns, digits = [own, message, total], not t.d_model.labels
        was, gained, now = (Profile(it, columns, named=it is own, digits=digits) for it in columns)
        self.beat(
            "add",
            forgets=lost is not None,
            lost=names[lost or 0],
            named=bool(names[2]),
            first=names[0],
            second=names[1],
        )
        plus, equals = (fig.Text(sign, size=Size.HUGE) for sign in "+=")
        row = fig.Row(was, Later(plus), gained, Later(equals, now), gap=Gap.NORMAL)
        self.show(Column(self.sentence, row))
        if lost is not None:
            ring = fig.ring(was.entries(lost), gained.entries(lost))
            self.cue("lost").also(ring, tempo=Tempo.STEADY)
        self.cue("added").also(InTurn([plus, equals, now]), without=None if lost is None else ring)

    def move_the_word(self) -> None:
        t, passage = self.t, self.run.passage
        self.beat("move", rigged=not passage.drawn_matrices[0], **t.movement())
        move = WordMove(t, self.label)
        whole, names = move.values(0), move.names_of_values()
        self.show(move.with_values(Later(whole, names)), tempo=Tempo.STEADY)
        self.cue("values").also(whole, names, tempo=Tempo.STEADY)
        self.cue("shrink").also(move.weights, without=names, tempo=Tempo.QUICK)
        self.vary(move.values, 0, 1, Tempo.SLOW)
        self.cue("chain").vary(move.values, 1, 2, Tempo.STEADY)
        self.show(move.with_pieces(), tempo=Tempo.QUICK)
        self.cue("moves").vary(move.moving_word, 0, 1, Tempo.SLOW)
        self.also(move.name_after, tempo=Tempo.QUICK).cue("every").also(move.formula)

    def widen_a_narrow_output(self) -> None:
        """This is the walkthrough's head, since the output of the other fits as it is."""
        run = self.walkthrough
        t = OneHeadUpdate(self.label, run, self.seed)
        narrow, wide = t.w_o.values.shape
        reader = name_of(run, run.follow)
        sizes = {"fits": narrow == wide, "one_wide": narrow == 1}
        self.beat("widen", narrow_width=narrow, word_width=wide, reader=reader, **sizes)
        it = Wiring(
            Upright(self.label("narrow"), t.message, "value"),
            Upright(self.label("widened"), t.change, "value"),
            Upright(self.label("vector"), t.own, "focus"),
            Upright(self.label("result"), t.moved, "focus"),
        )
        formula = fig.Formula(self.label("formula"))
        self.show(Column(it.picture, Later(formula)), Later(it.change, it.new), tempo=Tempo.STEADY)
        self.cue("wires").also(it.change, tempo=Tempo.QUICK).also(it.wires(t.w_o))
        self.cue("matrix").also(it.title(self.label("rows")), tempo=Tempo.STEADY)
        self.cue("push").vary(it.sparks, 0, 1, Tempo.SLOW)
        self.cue("added").also(InTurn([it.plus, it.equals, it.new, formula]))

    def stack_the_layers(self) -> None:
        self.beat("layers", reader=name_of(self.run, self.run.follow))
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
        lanes = [fig.Part(partial(self.lanes, follow), sentence, floor) for floor in floors]
        self.cue("attention").also(InTurn([lanes[0], looks[0]]))
        self.cue("alone").also(InTurn([works[0], names[0]]))
        above = zip(lanes[1:], works[1:], names[1:], strict=True)
        self.cue("stack").also(InTurn([*above, fig.Part(self.name_the_work, sentence, floors[-1])]))
        first, second = (fig.Part(partial(self.query, n), sentence, floors[n]) for n in (0, 1))
        own, final = (
            fig.Part(partial(self.path, *it), sentence, floors[0], floors[-1])
            for it in ((follow, "focus"), (last, "ink"))
        )
        self.cue("first").also(first, tempo=Tempo.STEADY)
        self.cue("rises").also(own).cue("second").also(second, tempo=Tempo.STEADY)
        self.cue("changes").also(InTurn(looks[1:]))
        hearing = fig.Part(partial(self.attention, last, follow), sentence, floors[-1])
        self.cue("next").also(InTurn([hearing, final, guess]), without=looks[-1])

    def lanes(self, follow: int, row: TokenRow, floor: fig.Room) -> Drawable:
        """Each word's vector as a dot, and its way up through one layer."""
        spots = _spots(row, floor)
        ways = ([(x, floor.box.bottom), (x, floor.box.top)] for x, *_ in spots.values())
        dots = [shapes.disc(spots[i], "focus" if i == follow else "ink") for i in spots]
        return [[shapes.curve(it, "faint", 2) for it in ways], dots]

    def attention(self, follow: int, wanted: int, row: TokenRow, floor: fig.Room) -> Drawable:
        """A sketch in which one word reads the earlier ones, and above all the `wanted` one."""
        box, spots = floor.box, _spots(row, floor)
        heights = {i: box.height * abs(spots[i] - spots[follow])[0] / box.width for i in spots}
        return [
            shapes.arc(
                spots[i], spots[follow], 0.2 + heights[i] / 2, "weight", 1.5 + 9 * (i == wanted)
            )
            for i in spots
            if i < follow
        ]

    def query(self, layer: int, row: TokenRow, floor: fig.Room) -> Drawable:
        """A sketch of the followed word's query in one layer, with its name if there is room."""
        spot, angle = _spots(row, floor)[self.run.follow], QUERY_ANGLES[layer]
        tip = spot + 0.75 * np.array([np.cos(angle), np.sin(angle), 0])
        arrow = shapes.arrow(spot, tip, "query", 9, shapes.Layer.MARK)
        name = Text(self.label("query", again=layer > 0), size=Size.LARGE, role="query")
        place = Box.around(name.put(tip[0] + Gap.TIGHT, tip[1], "left")).inset(-0.06)
        label = [shapes.tile(place, "background", shapes.Layer.MARK), name]
        return [arrow, label if place.right < floor.box.right else None]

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


def _spots(row: TokenRow, floor: fig.Room) -> dict[int, Array]:
    """Where each word's vector enters a layer."""
    return {i: np.array([place.x, floor.box.bottom + 0.2, 0]) for i, place in row.boxes.items()}
