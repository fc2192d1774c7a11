"""One head asks one question, so several read the same words through matrices of their own."""

from collections.abc import Callable
from functools import partial

import numpy as np

from attnviz.illustrations.attention_bar import AttentionBar
from attnviz.illustrations.joining import Joining
from attnviz.illustrations.journey import TRAVELLER, Journey, keep_off
from attnviz.stage import (
    PX,
    Box,
    Drawable,
    Gap,
    LessonScene,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    rich,
    shapes,
)
from attnviz.stage import figures as fig
from attnviz.stage.box import leaves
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
        if t.update:
            self.push_the_word(t.update)
        else:
            self.only_join_the_messages()

    def ask_two_things_at_once(self) -> None:
        t = self.t
        self.beat("why", **self.facts)
        names = ("done", "what") if self.facts["eaten"] else ("who", "where")
        self.questions = [self.label(name) for name in names]
        one, other = (fig.Text(it, size=52, role="query") for it in self.questions)

        def looking(weights: Table, *questions: fig.Shown) -> Column:
            gaze = fig.Gaze(t.follow, weights, digits=False)
            return Column(Row(questions, gap=1.4), gaze, AttentionBar(weights))

        gaze, bar = self.gazes[0], AttentionBar(t.weights[0])
        self.show(Column(Row(Later(one, other)), gaze, bar))
        self.cue("phrase").also(gaze.rings([t.follow]), tempo=Tempo.QUICK)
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
        shares = [AttentionBar(weights) for weights in self.t.weights]
        asked = [fig.Text(it, size=48, role="query") for it in reversed(self.questions)]
        below = [
            [share, asked[n] if self.facts["verb"] else None] for n, share in enumerate(shares)
        ]
        self.show(self.lanes(lambda head: below[head] if self.is_short else None))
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

    def only_join_the_messages(self) -> None:
        self.beat("join", **self.facts)
        joined = self.t.joined.named(self.label("name_joined")).as_dots
        self.show(self.lanes(lambda head: self.messages[head]), tempo=Tempo.STEADY)
        self.cue("word").show(Column(self.lanes(lambda head: None), joined))
        self.beat("mix", **self.facts)
        name = fig.Text(self.label("name"), size=Size.HUGE, bold=True)
        self.cue("name").show(Column(name, self.lanes(lambda head: None), joined))

    def push_the_word(self, update: WordUpdate) -> None:
        t = self.t
        self.beat("pushes", **self.facts, brief=self.is_short)
        plane = fig.Plane(flattest=0.4)
        journey = Journey(plane, update.route, t.words.name(t.follow))
        pushes = [self.push(plane, update, head) for head in range(update.pushes.rows.length)]
        places = journey.notes("", self.label("before")), journey.arrival(self.label("after"))
        walking = partial(journey.at, arrow=False)
        # The plane is centred on the word, so its axes would mean nothing.
        backdrop: fig.Shown = [plane, Later(plane.part(_axes))]

        heading = fig.Text(self.label("plane"))
        picture = Column(heading, backdrop, gap=Gap.TIGHT)
        self.show(self.lanes(lambda head: self.messages[head]), tempo=Tempo.STEADY)
        self.cue("one").show(
            picture, walking(0), Later(walking(1), pushes, places), tempo=Tempo.STEADY
        )
        self.also(pushes[0], tempo=Tempo.STEADY)
        self.cue("other").also(InTurn(pushes[1:]), tempo=Tempo.STEADY)
        self.cue("moves").vary(walking, 0, 1, Tempo.SLOW).also(places, tempo=Tempo.QUICK)

        self.beat("join", **self.facts)
        words = self.label("formula")
        self.show(Joining(t.messages, self.names), tempo=Tempo.STEADY)
        self.cue("word").show(joined := Joining(t.messages, self.names, joined=True))

        self.beat("mix", **self.facts)
        formula = fig.Formula(words, size=88)
        self.cue("every").show(Column(joined, formula, gap=0.9), tempo=Tempo.STEADY)
        title = fig.Text(self.label("name"), size=Size.HUGE, bold=True)
        picture = Column(Later(title), backdrop, gap=Gap.TIGHT)
        route = fig.Part(partial(_dashed, update.route), plane, reach=update.route.flat.values)
        moved = route, journey.at(1), journey.notes(self.label("mixed"), "")
        self.cue("change").show(picture, moved, formula=words)
        self.cue("name").also(title, tempo=Tempo.STEADY)

    def push(self, plane: fig.Plane, update: WordUpdate, head: int) -> list[fig.Part | None]:
        """One head's push, from where the last one ended. The first two have names."""
        pushes, tail = update.pushes.flat, update.route.flat.values[head]
        room_for_the_word = (TRAVELLER + 6) * (head == pushes.rows.length - 1)
        arrow = fig.Part(
            lambda it: it.vector(pushes, head, Stroke.HEAVY, tail=tail, short_by=room_for_the_word),
            plane,
            reach=[tail, tail + pushes.values[head]],
        )
        if head not in HEADS:
            return [arrow, None]
        room = plane.part(lambda it: keep_off(it, *np.asarray(arrow.reach)))
        asked = rich(self.questions[::-1][head], role="query") if self.facts["verb"] else ""
        name = plane.name_along(arrow, self.names[head], note=asked, size=56, role="value")
        return [arrow, room, name]

    def name(self, head: int) -> fig.Text:
        return fig.Text(self.names[head], size=52, bold=True)

    def lanes(self, more: Callable[[int], fig.Shown]) -> fig.Shown:
        """Each head's name, where it looks, and something more. A long sentence gets the width."""
        members = [(self.name(head), self.gazes[head], more(head)) for head in HEADS]
        if self.is_short:
            return Row([Column(each) for each in members], gap=1.2)
        return Column([Row(each, gap=0.2) for each in members])


def _dashed(route: Table, plane: Plane) -> Drawable:
    return shapes.dashed([plane.at(corner) for corner in route.flat.values], "value")


def _axes(plane: Drawable) -> Drawable:
    return [leaf for leaf in leaves(plane) if vars(leaf).get("key") == "axes"]


def _arrow_up_to(sentence: Drawable, head: Drawable) -> Drawable:
    below, above = Box.around(sentence), Box.around(head)
    start = (below.x + 0.3 * (above.x - below.x), below.top + 24 * PX, 0)
    end = (below.x + 0.7 * (above.x - below.x), above.bottom - 24 * PX, 0)
    return shapes.arrow(np.array(start), np.array(end), "ink")
