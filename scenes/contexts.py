"""One word in two sentences: the same start, and outputs that its neighbours pull apart."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from attnviz.core import Array
from attnviz.stage import (
    STAGE,
    Box,
    Chart,
    Content,
    Dots,
    Drawable,
    Gap,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    facts,
    keyed,
    lay_out,
    rich,
    sentence_of,
    shapes,
    solo,
    write,
)

LEFT, CENTRE, RIGHT = STAGE.columns(3, 4, 3, gap=Gap.NORMAL)
QUIZ = CENTRE.inset(0.9, 0)
DECIMALS = 3  # of scores and weights
Sided = Callable[["Side"], Drawable]


class Side:
    """One sentence's column: its words on top, a figure in the middle, and a vector at the foot."""

    def __init__(self, scene: LessonScene, index: int) -> None:
        self.run, self.name = scene.contexts[index], scene.label(("first", "second")[index])
        self.follow = follow = self.run.follow
        repeats = len(set(self.run.tokens)) < len(self.run.tokens)
        self.t = t = RunTables(scene.label, self.run, keep=[follow], numbered=repeats)
        self.top, self.middle, self.bottom = (LEFT, RIGHT)[index].rows(2, 9, 3, gap=Gap.TIGHT)
        self.scores = t.scaled.but(decimals=DECIMALS).across(follow)
        self.weights = t.weights.but(decimals=DECIMALS)
        self.shares = self.weights.across(follow).named(scene.label("heading_weight"))
        self.seen = [i for i in range(t.words.length) if not self.shares.is_blocked(i, 0)]

    def heading(self, box: Box | None = None, lines: int = 2, size: float = Size.LARGE) -> Drawable:
        words = rich(self.name, "   ", role="muted"), sentence_of(self.run)
        return keyed(write(box or self.top, words, size=size, bold=True, lines=lines), self.name)

    def foot(self, name: Content, table: Table, role: str, notation: Notation) -> Drawable:
        """The followed word's row of a table."""
        figures = [notation(it.value, it.address) for it in table.row(self.follow)]
        above, below = self.bottom.rows(2, 3, gap=0)
        value = (
            arithmetic.vector(figures, role, room=3) if figures[1:] else rich(figures, role=role)
        )
        return [
            write(above, name, size=Size.NOTE, role="muted"),
            write(below, value, size=Size.HUGE, bold=True),
        ]

    def mixture(self) -> Drawable:
        shares = self.shares.but(decimals=2)
        box = self.middle._replace(
            left=min(self.middle.left, QUIZ.right + Gap.NORMAL),
            right=max(self.middle.right, QUIZ.left - Gap.NORMAL),
        )
        return lay_out(box, [shares, "×", self.t.v.bare.but(show_shape=False)])

    def own(self, table: Table) -> Drawable:
        return solo(self.middle, table.ringed())

    def dots(self) -> Drawable:
        return [chart := Chart(self.middle, self.t.words), Dots(chart, 0, self.shares)]


