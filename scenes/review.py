"""The block on one frame, as formulas and as code; two questions, the opening one, and sources."""

import keyword
import re
from dataclasses import replace
from functools import cached_property, partial
from unicodedata import normalize

from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.summary import (
    Blank,
    Line,
    Lines,
    followed_stream,
    other_streams,
    symbol_on,
    zeros,
)
from attnviz.lesson import Block
from attnviz.notation.rich import plain
from attnviz.stage import (
    Axis,
    BlockScene,
    Content,
    Gap,
    MlpTables,
    Tempo,
    arithmetic,
    dim,
    rich,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.block import readable

# The three things that happen to the stream, each with its part of the map and its colour.
STEPS = {"attention": "attended", "mlp": "mlp", "next": "weight"}
SOURCES = ("stream", "norm", "memory", "gpt2", "rope")  # besides that of the design
SYMBOLS = {  # in the code, by their keys in a lesson's [notation], with their colours
    **{"x": "focus", "weights": "weight", "w_o": "attended"},
    **{"q": "query", "k": "key", "v": "value", "w_q": "query", "w_k": "key", "w_v": "value"},
    **dict.fromkeys(("w_up", "b_up", "w_down", "b_down"), "mlp"),
    **dict.fromkeys(("embeddings", "mask", "d_k"), "ink"),
}


class Review(BlockScene):
    def construct(self) -> None:
        self.word = token(self.block.tokens[self.block.follow], "focus")
        self.sketch = self.block_map(every_word=True, without=("rest", "norm", "projection"))
        self.reading = self.sketch.reading(self.tables.mean_weights.across(self.block.follow))
        self.write_the_formulas()
        self.write_the_code()
        self.ask_about_attention()
        self.ask_about_adding()
        self.answer_the_opening()
        self.cite_the_sources()

    @cached_property
    def block(self) -> Block:
        """The sentence is shown up to the followed word, so the guess may depend on no more."""
        block: Block = self.section("block")
        return block.predicting()

    @cached_property
    def values(self) -> dict[str, Content]:
        passage = self.block.passage
        return {
            "post": passage.norm == "post",
            "placed": self.block.positions is not None,
            "last": passage.follow == len(passage.tokens) - 1,
            "masked": passage.causal,
            "single": len(passage.tokens) == 1,
            "untied": self.block.model.unembeddings is not None,
        }

    def write_the_formulas(self) -> None:
        self.beat("formula", **self.values)
        chart = replace(self.block_map(), names=self.label, without=("projection",))
        rests = [chart.part(partial(symbol_on, n, self.label(f"rest_{n}"))) for n in range(3)]
        lines = Lines(
            [
                Line(self.label(f"{step}_formula"), self.label(f"{step}_does"), role)
                for step, role in STEPS.items()
            ]
        )
        self.show(Column(chart, lines), rests[0], Later(lines.each(0, 1, 2)))
        ring = None
        for n, (step, rest) in enumerate(zip(STEPS, [*rests[1:], None], strict=True)):
            last, ring = ring, chart.ring(step)
            self.cue(step).also(ring, InTurn([lines.each(n), rest]), without=last)
        self.also(without=ring, tempo=Tempo.QUICK)

    @cached_property
    def code(self) -> dict[str, dict[str, str]]:
        """The block as this lesson sets it up: each step's lines, by the names of their notes."""
        it = self.block.passage
        pre, row = it.norm == "pre", f"x[{-1 if self.values['last'] else it.follow}]"
        read = "N" if pre else "x"
        q, k, v = (f"{read} @ w_{name}{self.plus_bias(name)}" for name in "qkv")
        if it.positions == "rope":
            q, k = f"rotate({q})", f"rotate({k})"
        scores = "q @ k.mT" + f" * {it.sharpness:.15g}" * (it.sharpness != 1)
        scores += " / np.sqrt(d_k)" * it.scale + " + mask" * it.causal
        attention = {
            "project": f"q, k, v = {q}, {k}, {v}",
            "weigh": f"weights = softmax({scores})",
            "mix": "x = x + np.hstack(weights @ v) @ w_o" + self.plus_bias("o"),
        }
        mlp = {
            "up": f"H = {it.activation}({read} @ w_up{self.plus_bias('up')})",
            "down": "x = x + H @ w_down" + self.plus_bias("down"),
        }
        norm, final = {"norm": f"{read} = norm(x)"}, f"norm({row})" if pre else row
        places = " + positions" * (self.block.positions is not None)
        output = "embeddings" if self.block.model.unembeddings is None else "U"
        return {
            "words": {"embed": f"x = embeddings[words]{places}"},
            "attention": norm | attention if pre else attention | norm,
            "mlp": norm | mlp if pre else mlp | norm,
            "next": {
                "match": f"logits = {final} @ {output}.T",
                "share": "chances = softmax(logits)",
            },
        }

    def plus_bias(self, matrix: str) -> str:
        """The code that adds a matrix's bias, if the model has one."""
        file, layer = self.block.file, self.block.passage.layer
        has_one = f"{layer}.b_{matrix}" in file.tables if file else matrix in ("up", "down")
        return f" + b_{matrix}" * has_one

    @cached_property
    def variables(self) -> dict[str, str]:
        """The lesson's own symbols, unless Python could not read them or tell them apart."""
        names = {key: "_".join(it.text for it in self.label(f"name_{key}")) for key in SYMBOLS}
        code = " ".join(line for step in self.code.values() for line in step.values())
        taken = {*re.findall(r"\w+", code), *keyword.kwlist} - SYMBOLS.keys()
        usable = {normalize("NFKC", it) for it in names.values() if it.isidentifier()} - taken
        return names if len(usable) == len(names) else {}

    def coloured(self, line: str) -> Content:
        return [
            rich(self.variables.get(part, part), role=SYMBOLS.get(part), code=True)
            for part in re.split(r"(\w+)", line)
        ]

    def write_the_code(self) -> None:
        self.beat("code", **self.values)
        steps = [step for step, code in self.code.items() for _ in code]
        listing = Lines(
            [
                Line(self.coloured(line), self.label(f"note_{note}"), STEPS.get(step, "focus"))
                for step, code in self.code.items()
                for note, line in code.items()
            ],
            is_code=True,
        )
        self.show(listing)
        for step in STEPS:
            others = listing.each(*(n for n, it in enumerate(steps) if it != step))
            self.cue(step).show(listing, fig.Dimmed(others), tempo=Tempo.QUICK)
        self.show(listing, tempo=Tempo.QUICK)

    def ask_about_attention(self) -> None:
        chart, side = self.sketch, fig.Space(share=1.7)
        self.beat("alone_quiz", **self.values).show(chart, self.reading, side)
        self.cue("out").also(without=[chart.branch("attention"), self.reading])
        self.cue("ask").quiz(side, ("every", "itself", "none"), "itself")

        self.beat("alone_answer", **self.values).reveal().also(chart.part(followed_stream))
        others = chart.part(lambda drawn: other_streams(drawn, self.block.follow))
        with self.cue("alone").step(Tempo.SLOW):
            dim(self.drawing_of(others))

    def ask_about_adding(self) -> None:
        chart, side = self.sketch, fig.Space(share=1.1)
        self.beat("zero_quiz", **self.values).show(chart, self.reading, side)
        self.cue("broken").also(chart.part(zeros))
        self.cue("ask").quiz(side, ("zeros", "result", "both"), "both")

        self.beat("zero_answer", **self.values).reveal().also(chart.part(followed_stream))
        mlp = MlpTables(self.block, self.tables)
        broken = fig.Chance(self.guess_with(mlp.guess(mlp.added * 0)), size=460)
        parts = self.reading, chart.part(zeros), chart.part(followed_stream)
        self.cue("passes").show(Row(chart, broken), parts, tempo=Tempo.STEADY)

    def answer_the_opening(self) -> None:
        follow, gain, last = self.block.follow, self.gain(0, 2), self.guesses[2]
        known = self.block.origin["trained"] and bool(gain["rises"]) and not gain["tie"]
        self.beat(
            "opening",
            **self.values | gain | {"after": (arithmetic.per_cent(last.figure(0)), "%")},
            known=known,
            sentences=len(self.block.passage.corpus),
        )
        words = Axis.of_words([*self.block.tokens[: follow + 1], "?"], follow, [follow + 1], False)
        sentence = Blank(readable(words, self.block))
        dials = [fig.Chance(it, size=240, copy=n) for n, it in enumerate(self.guesses)]
        names = [fig.Text(self.label(f"stage_{n}"), size=40) for n in range(len(dials))]
        t, chart, recipe = self.tables, GuessPlane(self), fig.Text(self.label("recipe"), lines=2)
        stops = [it.across(follow) for it in (t.x, t.middle, t.output)]
        edits = [
            chart.edit(start, change.across(follow))
            for start, change in zip(stops, (t.attended, t.added), strict=False)
        ]
        climb = Column(Row(map(Column, dials, names), gap=Gap.NORMAL), recipe)
        unseen = Later(dials[1:], names[1:], edits, recipe)
        self.show(
            Column(sentence, Row(chart.plane, climb, shares=(1.1, 1), gap=Gap.NORMAL), gap=0),
            chart.words,
            chart.ghost(stops[0]),
            chart.stream(stops[0]),
            unseen,
            sentence.gap,
        )
        for n, cue in enumerate(("attention", "mlp")):
            arrows = [chart.stream(it) for it in stops[n : n + 2]]
            self.cue(cue).also(edits[n], arrows[1], dials[n + 1], names[n + 1], without=arrows[0])
        if not gain["tie"]:
            best = sentence.filled(
                last.rows.name(0), ("chance", plain(last.rows.name(0)), 2, "word")
            )
            self.cue("wins").also(best, without=sentence.gap)
        self.cue("recipe").also(recipe)

    def cite_the_sources(self) -> None:
        self.beat("sources")
        title = fig.Text(self.label("design_title"), size=88, bold=True)
        authors = fig.Text([self.label("design"), ":  ", self.label("design_authors")])
        others = [
            [
                fig.Text(self.label(name + end), size=32, role=role, align="left")
                for end, role in (("", "ink"), ("_title", "ink"), ("_authors", "muted"))
            ]
            for name in SOURCES
        ]
        first = Column(title, authors, gap=Gap.TIGHT)
        self.show(Column(first, Rows(*others), gap=1.5 * Gap.WIDE), Later(others))
        self.cue("others").also(InTurn(others))
