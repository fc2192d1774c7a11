"""Why scores are divided by √d_k: those of wide vectors spread out, and one key takes all."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from attnviz.core import Array, Head, attention, sample_head, sample_spread, softmax
from attnviz.stage import (
    MAIN,
    STAGE,
    Axis,
    Box,
    Chart,
    Drawable,
    ExampleTables,
    Gap,
    Histogram,
    InTurn,
    LessonScene,
    Notation,
    NumberLine,
    Rich,
    RunTables,
    Share,
    Size,
    Stroke,
    Table,
    Tempo,
    arithmetic,
    facts,
    keyed,
    shapes,
    solo,
    subscripted,
    write,
)

SHADES = {2: "faint", 64: "muted", 512: "ink"}  # the widths that are sampled
NARROWEST, WIDEST = min(SHADES), max(SHADES)
KEYS = 4  # in a sampled row
NEARLY_ALL = 0.95
REACH = 3.6  # standard deviations on either side of 0
LEGEND, PLOT = STAGE.columns(1, 4)
*LANES, FOOT = PLOT.rows(2, 2, 2, 1, gap=Gap.TIGHT)


class Scaling(LessonScene):
    def construct(self) -> None:
        t = RunTables(self.label, self.walkthrough.but(scale=True))  # whatever the lesson does
        self.beat("question", d_k=t.head.d_k).show(t.scores.ringed())
        self.show(t.k.lit(self.walkthrough.follow), " ", t.scores.bare, tempo=Tempo.SLOW)
        self.cue("divide")
        self.show(t.k, " ", t.scores.bare, formula=self.label("formula"))
        self.harm()
        self.spread_and_divide()
        self.cure()
        self.small_example()
        self.sentence(t)

    def harm(self) -> None:
        top = self.sampled_row(WIDEST, divided=False)[1].values.max()
        self.beat("harm", widest=WIDEST, top=Notation()(top), saturated=top >= NEARLY_ALL)
        first, *wider = self.contests(divided=False)
        self.show(first[0]).also(first[1])
        for d_k, (scores, shares) in zip(list(SHADES)[1:], wider, strict=True):
            self.cue("widest" if d_k == WIDEST else "wider").also(scores).also(shares)

    def spread_and_divide(self) -> None:
        self.beat("spread", count=len(self.samples[WIDEST][0]))
        names = {d_k: self.label("width", d_k=d_k) for d_k in SHADES}
        far = REACH * math.sqrt(WIDEST)
        ruler = NumberLine(FOOT, far, self.label("axis"))
        narrowest, *wider = self.histograms(ruler, names, divided=False)
        self.show(ruler, narrowest, tempo=Tempo.SLOW).cue("wider")
        for lane in wider:
            self.also(lane, tempo=Tempo.SLOW)

        self.beat("divide")
        for reach in (far, REACH):
            ruler = NumberLine(FOOT, reach, self.label("axis"))
            self.show(ruler, [*self.histograms(ruler, names)], tempo=Tempo.SLOW)

        self.beat("coincide", narrowest=NARROWEST)
        self.show(ruler, [*self.histograms(ruler, names, together=True)], tempo=Tempo.SLOW)
        ends = ([np.array([ruler.x(at), y, 0]) for y in (FOOT.top, PLOT.top)] for at in (-1, 1))
        self.also(InTurn(map(shapes.dashed, ends)))

    def cure(self) -> None:
        tops = [self.sampled_row(WIDEST, divided=it)[1].values.max() for it in (False, True)]
        before, after = map(Notation(), tops)
        self.beat("cure", widest=WIDEST, top=before, tamed=after)
        self.show([*self.contests(divided=False)])
        self.cue("divide").show([*self.contests(divided=True)], tempo=Tempo.LONG)

    def small_example(self) -> None:
        given, d_k = self.example, self.example.d_k
        t = ExampleTables(self.label, attention(given.q, given.k, given.v))
        root, row = Notation(4, short=True)(math.sqrt(d_k)), t.head.scores[0]
        self.beat("example", d_k=d_k, root=root, unit=d_k == 1)
        left, right = MAIN.columns(1, 2, gap=Gap.WIDE)
        table, count, worked = left.rows(5, 1, 1, gap=0)
        keys = solo(table, t.k, largest=Size.HUGE)
        notes = [
            write(count, self.label("entries"), size=Size.BODY),
            write(worked, arithmetic.square_root(d_k, root), size=Size.LARGE),
        ]
        before = t.scores.across(0).named(self.label("heading_score"))
        after = t.scaled.across(0).named(self.label("divided"))
        self.show(keys, Chart.of(right, before, None)).also(InTurn(notes))
        self.work(after.worked(int(np.abs(row).argmax())), tempo=Tempo.STEADY)
        self.also(Chart.of(right, before, after, reach=row).bars[1])

    def sentence(self, t: RunTables) -> None:
        run = self.walkthrough
        d_k, sharpness = run.head.d_k, run.passage.sharpness
        sharpening = facts.sharpening(sharpness)
        unchanged = math.isclose(sharpness, math.sqrt(d_k))
        self.beat("matrix", d_k=d_k, unchanged=unchanged, **sharpening)
        self.show(t.scores.ringed(), "→", t.scaled.bare.ringed().empty)
        self.fill(t.scaled, tempo=Tempo.SLOW)
        self.work(t.scaled.worked(run.follow, t.favourite), tempo=Tempo.STEADY)

        scores = run.head.scores[run.follow]
        tie = sum(facts.same(score, scores.max()) for score in scores) > 1
        self.beat("ranking", flat=sharpness == 0, tie=tie)
        rows = [table.across(run.follow) for table in (t.scores, t.scaled)]
        reach = np.concatenate([row.values[:, 0] for row in rows])
        self.show(Chart.of(STAGE, *rows, reach=reach), tempo=Tempo.SLOW)
        # With every digit, since scaling can bring two scores within rounding of each other.
        led = [it.lit(facts.leaders(it.values[:, 0], Notation.of(it.values, 12))) for it in rows]
        self.cue("leader").show(Chart.of(STAGE, *led, reach=reach))

        self.beat("formula", **sharpening)
        self.show(t.scaled, formula=self.label("formula"), tempo=Tempo.SLOW)
        self.cue("next").also(t.scaled.lit(run.follow).ringed())

    # One query against a few keys, at each width.

    @cached_property
    def heads(self) -> dict[int, Head]:
        return {d_k: sample_head(self.seed, d_k, KEYS) for d_k in SHADES}

    def sampled_row(self, d_k: int, *, divided: bool) -> tuple[Table, Table]:
        """Its scores, and the shares that they lead to."""
        head = self.heads[d_k]
        keys = Axis(KEYS, [subscripted(self.label("symbol_k"), j + 1, "key") for j in range(KEYS)])
        scores = Table.of(head.scores[0], keys, self.label("heading_score"))
        shares = Table.of(softmax(head.scores[0]), keys, role="weight")
        if not divided:
            return scores, shares
        scaled = Table.of(head.scaled[0], keys, self.label("heading_scaled", unscaled=False))
        weights = Table.of(head.weights[0], keys, role="weight")
        return scaled.made_from(scores), weights.made_from(shares)

    def contests(self, *, divided: bool) -> Iterator[tuple[Drawable, Drawable]]:
        """For each width, bars on one scale, and under them the shares."""
        reach = np.concatenate([head.scores[0] for head in self.heads.values()])
        for d_k, column in zip(SHADES, STAGE.columns(1, 1, 1, gap=Gap.WIDE), strict=True):
            title, bars, name, bar = column.rows(2, 11, 1.5, 2.5, gap=Gap.TIGHT)
            scores, shares = self.sampled_row(d_k, divided=divided)
            heading = write(title, self.label("wide", d_k=d_k), size=Size.LARGE, bold=True)
            caption = write(name, self.label("shares"), size=Size.BODY, align="left")
            yield [heading, Chart.of(bars, scores, reach=reach)], [caption, Share.of(bar, shares)]

    # Thousands of scores, at each width.

    @cached_property
    def samples(self) -> dict[int, tuple[Array, Array]]:
        return {d_k: sample_spread(self.seed, d_k) for d_k in SHADES}

    def histograms(
        self,
        ruler: NumberLine,
        names: dict[int, Rich],
        *,
        divided: bool = True,
        together: bool = False,
    ) -> Iterator[Drawable]:
        """Each has a bar that reaches one spread to either side of 0."""
        for place, (d_k, shade) in enumerate(SHADES.items()):
            samples, lane = self.samples[d_k][divided], LANES[place]
            legend = LEGEND._replace(top=lane.top, bottom=lane.bottom)
            name, note, root = legend.inset(0, Gap.TIGHT).rows(4, 3, 3, gap=0)
            box = PLOT._replace(bottom=FOOT.top) if together else lane
            extent = REACH * (1 if divided else math.sqrt(d_k))
            y = lane.y if together else lane.bottom + Gap.NORMAL
            spread = samples.std()
            bar = Box(ruler.x(-spread), y, ruler.x(spread), y)
            measured = self.label("measured", spread=Notation()(spread))
            expected = arithmetic.square_root(d_k, Notation(short=True)(math.sqrt(d_k)))
            yield [
                keyed(Histogram(box, ruler, samples, extent, shade), "samples", d_k),
                keyed(span(bar, shade), "spread", d_k),
                write(name, names[d_k], size=Size.LARGE, bold=True, align="left"),
                write(note, measured, size=Size.BODY, align="left"),
                None if divided else write(root, expected, role="muted", align="left"),
                shapes.line((legend.right, y), (bar.left, y), "rule") if together else None,
            ]


def span(box: Box, shade: str) -> Drawable:
    """A level line with a stop at each end."""
    stops = box.inset(0, -Gap.TIGHT)
    starts = [(box.left, box.y), (box.left, stops.bottom), (box.right, stops.bottom)]
    ends = [(box.right, box.y), (box.left, stops.top), (box.right, stops.top)]
    return shapes.segments(starts, ends, shade, Stroke.NORMAL, shapes.Layer.MARK)
