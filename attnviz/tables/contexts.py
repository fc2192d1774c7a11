"""One head's numbers for the same word in two sentences, and the facts that compare them."""

from collections.abc import Sequence

import numpy as np

from attnviz.core import Array
from attnviz.lesson.computed.attention import Run
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables

DECIMALS = 3  # of scores and weights
EATEN_AND_PAINTED = [("eat", [1, 0]), ("paint", [0, 1])]  # first words, with their vectors
LITTLE = 0.1  # two weights that are closer than this are much alike


class ContextTables(RunTables):
    """One of the two sentences. `own_scores` and `own_weights` are the followed word's, as columns.

    `seen` holds the places that the mask lets that word see, and `neighbours` leaves out its own.
    """

    def __init__(self, names: Names, run: Run) -> None:
        repeats = len(set(run.tokens)) < len(run.tokens)
        super().__init__(names, run, keep=[run.follow], numbered=repeats)
        self.run, self.follow = run, run.follow
        self.weights = self.weights.but(decimals=DECIMALS)
        scores = self.masked.but(decimals=DECIMALS).across(run.follow)
        self.own_scores = scores.named(names("heading_scaled"))
        self.own_weights = self.weights.across(run.follow).named(names("heading_weight"))
        self.seen = [i for i in range(self.words.length) if not self.own_weights.is_blocked(i, 0)]
        self.neighbours = [i for i in self.seen if i != run.follow]

    @property
    def strongest_pull(self) -> int | None:
        """The neighbour, if any, that takes the output furthest from the word's own value."""
        own = self.head.v[self.follow]
        along = (self.head.v - own) @ (self.head.output[self.follow] - own)
        pulls = self.head.weights[self.follow] * along
        return int(pulls.argmax()) if pulls.max() > 0 else None

    @property
    def turns(self) -> list[int]:
        """The places in sight, in the order that their values are added: its own comes first."""
        return [self.follow, *self.neighbours]

    def chain(self, way: float = 1) -> tuple[Table, Table]:
        """The values in `turns` as arrows, and their tails.

        At a `way` of 0 they are whole, and start at the origin. At 1 each is shrunk by its weight,
        and they lie tip to tail.
        """
        pieces = self.pieces(self.follow).take(self.turns)
        tails = pieces.values.cumsum(axis=0) - pieces.values
        return self.v.take(self.turns).towards(pieces, way), Table.of(way * tails)

    def along_chain(self, way: float) -> Table:
        """The point this share of the way along the chain, from the origin to the output."""
        corners = np.vstack([self.chain()[1].values, self.head.output[self.follow]])
        stops = np.linspace(0, 1, len(corners))
        return Table.of([[np.interp(way, stops, it) for it in corners.T]], role="focus")

    def shadow(self, key: int) -> Array:
        """Where a key's tip falls on the line of the query, on the plane of their first columns."""
        query, tip = self.q.flat.values[self.follow], self.k.flat.values[key]
        return np.asarray(query * (tip @ query) / ((query @ query) or 1))


