"""Where the matrices come from: a tiny head starts at random, and learns by gradient descent."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from attnviz.illustrations.entries import EmptyMatrix
from attnviz.illustrations.game import NameTag
from attnviz.illustrations.loss_curve import LossCurve
from attnviz.illustrations.votes import Votes
from attnviz.lesson import Asked
from attnviz.stage import (
    Axis,
    Content,
    Drawable,
    LessonScene,
    RunTables,
    Stroke,
    Tempo,
    TokenRow,
    rich,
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
        self.clear_stage().show(vector, " ", w_q, " ", w_k, tempo=Tempo.QUICK)
        self.cue("row").also(*(it.ringed(0) for it in (vector, w_q, w_k)), tempo=Tempo.QUICK)
        self.cue("arrows").clear_stage().show(self.arrows(0), tempo=Tempo.STEADY)

    def make_a_guess(self) -> None:
        votes = Votes(self.start)
        self.beat("guess", **self.facts, **self.start.facts).show(votes, tempo=Tempo.STEADY)
        self.cue("list").also(votes.values(self.label("vote_for")))
        self.cue("output").also(votes.chances(self.label("guess_name", **self.start.facts)))
        self.cue("right").also(votes.right_answer, tempo=Tempo.QUICK)

    def mark_the_guess(self) -> None:
        self.beat("loss", **self.facts, **self.start.facts).cue("loss")
        self.show(self.guessing(self.start, with_loss=True), tempo=Tempo.STEADY)

    def take_one_step(self) -> None:
        def trying(share: float) -> fig.Shown:
            ballot = self.t.with_vote_raised(self.start.asked, share)
            return self.guessing(ballot, with_loss=True, ringed=True)

        raised = self.t.with_vote_raised(self.start.asked, 1)
        helps = raised.loss.printed < self.start.loss.printed
        self.beat("step", **self.start.facts, helps=helps).show(trying(0), tempo=Tempo.QUICK)
        self.cue("raise").vary(trying, 0, 1)
        self.cue("every").clear_stage().show(self.learning(0), tempo=Tempo.QUICK)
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
        self.clear_stage().show(self.guessing(self.start), tempo=Tempo.QUICK)
        self.cue("now").show(self.guessing(ballot))
        self.cue("votes").show(self.guessing(ballot, ringed=True), tempo=Tempo.QUICK)

    def try_the_unseen(self) -> None:
        """The beat speaks of one word of the sentence, which is a miss if there is one."""
        t = self.t
        ballots = [t.ballot(asked, t.last) for asked in t.unseen]
        ballot = next((it for it in ballots if not it.facts["right"]), ballots[0])
        rival = t.with_a_rival(ballot.asked) if ballot.facts["right"] else None
        self.beat("unseen", **self.facts, **ballot.facts, rival=bool(rival))
        self.show(self.guessing(ballot, marked=False)).cue("result")
        self.show(self.guessing(ballot, self.label("its_guess", **ballot.facts)), tempo=Tempo.QUICK)
        if rival:
            self.cue("two").show(self.guessing(t.ballot(rival, t.last), marked=False))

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
        """The arrows after some steps, beside the way that the loss has come."""
        name = self.label("loss_name", loss=self.t.losses.figure(step))
        loss = LossCurve(self.t.losses, step, name, self.label("step_name", step=step))
        return Row(arrows or self.arrows(step), loss, shares=(2.4, 1))

    def guessing(
        self,
        ballot: Ballot,
        heading: Content = "",
        *,
        marked: bool = True,
        with_loss: bool = False,
        ringed: bool = False,
    ) -> fig.Shown:
        """Where the head looks, the votes that it finds there, and the chances that they give."""
        votes = Votes(ballot)
        return [
            votes,
            votes.values(self.label("vote_for")),
            votes.chances(heading or self.label("guess_name", **ballot.facts)),
            votes.right_answer if marked else None,
            votes.note(self.label("loss_name", loss=ballot.loss)) if with_loss else None,
            votes.own_vote if ringed else None,
        ]

    def gaze(self, asked: Asked) -> fig.Gaze:
        """Where the trained head looks."""
        return fig.Gaze(asked.follow, self.t.ballot(asked, self.t.last).weights, digits=False)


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
