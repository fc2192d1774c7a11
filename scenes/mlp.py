"""The MLP: up, bend, down. A neuron looks out for a pattern, and adds its vector if it fires."""

from functools import partial

from attnviz.illustrations.activation import ScoreAxis
from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Unfinished
from attnviz.illustrations.matrix_product import DotMatrix, VectorTimesMatrix
from attnviz.illustrations.neuron_plane import NeuronPlane
from attnviz.illustrations.neurons import FiringGrid, NeuronsAndRules
from attnviz.notation.rich import joined, plain
from attnviz.stage import (
    PX,
    BlockScene,
    Content,
    Gap,
    MlpTables,
    Size,
    Table,
    Tempo,
    facts,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.clues import clues_of
from attnviz.tables.mlp import curve, threshold_of_two_clues, two_clues

MARGIN = fig.Space(width=280 * PX)  # beside a network, for the name of the neuron that we follow
ROUND_REACH = 1.9  # of the axis that the example in round numbers stands on
SKETCHED = 8  # neurons, in the sketch of a real model


class Mlp(BlockScene):
    predicts = True

    def construct(self) -> None:
        self.mlp = mlp = MlpTables(self.block, self.tables)
        self.clues = clues_of(self.block)
        self.values = self.what_can_be_said()
        self.input = mlp.input.named(self.label("input"))
        self.scores = mlp.scores.named(self.label("scores"))
        self.activations = mlp.activations.named(self.label("activations"))
        self.w_up = DotMatrix(self.tables.w_up.but(columns=self.scores.rows), column=mlp.unit)
        self.w_down = DotMatrix(self.tables.w_down.but(rows=self.scores.rows), rows=[mlp.unit])
        self.chart, self.stream = GuessPlane(self), self.tables.middle.across(self.block.follow)
        self.say_what_is_missing()
        self.go_up()
        if self.values["found"] and mlp.steps:
            self.find_the_clues()
        self.try_a_sum()
        self.bend()
        if mlp.liked and mlp.firing:
            self.try_other_sentences()
        self.go_down()
        self.add_one_answer()
        self.add_every_answer()
        self.take_the_bend_away()
        self.ask_every_word()
        self.admit_that_it_is_tidy()

    def what_can_be_said(self) -> dict[str, Content]:
        """`known` says that there are two clues, and `found` that our neuron is their rule."""
        clues, gain = self.clues, self.gain(1, 2)
        one, other = (
            token(word, "attended", bold=True) for word in (clues.words if clues else "  ")
        )
        found = clues is not None and self.mlp.is_rule and self.mlp.liked == clues.words
        words = {"one": one, "other": other, "best": gain["best"], "random": gain["random"]}
        return self.mlp.facts | words | {"known": bool(clues), "found": found}

    def say_what_is_missing(self) -> None:
        follow, guess = self.block.follow, self.guesses[1]
        rival = self.mlp.rival(guess, self.rivals[1], self.clues)
        self.beat("why", **self.values, **rival)
        gaze = fig.Gaze(follow, self.tables.mean_weights.across(follow), digits=False)
        if rival["torn"]:
            self.show(self.chart.beside(self.stream, guess, *self.rivals), tempo=Tempo.STEADY)
            self.cue("torn").show(self.sentences_that_compete(), tempo=Tempo.STEADY)
        else:
            self.show(gaze, tempo=Tempo.STEADY)
        if self.clues:
            self.cue("holds").show(gaze, gaze.rings(self.clues.places), tempo=Tempo.STEADY)
        rule = fig.Text(self.label("rule"), size=84)
        kind = fig.Text(self.label("kind"), size=56)
        chart = self.block_map("mlp", without=("rest", "norm", "projection"))
        self.cue("rule").show(
            Column(Later(rule), chart, Later(kind), gap=Gap.WIDE), tempo=Tempo.QUICK
        )
        self.also(rule.piece_by_piece).cue("job").also(kind, tempo=Tempo.STEADY)

    def sentences_that_compete(self) -> fig.Shown:
        """The training sentences that go on with the favourite, and with its rival."""
        end, corpus = self.block.follow + 1, self.block.passage.corpus
        answers = [plain(self.guesses[1].rows.labels[it]) for it in self.rivals]
        sentences = (it for it in corpus if it[end] in answers)
        return Column(Unfinished(it[:end], it[end], size=Size.TITLE) for it in sentences)

    def go_up(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("up", **self.values, biased=bool(t.b_up.values.any()))
        sight = NeuronPlane(self.mlp.view)
        pattern, stream = sight.pattern(self.label("pattern")), sight.stream(self.label("input"))
        reach = sight.reach(self.label("reach"))
        bias = self.label("own_bias", bias=t.b_up.figure(0, unit))
        score = self.label("own_score", own=bias, score=self.scores.figure(unit))
        sum_up = fig.Text(score, size=52)
        self.show(Column(sight.plane, Later(sum_up)), stream, Later(pattern, reach))
        self.cue("question").also(pattern).cue("dot").also(InTurn(reach))
        self.cue("bias").also(sum_up, tempo=Tempo.STEADY)
        bias_row = t.b_up.named(self.label("biases"))
        product = VectorTimesMatrix(
            self.input, self.w_up, self.scores, bias=bias_row, key=self.label("key")
        )
        self.cue("every").show(product)

    def sentences_on(self, sight: NeuronPlane) -> list[fig.Shown]:
        """Each training sentence's stream, named by the words that tell it from the others."""
        liked = self.mlp.liked
        names = (
            joined(", ", (token(it, "attended" if it in liked else "ink") for it in words))
            for words in self.mlp.differences
        )
        return [sight.sentence(row, name) for row, name in enumerate(names)]

    def find_the_clues(self) -> None:
        sight = NeuronPlane(self.mlp.view)
        sentences, pattern = self.sentences_on(sight), sight.pattern(self.label("pattern"))
        steps = {
            clue: [sight.step(i, j, token(it)) for i, j, it in self.mlp.steps if it == clue]
            for clue in self.mlp.liked
        }
        self.beat("clues", **self.values, count=len(sentences))
        self.show(sight.plane, Later(sentences), pattern, Later(*steps.values()))
        self.cue("sentences").also(InTurn(sentences))
        for cue, arrows in zip(("first", "second"), steps.values(), strict=True):
            self.cue(cue).also(arrows)

    def round_neuron(self, axis: ScoreAxis, bent: float) -> tuple[fig.Part, list[fig.Shown]]:
        """What a neuron in round numbers passes on, as a line and three cases, while it bends."""
        (scores, kept), (xs, ys) = two_clues(), curve("relu", ROUND_REACH)
        passed = scores.towards(kept, bent)
        return axis.curve(xs, xs.towards(ys, bent)), [
            [
                axis.dot(scores, passed, n, fires=n == 2),
                axis.case(scores, passed, n, self.label(it)),
            ]
            for n, it in enumerate(("neither", "either", "both"))
        ]

    def round_axis(self) -> ScoreAxis:
        return ScoreAxis(
            ROUND_REACH, self.label("score"), signed=True, upright=self.label("passed")
        )

    def try_a_sum(self) -> None:
        self.beat("evidence", **self.values)
        axis = self.round_axis()
        line, (neither, either, both) = self.round_neuron(axis, 0)
        self.show(axis, line, tempo=Tempo.STEADY)
        self.cue("points").also(
            axis.heading(self.label("recipe", threshold=threshold_of_two_clues())),
            tempo=Tempo.STEADY,
        )
        self.cue("both").also(both, tempo=Tempo.STEADY)
        self.cue("either").also(InTurn([either, neither]), tempo=Tempo.STEADY)
        self.cue("backwards").also(axis.remark(self.label("backwards")), tempo=Tempo.STEADY)

    def bend(self) -> None:
        self.beat("bend", **self.values)
        sketch = self.round_axis()
        self.show(sketch, self.round_neuron(sketch, 0), tempo=Tempo.QUICK)
        self.cue("zero").vary(lambda bent: self.round_neuron(sketch, bent), 0, 1, Tempo.SLOW)
        self.cue("now").also(sketch.remark(self.label("silence")), tempo=Tempo.STEADY)
        self.cue("called").also(sketch.heading(self.label("called")), tempo=Tempo.STEADY)

        across, upright = self.label("across"), self.label("passed")
        axis = ScoreAxis(self.mlp.reach, across, upright=upright, dip=self.mlp.dip)
        firing = self.mlp.firing
        ours = axis, axis.heading(self.label("curve")), axis.curve(*self.mlp.own_curve)
        units = range(self.scores.rows.length)
        waiting = [axis.dot(self.scores, None, i) for i in units]
        risen = [axis.dot(self.scores, self.activations, i, fires=i in firing) for i in units]
        half = self.mlp.reach / 2
        sides = (
            axis.under(-half, 0, self.label("no")),
            axis.under(half, 0, self.label("yes"), "mlp"),
        )
        self.cue("ours").show(ours).cue("scores").also(InTurn(waiting))
        self.cue("fires").also(risen, sides, without=waiting)

    def try_other_sentences(self) -> None:
        """What the neuron looks for shows in which training sentences make it fire."""
        mlp, liked = self.mlp, self.mlp.liked
        fired = mlp.fired_in_trials.named(self.label("fires", **self.values))
        one, other = (token(word, "attended", bold=True) for word in (liked[0], liked[-1]))
        values: dict[str, Content] = {"one": one, "other": other, "count": fired.rows.length}
        self.beat("question", **self.values | values, rule=mlp.is_rule, two=len(liked) > 1)
        if not mlp.is_rule:
            chart = fig.Chart(fired, size=Size.HUGE)
            self.show(chart, Later(chart.entries(fired))).cue("fires").also(chart.entries(fired))
            return
        sight = NeuronPlane(mlp.view)
        sentences = self.sentences_on(sight)
        line, pattern = sight.threshold(self.label("beyond")), sight.pattern(self.label("pattern"))
        strength = sight.plane.name(
            mlp.view.streams, len(sentences) - 1, self.label("strength"), size=48, role="mlp"
        )
        self.show(sight.plane, sentences, pattern, Later(line, strength)).cue("line").also(line)
        self.cue("fires").also(strength, tempo=Tempo.STEADY)

    def go_down(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("down", **self.values, biased=bool(t.b_down.values.any()))
        total, answer = self.mlp.added.named(self.label("total")), self.mlp.answer
        answer = answer.named(self.label("its_answer"))
        empty, full = (
            fig.Network([self.activations, it], [t.w_down]) for it in (answer.empty, answer)
        )
        note = self.note(empty.unit(0, unit), self.label("state"))
        self.show(
            MARGIN, empty, note, Later(empty.part(lambda drawn: drawn.links)), tempo=Tempo.STEADY
        )
        self.cue("second").also(empty.wires(0, "mlp", start=unit, numbered=True))
        unwired = Later(full.part(lambda drawn: drawn.links))
        self.cue("times").also(full, unwired, without=empty, tempo=Tempo.STEADY)
        bias = t.b_down.named(self.label("biases"))
        self.cue("sum").show(VectorTimesMatrix(self.activations, self.w_down, total, bias=bias))

    def guess(self, added: Table) -> Table:
        return self.guess_with(self.mlp.guess(added))

    def pushed(self, edit: Table, name: Content, place: int, share: float) -> fig.Shown:
        """The stream and its guess, with a share of an edit added. `place` is a word to watch."""
        part = edit * share
        picture = self.chart.beside(self.stream + part, self.guess(part), place, self.rivals[1])
        return [picture, self.chart.ghost(self.stream), self.chart.edit(self.stream, edit, name)]

    def add_one_answer(self) -> None:
        answer = self.mlp.answer
        effect = self.mlp.effect(self.guesses[1], self.guess(answer))
        place = self.mlp.gainer(self.guesses[1], self.guess(answer))
        leads = facts.leaders(self.guess(answer).values[:, 0]) == [0]
        away = bool(effect["rises"]) and leads and not place
        away &= self.chart.view.pushes_from_rival(answer)
        rival = self.mlp.rival(self.guesses[1], self.rivals[1], self.clues)["rival"]
        introduced = bool(self.mlp.liked and self.mlp.firing) and self.comes_after("mlp_question")
        self.beat("answer", **self.values, **effect, away=away, rival=rival, introduced=introduced)
        voted = partial(self.pushed, answer, self.label("unit_name"), place)
        self.show(voted(0), tempo=Tempo.STEADY).cue("add").vary(voted, 0, 1)
        rule = [fig.Text(self.label(name), size=60) for name in ("if", "then")]
        stored = Rows(rule, [self.w_up, self.w_down], gap=Gap.WIDE * 0.8)
        self.cue("stored").show(stored, fig.Chance(self.guess(answer), place, size=330))

    def add_every_answer(self) -> None:
        self.beat("gain", **self.values | self.gain(1, 2))
        formula = fig.Formula(self.label("formula"))

        def every(share: float) -> fig.Shown:
            picture = self.pushed(self.mlp.added, self.label("added"), 0, share)
            return Column(picture, Later(formula))

        self.show(every(0), tempo=Tempo.STEADY).cue("result").vary(every, 0, 1, Tempo.SLOW)
        self.cue("formula").also(formula)

    def take_the_bend_away(self) -> None:
        t = self.tables
        self.beat("straight", **self.values)
        product = DotMatrix((t.w_up @ t.w_down).but(role="mlp").named(self.label("product")))
        formula = fig.Formula(self.label("formula"), size=Size.HUGE)
        matrices = Row(
            DotMatrix(t.w_up), "×", DotMatrix(t.w_down), Later("=", product), gap=Gap.NORMAL
        )
        self.cue("straighten").show(Column(matrices, Later(formula)), tempo=Tempo.STEADY)
        self.cue("two").also(InTurn(["=", product]), tempo=Tempo.STEADY)
        self.cue("one").also(formula, tempo=Tempo.STEADY)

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

    def note(self, unit: fig.Part, more: Content) -> fig.Part:
        lines = fig.Text(self.label("unit_name"), size=52, bold=True), fig.Text(more, size=40)
        return fig.level_with(unit, MARGIN, Column(lines, gap=0))
