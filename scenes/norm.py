"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace

from attnviz.illustrations.sizes import Growth, Weighing
from attnviz.illustrations.vectors import largest
from attnviz.stage import BlockScene, Content, Table, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.norm import SizeTables

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.25, 2.0  # by which the streams are multiplied
CLEAR_CHANGE = 0.1  # in the largest weight
MARGIN = fig.Space(share=0.26)  # beside the bars, for what is measured of them
FOOT = fig.Space(width=0, height=1.4)  # under the bars, for a formula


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
        names = self.label("stream"), self.label("additions"), self.label("grown")
        vectors = self.sizes.growing(ADDITIONS)
        self.show(self.block_map("block", without=("rest", "norm", "projection")))
        self.cue("stack").show(Growth(vectors, 2, names), tempo=Tempo.STEADY)
        self.cue("again").show(Growth(vectors, len(vectors), names), tempo=Tempo.SLOW)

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
        self.cue("head").show(self.weighing(1), tempo=Tempo.STEADY)
        self.cue("smaller").vary(self.weighing, 1, LEAST, Tempo.SLOW)
        self.cue("larger").vary(self.weighing, LEAST, MOST, Tempo.SLOW)

    def weighing(self, factor: float, normed: float = 0) -> Weighing:
        reading, widest = self.sizes.reading(factor, normed), self.sizes.reading(MOST, 1)
        scaled = self.label("scaled", factor=reading.factor, normed=normed > 0)
        return Weighing(reading, largest(widest.raw, widest.given), (self.label("weights"), scaled))

    def centre(self) -> None:
        mean, stream, centred = self.sizes.mean, self.sizes.stream, self.sizes.centred
        self.beat(
            "centre", mean=mean.figure(0), centred=not mean.figure(0).printed, rms=self.is_rms
        )

        def lowered(share: float) -> list[fig.Shown]:
            name = self.label("less" if share else "stream")
            bars = every_bar(stream.towards(centred, share).named(name), [stream, centred])
            left = mean * (1 - share)
            level = bars.level(left)
            reading = self.label("mean_now" if share else "mean_is"), left.figure(0)
            note = fig.level_with(level, MARGIN, fig.Text(reading, align="left"))
            return [bars, MARGIN, [level, note]]

        first = lowered(0)
        self.show(first, Later(first[-1]), line=True)
        self.cue("mean").also(first[-1], tempo=Tempo.STEADY)
        self.cue("subtract").vary(lowered, 0, 1, Tempo.SLOW).conclude(self.sizes.subtraction)

    def measure_the_spread(self) -> None:
        sizes, spread = self.sizes, self.sizes.spread
        self.beat("spread", flat=sizes.is_flat, spread=spread.figure(0))
        picture, band = self.banded(0, self.label("name_centred"))
        self.show(picture, tempo=Tempo.STEADY).cue("square").also(band, tempo=Tempo.STEADY)
        reading = self.label("spread_is"), spread.figure(0)
        self.cue("average").show(self.banded(0, reading), tempo=Tempo.STEADY)

    def banded(self, share: float, name: Content, formula: fig.Shown = None) -> list[fig.Shown]:
        """The centred numbers and their spread, a share of the way to a spread of 1.

        There is always room for a formula under them, so that they keep one scale.
        """
        it = self.sizes
        reach = [it.centred, it.normed, it.spread, it.spread * -1]
        bars = every_bar(it.centred.towards(it.normed, share).named(name), reach)
        band = bars.band(it.spread.towards(it.new_spread, share))
        return [Column(bars, Row(FOOT, formula, gap=0), gap=0), band]

    def rescale(self) -> None:
        sizes, old, new = self.sizes, self.sizes.spread, self.sizes.new_spread
        self.beat(
            "rescale", flat=sizes.is_flat, faint=new.figure(0).printed != 1, shifts=sizes.has_bias
        )
        ours, theirs = (fig.Formula(self.label(it), size=56) for it in ("formula", "learnt"))

        def divided(share: float, formula: fig.Shown = None) -> fig.Shown:
            spread = old.towards(new, share).figure(0)
            name = self.label("after" if share else "before", spread=spread)
            if 0 < share < 0.99:
                name = rich(self.label("spread_now"), spread)
            return self.banded(share, name, formula)

        self.show(divided(0), tempo=Tempo.QUICK).cue("divide").vary(divided, 0, 1, Tempo.SLOW)
        self.cue("name").show(divided(1, ours), tempo=Tempo.STEADY)
        self.cue("gain").show(divided(1), tempo=Tempo.QUICK)
        self.show(divided(1, theirs), tempo=Tempo.STEADY)

    def read_it_at_one_size(self) -> None:
        self.beat("cure", faint=self.sizes.differ_once_normed(LEAST, MOST))
        self.show(self.weighing(MOST), tempo=Tempo.STEADY)
        self.cue("norm").vary(lambda normed: self.weighing(MOST, normed), 0, 1, Tempo.STEADY)
        self.vary(lambda factor: self.weighing(factor, 1), MOST, LEAST, Tempo.SLOW)
        self.cue("grown").vary(lambda factor: self.weighing(factor, 1), LEAST, MOST, Tempo.SLOW)

    def find_it_on_the_map(self) -> None:
        ours = self.block.model.norm
        self.beat("where", post=ours == "post")

        def way(norm: str) -> list[fig.Shown]:
            facts = {"post": norm == "post", "ours": norm == ours}
            chart = replace(self.block_map("norm", without=("rest", "projection")), norm=norm)
            name = fig.Text(self.label("way", **facts), size=52, bold=True)
            return [name, chart, fig.Formula(self.label("update", **facts))]

        *picture, update = way(ours)
        self.show(Column(picture, Later(update))).cue("copy").also(update)
        if ours == "pre":
            return
        other = way("pre")
        self.cue("other").also(without=update, tempo=Tempo.QUICK).show(Column(other))
        self.cue("ours").also(without=other[-1], tempo=Tempo.QUICK).show(Column(picture, update))


def every_bar(vector: Table, reach: list[Table]) -> fig.UprightBars:
    """A vector without its digits, so that all of its numbers can be seen."""
    return fig.UprightBars(vector.but(digits=False), reach=reach)