class TwoContexts:
    """Compares the followed word's numbers in two sentences, which are the `sides`."""

    def __init__(self, names: Names, runs: Sequence[Run]) -> None:
        self.sides = [ContextTables(names, run) for run in runs]

    def rows(self, step: str) -> tuple[Array, Array]:
        """The followed word's row of x, or of one step of the head, in each sentence."""
        one, other = (getattr(side, step).values[side.follow] for side in self.sides)
        return one, other

    def is_same(self, step: str) -> bool:
        """Whether a step's row is equal in both sentences. Outputs need only be printed alike."""
        rows = self.rows(step)
        return not facts.compare(*rows).differing if step == "output" else facts.same(*rows)

    def vector(self, sentence: int, step: str, role: str) -> Rich:
        """A step's row in one sentence as text, with enough decimals to show any difference."""
        notation, side = facts.compare(*self.rows(step)).notation, self.sides[sentence]
        row = [notation(it.value, it.address) for it in getattr(side, step).row(side.follow)]
        return arithmetic.vector(row, role, room=3) if row[1:] else rich(row, role=role)

    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for every beat."""
        runs, same_start = [side.run for side in self.sides], self.is_same("x")
        comparison, width = facts.compare(*self.rows("output")), runs[0].head.d_v
        differing, views = len(comparison.differing), (it.run.x[it.seen] for it in self.sides)
        keys = (np.unique(side.head.k[side.seen], axis=0) for side in self.sides)
        scores = ([it.own_scores.figure(i) for i in it.seen] for it in self.sides)
        weights = ([it.own_weights.figure(i) for i in it.seen] for it in self.sides)
        return {
            "same_start": same_start,
            "same_place": runs[0].follow == runs[1].follow,
            "moved": len({run.passage.entries[run.follow] for run in runs}) == 1,
            "same_value": self.is_same("v"),
            "same_view": same_start and facts.same_rows(*views),
            "other_keys": same_start and not facts.same_rows(*keys),
            **facts.agreement(*scores),
            "same_weights": facts.agreement(*weights)["agree"]
            and len({len(side.seen) for side in self.sides}) == 1,
            "similar_weights": self._weights_are_similar(),
            "flat_keys": runs[0].head.d_k == 2,
            "masked": runs[0].passage.causal,
            "blind": all(run.passage.causal and run.follow == 0 for run in runs),
            "everywhere": differing == width,
            "somewhere": 0 < differing < width,
            "together": differing == 0,
            "parted": differing > 0 and self.is_same("v"),
            "exact": comparison.exact,
            "differing": differing,
            "width": width,
            "one_wide": width == 1,
            "two_wide": width == 2,
            "values_matter_most": self._values_matter_most(),
            "has_axes": self._has_axes(),
            "start": self.vector(0, "x", "ink"),
            "own": self.vector(0, "v", "value"),
        }

    def _has_axes(self) -> bool:
        """Whether “eat” and “paint” lie along the axes, and each has a value nearest its own."""
        firsts = [(it.run.tokens[0], it.run.x[0].tolist()) for it in self.sides]
        if firsts != EATEN_AND_PAINTED or self.sides[0].head.d_v != 2:
            return False
        values = [it.head.v[0] for it in self.sides]
        leans = all(it[n] > abs(it[1 - n]) for n, it in enumerate(values))
        return leans and self.pullers() == [word for word, _ in firsts]

    def _weights_are_similar(self) -> bool:
        one, other = (it.head.weights[it.follow, it.seen] for it in self.sides)
        return len(one) == len(other) and bool(np.abs(one - other).max() < LITTLE)

    def _values_matter_most(self) -> bool:
        """Whether the other sentence's values would move the output more than its weights would."""
        one, other = (it.head.weights[it.follow, it.seen] for it in self.sides)
        if len(one) != len(other):
            return False
        values, other_values = (it.head.v[it.seen] for it in self.sides)
        changes = one @ (other_values - values), (other - one) @ values
        return bool(np.linalg.norm(changes[0]) > np.linalg.norm(changes[1]))

    def in_sight(self, roles: Sequence[str]) -> list[tuple[ContextTables, int, str]]:
        """List the words that the followed word can see, each as its sentence, place and colour.

        A repeated word with the same vector is listed once. The followed word is "focus", any other
        word that is in both sentences is "ink", and the rest have their sentence's role.
        """
        found: dict[object, tuple[ContextTables, int, str]] = {}
        for side, role in zip(self.sides, roles, strict=True):
            for i in side.seen:
                word = side.run.tokens[i], side.run.x[i].tobytes()
                first, _, colour = found.setdefault(word, (side, i, role))
                if i == side.follow:
                    found[word] = side, i, "focus"
                elif first is not side and colour != "focus":
                    found[word] = side, i, "ink"
        return list(found.values())

    def pullers(self) -> list[str]:
        """The word with the `strongest_pull` in each sentence, or none unless the two differ."""
        pulls = [(side.run.tokens, side.strongest_pull) for side in self.sides]
        words = [tokens[i] for tokens, i in pulls if i is not None]
        return words if len(set(words)) == 2 else []
