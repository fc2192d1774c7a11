"""The whole mechanism once, with no arithmetic: a question, labels, shares and parcels."""

from functools import cached_property

import numpy as np

from attnviz.core import Array, Head, attention
from attnviz.lesson import Run
from attnviz.stage import (
    STAGE,
    Card,
    Chart,
    Content,
    Dots,
    Drawable,
    Gap,
    Gaze,
    InTurn,
    LessonScene,
    Plane,
    Rich,
    RunTables,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    TokenRow,
    dim,
    facts,
    keyed,
    name_of,
    shapes,
    write,
)

FIGURE, SIDE = STAGE.columns(8.6, 3.6, gap=Gap.WIDE)
MOST_KEYS = 5  # that are named on the plane
ROLES = ("query", "key", "value")


class Purpose(LessonScene):
    def construct(self) -> None:
        self.meet_the_words()
        self.ask_and_match()
        self.deliver()
        if not facts.same(self.swung(1).weights, self.run.head.weights):
            self.swing()
        self.name_the_head()

    # The numbers.

    @cached_property
    def run(self) -> Run:
        run: Run = self.section("purpose")
        return run

    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.run, keep=self.rivals, numbered=False)

    @cached_property
    def rivals(self) -> list[int]:
        """The word that answers the question best, and the best other one once it is swung."""
        first, second = (np.argsort(-self.swung(turn).masked[self.run.follow]) for turn in (0, 1))
        return list(dict.fromkeys(map(int, [first[0], *second])))[:2]

    def swung(self, turn: float, strength: float = 1) -> Head:
        """The head with the followed word's query turned, from 0 to 1, to another axis."""
        head, passage = self.run.head, self.run.passage
        q = head.q.copy()
        q[passage.follow] = turned(q[passage.follow], turn)
        sharpness = passage.sharpness * strength
        return attention(
            q, head.k, head.v, causal=passage.causal, sharpness=sharpness, scale=head.scale
        )

    def outcome(self, head: Head) -> dict[str, Content]:
        weights, first = self.shares(head), self.shares(self.run.head)
        winners, before = (facts.leaders(it.values[:, 0], it.notation) for it in (weights, first))
        top = weights.figure(winners[0])
        return {
            "alone": facts.has_one_key(head.masked[self.run.follow]),
            "numb": not self.run.passage.sharpness,
            "tie": len(winners) > 1,
            "kept": winners == before,
            "mostly": facts.mostly(top.value),
            "masked": self.run.passage.causal,
            "winner": name_of(self.run, winners[0]),
            "top": top,
            **self.sense(head.q[self.run.follow]),
        }

    def sense(self, vector: Array) -> dict[str, Content]:
        """Which named axis a query or key lies most along. A vector of zeros has no direction."""
        names, chief = self.tables.d_k.labels, facts.chief(vector)
        axis = names[chief] if names and chief is not None else ()
        return {"zero": not vector.any(), "named": bool(axis), "axis": axis}

    def shares(self, head: Head) -> Table:
        weights = self.tables.weights.but(values=head.weights, blocked=head.masked)
        return weights.across(self.run.follow).named(self.label("shares"))

    # The beats.

    def meet_the_words(self) -> None:
        t, passage = self.tables, self.run.passage
        above, below = STAGE.rows(1, 3.4, gap=Gap.NORMAL)
        row = TokenRow(above, t.words, largest=Size.HUGE)
        cast = sorted({*self.rivals, passage.follow})
        roles = {i: "focus" if i == passage.follow else "ink" for i in cast}
        columns = [t.x.across(i).named(name_of(self.run, i)).but(role=roles[i]) for i in cast]
        chart = Chart.of(below, *columns, reach=t.x.values[cast].ravel())
        drawn = len(passage.drawn_words) + len(passage.drawn_matrices[0])
        origin = facts.origin(drawn, len(passage.embeddings) + len(ROLES))
        self.beat("words", features=bool(passage.features), **origin).show(row)
        dim([word for i, word in row.words.items() if i not in cast])
        self.also(InTurn(chart.parts.values()), tempo=Tempo.SLOW).cue("vector")
        for bars in chart.bars:
            self.also(bars, tempo=Tempo.SLOW)

    def ask_and_match(self) -> None:
        run, compass = self.run, self.compass
        self.beat("query", **self.sense(run.head.q[run.follow]))
        self.show(compass.plane, self.sentence, tempo=Tempo.SLOW)
        self.cue("arrow").also(compass.query(run.head), tempo=Tempo.SLOW)
        self.cue("asks").also(compass.questions[0])

        first, last = (self.sense(run.head.k[i]) for i in (self.rivals[0], self.rivals[-1]))
        names = [name_of(run, i) for i in self.rivals]
        named = bool(first["named"] and last["named"]) and len(names) > 1
        self.beat(
            "keys",
            named=named,
            one=names[0],
            other=names[-1],
            axis=first["axis"],
            other_axis=last["axis"],
        )
        self.also(InTurn(compass.minor_keys), tempo=Tempo.SLOW)
        for cue, key in zip(("one", "other"), compass.keys, strict=False):
            self.cue(cue).also(key, tempo=Tempo.SLOW)

        self.beat("match", **self.outcome(run.head))
        self.also(compass.shadows(run.head), tempo=Tempo.SLOW)
        self.cue("shares").also(self.dots(self.swung(0, strength=0)))
        self.vary(lambda strength: self.dots(self.swung(0, strength)), 0, 1)

    def deliver(self) -> None:
        t, follow = self.tables, self.run.follow
        above, below = STAGE.rows(2.75, 2.7, gap=Gap.TIGHT)
        gaze = Gaze(above, follow, self.shares(self.run.head).named())
        v, output = (table.but(columns=t.d_model, role="value") for table in (t.v, t.output))
        names = {i: self.label("parcel", of=name_of(self.run, i)) for i in self.rivals}
        sent = [v.across(i).named(name) for i, name in names.items()]
        received = output.across(follow).named(self.label("received")).but(role="ink")
        reach = [*v.values[self.rivals].ravel(), *received.values[:, 0]]
        chart = Chart.of(below, *sent, received, reach=reach)

        self.beat("values", **self.outcome(self.run.head)).show(gaze.sentence, chart.parts.values())
        self.also(InTurn(chart.bars[:-1]), tempo=Tempo.SLOW)
        self.cue("hands").also(gaze, gaze.parcels(0)).vary(gaze.parcels, 0, 1)
        self.also(chart.bars[-1], tempo=Tempo.SLOW)

    def swing(self) -> None:
        compass = self.compass

        def moving(turn: float) -> Drawable:
            head = self.swung(turn)
            return [compass.query(head), compass.shadows(head), self.dots(head)]

        self.beat("swing", **self.outcome(self.swung(1)))
        fixed = compass.plane, compass.keys, compass.minor_keys, self.sentence
        self.show(*fixed, moving(0), tempo=Tempo.SLOW)
        self.cue("swing").vary(moving, 0, 1).also(compass.questions[1])

    def name_the_head(self) -> None:
        t = self.tables
        left, middle, right = STAGE.columns(2.6, 2.8, 5, gap=2 * Gap.WIDE)
        heading, body = middle.rows(1, 8, gap=0)
        vector = t.x.take(self.run.follow).named(self.label("vector")).but(role="focus")
        source = Swatch(left.inset(Gap.TIGHT, 0), vector, Size.BODY)
        lanes = body.inset(Gap.TIGHT).rows(1, 1, 1)
        self.beat("head").show(source)
        for role, matrix, lane in zip(ROLES, (t.w_q, t.w_k, t.w_v), lanes, strict=True):
            swatch = Swatch(lane, matrix.but(show_shape=False), Size.BODY)
            box = lane._replace(left=right.left, right=right.right)
            card = Card(box, self.label(role), self.label(f"{role}_is"), role=role, size=Size.BODY)
            inward = shapes.arrow(source.port(1), swatch.port(-1), "faint", Stroke.THIN)
            door = np.array([box.left - Gap.TIGHT, swatch.box.y, 0])
            outward = shapes.arrow(swatch.port(1), door, role, Stroke.NORMAL)
            self.also(InTurn([inward, swatch, outward, card]), tempo=Tempo.SLOW)
        name = write(heading, self.label("name"), size=Size.LARGE, bold=True)
        self.cue("head").also(shapes.outline(middle, "ink", Stroke.THIN), name)

    # The figures.

    @cached_property
    def sentence(self) -> Chart:
        chart = Chart(SIDE, self.tables.words, size=Size.LARGE)
        for i in {*self.rivals} - {self.run.follow}:
            chart.labels[i].paint("ink")
        return chart

    def dots(self, head: Head) -> Drawable:
        dots = Dots(self.sentence, 0, self.shares(head))
        dim([number for i, number in dots.numbers.items() if i not in self.rivals])
        return dots

    @cached_property
    def compass(self) -> "Compass":
        run, heads = self.run, [self.swung(turn) for turn in np.linspace(0, 1, 7)]
        title = self.label("plane", wide=run.head.d_k > 2, width=run.head.d_k)
        questions = [self.label("question", **self.sense(it.q[run.follow])) for it in heads[::6]]
        answers = {i: self.label("answer", **self.sense(run.head.k[i])) for i in self.rivals}
        return Compass(self.tables, heads, title, self.label("query_of"), questions, answers)


