"""Layer norm: why a stream is brought to one size before it is read, and how."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array, layer_norm, self_attention
from attnviz.stage import (
    STAGE,
    BlockMap,
    BlockScene,
    Box,
    Columns,
    Drawable,
    Formula,
    Gap,
    NormTables,
    Notation,
    Share,
    Size,
    Stroke,
    Table,
    Tempo,
    keyed,
    shapes,
    write,
)

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.25, 2.0  # by which the streams are multiplied
GROWN = 1.5  # times the largest number
SHIFTED = 0.1  # of the largest weight
LEFT, RIGHT = BlockScene.MAIN.columns(1, 1)


class Norm(BlockScene):
    def construct(self) -> None:
        self.part = "add"
        self.let_the_stream_grow()
        self.part = "attention"
        self.read_it_at_any_size()
        self.part = "norm"
        self.centre()
        self.measure_the_spread()
        self.rescale()
        self.read_it_at_one_size()
        self.find_it_on_the_map()

    # The numbers.

    @cached_property
    def streams(self) -> Array:
        """After attention has added to them: a norm reads these, under "pre" and "post" alike."""
        return self.tables.first_sum.values

    @cached_property
    def steps(self) -> NormTables:
        row = self.tables.first_sum.take(self.block.follow).but(role="focus")
        return NormTables(self.label, row.named(self.label("stream")))

    @cached_property
    def head(self) -> int:
        """The one whose weights are the most even, and so have the most to lose."""
        heads = range(len(self.block.heads))
        return min(
            heads, key=lambda head: self.weights(layer_norm(self.streams), head).values.max()
        )

    def weights(self, streams: Array, head: int) -> Table:
        """The followed word's, were one of our heads to read these streams."""
        it, projections = self.block.passage, self.block.projections[head]
        read = self_attention(
            streams, projections, causal=it.causal, sharpness=it.sharpness, scale=it.scale
        )
        row = read.weights[self.block.follow]
        return Table.of(row, self.tables.words, self.label("weights"), role="weight")

    def top(self, streams: Array) -> Table:
        weights = self.weights(streams, self.head)
        return weights.take(int(weights.values.argmax()))

    # The beats.

    def let_the_stream_grow(self) -> None:
        t, follow = self.tables, self.block.follow
        start = t.x.across(follow).but(role="focus").named(self.label("stream"))
        change = t.attended.across(follow)
        once, last = (start.values + count * change.values for count in (1, ADDITIONS))
        reach = [start.values, ADDITIONS * change.values, last]
        left, plus, middle, equals, right = self.STAGE.columns(7.5, 1, 7.5, 1, 7.5, gap=0)
        signs = [write(box, sign, size=Size.HUGE) for box, sign in ((plus, "+"), (equals, "="))]

        def grown(count: float) -> list[Columns]:
            times = self.label("additions", count=Notation(1, short=True)(round(count, 1)))
            added = change.but(values=count * change.values).named(times)
            total = start.but(values=start.values + added.values).named(self.label("grown"))
            return [Columns(middle, added, reach), columns(right, total, reach, "large")]

        self.beat("grow", grows=np.abs(last).max() > GROWN * np.abs(once).max(), count=ADDITIONS)
        added, total = grown(1)
        self.show(columns(left, start, reach, "stream")).also(signs[0], added)
        self.also(signs[1], total)
        self.cue("again").vary(grown, 1, ADDITIONS)

    def read_it_at_any_size(self) -> None:
        small, large = (self.top(factor * self.streams).figure(0) for factor in (LEAST, MOST))
        self.beat("harm", moves=large.value - small.value > SHIFTED, small=small, large=large)
        left, right = partial(self.reading, 0, "stream"), partial(self.reading, 1, "large")
        self.show(left(1), right(1)).cue("smaller").vary(left, 1, LEAST, Tempo.SLOW)
        self.cue("larger").vary(right, 1, MOST)

    def reading(self, side: int, key: str, factor: float, normed: float = 0) -> Drawable:
        """On one side, the streams times a factor, over the weights that a head gives them.

        They are `normed` from 0, not at all, to 1. An outline stays where each bar was.
        """
        top, heading, foot = self.STAGE.columns(1, 1)[side].rows(4.2, 0.6, 0.62, gap=Gap.TIGHT / 2)
        stream, raw = self.steps.rows.across(0), factor * self.streams
        read = (1 - normed) * raw + normed * layer_norm(raw)
        reach = [MOST * stream.values, self.steps.normed.values.T]
        name = self.label(
            "scaled", factor=Notation(short=True)(round(factor, 2)), normed=normed > 0
        )
        was, now = (stream.but(values=it[self.block.follow, :, None]) for it in (raw, read))
        bars = columns(top, now.named(name), reach, key)
        weights = self.weights(read, self.head)
        return [
            bars,
            bars.outlines(was) if normed else None,
            write(heading, weights.name, size=Size.BODY, bold=True),
            keyed(Share.of(foot, weights), "share", side),
        ]

    def centre(self) -> None:
        mean = self.steps.mean
        stream, centred = self.steps.rows.across(0), self.steps.centred.across(0)
        self.beat("centre", mean=mean.figure(0), centred=not mean.figure(0).printed)
        reach, name = [stream.values, centred.values], self.label("less")
        before = columns(LEFT, stream, reach, "stream")

        def lowered(share: float) -> Drawable:
            table = stream.towards(centred, share).named(name)
            bars = columns(RIGHT, table, reach, "centred", made_from="stream")
            level = bars.level(mean.but(values=(1 - share) * mean.values))
            return [bars, keyed(level, "level", made_from="mean")]

        self.show(before).cue("mean").work(self.label("mean_is"), mean.worked(0))
        self.also(keyed(before.level(mean), "mean")).cue("subtract")
        self.also(lowered(0)).vary(lowered, 0, 1, Tempo.SLOW)

    def measure_the_spread(self) -> None:
        centred, spread = self.steps.centred.across(0), self.steps.spread
        left, right = self.MAIN.columns(3.2, 1.1)
        self.beat("spread", flat=self.is_flat, spread=spread.figure(0))
        self.show(columns(left, centred, (), "centred"))
        squares = columns(left, centred, spread.values, "centred", squares=True)
        self.cue("square").show(squares, tempo=Tempo.SLOW)
        side = min(squares.y(spread.values[0, 0]) - squares.y(0), right.width)
        mean = shapes.tile(Box.at(right.x, squares.y(0) + side / 2, side, side), "muted", radius=5)
        top, _, foot = right.inset(Gap.TIGHT, 0).rows(1, 6, 1, gap=0)
        name = write(top, self.label("average"), size=Size.BODY, bold=True)
        with self.cue("average").step(Tempo.SLOW) as step:
            step.show(shapes.panel(right), name)
            step.fly(squares.bars.values(), mean)
        self.work(self.label("spread_is"), spread.worked(0))
        self.also(write(foot, self.label("side"), size=Size.LARGE), tempo=Tempo.QUICK)

    def rescale(self) -> None:
        centred, normed = self.steps.centred.across(0), self.steps.normed.across(0)
        spread, one = self.steps.spread, Table.of([normed.values.std()])
        self.beat("rescale", flat=self.is_flat, faint=one.figure(0).printed != 1)
        reach = [*centred.values, *normed.values, *spread.values, *-spread.values]
        reach += [*one.values, *-one.values]
        before = centred.named(self.label("before", spread=spread.figure(0)))
        left = columns(LEFT, before, reach, "centred")

        def divided(share: float) -> Drawable:
            now = spread.towards(one, share)
            table = centred.towards(normed, share).named(self.label("after", spread=now.figure(0)))
            bars = columns(RIGHT, table, reach, "normed", made_from="centred")
            return [bars, bars.band(now)]

        self.show(left).also(left.band(spread)).also(divided(0))
        self.cue("divide").vary(divided, 0, 1, Tempo.SLOW)
        self.work(normed.worked(int(np.abs(normed.values).argmax())))

    @cached_property
    def is_flat(self) -> bool:
        """All its numbers are the same."""
        return not np.ptp(self.steps.rows.values)

    def read_it_at_one_size(self) -> None:
        def seen(factor: float) -> list[str]:
            read = layer_norm(factor * self.streams)
            numbers = [*read[self.block.follow], *self.weights(read, self.head).values[:, 0]]
            return [Notation()(number).text for number in numbers]

        def both(normed: float) -> Drawable:
            return [
                self.reading(0, "centred", LEAST, normed),
                self.reading(1, "normed", MOST, normed),
            ]

        self.beat("cure", faint=seen(LEAST) != seen(MOST)).show(both(0), tempo=Tempo.SLOW)
        self.cue("norm").vary(both, 0, 1)

    def find_it_on_the_map(self) -> None:
        """Our way comes out of the rail, and the other is drawn beneath it."""
        ours, word = self.block.model.norm, self.tables.words.take([self.block.follow])
        *rows, foot = STAGE.rows(2.2, 2.2, 1.1, gap=Gap.TIGHT)

        def way(box: Box, norm: str) -> Drawable:
            top, body = box.inset(Gap.NORMAL / 2, Gap.TIGHT).rows(1, 2.4, gap=0)
            (left, right), facts = (
                top.columns(1.2, 1),
                {"post": norm == "post", "ours": norm == ours},
            )
            chart = BlockMap(body, self.label, word, norm, "norm")
            return [
                shapes.outline(box, "ink" if norm == ours else "rule", Stroke.THIN),
                write(left, self.label("way", **facts), size=Size.LARGE, bold=True, align="left"),
                chart if norm == ours else keyed(chart, "other way"),
                Formula(right, self.label("update", **facts), size=Size.LARGE),
            ]

        self.beat("where", post=ours == "post")
        self.show(way(rows[0], ours), rail=False, tempo=Tempo.SLOW)
        self.also(Formula(foot, self.label("formula"), size=Size.LARGE), tempo=Tempo.SLOW)
        self.cue("other").also(way(rows[1], "pre" if ours == "post" else "post"), tempo=Tempo.SLOW)


def columns(
    box: Box, table: Table, reach: ArrayLike, key: str, made_from: str = "", squares: bool = False
) -> Columns:
    """Bars that stay themselves while their numbers change."""
    bars = Columns(box, table, reach, squares=squares)
    keyed(bars.bars.values(), key, made_from=made_from)
    keyed(bars.frame[:2], key, "frame")
    return bars
