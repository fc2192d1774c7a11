"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import cached_property

from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.profile import Profile
from attnviz.illustrations.rising import LAYERS, Rising
from attnviz.illustrations.wiring import Upright, Wiring
from attnviz.illustrations.word_move import WordMove
from attnviz.lesson.words import PRONOUNS, plain_form
from attnviz.notation.rich import Span
from attnviz.stage import Gap, LessonScene, Size, Tempo, name_of, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later
from attnviz.tables.heads import OneHeadUpdate
from attnviz.tables.purpose import PurposeTables

SETTING_OFF = 0.001  # how far along its way a copy of a vector starts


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
            return below.vectors(t.sent(way), t.v, way)

        self.beat("where", **t.contest())
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.also(below.vectors(t.v, t.v), tempo=Tempo.QUICK)
        self.also(values(SETTING_OFF), tempo=Tempo.QUICK)
        self.cue("sent").vary(values, SETTING_OFF, 1)
        self.also(below.total(t.output.take(t.follow), t.v), without=values(1), tempo=Tempo.QUICK)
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
        self.show(move.at_the_start(Later(whole, names)), tempo=Tempo.STEADY)
        self.cue("values").also(whole, names, tempo=Tempo.STEADY)
        self.cue("shrink").also(move.weights, without=names, tempo=Tempo.QUICK)
        self.vary(move.values, 0, 1, Tempo.STEADY)
        self.cue("chain").vary(move.values, 1, 2, Tempo.STEADY)
        close = WordMove(t, self.label, close_up=True)
        self.show(close.chain(), tempo=Tempo.STEADY)
        self.cue("moves").show(close.setting_off(), tempo=Tempo.QUICK)
        self.vary(close.journey.at, 0, 1, Tempo.SLOW)
        formula, meaning = self.label("formula"), self.label("meaning")
        words = fig.Formula(formula, size=84) if formula else fig.Text(meaning, size=60, lines=2)
        note = close.plane.note(words) if formula or meaning else None
        self.show(close.at_the_end(Later(note)), tempo=Tempo.STEADY)
        self.cue("every").also(note, tempo=Tempo.STEADY)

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
        t, is_pronoun = self.t, plain_form(self.run.tokens[self.t.follow]) in PRONOUNS
        self.beat("layers", reader=name_of(self.run, self.run.follow), pronoun=is_pronoun)
        last = t.words.length - 1
        words = replace(t.cast, keep=[t.follow, last])
        one, stack = (Rising(words, t.roles, self.label, layers) for layers in (1, LAYERS))
        self.show(one.picture, one.slab(0), one.streams(0), tempo=Tempo.STEADY)
        self.also(one.attention(0))
        self.cue("attention").also(one.heading("attention"), tempo=Tempo.QUICK)
        self.cue("alone").also(one.work(0), one.heading("work"), tempo=Tempo.STEADY)
        self.cue("stack").show(stack.picture, stack.slab(0), tempo=Tempo.QUICK)
        self.also(InTurn(map(stack.layer, range(LAYERS))), tempo=Tempo.STEADY)
        self.cue("sketch").also(stack.climb(0), stack.heading("vector"), tempo=Tempo.STEADY)
        for n, cue in enumerate(("first", "rises", "changes")):
            self.cue(cue).also(stack.question(n), tempo=Tempo.QUICK)
            self.vary(stack.climb, n, n + 1, Tempo.SLOW)
        self.cue("next").also(stack.guess(last), tempo=Tempo.STEADY)
