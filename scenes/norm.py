"""Layer norm: why a stream is brought to one size before it is read, and how."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array, layer_norm, self_attention
from attnviz.stage import (
    ABOVE,
    BELOW,
    Bars,
    BlockMap,
    BlockScene,
    Box,
    Chart,
    Columns,
    Drawable,
    Formula,
    Gap,
    InTurn,
    NormTables,
    Size,
    Slider,
    Stroke,
    Table,
    Tempo,
    keyed,
    shapes,
    write,
)

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.25, 4.0  # by which the streams are multiplied
GROWN = 1.5  # times the largest number
SHIFTED = 0.1  # of the largest weight
DIAL, FIGURE = BlockScene.STAGE.rows(0.85, 4.6)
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
        reach = [start.values, change.values, last]
        left, right = FIGURE.columns(3, 2)
        slider = Slider(DIAL, self.label("additions"), (0, ADDITIONS))

        def grown(count: float) -> Drawable:
            stream = start.but(values=start.values + count * change.values)
            return [slider.knob(count), columns(left, stream, reach, "stream")]

        self.beat("grow", grows=np.abs(last).max() > GROWN * np.abs(once).max(), count=ADDITIONS)
        self.show(slider, Columns(right, change, reach), grown(0)).vary(grown, 0, 1, Tempo.SLOW)
        self.cue("again").vary(grown, 1, ADDITIONS)

    def read_it_at_any_size(self) -> None:
        small, large = (self.top(factor * self.streams).figure(0) for factor in (LEAST, MOST))
        self.beat("harm", moves=large.value - small.value > SHIFTED, small=small, large=large)
        self.turn_up(*FIGURE.columns(3, 2))

    def turn_up(self, left: Box, right: Box, between: Box | None = None) -> None:
        """All the streams grow together. With a box `between`, the head reads their norms."""
        stream, normed = self.steps.rows.across(0), self.steps.normed.across(0)
        slider = Slider(DIAL, self.label("factor"), (0, MOST))
        chart = Chart(right, self.tables.words, size=Size.LARGE)
        reach = [MOST * stream.values, normed.values]

        def scaled(factor: float) -> Drawable:
            read = layer_norm(factor * self.streams) if between else factor * self.streams
            row = normed.but(values=read[self.block.follow, :, None])
            return [
                slider.knob(factor),
                columns(left, stream.but(values=factor * stream.values), reach, "stream"),
                between and columns(between, row, reach, "normed"),
                Bars.of(chart, 0, self.weights(read, self.head)),
            ]

        self.show(slider, chart, scaled(1)).cue("smaller").vary(scaled, 1, LEAST, Tempo.SLOW)
        self.cue("larger").vary(scaled, LEAST, MOST)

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
        self.beat("rescale", flat=self.is_flat, faint=self.is_faint, spread=spread.figure(0))
        reach = [*centred.values, *normed.values, *spread.values, *-spread.values, *one.values]
        reach, name = [*reach, *-one.values], self.label("over")
        before = columns(LEFT, centred, reach, "centred")

        def divided(share: float) -> Drawable:
            table = centred.towards(normed, share).named(name)
            bars = columns(RIGHT, table, reach, "normed", made_from="centred")
            return [bars, bars.band(spread.towards(one, share))]

        self.show(before).also(before.band(spread)).also(divided(0))
        self.cue("divide").vary(divided, 0, 1, Tempo.SLOW)
        self.work(normed.worked(int(np.abs(normed.values).argmax())))

    @cached_property
    def is_flat(self) -> bool:
        """All its numbers are the same."""
        return not np.ptp(self.steps.rows.values)

    @cached_property
    def is_faint(self) -> bool:
        """So small that ε shows in the norm of the smallest stream."""
        small, large = (layer_norm(it * self.steps.rows.values) for it in (LEAST, MOST))
        return bool(np.abs(small - large).max() >= 0.005)

    def read_it_at_one_size(self) -> None:
        small, large = (layer_norm(factor * self.streams) for factor in (LEAST, MOST))
        self.beat("cure", faint=np.abs(small - large).max() >= 0.005)
        left, between, right = FIGURE.columns(1, 1, 1, gap=Gap.NORMAL)
        self.turn_up(left, right, between)

    def find_it_on_the_map(self) -> None:
        norm, words = self.block.model.norm, self.tables.words.take([self.block.follow])
        chart = BlockMap(ABOVE, self.label, words, norm, "norm")
        self.beat("where", post=norm == "post").show(chart, rail=False, tempo=Tempo.SLOW)
        ways = {"attention": "attended", "mlp": "mlp"}
        curves = [shapes.curve(chart.way(it, 0, 0), ways[it], Stroke.BOLD) for it in ways]
        self.cue("path").also(InTurn(curves), tempo=Tempo.LONG)
        self.also(Formula(BELOW, self.label("formula")), tempo=Tempo.SLOW)


def columns(
    box: Box, table: Table, reach: ArrayLike, key: str, made_from: str = "", squares: bool = False
) -> Columns:
    """Bars that stay themselves while their numbers change."""
    bars = Columns(box, table, reach, squares=squares)
    keyed(bars.bars.values(), key, made_from=made_from)
    keyed(bars.frame[:2], key, "frame")
    return bars