class Contexts(LessonScene):
    @cached_property
    def sides(self) -> list[Side]:
        return [Side(self, 0), Side(self, 1)]

    def both(self, draw: Sided) -> list[Drawable]:
        return [draw(side) for side in self.sides]

    def between(self, draw: Sided, *things: Drawable) -> None:
        """Show each sentence over a figure of its own, and these things."""
        self.show(self.both(Side.heading), self.both(draw), *things)

    def rows(self, step: str) -> tuple[Array, Array]:
        """The followed word's row of x, or of one step of the head, in each sentence."""
        one, other = (getattr(side.t, step).values[side.follow] for side in self.sides)
        return one, other

    @cached_property
    def outcome(self) -> dict[str, Content]:
        same_start, comparison = facts.same(*self.rows("x")), facts.compare(*self.rows("output"))
        width, differing = self.contexts[0].head.d_v, len(comparison.differing)
        seen = (side.run.x[side.seen] for side in self.sides)
        return {
            "same_start": same_start,
            "same_view": same_start and facts.same_rows(*seen),
            "masked": self.contexts[0].passage.causal,
            "blind": all(run.passage.causal and run.follow == 0 for run in self.contexts),
            "everywhere": differing == width,
            "somewhere": 0 < differing < width,
            "together": differing == 0,
            "exact": comparison.exact,
            "differing": differing,
            "width": width,
            "one_wide": width == 1,
            "two_wide": width == 2,
        }

    def construct(self) -> None:
        self.two_meanings()
        self.same_token()
        self.queries_keys_values()
        self.alone()
        self.scores()
        self.weights()
        self.will_they_differ()
        self.pull_apart()
        self.caution()

    def two_meanings(self) -> None:
        senses = self.section("senses")
        named = senses.is_about([run.tokens for run in self.contexts], self.word.text)
        one, other = meanings = senses.senses if named else ("", "")
        halves = [box.rows(2, 1, 2) for box in STAGE.inset(0, 1).columns(1, 1, gap=Gap.WIDE)]
        self.beat("meanings", named=named, one=one, other=other)
        self.show(
            [it.heading(box[0], size=Size.HUGE) for it, box in zip(self.sides, halves, strict=True)]
        )
        for cue, sense, (top, _, box) in zip(("one", "other"), meanings, halves, strict=True):
            tail, tip = (np.array([box.x, y, 0]) for y in (top.bottom, box.top))
            name = write(box, sense or "?", size=Size.TITLE, bold=True)
            self.cue(cue).also(InTurn([shapes.arrow(tail, tip, "faint"), name]))

    def same_token(self) -> None:
        ids = {run.passage.ids[run.follow] for run in self.contexts}
        entries = {run.passage.entries[run.follow] for run in self.contexts}
        self.beat("token", moved=len(entries) == 1, **self.outcome)
        card = CENTRE.shrunk_to(height=STAGE.height / 2)
        word, number = card.inset(Gap.NORMAL).rows(2, 1, gap=0)
        known = self.label("id", id=ids.pop() or 0) if len(ids) == 1 and None not in ids else ""
        name = [
            write(word, self.word, size=Size.TITLE, bold=True),
            write(number, known, size=Size.LARGE, role="muted"),
        ]
        self.between(lambda it: it.own(it.t.x), shapes.panel(card), name)
        notation = Notation.of(self.rows("x"))
        starts = self.both(lambda side: side.foot(self.label("starts"), side.t.x, "ink", notation))
        self.cue("start").also(starts, tempo=Tempo.SLOW)

    def queries_keys_values(self) -> None:
        self.beat("tables", **self.outcome)
        figures = []
        for side, band in zip(self.sides, STAGE.rows(1, 1, gap=Gap.NORMAL), strict=True):
            margin, box = band.columns(3, 10)
            sheet = lay_out(box, [side.t.q, " ", side.t.k.bare, " ", side.t.v.bare])
            figures.append([side.heading(margin, lines=5, size=Size.BODY), sheet])
        tables = [it.ringed() for side in self.sides for it in (side.t.q, side.t.k, side.t.v)]
        self.show(figures).also(*(table.lit(table.ring) for table in tables))
        self.cue("others").also(
            *(it.lit([i for i in range(it.rows.length) if i != it.ring]) for it in tables)
        )

    def alone(self) -> None:
        notation = Notation.of(values := self.rows("v"))
        own = arithmetic.vector([*map(notation, values[0])], "value")
        self.beat("alone", same_value=facts.same(*values), own=own)
        self.between(lambda it: it.own(it.t.v), self.values[1])
        name = self.label("alone_output")
        outputs = self.both(lambda side: side.foot(name, side.t.v, "focus", notation))
        self.cue("output").also(outputs, self.both(partial(self.pulled, way=0)), tempo=Tempo.SLOW)

    def scores(self) -> None:
        keys = [np.unique(run.head.k, axis=0) for run in self.contexts]
        self.beat(
            "scores",
            other_keys=bool(self.outcome["same_start"]) and not facts.same_rows(*keys),
            **facts.agreement(*(side.scores.column() for side in self.sides)),
            **facts.sharpening(self.contexts[0].passage.sharpness),
            **self.outcome,
        )
        reach = np.vstack([side.scores.values for side in self.sides]).ravel()
        self.show(self.both(Side.heading), self.keys)
        for cue, side in zip(("one", "other"), self.sides, strict=True):
            scores = side.scores.named(self.label("heading_scaled"))
            self.cue(cue).also(Chart.of(side.middle, scores, reach=reach))

    def weights(self) -> None:
        one, other = (side.shares.figure(side.follow) for side in self.sides)
        keeps_all = one.printed == other.printed == 1
        self.beat("weights", one=one, other=other, keeps_all=keeps_all, **self.outcome)
        self.between(lambda it: it.own(it.weights.filled(it.follow)), self.keys)
        self.fill(*(side.weights for side in self.sides), tempo=Tempo.STEADY)
        kept = [(it, it.weights.take(columns=it.follow)) for it in self.sides]
        name = self.label("keeps")
        self.cue("keeps").also([it.foot(name, own, "weight", own.notation) for it, own in kept])

    def outputs(self, side: Side) -> Drawable:
        notation = facts.compare(*self.rows("output")).notation
        return side.foot(self.label("output_of"), side.t.output, "focus", notation)

    def will_they_differ(self) -> None:
        outcome = self.outcome
        self.beat("quiz", **outcome).between(Side.mixture)
        answer = "all" if outcome["everywhere"] else "some" if outcome["somewhere"] else "none"
        self.quiz(QUIZ, ("all", "none") if outcome["one_wide"] else ("all", "some", "none"), answer)
        self.beat("answer", **outcome).also(InTurn(self.both(self.outputs))).reveal()

    def pull_apart(self) -> None:
        start = arithmetic.vector([*map(Notation.of(self.rows("x")), self.rows("x")[0])])
        self.beat("outputs", start=start, **self.outcome)
        plane, backdrop, names = self.values
        slack = self.both(partial(self.pulled, way=0)) if plane else self.both(self.outputs)
        self.between(Side.dots, backdrop, slack)
        for cue, side, name in zip(("one", "other"), self.sides, names, strict=False):
            self.cue(cue).vary(partial(self.pulled, side), 0, 1, tempo=Tempo.SLOW)
            self.also(name, self.outputs(side), tempo=Tempo.QUICK)

    def caution(self) -> None:
        self.beat("caution", **facts.origin(len(self.contexts[0].passage.drawn_matrices[0]), 3))
        t = self.sides[0].t
        frame = self.sides[0].middle._replace(right=STAGE.right).inset(1.5, Gap.NORMAL)
        title, body = frame.inset(Gap.NORMAL, Gap.TIGHT).rows(1, 4, gap=0)
        matrices = lay_out(body, [t.w_q, " ", t.w_k, " ", t.w_v])
        self.between(self.outputs, matrices)
        stamp = write(title, self.label("stamp"), size=Size.LARGE, bold=True)
        self.cue("untrained").also(
            shapes.outline(frame, "faint", Stroke.THIN), stamp, tempo=Tempo.SLOW
        )

    # The plane between the sentences, where the vectors are two wide.

    @cached_property
    def keys(self) -> Drawable:
        if self.sides[0].t.head.d_k != 2:
            return None
        points = np.vstack([*self.rows("q"), *(run.head.k for run in self.contexts)])
        plane = Plane(CENTRE, points, self.label("plane_keys"), axes=self.contexts[0].passage.axes)
        asking = self.sides[:1] if self.outcome["same_start"] else self.sides
        return [
            plane,
            [plane.vector(it.t.q, it.follow, Stroke.BOLD) for it in asking],
            [plane.vector(*row) for row in self.seen("k")],
            [plane.name(it.t.q, it.follow, self.label("query"), bold=True) for it in asking],
            [plane.name(k, i, k.rows.name(i)) for k, i in self.seen("k")],
        ]

    @cached_property
    def values(self) -> tuple[Plane | None, Drawable, list[Drawable]]:
        """The plane alone; the plane with the values; and the outputs' names."""
        if self.sides[0].t.head.d_v != 2:
            return None, None, []
        values = np.vstack([run.head.v for run in self.contexts])
        plane = Plane(CENTRE, values, self.label("plane_values"))
        dots = [plane.point(*row) for row in self.seen("v")]
        for side in self.sides:  # so that the labels keep clear of them
            plane.pulls(side.t.head, side.follow)
            plane.point(side.t.output, side.follow, Stroke.HEAVY)
        names = self.both(
            lambda it: plane.name(it.t.output, it.follow, it.name, role="focus", bold=True)
        )
        words = [plane.name(v, i, v.rows.name(i)) for v, i in self.seen("v")]
        return plane, [plane, dots, words], names

    def seen(self, step: str) -> list[tuple[Table, int]]:
        """The rows that the word can see. One that both sentences share counts once."""
        rows = ((it, getattr(it.t, step), i) for it in self.sides for i in it.seen)
        return [*{(it.run.tokens[i], *t.values[i]): (t, i) for it, t, i in rows}.values()]

    def pulled(self, side: Side, way: float) -> Drawable:
        """The output, this much of the way from the word's own value."""
        if not (plane := self.values[0]):
            return None
        head, follow = side.t.head, side.follow
        end = head.v[follow] + way * (head.output[follow] - head.v[follow])
        pulls = plane.pulls(head, follow, end) if way else None
        return [pulls, plane.dot(end, "focus", Stroke.HEAVY)]
