"""Writing word after word, and the keys and values that are kept to make that cheap."""

from dataclasses import replace
from functools import partial
from math import exp, log

from attnviz.core import GPT2
from attnviz.illustrations.cache_size import CacheSizes
from attnviz.illustrations.writing import MOST_WORDS, LongTriangle, Triangle
from attnviz.illustrations.writing_loop import WritingMap
from attnviz.stage import Drawable, Gap, LessonScene, Rich, Size, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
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
count = arithmetic.count


class Generate(LessonScene):
    def construct(self) -> None:
        self.block = self.section("block")
        self.writing = WritingTables(self.label, self.block)
        self.newest = self.writing.rounds[1].follow
        self.names = [self.label(name) for name in ("query", "keys", "values")]
        self.triangle = partial(Triangle, self.writing.head, self.writing.words(1), self.names)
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
        return WritingMap(
            words,
            names,
            self.block.model.norm,
            without=without,
            spare=spare,
            causal=self.block.passage.causal,
        )

    def view(self, picture: fig.Figure[Drawable], *notes: fig.Shown) -> Row:
        """The triangle keeps its place, whatever is written beside it."""
        side = Column(*notes, fig.Space(height=1), gap=Gap.NORMAL) if notes else fig.Space()
        return Row(picture, side, shares=(2.5, 1), gap=Gap.NORMAL)

    def legend(self, *names: str) -> list[fig.Text]:
        texts = (self.label(f"{name}_mark", newest=self.name) for name in names)
        return [fig.Text(it, size=Size.LARGE, align="left", lines=2) for it in texts]

    def work_out_the_grid_again(self) -> None:
        causal, name = self.block.passage.causal, self.writing.words(1).name(self.newest)
        self.name = rich(name, role="focus")
        before, after = self.writing.grids(causal=causal)
        grid = self.triangle(after, self.newest, earlier=before, masked=causal)
        self.beat("square", newest=self.name).clear_stage()
        self.show(
            self.view(self.triangle(before, self.newest - 1, masked=causal)), tempo=Tempo.STEADY
        )
        self.cue("again").show(
            self.view(replace(grid, worked=0), self.legend("before")), tempo=Tempo.STEADY
        )
        self.cue("fill")
        for worked in self.writing.words(1).slots(MOST_WORDS):
            if worked is not None:
                picture = self.view(
                    replace(grid, worked=worked + 1), self.legend("before", "after")
                )
                self.show(picture, tempo=Tempo.QUICK / 2)
        if not causal:
            self.beat("unmasked", newest=self.name, changed=self.writing.old_rows_change)
            self.show(self.view(replace(grid, lit="all"), self.legend("before", "after")))

    def compare_the_grids(self) -> None:
        self.beat("same", newest=self.name, unmasked=not self.block.passage.causal)
        before, after = self.writing.grids(causal=True)
        grid, legend = (
            self.triangle(after, self.newest, earlier=before),
            self.legend("before", "after"),
        )
        self.show(self.view(grid, legend), tempo=Tempo.QUICK)
        self.cue("rows").show(self.view(replace(grid, lit="all"), legend), tempo=Tempo.STEADY)
        self.cue("last").show(self.view(replace(grid, lit="last"), legend), tempo=Tempo.STEADY)

    def keep_keys_and_values(self) -> None:
        grid, first = partial(self.triangle, self.writing.head.weights, lit="last"), self.newest
        title = fig.Text(self.label("kept"), size=60, bold=True, align="left", lines=2)
        name = title, fig.Space()  # it stands at the top, beside the keys and values
        self.beat("cache").show(self.view(grid(first)), tempo=Tempo.QUICK)
        self.cue("query").show(self.view(grid(first, asks=True)), tempo=Tempo.QUICK)
        needed = grid(first, asks=True, stored=first + 1)
        self.cue("needs").show(self.view(needed), tempo=Tempo.STEADY)
        self.cue("keep").show(self.view(replace(needed, kept=first + 1), name), tempo=Tempo.STEADY)
        self.beat("row")
        self.triangle = partial(Triangle, self.writing.head, self.writing.words(ROUNDS), self.names)
        grid = partial(self.triangle, self.writing.head.weights, lit="last")
        for new in range(first + 1, self.writing.words(ROUNDS).length):
            steps = {
                "next": grid(new, stored=new, kept=new, worked=new),
                "adds": grid(new, stored=new + 1, kept=new + 1, worked=new),
                "looks": grid(new, stored=new + 1, kept=new + 1),
            }
            is_first = new == first + 1
            for cue, picture in steps.items():
                if is_first != (cue == "next"):
                    self.cue(cue)
                self.show(self.view(picture, name), tempo=Tempo.QUICK)

    def count_the_scores(self) -> None:
        self.beat("cost")
        words = self.writing.words(ROUNDS).length
        grid = self.triangle(self.writing.head.weights, words - 1, stored=words, kept=words)
        bills = self.bills(words)
        self.cue("without").show(
            self.view(replace(grid, lit="all"), bills[:2], Later(bills[2])), tempo=Tempo.STEADY
        )
        self.cue("with").show(self.view(replace(grid, lit="last"), bills), tempo=Tempo.STEADY)

    def lengthen_the_text(self) -> None:
        def text_of(logarithm: float) -> fig.Shown:
            words = round(exp(logarithm))
            return self.view(LongTriangle(words, self.names[1:]), self.bills(words))

        start = log(len(self.writing.rounds[-1].tokens))
        self.beat("long").show(text_of(start), tempo=Tempo.QUICK)
        self.cue("longer").vary(text_of, start, log(LONG_TEXT), 1.4 * Tempo.SLOW)

    def bills(self, words: int) -> list[fig.Shown]:
        """Which word is being written, and its scores with no cache and with one."""
        length = self.label("length", count=count(words))
        bills: list[fig.Shown] = [fig.Text(length, size=Size.LARGE, bold=True, align="left")]
        for name, role in (("without", "weight"), ("with", "focus")):
            total = self.label("scores", count=count(scores(words, cached=name == "with")))
            heading = fig.Text(self.label(name), size=Size.LARGE, align="left")
            bills += [
                Column(heading, fig.Text(total, size=60, role=role, bold=True, align="left"), gap=0)
            ]
        return bills

    def weigh_the_cache(self) -> None:
        size = gigabytes(LLAMA_2, LLAMA_2.places)
        self.beat(
            "size",
            blocks=GPT2.blocks,
            heads=GPT2.heads,
            d_k=GPT2.d_k,
            d_v=GPT2.d_v,
            count=count(GPT2.cached(1)),
        )
        length = self.label("tokens", tokens=count(GPT2.places), each=BYTES)
        small = self.label("real"), length, self.label("bytes", size=megabytes(GPT2, GPT2.places))
        large = self.label("larger", tokens=count(LLAMA_2.places), size=size)
        caches = CacheSizes([GPT2], [small])
        self.cue("real").show(caches, tempo=Tempo.STEADY)
        self.cue("fill").show(replace(caches, note=self.label("each")), tempo=Tempo.QUICK)
        self.cue("larger").show(CacheSizes([GPT2, LLAMA_2], ["", ""]), tempo=Tempo.STEADY)
        self.show(CacheSizes([GPT2, LLAMA_2], [small, large]), tempo=Tempo.QUICK)
