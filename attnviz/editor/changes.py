"""From what is typed in a field to the lesson that the lecturer means by it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, JsonValue, StrictInt, StrictStr

from attnviz.editor.document import Document, Draft
from attnviz.editor.fields import numbers_at
from attnviz.editor.keys import Key, dotted, get, portable, put
from attnviz.errors import InputError
from attnviz.lesson.bases import Table, defaults
from attnviz.lesson.file.fields import MAX_HEADS
from attnviz.lesson.file.overrides import parse_value
from attnviz.lesson.file.sheets import Sheet, read_pasted
from attnviz.lesson.load import Loaded
from attnviz.lesson.sections import sections

Part = StrictStr | Annotated[StrictInt, Field(ge=0, lt=MAX_HEADS)]


class Change(BaseModel, extra="forbid"):
    """With nothing but a key, the key is taken out of the file."""

    key: Annotated[tuple[Part, ...], Field(min_length=1, max_length=8)]
    value: JsonValue = None
    typed: str | None = None  # as after --set
    cells: Annotated[list[list[str]], Field(min_length=1)] | None = None  # of a grid
    words: list[str] = Field(default_factory=list)  # of its rows


def draft_of(document: Document, changes: Sequence[Change], epoch: int) -> Draft:
    document.check_valid()
    document.check_unchanged((change.key for change in changes), epoch)
    loaded, table, folder = document.loaded, document.table, document.path.parent
    assert loaded
    touched = {str(it.key[0]) for it in changes if len(it.key) > 1 and it.key[0] in sections()}
    touched -= {chapter.name for chapter in loaded.lesson.chapters if chapter.file}
    copied = [name for name in touched if not any(name in it for it in loaded.origins.tables)]
    for name in copied:  # once the file has the section, it no longer gets the built-in one
        table[name] = portable(defaults()[name], folder)
        table[name].pop(sections()[name].subject, None)
    before = deepcopy(table)
    for change in changes:
        if isinstance(change.key[0], int):
            raise InputError("a key starts with a name.")
        for key, value in _values(change, table, loaded):
            put(table, key, value)
    shed, kept = _with_companions(before, table, touched, loaded, folder)
    for attempt in [shed] if copied else [table, shed]:
        if attempt != kept or attempt is table:
            with suppress(InputError):
                return document.draft(attempt)
    return document.draft(kept)


def pasted(text: str, key: Key = ()) -> Sheet:
    try:
        return read_pasted(text)
    except ValueError as error:
        raise InputError(f"{dotted(key)}: {error}") from error


def _values(change: Change, table: Table, loaded: Loaded) -> Iterator[tuple[Key, Any]]:
    key = change.key
    if change.cells is None:
        yield key, change.value if change.typed is None else parse_value(change.typed.strip())
        return
    rows = [[_number(cell) for cell in row] for row in change.cells]
    shown = numbers_at(loaded, key)
    if not change.words:
        is_vector = isinstance(shown, list) and not isinstance(shown[0], list)
        yield key, [entry for row in rows for entry in row] if is_vector else rows
        return
    # A row that is left as it was drawn or inherited goes on being so, if that can be written.
    new = dict(zip(change.words, rows, strict=False))
    if isinstance(get(loaded.table, key), dict | None) and isinstance(shown, dict):
        yield from (((*key, word), row) for word, row in new.items() if row != shown.get(word))
    else:
        yield key, new


def _number(cell: str) -> Any:
    """What is no number is left for the loader to refuse."""
    try:
        ((number,),) = read_pasted(cell).rows
    except ValueError:
        return cell
    return cell if len(cell.split()) > 1 else number


def _with_companions(
    before: Table, table: Table, touched: set[str], loaded: Loaded, folder: Path
) -> tuple[Table, Table]:
    """Some keys belong together, as a sentence and its followed word do, and a field sets one.

    These are the table without the others that no longer apply, and with those of its base.
    """
    kept, shed = deepcopy(table), deepcopy(table)
    for name in touched:
        whole, old = loaded.table[name], before.get(name, {})
        new = {key: it for key, it in table.get(name, {}).items() if it != old.get(key)}
        staying = sections()[name].inheritable(whole, new)
        for key in whole.keys() - new.keys():
            if staying.get(key) != whole[key]:
                put(kept, (name, key), portable(whole[key], folder))
                put(shed, (name, key), portable(staying.get(key), folder))
    return shed, kept
