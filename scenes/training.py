"""Where the matrices come from: a tiny head starts at random, and learns by gradient descent."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from attnviz.lesson import Asked
from attnviz.lesson import Training as Trained
from attnviz.stage import (
    STAGE,
    Axis,
    Chart,
    Content,
    Drawable,
    Graph,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    Text,
    TokenRow,
    dim,
    keyed,
    lay_out,
    rich,
    token,
    write,
)

DESK, PLANE = STAGE.columns(4, 3)
SKY, SENTENCE, SHARES, BELOW = DESK.rows(1.6, 0.7, 0.6, 4.4, gap=0)
GUESS, LOSS = BELOW.columns(1, 1.4)
SWING = (0.1, 0.9)  # between these shares of their way, the arrows are seen to swing
MOST_EXAMPLES = 6
FAINTEST_ARC = 0.005


class Training(LessonScene):
    def construct(self) -> None:
        self.start_at_random()
        self.set_the_task()
        self.mark_the_guess()
        self.descend()
        self.see_where_it_looks()
        self.try_the_unseen()
        self.read_what_it_wrote()

    def start_at_random(self) -> None:
        self.beat("random").show(lay_out(STAGE, self.tables(0)))
        self.cue("rows").show(_side_by_side(self.drawn_tables(0)), tempo=Tempo.SLOW)
        self.cue("arrows").also(self.arrows(0, self.answers), tempo=Tempo.SLOW)

    def set_the_task(self) -> None:
        first, asked, answers = self.first, InTurn(), InTurn()
        examples = _first_of_each(self.training.course.examples, "answer")
        for each, box in zip(examples, DESK.rows(*[1] * MOST_EXAMPLES), strict=False):
            left, right = box.columns(3, 1)
            answer = self.label("answer", **self.about(each, 0))
            asked.append(write(left, _quoted(each, each is first), size=Size.BODY, align="left"))
            answers.append(write(right, answer, size=Size.BODY, align="left"))
        self.beat("task", **self.about(first, 0))
        self.show(asked, self.arrows(0, self.answers), tempo=Tempo.SLOW)
        self.cue("answers").also(answers, tempo=Tempo.SLOW)

    def mark_the_guess(self) -> None:
        first, row = self.first, self.sentence(self.first)
        self.beat("loss", **self.about(first, 0))
        self.show(row, self.arrows(0)).also(self.attention(row, first, 0))
        self.cue("guess").also(self.guess(first, 0))
        self.cue("loss").also(self.loss(0))

    def descend(self) -> None:
        first, last, row = self.first, self.last, self.sentence(self.first)
        begins, ends = (math.ceil(self.training.step_at(share)) for share in SWING)

        def at(step: float) -> Drawable:
            seen = [self.attention(row, first, step), self.guess(first, step)]
            return [seen, self.arrows(step), self.loss(step)]

        self.beat("step").vary(at, 0, begins)
        before, after = map(Notation(), self.training.losses[[0, -1]])
        self.beat("descend", before=before, after=after, **self.facts)
        self.vary(at, begins, ends).vary(at, ends, last, Tempo.STEADY)

    def see_where_it_looks(self) -> None:
        first, *others = _first_of_each(self.training.course.examples, "asker")
        self.beat("found", **self.facts).show(self.trained(first))
        if others:
            self.cue("next")
        for each in others:
            self.show(self.trained(each), tempo=Tempo.SLOW)

    def try_the_unseen(self) -> None:
        last, unseen = self.last, self.training.course.unseen
        # The beat speaks of the word that it ends on, which is a miss if there is one.
        spoken_of = min(unseen, key=lambda each: self.training.attempt(each, last).facts["right"])
        others = [each for each in unseen if each is not spoken_of]
        self.beat("unseen", **self.facts, **self.about(spoken_of, last))
        for each in others:
            self.show(self.trained(each), tempo=Tempo.SLOW)
        if others:
            self.cue("result")
        self.show(self.trained(spoken_of), tempo=Tempo.SLOW)

    def read_what_it_wrote(self) -> None:
        last = self.last
        tables = [table.empty for table in self.drawn_tables(last)]
        self.beat("learnt").show(_side_by_side(tables), self.arrows(last, self.answers))
        self.fill(*tables)

    # The numbers.

    @cached_property
    def training(self) -> Trained:
        training: Trained = self.section("training")
        return training

    @cached_property
    def last(self) -> int:
        """The number of the last step."""
        return self.training.course.steps

    @cached_property
    def all_asked(self) -> list[Asked]:
        return self.training.course.examples + self.training.course.unseen

    @cached_property
    def first(self) -> Asked:
        return self.training.course.examples[0]

    @cached_property
    def facts(self) -> dict[str, Content]:
        return dict(self.training.facts)

    @cached_property
    def vocabulary(self) -> Axis:
        words = [rich(token(word)) for word in self.training.course.vocabulary]
        return Axis(len(words), words, prefer=[*self.askers, *self.answers])

    @cached_property
    def askers(self) -> list[int]:
        return sorted({each.question.asker for each in self.all_asked})

    @cached_property
    def answers(self) -> list[int]:
        return sorted({each.question.answer for each in self.all_asked})

    def about(self, asked: Asked, step: float) -> dict[str, Content]:
        attempt = self.training.attempt(asked, step)
        return dict(
            attempt.facts,
            word=token(asked.tokens[asked.follow], "focus"),
            meant=token(asked.tokens[asked.meant], bold=True),
            guessed=token(self.training.course.vocabulary[attempt.guess], bold=True),
            share=Notation()(attempt.weights[asked.meant]),
            chance=Notation()(attempt.chances[asked.question.answer]),
        )

    def tables(self, step: float) -> list[Table]:
        names = {"query": "name_w_q", "key": "name_w_k", "value": "name_w_v"}
        return [
            Table.of(matrix, self.vocabulary, self.label(name), role=role, show_shape=False)
            for (role, name), matrix in zip(
                names.items(), self.training.projections(step), strict=True
            )
        ]

    def drawn_tables(self, step: float) -> list[Table]:
        """The rows that are drawn as arrows."""
        w_q, w_k, _ = self.tables(step)
        asking = w_q.take(self.askers).named(self.label("some_rows", table=w_q.name))
        return [asking, w_k]

    # The figures.

    def arrows(self, step: float, named: Sequence[int] = ()) -> Drawable:
        """The askers' queries and every key, in a view that zooms to hold them."""
        w_q, w_k, _ = self.tables(step)
        tips = np.vstack([w_q.values[self.askers], w_k.values])
        longest = Notation()(np.linalg.norm(tips, axis=1).max())
        plane = Plane(PLANE, tips, self.label("plane_name", longest=longest))
        others = [i for i in range(self.vocabulary.length) if i not in self.answers]
        named = named or [i for i in self.answers if i in self.first.words]
        return [
            plane,
            dim([plane.vector(w_k, i, Stroke.THIN) for i in others]),
            [plane.vector(w_q, i, Stroke.BOLD) for i in self.askers],
            [plane.vector(w_k, i) for i in self.answers],
            [plane.name(w_q, i, size=Size.BODY, bold=True) for i in self.askers],
            [plane.name(w_k, i) for i in named],
        ]

    def sentence(self, asked: Asked) -> TokenRow:
        words = Axis.of_words(asked.tokens, asked.follow, [asked.meant], numbered=False)
        return TokenRow(SENTENCE, words, largest=Size.BODY)

    def attention(self, row: TokenRow, asked: Asked, step: float) -> Drawable:
        """An arc for each weight, and the figure under the word that is meant."""
        weights = Table.of(self.training.attempt(asked, step).weights, role="weight")
        arcs = [
            row.arc(asked.follow, i, SKY.top, "weight", 1 + Stroke.HEAVY * weight)
            for i in row.shown
            if (weight := weights.values[i, 0]) >= FAINTEST_ARC
        ]
        name = self.label("share_name", share=weights.figure(asked.meant))
        share = Text(name, size=Size.NOTE, role="weight", bold=True)
        x = max(row.boxes[asked.meant].x, SHARES.left + share.advance / 2)
        return [arcs, share.put(x, SHARES.y)]

    def guess(self, asked: Asked, step: float) -> Drawable:
        """The chances of the words that are ever an answer, and of the final guess."""
        lit = [asked.question.answer, self.training.attempt(asked, self.last).guess]
        words = Axis(self.vocabulary.length, self.vocabulary.labels, keep=lit)
        name = self.label("guess_name", word=token(asked.tokens[asked.follow], "focus"))
        chances = Table.of(self.training.attempt(asked, step).chances, words, name)
        rows = sorted({*self.answers, *lit})
        chart = Chart.of(GUESS, chances.lit(lit).take(rows), reach=[1])
        for row, label in chart.labels.items():
            keyed(label, "guess", rows[row])
        for row, bar in chart.bars[0].bars.items():
            keyed(bar, "chance", rows[row])
        return chart

    def loss(self, step: float) -> Drawable:
        """The loss against the steps so far."""
        losses, whole = self.training.losses, round(step)
        count = self.label("step_name", step=whole)
        name = self.label("loss_name", loss=Notation()(losses[whole]))
        graph = Graph(LOSS, [self.last], losses, (count, name))
        steps = np.append(np.arange(step), step)
        heights = np.interp(steps, range(len(losses)), losses)
        curve = graph.curve(steps, heights, "ink") if step else None
        return [graph, curve, graph.dot(step, heights[-1], "ink")]

    def trained(self, asked: Asked) -> Drawable:
        last, row = self.last, self.sentence(asked)
        seen = [row, self.attention(row, asked, last), self.guess(asked, last)]
        return [seen, self.arrows(last, self.answers), self.loss(last)]


def _side_by_side(tables: Sequence[Table]) -> Drawable:
    return [lay_out(box, [table]) for box, table in zip(DESK.columns(1, 1), tables, strict=True)]


def _first_of_each(examples: Sequence[Asked], part: str) -> list[Asked]:
    """One example for each different asker, or answer."""
    firsts: dict[int, Asked] = {}
    for each in examples:
        firsts.setdefault(getattr(each.question, part), each)
    return [*firsts.values()]


def _quoted(asked: Asked, travels: bool) -> Content:
    words = Axis.of_words(asked.tokens, asked.follow)
    spans = [words.name(i) if travels else token(word) for i, word in enumerate(asked.tokens)]
    return [
        (" " * bool(i), rich(span, role="focus" if i == asked.follow else "muted"))
        for i, span in enumerate(spans)
    ]
