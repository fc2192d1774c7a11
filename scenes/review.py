"""The block on one frame, as formulas and as code; two questions, the opening one, and sources."""

import keyword
import re
from dataclasses import replace
from functools import cached_property, partial
from unicodedata import normalize

from attnviz.illustrations.blocks import Blocks
from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.summary import (
    Blank,
    Lines,
    StreamArrow,
    SummaryLine,
    followed_stream,
    other_streams,
    symbol_on,
    zeros,
)
from attnviz.lesson import Block
from attnviz.stage import (
    Axis,
    BlockScene,
    Content,
    Size,
    Tempo,
    arithmetic,
    dim,
    rich,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.block import readable

# The three things that happen to the stream, each with its part of the diagram and its colour.
STEPS = {"attention": "attended", "mlp": "mlp", "next": "weight"}
DEEP = 24  # blocks, in the sketch of a large model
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
        weights = self.tables.mean_weights.across(self.block.follow)
        self.reading = self.sketch.reading(weights).then(
            list
        )  # as one, so it moves with the diagram
        self.diagram = replace(self.block_map(), names=self.label, without=())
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
        chart = self.diagram
        rests = [chart.part(partial(symbol_on, n, self.label(f"rest_{n}"))) for n in range(3)]
        lines = Lines(
            [
                SummaryLine(self.label(f"{step}_formula"), self.label(f"{step}_does"), role)
                for step, role in STEPS.items()
            ]
        )
        picture = Column(chart, lines), rests
        self.show().show(picture, tempo=Tempo.STEADY)  # no symbol of the last picture belongs here
        for n, step in enumerate(STEPS):
            others = fig.Dimmed(lines.each(*{0, 1, 2} - {n}))
            self.cue(step).show(picture, chart.ring(step), others, tempo=Tempo.QUICK)
        self.cue("whole").show(picture, tempo=Tempo.QUICK)

    @cached_property
    def code(self) -> dict[str, dict[str, str]]:
        """The block as this lesson sets it up: each step's lines, by the names of their notes."""
        it = self.block.passage
        pre, row = it.norm == "pre", f"x[{-1 if self.values['last'] else it.follow}]"
        read = "N" if pre else "x"
        q, k, v = (f"{read} @ w_{name}{self.plus_bias(name)}" for name in "qkv")
        scores = "rotate(q) @ rotate(k).mT" if it.positions == "rope" else "q @ k.mT"
        scores += f" * {it.sharpness:.15g}" * (it.sharpness != 1)
        scores += " / np.sqrt(d_k)" * it.scale + " + mask" * it.causal
        attention = {
            "project": f"q, k, v = split({q}, {k}, {v})",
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
        notes = [(step, note) for step, code in self.code.items() for note in code]
        lines = [
            SummaryLine(
                self.coloured(self.code[step][note]),
                self.label(f"note_{note}"),
                STEPS.get(step, "focus"),
            )
            for step, note in notes
        ]
        # Attention's lines are named one by one, and its norm goes with the line beside it.
        norm = "mix" if self.values["post"] else "attention"
        own = {"norm": norm, "project": "attention", "weigh": "weigh", "mix": "mix"}
        cues = [own[note] if step == "attention" else step for step, note in notes]
        parts = ["attention" if step == "words" else step for step, _ in notes]
        for part in STEPS:
            first, end = parts.index(part), parts.index(part) + parts.count(part)
            chunk = Lines(lines[first:end], is_code=True, first=first)
            chart = replace(self.diagram, lit=part)
            for cue in dict.fromkeys(cues[first:end]):
                to_come = chunk.each(*(n - first for n in range(first, end) if cue not in cues[n:]))
                self.cue(cue).show(Column(chart, chunk), Later(to_come), tempo=Tempo.QUICK)
        self.cue("whole").show(Lines(lines, is_code=True), tempo=Tempo.STEADY)

    def ask_about_attention(self) -> None:
        chart, side = self.sketch, fig.Space(share=1.7)
        self.beat("alone_quiz", **self.values).show(chart, self.reading, tempo=Tempo.STEADY)
        self.cue("out").also(without=[chart.branch("attention"), self.reading], tempo=Tempo.STEADY)
        self.cue("ask").show(chart, Later(chart.branch("attention")), side, tempo=Tempo.QUICK)
        self.quiz(side, ("every", "itself", "none"), "itself")

        self.beat("alone_answer", **self.values).reveal().also(chart.part(followed_stream))
        others = chart.part(lambda drawn: other_streams(drawn, self.block.follow))
        with self.cue("alone").step(Tempo.SLOW):
            dim(self.drawing_of(others))

    def ask_about_adding(self) -> None:
        chart, side = self.sketch, fig.Space(share=1.15)
        gain, setting = self.gain(0, 1), self.block.setting
        is_plain = not (self.values["post"] or setting["stacked"] or gain["random"] or gain["tie"])
        values = self.values | {"best": gain["best"]}
        values |= {"alone": gain["old_per_cent"], "attended": gain["new_per_cent"]}
        values |= {"numbered": is_plain and bool(gain["rises"]) and self.block.origin["trained"]}
        self.beat("zero_quiz", **values).show(chart, self.reading)
        self.cue("broken").also(chart.part(zeros), tempo=Tempo.STEADY)
        self.cue("ask").show(chart, self.reading, chart.part(zeros), side, tempo=Tempo.QUICK)
        self.quiz(side, ("zeros", "result", "both"), "both")

        self.beat("zero_answer", **values).reveal().also(chart.part(followed_stream))
        self.cue("passes").also(chart.ring("add"), tempo=Tempo.STEADY)

    def answer_the_opening(self) -> None:
        gain, last = self.gain(0, 2), self.guesses[2]
        known = self.block.origin["trained"] and bool(gain["rises"]) and not gain["tie"]
        self.beat(
            "opening",
            **self.values | gain | {"after": (arithmetic.per_cent(last.figure(0)), "%")},
            known=known,
        )
        sentence, swing = self.sentence, self.swing
        picture = Column(sentence, swing.plane, gap=0)
        self.clear_stage().show(picture, swing.at(0), Later(swing.whole), sentence.gap)
        self.also(swing.names[0], tempo=Tempo.QUICK)
        for n, cue in enumerate(("attention", "mlp")):
            self.cue(cue).vary(swing.at, n, n + 1, 0.8 * Tempo.SLOW)
            self.also(swing.names[n + 1], tempo=Tempo.QUICK / 2)
        self.cue("wins").write_the_answer()

    def write_the_answer(self) -> None:
        if not self.gain(0, 2)["tie"]:
            answer = self.sentence.filled(self.guesses[2].rows.name(0))
            self.also(answer, without=self.sentence.gap, tempo=Tempo.STEADY)

    @cached_property
    def sentence(self) -> Blank:
        follow = self.block.follow
        words = Axis.of_words([*self.block.tokens[: follow + 1], "?"], follow, [follow + 1], False)
        return Blank(readable(words, self.block))

    @cached_property
    def swing(self) -> StreamArrow:
        t, follow = self.tables, self.block.follow
        return StreamArrow(
            GuessPlane(self),
            [it.across(follow) for it in (t.x, t.middle, t.output)],
            [it.across(follow) for it in (t.attended, t.added)],
            [self.label(f"stage_{n}") for n in range(3)],
        )

    def cite_the_sources(self) -> None:
        swing = self.swing
        self.beat("sources")
        title = fig.Text(self.label("design_title"), size=Size.TITLE, bold=True)
        self.show(Column(title, fig.Text(self.label("design_authors"), size=Size.HUGE)))
        stack = Blocks(self.tables.words, self.label, DEEP, causal=self.block.passage.causal)
        self.cue("larger").show(stack, stack.pulse(0), tempo=Tempo.STEADY)
        self.vary(stack.pulse, 0, DEEP, Tempo.SLOW)
        picture = Column(self.sentence, swing.plane, gap=0), self.sentence.gap
        self.cue("swing").clear_stage()
        self.show(picture, swing.at(0), Later(swing.whole), tempo=Tempo.STEADY)
        self.cue("edits").vary(swing.at, 0, 2, 1.3 * Tempo.SLOW).write_the_answer()
