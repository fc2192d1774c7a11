"""The opening question, why one vector cannot answer it, and the map of the block that can."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from attnviz.core import Array
from attnviz.lesson import Block as BlockRun
from attnviz.stage import (
    PX,
    STAGE,
    Axis,
    BlockMap,
    BlockScene,
    Box,
    Content,
    Drawable,
    Gap,
    InTurn,
    Size,
    Stroke,
    Swatch,
    Table,
    Tempo,
    TokenRow,
    VectorCard,
    dim,
    facts,
    keyed,
    rich,
    shapes,
    token,
    write,
)

CHIP = 264  # pixels, so that a word's vector fits under it
LIKELY = 0.2  # a word that the model gives this much is no surprise in the sentence
PARCEL = 26  # the radius of one that has all the weight


class Block(BlockScene):
    def construct(self) -> None:
        self.word = token(self.block.tokens[self.block.follow], "focus")
        self.ask()
        self.show_the_vectors()
        self.change_an_earlier_word()
        self.draw_the_streams()
        self.add_attention()
        self.add_the_mlp()
        self.name_the_block()
        self.say_where_the_numbers_come_from()

    @cached_property
    def block(self) -> BlockRun:
        """The sentence is shown up to the followed word, so the guess may depend on no more."""
        block: BlockRun = self.section("block")
        return block.predicting()

    @cached_property
    def reach(self) -> float:
        runs = [self.block, *(rival for _, rival in self.rivals)]
        return float(max(np.abs([run.x, run.middle, run.output]).max() for run in runs))

    @cached_property
    def rivals(self) -> list[tuple[int, BlockRun]]:
        """The sentence with one earlier word changed so that another word comes next, if any does.

        The new word is the model's own second thought for that place, so that it reads naturally.
        """
        block, it, found = self.block, self.block.passage, []
        for i in range(1, block.follow):
            chances = block.probabilities[i - 1].copy()
            chances[block.vocabulary.index(it.entries[i])] = -1
            word = block.vocabulary[int(chances.argmax())]
            tokens, entries = ([*old[:i], word, *old[i + 1 :]] for old in (it.tokens, it.entries))
            rival = block.but(tokens=tokens, entries=entries)
            ours, theirs = answer_of(block), answer_of(rival)
            if ours and theirs and ours != theirs:
                found.append((chances.max() < LIKELY, i, rival))
        return [each[1:] for each in sorted(found, key=lambda each: each[:2])[:1]]

    def sentence(self, box: Box, ending: str = "?") -> TokenRow:
        """Up to the followed word, and then a place for the next."""
        follow, keep = self.block.follow, [i for i, _ in self.rivals]
        words = [*self.block.tokens[: follow + 1], ending]
        axis = Axis.of_words(words, follow, [follow + 1, *keep], numbered=False)
        return TokenRow(box, axis, narrowest=CHIP, largest=Size.HUGE)

    def cards(self, row: TokenRow, box: Box, x: Table) -> dict[int, VectorCard]:
        """Each word's vector, in line with the word."""
        return {
            i: VectorCard(
                Box.at(row.boxes[i].x, box.y, CHIP * PX, box.height),
                x.across(i).but(role="focus" if i == self.block.follow else "ink"),
                float(np.abs(x.values).max(initial=np.abs(self.block.x).max())),
            )
            for i in row.shown[:-1]
        }

    def ask(self) -> None:
        above, below = STAGE.inset(0, Gap.NORMAL).rows(3, 2)
        row = self.sentence(below)
        title = write(above, self.lesson_title, size=Size.TITLE, bold=True, lines=2)
        self.beat("question").show(keyed(title, "title"), rail=False)
        self.also(InTurn([row.chips[i], row.words[i]] for i in row.shown), tempo=Tempo.LONG)
        self.also(row, shapes.outline(row.boxes[row.shown[-1]], "ink"))

    def show_the_vectors(self) -> None:
        top, line, body = STAGE.rows(1.1, 1.3, 3, gap=Gap.NORMAL)
        row = self.sentence(line)
        title = keyed(write(top, self.lesson_title, size=Size.HUGE, bold=True), "title")
        cards, blank = self.cards(row, body, self.tables.x), row.boxes[row.shown[-1]]
        self.beat("vectors", width=self.tables.d_model.length, **self.values)
        self.show(title, row, rail=False).also(InTurn(cards.values()), tempo=Tempo.LONG)
        corner = np.array([blank.x, body.y, 0])
        last = cards[self.block.follow].box
        side = np.clip(blank.x, last.left - Gap.TIGHT, last.right + Gap.TIGHT)
        way = shapes.curve(np.array([(side, body.y, 0), corner]), "focus", Stroke.NORMAL)
        tip = shapes.arrow(corner, np.array([blank.x, blank.bottom - Gap.TIGHT, 0]), "focus")
        self.cue("last").also(InTurn([way, tip, shapes.outline(blank, "ink")]), tempo=Tempo.SLOW)

    @cached_property
    def values(self) -> dict[str, Content]:
        passage = self.block.passage
        return {
            "first": self.block.follow == 0,
            "single": len(passage.tokens) == 1,
            "placed": passage.positions == "sinusoidal",
            "masked": passage.causal,
            "short": self.tables.d_model.length <= VectorCard.MOST_BARS,
        }

    def change_an_earlier_word(self) -> None:
        block, follow = self.block, self.block.follow
        if not self.rivals:
            line, body = STAGE.inset(0, Gap.WIDE).rows(1.3, 3, gap=Gap.NORMAL)
            row = self.sentence(line)
            cards = self.cards(row, body, self.tables.x)
            self.beat("alone", swapped=False, **self.values).show(row, cards.values(), rail=False)
            earlier: Drawable = [[row.words[i], cards[i]] for i in row.shown[:-2]]
            self.cue("same").also(dim(earlier), tempo=Tempo.SLOW)
            return
        ((changed, rival),) = self.rivals
        top, upper, lower, foot = STAGE.rows(1, 1.9, 1.9, 1, gap=Gap.TIGHT)
        row, (one, other) = self.sentence(top), map(answer_of, (block, rival))
        ours = self.cards(row, upper, self.tables.x)
        theirs = self.cards(row, lower, self.tables.x.but(values=rival.x).made_from(self.tables.x))
        places = {i: Box.at(box.x, foot.y, box.width, box.height) for i, box in row.boxes.items()}
        roles = {follow: "focus"}
        copy = [chip(places[i], rival.tokens[i], roles.get(i, "ink")) for i in row.shown[:-1]]
        old, new = (token(run.tokens[changed], bold=True) for run in (block, rival))
        endings = {"one": token(one, bold=True), "other": token(other, bold=True)}
        self.beat("alone", swapped=True, old=old, new=new, **endings, **self.values)
        self.show(row, ours.values(), rail=False)
        self.also(copy, theirs.values(), tempo=Tempo.SLOW)
        self.also([shapes.outline(box[changed], "ink") for box in (row.boxes, places)])
        blank = row.shown[-1]
        answers = [chip(row.boxes[blank], one, "weight"), chip(places[blank], other, "weight")]
        self.cue("next").also(InTurn(answers), without=row.words[blank], tempo=Tempo.SLOW)
        pair = Box.around(ours[follow], theirs[follow]).inset(-Gap.TIGHT / 2)
        note = Box.at(row.boxes[blank].x, pair.y, CHIP * PX, pair.height)
        same = write(note, self.label("same"), size=Size.LARGE, role="focus", lines=3)
        earlier = [cards[i] for cards in (ours, theirs) for i in row.shown[:-2]]
        self.cue("same").also(dim(earlier), shapes.outline(pair), same, tempo=Tempo.SLOW)

    @cached_property
    def map(self) -> BlockMap:
        keep = [*self.tables.words.keep, *(i for i, _ in self.rivals)]
        return BlockMap(
            STAGE, self.label, replace(self.tables.words, keep=keep), self.block.model.norm
        )

    def vectors(self, rest: int) -> list[VectorCard]:
        t = self.tables
        table = (t.x, t.middle.made_from(t.x), t.output.made_from(t.middle))[rest]
        return [self.map.vector(table, i, rest, self.reach) for i in self.map.shown]

    @cached_property
    def edited(self) -> Drawable:
        """The vectors at the far end, come straight from the start."""
        output = self.tables.output.made_from(self.tables.x)
        return [self.map.vector(output, i, 2, self.reach) for i in self.map.shown]

    def draw_the_streams(self) -> None:
        chart = self.map
        self.beat("streams", **self.values)
        self.show(chart.words, self.vectors(0), tempo=Tempo.SLOW, rail=False)
        self.also(chart.streams).cue("edited").also(self.edited, tempo=Tempo.SLOW)
        self.cue("end").also(InTurn(chart.ending))

    @cached_property
    def legend(self) -> Drawable:
        left = self.map.place("attention").right + Gap.NORMAL
        box = STAGE._replace(left=left, bottom=STAGE.top - 56 * PX)
        return write(box, self.label("legend"), size=Size.NOTE + 2, role="muted", align="left")

    def add_attention(self) -> None:
        chart, follow = self.map, self.block.follow
        weights = self.tables.mean_weights.across(follow)
        arcs = chart.reading(weights)
        ways = [chart.way("attention", i, follow) for i in arcs]
        self.beat("attention", **self.values)
        self.also(chart.parts["attention"], without=self.edited, tempo=Tempo.SLOW)
        self.cue("reads").also(InTurn([*arcs.values(), self.legend]), tempo=Tempo.SLOW)
        self.deliver(ways, PARCEL * np.sqrt(weights.values[list(arcs), 0]), "attended", 1)

    def add_the_mlp(self) -> None:
        chart = self.map
        ways = [chart.way("mlp", i, i) for i in chart.shown]
        self.beat("mlp").also(chart.parts["mlp"], without=self.legend, tempo=Tempo.SLOW)
        self.cue("alone")
        self.deliver(ways, np.full(len(ways), PARCEL / 2), "mlp", 2)

    def deliver(self, ways: list[Array], radii: Array, role: str, rest: int) -> None:
        """Parcels ride to the plus signs, and each vector moves on, changed."""
        draw = partial(parcels, ways, radii, role)
        self.also(start := draw(0), tempo=Tempo.QUICK)
        arrived = self.sweep(start, draw, (0, 1), Tempo.SLOW)
        self.also(self.vectors(rest), without=arrived, tempo=Tempo.SLOW)

    def name_the_block(self) -> None:
        chart = self.map
        fittings = dict(chart.fittings)
        self.beat("fittings").also(InTurn(fittings.pop("projection")), tempo=Tempo.SLOW)
        self.cue("norms").also(InTurn(fittings.values()), tempo=Tempo.SLOW)
        whole = STAGE._replace(left=chart.place("fork 1").left, right=chart.place("rest 2").left)
        ring = shapes.outline(
            whole._replace(right=whole.right - 6 * PX).inset(0, -14 * PX), "ink", Stroke.THIN
        )
        corner = Box.at(chart.place("mlp").x, STAGE.top - 26 * PX, 3, 0.5)
        name = write(corner, self.label("name"), size=Size.LARGE, bold=True)
        self.cue("block").also(ring, name, tempo=Tempo.SLOW)

    def say_where_the_numbers_come_from(self) -> None:
        t, corpus = self.tables, self.block.passage.corpus
        tables = [t.embeddings]
        for each in zip(*((head.w_q, head.w_k, head.w_v) for head in t.heads), strict=True):
            values = np.hstack([it.values for it in each])  # every head's, side by side
            tables.append(Table.of(values, t.d_model, each[0].name, role=each[0].role))
        tables += [t.w_o, t.w_up, t.w_down]
        above, below = self.STAGE.rows(1, 1, gap=Gap.NORMAL) if corpus else (STAGE, self.STAGE)
        boxes = below.inset(Gap.TIGHT, 0).columns(1.6, 1, 1, 1, 1, 1.7, 1, gap=Gap.NORMAL)
        swatches = [
            Swatch(box, table.but(show_shape=False), Size.BODY)
            for box, table in zip(boxes, tables, strict=True)
        ]
        self.beat("numbers", count=len(corpus), width=t.d_model.length, **self.block.origin)
        self.show(tempo=Tempo.SLOW).also(InTurn(swatches), tempo=Tempo.SLOW)
        if corpus:
            rows = zip(above.rows(*[1] * len(corpus), gap=0), corpus, strict=True)
            lines = (write(box, self.marked(words), size=Size.LARGE + 8) for box, words in rows)
            self.cue("trained").also(InTurn(lines), tempo=Tempo.LONG)

    def marked(self, words: list[str]) -> Content:
        """A training sentence, with the words that set it apart from the others in bold."""
        corpus = self.block.passage.corpus
        shared = [word for word in words if all(word in other for other in corpus)]
        return [
            rich(
                " " * bool(i),
                token(word, "muted" if word in shared else "ink", bold=word not in shared),
            )
            for i, word in enumerate(words)
        ]


def answer_of(block: BlockRun) -> str:
    """The likeliest word after the followed one, unless several tie."""
    best, *ties = facts.leaders(block.probabilities[block.follow])
    return "" if ties else block.vocabulary[best]


def chip(box: Box, word: str, role: str) -> Drawable:
    text = write(box.inset(8 * PX, 0), token(word), size=box.height / PX / 1.8, role=role)
    return [shapes.tile(box, "panel"), text]


def parcels(ways: list[Array], radii: Array, role: str, share: float) -> Drawable:
    """So far along their ways, from 0 to 1. They pass under the map's names."""
    discs = []
    for way, radius in zip(ways, radii, strict=True):
        gone = np.cumsum([0, *np.linalg.norm(np.diff(way, axis=0), axis=1)])
        x, y = (np.interp(share * gone[-1], gone, way[:, axis]) for axis in (0, 1))
        side = 2 * radius * PX
        discs.append(shapes.tile(Box.at(x, y, side, side), role, shapes.Layer.LINE, radius))
    return discs
