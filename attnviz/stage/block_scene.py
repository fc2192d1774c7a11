"""BlockScene: a chapter on the lesson's [block], with its map and the chance of its guess."""

from collections.abc import Collection
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np

from attnviz.lesson.computed.block import Block
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.rich import Content, Rich, Span, plain, token
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.script.wording import Value
from attnviz.stage import figures
from attnviz.stage.beat_words import BeatFacts
from attnviz.stage.box import ABOVE, BELOW, MAIN, PX, STAGE
from attnviz.stage.figures.base import Shown
from attnviz.stage.lesson_scene import LessonScene
from attnviz.stage.measures import Tempo
from attnviz.stage.widgets.block_map import BlockMap
from attnviz.tables.block import BlockTables

RAIL = MAIN._replace(right=MAIN.left + 216 * PX)  # it ends above LINE, which stays whole
GUESSES = 5  # words


class BlockScene(LessonScene):
    """A chapter on the block. `block_map` gives its map as a figure.

    If it names a `part`, `show` keeps a small map at the side with that part lit, and `self.STAGE`
    and the like are the regions that are left beside it.
    """

    part = ""  # one of BlockMap.PARTS; it may change between beats
    predicts = False  # whether to follow a word whose guess is a true prediction of the next one
    STAGE, MAIN, ABOVE, BELOW = (
        box._replace(left=RAIL.right + 56 * PX) for box in (STAGE, MAIN, ABOVE, BELOW)
    )

    @cached_property
    def block(self) -> Block:
        block: Block = self.section("block")
        return block.predicting() if self.predicts else block

    @cached_property
    def word(self) -> Span:
        return token(self.block.tokens[self.block.follow], "focus")

    @cached_property
    def tables(self) -> BlockTables:
        return BlockTables(self.label, self.block)

    def _facts(self, values: dict[str, Value]) -> BeatFacts:
        """Offer every entry the facts on what kind of model this is, and which block of it."""
        return super()._facts(self.block.setting | values)

    @cached_property
    def guesses(self) -> list[Table]:
        """The followed word's guess before both parts, between them and after, as three columns.

        They hold the words that the whole model finds likeliest, and whichever led earlier.
        """
        t = self.tables
        wholes = [t.guess(it).across(self.block.follow) for it in (t.x, t.middle, t.output)]
        order = np.argsort(-self.answer.values[:, 0], kind="stable").tolist()
        leaders = [int(it.values.argmax()) for it in wholes]
        kept = list(dict.fromkeys([order[0], *leaders, *order]))[:GUESSES]
        first, *later = (it.take(sorted(kept, key=order.index)) for it in wholes)
        return list(accumulate(later, lambda last, it: it.made_from(last), initial=first))

    @cached_property
    def rivals(self) -> tuple[int, int]:
        """Two rows of the `guesses`: the final favourite, and the best other after attention."""
        return 0, int(np.argmax([-1, *self.guesses[1].values[1:, 0]]))

    @cached_property
    def answer(self) -> Table:
        """Every word's chance once all the blocks have run, as a column."""
        return self.tables.probabilities.across(self.block.follow)

    def guess_with(self, chances: Table) -> Table:
        """Cut a column of every word's chance down to the words that the `guesses` hold."""
        shown = self.guesses[1]
        return chances.take([shown.address(i, 0).column for i in range(shown.rows.length)])

    def gain(self, before: int, after: int) -> dict[str, Content]:
        """Placeholders for how the likeliest word's chance changes between two `guesses`."""
        old, new = (self.guesses[stage].figure(0) for stage in (before, after))
        last, origin = self.guesses[-1], self.block.origin
        return {
            "random": origin["drawn"] or origin["mixed"],
            "tie": len(facts.leaders(self.answer.values[:, 0], last.notation)) > 1,
            "rises": per_cent(new).printed > per_cent(old).printed,
            "falls": per_cent(new).printed < per_cent(old).printed,
            "best": token(plain(last.rows.labels[0]), bold=True),
            "before": old,
            "after": new,
            "old_per_cent": per_cent(old),
            "new_per_cent": per_cent(new),
            "final_per_cent": per_cent(self.guess_with(self.answer).figure(0)),
        }

    def block_map(
        self, lit: str = "", *, every_word: bool = False, without: Collection[str] = ("rest",)
    ) -> figures.BlockMap:
        """The large map, of the followed word's stream or of every word's, with one part `lit`."""
        words = self.tables.words if every_word else self.tables.words.take([self.block.follow])
        norm = self.block.model.norm
        if self.block.setting["unfinished"]:  # the last norm comes only after the last block
            without = (*without, "norm 3")
        causal = self.block.passage.causal
        return figures.BlockMap(
            words, self.name_on_map, norm, lit=lit, without=without, causal=causal
        )

    def name_on_map(self, name: str) -> Rich:
        """A label of the map.

        If more blocks follow, the stream leads to them and not to the guess.
        """
        goes_on = name == "map_next" and self.block.setting["unfinished"]
        return self.label("map_later" if goes_on else name)

    @property
    def rail(self) -> BlockMap:
        if self.part not in self._rails:
            words, norm = self.tables.words, self.block.model.norm
            self._rails[self.part] = BlockMap(RAIL, self.name_on_map, words, norm, self.part)
        return self._rails[self.part]

    @cached_property
    def _rails(self) -> dict[str, BlockMap]:
        return {}

    def show(
        self,
        *things: Shown,
        formula: Content = "",
        line: bool = False,
        tempo: float = Tempo.SLOW,
        rail: bool | None = None,
    ) -> Self:
        """Show these things. `rail` says outright whether the small map stands beside them."""
        if not (self.part if rail is None else rail):
            return super().show(*things, formula=formula, line=line, tempo=tempo)
        regions = self.STAGE, self.MAIN, self.ABOVE, self.BELOW
        return self._show(regions, [self.rail, things], formula, line, tempo)
