"""Writing word after word, and the keys and values that are kept to make that cheap."""

from dataclasses import replace
from functools import partial
from math import exp, log

from attnviz.core import GPT2
from attnviz.illustrations.writing import Cache, Store, Stores, Triangle
from attnviz.illustrations.writing_loop import WritingMap
from attnviz.stage import Content, Gap, LessonScene, Rich, Table, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row, Rows
from attnviz.tables.generate import (
    BYTES,
    LLAMA_2,
    ROUNDS,
    WritingTables,
    gigabytes,
    megabytes,
    scores,
)

LONG_TEXT = 1000  # words
FEW = 128  # tokens
count = arithmetic.count


class Generate(LessonScene):
    def construct(self) -> None:
        self.block = self.section("block")
        self.writing = WritingTables(self.label, self.block)
        self.newest = self.writing.rounds[1].follow
        self.write_words()
        self.work_out_the_grid_again()
        self.compare_the_grids()
        self.keep_keys_and_values()
        self.count_the_scores()
        self.lengthen_the_text()
        self.weigh_the_cache()

    def write_words(self) -> None:
        self.beat("again", **self.block.origin, **self.block.setting)
        words = [self.writing.words(n + 1).name(self.newest + n) for n in range(ROUNDS)]
        self.clear_stage()
        for round_, cue in enumerate(("run", "again", "once_more")):
            chart, weights = self.map(round_), self.writing.reading(round_)
            guess = partial(chart.guess, words[round_])
            chance = chart.chance(self.writing.choice(round_))
            self.show(chart, tempo=Tempo.QUICK).cue(cue)
            self.also(chart.reading(weights), tempo=Tempo.QUICK)
            for part, shares in () if round_ else (("attention", weights), ("mlp", None)):
                parcels = partial(chart.parcels, part, weights=shares)
                self.also(parcels(0), tempo=Tempo.QUICK / 4).vary(parcels, 0, 1, Tempo.QUICK)
                self.also(without=parcels(1), tempo=Tempo.QUICK / 4)
            self.also(guess(0), chance, tempo=Tempo.QUICK)
            if round_ < ROUNDS - 1:
                self.cue("back" if round_ else "write").also(without=chance, tempo=Tempo.QUICK / 2)
                self.vary(guess, 0, 1, Tempo.STEADY)

    def map(self, round_: int) -> WritingMap:
        """The block in one round. The guess itself stands where the map would say "next word"."""

        def names(name: str) -> Rich:
            return rich("") if name == "map_next" else self.label(name)

        words = replace(self.writing.words(round_), followed=self.writing.rounds[round_].follow)
        without, spare = ("rest", "norm", "projection"), ROUNDS - 1 - round_
        return WritingMap(words, names, self.block.model.norm, without=without, spare=spare)

    def work_out_the_grid_again(self) -> None:
        causal, name = self.block.passage.causal, self.writing.words(1).name(self.newest)
        self.name = rich(name, role="focus")
        before, after = self.writing.grids(causal=causal)
        old, new = (fig.Pattern(it, reach=[before, after]) for it in (before, after))
        self.beat("square", newest=self.name).show(old, self.unwritten(old))
        self.cue("again").show(new, Later(new.entries()), tempo=Tempo.STEADY)
        self.cue("fill").also(new.entries())
        if not causal:
            self.beat("unmasked", newest=self.name, changed=self.writing.old_rows_change)
            self.show(
                fig.Pattern(after.lit(range(self.newest), self.newest), reach=[before, after])
            )

    def compare_the_grids(self) -> None:
        self.beat("same", newest=self.name, unmasked=not self.block.passage.causal)
        grids = self.writing.grids(causal=True)
        names = [fig.Text(self.label(name)) for name in ("before", "after")]

        def compared(before: Table, after: Table) -> fig.Shown:
            old, new = (fig.Pattern(it, reach=grids) for it in (before, after))
            return Row(Column(names[0], old), Column(names[1], new)), self.unwritten(old)

        self.clear_stage().show(compared(*grids), tempo=Tempo.STEADY).cue("rows")
        rows = [i for i in grids[1].rows.slots(6) if i is not None and i < self.newest]
        for i in rows:
            self.show(compared(*(it.lit(i).ringed(i) for it in grids)), tempo=Tempo.QUICK)
        self.cue("last").show(
            compared(grids[0].quiet, grids[1].lit(self.newest).ringed()), tempo=Tempo.STEADY
        )

    def unwritten(self, grid: fig.Pattern) -> Later:
        """The newest word has a place in the earlier grid, but is not there yet."""
        return Later(grid.row_label(self.newest), grid.column_label(self.newest))

    @property
    def cache(self) -> partial[Cache]:
        names = [self.label(name) for name in ("query", "keys", "values", "kept")]
        return partial(Cache, self.writing.head, self.writing.words(ROUNDS), names=names)

    def keep_keys_and_values(self) -> None:
        cache, words, first = self.cache, self.writing.words(ROUNDS), self.newest
        self.beat("cache").show(cache(first, asks=False), tempo=Tempo.QUICK)
        self.cue("query").show(cache(first), tempo=Tempo.STEADY)
        self.cue("needs").show(cache(first, stored=first + 1), tempo=Tempo.STEADY)
        self.cue("keep").show(cache(first, stored=first + 1, kept=first + 1))
        self.beat("row")
        for new in range(first + 1, words.length):
            steps = {
                "next": cache(new, stored=new, kept=new, asks=False, weighs=False),
                "adds": cache(new, stored=new + 1, kept=new, weighs=False),
                "looks": cache(new, stored=new + 1, kept=new),
            }
            is_first = new == first + 1
            for cue, picture in steps.items():
                if is_first != (cue == "next"):
                    self.cue(cue)
                self.show(picture, tempo=Tempo.STEADY if is_first else Tempo.QUICK)

    def count_the_scores(self) -> None:
        self.beat("cost")
        lengths = [len(block.tokens) for block in self.writing.rounds[1:]]

        def rounds(*, cached: bool) -> list[fig.Shown]:
            notes = (self.label("round", words=n, count=scores(n, cached=cached)) for n in lengths)
            triangles = map(Triangle, lengths, [lengths[-1]] * ROUNDS, [cached] * ROUNDS, notes)
            return [*triangles, self.bill(*lengths, cached=cached)]

        dear, cheap = rounds(cached=False), rounds(cached=True)
        self.show(Rows(dear), Later(dear[-1]), tempo=Tempo.STEADY)
        self.cue("without").also(dear[-1], tempo=Tempo.STEADY)
        self.cue("with").show(Rows(dear, cheap))

    def lengthen_the_text(self) -> None:
        def text_of(logarithm: float) -> fig.Shown:
            words = round(exp(logarithm))
            length = fig.Text(self.label("length", count=count(words)), size=52, align="left")
            bills = (self.bill(words, cached=cached) for cached in (False, True))
            side = Column(length, bills, fig.Space(height=0), gap=Gap.WIDE)
            return Row(Triangle(words, words), side, shares=(1.2, 1))

        start = log(len(self.writing.rounds[-1].tokens))
        self.beat("long").show(text_of(start), tempo=Tempo.STEADY)
        self.cue("longer").vary(text_of, start, log(LONG_TEXT), Tempo.SLOW)

    def bill(self, *lengths: int, cached: bool) -> Column:
        name, role = ("with", "focus") if cached else ("without", "weight")
        total = self.label("scores", count=count(scores(*lengths, cached=cached)))
        return Column(
            fig.Text(self.label(name), align="left"),
            fig.Text(total, size=72, role=role, bold=True, align="left"),
            gap=0,
        )

    def weigh_the_cache(self) -> None:
        self.beat(
            "size",
            blocks=GPT2.blocks,
            heads=GPT2.heads,
            d_k=GPT2.d_k,
            d_v=GPT2.d_v,
            count=count(GPT2.cached(1)),
            gigabytes=gigabytes(LLAMA_2, LLAMA_2.places),
        )

        def under(heading: Content, store: Store, note: Content) -> Column:
            lines = fig.Text(heading, size=52, align="left"), fig.Text(note, align="left")
            return Column(lines[0], store, lines[1], gap=Gap.TIGHT)

        def bill(tokens: int) -> Content:
            length = self.label("tokens", tokens=count(tokens), each=BYTES)
            return self.label("real"), length, self.label("bytes", size=megabytes(GPT2, tokens))

        def filled(tokens: float) -> Column:
            return under(bill(round(tokens)), Store(GPT2, tokens, GPT2), self.label("each"))

        self.cue("real").clear_stage().show(filled(FEW), tempo=Tempo.STEADY)
        self.cue("fill").vary(filled, FEW, GPT2.places, Tempo.SLOW)
        size, places = gigabytes(LLAMA_2, LLAMA_2.places), count(LLAMA_2.places)
        ours = Store(GPT2, GPT2.places, LLAMA_2), Store(LLAMA_2, LLAMA_2.places, LLAMA_2)
        headings = bill(GPT2.places), self.label("larger", tokens=places, size=size)
        self.cue("larger").show(Stores(ours, headings))
