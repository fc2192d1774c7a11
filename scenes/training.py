"""Where the matrices come from: a tiny head starts at random, and learns by gradient descent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from attnviz.illustrations.entries import EmptyMatrix
from attnviz.illustrations.game import NameTag
from attnviz.illustrations.guess_bar import GuessBar
from attnviz.lesson import Asked
from attnviz.stage import (
    PX,
    Axis,
    Box,
    Content,
    Drawable,
    LessonScene,
    RunTables,
    Size,
    Stroke,
    Table,
    Tempo,
    TokenRow,
    keyed,
    rich,
    shapes,
    write,
)
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Row
from attnviz.tables.head import sketched
from attnviz.tables.training import Ballot, TrainingTables

MOST_SENTENCES, MOST_VECTORS = 3, 4
MANY = (30, 16)  # the shape of the matrices that stand for a real model's


class Training(LessonScene):
    def construct(self) -> None:
        self.t = t = TrainingTables(self.label, self.section("training"))
        purpose = self.section("purpose").passage
        self.facts = t.facts | {"by_hand": not any(purpose.drawn_matrices)}
        self.start = t.ballot(t.examples[0], 0)
        self.set_the_task()
        self.give_it_the_words()
        self.start_at_random()
        self.make_a_guess()
        self.mark_the_guess()
        self.take_one_step()
        self.descend()
        self.see_what_it_found()
        self.see_the_guess_again()
        self.try_the_unseen()
        self.read_what_it_wrote()

    def set_the_task(self) -> None:
        self.beat("task", **self.facts, **self.start.facts)
        run = self.section("purpose")
        ours = RunTables(self.label, run)
        few = [sketched(run, it).bare for it in (ours.w_q, ours.w_k, ours.w_v)]
        many = [EmptyMatrix(it.name, it.role, *MANY) for it in few]
        self.show(it.but(short=True, column_labels=False, show_shape=False) for it in few)
        self.cue("millions").show(many, dots := [it.dots() for it in many])
        self.cue("nobody").also([it.over("?") for it in many], without=dots, tempo=Tempo.STEADY)
        rows, arcs = list[fig.Figure[Any]](), dict[int, InTurn]()
        for questions in self.t.sentences[:MOST_SENTENCES]:
            above, sentence = fig.Space(), fig.Sentence(_words_of(questions), size=80)
            rows += [above, sentence]
            for asked in questions:
                arc = _arc_to_the_answer(asked, sentence, above)
                arcs.setdefault(asked.question.asker, InTurn()).append(arc)
        first, *others = arcs.values()
        self.cue("sentences").show(Column(InTurn(rows), gap=0.2))
        self.cue("answers").also(first, tempo=Tempo.QUICK).cue("others").also(others)

    def give_it_the_words(self) -> None:
        t = self.t
        meant = [each.question.answer for each in t.sentences[0]]
        words = [*dict.fromkeys([*meant, *t.answers, *t.askers])][:MOST_VECTORS]
        tags = [NameTag(t.one_hot, word) for word in words]
        heading = fig.Text(self.label("name_slots"), size=52)
        self.beat("inputs", **self.facts).show(Column(heading, Later(tags)), tempo=Tempo.STEADY)
        self.also(tags[0], tempo=Tempo.STEADY).cue("one").also(InTurn(tags[1:]))

    def start_at_random(self) -> None:
        t, asker = self.t, self.start.asked.question.asker
        self.beat("random", **self.start.facts)
        vector = t.one_hot.across(asker).take(t.few).named(self.label("vector"))
        w_q, w_k, _ = (it.bare.as_dots for it in t.excerpts(0))
        self.show(vector, " ", w_q, " ", w_k, tempo=Tempo.STEADY)
        self.cue("row").also(*(it.ringed(0) for it in (vector, w_q, w_k)), tempo=Tempo.QUICK)
        self.cue("arrows").show(self.arrows(0))

    def make_a_guess(self) -> None:
        ballot = self.start
        self.beat("guess", **self.facts, **ballot.facts)
        self.show(fig.Gaze(ballot.asked.follow, ballot.weights, digits=False), tempo=Tempo.STEADY)
        self.cue("list").show(self.guessing(ballot, marked=False))
        self.cue("right").show(self.guessing(ballot), tempo=Tempo.QUICK)

    def mark_the_guess(self) -> None:
        self.beat("loss", **self.facts, **self.start.facts)
        self.cue("loss").show(Column(self.loss(0), self.guessing(self.start)), tempo=Tempo.STEADY)

    def take_one_step(self) -> None:
        self.beat("step", astray=self.t.starts_astray).show(self.learning(0), tempo=Tempo.STEADY)
        t, (w_q, w_k, _) = self.t, self.t.matrices(0)
        plane, arrows = self.arrows(0)
        nudges = [
            plane.vector(nudge, i, Stroke.NORMAL, tail=tips, role="ink")
            for nudge, tips, words in zip(t.nudges, (w_q, w_k), (t.askers, t.answers), strict=True)
            for i in words
        ]
        self.cue("way").show(self.learning(0, [plane, arrows, InTurn(nudges)]))
        self.cue("move").show(self.learning(1, [plane, arrows, nudges]), tempo=Tempo.STEADY)

    def descend(self) -> None:
        """In hops, which the stage glides between: a figure for every frame would cost far more.

        Few arrows are named on the way, since names would cross as the arrows pass each other.
        """
        self.beat("descend", **self.facts).show(self.learning(1), tempo=Tempo.STEADY).cue("watch")
        t = self.t
        for step in (step for step in t.stops if step > 1):
            named = [*t.askers, *t.leading_answers] if step < t.last else None
            self.show(self.learning(step, self.arrows(step, named=named)), tempo=0.8)

    def see_what_it_found(self) -> None:
        t, (first, *others) = self.t, self.t.askers
        self.beat("found", **self.facts)
        if self.facts["lined_up"]:
            self.show(self.arrows(t.last, t.answers_to(first)), tempo=Tempo.STEADY)
            lit = [first, *t.answers_to(first)]
            self.cue("query").show(self.arrows(t.last, lit), tempo=Tempo.STEADY).cue("next")
            for asker in others:
                self.show(self.arrows(t.last, [asker, *t.answers_to(asker)]), tempo=Tempo.STEADY)
            self.cue("nobody")
        self.show(self.arrows(t.last), tempo=Tempo.STEADY)

    def see_the_guess_again(self) -> None:
        ballot = self.t.ballot(self.start.asked, self.t.last)
        solved = all(ballot.facts[it] for it in ("right", "looks", "votes_for_itself"))
        self.beat("votes", **ballot.facts, solved=solved)
        self.show(self.guessing(self.start), tempo=Tempo.STEADY)
        self.cue("now").show(self.guessing(ballot))

    def try_the_unseen(self) -> None:
        """The beat speaks of one word of the sentence, which is a miss if there is one."""
        t = self.t
        ballots = [t.ballot(asked, t.last) for asked in t.unseen]
        ballot = next((it for it in ballots if not it.facts["right"]), ballots[0])
        rival = t.with_a_rival(ballot.asked) if ballot.facts["right"] else None
        self.beat("unseen", **self.facts, **ballot.facts, rival=bool(rival))
        guess = self.label("output"), "  →  ", self.label("its_guess")
        self.show(self.guessing(ballot, guess, marked=False))
        self.cue("result").show(self.guessing(ballot, guess), tempo=Tempo.QUICK)
        if rival:
            self.cue("two").show(Column(self.gaze(ballot.asked), self.gaze(rival)))

    def read_what_it_wrote(self) -> None:
        t = self.t
        self.beat("learnt")
        w_q, w_k, w_v = (it.as_dots for it in t.excerpts(t.last))
        fixed, afresh = (
            fig.Text(self.label(name), size=52, bold=True) for name in ("fixed", "afresh")
        )
        matrices = Row(w_q, w_k.bare, w_v.bare.but(column_labels=False))
        self.show(Column(Later(fixed), matrices)).cue("parameters").also(fixed)
        asked = self.start.asked
        one, other = self.gaze(asked), self.gaze(t.with_a_rival(asked) or t.unseen[0])
        sides = Row(Column(fixed, matrices), Column(afresh, one, other), shares=(1, 1.1))
        self.cue("attention").show(sides, tempo=Tempo.STEADY)

    def arrows(
        self, step: int, lit: Collection[int] | None = None, *, named: Collection[int] | None = None
    ) -> tuple[fig.Plane, fig.Shown]:
        """The askers' queries and the answers' keys, on a plane that zooms to hold them.

        Those that are not `lit` are dimmed. If `named` is given, only those have names.
        """
        t, (w_q, w_k, _) = self.t, self.t.matrices(step)
        plane = fig.Plane(title=self.label("plane_name", longest=t.longest(step)))
        arrows = [(w_q, i, Stroke.HEAVY) for i in t.askers]
        arrows += [(w_k, i, Stroke.BOLD) for i in t.answers]
        parts: list[fig.Shown] = []
        for table, i, width in sorted(arrows, key=lambda it: it[0].longest_rows[::-1].index(it[1])):
            arrow = fig.named(plane.vector(table, i, width), table.role, i)
            name = plane.name(table, i, bold=table is w_q) if named is None or i in named else None
            parts.append([arrow, name] if lit is None or i in lit else Dimmed(arrow, name))
        return plane, parts

    def learning(self, step: int, arrows: fig.Shown = None) -> fig.Shown:
        """The arrows after some steps, under the loss."""
        return Column(self.loss(step), arrows or self.arrows(step), gap=0)

    def guessing(self, ballot: Ballot, title: Content = "", *, marked: bool = True) -> Column:
        """Where the head looks, over the guess that its message comes to."""
        gaze = fig.Gaze(ballot.asked.follow, ballot.weights, digits=False)
        title = title or self.label("guess_name", **ballot.facts)
        bar = GuessBar(title, ballot.chances, ballot.asked.question.answer, marked)
        return Column(gaze, bar, gap=0.2)

    def gaze(self, asked: Asked) -> fig.Gaze:
        """Where the trained head looks."""
        return fig.Gaze(asked.follow, self.t.ballot(asked, self.t.last).weights, digits=False)

    def loss(self, step: int) -> "Loss":
        name = self.label("loss_name", loss=self.t.losses.figure(step))
        return Loss(self.t.losses, step, name, self.label("step_name", step=step))


@dataclass(frozen=True, eq=False)
class Loss(fig.Figure[Drawable]):
    """The loss after some steps, as a bar that is full at the start."""

    losses: Table
    step: int
    name: Content
    count: Content

    def extent(self, room: Box) -> fig.Extent:
        return fig.Extent(height=70 * PX)

    def draw(self, box: Box) -> Drawable:
        name, track, count = box.columns(1.1, 4, 1)
        track = track.shrunk_to(height=30 * PX)
        left = self.losses.values[self.step, 0] / self.losses.values[0, 0]
        bar = track.columns(left, 1 - left, gap=0)[0]
        parts: list[Drawable] = [
            [shapes.tile(track, "rule"), shapes.tile(bar, "ink", shapes.Layer.LINE)],
            write(name, self.name, size=52, bold=True, align="left"),
            write(count, self.count, size=Size.LARGE, align="left"),
        ]
        return keyed(parts, "loss")


def _words_of(questions: Sequence[Asked]) -> Axis:
    """The sentence of these questions, with every word that asks in the followed word's colour."""
    askers = [each.follow for each in questions]
    words = Axis.of_words(questions[0].tokens, None, [*askers, *(it.meant for it in questions)])
    labels = [rich(it, role="focus") if i in askers else it for i, it in enumerate(words.labels)]
    return replace(words, labels=labels)


def _arc_to_the_answer(asked: Asked, sentence: fig.Sentence, above: fig.Space) -> fig.Part:
    def draw(row: TokenRow, room: fig.Room) -> Drawable:
        return row.arc(asked.follow, asked.meant, room.box.top, "focus", Stroke.NORMAL)

    return fig.Part(draw, sentence, above)
