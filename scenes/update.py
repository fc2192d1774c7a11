"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import cached_property, partial

from attnviz.illustrations.gathering import Gathering, sentence_of
from attnviz.illustrations.profile import Profile
from attnviz.illustrations.push import Push
from attnviz.illustrations.rising import Rising
from attnviz.illustrations.word_move import WordMove
from attnviz.lesson.measured.opening_question import Opening
from attnviz.notation.rich import Span, rich
from attnviz.stage import Gap, LessonScene, Size, Tempo, name_of, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later
from attnviz.tables.heads import OneHeadUpdate
from attnviz.tables.purpose import PurposeTables

BETWEEN = " " * 12  # keeps two vectors apart
NOTES = {"message": 2, "amounts": 1}  # beside the message, with the line that each is on


class Update(LessonScene):
    @cached_property
    def word(self) -> Span:
        """The word that [purpose] follows. The walkthrough only lends its head to one beat."""
        passage = self.section("purpose").passage
        return token(passage.tokens[passage.follow], "focus")

    def construct(self) -> None:
        self.run = self.section("purpose")
        self.t = PurposeTables(self.label, self.run)
        self.sentence = sentence_of(self.t)
        self.gather_the_message()
        self.add_it_on()
        self.move_the_word()
        self.widen_a_narrow_output()
        self.stack_the_layers()

    def gather_the_message(self) -> None:
        t, below = self.t, Gathering(self.sentence)
        named = t.rivals if t.only_rivals_are_heard else []
        names = below.names({i: self.label("parcel", of=t.called(i)) for i in named})
        parcels = partial(below.parcels, t.shares())
        self.beat("where", **t.contest(), **t.message())
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.also(parcels(0), names, tempo=Tempo.QUICK).cue("sent").vary(parcels, 0, 1)
        self.also(below.parcels(t.all_on_itself, 1), without=parcels(1), tempo=Tempo.QUICK)
        notes = [below.note(self.label(it), 1, line, "value") for it, line in NOTES.items()]
        self.cue("where").also(notes, tempo=Tempo.STEADY)

    def add_it_on(self) -> None:
        t, lost, names = self.t, self.t.forgotten(), [*self.t.d_model.labels, ()]
        own = t.feature_by_feature(t.x).but(role="focus").named(self.label("own"))
        message = t.feature_by_feature(t.output).but(role="value").named(self.label("plus"))
        total = t.feature_by_feature(t.moved).but(role="focus").named(self.label("equals"))
        columns = [it.but(short=True) for it in (own, message, total)]
        was, gained, now = (
            Profile(it, columns, named=it is columns[0], digits=True) for it in columns
        )
        self.beat(
            "add",
            forgets=lost is not None,
            lost=names[lost or 0],
            **(news := t.news()),
        )
        plus, equals = (fig.Text(sign, size=Size.HUGE) for sign in "+=")
        row = fig.Row(was, Later(plus), gained, Later(equals, now), gap=Gap.NORMAL)
        self.show(Column(self.sentence, row))
        bands = [] if lost is None else [was.band(lost), gained.band(lost)]
        if bands:
            self.cue("lost").also(bands, tempo=Tempo.STEADY)
        self.cue("added").also(InTurn([plus, equals, now]), without=bands)
        if news["tells_more"]:
            row_of_news = t.d_model.labels.index(rich(news["news"]))
            self.cue("news").also(gained.band(row_of_news), now.band(row_of_news))

    def move_the_word(self) -> None:
        t, movement, turning = self.t, self.t.movement(), self.t.turning()
        ending = t.ending_for_the_rival(Opening.of(self.pronoun))
        self.beat(
            "move",
            rigged=not self.run.passage.drawn_matrices[0],
            clued=bool(ending),
            ending=token(ending, bold=True),
            **movement,
            **turning,
        )
        move = WordMove(t, self.label)
        pieces, names = move.pieces(), move.names_of_pieces()
        formula, meaning = self.label("formula"), self.label("meaning")
        words = fig.Formula(formula, size=72) if formula else fig.Text(meaning, size=52, lines=2)
        note = move.plane.note(words) if formula or meaning else None
        to_come = Later(pieces, move.word(1), names, note)
        self.show(Column(self.sentence, fig.Space(), gap=0), tempo=Tempo.QUICK / 2)
        self.show(move.picture(), move.word(0), to_come, tempo=Tempo.STEADY)
        self.cue("query").also(move.query(), tempo=Tempo.QUICK)
        self.cue("keys").also(move.rivals(), keys := move.keys(), tempo=Tempo.QUICK)
        self.cue("search").also(move.keys(0), without=keys, tempo=Tempo.STEADY)
        self.cue("weights").also(move.weights(), tempo=Tempo.STEADY)
        self.cue("chain").also(pieces, names)
        self.cue("moves").also(without=names, tempo=Tempo.QUICK)
        self.vary(move.word, 0, 1, Tempo.SLOW)
        self.cue("every").also(note, tempo=Tempo.STEADY)
        if turning["glides"] and not movement["unmoved"]:
            for cue, last, start, stop in (("turn", ending, 0, 1), ("back", "", 1, 0)):
                move.end_with(last)
                picture = [move.picture(), move.rivals(), move.turned(start)]
                self.cue(cue).show(picture, tempo=Tempo.QUICK).vary(move.turned, start, stop)
            self.show(move.picture(), move.rivals(), move.turned(0), note, tempo=Tempo.STEADY)

    def widen_a_narrow_output(self) -> None:
        """This is the walkthrough's head, since the output of the other fits as it is.

        Once the mask has been put on, it stays on.
        """
        run = self.walkthrough.but(causal=True) if self.comes_after("mask") else self.walkthrough
        t = OneHeadUpdate(self.label, run, self.seed)
        narrow, wide = t.w_o.values.shape
        reader = name_of(run, run.follow)
        sizes = {"fits": narrow == wide, "wide_enough": narrow >= wide, "one_wide": narrow == 1}
        widths = {"narrow_width": narrow, "word_width": wide}
        self.beat("widen", **widths, reader=reader, **sizes)
        names = tuple(rich(self.label("direction", number=n + 1)) for n in range(narrow))
        own, message, matrix, change, moved = (
            table.named(self.label(name)).but(role=role, column_labels=False)
            for table, name, role in (
                (t.own.bare, "vector", "focus"),
                (t.message.bare, "narrow", "value"),
                (t.w_o.as_dots.but(rows=replace(t.w_o.rows, labels=names)), "rows", "ink"),
                (t.change.bare, "widened", "value"),
                (t.moved.bare, "moved", "focus"),
            )
        )
        self.clear_stage().show(fig.Tables([message, BETWEEN, own], largest=76), tempo=Tempo.STEADY)

        push = Push(t.message, reader, names, self.label("space"))
        sketch = fig.Row(message, push, shares=(1, 3), gap=0.3)
        self.cue("directions").show(sketch, push.trial(0), push.directions, tempo=Tempo.STEADY)
        self.vary(push.trial, 0, 1)
        self.cue("push").vary(push.trial, 1, 2, Tempo.SLOW)
        self.cue("sum").also(push.total(self.label("widened")), tempo=Tempo.STEADY)

        product = fig.Tables([message, "×", matrix, "=", change], largest=52)
        total = fig.Tables([own, "+", change.but(), "=", moved], largest=52)
        self.cue("matrix").clear_stage().show(product)
        both = Column(product, total, gap=Gap.WIDE)
        self.cue("added").show(both, formula=self.label("formula"))

    def stack_the_layers(self) -> None:
        t, clue, last = self.t, self.t.clue, self.t.words.length - 1
        sources = [t.follow if clue is None else clue, t.rivals[0]]
        self.beat(
            "layers",
            reader=name_of(self.run, self.run.follow),
            clued=t.follow not in sources,
            looks_ahead=max(sources) > t.follow,
            clue=t.called(sources[0]),
            winner=t.called(sources[1]),
        )
        words = replace(t.cast, keep=[t.follow, *sources, last])
        one, stack = (Rising(words, t.roles, sources[:layers], self.label) for layers in (1, 2))
        self.show(one.picture, one.slab(0), one.streams(0), tempo=Tempo.STEADY)
        self.also(one.attention(0))
        self.cue("attention").also(one.heading("attention"), tempo=Tempo.QUICK)
        self.cue("alone").also(one.work(0), one.heading("work"), tempo=Tempo.STEADY)
        self.cue("stack").show(stack.picture, stack.slab(0), tempo=Tempo.QUICK)
        arcs, work = ([part(n) for n in (0, 1)] for part in (stack.attention, stack.work))
        self.also(InTurn([stack.layer(n), arcs[n], work[n]] for n in (0, 1)), tempo=Tempo.STEADY)
        self.cue("sketch").also(stack.climb(0), stack.heading("vector"), tempo=Tempo.STEADY)
        self.cue("first").also(Dimmed(arcs[0]), without=work[0], tempo=Tempo.QUICK)
        self.also(stack.query(0), stack.question(0), tempo=Tempo.QUICK)
        self.cue("picks").vary(stack.climb, 0, 1, Tempo.SLOW).also(stack.gain(0), tempo=Tempo.QUICK)
        self.cue("rises").also(
            Dimmed(arcs[1]), stack.query(1, 0), without=work[1], tempo=Tempo.QUICK
        )
        self.vary(lambda turn: stack.query(1, turn), 0, 1, Tempo.STEADY)
        self.also(stack.question(1), tempo=Tempo.QUICK)
        self.cue("finds").vary(stack.climb, 1, 2, Tempo.SLOW).also(stack.gain(1), tempo=Tempo.QUICK)
        self.cue("next").also(stack.guess(last), tempo=Tempo.STEADY)
