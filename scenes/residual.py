"""Why each part's result is added to the stream, and what the followed word gains by it."""

from functools import cached_property, partial

from attnviz.illustrations.adding import Page, StreamPastPart
from attnviz.illustrations.fork import Fork
from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Onward, PerCent, bracketed
from attnviz.lesson import Block
from attnviz.stage import PX, BlockScene, Content, Gap, Size, Stroke, Tempo, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Rows
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import answer_of, rival_of
from attnviz.tables.residual import EditedWord, ResidualTables, is_step_to_evens

GUESS = 260 * PX  # the width and height of a guess under the diagram
UNDER_DIAGRAM = 290 * PX


class Residual(BlockScene):
    predicts = True

    def construct(self) -> None:
        self.numbers = ResidualTables(self.block, self.tables)
        self.rival = None if self.block.setting["stacked"] else rival_of(self.block)
        self.read_the_first_guess()
        self.add_the_numbers()
        self.compare_with_rewriting()
        self.turn_attention_down()
        self.make_the_edit()
        self.follow_the_whole_journey()
        if self.rival:
            self.change_an_earlier_word(*self.rival)

    @cached_property
    def values(self) -> dict[str, Content]:
        width = self.tables.d_model.length
        return {"post": self.block.model.norm == "post", "wide": width > 2, "width": width}

    def journey(self) -> tuple[fig.BlockMap, list[fig.Part], list[fig.Part]]:
        """The diagram, and at each of its three rests the vector and its guess."""
        t, chart = self.tables, self.block_map(without=("norm", "projection"))
        rests = [t.x, t.middle.made_from(t.x), t.output.made_from(t.middle)]
        vectors = [chart.vectors(table, n, rests) for n, table in enumerate(rests)]
        guesses = [
            chart.under(f"rest {n}", PerCent(guess, n), GUESS)
            for n, guess in enumerate(self.guesses)
        ]
        return chart, vectors, guesses

    def read_the_first_guess(self) -> None:
        chart, vectors, guesses = self.journey()
        shown, known = self.guesses[0].rows.length, self.tables.vocabulary.length
        facts = {"itself": self.numbers.guesses_itself, "some": shown < known, "shown": shown}
        self.beat("guess", **facts, **self.values, **self.gain(0, 2))
        self.show(Column(chart, fig.Space(height=UNDER_DIAGRAM), gap=0), vectors[2], guesses[2])
        self.cue("start").also(vectors[0]).cue("guess").also(guesses[0])
        self.cue("climb").also(fig.arrow(guesses[0], guesses[2], "weight", Stroke.BOLD))

    def add_the_numbers(self) -> None:
        chart, numbers = self.block_map("attention", without=("norm", "projection")), self.numbers
        parcel = partial(chart.parcels, "attention")
        vector = chart.vectors(self.tables.x, 0)
        self.beat("add", **self.values).show(chart, vector, parcel(0), tempo=Tempo.STEADY)
        self.vary(parcel, 0, 0.85, Tempo.STEADY)
        columns = {"own": numbers.own, "plus": numbers.message, "equals": numbers.total}
        own, message, total = (bracketed(it, self.label(name)) for name, it in columns.items())
        self.cue("own").clear_stage()  # or the bars would smear into the cells
        self.show(own, "+", message, "=", total.empty, tempo=Tempo.STEADY)
        self.cue("added").fill(total, tempo=Tempo.STEADY)
        self.cue("name").conclude(self.label("name"))

    def headings(self, *notes: str) -> list[fig.Shown]:
        """The names of the two ways, which are to replace and to add, each over any note."""
        names = (self.label(it, wide=False) for it in ("replaced", "kept"))
        titles = [fig.Text(name, size=Size.HUGE, bold=True) for name in names]
        lines = [fig.Text(self.label(note), size=40, lines=2) for note in notes]
        return [*map(partial(Column, gap=0), titles, lines)] or [*titles]

    def compare_with_rewriting(self) -> None:
        self.beat("replace", **self.values)
        replace, add = self.headings("forgotten", "built_on")

        def edits(*pages: Page) -> list[fig.Shown]:
            first = Onward(self.label("map_attention"), "attended")
            return [first, pages[0], Onward(self.label("map_mlp"), "mlp"), pages[1]]

        drafts = Page("focus"), Page("focus")
        rewritten = edits(Page("attended"), Page("mlp"))
        corrected = edits(Page("focus", ["attended"]), Page("focus", ["attended", "mlp"]))
        rows = Rows([replace, drafts[0], *rewritten], [add, drafts[1], *corrected])
        self.cue("essay").show(rows, Later(rewritten, corrected), tempo=Tempo.STEADY)
        self.cue("replace").also(InTurn(rewritten), tempo=Tempo.STEADY)
        self.cue("add").also(InTurn(corrected), tempo=Tempo.STEADY)

    def turn_attention_down(self) -> None:
        own, message = self.numbers.own, self.numbers.message
        reach = [own, message, self.numbers.total]
        self.beat("silent", **self.values)
        replacing, adding = (
            StreamPastPart(self.label("map_attention"), adds) for adds in (False, True)
        )
        slider, names = fig.Slider(self.label("dial"), (0, 1)), self.headings()

        def results(strength: float) -> fig.Shown:
            said = message * strength
            outputs = replacing.vector(said, 1, reach), adding.vector(own + said, 1, reach)
            return [slider.knob(strength), outputs]

        inputs = [wiring.vector(own, 0, reach) for wiring in (replacing, adding)]
        wirings = Rows([names[0], replacing], [names[1], adding], gap=Gap.NORMAL)
        self.show(Column(slider, wirings, gap=0), inputs, results(1), tempo=Tempo.STEADY)
        self.cue("down").vary(results, 1, 0, Tempo.STEADY)
        self.cue("lost").also(replacing.note(self.label("lost")), tempo=Tempo.STEADY)
        rings = [fig.ring(it) for it in (inputs[1], adding.vector(own, 1, reach))]
        self.cue("kept").also(rings, tempo=Tempo.STEADY)
        self.cue("road").also(adding.way_back(self.label("gradient")), without=rings)

    def make_the_edit(self) -> None:
        t, follow, chart = self.tables, self.block.follow, GuessPlane(self, with_mlp=False)
        outcome = {
            "toss_up": is_step_to_evens(*self.guesses[:2]),
            "between": chart.view.is_between(t.middle.across(follow)),
        }
        rival = token(self.block.vocabulary[chart.view.places[:2][-1]], bold=True)
        self.beat("attention", **outcome, rival=rival, **self.values, **self.gain(0, 1))
        own, message = self.numbers.own, self.numbers.message
        edit = chart.edit(own, message, self.label("plus"), along=0.62)

        def edited(share: float) -> fig.Shown:
            stream = self.numbers.stream(share).across(follow)
            return [chart.stream(stream), chart.chances(stream)]

        room = Later(chart.earlier_stream(t.middle.across(follow)))
        self.show(chart.plane, chart.earlier_stream(own), edit, room, edited(0), tempo=Tempo.QUICK)
        self.cue("moves").vary(edited, 0, 1, Tempo.SLOW)

    def follow_the_whole_journey(self) -> None:
        chart, vectors, guesses = self.journey()
        self.beat("mlp", **self.values, **self.gain(1, 2))
        formula = fig.Formula(self.label("formula"), size=Size.HUGE)
        diagram = Column(chart, fig.Space(height=UNDER_DIAGRAM), gap=0)
        self.show(Column(Later(formula), diagram), tempo=Tempo.STEADY)
        self.cue("start").also(vectors[0], guesses[0], tempo=Tempo.QUICK)
        for n, (cue, part) in enumerate({"gathered": "attention", "concluded": "mlp"}.items(), 1):
            parcel = partial(chart.parcels, part)
            self.cue(cue).also(parcel(0), tempo=Tempo.QUICK / 2).vary(parcel, 0, 1, Tempo.QUICK)
            self.also(vectors[n], guesses[n], without=parcel(1), tempo=Tempo.QUICK)
        self.cue("sum").also(formula, tempo=Tempo.STEADY)

    def change_an_earlier_word(self, place: int, rival: Block) -> None:
        edited_words = (
            EditedWord(self.block, self.tables),
            EditedWord(rival, BlockTables(self.label, rival)),
        )
        old, new = (token(it.tokens[place], "attended", bold=True) for it in (self.block, rival))
        best, answer = (token(answer_of(it), "weight", bold=True) for it in (self.block, rival))
        words = {"old": old, "new": new, "best": best, "answer": answer}
        self.beat("swap", **words)
        fork = Fork(edited_words, place, self.label)
        self.clear_stage().show(fork, fork.vectors(-1), tempo=Tempo.STEADY)
        self.cue("same").vary(fork.vectors, -1, 0, Tempo.SLOW)
        self.cue("change").also(fork.reading, tempo=Tempo.STEADY)
        self.cue("edits").vary(fork.vectors, 0, 1, 0.8 * Tempo.SLOW)
        self.cue("answer").vary(fork.vectors, 1, 2, Tempo.SLOW)
