"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace

import numpy as np

from attnviz.illustrations.sizes import Streams
from attnviz.illustrations.vectors import largest
from attnviz.stage import BlockScene, Content, Table, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.norm import SizeTables

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.5, 2.0  # by which the streams are multiplied
MOST_NORMED = 1.5  # the same, when they share a scale with their normalised copies
CLEAR_CHANGE = 0.1  # in the largest weight


class Norm(BlockScene):
    def construct(self) -> None:
        self.sizes = SizeTables(self.label, self.block, self.tables)
        self.is_rms = not self.block.weights.attention_norm.centre
        self.let_the_stream_grow()
        self.read_it_at_any_size()
        self.centre()
        self.measure_the_spread()
        self.rescale()
        self.read_it_at_one_size()
        self.find_it_on_the_map()

    def let_the_stream_grow(self) -> None:
        self.beat("grow", grows=self.sizes.grows(ADDITIONS), count=ADDITIONS)
        first, last = (self.longest(self.sizes.grown(it)) for it in (1, ADDITIONS))

        def piled(count: float) -> fig.Shown:
            reach = np.interp(count, (1, ADDITIONS), (MOST * first, max(MOST * first, last)))
            picture = Streams(self.sizes.arrows(self.sizes.grown(count)), float(reach))
            name = self.label("additions", count=int(count), one=count < 2)
            return picture, picture.pile(count, ADDITIONS, name)

        self.show(self.block_map(every_word=True, without=("rest", "norm", "projection")))
        self.cue("stack").show(piled(1)).cue("again").vary(piled, 1, ADDITIONS)

    def longest(self, *streams: Table) -> float:
        return max(float(np.hypot(*self.sizes.arrows(it).values.T).max()) for it in streams)

    def read_it_at_any_size(self) -> None:
        shrunk, swollen = (self.sizes.reading(factor) for factor in (LEAST, MOST))
        small, large = shrunk.top, swollen.top
        least, most = ((arithmetic.per_cent(it), "%") for it in (small, large))
        moves = large.value - small.value > CLEAR_CHANGE
        self.beat(
            "harm",
            moves=moves,
            small=least,
            large=most,
            shrunk=shrunk.factor,
            swollen=swollen.factor,
        )
        self.show(self.weighing(1), tempo=Tempo.STEADY).cue("head")
        self.cue("smaller").vary(self.weighing, 1, LEAST, Tempo.SLOW)
        self.cue("larger").vary(self.weighing, LEAST, MOST, Tempo.SLOW)

    def weighing(self, factor: float, normed: float = 0) -> fig.Shown:
        """The streams times a factor, and the head's weights. `normed` brings the norm in."""
        sizes, reading = self.sizes, self.sizes.reading(factor, normed)
        farthest = sizes.reading(MOST_NORMED if normed else MOST, normed)
        reach = self.longest(farthest.raw, farthest.given, reading.given)
        picture = Streams(
            sizes.arrows(reading.given),
            reach,
            raw=sizes.arrows(reading.raw) if normed else None,
            circle=normed == 1 and not self.block.file and reach >= 1,
        )
        note = self.label("scaled", factor=reading.factor, normed=normed > 0)
        return picture, picture.weights(reading.weights, self.label("weights"), note)

    def normalising(self, way: float, *, first: float = -1, circle: bool = False) -> Streams:
        """The streams partway through the norm, on a scale that holds them from the `first` on."""
        sizes, ways = self.sizes, [it for it in (-1, 0, 1, 2) if it >= first]
        columns = (sizes.numbers(it).column for it in ways)
        reach = max(self.longest(*map(sizes.partway, ways)), largest(*columns))
        radius = sizes.numbers(way).spread.values[0, 0] * circle
        return Streams(sizes.arrows(sizes.partway(way)), reach, circle=radius)

    def centre(self) -> None:
        mean = self.sizes.mean.figure(0)
        self.beat("centre", mean=mean, centred=not mean.printed, rms=self.is_rms)

        def lowered(way: float) -> list[fig.Shown]:
            picture, numbers = replace(self.normalising(way), hidden=True), self.sizes.numbers(way)
            level = picture.mean(numbers, [self.label("mean_is"), numbers.mean.figure(0)])
            return [picture, picture.numbers(numbers, self.label("stream")), level]

        self.show(lowered(-1)[:2], tempo=Tempo.STEADY)
        self.cue("mean").show(lowered(-1), tempo=Tempo.QUICK).vary(lowered, -1, 0, Tempo.SLOW)
        self.cue("subtract").vary(lowered, 0, 1, Tempo.SLOW)

    def spreading(self, way: float, reading: Content, *, circle: bool = True) -> fig.Shown:
        picture, numbers = self.normalising(way, first=1, circle=circle), self.sizes.numbers(way)
        band = picture.spread(numbers, reading)
        return picture, picture.numbers(numbers, self.label("stream")), band

    def measure_the_spread(self) -> None:
        self.beat("spread", flat=self.sizes.is_flat, spread=self.sizes.spread.figure(0))
        reading = self.label("spread_is"), self.sizes.numbers(1).spread.figure(0)
        self.cue("square").show(self.spreading(1, reading, circle=False), tempo=Tempo.STEADY)
        self.cue("average").show(self.spreading(1, reading), tempo=Tempo.STEADY)

    def rescale(self) -> None:
        sizes = self.sizes
        facts = {"flat": sizes.is_flat, "faint": sizes.new_spread.figure(0).printed != 1}
        self.beat("rescale", **facts, short=sizes.falls_short, shifts=sizes.has_bias)

        def divided(way: float) -> fig.Shown:
            spread = sizes.numbers(way).spread.figure(0)
            return self.spreading(way, self.label("before" if way < 2 else "after", spread=spread))

        self.show(divided(1), tempo=Tempo.QUICK).cue("divide").vary(divided, 1, 2)
        close = self.normalising(2, first=2, circle=True)
        rule = close.beside(fig.Formula(self.label("formula"), size=72))
        self.cue("name").show(close, rule, tempo=Tempo.STEADY)

    def read_it_at_one_size(self) -> None:
        self.beat("cure", faint=self.sizes.differ_once_normed(LEAST, MOST_NORMED))
        self.show(self.weighing(1, 1), tempo=Tempo.STEADY)
        self.cue("norm").vary(lambda factor: self.weighing(factor, 1), 1, LEAST, Tempo.SLOW)
        self.cue("grown").vary(lambda factor: self.weighing(factor, 1), LEAST, MOST_NORMED)

    def find_it_on_the_map(self) -> None:
        ours = self.block.model.norm
        self.beat("where", post=ours == "post")

        def way(norm: str) -> list[fig.Shown]:
            facts = {"post": norm == "post", "ours": norm == ours}
            chart = replace(self.block_map(), norm=norm)
            name = fig.Text(self.label("way", **facts), size=52, bold=True)
            return [name, chart, chart.ring("norm"), fig.Formula(self.label("update", **facts))]

        *picture, update = way(ours)
        self.show(Column(picture, Later(update))).cue("copy").also(update)
        if ours == "pre":
            return
        other = way("pre")
        self.cue("other").also(without=update, tempo=Tempo.QUICK).show(Column(other))
        self.cue("ours").also(without=other[-1], tempo=Tempo.QUICK).show(Column(picture, update))
