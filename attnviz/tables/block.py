"""The matrices of a block and of cross-attention, each under its one name and colour."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from attnviz import core
from attnviz.core import Array
from attnviz.core.layers import Norm
from attnviz.lesson.computed.block import Block
from attnviz.lesson.computed.cross import Cross
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Number
from attnviz.notation.rich import Content, Rich, rich
from attnviz.notation.tables import Table
from attnviz.script.facts import leaders
from attnviz.tables.head import HeadTables, Names, named_axis

LONG = 20  # a vector with more numbers is drawn as a picture, unless the student calculates with it
FEW = 6  # how many entries of such a vector are printed


def readable(words: Axis, block: Block) -> Axis:
    """Choose which words to elide. If tokens are parts of words, keep those near the followed one.

    Scattered letters would spell nothing.
    """
    is_in_pieces = block.file and block.file.vocabulary.unit != "word"
    return words.round_about(min(block.follow, words.length - 1)) if is_in_pieces else words


def _printed_briefly(axis: Axis) -> Axis:
    return replace(axis, most_printed=FEW) if axis.length > LONG else axis


class NormTables:
    """The steps of a norm of `rows`. `mean` and `spread` have one column.

    `output` is `normed` with any gain and bias applied. The default `norm` is a plain layer norm.
    """

    def __init__(
        self, names: Names, rows: Table, name: Content = "", norm: Norm | None = None
    ) -> None:
        norm = norm or Norm()
        steps, one = norm.steps(rows.values), Axis(1)

        def table(values: Array, columns: Axis, name: Content, role: str = "ink") -> Table:
            return Table(values, rows.rows, columns, rich(name), role)

        self.rows = rows
        self.mean = table(steps.mean, one, names("name_mean")).of_each_row(rows, arithmetic.mean_of)
        if rows.columns.length > LONG:  # the mean of so many numbers is close to zero
            self.mean = self.mean.but(decimals=4)
        centred = table(steps.centred, rows.columns, names("name_centred"), rows.role)
        self.centred = centred.made_from(self.mean, rows, line=_less_mean) if norm.centre else rows
        spread = table(steps.spread, one, names("name_spread"))
        spread = spread.of_each_row(
            self.centred, partial(arithmetic.root_mean_square, epsilon=norm.epsilon)
        )
        # The spread is a divisor, so it must not print as 0.
        self.spread = spread.but(decimals=2 if steps.spread.min() > 0.1 else 4)
        normed = table(steps.normed, rows.columns, name or names("name_normed"), rows.role)
        self.normed = normed.made_from(self.spread, self.centred, line=_over_spread)
        self.output = self.normed
        if not np.array_equal(output := norm(rows.values), steps.normed):
            self.output = normed.but(values=output).made_from(self.normed)


def _less_mean(mean: Number, entry: Number, result: Number) -> Rich:
    return arithmetic.difference(entry, mean, result)


def _over_spread(spread: Number, entry: Number, result: Number) -> Rich:
    return arithmetic.quotient(entry, spread, result)


class _Head(HeadTables):
    """One head of a block. Its queries, keys and values are all made from `rows`."""

    def __init__(self, names: Names, block: Block, number: int, rows: Table) -> None:
        super().__init__(names, block.heads[number], rows.rows, rows.rows, block.passage.axes)
        self.sharpness = block.passage.sharpness
        turned = self.q, self.k
        self._project(rows, rows, block.projections[number])
        if block.passage.positions == "rope":  # then q and k are more than a product
            self.q, self.k = turned
        if block.weights.head_biases:
            b_q, b_k, b_v = (Table.of([bias]) for bias in block.weights.head_biases[number])
            self.q = self.q.product_of(rows, self.w_q, b_q)
            self.k = self.k.product_of(rows, self.w_k, b_k)
            self.v = self.v.product_of(rows, self.w_v, b_v)


class BlockTables:
    """The matrices of one block, as tables that record what they are computed from.

    In order, they are: x, attention_input, heads, joined, w_o, attended, first_sum, middle,
    mlp_input, w_up, b_up, preactivation, hidden, w_down, b_down, added, second_sum, output, final,
    embeddings, logits, probabilities. `norms` has the steps of each layer norm, in the order that
    they run. The followed word and the likeliest word after it are never elided.

    In a model of several blocks, `start` is the stream before the first, `end` is the stream after
    the last, and `final` is made from `end`.
    """

    def __init__(self, names: Names, block: Block, *, keep: Sequence[int] = ()) -> None:
        self._names, self._block, self._is_pre = names, block, block.passage.norm == "pre"
        favourites = [leaders(head.masked[block.follow])[0] for head in block.heads]
        words = replace(Axis.of_words(block.tokens, block.follow, keep), prefer=favourites)
        self.words = readable(words, block)
        likeliest = np.argsort(-block.logits[block.follow], kind="stable").tolist()
        vocabulary = Axis.of_words(block.vocabulary, None, likeliest[:1], numbered=False)
        self.vocabulary = replace(vocabulary, prefer=likeliest)
        self.d_model = _printed_briefly(named_axis(block.x.shape[1], block.passage.features))
        strongest = np.argsort(-np.abs(block.hidden[block.follow]), kind="stable").tolist()
        self.d_ff = _printed_briefly(Axis(len(strongest), keep=strongest[:1], prefer=strongest))
        self.norms: list[NormTables] = []
        self.x = self._rows("name_x", block.x)
        self._attention()
        self._mlp()
        first, last = block.layers[0].x, block.layers[-1].output
        self.start = self.x if first is block.x else self._rows("name_x", first)
        self.end = self.output if last is block.output else self._rows("name_block_output", last)
        self._prediction()

    def piece(self, head: int) -> Table:
        """One head's output times its own rows of W_O. All pieces and `b_o` sum to `attended`."""
        piece = self._rows("name_piece", self._block.piece(head), "attended")
        return piece.product_of(self.heads[head].output, self.w_o_of(head))

    def w_o_of(self, head: int) -> Table:
        """The rows of W_O that one head's output is multiplied by."""
        d_v = self._block.head.d_v
        return self.w_o.take(range(head * d_v, (head + 1) * d_v))

    @property
    def looked_up(self) -> Table:
        """Each word's embedding, which is `start` before any positions are added."""
        rows = [self._block.vocabulary.index(it) for it in self._block.passage.entries]
        return self.start.but(values=self.embeddings.values[rows])

    @property
    def projections(self) -> list[Table]:
        """W_Q, W_K and W_V, each with the matrices of all the heads side by side."""
        kinds = zip(*((head.w_q, head.w_k, head.w_v) for head in self.heads), strict=True)
        return [
            Table.of(
                np.hstack([it.values for it in kind]), self.d_model, kind[0].name, role=kind[0].role
            )
            for kind in kinds
        ]

    @property
    def mean_weights(self) -> Table:
        """The heads' weights, averaged."""
        weights = [head.weights for head in self.heads]
        return weights[0].but(values=np.mean([it.values for it in weights], axis=0))

    def guess(self, stream: Table) -> Table:
        """The next word's probabilities, if the model stopped at this stream."""
        chances = self._block.guess(stream.values)
        return Table(chances, stream.rows, self.vocabulary, self._names("name_guess"), "weight")

    def _attention(self) -> None:
        block, names = self._block, self._names
        norm = block.weights.attention_norm
        self.attention_input = self._norm(self.x, "name_normed", norm, self._is_pre)
        self.heads = [
            _Head(names, block, at, self.attention_input) for at in range(len(block.heads))
        ]
        width = _printed_briefly(Axis(block.joined.shape[1]))
        joined = Table(block.joined, self.words, width, names("name_joined"))
        self.joined = joined.side_by_side_of(*(head.output for head in self.heads))
        self.w_o = Table(block.weights.w_o, width, self.d_model, names("name_w_o"), "attended")
        b_o = np.broadcast_to(block.weights.b_o, (1, self.d_model.length))
        self.b_o = Table(b_o, Axis(1), self.d_model, names("name_b_o"), "attended")
        attended = self._rows("name_attended", block.attended, "attended")
        self.attended = attended.product_of(self.joined, self.w_o, self.b_o)
        self.first_sum, self.middle = self._add(self.x, self.attended, "name_middle", norm)

    def _mlp(self) -> None:
        block, names, mlp, one = self._block, self._names, self._block.weights.mlp, Axis(1)
        norm = block.weights.mlp_norm
        self.mlp_input = self._norm(self.middle, "name_normed", norm, self._is_pre)
        self.w_up = Table(mlp.w_up, self.d_model, self.d_ff, names("name_w_up"), "mlp")
        self.b_up = Table(mlp.b_up[None], one, self.d_ff, names("name_b_up"), "mlp")
        preactivation = Table(
            block.preactivation, self.words, self.d_ff, names("name_preactivation")
        )
        self.preactivation = preactivation.product_of(self.mlp_input, self.w_up, self.b_up)
        hidden = Table(block.hidden, self.words, self.d_ff, names("name_hidden"))
        self.hidden = hidden.made_from(self.preactivation, line=self._activation_line)
        self.w_down = Table(mlp.w_down, self.d_ff, self.d_model, names("name_w_down"), "mlp")
        self.b_down = Table(mlp.b_down[None], one, self.d_model, names("name_b_down"), "mlp")
        added = self._rows("name_added", block.added, "mlp")
        self.added = added.product_of(self.hidden, self.w_down, self.b_down)
        self.second_sum, self.output = self._add(self.middle, self.added, "name_block_output", norm)

    def _activation_line(self, entry: Number, result: Number) -> Rich:
        activation = self._block.passage.activation
        function = core.ACTIVATIONS[activation]
        return arithmetic.applied(self._names(f"name_{activation}"), function, entry, result)

    def _prediction(self) -> None:
        block, names = self._block, self._names
        self.final = self._norm(self.end, "name_normed", block.model.last_norm, self._is_pre)
        self.embeddings = Table(
            block.model.embeddings, self.vocabulary, self.d_model, names("name_embeddings")
        )
        self.output_vectors = self.embeddings
        if (own := block.model.unembeddings) is not None:
            self.output_vectors = self.embeddings.but(values=own, name=names("name_unembeddings"))
        logits = Table(block.logits, self.words, self.vocabulary, names("name_logits"))
        self.logits = logits.product_of(self.final, self.output_vectors.transposed)
        chances = self.guess(self.end).but(name=names("name_probabilities"))
        self.probabilities = chances.made_from(self.logits)

    def _rows(self, name: str, values: Array, role: str = "ink") -> Table:
        return Table(values, self.words, self.d_model, self._names(name), role)

    def _add(self, stream: Table, change: Table, name: str, norm: Norm) -> tuple[Table, Table]:
        """Return the sum and the stream that is passed on, which under "post" is its norm."""
        total = stream.values + change.values
        table = self._rows(name if self._is_pre else "name_sum", total)
        table = table.sum_of(stream, change)
        return table, self._norm(table, name, norm, not self._is_pre)

    def _norm(self, rows: Table, name: str, norm: Norm, applies: bool) -> Table:
        if not applies:
            return rows
        self.norms.append(NormTables(self._names, rows, self._names(name), norm))
        return self.norms[-1].output


class CrossTables(HeadTables):
    """The first head of cross-attention: queries from `x`, and keys and values from `source_x`."""

    def __init__(self, names: Names, cross: Cross) -> None:
        self.favourite = leaders(cross.head.masked[cross.follow])[0]
        self.words = Axis.of_words(cross.tokens, cross.follow, numbered=False)
        source = cross.source.tokens
        self.source_words = Axis.of_words(source, None, [self.favourite], numbered=False)
        super().__init__(names, cross.head, self.words, self.source_words, cross.passage.axes)
        self.sharpness = cross.passage.sharpness
        self.d_model = named_axis(cross.x.shape[1], cross.passage.features)
        self.x = Table(cross.x, self.words, self.d_model, names("name_x"))
        self.source_x = Table(cross.source_x, self.source_words, self.d_model, names("name_source"))
        self._project(self.x, self.source_x, cross.projections[0])
