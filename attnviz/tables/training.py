"""The numbers of the head that is trained on screen, and the facts for its wording."""

from dataclasses import dataclass, replace

import numpy as np

from attnviz.builtin import DEFAULT_LESSON, read_config
from attnviz.core import Projections
from attnviz.lesson.computed.training import PRINTED, Asked, Training
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Number
from attnviz.notation.rich import Content, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.head import Names

# The shares of their whole path at which the arrows are shown. Most are early, when they turn.
STOP_SHARES = (0.01, 0.02, 0.035, 0.06, 0.1, 0.17, 0.28, 0.45, 0.65, 0.85)
NUDGE = 0.2  # the length at which a step's direction is drawn, as a share of the longest arrow
SAME_DIRECTION = 0.9  # the least cosine between a query and a key that point the same way
LIKELY = 0.3  # a wrong guess with a greater chance than this is always drawn
MOST_ANSWERS = 4  # whose votes are drawn
TRIAL_VOTE = 2  # how far one vote is turned up, to show what a single entry does to the loss
MOST_ROWS = 6  # of a small matrix
MATRICES = {"query": "name_w_q", "key": "name_w_k", "value": "name_w_v"}


@dataclass(frozen=True)
class Ballot:
    """How the head answers one question."""

    asked: Asked
    weights: Table  # one column, with a row for each word of the sentence
    votes: Table  # each word's value as a column, with a row for each word of the vocabulary
    chances: Table  # the softmax of the message, with those same rows
    answers: list[int]  # the few of those rows that are drawn
    loss: Number  # over all the examples
    facts: dict[str, Content]


