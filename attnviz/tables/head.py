"""The matrices of one run, each under the name and colour that it has in every chapter."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from attnviz.core import Array, Head, Projections, causal_mask
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.model import Example
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.direction import quoted
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Rich, Span, joined, rich, token
from attnviz.notation.tables import Table, largest
from attnviz.script.facts import leaders

Names = Callable[[str], Rich]

LONGEST_QUOTE = 12  # words
RIVALS = ("first_sense", "second_sense")  # the colours of two words that compete for attention


def name_of(run: Run, index: int, role: str | None = None) -> Span | Rich:
    """A word as a sentence refers to it. Its position is added if the word occurs twice."""
    word = token(run.tokens[index], "focus" if index == run.follow else role, bold=role is None)
    is_repeated = any(each.count(each[index]) > 1 for each in (run.passage.entries, run.tokens))
    return rich(word, f" ({index + 1})") if is_repeated else word


def coloured(words: Axis, roles: Mapping[int, str]) -> Axis:
    """The same words, with those at some places in colours of their own."""
    labels = [rich(it, role=roles[i]) if i in roles else it for i, it in enumerate(words.labels)]
    return replace(words, labels=labels)


def is_long(run: Run) -> bool:
    """Whether the sentence is so long that tables may elide words, and so should number them."""
    return len(run.tokens) > LONGEST_QUOTE


def sketched(run: Run, table: Table) -> Table:
    """Show a table as dots if the run's matrices are random. Given matrices keep their digits."""
    return table.as_dots if run.passage.drawn_matrices[0] else table


def notable_in(run: Run) -> list[int]:
    """The places of the words that are elided last."""
    return [run.tokens.index(word) for word in run.passage.notable if word in run.tokens]


def sentence_of(run: Run, *, whole: bool = False) -> Rich:
    """Quote the sentence, with its followed word in colour.

    A long sentence is shortened with ellipses. Pass `whole` to prevent that, as for narration.
    """
    room = len(run.tokens) if whole else LONGEST_QUOTE
    slots = Axis(len(run.tokens), keep=[run.follow], prefer=notable_in(run)).slots(room)
    words = (
        "…" if i is None else token(run.tokens[i], "focus" if i == run.follow else None)
        for i in slots
    )
    return quoted(joined(" ", words))


class HeadTables:
    """The matrices of one attention head, as tables that record what they are computed from."""

    sharpness = 1.0

    def __init__(
        self,
        names: Names,
        head: Head,
        queries: Axis,
        keys: Axis,
        axes: Sequence[str] = (),
        **style: bool | int,
    ) -> None:
        self.head, self._names = head, names
        self.d_k, self.d_v = named_axis(head.d_k, axes), Axis(head.d_v)

        def table(name: str, values: Array, rows: Axis, columns: Axis, role: str = "ink") -> Table:
            return Table(values, rows, columns, names(name), role).but(**style)

        self.q = table("name_q", head.q, queries, self.d_k, "query")
        self.k = table("name_k", head.k, keys, self.d_k, "key")
        self.k_transposed = self.k.transposed.named(names("name_k_transposed"), shape=True)
        self.v = table("name_v", head.v, keys, self.d_v, "value")
        full = largest(np.array([head.scores, head.scaled]))  # one colour scale, so scaling shows
        scores = table("name_scores", head.scores, queries, keys).but(full_size=full)
        self.scores = scores.product_of(self.q, self.k_transposed)
        name = "name_scaled" if head.scale else "name_sharpened"
        scaled = table(name, head.scaled, queries, keys).but(full_size=full)
        self.scaled = scaled.made_from(self.scores, line=self.scaling)
        if not head.scale and np.array_equal(head.scaled, head.scores):
            self.scaled = scaled = self.scores
        self.masked = self.scaled
        if np.isinf(head.masked).any():
            self.masked = scaled.but(values=head.masked, blocked=head.masked).made_from(scaled)
            if not head.scale:
                self.masked = self.masked.but(name=names("name_masked_scores"))
        weights = table("name_weights", head.weights, queries, keys, "weight")
        self.weights = weights.but(blocked=head.masked).made_from(self.masked)
        output = table("name_output", head.output, queries, self.d_v)
        self.output = output.product_of(self.weights, self.v)

    def _project(self, asking: Table, answering: Table, projections: Projections) -> None:
        """Add the tables w_q, w_k and w_v, and record q, k and v as products with them."""
        (w_q, w_k, w_v), d_model, names = projections, asking.columns, self._names
        self.w_q = Table(w_q, d_model, self.d_k, names("name_w_q"), "query")
        self.w_k = Table(w_k, d_model, self.d_k, names("name_w_k"), "key")
        self.w_v = Table(w_v, d_model, self.d_v, names("name_w_v"), "value")
        self.q = self.q.product_of(asking, self.w_q)
        self.k = self.k.product_of(answering, self.w_k)
        self.v = self.v.product_of(answering, self.w_v)

    def pieces(self, query: int) -> Table:
        """Each value times its weight. The rows add up to that query's output."""
        pieces = self.v.but(values=self.head.pieces(query), short=False)
        return pieces.made_from(self.weights.across(query), self.v)

    def scaling(self, score: Number, result: Number, factor: Number | None = None) -> Rich:
        """The line of arithmetic that scales a score. `factor` is the sharpness, as it is shown."""
        root, sharpness = Notation(4, short=True)(math.sqrt(self.head.d_k)), self.sharpness
        if factor is None and sharpness != 1:
            factor = Notation.of(sharpness, 4, short=True)(sharpness)
        if not self.head.scale and factor:
            return arithmetic.dot_product([score], [factor], ("ink", "ink"), result)
        return arithmetic.quotient(score, root, result, factor)


