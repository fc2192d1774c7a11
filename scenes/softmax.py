"""Exponentiate, add, divide: scores become weights."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array, sample_head, slope, softmax, softmax_steps
from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Bars,
    Box,
    Chart,
    Drawable,
    ExampleTables,
    Gap,
    Graph,
    HeadTables,
    InTurn,
    LessonScene,
    Notation,
    Rich,
    RunTables,
    Share,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    arithmetic,
    facts,
    name_of,
    shapes,
    subscripted,
    write,
)

PLAIN_RANGE = (-2.0, 6.0)  # if the largest score is outside it, e^score is awkward to read
LEAST_CURVE = (-2.0, 1.0)  # so much of e^score is drawn, whatever the scores
SAMPLES = 80  # along a curve
MOST_SHRINKING = 3  # of the scores' bars, to put them on the scale of the exponentials
WIDE_D_K, WIDE_KEYS = 512, 4
NEARLY_ALL = 0.98
FINE = Notation(3)
NUDGE = 1.0  # added to a score
LEAST_LEAD = 5.0  # either way: by then the weight's curve is flat
PANELS, BAR = MAIN.rows(5.2, 1, gap=Gap.NORMAL)


class Steps:
    """One row's softmax as columns of numbers. `slid` lowers the scores until the largest is 0."""

    def __init__(self, scene: LessonScene, t: HeadTables, query: int, slid: bool = False) -> None:
        scores, row = t.masked.across(query), t.head.masked[query]
        self.extreme = not PLAIN_RANGE[0] <= row.max() <= PLAIN_RANGE[1]
        lowered = slid or self.extreme
        steps = softmax_steps(row, row.max() if lowered else 0.0)
        self.best = int(row.argmax())
        powers = scores.but(values=steps.scores[:, None]).made_from(scores)
        heading = scene.label("heading_scaled", unscaled=not t.head.scale)
        self.powers = powers.named(scene.label("lowered") if lowered else heading)
        self.scores = self.powers if slid else scores.named(heading)
        raised = scores.but(values=steps.exponentials[:, None]).made_from(self.scores)
        self.raised = raised.named(scene.label("lowered_exponential" if lowered else "exponential"))
        weights = t.weights.across(query).made_from(raised)
        self.weights = weights.named(scene.label("heading_weight"))
        self.total = raised.notation(steps.total)
        amounts = Share.of(BAR, self.weights, self.raised)
        self.amounts = InTurn([piece, amounts.texts.get(j)] for j, piece in amounts.pieces.items())
        self.shares = Share.of(BAR, self.weights)

    def chart(self, box: Box, done: int, panels: int = 3, like: "Steps | None" = None) -> Chart:
        """The first `done` columns as bars, on scales with room for those of `like`."""
        chart, like = Chart(box, self.scores.rows, panels), like or self
        scores, longest = like.scores.values[:, 0], like.raised.values.max()
        room = min(longest, MOST_SHRINKING * np.abs(scores[np.isfinite(scores)]).max())
        columns = [(self.scores, [*scores, room]), (self.raised, [longest]), (self.weights, [])]
        chart.bars = [Bars.of(chart, panel, *it) for panel, it in enumerate(columns[:done])]
        return chart

    def power(self) -> Rich:
        return arithmetic.exponential(self.powers.figure(self.best), self.raised.figure(self.best))

    def sum(self) -> Rich:
        return arithmetic.sum_of(self.raised.column(), self.total)

    def quotient(self) -> Rich:
        top, weight = self.raised.figure(self.best), self.weights.figure(self.best)
        return arithmetic.quotient(top, self.total, weight, role="weight")


def on_panel(text: Text) -> Drawable:
    """So that a line passes behind it."""
    return [shapes.tile(Box.around(text).inset(-Gap.TIGHT), "panel", shapes.Layer.MARK), text]


