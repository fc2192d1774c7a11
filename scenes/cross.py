"""Cross-attention: one sentence asks, and another answers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from attnviz.illustrations.translation import OneText, Translation, Translator
from attnviz.lesson import Cross as CrossRun
from attnviz.stage import (
    Content,
    Drawable,
    LessonScene,
    Stroke,
    Tempo,
    arithmetic,
    facts,
    name_of,
    rich,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row
from attnviz.stage.figures.pattern import DrawnPattern
from attnviz.tables.cross import TranslationTables

QUOTED, LONGEST = 6, 12  # words of a sentence, and letters of a word


class Cross(LessonScene):
    def construct(self) -> None:
        self.run: CrossRun = self.section("cross")
        self.tables = t = TranslationTables(self.label, self.run)
        self.best = rich(t.source_words.name(t.favourite), bold=True)
        self.symbols = [self.label(f"symbol_{letter}") for letter in "qkv"]
        names = self.label("source"), self.label("written")
        self.sentences = partial(Translation, t, names, written=t.words.length)
        self.split_the_roles()
        self.read_the_source()
        self.sentences = partial(self.sentences, written=t.words.length + t.is_french)
        self.lay_out_the_grid()
        self.give_the_rule()
        self.place_it_in_a_translator()

    def split_the_roles(self) -> None:
        reading = partial(self.sentences, readers=[self.run.follow], plain=True)
        self.beat("why", french=self.tables.is_french).show(self.sentences(), tempo=Tempo.STEADY)
        self.cue("itself").show(OneText(self.tables.as_one_text))
        self.cue("source").show(self.sentences(), tempo=Tempo.STEADY)
        self.cue("across").show(reading(), tempo=Tempo.STEADY)
        self.beat("roles").cue("queries").show(reading(symbols=self.symbols[:1]))
        self.cue("keys").show(reading(symbols=self.symbols), tempo=Tempo.STEADY)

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
        cues = {0: "values", 1: "second", 2: "third"} if t.is_french else {follow: "values"}
        for reader, cue in cues.items():
            looking = self.sentences(
                written=reader + 1, readers=[reader], numbered=True, next_note=self.label("writes")
            )
            if cue == "values":
                self.show(self.sentences(written=reader + 1), tempo=Tempo.QUICK)
            self.cue(cue).show(looking, tempo=Tempo.QUICK)
            self.hand_over(looking)
            self.show(replace(looking, written=reader + 2), tempo=Tempo.STEADY)

    def hand_over(self, picture: Translation) -> None:
        self.show(replace(picture, way=0), tempo=Tempo.QUICK / 2)
        self.vary(lambda way: replace(picture, way=way), 0, 1, Tempo.STEADY)

    def lay_out_the_grid(self) -> None:
        t, follow = self.tables, self.run.follow
        rows, columns = t.weights.values.shape
        self.beat("rectangle", square=rows == columns, rows=rows, columns=columns)
        grid = fig.Pattern(t.grid, (self.label("written"), self.label("source")), zoom=1.4)
        self.show(grid, Later(grid.entries()), tempo=Tempo.STEADY)
        self.cue("one").also(grid.entries(), tempo=Tempo.STEADY)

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
        if columns > 1:
            legend = fig.Text(self.label("ringed"), lines=4, align="left")
            self.show(Row(grid, legend, shares=(3.4, 1)), grid.part(behind_a_mask))
        if t.is_french:
            self.cue("ahead").show(self.sentences(), tempo=Tempo.STEADY)
            self.show(self.sentences(translated=[1, 2], legend=self.label("same")))

    def give_the_rule(self) -> None:
        self.beat("rule")
        names = self.label("y"), self.label("x")
        picture = replace(self.sentences(readers=[self.run.follow]), names=names)
        rule = fig.Formula(self.label("formula"))
        self.show(Column(picture, Later(rule), gap=0), tempo=Tempo.STEADY).also(rule)
        self.cue("gains").show(
            Column(replace(picture, is_sound=True), rule, gap=0), tempo=Tempo.STEADY
        )

    def place_it_in_a_translator(self) -> None:
        sentences = quoted(self.run.source.tokens), quoted(self.run.tokens)
        translator = partial(Translator, self.label, sentences)
        self.beat("where").show(translator(["encoder"]))
        self.cue("decoder").show(translator(["encoder", "decoder"]), tempo=Tempo.STEADY)
        self.cue("handed").show(translator(["encoder", "decoder", "bridge"]), tempo=Tempo.STEADY)


def behind_a_mask(pattern: DrawnPattern) -> Drawable:
    """A frame round each cell in which a word looks further along than its own place."""
    cells = (pattern.grid.cell(i, j) for i in pattern.rows for j in pattern.columns if j > i)
    return InTurn(shapes.outline(cell.inset(0.03), "ink", Stroke.THIN) for cell in cells)


def quoted(words: Sequence[str]) -> Content:
    short = (word[:LONGEST] + "…" * (len(word) > LONGEST) for word in words[:QUOTED])
    return token(" ".join(short) + " …" * (len(words) > QUOTED))
