"""Where the matrices come from: a tiny head starts at random, and learns by gradient descent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from attnviz.illustrations.entries import EmptyMatrix
from attnviz.illustrations.game import NameTag
from attnviz.illustrations.votes import Votes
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
    token,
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
        self.see_the_votes_again()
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
        gaze = fig.Gaze(ballot.asked.follow, ballot.weights, digits=False)
        first = self.votes(ballot, ballot.asked.meant, ballot.asked.meant)
        self.show(gaze, tempo=Tempo.STEADY)
        self.cue("list").show(Column(gaze, first, shares=(1, 2)), tempo=Tempo.STEADY)
        self.cue("sides").also(first.sides(self.label("for"), self.label("against")))
        lists = [self.votes(ballot, word, *ballot.voters, None) for word in ballot.voters]
        blend, chances = self.votes(ballot, None, *ballot.voters, None), self.chances(ballot)
        blending, guessing = (_arrow(), blend), (_arrow(), chances)
        others: list[fig.Shown] = [*lists[1:], fig.Text("…", size=Size.HUGE)]
        row = Row(lists[0], Later(others, blending, guessing), gap=0.2)
        self.cue("every").show(Column(gaze, row, shares=(1, 1.4)), tempo=Tempo.STEADY)
        self.also(InTurn(others), tempo=Tempo.STEADY)
        self.cue("output").also(blending, tempo=Tempo.STEADY)
        self.cue("softmax").also(guessing, tempo=Tempo.STEADY)
        self.cue("right").also(chances.pick(ballot.right, digits=True), tempo=Tempo.STEADY)

    def mark_the_guess(self) -> None:
        self.beat("loss", **self.facts, **self.start.facts)
        chances = self.chances(self.start)
        right = chances.pick(self.start.right, digits=True)
        self.cue("loss").show(Column(self.loss(0), chances), right, tempo=Tempo.STEADY)

    def take_one_step(self) -> None:
        self.beat("step").show(self.learning(0), tempo=Tempo.STEADY)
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
        """In hops, which the stage glides between: a figure for every frame would cost far more."""
        self.beat("descend", **self.facts).show(self.learning(1), tempo=Tempo.STEADY).cue("watch")
        for step in (step for step in self.t.stops if step > 1):
            self.show(self.learning(step), tempo=0.8)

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

    def see_the_votes_again(self) -> None:
        ballot = self.t.ballot(self.start.asked, self.t.last)
        solved = all(ballot.facts[it] for it in ("right", "looks", "votes_for_itself"))
        self.beat("votes", **ballot.facts, solved=solved)
        meant, chances = ballot.asked.meant, self.chances(ballot)
        after = self.votes(ballot, meant, meant)
        before = self.votes(self.start, meant, meant)
        reach = max(before.high, after.high)
        before, after = (replace(it, low=-reach, high=reach) for it in (before, after))
        self.show(self.tally(self.start, before, self.chances(self.start)), tempo=Tempo.STEADY)
        self.cue("now").show(self.tally(ballot, after, chances))
        self.cue("votes").also(after.pick(ballot.right), tempo=Tempo.QUICK)
        self.cue("chance").also(chances.pick(ballot.right, digits=True), tempo=Tempo.QUICK)

    def try_the_unseen(self) -> None:
        """The beat speaks of one word of the sentence, which is a miss if there is one."""
        t = self.t
        ballots = [t.ballot(asked, t.last) for asked in t.unseen]
        ballot = next((it for it in ballots if not it.facts["right"]), ballots[0])
        rival = t.with_a_rival(ballot.asked) if ballot.facts["right"] else None
        self.beat("unseen", **self.facts, **ballot.facts, rival=bool(rival))
        gaze, guess = self.guessing(ballot)
        self.show(Column(gaze, Later(guess)), tempo=Tempo.STEADY)
        self.cue("result").also(guess, tempo=Tempo.STEADY)
        if rival:
            seen, stuck = self.gaze(ballot.asked), self.gaze(rival)
            self.cue("mind").show(Column(seen, Later(stuck))).cue("two").also(stuck)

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

    def arrows(self, step: int, lit: Collection[int] | None = None) -> tuple[fig.Plane, fig.Shown]:
        """The askers' queries and the answers' keys, on a plane that zooms to hold them.

        Those that are not `lit` are dimmed.
        """
        t, (w_q, w_k, _) = self.t, self.t.matrices(step)
        plane = fig.Plane(title=self.label("plane_name", longest=t.longest(step)))
        arrows = [(w_q, i, Stroke.HEAVY) for i in t.askers]
        arrows += [(w_k, i, Stroke.BOLD) for i in t.answers]
        parts: list[fig.Shown] = []
        for table, i, width in sorted(arrows, key=lambda it: it[0].longest_rows[::-1].index(it[1])):
            arrow = fig.named(plane.vector(table, i, width), table.role, i)
            name = plane.name(table, i, bold=table is w_q)
            parts.append([arrow, name] if lit is None or i in lit else Dimmed(arrow, name))
        return plane, parts

    def learning(self, step: int, arrows: fig.Shown = None) -> fig.Shown:
        """The arrows after some steps, under the loss."""
        return Column(self.loss(step), arrows or self.arrows(step), gap=0)

    def votes(self, ballot: Ballot, word: int | None, *scaled_for: int | None) -> Votes:
        """A word's list, or with None the blend, on a scale that holds the lists `scaled_for`."""
        voter = "" if word is None else token(ballot.asked.tokens[word], bold=True)
        title = self.label("blend_name" if word is None else "votes_name", voter=voter)
        more = len(ballot.candidates) < self.t.vocabulary.length
        return Votes(word, title, ballot.votes_of(word), *ballot.span(*scaled_for), more)

    def chances(self, ballot: Ballot) -> Votes:
        title, table = self.label("guess_name", **ballot.facts), ballot.chances
        more = len(ballot.candidates) < self.t.vocabulary.length
        return Votes("chances", title, table.take(ballot.candidates), 0, 1, more)

    def tally(self, ballot: Ballot, votes: Votes, chances: Votes) -> Column:
        """Where the head looks, over one word's votes and the chances that come out."""
        gaze = fig.Gaze(ballot.asked.follow, ballot.weights, digits=False)
        return Column(gaze, Row(votes, chances, gap=1.2), shares=(1, 1.6))

    def guessing(self, ballot: Ballot) -> tuple[fig.Gaze, fig.Text]:
        """Where the head looks, and the guess that its message comes to."""
        guess = self.label("output"), "  →  ", self.label("its_guess")
        gaze = fig.Gaze(ballot.asked.follow, ballot.weights, digits=False)
        return gaze, fig.Text(guess, size=Size.HUGE)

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


def _arrow() -> fig.Text:
    return fig.Text("→", size=Size.HUGE)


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
