"""The MLP: a neuron built by hand, the model's own neurons, and the matrices that hold them."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.activation import NeuronSketch, TotalAxis
from attnviz.illustrations.guess_plane import GuessPlane
from attnviz.illustrations.guessing import Unfinished
from attnviz.illustrations.matrix_product import DotMatrix
from attnviz.illustrations.neurons import FiringGrid, NeuronsAndRules
from attnviz.illustrations.wired_layers import WiredLayers
from attnviz.notation.rich import plain, rich
from attnviz.stage import BlockScene, Content, Gap, MlpTables, Size, Table, Tempo, facts, token
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.clues import clues_of
from attnviz.tables.mlp import CountingNeuron, curve

ROUND_REACH = 2.4  # of the axis that the made-up neuron stands on
SKETCHED = 8  # neurons, in the sketch of a real model


class Mlp(BlockScene):
    predicts = True

    def construct(self) -> None:
        self.mlp, self.clues = MlpTables(self.block, self.tables), clues_of(self.block)
        self.chart, self.stream = GuessPlane(self), self.tables.middle.across(self.block.follow)
        self.values = self.what_can_be_said()
        cases = [self.label(it) for it in ("neither", "either", "both")]
        self.counter = CountingNeuron(self.block, self.clues, cases)
        self.axis = TotalAxis(ROUND_REACH, self.label("score"))
        self.say_what_is_missing()
        self.count_the_clues()
        self.bend()
        self.push()
        self.take_the_bend_away()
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
        self.beat("why", **self.values)
        if self.values["torn"]:
            picture = self.chart.beside(self.stream, self.guesses[1], *self.rivals)
            self.show(picture, tempo=Tempo.STEADY)
            self.cue("torn").show(self.sentences_that_compete(), tempo=Tempo.STEADY)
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

    def sentences_that_compete(self) -> fig.Shown:
        """The training sentences that have either clue."""
        end, corpus, clues = self.block.follow + 1, self.block.passage.corpus, self.clues
        assert clues
        sentences = (it for it in corpus if any(it[i] == clues.sentence[i] for i in clues.places))
        return Column(Unfinished(it[:end], it[end], size=Size.TITLE) for it in sentences)

    def sketch(self) -> NeuronSketch:
        """The made-up neuron, as far as its bias."""
        clues = [self.label(it) for it in ("first_input", "second_input")]
        bias = self.label("sketch_bias", bias=self.counter.bias)
        return NeuronSketch(clues, self.label("point"), bias=bias)

    def bent(self, share: float) -> list[fig.Part]:
        """The made-up neuron's curve, from straight at 0 to bent at 1, and its pushes."""
        (xs, ys), totals = curve("relu", ROUND_REACH), self.counter.totals
        passed = totals.towards(self.counter.passed, share)
        return [self.axis.curve(xs, xs.towards(ys, share)), self.axis.pushes(totals, passed)]

    def count_the_clues(self) -> None:
        self.beat("evidence", **self.values)
        counts, totals, axis = self.counter.counts, self.counter.totals, self.axis
        self.show(replace(self.sketch(), bias=""), tempo=Tempo.STEADY)

        def sliding(way: float) -> list[fig.Part]:
            return [axis.cases(now := counts.towards(totals, way)), axis.dots(now)]

        self.cue("try").show(axis, tempo=Tempo.STEADY).also(sliding(0))
        self.cue("bias").also(axis.remark(self.sketch().bias, 1), tempo=Tempo.STEADY)
        self.vary(sliding, 0, 1, Tempo.SLOW)

    def bend(self) -> None:
        self.beat("bend", **self.values)
        totals, axis, line = self.counter.totals, self.axis, self.bent(1)[0]
        waiting, risen = axis.dots(totals), axis.dots(totals, self.counter.passed)
        self.show(axis, axis.cases(totals), waiting, tempo=Tempo.STEADY)
        self.cue("zero").also(line, axis.curve_name(self.label("passed")))
        silent = axis.remark(self.label("silence"), -1)
        self.cue("scores").also(silent, tempo=Tempo.STEADY)
        self.cue("fires").also(risen, without=waiting, tempo=Tempo.STEADY)
        self.cue("called").also(axis.remark(self.label("called"), -1, "mlp"), without=silent)

    def push(self) -> None:
        self.beat("push", **self.values)
        axis, (line, pushes), sketch = self.axis, self.bent(1), replace(self.sketch(), bends=True)
        self.show(sketch, tempo=Tempo.STEADY)
        self.cue("vector").show(replace(sketch, push=self.label("its_push")), tempo=Tempo.STEADY)
        name = axis.curve_name(self.label("passed"))
        self.cue("harder").show(axis, axis.cases(self.counter.totals), line, name)
        self.cue("ours").also(pushes, tempo=Tempo.STEADY)
        self.cue("others").also(axis.remark(self.label("no_push"), -1), tempo=Tempo.STEADY)

    def take_the_bend_away(self) -> None:
        axis, rival = self.axis, plain(rich(self.values["rival"]))
        bystander = self.counter.bystander(self.block, rival) if self.values["torn"] else ""
        self.beat("straight", **self.values, bystander=bystander, misleads=bool(bystander))
        self.show(axis, axis.cases(self.counter.totals), self.bent(1), tempo=Tempo.QUICK)
        self.cue("straighten").vary(self.bent, 1, 0, Tempo.SLOW)
        backwards = axis.remark(self.label("backwards"), 1, "negative")
        self.cue("two").also(backwards, tempo=Tempo.STEADY)
        self.cue("one").also(axis.curve_name(self.label("plain_sum")), tempo=Tempo.STEADY)

    def network(self, edit: Table, link: int, *, is_lit: bool = True) -> WiredLayers:
        """The MLP, with an `edit` coming out of it. Only one `link` has its wires drawn."""
        mlp = self.mlp
        layers = mlp.input.named(self.label("input")), mlp.activations.named(self.label("neurons"))
        links = (None, self.tables.w_down) if link else (self.tables.w_up, None)
        firing = mlp.firing if is_lit else ()
        return WiredLayers([*layers, edit], links, firing=firing, signs=self.label("signs"))

    def go_up(self) -> None:
        unit, bias = self.mlp.unit, self.tables.b_up
        values: dict[str, Content] = {
            "bias": bias.figure(0, unit),
            "biased": bool(bias.values.any()),
        }
        self.beat("up", **self.values, **values)
        edit = self.mlp.added.named(self.label("total")).empty
        dark, lit = self.network(edit, 0, is_lit=False), self.network(edit, 0)
        ours = dark.wires(0, "ink", ends=[unit])
        total = dark.note(1, unit, self.label("own_total", total=self.mlp.scores.figure(unit)), 1)
        self.show(dark).cue("ours").also(dark.ring(1, unit), tempo=Tempo.QUICK)
        self.cue("question").also(ours).cue("bias").also(total, tempo=Tempo.STEADY)
        self.cue("every").also(dark.wires(0, "ink"), without=[total, ours])
        wires = lit.wires(0, "ink", ends=self.mlp.firing or [unit])
        self.cue("fires").show(lit, wires, lit.ring(1, unit), tempo=Tempo.STEADY)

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
        axis, totals = TotalAxis(mlp.reach, self.label("own_axis")), mlp.totals_in_trials
        waiting = axis.dots(totals)
        self.show(axis, tempo=Tempo.STEADY).cue("line").also(axis.cases(totals), waiting)
        self.cue("bend").also(axis.curve(*mlp.own_curve), axis.curve_name(self.label("curve")))
        self.cue("silent").also(axis.remark(self.label("quiet"), -1), tempo=Tempo.STEADY)
        strength = axis.remark(self.label("strength"), 1, "mlp")
        self.cue("fires").also(axis.dots(totals, fired), strength, without=waiting)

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
        picture = self.chart.beside(self.stream + added, self.guess(added), place, self.rivals[1])
        return [picture, self.chart.earlier_stream(self.stream), arrows]

    def add_one_answer(self) -> None:
        answer = self.mlp.answer
        effect = self.mlp.effect(self.guesses[1], self.guess(answer))
        place = self.mlp.gainer(self.guesses[1], self.guess(answer))
        leads = facts.leaders(self.guess(answer).values[:, 0]) == [0]
        away = bool(effect["rises"]) and leads and not place
        away &= self.chart.view.pushes_from_rival(answer)
        self.beat("answer", **self.values, **effect, away=away)
        arrow = self.chart.edit(self.stream, answer, self.label("unit_name"))
        voted = partial(self.pushed, answer * 0, answer, arrow, place)
        self.show(voted(0), tempo=Tempo.STEADY).cue("add").vary(voted, 0, 1)

    def add_every_answer(self) -> None:
        view, end = self.chart.view, self.tables.output.across(self.block.follow)
        deep = view.is_deep(end) and not view.is_deep(self.stream)
        self.beat("gain", **self.values | self.gain(1, 2), deep=deep)
        added, ours = self.mlp.added, self.mlp.answer
        if self.values["silent"] or self.values["one_unit"]:
            start, arrows = added * 0, self.chart.edit(self.stream, added, self.label("added"))
        else:
            start, arrows = ours, self.chart.edit(self.stream, ours, self.label("unit_name"))
            rest = (added - ours).but(role="mlp")
            arrows += self.chart.edit(self.stream + ours, rest, self.label("the_rest"))
        every = partial(self.pushed, start, added, arrows, 0)
        self.show(every(0), tempo=Tempo.STEADY).cue("formula").vary(every, 0, 1)

    def write_it_as_matrices(self) -> None:
        t, unit, units = self.tables, self.mlp.unit, self.mlp.scores.rows
        self.beat("matrices", **self.values)
        rule = [fig.Text(self.label(name), size=56) for name in ("if", "then")]
        up = DotMatrix(t.w_up.but(columns=units), column=unit)
        down = DotMatrix(t.w_down.but(rows=units), rows=[unit])
        formula = fig.Formula(self.label("formula"), size=56)
        picture = Column(fig.Rows(rule, (up, down), gap=0), formula)
        self.cue("up").show(picture, Later(rule, formula))
        self.cue("stored").also(fig.InTurn(rule)).cue("formula").also(formula)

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
