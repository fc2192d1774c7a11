"""What a table holds, before it has a place or a size."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from attnviz.core import Array
from attnviz.notation.figures import Figure, Notation
from attnviz.notation.rich import Rich, rich, token

Slots = list[int | None]  # the indexes that are shown, with None where some are elided


def shown(slots: Slots) -> list[int]:
    return [index for index in slots if index is not None]


@dataclass(frozen=True, eq=False)
class Axis:
    """The rows or the columns of tables. Tables that share an axis show the same part of it."""

    length: int
    labels: Sequence[Rich] = ()
    keep: Sequence[int] = ()  # never elided
    followed: int | None = None
    numbered: bool = False  # labels are words, and come with their positions
    prefer: Sequence[int] = ()  # elided last

    @classmethod
    def of_words(
        cls,
        words: Sequence[str],
        followed: int | None,
        keep: Sequence[int] = (),
        numbered: bool = True,
    ) -> "Axis":
        kept = [*([] if followed is None else [followed]), *keep]
        return cls(len(words), [rich(token(word)) for word in words], kept, followed, numbered)

    def label(self, index: int) -> Rich:
        return rich(f"{index + 1} " * self.numbered, self.labels[index])

    def slots(self, room: int) -> Slots:
        """As many indexes as fit in `room` slots: kept, preferred, both ends, then the earliest."""
        if self.length <= room:
            return list(range(self.length))
        chosen = set(self.keep) or {0}
        for index in [*self.prefer, 0, self.length - 1, *range(self.length)]:
            if len(self._with_gaps(chosen | {index})) <= room:
                chosen.add(index)
        return self._with_gaps(chosen)

    def _with_gaps(self, chosen: set[int]) -> Slots:
        slots: Slots = []
        for index in range(self.length):
            if index in chosen:
                slots.append(index)
            elif not slots or slots[-1] is not None:
                slots.append(None)
        return slots


@dataclass(frozen=True, eq=False)
class Table:
    """A matrix with its name. The role "weight" makes it a heatmap."""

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

    def but(self, **changes: Any) -> "Table":
        return replace(self, **changes)

    @property
    def bare(self) -> "Table":
        """Without row labels, to stand beside a table that has them."""
        return self.but(row_labels=False)

    @property
    def notation(self) -> Notation:
        return Notation.of(self.values, self.decimals, short=self.short)

    @property
    def title(self) -> Rich:
        shape = f"  {self.rows.length} × {self.columns.length}" * self.show_shape
        return self.name and rich(rich(self.name, bold=True), rich(shape, role="muted"))

    def is_blocked(self, row: int, column: int) -> bool:
        return self.blocked is not None and bool(np.isinf(self.blocked[row, column]))

    def figures(self, rows: Sequence[int], columns: Sequence[int]) -> dict[tuple[int, int], Figure]:
        notation, exact = self.notation, Notation(short=True)
        return {
            (i, j): (exact if self.is_blocked(i, j) else notation)(self.values[i, j])
            for i in rows
            for j in columns
        }

    def row(self, index: int) -> list[Figure]:
        return list(self.figures([index], range(self.columns.length)).values())

    def column(self, index: int) -> list[Figure]:
        return list(self.figures(range(self.rows.length), [index]).values())
