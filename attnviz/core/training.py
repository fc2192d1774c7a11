"""Training one tiny head by gradient descent, to say which word another stands for.

Each word has an axis of its own, so X is one-hot and a word's query, key and value are just its
rows of W_Q, W_K and W_V. The output is read as a score for each word, and its softmax is the guess.
Only the guess is marked. Nothing tells the head where to look.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attnviz.core.arrays import Array, frozen
from attnviz.core.draws import draw_matrix
from attnviz.core.heads import Projections
from attnviz.core.weights import softmax

D_K = 2  # so that queries and keys can be drawn as arrows
RATE = 2.0
# From a larger start the head often keeps looking where chance first pointed it, and learns the
# answers by heart.
START_SCALE = 0.2


class Question(NamedTuple):
    """One training example: which of these words does `asker` stand for?

    Each word is given as its index in the vocabulary.
    """

    words: Sequence[int]
    asker: int
    answer: int


class Batch(NamedTuple):
    """b questions over a vocabulary of n. With no positions, a sentence is its words' counts."""

    counts: Array  # [b, n]
    askers: Array  # [b, n]  one-hot
    answers: Array  # [b, n]  one-hot


class Snapshot(NamedTuple):
    projections: Projections
    loss: float


def batch_of(questions: Sequence[Question], n: int) -> Batch:
    x = np.eye(n)
    rows = ((x[list(words)].sum(axis=0), x[asker], x[answer]) for words, asker, answer in questions)
    return Batch(*map(frozen, zip(*rows, strict=True)))


def random_start(seed: int, n: int) -> Projections:
    widths = {"w_q": D_K, "w_k": D_K, "w_v": n}
    drawn = (draw_matrix(seed, "training", name, (n, width)) for name, width in widths.items())
    return Projections(*(frozen(START_SCALE * matrix) for matrix in drawn))


def loss_and_gradients(projections: Projections, batch: Batch) -> tuple[float, Projections]:
    """The mean of −ln(the chance given to the right word), and its slope for every entry."""
    w_q, k, v = projections
    q = batch.askers @ w_q  # [b, 2]
    with np.errstate(divide="ignore"):  # ln 0 = −∞ hides the words that a sentence lacks
        weights = softmax(q @ k.T / math.sqrt(D_K) + np.log(batch.counts))  # [b, n]
    guesses = softmax(weights @ v)  # [b, n]
    loss = -np.log(np.vecdot(guesses, batch.answers)).mean()

    # The same lines backwards, by the chain rule.
    d_output = (guesses - batch.answers) / len(q)
    d_weights = d_output @ v.T
    d_scores = weights * (d_weights - np.vecdot(weights, d_weights)[:, None]) / math.sqrt(D_K)
    d_q, d_k, d_v = d_scores @ k, d_scores.T @ q, weights.T @ d_output
    return float(loss), Projections(batch.askers.T @ d_q, d_k, d_v)


def train(start: Projections, batch: Batch, steps: int) -> list[Snapshot]:
    """The head before any step, and after each.

    The rate is halved whenever a step would overshoot. A descent that bounced would magnify
    rounding errors, and end differently on different machines.
    """
    rate, (loss, gradients) = RATE, loss_and_gradients(start, batch)
    path = [Snapshot(start, loss)]
    while len(path) <= steps:
        pairs = zip(path[-1].projections, gradients, strict=True)
        moved = Projections(*(frozen(matrix - rate * slope) for matrix, slope in pairs))
        loss, slopes = loss_and_gradients(moved, batch)
        if loss > path[-1].loss:
            rate /= 2
        else:
            path.append(Snapshot(moved, loss))
            gradients = slopes
    return path
