"""The block on one frame, as formulas and as code; two questions, the opening one, and sources."""

import keyword
import re
from functools import cached_property
from unicodedata import normalize

from attnviz.lesson import Block
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    BlockMap,
    BlockScene,
    Box,
    Chart,
    Content,
    Drawable,
    Formula,
    Gap,
    InTurn,
    Size,
    Stroke,
    Tempo,
    Text,
    TokenRow,
    VectorCard,
    dim,
    rich,
    shapes,
    token,
    write,
)

# The three things that happen to the stream, each with its part of the map and its colour.
STEPS = {"attention": "attended", "mlp": "mlp", "next": "weight"}
SOURCES = ("design", "stream", "norm", "memory", "gpt2", "rope")
FIGURE, SIDE = STAGE.columns(1.75, 1, gap=Gap.NORMAL)
SYMBOLS = {  # in the code, by their keys in a lesson's [notation], with their colours
    **{"x": "focus", "weights": "weight", "w_o": "attended"},
    **{"q": "query", "k": "key", "v": "value", "w_q": "query", "w_k": "key", "w_v": "value"},
    **dict.fromkeys(("w_up", "b_up", "w_down", "b_down"), "mlp"),
    **dict.fromkeys(("embeddings", "mask", "d_k"), "ink"),
}


