"""One head with and without the causal mask, and what other ways of hiding a word would do."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import Head, softmax
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.model import Example
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content, token
from attnviz.notation.tables import Table
from attnviz.tables.head import Names, RunTables, name_of

LOWEST, HIGHEST = -5, 1  # the scores between which the exponential is drawn


class MaskTables:
    """One head without the causal mask (`free`) and with it (`causal`).

    `row` is the word that is worked through, and `ahead` are the words after it. It is the followed
    word, unless that is first or last, and then it is the second word. The mask hides nothing from
    the last word, and the first would give the quiz away.
    """

    def __init__(self, names: Names, run: Run) -> None:
        self._run, self.last = run, len(run.tokens) - 1
        self.row = row = run.follow if 0 < run.follow < self.last else min(1, self.last)
        self.ahead = range(row + 1, self.last + 1)
        keep = [0, row, *self.ahead[:1], self.last]
        self.free, self.causal = (
            RunTables(names, run.but(causal=causal), keep=keep, numbered=False)
            for causal in (False, True)
        )

    @property
    def zeros(self) -> Table:
        """A score of 0 in each cell that the mask would block."""
        mask = self.free.mask
        return mask.but(values=np.zeros_like(mask.values), blocked=None).filled(mask.is_blocked)

    def with_later(self, score: float) -> Table:
        """The weights if every word gave this score to each of the words after it."""
        weights = self.free.weights
        scores = np.where(np.isinf(self.free.mask.values), score, self.free.scaled.values)
        return weights.but(values=softmax(scores))

    def facts(self, *, zeroed: bool = False) -> dict[str, Content]:
        """Facts about the later words' total weight. If `zeroed`, their scores are set to 0."""
        weights = self.with_later(0) if zeroed else self.free.weights
        total = self.free.weights.notation(weights.values[self.row, self.row + 1 :].sum())
        return {
            "row": name_of(self._run, self.row),
            "lost": total,
            "kept": total,
            "slight": not total.printed,
            "last": not self.ahead,
            "single": self.last == 0,
        }


def exponential_curve() -> tuple[Table, Table]:
    """Scores, and their exponentials."""
    scores = np.linspace(LOWEST, HIGHEST, 80)
    return Table.of(scores), Table.of(np.exp(scores))


def exponential_at(score: float) -> tuple[Table, Table, Content]:
    """A score rounded to one decimal, its exponential, and the line of arithmetic for that."""
    power = Table.of([round(score, 1)], decimals=1, short=score.is_integer())
    result = Table.of(np.exp(power.values), decimals=3, short=True)
    return power, result, arithmetic.exponential(power.figure(0), result.figure(0))


def zero_scorer(given: Example, head: Head, sentence: Sequence[str]) -> dict[str, Content]:
    """Facts about a word of the small example that scored zero and still got a visible weight.

    `reused` holds if that word is also in the sentence on the stage, where its score may differ.
    """
    weights = Table.of(head.weights[0])
    words = [
        word
        for j, word in enumerate(given.words)
        if head.scores[0, j] == 0 and weights.figure(j).printed
    ]
    reused = bool(words) and words[0].casefold() in map(str.casefold, sentence)
    return {
        "scored_zero": bool(words),
        "reused": reused,
        "zero_word": token("".join(words[:1]), bold=True),
    }