class TrainingTables:
    """One head at each step of its training.

    `askers` and `answers` are places in the vocabulary, and `cast` is both together. `stops` are
    the steps that are shown, from 0 to the `last`.
    """

    def __init__(self, names: Names, training: Training) -> None:
        self._names, self._training, course = names, training, training.course
        self.examples, self.unseen, self.last = course.examples, course.unseen, course.steps
        self._questions = [each.question for each in course.examples + course.unseen]
        self.askers = sorted({question.asker for question in self._questions})
        self.answers = sorted({question.answer for question in self._questions})
        self.cast = [*dict.fromkeys([*self.askers, *self.answers])]
        words = [rich(token(word)) for word in course.vocabulary]
        self.vocabulary = Axis(len(words), words, prefer=self.cast)
        steps = (round(training.step_at(share)) for share in STOP_SHARES)
        self.stops = sorted({0, *steps, self.last})
        self.losses = Table.of(training.losses)

    def answers_to(self, asker: int) -> list[int]:
        """The words that an asker can stand for."""
        return sorted({it.answer for it in self._questions if it.asker == asker})

    @property
    def sentences(self) -> list[list[Asked]]:
        """The examples grouped by sentence, keeping one sentence for each set of answers."""
        by_words: dict[tuple[str, ...], list[Asked]] = {}
        for each in self.examples:
            by_words.setdefault(tuple(each.tokens), []).append(each)
        by_answers: dict[tuple[int, ...], list[Asked]] = {}
        for group in by_words.values():
            by_answers.setdefault(tuple(each.question.answer for each in group), group)
        return [*by_answers.values()]

    @property
    def one_hot(self) -> Table:
        """Each word's vector, which is 1 in the word's own slot and 0 in the others."""
        words = self.vocabulary
        return Table(np.eye(words.length), words, words, short=True)

    def matrices(self, step: int) -> list[Table]:
        """W_Q, W_K and W_V after so many steps."""
        pairs = zip(MATRICES.items(), self._training.projections(step), strict=True)
        return [
            Table.of(matrix, self.vocabulary, self._names(name), role=role, show_shape=False)
            for (role, name), matrix in pairs
        ]

    @property
    def few(self) -> list[int]:
        """As many askers and answers as a small matrix has rows for."""
        first = self.examples[0].question.asker
        return [*dict.fromkeys([first, *self.answers_to(first), *self.cast])][:MOST_ROWS]

    def excerpts(self, step: int) -> list[Table]:
        """The rows of the three matrices for those `few` words. W_V keeps only their columns."""
        w_q, w_k, w_v = self.matrices(step)
        return [w_q.take(self.few), w_k.take(self.few), w_v.take(self.few, self.few)]

    @property
    def first_step(self) -> list[Table]:
        """What the first step adds to each of the three matrices."""
        return [new - old for new, old in zip(self.matrices(1), self.matrices(0), strict=True)]

    @property
    def nudges(self) -> list[Table]:
        """The direction in which the first step moves each query and key, all at one length."""
        length = NUDGE * self.longest(0).value
        sizes = [np.linalg.norm(it.values, axis=1, keepdims=True) for it in self.first_step]
        return [
            it.but(values=length * it.values / np.where(size, size, 1))
            for it, size in zip(self.first_step[:2], sizes, strict=False)
        ]

    @property
    def leading_answers(self) -> list[int]:
        """For each asker, the answer whose key starts out longest."""
        longest = self.matrices(0)[1].longest_rows
        return [min(self.answers_to(asker), key=longest.index) for asker in self.askers]

    def longest(self, step: int) -> Number:
        """The length of the longest key, or of the longest query of an asker."""
        w_q, w_k, _ = self._training.projections(step)
        return PRINTED(np.linalg.norm(np.vstack([w_q[self.askers], w_k]), axis=1).max())

    def ballot(self, asked: Asked, step: int) -> Ballot:
        """The head's weights, votes and chances for one question, after so many steps."""
        if step == 0:
            return self.with_vote_raised(asked, 0)
        return self._ballot(asked, self._training.projections(step))

    def with_vote_raised(self, asked: Asked, share: float) -> Ballot:
        """The untrained head, with the vote that the right answer gives itself turned up.

        `share` runs from 0, where nothing has changed, to 1.
        """
        start, answer = self._training.projections(0), asked.question.answer
        w_v = start.w_v.copy()
        w_v[answer, answer] += share * TRIAL_VOTE
        ballot = self._ballot(asked, start._replace(w_v=w_v))
        # The dots keep one scale, on which the raised vote fills its place.
        return replace(ballot, votes=ballot.votes.but(full_size=0.7 * TRIAL_VOTE))

    def _ballot(self, asked: Asked, projections: Projections) -> Ballot:
        attempt = self._training.attempt_with(asked, projections)
        vocabulary = self._training.course.vocabulary
        answer, guess = asked.question.answer, attempt.guess
        rivals = self.answers_to(asked.question.asker)
        places = [i for i, word in enumerate(asked.words) if word in rivals]
        words = Axis.of_words(asked.tokens, asked.follow, places, numbered=False)
        weights = Table.of(attempt.weights, words, role="weight")
        chances = Table.of(attempt.chances, self.vocabulary, role="ink")
        facts: dict[str, Content] = {
            **attempt.facts,
            "word": token(asked.tokens[asked.follow], "focus"),
            "meant": token(asked.tokens[asked.meant], bold=True),
            "guessed": token(vocabulary[guess], bold=True),
            "share": weights.figure(asked.meant),
            "chance": chances.figure(answer),
            "per_cent": arithmetic.per_cent(weights.figure(asked.meant)),
            "votes_for_itself": bool(attempt.head.v[asked.meant].argmax() == answer),
            "chance_per_cent": arithmetic.per_cent(chances.figure(answer)),
        }
        votes = Table(attempt.head.v.T, self.vocabulary, words, role="value")
        needed = [answer, guess] if chances.values[guess, 0] > LIKELY else [answer]
        answers = sorted([*dict.fromkeys([*needed, *rivals])][:MOST_ANSWERS])
        facts["some"] = len(answers) < len(vocabulary)
        loss = PRINTED(self._training.loss_with(projections))
        return Ballot(asked, weights, votes, chances, answers, loss, facts)

    def with_a_rival(self, asked: Asked) -> Asked | None:
        """The same sentence with a second word that the asker can stand for, if there is one.

        That word replaces another question's answer, or else is added at the end.
        """
        rivals = [it for it in self.answers_to(asked.question.asker) if it not in asked.words]
        if not rivals:
            return None
        others = (i for i, word in enumerate(asked.words) if word in self.answers)
        place = next((i for i in others if i not in (asked.meant, asked.follow)), len(asked.words))
        tokens, words = [*asked.tokens], [*asked.words]
        tokens[place : place + 1] = [self._training.course.vocabulary[rivals[0]]]
        words[place : place + 1] = rivals[:1]
        return replace(asked, tokens=tokens, words=words)

    @property
    def facts(self) -> dict[str, Content]:
        """Facts for the wording. `animals` holds if askers and answers are the built-in ones."""
        vocabulary = self._training.course.vocabulary
        meanings = {
            vocabulary[asker]: {vocabulary[answer] for answer in self.answers_to(asker)}
            for asker in self.askers
        }
        built_in = read_config(f"lessons/{DEFAULT_LESSON}")["training"]["stands_for"]
        askers = [token(word, "focus") for word in meanings]
        return {
            **self._training.facts,
            "animals": meanings == {asker: set(words) for asker, words in built_in.items()},
            "gathered": self._have_gathered(),
            "lone": len(askers) == 1,
            "three": len(askers) == 3,
            "asker": askers[0],
            "second_asker": askers[len(askers) // 2],
            "last_asker": askers[-1],
            "count": len(vocabulary),
            "steps": self.last,
            "one_step": self.last == 1,
            "before": self.losses.figure(0),
            "after": self.losses.figure(self.last),
        }

    def _have_gathered(self) -> bool:
        """Whether each asker's query ends up pointing the same way as the keys of its answers."""
        w_q, w_k, _ = self._training.projections(self.last)
        pairs = ((w_q[it.asker], w_k[it.answer]) for it in self._questions)
        return all(q @ k > SAME_DIRECTION * np.linalg.norm(q) * np.linalg.norm(k) for q, k in pairs)
