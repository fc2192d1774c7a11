"""The opening question, why one vector cannot answer it, and the diagram of the block that can."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from attnviz.illustrations.blocks import BLOCKS, Blocks
from attnviz.illustrations.guessing import Onward, Stamp, Unfinished, bracketed, in_bars
from attnviz.illustrations.matrix_groups import Group, MatrixGroups
from attnviz.illustrations.vectors import largest
from attnviz.lesson.measured.token_text import SPACE
from attnviz.stage import Axis, BlockScene, Content, Gap, Size, Table, Tempo, rich, token
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Rows
from attnviz.stage.widgets.swatch import MOST_DOTS
from attnviz.tables.block import LONG, readable
from attnviz.tables.clues import Clues, answer_of, clues_of, rival_of

MOST_WORDS = 6  # that stand in columns, each with room for a vector
MOST_LETTERS = 9  # the same, of single characters over vectors that are drawn as strips
WRITTEN = 2  # words that the model goes on with after its first guess


class Block(BlockScene):
    predicts = True

    def construct(self) -> None:
        self.said = self.block.tokens[: self.block.follow + 1]
        self.rival, self.clues = rival_of(self.block), clues_of(self.block)
        is_slim = max(map(len, self.said)) <= 2 and self.tables.d_model.length > LONG
        self.room = MOST_LETTERS if is_slim else MOST_WORDS
        self.ask()
        self.show_the_vectors()
        self.change_an_earlier_word()
        self.draw_the_streams()
        self.name_the_block()
        self.say_where_the_numbers_come_from()

    @cached_property
    def values(self) -> dict[str, Content]:
        passage = self.block.passage
        return {
            "first": self.block.follow == 0,
            "single": len(passage.tokens) == 1,
            "placed": self.block.positions is not None,
            "masked": passage.causal,
            "short": self.tables.d_model.length <= 8,
            "small": max(self.block.sizes.d_model, self.block.sizes.d_ff) <= 8,
            "width": self.tables.d_model.length,
            "narrow": self.tables.d_model.length == 1,
            "spaced": any(SPACE in word for word in self.said),
        }

    @cached_property
    def words(self) -> Axis:
        """The sentence up to the followed word. A word that is to be changed is never elided."""
        keep = self.rival[:1] if self.rival else ()
        words = Axis.of_words(self.said, self.block.follow, keep, numbered=False)
        return readable(words, self.block)

    def ask(self) -> None:
        answer = self.clues.answer if self.clues else ""
        is_familiar = self.said[1:2] == ["cat"] and answer == "mat"
        said = token(self.block.text(len(self.said)))
        self.beat(
            "question", familiar=is_familiar, sentence=said, answer=token(answer), **self.values
        )
        question = Unfinished(self.said, size=Size.TITLE)
        self.show(question, tempo=Tempo.QUICK)
        if is_familiar:
            self.cue("thought").show(replace(question, guess=answer), tempo=Tempo.STEADY)
            self.cue("writes")
            run = self.block.but(tokens=self.said, entries=self.said)
            for _ in range(WRITTEN):
                run = run.extended()
                self.show(
                    Unfinished(run.tokens, answer_of(run), size=Size.TITLE), tempo=Tempo.STEADY
                )
        title = fig.Text(self.lesson_title, size=Size.HUGE, bold=True, lines=2)
        self.cue("today").show(Column(title, question, gap=Gap.WIDE * 1.5))

    def line_of(self, tokens: list[str], changed: int = -1) -> list[fig.Text]:
        """A sentence with a column for each word. One that has been `changed` is in colour."""
        names = Axis.of_words(tokens, None)
        roles: dict[int | None, str] = {changed: "attended", self.block.follow: "focus"}
        return [
            fig.Text("⋯" if i is None else names.name(i), size=76, role=roles.get(i, "ink"))
            for i in self.words.slots(self.room)
        ]

    def vector(self, word: int) -> fig.Figure[Any]:
        return self.column_of(word, self.tables.start)

    def unstamped(self, word: int) -> fig.Figure[Any]:
        return self.column_of(word, self.tables.looked_up)

    def stamp(self, word: int | None) -> Stamp | None:
        if word is None or not self.values["placed"]:
            return None
        stamps = self.tables.start - self.tables.looked_up
        return Stamp(stamps, word, self.label("place", number=word + 1))

    def column_of(self, word: int, rows: Table) -> fig.Figure[Any]:
        role = "focus" if word == self.block.follow else "ink"
        reach = largest(self.tables.start, self.tables.looked_up)
        return in_bars(bracketed(rows.across(word)).but(role=role), reach)

    def show_the_vectors(self) -> None:
        words = self.line_of(self.said)
        vectors = [None if i is None else self.vector(i) for i in self.words.slots(self.room)]
        plain = [None if i is None else self.unstamped(i) for i in self.words.slots(self.room)]
        first = plain if self.values["placed"] else vectors
        stamps = [self.stamp(i) for i in self.words.slots(self.room)]
        grid = partial(Rows, gap=Gap.TIGHT * 2)
        self.beat("vectors", **self.values)
        self.show(grid(words, first), Later(first), tempo=Tempo.QUICK)
        self.cue("each").also(InTurn(first))
        if self.values["placed"]:
            self.cue("stamp").show(grid(words, first, stamps), tempo=Tempo.STEADY)
            self.cue("order").show(grid(words, vectors, stamps))
        self.cue("last").show(self.only_the_last()[0])

    def only_the_last(self) -> tuple[fig.Shown, fig.Part]:
        """Every vector, with an arrow from the last to the guess, and a ring round its word."""
        words, blank = self.line_of(self.said), fig.Text("?", size=Size.TITLE, role="weight")
        vectors = [None if i is None else self.vector(i) for i in self.words.slots(self.room)]
        rows = [*words, None, None], [*vectors, Onward(role="focus"), blank]
        picture = Rows(*rows, gap=Gap.TIGHT * 2), Dimmed(words[:-1], vectors[:-1])
        return picture, fig.ring(words[-1], role="focus")

    def change_an_earlier_word(self) -> None:
        vector = self.vector(self.block.follow)
        if not self.rival:
            words = self.line_of(self.said)
            self.beat("alone", swapped=False, **self.values)
            picture = Rows(words, [*[None] * len(words[1:]), vector])
            self.show(picture).cue("same").show(picture, Dimmed(words[:-1]))
            return
        changed, rival = self.rival
        runs = self.block, rival
        ours, theirs = (self.line_of(run.tokens, changed) for run in runs)
        one, other = (token(answer_of(run), "weight", bold=True) for run in runs)
        old, new = (token(run.tokens[changed], "attended", bold=True) for run in runs)
        self.beat("alone", swapped=True, old=old, new=new, one=one, other=other, **self.values)
        same = fig.Text(self.label("same"), size=Size.HUGE, role="focus")
        column = bracketed(self.tables.start.across(self.block.follow)).but(role="focus")
        vectors = [in_bars(column, largest(column), numbered=True) for _ in runs]
        answers = [fig.Text(word, size=76) for word in (one, other)]
        first, second = ([*it, vectors[n], answers[n]] for n, it in enumerate((ours, theirs)))
        under = [*[None] * len(ours), same, None]
        self.show(self.only_the_last(), tempo=Tempo.STEADY)
        self.cue("change").clear_stage()
        self.show(Rows(first, second, under), Later(answers, same), tempo=Tempo.QUICK)
        self.cue("next").also(InTurn(answers))
        self.cue("same").also(same, tempo=Tempo.STEADY)

    def map(self, *without: str) -> fig.BlockMap:
        words = replace(self.tables.words, keep=self.words.keep)
        return replace(self.block_map(without=without), words=words)

    def vectors(self, chart: fig.BlockMap) -> list[fig.Part]:
        """Every word's vector before both edits, between them and after them."""
        t = self.tables
        rests = [t.x, t.middle, t.output]
        start, *later = (chart.vectors(table, rest, rests) for rest, table in enumerate(rests))
        # Keyed, so that the later ones grow in place, and do not slide through the parts.
        return [start, *(fig.named(it, f"rest {n}") for n, it in enumerate(later, 1))]

    def draw_the_streams(self) -> None:
        t, chart = self.tables, self.map("norm", "projection")
        start, middle, end = self.vectors(chart)
        attention, mlp = chart.branch("attention"), chart.branch("mlp")
        edited = chart.vectors(t.output.made_from(t.x), 2, [t.x, t.middle])
        self.beat("streams", **self.values)
        self.show(chart, Later(chart.streams, attention, mlp, chart.ending), tempo=Tempo.STEADY)
        self.also(start, tempo=Tempo.QUICK).cue("track").also(chart.streams, tempo=Tempo.STEADY)
        name = chart.along(self.label("name"))
        self.cue("name").also(name, tempo=Tempo.QUICK).cue("edited").also(edited)
        self.cue("end").also(chart.ending, tempo=Tempo.STEADY)

        weights = t.mean_weights.across(self.block.follow)
        self.beat("attention", **self.values).also(attention, without=[edited, name])
        legend = chart.note(self.label("legend"))
        wires = chart.part(lambda drawn: [next(leaves(it)) for it in drawn.parts["attention"][1]])
        self.cue("reads").also(Dimmed(wires), chart.reading(weights), legend, tempo=Tempo.STEADY)
        self.deliver(partial(chart.parcels, "attention", weights=weights), middle)

        self.beat("mlp").also(mlp, without=legend).cue("alone")
        self.deliver(partial(chart.parcels, "mlp"), end)

    def deliver(self, parcels: partial[fig.Part], vectors: fig.Part) -> None:
        """Messages ride to the plus signs, and each vector moves on, changed."""
        self.also(parcels(0), tempo=Tempo.QUICK).vary(parcels, 0, 1, Tempo.SLOW)
        self.also(vectors, without=parcels(1))

    def blocks(self, count: int) -> Blocks:
        return Blocks(self.map().words, self.label, count, causal=self.block.passage.causal)

    def name_the_block(self) -> None:
        chart = self.block_map()
        small = [chart.fittings("projection"), chart.fittings("norm")]
        self.beat("fittings").show(chart, Later(small), tempo=Tempo.STEADY)
        self.cue("norms").also(small, tempo=Tempo.STEADY)
        name = fig.Text(self.label("name"), size=Size.HUGE, bold=True)
        self.cue("block").show(
            Column(name, chart, gap=Gap.WIDE), chart.ring("block"), tempo=Tempo.STEADY
        )
        self.cue("stack").show(self.blocks(BLOCKS))

    def say_where_the_numbers_come_from(self) -> None:
        t, corpus, clues = self.tables, self.block.passage.corpus, self.clues
        one, other = (token(it, "attended", bold=True) for it in (clues.words if clues else "  "))
        answer = token(clues.answer if clues else "", "weight", bold=True)
        facts: dict[str, Content] = {
            "count": len(corpus),
            "paired": bool(clues),
            **self.block.origin,
        }
        facts["model"] = token(self.block.file.settings.name if self.block.file else "")
        facts["cut_short"] = max(t.d_ff.length, t.vocabulary.length) > MOST_DOTS
        facts |= {"one": one, "other": other, "answer": answer, **self.values}
        self.beat("matrices" if corpus else "numbers", **facts)
        self.show_the_matrices()
        if corpus:
            self.beat("numbers", **facts).show_the_training_sentences()
        if clues:
            self.beat("clues", **facts).show_the_clues(clues)

    def show_the_matrices(self) -> None:
        t = self.tables
        w_q, w_k, w_v = t.projections
        model = MatrixGroups(
            [
                Group(self.label("embeddings"), "ink", [[t.embeddings.named("")]]),
                Group(self.label("map_attention"), "attended", [[w_q, w_v], [w_k, t.w_o]]),
                Group(self.label("map_mlp"), "mlp", [[t.w_up], [t.w_down]]),
            ]
        )
        if not self.block.setting["stacked"]:
            self.show(self.blocks(1), tempo=Tempo.STEADY)
        groups = [model.group(n) for n in range(3)]
        self.cue("matrices").show(model)
        if self.block.passage.corpus:  # only then are the groups named aloud
            self.cue("table").show(model, Dimmed(groups[1:]), tempo=Tempo.QUICK)
            self.cue("attention").show(model, Dimmed(groups[::2]), tempo=Tempo.QUICK)
            self.cue("mlp").show(model, Dimmed(groups[:2]), tempo=Tempo.QUICK)
            self.show(model, tempo=Tempo.STEADY)

    def show_the_training_sentences(self) -> None:
        sentences, lines = self.training_sentences([])
        self.cue("trained").show(InTurn(lines), sentences, tempo=Tempo.STEADY)
        self.cue("guessing")
        for place in range(1, min(map(len, lines))):
            guessed, hidden = [it[place] for it in lines], [it[place + 1 :] for it in lines]
            ring = fig.named(fig.ring(*guessed, role="weight"), "guessed")
            self.show(sentences, ring, Dimmed(hidden), tempo=Tempo.QUICK)
        self.show(sentences, tempo=Tempo.QUICK / 2)

    def show_the_clues(self, clues: Clues) -> None:
        end = self.block.follow + 1
        for cue, place in zip(("one", "other"), clues.places, strict=True):
            sentences, lines = self.training_sentences([place])
            corpus = zip(lines, self.block.passage.corpus, strict=True)
            rest = [line for line, words in corpus if words[place] != clues.sentence[place]]
            endings = fig.ring(*(it[end] for it in lines), role="weight")
            self.cue(cue).show(sentences, endings, Dimmed(rest), tempo=Tempo.STEADY)
        sentences, lines = self.training_sentences([*clues.places, end])
        ours = lines[self.block.passage.corpus.index(clues.sentence)]
        self.cue("both").show(sentences, fig.ring(*ours), tempo=Tempo.STEADY)

    def training_sentences(self, places: list[int]) -> tuple[Rows, list[list[fig.Text]]]:
        """The sentences in columns, and each one's words. Ours are in colour at these places."""
        ours = self.clues.sentence if self.clues else []

        def written(word: str, place: int) -> fig.Text:
            colour = "weight" if place > self.block.follow else "attended"
            is_lit = place in places and word == ours[place]
            return fig.Text(rich(token(word)), size=76, role=colour if is_lit else "ink")

        lines = [list(map(written, it, range(len(it)))) for it in self.block.passage.corpus]
        return Rows(*lines, gap=Gap.WIDE * 0.7), lines
