"""The heads of a real model that look at the token to be copied, and what happens without them."""

from attnviz.lesson.measured.inspection import STRONG, Ablation, Guess, Inspection, Look, Swap
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.tables import Table
from attnviz.tables.sampling import chances_of

HABIT, FIRM_HABIT = 0.5, 0.9  # thresholds for a head's mean weight on the token just before


def is_induction(inspection: Inspection) -> bool:
    """Whether a head looks from the last token to what followed an earlier copy of it."""
    return inspection.has_copying_head and inspection.repeats


def is_in_doubt(inspection: Inspection) -> bool:
    """Whether heads look as induction heads do, but one of the other signs is missing.

    They may break the rule, prove not to be needed, or have no earlier head to write their notes.
    """
    if not is_induction(inspection):
        return False
    tables = InductionTables(inspection)
    verdict = tables.verdict
    breaks_the_rule = inspection.swap is not None and not tables.follows_the_rule
    is_needed = verdict["matters"] and not verdict["no_worse"]
    return breaks_the_rule or not is_needed or tables.previous_head is None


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
        self.from_the_last = self.patterns[:, :, -1]  # [blocks, heads, n]
        self.looks = self.from_the_last[..., self.to]  # [blocks, heads]
        self.strong = [(it.layer, it.head) for it in inspection.suspects if it.weight >= STRONG]
        self.strong_count = int((self.looks >= STRONG).sum())

    def weights(self, look: Look, place: int = -1) -> Table:
        """The weights that one head gives from the token at a place, as a column."""
        return Table.of(self.patterns[look.layer, look.head, place])

    @property
    def rests_on_the_first(self) -> bool:
        """Whether, in most heads, the last token of a longer text looks mostly at the first."""
        if self.last < 4:
            return False
        return bool((self.from_the_last[..., 0] > 0.5).mean() > 0.5)

    @property
    def previous_head(self) -> Look | None:
        """The head that looks at the token just before, if it does so enough to serve induction."""
        look = self._inspection.previous_head
        return look if look and look.weight >= HABIT and is_induction(self._inspection) else None

    @property
    def can_spare_the_previous_head(self) -> bool:
        """Whether the answer keeps most of its chance when that head is switched off."""
        trial, whole = self._inspection.previous_ablation, self._inspection.answer.probability
        return bool(self.previous_head and trial and trial.answer_probability >= 0.8 * whole)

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