class Compass:
    """The keys on a plane, with room for the query in each of `heads`. Rivals have `answers`."""

    def __init__(
        self,
        t: RunTables,
        heads: list[Head],
        title: Rich,
        asker: Rich,
        questions: list[Rich],
        answers: dict[int, Rich],
    ) -> None:
        k, self.t, self.rivals, self.follow = t.k.flat, t, [*answers], t.words.keep[0]
        tips = [t.q.but(values=head.q).flat.values[self.follow] for head in heads]
        feet = [foot for head in heads for foot in self.feet(head).values()]
        self.plane = plane = Plane(FIGURE, [*k.values, *tips, *feet], title, axes=t.d_k.labels[:2])
        plane.reserve([[self.query(head), self.shadows(head)] for head in (heads[0], heads[-1])])
        lengths = np.linalg.norm(k.values, axis=1)
        others = [i for i in np.argsort(-lengths).tolist() if i not in answers and lengths[i]]
        arrows = {i: plane.vector(k, i, Stroke.BOLD) for i in answers}
        self.minor_keys = [dim(plane.vector(k, i)) for i in others]
        self.keys: list[Drawable] = [
            [arrows[i], plane.name(k, i, size=Size.LARGE, note=answers[i])] for i in answers
        ]
        ends = zip((tips[0], tips[-1]), questions, strict=True)
        self.questions = [plane.label(tip, asker, size=Size.LARGE, note=it) for tip, it in ends]
        named = others[: MOST_KEYS - len(answers)]
        self.minor_keys += [plane.name(k, i, role="muted", size=Size.NOTE) for i in named]

    def query(self, head: Head) -> Drawable:
        arrow = self.plane.vector(self.t.q.but(values=head.q).flat, self.follow, Stroke.BOLD)
        return keyed(arrow, "question")

    def feet(self, head: Head) -> dict[int, Array]:
        """How far each rival's key reaches along the query. Only a whole vector casts a shadow."""
        q = head.q[self.follow]
        if head.d_k != 2 or not q @ q:
            return {}
        return {i: q * head.scores[self.follow, i] / (q @ q) for i in self.rivals}

    def shadows(self, head: Head) -> Drawable:
        at = self.plane.at
        return [
            [shapes.dashed([at(head.k[i]), at(foot)]), shapes.disc(at(foot), "key")]
            for i, foot in self.feet(head).items()
        ]


def turned(query: Array, turn: float) -> Array:
    """Swung in the plane that is drawn, from 0 to 1, onto the axis that it lay less along."""
    if len(query) == 1:
        return query * (1 - 2 * turn)
    x, y = query[:2]
    start = complex(x, y)
    way = np.angle((1j if abs(x) >= abs(y) else 1) * start.conjugate())
    end = start * np.exp(1j * way * turn)
    return np.array([end.real, end.imag, *query[2:]])
