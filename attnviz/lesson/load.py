"""Loads a lesson from a path or a built-in name, and gathers the notices about it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attnviz.builtin import DEFAULT_LESSON
from attnviz.errors import InputError
from attnviz.lesson.advice.notices import (
    colour_notices,
    drawn_notices,
    narration_notices,
    order_notices,
    unread_notices,
)
from attnviz.lesson.advice.proofreading import latex_notices
from attnviz.lesson.file.origins import Files, Origins
from attnviz.lesson.file.overrides import Overrides
from attnviz.lesson.file.parts import PARTS
from attnviz.lesson.model import Lesson
from attnviz.lesson.order.slides import slide_notices
from attnviz.lesson.resolve.bases import Table, find_lesson
from attnviz.lesson.resolve.merging import Merged, read_merged
from attnviz.lesson.resolve.parts import resolve_with_parts
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.sections import sections


class Loaded(NamedTuple):
    lesson: Lesson
    notices: list[str]
    table: Table  # as it is written, merged with its bases
    origins: Origins


def load_lesson(source: str | Path = DEFAULT_LESSON, overrides: Overrides | None = None) -> Lesson:
    """The lesson at a path or with a built-in name. Raises InputError if it cannot be used."""
    return load(source, overrides or Overrides())[0]


def load(source: str | Path, overrides: Overrides) -> tuple[Lesson, list[str]]:
    """The lesson, and what its lecturer should know about it."""
    return _load(source, overrides, Files())[:2]


def load_draft(path: Path, text: str, files: Files) -> Loaded:
    """The lesson as it would be if its file held this text."""
    return _load(path, Overrides(), files, text)


def named_files(source: str | Path, overrides: Overrides) -> list[Path]:
    """The lesson file and the files that it names, as far as its first fault."""
    files = Files()
    with suppress(InputError):
        _load(source, overrides, files)
    return files.named or [Path(source)]


def _load(
    source: str | Path, overrides: Overrides, files: Files, text: str | None = None
) -> Loaded:
    try:
        path = find_lesson(source)
        merged = read_merged(path, overrides, files, text)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    try:
        lesson, resolved = resolve_with_parts(merged, path, overrides.seed, files)
    except InputError as error:
        raise InputError(f"{source}: {merged.origins.blamed(str(error))}") from error
    notices = [*drawn_notices(resolved[""], lesson.seed, hint=overrides.seed is not None)]
    notices += [f"{source}: {it}" for it in _notices(lesson, merged, resolved[""])]
    notices += [f"{source}: {it}" for it in _notices_of_parts(lesson, merged, resolved)]
    return Loaded(lesson, notices, merged.table, merged.origins)


def _notices(lesson: Lesson, merged: Merged, resolved: Sequence[Resolving]) -> Iterator[str]:
    table, origins, _ = merged
    yield from order_notices(lesson, merged.parts, origins, has_scenes="scenes" in table)
    yield from (notice for section in resolved for notice in section.notices)
    ours = [chapter for chapter in lesson.chapters if chapter.name not in lesson.borrowed]
    yield from unread_notices(ours, _written_sections(origins))
    yield from narration_notices(lesson)
    yield from colour_notices(lesson.theme)
    yield from slide_notices(table, lesson, origins)
    yield from latex_notices(table.get("script"), "script")
    for chapter in lesson.chapters:
        yield from latex_notices(chapter.file and chapter.wording, chapter.name)


def _notices_of_parts(
    lesson: Lesson, merged: Merged, resolved: Mapping[str, Sequence[Resolving]]
) -> Iterator[str]:
    """What holds of a part, and has not been said of the whole lesson already."""
    whole = {section.name: section for section in resolved[""]}
    for name, part in lesson.parts.items():
        if not part.source:
            continue
        changed = lesson.changed_sections(name)
        own = [it for it in resolved[name] if it.name in changed or it.name not in whole]
        is_reseeded = part.source.seed != lesson.seed
        drawn = [
            it
            for it in own
            if it.drawn
            and (is_reseeded or it.name not in whole or it.drawn != whole[it.name].drawn)
        ]
        said = {notice for section in whole.values() for notice in section.notices}
        notices = [*drawn_notices(drawn, part.source.seed, hint=False)]
        notices += [notice for section in own for notice in section.notices if notice not in said]
        played = [it.chapter for it in lesson.order if it.part == name and not it.is_card]
        written = [key for key in sections() if merged.origins.is_written(PARTS, name, key)]
        notices += unread_notices(played, written, "part")
        yield from (f"{PARTS}.{name}: {notice}" for notice in dict.fromkeys(notices))


def _written_sections(origins: Origins) -> Iterator[str]:
    """The sections in which the lecturer has written a key.

    The walkthrough's `scale` does not count, since the other sections take it too.
    """
    for name, schema in sections().items():
        if any(origins.is_written(name, key) for key in schema.model_fields if key != "scale"):
            yield name
