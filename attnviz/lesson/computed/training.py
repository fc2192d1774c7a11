"""The head that is trained on screen: any sentence at any step, and what can be said of it."""

from dataclasses import dataclass

import numpy as np

from attnviz.core import Array, Head, Projections, self_attention, softmax
from attnviz.core.arrays import frozen
from attnviz.core.training import Question, batch_of, loss_and_gradients, random_start, train
from attnviz.notation.numbers import Notation

PRINTED = Notation(2)  # what is said of a loss, a weight or a chance is true of it as printed so


@dataclass(frozen=True)
class Asked:
    """One word of a sentence, and the word that it stands for."""

    tokens: list[str]  # as typed
    words: list[int]  # each token's place in the vocabulary
    follow: int  # these two are indexes into the tokens
    meant: int

    @property
    def question(self) -> Question:
        return Question(self.words, self.words[self.follow], self.words[self.meant])


@dataclass(frozen=True)
class Course:
    """The section [training], with its words looked up in the vocabulary."""

    vocabulary: list[str]
    examples: list[Asked]
    unseen: list[Asked]  # all in one sentence
    steps: int
    seed: int


@dataclass(frozen=True)
class Attempt:
    """How the head answers at some step."""

    asked: Asked
    head: Head  # on the whole sentence

    @property
    def weights(self) -> Array:
        """The weight that the followed word gives each token."""
        return frozen(self.head.weights[self.asked.follow])

    @property
    def chances(self) -> Array:
        """The chance that the head gives each word of the vocabulary."""
        return softmax(self.head.output[self.asked.follow])

    @property
    def guess(self) -> int:
        return int(self.chances.argmax())

    @property
    def facts(self) -> dict[str, bool]:
        """Whether the head's guess is right, and whether it looks at the right word.

        A head can be right and look elsewhere, if it has learnt the answers by heart.
        """
        return {
            "right": _stands_out(self.chances, self.asked.question.answer),
            "undecided": not _stands_out(self.chances, self.guess),
            "looks": _stands_out(self.weights, self.asked.meant),
        }


class Training:
    """A tiny head, trained. A step may be a fraction, which is a point on the way to the next."""

    def __init__(self, course: Course) -> None:
        self.course = course
        size = len(course.vocabulary)
        self._batch = batch_of([asked.question for asked in course.examples], size)
        self._path = train(random_start(course.seed, size), self._batch, course.steps)
        self.losses = frozen([snapshot.loss for snapshot in self._path])  # [steps + 1]

    def projections(self, step: float) -> Projections:
        """The three matrices at a step.

        Row i of each matrix is the query, key or value of word i of the vocabulary.
        """
        if not 0 <= step <= self.course.steps:
            raise ValueError(f"there is no step {step}: they run from 0 to {self.course.steps}")
        last = min(int(step), self.course.steps - 1)
        pairs = zip(self._path[last].projections, self._path[last + 1].projections, strict=True)
        return Projections(*(frozen(old + (step - last) * (new - old)) for old, new in pairs))

    def loss(self, step: float) -> float:
        return self.loss_with(self.projections(step))

    def loss_with(self, projections: Projections) -> float:
        return loss_and_gradients(projections, self._batch)[0]

    def attempt(self, asked: Asked, step: float) -> Attempt:
        return self.attempt_with(asked, self.projections(step))

    def attempt_with(self, asked: Asked, projections: Projections) -> Attempt:
        x = np.eye(len(self.course.vocabulary))[asked.words]
        return Attempt(asked, self_attention(x, projections))

    def step_at(self, progress: float) -> float:
        """The step at which the arrows have gone this share of their whole way.

        Most of the way is covered in the first few steps.
        """
        arrows = [np.append(each.projections.w_q, each.projections.w_k) for each in self._path]
        strides = np.linalg.norm(np.diff(arrows, axis=0), axis=1)
        gone = np.append(0, np.cumsum(strides))
        return float(np.interp(progress * gone[-1], gone, np.arange(len(gone))))

    @property
    def facts(self) -> dict[str, bool]:
        """How the training came out. The last two are of the unseen sentence."""
        course = self.course
        seen, unseen = (
            [self.attempt(asked, course.steps).facts for asked in each]
            for each in (course.examples, course.unseen)
        )
        return {
            "fell": PRINTED(self.losses[-1]).printed < PRINTED(self.losses[0]).printed,
            "learnt": all(facts["right"] for facts in seen),
            "lined_up": all(facts["looks"] for facts in seen),
            "generalises": all(facts["right"] for facts in unseen),
            "new_words": not self._batch.counts[:, course.unseen[0].words].any(axis=0).all(),
        }


def _stands_out(row: Array, index: int) -> bool:
    printed = [PRINTED(entry).printed for entry in row]
    return all(printed[index] > other for at, other in enumerate(printed) if at != index)
