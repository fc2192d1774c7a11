"""The followed word's numbers in the MLP, and what one hidden unit does for its guess."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from attnviz.core import ACTIVATIONS, Array
from attnviz.lesson.computed.block import Block
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Content, plain, token
from attnviz.notation.tables import Table
from attnviz.tables.block import LONG, BlockTables
from attnviz.tables.clue_square import lit
from attnviz.tables.clues import Clues

CLEARLY_HARDER = 0.02  # a difference in mean activation
CLEAR_GAIN = 0.1  # in a word's chance
CLEAR_RIVAL = 0.2  # a wrong word's chance
BEND = np.linspace(-2, 2, 17)  # the scores over which an activation function bends


def curve(activation: str, low: float, high: float) -> tuple[Table, Table]:
    """Scores from `low` to `high`, and what an activation function makes of them."""
    scores = np.linspace(low, high, 161)
    return Table.of(scores), Table.of(ACTIVATIONS[activation](scores))


def _sentences(block: Block) -> list[tuple[str, ...]]:
    """The training sentences up to the followed place, each once, with the lesson's own last."""
    starts = dict.fromkeys(tuple(it[: block.follow + 1]) for it in block.passage.corpus)
    return sorted(starts, key=tuple(block.tokens[: block.follow + 1]).__eq__)


