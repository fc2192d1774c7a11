"""Cross-attention: one sentence asks, and another answers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from attnviz.illustrations.translation import OneText, Translation
from attnviz.illustrations.translator import Translator
from attnviz.lesson import Cross as CrossRun
from attnviz.stage import Content, LessonScene, Tempo, arithmetic, facts, name_of, rich, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.cross import TranslationTables

QUOTED, LONGEST = 6, 12  # words of a sentence, and letters of a word


class Cross(LessonScene):
    def construct(self) -> None:
        self.run: CrossRun = self.section("cross")
        self.tables = t = TranslationTables(self.label, self.run)
        self.best = rich(t.source_words.name(t.favourite), bold=True)
        self.symbols = [self.label(f"symbol_{letter}") for letter in "qkv"]
        names = self.label("source"), self.label("written")
        self.grid = Translation(t, names, 1 if t.is_french else t.words.length)
        self.split_the_roles()
        self.read_the_source()
        self.lay_out_the_grid()
        self.give_the_rule()
        self.place_it_in_a_translator()

    def split_the_roles(self) -> None:
        t, grid = self.tables, replace(self.grid, written=self.tables.words.length, wired=True)
        self.beat("why", french=t.is_french).clear_stage().show(OneText(t), tempo=Tempo.STEADY)
        self.cue("itself").show(OneText(t, reads=True), tempo=Tempo.STEADY)
        self.cue("source").show(grid)
        self.beat("roles").show(grid, tempo=Tempo.QUICK)
        self.cue("queries").show(replace(grid, symbols=self.symbols[:1]), tempo=Tempo.STEADY)
        self.cue("keys").show(replace(grid, symbols=self.symbols), tempo=Tempo.STEADY)

    def read_the_source(self) -> None:
        t, follow = self.tables, self.run.follow
        weights = t.weights.across(follow)
        self.beat(
            "read",
            french=t.is_french,
            alone=t.source_words.length == 1,
            tie=len(facts.leaders(weights.values[:, 0], weights.notation)) > 1,
            best=self.best,
            top=(arithmetic.per_cent(weights.figure(t.favourite)), "%"),
            **self.run.origin,
        )
        grid = replace(self.grid, symbols=self.symbols, next_name=self.label("writes"))
        cues = {0: "values", 1: "second", 2: "third"} if t.is_french else {follow: "values"}
        for reader, cue in cues.items():
            grid = replace(grid, reader=reader, written=max(grid.written, reader + 1))
            if cue == "values":
                self.show(grid, tempo=Tempo.STEADY).cue(cue)
            else:
                self.cue(cue).show(grid, tempo=Tempo.QUICK)
            grid = replace(grid, weighed=grid.written)
            self.show(grid, tempo=Tempo.QUICK)
            grid = replace(grid, answered=grid.written)
            self.cue(f"{cue}_written").show(grid, tempo=Tempo.STEADY)
        self.grid = replace(grid, reader=None)

    def lay_out_the_grid(self) -> None:
        t, follow = self.tables, self.run.follow
        rows, columns = t.weights.values.shape
        self.beat("rectangle", square=rows == columns, rows=rows, columns=columns)
        self.show(self.grid, tempo=Tempo.QUICK)
        self.cue("one").show(replace(self.grid, outlined=True), tempo=Tempo.STEADY)

        leaders = facts.leaders(t.weights.values[follow], t.weights.notation)
        self.beat(
            "unmasked",
            french=t.is_french,
            reads_ahead=leaders == [t.favourite] and t.favourite > follow,
            reader=name_of(self.run, follow),
            best=self.best,
            asker=follow + 1,
            asked=t.favourite + 1,
        )
        masked = replace(self.grid, answered=0, mask_name=self.label("ringed"))
        self.show(masked, tempo=Tempo.STEADY)
        self.cue("ahead").show(
            replace(masked, reader=0 if t.is_french else follow), tempo=Tempo.QUICK
        )

    def give_the_rule(self) -> None:
        self.beat("rule")
        picture = replace(self.grid, names=(self.label("y"), self.label("x")))
        rule = fig.Formula(self.label("formula"))
        self.clear_stage().show(Column(picture, Later(rule)), tempo=Tempo.QUICK)
        self.also(rule, tempo=Tempo.STEADY)
        self.cue("gains").show(Column(replace(picture, is_sound=True), rule), tempo=Tempo.STEADY)

    def place_it_in_a_translator(self) -> None:
        sentences = quoted(self.run.source.tokens), quoted(self.run.tokens)
        translator = partial(Translator, self.label, sentences)
        self.beat("where").show(translator(["encoder"]))
        self.cue("decoder").show(translator(["encoder", "decoder"]), tempo=Tempo.STEADY)
        self.cue("handed").show(translator(["encoder", "decoder", "bridge"]), tempo=Tempo.STEADY)


def quoted(words: Sequence[str]) -> Content:
    short = (word[:LONGEST] + "…" * (len(word) > LONGEST) for word in words[:QUOTED])
    return token(" ".join(short) + " …" * (len(words) > QUOTED))
