"""From the last vector to the next word: logits, probabilities, and picks at a temperature."""

from dataclasses import replace

import numpy as np

from attnviz.core import Array, tempered
from attnviz.lesson.computed.block import Block
from attnviz.lesson.measured.capture import Capture
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables

SHOWN = 12  # of the likeliest words
REAL = 6  # of a real model's words, which may be long
DWARFS, OVERSHOOT = 3, 1.2  # times as far as any word reaches
WIDE_VIEW = 4.6  # the side view is this many times as wide as it is high, either side of its axis


class PredictTables:
    """Every table of words runs from the likeliest down, and holds no more than `SHOWN` of them.

    `final` is the last word's vector, as a column.
    """

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._block, self._ranking = block, list(tables.vocabulary.prefer)
        shown = self._ranking[:SHOWN]
        self.final = tables.final.across(block.follow).but(role="focus")
        logits = tables.logits.across(block.follow).take(shown)
        # Keys of their own, so that they do not travel to the same words in the sentence.
        labels = [rich(it, key=("known", i)) for i, it in enumerate(logits.rows.labels)]
        self.words = replace(logits.rows, labels=labels)
        self.logits = logits.but(rows=self.words)
        self.embeddings = tables.output_vectors.take(shown).but(rows=self.words, show_shape=False)

    def chances(self, temperature: float = 1, sharpness: float | None = None) -> Table:
        """The probabilities. A `sharpness` takes the place of the one inside attention."""
        block = self._block if sharpness is None else self._block.but(sharpness=sharpness)
        values = tempered(block.logits[-1], temperature)[self._ranking[:SHOWN]]
        return Table.of(values, self.words, role="weight")

    def favourite(self, sharpness: float) -> int | None:
        """Where the likeliest word at another sharpness stands among those shown, if it does."""
        best = int(self._block.but(sharpness=sharpness).logits[-1].argmax())
        return self._ranking.index(best) if best in self._ranking[:SHOWN] else None

    def divided(self, temperature: float) -> Table:
        return self.logits * (1 / temperature)

    @property
    def left_over(self) -> Table:
        """What the words that are not shown have between them, as a table of one number."""
        chances = self._block.probabilities[-1]
        return Table.of([chances[self._ranking[SHOWN:]].sum()], role="weight")

    def picks(self, temperature: float, count: int) -> list[str]:
        """Typical picks, shared out so that a likelier word never comes less often."""
        chances = tempered(self._block.logits[-1], temperature)[self._ranking]
        due = count * chances[:, None] - np.arange(count)
        ranks = np.sort(np.argsort(-due, axis=None, kind="stable")[:count] // count)
        return [self._block.vocabulary[self._ranking[rank]] for rank in ranks]

    def attention(self, sharpness: float) -> Table:
        """The first head's weights for the last word, as a column."""
        tables = BlockTables(rich, self._block.but(sharpness=sharpness))
        return tables.heads[0].weights.across(self._block.follow)

    @property
    def is_shortened(self) -> bool:
        """Whether `final` is so long that beside it, the words would be a heap."""
        length = float(np.linalg.norm(self.final.values))
        return 0 < DWARFS * float(np.abs(self.logits.values).max()) < length**2

    @property
    def side_view(self) -> tuple[Table, Table]:
        """`final` and the `embeddings` on a plane, turned so that `final` points to the right."""
        vector = self.final.values[:, 0]
        if self.is_shortened:
            vector = vector * OVERSHOOT * np.abs(self.logits.values).max() / (vector @ vector)
        seen = _side_view(vector, self.embeddings.values)
        return Table.of(seen[:1], role="focus"), Table.of(seen[1:], self.words)


def recorded_chances(capture: Capture, others: Content) -> Table:
    """A real model's likeliest words, and last of all, named `others`, what the rest share."""
    best = capture.next[:REAL]
    labels = [*Axis.of_words([it.token for it in best], None).labels, rich(others)]
    shares = [it.probability for it in best]
    return Table.of([*shares, max(0, 1 - sum(shares))], Axis(len(labels), labels), role="weight")


def _side_view(vector: Array, others: Array) -> Array:
    """The vector, then the others: across, their reach along it; up, where they differ most."""
    rows = np.vstack([vector, others])
    along = vector / (np.linalg.norm(vector) or 1)
    reach = rows @ along
    aside = rows - np.outer(reach, along)
    heights = aside @ np.linalg.svd(aside - aside.mean(axis=0), full_matrices=False).Vh[0]
    farthest = heights[np.abs(heights).argmax()]
    flattening = min(1, np.ptp([0, *reach]) / WIDE_VIEW / (abs(farthest) or 1))
    return np.column_stack([reach, heights * np.sign(farthest) * flattening])
