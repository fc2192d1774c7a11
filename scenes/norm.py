"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from attnviz.illustrations.sizes import Growth, Weighing, spokes, unit_circle
from attnviz.illustrations.vectors import largest
from attnviz.stage import BlockScene, Content, Gap, Table, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.norm import SizeTables

ADDITIONS = 6  # that are supposed
LEAST, MOST = 0.25, 2.0  # by which the streams are multiplied
CLEAR_CHANGE = 0.1  # in the largest weight
MARGIN = fig.Space(share=0.26)  # beside the bars, for what is measured of them


class Spokes(NamedTuple):
    """A picture of the words as arrows, and those of its parts that arrive later."""

    whole: fig.Shown
    circle: fig.Part
    note: fig.Text
    rule: tuple[fig.Formula, fig.Text]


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
            vector = stream.towards(centred, share).named(name).but(digits=False)
            bars = fig.UprightBars(vector, reach=[stream, centred])
            left = mean * (1 - share)
            level = bars.level(left)
            reading = self.label("mean_now" if share else "mean_is"), left.figure(0)
            note = fig.level_with(level, MARGIN, fig.Text(reading, align="left"))
            return [bars, MARGIN, [level, None if 0 < share < 1 else note]]

        first = lowered(0)
        self.show(first, Later(first[-1]), tempo=Tempo.STEADY)
        self.cue("mean").also(first[-1], tempo=Tempo.QUICK)
        self.cue("subtract").vary(lowered, 0, 1, Tempo.STEADY)

    def measure_the_spread(self) -> None:
        sizes, spread = self.sizes, self.sizes.spread
        self.beat("spread", flat=sizes.is_flat, spread=spread.figure(0))
        reading = self.label("spread_is"), spread.figure(0)
        picture = self.arrows(reading, self.sizes.spokes[0])
        self.cue("square").show(picture.whole, Later(picture.circle, picture.note, picture.rule))
        self.cue("average").also(picture.note, tempo=Tempo.STEADY)

    def arrows(self, reading: Content, arrows: Table, *, close: bool = False) -> Spokes:
        """Seen from `close`, the plane keeps no room for the arrows as they were."""
        plane = fig.Plane(reach=() if close else self.sizes.spokes)
        circle, note = unit_circle(plane), fig.Text(reading, size=52, role="focus", bold=True)
        rule = fig.Formula(self.label("formula"), size=60), fig.Text(self.label("learnt"))
        layout = Row(plane, Column(note, rule, fig.Space(height=0), gap=Gap.WIDE), shares=(1.5, 1))
        return Spokes([layout, circle, spokes(plane, arrows)], circle, note, rule)

    def rescale(self) -> None:
        sizes, old, new = self.sizes, self.sizes.spread, self.sizes.new_spread
        facts = {"flat": sizes.is_flat, "faint": new.figure(0).printed != 1}
        self.beat("rescale", **facts, short=sizes.falls_short, shifts=sizes.has_bias)
        before = self.arrows(self.label("before", spread=old.figure(0)), sizes.spokes[0])
        divided = partial(self.arrows, self.label("after", spread=new.figure(0)), sizes.spokes[1])
        after, close = divided(), divided(close=True)
        self.show(before.whole, Later(before.rule), tempo=Tempo.STEADY)
        self.cue("divide").also(without=before.note, tempo=Tempo.QUICK / 2)
        self.show(after.whole, Later(after.note, after.rule), tempo=Tempo.STEADY)
        self.also(after.note, tempo=Tempo.QUICK)
        self.cue("name").show(close.whole, Later(close.rule[1]), tempo=Tempo.STEADY)
        self.cue("gain").also(close.rule[1], tempo=Tempo.STEADY)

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
