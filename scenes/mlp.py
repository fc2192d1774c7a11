"""The MLP: up, bend, down. A hidden unit asks a question, and adds its answer if it fires."""

from functools import cached_property

import numpy as np

from attnviz.core import ACTIVATIONS, Array
from attnviz.stage import (
    LINE,
    MAIN,
    Axis,
    Bars,
    BlockScene,
    Box,
    Chart,
    Columns,
    Content,
    Drawable,
    Formula,
    Gap,
    Gaze,
    Graph,
    InTurn,
    MlpTables,
    Network,
    Size,
    Table,
    Tempo,
    arithmetic,
    facts,
    keyed,
    rich,
    shapes,
    token,
    write,
)

WIRES, NOTE = BlockScene.MAIN.columns(9, 2, gap=0)
CLEAR_GAIN = 0.1  # in a word's chance
KNEE = np.linspace(-2, 2, 17)  # where the bend is to be seen


class Mlp(BlockScene):
    part = "mlp"

    def construct(self) -> None:
        self.say_what_is_missing()
        self.go_up()
        self.bend()
        self.go_down()
        self.take_the_bend_away()
        self.ask_every_word()
        self.try_other_sentences()
        self.add_the_answers()

    @cached_property
    def mlp(self) -> MlpTables:
        return MlpTables(self.block, self.tables)

    @cached_property
    def layers(self) -> list[Table]:
        names = "input", "scores", "activations", "added"
        return [getattr(self.mlp, name).named(self.label(name)) for name in names]

    @cached_property
    def values(self) -> dict[str, Content]:
        return {
            "unit": self.mlp.unit + 1,
            "width": self.tables.d_model.length,
            "units": self.tables.d_ff.length,
            "firing": len(self.mlp.firing),
            "silent": not self.mlp.firing,
            "lone": len(self.mlp.firing) == 1,
            "single": len(self.block.tokens) == 1,
            "relu": self.block.model.mlp.activation == "relu",
            "random": self.gain(1, 2)["random"],
        }

    def guess(self, added: Table) -> Table:
        """Of the words that every chapter shows."""
        shown = self.guesses[1]
        words = [shown.address(i, 0).column for i in range(shown.rows.length)]
        return self.mlp.guess(added).take(words)

    def effect(self) -> dict[str, Content]:
        """Which of those words gain the most from the one unit's answer."""
        old, new = self.guesses[1], self.guess(self.mlp.answer)
        gains = (new.values - old.values)[:, 0]
        order = np.argsort(-gains, kind="stable").tolist()
        first, second = order[0], order[:2][-1]
        before, after = old.figure(first), new.figure(first)
        return {
            "rises": after.printed > before.printed,
            "two": first != second and gains[second] > CLEAR_GAIN,
            "gainer": rich(old.rows.name(first), bold=True, key=None),
            "second": rich(old.rows.name(second), bold=True, key=None),
            "before": before,
            "after": after,
        }

    def without_firing(self) -> dict[str, Content]:
        """Why the MLP still adds something, if none of its units fires."""
        silent = not self.mlp.firing
        leaks = any(activation.printed for activation in self.mlp.activations.column())
        biased = bool(self.block.model.mlp.b_down.any())
        return {"leaks": silent and leaks, "bias_only": silent and biased and not leaks}

    def bent(self, scores: Array) -> Array:
        return ACTIVATIONS[self.block.model.mlp.activation](scores)

    def network(self, *layers: Table) -> Network:
        return Network(self.MAIN, layers, [self.tables.w_up, None, self.tables.w_down])

    def bends(self, net: Network, straight: float = 0) -> Drawable:
        """A small copy of the curve for each unit."""
        ys = (1 - straight) * self.bent(KNEE) + straight * KNEE
        curve = np.column_stack([KNEE, ys - (ys.max() + ys.min()) / 2]) / np.ptp(KNEE)
        return [
            shapes.curve(curve * box.height * (1.2, 0.9) + (net.gaps[1].x, box.y), "ink")
            for box in net.boxes[1].values()
        ]

    def note(self, unit: Box, lane: Box, more: Content) -> Drawable:
        """Names the unit that we follow, in a lane beside it."""
        name, under = Box.at(lane.x, unit.y, lane.width, 1).rows(1, 1, gap=0)
        return [
            write(name, self.label("unit_name"), size=Size.LARGE, bold=True),
            write(under, more, size=Size.BODY),
        ]

    def legend(self, box: Box, name: str, role: str) -> Drawable:
        dot, words = box.columns(1, 9, gap=0)
        text = write(words, self.label(name), size=Size.LARGE, role=role, align="left")
        back = shapes.tile(box, "panel", shapes.Layer.LINE)  # an axis may run here
        return [back, shapes.disc(dot.centre, role, 12), text]

    # The beats.

    def say_what_is_missing(self) -> None:
        t, follow = self.tables, self.block.follow
        left, right = self.STAGE.columns(3, 2, gap=Gap.WIDE)
        above, foot = left.rows(3.8, 1.4)
        weights = np.mean([head.weights[follow] for head in self.block.heads], axis=0)
        gaze = Gaze(above, follow, Table.of(weights, t.words, role="weight"))
        parcels = gaze.parcels(0)
        self.beat("why", **self.values).show(gaze.sentence, gaze.arcs.values(), parcels)
        arrived = self.sweep(parcels, gaze.parcels, (0, 1), Tempo.SLOW)
        self.also(Chart.of(right, self.guesses[1]), without=arrived, tempo=Tempo.SLOW)
        top, body = foot.inset(Gap.TIGHT).rows(1, 1.6, gap=0)
        kind = write(top, self.label("kind"), size=Size.BODY, role="muted")
        rule = write(body, self.label("rule", **self.rule(weights)), size=Size.LARGE)
        self.cue("rule").also(shapes.panel(foot), InTurn([kind, *rule.pieces]), tempo=Tempo.SLOW)

    def rule(self, weights: Array) -> dict[str, Content]:
        """The two words that attention read most, and the word that they should lead to."""
        read = [self.block.tokens[i] for i in sorted(np.argsort(-weights)[:2])]
        return {
            "known": self.block.origin["trained"] and len(set(read)) == 2,
            "one": read[0],
            "other": read[-1],
            "best": self.gain(1, 2)["best"],
        }

    def go_up(self) -> None:
        (x, z, _, _), unit = self.layers, self.mlp.unit
        empty, one, whole = (
            Network(WIRES, [x, scores], [self.tables.w_up])
            for scores in (z.empty, z.filled(unit), z)
        )
        self.beat("up", **self.values, biased=bool(self.block.model.mlp.b_up.any()))
        self.show(empty.layers[0]).also(InTurn([empty.links, empty.layers[1]]), tempo=Tempo.SLOW)
        bias = self.label("own_bias", bias=self.tables.b_up.figure(0, unit))
        note = self.note(empty.boxes[1][unit], NOTE, bias)
        asked = [note, empty.wires(0, "mlp", end=unit), empty.weights(0, end=unit)]
        self.cue("question").also(InTurn(asked)).work(z.worked(unit)).show(one, asked, self.line)
        self.cue("every").show(whole, asked, self.line, tempo=Tempo.SLOW)

    def bend(self) -> None:
        _, z, h, _ = self.layers
        blank, net = (Network(self.STAGE, [z, it], [None]) for it in (h.empty, h))
        scores = [*z.values[[*net.boxes[0]], 0], *KNEE]
        xs = np.union1d(np.linspace(min(scores), max(scores), 80), scores)
        box = net.gaps[0].inset(Gap.NORMAL, 0)._replace(top=self.STAGE.top)
        self.beat("bend", **self.values)
        graph = Graph(box, xs, self.bent(xs), [self.label("across"), self.label("curve")])
        roles = {i: "mlp" if i in self.mlp.firing else "muted" for i in net.boxes[0]}
        waiting, risen = ([graph.point(z, up, i, roles[i]) for i in roles] for up in (None, h))
        self.show(blank).also(graph, graph.curve(xs, self.bent(xs), "ink"))
        corner = Box(graph.area.left + Gap.TIGHT, graph.area.y + 1, graph.area.x, graph.area.top)
        yes, no = map(self.legend, corner.rows(1, 1, gap=0), ("yes", "no"), ("mlp", "muted"))
        self.cue("scores").also(InTurn(waiting), no, tempo=Tempo.SLOW)
        self.cue("fires").also(risen, yes, without=waiting).also(
            net, without=blank, tempo=Tempo.SLOW
        )

    def go_down(self) -> None:
        (_, _, h, y), unit = self.layers, self.mlp.unit
        y = y.named(self.label("total"))
        lane, box = self.MAIN.columns(NOTE.width, WIRES.width, gap=0)
        blank, net = (Network(box, [h, it], [self.tables.w_down]) for it in (y.empty, y))
        self.beat("down", **self.values, biased=bool(self.block.model.mlp.b_down.any()))
        self.show(blank, tempo=Tempo.SLOW)
        note = self.note(net.boxes[0][unit], lane, self.label("state"))
        self.also(InTurn([note, net.wires(0, "mlp", start=unit), net.weights(0, start=unit)]))
        row, answer = self.tables.w_down.row(unit), self.mlp.answer.column()
        line = arithmetic.scaled_vector(h.figure(unit), row, answer, ("ink", "mlp"))
        self.cue("times").work(self.label("its_answer"), "  =  ", line)
        others = [net.wires(0, "muted", start=i) for i in self.mlp.firing if i != unit]
        self.cue("sum").also(InTurn(others), net, without=blank, tempo=Tempo.SLOW)

    def take_the_bend_away(self) -> None:
        (x, z, h, y), t = self.layers, self.tables
        unbent, y = h.but(values=z.values), y.named(self.label("out"))
        linear = y.but(values=t.w_down.values.T @ z.values + t.b_down.values.T)
        x = x.named(self.label("in"))
        product = (t.w_up @ t.w_down).but(role="mlp").named(self.label("product"))

        def straightened(share: float) -> Drawable:
            net = self.network(x, z, h.towards(unbent, share), y.towards(linear, share))
            return [net, self.bends(net, share)]

        self.beat("straight", **self.values).show(straightened(0))
        self.cue("straighten").vary(straightened, 0, 1, Tempo.SLOW)
        left, sign, right = MAIN.columns(7.5, 0.6, 5, gap=0)
        two = Network(left, [x, z.but(ring=None), linear], [t.w_up, t.w_down])
        one = Network(right, [x, linear], [product])
        equals = write(sign._replace(top=two.gaps[0].top), "=", size=Size.HUGE)
        self.cue("two").show(two, rail=False)
        self.cue("one").also(InTurn([equals, one.layers[0], one.links, one.layers[1]]))
        foot = LINE.inset(0, -Gap.TIGHT / 2)
        self.also(Formula(foot, self.label("formula"), size=Size.LARGE))

    def ask_every_word(self) -> None:
        unit, follow = self.mlp.unit, self.block.follow
        fired = self.tables.hidden.take(columns=unit).but(role="mlp")
        first, *ties = facts.leaders(fired.values[:, 0], fired.notation)
        level = len(ties) + 1 == fired.rows.length
        outcome = {"mute": fired.figure(first).printed <= 0, "level": level, "tie": bool(ties)}
        word = token(self.block.tokens[first], bold=True)
        self.beat("alone", **self.values, **outcome, keenest=first + 1, keenest_word=word)
        chart = Chart(self.STAGE, fired.rows, 2, size=Size.HUGE)
        bars, lane = Bars.of(chart, 1, fired.named(self.label("fires"))), chart.panels[0]

        def copy(i: int) -> Drawable:
            box = Box.at(lane.x, chart.y(i), lane.width / 2, min(0.8 * chart.pitch, 1))
            ways = (lane.left, box.left), (box.right, lane.right)
            ends = np.array([[(x, box.y, 0) for x in way] for way in ways])
            arrows = [shapes.arrow(start, end, "muted") for start, end in ends]
            name = write(box, self.label("same"), size=Size.BODY, role="mlp")
            return keyed([shapes.outline(box, "mlp"), name, arrows], i, made_from=follow)

        self.show(chart, copy(follow))
        self.also(InTurn(copy(i) for i in chart.rows if i != follow), tempo=Tempo.SLOW)
        self.cue("fires").also(bars.axis, bars.heading, tempo=Tempo.QUICK)
        self.also(InTurn([bars.bars[i], bars.numbers[i]] for i in chart.rows), tempo=Tempo.SLOW)

    def try_other_sentences(self) -> None:
        """What the unit asks shows in which training sentences make it fire."""
        trials, liked = self.mlp.trials, self.mlp.liked
        if not liked or not self.mlp.firing:
            return
        names = [
            [rich(" " * bool(i), token(it, "mlp" if it in liked else "ink")) for i, it in words]
            for words in map(enumerate, trials)
        ]
        rows = Axis(len(names), [rich(it) for it in names], followed=None)
        table = Table.of([*trials.values()], rows, self.label("fires", **self.values), role="mlp")
        chart = Chart(self.STAGE, rows, size=Size.HUGE)
        bars = Bars.of(chart, 0, table)
        one, other = (token(it, "mlp", bold=True) for it in (liked[0], liked[-1]))
        only = [words for words, it in zip(trials, table.column(), strict=True) if it.printed > 0]
        rule = len(liked) == 2 and len(only) == 1 and set(liked) <= set(only[0])
        self.beat("question", **self.values, rule=rule, two=len(liked) > 1, one=one, other=other)
        self.show(bars.axis, bars.heading, InTurn(chart.labels.values()), tempo=Tempo.SLOW)
        self.cue("fires").also(
            InTurn([bars.bars[i], bars.numbers[i]] for i in chart.rows), tempo=Tempo.LONG
        )

    def add_the_answers(self) -> None:
        answer = self.mlp.answer.named(self.label("its_answer", **self.values))
        nothing, whole = answer.but(values=0 * answer.values), self.layers[-1]

        def compared(box: Box, change: Table, added: Table) -> list[Drawable]:
            """A change, then the guess without and with as much as is `added`."""
            left, right = box.columns(2, 3.4, gap=Gap.WIDE)
            chart = Chart(right, self.guesses[1].rows, 2, size=Size.LARGE)
            before = Bars.of(chart, 0, self.guesses[1].named(self.label("without")))
            after = Bars.of(chart, 1, self.guess(added).named(self.label("with")))
            return [Columns(left, change, [answer.values, whole.values]), chart, before, after]

        def one(share: float) -> list[Drawable]:
            return compared(self.STAGE, answer, nothing.towards(answer, share))

        def every(share: float) -> Drawable:
            change = answer.towards(whole, share).named(whole.name)
            return compared(self.ABOVE, change, change)

        activation = self.mlp.activations.figure(self.mlp.unit)
        self.beat("answer", activation=activation, **self.values, **self.effect())
        *rest, after = one(0)
        self.show(rest).also(after).cue("add").vary(one, 0, 1)
        self.beat("gain", **self.values | self.gain(1, 2) | self.without_firing())
        self.show(every(0), tempo=Tempo.QUICK)
        self.vary(every, 0, 1)
        self.cue("formula").also(Formula(self.BELOW, self.label("formula")), tempo=Tempo.SLOW)
