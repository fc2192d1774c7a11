"""What each head does to the followed word's guess."""

from functools import reduce
from operator import add

from attnviz.lesson.computed.block import Block
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables
from attnviz.tables.clues import answer_of, clues_of, with_other_clue
from attnviz.tables.guess_view import GuessView
from attnviz.tables.head import Names

HEAD_ROLES = ("head_1", "head_2")  # the colours of the first head, and of the others


class HeadPushes:
    """The followed word's vector at the `start`, and the `first` head's push and the `rest`.

    Two heads may read a clue each, such that the first gives the same answer whatever the second
    clue is, and the second lowers its chance, crossing to the rival only if its clue is changed.
    Then `read` has the two clues and the changed one, and `instead` is its push.
    """

    def __init__(self, names: Names, block: Block, tables: BlockTables) -> None:
        follow = block.follow
        first, *others = (tables.piece(n).across(follow) for n in range(len(block.heads)))
        self.start, self.bias = tables.x.across(follow), tables.b_o.across(0)
        self.first, self.rest = first.but(role=HEAD_ROLES[0]), reduce(add, others)
        self.rest = self.rest.but(role=HEAD_ROLES[1])
        self.read, self.instead = list[str](), self.rest
        clues = clues_of(block)
        tops = [int(head.weights[follow].argmax()) for head in block.heads]
        if not clues or tops != clues.places or not (run := with_other_clue(block, clues, 1)):
            return
        view, theirs = GuessView(block, tables), BlockTables(names, run)
        alone, instead = (theirs.piece(n).across(follow) for n in range(2))
        is_fooled = view.winner(self.start + alone) == 0
        is_rival = answer_of(run) == block.vocabulary[view.places[:2][-1]]
        between, end = self.start + first, self.start + first + self.rest
        falls = view.guess(end).values[0, 0] < view.guess(between).values[0, 0]
        is_short = view.is_between(end) and view.stops_short(between, self.rest, instead)
        if is_fooled and is_rival and falls and is_short:
            self.read = [*clues.words, run.tokens[tops[1]]]
            self.instead = instead.but(role=HEAD_ROLES[1])

    @property
    def routes(self) -> list[list[Table]]:
        """The vectors that the pushes lead through, and then those that `instead` does."""
        between = self.start + self.first
        return [[self.start, between, between + self.rest], [between, between + self.instead]]
