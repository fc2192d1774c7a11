"""Exponentiate, add, divide: scores become weights."""

from functools import cached_property

import numpy as np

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
    LessonScene,
    Notation,
    Rich,
    RunTables,
    Share,
    Size,
    Table,
    Tempo,
    arithmetic,
    facts,
    name_of,
    subscripted,
    write,
)

PLAIN_RANGE = (-2.0, 6.0)  # if the largest score is outside it, e^score is awkward to read
MOST_SHRINKING = 3  # of the scores' bars, to put them on the scale of the exponentials
WIDE_D_K, WIDE_KEYS = 512, 4
NEARLY_ALL = 0.98
PANELS, BAR = MAIN.rows(5.2, 1, gap=Gap.NORMAL)


class Steps:
    """One row's softmax as columns of numbers. `slid` lowers the scores until the largest is 0."""

    def __init__(
        self, scene: LessonScene, scores: Table, weights: Table, slid: bool = False
    ) -> None:
        row = scores.values[:, 0]
        self.extreme = not PLAIN_RANGE[0] <= row.max() <= PLAIN_RANGE[1]
        lowered = slid or self.extreme
        steps = softmax_steps(row, row.max() if lowered else 0.0)
        self.best = facts.leaders(row)[0]
        self.powers = scores.but(values=steps.scores[:, None]).made_from(scores)
        self.scores = scores.named(scene.label("heading_scaled"))
        if slid:
            self.scores = self.powers.named(scene.label("lowered"))
        exponentials = scores.but(values=steps.exponentials[:, None]).made_from(self.scores)
        heading = scene.label("lowered_exponential" if lowered else "exponential")
        self.exponentials = exponentials.named(heading)
        self.weights = weights.named(scene.label("heading_weight")).made_from(exponentials)
        self.total = exponentials.notation(steps.total)

    def chart(self, box: Box, done: int, panels: int = 3, like: "Steps | None" = None) -> Chart:
        """The first `done` columns as bars, on scales with room for those of `like`."""
        chart, like = Chart(box, self.scores.rows, panels), like or self
        scores, longest = like.scores.values[:, 0], like.exponentials.values.max()
        room = min(longest, MOST_SHRINKING * np.abs(scores[np.isfinite(scores)]).max())
        columns = [
            (self.scores, [*scores, room]),
            (self.exponentials, [longest]),
            (self.weights, []),
        ]
        chart.bars = [Bars.of(chart, panel, *it) for panel, it in enumerate(columns[:done])]
        return chart

    def power(self) -> Rich:
        return arithmetic.exponential(
            *(it.figure(self.best) for it in (self.powers, self.exponentials))
        )

    def sum(self) -> Rich:
        return arithmetic.sum_of(self.exponentials.column(), self.total)

    def quotient(self) -> Rich:
        top, weight = (it.figure(self.best) for it in (self.exponentials, self.weights))
        return arithmetic.quotient(top, self.total, weight, role="weight")


class Softmax(LessonScene):
    @cached_property
    def tables(self) -> RunTables:
        return RunTables(self.label, self.walkthrough)

    def construct(self) -> None:
        t, run = self.tables, self.walkthrough
        self.beat("question").show(t.scaled.ringed()).also(t.scaled.lit(run.follow).ringed())
        self.work(arithmetic.sum_of(t.scaled.row(run.follow)))

        self.small_example()
        self.followed_row()

        self.beat("matrix", dark=self.is_dark)
        self.show(t.masked.ringed(), "→", t.weights.bare.filled(run.follow).ringed())
        self.fill(t.weights).work(arithmetic.row_sum(t.weights.row(run.follow)), tempo=Tempo.STEADY)

        self.saturation()

        self.beat("formula", masked=run.passage.causal, **facts.sharpening(run.passage.sharpness))
        self.show(t.weights.ringed(), formula=self.label("formula"))

    def small_example(self) -> None:
        t = ExampleTables(self.label, self.example)
        steps, slid = (
            Steps(self, t.scaled.across(0), t.weights.across(0), it) for it in (False, True)
        )
        amounts, shares = (
            Share.of(BAR, steps.weights, steps.exponentials),
            Share.of(BAR, steps.weights),
        )

        self.beat("exponentiate", extreme=steps.extreme).show(steps.chart(MAIN, 1, panels=2))
        self.show(steps.chart(MAIN, 2, panels=2), tempo=Tempo.SLOW).work(
            steps.power(), tempo=Tempo.STEADY
        )

        self.beat("add", total=steps.total).show(steps.chart(PANELS, 2))
        self.also(amounts).work(self.label("sum"), steps.sum())

        self.beat("divide").work(steps.quotient(), tempo=Tempo.STEADY)
        self.also(steps.chart(PANELS, 3).bars[-1]).also(shares, without=amounts)

        self.beat("shift", level=bool(t.head.scaled.max() == 0))
        self.show(slid.chart(PANELS, 3, like=steps), shares, tempo=Tempo.SLOW).work(slid.quotient())

    def followed_row(self) -> None:
        t, run = self.tables, self.walkthrough
        row, best = t.head.masked[run.follow], t.favourite
        steps = Steps(self, t.masked.across(run.follow), t.weights.across(run.follow))
        self.beat(
            "row",
            best=name_of(run, best),
            top=steps.weights.figure(best),
            mostly=facts.mostly(t.head.weights[run.follow, best]),
            blind=facts.has_one_key(row),
            masked=bool(np.isinf(row).any()),
            **facts.contest(t.head.weights[run.follow], run.follow),
        )
        self.show(steps.chart(PANELS, 1)).show(steps.chart(PANELS, 2))
        amounts = Share.of(BAR, steps.weights, steps.exponentials)
        self.also(amounts).work(self.label("sum"), steps.sum(), tempo=Tempo.STEADY)
        self.also(steps.chart(PANELS, 3).bars[-1], Share.of(BAR, steps.weights), without=amounts)

    def saturation(self) -> None:
        head, fine = sample_head(self.seed, WIDE_D_K, WIDE_KEYS), Notation(3)
        top = softmax(head.scores[0]).max()
        self.beat(
            "saturation",
            d_k=WIDE_D_K,
            top=fine(top),
            tamed=fine(head.weights.max()),
            saturated=bool(top >= NEARLY_ALL),
        )
        keys = Axis(WIDE_KEYS, [subscripted("k", j + 1, "key") for j in range(WIDE_KEYS)])

        def figure(name: str, row: Array, box: Box) -> Drawable:
            side, main = box.columns(1, 5.5)
            scores = Table.of(row, keys, self.label("heading_score"))
            weights = Table.of(
                softmax(row), keys, self.label("heading_weight"), role="weight", decimals=3
            )
            slopes = Table.of(
                slope(softmax(row)), keys, self.label("slope"), role="weight", decimals=3
            )
            heading = write(side, self.label(name), size=Size.BODY, bold=True, lines=2)
            return [heading, Chart.of(main, scores, weights, slopes, reach=head.scores[0])]

        upper, lower = STAGE.rows(1, 1, gap=Gap.NORMAL)
        self.show(figure("unscaled", head.scores[0], upper)).also(
            figure("scaled", head.scaled[0], lower)
        )
