"""From the last vector to the next word: logits, probabilities, and picks at a temperature."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnviz.core import Array, tempered
from attnviz.core.draws import draw_rolls
from attnviz.lesson.computed.block import Block
from attnviz.lesson.measured.capture import Capture
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import dot, sign_between
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.block import BlockTables

SHOWN = 12  # of the likeliest words
FEW = 6  # of the likeliest words, when one is picked
SHORT = 4  # numbers in a vector
DART_SEED = 1043  # chosen so that the darts land far enough apart to be counted


class PredictTables:
    """The logits and chances of the `SHOWN` likeliest next words, from the likeliest down.

    `final` is the last word's vector, as a column.
    """

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._block, self._ranking = block, list(tables.vocabulary.prefer)
        shown, self._names = self._ranking[:SHOWN], tables.vocabulary.labels
        self.final = tables.final.across(block.follow).but(role="focus")
        logits = tables.logits.across(block.follow).take(shown)
        # The labels get their own keys, so that they are not animated from the sentence's words.
        labels = [rich(it, key=("known", i)) for i, it in enumerate(logits.rows.labels)]
        self.words = replace(logits.rows, labels=labels)
        self.logits = logits.but(rows=self.words)
        self.embeddings = tables.output_vectors.take(shown).but(rows=self.words, show_shape=False)

    @property
    def first_product(self) -> tuple[Table, Table, Table]:
        """`final`, the likeliest word's embedding, and its logit, which is their product.

        A short `final` gets one more decimal, so that the sum comes out right on paper.
        """
        final, embedding = self.final, self.embeddings.across(0)
        if final.rows.length <= SHORT:
            final = final.but(decimals=final.notation.decimals + 1)
        return final, embedding, self.logits.take([0]).product_of(final.transposed, embedding)

    @property
    def sign(self) -> str:
        """“=” if the printed factors give the `first_product` on paper, and “≈” if not."""
        final, embedding, logit = self.first_product
        return sign_between(dot(embedding.column(), final.column()), logit.figure(0))

    def chances(self, temperature: float = 1) -> Table:
        values = tempered(self._block.logits[-1], temperature)[self._ranking[:SHOWN]]
        return Table.of(values, self.words, role="weight")

    def contest(self, sharpness: float, final: float) -> tuple[Table, int | None]:
        """A few words' chances at another sharpness, and the place of the word that then leads.

        The favourite at the `final` sharpness is always among them. There is no place if several
        words tie, or if the leader of the whole vocabulary is not one of the few.
        """
        now, last = (self._block.but(sharpness=it).probabilities[-1] for it in (sharpness, final))
        ranks = list(range(min(FEW, len(self._ranking))))
        ranks[-1] = max(ranks[-1], self._ranking.index(int(last.argmax())))
        few = [self._ranking[rank] for rank in ranks]
        labels = [rich(self._names[self._ranking[it]], key=("known", it)) for it in ranks]
        chances = Table.of(now[few], Axis(len(few), labels), role="weight")
        first, *ties = facts.leaders(now, chances.notation)
        return chances, few.index(first) if first in few and not ties else None

    @property
    def left_over(self) -> Table:
        """The total chance of the words that are not shown, as a table of one number."""
        chances = self._block.probabilities[-1]
        return Table.of([chances[self._ranking[SHOWN:]].sum()], role="weight")

    @property
    def choice(self) -> "Shortlist":
        """The whole vocabulary, ranked, to pick the next word from."""
        ranked = [self._block.vocabulary[it] for it in self._ranking]
        return Shortlist(ranked, self._block.logits[-1][self._ranking], self.words)

    def attention(self, sharpness: float) -> Table:
        """The first head's weights for the last word, as a column."""
        tables = BlockTables(rich, self._block.but(sharpness=sharpness))
        return tables.heads[0].weights.across(self._block.follow)


class Darts(NamedTuple):
    """Random picks of a word: where each lands, from 0 to 1, and whether it hits the favourite."""

    places: Array
    hits: NDArray[np.bool_]

    @property
    def wins(self) -> int:
        return int(self.hits.sum())


class Shortlist:
    """Words to pick from, likeliest first. Its tables hold only the first `FEW` of them."""

    def __init__(self, words: list[str], logits: Array, axis: Axis) -> None:
        self.words, self._logits = words, logits
        self._rows = axis.take(range(min(FEW, len(words))))
        self.is_level = facts.is_level(logits)

    @classmethod
    def recorded(cls, capture: Capture) -> "Shortlist":
        """A real model's few likeliest words, with their chances rescaled to add up to 1.

        The log of a chance serves as its logit, since the two differ only by a constant.
        """
        best = capture.next[:FEW]
        words = [it.token for it in best]
        logits = np.log([max(it.probability, np.finfo(float).tiny) for it in best])
        return cls(words, logits, Axis(len(words), Axis.of_words(words, None).labels))

    def chances(self, temperature: float) -> Table:
        return Table.of(tempered(self._logits, temperature)[:FEW], self._rows, role="weight")

    def darts(self, temperature: float, count: int, *, aimed: bool = False) -> Darts:
        """Make seeded picks from the chances laid end to end. If `aimed`, all hit the favourite."""
        favourite = tempered(self._logits, temperature)[0]
        places = draw_rolls(DART_SEED, count) * (favourite if aimed else 1)
        return Darts(places, places < favourite)


def recorded_chances(capture: Capture, others: Content) -> Table:
    """A real model's likeliest words, and a last row, named `others`, for the remaining chance."""
    best = capture.next[:FEW]
    labels = [*Axis.of_words([it.token for it in best], None).labels, rich(others)]
    shares = [it.probability for it in best]
    return Table.of([*shares, max(0, 1 - sum(shares))], Axis(len(labels), labels), role="weight")
