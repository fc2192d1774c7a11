"""The MLP: up, bend, down. A hidden unit asks a question, and adds its answer if it fires."""

import numpy as np

from attnviz.stage import (
    BlockScene,
    Box,
    Chart,
    Content,
    Drawable,
    MlpTables,
    Network,
    Size,
    Table,
    Tempo,
    arithmetic,
    facts,
    shapes,
    token,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row

MARGIN = fig.Space(share=0.35)  # beside a network, for the name of the unit that we follow


class Mlp(BlockScene):
    part = "mlp"

    def construct(self) -> None:
        self.mlp = mlp = MlpTables(self.block, self.tables)
        self.values = mlp.facts | {"random": self.gain(1, 2)["random"]}
        self.input = mlp.input.named(self.label("input"))
        self.scores = mlp.scores.named(self.label("scores"))
        self.activations = mlp.activations.named(self.label("activations"))
        self.say_what_is_missing()
        self.go_up()
        self.bend()
        self.go_down()
        self.take_the_bend_away()
        self.ask_every_word()
        if mlp.liked and mlp.firing:
            self.try_other_sentences()
        self.add_one_answer()
        self.add_every_answer()

    def say_what_is_missing(self) -> None:
        weights = self.tables.mean_weights.across(self.block.follow)
        read = [self.block.tokens[i] for i in sorted(weights.longest_rows[:2])]
        known = self.block.origin["trained"] and len(set(read)) == 2
        self.beat("why", **self.values, known=known, one=read[0], other=read[-1])
        gaze, guess = fig.Gaze(self.block.follow, weights, digits=False), fig.Chart(self.guesses[1])
        rule = fig.Text(self.label("rule", best=self.gain(1, 2)["best"]), size=Size.HUGE)
        kind = fig.Text(self.label("kind"), size=Size.BODY, role="muted")
        self.show(Column(gaze, Later(kind, rule)), Later(guess), gaze.parcels(0))
        self.vary(gaze.parcels, 0, 1, Tempo.SLOW).also(guess, without=gaze.parcels(1))
        self.cue("rule").also(InTurn([kind, rule.piece_by_piece]))

    def go_up(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("up", **self.values, biased=bool(t.b_up.values.any()))
        empty, one, every = (
            fig.Network([self.input, scores], [t.w_up])
            for scores in (self.scores.empty, self.scores.filled(unit), self.scores)
        )
        asking = empty.wires(0, "mlp", end=unit, numbered=True)
        note = self.note(empty.unit(1, unit), self.label("own_bias", bias=t.b_up.figure(0, unit)))
        self.show(empty, MARGIN, Later(empty.beyond(0)), line=True).also(empty.beyond(0))
        self.cue("question").also(note, asking).work(self.scores.worked(unit))
        self.also(one, without=empty, tempo=Tempo.STEADY).cue("every").also(every, without=one)

    def bend(self) -> None:
        self.beat("bend", **self.values)
        graph = fig.Graph(self.label("across"), self.label("curve"))
        curve = graph.curve(*self.mlp.bend())
        before, after = fig.Network([self.scores]), fig.Network([self.activations])
        units = {
            i: "mlp" if i in self.mlp.firing else "muted" for i in range(len(self.scores.values))
        }
        waiting = [graph.point(self.scores, None, i, role) for i, role in units.items()]
        risen = [graph.point(self.scores, self.activations, i, role) for i, role in units.items()]
        yes, no = fig.Text(self.label("yes"), role="mlp"), fig.Text(self.label("no"), role="muted")
        self.show(before, Column(graph, Row(Later(no, yes))), Later(after, curve, waiting))
        self.also(curve).cue("scores").also(InTurn(waiting), no)
        self.cue("fires").also(risen, yes, without=waiting).also(after)

    def go_down(self) -> None:
        unit, t = self.mlp.unit, self.tables
        self.beat("down", **self.values, biased=bool(t.b_down.values.any()))
        total = self.mlp.added.named(self.label("total"))
        empty, full = (
            fig.Network([self.activations, it], [t.w_down]) for it in (total.empty, total)
        )
        note = self.note(empty.unit(0, unit), self.label("state"))
        self.show(MARGIN, empty, line=True)
        self.also(note, empty.wires(0, "mlp", start=unit, numbered=True), tempo=Tempo.STEADY)
        row, answer = t.w_down.row(unit), self.mlp.answer.column()
        line = arithmetic.scaled_vector(self.activations.figure(unit), row, answer, ("ink", "mlp"))
        self.cue("times").work(self.label("its_answer"), "  =  ", line)
        others = [empty.wires(0, "muted", start=i) for i in self.mlp.firing if i != unit]
        self.cue("sum").also(InTurn(others), full, without=empty)

    def take_the_bend_away(self) -> None:
        t, (unbent, linear) = self.tables, self.mlp.unbent
        self.beat("straight", **self.values)
        x, out = self.input.named(self.label("in")), self.label("out")

        def straightened(share: float) -> fig.Shown:
            hidden = self.activations.towards(unbent.named(self.activations.name), share)
            added = self.mlp.added.named(out).towards(linear.named(out), share)
            net = fig.Network([x, self.scores, hidden, added], [t.w_up, None, t.w_down])
            return [
                net,
                net.part(lambda drawn: small_curves(drawn, *self.mlp.bend(share, whole=False))),
            ]

        self.show(straightened(0)).cue("straighten").vary(straightened, 0, 1, Tempo.SLOW)
        product = (t.w_up @ t.w_down).but(role="mlp").named(self.label("product"))
        two = fig.Network([x, self.scores.but(ring=None), linear.named(out)], [t.w_up, t.w_down])
        one = fig.Network([x, linear.named(out)], [product])
        formula = fig.Formula(self.label("formula"), size=Size.LARGE)
        self.cue("two").show(Column(Row(two, Later("=", one)), Later(formula)), rail=False)
        self.cue("one").also(InTurn(["=", one])).also(formula, tempo=Tempo.STEADY)

    def ask_every_word(self) -> None:
        fired = self.mlp.fired.named(self.label("fires", **self.values))
        first, *ties = facts.leaders(fired.values[:, 0], fired.notation)
        mute, level = fired.figure(first).printed <= 0, len(ties) + 1 == fired.rows.length
        keenest = {"keenest": first + 1, "keenest_word": token(self.block.tokens[first], bold=True)}
        self.beat("alone", **self.values, **keenest, mute=mute, level=level, tie=bool(ties))
        chart = fig.Chart(None, fired, size=Size.HUGE)
        copies = chart.part(self.a_copy_in_each_row)
        self.show(chart, Later(chart.panel(fired))).also(copies)
        self.cue("fires").also(chart.entries(fired), chart.panel(fired))

    def a_copy_in_each_row(self, chart: Chart) -> Drawable:
        """The same MLP once for each word, with an arrow in and an arrow out."""
        lane, copies = chart.panels[0], InTurn()
        for i in chart.rows:
            box = Box.at(lane.x, chart.y(i), lane.width / 2, min(0.8 * chart.pitch, 1))
            ways = np.array([[lane.left, box.left], [box.right, lane.right]])
            ends = np.stack(np.broadcast_arrays(ways, box.y, 0), axis=-1)
            name = write(box, self.label("same"), size=Size.BODY, role="mlp")
            copies.append(
                [shapes.outline(box, "mlp"), name, [shapes.arrow(*it, "muted") for it in ends]]
            )
        return copies

    def try_other_sentences(self) -> None:
        """What the unit asks shows in which training sentences make it fire."""
        fired, liked = self.mlp.fired_in_trials, self.mlp.liked
        fired = fired.named(self.label("fires", **self.values))
        only = [it for i, it in enumerate(self.mlp.trials) if fired.figure(i).printed > 0]
        rule = len(liked) == 2 and len(only) == 1 and set(liked) <= set(only[0])
        one, other = (token(word, "mlp", bold=True) for word in (liked[0], liked[-1]))
        self.beat("question", **self.values, rule=rule, two=len(liked) > 1, one=one, other=other)
        chart = fig.Chart(fired, size=Size.HUGE)
        self.show(chart, Later(chart.entries(fired)))
        self.cue("fires").also(chart.entries(fired), tempo=Tempo.LONG)

    def add_one_answer(self) -> None:
        answer = self.mlp.answer.named(self.label("its_answer", **self.values))
        effect = self.mlp.effect(self.guesses[1], self.guess_with(self.mlp.guess(answer)))
        self.beat("answer", **self.values, **effect)
        self.show(self.compared(answer, answer * 0))
        self.cue("add").vary(lambda share: self.compared(answer, answer * share), 0, 1)

    def add_every_answer(self) -> None:
        self.beat("gain", **self.values | self.gain(1, 2))
        whole = self.mlp.added.named(self.label("added"))
        formula = fig.Formula(self.label("formula"))

        def every(share: float) -> fig.Shown:
            change = self.mlp.answer.towards(whole, share).named(whole.name)
            return Column(self.compared(change, change), Later(formula))

        self.show(every(0), tempo=Tempo.QUICK).vary(every, 0, 1).cue("formula").also(formula)

    def note(self, unit: fig.Part, more: Content) -> fig.Part:
        lines = fig.Text(self.label("unit_name"), bold=True), fig.Text(more, size=Size.BODY)
        return fig.level_with(unit, MARGIN, Column(lines, gap=0))

    def compared(self, change: Table, added: Table) -> Row:
        """A change to the stream, then the guess without it, and with as much as is `added`."""
        before = self.guesses[1].named(self.label("without"))
        after = self.guess_with(self.mlp.guess(added)).named(self.label("with"))
        bars = fig.UprightBars(change, reach=[self.mlp.answer, self.mlp.added])
        return Row(bars, fig.Chart(before, after))


def small_curves(net: Network, xs: Table, ys: Table) -> Drawable:
    """A small copy of the activation function beside each hidden unit."""
    curve = np.hstack([xs.values, ys.values - (ys.values.max() + ys.values.min()) / 2])
    return [
        shapes.curve(curve * box.height * (0.3, 0.22) + (net.gaps[1].x, box.y), "ink")
        for box in net.boxes[1].values()
    ]
