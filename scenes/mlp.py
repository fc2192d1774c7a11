"""The MLP: up, bend, down. A neuron looks out for a pattern, and adds its vector if it fires."""

import numpy as np

from attnviz.illustrations.guessing import Onward, at_a_glance, bracketed
from attnviz.illustrations.neurons import Lamps, Matrix, ScoreAxis, Tangle
from attnviz.notation.rich import joined, rich
from attnviz.stage import (
    PX,
    BlockScene,
    Content,
    Drawable,
    Gap,
    MlpTables,
    Network,
    Size,
    Table,
    Tempo,
    arithmetic,
    facts,
    shapes,
    token,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.tables.clues import clues_of
from attnviz.tables.mlp import curve, two_clues

MARGIN = fig.Space(width=280 * PX)  # beside a network, for the name of the neuron that we follow
ROUND_REACH = 1.6  # of the axis that the example in round numbers stands on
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
        self.w_up = Matrix(self.tables.w_up.but(columns=self.scores.rows), column=mlp.unit)
        self.w_down = Matrix(self.tables.w_down.but(rows=self.scores.rows), row=mlp.unit)
        self.say_what_is_missing()
        self.go_up()
        self.try_a_sum()
        self.bend()
        if mlp.liked and mlp.firing:
            self.try_other_sentences()
        self.go_down()
        self.add_one_answer()
        self.take_the_bend_away()
        self.ask_every_word()
        self.add_every_answer()
        self.admit_that_it_is_tidy()

    def what_can_be_said(self) -> dict[str, Content]:
        """`known` says that there are two clues, and `found` that our neuron is their rule."""
        clues, gain = self.clues, self.gain(1, 2)
        one, other = (token(word, "value", bold=True) for word in (clues.words if clues else "  "))
        found = clues is not None and self.mlp.is_rule and self.mlp.liked == clues.words
        words = {"one": one, "other": other, "best": gain["best"], "random": gain["random"]}
        return self.mlp.facts | words | {"known": bool(clues), "found": found}

    def say_what_is_missing(self) -> None:
        follow, guess = self.block.follow, self.guesses[1]
        rival = self.mlp.rival(guess, self.clues)
        self.beat("why", **self.values, **rival)
        gaze = fig.Gaze(follow, self.tables.mean_weights.across(follow), digits=False)
        second = fig.Chance(guess, self.mlp.runner_up(guess), size=330) if rival["torn"] else None
        picture = Column(gaze, Row(fig.Chance(guess, size=330), second), shares=(1.25, 1))
        self.show(picture, Later(gaze.arcs, second))
        self.cue("holds").also(gaze.arcs, gaze.rings(self.clues.places if self.clues else ()))
        if second:
            self.cue("torn").also(second)
        rule = fig.Text(self.label("rule"), size=84)
        kind = fig.Text(self.label("kind"), size=56)
        chart = self.block_map("mlp", without=("rest", "norm", "projection"))
        self.cue("rule").show(Column(Later(rule, chart, kind), gap=Gap.WIDE), tempo=Tempo.QUICK)
        self.also(rule.piece_by_piece).cue("job").also(InTurn([chart, kind]))

    def go_up(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("up", **self.values, biased=bool(t.b_up.values.any()))
        empty, one, every = (
            fig.Network([self.input, scores], [t.w_up])
            for scores in (self.scores.empty, self.scores.filled(unit), self.scores)
        )
        wires = empty.part(lambda drawn: drawn.links)
        note = self.note(empty.unit(1, unit), self.label("own_bias", bias=t.b_up.figure(0, unit)))
        self.show(empty, MARGIN, Later(wires), line=True)
        self.cue("question").also(note, empty.wires(0, "mlp", end=unit, numbered=True))
        self.cue("dot").work(self.scores.worked(unit))
        self.also(
            one, Later(one.part(lambda drawn: drawn.links)), without=empty, tempo=Tempo.STEADY
        )
        self.cue("every").also(every, without=one)
        self.cue("matrix").show(through(self.input, self.w_up, self.scores), self.line, line=True)

    def cases(self, axis: ScoreAxis) -> list[fig.Part]:
        """Under each case's score, its name and its sum."""
        points, scores, _ = two_clues()
        names = [self.label(name) for name in ("neither", "first_only", "second_only", "both")]
        sums = (
            self.label("sum", case=name, first=points.figure(n, 0), second=points.figure(n, 1))
            for n, name in enumerate(names)
        )
        return [axis.under(scores.values[n, 0], int(n == 2), it) for n, it in enumerate(sums)]

    def try_a_sum(self) -> None:
        _, scores, _ = two_clues()
        self.beat("evidence", **self.values)
        axis = ScoreAxis(ROUND_REACH, self.label("score"), notes=2)
        cases = [[axis.dot(scores, None, n), name] for n, name in enumerate(self.cases(axis))]
        recipe = fig.Text(self.label("recipe"), size=Size.HUGE)
        self.show(Column(Later(recipe), axis, gap=0)).cue("points").also(recipe.piece_by_piece)
        for cue, shown in {"both": cases[3:], "either": cases[1:3], "neither": cases[:1]}.items():
            self.cue(cue).also(shown, tempo=Tempo.STEADY)
        self.cue("steps").also(axis.steps(np.unique(scores.values).tolist(), self.label("step")))

    def bend(self) -> None:
        _, scores, bent = two_clues()
        self.beat("bend", **self.values)
        axis = ScoreAxis(ROUND_REACH, self.label("score"), notes=2)
        xs, ys = curve("relu", ROUND_REACH)
        names, lying = self.cases(axis), [axis.dot(scores, None, n) for n in range(4)]
        risen = [axis.dot(scores, bent, n, fires=n == 3) for n in range(4)]
        neither, either, both = (
            axis.over(scores, bent, n, self.label("gives", result=bent.figure(n)))
            for n in (0, 1, 3)
        )
        self.show(axis, names, lying, tempo=Tempo.STEADY)
        self.cue("zero").also(axis.curve(xs, ys * 0), neither)
        self.cue("now").also(either, tempo=Tempo.STEADY)
        self.cue("together").show(axis, names, risen, axis.curve(xs, ys), neither, either)
        self.also(both, tempo=Tempo.QUICK)
        self.cue("called").also(axis.heading(self.label("called")), tempo=Tempo.STEADY)

        axis, firing = ScoreAxis(self.mlp.reach, self.label("across")), self.mlp.firing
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
        one, other = (token(word, "value", bold=True) for word in (liked[0], liked[-1]))
        values: dict[str, Content] = {"one": one, "other": other, "count": fired.rows.length}
        for n, words in enumerate(mlp.differences):
            quoted = (self.label("quoted", trial=token(word)) for word in words)
            values[f"miss_{n}"] = joined(self.label("and"), quoted)
        self.beat("question", **self.values | values, rule=mlp.is_rule, two=len(liked) > 1)
        chart = fig.Chart(fired, size=Size.HUGE)
        self.show(chart, Later(chart.entries(fired)))
        for row in range(fired.rows.length - 1) if mlp.is_rule else ():
            self.cue("nothing").also(chart.entries(fired, row), tempo=Tempo.QUICK)
        self.cue("fires").also(chart.entries(fired))

    def go_down(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("down", **self.values, biased=bool(t.b_down.values.any()))
        total = self.mlp.added.named(self.label("total"))
        empty, full = (
            fig.Network([self.activations, it], [t.w_down]) for it in (total.empty, total)
        )
        note = self.note(empty.unit(0, unit), self.label("state"))
        self.show(MARGIN, empty, Later(empty.part(lambda drawn: drawn.links)), line=True)
        self.cue("second").also(note, empty.wires(0, "mlp", start=unit, numbered=True))
        row, answer = t.w_down.row(unit), self.mlp.answer.column()
        scaled = arithmetic.scaled_vector(
            self.activations.figure(unit), row, answer, ("ink", "mlp")
        )
        line = rich(self.label("its_answer"), "   ", scaled)
        self.cue("times").work(line)
        self.cue("silent").also(full, without=empty)
        self.cue("sum").show(through(self.activations, self.w_down, total), self.line, line=True)

    def guess(self, added: Table) -> Table:
        return self.guess_with(self.mlp.guess(added))

    def add_one_answer(self) -> None:
        answer = self.mlp.answer
        effect = self.mlp.effect(self.guesses[1], self.guess(answer))
        place = self.mlp.gainer(self.guesses[1], self.guess(answer))
        self.beat("answer", **self.values, **effect)
        vector = at_a_glance(bracketed(answer, self.label("its_answer")))
        onward = Onward(self.label("add"), "mlp")

        def voted(share: float) -> fig.Shown:
            return Row(vector, onward, fig.Chance(self.guess(answer * share), place, size=520))

        self.show(voted(0)).cue("add").vary(voted, 0, 1)
        rule = [fig.Text(self.label(name), size=60) for name in ("if", "then")]
        stored = Rows(rule, [self.w_up, self.w_down], gap=Gap.WIDE * 0.8)
        self.cue("stored").show(stored, fig.Chance(self.guess(answer), place, size=330))

    def take_the_bend_away(self) -> None:
        t, (unbent, linear) = self.tables, self.mlp.unbent
        self.beat("straight", **self.values)
        x, out = self.input.named(self.label("in")), self.label("out")

        def straightened(share: float) -> fig.Shown:
            hidden = self.activations.towards(unbent.named(self.activations.name), share)
            added = self.mlp.added.named(out).towards(linear.named(out), share)
            net = fig.Network([x, self.scores, hidden, added], [t.w_up, None, t.w_down])
            return [net, net.part(lambda drawn: small_curves(drawn, *self.mlp.bend(share)))]

        self.show(straightened(0)).cue("straighten").vary(straightened, 0, 1, Tempo.SLOW)
        product = (t.w_up @ t.w_down).but(role="mlp").named(self.label("product"))
        two = fig.Network([x, self.scores.but(ring=None), linear.named(out)], [t.w_up, t.w_down])
        one = fig.Network([x, linear.named(out)], [product])
        formula = fig.Formula(self.label("formula"), size=52)
        self.cue("two").show(Column(Row(two, Later("=", one), shares=(8, 1, 5.6)), Later(formula)))
        self.cue("one").also(InTurn(["=", one])).cue("hundred").also(formula, tempo=Tempo.STEADY)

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
        chart = self.block_map("mlp", every_word=True, without=("rest", "norm", "projection"))
        self.show(chart, chart.parcels("mlp", 0))
        self.cue("every").vary(lambda way: chart.parcels("mlp", way), 0, 1, Tempo.SLOW)
        lamps = Lamps(self.mlp.loudness, self.mlp.unit, self.label("same"), self.label("unit_name"))
        self.cue("asked").show(lamps, Later(lamps.layer(1), lamps.layer(2)), tempo=Tempo.STEADY)
        self.also(lamps.layer(1), tempo=Tempo.STEADY).cue("fires").also(lamps.layer(2))

    def add_every_answer(self) -> None:
        t = self.tables
        self.beat("gain", **self.values | self.gain(1, 2))
        added, formula = (
            self.mlp.added.named(self.label("added")),
            fig.Formula(self.label("formula")),
        )
        net = fig.Network([self.input, self.activations, added], [t.w_up, t.w_down])

        def every(share: float) -> fig.Shown:
            guess = self.guess(added * share)
            return Column(Row(net, fig.Chance(guess), shares=(3, 1)), Later(formula))

        self.show(every(0)).cue("result").vary(every, 0, 1).cue("formula").also(formula)

    def admit_that_it_is_tidy(self) -> None:
        self.beat("caution", **self.values)
        rules = [self.label(name) for name in ("rule", "second_rule", "third_rule", "fourth_rule")]
        ours, neurons, every_rule = self.mlp.unit % SKETCHED, range(SKETCHED), range(len(rules))
        sketch = Tangle(SKETCHED, ours, rules)
        shared, spread = sketch.wires([ours], every_rule[1:]), sketch.wires(neurons, [0])
        self.show(sketch, Later(sketch.other_rules), sketch.wires([ours], [0]))
        self.cue("rules").also(sketch.other_rules, shared).cue("neurons").also(spread)
        self.cue("machinery").also(sketch.wires(neurons, every_rule[1:], 0.35))

    def note(self, unit: fig.Part, more: Content) -> fig.Part:
        lines = fig.Text(self.label("unit_name"), size=52, bold=True), fig.Text(more, size=40)
        return fig.level_with(unit, MARGIN, Column(lines, gap=0))


def through(vector: Table, matrix: Matrix, result: Table) -> Row:
    """A vector that goes through a matrix, and what comes out."""
    ends = [at_a_glance(bracketed(it, it.name), 48) for it in (vector, result)]
    return Row(ends[0], Onward(), matrix, Onward(), ends[1], shares=(3, 1, 6, 1, 3), gap=Gap.NORMAL)


def small_curves(net: Network, xs: Table, ys: Table) -> Drawable:
    """A small copy of the activation function beside each neuron."""
    curve = np.hstack([xs.values, ys.values - (ys.values.max() + ys.values.min()) / 2])
    return [
        shapes.curve(curve * box.height * (0.3, 0.22) + (net.gaps[1].x, box.y), "ink")
        for box in net.boxes[1].values()
    ]
