"""The block repeated, and its parameters counted: ours, then GPT-2's. Every area is a count."""

from functools import partial

from attnviz.core import GPT2
from attnviz.illustrations.blocks import Blocks, Hop
from attnviz.illustrations.parameters import GROUPS, OurParameters, RealBlock, RealModel
from attnviz.stage import MAIN, Axis, BlockScene, Content, Gap, Size, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.block import BlockTables
from attnviz.tables.stack import CountTables, millions

REAL = CountTables(GPT2)
SPECK = 1000  # a model that is this many times smaller than a real block is a speck beside it
# What GPT-2 has and our model lacks, each with the part of the picture that is ringed for it.
LACKS = {"positions": "positions", "gains": "blocks", "pieces": "embeddings", "text": ""}


class Stack(BlockScene):
    def construct(self) -> None:
        self.ours = CountTables(self.block.sizes)
        self.is_untied = self.block.model.unembeddings is not None
        self.repeat_the_block()
        self.answer_in_two_steps()
        self.count_ours()
        self.count_a_real_block()
        self.count_a_real_model()
        self.say_what_ours_lacks()

    def repeat_the_block(self) -> None:
        t = BlockTables(self.label, self.block.but(layer=0))
        vectors = t.x.named(self.label("taken")), t.output.named(self.label("given"))
        blocks = partial(Blocks, t.words, self.label)
        self.beat("again", width=t.d_model.length).show(
            blocks(1, vectors=vectors, seen=1), tempo=Tempo.STEADY
        )
        self.cue("back").show(blocks(1, vectors=vectors))
        self.cue("another").show(blocks(vectors=vectors))

    def answer_in_two_steps(self) -> None:
        """A sketch, on a sentence of its own: our model's sentences need no second step."""
        self.beat("why")
        words = Axis(4, [self.label(f"word_{n}") for n in (1, 2, 3, 4)], followed=3)
        notes = [self.label(f"asks_{n}") for n in (1, 2, 3)]
        facts = ([span for span in note if span.role == "attended"] for note in notes[:2])
        hops = [Hop(n, n + 1, fact) for n, fact in enumerate(facts, 1)]
        blocks = partial(Blocks, words, self.label)
        self.show(blocks()).cue("first").show(blocks(hops=hops[:1], notes=notes[:1]))
        self.cue("next").show(blocks(hops=hops, notes=notes))

    def count_ours(self) -> None:
        picture = partial(OurParameters, self.ours, self.label)
        total = arithmetic.count(self.ours.count.total)
        self.beat("ours", ruled=picture().is_ruled(MAIN), total=total, untied=self.is_untied)
        self.cue("measure").show(picture(), line=True).cue("count")
        for count in range(1, len(GROUPS) + 1):
            self.show(picture([*GROUPS][:count]), line=True, tempo=Tempo.QUICK)
        in_all = self.label("whole_sum", **self.ours.terms) if self.block.file else None
        self.cue("total").conclude(in_all or self.ours.sum_of_model)

    def count_a_real_block(self) -> None:
        sizes, picture = self.ours.sizes, partial(RealBlock, REAL, self.ours, self.label)
        self.beat(
            "wider",
            width=GPT2.d_model,
            ours=sizes.d_model,
            units=sizes.d_ff,
            double=sizes.d_ff == 2 * sizes.d_model,
            fourfold=sizes.d_ff == 4 * sizes.d_model,
            tiny=self.ours.count.total * SPECK < REAL.count.block,
            about=millions(REAL.count.block),
        )
        self.show(picture(0), line=True, tempo=Tempo.STEADY)
        self.cue("zoom").vary(picture, 0, 1, 1.25 * Tempo.LONG)
        self.cue("matrices").show(picture(1, counted=True), line=True, tempo=Tempo.STEADY)
        self.cue("count").conclude(self.label("in_all", total=arithmetic.count(REAL.count.block)))
        pointed = picture(1, counted=True, pointed=True)
        self.cue("speck").show(pointed, self.line, line=True, tempo=Tempo.QUICK)

    def count_a_real_model(self) -> None:
        picture, total = partial(RealModel, REAL, self.label), arithmetic.count(REAL.count.total)
        self.beat("whole", layers=GPT2.blocks, total=total, about=millions(REAL.count.total))
        blocks = fig.Text(self.label("blocks"), size=52, bold=True, align="right")
        tables = fig.Text(self.label("tables"), size=Size.BODY, lines=4, align="left")
        in_all = fig.Text(self.label("in_all"), size=52)

        def model(stage: int, *later: fig.Shown) -> fig.Shown:
            row = Row(blocks, picture(stage), tables, shares=(1, 2.7, 1), gap=Gap.NORMAL)
            return Column(row, in_all), Later(*later)

        self.show(model(0, blocks, tables, in_all), tempo=Tempo.STEADY)
        self.show(model(1, tables, in_all)).cue("embeddings").show(model(2, in_all))
        self.cue("total").also(in_all, tempo=Tempo.STEADY).cue("where").show(model(3))

    def say_what_ours_lacks(self) -> None:
        it = self.block.passage
        unlike = {"post": it.norm == "post", "relu": it.activation == "relu", "free": not it.causal}
        unlike |= {"rms": not self.block.weights.attention_norm.centre, "untied": self.is_untied}
        self.beat(
            "lacks",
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
        names = [self.label(name) for name in unlike if unlike[name]]
        listed: Content = [(", " * bool(n), name) for n, name in enumerate(names)]
        lacks = LACKS | ({"settings": "blocks"} if names else {})
        entries = [
            Column(
                fig.Text(self.label(f"its_{name}"), bold=True, align="left"),
                fig.Text(self.label(f"our_{name}", listed=listed), size=Size.BODY, align="left"),
                gap=0,
            )
            for name in lacks
        ]

        def listing(count: int, ringed: str = "") -> fig.Shown:
            model = Column(RealModel(REAL, self.label, 2, ringed), fig.Text(self.label("real")))
            return Row(model, Column(entries), shares=(1.25, 1)), Later(entries[count:])

        self.show(listing(0), tempo=Tempo.STEADY)
        for count, (name, ringed) in enumerate(lacks.items(), 1):
            if name in LACKS:
                self.cue(name)
            self.show(listing(count, ringed), tempo=Tempo.QUICK)
        self.cue("inside").show(listing(len(lacks), "block"))
