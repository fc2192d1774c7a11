"""One query's weighted average of the values, and how it moves when the weights do."""

from dataclasses import dataclass, replace

import numpy as np

from attnviz.lesson.computed.attention import Run
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content, plain
from attnviz.notation.tables import Table, largest
from attnviz.script import facts
from attnviz.tables.head import ExampleTables, HeadTables, Names

NEGLIGIBLE, HEAVY = 0.0005, 0.12  # weights
MOST_DECIMALS = 3
MOST_NAMED = 6  # more names than this crowd a plane
FAR = 0.25  # the share of the longest that a value needs, to be named


@dataclass(frozen=True)
class Blend:
    """One query's weighted sum of the values, with a row for each key.

    Each weight times its value is one of the `pieces`, and these add up to the `output`.
    """

    weights: Table
    values: Table
    pieces: Table
    output: Table  # one row

    @classmethod
    def of(cls, names: Names, t: HeadTables, query: int) -> "Blend":
        style = {"decimals": min(MOST_DECIMALS, t.v.decimals), "short": t.v.short}
        worked = dict(style)
        if t.v.short and largest(t.v.values) >= 10:
            # A weight's last printed digit, times ten, leaves the product's last digit in doubt.
            worked["decimals"] = min(MOST_DECIMALS, t.weights.decimals - 1)
        pieces = t.pieces(query).but(**worked).named(names("name_piece"))
        output = t.output.take(query).bare.but(role="value", **worked).named()
        return cls(
            t.weights.across(query).named(names("name_weight")),
            t.v.but(**style).named(names("name_value")),
            pieces,
            output.sum_of(*map(pieces.take, range(pieces.rows.length))),
        )

    @property
    def keys(self) -> range:
        return range(self.values.rows.length)

    @property
    def is_flat(self) -> bool:
        """Whether a plane can show the values."""
        return self.values.columns.length == 2

    @property
    def winner(self) -> int:
        return int(self.weights.values.argmax())

    @property
    def farthest(self) -> int:
        """The value furthest from the output, among those that no mask hides."""
        away = np.linalg.norm(self.values.values - self.output.values, axis=1)
        return max((j for j in self.keys if not self.weights.is_blocked(j, 0)), key=away.item)

    @property
    def named(self) -> list[int]:
        """The keys whose values get a label. If there are many, the winner and the longest do."""
        return sorted({self.winner, *_standing_out(self.values, FAR)})

    @property
    def heaviest(self) -> list[int]:
        """The keys whose weights are large enough for their pieces to be named."""
        return [j for j in self.keys if self.weights.values[j, 0] >= HEAVY]

    @property
    def tails(self) -> Table:
        """Where each piece starts, when they are laid tip to tail."""
        pieces = self.pieces.values
        return self.pieces.but(values=pieces.cumsum(axis=0) - pieces)

    def towards(self, key: int, way: float) -> "Blend":
        """The blend with its weights moved towards one key, which has them all at a `way` of 1."""
        if not way:
            return self
        weights = self.weights.towards(
            self.weights.but(values=np.eye(len(self.keys))[:, [key]]), way
        )
        pieces = self.pieces.but(values=weights.values * self.values.values)
        output = self.output.but(values=weights.values.T @ self.values.values)
        return replace(self, weights=weights, pieces=pieces, output=output)


def _standing_out(vectors: Table, share: float) -> list[int]:
    """Choose rows to label: all if there are few, or else those over `share` of the longest."""
    lengths = np.linalg.norm(vectors.values, axis=1)
    longest = np.argsort(-lengths, kind="stable")[:MOST_NAMED].tolist()
    return [j for j in longest if len(lengths) <= MOST_NAMED or lengths[j] > share * lengths.max()]


def values_in(run: Run, places: list[int], t: ExampleTables) -> Table | None:
    """The first two numbers of the values at `places` in a run, labelled like the example's.

    There are none unless those two numbers are the features that the example's axes are named for.
    """
    axes, features = [*map(plain, t.value_axes)], [*run.passage.features]
    if not (places and axes and features[:2] == axes and run.head.d_v == len(features)):
        return None
    return t.v.but(values=run.head.v[places, :2])


def same_values(values: Table | None, t: ExampleTables) -> bool:
    """Whether the result of `values_in` is the example's own values."""
    return values is not None and facts.same(values.values, t.v.values)


def example_outcome(t: ExampleTables, blend: Blend) -> dict[str, Content]:
    """The example's values and weights, as its narration quotes them.

    `readable` holds if there are two values, and each points straight along a named axis.
    """
    values, weights = blend.values.values, blend.weights.values
    axes = [facts.chief(row) if np.count_nonzero(row) == 1 else None for row in values]
    names = [t.value_axes[axis] for axis in axes if axis is not None and t.value_axes]
    quoted: dict[str, Content] = {
        "readable": len(names) == len(values) == 2,
        "drawn": blend.is_flat,
        "dominated": bool(weights.max() > 1 - NEGLIGIBLE),
        "uneven": bool(weights.min() < NEGLIGIBLE),
        "mostly": facts.mostly(weights.max()) and len(values) == 2,
        "output": arithmetic.vector(blend.output.row(0), "value"),
    }
    for name, key in (("first", 0), ("last", -1)):
        quoted[f"{name}_value"] = arithmetic.vector(blend.values.row(key), "value")
        quoted[f"{name}_share"] = arithmetic.per_cent(blend.weights.figure(key))
        quoted[f"{name}_axis"] = names[key] if names else ()
    return quoted
