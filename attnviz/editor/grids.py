"""Applies an edit of a grid of numbers to the table as the file has it now.

The page sends only the cell that was typed or the text that was pasted, so an edit cannot bring
back numbers that the page saw earlier.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from attnviz.editor import table_text
from attnviz.editor.fields import RESIZABLE, is_table_text, numbers_at
from attnviz.editor.keys import Key, dotted, get
from attnviz.editor.table_text import Rows
from attnviz.errors import InputError
from attnviz.lesson.advice.notices import listed
from attnviz.lesson.file.origins import placed
from attnviz.lesson.file.sheets import Sheet, read_pasted
from attnviz.lesson.load import Loaded
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.embeddings import ByToken, Embeddings
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix
from attnviz.lesson.words import matches

Cell = tuple[int | str, int]  # its row, which in the embeddings is a word, and its column
Values = Iterator[tuple[Key, Any]]  # what to write into the file
DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+")
_WHOLE_NUMBERS = re.compile(r"(?:0|[-−]?[1-9]\d*),(?:0|[1-9]\d*)")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_EMBEDDINGS: TypeAdapter[dict[str, list[float]]] = TypeAdapter(Embeddings)
_D_MODEL_IS_WIDTH = ("w_o", "w_down")  # every other weight matrix has d_model rows


@dataclass(frozen=True)
class EditedTable:
    """One table of the lesson. Each method gives the keys and values that make an edit."""

    key: Key
    loaded: Loaded
    folder: Path

    def typed(self, cell: Cell, text: str) -> Values:
        return self._overlaid(cell, [[read_number(text, self.key, self.loaded)]])

    def pasted(self, cell: Cell, text: str) -> Values:
        """In the first cell, several rows and columns are the whole table. Others go in there."""
        is_first = self._place(cell) == (0, 0)
        sheet = self._read_paste(text, is_first)
        if sheet.words and self._words:
            return self._with_words(self._named_rows(sheet))
        with self._naming_faults():
            rows = sheet.matrix()
        is_line = len(rows) == 1 or len(rows[0]) == 1
        if self._is_vector and is_line:
            return self._overlaid(cell, [[entry for row in rows for entry in row]])
        if is_line or self._is_vector or not is_first:
            return self._overlaid(cell, rows)
        if self._words:
            return self._with_words(self._named_rows(Sheet(rows, self._words_of(rows))))
        self._check_upright(rows)
        return self._with_rows(rows)

    def resized(self, more_rows: int, more_columns: int) -> Values:
        """Add rows or columns of zeros at the end, or with a negative count, take some away."""
        height, width = len(self._rows) + more_rows, len(self._rows[0]) + more_columns
        if self.key not in RESIZABLE or min(height, width) < 1:
            raise InputError(f"{dotted(self.key)} cannot be made {height} × {width}.")
        return self._with_rows(_fitted(self._rows, height, width), may_cut=True)

    def pinned_to_words(self) -> Values:
        """Give rows that go by position their words, so that a new sentence cannot move them."""
        written = get(self.loaded.table, self.key)
        if isinstance(written, str | list) and not self._given_rows(written):
            return self._with_words({})
        return iter(())

    # The table as it is now.

    @property
    def _resolved(self) -> Any:
        found = numbers_at(self.loaded, self.key)
        if not (found and isinstance(found, list | dict)):
            raise InputError(f"{dotted(self.key)} is not a table of this lesson.")
        return found

    @property
    def _words(self) -> list[str]:
        return [*self._resolved] if isinstance(self._resolved, dict) else []

    @property
    def _is_vector(self) -> bool:
        return not self._words and not isinstance(self._resolved[0], list)

    @property
    def _rows(self) -> Rows:
        rows = [*self._resolved.values()] if self._words else self._resolved
        return [list(row) for row in ([rows] if self._is_vector else rows)]

    @property
    def _passages(self) -> list[Passage]:
        section = self.loaded.lesson.sections[str(self.key[0])]
        return section if isinstance(section, list) else [section]

    @property
    def _own(self) -> Any:
        return get(self.loaded.origins.tables[0], self.key)

    def _given_rows(self, written: str | Rows) -> dict[str, list[float]]:
        """All the embeddings in a text, a file or a list, or none if its rows have no words."""
        with self._naming_faults():
            is_own = self._own is not None  # a base's value knows its own folder
            rows = _EMBEDDINGS.validate_python(placed(written, self.folder) if is_own else written)
        return {} if isinstance(rows, ByToken) else rows

    def _place(self, cell: Cell) -> tuple[int, int]:
        row, column = cell
        names: list[Any] = self._words or [*range(len(self._rows))]
        if row not in names or column >= len(self._rows[0]):
            raise InputError(f"{dotted(self.key)} has changed, and no longer has this cell.")
        return names.index(row), column

    # Reading a paste.

    def _read_paste(self, text: str, is_first: bool) -> Sheet:
        """A spreadsheet parts its cells with tabs, so a lone comma on a line is a decimal comma."""
        lines = [line.strip() for line in text.strip().splitlines()]
        if not (lines and all(map(DECIMAL_COMMA.fullmatch, lines))):
            with self._naming_faults():
                return read_pasted(text)
        could_be_whole = is_first and len(self._rows[0]) == 2 and len(lines) >= len(self._rows) > 1
        prints_commas = self.loaded.lesson.conventions.decimal_mark == ","
        if could_be_whole and all(map(_WHOLE_NUMBERS.fullmatch, lines)) and not prints_commas:
            raise InputError(
                f"{dotted(self.key)}: “{lines[0]}” could be one number with a decimal comma, or "
                f"two numbers. Paste it as {lines[0].replace(',', '.')} for one, "
                f"or as {lines[0].replace(',', ', ')} for two."
            )
        return Sheet([[read_number(line, self.key, self.loaded)] for line in lines], [])

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise InputError(f"{dotted(self.key)}: {error}") from error

    def _words_of(self, rows: Rows) -> list[str]:
        """The words that pasted embeddings are for, going by how many rows they have."""
        words, tokens = self._words, [it for each in self._passages for it in each.entries]
        if len(rows) == len(tokens) != len(words):
            return tokens
        if len(rows) > len(words) or (len(rows) < len(words) and self._is_new_width(rows[0])):
            turned = " It looks transposed." * (len(rows[0]) in (len(words), len(tokens)))
            raise InputError(
                f"{dotted(self.key)}: the paste has {len(rows)} rows and no words, so it needs a "
                f"row for each of the {len(words)} words, or for each token.{turned}"
            )
        return words[: len(rows)]

    def _is_new_width(self, row: list[float]) -> bool:
        return len(row) != len(self._rows[0])

    def _named_rows(self, sheet: Sheet) -> dict[str, list[float]]:
        """A pasted “The” sets the row of “the”, unless the paste has both."""
        rows: dict[str, list[float]] = {}
        known = self._words
        for word, row in zip(sheet.words, sheet.rows, strict=True):
            entry = next((known[at] for at in matches(word, known)), word)
            if rows.setdefault(word if entry in sheet.words else entry, row) != row:
                raise InputError(f"{dotted(self.key)}: has two different rows for “{word}”.")
        given = (it for each in self._passages for it in each.entries if it not in each.drawn_words)
        left_out = [f"“{word}”" for word in dict.fromkeys(given) if word not in rows]
        if left_out and self._is_new_width(sheet.rows[0]):  # the loader would draw those afresh
            raise InputError(
                f"{dotted(self.key)}: the pasted rows have {len(sheet.rows[0])} numbers, where the "
                f"others have {len(self._rows[0])}. Paste rows for {listed(left_out)} with them."
            )
        return rows

    def _check_upright(self, rows: Rows) -> None:
        """Hold a weight matrix to d_model. The loader would draw new embeddings to fit it."""
        if not (name := str(self.key[-1])).startswith("w_"):
            return
        key, side = dotted(self.key), int(name in _D_MODEL_IS_WIDTH)
        d_model = StatedSize((len(self._rows), len(self._rows[0]))[side], "the embeddings")
        shape = (len(rows), len(rows[0]))
        is_transposed = shape[side] != d_model.value == shape[1 - side]
        other = StatedSize(shape[side if is_transposed else 1 - side], key)
        height, width = (other, d_model) if side else (d_model, other)
        check_matrix(key, rows, height, width, f"d_model {('rows', 'columns')[side]}")

    # Writing.

    def _overlaid(self, cell: Cell, block: Rows) -> Values:
        """Put numbers in at a cell. Only the tables of the example grow to take them."""
        (top, left), rows = self._place(cell), self._rows
        bottom, right = top + len(block), left + max(map(len, block))
        height, width = max(bottom, len(rows)), max(right, len(rows[0]))
        is_larger = (height, width) != (len(rows), len(rows[0]))
        if (is_larger and self.key not in RESIZABLE) or (self._is_vector and height > 1):
            raise InputError(
                f"{dotted(self.key)}: the paste is {len(block)} × {right - left}, and from this "
                f"cell on there is room for {len(rows) - top} × {len(rows[0]) - left}."
            )
        rows = _fitted(rows, height, width)
        for row, entries in zip(rows[top:], block, strict=False):
            row[left : left + len(entries)] = entries
        if words := self._words:
            return self._with_words(dict(zip(words[top:bottom], rows[top:bottom], strict=True)))
        return self._with_rows(rows)

    def _with_rows(self, rows: Rows, *, may_cut: bool = False) -> Values:
        yield self.key, self._in_own_layout(rows)
        yield from self._partners(len(rows), len(rows[0]), may_cut)

    def _in_own_layout(self, rows: Rows) -> Any:
        if is_table_text(own := self._own):
            sheet = read_pasted(own)
            is_column = self._is_vector and len(sheet.rows) > 1
            if text := table_text.edited(
                own, [[it] for it in rows[0]] if is_column else rows, sheet.words
            ):
                return text
        return rows[0] if self._is_vector else rows

    def _partners(self, height: int, width: int, may_cut: bool) -> Values:
        """Resize the tables that share a size with this one, or each would be refused alone.

        A paste only ever adds zeros to them. Their numbers go only when a row or column is removed.
        """
        sizes = dict(zip(RESIZABLE.get(self.key, ()), (height, width), strict=False))
        for key, names in RESIZABLE.items() if sizes else ():
            old = (other := EditedTable(key, self.loaded, self.folder))._rows
            shape = [len(old), len(old[0])]
            wanted = [sizes.get(name, size) for name, size in zip(names, shape, strict=True)]
            new = wanted if may_cut else [*map(max, wanted, shape)]
            if key != self.key and new != shape:
                yield key, other._in_own_layout(_fitted(old, *new))

    def _with_words(self, changed: dict[str, list[float]]) -> Values:
        """Set some words' rows. The others stay, including those that no sentence uses."""
        written = get(self.loaded.table, self.key)
        given = {} if isinstance(written, dict | None) else self._given_rows(written)
        if isinstance(written, dict | None) or (given and self._own is None):
            yield from (((*self.key, word), row) for word, row in changed.items())
            return
        table = (given or self._resolved) | changed
        rows, words, text = [*table.values()], [*table], None
        if is_table_text(self._own) and given:
            text = table_text.edited(self._own, rows, words)
        # As text it replaces the base's table, as it did before. As a TOML table it would not.
        yield self.key, text or table_text.written_out(rows, words) or table


def read_number(text: str, key: Key, loaded: Loaded) -> float:
    """Read one typed number, which may have a decimal point or a decimal comma."""
    text = text.strip()
    if _THOUSANDS.fullmatch(text) and loaded.lesson.conventions.decimal_mark != ",":
        raise InputError(
            f"{dotted(key)}: the comma in “{text}” could mark decimals or thousands. "
            f"Write {text.replace(',', '.')} or {text.replace(',', '')}."
        )
    with suppress(ValueError):
        plain = re.sub("[−–]", "-", text).replace(",", ".")
        if math.isfinite(number := float(plain)):
            return int(plain) if re.fullmatch(r"[-+]?\d{1,19}", plain) else number
    found = f"“{text[:30]}”" if text else "an empty cell"
    raise InputError(f"{dotted(key)}: needs a number, not {found}.")


def _fitted(rows: Rows, height: int, width: int) -> Rows:
    return [[*row, *[0] * width][:width] for row in [*rows, *[[]] * height][:height]]
