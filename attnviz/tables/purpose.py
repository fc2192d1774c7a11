"""The numbers of `purpose` and `update`: one word's search, and how its result moves the word."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import Array, Head, attention
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.words import plain_form
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Rich, Span
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.tables.head import RIVALS, Names, RunTables, coloured, name_of

NAME_ROOM = np.array([[-0.19, -0.06], [0.08, 0.16]])  # past two corners, as shares of the span
LEAST_HEARD = 0.005  # a smaller weight is 0 per cent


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

    def percent(self, word: int, turn: float = 0) -> Number:
        return Notation(0)(100 * self.shares(turn).values[word, 0])

    @cached_property
    def heard(self) -> list[int]:
        """The rivals, and any other word that gets some attention, before or after the turn."""
        most = np.maximum(self.shares().values, self.shares(1).values)[:, 0]
        return sorted({*self.rivals, *map(int, np.flatnonzero(most >= LEAST_HEARD))})

    @property
    def only_rivals_are_heard(self) -> bool:
        """Whether there are other words, and none of them gets any attention."""
        return len(self.heard) == len(self.rivals) < self.words.length

    def ending_for_the_rival(self, opening: Opening) -> str:
        """The last word that would make the rival right, if the opening is about this sentence."""
        *stem, last = map(plain_form, self.run.tokens)
        if [*map(plain_form, opening.stem)] != stem or opening.follow != self.follow:
            return ""
        ending = opening.endings.get(self.shares(1).longest_rows[0], "")
        return "" if plain_form(ending) == last else ending

    @property
    def clue(self) -> int | None:
        """The last word that the followed one can see, other than itself and its best match."""
        seen = range(self.follow if self.run.passage.causal else self.words.length)
        return max((i for i in seen if i not in (self.follow, self.rivals[0])), default=None)

    @property
    def key_is_shrunk(self) -> bool:
        """Whether the best match's key is a smaller copy of its features of the same names."""
        names, word = self.d_model.labels, self.rivals[0]
        if not self.d_k.labels or any(name not in names for name in self.d_k.labels):
            return False
        key, features = (
            self.k.values[word],
            self.x.values[word, [*map(names.index, self.d_k.labels)]],
        )
        share = np.linalg.norm(key) / (np.linalg.norm(features) or 1)
        return bool(0 < share < 1) and facts.same(key, share * features)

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
        reaches = self.reaches(turn)
        listened_to = np.flatnonzero(weights.values >= LEAST_HEARD)
        return {
            "alone": facts.has_one_key(self.head.masked[self.follow]),
            "numb": not self.run.passage.sharpness,
            "tie": len(winners) > 1,
            "kept": winners == before,
            "two_only": self.only_rivals_are_heard and len(listened_to) == 2,
            "unlit": reaches is not None and not reaches.values[self.rivals[-1]].round(9).any(),
            "mostly": facts.mostly(top.value),
            "masked": self.run.passage.causal,
            "winner": self.called(winners[0]),
            "runner_up": self.called(self.rivals[-1]),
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
        news = told[0] if told else ()
        row = names.index(news) if told else 0
        return {
            "tells_more": has_news,
            "stresses": has_news and sent.figure(row).printed > self.x.row(winner)[row].printed,
            "found_by": found_by,
            "news": news,
        }

    def message(self) -> dict[str, Content]:
        """Facts about the message: its first two numbers, and the names of their features."""
        names, numbers = self.d_model.labels, self.output.but(short=True).row(self.follow)
        if len(names) < 2:
            return {"spelt": False, "x": (), "y": (), "first": (), "second": ()}
        return {
            "spelt": True,
            "x": numbers[0],
            "y": numbers[1],
            "first": names[0],
            "second": names[1],
        }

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

    def turning(self) -> dict[str, Content]:
        """Facts about the turned query: whether another word wins, and draws the point nearer."""
        winner, ends = self.shares(1).longest_rows[0], [MoveTables(self).route(it) for it in (0, 1)]
        before, after = (np.linalg.norm(it.values[-1] - self.x.flat.values[winner]) for it in ends)
        turned = self.contest(1)
        is_new = winner in self.roles and not (turned["kept"] or turned["tie"])
        return {"glides": bool(is_new and after < 0.9 * before), "rival": self.called(winner)}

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

    `senders` are all the words, starting with the one that adds most before the query turns.
    """

    def __init__(self, t: PurposeTables) -> None:
        self._t, self.senders = t, t.pieces(t.follow).flat.longest_rows

    def route(self, turn: float = 0) -> Table:
        """The corners of the chain of pieces, from where the word starts to where it ends."""
        t = self._t
        pieces = t.shares(turn).values * t.v.flat.values
        return Table.of(np.vstack([t.x.flat.values[t.follow], pieces[self.senders]]).cumsum(axis=0))

    @property
    def surroundings(self) -> Table:
        """Two corners of a region that holds the rivals and every route, with room for names."""
        routes = (self.route(turn).values for turn in np.linspace(0, 1, 5))
        points = np.vstack([self._t.x.flat.values[self._t.rivals], *routes])
        corners = np.array([points.min(axis=0), points.max(axis=0)])
        return Table.of(corners + NAME_ROOM * np.ptp(points, axis=0))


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
