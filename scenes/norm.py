"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace

from attnviz.illustrations.sizes import Spread, Streams
from attnviz.illustrations.vectors import largest
from attnviz.stage import BlockScene, Content, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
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
        sizes = self.sizes
        first, last = (sizes.arrows(sizes.grown(it)) for it in (1, ADDITIONS))

        def piled(count: float) -> Streams:
            arrows = sizes.arrows(sizes.grown(count))
            reach = (first * 1.9).towards(last, (count - 1) / (ADDITIONS - 1))
            name = self.label("additions", count=int(count), one=count < 2)
            return Streams(arrows, [arrows, reach], note=name)

        self.show(self.block_map(every_word=True, without=("rest", "norm", "projection")))
        self.cue("stack").show(piled(1)).cue("again").vary(piled, 1, ADDITIONS)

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
        return Streams(
            sizes.arrows(reading.given),
            [sizes.arrows(it) for it in (farthest.raw, farthest.given, reading.given)],
            raw=sizes.arrows(reading.raw) if normed else None,
            circle=normed == 1 and not self.block.file,
            weights=reading.weights,
            heading=self.label("weights"),
            note=self.label("scaled", factor=reading.factor, normed=normed > 0),
        )

    def bars(self, way: float) -> Spread:
        """The followed word's numbers, partway through the norm."""
        reach = largest(*(self.sizes.numbers(it).column for it in (-1, 0, 1)))
        return Spread(self.sizes.numbers(way), reach, self.label("stream"))

    def normalising(self, way: float, reading: Content, *, first: float = 1) -> Streams:
        """The streams partway through the norm, on a scale that holds them from the `first` on."""
        sizes = self.sizes
        now, *reach = (sizes.arrows(sizes.partway(it)) for it in (way, first, 2))
        radius = sizes.numbers(way).spread.values[0, 0]
        return Streams(now, [now, *reach], circle=radius, note=rich(reading, role="weight"))

    def centre(self) -> None:
        mean = self.sizes.mean.figure(0)
        self.beat("centre", mean=mean, centred=not mean.printed, rms=self.is_rms)

        def lowered(way: float) -> Spread:
            bars = self.bars(way)
            return replace(bars, mean=[self.label("mean_is"), bars.numbers.mean.figure(0)])

        self.show(self.bars(-1), tempo=Tempo.STEADY)
        self.cue("mean").show(lowered(-1), tempo=Tempo.QUICK).vary(lowered, -1, 0, Tempo.SLOW)
        self.cue("subtract").vary(lowered, 0, 1, Tempo.SLOW)

    def measure_the_spread(self) -> None:
        self.beat("spread", flat=self.sizes.is_flat, spread=self.sizes.spread.figure(0))
        reading = self.label("spread_is"), self.sizes.numbers(1).spread.figure(0)
        self.cue("square").show(replace(self.bars(1), spread=reading), tempo=Tempo.STEADY)
        self.cue("average").show(self.normalising(1, reading), tempo=Tempo.STEADY)

    def rescale(self) -> None:
        sizes = self.sizes
        facts = {"flat": sizes.is_flat, "faint": sizes.new_spread.figure(0).printed != 1}
        self.beat("rescale", **facts, short=sizes.falls_short, shifts=sizes.has_bias)

        def divided(way: float) -> fig.Shown:
            spread = sizes.numbers(way).spread.figure(0)
            return self.normalising(
                way, self.label("before" if way < 2 else "after", spread=spread)
            )

        self.show(divided(1), tempo=Tempo.QUICK).cue("divide").vary(divided, 1, 2)
        rule = fig.Formula(self.label("formula"), size=80)
        close = Row(self.normalising(2, "", first=2), rule, shares=(1.5, 1))
        self.cue("name").show(close, Later(rule), tempo=Tempo.QUICK).also(rule, tempo=Tempo.QUICK)

    def read_it_at_one_size(self) -> None:
        self.beat("cure", faint=self.sizes.differ_once_normed(LEAST, MOST_NORMED))
        self.show(self.weighing(1, 1), tempo=Tempo.STEADY)
        self.cue("norm").vary(lambda factor: self.weighing(factor, 1), 1, LEAST, Tempo.STEADY)
        self.cue("grown").vary(
            lambda factor: self.weighing(factor, 1), LEAST, MOST_NORMED, Tempo.SLOW
        )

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
