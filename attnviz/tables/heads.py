"""Several heads on one sentence: where each looks, and how their messages become one change."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from attnviz.core import concatenate, draw_matrix
from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.sections.heads import SeveralHeads
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, token
from attnviz.notation.tables import Table, largest, on_one_scale
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables, name_of, sentence_of

SHOWN = 2  # heads; any others are counted, and their messages are joined too
ROLES = ("first_head", "second_head")  # their colours
MOST_LANDMARKS = 5  # other words that are drawn beside the one that moves
AIM = 0.85  # of the way from where a word lands to the word that it is aimed at
EATEN_ORANGE = ["eat", "an", "orange"]


class WordUpdate(NamedTuple):
    """How the heads' joined messages change the followed word's vector."""

    blocks: list[Table]  # the rows of W_O that belong to each of the first two heads
    change: Table  # the joined messages times W_O
    moved: Table  # the word's own vector, with the change added
    pushes: Table  # each head's part of the change, with a row for each head
    starts: Table  # where each push begins, when they are laid tip to tail from the word

    def at(self, way: float) -> Table:
        """The word's vector, this share of the way along that chain of pushes."""
        corners = np.vstack([self.starts.values, self.moved.values])
        stops = np.linspace(0, 1, len(corners))
        return Table.of([[np.interp(way, stops, it) for it in corners.T]], role="focus")


class OneHeadUpdate:
    """How one head's `message` becomes a `change` to the followed word, through a drawn `w_o`.

    That matrix is scaled so that the change is as large as the word, and so can be seen.
    The word's vector is `own` before the change is added, and `moved` afterwards.
    """

    def __init__(self, names: Names, run: Run, seed: int) -> None:
        t = RunTables(names, run)
        drawn = draw_matrix(seed, "update", "w_o", (t.d_v.length, t.d_model.length))
        message, own = t.output.take(run.follow), t.x.take(run.follow)
        self.w_o = Table.of(drawn * largest(own.values) / largest(message.values @ drawn))
        change = message @ self.w_o
        self.message = message.but(full_size=largest(message.values))
        self.change, self.own, self.moved = on_one_scale(change, own, own + change)


class HeadsTables:
    """What several heads do for the followed word.

    `heads`, `weights` and `messages` cover the first two heads. `joined` is every head's message in
    one row. `update` is the resulting change to the word, or None if the lesson has no output
    matrix.
    """

    def __init__(self, names: Names, given: SeveralHeads) -> None:
        self._run = run = trace_passage(given.passage)
        self._given, self.follow, self.tokens = given, run.follow, run.tokens
        self.heads = [RunTables(names, run, head=head, numbered=False) for head in range(SHOWN)]
        weights = [t.weights.but(decimals=3).across(run.follow).named() for t in self.heads]
        self.favourites = [facts.leaders(it.values[:, 0], it.notation) for it in weights]
        keep = [run.follow, *(leaders[0] for leaders in self.favourites)]
        self.words = replace(self.heads[0].words, keep=keep)
        self.weights = [it.but(rows=self.words) for it in weights]

        row, self.x = concatenate(run.heads)[[run.follow]], self.heads[0].x
        self.joined = Table(row, Axis(1), Axis(row.shape[1]), role="value")
        slots = dict(zip(ROLES, np.arange(row.size).reshape(len(run.heads), -1), strict=False))
        self.messages = [self.joined.take(None, [*it]).but(role=role) for role, it in slots.items()]
        self.own, self._slots = self.x.take(run.follow), slots
        self.update = self._update() if given.w_o else None

    @property
    def can_be_aimed(self) -> bool:
        """Whether W_O is random, and the second head has a message from some other word."""
        is_other = len(self.favourites[1]) == 1 and self.favourites[1] != [self.follow]
        return (
            self._given.is_drawn and is_other and any(it.printed for it in self.messages[1].row(0))
        )

    def _update(self) -> WordUpdate:
        """The update, with the second head's rows of W_O aimed if they can be.

        Aiming is the least change to them that takes the word most of the way to the one which
        that head favours.
        """
        w_o, row = np.array(self._given.w_o, dtype=float), self.joined.values
        if self.can_be_aimed:
            miss = self.x.values[self.favourites[1]] - self.own.values - row @ w_o
            w_o[self._slots[ROLES[1]]] += AIM * np.linalg.pinv(self.messages[1].values) @ miss
        matrix = Table(w_o, self.joined.columns, self.own.columns, full_size=largest(w_o))
        change = (self.joined @ matrix).but(role="value")
        pushes = (row.T * matrix.values).reshape(len(self._run.heads), -1, w_o.shape[1]).sum(1)
        return WordUpdate(
            [matrix.take([*it]).but(role=role) for role, it in self._slots.items()],
            change,
            self.own + change,
            Table.of(pushes, role="value"),
            Table.of(self.own.values + pushes.cumsum(axis=0) - pushes),
        )

    @property
    def landmarks(self) -> list[int]:
        """The places of the other words that the two heads weigh most."""
        total = sum(it.values[:, 0] for it in self.weights)
        order = np.argsort(np.negative(total), kind="stable").tolist()
        others = [i for i in dict.fromkeys([self.favourites[1][0], *order]) if i != self.follow]
        return others[:MOST_LANDMARKS]

    @property
    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for the wording.

        `verb` holds if the first head looks mostly at “orange” itself, and the second at “eat”.
        `edible` holds if “eat” also lies along the first axis, and the second head pushes that way.
        """
        run, (one, other) = self._run, self.favourites
        eaten = run.tokens == EATEN_ORANGE and run.follow == len(EATEN_ORANGE) - 1
        moved = self.update.moved if self.update else self.own
        own_weight = self.weights[0].values[run.follow, 0]
        verb = eaten and facts.mostly(own_weight) and other == [0]
        is_pushed = self.update is not None and facts.chief(self.update.pushes.values[1]) == 0
        aimed = self.update is not None and self.can_be_aimed
        return {
            "word": token(run.tokens[run.follow], "focus"),
            "sentence": sentence_of(run, whole=True),
            "verb": verb,
            "edible": verb and aimed and is_pushed and run.x[0].tolist() == [1, 0],
            "alone": facts.has_one_key(run.head.masked[run.follow]),
            "alike": facts.agreement(*(it.column() for it in self.weights))["agree"],
            "disagree": len(one) == len(other) == 1 and one != other,
            "one": name_of(run, one[0]),
            "other": name_of(run, other[0]),
            "count": len(run.heads),
            "pair": len(run.heads) == SHOWN,
            "joined": self.joined.columns.length,
            "own": self.own.columns.length,
            "fits": self.joined.columns.length == self.own.columns.length,
            "wide": self.own.columns.length > 2,
            "unmoved": facts.agreement(self.own.row(0), moved.row(0))["agree"],
            "no_matrix": self.update is None,
            "aimed": aimed,
            "random": self._given.is_drawn,
        }

    @property
    def messages_are_alike(self) -> bool:
        return facts.agreement(*(it.row(0) for it in self.messages))["agree"]
