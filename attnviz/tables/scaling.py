"""The numbers of `scaling`: random scores of wide heads, and the small example, scaled."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from attnviz.core import Array, attention, sample_head, sample_spread, softmax, softmax_steps
from attnviz.core.heads import Head
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.model import Example
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Rich, rich, token
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import ExampleTables, Names, coloured, subscripted

NARROWEST, TYPICAL, WIDEST = 2, 64, 512  # dimensions
KEYS = 4  # in a sampled row
WALKS = 16
NEARLY_ALL, NOTICEABLE = 0.95, 0.05  # weights
PLAIN_SCORES = (-2.0, 6.0)  # if the largest score is outside these, its exponential is hard to read


class Contenders:
    """Names for the keys of a random row of scores.

    They are numbered, unless a `story` has enough words to lend them: those that have `colours` of
    their own, and then those with the longest embeddings. `asker` is then its followed word, and
    `answer` is the key that it attends to most, if that is among them. Only the names come from
    the story, and none of the numbers.
    """

    def __init__(
        self, names: Names, story: Run | None = None, colours: Mapping[str, str] | None = None
    ) -> None:
        self.called: list[Rich] = [
            subscripted(names("symbol_k"), j + 1, "key") for j in range(KEYS)
        ]
        self.axis, self.asker, self.answer = Axis(KEYS, self.called), rich(), None
        if story is None:
            return
        tokens, lengths = story.tokens, np.linalg.norm(story.embedded, axis=1)
        longest = (tokens[i] for i in np.argsort(-lengths, kind="stable"))
        ranked = dict.fromkeys([*(colours or ()), *longest])
        words = sorted([it for it in ranked if it != tokens[story.follow]][:KEYS], key=tokens.index)
        if len(words) == KEYS:
            roles = {j: colours[it] for j, it in enumerate(words) if colours and it in colours}
            self.called = [rich(token(it, roles.get(j, "ink"))) for j, it in enumerate(words)]
            self.axis = coloured(Axis.of_words(words, None, numbered=False), roles)
            self.asker = rich(token(tokens[story.follow], "focus"))
            answer = tokens[story.head.weights[story.follow].argmax()]
            self.answer = words.index(answer) if answer in words else None


class RandomScores:
    """Scores of queries and keys whose entries are drawn from the standard normal distribution.

    A walk is a dot product's running total: after no terms, after one, and so on. `race` has the
    walks of one query with a few keys. `calm_race` and `calm_weights` are divided by √d_k first.
    """

    def __init__(
        self,
        names: Names,
        seed: int,
        story: Run | None = None,
        colours: Mapping[str, str] | None = None,
    ) -> None:
        self._seed, self._keys = seed, Contenders(names, story, colours)
        head, keys = sample_head(seed, WIDEST, KEYS), self._keys.axis
        self.scores = Table.of(head.scores[0], keys, role="key")
        self.scaled = Table.of(head.scaled[0], keys, role="key").made_from(self.scores)
        self.weights = Table.of(softmax(head.scores[0]), keys, role="weight")
        self.calm_weights = Table.of(head.weights[0], keys, role="weight").made_from(self.weights)
        self.race = _walks(head.q * head.k)
        self.calm_race = self.race / math.sqrt(WIDEST)
        self.roots = np.sqrt(np.arange(WIDEST + 1))

    @cached_property
    def _pairs(self) -> tuple[Array, Array]:
        """Many queries, each with a key. The pair whose score is most typical comes first.

        That score is taken over `TYPICAL` terms. A sampled head has only one query, so its values,
        which are drawn in the same way, serve as the queries.
        """
        head = sample_head(self._seed, WIDEST, WALKS)
        distances = np.abs(_walks(head.v * head.k)[:, TYPICAL])
        order = np.abs(distances - math.sqrt(TYPICAL)).argsort()
        return head.v[order], head.k[order]

    @cached_property
    def typical_terms(self) -> tuple[Table, Table, Table]:
        """A typical query and key, `TYPICAL` entries wide, and their products. Each is one row."""
        q, k = (it[:1, :TYPICAL] for it in self._pairs)
        return Table.of(q, role="query"), Table.of(k, role="key"), Table.of(q * k, role="wide")

    def walks(self, terms: int = WIDEST, *, divided: bool = False) -> Array:
        """The walks of many pairs, a row each. `divided` divides a total of n terms by √n."""
        walks = _walks(np.multiply(*self._pairs))
        return np.asarray(walks / np.maximum(self.roots, 1) if divided else walks)[:, : terms + 1]

    def spreads(self, *, divided: bool = False) -> Array:
        """The standard deviation that is to be expected after each number of terms."""
        return np.asarray(np.sign(self.roots) if divided else self.roots)

    def samples(self, d_k: int, *, divided: bool = False) -> Array:
        """Many random dot products of vectors with `d_k` entries."""
        return sample_spread(self._seed, d_k)[divided]

    def spread(self, d_k: int, *, divided: bool = False, decimals: int = 2) -> Number:
        """The standard deviation of the samples."""
        return Notation(decimals)(self.samples(d_k, divided=divided).std())

    @property
    def contest(self) -> dict[str, Content]:
        """Facts about the sampled row's weights, before and after its scores are divided."""
        keys, best = self._keys, int(self.weights.values.argmax())
        answer = best if keys.answer is None else keys.answer
        return {
            "told": bool(keys.asker),
            "asker": keys.asker,
            "lucky": keys.called[best],
            "answer": keys.called[answer],
            "robbed": not self.weights.figure(answer).printed,
            "widest": WIDEST,
            "top": self.weights.figure(best),
            "tamed": self.calm_weights.figure(best),
            "saturated": bool(self.weights.values.max() >= NEARLY_ALL),
            "heard": bool(self.calm_weights.values.min() >= NOTICEABLE),
        }


