"""One head asks one question, so several read the same input through matrices of their own."""

from functools import cached_property

import numpy as np

from attnviz.core import concatenate, draw_matrix
from attnviz.stage import (
    ABOVE,
    BELOW,
    STAGE,
    Axis,
    Box,
    Card,
    Drawable,
    Formula,
    Gap,
    Gaze,
    InTurn,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    facts,
    keyed,
    lay_out,
    name_of,
    shapes,
    solo,
    write,
)

LANES = STAGE.rows(1, 1)
HEADS = (0, 1)


class Heads(LessonScene):
    @cached_property
    def tables(self) -> list[RunTables]:
        return [
            RunTables(self.label, self.contexts[0], head=head, numbered=False) for head in HEADS
        ]

    def construct(self) -> None:
        run = self.contexts[0]
        shares, outputs = ([of(head) for head in HEADS] for of in (self.shares, self.output))

        self.beat("why")
        figure, side = STAGE.inset(0, Gap.NORMAL).columns(3, 1, gap=Gap.WIDE)
        first = Gaze(figure, run.follow, shares[0])
        self.show(first.sentence, first.numbers)
        self.also(InTurn(first.arcs.values()), tempo=Tempo.SLOW)
        questions = zip(side.rows(1, 1, 1, gap=Gap.NORMAL), ("who", "what", "where"), strict=True)
        cards = InTurn(Card(box, self.label(name), role="query") for box, name in questions)
        self.cue("several").also(cards, tempo=Tempo.SLOW)

        self.beat("second").show(self.lane(0), self.gaze(0), self.matrices(0), tempo=Tempo.SLOW)
        self.cue("second").also(self.lane(1), self.gaze(1).sentence)
        self.cue("own").also(InTurn(self.matrices(1)), tempo=Tempo.SLOW)

        one, other = (facts.leaders(it.values[:, 0], it.notation) for it in shares)
        self.beat(
            "weights",
            alone=facts.has_one_key(run.head.masked[run.follow]),
            alike=facts.agreement(*(it.column() for it in shares))["agree"],
            disagree=len(one) == len(other) == 1 and one != other,
            one=name_of(run, one[0]),
            other=name_of(run, other[0]),
        )
        lanes = [[self.lane(head), self.matrices(head)] for head in HEADS]
        self.show(lanes, [self.gaze(head) for head in HEADS], tempo=Tempo.SLOW)
        for cue, head, best in zip(("one", "other"), HEADS, (one, other), strict=True):
            self.cue(cue).also(self.gaze(head).rings(best))

        alike = not facts.compare(outputs[0].values[0], outputs[1].values[0], range(2, 3)).differing
        self.beat("outputs", alike=alike)
        self.show([[self.lane(head), self.gaze(head), self.mixing(head)] for head in HEADS])
        for table in outputs:
            self.fill(table, row=0)

        self.join(outputs)

    def join(self, outputs: list[Table]) -> None:
        run = self.contexts[0]
        count, row = len(run.heads), concatenate(run.heads)[[run.follow]]
        one, wide, own = Axis(1), Axis(row.shape[1]), self.tables[0].x.take(run.follow).bare
        joined = Table(row, one, wide, role="focus", show_shape=False)
        widths = {"joined": wide.length, "own": own.columns.length}
        self.beat(
            "join",
            count=count,
            pair=count == len(HEADS),
            fits=len({*widths.values()}) == 1,
            **widths,
        )
        formula, joined = self.label("formula"), joined.named(self.label("name_joined"))
        upper, between, lower = STAGE.rows(4, 1, 4, gap=0)
        columns = np.arange(wide.length).reshape(count, -1).tolist()
        named = [
            joined.take(columns=columns[n]).made_from(it).named(self.label("head", number=n + 1))
            for n, it in enumerate(outputs)
        ]
        parts = lay_out(upper, [*named, *["⋯"] * (count > len(HEADS))], largest=Size.HUGE)
        word = solo(lower, own := own.named(self.label("vector")), Size.HUGE)
        plus = write(between, "+", size=Size.HUGE, role="muted")
        self.show(parts, tempo=Tempo.SLOW).cue("word").also(InTurn([plus, word]), tempo=Tempo.SLOW)

        values = draw_matrix(self.seed, "heads", "w_o", (wide.length, own.columns.length))
        w_o = Table(values, wide, own.columns, self.label("name_w_o"))
        self.beat("mix", **widths)
        result = (joined @ w_o).named(self.label("mixed")).but(role="focus")
        sheet = lay_out(
            ABOVE, [joined, "×", w_o, "=", result.empty], [*[None] * 3, "+", own], largest=Size.HUGE
        )
        self.show(sheet, tempo=Tempo.SLOW)
        self.fill(result, row=0, tempo=Tempo.SLOW).also(w_o, Formula(BELOW, formula))

    def shares(self, head: int) -> Table:
        weights = self.tables[head].weights.but(decimals=3)
        return weights.across(self.contexts[0].follow).named(self.label("heading_weight"))

    def output(self, head: int) -> Table:
        row = self.tables[head].output.take(self.contexts[0].follow)
        return row.bare.but(role="focus", show_shape=False)

    # A lane for each head: its name, then what it has or makes, then where it looks.

    def lane(self, head: int) -> Drawable:
        title = LANES[head].inset(Gap.NORMAL, Gap.TIGHT).rows(1, 5, gap=0)[0]
        name = write(
            title, self.label("head", number=head + 1), size=Size.BODY, bold=True, align="left"
        )
        return keyed([shapes.outline(LANES[head], "rule", Stroke.THIN), name], "lane", head)

    def gaze(self, head: int) -> Gaze:
        box = LANES[head].inset(Gap.TIGHT).columns(1, 1)[1]
        return Gaze(box, self.contexts[0].follow, self.shares(head))

    def workings(self, head: int) -> Box:
        return LANES[head].inset(Gap.TIGHT).columns(1, 1)[0].rows(1, 5, gap=0)[1]

    def matrices(self, head: int) -> list[Drawable]:
        t = self.tables[head]
        return [*lay_out(self.workings(head), [t.w_q, t.w_k, t.w_v], largest=Size.BODY).grids]

    def mixing(self, head: int) -> Drawable:
        values, output = self.tables[head].v.but(show_shape=False), self.output(head).empty
        return lay_out(self.workings(head), [values, "→", output], largest=Size.BODY)
