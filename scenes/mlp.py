"""The MLP: a neuron built by hand, the model's own neurons, and the matrices that hold them."""

from functools import partial

from attnviz.illustrations.activation import TotalAxis
from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.matrix_product import DotMatrix
from attnviz.illustrations.neurons import FiringGrid, NeuronsAndRules
from attnviz.illustrations.square_plot import SquarePlot
from attnviz.illustrations.wired_layers import WiredLayers
from attnviz.notation.rich import plain, rich
from attnviz.stage import (
    BlockScene,
    Content,
    Gap,
    MlpTables,
    Size,
    Table,
    Tempo,
    arithmetic,
    facts,
    keyed,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.clue_square import Square, chances_after_attention, lags_alone, learnt_square
from attnviz.tables.clues import clues_of

from .mlp_by_hand import HandMadeNeuron

SKETCHED = 8  # neurons, in the sketch of a real model


class Mlp(BlockScene):
    predicts = True

    def construct(self) -> None:
        self.mlp, self.clues = MlpTables(self.block, self.tables), clues_of(self.block)
        self.chart, self.stream = GuessPlane(self), self.tables.middle.across(self.block.follow)
        self.values = self.what_can_be_said()
        self.hand_made = HandMadeNeuron(self, self.clues, self.values)
        self.say_what_is_missing()
        self.hand_made.play()
        self.go_up()
        self.ask_every_word()
        if self.mlp.liked and self.mlp.firing:
            self.try_other_sentences()
        self.go_down()
        self.add_one_answer()
        self.add_every_answer()
        self.write_it_as_matrices()
        self.admit_that_it_is_tidy()

    def what_can_be_said(self) -> dict[str, Content]:
        """`known` says that there are two clues, and `found` that our neuron is their rule."""
        clues, gain = self.clues, self.gain(1, 2)
        one, other = (
            token(word, "attended", bold=True) for word in (clues.words if clues else "  ")
        )
        found = clues is not None and self.mlp.is_rule and self.mlp.liked == clues.words
        words = {"one": one, "other": other, "best": gain["best"], "random": gain["random"]}
        rival = self.mlp.rival(self.guesses[1], self.rivals[1], clues)
        against = found and rival["torn"] and self.chart.view.pushes_from_rival(self.mlp.answer)
        story = {"known": bool(clues), "found": found, "against": against}
        return self.mlp.facts | words | rival | story

    def say_what_is_missing(self) -> None:
        lags = self.clues is not None and lags_alone(self.block, self.clues)
        self.beat("why", **self.values, lags=lags)
        if self.values["torn"]:
            picture = self.chart.with_guess(self.stream, self.guesses[1], self.rivals[1])
            self.show(picture, tempo=Tempo.STEADY)
            sentences, ours = self.training_sentences()
            self.cue("torn").clear_stage().show(sentences, tempo=Tempo.QUICK)
            self.cue("ours").also(ours, tempo=Tempo.QUICK)
        else:
            weights = self.tables.mean_weights.across(self.block.follow)
            self.show(fig.Gaze(self.block.follow, weights, digits=False), tempo=Tempo.STEADY)
        rule = fig.Text(self.label("rule"), size=84)
        kind = fig.Text(self.label("kind"), size=56)
        chart = self.block_map("mlp", without=("rest", "norm", "projection"))
        self.cue("rule").show(
            Column(Later(rule), chart, Later(kind), gap=Gap.WIDE), tempo=Tempo.QUICK
        )
        self.also(rule.piece_by_piece).cue("job").also(kind, tempo=Tempo.STEADY)

    def training_sentences(self) -> tuple[fig.Shown, fig.Part]:
        """The sentences in columns, each with its answer's chance so far, and a ring round ours."""
        clues, end, corpus = self.clues, self.block.follow + 1, self.block.passage.corpus
        assert clues
        roles = dict.fromkeys(clues.words, "attended") | {clues.answer: "weight"}
        roles[plain(rich(self.values["rival"]))] = "negative"
        chances, lines = chances_after_attention(self.block), []
        for row, words in enumerate(corpus):
            line = [
                fig.Text(token(it, roles.get(it), bold=i in (*clues.places, end)), size=80)
                for i, it in enumerate(words[: end + 1])
            ]
            per_cent = arithmetic.per_cent(chances.figure(row)), "%"
            lines.append([*line, fig.Text(per_cent, size=80, role=roles.get(words[end], "ink"))])
        heading = fig.Text(self.label("so_far"), size=Size.LARGE, lines=2)
        table = fig.Rows([*[None] * (end + 1), heading], *lines, gap=0.8 * Gap.WIDE)
        return table, fig.ring(*lines[corpus.index(clues.sentence)])

    def network(self, edit: Table, link: int, *, is_lit: bool = True) -> WiredLayers:
        """The MLP, with an `edit` coming out of it. Only one `link` has its wires drawn."""
        mlp = self.mlp
        layers = mlp.input.named(self.label("input")), mlp.activations.named(self.label("neurons"))
        links = (None, self.tables.w_down) if link else (self.tables.w_up, None)
        firing = mlp.firing if is_lit else ()
        return WiredLayers([*layers, edit], links, firing=firing, signs=self.label("signs"))

    def go_up(self) -> None:
        unit, biases = self.mlp.unit, self.tables.b_up
        values: dict[str, Content] = {
            "bias": biases.figure(0, unit),
            "biased": bool(biases.values.any()),
        }
        self.beat("up", **self.values, **values)
        edit = self.mlp.added.named(self.label("total")).empty
        dark, lit = self.network(edit, 0, is_lit=False), self.network(edit, 0)
        ours = dark.wires(0, "ink", ends=[unit])
        total = dark.note(1, unit, self.label("own_total", total=self.mlp.scores.figure(unit)), 1)
        self.clear_stage().show(dark).cue("ours").also(dark.ring(1, unit), tempo=Tempo.QUICK)
        self.cue("question").also(ours).cue("bias").also(total, tempo=Tempo.STEADY)
        asking = partial(dark.asking, self.mlp.scores)
        self.cue("every").also(asking(0), without=[total, ours], tempo=Tempo.QUICK / 2)
        self.vary(asking, 0, 1, 1.2 * Tempo.SLOW)
        wires = lit.wires(0, "ink", ends=self.mlp.firing or [unit])
        totals = lit.asking(self.mlp.scores, 1)
        self.cue("fires").show(lit, wires, totals, lit.ring(1, unit), tempo=Tempo.STEADY)

    def try_other_sentences(self) -> None:
        """What the neuron looks for shows in which training sentences make it fire."""
        mlp, liked = self.mlp, self.mlp.liked
        fired = mlp.fired_in_trials.named(self.label("fires", **self.values))
        one, other = (token(word, "attended", bold=True) for word in (liked[0], liked[-1]))
        values: dict[str, Content] = {"one": one, "other": other, "count": fired.rows.length}
        clues = self.clues if self.values["found"] else None
        square = learnt_square(self.block, clues, mlp.unit) if clues else None
        values |= {"rule": mlp.is_rule, "two": len(liked) > 1, "square": bool(square)}
        self.beat("question", **self.values | values)
        if not mlp.is_rule:
            chart = fig.Chart(fired, size=Size.HUGE)
            self.show(chart, Later(chart.entries(fired))).cue("fires").also(chart.entries(fired))
            return
        axis, totals = TotalAxis(*mlp.span, self.label("own_axis")), mlp.totals_in_trials
        if square:
            self.find_the_square(square, axis)
            totals, fired = square.totals, square.passed(self.block.passage.activation)
        activation = axis.curve(*mlp.own_curve), axis.curve_name(self.label("curve"))
        if not square:
            self.show(axis, axis.cases(totals), axis.dots(totals), tempo=Tempo.STEADY).cue("bend")
        self.show(
            axis, axis.cases(totals), axis.dots(totals, fired), activation, tempo=Tempo.STEADY
        )
        quiet = axis.remark(self.label("quiet"), -1, "ink" if self.values["relu"] else "negative")
        self.cue("silent").also(axis.dip(*mlp.own_curve), quiet, tempo=Tempo.STEADY)
        self.cue("fires").also(axis.remark(self.label("strength"), 1, "mlp"), tempo=Tempo.STEADY)

    def find_the_square(self, square: Square, axis: TotalAxis) -> None:
        """The made-up square's corners slide to the totals that the model's neuron gives them."""
        made_up, clues = self.hand_made.square, self.hand_made.sketch().clues
        plot = SquarePlot(square, axis, clues)
        unnamed = TotalAxis(axis.low, axis.high, self.label("score"))

        def sliding(way: float) -> SquarePlot:
            return plot if way == 1 else SquarePlot(made_up.towards(square, way), unnamed, clues)

        self.clear_stage().show(sliding(0), tempo=Tempo.STEADY).cue("pulls").vary(sliding, 0, 1)
        self.cue("corner").also(plot.firing(self.label("region")), tempo=Tempo.LONG).cue("bend")

    def go_down(self) -> None:
        unit, answer = self.mlp.unit, self.mlp.answer
        self.beat("down", **self.values, biased=bool(self.tables.b_down.values.any()))
        answer = answer.named(self.label("its_answer"))
        empty, full = self.network(answer.empty, 1), self.network(answer, 1)

        def ours(net: WiredLayers) -> fig.Shown:
            return [net.wires(1, "mlp", starts=[unit]), net.ring(1, unit)]

        def strength(net: WiredLayers) -> fig.Part:
            return net.note(1, unit, self.label("passing"), -1)

        self.show(empty, empty.ring(1, unit), tempo=Tempo.STEADY).cue("second").also(ours(empty))
        self.cue("times").also(strength(empty), tempo=Tempo.STEADY)
        self.cue("sum").show(full, ours(full), strength(full), tempo=Tempo.STEADY)

    def guess(self, added: Table) -> Table:
        return self.guess_with(self.mlp.guess(added))

    def pushed(
        self, start: Table, end: Table, arrows: fig.Shown, place: int, share: float
    ) -> fig.Shown:
        """The stream and its guess, while what is added to it goes from `start` to `end`.

        `place` is a word to watch.
        """
        added = start.towards(end, share)
        picture = self.chart.with_guess(self.stream + added, self.guess(added), place)
        last = Later(self.chart.earlier_stream(self.stream + end))  # for the names to keep clear of
        return [picture, self.chart.earlier_stream(self.stream), last, arrows]

    def add_one_answer(self) -> None:
        answer = self.mlp.answer
        effect = self.mlp.effect(self.guesses[1], self.guess(answer))
        place = self.mlp.gainer(self.guesses[1], self.guess(answer))
        leads = facts.leaders(self.guess(answer).values[:, 0]) == [0]
        away = bool(effect["rises"]) and leads and not place
        away &= self.chart.view.pushes_from_rival(answer)
        self.beat("answer", **self.values, **effect, away=away)
        arrow = self.chart.edit(self.stream, answer, self.label("unit_name"), along=0.25)
        voted = partial(self.pushed, answer * 0, answer, arrow, place)
        self.show(voted(0), tempo=Tempo.STEADY).cue("add").vary(voted, 0, 1, Tempo.SLOW)

    def add_every_answer(self) -> None:
        biased = bool(self.tables.b_down.values.any())
        self.beat("gain", **self.values | self.gain(1, 2), biased=biased)
        added, ours = self.mlp.added, self.mlp.answer
        if self.values["silent"] or self.values["one_unit"]:
            start, arrows = added * 0, self.chart.edit(self.stream, added, self.label("added"))
        else:
            start, arrows = (
                ours,
                self.chart.edit(self.stream, ours, self.label("unit_name"), along=0.25),
            )
            rest = (added - ours).but(role="mlp")
            arrows += self.chart.edit(self.stream + ours, rest, self.label("the_rest"), along=0.9)
        every = partial(self.pushed, start, added, arrows, 0)
        self.show(every(0), tempo=Tempo.STEADY).cue("formula").vary(every, 0, 1, Tempo.SLOW)

    def write_it_as_matrices(self) -> None:
        t, unit, units = self.tables, self.mlp.unit, self.mlp.scores.rows
        self.beat("matrices", **self.values)
        rule = [fig.Text(self.label(name), size=56, lines=2) for name in ("if", "then")]
        up = DotMatrix(t.w_up.but(columns=units), column=unit, role="muted")
        down = DotMatrix(t.w_down.but(rows=units), rows=[unit], role="muted")
        formula = fig.Formula(self.label("formula"), size=56)
        picture = Column(Row(rule[0], up, down, rule[1], shares=(1, 1.9, 1.1, 1)), formula)
        self.cue("up").show(picture, Later(rule, formula))
        self.cue("stored").also(fig.InTurn(rule))
        # Keyed, so that its symbols do not fly out of the matrices and across each other.
        self.cue("formula").also(formula.part(lambda drawn: keyed(drawn, "the MLP")))

    def ask_every_word(self) -> None:
        fired = self.mlp.fired
        first, *ties = facts.leaders(fired.values[:, 0], fired.notation)
        mute, level = fired.figure(first).printed <= 0, len(ties) + 1 == fired.rows.length
        keenest: dict[str, Content] = {
            "keenest": first + 1,
            "keenest_word": token(self.block.tokens[first], bold=True),
        }
        applies = bool(self.values["found"]) and first == self.block.follow and not ties
        outcome = {"mute": mute, "level": level, "tie": bool(ties), "applies": applies}
        self.beat("alone", **self.values, **keenest, **outcome)
        lamps = FiringGrid(
            self.mlp.loudness, self.mlp.unit, self.label("same"), self.label("unit_name")
        )
        self.show(lamps, Later(lamps.layer(1), lamps.layer(2)), tempo=Tempo.STEADY)
        self.also(lamps.layer(1), tempo=Tempo.STEADY).cue("fires").also(lamps.layer(2))

    def admit_that_it_is_tidy(self) -> None:
        self.beat("caution", **self.values)
        rules = [self.label(name) for name in ("rule", "second_rule", "third_rule", "fourth_rule")]
        ours, neurons, every_rule = self.mlp.unit % SKETCHED, range(SKETCHED), range(len(rules))
        sketch = NeuronsAndRules(SKETCHED, ours, rules)
        shared, spread = sketch.wires([ours], every_rule[1:]), sketch.wires(neurons, [0])
        self.show(sketch, Later(sketch.other_rules), sketch.wires([ours], [0]))
        self.cue("rules").also(sketch.other_rules, shared).cue("neurons").also(spread)
        self.cue("machinery").also(sketch.wires(neurons, every_rule[1:], 0.35))
