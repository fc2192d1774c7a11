"""Words become tokens, tokens become rows, and positions are added: X."""

from dataclasses import dataclass, replace

from attnviz.illustrations.dials import Dials
from attnviz.illustrations.in_place import fresh_cells
from attnviz.illustrations.web import Web
from attnviz.illustrations.word_clocks import WordClocks
from attnviz.notation.tables import on_one_scale
from attnviz.stage import (
    STAGE,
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
    Text,
    Waves,
    facts,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.tables.head import sentence_of
from attnviz.tables.vectors import VectorTables

ANY_TEXT = Axis(15, followed=7)
LARGEST = 76  # the size of the words beside a matrix that stands alone
DEEP = 100  # a position far into a text
NEAR, FAR = 13, 120  # how far the clocks run: until the fast hand has turned twice, and then on


class Vectors(LessonScene):
    def construct(self) -> None:
        self.run = self.walkthrough
        self.t = VectorTables(self.label, self.run)
        self.is_stamped = self.run.positions is not None
        self.sum_alone: fig.Shown = None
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
        web, ours = Web(ANY_TEXT), Web(replace(t.words, numbered=False))
        story = self.section("purpose")
        is_familiar = self.comes_after("purpose") and story.tokens == self.run.tokens
        spoken = sentence_of(self.run, whole=True)
        mixed = facts.origin(drawn, 3)["mixed"]
        self.beat(
            "route",
            drawn=drawn > 0,
            mixed=mixed,
            familiar=is_familiar,
            shorter=len(self.run.tokens) < len(story.tokens),
            sentence=spoken,
            **self.earlier_word,
        )
        self.show(web, web.own_arcs, tempo=Tempo.STEADY)
        self.cue("every").also(web.other_arcs, tempo=Tempo.LONG)
        self.cue("sentence").show(ours, ours.own_arcs, ours.other_arcs)

    def cut_into_tokens(self) -> None:
        tokens = fig.Words(self.run.tokens, chips=True, size=Size.TITLE)
        chips = tokens.part(lambda drawn: InTurn(drawn.chips))
        numbers = tokens.part(lambda drawn: drawn.positions)  # unseen: positions count from 0
        self.beat("tokens", count=len(self.run.tokens), single=len(self.run.tokens) == 1)
        self.show(tokens, Later(chips, numbers), tempo=Tempo.QUICK)
        self.cue("number").also(chips, tempo=Tempo.STEADY)

    def look_up_rows(self) -> None:
        t = self.t
        embedded = t.embedded.as_dots
        self.beat("lookup").show(fig.Tables([embedded.empty], largest=LARGEST), tempo=Tempo.STEADY)
        self.cue("copy").fill(embedded, tempo=Tempo.SLOW)

        twins = embedded.lit(t.copies)
        self.beat("repeats", masked=self.run.passage.causal, **self.repetition)
        self.show(fig.Tables([twins], largest=LARGEST), tempo=Tempo.STEADY)
        self.cue("same").also(fig.Part(self.link_the_copies, twins), tempo=Tempo.STEADY)
        self.cue("dog").conclude(self.label("confusion"))

    def link_the_copies(self, twins: Grid) -> Drawable:
        """A bracket that joins the rows of a repeated word, with an equals sign beside it."""
        ys = [twins.row_y(i) for i in self.t.copies if i in twins.rows]
        near, far = twins.box.right + Gap.NORMAL / 2, twins.box.right + Gap.NORMAL
        if len(ys) < 2 or far + Gap.WIDE > STAGE.right:
            return None
        starts, ends = [(near, y) for y in ys], [(far, y) for y in ys]
        bracket = shapes.segments([*starts, ends[0]], [*ends, ends[-1]], "ink", Stroke.NORMAL)
        return [bracket, Text("=", size=LARGEST).put(far + Gap.NORMAL, (ys[0] + ys[-1]) / 2)]

    def count_like_a_clock(self) -> None:
        sines = [j for j in self.t.slowness if j % 2 == 0]
        self.beat("waves", fastest=len(sines) == 1).show(self.counting(0))
        self.cue("count").vary(self.counting, 0, 3, Tempo.STEADY)
        self.cue("deep").vary(self.counting, 3, DEEP, Tempo.SLOW)
        names = {j: self.label("hand", fastest=not j) for j in sines}
        self.stamp_each_word(sines)
        clocks = Clocks(self.t.heights, names, self.label("place"), self.t.places)
        self.cue("waves").clear_stage().show(clocks, clocks.run_until(0), tempo=Tempo.QUICK)
        self.vary(clocks.run_until, 0, NEAR, Tempo.SLOW)
        self.vary(clocks.run_until, NEAR, FAR, Tempo.LONG)

    def stamp_each_word(self, sines: list[int]) -> None:
        """Each word gets a fast hand. A far word's is the same, so all get a slow one too."""
        clocks = WordClocks(self.t.heights, self.t.places, sines)
        legend = [fig.Text(self.label(it), size=56) for it in ("thin_hand", "thick_hand")]
        picture = Column(clocks, Row(Later(legend[: len(sines)]), gap=1.5), gap=Gap.WIDE)
        self.cue("clock").clear_stage().show(picture, tempo=Tempo.STEADY)
        self.cue("fast").also(clocks.hands(0), legend[0])
        if sines[1:]:
            far = [clocks.far_clock(self.label("far")), clocks.far_hand(0)]
            self.cue("round").also(far, tempo=Tempo.STEADY)
            self.cue("slow").also(clocks.hands(1), clocks.far_hand(1), legend[1])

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

        def dials_at(at: int) -> Dials:
            titles = {j: self.label("hand_at", fastest=not j, t=at) for j in names}
            return Dials(t.heights, names, titles, t.places, at)

        dials = dials_at(follow)
        self.beat("read", one_wide=width == 1, t=follow).clear_stage()
        self.show(dials, tempo=Tempo.STEADY)
        self.cue("up").also(dials.legs(cosine=False), tempo=Tempo.STEADY)
        self.cue("across").also(dials.legs(cosine=True), tempo=Tempo.STEADY)
        self.cue("read").also(dials.readings, tempo=Tempo.STEADY)

        all_read = len(names) == width
        self.beat("positions", added=True, width=width, one_wide=width == 1, all_read=all_read)
        table = t.positions.as_dots

        def stamping(at: int, done: list[int]) -> fig.Shown:
            """The dials at one position, beside the stamps that have been read off so far."""
            now = dials_at(at)
            legs = [now.legs(cosine=it) for it in (False, True)]
            stamps = table.filled(done).ringed(at)
            picture = Row(now, stamps if done else Later(stamps), shares=(2, 1), gap=Gap.NORMAL)
            return [picture, legs, now.readings]

        formula = "" if all_read else self.label("formula")
        self.show(stamping(follow, []), formula=formula, tempo=Tempo.STEADY)
        self.show(stamping(follow, [follow]), formula=formula, tempo=Tempo.QUICK).cue("every")
        for place in t.places:
            done = [follow, *range(place + 1)]
            self.show(stamping(place, done), formula=formula, tempo=Tempo.QUICK)
        everyone = [*range(t.words.length)]
        self.show(stamping(follow, everyone), formula=formula, tempo=Tempo.QUICK)

    def add_the_stamps(self) -> None:
        t = self.t
        self.beat("add", **self.repetition)
        total = t.x.named(self.label("total")).bare
        embedded, stamps, total = on_one_scale(t.embedded, t.positions.bare, total)
        before, after = (embedded, "+"), ("=", total.empty)
        self.show(Later(before), stamps, Later(after), tempo=Tempo.QUICK)
        self.also(before, after, tempo=Tempo.QUICK)
        self.also(total, tempo=Tempo.STEADY).cue("now")
        self.also((it.lit(t.copies) for it in (embedded, stamps, total)), tempo=Tempo.STEADY)
        self.sum_alone = [Later(embedded, "+", stamps, "="), total]

    def name_the_input(self) -> None:
        x, passage = self.t.x, self.run.passage
        origin = facts.origin(len(passage.drawn_words), len(passage.embeddings))
        self.beat("input", added=self.is_stamped, **origin, **self.earlier_word)
        formula = self.label("formula")
        if self.sum_alone:  # the way is cleared before the sum moves to the middle
            self.show(self.sum_alone, tempo=Tempo.QUICK / 2)
        self.cue("row").show(x.as_dots, formula=formula, tempo=Tempo.STEADY)
        followed = x.lit(self.run.follow).ringed()
        self.cue("follow").show(
            followed, fresh_cells(followed), formula=formula, tempo=Tempo.STEADY
        )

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
