"""Turns a change in one field of the page into a new version of the lesson file."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, StrictInt, StrictStr

from attnviz.editor.document import Document, Draft
from attnviz.editor.fields import numbers_at
from attnviz.editor.grids import DECIMAL_COMMA, EditedTable, read_number
from attnviz.editor.keys import Key, get, portable, put
from attnviz.editor.sentences import SENTENCE_KEYS, new_place, retokenised
from attnviz.errors import InputError
from attnviz.lesson.file.fields import MAX_HEADS
from attnviz.lesson.file.overrides import parse_value
from attnviz.lesson.load import Loaded
from attnviz.lesson.resolve.bases import Table, defaults
from attnviz.lesson.sections import sections

Part = StrictStr | Annotated[StrictInt, Field(ge=0, lt=MAX_HEADS)]
KeyOfFile = Annotated[tuple[Part, ...], Field(min_length=1, max_length=8)]
OneStep = Annotated[int, Field(ge=-1, le=1)]


class FieldChange(BaseModel, extra="forbid"):
    """What the lecturer did in one field. With nothing but a key, the key is taken out."""

    key: KeyOfFile
    value: JsonValue = None
    typed: str | None = None  # read as a value after --set is, or in a cell, as a number
    cell: tuple[StrictInt | StrictStr, NonNegativeInt] | None = None  # of a grid
    pasted: str | None = None  # at that cell
    resize: tuple[OneStep, OneStep] | None = None  # the rows and columns to add to a grid

    @property
    def replaces_value(self) -> bool:
        """Whether it would write over anything else that was changed under its key."""
        return self.resize is None and (self.cell is None or self.pasted is not None)


def draft_of(document: Document, changes: Sequence[FieldChange]) -> Draft:
    """The lesson with these changes made. Raises InputError if that would not be valid."""
    document.check_editable()
    loaded, folder = document.loaded, document.path.parent
    assert loaded
    values = [each for change in changes for each in _values(change, loaded, folder)]
    for key, _ in values:
        if _is_sentence(key):
            return _with_new_sentence(document, loaded, str(key[0]), values)
    return _draft(document, loaded, values)


def _is_sentence(key: Key) -> bool:
    return len(key) == 2 and key[0] in sections() and key[1] in SENTENCE_KEYS


def _values(change: FieldChange, loaded: Loaded, folder: Path) -> Iterable[tuple[Key, Any]]:
    key, grid = change.key, EditedTable(change.key, loaded, folder)
    if isinstance(key[0], int):
        raise InputError("a key starts with a name.")
    if change.resize:
        return grid.resized(*change.resize)
    if change.cell and change.pasted is not None:
        return grid.pasted(change.cell, change.pasted)
    if change.cell:
        return grid.typed(change.cell, change.typed or "")
    if change.typed is not None:
        text = change.typed.strip()
        is_number = DECIMAL_COMMA.fullmatch(text)
        return [(key, read_number(text, key, loaded) if is_number else parse_value(text))]
    if _is_sentence(key) and isinstance(change.value, list) == (key[-1] == "sentences"):
        return [(key, retokenised(change.value, get(loaded.table, key)))]
    return [(key, change.value)]


def _with_new_sentence(
    document: Document, loaded: Loaded, section: str, values: list[tuple[Key, Any]]
) -> Draft:
    """Change a sentence so that the embeddings and `follow` stay with the words that they had."""
    embeddings, follow, tokens = ((section, it) for it in ("embeddings", "follow", "tokens"))
    if not numbers_at(loaded, tokens):
        return _draft(document, loaded, values)
    values = [*EditedTable(embeddings, loaded, document.path.parent).pinned_to_words(), *values]
    if (written := get(loaded.table, follow)) is None or follow in dict(values):
        return _draft(document, loaded, values)
    draft = _draft(document, loaded, [*values, (follow, None)])
    words = numbers_at(draft.loaded, tokens)
    place = new_place(numbers_at(loaded, follow), numbers_at(loaded, tokens), words)
    if place is None:
        return draft
    if get(document.table, follow) is None and numbers_at(draft.loaded, follow) == place:
        return draft
    for attempt in (written, *([words[place]] * isinstance(written, str)), place + 1, words[place]):
        with suppress(InputError):
            following = _draft(document, loaded, [*values, (follow, attempt)])
            if numbers_at(following.loaded, follow) == place:
                return following
    return draft


def _draft(document: Document, loaded: Loaded, values: Sequence[tuple[Key, Any]]) -> Draft:
    """Write these values, and as little else as the loader needs in order to accept them."""
    table, folder = document.table, document.path.parent
    touched = {str(key[0]) for key, _ in values if len(key) > 1 and key[0] in sections()}
    touched -= {chapter.name for chapter in loaded.lesson.chapters if chapter.file}
    copied = [name for name in touched if not any(name in it for it in loaded.origins.tables)]
    for name in copied:  # once the file has the section, it no longer gets the built-in one
        table[name] = portable(defaults()[name], folder)
        table[name].pop(sections()[name].subject, None)
    before = deepcopy(table)
    for key, value in values:
        put(table, key, value)
    shed, kept = _with_companions(before, table, touched, loaded, folder)
    for attempt in [shed] if copied else [table, shed]:
        if attempt != kept or attempt is table:
            with suppress(InputError):
                return document.draft(attempt)
    return document.draft(kept)


def _with_companions(
    before: Table, table: Table, touched: set[str], loaded: Loaded, folder: Path
) -> tuple[Table, Table]:
    """Two more versions of the table to try, for keys that depend on the one that was changed.

    The candidates of `[pronoun]`, for example, are words of its first capture. The first version
    leaves out such keys where they no longer apply, and the second copies them in from the base.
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
