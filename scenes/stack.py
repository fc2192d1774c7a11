"""The block repeated, and its parameters counted: ours, then GPT-2's. Every area is a count."""

from functools import partial

from attnviz.core import GPT2
from attnviz.illustrations.blocks import Blocks, Hop
from attnviz.illustrations.parameters import BLOCK, MODEL, OURS, Parameters
from attnviz.stage import MAIN, Axis, BlockScene, Content, Gap, Size, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.block import BlockTables
from attnviz.tables.stack import CountTables, millions

REAL = CountTables(GPT2)
SPECK = 1000  # a model that is this many times smaller than a real block is a speck beside it
# What GPT-2 has and our model lacks, each with the part of the picture that is ringed for it.
LACKS = {"positions": "positions", "gains": "blocks", "pieces": "embeddings", "text": ""}
FOOT = fig.Space(width=0, height=0.9)  # under the picture, which keeps one scale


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

    def view(self, zoom: float, shown: int, count: Content = "", shares: bool = False) -> Column:
        total = fig.Text(count, size=60, bold=True) if count else None
        picture = self.parameters(zoom, shown, shares=shares)
        return Column(picture, Row(FOOT, total, gap=0), gap=Gap.TIGHT)

    def count_ours(self) -> None:
        total, is_ruled = self.ours.count.total, self.parameters(OURS, OURS).is_ruled(MAIN)
        self.beat("ours", ruled=is_ruled, total=arithmetic.count(total), untied=self.is_untied)
        self.show(self.view(OURS, OURS)).cue("count")
        in_all = self.label("whole_sum" if self.block.file else "in_all", **self.ours.terms)
        self.cue("total").show(self.view(OURS, OURS, in_all), tempo=Tempo.QUICK)

    def count_a_real_block(self) -> None:
        sizes = self.ours.sizes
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
        self.show(self.view(OURS, BLOCK), tempo=Tempo.STEADY)
        self.cue("zoom").vary(lambda zoom: self.view(zoom, BLOCK), OURS, BLOCK, 1.5 * Tempo.LONG)
        self.cue("count").show(self.view(BLOCK, BLOCK, self.label("in_all")), tempo=Tempo.QUICK)

    def count_a_real_model(self) -> None:
        total = arithmetic.count(REAL.count.total)
        self.beat("whole", layers=GPT2.blocks, total=total, about=millions(REAL.count.total))
        self.show(self.view(BLOCK, MODEL), tempo=Tempo.QUICK)
        self.vary(lambda zoom: self.view(zoom, MODEL), BLOCK, MODEL).cue("embeddings")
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
        names = [self.label(name) for name in unlike if unlike[name]]
        listed: Content = [(", " * bool(n), name) for n, name in enumerate(names)]
        lacks = {name: part for name, part in LACKS.items() if name != "gains" or self.block.file}
        lacks |= {"settings": "blocks"} if names else {}
        notes = [
            (
                fig.Text(self.label(f"its_{name}"), size=40, bold=True, lines=2),
                fig.Text(self.label(f"our_{name}", listed=listed), size=Size.BODY, lines=2),
            )
            for name in lacks
        ]
        lines = [
            [Column(it, fig.Space(height=0), gap=0) for it in line]
            for line in zip(*notes[::-1], strict=True)
        ]

        def noted(count: int, ringed: str) -> fig.Shown:
            model = self.parameters(MODEL, MODEL, ringed=ringed)
            foot = Column((Row(it, shares=[1] * len(it)) for it in lines), gap=0)
            return Column(model, Row(FOOT, foot, gap=0), gap=Gap.TIGHT), Later(notes[count:])

        self.show(noted(0, ""), tempo=Tempo.QUICK)
        for count, (name, ringed) in enumerate(lacks.items(), 1):
            if name in LACKS:
                self.cue(name)
            self.show(noted(count, ringed), tempo=Tempo.QUICK)
        self.cue("inside").show(noted(len(lacks), "block"), tempo=Tempo.STEADY)