class Saturation:
    """A typical row of a wide head, beside the curve that the weight of its top score lies on."""

    def __init__(self, scene: LessonScene) -> None:
        head = sample_head(scene.seed, WIDE_D_K, WIDE_KEYS)
        self.label, self.scaled, self.unscaled = scene.label, head.scaled[0], head.scores[0]
        self.second, self.best = self.scaled.argsort()[-2:].tolist()
        left, right = STAGE.columns(1, 1.15)
        self.top, body, self.foot = left.rows(1, 5, 1)
        symbol = scene.label("symbol_k")
        keys = Axis(WIDE_KEYS, [subscripted(symbol, j + 1, "key") for j in range(WIDE_KEYS)])
        self.chart = Chart(body, keys, panels=2)
        self.leads = np.linspace(-LEAST_LEAD, self.lead(self.unscaled) + LEAST_LEAD, SAMPLES)
        self.key, rival = keys.labels[self.best], keys.labels[self.second]
        names = [scene.label(name, key=self.key, rival=rival) for name in ("lead", "top_weight")]
        self.graph = Graph(right, self.leads, [1], names)
        self.notes = self.graph.area._replace(left=self.graph.at(2 * NUDGE, 0)[0]).rows(1, 1, 1)[1:]
        self.backdrop: Drawable = [self.chart, self.graph]

    def lead(self, row: Array) -> float:
        return float(row[self.best] - row[self.second])

    def raised(self, row: Array, by: ArrayLike) -> Array:
        return np.asarray(row + np.multiply.outer(by, np.arange(WIDE_KEYS) == self.best))

    def title(self, name: str) -> Text:
        return write(self.top, self.label(name), size=Size.LARGE, bold=True)

    def nudge(self, row: Array) -> Drawable:
        """A step along, the rise that comes of it, and that in figures."""
        x, (low, high) = self.lead(row), softmax(self.raised(row, [0, NUDGE]))[:, self.best]
        corners = [*map(self.graph.at, (x, x + NUDGE, x + NUDGE), (low, low, high))]
        effect = self.label("effect", before=FINE(low), after=FINE(high))
        step = shapes.curve(corners, "ink", Stroke.NORMAL)
        note = on_panel(write(self.notes[1], effect, size=Size.BODY, lines=3))
        return InTurn([step, self.graph.dot(x + NUDGE, high, "weight"), note])

    def slope(self) -> Drawable:
        rise = FINE(slope(softmax(self.unscaled))[self.best])
        return on_panel(write(self.notes[0], self.label("slope"), "  =  ", rise, size=Size.BODY))

    def stretched(self, part: float) -> Drawable:
        """From the scaled row at 0 to the unscaled one at 1."""
        row = self.scaled + part * (self.unscaled - self.scaled)
        keys, weights, x = Axis(WIDE_KEYS), softmax(row), self.lead(row)
        scores = Table.of(row, keys, self.label("heading_score")).lit([self.best, self.second])
        shares = Table.of(weights, keys, self.label("heading_weight"), role="weight", decimals=3)
        heights = softmax(self.raised(row, self.leads - x))[:, self.best]
        ahead = self.label("ahead", key=self.key, by=Notation(1)(x))
        return [
            Bars.of(self.chart, 0, scores, reach=self.unscaled),
            Bars.of(self.chart, 1, shares.lit(self.best)),
            write(self.foot, ahead, size=Size.LARGE),
            self.graph.curve(self.leads, heights, "weight"),
            shapes.dashed([self.graph.at(x, 0), self.graph.at(x, weights[self.best])]),
            self.graph.dot(x, weights[self.best], "ink"),
        ]


