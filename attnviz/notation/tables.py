"""Table: a matrix with its labels, its look, and the arithmetic that made each cell."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnviz.core import Array
from attnviz.core.arrays import frozen
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.conventions import conventions
from attnviz.notation.numbers import Address, Notation, Number
from attnviz.notation.rich import Content, Rich, rich, symbol_key

Cells: TypeAlias = NDArray[np.bool_]
Indexes: TypeAlias = int | Sequence[int] | None  # None is all of them
CellTest: TypeAlias = Callable[[int, int], bool]


class Working(NamedTuple):
    """How one cell is made."""

    operands: list[Address]
    carried: list[Address]  # those of them that are seen to travel into it
    line: Callable[[Number], Rich] | None  # its arithmetic, given its own figure


class Origin(NamedTuple):
    """The whole matrix as the core computed it. Every slice or transpose of a table keeps this."""

    name: str
    values: Array


class Recipe(NamedTuple):
    working: Callable[[int, int], Working]
    places: NDArray[np.intp]  # for each cell, the row and column to ask `working` for


@dataclass(frozen=True, eq=False)
class Table:
    """A matrix with its name, labels and look.

    It never changes, so methods return new tables. With the role "weight" it is drawn as a heat
    map.
    """

    values: Array
    rows: Axis
    columns: Axis
    name: Rich = ()
    role: str = "ink"
    decimals: int = 2
    short: bool = False  # see Notation
    row_labels: bool = True
    column_labels: bool = True
    title_below: bool = False
    show_shape: bool = True
    blocked: Array | None = field(default=None, repr=False)  # −∞ where the mask applies
    digits: bool = field(default=True, kw_only=True)  # without them, each entry is a dot
    # The value that gets the largest dot. By default it is the largest entry.
    full_size: float | None = field(default=None, kw_only=True)
    ring: int | None = field(default=None, kw_only=True)  # a row
    lit_cells: Cells | None = field(default=None, repr=False, kw_only=True)
    empty_cells: Cells | None = field(default=None, repr=False, kw_only=True)
    recipe: Recipe | None = field(default=None, repr=False, kw_only=True)
    _origin: Origin | None = field(default=None, repr=False, kw_only=True)
    _places: NDArray[np.intp] | None = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if self._origin is None:
            values = frozen(self.values)
            digest = hashlib.sha256(values.tobytes()).hexdigest()[:12]
            object.__setattr__(self, "_origin", Origin(f"{self.role} {digest}", values))
            object.__setattr__(self, "_places", _all_places(values))

    @classmethod
    def of(
        cls, values: ArrayLike, labels: Axis | None = None, name: Content = "", **style: Any
    ) -> "Table":
        """Make a table from a matrix, or from a vector as one column. `labels` name its rows."""
        rows = frozen(values).reshape(len(np.asarray(values)), -1)
        return cls(rows, labels or Axis(len(rows)), Axis(rows.shape[1]), rich(name), **style)

    def but(self, **changes: Any) -> "Table":
        """A copy with some fields changed. With new `values` it counts as a different matrix."""
        afresh = ("_origin", "recipe", "lit_cells", "empty_cells") * ("values" in changes)
        forgotten: dict[str, Any] = dict.fromkeys(afresh)
        return replace(self, **forgotten | changes)

    def towards(self, other: "Table", share: float) -> "Table":
        """Blend two tables for `vary`. A `share` of 0 gives this one, and 1 the other."""
        blend = self.but(values=self.values + share * (other.values - self.values))
        return {0.0: self, 1.0: other}.get(share, blend)

    # How it is to be seen.

    @property
    def bare(self) -> "Table":
        """The table without row labels, to stand beside a table that has them."""
        return self.but(row_labels=False)

    @property
    def as_dots(self) -> "Table":
        """The table with a dot for each entry: larger if further from zero, hollow if negative."""
        return self.but(digits=False)

    @property
    def empty(self) -> "Table":
        """The table with no numbers in it yet, for `derive` and `fill` to put in."""
        return self.filled([])

    @property
    def quiet(self) -> "Table":
        """The table with all of its cells dimmed."""
        return self.lit([])

    def named(self, *name: Content, shape: bool = False) -> "Table":
        """The table under another name. With `shape`, its size is printed too."""
        return self.but(name=rich(name), show_shape=shape)

    def lit(self, rows: Indexes | CellTest = None, columns: Indexes = None) -> "Table":
        """The table with these cells highlighted, and the others dimmed."""
        return self.but(lit_cells=self._cells(rows, columns))

    def filled(self, rows: Indexes | CellTest = None, columns: Indexes = None) -> "Table":
        """The table with numbers in these cells only."""
        return self.but(empty_cells=~self._cells(rows, columns))

    def ringed(self, row: int | None = None) -> "Table":
        """The table with a ring round one row, which by default is the followed word's."""
        return self.but(ring=self.rows.followed if row is None else row)

    def _cells(self, rows: Indexes | CellTest, columns: Indexes) -> Cells:
        if callable(rows):
            return np.array([rows(i, j) for i, j in np.ndindex(self.values.shape)], bool).reshape(
                self.values.shape
            )
        cells = np.zeros(self.values.shape, bool)
        cells[np.ix_(_listed(rows, self.rows), _listed(columns, self.columns))] = True
        return cells

    # Views, whose numbers keep their addresses.

    @property
    def transposed(self) -> "Table":
        return self._view(lambda cells: cells.swapaxes(0, 1), self.columns, self.rows)

    def take(self, rows: Indexes = None, columns: Indexes = None) -> "Table":
        """A table of just these rows and columns, in this order."""
        down, across = _listed(rows, self.rows), _listed(columns, self.columns)
        return self._view(
            lambda cells: cells[np.ix_(down, across)],
            self.rows if rows is None else self.rows.take(down),
            self.columns if columns is None else self.columns.take(across),
        )

    @property
    def flat(self) -> "Table":
        """Its first two columns, as a plane shows it. A single column gets zeros beside it."""
        if self.columns.length > 1:
            return self.take(columns=[0, 1])
        return self.but(values=np.pad(self.values, ((0, 0), (0, 1))), columns=Axis(2))

    def across(self, row: int) -> "Table":
        """One row as a table of one column, which is what charts take."""
        return self.take(row).transposed.but(columns=Axis(1), show_shape=False)

    def _view(self, pick: Callable[[Any], Any], rows: Axis, columns: Axis) -> "Table":
        names = ("values", "blocked", "lit_cells", "empty_cells", "_places")
        picked = {name: pick(it) for name in names if (it := getattr(self, name)) is not None}
        recipe = self.recipe and self.recipe._replace(places=pick(self.recipe.places))
        return replace(self, rows=rows, columns=columns, ring=None, recipe=recipe, **picked)

    # How its numbers are made.

    def made_from(self, *tables: "Table", line: Callable[..., Rich] | None = None) -> "Table":
        """Record that each cell is computed from the same cell of these tables.

        On the stage it comes out of the last of them. `line` writes the arithmetic, and is given
        their numbers and then the result. A table with one row or column is repeated to fit.
        """

        def working(i: int, j: int) -> Working:
            places = [(t, i % t.rows.length, j % t.columns.length) for t in tables]
            addresses = [table.address(*place) for table, *place in places]

            def worked(result: Number) -> Rich:
                assert line
                return line(*(table.figure(*place) for table, *place in places), result)

            return Working(addresses, addresses[-1:], worked if line else None)

        return self._made(working)

    def sum_of(self, *tables: "Table") -> "Table":
        """Record that this table is the sum of these, so that its cells can be worked out."""
        return self.made_from(*tables, line=lambda *it: arithmetic.sum_of(it[:-1], it[-1]))

    def product_of(self, left: "Table", right: "Table", bias: "Table | None" = None) -> "Table":
        """Record that this table is left @ right, so that its cells can be worked out.

        A `bias` is one row that is added to every row. It is not written if it is all zeros.
        """
        biases = [bias] if bias is not None and bias.values.any() else []

        def working(i: int, j: int) -> Working:
            row = [left.address(i, term) for term in range(left.columns.length)]
            column = [right.address(term, j) for term in range(right.rows.length)]
            roles = left.role, right.role

            def line(result: Number) -> Rich:
                plus = (each.figure(0, j) for each in biases)
                return arithmetic.dot_product(left.row(i), right.column(j), roles, result, *plus)

            return Working(row + column + [each.address(0, j) for each in biases], column, line)

        return self._made(working)

    def of_each_row(self, table: "Table", line: Callable[[list[Number], Number], Rich]) -> "Table":
        """Record that each entry is computed from a whole row of `table`.

        `line` writes the arithmetic, and is given the row's numbers and then the result.
        """

        def working(i: int, _: int) -> Working:
            row = [table.address(i, j) for j in range(table.columns.length)]
            return Working(row, row, lambda result: line(table.row(i), result))

        return self._made(working)

    def side_by_side_of(self, *tables: "Table") -> "Table":
        """Record that this table is these tables joined side by side."""
        columns = [(table, j) for table in tables for j in range(table.columns.length)]

        def working(i: int, j: int) -> Working:
            table, column = columns[j]
            return Working([table.address(i, column)], [table.address(i, column)], None)

        return self._made(working)

    def _made(self, working: Callable[[int, int], Working]) -> "Table":
        return self.but(recipe=Recipe(working, _all_places(self.values)))

    def __add__(self, other: "Table") -> "Table":
        total = Table(self.values + other.values, self.rows, self.columns, decimals=self.decimals)
        return total.sum_of(self, other)

    def __sub__(self, other: "Table") -> "Table":
        rest = Table(self.values - other.values, self.rows, self.columns, decimals=self.decimals)
        return rest.made_from(self, other, line=arithmetic.difference)

    def __mul__(self, factor: float) -> "Table":
        """Every entry times one number. It keeps this table's name and look."""
        return self.but(values=self.values * factor).made_from(self)

    def __matmul__(self, other: "Table") -> "Table":
        product = Table(
            self.values @ other.values, self.rows, other.columns, decimals=self.decimals
        )
        return product.product_of(self, other)

    def working(self, i: int, j: int) -> Working:
        if self.recipe is None:
            return Working([], [], None)
        return self.recipe.working(*self.recipe.places[i, j].tolist())

    def is_as_worked(self, i: int, j: int) -> bool:
        """Whether a cell holds what its arithmetic gives. One with no arithmetic does."""
        if (line := self.working(i, j).line) is not None:
            try:
                line(self.figure(i, j))
            except arithmetic.WrongResult:
                return False
        return True

    def worked(self, i: int, j: int = 0) -> Rich:
        """The line of arithmetic that gives a cell."""
        if (line := self.working(i, j).line) is None:
            raise ValueError("This table has no arithmetic. Make it with +, @ or made_from.")
        return line(self.figure(i, j))

    # Its numbers.

    @property
    def origin(self) -> Origin:
        assert self._origin
        return self._origin

    def address(self, i: int, j: int) -> Address:
        assert self._places is not None
        return Address(self.origin.name, *self._places[i, j].tolist())

    @cached_property
    def notation(self) -> Notation:
        """How its numbers are printed. A slice is printed in the same way as the whole matrix."""
        return Notation.of(self.origin.values, self.decimals, short=self.short)

    @property
    def title(self) -> Rich:
        """The name and shape, as they are printed over or under the table.

        A title that moves from one side to the other gets a new key, so that it fades and does not
        travel through the numbers.
        """
        name = (
            replace(it, key=(symbol_key(it.text, it.level, it.role or self.role), self.title_below))
            for it in self.name
        )
        shape = f"  {self.rows.length} {conventions().by} {self.columns.length}" * self.show_shape
        muted = rich(shape, role="muted", key=("shape", self.origin.name, self.title_below))
        return self.name and rich(rich(name, bold=True), muted)

    def is_blocked(self, row: int, column: int) -> bool:
        return self.blocked is not None and bool(np.isinf(self.blocked[row, column]))

    def is_empty(self, row: int, column: int) -> bool:
        return self.empty_cells is not None and bool(self.empty_cells[row, column])

    @property
    def longest_rows(self) -> list[int]:
        """The rows' indexes, from the row that reaches furthest from zero to the nearest."""
        return [int(i) for i in np.argsort(-np.linalg.norm(self.values, axis=1), kind="stable")]

    def figure(self, i: int, j: int = 0) -> Number:
        """One cell's number, as it is printed."""
        notation = Notation(short=True) if self.is_blocked(i, j) else self.notation
        return notation(self.values[i, j], self.address(i, j))

    def figures(self, rows: Sequence[int], columns: Sequence[int]) -> dict[tuple[int, int], Number]:
        return {(i, j): self.figure(i, j) for i in rows for j in columns}

    def row(self, index: int) -> list[Number]:
        return [self.figure(index, j) for j in range(self.columns.length)]

    def column(self, index: int = 0) -> list[Number]:
        return [self.figure(i, index) for i in range(self.rows.length)]


def _listed(indexes: Indexes, axis: Axis) -> list[int]:
    return [*range(axis.length)] if indexes is None else np.ravel(indexes).astype(int).tolist()


def _all_places(values: Array) -> NDArray[np.intp]:
    return np.moveaxis(np.indices(values.shape), 0, -1)


def on_one_scale(*tables: Table) -> list[Table]:
    """The tables as dots that can be compared, as those of a sum must be."""
    full = max(largest(it.origin.values) for it in tables)
    return [it.but(digits=False, full_size=full) for it in tables]


def largest(values: Array) -> float:
    """How far from zero the furthest finite entry is, or 1 if all are zero."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
