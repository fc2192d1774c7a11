"""Words become tokens, tokens become rows, and positions are added: X."""

from dataclasses import dataclass, replace

import numpy as np

from attnviz.illustrations.dials import Dials
from attnviz.illustrations.web import Web
from attnviz.notation.tables import on_one_scale
from attnviz.stage import (
    Axis,
    Box,
    Content,
    Drawable,
    Gap,
    Grid,
    LessonScene,
    Rich,
    Size,
    Stroke,
    Table,
    Tempo,
    Waves,
    facts,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.head import sentence_of
from attnviz.tables.vectors import VectorTables

ANY_TEXT = Axis(15, followed=7)
ROOM_FOR_ARROWS, BETWEEN = " " * 10, " " * 6
DEEP = 100  # a position far into a text
NEAR, FAR = 13, 120  # how far the clocks run: until the fast hand has turned twice, and then on


class Vectors(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.t = VectorTables(self.label, self.run)
        self.is_stamped = self.run.positions is not None
        self.set_out()
        self.cut_into_tokens()
        self.look_up_rows()
        if self.is_stamped:
            self.count_like_a_clock()
            self.read_off_the_stamps()
            self.add_the_stamps()
        else:
            self.beat("positions", added=False, width=self.t.d_model.length).show(self.t.embedded)
        self.name_the_input()

    def set_out(self) -> None:
        t, drawn = self.t, len(self.run.passage.drawn_matrices[0])
        web, sentence = Web(ANY_TEXT), fig.Words(self.run.tokens, size=Size.TITLE)
        story = self.section("purpose")
        is_familiar = self.comes_after("purpose") and story.tokens == self.run.tokens
        spoken = sentence_of(self.run, whole=True)
        mixed = facts.origin(drawn, 3)["mixed"]
        self.beat(
            "route",
            drawn=drawn > 0,
            mixed=mixed,
            narrow=t.d_v.length < t.d_model.length,
            familiar=is_familiar,
            shorter=len(self.run.tokens) < len(story.tokens),
            sentence=spoken,
            **self.earlier_word,
        )
        self.show(web).also(web.own_arcs).cue("every").also(web.other_arcs, tempo=Tempo.LONG)
        self.cue("sentence").show(sentence)
        if not self.run.passage.projections:
            return
        w_v = t.w_v.as_dots
        head = Row(t.w_q.as_dots, BETWEEN, t.w_k.as_dots, BETWEEN, w_v)
        self.cue("head").show(Column(sentence, head, shares=(1, 2.6)))
        if t.d_v.length < t.d_model.length:
            self.cue("narrow").also(fig.ring(w_v, role="value"), tempo=Tempo.STEADY)

    def cut_into_tokens(self) -> None:
        tokens = fig.Words(self.run.tokens, chips=True, size=Size.TITLE)
        chips = tokens.part(lambda drawn: InTurn(drawn.chips))
        numbers = tokens.part(lambda drawn: drawn.positions)  # unseen: positions count from 0
        self.beat("tokens", count=len(self.run.tokens), single=len(self.run.tokens) == 1)
        self.show(tokens, Later(chips, numbers), tempo=Tempo.QUICK)
        self.cue("number").also(chips, tempo=Tempo.STEADY)

    def look_up_rows(self) -> None:
        t = self.t
        vocabulary, embedded = t.vocabulary.as_dots, t.embedded.as_dots
        self.beat("lookup").show(vocabulary, ROOM_FOR_ARROWS, embedded.empty, tempo=Tempo.STEADY)
        self.cue("copy").fill(embedded, tempo=Tempo.SLOW)

        source, twins = vocabulary.lit(t.entries[t.copies[0]]), embedded.lit(t.copies)
        self.beat("repeats", masked=self.run.passage.causal, **self.repetition)
        self.show(source, ROOM_FOR_ARROWS, twins, tempo=Tempo.STEADY)
        self.cue("same").also(fig.Part(self.arrows, source, twins))
        self.cue("dog").conclude(self.label("confusion"))

    def arrows(self, source: Grid, twins: Grid) -> Drawable:
        """From one row of the embedding table to each token that takes it."""
        entry = self.t.entries[self.t.copies[0]]
        start = np.array([source.box.right + 2 * Gap.TIGHT, source.row_y(entry), 0])
        edge = Box.around(twins.row_labels.values()).left - Gap.TIGHT
        ends = (np.array([edge, twins.row_y(i), 0]) for i in self.t.copies if i in twins.rows)
        return InTurn(shapes.arrow(start, end, "ink", Stroke.NORMAL) for end in ends)

    def count_like_a_clock(self) -> None:
        sines = [j for j in self.t.slowness if j % 2 == 0]
        self.beat("waves", fastest=len(sines) == 1).show(self.counting(0))
        self.cue("count").vary(self.counting, 0, 3, Tempo.STEADY)
        self.cue("deep").vary(self.counting, 3, DEEP, Tempo.SLOW)
        names = {j: self.label("slow_hand" if j else "fast_hand") for j in sines}
        clocks = Clocks(self.t.heights, names, self.label("place"), self.t.places)
        self.cue("clock").show(tempo=Tempo.QUICK / 2)
        self.show(clocks, clocks.run_until(0), tempo=Tempo.STEADY)
        self.cue("fast").vary(clocks.run_until, 0, NEAR, Tempo.SLOW)
        self.cue("slow").vary(clocks.run_until, NEAR, FAR, Tempo.LONG)

    def counting(self, position: float) -> fig.Shown:
        """The followed word's numbers, with its position added to each."""
        count = round(position)
        heading = fig.Text(self.label("counted" if count else "alone", t=count), size=Size.HUGE)
        return Column(
            heading,
            Row(fig.Space(), fig.UprightBars(self.t.counted(count)), fig.Space(), shares=(1, 4, 1)),
            gap=0,
        )

    def read_off_the_stamps(self) -> None:
        t, follow, width = self.t, self.run.follow, self.t.d_model.length
        names = {
            j: self.label("cosine" if j % 2 else "sine", fastest=j < 2, slowness=slowness)
            for j, slowness in t.slowness.items()
        }
        dials = Dials(t.heights, names, t.places, follow)
        self.beat("read", one_wide=width == 1).show(dials, tempo=Tempo.STEADY)
        self.cue("up").also(dials.legs(cosine=False), tempo=Tempo.STEADY)
        self.cue("across").also(dials.legs(cosine=True), tempo=Tempo.STEADY)
        self.cue("read").also(dials.readings, tempo=Tempo.STEADY)

        all_read = len(names) == width
        self.beat("positions", added=True, width=width, one_wide=width == 1, all_read=all_read)
        labels = [rich(t.words.name(i), self.label("at", t=i)) for i in range(t.words.length)]
        table = t.positions.but(rows=replace(t.words, labels=labels, numbered=False))
        has_every_wave = len(names) == t.d_model.length
        if has_every_wave:  # then the columns' names say all that the formula would
            table = table.but(columns=replace(t.d_model, labels=[*names.values()]))
        formula = "" if has_every_wave else self.label("formula")
        self.show(table.filled(follow).ringed(), formula=formula, tempo=Tempo.STEADY)
        self.cue("every").fill(table, tempo=Tempo.STEADY)

    def add_the_stamps(self) -> None:
        t = self.t
        self.beat("add", **self.repetition)
        total = t.x.named(self.label("total")).bare
        embedded, stamps, total = on_one_scale(t.embedded, t.positions.bare, total)
        self.show(embedded, "+", stamps, "=", total.empty, tempo=Tempo.STEADY)
        self.also(total, tempo=Tempo.STEADY).cue("now")
        self.also((it.lit(t.copies) for it in (embedded, stamps, total)), tempo=Tempo.STEADY)

    def name_the_input(self) -> None:
        x, passage = self.t.x, self.run.passage
        origin = facts.origin(len(passage.drawn_words), len(passage.embeddings))
        self.beat("input", added=self.is_stamped, **origin, **self.earlier_word)
        self.show(x, formula=self.label("formula"), tempo=Tempo.STEADY)
        labels = fig.Part(lambda grid: grid.row_labels.values(), x)
        self.cue("row").also(ring := fig.ring(labels), tempo=Tempo.QUICK)
        self.cue("follow").also(x.lit(self.run.follow).ringed(), without=ring, tempo=Tempo.STEADY)

    @property
    def earlier_word(self) -> dict[str, Content]:
        """The word that `purpose` followed. It is `another` if this chapter follows a new one."""
        story = self.section("purpose")
        asker = story.tokens[story.follow]
        is_another = self.comes_after("purpose") and asker != self.run.tokens[self.run.follow]
        return {"asker": token(asker, "focus"), "another": is_another}

    @property
    def repetition(self) -> dict[str, Content]:
        copies = self.t.copies
        word = token(self.run.tokens[copies[0]])
        return {"repeats": len(copies) > 1, "twice": len(copies) == 2, "repeated": word}


@dataclass(frozen=True, eq=False)
class Clocks(fig.Figure[Waves]):
    """A clock for each column in `names`, and beside it the wave that its hand draws."""

    heights: Table
    names: dict[int, Rich]
    ruler: Rich
    places: range

    def draw(self, box: Box) -> Waves:
        return Waves(box, self.heights, self.names, self.ruler, self.places)

    def run_until(self, position: float) -> fig.Part:
        return self.part(lambda drawn: drawn.run_until(position, NEAR))
