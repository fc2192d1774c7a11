"""One head asks one question, so several read the same words through matrices of their own."""

from collections.abc import Callable

import numpy as np

from attnviz.illustrations.helping import Helping
from attnviz.illustrations.wiring import Upright, Wiring
from attnviz.notation.tables import on_one_scale
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    LessonScene,
    Size,
    Stroke,
    Table,
    Tempo,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row
from attnviz.tables.heads import SHOWN, HeadsTables, WordUpdate

HEADS = range(SHOWN)
SHORT = 20  # letters; two longer sentences would not be legible side by side


class Heads(LessonScene):
    def construct(self) -> None:
        self.t = t = HeadsTables(self.label, self.section("heads"))
        self.facts = t.facts
        self.is_short = len(" ".join(t.tokens)) <= SHORT
        self.gazes = [fig.Gaze(t.follow, weights, digits=False) for weights in t.weights]
        self.names = [self.label("head", number=head + 1) for head in HEADS]
        self.ask_two_things_at_once()
        self.add_a_second_head()
        self.compare_their_weights()
        self.collect_their_messages()
        self.join_the_messages()
        self.beat("mix", **self.facts)
        name = fig.Text(self.label("name"), size=Size.HUGE, bold=True)
        if t.update:
            self.move_the_word(t.update, name)
        else:
            self.cue("name").show(Column(name, self.lanes(lambda head: None), self.joined))

    def ask_two_things_at_once(self) -> None:
        t = self.t
        self.beat("why", **self.facts)
        names = ("done", "what") if self.facts["eaten"] else ("who", "where")
        one, other = (fig.Text(self.label(name), size=52, role="query") for name in names)

        def looking(weights: Table, *questions: fig.Shown) -> Column:
            gaze = fig.Gaze(t.follow, weights, digits=False)
            return Column(Row(questions, gap=1.4), gaze, Helping(weights))

        gaze, helping = self.gazes[0], Helping(t.weights[0])
        self.show(Column(Row(Later(one, other)), gaze, Later(helping)), Later(gaze.arcs))
        self.cue("helping").also(helping).cue("phrase").also(gaze.arcs)
        first, second = t.weights[::-1] if self.facts["verb"] else t.weights[:1] * 2
        self.cue("several").show(looking(first, one, Later(other)))
        self.cue("kind").show(looking(second, Dimmed(one), other))
        self.cue("both").show(looking(t.compromise, one, other))

    def add_a_second_head(self) -> None:
        self.beat("second", **self.facts)
        matrices = [
            Row([it.as_dots.bare.but(show_shape=False, column_labels=False) for it in own])
            for own in ((t.w_q, t.w_k, t.w_v) for t in self.t.heads)
        ]
        first, second = (Column(self.name(head), matrices[head]) for head in HEADS)
        sentence = fig.Sentence(self.t.words, size=Size.HUGE, spaced=True)
        feeds = [fig.Part(_arrow_up_to, sentence, each) for each in (first, second)]
        self.show(Column(Row(first, Later(second), gap=1.4), sentence, gap=1.1), feeds[0])
        self.cue("second").also(second, Later(matrices[1]), feeds[1], tempo=Tempo.STEADY)
        self.cue("own").also(matrices[1])

    def compare_their_weights(self) -> None:
        self.beat("weights", **self.facts)
        shares = [Helping(weights) for weights in self.t.weights]
        self.show(self.lanes(lambda head: shares[head] if self.is_short else None))
        for cue, gaze, words in zip(("one", "other"), self.gazes, self.t.favourites, strict=True):
            self.cue(cue).also(gaze.rings(words), tempo=Tempo.STEADY)

    def collect_their_messages(self) -> None:
        self.beat("outputs", **self.facts | {"alike": self.t.messages_are_alike})
        self.messages = messages = [
            it.named(self.label("message")).as_dots for it in self.t.messages
        ]

        def parcels(way: float) -> fig.Shown:
            return [gaze.parcels(way) for gaze in self.gazes]

        self.show(self.lanes(lambda head: Later(messages[head])), parcels(0), tempo=Tempo.STEADY)
        self.vary(parcels, 0, 1, Tempo.SLOW)
        self.cue("message").also(messages, without=parcels(1), tempo=Tempo.STEADY)

    def join_the_messages(self) -> None:
        t = self.t
        self.beat("join", **self.facts)
        self.formula = self.label("formula")
        self.joined = t.joined.named(self.label("name_joined")).as_dots
        self.show(self.lanes(lambda head: self.messages[head]), tempo=Tempo.STEADY)
        self.cue("word").show(Column(self.lanes(lambda head: None), self.joined))

    def move_the_word(self, update: WordUpdate, name: fig.Text) -> None:
        t, change = self.t, update.change.named(self.label("mixed"))
        it, sources, wires = self.wire_up(update)
        title = it.title(self.label("wires"))
        self.show(it.picture, Later(it.change, it.word, it.new), sources, tempo=Tempo.STEADY)
        self.also(it.change, title, tempo=Tempo.QUICK).cue("every")
        self.also(wires).vary(it.sparks, 0, 1, Tempo.STEADY)
        self.cue("change").also(InTurn([it.plus, it.word, it.equals, it.new]), tempo=Tempo.STEADY)

        plane = fig.Plane(t.x.columns.labels, title=self.label("plane"))
        before, after = (plane.word(it, 0, role="focus") for it in (t.own, update.moved))
        step = plane.vector(change, 0, Stroke.HEAVY, tail=t.own, role="value")
        arrow = [step, plane.name_along(step, change.name, size=40, role="value")]
        trace = Dimmed(plane.point(t.own, 0, 12, role="focus"))
        pushes = InTurn()
        for head in HEADS if self.facts["pair"] else ():
            push = plane.vector(update.pushes, head, tail=update.starts, role="ink")
            pushes.append([push, plane.name_along(push, self.names[head], size=48, role="ink")])
        to_come = Later(after, trace, pushes)
        self.cue("add").show(plane, before, to_come, arrow, tempo=Tempo.STEADY)
        self.cue("moves").also(after, trace, pushes, without=before)

        parts = sources, wires, title, it.plus, it.equals
        self.cue("name").show(Column(name, it.picture), parts, formula=self.formula)

    def wire_up(self, update: WordUpdate) -> tuple[Wiring, list[fig.Part], fig.Part]:
        """The picture of the output matrix, the names of the heads beside it, and its wires."""
        t = self.t
        numbers = [t.joined, *on_one_scale(update.change, t.own, update.moved)]
        names = [self.label(it) for it in ("messages", "mixed", "own_vector", "result")]
        wiring = Wiring(*map(Upright, names, numbers, ("value", "value", "focus", "focus")))
        sources = [wiring.source(*each) for each in zip(self.names, t.slots, strict=True)]
        return wiring, sources, wiring.wires(update.w_o)

    def name(self, head: int) -> fig.Text:
        return fig.Text(self.names[head], size=52, bold=True)

    def lanes(self, more: Callable[[int], fig.Shown]) -> fig.Shown:
        """Each head's name, where it looks, and something more. A long sentence gets the width."""
        members = [(self.name(head), self.gazes[head], more(head)) for head in HEADS]
        if self.is_short:
            return Row([Column(each) for each in members], gap=1.2)
        return Column([Row(each, gap=0.2) for each in members])


def _arrow_up_to(sentence: Drawable, head: Drawable) -> Drawable:
    below, above = Box.around(sentence), Box.around(head)
    start = (below.x + 0.3 * (above.x - below.x), below.top + 24 * PX, 0)
    end = (below.x + 0.7 * (above.x - below.x), above.bottom - 24 * PX, 0)
    return shapes.arrow(np.array(start), np.array(end), "ink")
