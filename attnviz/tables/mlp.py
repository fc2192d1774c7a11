"""The followed word's way through the MLP, and what one hidden unit does for its guess."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import ACTIVATIONS, Array, layer_norm
from attnviz.lesson.block import Block
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, joined, plain, token
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables

CLEARLY_HARDER = 0.02
CLEAR_GAIN = 0.1  # in a word's chance
KNEE = np.linspace(-2, 2, 17)  # the scores over which an activation function bends


class MlpTables:
    """`input`, `scores`, `activations`, `added` and `answer` are tables of one column.

    `firing` are the units whose activations print above zero. `unit` is the one of them that does
    most for the final guess, or else the nearest to firing. `answer` is what it adds.
    """

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._block, self._tables, follow = block, tables, block.follow
        self.firing = [i for i, it in enumerate(tables.hidden.row(follow)) if it.printed > 0]
        answers = block.hidden[follow, :, None] * block.model.mlp.w_down
        helps = self._chances(answers)[:, block.logits[follow].argmax()]
        nearest = int(block.preactivation[follow].argmax())
        self.unit = unit = max(self.firing, key=lambda i: helps[i], default=nearest)
        units = replace(tables.d_ff, keep=[unit])
        self.input = tables.mlp_input.across(follow).but(role="focus")
        self.scores = tables.preactivation.across(follow).but(rows=units, ring=unit)
        self.activations = tables.hidden.across(follow).but(rows=units, ring=unit, role="mlp")
        self.added = tables.added.across(follow)
        self.answer = tables.w_down.across(unit).but(values=answers[unit, :, None])

    @property
    def facts(self) -> dict[str, Content]:
        """What every beat about the MLP may say of it."""
        silent, mlp = not self.firing, self._block.model.mlp
        leaks = silent and any(activation.printed for activation in self.activations.column())
        return {
            "unit": self.unit + 1,
            "activation": self.activations.figure(self.unit),
            "width": self._tables.d_model.length,
            "units": self._tables.d_ff.length,
            "firing": len(self.firing),
            "silent": silent,
            "leaks": leaks,  # no unit fires, but some let a little through
            "bias_only": silent and not leaks and bool(mlp.b_down.any()),
            "lone": len(self.firing) == 1,
            "single": len(self._block.tokens) == 1,
            "relu": mlp.activation == "relu",
        }

    @staticmethod
    def effect(old: Table, new: Table) -> dict[str, Content]:
        """Which words gain the most from one guess to another, and how the first of them fares."""
        gains = (new - old).values[:, 0]
        first, second = np.argsort(-gains, kind="stable")[[0, min(1, len(gains) - 1)]].tolist()
        return {
            "rises": new.figure(first).printed > old.figure(first).printed,
            "two": bool(first != second and gains[second] > CLEAR_GAIN),
            "gainer": token(plain(old.rows.labels[first]), bold=True),
            "second": token(plain(old.rows.labels[second]), bold=True),
            "before": old.figure(first),
            "after": new.figure(first),
        }

    @cached_property
    def trials(self) -> dict[tuple[str, ...], float]:
        """How hard `unit` fires at the followed place of each training sentence."""
        block = self._block
        starts = (words[: block.follow + 1] for words in block.passage.corpus)
        runs = (block.but(tokens=start, entries=start) for start in starts)
        return {tuple(run.tokens): float(run.hidden[-1, self.unit]) for run in runs}

    @property
    def liked(self) -> list[str]:
        """The words of the `trials` that `unit` fires harder with than without."""
        fired = np.array([*self.trials.values()])
        return [
            word
            for words in np.array([*self.trials]).T
            for word in dict.fromkeys(words.tolist())
            if (words != word).any()
            and fired[words == word].mean() > fired[words != word].mean() + CLEARLY_HARDER
        ]

    @property
    def fired(self) -> Table:
        """How hard `unit` fires for each word of the sentence."""
        return self._tables.hidden.take(columns=self.unit).but(role="mlp")

    @property
    def fired_in_trials(self) -> Table:
        """The `trials` as a column. Each is labelled by its words, with the `liked` in colour."""
        liked = self.liked
        labels = [
            joined(" ", (token(word, "mlp" if word in liked else "ink") for word in words))
            for words in self.trials
        ]
        return Table.of([*self.trials.values()], Axis(len(labels), labels), role="mlp")

    def bend(self, straight: float = 0, *, whole: bool = True) -> tuple[Table, Table]:
        """Scores, and what the activation function makes of them, for drawing its curve.

        At a `straight` of 1 it changes nothing. Unless `whole`, only the bend itself is covered.
        """
        scores = np.append(KNEE, self.scores.values) if whole else KNEE
        xs = np.union1d(np.linspace(scores.min(), scores.max(), 80), scores) if whole else KNEE
        bent = ACTIVATIONS[self._block.model.mlp.activation](xs)
        return Table.of(xs), Table.of(bent).towards(Table.of(xs), straight)

    @cached_property
    def unbent(self) -> tuple[Table, Table]:
        """The `activations` and what is `added`, were there no activation function."""
        t = self._tables
        added = (self.scores.transposed @ t.w_down + t.b_down).across(0).but(role="mlp")
        return self.activations.but(values=self.scores.values), added

    def guess(self, added: Table) -> Table:
        """Every word's chance, as a column, were the MLP to add just this."""
        t, chances = self._tables, self._chances(added.values.T)
        return t.guess(t.middle.take(self._block.follow)).but(values=chances).across(0)

    def _chances(self, added: Array) -> Array:
        block = self._block
        stream = block.middle[block.follow] + added
        return block.guess(layer_norm(stream) if block.model.norm == "post" else stream)