def _walks(terms: Array) -> Array:
    return np.pad(np.cumsum(terms, axis=1), ((0, 0), (1, 0)))


def root_of(d_k: int, decimals: int = 2) -> Rich:
    """The line of arithmetic for the square root of `d_k`, such as √64 = 8."""
    return arithmetic.square_root(d_k, Notation(decimals, short=True)(math.sqrt(d_k)))


class ScaledExample(ExampleTables):
    """The small example with its scores divided, whether or not the lesson divides them.

    `steps` has its scores, scaled scores and weights, each as a column. `undivided` has the weights
    that the scores would give as they stand.
    """

    def __init__(self, names: Names, head: Head, given: Example, roles: Sequence[str] = ()) -> None:
        super().__init__(names, attention(head.q, head.k, head.v), given, roles)
        row = self.head.scaled[0]
        self.best = int(row.argmax())
        self.is_plain = bool(PLAIN_SCORES[0] <= row.max() <= PLAIN_SCORES[1])
        steps = softmax_steps(row, 0.0 if self.is_plain else row.max())
        self.steps = [table.across(0) for table in (self.scores, self.scaled, self.weights)]
        scaled = self.steps[1]
        self.undivided = self.steps[2].but(values=softmax(self.head.scores).T)
        self.exponentials = scaled.but(values=steps.exponentials[:, None]).made_from(scaled)
        total = Table.of([steps.total], decimals=scaled.decimals, short=True)
        self.total = total.of_each_row(self.exponentials.transposed, arithmetic.sum_of)

    @property
    def facts(self) -> dict[str, Content]:
        """What dividing does to the best score and to its weight."""
        d_k, best, scores = self.head.d_k, self.best, self.head.scores[0]
        before, after = (
            arithmetic.per_cent(Notation()(weights[best]))
            for weights in (softmax(scores), self.head.weights[0])
        )
        is_tamer = after.printed < before.printed
        return {
            "d_k": d_k,
            "root": Notation(4, short=True)(math.sqrt(d_k)),
            "unit": d_k == 1,
            "named": self.is_named,
            "asker": self.asker,
            "winner": rich(self.keys.name(best)),
            "score": Notation.of(scores, short=True)(scores[best]),
            "smaller": Notation.of(scores, short=True)(self.head.scaled[0, best]),
            "level": not scores[best],
            "calmer": len(facts.leaders(scores)) == 1 and is_tamer,
            "tamer": is_tamer,
            "before": before,
            "after": after,
        }


def row_leaders(row: Table) -> list[int]:
    """The places of the top scores, compared to 12 decimals so that scaling makes no false tie."""
    return facts.leaders(row.values[:, 0], Notation.of(row.values, 12))
