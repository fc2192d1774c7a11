"""A captured head's numbers as tables, and what changes in them when one word is swapped."""

from dataclasses import replace

import numpy as np

from attnviz.core import attention
from attnviz.lesson.measured import verdicts
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.model import Pronoun
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.tables.senses import model_name

MOST_ENTRIES = 8  # of a vector, that wording may speak of
NAME_ROOM = 1.25  # a plane reaches this many times as far as the query, to hold its name
SLIGHT_TURN = np.radians(5)


class CaptureTables:
    """One captured head of a real model.

    `scores` and `weights` are those of the followed token, with a row for each token.
    """

    def __init__(self, capture: Capture, pronoun: Pronoun) -> None:
        head, follow = capture.attend(), capture.follow
        self.capture, self.follow = capture, follow
        self.verdict = found = verdicts.verdict(capture)
        self.candidates = [capture.words.pieces(i)[-1] for i in pronoun.candidates_in(capture)]
        named = [found.best, found.target, *self.candidates]
        named += [] if found.marker is None else [found.marker]
        self.named = sorted({i for word in named for i in capture.words.pieces(word)})
        keep = [found.best, found.target, *self.candidates]
        words = Axis.of_words(capture.tokens, follow, keep, numbered=False)
        self.words = replace(words, prefer=[*self.named, *verdicts.spoken_words(capture)[-1:]])
        masked = head.masked[follow, :, None]
        self.scores = Table.of(masked, self.words, blocked=masked)
        weights = self.scores.but(values=head.weights[follow, :, None], role="weight", decimals=3)
        self.weights = weights.made_from(self.scores)
        self.seen = [i for i in range(words.length) if not self.scores.is_blocked(i, 0)]

    def facts(self, earlier: Capture | None = None) -> dict[str, Content]:
        """Placeholders and outcomes, with those that compare this head with an `earlier` one."""
        capture, found = self.capture, self.verdict
        rivals = [i for i in self.candidates if i != found.target]
        ratio = found.weights[found.target] / (found.weights[rivals[0]] or np.inf) if rivals else 0
        ending = verdicts.spoken_words(capture)[-1:]
        return verdicts.findings(capture, earlier) | {
            "model": model_name(capture.model),
            "layer": capture.layer,
            "head": capture.head,
            "layer_number": capture.layer + 1,
            "head_number": capture.head + 1,
            "split": any(len(capture.words.pieces(i)) > 1 for i in range(len(capture.tokens))),
            "causal": capture.causal,
            "d_k": len(capture.k[0]),
            "one_wide": len(capture.k[0]) == 1,
            "shown": min(MOST_ENTRIES, len(capture.k[0])),
            "percent": rich(per_cent(verdicts.WEIGHT(found.weights[found.target])), "%"),
            "outweighs": found.found and len(rivals) == 1 and 1.75 <= ratio < 20,
            "times": Notation(0)(ratio),
            "rival": [verdicts.spelt(capture, i) for i in rivals[:1]],
            "ending": [verdicts.spelt(capture, i) for i in ending],
            "ends_later": any(i > capture.follow for i in ending),
        }


class SwapTables:
    """One head on two sentences that differ in a word. `rivals` are the words that win in each.

    The arrows lie in the plane that contains the followed word's two queries. Each key is projected
    onto that plane, so its dot product with either query is exactly what it was in the model.
    `queries` and `keys` each have a table for the old sentence, and one for the new.
    """

    def __init__(self, old: Capture, new: Capture, rivals: list[int]) -> None:
        self._captures, self._rivals, follow = (old, new), rivals, new.follow
        self._words = words = Axis.of_words(new.tokens, None, numbered=False)

        def padded(rows: list[list[float]]) -> np.ndarray:
            return np.pad(rows, ((0, 0), (0, 1)))  # so that one dimension, too, lies in a plane

        queries = padded([old.q[follow], new.q[follow]])
        plane, triangle = np.linalg.qr(queries.T)
        plane *= np.where(np.diag(triangle) < 0, -1, 1)
        x, y = queries[1] @ plane
        self._turn = float(np.arctan2(y, x)) if queries[0].any() else 0.0
        cos, sin = np.cos(self._turn / 2), np.sin(self._turn / 2)
        plane = plane @ [[cos, -sin], [sin, cos]]  # so that the query swings across the level
        self.queries = [Table.of([it @ plane], role="query") for it in queries]
        self.room = Table.of([[NAME_ROOM * (queries @ plane)[:, 0].max(), 0]])
        self.keys = [
            Table.of(padded(it.k)[rivals] @ plane, words.take(rivals), role="key")
            for it in (old, new)
        ]

    def at(self, query: float, keys: float) -> tuple[Table, Table]:
        """The query and the keys, each this share of the way from the old ones to the new."""
        return self.queries[0].towards(self.queries[1], query), self.keys[0].towards(
            self.keys[1], keys
        )

    def weights(self, query: float, keys: float) -> Table:
        """The rivals' weights, with the query and all the keys moved as far as in `at`."""
        old, new = self._captures
        q = (1 - query) * np.array(old.q) + query * np.array(new.q)
        k = (1 - keys) * np.array(old.k) + keys * np.array(new.k)
        weights = attention(q, k, new.v, causal=new.causal).weights[new.follow]
        return Table.of(weights, self._words, role="weight").take(self._rivals)

    def feet(self, query: float, keys: float) -> np.ndarray:
        """The point on the query's line that is nearest to each key, with both moved as in `at`."""
        (q,), k = (it.values for it in self.at(query, keys))
        return np.outer(k @ q / (q @ q or 1), q)

    def has_flipped(self, query: float, keys: float) -> bool:
        """Whether the new winner is ahead, with the query and the keys moved as in `at`."""
        one, other = self.weights(query, keys).column()
        return other.printed > one.printed

    @property
    def query_turns(self) -> bool:
        return bool(self._turn > SLIGHT_TURN)

    def percent_moved(self, word: int) -> Number:
        """How far a word's key moved, in per cent of its length.

        For the followed word, its query is measured instead.
        """
        was, now = (np.array((it.q if word == it.follow else it.k)[word]) for it in self._captures)
        length = np.linalg.norm(was) or np.linalg.norm(now)
        return Notation(0)(100 * np.linalg.norm(now - was) / length)