class RunTables(HeadTables):
    """The matrices of one head on one sentence, as tables.

    If a table is too large to show whole, it always keeps the followed word. It also keeps the
    words at the positions in `keep`, or else the one that the followed word attends to most.
    """

    def __init__(
        self,
        names: Names,
        run: Run,
        *,
        head: int = 0,
        keep: Sequence[int] = (),
        numbered: bool = True,
    ) -> None:
        self.favourite = leaders(run.heads[head].masked[run.follow])[0]
        words = Axis.of_words(run.tokens, run.follow, keep or [self.favourite], numbered)
        self.words = replace(words, prefer=[*notable_in(run), self.favourite])
        super().__init__(names, run.heads[head], self.words, self.words, run.passage.axes)
        self.sharpness = run.passage.sharpness
        self.d_model = named_axis(run.x.shape[1], run.passage.features)
        self.x = Table(run.x, self.words, self.d_model, names("name_x"))
        self._project(self.x, self.x, run.projections[head])
        mask = causal_mask(len(run.x), len(run.x))
        self.mask = Table(
            mask, self.words, self.words, names("name_mask"), short=True, blocked=mask
        )


class ExampleTables(HeadTables):
    """The small example of one query and a few keys, printed without trailing zeros.

    The rows are labelled with the words of `given`. If it has none, the keys are numbered.
    `roles` colours the first words.
    """

    def __init__(
        self, names: Names, head: Head, given: Example | None = None, roles: Sequence[str] = ()
    ) -> None:
        asker, named, axes = (given.asker, given.words, given.axes) if given else ("", [], [])
        self.is_named, self.asker = bool(asker), token(asker, "focus")
        self._subscripts: Sequence[int | Span] = [*map(token, named)] or range(1, len(head.k) + 1)
        if self.is_named:
            self.keys, query = Axis.of_words(named, None, numbered=False), rich(self.asker)
            self.keys = coloured(self.keys, dict(enumerate(roles)))
        else:
            symbols = [subscripted(names("symbol_k"), j, "key") for j in self._subscripts]
            self.keys, query = Axis(len(head.k), symbols), rich(names("symbol_q"), role="query")
        decimals = 4 if head.scale else 2  # dividing by a root leaves no number round
        queries = Axis(1, [query])
        super().__init__(names, head, queries, self.keys, axes, short=True, decimals=decimals)
        self.value_axes = self.d_k.labels if head.d_v == head.d_k else []

    @property
    def query_symbol(self) -> Rich:
        """The symbol q, with the asking word as its subscript if the example names one."""
        symbol = self._names("symbol_q")
        return subscripted(symbol, self.asker, "query") if self.is_named else symbol

    def key_symbol(self, index: int) -> Rich:
        return subscripted(self._names("symbol_k"), self._subscripts[index], "key")

    def value_symbol(self, index: int) -> Rich:
        return subscripted(self._names("symbol_v"), self._subscripts[index], "value")


def named_axis(length: int, names: Sequence[str]) -> Axis:
    return Axis(length, [rich(token(name)) for name in names])


def subscripted(symbol: Content, index: int | Span, role: str) -> Rich:
    lowered = token(index.text) if isinstance(index, Span) else index
    return rich(symbol, rich(lowered, level="sub", math=True), role=role)
