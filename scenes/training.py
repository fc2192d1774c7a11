"""Where the matrices come from: a tiny head starts at random, and learns by gradient descent."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from attnviz.lesson import Asked
from attnviz.lesson import Training as Trained
from attnviz.stage import (
    STAGE,
    Axis,
    Box,
    Chart,
    Content,
    Drawable,
    Gaze,
    Graph,
    InTurn,
    LessonScene,
    Notation,
    Plane,
    Size,
    Stroke,
    Table,
    Tempo,
    dim,
    keyed,
    lay_out,
    rich,
    solo,
    token,
    write,
)

DESK, PLANE = STAGE.columns(3, 2)
SENTENCE, BELOW = DESK.rows(2.3, 3.1)
GUESS, LOSS = BELOW.columns(1, 1.4)
SWING = np.linspace(0.1, 0.9, 6)  # the shares of their way at which the arrows are seen to swing
MOST_EXAMPLES, MOST_VECTORS = 4, 6


class Training(LessonScene):
    def construct(self) -> None:
        self.set_the_task()
        self.start_at_random()
        self.mark_the_guess()
        self.descend()
        self.see_where_it_looks()
        self.try_the_unseen()
        self.read_what_it_wrote()

    def set_the_task(self) -> None:
        asked, answers = list[Drawable](), InTurn()
        examples = _first_of_each(self.training.course.examples, "answer")[:MOST_EXAMPLES]
        self.beat("task", **self.about(self.first, 0))
        for each, box in zip(examples, STAGE.rows(*[1] * len(examples)), strict=True):
            left, right = box.columns(3, 1)
            answer = self.label("answer", **self.about(each, 0))
            asked.append(write(left, _quoted(each), size=Size.HUGE, align="left"))
            answers.append(write(right, answer, size=Size.HUGE, align="left"))
        self.show(asked).cue("answers").also(answers, tempo=Tempo.LONG)

    def start_at_random(self) -> None:
        words, asker = self.vocabulary, self.first.question.asker
        slots = Table(np.eye(words.length), words, words, self.label("name_slots"), short=True)
        slots = slots.but(show_shape=False).lit(lambda i, j: i == j)
        shown = slots.take(self.cast[:MOST_VECTORS])
        self.beat("inputs", count=words.length).show(solo(STAGE, shown.empty))
        self.cue("one").fill(shown).also(shown)

        self.beat("random", **self.about(self.first, 0))
        vector = slots.across(asker).take(self.cast).named(self.label("vector"))
        w_q, w_k, _ = (it.take(self.cast) for it in self.tables(0))
        row = self.cast.index(asker)
        self.show(lay_out(DESK, [vector, " ", w_q.bare, " ", w_k.bare]), self.arrows(0)[0])
        self.cue("row").also(*(it.lit(row).ringed(row) for it in (vector, w_q, w_k)))
        self.cue("arrows").also(self.arrows(0, self.answers)[1:], tempo=Tempo.SLOW)

    def mark_the_guess(self) -> None:
        first, (above, below) = self.first, STAGE.rows(2.3, 3.1)
        head, chances = self.training.attempt(first, 0).head, self.chances(first, 0)
        self.beat(
            "guess", some=chances.rows.length < self.vocabulary.length, **self.about(first, 0)
        )
        words = self.vocabulary
        value, output = (
            Table.of(row, words, self.label(name), role=role, decimals=3).take(self.slots(first))
            for row, name, role in (
                (head.v[first.meant], "value", "value"),
                (head.output[first.follow], "output", "focus"),
            )
        )
        gaze, chart = self.gaze(first, 0, above), Chart.of(below, value, output, chances)
        self.show(gaze, chart.labels.values(), chart.bars[0], tempo=Tempo.SLOW)
        self.cue("output").also(chart.bars[1], tempo=Tempo.SLOW)
        self.cue("softmax").also(chart.bars[2], tempo=Tempo.SLOW)

        self.beat("loss", **self.about(first, 0)).show(self.state(first, 0), tempo=Tempo.SLOW)
        self.cue("loss").also(self.loss([0]), tempo=Tempo.SLOW)

    def descend(self) -> None:
        """In hops, which the stage glides between: a figure for every frame would cost far more."""
        stops, early = self.stops, self.stops.index(self.swing[0])
        before, after = map(Notation(), self.training.losses[[0, -1]])

        def hop(to: int, tempo: float) -> None:
            self.show(self.state(self.first, stops[to]), self.loss(stops[: to + 1]), tempo=tempo)

        self.beat("step")
        for to in range(1, early + 1):
            hop(to, Tempo.STEADY)
        self.beat("descend", before=before, after=after, **self.facts)
        for to in range(early + 1, len(stops)):
            hop(to, Tempo.QUICK)
        self.show(self.trained(self.first))

    def see_where_it_looks(self) -> None:
        self.beat("found", **self.facts).cue("next")
        for each in _first_of_each(self.training.course.examples, "asker")[1:]:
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
        w_q, w_k, _ = (it.take(self.cast) for it in self.tables(self.last))
        sheet = lay_out(DESK, [w_q.empty, " ", w_k.bare.empty])
        self.beat("learnt").show(sheet, self.arrows(self.last, self.answers)).fill(w_q, w_k)
        asking = range(len(self.askers))
        self.also(w_q.lit(asking), w_k.lit([self.cast.index(i) for i in self.answers]))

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
    def swing(self) -> list[int]:
        return [max(1, round(self.training.step_at(share))) for share in SWING]

    @cached_property
    def stops(self) -> list[int]:
        """The steps that are shown: a few before the arrows swing, and more while they do."""
        return sorted({*(self.swing[0] * n // 3 for n in range(3)), *self.swing, self.last})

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

    @cached_property
    def cast(self) -> list[int]:
        """The words whose rows are shown."""
        return [*dict.fromkeys([*self.askers, *self.answers])]

    def about(self, asked: Asked, step: int) -> dict[str, Content]:
        attempt = self.training.attempt(asked, step)
        return dict(
            attempt.facts,
            word=token(asked.tokens[asked.follow], "focus"),
            meant=token(asked.tokens[asked.meant], bold=True),
            guessed=token(self.training.course.vocabulary[attempt.guess], bold=True),
            share=Notation()(attempt.weights[asked.meant]),
            chance=Notation()(attempt.chances[asked.question.answer]),
        )

    def tables(self, step: int) -> list[Table]:
        names = {"query": "name_w_q", "key": "name_w_k", "value": "name_w_v"}
        return [
            Table.of(matrix, self.vocabulary, self.label(name), role=role, show_shape=False)
            for (role, name), matrix in zip(
                names.items(), self.training.projections(step), strict=True
            )
        ]

    # The figures.

    def arrows(self, step: int, named: Sequence[int] = ()) -> list[Drawable]:
        """The askers' queries and every key, in a view that zooms to hold them."""
        w_q, w_k, _ = self.tables(step)
        tips = np.vstack([w_q.values[self.askers], w_k.values])
        longest = Notation()(np.linalg.norm(tips, axis=1).max())
        plane = Plane(PLANE, tips, self.label("plane_name", longest=longest))
        others = [i for i in range(self.vocabulary.length) if i not in self.answers]
        named = named or [i for i in self.answers if i in self.first.words]
        return [
            plane,
            dim([keyed(plane.vector(w_k, i, Stroke.THIN), "key", i) for i in others]),
            [keyed(plane.vector(w_q, i, Stroke.BOLD), "query", i) for i in self.askers],
            [keyed(plane.vector(w_k, i), "key", i) for i in self.answers],
            [plane.name(w_q, i, size=Size.BODY, bold=True) for i in self.askers],
            [plane.name(w_k, i) for i in named],
        ]

    def gaze(self, asked: Asked, step: int, box: Box = SENTENCE) -> Gaze:
        words = Axis.of_words(asked.tokens, asked.follow, [asked.meant], numbered=False)
        weights = Table.of(self.training.attempt(asked, step).weights, words, role="weight")
        return Gaze(box, asked.follow, weights)

    def slots(self, asked: Asked) -> list[int]:
        """The words that are ever an answer, and the final guess."""
        return sorted({*self.answers, self.training.attempt(asked, self.last).guess})

    def chances(self, asked: Asked, step: int) -> Table:
        lit = [asked.question.answer, self.training.attempt(asked, self.last).guess]
        words = Axis(self.vocabulary.length, self.vocabulary.labels, keep=lit)
        name = self.label("guess_name", word=token(asked.tokens[asked.follow], "focus"))
        chances = Table.of(self.training.attempt(asked, step).chances, words, name)
        return chances.lit(lit).take(self.slots(asked))

    def guess(self, asked: Asked, step: int) -> Drawable:
        rows, chart = self.slots(asked), Chart.of(GUESS, self.chances(asked, step), reach=[1])
        for row, label in chart.labels.items():
            keyed(label, "guess", rows[row])
        for row, bar in chart.bars[0].bars.items():
            keyed(bar, "chance", rows[row])
        return chart

    def loss(self, stops: Sequence[int]) -> Drawable:
        """The loss against the steps, with a piece of the curve from each stop to the next."""
        losses, step = self.training.losses, stops[-1]
        count = self.label("step_name", step=step)
        name = self.label("loss_name", loss=Notation()(losses[step]))
        graph = Graph(LOSS, [self.last], losses, (count, name))
        spans = (np.arange(start, end + 1) for start, end in pairwise(stops))
        pieces = [graph.curve(steps.astype(float), losses[steps], "ink") for steps in spans]
        return [graph, pieces, keyed(graph.dot(step, losses[step], "ink"), "loss")]

    def state(self, asked: Asked, step: int, named: Sequence[int] = ()) -> Drawable:
        return [self.gaze(asked, step), self.guess(asked, step), self.arrows(step, named)]

    def trained(self, asked: Asked) -> Drawable:
        return [self.state(asked, self.last, self.answers), self.loss(self.stops)]


def _first_of_each(examples: Sequence[Asked], part: str) -> list[Asked]:
    """One example for each different asker, or answer."""
    firsts: dict[int, Asked] = {}
    for each in examples:
        firsts.setdefault(getattr(each.question, part), each)
    return [*firsts.values()]


def _quoted(asked: Asked) -> Content:
    return [
        (" " * bool(i), token(word, "focus" if i == asked.follow else "muted"))
        for i, word in enumerate(asked.tokens)
    ]