class Review(BlockScene):
    def construct(self) -> None:
        self.word = token(self.block.tokens[self.block.follow], "focus")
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
            "placed": passage.positions == "sinusoidal",
            "last": passage.follow == len(passage.tokens) - 1,
            "masked": passage.causal,
            "single": len(passage.tokens) == 1,
        }

    def followed_stream(self, box: Box, lit: str = "") -> tuple[BlockMap, list[VectorCard]]:
        """With its vector at each rest."""
        t, follow = self.tables, self.block.follow
        chart = BlockMap(box, self.label, t.words.take([follow]), self.block.model.norm, lit)
        rests = [
            it.take(follow) for it in (t.x, t.middle.made_from(t.x), t.output.made_from(t.middle))
        ]
        reach = max(float(abs(it.values).max()) for it in rests)
        return chart, [chart.vector(it, 0, n, reach) for n, it in enumerate(rests)]

    def write_the_formulas(self) -> None:
        top, *lines = STAGE.rows(1.7, 1, 1, 1, gap=Gap.NORMAL)
        chart, cards = self.followed_stream(top)
        self.beat("formula", **self.values)
        vectors: list[Drawable] = []
        for n, card in enumerate(cards):
            name = Box.at(card.box.x, card.box.top + 34 * PX, card.box.width, 52 * PX)
            vectors.append([card, Formula(name, self.label(f"rest_{n}"))])
        self.show(chart, vectors[0], tempo=Tempo.SLOW, rail=False)
        ring = None
        for (step, role), line, vector in zip(
            STEPS.items(), lines, [*vectors[1:], None], strict=True
        ):
            note, room = line.inset(Gap.NORMAL, 0).columns(1, 2.2)
            words = write(
                note, self.label(f"{step}_does"), size=Size.LARGE - 4, role=role, align="left"
            )
            formula = Formula(room, self.label(f"{step}_formula"))
            formula.shift((room.left - Box.around(formula).left, 0, 0))
            last, ring = ring, self.followed_stream(top, step)[0].rings
            arriving = InTurn([[shapes.panel(line), words], formula, vector])
            self.cue(step).also(ring, arriving, without=last, tempo=Tempo.SLOW)
        self.also(without=ring, tempo=Tempo.QUICK)

    @cached_property
    def code(self) -> dict[str, dict[str, str]]:
        """The block as this lesson sets it up: each step's lines, by the names of their notes."""
        it = self.block.passage
        pre, row = it.norm == "pre", f"x[{-1 if self.values['last'] else it.follow}]"
        read = "N" if pre else "x"
        q, k, v = (f"{read} @ w_{name}" for name in "qkv")
        if it.positions == "rope":
            q, k = f"rotate({q})", f"rotate({k})"
        scores = "q @ k.mT" + f" * {it.sharpness:.15g}" * (it.sharpness != 1)
        scores += " / np.sqrt(d_k)" * it.scale + " + mask" * it.causal
        attention = {
            "project": f"q, k, v = {q}, {k}, {v}",
            "weigh": f"weights = softmax({scores})",
            "mix": "x = x + np.hstack(weights @ v) @ w_o",
        }
        mlp = {
            "up": f"H = {it.activation}({read} @ w_up + b_up)",
            "down": "x = x + H @ w_down + b_down",
        }
        norm, final = {"norm": f"{read} = norm(x)"}, f"norm({row})" if pre else row
        places = " + positions" * (it.positions == "sinusoidal")
        return {
            "words": {"embed": f"x = embeddings[words]{places}"},
            "attention": norm | attention if pre else attention | norm,
            "mlp": norm | mlp if pre else mlp | norm,
            "next": {
                "match": f"logits = {final} @ embeddings.T",
                "share": "chances = softmax(logits)",
            },
        }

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
        listing, notes = self.STAGE.inset(Gap.NORMAL, 0).columns(2.4, 1, gap=Gap.NORMAL)
        lines = [line for step in self.code.values() for line in step.values()]
        size = min(write(listing, self.coloured(line), size=Size.BODY + 4).size for line in lines)
        panels = self.STAGE.rows(*map(len, self.code.values()), gap=Gap.TIGHT)
        shown: list[Drawable] = []
        for (step, code), panel in zip(self.code.items(), panels, strict=True):
            shown += [shapes.panel(panel), group := InTurn()]
            for (note, line), row in zip(
                code.items(), panel.rows(*[1] * len(code), gap=0), strict=True
            ):
                text = Text(self.coloured(line), size=size, align="left").put(listing.left, row.y)
                place = notes._replace(top=row.top, bottom=row.bottom)
                role = STEPS.get(step, "focus")
                group.append(
                    [text, write(place, self.label(f"note_{note}"), role=role, align="left")]
                )
            if step in STEPS:
                self.cue(step).part = step
            self.show(shown, tempo=Tempo.SLOW)
        self.part = ""
        self.show(shown, tempo=Tempo.QUICK)

    def sketch(self) -> BlockMap:
        return BlockMap(FIGURE, self.label, self.tables.words, "none")

    def reading(self, chart: BlockMap) -> Drawable:
        return list(chart.reading(self.tables.mean_weights.across(self.block.follow)).values())

    def through(self, chart: BlockMap) -> Drawable:
        """The followed stream, from end to end."""
        start, end = chart.place("word"), chart.place("add 2")
        return shapes.curve([(start.right, start.y), (end.right, start.y)], "focus", Stroke.HEAVY)

    def ask_about_attention(self) -> None:
        chart = self.sketch()
        reading = self.reading(chart)
        self.beat("alone_quiz", **self.values).show(chart, reading, tempo=Tempo.SLOW, rail=False)
        self.also(without=[chart.parts["attention"], reading], tempo=Tempo.SLOW)
        self.quiz(SIDE, ("every", "itself", "none"), "itself")

        self.beat("alone_answer", **self.values)
        follow = self.block.follow
        branch = shapes.curve(chart.way("mlp", follow, follow), "mlp", Stroke.BOLD)
        self.reveal().also(self.through(chart), branch, tempo=Tempo.SLOW)
        layers = zip(chart.shown, chart.streams, *chart.parts["mlp"], strict=True)
        self.also(dim([lane for i, *lane in layers if i != follow]))

    def ask_about_adding(self) -> None:
        chart = self.sketch()
        self.beat("zero_quiz", **self.values)
        self.show(chart, self.reading(chart), tempo=Tempo.SLOW, rail=False)
        x = chart.place("add 2").right + 12 * PX
        zeros = [
            Text("0", size=Size.LARGE, role="mlp").put(x, chart.place("mlp", i).y)
            for i in chart.shown
        ]
        self.also(InTurn(zeros), tempo=Tempo.SLOW)
        self.quiz(SIDE, ("zeros", "result", "both"), "both")

        self.beat("zero_answer", **self.values).reveal()
        self.also(dim(chart.parts["mlp"]), tempo=Tempo.SLOW)
        self.cue("passes").also(self.through(chart), tempo=Tempo.SLOW)

    def answer_the_opening(self) -> None:
        top, body = STAGE.rows(1, 4.2, gap=Gap.NORMAL)
        follow, gain = self.block.follow, self.gain(0, 2)
        self.beat("opening", **self.values, **gain)
        columns = [it.named(self.label(f"stage_{n}")) for n, it in enumerate(self.guesses)]
        chart = Chart.of(body, *columns)
        words = Axis.of_words([*self.block.tokens[: follow + 1], "?"], follow, [follow + 1], False)
        row = TokenRow(top, words, narrowest=170, largest=Size.HUGE)
        self.show(row, chart.parts.values(), chart.bars[0], tempo=Tempo.SLOW, rail=False)
        self.cue("attention").also(chart.bars[1], tempo=Tempo.SLOW)
        self.cue("mlp").also(chart.bars[2], tempo=Tempo.SLOW)
        if not gain["tie"]:
            blank = row.boxes[follow + 1]
            best = write(
                blank.inset(8 * PX, 0),
                self.guesses[2].rows.name(0),
                size=row.words[follow].size,
                role="weight",
                bold=True,
            )
            with self.cue("wins").step(Tempo.SLOW) as step:
                step.hide(row.words[follow + 1])
                step.fly(chart.labels[0], best)
                step.show(shapes.outline(blank, "weight"))

    def cite_the_sources(self) -> None:
        top, body = STAGE.rows(1, 2.5, gap=Gap.NORMAL)
        self.beat("sources").show(self.followed_stream(top), tempo=Tempo.SLOW, rail=False)
        shelves = InTurn()
        for name, line in zip(SOURCES, body.rows(*[1] * len(SOURCES), gap=8 * PX), strict=True):
            topic, title, authors = line.inset(Gap.NORMAL, 0).columns(1, 3.5, 1.15, gap=Gap.NORMAL)
            texts = [
                write(topic, self.label(name), bold=True, align="left"),
                write(title, self.label(f"{name}_title"), size=Size.NOTE + 2, align="left"),
                write(authors, self.label(f"{name}_authors"), size=Size.NOTE, role="muted"),
            ]
            shelves.append([shapes.panel(line), texts])
        self.also(shelves, tempo=Tempo.LONG)
