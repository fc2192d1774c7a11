"""Where a head's output goes: it is added to the word's own vector, which so moves."""

from dataclasses import replace
from functools import cached_property

from attnviz.illustrations.gathering import Gathering
from attnviz.illustrations.profile import Profile
from attnviz.illustrations.rising import Rising
from attnviz.illustrations.wiring import Upright, Wiring
from attnviz.illustrations.word_move import WordMove
from attnviz.notation.rich import Span, rich
from attnviz.stage import Gap, LessonScene, Size, Tempo, name_of, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later
from attnviz.tables.heads import OneHeadUpdate
from attnviz.tables.purpose import PurposeTables

SETTING_OFF = 0.001  # how far along its way a copy of a vector starts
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
        self.sentence = fig.Sentence(self.t.cast, lit=self.t.rivals)
        self.gather_the_message()
        self.add_it_on()
        self.move_the_word()
        self.widen_a_narrow_output()
        self.stack_the_layers()

    def gather_the_message(self) -> None:
        t, below = self.t, Gathering(self.sentence, self.t.heard)

        def values(way: float) -> fig.Part:
            return below.vectors(t.sent(way), t.v, way)

        self.beat("where", **t.contest(), **t.message())
        self.show(below.picture, below.gatherer, below.lines(t.shares()))
        self.also(below.vectors(t.v, t.v), tempo=Tempo.QUICK)
        self.also(values(SETTING_OFF), tempo=Tempo.QUICK)
        self.cue("sent").vary(values, SETTING_OFF, 1)
        self.also(below.total(t.output.take(t.follow), t.v), without=values(1), tempo=Tempo.QUICK)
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
        self.beat("move", rigged=not self.run.passage.drawn_matrices[0], **movement, **turning)
        move = WordMove(t, self.label)
        query, asker, keys = move.search.query(), move.search.name_of_query(), move.keys()
        pieces, names = move.pieces(), move.names_of_pieces()
        formula, meaning = self.label("formula"), self.label("meaning")
        words = fig.Formula(formula, size=72) if formula else fig.Text(meaning, size=52, lines=2)
        note = move.plane.note(words) if formula or meaning else None
        to_come = Later(query, asker, keys, pieces, move.word(1), names, note)
        self.show(Column(self.sentence, fig.Space(), gap=0), tempo=Tempo.QUICK / 2)
        self.show(move.picture(), move.word(0), to_come, tempo=Tempo.STEADY)
        self.cue("search").also(query, asker, tempo=Tempo.QUICK).also(keys, tempo=Tempo.QUICK)
        self.cue("weights").also(move.weights(), tempo=Tempo.STEADY)
        self.cue("chain").also(pieces, names)
        self.cue("moves").also(without=names, tempo=Tempo.QUICK)
        self.vary(move.word, 0, 1, Tempo.SLOW)
        self.cue("every").also(note, tempo=Tempo.STEADY)
        if turning["glides"] and not movement["unmoved"]:
            self.cue("turn").also(without=[asker, note], tempo=Tempo.QUICK)
            self.vary(move.turned, 0, 1)
            self.cue("back").vary(move.turned, 1, 0).also(asker, note, tempo=Tempo.STEADY)

    def widen_a_narrow_output(self) -> None:
        """This is the walkthrough's head, since the output of the other fits as it is."""
        run = self.walkthrough
        t = OneHeadUpdate(self.label, run, self.seed)
        narrow, wide = t.w_o.values.shape
        reader = name_of(run, run.follow)
        sizes = {"fits": narrow == wide, "wide_enough": narrow >= wide, "one_wide": narrow == 1}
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
        self.also(InTurn([stack.layer(0), stack.layer(1)]), tempo=Tempo.STEADY)
        self.cue("sketch").also(stack.climb(0), stack.heading("vector"), tempo=Tempo.STEADY)
        self.cue("first").also(stack.query(0), stack.question(0), tempo=Tempo.QUICK)
        self.cue("picks").vary(stack.climb, 0, 1, Tempo.SLOW).also(stack.gain(0), tempo=Tempo.QUICK)
        self.cue("rises").also(stack.query(1, 0), tempo=Tempo.QUICK)
        self.vary(lambda turn: stack.query(1, turn), 0, 1, Tempo.STEADY)
        self.also(stack.question(1), tempo=Tempo.QUICK)
        self.cue("finds").vary(stack.climb, 1, 2, Tempo.SLOW).also(stack.gain(1), tempo=Tempo.QUICK)
        self.cue("next").also(stack.guess(last), tempo=Tempo.STEADY)
