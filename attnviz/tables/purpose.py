"""The numbers of `purpose` and `update`: one word's search, and how its result moves the word."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import Array, Head, attention
from attnviz.lesson.computed.attention import Run
from attnviz.notation.rich import Content, Rich, Span
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import RIVALS, Names, RunTables, coloured, name_of

NAME_ROOM = 0.13  # beside a rival, as a share of the width between the two


class PurposeTables(RunTables):
    """A head whose followed word can have its query turned, by an amount from 0 to 1.

    `rivals` are the word that answers the query best, and the best other one once it is turned.
    `roles` has their colours, and `cast` is the sentence with them in those colours.
    """

    def __init__(self, names: Names, run: Run) -> None:
        self.run, self.follow = run, run.follow
        first, second = (np.argsort(-self._turned_head(it).masked[run.follow]) for it in (0, 1))
        self.rivals = list(dict.fromkeys(map(int, [first[0], *second])))[:2]
        super().__init__(names, run, keep=self.rivals, numbered=False)
        self.roles = dict(zip((i for i in self.rivals if i != run.follow), RIVALS, strict=False))
        self.cast = coloured(self.words, self.roles)

    def called(self, word: int) -> Span | Rich:
        """A word as a sentence refers to it, in its colour."""
        return name_of(self.run, word, self.roles.get(word))

    def _turned_head(self, turn: float, strength: float = 1) -> Head:
        head, passage = self.run.head, self.run.passage
        q = head.q.copy()
        q[self.follow] = turned(q[self.follow], turn)
        sharpness = passage.sharpness * strength
        return attention(
            q, head.k, head.v, causal=passage.causal, sharpness=sharpness, scale=head.scale
        )

    def queries(self, turn: float = 0) -> Table:
        """All the queries, with the followed word's turned."""
        return self.q.but(values=self._turned_head(turn).q) if turn else self.q

    @property
    def sweep(self) -> Table:
        """Points that the followed word's query passes through as it turns."""
        query = self.q.values[self.follow]
        return Table.of([turned(query, turn) for turn in np.linspace(0, 1, 9)])

    def shares(self, turn: float = 0, strength: float = 1) -> Table:
        """The followed word's weights, as a column. With a `strength` of 0 they are all equal."""
        head = self._turned_head(turn, strength)
        return self.weights.but(values=head.weights, blocked=head.masked).across(self.follow)

    def has_a_clear_key(self, word: int) -> bool:
        """Whether a word's key is long enough to be drawn as more than an arrowhead."""
        lengths = np.linalg.norm(self.k.flat.values, axis=1)
        return bool(lengths[word] > 0.15 * lengths.max())

    @property
    def turning_matters(self) -> bool:
        return not facts.same(self.shares(1).values, self.shares().values)

    def reaches(self, turn: float = 0) -> Table | None:
        """The point on the query's line that is nearest to each key, if both are two wide."""
        q = self.queries(turn).values[self.follow]
        if len(q) != 2 or not q @ q:
            return None
        return self.k.but(values=np.outer(self.k.values @ q / (q @ q), q))

    @cached_property
    def all_on_itself(self) -> Table:
        """Weights that are all on the followed word, as if it picked the word most like itself."""
        return self.shares().but(values=np.eye(self.words.length)[:, [self.follow]], blocked=None)

    def sent(self, way: float) -> Table:
        """The values, whole at a `way` of 0, and multiplied by their weights at 1."""
        return self.v.towards(self.pieces(self.follow), way)

    @cached_property
    def moved(self) -> Table:
        """Each word's vector with its message added."""
        return self.x + self.output

    @property
    def most_changed(self) -> int:
        """The feature that the message changes most."""
        return self.output.across(self.follow).longest_rows[0]

    # What can be said of them.

    def contest(self, turn: float = 0) -> dict[str, Content]:
        """Facts about which word gets the most attention, and which way the query points."""
        weights, first = self.shares(turn), self.shares()
        winners, before = (facts.leaders(it.values[:, 0], it.notation) for it in (weights, first))
        top = weights.figure(winners[0])
        return {
            "alone": facts.has_one_key(self.head.masked[self.follow]),
            "numb": not self.run.passage.sharpness,
            "tie": len(winners) > 1,
            "kept": winners == before,
            "mostly": facts.mostly(top.value),
            "masked": self.run.passage.causal,
            "winner": self.called(winners[0]),
            "top": top,
            **self.direction(self.queries(turn), self.follow),
        }

    def direction(self, table: Table, row: int) -> dict[str, Content]:
        """Facts about which named axis a row lies most along. A row of zeros has no direction."""
        axis = chief_name(table, row)
        return {"zero": not table.values[row].any(), "named": bool(axis), "axis": axis}

    def news(self) -> dict[str, Content]:
        """Facts about the winner: its key's chief axis, and a feature only its value has."""
        winner, names = self.rivals[0], self.d_model.labels
        found_by, sent = chief_name(self.k, winner), self.v.across(winner)
        untold = [i for i in sent.longest_rows if names and names[i] not in self.d_k.labels]
        told = [names[i] for i in untold if sent.figure(i).printed > 0]
        has_news = bool(found_by and told) and winner != self.follow
        return {"tells_more": has_news, "found_by": found_by, "news": told[0] if told else ()}

    def chief_entry(self) -> tuple[int, int] | None:
        """The row and column of the entry of W_Q that adds most to the query, if both are named.

        Only positive entries that multiply a positive feature count.
        """
        own = self.x.values[self.follow]
        terms = np.where((own[:, None] > 0), own[:, None] * self.w_q.values, 0)
        row, column = map(int, np.unravel_index(terms.argmax(), terms.shape))
        is_named = self.d_model.labels and self.d_k.labels
        return (row, column) if is_named and terms.max() > 0 else None

    def movement(self) -> dict[str, Content]:
        """Facts about whether the word moves, and whether its chief feature changes.

        `off_plane` holds if its first two numbers, which are the ones drawn, stay as they were.
        """
        was, now = (chief_name(it, self.follow) for it in (self.x, self.moved))
        before, after = self.x.row(self.follow), self.moved.row(self.follow)
        unmoved = facts.agreement(before, after)["agree"]
        reads = bool(now) and now != was
        old = facts.chief(self.x.values[self.follow], self.x.notation)
        is_kept = (
            old is not None
            and self.moved.values[self.follow, old] >= self.x.values[self.follow, old]
        )
        return {
            "unmoved": unmoved,
            "off_plane": facts.agreement(before[:2], after[:2])["agree"],
            "gains": reads and bool(was) and bool(is_kept) and not unmoved,
            "reads": reads,
            "feature": now,
            "was": was,
        }

    def forgotten(self) -> int | None:
        """The word's chief named feature, if the message has less than a tenth as much of it."""
        chief = facts.chief(self.x.values[self.follow], self.x.notation)
        if chief is None or not self.d_model.labels:
            return None
        own, message = (it.values[self.follow, chief] for it in (self.x, self.output))
        return chief if message < own / 10 else None

    def feature_by_feature(self, table: Table) -> Table:
        """The followed word's row as a column. The most changed feature is never elided."""
        rows = replace(self.d_model, keep=[self.most_changed])
        return table.across(self.follow).but(rows=rows)