class Softmax(LessonScene):
    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    def construct(self) -> None:
        t, run = self.tables, self.walkthrough
        self.why_not_divide()
        self.why_exponentiate()
        self.small_example()
        self.followed_row()

        self.beat("matrix", dark=self.is_dark)
        self.show(t.masked.ringed(), "→", t.weights.bare.filled(run.follow).ringed())
        self.fill(t.weights, tempo=Tempo.SLOW)
        self.cue("sums").work(arithmetic.row_sum(t.weights.row(run.follow)), tempo=Tempo.STEADY)

        if run.passage.scale:
            self.why_scale()

        self.beat("formula", masked=run.passage.causal, **facts.sharpening(run.passage.sharpness))
        self.show(t.masked.ringed(), "→", t.weights.bare.ringed())
        self.show(t.weights.ringed(), formula=self.label("formula"), tempo=Tempo.SLOW)

    def why_not_divide(self) -> None:
        t, follow = self.tables, self.walkthrough.follow
        scores = t.scaled.across(follow).named(self.label("heading_scaled"))
        total = scores.notation(arithmetic.noiseless_sum(scores.values[:, 0]))
        self.beat("question").show(t.scaled.ringed())
        self.cue("any").show(
            Chart.of(MAIN.shrunk_to(width=MAIN.width * 2 / 3), scores), tempo=Tempo.SLOW
        )
        self.cue("add").work(self.label("sum"), arithmetic.sum_of(scores.column(), total))

        if not total.printed:
            self.beat("naive", zero=True, negative=False)
            return
        shares = scores.but(values=scores.values / total.value).made_from(scores)
        worst = int(shares.values.argmin())
        self.beat("naive", zero=False, negative=shares.figure(worst).printed < 0)
        shares = shares.named(self.label("heading"))
        self.show(Chart.of(MAIN, scores, shares), tempo=Tempo.SLOW)
        self.cue("fails").show(
            Chart.of(MAIN, scores.lit(worst), shares.lit(worst)), tempo=Tempo.QUICK
        )
        self.work(arithmetic.quotient(scores.figure(worst), total, shares.figure(worst)))

    def why_exponentiate(self) -> None:
        run = self.walkthrough.but(causal=False)
        steps = Steps(self, RunTables(self.label, run), run.follow)
        left, right = STAGE.columns(1.3, 1)
        span = [*LEAST_CURVE, *steps.powers.values[:, 0]]
        # It bends only near its top, however far down the scores reach.
        xs = max(span) - (max(span) - min(span)) * np.linspace(1, 0, SAMPLES) ** 3
        ys = softmax_steps(xs).exponentials
        graph = Graph(right, xs, ys, [steps.powers.name, steps.raised.name])
        chart = steps.chart(left, 2, panels=2)
        low, high = (
            InTurn(graph.point(steps.powers, heights, j, "ink") for j in chart.rows)
            for heights in (None, steps.raised)
        )
        self.beat("curve", extreme=steps.extreme, e=Notation()(np.e))
        self.show(steps.chart(left, 1, panels=2), graph)
        self.also(low).cue("curve").also(graph.curve(xs, ys, "muted"))
        self.also(high, chart.bars[-1], without=low, tempo=Tempo.SLOW)

    def small_example(self) -> None:
        t = ExampleTables(self.label, self.example)
        steps, slid = Steps(self, t, 0), Steps(self, t, 0, slid=True)

        self.beat("exponentiate", extreme=steps.extreme).show(steps.chart(MAIN, 1, panels=2))
        self.cue("raise").also(steps.chart(MAIN, 2, panels=2).bars[-1], tempo=Tempo.SLOW)
        self.work(steps.power(), tempo=Tempo.STEADY)

        self.beat("add", total=steps.total).show(
            steps.chart(PANELS, 2, panels=2), tempo=Tempo.QUICK
        )
        self.also(steps.amounts, tempo=Tempo.SLOW)
        self.work(self.label("sum"), steps.sum(), tempo=Tempo.STEADY)

        self.beat("divide").show(steps.chart(PANELS, 2), steps.amounts, tempo=Tempo.QUICK)
        self.work(steps.quotient(), tempo=Tempo.STEADY)
        self.also(steps.chart(PANELS, 3).bars[-1])
        self.cue("bar").also(steps.shares, without=steps.amounts)

        self.beat("shift", level=bool(t.head.scaled.max() == 0))
        self.cue("slide").show(slid.chart(PANELS, 3, like=steps), steps.shares, tempo=Tempo.SLOW)
        self.work(slid.quotient())

    def followed_row(self) -> None:
        t, run = self.tables, self.walkthrough
        row, steps = t.head.masked[run.follow], Steps(self, t, run.follow)
        self.beat(
            "row",
            best=name_of(run, t.favourite),
            top=steps.weights.figure(t.favourite),
            mostly=facts.mostly(t.head.weights[run.follow, t.favourite]),
            blind=facts.has_one_key(row),
            masked=bool(np.isinf(row).any()),
            **facts.contest(t.head.weights[run.follow], run.follow),
        )
        chart = steps.chart(PANELS, 3)
        self.show(steps.chart(PANELS, 1)).also(chart.bars[1]).also(steps.amounts)
        self.work(self.label("sum"), steps.sum(), tempo=Tempo.STEADY)
        self.also(chart.bars[2], steps.shares, without=steps.amounts)

    def why_scale(self) -> None:
        self.beat("nudge", d_k=WIDE_D_K)
        wide = Saturation(self)
        self.show(wide.backdrop, wide.title("heading"), wide.stretched(0), tempo=Tempo.SLOW)
        self.cue("nudge").also(wide.nudge(wide.scaled), tempo=Tempo.LONG)

        top, tamed = (softmax(row).max() for row in (wide.unscaled, wide.scaled))
        self.beat(
            "saturation",
            d_k=WIDE_D_K,
            top=FINE(top),
            tamed=FINE(tamed),
            saturated=bool(top >= NEARLY_ALL),
        )
        self.show(
            wide.backdrop, start := wide.title("scaled"), wide.stretched(0), tempo=Tempo.QUICK
        )
        self.also(without=start, tempo=Tempo.QUICK).vary(wide.stretched, 0, 1, Tempo.SLOW)
        self.also(wide.title("unscaled"), wide.nudge(wide.unscaled), wide.slope(), tempo=Tempo.SLOW)
