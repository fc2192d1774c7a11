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
EATEN_ORANGE = ["eat", "an", "orange"]


class WordUpdate(NamedTuple):
    """How the heads' joined messages change the followed word's vector."""

    w_o: Table
    change: Table  # the joined messages times W_O
    moved: Table  # the word's own vector, with the change added
    pushes: Table  # each head's part of the change, with a row for each head
    starts: Table  # where each push begins, when they are laid tip to tail from the word

    @property
    def route(self) -> Table:
        """The corners of that chain of pushes, to its very end, measured from the word."""
        return Table.of(np.vstack([self.starts.values, self.moved.values]) - self.starts.values[0])


class OneHeadUpdate:
    """How one head's `message` becomes a `change` to the followed word, through a drawn `w_o`.

    The word's vector is `own` before the change is added, and `moved` afterwards.
    """

    def __init__(self, names: Names, run: Run, seed: int) -> None:
        t = RunTables(names, run)
        self.w_o = Table.of(draw_matrix(seed, "update", "w_o", (t.d_v.length, t.d_model.length)))
        message, own = t.output.take(run.follow), t.x.take(run.follow)
        change = message @ self.w_o
        self.message = message.but(full_size=largest(message.values))
        self.change, self.own, self.moved = on_one_scale(change, own, own + change)


class HeadsTables:
    """What several heads do for the followed word.

    `heads`, `weights` and `messages` cover the first two heads. `joined` is every head's message in
    one row, and `slots` has the columns that those two take in it. `update` is the resulting change
    to the word, or None if the lesson has no output matrix.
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
        self.slots = np.arange(row.size).reshape(len(run.heads), -1)[:SHOWN].tolist()
        self.messages = [self.joined.take(columns=slots) for slots in self.slots]
        self.own = self.x.take(run.follow)
        self.update: WordUpdate | None = None
        if given.w_o:
            w_o = Table(
                np.array(given.w_o), self.joined.columns, self.own.columns, names("name_w_o")
            )
            change = (self.joined @ w_o).but(role="value")
            pushes = (row.T * w_o.values).reshape(len(run.heads), -1, w_o.columns.length).sum(1)
            starts = self.own.values + pushes.cumsum(axis=0) - pushes
            full = largest(np.vstack([change.values, pushes]))
            self.update = WordUpdate(
                w_o,
                change.but(full_size=full),
                self.own + change,
                Table.of(pushes, role="value", full_size=full),
                Table.of(starts),
            )

    @property
    def compromise(self) -> Table:
        """The mean of the two heads' weights, to show one head trying to do both jobs."""
        return self.weights[0].towards(self.weights[1], 0.5)

    @property
    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for the wording.

        `verb` holds if the first head looks mostly at “orange” itself, and the second at “eat”.
        """
        run, (one, other) = self._run, self.favourites
        eaten = run.tokens == EATEN_ORANGE and run.follow == len(EATEN_ORANGE) - 1
        moved = self.update.moved if self.update else self.own
        own_weight = self.weights[0].values[run.follow, 0]
        return {
            "word": token(run.tokens[run.follow], "focus"),
            "sentence": sentence_of(run, whole=True),
            "eaten": eaten,
            "verb": eaten and facts.mostly(own_weight) and other == [0],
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
            "flat": self.own.columns.length == 2,
            "wide": self.own.columns.length > 2,
            "unmoved": facts.agreement(self.own.row(0), moved.row(0))["agree"],
            "no_matrix": self.update is None,
            "random": self._given.is_drawn,
        }

    @property
    def messages_are_alike(self) -> bool:
        return facts.agreement(*(it.row(0) for it in self.messages))["agree"]
