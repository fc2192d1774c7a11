"""The followed word's numbers in the MLP, and what one hidden unit does for its guess."""

from dataclasses import replace
from functools import cached_property
from itertools import permutations

import numpy as np

from attnviz.core import ACTIVATIONS, Array
from attnviz.lesson.computed.block import Block
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, joined, plain, token
from attnviz.notation.tables import Table
from attnviz.tables.block import LONG, BlockTables
from attnviz.tables.clues import Clues

CLEARLY_HARDER = 0.02  # a difference in mean activation
CLEAR_GAIN = 0.1  # in a word's chance
CLEAR_RIVAL = 0.2  # a wrong word's chance
NUMBER_REACH = 0.05  # how far a number on an axis extends, as a share of half of the axis
BEND = np.linspace(-2, 2, 17)  # the scores over which an activation function bends


def curve(activation: str, reach: float) -> tuple[Table, Table]:
    """Scores from −reach to reach, and what an activation function makes of them."""
    scores = np.linspace(-reach, reach, 161)
    return Table.of(scores), Table.of(ACTIVATIONS[activation](scores))


def threshold_of_two_clues() -> Number:
    """The amount that the neuron of `two_clues` subtracts from its score, as it is printed."""
    return Notation(1)(-two_clues()[0].values[0, 0])


def two_clues() -> tuple[Table, Table]:
    """The scores and ReLU activations of a made-up neuron, given no clue, one clue and both.

    It scores a point for each clue, and has a bias of −1.5.
    """
    scores = np.arange(3) - 1.5
    return Table.of(scores, short=True), Table.of(ACTIVATIONS["relu"](scores), short=True)


def _apart_from(direction: Array, rows: Array) -> Array:
    """What is left of each row without its part along a direction."""
    return np.asarray(rows - np.outer(rows @ direction, direction) / (direction @ direction or 1))


class NeuronView:
    """Projects streams onto a plane whose first axis is a neuron's `pattern` of input weights.

    Distances along that axis are exact, so the neuron's score is above zero to the right of
    `threshold`, unless the pattern is all zeros. The second axis shows as much as it can of the
    remaining variation. The last of the `streams` is the lesson's own, and `foot` is its projection
    onto the first axis.
    """

    def __init__(self, pattern: Array, bias: float, streams: Array) -> None:
        length = float(np.linalg.norm(pattern))
        along = pattern / (length or 1)
        aside = _apart_from(along, streams)
        spread = aside - aside.mean(axis=0) if len(streams) > 1 else aside
        if len(streams) > 2:
            spread = _apart_from(streams @ along @ spread, spread)
        heights = aside @ np.linalg.svd(spread, full_matrices=False)[2][0]
        seen = np.column_stack([streams @ along, heights * (-1 if heights[-1] < 0 else 1)])
        self.streams = Table.of(seen, role="focus")
        self.pattern = Table.of([[length, 0]], role="mlp")
        self.foot = Table.of(seen[-1:] * (1, 0), role="focus")
        self.threshold = -bias / (length or 1)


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
        block = self._block
        starts = (words[: block.follow + 1] for words in block.passage.corpus)
        ours = block.tokens[: block.follow + 1]
        return {
            tuple(it): block.but(tokens=it, entries=it) for it in sorted(starts, key=ours.__eq__)
        }

    @cached_property
    def trials(self) -> dict[tuple[str, ...], float]:
        """The activation of `unit` at the followed place of each training sentence.

        The lesson's own sentence is last.
        """
        return {words: float(run.hidden[-1, self.unit]) for words, run in self._runs.items()}

    @cached_property
    def view(self) -> NeuronView:
        """The plane of `unit`, with the followed stream, or with all the `trials` if `is_rule`."""
        mlp, runs = self._block.weights.mlp, self._runs.values() if self.is_rule else ()
        streams = [run.mlp_input[-1] for run in runs] or [self.input.values[:, 0]]
        return NeuronView(mlp.w_up[:, self.unit], float(mlp.b_up[self.unit]), np.array(streams))

    @property
    def steps(self) -> list[tuple[int, int, str]]:
        """The pairs of `trials` that differ in one word, where the second has a `liked` word.

        Each is given as two indexes and that word. The list is empty unless `is_rule` holds and
        every such change raises the unit's score.
        """
        if not self.is_rule:
            return []
        words, reach, liked = np.array([*self.trials]), self.view.streams.values[:, 0], self.liked
        steps = [
            (i, j, str(new[0]))
            for i, j in permutations(range(len(words)), 2)
            if len(new := words[j][words[i] != words[j]]) == 1 and new[0] in liked
        ]
        return steps if all(reach[j] > reach[i] for i, j, _ in steps) else []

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
        liked = self.liked
        labels = [
            joined(" ", (token(word, "attended" if word in liked else "ink") for word in words))
            for words in self.trials
        ]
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
    def differences(self) -> list[list[str]]:
        """Each of the `trials`, without the words that they all share."""
        words = np.array([*self.trials])
        differing: list[list[str]] = words[:, (words != words[0]).any(axis=0)].tolist()
        return differing

    @property
    def reach(self) -> float:
        """How far from zero an axis must run, to hold the bend and all of the `scores`."""
        return 1.1 * float(np.abs([*BEND, *self.scores.values[:, 0]]).max())

    @property
    def own_curve(self) -> tuple[Table, Table]:
        """This model's activation function, as far as `reach`."""
        return curve(self._block.weights.mlp.activation, self.reach)

    @property
    def dip(self) -> float:
        """How far below zero the `activations` go where the axis has a number printed."""
        scores = self.scores.values
        is_near = np.abs(scores - scores.round()) < NUMBER_REACH * self.reach
        return -float(self.activations.values[is_near].min(initial=0))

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
            "rival": token(word, bold=True),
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
