"""The heads of a real model that look at the token to be copied, and what happens without them."""

import numpy as np

from attnviz.core import Array
from attnviz.lesson.measured.inspection import STRONG, Ablation, Guess, Inspection, Look, Swap
from attnviz.lesson.measured.token_text import readable
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.tables import Table
from attnviz.tables.sampling import chances_of

HABIT, FIRM_HABIT = 0.5, 0.9  # thresholds for a head's mean weight on the token just before


def is_induction(inspection: Inspection) -> bool:
    """Whether a head looks from the last token to what followed an earlier copy of it."""
    return inspection.has_copying_head and inspection.repeats


def is_in_doubt(inspection: Inspection) -> bool:
    """Whether heads look as induction heads do, but break the rule or prove not to be needed."""
    if not is_induction(inspection):
        return False
    tables = InductionTables(inspection)
    verdict = tables.verdict
    breaks_the_rule = inspection.swap is not None and not tables.follows_the_rule
    return breaks_the_rule or verdict["no_worse"] or not verdict["matters"]


class InductionTables:
    """A real model's attention patterns, and the trials in which some heads are switched off.

    `to` is the place of the token to be copied, and `looks` has the weight that each head gives to
    it from the last token.
    """

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self.patterns = inspection.all_patterns()
        self.last, head = len(inspection.tokens) - 1, inspection.head
        self.to = head.to if head else 0
        self.looks = self.patterns[:, :, -1, self.to]  # [blocks, heads]
        self.strong = [(it.layer, it.head) for it in inspection.suspects if it.weight >= STRONG]
        self.strong_count = int((self.looks >= STRONG).sum())

    def pattern(self, look: Look) -> Table:
        """One head's weights, with the cells that the mask hides left empty."""
        names = [*map(readable, self._inspection.tokens)]
        words = Axis.of_words(names, self.last, [self.to - 1, self.to], numbered=False)
        weights = Table(self.patterns[look.layer, look.head], words, words, role="weight")
        return weights.filled(lambda i, j: j <= i)

    @property
    def rests_on_the_first(self) -> bool:
        """Whether most heads give most of their attention to the first token of a longer text."""
        if self.last < 4:
            return False
        return bool((self.patterns[:, :, 1:, 0].mean(axis=-1) > 0.5).mean() > 0.5)

    @property
    def previous_head(self) -> Look | None:
        """The head that looks at the token just before, if it does so enough to serve induction."""
        look = self._inspection.previous_head
        return look if look and look.weight >= HABIT and is_induction(self._inspection) else None

    @property
    def can_spare_the_previous_head(self) -> bool:
        """Whether the answer keeps most of its chance when that head is switched off."""
        return self._survives(self._inspection.previous_ablation)

    @property
    def holds_out(self) -> bool:
        """Whether the answer keeps most of its chance until half of the suspects are off."""
        ablations = self._inspection.ablations
        return len(ablations) >= 4 and all(map(self._survives, ablations[: len(ablations) // 2]))

    @property
    def strong_blocks(self) -> range:
        """From the first block with a head that looks hard at the token to the last, from 1."""
        blocks = [block + 1 for block, _ in self.strong]
        return range(min(blocks), max(blocks) + 1) if blocks else range(0)

    @property
    def follows_the_rule(self) -> bool:
        """Whether the head gives the copy half as much, or less, once its neighbour is swapped."""
        swap, head = self._inspection.swap, self._inspection.head
        return bool(swap and head and swap.weight <= head.weight / 2)

    def _survives(self, trial: Ablation | None) -> bool:
        return bool(trial and trial.answer_probability >= 0.8 * self._inspection.answer.probability)

    def swapped_weights(self, swap: Swap) -> Table:
        """The head's weight on the token at `to` after the swap, in a column with a row for it."""
        return Table.of([0] * self.to + [swap.weight])

    @property
    def trials(self) -> dict[str, Ablation]:
        """The runs with heads switched off: the top suspect, all suspects, and other heads."""
        ablations, control = self._inspection.ablations, self._inspection.control_ablation
        trials = {"one": ablations[0]} | ({"all": ablations[-1]} if ablations[1:] else {})
        return trials | ({"others": control} if control else {})

    def chance(self, trial: Ablation | None = None) -> Table:
        """The answer's chance in a trial, or with every head on."""
        answer = self._inspection.answer
        return chances_of([Guess(answer.token, trial.answer_probability) if trial else answer])

    def progress(self, count: int) -> Array:
        """Points of how many suspects are off, from 0 to `count`, and the answer's chance then."""
        return np.array([*map(self.point, [None, *self._inspection.ablations[:count]])])

    def point(self, trial: Ablation | None) -> Array:
        """How many heads a trial switches off, and the answer's chance in it."""
        return np.array([len(trial.heads) if trial else 0, self.chance(trial).values[0, 0]])

    @property
    def verdict(self) -> dict[str, bool]:
        """The outcomes of the trials, judged by the percentages as they are printed."""
        it = self._inspection
        whole, one, every, others = (
            float(per_cent(self.chance(trial).figure(0)).printed)
            for trial in (None, it.ablations[0], it.ablations[-1], it.control_ablation)
        )
        spared = it.control_ablation is not None and others >= 0.8 * whole
        return {
            "shared": spared and abs(one - whole) <= 0.05 * whole and every <= 0.2 * whole,
            "unharmed": every >= whole,
            "no_worse": it.control_ablation is not None and others <= every,
            "matters": every <= 0.7 * whole,
        }
