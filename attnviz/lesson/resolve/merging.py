"""Reads a lesson file, and merges it with its bases, the defaults and the command line."""

from collections.abc import Collection
from copy import deepcopy
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from attnviz.builtin import RELEASED_SECTIONS, chapters
from attnviz.lesson.file.origins import Files, Origins, placed
from attnviz.lesson.file.overrides import Overrides, apply_overrides, parsed_settings
from attnviz.lesson.file.parts import PARTS, chapter_entries
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.order.chapters import own_scenes
from attnviz.lesson.resolve import bases
from attnviz.lesson.resolve.bases import Table
from attnviz.lesson.sections import sections


class Merged(NamedTuple):
    """A whole lesson as one table, which has not been validated yet."""

    table: Table
    origins: Origins  # where each of its values is from
    left_out: Table  # the entries of the own scenes that a file has, but that are not played

    @property
    def parts(self) -> Table:
        """The tables under [parts], unless that is the table of an own scene called Parts."""
        is_own = PARTS in own_scenes(chapter_entries([self.table]))
        return {} if is_own else self.table.get(PARTS, {})


def read_merged(path: Path, overrides: Overrides, files: Files, text: str | None) -> Merged:
    """Read a lesson file. If `text` is given, it stands in for what the file holds."""
    files.note(path)
    own, is_builtin = bases.read_lesson(path, text), bases.is_builtin(path)
    files.beside = Path() if is_builtin else path.parent
    return with_bases(placed(own, path.parent) if is_builtin else own, path, overrides, files)


def with_bases(own: Table, path: Path, overrides: Overrides, files: Files) -> Merged:
    """Merge a table that the file at `path` holds over the bases that it names."""
    settings = parsed_settings(overrides)
    top = {key[0]: value for key, value in settings if len(key) == 1}
    older = dict(bases.read_bases(top.get("base", own.get("base")), path, files))
    tables, keys = [own, *older.values()], [key for key, _ in settings]
    origins = Origins(deepcopy(tables), keys, bases.is_builtin(path), list(older))
    played, left_out = _set_apart_own_scenes(tables, top)
    defaults = {key: it for key, it in bases.defaults().items() if not is_own_table(key, played)}
    table = _with_subjects(defaults | reduce(bases.merged, reversed(tables)), played)
    apply_overrides(table, overrides)  # which may replace a whole section
    return Merged(_with_subjects(table, played), origins, left_out)


def is_own_table(key: str, scenes: Collection[str]) -> bool:
    """Whether a table is an own scene's. It wins over a section that was added later."""
    return key in scenes and key not in (*LessonFile.model_fields, *RELEASED_SECTIONS)


def _set_apart_own_scenes(tables: list[Table], top: Table) -> tuple[Table, Table]:
    """Give the entries of the own scenes that are played, and of those that are left out.

    What a file says of one that is left out is dropped. So is what a base says of a built-in
    chapter or section, once an own scene has taken its name.
    """
    played = own_scenes(chapter_entries([top, *tables]))
    owned = [own_scenes(chapter_entries(tables[age:], unplaced=True)) for age in range(len(tables))]
    builtin = {*chapters(), *sections(), PARTS}
    for age, (table, own) in enumerate(zip(tables, owned, strict=True)):
        taken = (played.keys() - own.keys()) & builtin if age else set()
        for name in taken | (own.keys() - played.keys()):
            if isinstance(table.get("script"), dict):
                table["script"].pop(name, None)
            if is_own_table(name, [*own, *played]):
                table.pop(name, None)
    return played, {name: own[name] for own in owned for name in own if name not in played}


def _with_subjects(table: Table, own: Collection[str]) -> Table:
    """Give the built-in sentence to each section that has none."""
    builtin = bases.defaults()
    for name, schema in sections().items():
        is_section = not is_own_table(name, own) and isinstance(table[name], dict)
        if schema.subject and is_section and "like" not in table[name]:  # or it has the other's
            table[name].setdefault(schema.subject, builtin[name][schema.subject])
    return table
