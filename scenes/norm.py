"""Layer norm: why a stream is brought to one size before it is read, and how."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.blocks import Blocks
from attnviz.illustrations.sizes import Spread, Streams
from attnviz.illustrations.swelling import ReadSentence, SwellingStreams
from attnviz.illustrations.vectors import largest
from attnviz.notation.rich import plain
from attnviz.stage import BlockScene, Content, Gap, Tempo, arithmetic, rich, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.norm import LEAST, MOST, SizedReading, SizeTables

ADDITIONS = 12  # that are supposed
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
        self.find_it_in_the_diagram()

    def let_the_stream_grow(self) -> None:
        self.beat("grow", grows=self.sizes.grows(ADDITIONS), count=ADDITIONS)
        growth = self.sizes.growth(ADDITIONS)
        blocks = Blocks(growth.rows, self.label, ADDITIONS, causal=self.block.passage.causal)
        stack = SwellingStreams(blocks, growth)
        count = self.label("additions", count=ADDITIONS)
        self.show(self.block_map(every_word=True, without=("rest", "norm", "projection")))
        self.cue("stack").clear_stage().show(Column(stack, fig.Text(count, size=56), gap=0))
        note = fig.Text(self.label("thickness"), size=56)
        self.cue("again").show(Column(stack, note, gap=0), stack.swollen(0), tempo=Tempo.QUICK)
        self.vary(stack.swollen, 0, ADDITIONS, 1.5 * Tempo.LONG)

    def guessed(self, reading: SizedReading) -> Content:
        """The word that leads."""
        word = plain(reading.guess.rows.labels[reading.leader])
        return token(word, "negative" if reading.leader else "weight", bold=True)

    def read_it_at_any_size(self) -> None:
        usual, shrunk, swollen = (self.sizes.reading(factor) for factor in (1, LEAST, MOST))
        moves = swollen.top.value - shrunk.top.value > CLEAR_CHANGE
        self.beat(
            "harm",
            moves=moves,
            small=(arithmetic.per_cent(shrunk.top), "%"),
            large=(arithmetic.per_cent(swollen.top), "%"),
            shrunk=shrunk.factor,
            swollen=swollen.factor,
            best=self.guessed(usual),
            shrunk_guess=self.guessed(shrunk),
            swollen_guess=self.guessed(swollen),
            fails_small=bool(shrunk.leader),
            fails_large=bool(swollen.leader),
            fails=bool(shrunk.leader and swollen.leader),
        )
        self.clear_stage().show(self.read(1))
        self.cue("larger").vary(self.read, 1, MOST, 1.4 * Tempo.SLOW)
        self.cue("smaller").vary(self.read, MOST, LEAST, Tempo.LONG)

    def read(self, factor: float, normed: float = 0) -> ReadSentence:
        """The sentence and the guess, if what attention reads is multiplied by a factor."""
        reading = self.sizes.reading(factor, normed)
        return ReadSentence(
            reading,
            self.sizes.arrows,
            self.sizes.longest_read(MOST),
            arcs_name=self.label("weights"),
            guess_name=self.label("guess"),
            note=self.label("scaled", factor=reading.factor, normed=normed > 0),
            is_normed=normed > 0,
        )

    def bars(self, way: float) -> Spread:
        """The followed word's numbers, partway through the norm."""
        reach = largest(*(self.sizes.numbers(it).column for it in (-1, 0, 1)))
        return Spread(self.sizes.numbers(way), reach, self.label("stream"))

    def normalising(self, way: float) -> Streams:
        """The streams partway through the norm, seen from closer as they shrink."""
        sizes = self.sizes
        now, *reach = (sizes.arrows(sizes.partway(it)) for it in (way, 0.4 * way + 0.6, 2))
        spread = self.label(
            "before" if way < 2 else "after", spread=sizes.numbers(way).spread.figure(0)
        )
        note = rich(spread, role="focus")
        return Streams(now, reach, circle=True, heading=self.label("sketch"), note=note)

    def centre(self) -> None:
        mean = self.sizes.mean.figure(0)
        self.beat("centre", mean=mean, centred=not mean.printed, rms=self.is_rms)

        def lowered(way: float) -> Spread:
            bars = self.bars(way)
            return replace(bars, mean=[self.label("mean_is"), bars.numbers.mean.figure(0)])

        self.clear_stage().show(self.bars(-1), tempo=Tempo.STEADY)
        self.cue("mean").show(lowered(-1), tempo=Tempo.QUICK).vary(lowered, -1, 0, Tempo.STEADY)
        self.cue("subtract").vary(lowered, 0, 1, Tempo.STEADY)

    def measure_the_spread(self) -> None:
        self.beat("spread", flat=self.sizes.is_flat, spread=self.sizes.spread.figure(0))
        reading = self.label("spread_is"), self.sizes.numbers(1).spread.figure(0)
        self.cue("square").show(replace(self.bars(1), band=True), tempo=Tempo.STEADY)
        self.cue("average").show(
            replace(self.bars(1), band=True, spread=reading), tempo=Tempo.QUICK
        )

    def rescale(self) -> None:
        sizes = self.sizes
        facts = {"flat": sizes.is_flat, "faint": sizes.new_spread.figure(0).printed != 1}
        self.beat("rescale", **facts, short=sizes.falls_short, shifts=sizes.has_bias)
        self.clear_stage().show(self.normalising(1), tempo=Tempo.STEADY)
        self.cue("divide").vary(self.normalising, 1, 2)
        shifts, arrows = sizes.has_bias or not self.block.file, sizes.arrows(sizes.partway(2))
        rule, learnt = (
            fig.Formula(self.label(name), size=68) for name in ("formula", "then_learnt")
        )

        def close(share: float, *, is_later: bool = False) -> fig.Shown:
            streams = Streams(arrows, [arrows * 1.1], circle=True, learnt=share, shifts=shifts)
            rules = Column(rule, Later(learnt) if is_later else learnt, gap=Gap.WIDE)
            return Row(replace(streams, heading=self.label("sketch")), rules, shares=(1.4, 1))

        self.cue("name").show(close(0, is_later=True), tempo=Tempo.STEADY)
        self.cue("gain").also(learnt, tempo=Tempo.QUICK)
        self.vary(close, 0, 1, Tempo.SLOW).vary(close, 1, 0, Tempo.STEADY)

    def read_it_at_one_size(self) -> None:
        self.beat("cure", faint=self.sizes.differ_once_normed(LEAST, MOST))
        self.clear_stage().show(self.read(MOST), tempo=Tempo.STEADY)
        self.cue("norm").vary(partial(self.read, MOST), 0, 1, 1.2 * Tempo.SLOW)
        normed = partial(self.read, normed=1)
        self.cue("grown").vary(normed, MOST, 1, Tempo.STEADY).vary(normed, 1, MOST, Tempo.SLOW)

    def find_it_in_the_diagram(self) -> None:
        ours = self.block.model.norm
        self.beat("where", post=ours == "post")

        def way(norm: str) -> list[fig.Shown]:
            facts = {"post": norm == "post", "ours": norm == ours}
            chart = replace(self.block_map(), norm=norm)
            name = fig.Text(self.label("way", **facts), size=52, bold=True)
            return [name, chart, chart.ring("norm"), fig.Formula(self.label("update", **facts))]

        *picture, update = way(ours)
        self.clear_stage().show(Column(picture, Later(update))).cue("copy").also(update)
        if ours == "pre":
            return
        other = way("pre")
        self.cue("other").also(without=update, tempo=Tempo.QUICK).show(Column(other))
        self.cue("ours").also(without=other[-1], tempo=Tempo.QUICK).show(Column(picture, update))
