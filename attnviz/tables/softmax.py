"""The softmax of one row, step by step, and what becomes of it when the scores are changed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from attnviz.core import Array, sample_head, slope, softmax, softmax_steps
from attnviz.lesson.computed.attention import Run
from attnviz.notation import arithmetic
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, rich
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import HeadTables, Names
from attnviz.tables.scaling import KEYS, WIDEST, Contenders

PLAIN_RANGE = (-2.0, 6.0)  # if the largest score is outside it, e^score is awkward to read
SLIDE_UP, SLIDE_DOWN, WIDENING = 0.6, -1.0, 1.0  # how far the scores are moved, to see what happens
SAMPLES = 80  # along a curve
NEARLY_ALL, GOOD_SHARE = 0.98, 0.2  # weights
LEADS = (-4.5, 10.0)  # so much of a weight's curve is drawn, at the least
NOTCHES = 10  # a supposed score moves in so many steps, so that no total is too small to print


class Steps:
    """The steps of one query's softmax, as tables of one column with a row for each key.

    `powers` are what e is raised to. They are the `scores`, with the largest subtracted if the
    scores are `extreme`. `raised` adds up to `total`, a table of one number.
    """

    def __init__(self, names: Names, scores: Table, weights: Table | None = None) -> None:
        self._names, row = names, scores.values[:, 0]
        self.best = int(row.argmax())
        self.extreme = weights is not None and not PLAIN_RANGE[0] <= row.max() <= PLAIN_RANGE[1]
        steps = softmax_steps(row, row.max() if self.extreme else 0.0)
        self.scores = self.powers = scores
        if self.extreme:
            self.powers = _like(scores, steps.scores).made_from(scores).named(names("lowered"))
        raised = _like(scores, steps.exponentials).made_from(
            self.powers, line=arithmetic.exponential
        )
        self.raised = raised.named(names("lowered_exponential" if self.extreme else "exponential"))
        self.total = _total_of(self.raised)
        weights = weights or _like(scores, steps.weights).but(role="weight")
        self.weights = weights.made_from(self.raised).named(names("heading_weight"))

    @classmethod
    def of(cls, names: Names, t: HeadTables, query: int, heading: Content) -> "Steps":
        return cls(names, t.masked.across(query).named(heading), t.weights.across(query))

    def moved(self, slide: float = 0, widen: float = 0) -> "Steps":
        """Add `slide` to every power, and subtract `widen` from all but the largest."""
        losers = np.arange(self.powers.rows.length) != self.best
        scores = _like(self.powers, self.powers.values[:, 0] + slide - widen * losers)
        return Steps(self._names, scores.named(self._names("slid")) if self.extreme else scores)

    @property
    def fits_a_bar(self) -> bool:
        """Whether a bar in per cent prints the weights in full: two large ones, in hundredths."""
        weights = self.weights
        is_pair = weights.rows.length == 2 and weights.decimals == 2
        return is_pair and bool(weights.values.min() >= GOOD_SHARE)

    @property
    def span(self) -> tuple[float, float]:
        """The least and the most that the powers reach, however they are moved."""
        powers = self.powers.values
        return min(-1.5, float(powers.min()) - WIDENING), max(1, float(powers.max()) + SLIDE_UP)

    @property
    def curve(self) -> tuple[Array, Array]:
        """Points on the exponential curve, closer together at the top, where it bends."""
        low, high = self.span
        xs = high - (high - low) * np.linspace(1, 0, SAMPLES) ** 3
        return xs, softmax_steps(xs).exponentials

    @property
    def facts(self) -> dict[str, Content]:
        """The first and the last key's figures, as the narration quotes them."""
        quoted: dict[str, Content] = {
            "e": Notation()(np.e),
            "extreme": self.extreme,
            "total": self.total.figure(0),
        }
        for name, key in (("first", 0), ("last", -1)):
            power, raised = self.powers.figure(key), self.raised.figure(key)
            quoted |= {f"{name}_power": power, f"{name}_raised": raised}
            quoted[f"{name}_exact"] = not power.value
            quoted[f"{name}_share"] = arithmetic.per_cent(self.weights.figure(key))
        weights = self.weights.values[:, 0]
        return quoted | {
            "tie": facts.contest(weights, 0, self.weights.notation)["tie"],
            "starved": not all(arithmetic.per_cent(it).printed for it in self.weights.column()),
            "level": bool(self.scores.values.max() == 0),
        }