class MoveTables:
    """How the followed word moves, as the weighted values are added to it one after another.

    `senders` are the words whose drawn values are not zero, starting with the one that adds most.
    `bystanders` are the other words that lie away from the origin, the farthest first.
    """

    def __init__(self, t: PurposeTables) -> None:
        self._t, pieces, words = t, t.pieces(t.follow).flat, t.x.flat
        order = pieces.longest_rows
        self.senders = [i for i in order if t.v.flat.values[i].any()]
        others = (i for i in words.longest_rows if i != t.follow and i not in t.roles)
        self.bystanders = [i for i in others if words.values[i].any()]
        steps = np.vstack([words.values[t.follow], pieces.values[order]])
        self._corners = steps.cumsum(axis=0)  # of the chain of pieces
        self._tails = np.zeros_like(pieces.values)
        self._tails[order] = self._corners[:-1]

    def place(self, way: float) -> Table:
        """Where the word is, as it goes along the pieces: at its start for 0, and moved for 1."""
        lengths = np.linalg.norm(np.diff(self._corners, axis=0), axis=1)
        stops = np.concatenate([[0], lengths.cumsum()])
        return Table.of([[np.interp(way * stops[-1], stops, it) for it in self._corners.T]])

    @property
    def route(self) -> Table:
        """The corners of the chain of pieces, from where the word starts to where it ends."""
        return Table.of(self._corners)

    def tails(self, way: float) -> Table:
        """Where each value's arrow starts: the origin for a `way` of 0, and tip to tail for 1."""
        return Table.of(way * self._tails)

    @property
    def surroundings(self) -> Table:
        """Points a little to the left and right of each rival, which leave room for its name."""
        points = self._t.x.flat.values[self._t.rivals]
        aside = np.array([NAME_ROOM * np.ptp(points[:, 0]), 0])
        return Table.of([*(points - aside), *(points + aside)])

    @property
    def tips(self) -> Table:
        """The tips of the values' arrows, both whole and once weighted and laid tip to tail."""
        return Table.of([*self._t.v.flat.values, *self._corners])


def chief_name(table: Table, row: int) -> Rich:
    """The name of the column that a row lies most along, if it has one."""
    names, chief = table.columns.labels, facts.chief(table.values[row], table.notation)
    return names[chief] if names and chief is not None else ()


def turned(query: Array, turn: float) -> Array:
    """Rotate a query's first two numbers. At a `turn` of 1 they lie on the axis of the smaller."""
    if len(query) == 1:
        return query * (1 - 2 * turn)
    x, y = query[:2]
    start = complex(x, y)
    way = np.angle((1j if abs(x) >= abs(y) else 1) * start.conjugate())
    end = start * np.exp(1j * way * turn)
    return np.array([end.real, end.imag, *query[2:]])
