"""The whole model with the route lit by which it copies: a note goes out, and a value returns."""

from dataclasses import replace

from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.illustrations.whole_model import MOST_LINES, WholeModel
from attnviz.lesson.measured.inspection import STRONG, Inspection
from attnviz.stage import Axis, Content, InTurn
from attnviz.stage import figures as fig
from attnviz.tables.depth import strongest_looks
from attnviz.tables.induction import InductionTables, is_induction

NOTE = "note"  # the colour of what an early head writes


class CopyRoute:
    """`model` is the picture at full strength, and `backdrop` is it dimmed, under the route.

    `copied` is the place of the token that is copied, or None if the prompt has no induction head.
    Then there is no route, and only `answer` may be used.
    """

    def __init__(self, inspection: Inspection, start_name: Content) -> None:
        self._inspection, self.last = inspection, len(inspection.tokens) - 1
        self.copied = copied = inspection.copied if is_induction(inspection) else None
        pair = {copied - 1: LAST, copied: COPIED} if copied else {}
        roles = {self.last: LAST, self.last + 1: COPIED} | pair
        tokens = [*inspection.tokens, inspection.answer.token]
        chips = TokenChips(tokens, roles, lit=[*roles] if copied else None)
        places = Axis.of_words(inspection.tokens, self.last, [*pair]).slots(MOST_LINES)
        looks = strongest_looks(inspection)
        self.model = WholeModel(chips, places, inspection.sizes, looks, start_name)
        self.backdrop = replace(self.model, dimmed=True)
        self.answer = self.backdrop.answer(self.last + 1)
        self._blocks = sorted({it.layer for it in inspection.suspects if it.weight >= STRONG})

    def note(self, words: Content) -> fig.Shown:
        """The note's way to the copied token, and along its stream to the last head to read it."""
        model, copied = self.backdrop, self.copied or 0
        early = InductionTables(self._inspection).previous_head
        way = InTurn([model.along(copied, early.layer if early else None, self._blocks[-1], NOTE)])
        if early:
            way[:0] = (
                model.along(copied - 1, None, early.layer, NOTE),
                model.across(early.layer, copied - 1, copied, NOTE),
            )
        return way, model.words(copied, self._blocks[0], words, NOTE)

    def readers(self) -> fig.Shown:
        """A thread from the copied token to the last one, in each block that has a suspect."""
        copied = self.copied or 0
        return InTurn(self.backdrop.across(it, copied, self.last, "value") for it in self._blocks)

    def message(self, words: Content) -> fig.Shown:
        """What the last token's stream carries from the first of those blocks onwards."""
        model, first = self.backdrop, self._blocks[0]
        along = model.along(self.last, first, None, "value")
        return along, model.words(self.last, first, words, "value")