class MlpTables:
    """The followed word's numbers in the MLP, with one hidden `unit` chosen as the example.

    `firing` are the units whose activations print above zero. `unit` is the one of them that gives
    the final guess the highest chance, or else the one nearest to firing. `answer` is what it adds
    to the stream. `input`, `scores`, `activations`, `added` and `answer` have one column each.
    """

    def __init__(self, block: Block, tables: BlockTables) -> None:
        self._block, self._tables, follow = block, tables, block.follow
        self.firing = [i for i, it in enumerate(tables.hidden.row(follow)) if it.printed > 0]
        answers = block.hidden[follow, :, None] * block.weights.mlp.w_down
        helps = self._chances(answers)[:, block.logits[follow].argmax()]
        nearest = int(block.preactivation[follow].argmax())
        self.unit = unit = max(self.firing, key=lambda i: helps[i], default=nearest)
        units = replace(tables.d_ff, keep=[unit])
        if units.length > LONG:  # show adjacent units, since the strongest are scattered
            units = units.round_about(unit)
        self.input = tables.mlp_input.across(follow).but(role="focus")
        self.scores = tables.preactivation.across(follow).but(rows=units, ring=unit)
        self.activations = tables.hidden.across(follow).but(rows=units, ring=unit, role="mlp")
        self.added = tables.added.across(follow)
        self.answer = tables.w_down.across(unit).but(values=answers[unit, :, None])

    @property
    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for every beat about the MLP."""
        silent, mlp = not self.firing, self._block.weights.mlp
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
            "narrow": self._tables.d_model.length == 1,
            "one_unit": self._tables.d_ff.length == 1,
            "widens": self._tables.d_ff.length > self._tables.d_model.length,
            "hardest": bool(self.unit == self.activations.values.argmax()),
            "lone": len(self.firing) == 1,
            "single": len(self._block.tokens) == 1,
            "relu": mlp.activation == "relu",
            "unbiased": bool(self._block.file) and not (mlp.b_up.any() or mlp.b_down.any()),
        }

    @staticmethod
    def gainer(old: Table, new: Table) -> int:
        """The place of the word that gains the most from one guess to another."""
        return int((new - old).values.argmax())

    @staticmethod
    def effect(old: Table, new: Table) -> dict[str, Content]:
        """Facts about the two words that gain the most from one guess to another."""
        gains = (new - old).values[:, 0]
        first, second = np.argsort(-gains, kind="stable")[[0, min(1, len(gains) - 1)]].tolist()
        return {
            "rises": per_cent(new.figure(first)).printed > per_cent(old.figure(first)).printed,
            "two": bool(first != second and gains[second] > CLEAR_GAIN),
            "old_per_cent": per_cent(old.figure(first)),
            "new_per_cent": per_cent(new.figure(first)),
            "gainer": token(plain(old.rows.labels[first]), "weight", bold=True),
            "second": token(plain(old.rows.labels[second]), "weight", bold=True),
            "before": old.figure(first),
            "after": new.figure(first),
        }

    @cached_property
    def _runs(self) -> dict[tuple[str, ...], Block]:
        """The block run on each training sentence, up to the followed place."""
        return {it: self._block.but(tokens=[*it], entries=[*it]) for it in _sentences(self._block)}

    @cached_property
    def trials(self) -> dict[tuple[str, ...], float]:
        """The activation of `unit` at the followed place of each training sentence.

        The lesson's own sentence is last.
        """
        return {words: float(run.hidden[-1, self.unit]) for words, run in self._runs.items()}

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
        return self.loudness.take(columns=self.unit)

    @property
    def fired_in_trials(self) -> Table:
        """The `trials` as a column. Each is labelled by its words, with the `liked` in colour."""
        labels = [lit(words, self.liked) for words in self.trials]
        return Table.of([*self.trials.values()], Axis(len(labels), labels), role="mlp")

    @property
    def is_rule(self) -> bool:
        """Whether `unit` fires only for the last of the `trials`, which has both `liked` words."""
        fired = [
            words
            for i, words in enumerate(self.trials)
            if self.fired_in_trials.figure(i).printed > 0
        ]
        return (
            len(self.liked) == 2 and fired == [*self.trials][-1:] and {*self.liked} <= {*fired[0]}
        )

    @property
    def totals_in_trials(self) -> Table:
        """What `unit` adds up to in each of the `trials`, labelled by the words that differ."""
        words = np.array([*self.trials])
        differing = np.flatnonzero((words != words[0]).any(axis=0))
        labels = [lit(it[differing[0] : differing[-1] + 1], self.liked) for it in self.trials]
        totals = [run.preactivation[-1, self.unit] for run in self._runs.values()]
        return Table.of(totals, Axis(len(labels), labels))

    @property
    def span(self) -> tuple[float, float]:
        """The ends of an axis that holds the bend and the `totals_in_trials`."""
        totals = [*BEND, *self.totals_in_trials.values[:, 0]]
        return 1.25 * float(min(totals)), 1.1 * float(max(totals))

    @property
    def own_curve(self) -> tuple[Table, Table]:
        """This model's activation function, over the whole `span`."""
        return curve(self._block.weights.mlp.activation, *self.span)

    @property
    def loudness(self) -> Table:
        """How hard every unit fires for every word."""
        hidden, words = self._tables.hidden, self._tables.words
        strongest = int(hidden.values[:, self.unit].argmax())
        words = replace(words, prefer=[strongest, *words.prefer])
        return hidden.but(rows=words, columns=self.activations.rows, role="mlp")

    def rival(self, guess: Table, place: int, clues: Clues | None) -> dict[str, Content]:
        """Facts about the wrong word at a `place` in a guess.

        `torn` holds if that word is likely, and follows just one of the clues in the training
        sentences.
        """
        chances = guess.values[:, 0]
        word, end = plain(guess.rows.labels[place]), self._block.follow + 1
        shared = [
            words[i]
            for words in self._block.passage.corpus
            for i in (clues.places if clues else ())
            if words[end] == word and clues and words[i] == clues.sentence[i]
        ]
        return {
            "torn": bool(place and chances[place] > CLEAR_RIVAL and len(shared) == 1),
            "rival": token(word, "negative", bold=True),
            "rival_per_cent": per_cent(guess.figure(place)),
        }

    def guess(self, added: Table) -> Table:
        """Every word's chance, as a column, if the MLP added only this to the stream."""
        t, chances = self._tables, self._chances(added.values.T)
        return t.guess(t.middle.take(self._block.follow)).but(values=chances).across(0)

    def _chances(self, added: Array) -> Array:
        block = self._block
        stream = block.middle[block.follow] + added
        return block.guess(block.weights.mlp_norm(stream) if block.model.norm == "post" else stream)
