"""The block repeated, and its parameters counted: ours, then GPT-2's. Every area is a count."""

from functools import partial
from typing import Self

from attnviz.core import GPT2
from attnviz.illustrations.blocks import BLOCKS, Blocks, Hop
from attnviz.illustrations.parameters import BLOCK, MODEL, OURS, Parameters
from attnviz.notation.rich import plain
from attnviz.stage import MAIN, Axis, BlockScene, Content, Gap, Rich, Size, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.block import BlockTables
from attnviz.tables.stack import CountTables, millions

REAL = CountTables(GPT2)
DOZENS = 24  # blocks of a large model
SPECK = 1000  # a model that is this many times smaller than a real block is a speck beside it
LACKS = ("positions", "gains", "pieces", "text")  # what GPT-2 has, and our model may lack
FOOT = fig.Space(width=0, height=0.6)  # under the picture, which keeps one scale


class Stack(BlockScene):
    def construct(self) -> None:
        self.ours = CountTables(self.block.sizes)
        self.is_untied = self.block.model.unembeddings is not None
        self.parameters = partial(Parameters, self.ours, REAL, self.label)
        self.repeat_the_block()
        self.answer_in_two_steps()
        self.count_ours()
        self.count_a_real_block()
        self.count_a_real_model()
        self.say_what_ours_lacks()

    def repeat_the_block(self) -> None:
        t = BlockTables(self.label, self.block.but(layer=0))
        vectors = t.x.named(self.label("taken")), t.output.named(self.label("given"))
        blocks = partial(Blocks, t.words, self.label, causal=self.block.passage.causal)
        self.beat("again", width=t.d_model.length)
        self.clear_stage().show(blocks(built=1, vectors=vectors[:1]), tempo=Tempo.QUICK)
        self.cue("back").show(blocks(built=1, vectors=vectors), tempo=Tempo.QUICK)
        self.cue("another").show(
            blocks(vectors=[it.named("") for it in vectors]), tempo=Tempo.STEADY
        )
        self.cue("dozens").show(blocks(named=False), tempo=Tempo.QUICK / 2)
        self.vary(lambda count: blocks(count, named=False), BLOCKS, DOZENS, Tempo.SLOW)
        self.show(dozens := blocks(DOZENS), tempo=Tempo.QUICK / 2).send_a_pulse(dozens)

    def send_a_pulse(self, blocks: Blocks) -> None:
        self.cue("pulse").also(blocks.pulse(0), tempo=Tempo.QUICK / 2)
        self.vary(blocks.pulse, 0, blocks.count, Tempo.SLOW)

    def answer_in_two_steps(self) -> None:
        """A sketch, on a sentence of its own: our model's sentences need no second step."""
        self.beat("why")
        opening = plain(self.label("word_1")).split()
        names = [*map(rich, opening), *(self.label(f"word_{n}") for n in (2, 3, 4))]
        person, country, last = range(len(opening), len(names))
        blocks = partial(Blocks, Axis(len(names), names, followed=last), self.label, 2)
        first = Hop([person], country, self.label("asks_1"))
        second = Hop([len(opening) // 2, country], last, self.label("asks_2"))
        self.clear_stage().show(blocks(), tempo=Tempo.STEADY)
        self.cue("first").show(blocks(hops=[first._replace(fact="")]), tempo=Tempo.STEADY)
        self.cue("fact").show(blocks(hops=[first]), tempo=Tempo.STEADY)
        self.cue("next").show(blocks(hops=[first, second._replace(fact="")]), tempo=Tempo.STEADY)
        self.cue("answer").show(blocks(hops=[first, second]), tempo=Tempo.STEADY)

    def view(self, zoom: float, shown: int, count: Content = "", **marks: bool) -> Column:
        total = fig.Text(count, size=60, bold=True) if count else None
        picture = self.parameters(zoom, shown, counted=bool(count), **marks)
        return Column(picture, Row(FOOT, total, gap=0), gap=0)

    def zoom_out(self, start: int, stop: int, tempo: float) -> Self:
        moving = partial(self.view, shown=stop, moving=True)
        self.show(moving(start), tempo=Tempo.QUICK).vary(moving, start, stop, tempo)
        return self.show(self.view(stop, stop), tempo=Tempo.QUICK)

    def count_ours(self) -> None:
        total, is_ruled = self.ours.count.total, self.parameters(OURS, OURS).is_ruled(MAIN)
        self.beat("ours", ruled=is_ruled, total=arithmetic.count(total), untied=self.is_untied)
        self.clear_stage().show(self.view(OURS, OURS), tempo=Tempo.STEADY).cue("count")
        in_all = self.label("whole_sum" if self.block.file else "in_all", **self.ours.terms)
        self.cue("total").show(self.view(OURS, OURS, in_all), tempo=Tempo.QUICK)

    def count_a_real_block(self) -> None:
        sizes = self.ours.sizes
        self.beat(
            "wider",
            width=GPT2.d_model,
            ours=sizes.d_model,
            tiny=self.ours.count.total * SPECK < REAL.count.block,
            about=millions(REAL.count.block),
        )
        self.show(self.view(OURS, BLOCK, waiting=True), tempo=Tempo.QUICK)
        self.show(self.view(OURS, BLOCK), tempo=Tempo.QUICK)
        self.cue("zoom").zoom_out(OURS, BLOCK, 1.5 * Tempo.LONG)
        self.cue("count").show(self.view(BLOCK, BLOCK, self.label("in_all")), tempo=Tempo.QUICK)

    def count_a_real_model(self) -> None:
        total = arithmetic.count(REAL.count.total)
        self.beat("whole", layers=GPT2.blocks, total=total, about=millions(REAL.count.total))
        self.zoom_out(BLOCK, MODEL, Tempo.SLOW).cue("embeddings")
        whole = partial(self.view, MODEL, MODEL, self.label("in_all"))
        self.cue("total").show(whole(), tempo=Tempo.QUICK)
        self.cue("where").show(whole(shares=True), tempo=Tempo.STEADY)

    def say_what_ours_lacks(self) -> None:
        it = self.block.passage
        unlike = {"post": it.norm == "post", "relu": it.activation == "relu", "free": not it.causal}
        unlike |= {"rms": not self.block.weights.attention_norm.centre, "untied": self.is_untied}
        self.beat(
            "lacks",
            layers=GPT2.blocks,
            **self.ours.biases,
            our_total=arithmetic.count(self.ours.count.total),
            about=millions(REAL.count.total),
            places=arithmetic.count(self.ours.sizes.places),
            waves=it.positions == "sinusoidal",
            turns=it.positions == "rope",
            words=arithmetic.count(len(self.block.vocabulary)),
            sentences=len(it.corpus),
            tokens=arithmetic.count(GPT2.vocabulary),
            total=arithmetic.count(REAL.count.total),
            unlike=any(unlike.values()),
            rms=unlike["rms"],
            untied=self.is_untied,
            **self.block.origin,
        )
        self.show(self.view(MODEL, MODEL, ringed=True), tempo=Tempo.QUICK).cue("inside")
        if self.block.file or any(unlike.values()):
            self.list_the_differences([self.label(name) for name in unlike if unlike[name]])
        else:
            blocks = Blocks(self.tables.words, self.label, GPT2.blocks)
            name = fig.Text(self.label("blocks"), size=52, bold=True)
            self.clear_stage().show(Column(name, blocks, gap=0), tempo=Tempo.STEADY)
            self.send_a_pulse(blocks)

    def list_the_differences(self, names: list[Rich]) -> None:
        """Compare GPT-2 with a model that is imported, or that differs in the named settings."""
        listed: Content = [(", " * bool(n), name) for n, name in enumerate(names)]
        lacks = [name for name in LACKS if name != "gains" or self.block.file]
        lacks += ["settings"] * bool(names)
        notes = [
            (
                fig.Text(self.label(f"its_{name}"), bold=True, lines=2),
                fig.Text(self.label(f"our_{name}", listed=listed), size=Size.BODY, lines=2),
            )
            for name in lacks
        ]
        lines = [
            [Column(it, fig.Space(height=0), gap=0) for it in line]
            for line in zip(*notes, strict=True)
        ]
        foot = Column((Row(it, shares=[1] * len(it)) for it in lines), gap=Gap.TIGHT)
        chart = fig.BlockMap(self.block_map().words, self.label, "pre", without=("rest",))
        self.show(Column(chart, foot, gap=Gap.WIDE), chart.ring("block"), Later(notes))
        for name, note in zip(lacks, notes, strict=True):
            if name in LACKS:
                self.cue(name)
            self.also(note, tempo=Tempo.QUICK)