class Division:
    """The scores divided by their plain total, to show why the softmax is needed instead.

    `shares` are in per cent, and there are none if the total is printed as zero.
    """

    def __init__(self, scores: Table) -> None:
        self.scores, self.total = scores, _total_of(scores)
        self.loser = int(scores.values.argmin())
        self._rest = arithmetic.noiseless_sum(np.delete(scores.values[:, 0], self.loser))
        total = self.total.figure(0)
        self.shares: list[Number] = []
        if scores.notation(total.value).printed:
            shares = scores.values[:, 0] / total.value
            self.shares = [arithmetic.per_cent(Notation()(share)) for share in shares]

    def supposing(self, way: float) -> "Division":
        """Lower the lowest score. At a `way` of 1 its share is −100%, and at 2 the total is 0."""
        row = self.scores.values[:, 0].copy()
        stops = [row[self.loser], -self._rest / 2, -self._rest]
        row[self.loser] = np.interp(round(way * NOTCHES) / NOTCHES, range(3), stops)
        return Division(_like(self.scores, row))

    @property
    def facts(self) -> dict[str, Content]:
        """Facts about how dividing fails. `supposed` holds if it fails only under `supposing`."""
        negative = any(share.printed < 0 for share in self.shares)
        can_fail = self.scores.notation(self._rest / 2).printed > 0
        return {
            "zero": not self.shares,
            "negative": negative,
            "supposed": bool(self.shares) and not negative and can_fail,
            "lower": self.supposing(1).scores.figure(self.loser),
            "lowest": self.supposing(2).scores.figure(self.loser),
        }


class Lead(NamedTuple):
    """How the top key's weight depends on its lead. Each pair of tables is x and y."""

    curve: tuple[Table, Table]
    step: tuple[Table, Table]  # three points: the start, along by the nudge, and on the curve
    weights: Table  # of all the keys, after the nudge
    facts: dict[str, Content]


class Saturation:
    """A typical row of random scores in a wide head, to show the softmax saturating."""

    def __init__(
        self,
        names: Names,
        seed: int,
        story: Run | None = None,
        colours: Mapping[str, str] | None = None,
    ) -> None:
        keys = Contenders(names, story, colours)
        head = sample_head(seed, WIDEST, KEYS)
        self._scaled, self._unscaled = head.scaled[0], head.scores[0]
        self._second, self._best = self._scaled.argsort()[-2:].tolist()
        self._keys = keys.axis
        self._leads = np.linspace(LEADS[0], max(LEADS[1], self._lead(self._unscaled)) + 2, SAMPLES)
        top, tamed = (softmax(self._row(stretch)).max() for stretch in (1, 0))
        self.facts: dict[str, Content] = {
            "d_k": WIDEST,
            "key": keys.called[self._best],
            "rival": keys.called[self._second],
            "top": Notation(3)(top),
            "tamed": Notation(3)(tamed),
            "saturated": bool(top >= NEARLY_ALL),
        }

    def at(self, stretch: float, nudge: float = 0) -> Lead:
        """The top key's lead and weight, with `nudge` added to its score.

        Its lead is scaled at a `stretch` of 0, and unscaled at 1. The other scores stay as they
        are, so every stretch has the same curve.
        """
        row = self._row(stretch)
        lead, (before, after) = self._lead(row), self._weights(row, [0, nudge])
        low, high = before[self._best], after[self._best]
        heights = self._weights(row, self._leads - lead)[:, self._best]
        was, now = (Notation(0)(100 * it) for it in (low, high))
        return Lead(
            (Table.of(self._leads), Table.of(heights)),
            (Table.of([lead, lead + nudge, lead + nudge]), Table.of([low, low, high])),
            Table.of(after, self._keys, role="weight", decimals=3),
            {
                "by": Notation(1)(lead + nudge),
                "before": Notation(3)(low),
                "after": Notation(3)(high),
                "was": was,
                "now": now,
                "unmoved": was.printed == now.printed,
                "steepness": rich(Notation(3)(slope(before)[self._best])),
            },
        )

    def _row(self, stretch: float) -> Array:
        row: Array = self._unscaled.copy()
        row[self._best] -= (1 - stretch) * (self._lead(row) - self._lead(self._scaled))
        return row

    def _lead(self, row: Array) -> float:
        return float(row[self._best] - row[self._second])

    def _weights(self, row: Array, nudges: ArrayLike) -> Array:
        return softmax(row + np.multiply.outer(nudges, np.arange(KEYS) == self._best))


def _like(column: Table, entries: Array) -> Table:
    return column.but(values=entries[:, None])


def _total_of(column: Table) -> Table:
    total = arithmetic.noiseless_sum(column.values[:, 0])
    one = Table.of([total], decimals=column.decimals, short=column.short)
    return one.of_each_row(column.transposed, arithmetic.sum_of)
